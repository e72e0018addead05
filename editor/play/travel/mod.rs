//! Debugging along a recorded run, forwards and back.
//!
//! The game that is played keeps its native code, and never stops at a line. Lines are the business of replicas: games
//! that play the same recording again, interpreted, each on a thread of its own. A [`Session`] sends them on trips.

mod breaks;
mod goal;
mod pool;
mod query;
mod reel;
mod replica;
mod session;
mod stop;
mod survey;
mod trail;

pub use pool::{MAX_SPARES, SPARES_BUDGET_BYTES};
pub use query::{Query, Root};
pub use replica::Explanation;
pub use session::{Outcome, Session};
pub use stop::{Stop, StopKind};
pub use survey::{Findings, LineCounts, LogMessage, MAX_MESSAGES};
pub use trail::TRAIL_LINES;

use super::StepSize;
use cuelight_runtime::replay::Position;
use cuelight_runtime::trace::Seq;

/// A point of a run at which a replica can be held. Later spots are greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub frame: u32,
    /// How many of the frame's lines have begun.
    pub line: u64,
    /// How many other points, such as the start of a callback, have come since that line. It is 0 at the line itself.
    pub moment: u32,
    /// How many changes of watched fields have come since that point. They are counted apart, so that setting a
    /// breakpoint on a field moves no other spot.
    pub write: u32,
}

impl Spot {
    pub const START: Self = Self::at_line(0, 0);

    /// Line 0 comes before all else in its frame.
    pub const fn at_line(frame: u32, line: u64) -> Self {
        Self { frame, line, moment: 0, write: 0 }
    }

    pub const fn end_of(frame: u32) -> Self {
        Self::at_line(frame, u64::MAX)
    }

    pub fn is_end_of_frame(self) -> bool {
        self == Self::end_of(self.frame)
    }

    /// The greatest spot that is less than this, unless this is the start.
    fn just_before(self) -> Self {
        match self {
            Self { write: 1.., .. } => Self { write: self.write - 1, ..self },
            Self { moment: 1.., .. } => Self { moment: self.moment - 1, write: u32::MAX, ..self },
            Self { line: 1.., .. } => Self { line: self.line - 1, moment: u32::MAX, write: u32::MAX, ..self },
            Self { frame: 1.., .. } => Self::end_of(self.frame - 1),
            _ => self,
        }
    }

    /// How many frames have been played to their end here.
    fn frames_done(self) -> u32 {
        self.frame + u32::from(self.is_end_of_frame())
    }
}

/// A way to go from where the session is. Each that goes forwards stops at any breakpoint on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Continue,
    Into,
    Over,
    Out,
    Step(StepSize),
    /// To the line that ran last, in whichever function.
    BackLine,
    /// To the start of the latest callback, rule or action.
    BackCallback,
    ContinueBack,
}

impl Move {
    pub fn is_backwards(self) -> bool {
        matches!(self, Self::BackLine | Self::BackCallback | Self::ContinueBack)
    }
}

/// Something to go straight to, past any breakpoint. The first number of each is a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Spot(Spot),
    /// Where the game that is played has been paused.
    Position(u32, Position),
    /// The first line of a callback.
    Call(u32, Seq),
    /// The first line of a task or a handler, by how many of those came before it in its frame.
    Code(u32, usize),
    /// The line that made the log's note of this number.
    Note(u32, u32),
    /// The error that the log's note of this number reports, before it was unwound. `line` is the line that it names.
    Error {
        frame: u32,
        note: u32,
        line: u32,
    },
}

impl Target {
    /// The latest spot from which the target can be found.
    fn latest_start(self) -> Spot {
        match self {
            Self::Spot(spot) => spot,
            Self::Position(frame, _)
            | Self::Call(frame, _)
            | Self::Code(frame, _)
            | Self::Note(frame, _)
            | Self::Error { frame, .. } => Spot::at_line(frame, 0),
        }
    }
}
