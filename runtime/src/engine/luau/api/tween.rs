//! Tweens, as scripts start and hold them.

use super::call::{Call, Fault, Outcome, done, nothing};
use super::handles::handle_field;
use super::{Form, Section, Use, data, function};
use crate::base::{Code, Problem, refuse};
use crate::components::Parameters;
use crate::engine::Engine;
use crate::engine::lifecycle::{Limit, Wait};
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{describe, field_named, named_entries, to_kind, to_lua};
use crate::engine::writes::Writer;
use crate::schema::{self, Kind};
use crate::systems::tweens::{Easing, Timing, Track, TweenLink, TweenOwner};
use mlua::{IntoLuaMulti, RegistryKey, Table, Value, WeakLua};

pub(super) static TWEEN_LIBRARY: Section = Section {
    name: "Tween",
    form: Form::Library,
    about: "Moves numbers, vectors, colours and tables of them smoothly, between `onUpdate` and `onLateUpdate`.",
    members: &[
        function(
            "to",
            "(target: any, fields: { [string]: any }, seconds: number, ease: string?) -> Tween",
            "Moves fields of `target` to new values. `target` is a transform, a component, a script or a table. `ease` is \
         `\"linear\"`, or one of sine, quad, cubic, expo, back and bounce with In, Out or InOut, as in `\"quadOut\"`. \
         A later tween of the same field takes that field over.",
            |c| start(c, false),
        ),
        function(
            "toUnscaled",
            "(target: any, fields: { [string]: any }, seconds: number, ease: string?) -> Tween",
            "As `to`, in time that is not multiplied by `Time.scale`.",
            |c| start(c, true),
        ),
    ],
};

pub(super) static TWEEN: Section = Section {
    name: "Tween",
    form: Form::Type,
    about: "What `Tween.to` returns. A tween pauses and ends with its target's entity.",
    members: &[
        data("isDone", "boolean", "Whether the tween has arrived, has been cancelled or has lost its target."),
        function("wait", "() -> ()", "Waits inside a task until the tween is done.", |c| {
            let is_done: bool = receiver(c)?.raw_get("isDone")?;
            if !is_done {
                c.wait(Wait::frames(1))?;
            }
            c.give(is_done)
        })
        .wrapped_in("yieldUntil"),
        function("cancel", "() -> ()", "Stops the tween, and leaves its fields as they are.", |c| {
            nothing(receiver(c)?.raw_set("isDone", true)?)
        }),
    ],
};

/// The Luau side of a running tween. Its values are in the registry, since mlua limits how many Rust may hold directly.
pub(crate) struct ScriptTween {
    lua: WeakLua,
    /// The table that the script holds. Its `isDone` decides whether the tween runs, so cancelling needs no search.
    handle: RegistryKey,
    target: RegistryKey,
    identity: <Self as TweenLink>::Target,
    /// The file and the line that started the tween.
    site: Option<(String, u32)>,
}

impl ScriptTween {
    fn handle(&self) -> mlua::Result<Table> {
        self.lua.upgrade().registry_value(&self.handle)
    }
}

impl TweenLink for ScriptTween {
    /// Whether the target is a table, and its address or its handle's bits.
    type Target = (bool, usize);

    fn target(&self) -> Self::Target {
        self.identity
    }

    fn is_done(&self) -> bool {
        self.handle().and_then(|handle| handle.raw_get("isDone")).unwrap_or(true)
    }

    fn finish(&self) {
        // This fails only if the script has frozen the table.
        _ = self.handle().and_then(|handle| handle.raw_set("isDone", true));
    }
}

/// Advances every tween, and writes the new values. No script runs, since a table is written past its metatable.
pub(crate) fn run_tweens(engine: &Engine) {
    let mut tweens = engine.systems.tweens.borrow_mut();
    tweens.advance(&engine.world(), &engine.tick());
    tweens.write_values(
        |tween, field, value| {
            let writer = || Writer::Tween(tween.site.clone());
            match engine.writing_as(writer, || write_field(engine, &tween.target, field, value)) {
                Ok(_) => Ok(()),
                Err(Fault::Refused(error)) => Err(error),
                Err(Fault::Luau(_)) => refuse!("`{field}` cannot be written; tween a table that is not frozen"),
            }
        },
        |tween, error| {
            let (file, line) = tween.site.clone().unzip();
            let message = format!("this tween has stopped: {error}");
            engine.report(Problem::error(Code::ScriptError, file.unwrap_or_default(), message).at_line(line));
        },
    );
}

fn write_field(engine: &Engine, target: &RegistryKey, field: &str, value: &schema::Value) -> Outcome {
    let vm = &engine.scripts.vm;
    let target = vm.lua.registry_value::<Value>(target)?;
    if let Some(name) = Parameters::named_by(field)
        && let Some(Handle::Component(key)) = Handle::of(&target)
    {
        return done(engine.set_parameter(key, name, Some(value.clone())));
    }
    let value = to_lua(vm, &Kind::Any, value)?;
    match target {
        Value::Table(table) => nothing(table.raw_set(field, value)?),
        target => handle_field(engine, (target, field, value).into_lua_multi(&vm.lua)?, Use::Write),
    }
}

fn receiver(c: &Call) -> Outcome<Table> {
    c.expect("a colon before it, as in tween:wait()", |value| value.as_table().cloned())
}

fn track(c: &Call, target: &Value, field: String, goal: &Value) -> Outcome<Track> {
    let current = match target {
        Value::Table(table) => table.raw_get(&*field)?,
        _ => handle_field(c, (target, &*field).into_lua_multi(&c.vm().lua)?, Use::Read)?,
    };
    let declared = match Handle::of(target) {
        Some(Handle::Component(key)) => field_named(c.world()[key].data.record().fields(), &field),
        _ => None,
    };
    let form = if current.as_table().is_some_and(|table| c.vm().is_color(table)) { Kind::Color } else { Kind::Any };
    let convert = |value| to_kind(&form, value).and_then(|value| form.coerce(value)).unwrap_or(schema::Value::None);
    let track = Track {
        is_orientation: field == "worldRotation" && matches!(Handle::of(target), Some(Handle::Transform(_))),
        kind: declared.map_or(Kind::Any, |it| it.kind.clone()),
        field,
        from: convert(&current),
        to: convert(goal),
    };
    if track.at(1.0).is_none() {
        refuse!(
            "`{}` cannot go from {} to {}; tween numbers, vectors, colours or tables of them to \
             others of the same form",
            track.field,
            describe(&current),
            describe(goal)
        );
    }
    Ok(track)
}

/// A tween of a plain table belongs to the script that starts it.
fn owner(c: &Call, target: &Value) -> TweenOwner {
    let component = match Handle::of(target) {
        Some(Handle::Entity(key) | Handle::Transform(key)) => return TweenOwner { entity: Some(key), component: None },
        Some(Handle::Component(key)) => Some(key),
        None => target.as_table().and_then(|table| c.scripts.of_table(table)).or_else(|| c.lifecycle.running_script()),
    };
    TweenOwner { entity: component.and_then(|key| Some(c.world().component(key)?.entity)), component }
}

fn start(c: &Call, is_unscaled: bool) -> Outcome {
    let target = c.expect("a transform, a component, a script or a table", |value| {
        (value.is_table() || Handle::of(value).is_some()).then(|| value.clone())
    })?;
    let goals = named_entries(&c.table()?)?;
    let length = c.not_negative()?;
    let easing = Easing::named(c.maybe(Call::text)?.as_deref().unwrap_or("linear"))?;
    let mut tracks = Vec::new();
    // An Animator has parameters too, which belong to no shader.
    let is_drawn = |key| c.world().component(key).is_none_or(|it| Parameters::of(&it.data).is_some());
    for (field, goal) in goals {
        match (Handle::of(&target), &goal) {
            (Some(Handle::Component(key)), Value::Table(goals)) if field == Parameters::FIELD && is_drawn(key) => {
                tracks.extend(super::parameters::tracks(c, key, goals)?);
            }
            _ => tracks.push(track(c, &target, field, &goal)?),
        }
    }
    let owner = owner(c, &target);
    let count = c.systems.tweens.borrow().count();
    c.check_limit(Limit::Tweens, count + 1)?;
    let handle = c.vm().lua.create_table_from([("isDone", false)])?;
    handle.set_metatable(Some(c.vm().api().tween.clone()))?;
    let lua = &c.vm().lua;
    let link = ScriptTween {
        lua: lua.weak(),
        handle: lua.create_registry_value(&handle)?,
        identity: (target.is_table(), target.to_pointer().addr()),
        target: lua.create_registry_value(target)?,
        site: c.vm().site(),
    };
    c.systems.tweens.borrow_mut().start(link, owner, tracks, Timing { easing, length, is_unscaled });
    c.give(handle)
}
