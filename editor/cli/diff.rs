//! `cuelight diff`: where two traces first differ.

use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::files::decode;
use serde_json::Value;
use std::fs::File;
use std::io::{BufRead, BufReader, Split};
use std::path::Path;

struct Line {
    number: u32,
    json: Value,
}

/// Reads a trace line by line, since it may not fit in memory.
struct TraceReader<'a> {
    path: &'a Path,
    lines: Split<BufReader<File>>,
    number: u32,
}

impl<'a> TraceReader<'a> {
    fn open(path: &'a Path) -> Result<Self, Problem> {
        let file = File::open(path).map_err(|error| {
            Problem::error(Code::UnreadableFile, path.display(), format!("cannot read this: {error}; check the path"))
        })?;
        Ok(Self { path, lines: BufReader::new(file).split(b'\n'), number: 0 })
    }

    /// The next line that is not blank.
    fn next_line(&mut self) -> Result<Option<Line>, Problem> {
        for bytes in &mut self.lines {
            self.number += 1;
            let text = bytes.ok().and_then(|bytes| decode(&bytes));
            if text.as_ref().is_some_and(|text| text.trim().is_empty()) {
                continue;
            }
            return match text.and_then(|text| serde_json::from_str::<Value>(&text).ok()) {
                Some(json) if json["frame"].is_u64() => Ok(Some(Line { number: self.number, json })),
                _ => {
                    let message =
                        "this is not a line of a trace; give a file that --trace wrote, or --state for recordings";
                    Err(Problem::error(Code::InvalidArgument, self.path.display(), message).at_line(Some(self.number)))
                }
            };
        }
        Ok(None)
    }
}

fn describe(path: &Path, line: Option<&Line>) -> String {
    let Some(Line { number, json }) = line else { return format!("{}: the trace has ended", path.display()) };
    let text = |name: &str| json[name].as_str().unwrap_or_default();
    let what = match text("callback") {
        "" => json.to_string(),
        callback => {
            let cause = json["cause"].as_u64().map(|seq| format!(", caused by call {seq}")).unwrap_or_default();
            let call = format!("{}.{callback}({})", text("entity"), text("other"));
            format!("frame {}, {call} in {}{cause}", json["frame"], text("script"))
        }
    };
    format!("{}:{number}: {what}", path.display())
}

/// Describes the first lines that differ. Gives nothing if the traces are the same.
pub fn first_difference(a: &Path, b: &Path) -> Result<Option<String>, Problem> {
    let mut reader_a = TraceReader::open(a)?;
    let mut reader_b = TraceReader::open(b)?;
    loop {
        let line_a = reader_a.next_line()?;
        let line_b = reader_b.next_line()?;
        match (&line_a, &line_b) {
            (None, None) => return Ok(None),
            (Some(first), Some(second)) if first.json == second.json => continue,
            _ => {}
        }
        let frame = line_a.iter().chain(&line_b).filter_map(|line| line.json["frame"].as_u64()).min().unwrap_or(0);
        let lines = format!("{}\n{}", describe(a, line_a.as_ref()), describe(b, line_b.as_ref()));
        return Ok(Some(format!("The traces first differ in frame {frame}.\n{lines}")));
    }
}
