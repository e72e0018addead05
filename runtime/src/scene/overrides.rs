//! Applies an instance's differences from its prefab or its model: overrides, additions and removals.

use super::expand::{Expansion, Scope};
use super::{Instance, Override, Planned, Removal};
use crate::base::{Code, Error, Problem, Result, refuse};
use crate::components::Component;
use crate::schema::{Id, Record, store};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// A list of components or properties is searched for each override only while it is shorter than this.
const LONG_LIST: usize = 32;

/// The instance whose differences are being applied.
#[derive(Clone, Copy)]
struct Subject<'a> {
    /// The index of its top entity in the blueprint.
    top: usize,
    /// The file that the differences are written in.
    scope: Scope<'a>,
    /// Makes the differences' targets into whole addresses.
    inside: Scope<'a>,
}

/// A difference that no longer fits the prefab or the model.
struct Orphan<'a> {
    offset: usize,
    target: &'a Id,
    error: Error,
}

/// Keeps many overrides of one entity from each searching all its components, or all of a script's properties.
#[derive(Default)]
struct LongLists {
    /// Each component's position by its id, for the entities that have many, by their indices.
    components: FxHashMap<usize, FxHashMap<Id, usize>>,
    /// The entity and the position of each Script that has had properties appended, which may repeat earlier ones.
    unmerged: FxHashSet<(usize, usize)>,
}

impl LongLists {
    fn component_index(&mut self, index: usize, entity: &Planned, id: &Id) -> Result<usize> {
        if entity.components.len() < LONG_LIST {
            return component_index(entity, id);
        }
        let positions = self.components.entry(index).or_insert_with(|| {
            // Of two components with one id, the first wins.
            let components = entity.components.iter().enumerate().rev();
            components.filter_map(|(position, component)| Some((component.id.clone()?, position))).collect()
        });
        positions.get(id).copied().ok_or_else(|| no_component(entity, id))
    }

    fn merge_properties(self, entities: &mut [Planned]) {
        for (index, position) in self.unmerged {
            if let Component::Script(script) = &mut entities[index].components[position].data {
                let merged: IndexMap<_, _> = script.properties.drain(..).collect();
                script.properties.extend(merged);
            }
        }
    }
}

impl Expansion<'_> {
    /// `address` is that of the instance's top entity, whose index is `top`.
    pub(super) fn apply_differences(
        &mut self,
        instance: &Instance,
        top: usize,
        scope: Scope,
        address: &str,
    ) -> Result<(), Problem> {
        let subject = Subject { top, scope, inside: Scope { prefix: address, ..scope } };
        let mut orphans = Vec::new();
        // These give a model the nodes and the components that the other differences may name. So they go first.
        let (sources, others): (Vec<_>, Vec<_>) =
            instance.overrides.iter().partition(|it| matches!(&*it.field, "source" | "lights" | "cameras"));
        self.apply_overrides(subject, sources, &mut orphans);
        for addition in &instance.added {
            let index = match self.find_target(subject, &addition.target) {
                Ok(index) => index,
                Err(error) => {
                    orphans.push(Orphan { offset: addition.offset, target: &addition.target, error });
                    continue;
                }
            };
            self.attach(index, &addition.components, scope);
            let base = subject.inside.address(&addition.target).trim_end_matches('/').into();
            self.expand_model(index, Some(&base)).map_err(|error| scope.problem(addition.offset, &error))?;
            for child in &addition.children {
                self.entity(child, Some(index), scope)?;
            }
        }
        self.apply_overrides(subject, others, &mut orphans);
        for removal in &instance.removed {
            if let Err(error) = self.apply_removal(subject, removal) {
                orphans.push(Orphan { offset: removal.offset, target: &removal.target, error });
            }
        }
        self.report_orphans(instance, subject, orphans);
        Ok(())
    }

    fn find_target(&self, subject: Subject, target: &Id) -> Result<usize> {
        if target.is_empty() {
            return Ok(subject.top);
        }
        match self.out.addresses.get(&subject.inside.address(target)) {
            Some(&index) => Ok(index),
            None => refuse!("there is no entity {target:?} in it"),
        }
    }

    fn apply_overrides<'a>(&mut self, subject: Subject, overrides: Vec<&'a Override>, orphans: &mut Vec<Orphan<'a>>) {
        let mut lists = LongLists::default();
        for it in overrides {
            if let Err(error) = self.apply_override(subject, it, &mut lists) {
                orphans.push(Orphan { offset: it.offset, target: &it.target, error });
            }
        }
        lists.merge_properties(&mut self.out.entities);
    }

    fn apply_override(&mut self, subject: Subject, it: &Override, lists: &mut LongLists) -> Result {
        let index = self.find_target(subject, &it.target)?;
        let entity = &mut self.out.entities[index];
        let value = subject.scope.value(&it.value);
        let Some(id) = &it.component else { return entity.props.set(&it.field, value) };
        let position = lists.component_index(index, entity, id)?;
        let component = &mut entity.components[position];
        match &mut component.data {
            Component::Script(script) if it.field != "enabled" => {
                if script.properties.len() < LONG_LIST {
                    store(&mut script.properties, &it.field, Some(value));
                } else {
                    script.properties.push((it.field.clone().into(), value));
                    lists.unmerged.insert((index, position));
                }
            }
            data => data.record_mut().set(&it.field, value)?,
        }
        if let Some(origin) = &mut component.origin {
            origin.add_override(&it.field, subject.scope.place(it.offset));
        }
        if matches!(component.data, Component::Model(_)) { self.expand_model(index, None) } else { Ok(()) }
    }

    fn apply_removal(&mut self, subject: Subject, removal: &Removal) -> Result {
        let index = self.find_target(subject, &removal.target)?;
        let entity = &mut self.out.entities[index];
        match &removal.component {
            Some(id) => {
                let removed = entity.components.remove(component_index(entity, id)?);
                entity.removed_components.push(removed);
            }
            None if index == subject.top => refuse!("an instance cannot remove its own top entity"),
            None => entity.removed = true,
        }
        self.expand_model(index, None)
    }

    fn report_orphans(&mut self, instance: &Instance, subject: Subject, orphans: Vec<Orphan>) {
        for Orphan { offset, target, error } in orphans {
            // A missing model has one message, and not one more for each of its nodes.
            if self.is_node_of_missing_model(&subject.inside.address(target)) {
                continue;
            }
            let original =
                if instance.prefab.is_empty() { "its model".to_owned() } else { format!("`{}`", instance.prefab) };
            let message =
                format!("this difference from {original} is kept but has no effect: {error}; correct it or delete it");
            self.out
                .problems
                .insert(subject.scope.place(offset).problem(Code::OrphanedOverride, message).into_warning());
        }
    }
}

fn component_index(entity: &Planned, id: &Id) -> Result<usize> {
    let position = entity.components.iter().position(|component| component.id.as_ref() == Some(id));
    position.ok_or_else(|| no_component(entity, id))
}

fn no_component(entity: &Planned, id: &Id) -> Error {
    Error::new(format!("`{}` has no component {id:?}", entity.props.name))
}
