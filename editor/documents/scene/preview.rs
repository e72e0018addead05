//! The world that a scene describes, kept up to date edit by edit.

use super::animators::Covered;
use super::tree::{Edit, Slot, Tree};
use crate::base::{ComponentState, EditorWorld};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{EntityKey, Problem, ProjectPath};
use cuelight_runtime::components::Component;
use cuelight_runtime::scene::{Blueprint, Instance, Library, Planned};
use cuelight_runtime::schema::Id;
use rustc_hash::FxHashMap;

pub(super) struct Preview {
    pub shown: EditorWorld,
    pub library: Library,
    pub covered: Covered,
    /// What went wrong in expanding each entity, such as a missing prefab or an override that has lost its target.
    pub problems: FxHashMap<Id, Vec<Problem>>,
    /// For each instance, the entities that its differences' targets lead to. A target that leads nowhere is left out.
    pub targets: FxHashMap<Id, FxHashMap<Id, ResolvedTarget>>,
    /// The prefabs that the library has from other tabs and not from their files, each with the state of its history.
    pub unsaved_prefabs: FxHashMap<ProjectPath, u64>,
    /// The entities of each instance or model, in the order of its blueprint. One that is removed has no key.
    parts: FxHashMap<Id, Vec<Option<EntityKey>>>,
}

pub(super) struct ResolvedTarget {
    pub address: Id,
    pub name: String,
    /// The id and the title of each component, those that the instance removes included.
    pub components: Vec<(Id, String)>,
}

/// A script's file name, or else the component's kind.
fn title_of(component: &Component) -> String {
    match component {
        Component::Script(script) if !script.label().is_empty() => script.label().rsplit('/').take(1).collect(),
        other => other.kind().to_owned(),
    }
}

fn targets_of(id: &Id, instance: &Instance, blueprint: &Blueprint) -> FxHashMap<Id, ResolvedTarget> {
    let all = instance
        .overrides
        .iter()
        .map(|it| &it.target)
        .chain(instance.added.iter().map(|it| &it.target))
        .chain(instance.removed.iter().map(|it| &it.target));
    let resolve = |target: &Id| {
        let planned = &blueprint.entities[*blueprint.addresses.get(format!("{id}/{target}").trim_end_matches('/'))?];
        let components = planned.components.iter().chain(&planned.removed_components);
        let components = components.filter_map(|it| Some((it.id.clone()?, title_of(&it.data)))).collect();
        Some((
            target.clone(),
            ResolvedTarget { address: planned.address.clone()?, name: planned.props.name.clone(), components },
        ))
    };
    all.filter_map(resolve).collect()
}

fn components_of(planned: Planned) -> Vec<ComponentState> {
    planned
        .components
        .into_iter()
        .map(|it| ComponentState { id: it.id, data: it.data, origin: it.origin, destroyed: false })
        .collect()
}

/// Which of a blueprint's entities are left after its removals.
fn presence(blueprint: &Blueprint) -> Vec<bool> {
    let mut present = Vec::new();
    for planned in &blueprint.entities {
        present.push(!planned.removed && planned.parent.is_none_or(|parent| present[parent]));
    }
    present
}

/// Whether an entity is an instance or has a model, and so may expand into several.
fn has_parts(tree: &Tree, id: &str, blueprint: &Blueprint) -> bool {
    let mut own = blueprint.entities.iter().take(1).flat_map(|it| &it.components);
    tree.get(id).is_some_and(|def| def.prefab().is_some()) || own.any(|it| matches!(it.data, Component::Model(_)))
}

impl Preview {
    pub fn new(assets: Assets) -> Self {
        Self {
            shown: EditorWorld::default(),
            library: Library::new(assets),
            covered: Covered::default(),
            problems: Default::default(),
            parts: Default::default(),
            targets: Default::default(),
            unsaved_prefabs: Default::default(),
        }
    }

    pub fn has_instances(&self) -> bool {
        !self.parts.is_empty()
    }

    pub fn rebuild(&mut self, tree: &Tree) {
        self.shown = EditorWorld::default();
        self.covered = Covered::default();
        self.problems.clear();
        self.parts.clear();
        self.targets.clear();
        let top = self.shown.world.scene;
        for id in tree.children("") {
            self.build(tree, id, top);
        }
    }

    /// Catches up with one edit, given its inverse. Gives `None` if that takes a rebuild.
    pub fn follow(&mut self, tree: &Tree, inverse: &Edit) -> Option<()> {
        match inverse {
            Edit::Remove(id) => {
                let (parent, next) = self.keys_of(&tree.slot_of(id)?)?;
                let key = self.build(tree, id, parent)?;
                self.shown.world.put_before(key, parent, next);
            }
            Edit::Insert(_, def) => self.shown.remove_subtree(self.shown.world.by_id(def.id.as_ref()?)?),
            Edit::Move(id, _) => {
                let key = self.shown.world.by_id(id)?;
                let (parent, next) = self.keys_of(&tree.slot_of(id)?)?;
                self.shown.world.put_before(key, parent, next);
            }
            Edit::Replace(id, _) => self.refresh(tree, id)?,
            Edit::Reset(_) => return None,
        }
        Some(())
    }

    /// A slot's parent and next sibling in the world.
    fn keys_of(&self, slot: &Slot) -> Option<(EntityKey, Option<EntityKey>)> {
        let world = &self.shown.world;
        let parent = if slot.parent.is_empty() { world.scene } else { world.by_id(&slot.parent)? };
        Some((parent, slot.before.as_ref().and_then(|id| world.by_id(id))))
    }

    fn expand(&mut self, tree: &Tree, id: &Id) -> Option<Blueprint> {
        let blueprint = self.library.expand_entity(tree.get(id)?, &tree.source).unwrap_or_else(|problem| Blueprint {
            entities: vec![Planned { address: Some(id.clone()), ..Planned::default() }],
            problems: [problem].into_iter().collect(),
            ..Blueprint::default()
        });
        self.problems.remove(id);
        if let Some(instance) = &tree.get(id)?.instance {
            self.targets.insert(id.clone(), targets_of(id, instance, &blueprint));
        }

        if !blueprint.problems.is_empty() {
            self.problems.insert(id.clone(), blueprint.problems.iter().cloned().collect());
        }
        Some(blueprint)
    }

    fn build(&mut self, tree: &Tree, id: &Id, parent: EntityKey) -> Option<EntityKey> {
        let blueprint = self.expand(tree, id)?;
        let has_parts = has_parts(tree, id, &blueprint);
        let mut keys: Vec<Option<EntityKey>> = Vec::new();
        for planned in blueprint.entities {
            let parent = planned.parent.map_or(Some(parent), |index| keys[index]);
            if let Some(parent) = parent
                && !planned.removed
            {
                let key = self.shown.world.create(parent, planned.address.clone(), &planned.props);
                self.shown.set_components(key, components_of(planned));
                keys.push(Some(key));
            } else {
                keys.push(None);
            }
        }
        for (address, children) in tree.added_children(id) {
            let parent = blueprint.addresses.get(address.trim_end_matches('/')).and_then(|&index| keys[index]);
            let Some(parent) = parent else { continue };
            for child in children {
                self.build(tree, child, parent);
            }
        }
        let top = (*keys.first()?)?;
        for child in tree.children(id) {
            self.build(tree, child, top);
        }
        if has_parts {
            self.parts.insert(id.clone(), keys);
        } else {
            self.parts.remove(id);
        }
        Some(top)
    }

    /// Updates an entity in place, or builds it again if its instance or model has changed shape.
    fn refresh(&mut self, tree: &Tree, id: &Id) -> Option<()> {
        let top = self.shown.world.by_id(id)?;
        let blueprint = self.expand(tree, id)?;
        let keys = self.parts.get(id).cloned().unwrap_or_else(|| vec![Some(top)]);
        let is_same = |(key, planned): (&Option<EntityKey>, &Planned)| {
            let world = &self.shown.world;
            let parent = planned.parent.and_then(|index| keys[index]);
            key.is_none_or(|key| {
                planned.address.as_ref().is_none_or(|it| *it == world[key].id)
                    && (parent.is_none() || world.parent(key) == parent)
            })
        };
        if keys.iter().map(Option::is_some).eq(presence(&blueprint))
            && keys.iter().zip(&blueprint.entities).all(is_same)
            && has_parts(tree, id, &blueprint) == self.parts.contains_key(id)
        {
            for (key, planned) in keys.into_iter().zip(blueprint.entities) {
                let Some(key) = key else { continue };
                self.shown.set_props(key, &planned.props);
                self.shown.set_components(key, components_of(planned));
            }
            return Some(());
        }
        let parent = self.shown.world.parent(top)?;
        let next = self.shown.world.next_sibling(top);
        self.shown.remove_subtree(top);
        let top = self.build(tree, id, parent)?;
        self.shown.world.put_before(top, parent, next);
        Some(())
    }
}
