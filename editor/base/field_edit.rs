//! A change to one value, as the Inspector and the gizmos make it, whether in a document or in a running game.

use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value, lookup};

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    Axis(usize),
    Name(String),
    Item(usize),
}

/// An edit names the innermost part of the value that changed. So editing X leaves each entity of a selection its own
/// Y, and an edit that is kept from Play brings along nothing that the simulation did.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldEdit {
    pub entity: Id,
    /// The component's index on the entity. With none, the field is the entity's own.
    pub component: Option<usize>,
    pub field: String,
    pub path: Vec<PathStep>,
    pub value: Value,
    /// The value is the script's default, so the scene should stop storing one.
    pub resets: bool,
}

impl FieldEdit {
    pub fn new(entity: &Id, component: Option<usize>, field: &str, value: Value) -> Self {
        Self { entity: entity.clone(), component, field: field.to_owned(), path: Vec::new(), value, resets: false }
    }

    /// An edit for each axis in which two vectors differ.
    pub fn of_axes(entity: &Id, field: &str, old: Vec3, new: Vec3) -> impl Iterator<Item = Self> {
        (0..3).filter(move |&axis| old[axis] != new[axis]).map(move |axis| Self {
            path: vec![PathStep::Axis(axis)],
            ..Self::new(entity, None, field, number_of(new[axis]))
        })
    }

    /// The field's whole value after the edit, if the path still leads somewhere in it.
    pub fn applied_to(&self, old: &Value) -> Option<Value> {
        replaced(old, &self.path, &self.value)
    }

    /// Whether this edit sets all that an earlier one did.
    pub fn replaces(&self, earlier: &Self) -> bool {
        (&self.entity, self.component, &self.field) == (&earlier.entity, earlier.component, &earlier.field)
            && earlier.path.starts_with(&self.path)
    }

    /// The edited part in words, such as `position.x`.
    pub fn field_path(&self) -> String {
        self.path.iter().fold(self.field.clone(), |text, step| match step {
            PathStep::Axis(axis) => format!("{text}.{}", ["x", "y", "z"][*axis]),
            PathStep::Name(name) => format!("{text}.{name}"),
            PathStep::Item(index) => format!("{text}[{}]", index + 1),
        })
    }
}

/// Widens a float so that it prints the same: 0.1, and not 0.10000000149.
pub fn number_of(float: f32) -> Value {
    Value::Number(float.to_string().parse().unwrap_or_default())
}

pub fn inner_value(value: &Value, step: &PathStep) -> Option<Value> {
    match (value, step) {
        (Value::Vector(vector), PathStep::Axis(axis)) => Some(number_of(vector[*axis])),
        (Value::List(items), PathStep::Item(index)) => items.get(*index).cloned(),
        (Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields)), PathStep::Name(name)) => {
            lookup(fields, name).cloned()
        }
        _ => None,
    }
}

/// The part of `whole` at the end of `path`, if the path leads somewhere.
pub fn part_of(whole: Value, path: &[PathStep]) -> Option<Value> {
    path.iter().try_fold(whole, |value, step| inner_value(&value, step))
}

/// A copy of `whole` with `leaf` at the end of `path`, if the path leads somewhere.
pub fn replaced(whole: &Value, path: &[PathStep], leaf: &Value) -> Option<Value> {
    let Some((first, rest)) = path.split_first() else { return Some(leaf.clone()) };
    let part = replaced(&inner_value(whole, first)?, rest, leaf)?;
    let mut whole = whole.clone();
    match (&mut whole, first) {
        (Value::Vector(vector), PathStep::Axis(axis)) => vector[*axis] = part.as_number()? as f32,
        (Value::List(items), PathStep::Item(index)) => items[*index] = part,
        (Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields)), PathStep::Name(name)) => {
            fields.iter_mut().find(|(key, _)| key == name)?.1 = part;
        }
        _ => return None,
    }
    Some(whole)
}
