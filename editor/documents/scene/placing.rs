//! Placing models and prefabs: singly, many at once, and in place of other entities.

use super::placeable::source_of;
use super::prefabs::{instance_of, read_prefab};
use super::structure::split_number;
use super::tree::GONE;
use super::{Destination, Edit, PRESETS, Placeable, Scene, SceneDocument, Slot, round_noise};
use crate::project::naming::title_of;
use cuelight_runtime::base::math::{euler_to_quat, quat_to_euler};
use cuelight_runtime::base::{ProjectPath, Result};
use cuelight_runtime::components::EntityProps;
use cuelight_runtime::glam::{Quat, Vec3};
use cuelight_runtime::scene::{ComponentDef, EntityDef, new_id};
use cuelight_runtime::schema::{AssetKind, Id, Value, lookup, store};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// One copy of a model or a prefab, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub asset: Placeable,
    pub position: Vec3,
    /// Degrees about Y, on top of a prefab's own rotation.
    pub yaw: f32,
    /// Multiplies a prefab's own scale.
    pub scale: f32,
    /// An entity that becomes this copy, so that no new one is needed.
    pub replaces: Option<Id>,
}

/// What a model or a prefab becomes, and the rotation and scale that it has unless it is given others.
struct Template {
    def: EntityDef,
    props: EntityProps,
}

/// Entities to be added and replaced in one step.
#[derive(Default)]
struct Batch {
    edits: Vec<Edit>,
    /// These are yet to be numbered apart from their siblings. Each goes with one of `slots`.
    newly_named: Vec<EntityDef>,
    slots: Vec<Slot>,
}

/// Degrees to the hundredth, which leaves no trace of a trip through a quaternion.
pub fn rounded_angles(rotation: Quat) -> Vec3 {
    quat_to_euler(rotation).map(|angle| (angle * 100.0).round() / 100.0 + 0.0)
}

impl Scene {
    fn template(&mut self, asset: &Placeable) -> Result<Template> {
        if AssetKind::of(&asset.path) == Some(AssetKind::Scene) {
            let instance = instance_of(&asset.path);
            self.check_cycles(&EntityDef { instance, ..EntityDef::default() })?;
        }
        let library = &mut self.preview.library;
        let def = asset.definition(library)?;
        let blueprint = library.expand_entity(&def, &self.tree.source).map_err(|problem| problem.to_string())?;
        Ok(Template { def, props: blueprint.entities.into_iter().next().map(|top| top.props).unwrap_or_default() })
    }

    /// Whether an entity still has the name that the editor gave it.
    fn has_stock_name(&mut self, def: &EntityDef) -> bool {
        let stock = match source_of(def) {
            Some(path) if def.prefab().is_some() => {
                read_prefab(&mut self.preview.library, path).ok().map(|prefab| prefab.entities[0].name())
            }
            Some(path) => ProjectPath::new(path).ok().map(|path| title_of(&path)),
            None => None,
        };
        let name = def.name();
        let stem = split_number(&name).0;
        stock.map_or_else(|| PRESETS.iter().any(|preset| preset.name == stem), |it| split_number(&it).0 == stem)
    }

    /// Turns an entity into another model or prefab. It keeps its id, its children and what the designer has added.
    fn swap(&mut self, batch: &mut Batch, old: EntityDef, template: &Template) -> Result {
        let id = old.id.clone().unwrap_or_default();
        let inside: Vec<Id> = self.tree.added_children(&id).into_iter().flat_map(|(_, ids)| ids).cloned().collect();
        if !inside.is_empty() {
            batch.edits.extend(self.move_edits(&inside, Slot { parent: id.clone(), before: None })?);
        }
        let is_renamed = self.has_stock_name(&old);
        let keeps_components = old.prefab().is_some() || template.def.prefab().is_none();
        let mut def = EntityDef { instance: template.def.instance.clone(), ..old };
        // A simple shape is sized by its scale, and a model has a size of its own.
        if def.components.iter().any(|component| component.kind == "Mesh") {
            store(&mut def.fields, "scale", None);
        }
        let is_form = |kind: &str| ["Mesh", "Block", "Model"].contains(&kind);
        let had_form = def.components.iter().any(|component| is_form(&component.kind));
        def.components.retain(|it| keeps_components && !is_form(&it.kind) && !(had_form && is_solid_collider(it)));
        def.components.splice(..0, template.def.components.iter().cloned());
        if is_renamed {
            store(&mut def.fields, "name", Some(Value::Text(template.def.name())));
            batch.newly_named.push(def);
            batch.slots.push(self.parent_slot(&id)?);
        } else {
            batch.edits.push(Edit::Replace(id, Arc::new(def)));
        }
        Ok(())
    }

    /// The end of the list that an entity is in.
    fn parent_slot(&self, id: &Id) -> Result<Slot> {
        let parent = self.world().visible_parent(self.key_of(id)?);
        Ok(Slot { parent: parent.map(|key| self.world()[key].id.clone()).unwrap_or_default(), before: None })
    }

    fn store_transform(&self, def: &mut EntityDef, parent: &Id, placement: &Placement, own: &EntityProps) {
        let world = self.world();
        let parent = world.by_id(parent).unwrap_or(world.scene);
        let position = world.matrix(parent).inverse().transform_point3(placement.position);
        let turned = euler_to_quat(Vec3::Y * placement.yaw) * euler_to_quat(own.rotation);
        let rotation = rounded_angles(world.rotation_under(parent, turned));
        let scale = round_noise(own.scale * placement.scale / world.world_scale(parent));
        let value = |vector: Vec3| vector.is_finite().then_some(Value::Vector(vector));
        store(&mut def.fields, "position", value(round_noise(position)));
        store(&mut def.fields, "rotation", if rotation == own.rotation { None } else { value(rotation) });
        store(&mut def.fields, "scale", if scale == own.scale { None } else { value(scale) });
    }

    fn finish(&self, mut batch: Batch) -> Vec<Edit> {
        self.make_names_unique(&mut batch.newly_named, &batch.slots);
        for (def, slot) in batch.newly_named.into_iter().zip(batch.slots) {
            batch.edits.push(match def.id.clone() {
                Some(id) => Edit::Replace(id, Arc::new(def)),
                None => Edit::Insert(slot, EntityDef { id: Some(new_id()), ..def }),
            });
        }
        batch.edits
    }

    fn own_def(&self, id: &Id) -> Result<EntityDef> {
        Ok(EntityDef::clone(self.tree.get(id).ok_or(GONE)?))
    }
}

/// A solid collider was fitted to the old form, but a trigger has a purpose of its own.
fn is_solid_collider(component: &ComponentDef) -> bool {
    let trigger = lookup(&component.fields, "trigger");
    component.kind == "Collider" && trigger != Some(&Value::Bool(true))
}

impl SceneDocument {
    /// Adds an instance of a prefab, or an entity with a model. `position` is in world space.
    pub fn place(&mut self, asset: impl Into<Placeable>, destination: &Destination, position: Vec3) -> Result {
        let def = self.content.template(&asset.into())?.def;
        let name = def.name();
        self.insert_new(def, &name, destination, position)?;
        Ok(())
    }

    /// Makes all the placements as one step. New entities go under `parent`, or to the top level.
    pub fn paint(&mut self, placements: &[Placement], parent: Option<&Id>) -> Result {
        let mut templates: FxHashMap<&ProjectPath, Template> = FxHashMap::default();
        let mut batch = Batch::default();
        for placement in placements {
            let path = &placement.asset.path;
            if !templates.contains_key(path) {
                templates.insert(path, self.content.template(&placement.asset)?);
            }
            let template = &templates[path];
            let Some(id) = &placement.replaces else {
                let slot = Slot { parent: parent.cloned().unwrap_or_default(), before: None };
                let mut def = template.def.clone();
                self.store_transform(&mut def, &slot.parent, placement, &template.props);
                batch.newly_named.push(def);
                batch.slots.push(slot);
                continue;
            };
            let mut def = self.own_def(id)?;
            self.store_transform(&mut def, &self.parent_slot(id)?.parent, placement, &template.props);
            if source_of(&def) != Some(path.as_str()) {
                self.content.swap(&mut batch, def, template)?;
            } else if def.fields != self.own_def(id)?.fields {
                batch.edits.push(Edit::Replace(id.clone(), Arc::new(def)));
            }
        }
        self.commit_edits("Paint", self.finish(batch))
    }

    /// Turns entities into a model or a prefab, each where it stands. References to them still hold.
    pub fn replace(&mut self, addresses: &[Id], asset: &Placeable) -> Result {
        let template = self.content.template(asset)?;
        let mut batch = Batch::default();
        for (id, _) in self.movable(addresses)? {
            let def = self.own_def(&id)?;
            self.content.swap(&mut batch, def, &template)?;
        }
        self.commit_edits("Replace", self.finish(batch))
    }
}
