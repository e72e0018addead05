//! Naming a field of a running game, however deep, and reading it.

use super::values::{follow, is_spelling_of, step_in_words};
use crate::base::{Error, Result, refuse, suggest};
use crate::components::{Component, EntityProps};
use crate::engine::luau::Snapshot;
use crate::engine::scripts::Scripts;
use crate::schema::{Id, Record, Value};
use crate::world::{ComponentKey, EntityKey, World};
use mlua::Table;

/// A field is compared at every line, so one that holds more values than this is refused.
const MAX_VALUES: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum Whose {
    Id(Id),
    /// A path or a name, which may be followed by `#` and a serial number.
    Path(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Entity,
    /// The component at this index on the entity.
    Index(usize),
    /// The first component of this kind, or the first script whose file has this stem.
    Named(String),
}

/// A field, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldPath {
    pub entity: Whose,
    pub owner: Owner,
    /// The field's name, then the names, positions such as `[2]`, and axes that lead into it.
    pub steps: Vec<String>,
}

/// Where a field has been found to be kept.
pub(super) enum Storage {
    Entity(EntityKey),
    Component(ComponentKey),
    /// A script's `self`.
    Script(ComponentKey, Table),
}

impl Whose {
    pub(super) fn fits(&self, world: &World, key: EntityKey) -> bool {
        let entity = &world[key];
        let is_called =
            |wanted: &str| wanted == &*entity.name || wanted.ends_with(&*entity.name) && wanted == world.path(key);
        let is_numbered = |(name, number): (&str, &str)| number.parse() == Ok(entity.serial) && is_called(name);
        match self {
            Self::Id(id) => *id == entity.id,
            Self::Path(wanted) => is_called(wanted) || wanted.rsplit_once('#').is_some_and(is_numbered),
        }
    }
}

/// Splits `gun.ammo[2]["spare clip"]` into its steps.
fn split(text: &str) -> Option<Vec<String>> {
    let mut steps = Vec::new();
    let mut rest = &*format!(".{}", text.trim());
    while !rest.is_empty() {
        let (step, after) = match rest.split_at_checked(1)? {
            (".", name) => name.split_at(name.find(['.', '[']).unwrap_or(name.len())),
            ("[", key) if let Some(key) = key.strip_prefix('"') => key.split_once("\"]")?,
            ("[", key) if let Some(key) = key.strip_prefix('\'') => key.split_once("']")?,
            ("[", _) => rest.split_at(rest.find(']')? + 1),
            _ => return None,
        };
        if step.is_empty() || step == "[]" {
            return None;
        }
        steps.push(step.to_owned());
        rest = after;
    }
    Some(steps)
}

/// The value of a record's field, with the steps that are left.
fn in_record<'s>(record: &dyn Record, steps: &'s [String]) -> Result<(Value, &'s [String])> {
    let names = || record.fields().iter().map(|field| &*field.name);
    let Some((name, rest)) = steps.split_first() else { return Ok((Value::Record(record.values()), steps)) };
    match record.get(name).or_else(|| record.get(names().find(|field| is_spelling_of(name, field))?)) {
        Some(value) => Ok((value, rest)),
        None => refuse!("there is no field `{name}`; {}", suggest(name, names())),
    }
}

impl FieldPath {
    /// Reads `position`, `Light.intensity`, or a script's file stem and a path, such as `gun.ammo[2].reserve`.
    pub fn parse(entity: Whose, text: &str) -> Result<Self> {
        let Some(mut steps) = split(text) else {
            refuse!("`{text}` is not a field; write one such as position, Light.intensity or gun.ammo[2].reserve");
        };
        if steps.len() > 1 && steps[0].eq_ignore_ascii_case("transform") {
            steps.remove(0);
        }
        // Scripts have another name for this one.
        if steps == ["isActive"] {
            steps[0] = "active".to_owned();
        }
        let is_own = EntityProps::schema().iter().any(|field| is_spelling_of(&steps[0], &field.name));
        // Any other step means a script that has the name of one of the entity's fields.
        let is_part = |step: &String| step.starts_with('[') || matches!(&*step.to_lowercase(), "x" | "y" | "z");
        if is_own && steps[1..].iter().all(is_part) {
            return Ok(Self { entity, owner: Owner::Entity, steps });
        }
        Ok(Self { entity, owner: Owner::Named(steps.remove(0)), steps })
    }

    /// The steps as they are written after their component's name, such as `gun.ammo[2].reserve`.
    pub fn in_words(&self, component: &str) -> String {
        let text = self.steps.iter().fold(component.to_owned(), |text, step| text + &step_in_words(step));
        text.trim_start_matches('.').to_owned()
    }

    /// Gives nothing while the entity lacks the component, or its script has yet to be made.
    pub(super) fn locate(&self, world: &World, scripts: &Scripts, entity: EntityKey) -> Option<Storage> {
        let components = world[entity].components();
        let key = *match &self.owner {
            Owner::Entity => return Some(Storage::Entity(entity)),
            Owner::Index(index) => components.get(*index)?,
            Owner::Named(name) => components.iter().find(|&&key| world[key].data.name() == name)?,
        };
        if matches!(world[key].data, Component::Script(_)) && self.steps.first().is_none_or(|name| name != "enabled") {
            return Some(Storage::Script(key, scripts.table(key)?));
        }
        Some(Storage::Component(key))
    }

    pub(super) fn read(&self, world: &World, scripts: &Scripts, storage: &Storage) -> Result<Value> {
        let (value, rest) = match storage {
            Storage::Entity(key) => in_record(&world.props(*key), &self.steps)?,
            Storage::Component(key) => match (&world[*key].data, &self.steps[..]) {
                (Component::Variables(all), [name, rest @ ..])
                    if let Some(variable) = all.variables.iter().find(|it| it.name == *name) =>
                {
                    (variable.value.clone(), rest)
                }
                (data, steps) => in_record(data.record(), steps)?,
            },
            Storage::Script(_, table) => {
                let copy = Snapshot::new(world, scripts, MAX_VALUES).at(table, &self.steps);
                copy.ok_or_else(|| Error::new(format!("this holds over {MAX_VALUES} values; ask about a part of it")))?
            }
        };
        Ok(follow(value, rest))
    }

    /// Whether the field exists even while it is nil.
    pub(super) fn is_declared(&self, scripts: &Scripts, storage: &Storage) -> bool {
        match (storage, &self.steps[..]) {
            (Storage::Script(key, _), [name]) => {
                scripts.class_of(*key).is_some_and(|class| class.properties.iter().any(|field| field.name == *name))
            }
            (_, steps) => steps.len() == 1,
        }
    }

    /// Says why the field has no value on an entity.
    pub(super) fn explain_absence(&self, world: &World, scripts: &Scripts, entity: EntityKey) -> Error {
        let Some(storage) = self.locate(world, scripts, entity) else {
            let Owner::Named(name) = &self.owner else { return "the entity has no such component".into() };
            let components = world[entity].components().iter().map(|&key| world[key].data.name());
            let remedy = suggest(name, components.chain(EntityProps::schema().iter().map(|field| &*field.name)));
            return Error::new(format!("{} has no field, component or script `{name}`; {remedy}", world[entity].name));
        };
        for length in (0..self.steps.len()).rev() {
            let outer = Self { steps: self.steps[..length].to_vec(), ..self.clone() };
            if let Ok(Value::Map(fields) | Value::Record(fields)) = outer.read(world, scripts, &storage) {
                let remedy = suggest(&self.steps[length], fields.iter().map(|(name, _)| &**name));
                return Error::new(format!("`{}` has been nil all through the run; {remedy}", self.in_words("")));
            }
        }
        Error::new(format!("`{}` has been nil all through the run; check its spelling", self.in_words("")))
    }
}

impl Storage {
    pub fn is_gone(&self, world: &World) -> bool {
        match self {
            Self::Entity(key) => world.get(*key).is_none(),
            Self::Component(key) | Self::Script(key, _) => world.component(*key).is_none(),
        }
    }
}
