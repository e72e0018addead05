//! Runs the state machines of one Animator. Each tells its layer what to play.

use super::layers::LayerMut;
use super::parameters::Parameters;
use super::playback::{PlayOptions, Playback};
use super::transitions::{Situation, StateChange};
use super::{Clips, Context, Layer, Motion, Outcome};
use crate::assets::Assets;
use crate::assets::machine::{Fault, Item, MachineFile, Parameter};
use crate::components::{Animator, ComponentType};
use crate::schema::Value;
use crate::world::{ComponentKey, Part, World};
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Steering {
    pub parameters: Parameters,
    /// The parameters of all the machines, each name once.
    declared: Vec<Parameter>,
    /// One for each layer.
    runners: Vec<Runner>,
    /// The changes that `play` has made since the previous frame.
    asked: Vec<StateChange>,
}

#[derive(Default)]
struct Runner {
    file: Option<Arc<MachineFile>>,
    /// The state that was last entered. If the layer's is another, something else has set that.
    entered: String,
}

/// A state to enter, and how.
struct Step {
    change: StateChange,
    fade: f64,
    in_step: bool,
}

impl Steering {
    pub fn load(&mut self, assets: &Assets, animator: &Animator) {
        self.runners.resize_with(animator.layers.len() + 1, Runner::default);
        for (runner, layer) in self.runners.iter_mut().zip(Layer::all(animator)) {
            runner.file = (!layer.machine.is_empty()).then(|| assets.machine(layer.machine));
        }
        let mut names = FxHashSet::default();
        let all = self.runners.iter().flat_map(|runner| &runner.file).flat_map(|file| &file.machine.parameters);
        self.declared = all.filter(|parameter| names.insert(&parameter.name)).cloned().collect();
    }

    /// A script or an action is sending a layer to a state.
    pub fn note_asked(&mut self, key: ComponentKey, animator: &Animator, index: usize, to: &str) {
        self.runners.resize_with(animator.layers.len() + 1, Runner::default);
        let from = std::mem::replace(&mut self.runners[index].entered, to.to_owned());
        self.asked.push(StateChange {
            animator: key,
            layer: Layer::of(animator, index).name.to_owned(),
            from,
            to: to.to_owned(),
            reason: "it was asked for".to_owned(),
            parameters: vec![String::new()],
        });
    }

    pub fn advance(
        &mut self,
        world: &mut World,
        key: ComponentKey,
        playbacks: &mut [Playback],
        context: &Context,
        outcome: &mut Outcome,
    ) {
        outcome.changes.append(&mut self.asked);
        self.parameters.update(world, key, self.declared.iter(), context);
        // Triggers go off only after every layer has seen them.
        let mut used = Vec::new();
        for (index, (runner, playback)) in self.runners.iter_mut().zip(playbacks).enumerate() {
            let Some(file) = runner.file.clone().filter(|file| !file.machine.states.is_empty()) else { continue };
            let mut machine = Machine { file: &file, key, index, entered: &mut runner.entered, playback, context };
            machine.follow_field(world, outcome);
            if let Some(step) = machine.choose(world, &mut used, outcome) {
                machine.enter(world, step, outcome);
            }
            machine.keep_looping(world);
        }
        for name in used {
            self.parameters.note_set(&name);
            if let Some(animator) = world.data_mut::<Animator>(key) {
                animator.parameters.insert(name, Value::Bool(false));
            }
        }
    }
}

/// One layer's machine in one frame.
struct Machine<'a> {
    file: &'a MachineFile,
    key: ComponentKey,
    index: usize,
    entered: &'a mut String,
    playback: &'a mut Playback,
    context: &'a Context<'a>,
}

impl Machine<'_> {
    fn change(&self, layer: &Layer, to: &str, reason: String, parameters: Vec<String>) -> StateChange {
        let from = self.entered.clone();
        StateChange { animator: self.key, layer: layer.name.to_owned(), from, to: to.to_owned(), reason, parameters }
    }

    /// Begins the machine, or follows a state that has been written to the layer's field.
    fn follow_field(&mut self, world: &mut World, outcome: &mut Outcome) {
        let Some(animator) = Animator::of(&world[self.key].data) else { return };
        let layer = Layer::of(animator, self.index);
        let found = self.file.state(layer.state);
        let is_entered = !self.entered.is_empty() && layer.state == *self.entered;
        if is_entered && found.is_some() {
            return;
        }
        if found.is_none() && !is_entered {
            let part = Part::Field(if self.index == 0 { "state" } else { "layers" });
            outcome.warn(world, self.key, part, &self.file.machine.unknown_state(layer.state));
        }
        let Some(state) = found.or(self.file.state("")) else { return };
        let reason = match found {
            None => format!("it has no state `{}`", layer.state),
            Some(_) if self.entered.is_empty() => "the machine began".to_owned(),
            Some(_) => "its state was set".to_owned(),
        };
        let change = self.change(&layer, &state.name, reason, Vec::new());
        let is_first = self.entered.is_empty() && self.playback.run.number == 0;
        let playhead = layer.playhead;
        self.enter(world, Step { change, fade: 0.0, in_step: false }, outcome);
        // The scene may set each of a crowd going at its own time.
        if is_first && let Some(animator) = world.data_mut::<Animator>(self.key) {
            let layer = LayerMut::of(animator, self.index);
            *layer.playing = playhead.playing;
            *layer.time = if playhead.time > 0.0 { playhead.time } else { *layer.time };
        }
    }

    /// The transition to take, if there is one. The triggers that it uses are added to `used`.
    fn choose(&self, world: &World, used: &mut Vec<String>, outcome: &mut Outcome) -> Option<Step> {
        let animator = Animator::of(&world[self.key].data)?;
        let progress = self.playback.run.progress;
        let situation = Situation { file: self.file, animator, state: self.entered, progress };
        let taken = situation.choose();
        let entity = world[self.key].entity;
        if (self.context.is_watched)(entity) {
            outcome.held_back.extend(situation.held_back(entity, self.index, taken));
        }
        let taken = taken?;
        used.extend(taken.only_if.iter().filter(|it| situation.is_trigger(it)).map(|it| it.parameter.clone()));
        let parameters = taken.only_if.iter().map(|condition| condition.parameter.clone()).collect();
        let change = self.change(&Layer::of(animator, self.index), &taken.to, situation.reason(taken), parameters);
        Some(Step { change, fade: taken.fade, in_step: taken.in_step })
    }

    fn enter(&mut self, world: &mut World, step: Step, outcome: &mut Outcome) {
        let Some(animator) = Animator::of(&world[self.key].data) else { return };
        let Some(state) = self.file.state(&step.change.to) else { return };
        let clips = Clips::of(world, self.context.assets, world[self.key].entity, animator);
        // A state whose clip is missing is entered all the same, so that the machine goes on.
        let motion = Motion::of_state(&clips, state).unwrap_or_else(|error| {
            let index = self.file.machine.states.iter().position(|it| it.name == state.name).unwrap_or(0);
            outcome.problems.extend(self.file.warnings(&[Fault { item: Item::State(index), error }]));
            None
        });
        let motion = motion.unwrap_or_else(|| Motion::nothing(&state.name));
        let share = if step.in_step { self.playback.share_of_cycle() } else { 0.0 };
        if let Some(animator) = world.data_mut::<Animator>(self.key) {
            let options = PlayOptions { fade: step.fade, ..PlayOptions::default() };
            self.playback.start(animator, self.index, &motion, options, share);
        }
        state.name.clone_into(self.entered);
        outcome.changes.push(step.change);
    }

    /// Whether the layer loops is for its state to say.
    fn keep_looping(&self, world: &mut World) {
        let Some(state) = self.file.state(self.entered) else { return };
        let differs = |animator| Layer::of(animator, self.index).playhead.looping != state.looping;
        if Animator::of(&world[self.key].data).is_some_and(differs)
            && let Some(animator) = world.data_mut::<Animator>(self.key)
        {
            *LayerMut::of(animator, self.index).looping = state.looping;
        }
    }
}
