//! Showing an earlier frame of a run.

use super::console::Console;
use super::history::{Delta, Mirror, WorldHistory};
use super::rerun::Rerun;
use super::tape::Tape;
use crate::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use cuelight_runtime::base::{Problem, Result};

/// Replays a run to get a frame that the history no longer has, or has without every script's fields.
struct SeekFrame {
    frame: u32,
    rerun: Rerun,
}

impl Task for SeekFrame {
    type Output = Result<Delta>;
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        format!("Replaying to frame {}", self.frame)
    }

    fn run(self, progress: &Progress) -> Result<Delta> {
        self.rerun.snapshot(progress)
    }
}

struct PastFrame {
    frame: u32,
    /// `None` until a replay reaches a frame that has left the history.
    mirror: Option<Mirror>,
    is_seek_started: bool,
}

pub(super) struct Playhead {
    /// `None` while the playhead is at the present.
    past: Option<PastFrame>,
    tasks: Tasks,
}

impl Playhead {
    pub fn new(tasks: Tasks) -> Self {
        Self { past: None, tasks }
    }

    pub fn past_frame(&self) -> Option<u32> {
        Some(self.past.as_ref()?.frame)
    }

    pub fn past_world(&self) -> Option<&Mirror> {
        self.past.as_ref()?.mirror.as_ref()
    }

    pub fn is_seeking(&self) -> bool {
        self.tasks.is_running::<SeekFrame>()
    }

    pub fn move_to(&mut self, frame: u32, history: &WorldHistory) {
        if self.past_frame() != Some(frame) {
            self.tasks.forget::<SeekFrame>();
            self.past = Some(PastFrame { frame, mirror: history.at(frame), is_seek_started: false });
        }
    }

    /// Shows the world as it was at a stop inside a frame.
    pub fn show(&mut self, frame: u32, world: Mirror) {
        self.tasks.forget::<SeekFrame>();
        self.past = Some(PastFrame { frame, mirror: Some(world), is_seek_started: true });
    }

    pub fn return_to_present(&mut self) {
        self.tasks.forget::<SeekFrame>();
        self.past = None;
    }

    /// Starts a replay to the playhead if the history lacks its frame, or lacks script fields that are needed.
    pub fn seek_if_needed(&mut self, tape: &Tape, needs_script_fields: bool) {
        let Some(past) = &mut self.past else { return };
        let is_complete = past.mirror.as_ref().is_some_and(|mirror| mirror.has_all_fields() || !needs_script_fields);
        if !is_complete && !past.is_seek_started {
            past.is_seek_started = true;
            self.tasks.start(SeekFrame { frame: past.frame, rerun: tape.rerun_to(past.frame, None) });
        }
    }

    /// Shows the frame that a replay has reached. If the replay failed or was cancelled, returns to the present.
    pub fn finish_seek(&mut self, console: &mut Console) {
        let Some(past) = &mut self.past else { return };
        match self.tasks.take_ended::<SeekFrame>() {
            Some(Ended::Done(Ok(snapshot))) => past.mirror = Some(Mirror::of(&snapshot)),
            Some(Ended::Done(Err(error))) => {
                let message = format!("frame {} could not be reached: {error}", past.frame);
                console.report(&Problem::error(error.code(), "Timeline", message));
                self.past = None;
            }
            Some(Ended::Cancelled | Ended::Failed(_)) => self.past = None,
            None => {}
        }
    }
}

impl Drop for Playhead {
    fn drop(&mut self) {
        self.tasks.forget::<SeekFrame>();
    }
}
