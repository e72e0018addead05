//! The triangles that an entity's components stand for.

use super::{EntityKey, World};
use crate::assets::{Assets, MeshSource, Shape};
use crate::components::{Component, Primitive};
use std::sync::Arc;

impl World {
    /// What Convex and Mesh colliders on an entity take their form from.
    pub fn mesh_source(&self, key: EntityKey) -> Option<MeshSource> {
        let mut components = self[key].components().iter().map(|&it| &self[it]).filter(|it| !it.destroyed);
        components.find_map(|component| match &component.data {
            Component::Mesh(mesh) => Some(MeshSource::Primitive(mesh.shape)),
            Component::Block(block) => Some(MeshSource::Block(block.form())),
            Component::Model(model) if !model.source.is_empty() => {
                Some(MeshSource::Model { path: model.source.to_string(), node: None, is_turned: model.turn_around })
            }
            Component::ModelPart(part) => Some(MeshSource::Model {
                path: part.source.to_string(),
                node: Some(part.node.clone()),
                is_turned: false,
            }),
            _ => None,
        })
    }

    /// What an entity itself draws, at rest and in its own space.
    pub fn shapes_of(&self, assets: &Assets, key: EntityKey) -> Vec<Arc<Shape>> {
        let mut shapes = Vec::new();
        for &component in self[key].components() {
            match &self[component].data {
                Component::Mesh(mesh) => shapes.push(mesh.shape.shape().clone()),
                Component::Block(block) => shapes.push(Arc::new(block.form().to_shape())),
                Component::Model(model) if !model.source.is_empty() && assets.model(&model.source).is_missing => {
                    shapes.push(Primitive::Cube.shape().clone());
                }
                Component::ModelPart(part) => {
                    let model = assets.model(&part.source);
                    if let Some(node) = model.node(&part.node) {
                        shapes.extend_from_slice(model.rest_shapes(node));
                    }
                }
                _ => {}
            }
        }
        shapes
    }
}
