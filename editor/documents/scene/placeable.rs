//! The entity that a model or a prefab becomes when it is placed.

use super::entity_edits::set_override;
use super::fields::{box_around, component_def};
use super::prefabs::{instance_of, read_prefab};
use super::tree::addition_to;
use crate::project::model_colliders::collider_of;
use crate::project::naming::title_of;
use cuelight_runtime::assets::ModelFile;
use cuelight_runtime::assets::shape::bounds_of;
use cuelight_runtime::base::{ProjectPath, Result};
use cuelight_runtime::components::{Collider, Component, Model, Shape};
use cuelight_runtime::files::{ModelCollider, Settings};
use cuelight_runtime::scene::{ComponentDef, EntityDef, Library};
use cuelight_runtime::schema::{AssetKind, Value, lookup, store};

/// A model or a prefab, with the collider that it is to come with if it is a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Placeable {
    pub path: ProjectPath,
    collider: ModelCollider,
}

impl From<&ProjectPath> for Placeable {
    fn from(path: &ProjectPath) -> Self {
        Self { path: path.clone(), collider: ModelCollider::Off }
    }
}

impl Placeable {
    pub fn new(path: &ProjectPath, settings: &Settings) -> Self {
        Self { path: path.clone(), collider: collider_of(settings, path) }
    }

    pub fn is_placeable(path: &str) -> bool {
        matches!(AssetKind::of(path), Some(AssetKind::Model | AssetKind::Scene))
    }

    /// An entity with a name, but no id and no place yet.
    pub fn definition(&self, library: &mut Library) -> Result<EntityDef> {
        let path = &self.path;
        let mut def = EntityDef::default();
        let name = match AssetKind::of(path) {
            Some(AssetKind::Model) => {
                let model = Model { source: path.clone().into(), ..Model::default() };
                def.components.push(component_def(&Component::Model(model)));
                add_colliders(&mut def, &library.assets.model(path), self.collider);
                title_of(path)
            }
            Some(AssetKind::Scene) => {
                def.instance = instance_of(path);
                read_prefab(library, path)?.entities[0].name()
            }
            _ => return Err(format!("`{path}` is not a model or a prefab; drop it on an entity").into()),
        };
        store(&mut def.fields, "name", Some(Value::Text(name)));
        Ok(def)
    }
}

/// The model or the prefab that an entity was placed from.
pub fn source_of(def: &EntityDef) -> Option<&str> {
    let model = def.components.iter().find(|component| component.kind == "Model");
    def.prefab().or_else(|| lookup(&model?.fields, "source")?.as_text())
}

fn collider_def(shape: Shape) -> ComponentDef {
    component_def(&Component::Collider(Collider { shape, ..Collider::default() }))
}

/// The collider that the ending of a node's name asks for, and whether the node is to be drawn too.
fn marked_collider(name: &str) -> Option<(Shape, bool)> {
    // Modelling programs number a name that is taken, as in `Wall-col.001`.
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._()".contains(letter));
    match &*name.rsplit_once(['-', '_', '$'])?.1.to_lowercase() {
        "col" => Some((Shape::Mesh, true)),
        "colonly" => Some((Shape::Mesh, false)),
        "convcol" => Some((Shape::Convex, true)),
        "convcolonly" => Some((Shape::Convex, false)),
        _ => None,
    }
}

fn add_colliders(def: &mut EntityDef, model: &ModelFile, collider: ModelCollider) {
    let meshes: Vec<_> = model.nodes.iter().filter(|node| !node.pieces.is_empty()).collect();
    let marked: Vec<_> = meshes.iter().filter_map(|node| Some((&node.name, marked_collider(&node.name)?))).collect();
    match collider {
        ModelCollider::Off => {}
        _ if meshes.is_empty() => {}
        _ if !marked.is_empty() => {
            for (name, (shape, is_drawn)) in marked {
                addition_to(def, name).components.push(collider_def(shape));
                if !is_drawn {
                    set_override(def, name, Some(&"part".into()), "enabled", Some(Value::Bool(false)));
                }
            }
        }
        ModelCollider::Box => {
            let fitted = bounds_of(model.collision_mesh(None).0).map(box_around).unwrap_or_default();
            def.components.push(component_def(&Component::Collider(fitted)));
        }
        ModelCollider::Convex => def.components.push(collider_def(Shape::Convex)),
        // With a collider on each node, a door that is turned or deleted no longer blocks its doorway.
        ModelCollider::Mesh if meshes.len() > 1 && meshes.iter().all(|node| node.skin.is_empty()) => {
            for node in meshes {
                addition_to(def, &node.name).components.push(collider_def(Shape::Mesh));
            }
        }
        ModelCollider::Mesh => def.components.push(collider_def(Shape::Mesh)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_are_read_as_modelling_programs_write_them() {
        for name in ["Wall-col", "wall_COL", "Wall-col.001", "Wall-col (7)", "a-b$col"] {
            assert_eq!(marked_collider(name), Some((Shape::Mesh, true)), "{name}");
        }
        assert_eq!(marked_collider("Rock-convcolonly.2"), Some((Shape::Convex, false)));
        for name in ["col", "protocol", "Wall-column", "Wall-col-top", ""] {
            assert_eq!(marked_collider(name), None, "{name}");
        }
    }
}
