//! Turns Luau's errors into problems with a file, a line and a remedy.
//!
//! Luau's errors are only text, and this is the one place where the engine reads that text.

use super::ENGINE_SOURCE;
use crate::base::{Code, Error, Problem};
/// Splits `file:line: rest`.
fn split_place(text: &str) -> Option<(&str, u32, &str)> {
    let (file, rest) = text.split_once(':').filter(|(file, _)| file.ends_with(".luau") || *file == ENGINE_SOURCE)?;
    let (line, rest) = rest.split_once(':').unwrap_or((rest, ""));
    Some((file, line.parse().ok()?, rest.trim_start()))
}

/// The problem that an error stands for, or `None` if memory ran out. `file` is blamed if the error names no file.
///
/// `refusal` is the latest request that the engine refused. A script may have caught it and then failed for another
/// reason, so it gives the problem its code only if it is what was raised.
pub(super) fn explain(error: &mlua::Error, file: &str, refusal: Option<Error>) -> Option<Problem> {
    let mut problem = parse(error, file)?;
    if let Some(refusal) = refusal
        && refusal.code() != Code::Refused
        && problem.message.contains(refusal.message())
    {
        problem.code = refusal.code();
    }
    Some(problem)
}

fn parse(error: &mlua::Error, file: &str) -> Option<Problem> {
    let text = match error {
        mlua::Error::MemoryError(_) => return None,
        mlua::Error::SyntaxError { message, .. } => return Some(syntax_problem(message, file)),
        mlua::Error::CallbackError { cause, traceback } => {
            format!("{}\n{traceback}", parse(cause, file)?.message)
        }
        mlua::Error::RuntimeError(text) => text.clone(),
        other => other.to_string(),
    };
    let (message, traceback) = text.split_once("\nstack traceback:").unwrap_or((&text, ""));
    let mut calls: Vec<_> = traceback.lines().filter_map(|line| split_place(line.trim())).collect();
    calls.retain(|(file, ..)| *file != ENGINE_SOURCE);
    calls.dedup();
    let own = split_place(message);
    let message = own.map_or(message, |(.., rest)| rest);
    let place = own.filter(|(file, ..)| *file != ENGINE_SOURCE).or(calls.first().copied());
    let mut problem = Problem::error(Code::ScriptError, place.map_or(file, |(file, ..)| file), with_remedy(message));
    problem.line = place.map(|(_, line, _)| line);
    let describe = |(file, line, what): (&str, u32, &str)| match what.split('\'').nth(1) {
        Some(name) => format!("{file}:{line} in {name}"),
        None => format!("{file}:{line}"),
    };
    problem.stack = calls.into_iter().map(describe).collect();
    Some(problem)
}

fn syntax_problem(message: &str, file: &str) -> Problem {
    let (line, reason) = message.trim_start_matches(':').split_once(": ").unwrap_or(("", message));
    let message = format!("this script does not compile: {reason}; correct this line or the one before it");
    Problem::error(Code::ScriptSyntax, file, message).at_line(line.parse().ok())
}

fn with_remedy(message: &str) -> String {
    let axis = message.strip_prefix("attempt to index vector with '").and_then(|rest| rest.strip_suffix('\''));
    let unit = match axis {
        Some("x" | "X") => "1, 0, 0",
        Some("y" | "Y") => "0, 1, 0",
        Some("z" | "Z") => "0, 0, 1",
        _ if message.starts_with("attempt to index nil") => {
            return format!("{message}; check that the value before it is set, and that its name is spelt rightly");
        }
        _ if message.ends_with("stack overflow") => {
            return format!("{message}; look for a function that calls itself without end");
        }
        // A table's address would differ from run to run.
        _ if message.starts_with("table: 0x") => return "a table was raised as an error; raise a string".to_owned(),
        _ => return message.to_owned(),
    };
    format!(
        "a vector cannot be changed in part; assign a whole one, as in `transform.rotation += vector.create({unit})`"
    )
}
