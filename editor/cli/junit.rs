//! Test results in JUnit's XML, which CI services show.

use super::test::Finished;
use cuelight_runtime::files::write_atomically;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::io;
use std::path::Path;
use std::time::Duration;

type Xml = Writer<Vec<u8>>;

pub(super) fn write_junit(path: &Path, tests: &[Finished]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_group(&mut xml, "testsuites", "cuelight", tests, |xml| {
        for file in tests.chunk_by(|a, b| a.case.file == b.case.file) {
            write_group(xml, "testsuite", &file[0].case.file, file, |xml| {
                file.iter().try_for_each(|test| write_case(xml, test))
            })?;
        }
        Ok(())
    })?;
    write_atomically(path, &xml.into_inner())
}

fn write_group(
    xml: &mut Xml,
    element: &str,
    name: &str,
    tests: &[Finished],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let failures = tests.iter().filter(|test| !test.outcome.has_passed()).count();
    xml.create_element(element)
        .with_attribute(("name", &*legal(name)))
        .with_attribute(("tests", &*tests.len().to_string()))
        .with_attribute(("failures", &*failures.to_string()))
        .with_attribute(("time", &*seconds(tests.iter().map(|test| test.time).sum())))
        .write_inner_content(content)?;
    Ok(())
}

fn write_case(xml: &mut Xml, Finished { case, outcome, time }: &Finished) -> io::Result<()> {
    xml.create_element("testcase")
        .with_attribute(("name", &*legal(&case.name)))
        .with_attribute(("classname", &*legal(&case.file)))
        .with_attribute(("file", &*legal(&case.file)))
        .with_attribute(("line", &*case.line.to_string()))
        .with_attribute(("time", &*seconds(*time)))
        .write_inner_content(|xml| {
            if let Some(first) = outcome.errors.first() {
                let all: Vec<String> = outcome.errors.iter().map(ToString::to_string).collect();
                xml.create_element("failure")
                    .with_attribute(("message", &*legal(&format!("{}: {}", first.place(), first.message))))
                    .write_text_content(BytesText::new(&legal(&all.join("\n"))))?;
            }
            if !outcome.output.is_empty() {
                xml.create_element("system-out")
                    .write_text_content(BytesText::new(&legal(&outcome.output.join("\n"))))?;
            }
            Ok(())
        })?;
    Ok(())
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

/// XML cannot hold most control characters, even escaped.
fn legal(text: &str) -> String {
    let is_illegal =
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace(is_illegal, "\u{fffd}")
}
