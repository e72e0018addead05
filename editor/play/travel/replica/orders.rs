//! What passes between a session and its replicas.

use crate::play::travel::goal::Goal;
use crate::play::travel::trail::Trail;
use crate::play::travel::{Query, Spot, Target};
use crate::play::{Answers, DebugSettings};
use cuelight_runtime::base::{Problem, Result};
use cuelight_runtime::engine::debug::Variable;
use cuelight_runtime::engine::why::{Question, Reason};
use std::sync::Arc;

#[derive(Clone)]
pub enum Purpose {
    /// Goes on from a spot to a goal or a breakpoint. With `continues`, the session's trail ends at that spot.
    Advance {
        from: Spot,
        goal: Goal,
        continues: bool,
    },
    Visit(Target),
    /// Answers queries at a spot.
    Answer(Spot, Vec<Query>),
    /// Answers "Why not?" at the end of a frame.
    Explain(Spot, Question),
    /// Lists the breakpoints that are hit on the way to a spot.
    ListHits(Spot),
}

impl Purpose {
    /// A replica that is past this spot cannot make the trip.
    pub fn latest_start(&self) -> Spot {
        match *self {
            Self::Advance { from: spot, .. } | Self::Answer(spot, _) | Self::Explain(spot, _) => spot,
            // One that rests at the end of a frame may have played it without noting its calls.
            Self::Visit(Target::Spot(spot)) if spot.is_end_of_frame() => spot.just_before(),
            Self::Visit(target) => target.latest_start(),
            Self::ListHits(spot) => spot.just_before(),
        }
    }

    pub fn goal(&self) -> Goal {
        match *self {
            Self::Advance { goal, .. } => goal,
            Self::Visit(target) => Goal::Target(target),
            Self::Answer(spot, _) | Self::Explain(spot, _) | Self::ListHits(spot) => Goal::Target(Target::Spot(spot)),
        }
    }
}

pub enum Order {
    /// Makes a trip in place of any other. The ticket comes back with its reports.
    Travel { ticket: u64, purpose: Purpose, settings: Arc<DebugSettings> },
    /// Plays until this many frames are done, unless more are, and rests.
    Park(u32),
    /// Changes the breakpoints of the trip that is under way.
    Configure(Arc<DebugSettings>),
    /// The reel has grown.
    More,
}

/// What a replica can say to "Why not?".
pub struct Explanation {
    /// For the frames on its way for which it had noted enough.
    pub answers: Answers,
    /// What stands in the way in the last frame.
    pub obstacles: Vec<Reason>,
}

pub enum Report {
    Arrived(Trail),
    Answers(Vec<(Query, Result<Variable>)>),
    Explained(Explanation),
    /// The hits after the spot at which the replica began.
    Hits {
        after: Spot,
        spots: Vec<Spot>,
    },
    /// All of this many frames have been played, and the trip waits for more.
    OutOfFrames(u32),
    /// The replica was already past the start of the trip.
    Missed,
    /// This frame did not go as it was recorded.
    Drifted(u32),
    Failed(Problem),
}

/// What a replica shows of itself while it works.
#[derive(Clone, Copy, Default)]
pub struct Status {
    /// The replica is here or later.
    pub spot: Spot,
    /// Roughly how much memory its game took when it last rested.
    pub bytes: usize,
    /// It can make no more trips.
    pub is_spent: bool,
}
