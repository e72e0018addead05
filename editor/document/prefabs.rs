//! Placing, making and unpacking prefab instances.

use super::fields::{Drafts, component_def, own_component, set_override, store_property};
use super::structure::redirect_references;
use super::tree::{addition_to, owner_of};
use super::{Destination, Document, Edit, Selection, tidy};
use crate::assets::{AssetKind, title_of};
use crate::catalog::Catalog;
use crate::field_edit::FieldEdit;
use cuelight_runtime::Result;
use cuelight_runtime::components::{Component, ComponentInfo, Model};
use cuelight_runtime::format::{CYCLE, EntityDef, Instance, Override, Removal, SceneDef, new_id, write_scene};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::problem::Problem;
use cuelight_runtime::schema::{EntityRef, Field, Id, Value, store};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A prefab's text, and what turns its original into an instance.
pub struct NewPrefab {
    pub text: String,
    instance: EntityDef,
    /// The ids that go into the prefab, and the one that its top entity has there.
    inner: FxHashSet<Id>,
    top: Id,
    /// References out of the prefab, which only the instance can have.
    overrides: Vec<FieldEdit>,
}

impl NewPrefab {
    /// What the scene must call an entity from now on.
    fn address(&self, old: &str) -> Id {
        let id = self.instance.id.as_deref().unwrap_or_default();
        match owner_of(old) {
            _ if old == id => old.into(),
            owner if owner == id => format!("{id}/{}{}", self.top, &old[id.len()..]).into(),
            owner if self.inner.contains(owner) => format!("{id}/{old}").into(),
            _ => old.into(),
        }
    }
}

fn with_owner(address: &str, owner: &str) -> Id {
    format!("{owner}{}", &address[owner_of(address).len()..]).into()
}

fn instance_of(prefab: &str) -> Option<Box<Instance>> {
    Some(Box::new(Instance { prefab: prefab.into(), ..Instance::default() }))
}

impl Document {
    pub(super) fn read_prefab(&mut self, path: &str) -> Result<Arc<SceneDef>> {
        let scene = self
            .preview
            .library
            .scene(path, |error| Problem::error(path, error))
            .map_err(|problem| problem.to_string())?;
        match scene.entities.len() {
            1 => Ok(scene),
            count => {
                Err(format!("`{path}` has {count} top-level entities, and a prefab has one; put them under one parent")
                    .into())
            }
        }
    }

    pub(super) fn check_cycles(&mut self, def: &EntityDef) -> Result {
        let problems = self
            .preview
            .library
            .expand_entity(def, &self.tree.source)
            .map_or_else(|problem| vec![problem], |it| it.problems);
        problems
            .into_iter()
            .find(|it| it.message.starts_with(CYCLE))
            .map_or(Ok(()), |it| Err(it.message.split(';').next().unwrap_or_default().into()))
    }

    /// Adds a prefab or a model. `position` is in the world.
    pub fn place(&mut self, path: &str, destination: &Destination, position: Vec3) -> Result {
        let (mut def, mut name) = (EntityDef::default(), title_of(path));
        if AssetKind::of(path) == AssetKind::Model {
            def.components.push(component_def(&Component::Model(Model { source: path.into(), ..Model::default() })));
        } else if AssetKind::of(path) != AssetKind::Scene {
            return Err(format!("`{path}` is not a model or a prefab; drop it on an entity").into());
        } else {
            def.instance = instance_of(path);
            self.check_cycles(&def)?;
            name = self.read_prefab(path)?.entities[0].name();
        }
        self.insert_new(def, &name, destination, position).map(drop)
    }

    pub fn plan_prefab(&self, id: &Id, path: &str) -> Result<NewPrefab> {
        let mut top = self
            .tree
            .assemble(id)
            .ok_or("this is part of a prefab or a model already; choose one of the scene's own entities")?;
        let mut fields = vec![("name".into(), Value::Text(self.world()[self.key_of(id)?].name.to_string()))];
        fields.extend(store(&mut top.fields, "position", None).map(|it| ("position".into(), it)));
        let instance = EntityDef { id: Some(id.clone()), fields, instance: instance_of(path), ..EntityDef::default() };
        let mut new = NewPrefab {
            text: String::new(),
            instance,
            inner: FxHashSet::default(),
            top: new_id(),
            overrides: Vec::new(),
        };
        top.for_each(&mut |entity| new.inner.extend(entity.id.clone()));
        top.for_each(&mut |entity| {
            redirect_references(entity, &mut |address| match owner_of(address) {
                owner if *owner == **id => Some(with_owner(address, &new.top)),
                owner => new.inner.contains(owner).then(|| address.clone()),
            })
        });
        top.id = Some(new.top.clone());
        new.text = write_scene(&SceneDef { entities: vec![top], ..SceneDef::default() });
        let world = self.world();
        for key in world.subtree(self.key_of(id)?) {
            for (index, &component) in world[key].components().iter().enumerate() {
                let data = &world[component].data;
                for (name, mut value) in
                    if let Component::Script(it) = data { it.properties.clone() } else { data.record().values() }
                {
                    let mut leads_out = false;
                    value.map_entities(&mut |reference| {
                        let EntityRef::Address(address) = reference else { return None };
                        leads_out |= !new.inner.contains(owner_of(address));
                        Some(EntityRef::Address(new.address(address)))
                    });
                    new.overrides.extend(
                        leads_out.then(|| FieldEdit::new(&new.address(&world[key].id), Some(index), &name, value)),
                    );
                }
            }
        }
        Ok(new)
    }

    /// The prefab's file must have been written.
    pub fn replace_with_instance(&mut self, new: &NewPrefab) -> Result {
        self.swap("Make prefab", new.instance.clone(), &|address| new.address(address))?;
        self.set_fields("Make prefab", &new.overrides, &Catalog::default())
    }

    /// Replaces an entity and all under it, and makes the rest of the scene refer to the new addresses.
    fn swap(&mut self, label: &str, def: EntityDef, address: &dyn Fn(&str) -> Id) -> Result {
        let id = def.id.clone().unwrap_or_default();
        let (slot, top) = (self.tree.slot_of(&id).ok_or("that entity is no longer in the scene")?, self.key_of(&id)?);
        let (mut drafts, world) = (Drafts::new(self), self.world());
        for key in world.all().filter(|&key| world.lineage(key).all(|it| it != top)) {
            let Some(mut other) = self.tree.get(&world[key].id).map(|it| EntityDef::clone(it)) else { continue };
            let mut is_affected = false;
            redirect_references(&mut other, &mut |old| Some(address(old)).inspect(|new| is_affected |= new != old));
            if is_affected {
                *drafts.of(&world[key].id)?.0 = other;
            }
        }
        self.commit(
            label,
            [Edit::Remove(id.clone()), Edit::Insert(slot, def)].into_iter().chain(drafts.into_edits()).collect(),
        )?;
        self.selection = Selection::of(&id);
        Ok(())
    }

    /// Makes an instance into the scene's own entities. Prefabs inside it stay instances.
    pub fn unpack(&mut self, id: &Id) -> Result {
        let mut old = self
            .tree
            .assemble(id)
            .filter(|it| it.prefab().is_some())
            .ok_or("this is not the top of a prefab instance; select that")?;
        let mut prefab = SceneDef::clone(&*self.read_prefab(old.prefab().unwrap_or_default())?);
        prefab.add_missing_ids();
        let (mut top, mut fresh) = (prefab.entities.remove(0), FxHashMap::<Id, Id>::default());
        top.for_each(&mut |entity| {
            let new = if fresh.is_empty() { id.clone() } else { new_id() };
            fresh.extend(entity.id.replace(new.clone()).map(|old| (old, new)));
        });
        // What the prefab does not have may be a node of the instance's own model, or a difference to be kept.
        let inside = |target: &str| {
            fresh
                .get(owner_of(target))
                .map_or_else(|| format!("{id}/{target}").trim_end_matches('/').into(), |new| with_owner(target, new))
        };
        let outside = |address: &str| {
            address.strip_prefix(&**id).and_then(|it| it.strip_prefix('/')).map_or_else(|| address.into(), inside)
        };
        top.for_each(&mut |entity| redirect_references(entity, &mut |address| Some(inside(address))));
        old.for_each(&mut |entity| redirect_references(entity, &mut |address| Some(outside(address))));
        top.components.append(&mut old.components);
        absorb(&mut top, *old.instance.take().unwrap_or_default(), &inside);
        old.fields.into_iter().for_each(|(name, value)| _ = store(&mut top.fields, &name, Some(value)));
        top.children.append(&mut old.children);
        self.swap("Unpack prefab", top, &outside)
    }

    /// A new entity of the scene's own, named so that no sibling has its name.
    pub(super) fn insert_new(
        &mut self,
        mut def: EntityDef,
        name: &str,
        destination: &Destination,
        position: Vec3,
    ) -> Result<Id> {
        let (slot, id) = (self.slot(destination)?, new_id());
        let to_parent = self.world().by_id(&slot.parent).map(|parent| self.world().matrix(parent).inverse());
        let position = Some(to_parent.map_or(position, |it| it.transform_point3(position))).filter(|it| it.is_finite());
        store(&mut def.fields, "name", Some(Value::Text(self.free_names(&slot.parent, &[name.into()]).concat())));
        store(&mut def.fields, "position", Some(Value::Vector(tidy(position.unwrap_or_default()))));
        self.commit(&format!("Add {name}"), vec![Edit::Insert(slot, EntityDef { id: Some(id.clone()), ..def })])?;
        self.selection = Selection::of(&id);
        Ok(id)
    }
}

/// Makes an instance's differences part of a copy of its prefab.
fn absorb(top: &mut EntityDef, differences: Instance, address_of: &dyn Fn(&str) -> Id) {
    let mut at = |target: &str, change: &mut dyn FnMut(&mut EntityDef, &str)| {
        let address = address_of(target);
        let (owner, rest) = address.split_once('/').unwrap_or((&address, ""));
        top.for_each(&mut |entity| {
            if entity.id.as_deref() == Some(owner) {
                change(entity, rest)
            }
        });
    };
    for mut addition in differences.added {
        at(&addition.target, &mut |entity, rest| {
            let (components, children) = if rest.is_empty() {
                (&mut entity.components, &mut entity.children)
            } else {
                let it = addition_to(entity, rest);
                (&mut it.components, &mut it.children)
            };
            components.append(&mut addition.components);
            children.append(&mut addition.children);
        });
    }
    differences.overrides.iter().for_each(|it| at(&it.target, &mut |entity, rest| absorb_override(entity, rest, it)));
    let mut gone = FxHashSet::default();
    for Removal { target, component, offset } in differences.removed {
        at(&target, &mut |entity, rest| match &component {
            None if rest.is_empty() => gone.extend(entity.id.clone()),
            Some(id) if own_component(entity, rest, id).is_some() => {
                super::fields::own_lists(entity, rest).for_each(|list| list.retain(|it| it.id != component))
            }
            _ => {
                entity.differences().removed.push(Removal { offset, target: rest.into(), component: component.clone() })
            }
        });
    }
    top.for_each(&mut |entity| {
        let added = entity.instance.iter_mut().flat_map(|it| &mut it.added).map(|it| &mut it.children);
        added
            .chain([&mut entity.children])
            .for_each(|list| list.retain(|it| it.id.as_ref().is_none_or(|id| !gone.contains(id))));
    });
}

/// A value that its field refuses stays an override, and is reported as one.
fn absorb_override(entity: &mut EntityDef, rest: &str, it: &Override) {
    let checked =
        |fields: &[Field]| Field::find(fields, &it.field).and_then(|field| field.coerce(it.value.clone())).ok();
    match it.component.as_ref().map(|id| own_component(entity, rest, id)) {
        None if let Some(value) =
            checked(cuelight_runtime::components::EntityProps::schema()).filter(|_| rest.is_empty()) =>
        {
            _ = store(&mut entity.fields, &it.field, Some(value))
        }
        Some(Some(own)) if own.kind == "Script" && it.field != "enabled" => {
            store_property(own, &it.field, Some(it.value.clone()))
        }
        Some(Some(own))
            if let Some(value) = ComponentInfo::find(&own.kind).and_then(|info| checked((info.fields)())) =>
        {
            _ = store(&mut own.fields, &it.field, Some(value))
        }
        _ => set_override(entity, rest, it.component.as_ref(), &it.field, Some(it.value.clone())),
    }
}
