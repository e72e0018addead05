//! Plays clips: each Animator poses the entities of its model.

use super::{Requests, System, Tick};
use crate::assets::model::{Clip, NodePose};
use crate::assets::{Assets, ModelFile};
use crate::base::{Code, Error, Result};
use crate::components::{Animator, Model, ModelPart};
use crate::world::{ComponentKey, EntityKey, Part, World};
use slotmap::SecondaryMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Animation {
    playbacks: SecondaryMap<ComponentKey, Playback>,
}

#[derive(Default)]
struct Playback {
    /// The Animator's fields as they were in the previous frame.
    previous: Option<Animator>,
    fade: Option<CrossFade>,
}

struct CrossFade {
    /// The clip that is fading out, which keeps playing meanwhile.
    from: Animator,
    elapsed: f64,
    length: f64,
}

impl System for Animation {
    fn is_idle(&self, world: &World) -> bool {
        !world.has_any::<Animator>()
    }

    fn advance(&mut self, world: &mut World, assets: &Assets, tick: &Tick, requests: &mut Requests) {
        for key in world.keys_of::<Animator>() {
            if !tick.is_paused_for(world, world[key].entity)
                && let Err(error) = self.animate(world, assets, key, tick.delta)
            {
                requests.warnings.push((key, part_at_fault(&error), error));
            }
        }
    }
}

impl Animation {
    /// Starts a clip, cross-fading for `fade` seconds. Asking for the clip that is already playing changes nothing.
    pub fn play(&mut self, world: &mut World, assets: &Assets, key: ComponentKey, clip: &str, fade: f64) -> Result {
        let model = model_of(world, assets, world[key].entity).ok_or_else(no_model)?;
        let Some(animator) = world.data_mut::<Animator>(key) else { return Ok(()) };
        if model.is_missing {
            return Ok(());
        }
        let clip = model.clip(clip).ok_or_else(|| model.unknown_clip(clip))?;
        if animator.playing && model.clip(&animator.clip).is_some_and(|current| current.name == clip.name) {
            return Ok(());
        }
        let fade = CrossFade { from: animator.clone(), elapsed: 0.0, length: fade };
        self.playbacks.insert(key, Playback { previous: None, fade: Some(fade) });
        animator.clip = clip.name.clone();
        animator.playing = true;
        animator.time = if animator.speed < 0.0 { clip.length.into() } else { 0.0 };
        Ok(())
    }

    fn animate(&mut self, world: &mut World, assets: &Assets, key: ComponentKey, dt: f64) -> Result {
        let entity = world[key].entity;
        let Some(model) = &model_of(world, assets, entity) else { return Ok(()) };
        if model.is_missing {
            return Ok(());
        }
        let Some(animator) = world.data_mut::<Animator>(key) else { return Ok(()) };
        let Some(entry) = self.playbacks.entry(key) else { return Ok(()) };
        let playback = entry.or_default();
        let clip = model.clip(&animator.clip).ok_or_else(|| model.unknown_clip(&animator.clip))?;
        animator.advance(clip, dt);

        // An Animator at rest leaves the nodes alone, so that scripts can move them.
        let previous = playback.previous.replace(animator.clone());
        if previous.as_ref() == Some(animator) && playback.fade.is_none() {
            return Ok(());
        }
        // A change of clip without a fade is a fade of no length, which returns the old clip's nodes to rest.
        if playback.fade.is_none()
            && let Some(from) = previous
            && from.clip != animator.clip
        {
            playback.fade = Some(CrossFade { from, elapsed: 0.0, length: 0.0 });
        }
        let mut poses = animator.sample(model);
        if let Some(fade) = &mut playback.fade
            && fade.blend_into(&mut poses, model, dt) >= 1.0
        {
            playback.fade = None;
        }
        for (node, pose) in entities_of(world, entity, model).into_iter().zip(poses) {
            if let (Some(node), Some(pose)) = (node, pose) {
                apply_pose(world, node, &pose);
            }
        }
        Ok(())
    }
}

impl CrossFade {
    /// Advances the fade and mixes the old clip into `poses`. Returns the new clip's weight, from 0 to 1.
    fn blend_into(&mut self, poses: &mut [Option<NodePose>], model: &ModelFile, dt: f64) -> f32 {
        if let Some(clip) = model.clip(&self.from.clip) {
            self.from.advance(clip, dt);
        }
        self.elapsed += dt;
        let weight = if self.elapsed >= self.length { 1.0 } else { (self.elapsed / self.length) as f32 };
        for ((new, old), node) in poses.iter_mut().zip(self.from.sample(model)).zip(&model.nodes) {
            if new.is_some() || old.is_some() {
                *new = Some(old.as_ref().unwrap_or(&node.rest).blend(new.as_ref().unwrap_or(&node.rest), weight));
            }
        }
        weight
    }
}

fn apply_pose(world: &mut World, node: EntityKey, pose: &NodePose) {
    world.set_local(node, pose.position, pose.rotation, pose.scale);
    let Some((key, _)) = world.components_of::<ModelPart>(node).next() else { return };
    if let Some(part) = world.data_mut::<ModelPart>(key) {
        part.weights = pose.weights.iter().map(|&weight| weight.into()).collect();
    }
}

fn no_model() -> Error {
    Error::coded(Code::MissingComponent, "an Animator needs a Model on the same entity; add one")
}

/// The model that an entity's Animator moves.
pub fn model_of(world: &World, assets: &Assets, entity: EntityKey) -> Option<Arc<ModelFile>> {
    let (_, model) = world.components_of::<Model>(entity).next()?;
    if model.source.is_empty() { None } else { Some(assets.model(&model.source)) }
}

/// For each of a model's nodes, its entity, if that is still under `owner`. Nested models are skipped.
pub fn entities_of(world: &World, owner: EntityKey, model: &ModelFile) -> Vec<Option<EntityKey>> {
    let mut entities = vec![None; model.nodes.len()];
    let is_own = |key: EntityKey| key == owner || world.components_of::<Model>(key).next().is_none();
    for key in std::iter::successors(Some(owner), |&key| world.next_within(owner, key, is_own(key))).skip(1) {
        if let Some((_, part)) = world.components_of::<ModelPart>(key).next()
            && let Some(index) = model.index_of(&part.node)
        {
            entities[index].get_or_insert(key);
        }
    }
    entities
}

impl Animator {
    /// Why the Animator cannot play. A missing model is not reported here, since it has a message of its own.
    pub fn fault(&self, world: &World, assets: &Assets, entity: EntityKey) -> Option<Error> {
        let Some(model) = model_of(world, assets, entity) else { return Some(no_model()) };
        if model.is_missing || model.clip(&self.clip).is_some() { None } else { Some(model.unknown_clip(&self.clip)) }
    }

    /// Moves the time on. A clip that does not loop stops at its end.
    pub fn advance(&mut self, clip: &Clip, seconds: f64) {
        if !self.playing {
            return;
        }
        let length = f64::from(clip.length);
        let time = self.time + seconds * self.speed;
        self.time = if self.looping && length > 0.0 { time.rem_euclid(length) } else { time.clamp(0.0, length) };
        self.playing = self.looping || if self.speed < 0.0 { time > 0.0 } else { time < length };
    }

    /// The pose of each node at the current time, or `None` for a node that the clip does not move.
    pub fn sample(&self, model: &ModelFile) -> Vec<Option<NodePose>> {
        match model.clip(&self.clip) {
            Some(clip) => model.sample(clip, self.time as f32),
            None => vec![None; model.nodes.len()],
        }
    }
}

/// The part of an Animator that one of its faults is about.
pub fn part_at_fault(error: &Error) -> Part<'static> {
    if error.code() == Code::UnknownClip { Part::Field("clip") } else { Part::Whole }
}
