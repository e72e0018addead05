//! Comparing values, for the conditions of rules and of state machines.

use super::Comparison;
use crate::base::{Result, refuse};
use crate::schema::Value;
use std::cmp::Ordering;

/// A value in a message. Unlike a Text, it hides no decimals.
pub(crate) fn quoted(value: &Value) -> String {
    value.as_number().map_or_else(|| value.to_string(), |number| (number + 0.0).to_string())
}

impl Comparison {
    /// Whether `value` compares in this way with `wanted`. `name` is the variable's, for an error.
    pub fn holds(self, name: &str, value: &Value, wanted: &Value) -> Result<bool> {
        let is_equality = matches!(self, Self::Equal | Self::NotEqual);
        let order = match (value, wanted) {
            // Ten times 0.1 must count as 1.
            _ if let Some((a, b)) = value.as_number().zip(wanted.as_number()) => {
                if (a - b).abs() < 1e-9 {
                    Ordering::Equal
                } else {
                    a.total_cmp(&b)
                }
            }
            (Value::Bool(a), Value::Bool(b)) if is_equality => a.cmp(b),
            (Value::Text(a), Value::Text(b)) if is_equality => a.cmp(b),
            (Value::Bool(_), Value::Bool(_)) | (Value::Text(_), Value::Text(_)) => {
                refuse!(InvalidAction: "`{name}` is no number, so it can only be equal or not; choose one of those")
            }
            _ => refuse!(InvalidAction:
                "`{name}` holds {}, which cannot be compared with {}; give a value of the same kind",
                quoted(value),
                quoted(wanted)
            ),
        };
        Ok(match self {
            Self::AtLeast => order.is_ge(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Above => order.is_gt(),
            Self::Below => order.is_lt(),
        })
    }

    /// The words between "it needs" and the value.
    pub(crate) fn demand(self) -> &'static str {
        match self {
            Self::AtLeast | Self::Equal => "",
            Self::AtMost => "at most ",
            Self::NotEqual => "anything but ",
            Self::Above => "more than ",
            Self::Below => "less than ",
        }
    }
}
