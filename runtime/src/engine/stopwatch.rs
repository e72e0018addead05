//! Where a frame's time goes, for the editor's profiler. What it reads never reaches the run.

use super::Engine;
use std::cell::Cell;
use std::time::Duration;
use web_time::Instant;

/// A part of the engine whose time is counted apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subsystem {
    /// Scripts and rules, with all that is in no other part.
    Scripts,
    Physics,
    Animation,
    Navigation,
}

/// The time of each [`Subsystem`], in the order of their declaration.
pub type SubsystemTimes = [Duration; 4];

#[derive(Default)]
pub(super) struct Stopwatch {
    /// What is being timed, and since when.
    running: Cell<Option<(Subsystem, Instant)>>,
    times: Cell<SubsystemTimes>,
}

impl Stopwatch {
    /// Returns what was being timed until now.
    fn switch_to(&self, next: Option<Subsystem>) -> Option<Subsystem> {
        let now = Instant::now();
        let (last, since) = self.running.replace(next.map(|next| (next, now)))?;
        let mut times = self.times.get();
        times[last as usize] += now - since;
        self.times.set(times);
        Some(last)
    }
}

impl Engine {
    /// Does `work` with its time counted for `subsystem`, or for none, if the stopwatch is running.
    #[inline]
    pub fn timed<T>(&self, subsystem: impl Into<Option<Subsystem>>, work: impl FnOnce() -> T) -> T {
        let stopwatch = &self.log.stopwatch;
        let outer = stopwatch.running.get().and_then(|_| stopwatch.switch_to(subsystem.into()));
        let result = work();
        if outer.is_some() {
            stopwatch.switch_to(outer);
        }
        result
    }

    /// Does `work` with the stopwatch running, and says where the time went.
    pub fn profiled<T>(&self, work: impl FnOnce() -> T) -> (T, SubsystemTimes) {
        let stopwatch = &self.log.stopwatch;
        stopwatch.switch_to(Some(Subsystem::Scripts));
        let result = work();
        stopwatch.switch_to(None);
        (result, stopwatch.times.take())
    }
}
