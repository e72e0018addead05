//! Plays a project, in a window or without one.

mod bug_reports;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "window")]
mod desktop;
mod kept_recording;
mod log;
mod log_points;
mod options;
mod outputs;
mod recording;
mod remote;
mod session;

#[cfg(feature = "cli")]
pub use cli::Player;
pub use kept_recording::KeptRecording;
pub use log_points::LogPoint;
pub use options::Options;
pub use outputs::{OutputKind, protected_file};
pub use remote::{Remote, Report};
pub use session::{Inquiry, Session};

use crate::base::{Code, Problem};
use crate::engine::Setup;
use crate::engine::native::Natives;
use crate::files::Project;
use std::process::ExitCode;
use std::sync::Arc;

/// The length of a frame when no clock gives one.
pub const FIXED_DT: f64 = 1.0 / 60.0;
/// Sixty-four nested callbacks need more stack than some systems give a thread.
pub const STACK_BYTES: usize = 64 << 20;

/// Returns the status that the program should exit with.
pub fn play(project: Project, options: &Options, natives: Natives) -> Result<u8, Problem> {
    play_for(None, options.setup(Arc::new(project), natives)?, options)
}

/// As [`play`], for a caller that wants something of the run.
pub fn play_for(inquiry: Option<Inquiry>, setup: Setup, options: &Options) -> Result<u8, Problem> {
    if !options.headless {
        #[cfg(feature = "window")]
        return desktop::play(setup, options, inquiry);
        #[cfg(not(feature = "window"))]
        return Err(Problem::error(
            Code::Unavailable,
            "the window",
            "this program was built without one; pass --headless",
        ));
    }
    with_large_stack(|| {
        let mut session = Session::start(setup, options, inquiry)?;
        session.run_headless()?;
        session.finish()
    })
}

/// Does `work` on a thread whose stack is large enough for a game.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Problem> + Send) -> Result<T, Problem> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("game".into()).stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Problem::error(Code::Unavailable, "the game's thread", error))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The exit status of a command that has succeeded, or has not.
pub fn status_of(has_succeeded: bool) -> u8 {
    u8::from(!has_succeeded)
}

/// The exit code for a command's outcome. A problem that ended the command is printed.
pub fn exit_code(outcome: Result<u8, Problem>) -> ExitCode {
    match outcome {
        Ok(status) => ExitCode::from(status),
        Err(problem) => {
            log::print_error(problem);
            ExitCode::FAILURE
        }
    }
}
