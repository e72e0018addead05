//! Applies an instance's differences from its prefab or its model: overrides, additions and removals.

use super::expand::{Expansion, Scope};
use super::{Instance, Override, Planned, Removal};
use crate::base::{Code, Error, Problem, Result, refuse};
use crate::components::Component;
use crate::schema::{Id, Record, store};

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
        // A new source may be another model, whose nodes the other differences may name. So those go first.
        let (sources, others): (Vec<_>, Vec<_>) = instance.overrides.iter().partition(|it| it.field == "source");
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
        for it in overrides {
            if let Err(error) = self.apply_override(subject, it) {
                orphans.push(Orphan { offset: it.offset, target: &it.target, error });
            }
        }
    }

    fn apply_override(&mut self, subject: Subject, it: &Override) -> Result {
        let index = self.find_target(subject, &it.target)?;
        let entity = &mut self.out.entities[index];
        let value = subject.scope.value(&it.value);
        let Some(id) = &it.component else { return entity.props.set(&it.field, value) };
        let position = component_index(entity, id)?;
        let component = &mut entity.components[position];
        match &mut component.data {
            Component::Script(script) if it.field != "enabled" => {
                store(&mut script.properties, &it.field, Some(value));
            }
            data => data.record_mut().set(&it.field, value)?,
        }
        if let Some(origin) = &mut component.origin {
            origin.add_override(&it.field, subject.scope.place(it.offset));
        }
        self.expand_model(index, None)
    }

    fn apply_removal(&mut self, subject: Subject, removal: &Removal) -> Result {
        let index = self.find_target(subject, &removal.target)?;
        let entity = &mut self.out.entities[index];
        match &removal.component {
            Some(id) => {
                entity.components.remove(component_index(entity, id)?);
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
    match entity.components.iter().position(|component| component.id.as_ref() == Some(id)) {
        Some(index) => Ok(index),
        None => refuse!("`{}` has no component {id:?}", entity.props.name),
    }
}
