//! Fields that have no effect, because of what the other fields of their record hold.

use crate::ui::kit::format::sentence_case;
use cuelight_runtime::schema::{Condition, Field, Need, Value};

/// How a field is shown, by whether it has an effect.
#[derive(Clone, Default, PartialEq)]
pub enum Effect {
    #[default]
    Active,
    /// It has none, for this reason.
    Greyed(String),
    /// It belongs to another kind of its record.
    Hidden,
}

impl Effect {
    /// A field is active if it has an effect in any of `records`. `get` reads a field of one of them.
    pub fn of<R>(field: &Field, records: &[R], get: impl Fn(&R, &str) -> Option<Value>) -> Self {
        let mut effect = Self::Hidden;
        for record in records {
            let Some(Condition { field: other, need }) = field.unmet_condition(|name| get(record, name)) else {
                return Self::Active;
            };
            let state = match (need, get(record, other)) {
                (Need::Variant(_), _) => continue,
                (Need::Set, Some(Value::Bool(_))) => "off",
                (Need::Set, Some(Value::Number(_) | Value::Integer(_))) => "0",
                (Need::Set, _) => "empty",
                (Need::Unset, Some(Value::Bool(_))) => "on",
                (Need::Unset, _) => "set",
            };
            effect = Self::Greyed(format!("This has no effect while {} is {state}.", sentence_case(other)));
        }
        effect
    }
}
