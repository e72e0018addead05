//! `cuelight test`.

use super::junit::write_junit;
use super::{report, say};
use crate::project::root_of;
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::files::{Project, write_atomically};
use cuelight_runtime::player::{OutputKind, protected_file};
use cuelight_runtime::replay::EXTENSION;
use cuelight_runtime::testing::{self, Outcome, SUFFIX, TestCase};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// It is hidden, so the editor does not list it and no export has it.
const RECORDINGS_FOLDER: &str = ".cuelight/failed-tests";

pub(super) struct Finished {
    pub case: TestCase,
    pub outcome: Outcome,
    pub time: Duration,
}

/// Runs the tests whose file or name holds `filter`, and returns whether they all passed.
pub(super) fn run_tests(project: &Arc<Project>, filter: &str, junit: Option<&Path>) -> Result<bool, Problem> {
    if let Some(path) = junit
        && let Some(victim) = protected_file(path, project.files.root(), OutputKind::Report)
    {
        let message = format!("--junit would write over {victim}; give --junit another file");
        return Err(Problem::error(Code::InvalidArgument, path.display(), message));
    }
    let lowercase_filter = filter.replace('\\', "/").to_lowercase();
    let mut finished = Vec::new();
    for (file, tests) in testing::find(project) {
        match tests {
            Ok(cases) => {
                for case in cases.into_iter().filter(|case| title(case).to_lowercase().contains(&lowercase_filter)) {
                    let began = Instant::now();
                    let outcome = testing::run(project, &case, || false).unwrap_or_default();
                    finished.push(show(project, Finished { case, outcome, time: began.elapsed() }));
                }
            }
            // Its tests' names are not known, so no filter can rule it out.
            Err(problem) => {
                let case = TestCase { file: file.into(), name: "the file loads".into(), line: 1 };
                let outcome = Outcome { errors: vec![problem], ..Outcome::default() };
                finished.push(show(project, Finished { case, outcome, time: Duration::ZERO }));
            }
        }
    }
    if let Some(path) = junit {
        write_junit(path, &finished).map_err(|error| {
            let message = format!("cannot write this file: {error}; check that its folder exists and has room");
            Problem::error(Code::UnwritableFile, path.display(), message)
        })?;
    }
    if finished.is_empty() {
        let message = match filter {
            "" => format!("this project has no tests; write one in a file whose name ends in {SUFFIX}"),
            _ => format!("no test has {filter:?} in its name or its file's path; leave that out to run them all"),
        };
        return Err(Problem::error(Code::TestFailed, dunce::simplified(root_of(&project.files)).display(), message));
    }
    let passed = finished.iter().filter(|test| test.outcome.has_passed()).count();
    say(format_args!("{passed} passed, {} failed", finished.len() - passed));
    Ok(passed == finished.len())
}

fn title(case: &TestCase) -> String {
    format!("{}: {}", case.file, case.name)
}

/// Prints how a test went, and keeps the recording of a failure. What a test printed is shown only if it failed.
fn show(project: &Project, mut test: Finished) -> Finished {
    let Finished { case, outcome, .. } = &mut test;
    let path = recording_path(project, case);
    let recording = outcome.recording.take();
    if outcome.has_passed() {
        say(format_args!("ok    {}", title(case)));
        // Only an earlier failure has left one.
        _ = std::fs::remove_file(path);
        return test;
    }
    say(format_args!("FAIL  {}:{}: {}, in frame {}", case.file, case.line, case.name, outcome.frames));
    for line in &outcome.output {
        say(format_args!("      {line}"));
    }
    report(&outcome.errors);
    if let Some(recording) = recording {
        match recording.to_bytes().and_then(|bytes| keep(&path, &bytes)) {
            Ok(()) => say(format_args!("      Run → Open recording shows it on the timeline: {}", path.display())),
            Err(error) => say(format_args!("      Its recording cannot be written to {}: {error}", path.display())),
        }
    }
    test
}

/// A name that every system allows. The checksum tells apart the tests whose names differ only in what is left out.
fn recording_path(project: &Project, case: &TestCase) -> PathBuf {
    let words = case.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(50).collect();
    let checksum = crc32fast::hash(title(case).as_bytes());
    dunce::simplified(root_of(&project.files))
        .join(RECORDINGS_FOLDER)
        .join(format!("{stem}-{checksum:08x}.{EXTENSION}"))
}

fn keep(path: &Path, recording: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join(".gitignore"), "*\n")?;
    write_atomically(path, recording)
}
