//! A change to one value, as the Inspector and the gizmos make it, whether in a document or in a running game.

use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value, lookup};

/// One step into a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Inner {
    Axis(usize),
    Name(String),
    Item(usize),
}

/// It names the innermost part that changed. So editing X leaves each entity of a selection its own Y, and a live
/// edit that is kept brings along nothing that the simulation did.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldEdit {
    pub entity: Id,
    /// Its index on the entity. With none, the field is the entity's own.
    pub component: Option<usize>,
    pub field: String,
    pub path: Vec<Inner>,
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
            path: vec![Inner::Axis(axis)],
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

    /// Such as `position.x`.
    pub fn field_path(&self) -> String {
        self.path.iter().fold(self.field.clone(), |text, inner| match inner {
            Inner::Axis(axis) => format!("{text}.{}", ["x", "y", "z"][*axis]),
            Inner::Name(name) => format!("{text}.{name}"),
            Inner::Item(index) => format!("{text}[{}]", index + 1),
        })
    }
}

/// The number that reads as the short float does: 0.1, and not 0.10000000149.
pub fn number_of(short: f32) -> Value {
    Value::Number(short.to_string().parse().unwrap_or_default())
}

pub fn inner_value(value: &Value, inner: &Inner) -> Option<Value> {
    match (value, inner) {
        (Value::Vector(vector), Inner::Axis(axis)) => Some(number_of(vector[*axis])),
        (Value::List(items), Inner::Item(index)) => items.get(*index).cloned(),
        (Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields)), Inner::Name(name)) => {
            lookup(fields, name).cloned()
        }
        _ => None,
    }
}

pub fn replaced(whole: &Value, path: &[Inner], leaf: &Value) -> Option<Value> {
    let Some((first, rest)) = path.split_first() else { return Some(leaf.clone()) };
    let (part, mut whole) = (replaced(&inner_value(whole, first)?, rest, leaf)?, whole.clone());
    match (&mut whole, first) {
        (Value::Vector(vector), Inner::Axis(axis)) => vector[*axis] = part.as_number()? as f32,
        (Value::List(items), Inner::Item(index)) => items[*index] = part,
        (Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields)), Inner::Name(name)) => {
            fields.iter_mut().find(|(key, _)| key == name)?.1 = part;
        }
        _ => return None,
    }
    Some(whole)
}
