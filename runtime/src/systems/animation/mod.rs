//! Plays clips. A model's clip poses the model's nodes, and a clip from a file drives any field.
//!
//! An Animator is an `Actor`, with a `Playback` for each of its layers. A state machine only tells its layer which
//! `Motion` to play next, as a script would.

mod actor;
mod binding;
mod channel;
mod clips;
mod constraints;
mod events;
mod fields;
mod layers;
mod motion;
mod nodes;
mod parameters;
mod playback;
mod playing;
mod root;
mod start;
mod steering;
mod transforms;
mod transitions;

pub use actor::bone_faults;
pub use binding::{
    AXES, Binding, FieldPlace, OWN_ENTITY, Properties, TransformField, component_name, find_target, lost_target,
};
pub use clips::{Clips, Playable, model_of};
pub use constraints::{Constraints, chain_of};
pub use layers::Layer;
pub use motion::{Motion, blend_weights};
pub use nodes::{ModelPose, entities_of};
pub use parameters::{find_parameter, machines_of, parameter_value};
pub use playback::PlayOptions;
pub use root::CharacterMove;
pub use start::Start;
pub use transforms::Transforms;
pub use transitions::{HeldBack, Obstacle, StateChange};

use super::Tick;
use super::physics::Physics;
use crate::assets::Assets;
use crate::assets::clip::ClipFile;
use crate::base::{Code, Error, Problem, Result};
use crate::components::{Animator, ComponentType};
use crate::schema::Value;
use crate::world::{ComponentKey, EntityKey, Part, World};
use actor::Actor;
use glam::Vec3;
use slotmap::SecondaryMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Animation {
    actors: SecondaryMap<ComponentKey, Box<Actor>>,
    /// Every Animator in tree order, and the revision of the world's outline that this was found at.
    animators: Vec<ComponentKey>,
    outline_revision: Option<u64>,
}

/// What the engine has to do once the clips have advanced, since it may run scripts.
#[derive(Default)]
pub struct Outcome {
    pub problems: Vec<Problem>,
    pub writes: Vec<FieldWrite>,
    pub notices: Vec<Notice>,
    pub changes: Vec<StateChange>,
    pub moves: Vec<CharacterMove>,
    /// The transitions of watched entities that were not taken.
    pub held_back: Vec<HeldBack>,
}

impl Outcome {
    fn warn(&mut self, world: &World, animator: ComponentKey, part: Part, error: &Error) {
        self.problems.push(world.problem_at(animator, part, error.code(), error).into_warning());
    }
}

/// A new value for a field that only the engine can set.
pub struct FieldWrite {
    /// The Animator's entity.
    pub owner: EntityKey,
    pub place: FieldPlace,
    pub value: Value,
    /// The clip and the index of the track, if one of its keys has just taken over.
    pub track: Option<(Arc<ClipFile>, usize)>,
}

/// Something that has happened to an Animator's clip in this frame.
pub struct Notice {
    pub animator: ComponentKey,
    /// The clip's name.
    pub clip: String,
    pub kind: NoticeKind,
}

pub enum NoticeKind {
    Started,
    /// The playhead has passed the event key with this index.
    Event(Arc<ClipFile>, usize),
    /// A clip that does not loop has reached its end.
    Ended,
}

/// What every Animator works from in one frame.
pub struct Context<'a> {
    pub assets: &'a Assets,
    pub assets_revision: u64,
    pub properties: Properties<'a>,
    pub physics: &'a Physics,
    pub gravity: Vec3,
    pub delta: f64,
    /// Whether "why not?" may be asked about an entity's states.
    pub is_watched: &'a dyn Fn(EntityKey) -> bool,
}

/// Stands for one playing of a clip, while a task waits for its end.
#[derive(Clone, Copy)]
pub struct Ticket {
    pub run: u64,
    pub ends: u64,
}

impl Animation {
    pub fn is_idle(&self, world: &World) -> bool {
        !world.has_any::<Animator>()
    }

    pub fn advance(&mut self, world: &mut World, tick: &Tick, context: &Context) -> Outcome {
        if self.outline_revision.replace(world.outline_revision()) != Some(world.outline_revision()) {
            self.animators = world.keys_even_if_disabled::<Animator>();
            self.actors.retain(|key, _| world.component(key).is_some());
        }
        let mut outcome = Outcome::default();
        for &key in &self.animators {
            if world.is_in_effect(key)
                && !tick.is_paused_for(world, world[key].entity)
                && let Some(entry) = self.actors.entry(key)
            {
                entry.or_default().advance(world, key, context, &mut outcome);
            }
        }
        outcome
    }

    fn actor(&mut self, key: ComponentKey, animator: &Animator) -> Option<&mut Actor> {
        let actor = self.actors.entry(key)?.or_default();
        actor.fit(animator);
        Some(actor)
    }

    /// Starts a clip on a layer, or a state if the layer has a machine. Asking for what is already playing changes
    /// nothing. Returns whether a state has been entered.
    pub fn play(
        &mut self,
        world: &mut World,
        assets: &Assets,
        (key, layer): (ComponentKey, &str),
        name: &str,
        options: PlayOptions,
    ) -> Result<bool> {
        let Some(animator) = Animator::of(&world[key].data) else { return Ok(false) };
        let index = Layer::find(animator, layer)?;
        let layer = Layer::of(animator, index);
        let clips = Clips::of(world, assets, world[key].entity, animator);
        let find = |name| Motion::find(&clips, assets, &layer, index == 0, name);
        let Some(motion) = find(name)? else { return Ok(false) };
        let Some(actor) = self.actor(key, animator) else { return Ok(false) };
        // A run that has yet to begin would forget how it was asked for.
        let is_too_early =
            (options.once || options.hold) && actor.layers[index].wanted_run(&layer) != actor.layers[index].run.number;
        let run = &mut actor.layers[index].run;
        let is_held = options.hold && run.progress == f64::INFINITY;
        let is_current =
            layer.wanted() == name || matches!(find(layer.wanted()), Ok(Some(it)) if it.name == motion.name);
        if is_current && !is_too_early && (layer.playhead.playing || is_held || motion.members.is_empty()) {
            run.options = PlayOptions { fade: run.options.fade, ..options };
            return Ok(false);
        }
        let has_machine = !layer.machine.is_empty();
        if has_machine {
            actor.steering.get_or_insert_default().note_asked(key, animator, index, &motion.name);
        }
        if let Some(animator) = world.data_mut::<Animator>(key) {
            actor.layers[index].start(animator, index, &motion, options, 0.0);
        }
        Ok(has_machine)
    }

    /// Sets a parameter of an Animator's machines. Returns whether that changes the result of any condition.
    pub fn set_parameter(
        &mut self,
        world: &mut World,
        assets: &Assets,
        key: ComponentKey,
        name: &str,
        value: &Value,
    ) -> Result<bool> {
        let Some(animator) = Animator::of(&world[key].data) else { return Ok(false) };
        let machines = machines_of(assets, animator);
        let Some(parameter) = find_parameter(&machines, name)? else { return Ok(false) };
        let value = parameter.accept_from_outside(value)?;
        let old = parameter_value(animator, parameter);
        if let Some(steering) = self.actors.get_mut(key).and_then(|actor| actor.steering.as_mut()) {
            steering.parameters.note_set(name);
        }
        if old == value {
            return Ok(false);
        }
        let transitions = machines.iter().flat_map(|file| &file.machine.transitions);
        let mut conditions = transitions.flat_map(|it| &it.only_if).filter(|it| it.parameter == name);
        let matters =
            conditions.any(|it| it.is.holds(name, &old, &it.value).ok() != it.is.holds(name, &value, &it.value).ok());
        if let Some(animator) = world.data_mut::<Animator>(key) {
            animator.parameters.insert(name.to_owned(), value);
        }
        Ok(matters)
    }

    /// Whether the clip of a ticket has reached its end, or has given way to another. While it plays on, the result is
    /// the ticket to ask with next time. With no ticket, the question is about what the layer has been asked to play.
    pub fn poll(
        &mut self,
        key: ComponentKey,
        animator: &Animator,
        layer: usize,
        ticket: Option<Ticket>,
    ) -> Result<bool, Ticket> {
        let Some(actor) = self.actor(key, animator) else { return Ok(false) };
        let playback = &actor.layers[layer];
        let run = &playback.run;
        let wanted = playback.wanted_run(&Layer::of(animator, layer));
        let ticket = ticket.unwrap_or(Ticket { run: wanted, ends: run.ends });
        let has_stopped = run.number == ticket.run && run.progress == f64::INFINITY;
        if has_stopped || run.last_ended == ticket.run && run.ends > ticket.ends {
            Ok(true)
        } else if wanted == ticket.run {
            Err(ticket)
        } else {
            Ok(false)
        }
    }
}

/// Where an Animator is in its clip, and how it goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    pub time: f64,
    pub speed: f64,
    pub playing: bool,
    pub looping: bool,
}

impl Playhead {
    pub fn of(animator: &Animator) -> Self {
        Self { time: animator.time, speed: animator.speed, playing: animator.playing, looping: animator.looping }
    }

    /// Moves the time on in a clip of some length. A clip that does not loop stops at its end.
    #[inline]
    pub fn advance(&mut self, length: f64, seconds: f64) {
        if !self.playing {
            return;
        }
        let time = self.time + seconds * self.speed;
        self.time = match time {
            _ if (0.0..length).contains(&time) => time,
            _ if self.looping && length > 0.0 => time.rem_euclid(length),
            _ => time.clamp(0.0, length),
        };
        self.playing = self.looping || if self.speed < 0.0 { time > 0.0 } else { time < length };
    }
}

/// The part of an Animator that a fault of one of its layers is about.
pub fn part_at_fault(error: &Error, layer: usize) -> Part<'static> {
    match error.code() {
        _ if layer > 0 => Part::Field("layers"),
        Code::UnknownClip => Part::Field("clip"),
        Code::InvalidMachine => Part::Field("state"),
        _ => Part::Whole,
    }
}

/// `a == b`, for texts that are compared in every frame and are mostly empty. An empty string points at no memory, and
/// on some processors `memcmp` is very slow for that.
#[inline]
fn is_same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.is_empty() || a == b)
}
