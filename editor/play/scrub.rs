//! Showing an earlier frame of a run.

use super::mirror::Mirror;
use super::{Pace, Revisit, Run};
use crate::console::Console;
use crate::job::Job;
use cuelight_runtime::problem::Problem;
use cuelight_runtime::replay::Recording;

pub struct Past {
    pub frame: u32,
    /// None while a replay has yet to reach a frame that has left the history.
    pub mirror: Option<Mirror>,
    has_sought: bool,
}

impl Run {
    /// The frame that the playhead is on.
    pub fn shown_frame(&self) -> u32 {
        self.past.as_ref().map_or(self.frame, |past| past.frame)
    }

    /// The world that the panels show in place of the document's, if any.
    pub fn shown(&self) -> Option<&Mirror> {
        match &self.past {
            Some(past) => past.mirror.as_ref().or(Some(&self.mirror)),
            None => Some(&self.mirror).filter(|_| self.is_live() && !self.recording.frames.is_empty()),
        }
    }

    /// Pauses, and shows the world as a frame left it.
    pub fn scrub_to(&mut self, frame: u32) {
        self.set_pace(Pace::Paused);
        let frame = frame.min(self.frame);
        if frame == self.frame && self.is_live() || self.recording.frames.is_empty() {
            self.return_to_present();
        } else if self.past.as_ref().is_none_or(|past| past.frame != frame) {
            (self.past, self.seeking) = (Some(Past { frame, mirror: self.history.at(frame), has_sought: false }), None);
        }
    }

    pub fn return_to_present(&mut self) {
        (self.past, self.seeking) = (None, None);
    }

    /// Starts a replay to the playhead, if the history lacks its frame, or lacks script fields that are wanted.
    pub fn seek_if_needed(&mut self, wants_fields: bool) {
        let lacks = |past: &&mut Past| past.mirror.as_ref().is_none_or(|it| wants_fields && !it.has_all_fields);
        let Some(past) = self.past.as_mut().filter(|past| !past.has_sought).filter(lacks) else { return };
        past.has_sought = true;
        let (frame, revisit) = (past.frame, self.revisit());
        let label = format!("Replaying to frame {frame}");
        self.seeking = Some(Job::start(&label, &self.wake, move |progress| (frame, revisit.state(progress))));
    }

    pub(super) fn finish_seeking(&mut self, console: &mut Console) {
        match Job::finished(&mut self.seeking) {
            Some((frame, Ok(whole))) => {
                self.past = Some(Past { frame, mirror: Some(Mirror::of(&whole)), has_sought: true })
            }
            Some((frame, Err(error))) => {
                console.report(&Problem::error("Timeline", format!("frame {frame} could not be reached: {error}")));
                self.return_to_present();
            }
            None => {}
        }
    }

    pub fn recording_to_playhead(&self) -> Recording {
        let frames = self.recording.frames.iter().take(self.shown_frame() as usize + 1).cloned().collect();
        let mut recording = Recording { start: self.recording.start.clone(), frames };
        recording.keep_originals(self.recording.frames.iter().flat_map(|frame| frame.originals.clone()));
        recording
    }

    /// The run up to the moment that is shown.
    pub fn revisit(&self) -> Revisit {
        let position = self.held_at().filter(|_| self.past.is_none());
        Revisit { project: self.project.clone(), recording: self.recording_to_playhead(), position }
    }
}
