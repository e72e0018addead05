//! Changing one entity's definition. Inside a prefab instance, a change becomes a difference from the prefab.

use super::Scene;
use super::tree::{Edit, Tree, owner_of, target_of};
use cuelight_runtime::base::Result;
use cuelight_runtime::components::EntityProps;
use cuelight_runtime::scene::{ComponentDef, EntityDef, Override};
use cuelight_runtime::schema::{EntityRef, Field, Id, Value, lookup, store};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) const NO_IDS: &str = "this part of the prefab has no id to refer to it by; open the prefab and save it once";

/// Changed copies of entities, to be committed together.
pub(super) struct EntityEdits<'a> {
    tree: &'a Tree,
    defs: Vec<(Id, EntityDef)>,
    indices: FxHashMap<Id, usize>,
}

impl<'a> EntityEdits<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { tree: &scene.tree, defs: Vec::new(), indices: FxHashMap::default() }
    }

    /// The copy of the scene's own entity for an address, and the target that the address names inside that entity.
    pub fn of<'b>(&mut self, address: &'b str) -> Result<(&mut EntityDef, &'b str)> {
        let owner = owner_of(address);
        if !self.indices.contains_key(owner) {
            let def = self.tree.get(owner).ok_or(NO_IDS)?;
            self.indices.insert(owner.into(), self.defs.len());
            self.defs.push((owner.into(), EntityDef::clone(def)));
        }
        Ok((&mut self.defs[self.indices[owner]].1, target_of(address)))
    }

    /// Sets a field of the entity itself.
    pub fn set(&mut self, address: &str, field: &str, value: Value) -> Result {
        let value = Field::find(EntityProps::schema(), field)?.coerce(value)?;
        let (def, target) = self.of(address)?;
        if target.is_empty() {
            store(&mut def.fields, field, Some(value));
        } else {
            set_override(def, target, None, field, Some(value));
        }
        Ok(())
    }

    pub fn into_edits(self) -> Vec<Edit> {
        self.defs.into_iter().map(|(id, def)| Edit::Replace(id, Arc::new(def))).collect()
    }
}

/// With no `value`, removes the override.
pub(super) fn set_override(
    def: &mut EntityDef,
    target: &str,
    component: Option<&Id>,
    field: &str,
    value: Option<Value>,
) {
    let offset = def.offset;
    let instance = def.differences();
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

/// The lists of components that the scene itself, and not a prefab, gives to an entity.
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

/// Returns false if the scene itself does not give the entity this component.
pub(super) fn remove_own_component(def: &mut EntityDef, target: &str, id: &Id) -> bool {
    let is_own = own_component(def, target, id).is_some();
    for list in own_lists(def, target) {
        list.retain(|component| component.id.as_ref() != Some(id));
    }
    is_own
}

/// Sets a property of a Script component, or with no `value` removes it.
pub(super) fn store_property(component: &mut ComponentDef, name: &str, value: Option<Value>) {
    let mut properties = match lookup(&component.fields, "properties") {
        Some(Value::Map(properties)) => properties.clone(),
        _ => Vec::new(),
    };
    store(&mut properties, name, value);
    store(&mut component.fields, "properties", Some(Value::Map(properties)));
}

/// Changes the entity references in one entity, but not in its children. One that is given no address is cleared.
pub(super) fn redirect_references(entity: &mut EntityDef, new_address: &mut dyn FnMut(&Id) -> Option<Id>) {
    let mut redirect = |reference: &EntityRef| match reference {
        EntityRef::Address(address) => new_address(address).map(EntityRef::Address),
        EntityRef::Live(_) => None,
    };
    let mut components: Vec<_> = entity.components.iter_mut().collect();
    if let Some(instance) = &mut entity.instance {
        for overridden in &mut instance.overrides {
            overridden.value.map_entities(&mut redirect);
        }
        components.extend(instance.added.iter_mut().flat_map(|addition| &mut addition.components));
    }
    for (_, value) in components.into_iter().flat_map(|component| &mut component.fields) {
        value.map_entities(&mut redirect);
    }
}
