//! How an instance differs from its prefab, and giving a difference up or handing it to the prefab.

use super::Document;
use super::fields::Drafts;
use super::tree::owner_of;
use crate::catalog::Catalog;
use crate::field_edit::FieldEdit;
use cuelight_runtime::Result;
use cuelight_runtime::format::{EntityDef, Override};
use cuelight_runtime::schema::{EntityRef, Id, lookup, store};

/// Where a field's value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heritage {
    Own,
    /// From a prefab or a model.
    Inherited,
    Overridden,
}

/// One item of an instance's lists, by its index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    Override(usize),
    Addition(usize),
    Removal(usize),
}

/// A field of an entity, or of its component at an index.
pub type Spot<'a> = (&'a str, Option<usize>, &'a str);

impl Document {
    fn component_id(&self, (address, component, _): Spot) -> Option<Id> {
        self.component_at(address, component?).ok()?.id.clone()
    }

    /// One entity may be targeted in several ways: the top of a prefab has an id of its own too.
    fn overrides(&self, spot @ (address, _, field): Spot) -> impl Fn(&Override) -> bool {
        let (targets, component) = (self.preview.targets.get(owner_of(address)), self.component_id(spot));
        move |it| {
            it.field == field
                && it.component == component
                && targets.and_then(|all| all.get(&it.target)).is_some_and(|it| *it.address == *address)
        }
    }

    pub fn heritage(&self, spot @ (address, component, field): Spot) -> Heritage {
        let Some(def) = self.tree.get(owner_of(address)).filter(|def| def.prefab().is_some() || address.contains('/'))
        else {
            return Heritage::Own;
        };
        let (rest, id) = (address.get(owner_of(address).len() + 1..).unwrap_or_default(), self.component_id(spot));
        let added =
            def.instance.iter().flat_map(|it| &it.added).filter(|it| *it.target == *rest).flat_map(|it| &it.components);
        let is_on_top = component.is_none() && rest.is_empty() && lookup(&def.fields, field).is_some();
        match () {
            _ if id.is_some()
                && added.chain(def.components.iter().filter(|_| rest.is_empty())).any(|it| it.id == id) =>
            {
                Heritage::Own
            }
            _ if is_on_top || def.instance.iter().flat_map(|it| &it.overrides).any(self.overrides(spot)) => {
                Heritage::Overridden
            }
            _ => Heritage::Inherited,
        }
    }

    pub fn revert(&mut self, label: &str, spots: &[Spot]) -> Result {
        let mut drafts = Drafts::new(self);
        for &spot @ (address, component, field) in
            spots.iter().filter(|&&spot| self.heritage(spot) == Heritage::Overridden)
        {
            let ((def, rest), is_meant) = (drafts.of(address)?, self.overrides(spot));
            if component.is_none() && rest.is_empty() {
                store(&mut def.fields, field, None);
            }
            def.differences().overrides.retain(|it| !is_meant(it));
        }
        self.commit(label, drafts.into_edits())
    }

    /// The prefab's path, and its text with this field as the instance has it.
    pub fn prefab_with(&self, spot @ (address, component, field): Spot, catalog: &Catalog) -> Result<(String, String)> {
        let owner = owner_of(address);
        let path = self
            .tree
            .get(owner)
            .and_then(|def| def.prefab())
            .ok_or("a model's file is not changed from here; make a prefab of it")?;
        let mut prefab = Document::open(self.art(), &cuelight_runtime::files::normalize(path)?);
        let top = prefab
            .tree
            .children("")
            .first()
            .cloned()
            .ok_or_else(|| format!("`{path}` cannot be read; mend it first"))?;
        let inside = |address: &str| match address.strip_prefix(owner)? {
            "" => Some(top.clone()),
            rest => rest.strip_prefix('/').map(Id::from),
        };
        let mut edit = FieldEdit::new(&address.into(), component, field, cuelight_runtime::schema::Value::None);
        (edit.value, edit.entity) =
            (self.value_of(&edit, catalog)?.unwrap_or(edit.value), inside(address).unwrap_or_default());
        let mut leads_out = false;
        edit.value.map_entities(&mut |reference| {
            let EntityRef::Address(address) = reference else { return None };
            leads_out |= inside(address).is_none();
            inside(address).map(EntityRef::Address)
        });
        if leads_out {
            return Err("this refers to an entity outside the prefab, so only the instance can have it".into());
        }
        let (world, id) = (prefab.world(), self.component_id(spot));
        let index = world[prefab.key_of(&edit.entity)?].components().iter().position(|&it| world[it].id == id);
        edit.component = component
            .map(|_| index.ok_or("the prefab has no such component; save it once, to give it ids"))
            .transpose()?;
        prefab.set_fields("Apply", &[edit], catalog)?;
        Ok((prefab.path.clone(), prefab.text()))
    }

    /// Each of an entity's differences in words, and whether it has any effect.
    pub fn differences(&self, id: &str) -> Vec<(Difference, String, bool)> {
        let Some(instance) = self.tree.get(id).and_then(|def| def.instance.as_ref()) else { return Vec::new() };
        let describe = |difference, target: &Id, component: &Option<Id>, what: String| {
            let found = self.preview.targets.get(id).and_then(|all| all.get(target));
            let kind = component
                .as_ref()
                .map(|id| found.and_then(|it| it.components.iter().find(|it| it.0 == *id)).map(|it| it.1));
            let owner = [Some(found.map_or(&**target, |it| &it.name)), kind.flatten()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ");
            let has_effect = found.is_some() && (kind != Some(None) || matches!(difference, Difference::Removal(_)));
            (difference, format!("{owner}: {what}"), has_effect)
        };
        let overrides = (0..).zip(&instance.overrides).map(|(index, it)| {
            describe(Difference::Override(index), &it.target, &it.component, format!("{} = {}", it.field, it.value))
        });
        let removals = (0..).zip(&instance.removed).map(|(index, it)| {
            describe(
                Difference::Removal(index),
                &it.target,
                &it.component,
                if it.component.is_some() { "a component removed" } else { "removed" }.into(),
            )
        });
        // Additions that have their place are seen there.
        let additions = (0..)
            .zip(&instance.added)
            .map(|(index, it)| describe(Difference::Addition(index), &it.target, &None, "what was added to it".into()));
        overrides.chain(removals).chain(additions.filter(|it| !it.2)).collect()
    }

    pub fn discard_difference(&mut self, id: &Id, difference: Difference) -> Result {
        let (mut def, mut edits): (EntityDef, _) =
            (EntityDef::clone(self.tree.get(id).ok_or("that entity is no longer in the scene")?), Vec::new());
        match (def.differences(), difference) {
            (it, Difference::Override(index)) if index < it.overrides.len() => _ = it.overrides.remove(index),
            (it, Difference::Removal(index)) if index < it.removed.len() => _ = it.removed.remove(index),
            (it, Difference::Addition(index)) if index < it.added.len() => {
                edits.extend(
                    self.tree
                        .children(&format!("{id}/{}", it.added.remove(index).target))
                        .iter()
                        .cloned()
                        .map(super::Edit::Remove),
                );
            }
            _ => return Ok(()),
        }
        edits.push(super::Edit::Replace(id.clone(), def.into()));
        self.commit("Revert", edits)
    }
}
