//! Which live Actions wait for what, so that an event costs only as much as it has hearers.

use crate::components::{ActionTarget, Actions, ComponentType, When};
use crate::systems::{TIME_TOLERANCE, Tick};
use crate::world::{ComponentKey, World};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;

/// What sets off a rule that no callback does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Input,
    Timer,
    Clip,
    Event(String),
    /// A variable's name, and the component that keeps it, if that is known beforehand.
    Variable(String, Option<ComponentKey>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RuleState {
    /// The frame in which the rule last ran.
    pub ran_in: Option<u32>,
    /// The seconds that its timer has counted.
    pub elapsed: f64,
    /// Whether its timer has run out, and does not repeat.
    pub is_expired: bool,
}

#[derive(Default)]
struct Listener {
    rules: Vec<RuleState>,
    topics: Vec<Topic>,
    /// The frame in which it became live. Its timers count from the next one.
    since: u32,
}

#[derive(Default)]
pub(crate) struct Listeners {
    all: SecondaryMap<ComponentKey, Listener>,
    by_topic: FxHashMap<Topic, FxHashSet<ComponentKey>>,
}

fn topic_of(world: &World, owner: ComponentKey, when: &When) -> Option<Topic> {
    Some(match when {
        When::InputPressed { .. } | When::InputReleased { .. } => Topic::Input,
        When::Timer { .. } => Topic::Timer,
        When::ClipEnded { .. } => Topic::Clip,
        When::Event { event } => Topic::Event(event.clone()),
        When::VariableChanged { target, variable } => {
            let is_own = *target == ActionTarget::This;
            let found = if is_own { world.find_variable(Some(world[owner].entity), variable) } else { None };
            Topic::Variable(variable.clone(), found.map(|(key, _)| key.component))
        }
        _ => return None,
    })
}

impl Listeners {
    pub fn state(&self, owner: ComponentKey, rule: usize) -> RuleState {
        self.all.get(owner).and_then(|listener| listener.rules.get(rule)).copied().unwrap_or_default()
    }

    pub(super) fn note_run(&mut self, owner: ComponentKey, rule: usize, frame: u32) {
        if let Some(state) = self.all.get_mut(owner).and_then(|listener| listener.rules.get_mut(rule)) {
            state.ran_in = Some(frame);
        }
    }

    /// Lists a live Actions under what its rules wait for, in place of what they waited for before.
    pub(super) fn join(&mut self, world: &World, owner: ComponentKey) {
        self.leave(owner);
        let Some(actions) = Actions::of(&world[owner].data) else { return };
        let Some(entry) = self.all.entry(owner) else { return };
        let listener = entry.or_default();
        listener.rules.resize(actions.rules.len(), RuleState::default());
        listener.topics = actions.rules.iter().filter_map(|rule| topic_of(world, owner, &rule.when)).collect();
        for topic in &listener.topics {
            self.by_topic.entry(topic.clone()).or_default().insert(owner);
        }
    }

    pub(super) fn leave(&mut self, owner: ComponentKey) {
        let Some(listener) = self.all.get_mut(owner) else { return };
        for topic in listener.topics.drain(..) {
            if let Some(owners) = self.by_topic.get_mut(&topic)
                && owners.remove(&owner)
                && owners.is_empty()
            {
                self.by_topic.remove(&topic);
            }
        }
    }

    pub(super) fn restart_timers(&mut self, owner: ComponentKey, frame: u32) {
        let Some(listener) = self.all.get_mut(owner) else { return };
        listener.since = frame;
        for state in &mut listener.rules {
            *state = RuleState { ran_in: state.ran_in, ..RuleState::default() };
        }
    }

    /// Those that wait for any of these topics, in tree order.
    pub(super) fn of(&self, world: &World, topics: &[Topic]) -> Vec<ComponentKey> {
        let mut owners: Vec<_> = topics.iter().filter_map(|it| self.by_topic.get(it)).flatten().copied().collect();
        owners.sort_by(|&a, &b| world.component_order(a, b));
        owners.dedup();
        owners
    }

    /// Counts a frame's time. Gives the rules whose timers have run out, in tree order, and each as often as it has.
    pub(super) fn advance_timers(&mut self, world: &World, tick: &Tick) -> Vec<(ComponentKey, usize)> {
        let mut due = Vec::new();
        for &owner in self.by_topic.get(&Topic::Timer).into_iter().flatten() {
            let Some(actions) = Actions::of(&world[owner].data) else { continue };
            let listener = &mut self.all[owner];
            if listener.since == tick.frame || tick.is_paused_for(world, world[owner].entity) {
                continue;
            }
            for (index, (rule, state)) in actions.rules.iter().zip(&mut listener.rules).enumerate() {
                let When::Timer { seconds, repeats } = rule.when else { continue };
                state.elapsed += tick.delta;
                while !state.is_expired && state.elapsed + TIME_TOLERANCE >= seconds {
                    state.elapsed -= seconds;
                    state.is_expired = !repeats;
                    due.push((owner, index));
                }
            }
        }
        due.sort_by(|a, b| world.component_order(a.0, b.0).then(a.1.cmp(&b.1)));
        due
    }
}
