//! `cuelight merge`: a merge driver for git.

use super::report;
use crate::base::disk::{remedy_for, with_line_ends_of, write_text};
use crate::documents::scene::{MergedScene, merge_scenes};
use cuelight_runtime::base::{Code, Problem, Source};
use cuelight_runtime::files::decode;
use cuelight_runtime::scene::{SceneDef, is_scene, read_scene};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(clap::Args)]
pub struct Arguments {
    /// The version that both branches began from
    base: PathBuf,
    /// This branch's version, which the result replaces
    ours: PathBuf,
    /// The other branch's version
    theirs: PathBuf,
    /// What to call the file in messages, since git hands over temporary copies [default: OURS]
    #[arg(long, value_name = "PATH")]
    name: Option<String>,
}

/// Returns whether the merge has no conflict.
pub fn merge(arguments: &Arguments) -> Result<bool, Problem> {
    let name = arguments.name.clone().unwrap_or_else(|| arguments.ours.display().to_string());
    let texts = [read(&arguments.base)?, read(&arguments.ours)?, read(&arguments.theirs)?];
    if !texts[1..].iter().any(|text| is_scene(text)) {
        return merge_lines(arguments, &name);
    }
    let MergedScene { text, conflicts } = match merge_texts(&texts) {
        Ok(merged) => merged,
        Err(reason) => {
            report(&[Problem::warning(
                Code::MergeConflict,
                &name,
                format!("this is merged by lines, because {reason}"),
            )]);
            return merge_lines(arguments, &name);
        }
    };
    write_text(&arguments.ours, &with_line_ends_of(&texts[1], text)).map_err(|error| {
        Problem::error(
            Code::UnwritableFile,
            &name,
            format!("the merge cannot be written: {error}; {}", remedy_for(&error)),
        )
    })?;
    let problem = |(line, sentence)| Problem::error(Code::MergeConflict, &name, sentence).at_line(Some(line));
    Ok(report(&conflicts.into_iter().map(problem).collect::<Vec<_>>()))
}

/// A file that is not text gives none, and so is no scene.
fn read(path: &Path) -> Result<String, Problem> {
    let bytes = std::fs::read(path).map_err(|error| {
        Problem::error(Code::InvalidArgument, path.display(), format!("this cannot be read: {error}; check the path"))
    })?;
    Ok(decode(&bytes).unwrap_or_default())
}

/// Fails with the reason why the texts cannot be merged as scenes.
fn merge_texts([base, ours, theirs]: &[String; 3]) -> Result<MergedScene, String> {
    let parse = |side: &str, text: &str| {
        read_scene(Source::new(side, text)).map_err(|problem| format!("a version cannot be read: {problem}"))
    };
    // If both branches have added the file, git gives an empty base.
    let base = if base.trim().is_empty() { SceneDef::default() } else { parse("base", base)? };
    merge_scenes(base, parse("ours", ours)?, parse("theirs", theirs)?).map_err(|error| error.to_string())
}

/// Has git merge the file as it would without this driver, which it gives settings and materials to as well.
fn merge_lines(arguments: &Arguments, name: &str) -> Result<bool, Problem> {
    let mut git = Command::new("git");
    git.args(["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--"]);
    let failed = |cause: String| {
        Problem::error(
            Code::Unavailable,
            name,
            format!("this was left as it is, since git could not merge it: {cause}"),
        )
    };
    let ran = git.args([&arguments.ours, &arguments.base, &arguments.theirs]).output();
    let ran = ran.map_err(|error| failed(format!("{error}; install git")))?;
    match ran.status.code() {
        Some(0) => Ok(true),
        // The status is the number of conflicts.
        Some(1..=127) => {
            let message = "both branches have changed the same lines; both versions are between git's markers";
            Err(Problem::error(Code::MergeConflict, name, message))
        }
        _ => Err(failed(String::from_utf8_lossy(&ran.stderr).trim().to_owned())),
    }
}
