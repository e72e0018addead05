//! Making breakpoints.

use crate::play::{BreakCondition, Breakpoint};
use crate::workspace::{NamedField, Workspace};
use cuelight_runtime::Callback;
use cuelight_runtime::schema::Id;

/// A breakpoint before a callback of an entity, which is given by its id and its name. `None` matches any.
pub fn on_call(callback: Option<Callback>, entity: Option<(Id, &str)>) -> Breakpoint {
    let (entity, entity_name) = entity.unzip();
    let label =
        format!("{} of {}", callback.map_or("Any callback", Callback::name), entity_name.unwrap_or("any entity"));
    Breakpoint { condition: BreakCondition::Call { callback, entity }, label, enabled: true }
}

/// A breakpoint before the rule at an index of an entity. `None` matches any.
pub fn on_rule(rule: Option<usize>, entity: Option<(Id, &str)>) -> Breakpoint {
    let (entity, entity_name) = entity.unzip();
    let which = rule.map_or_else(|| "Any rule".to_owned(), |index| format!("Rule {}", index + 1));
    let label = format!("{which} of {}", entity_name.unwrap_or("any entity"));
    Breakpoint { condition: BreakCondition::Rule { rule, entity }, label, enabled: true }
}

/// Makes the game pause when a field changes.
pub fn break_on_change(work: &mut Workspace, field: NamedField) {
    let label = format!("{}'s {}", field.entity, field.text);
    work.notices_mut().tell(format!("The game will pause when {label} changes"));
    let condition = BreakCondition::Change(field.path);
    let breakpoints = &mut work.session_mut().debug_settings_mut().breakpoints;
    breakpoints.retain(|breakpoint| breakpoint.condition != condition);
    breakpoints.push(Breakpoint { condition, label, enabled: true });
}
