//! Models that are turned around. The turn is held by the transforms of a model's top nodes.

use super::{EntityKey, World};
use crate::components::{Model, ModelPart};
use glam::{Quat, Vec3};

impl World {
    /// The Model that an entity is a top node of.
    fn model_above(&self, node: EntityKey) -> Option<&Model> {
        let (_, model) = self.components_of::<Model>(self.parent(node)?).next()?;
        self.components_of::<ModelPart>(node).any(|(_, part)| part.source == model.source).then_some(model)
    }

    /// What turns a node's pose from its model's file into its transform, if anything does.
    pub fn turn_of(&self, node: EntityKey) -> Option<Quat> {
        self.model_above(node)?.turn_around.then_some(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0))
    }

    /// Gives a node a pose as its model's file has it.
    pub(crate) fn set_local(&mut self, node: EntityKey, position: Vec3, rotation: Quat, scale: Vec3) {
        match self.turn_of(node) {
            Some(turn) => self.set_placement(node, turn * position, turn * rotation, scale),
            None => self.set_placement(node, position, rotation, scale),
        }
    }

    /// Swings the top nodes of an entity's model half a circle.
    pub(crate) fn turn_model_around(&mut self, owner: EntityKey) {
        for node in self.children(owner).filter(|&node| self.model_above(node).is_some()).collect::<Vec<_>>() {
            let mut props = self.props(node);
            props.turn_around();
            self.set_position(node, props.position);
            self.set_euler(node, props.rotation);
        }
    }
}
