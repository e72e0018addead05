//! Plays a project from the command line, in a window or without one.

mod log;
mod options;
mod session;
mod tape;
mod window;

pub use options::Options;
pub use session::Session;

use crate::base::{Code, Problem};
use crate::engine::native::{Natives, Script};
use crate::files::{Project, pack};
use clap::Parser;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

/// The length of a frame when no clock gives one.
pub const FIXED_DT: f64 = 1.0 / 60.0;
/// Sixty-four nested callbacks need more than some systems give a thread.
pub const STACK_BYTES: usize = 64 << 20;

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
        match CommandLine::try_parse_from(std::iter::once(program).chain(arguments.into_iter().map(Into::into))) {
            Ok(line) if line.notices => exit_code(self.find_project(line.project).and_then(|project| {
                let text = project.files.read(pack::NOTICES).map_err(|_| {
                    Problem::error(Code::InvalidArgument, "--notices", "only an exported game has these")
                })?;
                Ok(std::io::Write::write_all(&mut std::io::stdout(), &text).is_ok())
            })),
            Ok(line) => exit_code(
                self.find_project(line.project).and_then(|project| play(project, &line.options, self.natives)),
            ),
            Err(error) => {
                _ = error.print();
                ExitCode::from(error.exit_code() as u8)
            }
        }
    }

    fn find_project(&self, named: Option<PathBuf>) -> Result<Project, Problem> {
        let program = std::env::current_exe().unwrap_or_default();
        let packed = pack::is_packed(&program).then(|| pack::read(&program)).transpose();
        match (named, packed.map_err(|error| Problem::error(Code::UnreadableFile, program.display(), error))?.flatten())
        {
            (None, Some(files)) => Project::load(files).inspect(|project| {
                project.settings.data_folder().into_iter().for_each(|folder| log::keep_in(folder.join("log.txt")));
            }),
            (named, _) => Project::open(&named.or(self.project.clone()).unwrap_or_else(|| ".".into())),
        }
    }
}

/// Returns whether the run had no error.
pub fn play(project: Project, options: &Options, natives: Natives) -> Result<bool, Problem> {
    let setup = options.setup(Arc::new(project), natives)?;
    if !options.headless {
        return window::play(setup, options);
    }
    with_large_stack(|| {
        let mut session = Session::start(setup, options, None)?;
        session.run_headless()?;
        session.finish(None)
    })
}

pub fn with_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Problem> + Send) -> Result<T, Problem> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("game".into()).stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread
            .map_err(|error| Problem::error(Code::Unavailable, "the game's thread", error))?
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Reports what ended a command.
pub fn exit_code(outcome: Result<bool, Problem>) -> ExitCode {
    let succeeded = outcome.unwrap_or_else(|problem| {
        log::complain(problem);
        false
    });
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
