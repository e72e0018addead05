//! Gives each point of a run its spot.

use crate::play::travel::Spot;
use crate::play::travel::stop::{Level, Place, StopKind};
use cuelight_runtime::engine::Engine;
use cuelight_runtime::engine::debug::Line;
use cuelight_runtime::engine::writes::LineRun;
use cuelight_runtime::trace::Seq;

#[derive(Default)]
pub(super) struct Odometer {
    /// The latest spot. Inside a frame that is not watched, it stays at the frame's start.
    spot: Spot,
    /// The last line of the frames that are over.
    earlier_line: Option<Spot>,
    previous_call: Option<Spot>,
    calls_before_frame: Seq,
    ended: Vec<u64>,
    codes_in_frame: usize,
    /// How many lines the last whole frame ran.
    pub lines_per_frame: u64,
}

impl Odometer {
    pub fn spot(&self) -> Spot {
        self.spot
    }

    pub fn begin_frame(&mut self, engine: &Engine, frame: u32) {
        self.spot = Spot::at_line(frame, 0);
        self.calls_before_frame = engine.calls_begun();
        self.codes_in_frame = 0;
    }

    pub fn note_end_of_strand(&mut self, strand: u64) {
        self.ended.push(strand);
    }

    /// How many tasks and handlers have begun in the frame before the one that is beginning.
    pub fn count_code(&mut self) -> usize {
        self.codes_in_frame += 1;
        self.codes_in_frame - 1
    }

    /// Notes a call whose spot is not known, since its frame is not watched.
    pub fn note_unwatched_call(&mut self) {
        self.previous_call = Some(Spot::end_of(self.spot.frame));
    }

    pub fn at_line(&mut self, line: &Line, kind: StopKind) -> Place {
        self.spot = Spot::at_line(self.spot.frame, line.number);
        let level = Level { strand: line.strand, depth: line.depth, nesting: line.nesting };
        self.place(kind, Some(level), line.number - 1)
    }

    pub fn at_moment(&mut self, engine: &Engine, kind: StopKind) -> Place {
        let line = engine.lines_run();
        let moment = if line == self.spot.line { self.spot.moment + 1 } else { 1 };
        self.spot = Spot { line, moment, write: 0, ..self.spot };
        let place = self.place(kind, None, line);
        if kind == StopKind::Call {
            self.previous_call = Some(self.spot);
        }
        place
    }

    /// A step goes on from a change as it would from the line that made it.
    pub fn at_write(&mut self, engine: &Engine, writer: Option<&LineRun>) -> Place {
        let line = engine.lines_run();
        let latest = if line == self.spot.line { self.spot } else { Spot::at_line(self.spot.frame, line) };
        self.spot = Spot { write: latest.write + 1, ..latest };
        let level = writer.map(|line| Level { strand: line.strand, depth: line.depth, nesting: line.nesting });
        self.place(if level.is_some() { StopKind::Line } else { StopKind::Other }, level, line)
    }

    pub fn at_end_of_frame(&mut self, engine: &Engine, was_watched: bool) -> Place {
        if !was_watched && engine.calls_begun() > self.calls_before_frame {
            self.note_unwatched_call();
        }
        self.spot = Spot::end_of(self.spot.frame);
        self.lines_per_frame = engine.lines_run();
        let place = self.place(StopKind::EndOfFrame, None, self.lines_per_frame);
        self.earlier_line = place.previous_line;
        place
    }

    fn place(&mut self, kind: StopKind, level: Option<Level>, lines_before: u64) -> Place {
        let previous_line =
            if lines_before > 0 { Some(Spot::at_line(self.spot.frame, lines_before)) } else { self.earlier_line };
        let ended = if kind == StopKind::Other { Vec::new() } else { std::mem::take(&mut self.ended) };
        Place { spot: self.spot, kind, level, ended, previous_line, previous_call: self.previous_call }
    }
}
