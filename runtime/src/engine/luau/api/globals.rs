//! Time, tasks, the saved game and printing.

use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, data, field, function};
use crate::base::Code;
use crate::base::{Problem, refuse};
use crate::schema::{Kind, Value};

const MAX_TIME_SCALE: f64 = 100.0;

pub(super) static TIME: Section = Section {
    name: "Time",
    form: Form::Library,
    about: "The game's clock, in seconds.",
    members: &[
        field("frame", "number", "0 while the first scene loads.", |c| c.give(c.clock().frame)),
        field("delta", "number", "This frame's length, times `scale`.", |c| c.give(c.clock().delta)),
        field("unscaledDelta", "number", "This frame's length, at most 1/3.", |c| c.give(c.clock().unscaled_delta)),
        field("total", "number", "The sum of every `delta` so far.", |c| c.give(c.clock().total)),
        field(
            "scale",
            "number",
            "Speeds up or slows down updates, physics and tasks, from the next frame. From 0 to 100.",
            |c| c.give(c.clock().scale),
        )
        .set(|c| match c.not_negative()? {
            scale if scale > MAX_TIME_SCALE => refuse!("`Time.scale` must be from 0 to {MAX_TIME_SCALE}, not {scale}"),
            scale => nothing(c.set_time_scale(scale)),
        }),
    ],
};

pub(super) static TASK: Section = Section {
    name: "task",
    form: Form::Library,
    about: "Code that waits. A task ends at its owner's `onDisable` or destruction, and resumes after the updates.",
    members: &[
        function(
            "spawn",
            "(owner: any, run: (...any) -> ...any, ...any) -> number",
            "Runs a function now, as a task.",
            |c| c.give(c.start_task(c.owner()?, c.vm.lua.create_thread(c.function()?)?, c.rest(), None)?),
        ),
        function(
            "delay",
            "(owner: any, seconds: number, run: (...any) -> ...any, ...any) -> number",
            "Runs a function later, as a task.",
            |c| {
                let (owner, seconds) = (c.owner()?, c.not_negative()?);
                c.give(c.start_task(owner, c.vm.lua.create_thread(c.function()?)?, c.rest(), Some(seconds))?)
            },
        ),
        function("cancel", "(task: number) -> ()", "Ends a task, by what `spawn` or `delay` returned.", |c| {
            nothing(c.cancel_task(c.expect("what task.spawn or task.delay returned", mlua::Value::as_u64)?))
        }),
        function(
            "wait",
            "(seconds: number?) -> number",
            "Waits inside a task, for one frame at least. Returns the time that passed.",
            |c| done(c.wait(c.maybe(Call::not_negative)?.unwrap_or(0.0))),
        ),
    ],
};

pub(super) static SAVE: Section = Section {
    name: "Save",
    form: Form::Library,
    about: "The saved game. Changes are written atomically at the end of the frame.",
    members: &[
        function("get", "(key: string, default: any?) -> any", "A copy of the value, or else `default`.", |c| {
            let key = c.text()?;
            Ok(c.save.borrow().get(&key).map_or_else(|| Ok(c.take().clone()), |value| c.to_lua(&Kind::Any, value))?)
        }),
        function(
            "set",
            "(key: string, value: any) -> ()",
            "Stores a boolean, number, string, vector, or a list or named table of them.",
            |c| {
                let (key, mut value, mut has_entity) = (c.text()?, c.to_value(c.take())?, false);
                value.map_entities(&mut |_| {
                    has_entity = true;
                    None
                });
                if has_entity {
                    refuse!("an entity cannot be saved; save its `path` or its `id` instead");
                }
                nothing(c.save.borrow_mut().set(&key, Some(value).filter(|value| *value != Value::None)))
            },
        ),
        function("delete", "(key: string) -> ()", "Forgets a value.", |c| {
            nothing(c.save.borrow_mut().set(&c.text()?, None))
        }),
    ],
};

pub(super) static OS: Section = Section {
    name: "os",
    form: Form::Library,
    about: "Stands in for Luau's own, since the wall clock would make runs differ.",
    members: &[
        function("clock", "() -> number", "Unscaled seconds of game time.", |c| c.give(c.clock().unscaled_total)),
        function("time", "() -> number", "The same, in whole seconds.", |c| c.give(c.clock().unscaled_total.floor())),
    ],
};

pub(super) static GLOBALS: Section = Section {
    name: "Globals",
    form: Form::Globals,
    about: "",
    members: &[
        function("print", "(...any) -> ()", "Writes a line to the Console, or to standard output.", |c| {
            nothing(c.print(line(c)?))
        }),
        function("warn", "(...any) -> ()", "Reports a warning at this line. Repeats are counted.", |c| {
            let (file, number) = c.vm.site().unzip();
            nothing(c.report(
                Problem::error(Code::ScriptWarning, file.unwrap_or_default(), line(c)?).at_line(number).into_warning(),
            ))
        }),
        data(
            "require",
            "(path: string) -> any",
            "Runs a file once, by a path such as `\"./module\"`, and gives what it returned.",
        ),
    ],
};

fn line(c: &Call) -> Outcome<String> {
    let to_string = c.vm.helper("tostring")?;
    let words = c.rest().into_iter().map(|value| Ok(to_string.call::<mlua::LuaString>(value)?.to_string_lossy()));
    Ok(words.collect::<Outcome<Vec<_>>>()?.join("\t"))
}

pub(super) fn color_to_string(c: &Call) -> Outcome {
    c.give(c.to_kind(&Kind::Color, c.take())?.to_string().trim_matches('"'))
}
