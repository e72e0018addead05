//! The saved game.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, function};
use crate::engine::luau::convert::to_lua;
use crate::engine::luau::data::to_saved_value;
use crate::schema::{Kind, Value};

pub(super) static SAVE: Section = Section {
    name: "Save",
    form: Form::Library,
    about: "The saved game. Changes are written atomically and in the background, after the frame.",
    members: &[
        function(
            "get",
            "(key: string, default: any?) -> any",
            "A copy of the value stored under a key, or `default` if there is none.",
            |c| match c.systems.save.borrow().get(&key(c)?) {
                Some(value) => Ok(to_lua(c.vm(), &Kind::Any, value)?),
                None => Ok(c.take().clone()),
            },
        ),
        function(
            "set",
            "(key: string, value: any) -> ()",
            "Stores a value under a key: a boolean, a number, a string, a vector, or a list or named table of them.",
            |c| {
                let key = key(c)?;
                let value = to_saved_value(&key, c.take())?;
                let value = if value == Value::None { None } else { Some(value) };
                nothing(c.systems.save.borrow_mut().set(key, value))
            },
        ),
        function("delete", "(key: string) -> ()", "Removes the value stored under a key.", |c| {
            nothing(c.systems.save.borrow_mut().set(key(c)?, None))
        }),
    ],
};

fn key(c: &Call) -> Outcome<String> {
    let wanted = if c.peek().is_string() { "a key that is UTF-8" } else { "a string" };
    c.expect(wanted, |value| Some(value.as_string()?.to_str().ok()?.to_owned()))
}
