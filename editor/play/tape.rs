//! The recording that a run makes as it goes, from which any moment of it can be played again.

use super::rerun::Rerun;
use cuelight_runtime::engine::Edit;
use cuelight_runtime::files::Project;
use cuelight_runtime::replay::{Position, RecordedFrame, Recording, Start};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The first frame in which a replay differed from its recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Divergence {
    pub frame: u32,
    pub description: String,
}

pub struct Tape {
    /// The project remembers each file as the run first read it.
    project: Arc<Project>,
    recorded: Recording,
    /// The recording that the run set out to replay, until the run is first told to go on by itself.
    replayed: Option<Recording>,
    divergence: Option<Divergence>,
    edited_frames: BTreeSet<u32>,
}

impl Tape {
    pub(super) fn new(project: Arc<Project>, replayed: Option<Recording>) -> Self {
        Self { project, recorded: Recording::default(), replayed, divergence: None, edited_frames: BTreeSet::new() }
    }

    pub(super) fn begin(&mut self, start: Start) {
        self.recorded.start = start;
    }

    /// A frame that was recorded while it was unfinished is replaced.
    pub(super) fn record(&mut self, number: usize, frame: RecordedFrame) {
        if !frame.edits.is_empty() {
            self.edited_frames.insert(number as u32);
        }
        self.recorded.frames.truncate(number);
        self.recorded.frames.push(frame);
    }

    /// The first of these frames that has live edits.
    pub fn first_edited_frame(&self, frames: RangeInclusive<u32>) -> Option<u32> {
        self.edited_frames.range(frames.start()..).next().copied().filter(|frame| frames.contains(frame))
    }

    /// The live edits that were made in these frames, in order.
    pub fn edits_in(&self, frames: RangeInclusive<u32>) -> impl Iterator<Item = &Edit> {
        let edited = self.edited_frames.range(frames.start()..).take_while(move |frame| frames.contains(frame));
        edited.flat_map(|&frame| &self.recorded.frames[frame as usize].edits).map(|(_, edit)| edit)
    }

    /// Only the first divergence is kept, since later ones follow from it.
    pub(super) fn note_divergence(&mut self, divergence: Divergence) {
        self.divergence.get_or_insert(divergence);
    }

    /// Drops the frames that were to be replayed and have not been.
    pub(super) fn abandon_replay(&mut self) {
        self.replayed = None;
    }

    /// Whether the run is a recording that has not been played on from.
    pub fn is_replay(&self) -> bool {
        self.replayed.is_some()
    }

    pub fn project(&self) -> &Arc<Project> {
        &self.project
    }

    /// The latest frame that has begun. The loading is frame 0.
    pub fn latest_frame(&self) -> Option<u32> {
        self.recorded.frames.len().checked_sub(1).map(|frame| frame as u32)
    }

    pub fn divergence(&self) -> Option<&Divergence> {
        self.divergence.as_ref()
    }

    /// Every frame, including those that a failed or cancelled replay did not reach.
    pub fn whole_recording(&self) -> &Recording {
        match &self.replayed {
            Some(replayed) if replayed.frames.len() > self.recorded.frames.len() => replayed,
            _ => &self.recorded,
        }
    }

    /// The recording up to the end of a frame.
    pub fn recording_through(&self, frame: u32) -> Recording {
        let frames = self.recorded.frames.iter().take(frame as usize + 1).cloned().collect();
        let mut recording = Recording { start: self.recorded.start.clone(), frames };
        recording.keep_originals(self.recorded.frames.iter().flat_map(|frame| frame.originals.clone()));
        recording
    }

    pub(super) fn rerun_to(&self, frame: u32, position: Option<Position>) -> Rerun {
        Rerun { project: self.project.clone(), recording: self.recording_through(frame), position }
    }
}
