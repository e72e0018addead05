//! Decides when to pause the game, and times its calls.

mod frame_costs;
mod lines;
mod profile;

pub use frame_costs::{FrameCost, FrameCosts, PARTS};
pub use lines::{HitCount, LineBreakpoint, moved_line};
pub use profile::{Cost, Profile, Timing};

use cuelight_runtime::Callback;
use cuelight_runtime::base::ComponentKey;
use cuelight_runtime::components::Component;
use cuelight_runtime::engine::writes::FieldPath;
use cuelight_runtime::engine::{Engine, Moment, RuleStep};
use cuelight_runtime::schema::Id;
use cuelight_runtime::trace::Seq;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How far a step goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepSize {
    Frame,
    PhysicsStep,
    Callback,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BreakCondition {
    /// Pauses before a callback. A part that is `None` matches anything.
    Call { callback: Option<Callback>, entity: Option<Id> },
    /// Pauses before one of an entity's rules. A part that is `None` matches anything.
    Rule { rule: Option<usize>, entity: Option<Id> },
    /// Pauses just after a field has changed. Only a replica can find that, since it names the line.
    Change(FieldPath),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub condition: BreakCondition,
    pub label: String,
    pub enabled: bool,
}

/// The debugger's settings, which last from one run to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DebugSettings {
    pub breakpoints: Vec<Breakpoint>,
    pub lines: Vec<LineBreakpoint>,
    pub breaks_on_error: bool,
    /// The expressions whose values are shown at each stop.
    pub watches: Vec<String>,
    /// Whether each call is timed.
    pub is_profiling: bool,
}

/// A callback that has begun and not ended.
struct RunningCall {
    seq: Seq,
    began: Instant,
    /// The time spent so far in the callbacks nested in this one.
    nested: Duration,
}

#[derive(Default)]
pub(super) struct Debugger {
    settings: DebugSettings,
    /// The step that the game is taking, unless it runs freely.
    step: Option<StepSize>,
    running: Vec<RunningCall>,
    timings: Vec<Timing>,
    /// The scripts' names, so that timings can share them.
    sources: FxHashSet<Arc<str>>,
}

fn describe(engine: &Engine, script: ComponentKey, callback: Callback) -> String {
    let world = engine.world();
    let name = world.component(script).map_or("", |it| &world[it.entity].name);
    format!("{name}.{}", callback.name())
}

impl BreakCondition {
    /// A rule counts as a callback of its entity. Its actions are reached by stepping.
    fn stops_at(&self, engine: &Engine, step: RuleStep) -> bool {
        let (is_meant, entity) = match self {
            Self::Call { callback, entity } => (callback.is_none() || *callback == step.callback, entity),
            Self::Rule { rule, entity } => (rule.is_none() || *rule == step.rule, entity),
            Self::Change(_) => return false,
        };
        let world = engine.world();
        let owner = world.component(step.owner).map(|owner| &world[owner.entity].id);
        is_meant && step.action.is_none() && (entity.is_none() || entity.as_ref() == owner)
    }
}

impl Debugger {
    pub fn configure(&mut self, settings: DebugSettings) {
        self.settings = settings;
    }

    pub fn set_step(&mut self, step: Option<StepSize>) {
        self.step = step;
    }

    pub fn take_timings(&mut self) -> Vec<Timing> {
        std::mem::take(&mut self.timings)
    }

    /// Whether the engine must report each call, which is slower than running a pass at once.
    pub fn wants_calls(&self) -> bool {
        self.step == Some(StepSize::Callback)
            || self.settings.is_profiling
            || self.settings.breakpoints.iter().any(|it| it.enabled)
    }

    /// Why the game should pause at this moment, if it should.
    pub fn reason_to_pause(&self, engine: &Engine, moment: Moment) -> Option<String> {
        match moment {
            Moment::BeforeCall(script, callback) => {
                let is_hit = |it: &Breakpoint| match &it.condition {
                    BreakCondition::Call { callback: wanted, entity } if it.enabled => {
                        let world = engine.world();
                        wanted.is_none_or(|it| it == callback)
                            && entity.as_ref().is_none_or(|id| *id == world[world[script].entity].id)
                    }
                    _ => false,
                };
                let is_due = self.step == Some(StepSize::Callback) || self.settings.breakpoints.iter().any(is_hit);
                is_due.then(|| format!("before {}", describe(engine, script, callback)))
            }
            Moment::BeforeRule(step) => {
                let is_hit = |it: &Breakpoint| it.enabled && it.condition.stops_at(engine, step);
                let is_due = self.step == Some(StepSize::Callback) || self.settings.breakpoints.iter().any(is_hit);
                is_due.then(|| format!("before {}", step.describe(&engine.world())))
            }
            Moment::AfterCall(..) => None,
            Moment::AfterPhysicsStep => {
                (self.step == Some(StepSize::PhysicsStep)).then(|| "after a physics step".to_owned())
            }
            Moment::Error => self.settings.breaks_on_error.then(|| "on an error".to_owned()),
        }
    }

    pub fn begin_call(&mut self, engine: &Engine) {
        if self.settings.is_profiling {
            self.running.push(RunningCall { seq: engine.calls_begun(), began: Instant::now(), nested: Duration::ZERO });
        }
    }

    pub fn end_call(&mut self, engine: &Engine, script: ComponentKey, callback: Callback) {
        let Some(RunningCall { seq, began, nested }) = self.running.pop() else { return };
        let total = began.elapsed();
        if let Some(outer) = self.running.last_mut() {
            outer.nested += total;
        }
        let world = engine.world();
        let Some(Component::Script(script)) = world.component(script).map(|it| &it.data) else { return };
        let script = self.sources.get(script.label()).cloned().unwrap_or_else(|| script.label().into());
        self.sources.insert(script.clone());
        self.timings.push(Timing { seq, script, callback, total, own: total.saturating_sub(nested) });
    }

    /// Leaves the time for which the game was paused out of the running calls' times.
    pub fn exclude_pause(&mut self, pause: Duration) {
        for call in &mut self.running {
            call.began += pause;
        }
    }

    /// Forgets any call that never ran, because its script was disabled while the game was paused before it.
    pub fn end_frame(&mut self) {
        self.running.clear();
    }
}
