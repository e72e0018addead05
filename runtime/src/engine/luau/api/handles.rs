//! Finds the member that a script means on an entity, a transform or a component.

use super::call::{self, Call, Fault, Outcome};
use super::{Member, component, entity, flagged, raising, shortcut, take_name, transform};
use crate::base::{Error, refuse, suggest};
use crate::engine::Engine;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{camel_case, field_named, frozen};
use mlua::{LightUserData, MultiValue, Value};
use std::rc::Rc;

/// All handles share one metatable. A method is found by its name alone, and checks its receiver when it is called.
pub(super) fn install(strong: &Rc<Engine>) -> mlua::Result<()> {
    let (vm, engine) = (&strong.vm, &Rc::downgrade(strong));
    let methods = vm.lua.create_table()?;
    let sections = [&entity::ENTITY, &transform::TRANSFORM, &component::COMPONENT]
        .into_iter()
        .chain(component::SPECIFIC.iter().copied());
    for member in sections.flat_map(|section| section.members).filter(|it| it.is_function()) {
        methods
            .raw_set(member.name, raising(vm, engine, |engine, values| call_method(engine, member.name, values))?)?;
    }
    let get = flagged(vm, engine, |engine, values| handle_field(engine, values, false))?;
    let set = raising(vm, engine, |engine, values| handle_field(engine, values, true))?;
    let [index, try_set, call] = shortcut::functions(strong, vm.helper("indexer")?.call((&methods, get))?, methods)?;
    // Every use of a handle looks in here. With room to spare, no name is found behind another.
    let metatable = vm.lua.create_table_with_capacity(0, 64)?;
    for (name, function) in [
        ("__index", index),
        ("__newindex", vm.helper("either")?.call((try_set, set))?),
        ("__namecall", call),
        (
            "__tostring",
            raising(vm, engine, |engine, values| component::handle_to_string(&Call::new(engine, "tostring", values)))?,
        ),
    ] {
        metatable.raw_set(name, function)?;
    }
    vm.lua.set_type_metatable::<LightUserData>(Some(frozen(metatable)));
    Ok(())
}

fn members_of(engine: &Engine, handle: Handle) -> impl Iterator<Item = &'static Member> + use<> {
    let (general, specific) = match handle {
        Handle::Entity(_) => (&entity::ENTITY, None),
        Handle::Transform(_) => (&transform::TRANSFORM, None),
        Handle::Component(key) => {
            let kind = engine.world().component(key).map(|it| it.data.kind());
            (&component::COMPONENT, component::SPECIFIC.iter().find(|section| Some(section.name) == kind))
        }
    };
    general.members.iter().chain(specific.into_iter().flat_map(|section| section.members))
}

/// Refuses a receiver that can no longer be read.
fn receive<'a>(
    engine: &'a Engine,
    handle: Handle,
    name: &'a str,
    values: MultiValue,
    outlives: bool,
) -> Outcome<Call<'a>> {
    let (mut call, world) = (Call::new(engine, name, values), engine.world());
    match handle {
        Handle::Entity(key) | Handle::Transform(key) => call.key = key,
        Handle::Component(key) if outlives => call.component = key,
        Handle::Component(key) => (call.component, call.key) = (key, world.readable_component(key)?.entity),
    }
    if !outlives {
        world.readable(call.key)?;
    }
    Ok(call)
}

fn unknown_member(engine: &Engine, handle: Handle, name: &str) -> Fault {
    let world = engine.world();
    let (owner, fields) = match handle {
        Handle::Entity(_) if transform::TRANSFORM.members.iter().any(|member| member.name == name) => {
            return Error::new(format!("an entity has no `{name}`; did you mean `transform.{name}`?")).into();
        }
        Handle::Entity(_) => ("an entity".to_owned(), &[][..]),
        Handle::Transform(_) => ("a transform".to_owned(), &[][..]),
        Handle::Component(key) => match world.readable_component(key) {
            Ok(component) => (format!("a {}", component.data.kind()), component.data.record().fields()),
            Err(error) => return error.into(),
        },
    };
    let fields: Vec<String> = fields.iter().skip(1).map(|field| camel_case(&field.name)).collect();
    let known = fields.iter().map(String::as_str).chain(members_of(engine, handle).map(|member| member.name));
    Error::new(format!("{owner} has no `{name}`; {}", suggest(name, known))).into()
}

fn call_method(engine: &Engine, name: &'static str, mut values: MultiValue) -> Outcome {
    let Some(handle) = values.pop_front().as_ref().and_then(Handle::of) else {
        refuse!("`{name}` is a method; call it with a colon, as in thing:{name}(…)");
    };
    match members_of(engine, handle).find(|member| member.name == name) {
        Some(member) if member.is_function() => {
            member.perform(&receive(engine, handle, name, values, member.outlives)?, false)
        }
        _ => Err(unknown_member(engine, handle, name)),
    }
}

pub(super) fn handle_field(engine: &Engine, mut values: MultiValue, write: bool) -> Outcome {
    let Some(handle) = values.pop_front().as_ref().and_then(Handle::of) else {
        refuse!("this is not an entity or a component")
    };
    let name = take_name(&mut values)?;
    let name = &*name.to_str()?;
    if let Some(member) = members_of(engine, handle).find(|member| member.name == name) {
        let outlives = member.outlives && (write || name == "isDestroyed");
        return member.perform(&receive(engine, handle, name, values, outlives)?, write);
    }
    let Handle::Component(key) = handle else { return Err(unknown_member(engine, handle, name)) };
    let fields = engine.world().readable_component(key)?.data.record().fields();
    let field = field_named(fields, name).ok_or_else(|| unknown_member(engine, handle, name))?;
    if write {
        return call::done(engine.set_field(
            key,
            &field.name,
            engine.to_field(field, values.front().unwrap_or(&Value::Nil))?,
        ));
    }
    let value = engine.world()[key].data.record().get(&field.name).unwrap_or(crate::schema::Value::None);
    Ok(engine.to_lua(&field.kind, &value)?)
}
