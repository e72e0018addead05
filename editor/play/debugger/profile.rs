//! How long each callback took.

use cuelight_runtime::Callback;
use cuelight_runtime::trace::Seq;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::Duration;

/// Past this many calls, the time of each is no longer kept, though it still counts in the totals.
const MAX_TIMED_CALLS: usize = 4_000_000;

#[derive(Clone, Debug)]
pub struct Timing {
    pub seq: Seq,
    pub script: Arc<str>,
    pub callback: Callback,
    pub total: Duration,
    /// The time of the call without the callbacks nested in it.
    pub own: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub calls: u64,
    pub own: Duration,
    pub total: Duration,
    pub longest: Duration,
}

impl Cost {
    pub fn plus(self, more: Self) -> Self {
        Self {
            calls: self.calls + more.calls,
            own: self.own + more.own,
            total: self.total + more.total,
            longest: self.longest.max(more.longest),
        }
    }
}

#[derive(Clone, Default)]
pub struct Profile {
    costs: FxHashMap<(Arc<str>, Callback), Cost>,
    /// Each call's number and its time in nanoseconds, in the order of the calls.
    times: Vec<(Seq, u32)>,
}

impl Profile {
    pub fn add(&mut self, timings: Vec<Timing>) {
        for Timing { seq, script, callback, total, own } in timings {
            let cost = self.costs.entry((script, callback)).or_default();
            *cost = cost.plus(Cost { calls: 1, own, total, longest: total });
            if self.times.len() < MAX_TIMED_CALLS {
                // A call is timed when it ends, which is after those inside it.
                let place = self.times.iter().rposition(|it| it.0 < seq).map_or(0, |index| index + 1);
                self.times.insert(place, (seq, total.as_nanos().min(u32::MAX.into()) as u32));
            }
        }
    }

    pub fn time_of(&self, seq: Seq) -> Option<Duration> {
        let index = self.times.binary_search_by_key(&seq, |it| it.0).ok()?;
        Some(Duration::from_nanos(self.times[index].1.into()))
    }

    /// Scripts with their callbacks, the most time-consuming first.
    pub fn ranking(&self) -> Vec<(&str, Callback, Cost)> {
        let mut rows: Vec<_> =
            self.costs.iter().map(|((script, callback), cost)| (&**script, *callback, *cost)).collect();
        rows.sort_by_key(|&(script, callback, cost)| (std::cmp::Reverse(cost.own), script, callback));
        rows
    }
}
