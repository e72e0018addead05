//! Edits to an entity's fields and components. Inside a prefab instance they become its differences from the prefab.

use super::tree::{addition_to, owner_of};
use super::{Document, Edit, tidy};
use crate::catalog::Catalog;
use crate::field_edit::FieldEdit;
use cuelight_runtime::Result;
use cuelight_runtime::art::{Art, Form, shape::bounds_of};
use cuelight_runtime::components::{CharacterController, Collider, Component, EntityProps, Primitive, Shape};
use cuelight_runtime::format::{ComponentDef, EntityDef, Override, Removal, new_id};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Field, Id, Record, Value, lookup, store};
use cuelight_runtime::world::{Attached, EntityKey};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const NO_IDS: &str = "this part of the prefab has no id to refer to it by; open the prefab and save it once";

/// Changed copies of entities, to be committed together.
pub(super) struct Drafts<'a> {
    document: &'a Document,
    defs: Vec<(Id, EntityDef)>,
    indices: FxHashMap<Id, usize>,
}

impl<'a> Drafts<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, defs: Vec::new(), indices: FxHashMap::default() }
    }

    /// The scene's own entity for an address, and the rest of the address inside it.
    pub fn of<'b>(&mut self, address: &'b str) -> Result<(&mut EntityDef, &'b str)> {
        let owner = owner_of(address);
        if !self.indices.contains_key(owner) {
            let def = self.document.tree.get(owner).ok_or(NO_IDS)?;
            self.indices.insert(owner.into(), self.defs.len());
            self.defs.push((owner.into(), EntityDef::clone(def)));
        }
        Ok((&mut self.defs[self.indices[owner]].1, address.get(owner.len() + 1..).unwrap_or_default()))
    }

    /// Sets a field of the entity itself.
    pub fn set(&mut self, address: &str, field: &str, value: Value) -> Result {
        let value = Field::find(EntityProps::schema(), field)?.coerce(value)?;
        let (def, target) = self.of(address)?;
        if target.is_empty() {
            store(&mut def.fields, field, Some(value));
            return Ok(());
        }
        set_override(def, target, None, field, Some(value));
        Ok(())
    }

    pub fn into_edits(self) -> Vec<Edit> {
        self.defs.into_iter().map(|(id, def)| Edit::Replace(id, Arc::new(def))).collect()
    }
}

pub(super) fn set_override(
    def: &mut EntityDef,
    target: &str,
    component: Option<&Id>,
    field: &str,
    value: Option<Value>,
) {
    let (offset, instance) = (def.offset, def.differences());
    let is_same = |it: &Override| *it.target == *target && it.component.as_ref() == component && it.field == field;
    match (instance.overrides.iter_mut().rfind(|it| is_same(it)), value) {
        (Some(old), Some(value)) => old.value = value,
        (None, Some(value)) => {
            let component = component.cloned();
            instance.overrides.push(Override { offset, target: target.into(), component, field: field.into(), value });
        }
        (_, None) => instance.overrides.retain(|it| !is_same(it)),
    }
}

/// The components that the scene itself gives to an entity.
pub(super) fn own_lists<'a>(
    def: &'a mut EntityDef,
    target: &'a str,
) -> impl Iterator<Item = &'a mut Vec<ComponentDef>> {
    let added = def.instance.iter_mut().flat_map(|instance| &mut instance.added);
    let added = added.filter(move |it| *it.target == *target).map(|it| &mut it.components);
    added.chain(target.is_empty().then_some(&mut def.components))
}

pub(super) fn own_component<'a>(def: &'a mut EntityDef, target: &'a str, id: &Id) -> Option<&'a mut ComponentDef> {
    own_lists(def, target).flatten().find(|it| it.id.as_ref() == Some(id))
}

pub(super) fn store_property(component: &mut ComponentDef, name: &str, value: Option<Value>) {
    let mut properties = match lookup(&component.fields, "properties") {
        Some(Value::Map(properties)) => properties.clone(),
        _ => Vec::new(),
    };
    store(&mut properties, name, value);
    store(&mut component.fields, "properties", Some(Value::Map(properties)));
}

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

/// The collider that a mesh fills. A plane's lies just under it.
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

impl Document {
    pub(super) fn key_of(&self, address: &str) -> Result<EntityKey> {
        Ok(self.world().by_id(address).ok_or("that entity is no longer in the scene")?)
    }

    pub fn component_at(&self, address: &str, index: usize) -> Result<&Attached> {
        let key = self.world()[self.key_of(address)?].components().get(index);
        Ok(&self.world()[*key.ok_or("that component is no longer there")?])
    }

    pub(super) fn value_of(&self, edit: &FieldEdit, catalog: &Catalog) -> Result<Option<Value>> {
        let Some(index) = edit.component else {
            return Ok(self.world().props(self.key_of(&edit.entity)?).get(&edit.field));
        };
        Ok(match &self.component_at(&edit.entity, index)?.data {
            Component::Script(script) if edit.field != "enabled" => catalog.property_value(script, &edit.field),
            component => component.record().get(&edit.field),
        })
    }

    /// On a script, any field but `enabled` is one of its properties.
    pub fn set_fields(&mut self, label: &str, edits: &[FieldEdit], catalog: &Catalog) -> Result {
        // Several edits may touch one field, as the axes of a position do.
        let mut values: FxHashMap<(&Id, Option<usize>, &str), Value> = FxHashMap::default();
        let mut drafts = Drafts::new(self);
        for edit in edits {
            let place = (&edit.entity, edit.component, &*edit.field);
            let old = values.remove(&place).map_or_else(|| self.value_of(edit, catalog), |it| Ok(Some(it)))?;
            let Some(new) = edit.applied_to(old.as_ref().unwrap_or(&Value::None)) else { continue };
            values.insert(place, new.clone());
            match edit.component {
                _ if old.as_ref() == Some(&new) && !edit.resets => {}
                None => drafts.set(&edit.entity, &edit.field, new)?,
                Some(index) => self.set_component_field(&mut drafts, edit, index, new, catalog)?,
            }
        }
        self.commit(label, drafts.into_edits())
    }

    fn set_component_field(
        &self,
        drafts: &mut Drafts,
        edit: &FieldEdit,
        index: usize,
        value: Value,
        catalog: &Catalog,
    ) -> Result {
        let (attached, name) = (self.component_at(&edit.entity, index)?, &*edit.field);
        let id = attached.id.as_ref().ok_or(NO_IDS)?;
        let (field, is_property) = match &attached.data {
            Component::Script(script) if name != "enabled" => (catalog.property(script, name), true),
            component => (Some(Field::find(component.record().fields(), name)?), false),
        };
        let value = match field {
            Some(field) => field.coerce(value)?,
            None => value,
        };
        let (def, target) = drafts.of(&edit.entity)?;
        match own_component(def, target, id) {
            Some(own) if is_property => store_property(own, name, Some(value).filter(|_| !edit.resets)),
            Some(own) => _ = store(&mut own.fields, name, Some(value)),
            None => set_override(def, target, Some(id), name, Some(value).filter(|_| field.is_some() || !edit.resets)),
        }
        Ok(())
    }

    /// The values stay, whether or not the new file declares them.
    pub fn set_script_source(&mut self, scripts: &[(Id, usize)], source: &str) -> Result {
        let mut drafts = Drafts::new(self);
        for (address, index) in scripts {
            let id = self.component_at(address, *index)?.id.as_ref().ok_or(NO_IDS)?;
            let (def, target) = drafts.of(address)?;
            let own =
                own_component(def, target, id).ok_or("this script belongs to the prefab; change its file there")?;
            store(&mut own.fields, "source", Some(Value::Text(source.to_owned())));
        }
        self.commit("Change script", drafts.into_edits())
    }

    fn collider_around(&self, form: &Form) -> Collider {
        match (form, bounds_of(self.art().solid(form).0)) {
            (&Form::Primitive(shape), _) => collider_for(shape),
            (_, None) => Collider::default(),
            (_, Some([least, greatest])) => {
                let size = tidy(greatest - least).max(Vec3::splat(0.01));
                Collider { shape: Shape::Box { size }, offset: tidy((least + greatest) / 2.0), ..Collider::default() }
            }
        }
    }

    /// A collider is fitted to each entity's mesh or model.
    pub fn add_component(&mut self, addresses: &[Id], component: &Component) -> Result {
        self.add_component_as(&format!("Add {}", component.kind()), addresses, component)
    }

    pub fn add_component_as(&mut self, label: &str, addresses: &[Id], component: &Component) -> Result {
        let mut drafts = Drafts::new(self);
        for address in addresses {
            let added = match (component, Art::form_of(self.world(), self.key_of(address)?)) {
                (Component::Collider(_), Some(form)) => {
                    component_def(&Component::Collider(self.collider_around(&form)))
                }
                (Component::CharacterController(it), Some(form @ Form::Model(..)))
                    if let Some([least, greatest]) = bounds_of(self.art().solid(&form).0) =>
                {
                    let (size, short) = (greatest - least, |it: f32| (f64::from(it) * 100.0).round() / 100.0);
                    let (radius, height) = (short(size.min_element() / 2.0).max(0.01), short(size.y).max(0.02));
                    component_def(&Component::CharacterController(CharacterController {
                        radius,
                        height,
                        center_height: short(least.y) + height / 2.0,
                        ..it.clone()
                    }))
                }
                _ => component_def(component),
            };
            match drafts.of(address)? {
                (def, "") => def.components.push(added),
                (def, target) => addition_to(def, target).components.push(added),
            }
        }
        self.commit(label, drafts.into_edits())
    }

    /// Each is named by its entity and its own id, since an unknown kind has no place in the preview.
    pub fn remove_components(&mut self, components: &[(Id, Option<Id>)]) -> Result {
        let mut drafts = Drafts::new(self);
        for (address, id) in components {
            let ((def, target), id) = (drafts.of(address)?, id.as_ref().ok_or(NO_IDS)?);
            if own_component(def, target, id).is_some() {
                own_lists(def, target).for_each(|list| list.retain(|it| it.id.as_ref() != Some(id)));
            } else {
                let removal = Removal { offset: def.offset, target: target.into(), component: Some(id.clone()) };
                def.differences().removed.push(removal);
            }
        }
        self.commit("Remove component", drafts.into_edits())
    }
}
