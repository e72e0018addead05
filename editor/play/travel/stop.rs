//! What is known of a run at one spot.

use super::Spot;
use crate::play::history::Delta;
use cuelight_runtime::base::Result;
use cuelight_runtime::engine::Engine;
use cuelight_runtime::engine::debug::{Extent, Site, StackFrame, Variable};

/// The variables of deeper functions are read when they are asked for.
const FUNCTIONS_READ: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    /// Before a line.
    Line,
    /// At an error, before it is unwound.
    Error,
    /// Before a callback, a rule or an action.
    Call,
    PhysicsStep,
    EndOfFrame,
    /// A point that no step ends at, such as the end of a callback or a print.
    Other,
}

/// Where a line stands among the functions that are running. See [`cuelight_runtime::engine::debug::Line`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub strand: u64,
    pub depth: u32,
    pub nesting: u32,
}

/// All that a step needs to know of a spot.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub spot: Spot,
    pub kind: StopKind,
    pub level: Option<Level>,
    /// The strands that have ended since the last place at which a step can end.
    pub ended: Vec<u64>,
    pub previous_line: Option<Spot>,
    /// If this is the end of a frame, the call is somewhere in that frame.
    pub previous_call: Option<Spot>,
}

pub struct Stop {
    pub(super) place: Place,
    /// Words for the status bar, such as "at a breakpoint" or "before Coin.onDisable".
    pub reason: String,
    pub is_breakpoint: bool,
    /// The message of the error that is being raised.
    pub error: Option<String>,
    /// How many prints and problems the frame has had by here, unless this is its end.
    pub outputs: usize,
    /// Innermost first.
    pub stack: Vec<StackFrame>,
    /// By the rows of the stack.
    pub(super) variables: Vec<Option<Variable>>,
    /// The watches' values in the innermost function.
    pub(super) watches: Vec<(String, Result<Variable>)>,
    /// How the world differs from the stop before, or all of it.
    pub(super) world: Delta,
}

impl Stop {
    pub(super) fn read(engine: &Engine, place: Place, reason: String, watches: &[String]) -> Self {
        let stack = engine.stack();
        let mut variables = vec![None; stack.len()];
        for frame in (0..stack.len()).filter(|&frame| stack[frame].site.is_some()).take(FUNCTIONS_READ) {
            variables[frame] = Some(engine.variables(frame, &[], Extent::BRIEF));
        }
        let watches =
            watches.iter().map(|text| (text.clone(), engine.evaluate(innermost(&stack), text, &[], Extent::BRIEF)));
        let watches = watches.collect();
        let outputs = engine.output_waiting();
        Self {
            place,
            reason,
            is_breakpoint: false,
            error: None,
            outputs,
            stack,
            variables,
            watches,
            world: Delta::default(),
        }
    }

    pub fn spot(&self) -> Spot {
        self.place.spot
    }

    pub fn kind(&self) -> StopKind {
        self.place.kind
    }

    /// The row of the stack that has the innermost function, or else 0.
    pub fn innermost_function(&self) -> usize {
        innermost(&self.stack)
    }

    /// The line of the innermost function.
    pub fn site(&self) -> Option<&Site> {
        self.stack.iter().find_map(|frame| frame.site.as_ref())
    }
}

fn innermost(stack: &[StackFrame]) -> usize {
    stack.iter().position(|frame| frame.site.is_some()).unwrap_or(0)
}
