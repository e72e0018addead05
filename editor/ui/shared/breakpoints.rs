//! Making breakpoints.

use crate::play::{BreakCondition, Breakpoint};
use cuelight_runtime::Callback;
use cuelight_runtime::schema::Id;

/// A breakpoint before a callback of an entity, which is given by its id and its name. `None` matches any.
pub fn on_call(callback: Option<Callback>, entity: Option<(Id, &str)>) -> Breakpoint {
    let (entity, entity_name) = entity.unzip();
    let label =
        format!("{} of {}", callback.map_or("Any callback", Callback::name), entity_name.unwrap_or("any entity"));
    Breakpoint { condition: BreakCondition::Call { callback, entity }, label, enabled: true }
}
