//! Reading a prefab, and making one of an entity.

use super::entity_edits::{EntityEdits, redirect_references};
use super::tree::{GONE, owner_of, with_owner};
use super::{Edit, Scene, SceneDocument};
use crate::base::{FieldEdit, Selection};
use crate::documents::Action;
use crate::project::Catalog;
use cuelight_runtime::base::{Code, EntityKey, Error, Problem, ProjectPath, Result};
use cuelight_runtime::components::Component;
use cuelight_runtime::scene::{EntityDef, Instance, Library, SceneDef, new_id, write_scene};
use cuelight_runtime::schema::{EntityRef, Id, Value, store};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A prefab's text, and what it takes to turn the entity that it was made from into an instance.
pub struct NewPrefab {
    pub text: String,
    instance: EntityDef,
    addresses: AddressMap,
    /// References that lead out of the prefab, which only the instance can have.
    overrides: Vec<FieldEdit>,
}

/// How addresses change when entities go into a prefab.
struct AddressMap {
    /// The id of the original top entity, which the instance takes over.
    instance: Id,
    /// The id that the top entity has inside the prefab.
    top: Id,
    /// The ids of all the entities that go into the prefab.
    members: FxHashSet<Id>,
}

impl AddressMap {
    /// What the scene must call an entity from now on.
    fn in_scene(&self, old: &str) -> Id {
        let instance = &*self.instance;
        match owner_of(old) {
            _ if old == instance => old.into(),
            owner if owner == instance => format!("{instance}/{}", with_owner(old, &self.top)).into(),
            owner if self.members.contains(owner) => format!("{instance}/{old}").into(),
            _ => old.into(),
        }
    }

    /// What the prefab calls an entity, if that goes into it.
    fn in_prefab(&self, old: &Id) -> Option<Id> {
        match owner_of(old) {
            owner if owner == &*self.instance => Some(with_owner(old, &self.top)),
            owner if self.members.contains(owner) => Some(old.clone()),
            _ => None,
        }
    }
}

pub(super) fn instance_of(prefab: &ProjectPath) -> Option<Box<Instance>> {
    Some(Box::new(Instance { prefab: prefab.to_string(), ..Instance::default() }))
}

pub(super) fn read_prefab(library: &mut Library, path: &str) -> Result<Arc<SceneDef>> {
    let scene = library.scene(path).map_err(|error| {
        let problem = error.into_problem(|error| Problem::in_file(path, error));
        Error::coded(problem.code, problem.to_string())
    })?;
    match scene.entities.len() {
        1 => Ok(scene),
        count => Err(Error::coded(
            Code::InvalidPrefab,
            format!("`{path}` has {count} top-level entities, and a prefab has one; put them under one parent"),
        )),
    }
}

impl Scene {
    /// Refuses an entity that would make this scene contain itself.
    pub(super) fn check_cycles(&mut self, def: &EntityDef) -> Result {
        let problems = match self.preview.library.expand_entity(def, &self.tree.source) {
            Ok(blueprint) => Vec::from_iter(blueprint.problems),
            Err(problem) => vec![problem],
        };
        match problems.into_iter().find(|problem| problem.code == Code::PrefabCycle) {
            Some(cycle) => Err(Error::coded(cycle.code, cycle.message)),
            None => Ok(()),
        }
    }

    /// Works out the prefab that an entity would make, and changes nothing.
    pub fn plan_prefab(&self, id: &Id, path: &ProjectPath) -> Result<NewPrefab> {
        let not_own = "this is part of a prefab or a model already; choose one of the scene's own entities";
        let mut top = self.tree.assemble(id).ok_or(not_own)?;
        let key = self.key_of(id)?;
        let mut fields = vec![("name".into(), Value::Text(self.world()[key].name.to_string()))];
        let position = store(&mut top.fields, "position", None);
        store(&mut fields, "position", position);
        let instance = EntityDef { id: Some(id.clone()), fields, instance: instance_of(path), ..EntityDef::default() };

        let mut addresses = AddressMap { instance: id.clone(), top: new_id(), members: FxHashSet::default() };
        top.visit_subtree(&mut |entity| addresses.members.extend(entity.id.clone()));
        top.visit_subtree(&mut |entity| redirect_references(entity, &mut |address| addresses.in_prefab(address)));
        top.id = Some(addresses.top.clone());
        let text = write_scene(&SceneDef { entities: vec![top], ..SceneDef::default() });
        Ok(NewPrefab { text, instance, overrides: self.outward_references(key, &addresses), addresses })
    }

    /// An edit for each field under `top` that refers to an entity which stays outside the prefab.
    fn outward_references(&self, top: EntityKey, addresses: &AddressMap) -> Vec<FieldEdit> {
        let world = self.world();
        let mut edits = Vec::new();
        for key in world.subtree(top) {
            for (index, &component) in world[key].components().iter().enumerate() {
                let fields = match &world[component].data {
                    Component::Script(script) => script.properties.clone(),
                    other => other.record().values(),
                };
                for (name, mut value) in fields {
                    let mut leads_out = false;
                    value.map_entities(&mut |reference| {
                        let EntityRef::Address(address) = reference else { return None };
                        leads_out |= !addresses.members.contains(owner_of(address));
                        Some(EntityRef::Address(addresses.in_scene(address)))
                    });
                    if leads_out {
                        edits.push(FieldEdit::new(&addresses.in_scene(&world[key].id), Some(index), &name, value));
                    }
                }
            }
        }
        edits
    }
}

impl SceneDocument {
    /// Turns the entity that a prefab was planned from into an instance. The prefab's file must have been written.
    pub fn replace_with_instance(&mut self, new: &NewPrefab) -> Result {
        self.replace_subtree("Make prefab", new.instance.clone(), &|address| new.addresses.in_scene(address))?;
        self.set_fields(Action::continuing("Make prefab"), &new.overrides, &Catalog::default())
    }

    /// Puts `def` in place of the entity with its id and all under that, and redirects the rest of the scene's
    /// references with `new_address`.
    pub(super) fn replace_subtree(&mut self, label: &str, def: EntityDef, new_address: &dyn Fn(&str) -> Id) -> Result {
        let id = def.id.clone().unwrap_or_default();
        let slot = self.tree.slot_of(&id).ok_or(GONE)?;
        let top = self.key_of(&id)?;
        let world = self.world();
        let mut changed = EntityEdits::new(self);
        for key in world.all().filter(|&key| world.lineage(key).all(|ancestor| ancestor != top)) {
            let Some(other) = self.tree.get(&world[key].id) else { continue };
            let mut other = EntityDef::clone(other);
            let mut is_affected = false;
            redirect_references(&mut other, &mut |old| {
                let new = new_address(old);
                is_affected |= new != *old;
                Some(new)
            });
            if is_affected {
                *changed.of(&world[key].id)?.0 = other;
            }
        }
        let mut edits = vec![Edit::Remove(id.clone()), Edit::Insert(slot, def)];
        edits.extend(changed.into_edits());
        self.commit_edits(label, edits)?;
        self.select(Selection::of(&id));
        Ok(())
    }
}
