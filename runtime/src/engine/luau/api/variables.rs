//! Variables and events, which scripts share with the rules of Actions components.

use super::call::{Call, Outcome, done};
use super::{Form, Member, Section, function};
use crate::engine::luau::convert::{number_of, to_lua};
use crate::schema::{Kind, Value};
use crate::trace::NoteKind;
use crate::world::EntityKey;

pub(super) static GAME: Section = Section {
    name: "Game",
    form: Form::Library,
    about: "The game's [variables and events](actions.md), which scripts share with Actions.",
    members: &[
        function(
            "getVariable",
            "(name: string) -> any",
            "The value of one of the `variables` in `project.ron`.",
            |c| get(c, None),
        ),
        function(
            "setVariable",
            "(name: string, value: number | boolean | string) -> ()",
            "Changes one of the game's variables. The rules that wait for that run before it returns.",
            |c| set(c, None),
        ),
        function(
            "sendEvent",
            "(name: string, other: Entity?) -> ()",
            "Runs every rule that waits for this event. They know `other` as the other entity.",
            |c| send(c, None),
        ),
    ],
};

pub(super) const GET_VARIABLE: Member = function(
    "getVariable",
    "(name: string) -> any",
    "The value of a variable: the entity's own, or else that of the nearest entity above it, or else the game's.",
    |c| get(c, Some(c.entity)),
);

pub(super) const SET_VARIABLE: Member = function(
    "setVariable",
    "(name: string, value: number | boolean | string) -> ()",
    "Changes the variable that `getVariable` finds. The rules that wait for that run before it returns.",
    |c| set(c, Some(c.entity)),
);

pub(super) const SEND_EVENT: Member = function(
    "sendEvent",
    "(name: string, other: Entity?) -> ()",
    "Runs the entity's rules that wait for this event. They know `other` as the other entity.",
    |c| send(c, Some(c.entity)),
);

fn get(c: &Call, scope: Option<EntityKey>) -> Outcome {
    let name = c.text()?;
    Ok(to_lua(c.vm(), &Kind::Any, &c.world().require_variable(scope, &name)?.1.value)?)
}

fn set(c: &Call, scope: Option<EntityKey>) -> Outcome {
    let name = c.text()?;
    let value = c.expect("a number, a boolean or a string", |value| match value {
        mlua::Value::Boolean(flag) => Some(Value::Bool(*flag)),
        mlua::Value::String(text) => Some(Value::Text(text.to_string_lossy())),
        _ => number_of(value).map(Value::Number),
    })?;
    c.lifecycle.check_nesting(&c.world())?;
    let key = c.world().require_variable(scope, &name)?.0;
    done(c.set_variable(key, value))
}

fn send(c: &Call, to: Option<EntityKey>) -> Outcome {
    let name = c.text()?;
    let other = c.maybe(Call::entity_argument)?;
    c.lifecycle.check_nesting(&c.world())?;
    let receiver = to.map(|key| format!(" to {}", c.world()[key].name)).unwrap_or_default();
    let text = c.recorder().label(&format!("send {name}{receiver}"));
    c.log_note(c.lifecycle.running_script(), NoteKind::Action { text });
    done(c.send_event(&name, to, other))
}
