//! Makes a game of a player and a project: one executable, or a web page.

mod player;
mod web;
mod windows;

pub use player::{Platform, Player, stock_player_folder};
pub use web::is_page;

use super::formats::convert_for_player;
use super::root_of;
use crate::analysis::{Analyser, check_all};
use crate::base::tasks::Progress;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Code, Problem, ProjectPath, Severity, has_extension};
use cuelight_runtime::files::{Contents, Files, Project, pack, write_executable};
use cuelight_runtime::replay::fingerprint_of_read;
use cuelight_runtime::testing::is_test_file;
use image::codecs::png::PngEncoder;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOTICES: &str = include_str!("../../../assets/NOTICES.txt");

pub struct ExportedGame {
    /// The executable, or the page.
    pub file: PathBuf,
    pub warnings: Vec<Problem>,
}

/// Writes the game into `folder`. If the project has an error, gives all its problems instead.
pub fn export(
    project: &Project,
    player: &Player,
    folder: &Path,
    analyser: &Analyser,
    progress: &Progress,
) -> Result<ExportedGame, Vec<Problem>> {
    let mut contents = collect_contents(project, player, progress).map_err(|problem| vec![problem])?;
    let unconverted = convert_contents(&mut contents, &project.files, progress).map_err(|problem| vec![problem])?;
    let contents = Arc::new(contents);
    // What is checked is what is shipped, so that a file which has been left out is missed before the game is.
    let staged = Files::Staged { contents: contents.clone(), project: Box::new(project.files.clone()) };
    let staged = Arc::new(Project::load(staged).map_err(|problem| vec![problem])?);
    let mut problems = check_all(&staged, analyser, progress);
    let (tiles, faults) = cuelight_runtime::check::build_surfaces(&staged);
    problems.extend(faults);
    drop(staged);
    let mut contents = Arc::unwrap_or_clone(contents);
    contents.extend(tiles.map(|tiles| (pack::NAVIGATION.to_owned(), tiles)));
    let rust_scripts: Vec<Problem> = problems.extract_if(.., |it| it.code == Code::UnregisteredScript).collect();
    if matches!(player, Player::Stock(..)) {
        problems.extend(rust_scripts.into_iter().map(|problem| Problem {
            severity: Severity::Error,
            message: "the stock player cannot run this Rust script; export with --player and your own program".into(),
            ..problem
        }));
    }
    if problems.iter().any(Problem::is_error) {
        return Err(problems);
    }
    problems.extend(unconverted);
    let written = report(progress, 9, 10).and_then(|()| match player {
        Player::Stock(Platform::Web, _) => web::write_page(folder, project, player, &contents),
        _ => write_program(folder, project, player, &contents, &mut problems),
    });
    written.map(|file| ExportedGame { file, warnings: problems }).map_err(|problem| vec![problem])
}

/// The project's icon as a square PNG, if it has one.
fn icon_png(project: &Project, assets: &Assets, side: u32) -> Option<Vec<u8>> {
    let mut png = Vec::new();
    assets.icon(&project.settings.icon, side)?.write_with_encoder(PngEncoder::new(&mut png)).ok()?;
    Some(png)
}

fn unwritable(file: &Path, error: impl std::fmt::Display) -> Problem {
    let message = format!("cannot write this file: {error}; choose a folder that you can write to");
    Problem::error(Code::UnwritableFile, file.display(), message)
}

fn in_the_way(file: &Path) -> Problem {
    let message = "this is here already, and is not an exported game; move it, or choose another folder";
    Problem::error(Code::UnwritableFile, file.display(), message)
}

fn report(progress: &Progress, done: usize, total: usize) -> Result<(), Problem> {
    progress.report(done, total).map_err(|error| Problem::in_file("Export", &error))
}

/// Reads every file but those that are surely not part of the game, since a script may name any file.
fn collect_contents(project: &Project, player: &Player, progress: &Progress) -> Result<Contents, Problem> {
    let is_excluded = project.exclusions()?;
    let player_file = player.file().canonicalize().ok();
    let is_left_out = |path: &ProjectPath| {
        let file = path.on_disk(root_of(&project.files));
        has_extension(path, &["d.luau", cuelight_runtime::replay::EXTENSION])
            || is_test_file(path)
            || Some(&file) == player_file.as_ref()
            || is_excluded(path)
            || pack::is_packed(&file)
            || web::is_exported(&file)
    };
    let paths: Vec<ProjectPath> = project.files.list().into_iter().filter(|path| !is_left_out(path)).collect();
    let mut contents = Contents::from([(pack::NOTICES.into(), NOTICES.into())]);
    for (index, path) in paths.iter().enumerate() {
        // Reading counts as the first quarter of the work.
        report(progress, index + 1, paths.len() * 4)?;
        contents.insert(path.to_string(), project.files.read(path).map_err(|error| Problem::in_file(path, &error))?);
    }
    Ok(contents)
}

/// Replaces the files that a player cannot read. Gives a warning for each that it could not, since only a script may
/// name it.
fn convert_contents(contents: &mut Contents, files: &Files, progress: &Progress) -> Result<Vec<Problem>, Problem> {
    let total = contents.len();
    let mut fingerprints = Vec::new();
    let mut warnings = Vec::new();
    for (index, (path, bytes)) in contents.iter_mut().enumerate() {
        report(progress, total + index + 1, total * 4)?;
        match convert_for_player(files, path, bytes) {
            Ok(None) => {}
            Ok(Some(converted)) => {
                *bytes = converted;
                // A recording that drifts must not blame a file for having been converted.
                let original = fingerprint_of_read(files, path);
                fingerprints.extend(original.map(|it| (pack::fingerprint_entry(path), it.to_le_bytes().to_vec())));
            }
            Err(error) => warnings.push(Problem::warning(error.code(), path, format!("no game can use this: {error}"))),
        }
    }
    contents.extend(fingerprints);
    Ok(warnings)
}

/// Gives the file that was written, whose name ends in `.exe` if the player is a Windows program.
fn write_program(
    folder: &Path,
    project: &Project,
    player: &Player,
    contents: &Contents,
    warnings: &mut Vec<Problem>,
) -> Result<PathBuf, Problem> {
    let mut bytes = player.read()?;
    let is_for_windows = bytes.starts_with(b"MZ");
    let file = folder.join(project.settings.file_name()).with_extension(if is_for_windows { "exe" } else { "" });
    if file.symlink_metadata().is_ok() && !pack::is_packed(&file) {
        return Err(in_the_way(&file));
    }
    if is_for_windows && let Err(error) = windows::brand(&mut bytes, project) {
        let message = format!("the game has no icon or version, since they cannot be put into this player: {error}");
        warnings.push(Problem::warning(Code::InvalidPlayer, player.file().display(), message));
    }
    pack::append(&mut bytes, contents);
    write_executable(&file, &bytes).map_err(|error| unwritable(&file, error))?;
    Ok(file)
}
