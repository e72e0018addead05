//! The physics queries that scripts have lately made, for a host that draws them.

use crate::systems::physics::QueryRecord;
use crate::trace::Step;

#[derive(Default)]
pub(super) struct QueryLog {
    /// How many of a frame's queries to keep. It is 0 unless a host asks for them.
    pub capacity: usize,
    in_frame: Vec<QueryRecord>,
    /// Those made in physics steps outlast a frame that has no step, so that they do not flicker at a high frame rate.
    in_steps: Vec<QueryRecord>,
}

impl QueryLog {
    pub fn note(&mut self, step: Step, record: impl FnOnce() -> QueryRecord) {
        if self.in_frame.len() + self.in_steps.len() < self.capacity {
            let list = if step == Step::Physics { &mut self.in_steps } else { &mut self.in_frame };
            list.push(record());
        }
    }

    pub fn begin_frame(&mut self) {
        self.in_frame.clear();
    }

    pub fn begin_physics_steps(&mut self) {
        self.in_steps.clear();
    }

    pub fn all(&self) -> Vec<QueryRecord> {
        [&self.in_steps[..], &self.in_frame].concat()
    }
}
