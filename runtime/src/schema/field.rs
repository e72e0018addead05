use super::{Condition, Kind, Name, Value};
use crate::base::{Code, Error, Result, suggest};

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub kind: Kind,
    pub default: Value,
    pub tooltip: Name,
    /// The list in the project's settings that the field's text, or each text in its list, must come from.
    pub names_from: Option<NameList>,
    /// The field has an effect only while all of these are met.
    pub conditions: Vec<Condition>,
}

/// A list of names that a project's settings declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameList {
    Layers,
    Buses,
    /// Actions, keys and buttons.
    Inputs,
}

/// One choice of an enum, with the fields that it has.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: &'static str,
    pub fields: Vec<Field>,
}

impl Field {
    /// A field with no tooltip.
    pub fn new(name: impl Into<Name>, kind: Kind, default: Value) -> Self {
        Self { name: name.into(), kind, default, tooltip: Name::default(), names_from: None, conditions: Vec::new() }
    }

    pub fn range(mut self, low: f64, high: f64) -> Self {
        if let Kind::Number { min, max } | Kind::Integer { min, max } = &mut self.kind {
            *min = low;
            *max = high;
        }
        self
    }

    pub fn at_least(mut self, low: f64) -> Self {
        if let Kind::Number { min, .. } | Kind::Integer { min, .. } = &mut self.kind {
            *min = low;
        }
        self
    }

    pub fn one_of(self, list: NameList) -> Self {
        Self { names_from: Some(list), ..self }
    }

    pub fn find<'a>(fields: &'a [Field], name: &str) -> Result<&'a Field> {
        fields.iter().find(|field| field.name == name).ok_or_else(|| {
            let remedy = suggest(name, fields.iter().map(|field| &*field.name));
            Error::coded(Code::InvalidValue, format!("there is no field `{name}`; {remedy}"))
        })
    }

    /// [`Kind::coerce`], with the field's name at the start of an error.
    pub fn coerce(&self, value: Value) -> Result<Value> {
        self.kind.coerce(value).map_err(|error| Error::coded(Code::InvalidValue, format!("`{}` {error}", self.name)))
    }
}

impl Variant {
    pub fn find(variants: &'static [Variant], name: &str) -> Result<&'static Variant> {
        variants.iter().find(|variant| variant.name == name).ok_or_else(|| {
            let remedy = suggest(name, variants.iter().map(|variant| variant.name));
            Error::coded(Code::InvalidValue, format!("cannot be `{name}`; {remedy}"))
        })
    }

    /// This variant with every field at its default.
    pub fn default_value(&self) -> Value {
        let fields = self.fields.iter().map(|field| (field.name.clone(), field.default.clone()));
        Value::Variant(self.name.into(), (!self.fields.is_empty()).then(|| fields.collect()))
    }
}
