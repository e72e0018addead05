//! `cuelight diff`: where two traces first differ.

use cuelight_runtime::problem::Problem;
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::Path;

/// Each line's number and contents.
fn lines(path: &Path) -> Result<impl Iterator<Item = Result<(u32, Value), Problem>>, Problem> {
    let file = std::fs::File::open(path)
        .map_err(|error| Problem::error(path.display(), format!("cannot read this: {error}; check the path")))?;
    let numbered = (1..).zip(BufReader::new(file).lines());
    Ok(numbered.filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim().is_empty())).map(
        move |(number, line)| {
            let value =
                line.ok().and_then(|line| serde_json::from_str::<Value>(line.trim_start_matches('\u{feff}')).ok());
            value.filter(|value| value["frame"].is_u64()).map(|value| (number, value)).ok_or_else(|| {
                Problem::error(path.display(), "this is not a line of a trace; give a file that --trace wrote")
                    .at_line(Some(number))
            })
        },
    ))
}

fn describe(path: &Path, line: &Option<(u32, Value)>) -> String {
    let Some((number, line)) = line else { return format!("{}: the trace has ended", path.display()) };
    let text = |name: &str| line[name].as_str().unwrap_or_default();
    let what = match text("callback") {
        "" => line.to_string(),
        callback => {
            let cause = line["cause"].as_u64().map(|seq| format!(", caused by call {seq}")).unwrap_or_default();
            format!(
                "frame {}, {}.{callback}({}) in {}{cause}",
                line["frame"],
                text("entity"),
                text("other"),
                text("script")
            )
        }
    };
    format!("{}:{number}: {what}", path.display())
}

/// Gives nothing if they are the same.
pub fn first_difference(a: &Path, b: &Path) -> Result<Option<String>, Problem> {
    let (mut ours, mut theirs) = (lines(a)?, lines(b)?);
    loop {
        let pair = [ours.next().transpose()?, theirs.next().transpose()?];
        match &pair {
            [None, None] => return Ok(None),
            [Some(first), Some(second)] if first.1 == second.1 => continue,
            _ => {}
        }
        let frame = pair.iter().flatten().filter_map(|(_, line)| line["frame"].as_u64()).min().unwrap_or(0);
        return Ok(Some(format!(
            "The traces first differ in frame {frame}.\n{}\n{}",
            describe(a, &pair[0]),
            describe(b, &pair[1])
        )));
    }
}
