//! When a field has an effect, going by the other fields of its record.

use super::{Field, Value};

/// What another field of the same record must hold for a field to have an effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub field: &'static str,
    pub need: Need,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// One of these variants.
    Variant(&'static [&'static str]),
    /// True, a number other than 0, or a text, a list or a reference that is not empty.
    Set,
    Unset,
}

impl Need {
    fn is_met_by(self, value: &Value) -> bool {
        let is_set = match value {
            Value::None => false,
            Value::Bool(is_on) => *is_on,
            Value::Text(text) => !text.is_empty(),
            Value::List(items) => !items.is_empty(),
            other => other.as_number() != Some(0.0),
        };
        match self {
            Self::Variant(names) => matches!(value, Value::Variant(name, _) if names.contains(&&**name)),
            Self::Set => is_set,
            Self::Unset => !is_set,
        }
    }
}

impl Field {
    fn needing(mut self, field: &'static str, need: Need) -> Self {
        self.conditions.push(Condition { field, need });
        self
    }

    /// The field belongs to these variants of another, as a light's range does to its kind. The Inspector hides it for
    /// the rest.
    pub fn only_when(self, field: &'static str, variants: &'static [&'static str]) -> Self {
        self.needing(field, Need::Variant(variants))
    }

    /// The field has an effect only while another is set. The Inspector greys it otherwise.
    pub fn only_with(self, field: &'static str) -> Self {
        self.needing(field, Need::Set)
    }

    /// The field has no effect while another is set. The Inspector greys it then.
    pub fn only_without(self, field: &'static str) -> Self {
        self.needing(field, Need::Unset)
    }

    /// Why the field has no effect, if it has none. `sibling` gives the value of another field of its record.
    pub fn unmet_condition(&self, sibling: impl Fn(&str) -> Option<Value>) -> Option<Condition> {
        self.conditions.iter().copied().find(|it| sibling(it.field).is_some_and(|value| !it.need.is_met_by(&value)))
    }
}
