//! How an instance differs from its prefab, and giving a difference up or handing it to the prefab.

use super::entity_edits::EntityEdits;
use super::tree::{GONE, owner_of, target_of};
use super::{Edit, Scene, SceneDocument};
use crate::base::{FieldEdit, describe_value};
use crate::project::Catalog;
use cuelight_runtime::base::{ProjectPath, Result};
use cuelight_runtime::scene::{EntityDef, Override, Removal};
use cuelight_runtime::schema::{EntityRef, Id, Value, lookup, store};

/// Where a field's value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverrideState {
    /// The field belongs to the scene itself.
    Own,
    /// The value comes from a prefab or a model.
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

/// A difference, as the Inspector lists it.
pub struct DifferenceRow {
    pub difference: Difference,
    pub text: String,
    /// False if the entity or the component that it is about has gone from the prefab.
    pub has_effect: bool,
}

/// A field of an entity, or of one of its components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldRef<'a> {
    pub entity: &'a str,
    /// The component's index on the entity.
    pub component: Option<usize>,
    pub field: &'a str,
}

impl FieldRef<'_> {
    /// Whether the field is a property of one of the scene's own entities, such as an instance's position.
    fn is_on_owner(self) -> bool {
        self.component.is_none() && target_of(self.entity).is_empty()
    }
}

impl Scene {
    fn component_id(&self, field: FieldRef) -> Option<Id> {
        self.component_at(field.entity, field.component?).ok()?.id.clone()
    }

    /// Tells whether an override is about a field. Targets are compared by where they lead, since the top of a prefab
    /// can be named in two ways.
    fn override_matcher(&self, field: FieldRef) -> impl Fn(&Override) -> bool {
        let targets = self.preview.targets.get(owner_of(field.entity));
        let component = self.component_id(field);
        move |overridden| {
            let target = targets.and_then(|targets| targets.get(&overridden.target));
            overridden.field == field.field
                && overridden.component == component
                && target.is_some_and(|target| *target.address == *field.entity)
        }
    }

    pub fn override_state(&self, field: FieldRef) -> OverrideState {
        let target = target_of(field.entity);
        let Some(def) = self.tree.get(owner_of(field.entity)) else { return OverrideState::Own };
        let is_in_instance = def.prefab().is_some() || !target.is_empty();
        if !is_in_instance || self.component_id(field).is_some_and(|id| adds_component(def, target, &id)) {
            return OverrideState::Own;
        }
        let is_set_on_owner = field.is_on_owner() && lookup(&def.fields, field.field).is_some();
        if is_set_on_owner || def.instance.iter().flat_map(|it| &it.overrides).any(self.override_matcher(field)) {
            OverrideState::Overridden
        } else {
            OverrideState::Inherited
        }
    }

    /// The path of an instance's prefab, and the text that the prefab would have with the instance's value of a field.
    pub fn prefab_with(&self, field: FieldRef, catalog: &Catalog) -> Result<(ProjectPath, String)> {
        let owner = owner_of(field.entity);
        let path = self.tree.get(owner).and_then(|def| def.prefab());
        let path = path.ok_or("a model's file is not changed from here; make a prefab of it")?;
        let mut prefab = SceneDocument::open(self.assets(), ProjectPath::new(path)?);
        let top = prefab.tree.children("").first().cloned();
        let top = top.ok_or_else(|| format!("`{path}` cannot be read; mend it first"))?;
        let in_prefab = |address: &str| match address.strip_prefix(owner)? {
            "" => Some(top.clone()),
            rest => rest.strip_prefix('/').map(Id::from),
        };

        let mut value = self.value_of(field, catalog)?.unwrap_or(Value::None);
        let mut leads_out = false;
        value.map_entities(&mut |reference| {
            let EntityRef::Address(address) = reference else { return None };
            leads_out |= in_prefab(address).is_none();
            in_prefab(address).map(EntityRef::Address)
        });
        if leads_out {
            return Err("this refers to an entity outside the prefab, so only the instance can have it".into());
        }

        let entity = in_prefab(field.entity).unwrap_or_default();
        let world = prefab.world();
        let components = world[prefab.key_of(&entity)?].components();
        let mut edit = FieldEdit::new(&entity, None, field.field, value);
        if field.component.is_some() {
            let id = self.component_id(field);
            let index = components.iter().position(|&component| world[component].id == id);
            let no_ids = "the prefab has no such component; run `cuelight fmt` on the project, to give it ids";
            edit.component = Some(index.ok_or(no_ids)?);
        }
        prefab.set_fields("Apply", &[edit], catalog)?;
        Ok((prefab.path().clone(), prefab.text()))
    }

    /// An instance's overrides and removals, and those of its additions whose target has gone.
    pub fn differences(&self, id: &str) -> Vec<DifferenceRow> {
        let Some(instance) = self.tree.get(id).and_then(|def| def.instance.as_ref()) else { return Vec::new() };
        let row = |difference, target: &Id, component: Option<&Id>, what: &str| {
            let resolved = self.preview.targets.get(id).and_then(|targets| targets.get(target));
            // A model's parts go by their names, but a prefab's by ids that mean nothing to the reader.
            let unresolved = if instance.prefab.is_empty() { target } else { "A part of the prefab" };
            let name = resolved.map_or(unresolved, |resolved| &resolved.name);
            let mut components = resolved.iter().flat_map(|resolved| &resolved.components);
            let title = components.find(|(id, _)| Some(id) == component).map(|(_, title)| title);
            let text = match title {
                Some(title) => format!("{name} {title}: {what}"),
                None if component.is_some() => format!("{name}, a component: {what}"),
                None => format!("{name}: {what}"),
            };
            let is_removed = |it: &Removal| it.target == *target && it.component.as_ref() == component;
            let is_moot = matches!(difference, Difference::Override(_)) && instance.removed.iter().any(is_removed);
            let has_component = component.is_none() || title.is_some() && !is_moot;
            DifferenceRow { difference, text, has_effect: resolved.is_some() && has_component }
        };
        let mut rows = Vec::new();
        for (index, Override { target, component, field, value, .. }) in instance.overrides.iter().enumerate() {
            let what = format!("{field} = {}", describe_value(value, self.world()));
            rows.push(row(Difference::Override(index), target, component.as_ref(), &what));
        }
        for (index, removal) in instance.removed.iter().enumerate() {
            rows.push(row(Difference::Removal(index), &removal.target, removal.component.as_ref(), "removed"));
        }
        for (index, addition) in instance.added.iter().enumerate() {
            let row = row(Difference::Addition(index), &addition.target, None, "what was added to it");
            // An addition that works is seen in the Hierarchy and the Inspector already.
            if !row.has_effect {
                rows.push(row);
            }
        }
        rows
    }
}

/// Whether the scene itself, and not a prefab, gives a component to a target inside `def`.
fn adds_component(def: &EntityDef, target: &str, id: &Id) -> bool {
    let additions = def.instance.iter().flat_map(|it| &it.added).filter(|addition| *addition.target == *target);
    let on_owner = if target.is_empty() { &def.components[..] } else { &[] };
    additions.flat_map(|addition| &addition.components).chain(on_owner).any(|it| it.id.as_ref() == Some(id))
}

impl SceneDocument {
    /// Gives overridden fields their prefab's values again.
    pub fn revert(&mut self, label: &str, fields: &[FieldRef]) -> Result {
        let mut changed = EntityEdits::new(self);
        for &field in fields.iter().filter(|&&field| self.override_state(field) == OverrideState::Overridden) {
            let (def, _) = changed.of(field.entity)?;
            if field.is_on_owner() {
                store(&mut def.fields, field.field, None);
            }
            let is_about_field = self.override_matcher(field);
            def.differences().overrides.retain(|overridden| !is_about_field(overridden));
        }
        self.commit_edits(label, changed.into_edits())
    }

    pub fn discard_difference(&mut self, id: &Id, difference: Difference) -> Result {
        let mut def = EntityDef::clone(self.tree.get(id).ok_or(GONE)?);
        let instance = def.differences();
        let mut edits = Vec::new();
        match difference {
            Difference::Override(index) if index < instance.overrides.len() => _ = instance.overrides.remove(index),
            Difference::Removal(index) if index < instance.removed.len() => _ = instance.removed.remove(index),
            Difference::Addition(index) if index < instance.added.len() => {
                let parent = format!("{id}/{}", instance.added.remove(index).target);
                edits.extend(self.tree.children(&parent).iter().cloned().map(Edit::Remove));
            }
            _ => return Ok(()),
        }
        edits.push(Edit::Replace(id.clone(), def.into()));
        self.commit_edits("Revert", edits)
    }
}
