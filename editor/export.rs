//! Makes one executable of a player and a project.

use crate::job::Progress;
use cuelight_runtime::check::check;
use cuelight_runtime::files::{Files, has_extension, pack, replace_file};
use cuelight_runtime::format::Project;
use cuelight_runtime::problem::{Problem, Severity};
use cuelight_runtime::script::UNREGISTERED;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOTICES: &str = include_str!("../assets/NOTICES.txt");

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Target {
    Linux,
    Windows,
}

impl Target {
    /// Any system but Windows makes games for itself under this name.
    pub const HOST: Self = if cfg!(windows) { Self::Windows } else { Self::Linux };

    fn suffix(self) -> &'static str {
        if self == Self::Windows { ".exe" } else { "" }
    }
}

pub struct Order {
    pub folder: PathBuf,
    pub target: Target,
    /// A program to use in place of the stock player.
    pub player: Option<PathBuf>,
}

/// The executable and the project's warnings, or else all its problems.
pub type Outcome = Result<(PathBuf, Vec<Problem>), Vec<Problem>>;

pub fn export(project: &Project, order: &Order, progress: &Progress) -> Outcome {
    let files = Arc::new(contents(project, order, progress).map_err(|problem| vec![problem])?);
    // What is checked is what is shipped, so that a file which has been left out is missed now.
    let mut problems = check(&Arc::new(Project::load(Files::Packed(files.clone())).map_err(|problem| vec![problem])?));
    let rust_scripts: Vec<Problem> = problems.extract_if(.., |it| it.message.contains(UNREGISTERED)).collect();
    problems.extend(rust_scripts.into_iter().filter(|_| order.player.is_none()).map(|it| Problem {
        severity: Severity::Error,
        message: "the stock player cannot run this Rust script; export with --player and your own program".into(),
        ..it
    }));
    if problems.iter().any(Problem::is_error) {
        // The folder knows better why a file is not there.
        let in_folder = check(&Arc::new(project.remembering()));
        if in_folder.iter().any(|it| it.is_error() && problems.iter().any(|other| other.place() == it.place())) {
            return Err(in_folder);
        }
        let was_left_out = |problem: &Problem| {
            project
                .files
                .list()
                .into_iter()
                .find(|it| !files.contains_key(it) && problem.message.contains(&format!("`{it}`")))
        };
        let explained = |it: Problem| Problem {
            message: was_left_out(&it).map_or(it.message.clone(), |path| {
                format!("this needs `{path}`, which is left out of the game; change `exclude` in project.ron")
            }),
            ..it
        };
        return Err(problems.into_iter().map(explained).collect());
    }
    write(&project.settings.file_name(), &files, order, progress)
        .map(|file| (file, problems))
        .map_err(|problem| vec![problem])
}

fn go_on(progress: &Progress, done: usize, total: usize) -> Result<(), Problem> {
    progress.report(done, total).then_some(()).ok_or_else(|| Problem::error("Export", "cancelled"))
}

/// All but what is surely not part of the game, since a script may name any file.
fn contents(project: &Project, order: &Order, progress: &Progress) -> Result<BTreeMap<String, Vec<u8>>, Problem> {
    let (excluded, root) = (project.exclusions()?, project.files.root().unwrap_or(Path::new(".")));
    let player = order.player.as_ref().and_then(|player| player.canonicalize().ok());
    let is_left_out = |path: &str| {
        has_extension(path, "d.luau|cuerec")
            || Some(root.join(path)) == player
            || excluded(path)
            || pack::is_packed(&root.join(path))
    };
    let paths: Vec<String> = project.files.list().into_iter().filter(|path| !is_left_out(path)).collect();
    let mut files = BTreeMap::from([(pack::NOTICES.into(), NOTICES.into())]);
    for (index, path) in paths.iter().enumerate() {
        go_on(progress, index + 1, paths.len() * 2)?;
        files.insert(path.clone(), project.files.read(path).map_err(|error| Problem::error(path, error))?);
    }
    Ok(files)
}

fn write(
    name: &str,
    files: &BTreeMap<String, Vec<u8>>,
    order: &Order,
    progress: &Progress,
) -> Result<PathBuf, Problem> {
    let mut bytes = read_player(order)?;
    let file = order.folder.join(name.to_owned() + if bytes.starts_with(b"MZ") { ".exe" } else { "" });
    if file.symlink_metadata().is_ok() && !pack::is_packed(&file) {
        return Err(Problem::error(
            file.display(),
            "this is here already, and is not an exported game; move it, or choose another folder",
        ));
    }
    pack::append(&mut bytes, files);
    go_on(progress, 9, 10)?;
    let written = std::fs::create_dir_all(&order.folder).and_then(|()| replace_file(&file, &bytes, 0o777));
    written.map_err(|error| {
        Problem::error(
            file.display(),
            format!("cannot write this file: {error}; choose a folder that you can write to"),
        )
    })?;
    Ok(file)
}

/// The stock players lie beside the editor. Cargo keeps test programs one folder further down.
fn read_player(order: &Order) -> Result<Vec<u8>, Problem> {
    let (name, editor) =
        (format!("cuelight-player{}", order.target.suffix()), std::env::current_exe().unwrap_or_default());
    let stock = || editor.ancestors().skip(1).take(2).map(|folder| folder.join(&name)).find(|player| player.is_file());
    let player = order.player.clone().or_else(stock).unwrap_or_else(|| editor.with_file_name(&name));
    let remedy = match order.target {
        _ if order.player.is_some() => {
            "build it with this version of cuelight-runtime, and give its path after --player"
        }
        _ if order.target == Target::HOST => {
            "it comes with the editor, so install both again, or run `cargo build --bins` in a checkout"
        }
        Target::Windows => {
            "run `./dev windows` in a checkout on Linux, and put the cuelight-player.exe that it makes here"
        }
        Target::Linux => "copy cuelight-player here from a Linux install of the same version",
    };
    let failed = |fault: &str| Problem::error(player.display(), format!("{fault}; {remedy}"));
    let bytes = std::fs::read(&player).map_err(|error| failed(&format!("the player cannot be read ({error})")))?;
    match pack::player_version(&bytes) {
        _ if pack::is_packed(&player) => Err(failed("this is a game already, and not a bare player")),
        Some(env!("CARGO_PKG_VERSION")) => Ok(bytes),
        Some(other) => Err(failed(&format!("this player's version is {other}, not {}", env!("CARGO_PKG_VERSION")))),
        None => Err(failed("this is not a Cuelight player")),
    }
}
