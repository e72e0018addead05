//! Makes one executable of a player and a project.

use super::formats::convert_for_player;
use super::root_of;
use crate::analysis::{Analyser, check_all};
use crate::base::tasks::Progress;
use cuelight_runtime::base::{Code, Problem, ProjectPath, Severity, has_extension};
use cuelight_runtime::files::{Contents, Files, Project, pack, write_executable};
use cuelight_runtime::replay::fingerprint_of_read;
use cuelight_runtime::testing::is_test_file;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOTICES: &str = include_str!("../../assets/NOTICES.txt");
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Platform {
    Linux,
    Windows,
}

impl Platform {
    /// The platform that the editor runs on. Every system other than Windows counts as Linux.
    pub const HOST: Self = if cfg!(windows) { Self::Windows } else { Self::Linux };

    fn player_name(self) -> &'static str {
        match self {
            Self::Linux => "cuelight-player",
            Self::Windows => "cuelight-player.exe",
        }
    }
}

/// The program that a game is packed into.
pub enum Player {
    /// The player for a platform that comes with the editor, and the folder that it is in.
    Stock(Platform, PathBuf),
    /// A program of the user's own, such as one with Rust scripts.
    Custom(PathBuf),
}

/// The folder in which the stock players are installed: the one that holds the running program.
pub fn stock_player_folder() -> PathBuf {
    std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned())).unwrap_or_default()
}

impl Player {
    fn file(&self) -> PathBuf {
        match self {
            Self::Stock(platform, folder) => folder.join(platform.player_name()),
            Self::Custom(file) => file.clone(),
        }
    }

    fn how_to_get(&self) -> &'static str {
        match self {
            Self::Custom(_) => "build it with this version of cuelight-runtime, and give its path after --player",
            Self::Stock(platform, _) if *platform == Platform::HOST => {
                "it comes with the editor, so install both again, or run `cargo build --bins` in a checkout"
            }
            Self::Stock(Platform::Windows, _) => {
                "run `./dev windows` in a checkout on Linux, and put the cuelight-player.exe that it makes here"
            }
            Self::Stock(Platform::Linux, _) => "copy cuelight-player here from a Linux install of the same version",
        }
    }

    fn read(&self) -> Result<Vec<u8>, Problem> {
        let file = self.file();
        let failed = |fault: &str| {
            Problem::error(Code::InvalidPlayer, file.display(), format!("{fault}; {}", self.how_to_get()))
        };
        let bytes = std::fs::read(&file).map_err(|error| failed(&format!("the player cannot be read ({error})")))?;
        if pack::is_packed(&file) {
            return Err(failed("this is a game already, and not a bare player"));
        }
        match pack::player_version(&bytes) {
            Some(VERSION) => Ok(bytes),
            Some(other) => Err(failed(&format!("this player's version is {other}, not {VERSION}"))),
            None => Err(failed("this is not a Cuelight player")),
        }
    }
}

pub struct ExportedGame {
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
    match write_game(&folder.join(project.settings.file_name()), player, &contents, progress) {
        Ok(file) => Ok(ExportedGame { file, warnings: problems }),
        Err(problem) => Err(vec![problem]),
    }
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

/// Gives the file that was written, which is `stem` with `.exe` added if the player is a Windows program.
fn write_game(stem: &Path, player: &Player, contents: &Contents, progress: &Progress) -> Result<PathBuf, Problem> {
    let mut bytes = player.read()?;
    let file = stem.with_extension(if bytes.starts_with(b"MZ") { "exe" } else { "" });
    let unwritable = |message: &str| Problem::error(Code::UnwritableFile, file.display(), message);
    if file.symlink_metadata().is_ok() && !pack::is_packed(&file) {
        return Err(unwritable("this is here already, and is not an exported game; move it, or choose another folder"));
    }
    pack::append(&mut bytes, contents);
    report(progress, 9, 10)?;
    write_executable(&file, &bytes).map_err(|error| {
        unwritable(&format!("cannot write this file: {error}; choose a folder that you can write to"))
    })?;
    Ok(file)
}
