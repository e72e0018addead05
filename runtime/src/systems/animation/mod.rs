//! Plays clips. A model's clip poses the model's nodes, and a clip from a file drives any field.

mod binding;
mod clips;
mod events;
mod fields;
mod nodes;
mod playback;
mod start;
mod transforms;

pub use binding::{
    AXES, Binding, FieldPlace, OWN_ENTITY, Properties, TransformField, component_name, find_target, lost_target,
};
pub use clips::{Clips, Playable, model_of};
pub use nodes::{ModelPose, entities_of};
pub use start::Start;
pub use transforms::Transforms;

use super::Tick;
use crate::assets::Assets;
use crate::assets::clip::ClipFile;
use crate::base::{Code, Error, Problem, Result};
use crate::components::{Animator, ComponentType};
use crate::schema::Value;
use crate::world::{ComponentKey, EntityKey, Part, World};
use playback::{Playback, Request};
use slotmap::SecondaryMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Animation {
    playbacks: SecondaryMap<ComponentKey, Playback>,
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
    pub clip: Playable,
    pub kind: NoticeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    Started,
    /// The playhead has passed the event key with this index.
    Event(usize),
    /// A clip that does not loop has reached its end.
    Ended,
}

/// What every Animator works from in one frame.
struct Context<'a> {
    assets: &'a Assets,
    assets_revision: u64,
    properties: Properties<'a>,
    delta: f64,
}

impl Animation {
    pub fn is_idle(&self, world: &World) -> bool {
        !world.has_any::<Animator>()
    }

    pub fn advance(&mut self, world: &mut World, assets: &Assets, tick: &Tick, properties: Properties) -> Outcome {
        if self.outline_revision.replace(world.outline_revision()) != Some(world.outline_revision()) {
            self.animators = world.keys_even_if_disabled::<Animator>();
            self.playbacks.retain(|key, _| world.component(key).is_some());
        }
        let context = Context { assets, assets_revision: assets.revision(), properties, delta: tick.delta };
        let mut outcome = Outcome::default();
        for &key in &self.animators {
            if world.is_in_effect(key)
                && !tick.is_paused_for(world, world[key].entity)
                && let Some(entry) = self.playbacks.entry(key)
                && let Err(error) = entry.or_insert_with(Playback::default).advance(world, key, &context, &mut outcome)
                // A script may be about to give the Animator its clips.
                && error.code() != Code::MissingComponent
            {
                outcome
                    .problems
                    .push(world.problem_at(key, part_at_fault(&error), error.code(), &error).into_warning());
            }
        }
        outcome
    }

    /// Starts a clip, cross-fading for `fade` seconds. Asking for the clip that is already playing changes nothing.
    pub fn play(&mut self, world: &mut World, assets: &Assets, key: ComponentKey, clip: &str, fade: f64) -> Result {
        let Some(animator) = Animator::of(&world[key].data) else { return Ok(()) };
        let clips = Clips::of(world, assets, world[key].entity, animator);
        let Some(clip) = clips.find(clip)? else { return Ok(()) };
        if animator.playing && matches!(clips.find(&animator.clip), Ok(Some(it)) if it.name() == clip.name()) {
            return Ok(());
        }
        if let Some(entry) = self.playbacks.entry(key) {
            // Of several calls in one frame, the last fades from what is shown.
            let request = &mut entry.or_insert_with(Playback::default).request;
            request.get_or_insert_with(|| Box::new(Request { from: animator.clone(), fade })).fade = fade;
        }
        if let Some(animator) = world.data_mut::<Animator>(key) {
            animator.clip = clip.name().to_owned();
            animator.playing = true;
            animator.time = if animator.speed < 0.0 { clip.length() } else { 0.0 };
        }
        Ok(())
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

/// The part of an Animator that one of its faults is about.
pub fn part_at_fault(error: &Error) -> Part<'static> {
    if error.code() == Code::UnknownClip { Part::Field("clip") } else { Part::Whole }
}
