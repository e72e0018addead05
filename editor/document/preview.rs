//! The world that a document describes, kept up to date edit by edit.

use super::tree::{Edit, Slot, Tree};
use crate::stage::{Part, Stage};
use cuelight_runtime::art::Art;
use cuelight_runtime::components::Component;
use cuelight_runtime::format::{Blueprint, Instance, Library, Planned};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use rustc_hash::FxHashMap;

pub(super) struct Preview {
    pub stage: Stage,
    pub library: Library,
    /// Missing prefabs, unknown components and overrides that have lost their targets.
    pub faults: FxHashMap<Id, Vec<String>>,
    /// For each instance, what those of its differences' targets that exist have turned out to be.
    pub targets: FxHashMap<Id, FxHashMap<Id, Target>>,
    /// The prefabs that the library has from other tabs, each with the state of its history.
    pub borrowed: FxHashMap<String, u64>,
    /// The entities of each instance or model, as its file gives them.
    parts: FxHashMap<Id, Vec<Option<EntityKey>>>,
}

pub(super) struct Target {
    pub address: Id,
    pub name: String,
    /// Ids and kinds.
    pub components: Vec<(Id, &'static str)>,
}

fn targets_of(id: &Id, instance: &Instance, blueprint: &Blueprint) -> FxHashMap<Id, Target> {
    let all = instance
        .overrides
        .iter()
        .map(|it| &it.target)
        .chain(instance.added.iter().map(|it| &it.target))
        .chain(instance.removed.iter().map(|it| &it.target));
    let resolve = |target: &Id| {
        let planned = &blueprint.entities[*blueprint.addresses.get(format!("{id}/{target}").trim_end_matches('/'))?];
        let components = planned.components.iter().filter_map(|it| Some((it.id.clone()?, it.data.kind()))).collect();
        Some((
            target.clone(),
            Target { address: planned.address.clone()?, name: planned.props.name.clone(), components },
        ))
    };
    all.filter_map(resolve).collect()
}

fn parts_of(planned: Planned) -> Vec<Part> {
    planned.components.into_iter().map(|it| Part { id: it.id, data: it.data, destroyed: false }).collect()
}

/// Which of a blueprint's entities are left after its removals.
fn presence(blueprint: &Blueprint) -> Vec<bool> {
    let mut present = Vec::new();
    for planned in &blueprint.entities {
        present.push(!planned.removed && planned.parent.is_none_or(|parent| present[parent]));
    }
    present
}

fn has_parts(tree: &Tree, id: &str, blueprint: &Blueprint) -> bool {
    let mut own = blueprint.entities.iter().take(1).flat_map(|it| &it.components);
    tree.get(id).is_some_and(|def| def.prefab().is_some()) || own.any(|it| matches!(it.data, Component::Model(_)))
}

impl Preview {
    pub fn new(art: Art) -> Self {
        Self {
            stage: Stage::default(),
            library: Library::new(art),
            faults: Default::default(),
            parts: Default::default(),
            targets: Default::default(),
            borrowed: Default::default(),
        }
    }

    pub fn has_instances(&self) -> bool {
        !self.parts.is_empty()
    }

    pub fn rebuild(&mut self, tree: &Tree) {
        (self.stage, self.faults, self.parts, self.targets) = Default::default();
        let top = self.stage.world.scene;
        tree.children("").iter().for_each(|id| _ = self.build(tree, id, top));
    }

    /// Catches up with one edit, given its inverse. Gives nothing if only a rebuild can.
    pub fn follow(&mut self, tree: &Tree, inverse: &Edit) -> Option<()> {
        match inverse {
            Edit::Remove(id) => {
                let (parent, next) = self.keys_of(&tree.slot_of(id)?)?;
                let key = self.build(tree, id, parent)?;
                self.stage.world.put_before(key, parent, next);
            }
            Edit::Insert(_, def) => self.stage.remove_subtree(self.stage.world.by_id(def.id.as_ref()?)?),
            Edit::Move(id, _) => {
                let (key, (parent, next)) = (self.stage.world.by_id(id)?, self.keys_of(&tree.slot_of(id)?)?);
                self.stage.world.put_before(key, parent, next);
            }
            Edit::Replace(id, _) => self.refresh(tree, id)?,
            Edit::Reset(_) => return None,
        }
        Some(())
    }

    fn keys_of(&self, slot: &Slot) -> Option<(EntityKey, Option<EntityKey>)> {
        let world = &self.stage.world;
        let parent = if slot.parent.is_empty() { world.scene } else { world.by_id(&slot.parent)? };
        Some((parent, slot.before.as_ref().and_then(|id| world.by_id(id))))
    }

    fn expand(&mut self, tree: &Tree, id: &Id) -> Option<Blueprint> {
        let mut blueprint =
            self.library.expand_entity(tree.get(id)?, &tree.source).unwrap_or_else(|problem| Blueprint {
                entities: vec![Planned { address: Some(id.clone()), ..Planned::default() }],
                problems: vec![problem],
                ..Blueprint::default()
            });
        self.faults.remove(id);
        self.targets.extend(tree.get(id)?.instance.as_ref().map(|it| (id.clone(), targets_of(id, it, &blueprint))));
        // Each entity shows those of its own art.
        let components = blueprint.entities.iter().flat_map(|it| &it.components);
        let of_art: Vec<_> = components.flat_map(|it| self.library.art.problems_of(&it.data)).collect();
        blueprint.problems.retain(|problem| !of_art.contains(problem));
        if !blueprint.problems.is_empty() {
            let describe = |it: &cuelight_runtime::problem::Problem| match it.file == tree.source.path {
                true => it.message.clone(),
                false => format!("{}: {}", it.place(), it.message),
            };
            self.faults.insert(id.clone(), blueprint.problems.iter().map(describe).collect());
        }
        Some(blueprint)
    }

    fn build(&mut self, tree: &Tree, id: &Id, parent: EntityKey) -> Option<EntityKey> {
        let blueprint = self.expand(tree, id)?;
        let (mut keys, has_parts): (Vec<Option<EntityKey>>, _) = (Vec::new(), has_parts(tree, id, &blueprint));
        for planned in blueprint.entities {
            let parent = planned.parent.map_or(Some(parent), |index| keys[index]).filter(|_| !planned.removed);
            let key = parent.map(|parent| self.stage.world.create(parent, planned.address.clone(), &planned.props));
            if let Some(key) = key {
                self.stage.set_parts(key, parts_of(planned));
            }
            keys.push(key);
        }
        for (address, children) in tree.grafts(id) {
            let parent = blueprint.addresses.get(address.trim_end_matches('/')).and_then(|&index| keys[index]);
            parent.into_iter().for_each(|parent| children.iter().for_each(|child| _ = self.build(tree, child, parent)));
        }
        let top = (*keys.first()?)?;
        tree.children(id).iter().for_each(|child| _ = self.build(tree, child, top));
        _ = if has_parts { self.parts.insert(id.clone(), keys) } else { self.parts.remove(id) };
        Some(top)
    }

    fn refresh(&mut self, tree: &Tree, id: &Id) -> Option<()> {
        let (top, blueprint) = (self.stage.world.by_id(id)?, self.expand(tree, id)?);
        let keys = self.parts.get(id).cloned().unwrap_or_else(|| vec![Some(top)]);
        let is_same = |(key, planned): (&Option<EntityKey>, &Planned)| {
            let (world, parent) = (&self.stage.world, planned.parent.and_then(|index| keys[index]));
            key.is_none_or(|key| {
                planned.address.as_ref().is_none_or(|it| *it == world[key].id)
                    && (parent.is_none() || world.parent(key) == parent)
            })
        };
        if keys.iter().map(Option::is_some).eq(presence(&blueprint))
            && keys.iter().zip(&blueprint.entities).all(is_same)
            && has_parts(tree, id, &blueprint) == self.parts.contains_key(id)
        {
            for (key, planned) in keys.into_iter().zip(blueprint.entities).filter_map(|(key, it)| Some((key?, it))) {
                self.stage.set_props(key, &planned.props);
                self.stage.set_parts(key, parts_of(planned));
            }
            return Some(());
        }
        let (parent, next) = (self.stage.world.parent(top)?, self.stage.world.next_sibling(top));
        self.stage.remove_subtree(top);
        let top = self.build(tree, id, parent)?;
        self.stage.world.put_before(top, parent, next);
        Some(())
    }
}
