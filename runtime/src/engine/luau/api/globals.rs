//! Time, tasks and printing.

use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, data, field, function};
use crate::base::{Code, Problem, refuse};
use crate::engine::lifecycle::Wait;
use crate::engine::luau::convert::{integer_of, to_kind};
use crate::schema::Kind;

const MAX_TIME_SCALE: f64 = 100.0;

pub(super) static TIME: Section = Section {
    name: "Time",
    form: Form::Library,
    about: "The game's clock, in seconds.",
    members: &[
        field("frame", "number", "The number of this frame. It is 0 while the first scene loads.", |c| {
            c.give(c.clock().frame)
        }),
        field("delta", "number", "This frame's length, multiplied by `scale`.", |c| c.give(c.clock().delta)),
        field("unscaledDelta", "number", "This frame's length, not multiplied by `scale`. It is at most 1/3.", |c| {
            c.give(c.clock().unscaled_delta)
        }),
        field("total", "number", "The sum of every `delta` so far.", |c| c.give(c.clock().total)),
        field(
            "scale",
            "number",
            "Speeds up or slows down updates, physics and tasks, starting with the next frame. It is from 0 to 100.",
            |c| c.give(c.clock().scale),
        )
        .set(|c| match c.not_negative()? {
            scale if scale > MAX_TIME_SCALE => refuse!("`Time.scale` must be from 0 to {MAX_TIME_SCALE}, not {scale}"),
            scale => nothing(c.clock.update(|clock| clock.with_scale(scale))),
        }),
    ],
};

pub(super) static TASK: Section = Section {
    name: "task",
    form: Form::Library,
    about: "Runs code that can wait. A task resumes after the frame's updates, and ends when the script that owns \
             it is disabled or destroyed. A bare `coroutine.yield()` in a task waits for one frame.",
    members: &[
        function(
            "spawn",
            "(owner: any, run: (...any) -> ...any, ...any) -> number",
            "Runs a function at once as a task, and returns the task's number.",
            |c| c.give(c.start_task(c.owner()?, c.vm().lua.create_thread(c.function()?)?, c.rest(), None)?),
        ),
        function(
            "delay",
            "(owner: any, seconds: number, run: (...any) -> ...any, ...any) -> number",
            "Runs a function as a task after a delay, and returns the task's number.",
            |c| delay(c, Wait::seconds),
        ),
        function(
            "delayUnscaled",
            "(owner: any, seconds: number, run: (...any) -> ...any, ...any) -> number",
            "As `delay`, in time that is not multiplied by `Time.scale`.",
            |c| delay(c, |seconds| Wait::seconds(seconds).unscaled()),
        ),
        function("cancel", "(task: number) -> ()", "Ends the task whose number `spawn` or `delay` returned.", |c| {
            let task = c.expect("what task.spawn or task.delay returned", integer_of)?;
            nothing(c.lifecycle.tasks.borrow_mut().cancel(task))
        }),
        function(
            "wait",
            "(seconds: number?) -> number",
            "Waits inside a task, for one frame at least. Returns the time that passed.",
            |c| done(c.wait(wait_of(c)?)),
        )
        .wrapped_in("thenYield"),
        function(
            "waitUnscaled",
            "(seconds: number?) -> number",
            "As `wait`, in time that is not multiplied by `Time.scale`. It can end a hit-stop.",
            |c| done(c.wait(wait_of(c)?.unscaled())),
        )
        .wrapped_in("thenYield"),
        super::animation::WAIT_FOR_CLIP,
    ],
};

fn delay(c: &Call, wait: fn(f64) -> Wait) -> Outcome {
    let owner = c.owner()?;
    let wait = wait(c.not_negative()?);
    c.give(c.start_task(owner, c.vm().lua.create_thread(c.function()?)?, c.rest(), Some(wait))?)
}

fn wait_of(c: &Call) -> Outcome<Wait> {
    Ok(Wait::seconds(c.maybe(Call::not_negative)?.unwrap_or(0.0)).at_least_a_frame())
}

pub(super) static OS: Section = Section {
    name: "os",
    form: Form::Library,
    about: "Stands in for Luau's own `os`, since the wall clock would make runs differ.",
    members: &[
        function("clock", "() -> number", "The seconds of game time so far, not multiplied by `Time.scale`.", |c| {
            c.give(c.clock().unscaled_total)
        }),
        function("time", "() -> number", "The result of `os.clock`, rounded down to whole seconds.", |c| {
            c.give(c.clock().unscaled_total.floor())
        }),
    ],
};

pub(super) static GLOBALS: Section = Section {
    name: "Globals",
    form: Form::Globals,
    about: "",
    members: &[
        function(
            "print",
            "(...any) -> ()",
            "Writes a line to the Console, or to standard output. It shows what a table holds.",
            |c| nothing(c.print(line(c)?)),
        ),
        function("warn", "(...any) -> ()", "Reports a warning at this line. Repeats are counted.", |c| {
            let (file, number) = c.vm().site().unzip();
            nothing(c.report(Problem::warning(Code::ScriptWarning, file.unwrap_or_default(), line(c)?).at_line(number)))
        }),
        data(
            "require",
            "(path: string) -> any",
            "Runs a file once, by a path such as `\"./module\"`, and gives what it returned.",
        ),
    ],
};

/// The arguments as `print` writes them.
fn line(c: &Call) -> Outcome<String> {
    let show = &c.vm().api().show;
    let words = c.rest().into_iter().map(|value| Ok(show.call::<mlua::LuaString>(value)?.to_string_lossy()));
    Ok(words.collect::<Outcome<Vec<_>>>()?.join("\t"))
}

pub(super) fn color_to_string(c: &Call) -> Outcome {
    c.give(to_kind(&Kind::Color, c.take())?.to_string().trim_matches('"'))
}
