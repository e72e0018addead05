//! Poses the entities of a model's nodes.

use super::Playable;
use crate::assets::ModelFile;
use crate::assets::model::NodePose;
use crate::components::{Model, ModelPart};
use crate::world::{EntityKey, World};
use std::sync::Arc;

/// The pose of each of a model's nodes, or `None` for a node that is left alone.
#[derive(Clone)]
pub struct ModelPose {
    model: Arc<ModelFile>,
    nodes: Vec<Option<NodePose>>,
}

impl ModelPose {
    /// `None` unless the clip is a model's.
    pub fn of(clip: &Playable, time: f64) -> Option<Self> {
        let Playable::Model(model, index) = clip else { return None };
        Some(Self { model: model.clone(), nodes: model.sample(&model.clips[*index], time as f32) })
    }

    /// A node that only one of the poses moves is at rest in the other.
    pub(super) fn blend(from: Option<&Self>, to: Option<Self>, weight: f32) -> Option<Self> {
        let mut pose =
            to.or_else(|| from.map(|it| Self { model: it.model.clone(), nodes: vec![None; it.nodes.len()] }))?;
        let from = from.filter(|from| Arc::ptr_eq(&from.model, &pose.model));
        for (index, (new, node)) in pose.nodes.iter_mut().zip(&pose.model.nodes).enumerate() {
            let old = from.and_then(|from| from.nodes[index].as_ref());
            if new.is_some() || old.is_some() {
                *new = Some(old.unwrap_or(&node.rest).blend(new.as_ref().unwrap_or(&node.rest), weight));
            }
        }
        Some(pose)
    }

    /// The entities under `owner` that are posed, with their poses.
    pub fn entities(&self, world: &World, owner: EntityKey) -> impl Iterator<Item = (EntityKey, &NodePose)> + use<'_> {
        let entities = entities_of(world, owner, &self.model).into_iter();
        entities.zip(&self.nodes).filter_map(|(entity, pose)| entity.zip(pose.as_ref()))
    }

    pub(super) fn apply(&self, world: &mut World, owner: EntityKey) {
        for (node, pose) in self.entities(world, owner) {
            world.set_local(node, pose.position, pose.rotation, pose.scale);
            let Some((key, _)) = world.components_of::<ModelPart>(node).next() else { continue };
            if let Some(part) = world.data_mut::<ModelPart>(key) {
                part.weights = pose.weights.iter().map(|&weight| weight.into()).collect();
            }
        }
    }

    /// Whether this pose moves an entity.
    pub(super) fn moves(&self, world: &World, entity: EntityKey) -> bool {
        let node = world.components_of::<ModelPart>(entity).find_map(|(_, part)| self.model.index_of(&part.node));
        node.is_some_and(|node| self.nodes[node].is_some())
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
