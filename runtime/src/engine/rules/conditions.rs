//! Whether a rule's conditions hold, and if not, why.

use crate::base::Result;
use crate::components::Condition;
pub(super) use crate::components::quoted;
use crate::schema::Value;
use crate::world::{EntityKey, World};

/// What a value stands for: the text `{name}` is that variable's value, and all else is itself.
pub(super) fn resolved<'a>(world: &'a World, this: Option<EntityKey>, value: &'a Value) -> &'a Value {
    let inside = value.as_text().and_then(|text| text.strip_prefix('{')?.strip_suffix('}'));
    inside.and_then(|inside| world.placeholder(this, inside)).unwrap_or(value)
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
