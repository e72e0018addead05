//! Poses of a model's nodes: mixing them, and giving them to the nodes' entities.

use super::{Motion, Playable};
use crate::assets::ModelFile;
use crate::assets::model::NodePose;
use crate::components::{Model, ModelPart};
use crate::world::{EntityKey, World};
use glam::Vec3;
use std::sync::Arc;

/// The pose of each of a model's nodes, or `None` for a node that is left alone.
#[derive(Clone)]
pub struct ModelPose {
    pub(super) model: Arc<ModelFile>,
    pub(super) nodes: Vec<Option<NodePose>>,
}

impl ModelPose {
    /// `None` unless the clip is a model's.
    pub fn of(clip: &Playable, time: f64) -> Option<Self> {
        let bones = clip.bones.as_ref()?;
        Some(Self { model: bones.model.clone(), nodes: bones.sample(time) })
    }

    /// The pose of a looping motion at one of its times, with no layers.
    pub fn of_motion(motion: &Motion, weights: &[f64], time: f64) -> Option<Self> {
        let poses = motion.members.iter().map(|it| Self::of(&it.clip, motion.time_of(it, time, true)));
        Self::mix(poses.zip(weights.iter().copied()).filter(|(_, weight)| *weight > 0.0), None)
    }

    /// A node's pose in `under`, or else at rest.
    fn beneath<'a>(model: &'a Arc<ModelFile>, under: Option<&'a Self>, node: usize) -> &'a NodePose {
        let under = under.filter(|under| Arc::ptr_eq(&under.model, model));
        under.and_then(|under| under.nodes[node].as_ref()).unwrap_or(&model.nodes[node].rest)
    }

    /// A node that only one of the poses moves is, in the other, as it is in `under`.
    pub(super) fn blend(from: Option<&Self>, to: Option<Self>, weight: f32, under: Option<&Self>) -> Option<Self> {
        let mut pose =
            to.or_else(|| from.map(|it| Self { model: it.model.clone(), nodes: vec![None; it.nodes.len()] }))?;
        let from = from.filter(|from| Arc::ptr_eq(&from.model, &pose.model));
        for (index, new) in pose.nodes.iter_mut().enumerate() {
            let old = from.and_then(|from| from.nodes[index].as_ref());
            if new.is_some() || old.is_some() {
                let beneath = Self::beneath(&pose.model, under, index);
                *new = Some(old.unwrap_or(beneath).blend(new.as_ref().unwrap_or(beneath), weight));
            }
        }
        Some(pose)
    }

    /// The weighted mean of some poses.
    pub(super) fn mix(mut poses: impl Iterator<Item = (Option<Self>, f64)>, under: Option<&Self>) -> Option<Self> {
        let (mut mixed, mut total) = poses.next()?;
        for (pose, weight) in poses {
            total += weight;
            mixed = Self::blend(mixed.as_ref(), pose, (weight / total) as f32, under);
        }
        mixed
    }

    /// Puts at rest each node that `earlier` moved and this pose does not, as when a clip has left a blend.
    pub(super) fn cover(&mut self, earlier: &[bool]) {
        for ((pose, node), _) in self.nodes.iter_mut().zip(&self.model.nodes).zip(earlier).filter(|(_, was)| **was) {
            pose.get_or_insert_with(|| node.rest.clone());
        }
    }

    /// Leaves alone all but the named nodes and those under them. No names stand for all the nodes.
    pub(super) fn mask(&mut self, names: &[String]) {
        if names.is_empty() {
            return;
        }
        let mut is_inside = vec![false; self.nodes.len()];
        for index in names.iter().filter_map(|name| self.model.index_of(name)) {
            is_inside[index] = true;
        }
        for (index, node) in self.model.nodes.iter().enumerate() {
            is_inside[index] |= node.parent.is_some_and(|parent| is_inside[parent]);
            if !is_inside[index] {
                self.nodes[index] = None;
            }
        }
    }

    /// Makes this the pose of `under`, changed by as much as this pose differs from `reference`.
    pub(super) fn add_to(&mut self, under: Option<&Self>, reference: Option<&Self>) {
        for (index, pose) in self.nodes.iter_mut().enumerate() {
            let Some(pose) = pose else { continue };
            let base = Self::beneath(&self.model, under, index);
            let zero = Self::beneath(&self.model, reference, index);
            let ratio = pose.scale / zero.scale;
            pose.position += base.position - zero.position;
            pose.rotation = (base.rotation * zero.rotation.inverse() * pose.rotation).normalize();
            pose.scale = base.scale * Vec3::select(ratio.is_finite_mask(), ratio, Vec3::ONE);
            for ((weight, base), zero) in pose.weights.iter_mut().zip(&base.weights).zip(&zero.weights) {
                *weight += base - zero;
            }
        }
    }

    /// This pose laid over another, to a share of its strength.
    pub(super) fn over(mut self, under: Option<Self>, weight: f32) -> Self {
        let mut under = under.filter(|under| Arc::ptr_eq(&under.model, &self.model));
        for (index, pose) in self.nodes.iter_mut().enumerate() {
            let old = under.as_mut().and_then(|under| under.nodes[index].take());
            match pose {
                Some(pose) if weight < 1.0 => {
                    *pose = old.as_ref().unwrap_or(&self.model.nodes[index].rest).blend(pose, weight);
                }
                Some(_) => {}
                None => *pose = old,
            }
        }
        self
    }

    /// The entities under `owner` that are posed, with their poses.
    pub fn entities(&self, world: &World, owner: EntityKey) -> impl Iterator<Item = (EntityKey, &NodePose)> + use<'_> {
        let entities = entities_of(world, owner, &self.model).into_iter();
        entities.zip(&self.nodes).filter_map(|(entity, pose)| entity.zip(pose.as_ref()))
    }

    /// Whether this pose moves an entity.
    pub(super) fn moves(&self, world: &World, entity: EntityKey) -> bool {
        let node = world.components_of::<ModelPart>(entity).find_map(|(_, part)| self.model.index_of(&part.node));
        node.is_some_and(|node| self.nodes[node].is_some())
    }
}

/// The entities of a model's nodes. They are found again only when the tree has changed.
#[derive(Default)]
pub(super) struct Skeleton {
    found_for: Option<(Arc<ModelFile>, u64)>,
    entities: Vec<Option<EntityKey>>,
}

impl Skeleton {
    pub fn apply(&mut self, world: &mut World, owner: EntityKey, pose: &ModelPose) {
        let revision = world.outline_revision();
        if !self.found_for.as_ref().is_some_and(|(model, at)| Arc::ptr_eq(model, &pose.model) && *at == revision) {
            self.entities = entities_of(world, owner, &pose.model);
            self.found_for = Some((pose.model.clone(), revision));
        }
        for (node, pose) in self.entities.iter().zip(&pose.nodes).filter_map(|(node, pose)| node.zip(pose.as_ref())) {
            world.set_local(node, pose.position, pose.rotation, pose.scale);
            let Some((key, part)) = world.components_of::<ModelPart>(node).next() else { continue };
            let weights = pose.weights.iter().map(|&weight| f64::from(weight));
            if !weights.clone().eq(part.weights.iter().copied())
                && let Some(part) = world.data_mut::<ModelPart>(key)
            {
                part.weights = weights.collect();
            }
        }
    }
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
