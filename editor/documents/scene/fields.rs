//! Edits to an entity's fields and components.

use super::entity_edits::{EntityEdits, NO_IDS, own_component, remove_own_component, set_override, store_property};
use super::tree::{GONE, addition_to};
use super::{FieldRef, Scene, SceneDocument, round_noise};
use crate::base::FieldEdit;
use crate::documents::Action;
use crate::project::Catalog;
use cuelight_runtime::assets::{MeshSource, shape::bounds_of};
use cuelight_runtime::base::{EntityKey, Result};
use cuelight_runtime::components::{CharacterController, Collider, Component, Primitive, Shape, Text};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::scene::{ComponentDef, Removal, new_id};
use cuelight_runtime::schema::{Field, Id, Record, Value, store};
use cuelight_runtime::world::Attached;
use rustc_hash::FxHashMap;

/// A new definition that holds only the fields which differ from their defaults.
pub(super) fn component_def(component: &Component) -> ComponentDef {
    let record = component.record();
    let changed =
        record.values().into_iter().zip(record.fields()).filter(|((_, value), field)| *value != field.default);
    ComponentDef {
        id: Some(new_id()),
        offset: 0,
        kind: component.kind().into(),
        fields: changed.map(|it| it.0).collect(),
    }
}

/// The collider that fits a primitive mesh. A plane gets a thin box just under it.
pub(super) fn collider_for(shape: Primitive) -> Collider {
    let (shape, offset) = match shape {
        Primitive::Cube => (Shape::Box { size: Vec3::ONE }, Vec3::ZERO),
        Primitive::Plane => (Shape::Box { size: Vec3::new(1.0, 0.1, 1.0) }, Vec3::Y * -0.05),
        Primitive::Sphere => (Shape::Sphere { radius: 0.5 }, Vec3::ZERO),
        Primitive::Cylinder => (Shape::Cylinder { radius: 0.5, height: 1.0 }, Vec3::ZERO),
        Primitive::Capsule => (Shape::Capsule { radius: 0.5, height: 2.0 }, Vec3::ZERO),
    };
    Collider { shape, offset, ..Collider::default() }
}

/// The collider that follows a block's shape and size.
pub(super) fn exact_collider() -> Collider {
    Collider { shape: Shape::Mesh, ..Collider::default() }
}

pub(super) fn box_around([least, greatest]: [Vec3; 2]) -> Collider {
    let size = round_noise(greatest - least).max(Vec3::splat(0.01));
    Collider { shape: Shape::Box { size }, offset: round_noise((least + greatest) / 2.0), ..Collider::default() }
}

fn controller_around([least, greatest]: [Vec3; 2], template: &CharacterController) -> CharacterController {
    let to_centimetre = |length: f32| (f64::from(length) * 100.0).round() / 100.0;
    let size = greatest - least;
    let radius = to_centimetre(size.min_element() / 2.0).max(0.01);
    let height = to_centimetre(size.y).max(0.02);
    CharacterController { radius, height, center_height: to_centimetre(least.y) + height / 2.0, ..template.clone() }
}

impl Scene {
    pub(super) fn key_of(&self, address: &str) -> Result<EntityKey> {
        Ok(self.world().by_id(address).ok_or(GONE)?)
    }

    pub fn component_at(&self, address: &str, index: usize) -> Result<&Attached> {
        let key = self.world()[self.key_of(address)?].components().get(index);
        Ok(&self.world()[*key.ok_or("that component is no longer there")?])
    }

    /// The entity and the index of the nearest component, at or above an entity, that has a material.
    pub fn material_holder(&self, key: EntityKey) -> Option<(Id, usize)> {
        let world = self.world();
        world.lineage(key).find_map(|key| {
            let index =
                world[key].components().iter().position(|&it| world[it].data.record().get("material").is_some())?;
            Some((world[key].id.clone(), index))
        })
    }

    /// A script's property has the value that it will have in the game, which may be the script's default.
    pub fn value_of(&self, at: FieldRef, catalog: &Catalog) -> Result<Option<Value>> {
        let Some(index) = at.component else {
            return Ok(self.world().props(self.key_of(at.entity)?).get(at.field));
        };
        Ok(match &self.component_at(at.entity, index)?.data {
            Component::Script(script) if at.field != "enabled" => catalog.property_value(script, at.field),
            component => component.record().get(at.field),
        })
    }

    pub(super) fn set_component_field(
        &self,
        changed: &mut EntityEdits,
        edit: &FieldEdit,
        index: usize,
        value: Value,
        catalog: &Catalog,
    ) -> Result {
        let attached = self.component_at(&edit.entity, index)?;
        let name = &*edit.field;
        let id = attached.id.as_ref().ok_or(NO_IDS)?;
        let (field, is_property) = match &attached.data {
            Component::Script(script) if name != "enabled" => (catalog.property(script, name), true),
            component => (Some(Field::find(component.record().fields(), name)?), false),
        };
        let value = match field {
            Some(field) => field.coerce(value)?,
            None => value,
        };
        let (def, target) = changed.of(&edit.entity)?;
        match own_component(def, target, id) {
            Some(own) if is_property => store_property(own, name, (!edit.resets).then_some(value)),
            Some(own) => _ = store(&mut own.fields, name, Some(value)),
            // A property that the script does not declare has no default to store, so its override is removed.
            None if edit.resets && field.is_none() => set_override(def, target, Some(id), name, None),
            None => set_override(def, target, Some(id), name, Some(value)),
        }
        Ok(())
    }

    /// A new component, with a collider or a character controller sized to the entity's mesh or model.
    pub(super) fn fitted(&self, component: &Component, key: EntityKey) -> Component {
        if *component == Component::Text(Text::default()) {
            return Component::Text(self.readable_text(Some(key)));
        }
        let Some(source) = self.world().mesh_source(key) else { return component.clone() };
        let bounds = || bounds_of(self.assets().collision_mesh(&source).0);
        match (component, &source) {
            (Component::Collider(_), &MeshSource::Primitive(shape)) => Component::Collider(collider_for(shape)),
            (Component::Collider(_), MeshSource::Block(_)) => Component::Collider(exact_collider()),
            (Component::Collider(_), _) => Component::Collider(bounds().map(box_around).unwrap_or_default()),
            (Component::CharacterController(controller), MeshSource::Model { .. }) if let Some(bounds) = bounds() => {
                Component::CharacterController(controller_around(bounds, controller))
            }
            _ => component.clone(),
        }
    }
}

impl SceneDocument {
    /// On a script, any field but `enabled` is one of its properties.
    pub fn set_fields(&mut self, action: impl Into<Action>, edits: &[FieldEdit], catalog: &Catalog) -> Result {
        // Several edits may touch one field, as the axes of a position do.
        let mut values: FxHashMap<FieldRef, Value> = FxHashMap::default();
        let mut changed = EntityEdits::new(self);
        for edit in edits {
            let place = FieldRef { entity: &edit.entity, component: edit.component, field: &edit.field };
            let old = match values.remove(&place) {
                Some(edited) => Some(edited),
                None => self.value_of(place, catalog)?,
            };
            let Some(new) = edit.applied_to(old.as_ref().unwrap_or(&Value::None)) else { continue };
            values.insert(place, new.clone());
            if old.as_ref() == Some(&new) && !edit.resets {
                continue;
            }
            match edit.component {
                None => changed.set(&edit.entity, &edit.field, new)?,
                Some(index) => self.set_component_field(&mut changed, edit, index, new, catalog)?,
            }
        }
        let renames = edits.iter().filter(|edit| edit.component.is_none() && edit.field == "name");
        let renamed: Vec<Id> = renames.map(|edit| edit.entity.clone()).collect();
        let edits = changed.into_edits();
        self.keeping_tracks(&renamed, |scene| scene.commit_edits(action, edits))
    }

    /// Gives Script components another file. Their properties stay, whether or not the new file declares them.
    pub fn set_script_source(&mut self, scripts: &[(Id, usize)], source: &str) -> Result {
        let mut changed = EntityEdits::new(self);
        for (address, index) in scripts {
            let id = self.component_at(address, *index)?.id.as_ref().ok_or(NO_IDS)?;
            let (def, target) = changed.of(address)?;
            let own =
                own_component(def, target, id).ok_or("this script belongs to the prefab; change its file there")?;
            store(&mut own.fields, "source", Some(Value::Text(source.to_owned())));
        }
        self.commit_edits("Change script", changed.into_edits())
    }

    /// A collider is fitted to each entity's mesh or model.
    pub fn add_component(&mut self, addresses: &[Id], component: &Component) -> Result {
        self.add_component_as(Action::new(format!("Add {}", component.kind())), addresses, component)
    }

    pub fn add_component_as(&mut self, action: impl Into<Action>, addresses: &[Id], component: &Component) -> Result {
        let mut changed = EntityEdits::new(self);
        for address in addresses {
            let added = component_def(&self.fitted(component, self.key_of(address)?));
            match changed.of(address)? {
                (def, "") => def.components.push(added),
                (def, target) => addition_to(def, target).components.push(added),
            }
        }
        self.commit_edits(action, changed.into_edits())
    }

    /// Each component is given as its entity and its id, since one of an unknown kind has no index in the preview.
    pub fn remove_components(&mut self, components: &[(Id, Option<Id>)]) -> Result {
        let mut changed = EntityEdits::new(self);
        for (address, id) in components {
            let (def, target) = changed.of(address)?;
            let id = id.as_ref().ok_or(NO_IDS)?;
            if !remove_own_component(def, target, id) {
                let removal = Removal { offset: def.offset, target: target.into(), component: Some(id.clone()) };
                def.differences().removed.push(removal);
            }
        }
        self.commit_edits("Remove component", changed.into_edits())
    }
}
