//! Refuses a run that would write over a file that it, or the project, needs.

use super::Options;
use crate::base::{Code, Problem, ProjectPath};
use crate::engine::{SaveSlot, Setup};
use crate::replay::Recording;
use crate::schema::AssetKind;
use std::path::{Component, Path, PathBuf};

/// The number of links that Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// What is being written, which may replace another of its kind.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Recording,
    /// A trace, statistics or test results.
    Report,
    Asset(AssetKind),
}

/// Names what is at `path`, if a slip in typing an output's path must not cost it.
pub fn protected_file(path: &Path, project_root: Option<&Path>, kind: OutputKind) -> Option<String> {
    let existing = path.canonicalize().ok()?;
    if let Some(file) = project_root.and_then(|root| ProjectPath::of_file(root, &existing))
        && AssetKind::of(&file).is_some_and(|found| OutputKind::Asset(found) != kind)
    {
        return Some(format!("`{file}`, which is part of the project"));
    }
    (kind != OutputKind::Recording && Recording::is_in(&existing)).then(|| "a recording".into())
}

/// Call it before any file is opened for writing.
pub(super) fn check(options: &Options, setup: &Setup) -> Result<(), Problem> {
    let (save_name, save) = match &setup.save {
        SaveSlot::File(path) if options.save.is_none() => ("the saved game", Some(path.clone())),
        _ => ("--save", options.save.clone()),
    };
    let outputs = [
        // A game never writes a saved game that it could not read.
        (save_name, &save, OutputKind::Asset(AssetKind::Scene)),
        ("--record", &options.record, OutputKind::Recording),
        ("--trace", &options.trace, OutputKind::Report),
        ("--stats", &options.stats, OutputKind::Report),
        ("--screenshot", &options.screenshot, OutputKind::Asset(AssetKind::Picture)),
    ];
    let program = std::env::current_exe().ok();
    let mut taken = vec![("--replay", &options.replay), ("--input", &options.input), ("this program", &program)];
    for (flag, given, kind) in outputs {
        let Some(path) = given else { continue };
        let refuse = |reason: String| {
            let message = format!("{flag} would write over {reason}; give {flag} another file");
            Err(Problem::error(Code::InvalidArgument, path.display(), message))
        };
        for (name, other) in &taken {
            if other.as_ref().is_some_and(|other| is_same_file(path, other)) {
                return refuse(format!("the file of {name}"));
            }
        }
        if let Some(victim) = protected_file(path, setup.project.files.root(), kind) {
            return refuse(victim);
        }
        taken.push((flag, given));
    }
    Ok(())
}

/// Whether two paths lead to one file, which need not exist yet. Devices and pipes may be shared.
fn is_same_file(first: &Path, second: &Path) -> bool {
    if first.exists() && !first.is_file() {
        return false;
    }
    let first = resolve(first, MAX_LINKS);
    let second = resolve(second, MAX_LINKS);
    if first.is_file() && second.is_file() {
        return same_file::is_same_file(first, second).unwrap_or(false);
    }
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    first == second || ignores_case && first.as_os_str().eq_ignore_ascii_case(second)
}

/// An absolute path without links or `..`. Unlike `canonicalize`, it works for a file that is yet to be made.
fn resolve(path: &Path, links_left: u32) -> PathBuf {
    if let Ok(existing) = path.canonicalize() {
        return existing;
    }
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let Some((folder, last)) = path.parent().zip(path.components().next_back()) else { return path };
    let folder = resolve(folder, links_left);
    if last == Component::ParentDir {
        return folder.parent().unwrap_or(&folder).to_owned();
    }
    let file = folder.join(last);
    match file.read_link() {
        Ok(target) if links_left > 0 => resolve(&folder.join(target), links_left - 1),
        _ => file,
    }
}
