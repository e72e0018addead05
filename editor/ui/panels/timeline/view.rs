//! Which part of the run the Timeline shows, and how.

use crate::play::Run;
use crate::play::log::Log;

/// Zooming in past this many frames goes on into one of them.
const FEWEST_FRAMES: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Lanes,
    Frame,
    List,
}

#[derive(Default)]
pub struct View {
    pub mode: Mode,
    /// The first and last frame that the lanes show. `None` shows the whole run.
    pub range: Option<(f64, f64)>,
    /// The frame that the flame chart and the unfolded list show. `None` follows the playhead.
    pub frame: Option<u32>,
    /// The part of that frame that the flame chart shows, from 0 to 1. `None` shows all of it.
    pub(super) frame_part: Option<(f32, f32)>,
}

impl View {
    pub(super) fn shown_frame(&self, run: &Run) -> u32 {
        let last = run.log().frames.len() as u32 - 1;
        self.frame.unwrap_or(run.shown_frame()).min(last)
    }

    pub(super) fn shown_range(&self, log: &Log) -> (f64, f64) {
        let frames = (log.frames.len() as f64).max(FEWEST_FRAMES);
        self.range.unwrap_or((-frames * 0.012, frames * 1.012))
    }

    pub(super) fn shown_frame_part(&self) -> (f32, f32) {
        self.frame_part.unwrap_or((0.0, 1.0))
    }

    pub(super) fn show_whole_run(&mut self) {
        self.mode = Mode::Lanes;
        self.range = None;
        self.frame = None;
    }

    pub(super) fn go_to_frame(&mut self, frame: u32) {
        self.frame = Some(frame);
        self.frame_part = None;
    }

    /// Shows a frame's flame chart.
    pub(super) fn enter_frame(&mut self, frame: u32) {
        self.mode = Mode::Frame;
        self.go_to_frame(frame);
    }

    /// `anchor` is the point that stays in place, from 0 at the left to 1 at the right.
    /// With none, the view centres on the shown frame.
    pub(super) fn zoom(&mut self, run: &Run, factor: f64, anchor: Option<f64>) {
        let middle = f64::from(self.shown_frame(run)) + 0.5;
        if self.mode != Mode::Frame {
            self.zoom_lanes(run.log(), factor, anchor, middle);
        } else if self.frame_part.is_none() && factor < 1.0 {
            self.mode = Mode::Lanes;
            self.range = Some((middle - FEWEST_FRAMES, middle + FEWEST_FRAMES));
        } else {
            let (from, to) = self.shown_frame_part();
            let span = ((to - from) / factor as f32).clamp(2e-5, 1.0);
            let start = (from + (to - from - span) * anchor.unwrap_or(0.5) as f32).clamp(0.0, 1.0 - span);
            self.frame_part = (span < 1.0).then_some((start, start + span));
        }
    }

    fn zoom_lanes(&mut self, log: &Log, factor: f64, anchor: Option<f64>, middle: f64) {
        let (from, to) = self.shown_range(log);
        let frames = log.frames.len() as f64;
        let fixed = anchor.map_or(middle, |anchor| from + (to - from) * anchor);
        let span = (to - from) / factor;
        if span < FEWEST_FRAMES && factor > 1.0 {
            return self.enter_frame(fixed.clamp(0.0, frames - 1.0) as u32);
        }
        let start = (fixed - span * anchor.unwrap_or(0.5)).clamp(-span * 0.02, (frames - span * 0.98).max(0.0));
        self.mode = Mode::Lanes;
        self.range = (span < frames).then_some((start, start + span));
    }
}
