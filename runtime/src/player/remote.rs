//! A run that a debugger on another thread paces and listens to.

use crate::engine::Output;
use crate::replay::{RecordedFrame, Start};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

/// A game that is held goes on drawing its window this often.
const HELD_FRAME: Duration = Duration::from_millis(30);

/// What a run tells its debugger, in place of standard output and standard error.
pub enum Report {
    Began(Start),
    /// This belongs to the next frame that is reported, if one follows.
    Said(Output),
    Played(RecordedFrame),
}

pub struct Remote {
    /// Each lets the game play one frame. The run ends when their sender is dropped.
    pub turns: Receiver<()>,
    pub report: Box<dyn Fn(Report) + Send>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    Play,
    Wait,
    End,
}

impl Remote {
    pub(super) fn wait_for_turn(&self) -> Turn {
        match self.turns.recv_timeout(HELD_FRAME) {
            Ok(()) => Turn::Play,
            Err(RecvTimeoutError::Timeout) => Turn::Wait,
            Err(RecvTimeoutError::Disconnected) => Turn::End,
        }
    }
}
