//! Runs of actions that wait. They outlast their entity, so that a rule can destroy it and still go on.

use super::running::Run;
use crate::base::Result;
use crate::components::Action;
use crate::engine::Engine;
use crate::engine::lifecycle::Limit;
use crate::systems::{TIME_TOLERANCE, Tick};
use crate::trace::{Cause, NOBODY, Verb};
use crate::world::{EntityKey, Origin, World};
use glam::{Quat, Vec3};
use std::sync::Arc;

/// What a run needs of its entity once that has been freed.
pub(super) struct Keepsake {
    /// The number of the run's component in the log.
    pub script: u32,
    pub name: Arc<str>,
    pub origin: Option<Origin>,
    pub pose: (Vec3, Quat),
    /// The entities above it, nearest first.
    ancestors: Vec<EntityKey>,
    runs_when_paused: bool,
}

pub(super) struct Waiting {
    run: Run,
    actions: Vec<Action>,
    seconds_left: f64,
    /// The frame in which the wait began. It counts from the next one.
    since: u32,
    cause: Cause,
}

impl Run {
    /// The entity from which variables are looked for: the run's own, or the nearest above it that is still there.
    pub fn scope(&self, world: &World) -> Option<EntityKey> {
        let ancestors = self.keepsake.iter().flat_map(|keepsake| &keepsake.ancestors);
        std::iter::once(&self.this).chain(ancestors).copied().find(|&key| world.get(key).is_some())
    }

    pub fn runs_when_paused(&self, world: &World) -> bool {
        match &self.keepsake {
            Some(keepsake) if world.get(self.this).is_none() => keepsake.runs_when_paused,
            _ => world.runs_when_paused(self.this),
        }
    }
}

impl Waiting {
    /// Whether its component has been disabled, or its scene has closed.
    fn is_cancelled(&self, world: &World) -> bool {
        let is_disabled = world.component(self.run.owner).is_some_and(|owner| !owner.data.is_enabled());
        let is_here = |key: &EntityKey| *key == world.scene || *key == world.autoloads;
        is_disabled || !self.run.keepsake.as_ref().is_some_and(|keepsake| keepsake.ancestors.iter().any(is_here))
    }

    /// Counts a frame's time, and returns whether the wait is over.
    fn advance(&mut self, world: &World, tick: &Tick) -> bool {
        if self.since == tick.frame || tick.is_paused && !self.run.runs_when_paused(world) {
            return false;
        }
        self.seconds_left -= tick.delta;
        self.seconds_left <= TIME_TOLERANCE
    }
}

impl Engine {
    /// Keeps the rest of a run's actions for later.
    pub(super) fn hold(&self, mut run: Run, seconds: f64, actions: &[Action]) -> Result {
        let count = self.rules.waiting.borrow().len();
        self.check_limit(Limit::Waits, count + 1)?;
        let world = self.world();
        if let Some(entity) = world.get(run.this) {
            run.keepsake = Some(Keepsake {
                script: self.serial_in_log(&run),
                name: entity.name.clone(),
                origin: world.component(run.owner).and_then(|owner| owner.origin.clone()),
                pose: (world.world_position(run.this), world.world_rotation(run.this)),
                ancestors: world.lineage(run.this).skip(1).collect(),
                runs_when_paused: world.runs_when_paused(run.this),
            });
        }
        let cause = self.log_action(Verb::Wait, NOBODY);
        let waiting =
            Waiting { run, actions: actions.to_vec(), seconds_left: seconds, since: self.clock().frame, cause };
        self.rules.waiting.borrow_mut().push(waiting);
        Ok(())
    }

    /// Goes on with the runs whose waits are over: the most overdue first, and then the oldest.
    pub(crate) fn resume_rules(&self) {
        self.forget_guests();
        let tick = self.tick();
        let mut all = self.rules.waiting.borrow_mut();
        all.retain(|waiting| !waiting.is_cancelled(&self.world()));
        let mut due: Vec<Waiting> = all.extract_if(.., |waiting| waiting.advance(&self.world(), &tick)).collect();
        drop(all);
        due.sort_by_key(|waiting| (waiting.seconds_left / TIME_TOLERANCE).round() as i64);
        for waiting in due {
            if self.may_run_rules() && !waiting.is_cancelled(&self.world()) {
                let title = format!("{} went on", waiting.run.step(None).title());
                self.lifecycle.calls.because(waiting.cause, || self.carry_on(waiting.run, &title, &waiting.actions));
            }
        }
    }
}
