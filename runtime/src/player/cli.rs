//! The command line of a game's own program.

use super::{Options, exit_code, log, play, status_of};
use crate::base::{Code, Problem};
use crate::engine::native::{Natives, Script};
use crate::files::{Project, pack};
use clap::Parser;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// Plays a Cuelight game.
#[derive(Parser)]
#[command(name = "cuelight-player", version)]
struct CommandLine {
    /// The project's folder. An exported game needs none.
    project: Option<PathBuf>,
    /// Print the licences of what an exported game is built from
    #[arg(long)]
    notices: bool,
    #[command(flatten)]
    options: Options,
}

/// A program's way to play a project, with Rust scripts of its own.
#[derive(Clone, Default)]
pub struct Player {
    natives: Natives,
    project: Option<PathBuf>,
}

impl Player {
    /// A player with no Rust scripts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets scenes attach `S` as `Script(native: name)`.
    #[must_use]
    pub fn script<S: Script>(mut self, name: &str) -> Self {
        self.natives.add::<S>(name);
        self
    }

    /// The project to play if the command line names none and none is packed into the program.
    #[must_use]
    pub fn project(self, folder: impl Into<PathBuf>) -> Self {
        Self { project: Some(folder.into()), ..self }
    }

    /// Plays with this program's command line, which takes a project and the flags of `cuelight run`.
    /// Call it on the main thread.
    pub fn run(self) -> ExitCode {
        self.run_with_args(std::env::args_os().skip(1))
    }

    /// Plays with these arguments, such as `["--headless", "--frames", "60"]`.
    pub fn run_with_args(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        std::hint::black_box(pack::PLAYER_MARK);
        let program = std::env::args_os().next().unwrap_or_default();
        let arguments = std::iter::once(program).chain(arguments.into_iter().map(Into::into));
        match CommandLine::try_parse_from(arguments) {
            Ok(line) => exit_code(self.run_command(line)),
            Err(error) => {
                _ = error.print();
                ExitCode::from(error.exit_code() as u8)
            }
        }
    }

    fn run_command(self, line: CommandLine) -> Result<u8, Problem> {
        let project = self.find_project(line.project)?;
        if !line.notices {
            return play(project, &line.options, self.natives);
        }
        let Ok(notices) = project.files.read(pack::NOTICES) else {
            return Err(Problem::error(Code::InvalidArgument, "--notices", "only an exported game has these"));
        };
        Ok(status_of(std::io::stdout().write_all(&notices).is_ok()))
    }

    /// The project that the command line names, or the one packed into the program, or else the player's own.
    fn find_project(&self, named: Option<PathBuf>) -> Result<Project, Problem> {
        let program = std::env::current_exe().unwrap_or_default();
        let unreadable = |error| Problem::error(Code::UnreadableFile, program.display(), error);
        if named.is_none()
            && pack::is_packed(&program)
            && let Some(files) = pack::read(&program).map_err(unreadable)?
        {
            let project = Project::load(files)?;
            if let Some(folder) = project.settings.data_folder() {
                log::keep_in(folder.join("log.txt"));
            }
            return Ok(project);
        }
        Project::open(&named.or(self.project.clone()).unwrap_or_else(|| ".".into()))
    }
}
