//! Whether the game runs, steps or is paused, and what its next frame gets.

use super::debugger::StepSize;
use super::link::{Command, Pause};
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::player::FIXED_DT;
use cuelight_runtime::replay::Position;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayState {
    /// Replaying this many recorded frames as fast as they go.
    CatchingUp(usize),
    Running,
    Stepping(StepSize),
    Paused,
    Stopping,
    Ended,
}

pub(super) struct Transport {
    state: PlayState,
    pause: Option<Pause>,
    next_input: FrameInput,
    /// Every frame lasts the same, whatever the clock says.
    has_fixed_frames: bool,
    /// The game has been told to advance, and has not answered.
    is_waiting: bool,
    last_advance: Option<Instant>,
}

impl Transport {
    pub fn new(state: PlayState, has_fixed_frames: bool) -> Self {
        // A game catches up unasked, and answers when it has.
        let is_waiting = matches!(state, PlayState::CatchingUp(_));
        Self { state, pause: None, next_input: FrameInput::default(), has_fixed_frames, is_waiting, last_advance: None }
    }

    pub fn state(&self) -> PlayState {
        self.state
    }

    pub fn pause(&self) -> Option<&Pause> {
        self.pause.as_ref()
    }

    /// The place inside a frame at which the game is paused.
    pub fn position_in_frame(&self) -> Option<Position> {
        self.pause.as_ref()?.position
    }

    pub fn next_input(&self) -> &FrameInput {
        &self.next_input
    }

    pub fn next_input_mut(&mut self) -> &mut FrameInput {
        &mut self.next_input
    }

    /// Whether the game has been told to advance, and has not answered.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Whether the game has yet to answer or to end.
    pub fn is_busy(&self) -> bool {
        match self.state {
            PlayState::Ended => false,
            PlayState::Paused => self.is_waiting,
            _ => true,
        }
    }

    /// Runs, steps or pauses. Returns false if the game is catching up, stopping or over, and so cannot be steered.
    pub fn steer(&mut self, state: PlayState) -> bool {
        let is_steerable = matches!(self.state, PlayState::Running | PlayState::Stepping(_) | PlayState::Paused);
        if is_steerable {
            self.state = state;
            self.last_advance = None;
        }
        is_steerable
    }

    /// Keeps the time for which the game is held back out of its next frame.
    pub fn hold_back(&mut self) {
        if !self.is_waiting {
            self.last_advance = None;
        }
    }

    pub fn begin_stopping(&mut self) {
        self.state = PlayState::Stopping;
    }

    /// The command to advance, if one is due. `latest_frame` is `None` until the scene has loaded.
    pub fn next_advance(&mut self, latest_frame: Option<u32>) -> Option<Command> {
        let step = match self.state {
            PlayState::Running if !self.is_waiting => None,
            PlayState::Stepping(step) if !self.is_waiting => Some(step),
            _ => return None,
        };
        // A frame that is paused halfway has had its input, and the loading takes none.
        let begins_frame = latest_frame.is_some() && self.position_in_frame().is_none();
        let mut input = if begins_frame { std::mem::take(&mut self.next_input) } else { FrameInput::default() };
        let follows_clock = step.is_none() && !self.has_fixed_frames && latest_frame > Some(0);
        input.dt = match self.last_advance.replace(Instant::now()) {
            Some(last) if follows_clock => FrameInput::measured(last.elapsed()),
            _ => FIXED_DT,
        };
        self.is_waiting = true;
        self.pause = None;
        Some(Command::Advance(input, step))
    }

    /// Takes the game's answer to a command to advance.
    pub fn finish_advance(&mut self, pause: Option<Pause>) {
        let has_arrived = matches!(self.state, PlayState::Stepping(StepSize::Frame) | PlayState::CatchingUp(_));
        if self.state != PlayState::Stopping && (has_arrived || pause.is_some()) {
            self.state = PlayState::Paused;
            self.last_advance = None;
        }
        self.is_waiting = false;
        self.pause = pause;
    }

    pub fn end(&mut self) {
        self.state = PlayState::Ended;
        self.pause = None;
    }
}
