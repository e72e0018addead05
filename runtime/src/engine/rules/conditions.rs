//! Whether a rule's conditions hold, and if not, why.

use crate::base::{Result, refuse};
use crate::components::{Comparison, Condition};
use crate::schema::Value;
use crate::world::{EntityKey, World};
use std::cmp::Ordering;

/// What a value stands for: the text `{name}` is that variable's value, and all else is itself.
pub(super) fn resolved<'a>(world: &'a World, this: Option<EntityKey>, value: &'a Value) -> &'a Value {
    let inside = value.as_text().and_then(|text| text.strip_prefix('{')?.strip_suffix('}'));
    inside.and_then(|inside| world.placeholder(this, inside)).unwrap_or(value)
}

/// A value in a message. Unlike a Text, it hides no decimals.
pub(super) fn quoted(value: &Value) -> String {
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
    fn demand(self) -> &'static str {
        match self {
            Self::AtLeast | Self::Equal => "",
            Self::AtMost => "at most ",
            Self::NotEqual => "anything but ",
            Self::Above => "more than ",
            Self::Below => "less than ",
        }
    }
}

/// Why a condition does not hold, in words that follow "but". For a group, it must hold for every member.
pub(super) fn why_unmet(
    world: &World,
    condition: &Condition,
    this: EntityKey,
    other: Option<EntityKey>,
) -> Result<Option<String>> {
    let name = &condition.variable;
    let wanted = resolved(world, Some(this), &condition.value);
    for entity in world.targets(&condition.target, this, other)? {
        let value = &world.require_variable(Some(entity), name)?.1.value;
        if !condition.is.holds(name, value, wanted)? {
            let demand = condition.is.demand();
            return Ok(Some(format!("`{name}` was {}, and it needs {demand}{}", quoted(value), quoted(wanted))));
        }
    }
    Ok(None)
}
