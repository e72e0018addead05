//! Finds the files, the owners and the joints of models' parts. The parts of one figure come one after another, so
//! the last answer to each question is kept.

use super::Presentation;
use crate::assets::model::{Node, Skin};
use crate::assets::{Assets, ModelFile};
use crate::components::{Model, ModelPart};
use crate::systems::animation::entities_of;
use crate::world::{EntityKey, World};
use glam::{Affine3A, Mat4};
use std::sync::Arc;

/// Good for as long as the world does not change.
pub(super) struct Figures<'a> {
    world: &'a World,
    assets: &'a Assets,
    file: Option<(&'a str, Arc<ModelFile>)>,
    /// An owner and its file, with the entity of each of the file's nodes.
    entities: Option<(EntityKey, Arc<ModelFile>, Vec<Option<EntityKey>>)>,
    joints: Option<(EntityKey, Skin, Arc<[Affine3A]>)>,
}

impl<'a> Figures<'a> {
    pub fn new(world: &'a World, assets: &'a Assets) -> Self {
        Self { world, assets, file: None, entities: None, joints: None }
    }

    pub fn file(&mut self, part: &'a ModelPart) -> &Arc<ModelFile> {
        self.file.take_if(|(source, _)| *source != part.source.as_str());
        &self.file.get_or_insert_with(|| (part.source.as_str(), self.assets.model(&part.source))).1
    }

    /// The index of the part's node, if that has anything to draw.
    pub fn drawn_node(&mut self, part: &'a ModelPart) -> Option<usize> {
        if part.source.is_empty() {
            return None;
        }
        let file = self.file(part);
        file.index_of(&part.node).filter(|&index| !file.nodes[index].pieces.is_empty())
    }

    /// The nearest entity above that has this part's Model, and that Model.
    pub fn owner(&self, key: EntityKey, part: &ModelPart) -> Option<(EntityKey, &'a Model)> {
        let world = self.world;
        world.lineage(key).find_map(|entity| {
            let (_, model) = world.components_of::<Model>(entity).find(|(_, model)| model.source == part.source)?;
            Some((entity, model))
        })
    }

    /// The entity of each of a file's nodes.
    pub fn entities(&mut self, owner: EntityKey, file: &Arc<ModelFile>) -> &[Option<EntityKey>] {
        self.entities.take_if(|known| known.0 != owner || !Arc::ptr_eq(&known.1, file));
        &self.entities.get_or_insert_with(|| (owner, file.clone(), entities_of(self.world, owner, file))).2
    }

    /// For each joint of a node's skin, the matrix from the mesh to the world. One that has no entity gets `own`.
    pub fn joints(
        &mut self,
        owner: Option<EntityKey>,
        (file, node): (&Arc<ModelFile>, &Node),
        own: Affine3A,
        presentation: &impl Presentation,
    ) -> Arc<[Affine3A]> {
        let Some(owner) = owner else { return vec![own; node.skin.len()].into() };
        if let Some((known_owner, skin, joints)) = &self.joints
            && *known_owner == owner
            && Arc::ptr_eq(skin, &node.skin)
        {
            return joints.clone();
        }
        let entities = self.entities(owner, file);
        let mut is_whole = true;
        let joint = |&(node, inverse_bind): &(Option<usize>, Mat4)| {
            let entity = node.and_then(|it| *entities.get(it)?);
            is_whole &= entity.is_some();
            entity.map_or(own, |it| presentation.matrix(it) * Affine3A::from_mat4(inverse_bind))
        };
        let joints: Arc<[Affine3A]> = node.skin.iter().map(joint).collect();
        if is_whole {
            self.joints = Some((owner, node.skin.clone(), joints.clone()));
        }
        joints
    }
}
