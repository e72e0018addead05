//! Play: a game on its own thread, and all that the editor keeps of its run.

pub mod changes;
pub mod console;
pub mod debugger;
mod driver;
pub mod history;
mod launch;
mod link;
mod live_edit;
mod live_history;
pub mod log;
mod playhead;
mod rerun;
mod run;
mod tape;
mod transport;
pub mod travel;

pub use debugger::{BreakCondition, Breakpoint, DebugSettings, LineBreakpoint, StepSize};
pub use launch::{Launch, LaunchMode};
pub use link::{FrameOutput, Pause};
pub use live_history::{LiveEdit, LiveEdits};
pub use rerun::{Answers, Rerun};
pub use run::Run;
pub use tape::{Divergence, Tape};
pub use transport::PlayState;
