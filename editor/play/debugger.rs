//! When to hold the game, and the timing of its calls.

use super::live_edit;
use super::profile::Timing;
use cuelight_runtime::Callback;
use cuelight_runtime::components::Component;
use cuelight_runtime::game::{Engine, Moment};
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::trace::Seq;
use cuelight_runtime::world::ComponentKey;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How far a step goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Frame,
    PhysicsStep,
    Callback,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    /// Before a callback. What is not given matches anything.
    Call {
        callback: Option<Callback>,
        entity: Option<Id>,
    },
    Change {
        entity: Id,
        component: Option<usize>,
        field: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub trigger: Trigger,
    pub label: String,
    pub enabled: bool,
}

/// What the designer wants of the debugger. It outlasts a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    pub breakpoints: Vec<Breakpoint>,
    pub breaks_on_error: bool,
    pub profiles: bool,
}

#[derive(Default)]
pub(super) struct Debugger {
    pub stride: Option<Stride>,
    pub timings: Vec<Timing>,
    wishes: Wishes,
    /// The last value of each breakpoint's field.
    values: Vec<Option<Value>>,
    /// Each running call, its start and the time in those nested in it.
    running: Vec<(Seq, Instant, Duration)>,
    sources: FxHashSet<Arc<str>>,
}

fn describe(engine: &Engine, script: ComponentKey, callback: Callback) -> String {
    let world = engine.world();
    let name = world.component(script).map_or("", |it| &world[it.entity].name);
    format!("{name}.{}", callback.name())
}

impl Debugger {
    pub fn set_wishes(&mut self, wishes: Wishes, engine: &Engine) {
        self.wishes = wishes;
        self.changed_field(engine);
    }

    pub fn wants_calls(&self) -> bool {
        self.stride == Some(Stride::Callback)
            || self.wishes.profiles
            || self.wishes.breakpoints.iter().any(|it| it.enabled)
    }

    /// Notes the watched fields' values, and describes the first that differs from before.
    pub fn changed_field(&mut self, engine: &Engine) -> Option<String> {
        let now = self.wishes.breakpoints.iter().map(|it| match &it.trigger {
            Trigger::Change { entity, component, field } if it.enabled => {
                live_edit::read(engine, entity, *component, field).map(|it| it.0)
            }
            _ => None,
        });
        let before = std::mem::replace(&mut self.values, now.collect());
        before.iter().zip(&self.values).zip(&self.wishes.breakpoints).find_map(|((old, new), breakpoint)| {
            let (old, new) = old.as_ref().zip(new.as_ref()).filter(|(old, new)| old != new)?;
            Some(format!("{} changed from {old} to {new}", breakpoint.label))
        })
    }

    /// Why the game should be held at this moment, if it should.
    pub fn reason(&mut self, engine: &Engine, moment: Moment) -> Option<String> {
        let change = self.changed_field(engine);
        match moment {
            Moment::BeforeCall(script, callback) => {
                let is_hit = |it: &Breakpoint| match &it.trigger {
                    Trigger::Call { callback: wanted, entity } if it.enabled => {
                        let world = engine.world();
                        wanted.is_none_or(|it| it == callback)
                            && entity.as_ref().is_none_or(|id| *id == world[world[script].entity].id)
                    }
                    _ => false,
                };
                let is_due = self.stride == Some(Stride::Callback) || self.wishes.breakpoints.iter().any(is_hit);
                let place = || format!("before {}", describe(engine, script, callback));
                change.map(|change| format!("{}: {change}", place())).or_else(|| is_due.then(place))
            }
            Moment::AfterCall(script, callback) => {
                change.map(|change| format!("after {}: {change}", describe(engine, script, callback)))
            }
            Moment::AfterPhysicsStep => {
                let stepped = (self.stride == Some(Stride::PhysicsStep)).then(|| "after a physics step".to_owned());
                change.map(|change| format!("after a physics step: {change}")).or(stepped)
            }
            Moment::Error => self.wishes.breaks_on_error.then(|| "on an error".to_owned()),
        }
    }

    pub fn begin_call(&mut self, engine: &Engine) {
        self.running.extend(self.wishes.profiles.then(|| (engine.calls_begun(), Instant::now(), Duration::ZERO)));
    }

    pub fn end_call(&mut self, engine: &Engine, script: ComponentKey, callback: Callback) {
        let Some((seq, began, nested)) = self.running.pop() else { return };
        let (total, world) = (began.elapsed(), engine.world());
        self.running.last_mut().into_iter().for_each(|outer| outer.2 += total);
        let Some(Component::Script(script)) = world.component(script).map(|it| &it.data) else { return };
        let script = self.sources.get(script.label()).cloned().unwrap_or_else(|| script.label().into());
        self.sources.insert(script.clone());
        self.timings.push(Timing { seq, script, callback, total, own: total.saturating_sub(nested) });
    }

    /// Takes the time for which the game was held off the running calls.
    pub fn discount(&mut self, held: Duration) {
        self.running.iter_mut().for_each(|call| call.1 += held);
    }

    /// Drops a call that was begun and then disabled while the game was held.
    pub fn end_frame(&mut self) {
        self.running.clear();
    }
}
