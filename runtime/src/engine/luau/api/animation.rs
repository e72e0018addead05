use super::call::{Call, Fault, Outcome, done, nothing};
use super::handles::handle_field;
use super::{Form, Section, data, field, function};
use crate::base::{Result, refuse};
use crate::components::Animator;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{describe, field_named, named_entries};
use crate::engine::{Easing, Engine, Glide, Tween};
use crate::schema;
use crate::schema::Kind;
use crate::systems::animation::model_of;
use mlua::{IntoLuaMulti, Table, Value};

pub(super) static ANIMATOR: Section = Section {
    name: "Animator",
    form: Form::Type,
    about: "",
    members: &[
        function(
            "play",
            "(clip: string, fade: number?) -> ()",
            "Starts a clip, cross-fading for `fade` seconds. It does nothing if that clip is playing.",
            |c| done(c.play_clip(c.component, &c.text()?, c.maybe(Call::not_negative)?.unwrap_or(0.0))),
        ),
        field("clips", "{ string }", "The names of the model's clips.", |c| {
            let model = model_of(&c.world(), &c.assets, c.key).unwrap_or_default();
            c.give(c.vm.lua.create_sequence_from(model.clips.iter().map(|clip| &*clip.name))?)
        }),
        field("length", "number", "Of the clip, in seconds.", |c| {
            let (world, model) = (c.world(), model_of(&c.world(), &c.assets, c.key).unwrap_or_default());
            let animator = <Animator as crate::components::ComponentType>::of(&world[c.component].data);
            c.give(animator.and_then(|it| model.clip(&it.clip)).map_or(0.0, |clip| clip.length))
        }),
    ],
};

pub(super) static TWEEN_LIBRARY: Section = Section {
    name: "Tween",
    form: Form::Library,
    about: "Moves numbers, vectors, colours and tables of them smoothly, between `onUpdate` and `onLateUpdate`.",
    members: &[function(
        "to",
        "(target: any, fields: { [string]: any }, seconds: number, ease: string?) -> Tween",
        "`target` is a transform, a component, a script or a table. `ease` is `\"linear\"`, or one of sine, quad, cubic, \
         expo, back and bounce with In, Out or InOut, as in `\"quadOut\"`. A later tween of a field takes it over.",
        start,
    )],
};

pub(super) static TWEEN: Section = Section {
    name: "Tween",
    form: Form::Type,
    about: "What `Tween.to` gives. It pauses and ends with its target's entity.",
    members: &[
        data("isDone", "boolean", "Whether it has arrived, been cancelled or lost its target."),
        function("wait", "() -> ()", "Waits inside a task until it is done.", |c| {
            let is_done: bool = handle(c)?.raw_get("isDone")?;
            if !is_done {
                c.wait(0.0)?;
            }
            c.give(is_done)
        }),
        function("cancel", "() -> ()", "Stops it where it is.", |c| nothing(handle(c)?.raw_set("isDone", true)?)),
    ],
};

fn handle(c: &Call) -> Outcome<Table> {
    c.expect("a colon before it, as in tween:wait()", |value| value.as_table().cloned())
}

impl Engine {
    /// No script runs: a table is written past its metatable.
    pub(crate) fn set_tweened(&self, target: &Value, field: &str, value: &schema::Value) -> Result {
        let write = || -> Outcome {
            let value = self.to_lua(&Kind::Any, value)?;
            match target {
                Value::Table(table) => nothing(table.raw_set(field, value)?),
                _ => handle_field(self, (target, field, value).into_lua_multi(&self.vm.lua)?, true),
            }
        };
        write().map(drop).map_err(|fault| match fault {
            Fault::Refused(error) => error,
            Fault::Luau(_) => format!("`{field}` cannot be written; tween a table that is not frozen").into(),
        })
    }
}

fn glide(c: &Call, target: &Value, field: String, goal: &Value) -> Outcome<Glide> {
    let now = match target {
        Value::Table(table) => table.raw_get(&*field)?,
        _ => handle_field(c, (target, &*field).into_lua_multi(&c.vm.lua)?, false)?,
    };
    let declared = match Handle::of(target) {
        Some(Handle::Component(key)) => field_named(c.world()[key].data.record().fields(), &field),
        _ => None,
    };
    let is_color = now.as_table().and_then(Table::metatable).as_ref() == Some(&c.vm.shared().color);
    let form = if is_color { Kind::Color } else { Kind::Any };
    let ends =
        [&now, goal].map(|it| c.to_kind(&form, it).and_then(|it| form.coerce(it)).unwrap_or(schema::Value::None));
    let glide = Glide { kind: declared.map_or(Kind::Any, |it| it.kind.clone()), field, ends };
    if glide.at(1.0).is_none() {
        refuse!(
            "`{}` cannot go from {} to {}; tween numbers, vectors, colours or tables of them to others of the same form",
            glide.field,
            describe(&now),
            describe(goal)
        );
    }
    Ok(glide)
}

fn start(c: &Call) -> Outcome {
    let target = c.expect("a transform, a component, a script or a table", |it| {
        (it.is_table() || Handle::of(it).is_some()).then(|| it.clone())
    })?;
    let (fields, length) = (named_entries(&c.table()?)?, c.not_negative()?);
    let easing = Easing::named(c.maybe(Call::text)?.as_deref().unwrap_or("linear"))?;
    let glides = fields.into_iter().map(|(field, goal)| glide(c, &target, field, &goal)).collect::<Outcome<_>>()?;
    let (entity, component) = match Handle::of(&target) {
        Some(Handle::Entity(key) | Handle::Transform(key)) => (Some(key), None),
        Some(Handle::Component(key)) => (None, Some(key)),
        None => (
            None,
            target.as_table().and_then(|table| c.classes.borrow().instance(table)).or_else(|| c.running_script()),
        ),
    };
    let entity = entity.or_else(|| Some(c.world().component(component?)?.entity));
    let handle = c.vm.lua.create_table_from([("isDone", false)])?;
    handle.set_metatable(Some(c.vm.shared().tween.clone()))?;
    c.start_tween(Tween {
        handle: handle.clone(),
        target,
        entity,
        component,
        glides,
        easing,
        elapsed: 0.0,
        length,
        site: c.vm.site(),
    });
    c.give(handle)
}
