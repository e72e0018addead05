//! Makes one executable of the player and a project.

use cuelight_runtime::check::check;
use cuelight_runtime::files::{pack, replace_file};
use cuelight_runtime::format::Project;
use cuelight_runtime::problem::Problem;
use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Gives the executable and the project's warnings, or else all its problems.
pub fn export(project: &Arc<Project>, folder: &Path) -> Result<(PathBuf, Vec<Problem>), Vec<Problem>> {
    let problems = check(project);
    if problems.iter().any(Problem::is_error) {
        return Err(problems);
    }
    write(project, folder).map(|file| (file, problems)).map_err(|problem| vec![problem])
}

fn write(project: &Project, folder: &Path) -> Result<PathBuf, Problem> {
    let file = folder.join(project.settings.file_name() + EXE_SUFFIX);
    if file.exists() && !pack::is_packed(&file) {
        return Err(Problem::error(
            file.display(),
            "this is here already, and is not an exported game; move it, or choose another folder",
        ));
    }
    let player = find_player()?;
    let mut bytes = std::fs::read(&player).map_err(|error| Problem::error(player.display(), error))?;
    pack::append(&mut bytes, &contents(project)?);
    let written = std::fs::create_dir_all(folder).and_then(|()| replace_file(&file, &bytes, 0o777));
    written.map_err(|error| {
        Problem::error(
            file.display(),
            format!("cannot write this file: {error}; choose a folder that you can write to"),
        )
    })?;
    Ok(file)
}

/// Everything but hidden files, type definitions and earlier exports, since a script may name any file.
fn contents(project: &Project) -> Result<BTreeMap<String, Vec<u8>>, Problem> {
    let is_export = |path: &str| project.files.root().is_some_and(|root| pack::is_packed(&root.join(path)));
    let paths = project.files.list().into_iter().filter(|path| !path.ends_with(".d.luau") && !is_export(path));
    paths
        .map(|path| project.files.read(&path).map_err(|error| Problem::error(&path, error)).map(|data| (path, data)))
        .collect()
}

/// The player lies beside the editor. Cargo keeps test programs one folder further down.
fn find_player() -> Result<PathBuf, Problem> {
    const REMEDY: &str = "it comes with the editor, so install both again, or run `cargo build --bins` in a checkout";
    let (name, editor) = (format!("cuelight-player{EXE_SUFFIX}"), std::env::current_exe().unwrap_or_default());
    let player = editor.ancestors().skip(1).take(2).map(|folder| folder.join(&name)).find(|player| player.is_file());
    let player = player.ok_or_else(|| {
        Problem::error(editor.with_file_name(&name).display(), format!("the player is missing; {REMEDY}"))
    })?;
    let printed =
        std::process::Command::new(&player).arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    let (printed, wanted) = (String::from_utf8_lossy(&printed), env!("CARGO_PKG_VERSION"));
    match printed.split_whitespace().last() {
        Some(version) if version == wanted => Ok(player),
        found => Err(Problem::error(
            player.display(),
            format!("this player's version is {}, not {wanted}; {REMEDY}", found.unwrap_or("unknown")),
        )),
    }
}
