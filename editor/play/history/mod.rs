//! The world of a run, as it is now and as it was in earlier frames.

mod differ;
mod mirror;
mod plot;
mod states;

pub use differ::{Differ, Inspected, MAX_FOLLOWED_SCRIPTS};
pub(super) use differ::{MAX_QUERIES, addressed};
pub use mirror::{Delta, Mirror, ScriptFields};
pub use plot::Plot;
pub use states::{BUDGET_BYTES, StateHistory};

/// What one frame, or one edit between frames, did to the world.
pub(super) struct StateChange {
    pub frame: u32,
    pub delta: Delta,
    /// The whole state after the change, which comes now and then.
    pub snapshot: Option<Delta>,
}

/// Everything that the editor derives from the changes that the game sends.
pub struct WorldHistory {
    present: Mirror,
    states: StateHistory,
    plots: Vec<Plot>,
}

impl Default for WorldHistory {
    fn default() -> Self {
        Self { present: Mirror::default(), states: StateHistory::new(BUDGET_BYTES), plots: Vec::new() }
    }
}

impl WorldHistory {
    pub(super) fn record(&mut self, StateChange { frame, delta, snapshot }: StateChange) {
        self.present.apply(&delta);
        for plot in &mut self.plots {
            plot.follow(frame, &delta);
        }
        self.states.push(frame, delta, snapshot);
    }

    /// The world as the latest change left it.
    pub fn present(&self) -> &Mirror {
        &self.present
    }

    /// The world as a frame left it, unless that frame has been dropped to save memory.
    pub fn at(&self, frame: u32) -> Option<Mirror> {
        self.states.at(frame)
    }

    /// The earliest frame that can be shown without replaying.
    pub fn first_frame(&self) -> Option<u32> {
        self.states.first_frame()
    }

    /// Drops the earlier frames, and keeps at most about this many bytes of them from now on.
    pub fn reset_budget(&mut self, bytes: usize) {
        self.states = StateHistory::new(bytes);
    }

    pub fn plots(&self) -> &[Plot] {
        &self.plots
    }

    /// The plot's points are replaced by those of the frames that are kept.
    pub fn add_plot(&mut self, mut plot: Plot) {
        plot.points.clear();
        self.states.fill(&mut plot);
        self.plots.push(plot);
    }

    pub fn remove_plot(&mut self, index: usize) {
        self.plots.remove(index);
    }
}
