//! The pose that an Animator gives to the entities of its model.

use crate::assets::model::{Clip, NodePose};
use crate::assets::{Assets, ModelFile};
use crate::base::{Code, Error};
use crate::components::{Animator, Model, ModelPart};
use crate::world::{EntityKey, Part, World};
use std::sync::Arc;

pub fn no_model() -> Error {
    Error::coded(Code::MissingComponent, "an Animator needs a Model on the same entity; add one")
}

/// The model that an entity's Animator moves.
pub fn model_of(world: &World, assets: &Assets, entity: EntityKey) -> Option<Arc<ModelFile>> {
    world
        .components_of::<Model>(entity)
        .next()
        .filter(|(_, model)| !model.source.is_empty())
        .map(|(_, it)| assets.model(&it.source))
}

/// The entity of each of a model's nodes, where it is still under `owner`. Other models in there are passed over.
pub fn entities_of(world: &World, owner: EntityKey, model: &ModelFile) -> Vec<Option<EntityKey>> {
    let mut entities = vec![None; model.nodes.len()];
    let is_own = |key: EntityKey| key == owner || world.components_of::<Model>(key).next().is_none();
    for key in std::iter::successors(Some(owner), |&key| world.next_within(owner, key, is_own(key))).skip(1) {
        let index = world.components_of::<ModelPart>(key).next().and_then(|(_, part)| model.index_of(&part.node));
        index.into_iter().for_each(|index| _ = entities[index].get_or_insert(key));
    }
    entities
}

impl Animator {
    /// Why it cannot play. A missing model has a message of its own.
    pub fn fault(&self, world: &World, assets: &Assets, entity: EntityKey) -> Option<Error> {
        let Some(model) = model_of(world, assets, entity) else { return Some(no_model()) };
        (!model.is_missing && model.clip(&self.clip).is_none()).then(|| model.unknown_clip(&self.clip))
    }

    /// Moves on through its clip. One that does not loop stops at the end.
    pub fn advance(&mut self, clip: &Clip, seconds: f64) {
        let (length, time) = (f64::from(clip.length), self.time + seconds * self.speed);
        if self.playing {
            self.time = if self.looping && length > 0.0 { time.rem_euclid(length) } else { time.clamp(0.0, length) };
            self.playing = self.looping || if self.speed < 0.0 { time > 0.0 } else { time < length };
        }
    }

    /// By node; none for those that its clip leaves alone.
    pub fn sample(&self, model: &ModelFile) -> Vec<Option<NodePose>> {
        model
            .clip(&self.clip)
            .map_or_else(|| vec![None; model.nodes.len()], |clip| model.sample(clip, self.time as f32))
    }
}

/// The part of an Animator that one of its faults is about.
pub fn part_at_fault(error: &Error) -> Part<'static> {
    if error.code() == Code::UnknownClip { Part::Field("clip") } else { Part::Whole }
}
