//! Finding variables by name, and showing them in texts.

use super::{ComponentKey, EntityKey, World};
use crate::base::{Result, nearest, refuse};
use crate::components::{ComponentType, Variable, Variables};
use crate::schema::Value;
use std::borrow::Cow;

/// The id of the entity that holds the game's own variables while it runs.
pub const GAME_VARIABLES: &str = "game.variables";

/// Where a variable is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableKey {
    pub component: ComponentKey,
    pub index: usize,
}

/// A value as a player reads it. A number has two decimals at most.
pub fn value_in_words(value: &Value) -> String {
    match (value, value.as_number()) {
        (_, Some(number)) => ((number * 100.0).round() / 100.0 + 0.0).to_string(),
        (Value::Text(text), _) => text.clone(),
        _ => value.to_string(),
    }
}

/// The refusal of a name that is none of `known`.
pub fn unknown_variable<'a, T>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<T> {
    if name.is_empty() {
        refuse!(UnknownVariable: "no variable is chosen; choose one");
    }
    match nearest(name, known) {
        Some(other) => refuse!(UnknownVariable: "there is no variable `{name}`; did you mean `{other}`?"),
        None => refuse!(UnknownVariable:
            "there is no variable `{name}`; add it to Variables in the project's settings, or to a Variables component"
        ),
    }
}

impl World {
    /// The variables that an entity sees: its own, then those of the entities above it, then the game's.
    pub fn variables_seen_from(&self, entity: Option<EntityKey>) -> impl Iterator<Item = (VariableKey, &Variable)> {
        let lineage = entity.filter(|&key| self.get(key).is_some()).into_iter().flat_map(|key| self.lineage(key));
        let components = lineage.chain(self.by_id(GAME_VARIABLES)).flat_map(|key| self.components_of::<Variables>(key));
        components.filter(|(_, it)| it.enabled).flat_map(|(component, it)| {
            it.variables.iter().enumerate().map(move |(index, variable)| (VariableKey { component, index }, variable))
        })
    }

    pub fn find_variable(&self, entity: Option<EntityKey>, name: &str) -> Option<(VariableKey, &Variable)> {
        self.variables_seen_from(entity).find(|(_, variable)| variable.name == name)
    }

    pub fn require_variable(&self, entity: Option<EntityKey>, name: &str) -> Result<(VariableKey, &Variable)> {
        match self.find_variable(entity, name) {
            Some(found) => Ok(found),
            None => unknown_variable(name, self.variables_seen_from(entity).map(|(_, it)| it.name.as_str())),
        }
    }

    pub fn variable(&self, key: VariableKey) -> Option<&Variable> {
        Variables::of(&self.component(key.component)?.data)?.variables.get(key.index)
    }

    /// The value that the text between two braces stands for: `coins`, or `Player.health` for another entity's.
    pub fn placeholder(&self, entity: Option<EntityKey>, inside: &str) -> Option<&Value> {
        let of_other = || {
            let (owner, name) = inside.rsplit_once('.')?;
            self.find_variable(Some(self.find_by_name(self.root, owner)?), name)
        };
        self.find_variable(entity, inside).or_else(of_other).map(|(_, variable)| &variable.value)
    }

    /// A text with each `{name}` of a variable replaced by its value. Other braces stay as they are.
    pub fn fill_in<'a>(&self, entity: Option<EntityKey>, text: &'a str) -> Cow<'a, str> {
        let mut parts = text.split('{');
        let first = parts.next().unwrap_or_default();
        if first.len() == text.len() {
            return text.into();
        }
        let mut filled = first.to_owned();
        for part in parts {
            if let Some((inside, rest)) = part.split_once('}')
                && !inside.is_empty()
                && let Some(value) = self.placeholder(entity, inside)
            {
                filled += &value_in_words(value);
                filled += rest;
            } else {
                filled.push('{');
                filled += part;
            }
        }
        filled.into()
    }
}
