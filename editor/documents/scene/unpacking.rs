//! Turning a prefab instance into the scene's own entities.

use super::SceneDocument;
use super::entity_edits::{own_component, redirect_references, remove_own_component, set_override, store_property};
use super::prefabs::read_prefab;
use super::tree::{addition_to, owner_of, target_of, with_owner};
use cuelight_runtime::base::Result;
use cuelight_runtime::components::{ComponentInfo, EntityProps};
use cuelight_runtime::scene::{Addition, EntityDef, Instance, Override, Removal, SceneDef, new_id};
use cuelight_runtime::schema::{Field, Id, store};
use rustc_hash::{FxHashMap, FxHashSet};

impl SceneDocument {
    /// Prefabs inside the instance stay instances.
    pub fn unpack(&mut self, id: &Id) -> Result {
        let instance = self.tree.assemble(id).filter(|def| def.prefab().is_some());
        let mut old = instance.ok_or("this is not the top of a prefab instance; select that")?;
        let mut prefab =
            SceneDef::clone(&*read_prefab(&mut self.content.preview.library, old.prefab().unwrap_or_default())?);
        prefab.add_missing_ids();
        let mut top = prefab.entities.remove(0);
        let new_ids = renew_ids(&mut top, id);
        // A target that the prefab lacks may be a node of the instance's own model, or a difference to be kept.
        let from_prefab = |target: &str| match new_ids.get(owner_of(target)) {
            Some(owner) => with_owner(target, owner),
            None => format!("{id}/{target}").trim_end_matches('/').into(),
        };
        let from_scene = |address: &str| match address.split_once('/') {
            Some((owner, target)) if owner == &**id => from_prefab(target),
            _ => address.into(),
        };
        top.visit_subtree(&mut |entity| redirect_references(entity, &mut |address| Some(from_prefab(address))));
        old.visit_subtree(&mut |entity| redirect_references(entity, &mut |address| Some(from_scene(address))));
        top.components.append(&mut old.components);
        apply_differences(&mut top, *old.instance.take().unwrap_or_default(), &from_prefab);
        for (name, value) in old.fields {
            store(&mut top.fields, &name, Some(value));
        }
        top.children.append(&mut old.children);
        self.replace_subtree("Unpack prefab", top, &from_scene)
    }
}

/// Gives `top` the id `top_id` and every entity under it a new one. Returns the new ids by the old.
fn renew_ids(top: &mut EntityDef, top_id: &Id) -> FxHashMap<Id, Id> {
    let mut new_ids = FxHashMap::default();
    top.visit_subtree(&mut |entity| {
        let new = if new_ids.is_empty() { top_id.clone() } else { new_id() };
        if let Some(old) = entity.id.replace(new.clone()) {
            new_ids.insert(old, new);
        }
    });
    new_ids
}

/// Calls `change` with the entity under `top` that owns an address, and with the address's target inside that entity.
fn at_address(top: &mut EntityDef, address: &str, mut change: impl FnMut(&mut EntityDef, &str)) {
    top.visit_subtree(&mut |entity| {
        if entity.id.as_deref() == Some(owner_of(address)) {
            change(entity, target_of(address));
        }
    });
}

/// Makes an instance's differences part of a copy of its prefab.
fn apply_differences(top: &mut EntityDef, differences: Instance, address_of: &dyn Fn(&str) -> Id) {
    for mut addition in differences.added {
        at_address(top, &address_of(&addition.target), |entity, target| apply_addition(entity, target, &mut addition));
    }
    for overridden in &differences.overrides {
        at_address(top, &address_of(&overridden.target), |entity, target| apply_override(entity, target, overridden));
    }
    let mut removed = FxHashSet::default();
    for removal in &differences.removed {
        at_address(top, &address_of(&removal.target), |entity, target| {
            if removal.component.is_none() && target.is_empty() {
                removed.extend(entity.id.clone());
                return;
            }
            let was_own = removal.component.as_ref().is_some_and(|id| remove_own_component(entity, target, id));
            if !was_own {
                entity.differences().removed.push(Removal { target: target.into(), ..removal.clone() });
            }
        });
    }
    top.visit_subtree(&mut |entity| {
        let added = entity.instance.iter_mut().flat_map(|it| &mut it.added).map(|addition| &mut addition.children);
        for children in added.chain([&mut entity.children]) {
            children.retain(|child| child.id.as_ref().is_none_or(|id| !removed.contains(id)));
        }
    });
}

fn apply_addition(entity: &mut EntityDef, target: &str, addition: &mut Addition) {
    if target.is_empty() {
        entity.components.append(&mut addition.components);
        entity.children.append(&mut addition.children);
    } else {
        let inner = addition_to(entity, target);
        inner.components.append(&mut addition.components);
        inner.children.append(&mut addition.children);
    }
}

/// An override stays an override if its target is inside a nested instance, or if its field refuses its value. The
/// latter is then still reported as a problem.
fn apply_override(entity: &mut EntityDef, target: &str, overridden: &Override) {
    let Override { component, field, value, .. } = overridden;
    let coerced = |fields: &[Field]| Field::find(fields, field).and_then(|field| field.coerce(value.clone())).ok();
    if component.is_none()
        && target.is_empty()
        && let Some(value) = coerced(EntityProps::schema())
    {
        store(&mut entity.fields, field, Some(value));
        return;
    }
    if let Some(own) = component.as_ref().and_then(|id| own_component(entity, target, id)) {
        if own.kind == "Script" && field != "enabled" {
            return store_property(own, field, Some(value.clone()));
        }
        if let Some(value) = ComponentInfo::find(&own.kind).and_then(|info| coerced((info.fields)())) {
            store(&mut own.fields, field, Some(value));
            return;
        }
    }
    set_override(entity, target, component.as_ref(), field, Some(value.clone()));
}
