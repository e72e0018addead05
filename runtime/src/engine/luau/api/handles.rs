//! Finds the member that a script means on an entity, a transform or a component.

use super::call::{self, Call, Fault, Outcome};
use super::install::{Binder, take_name};
use super::{Form, Member, SECTIONS, Section, Use, component, entity, shortcut, transform};
use crate::base::{Error, Result, refuse, suggest};
use crate::engine::Engine;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{camel_case, field_named, frozen, to_field, to_lua};
use mlua::{IntoLuaMulti, LightUserData, MultiValue, Value};
use std::rc::Rc;

/// All handles share one metatable. A method is found by its name alone, and checks its receiver when it is called.
pub(super) fn install(engine: &Rc<Engine>, binder: &Binder) -> mlua::Result<()> {
    let vm = binder.vm;
    let methods = vm.lua.create_table()?;
    let sections =
        [&entity::ENTITY, &transform::TRANSFORM, &component::COMPONENT].into_iter().chain(component_sections());
    for member in sections.flat_map(|section| section.members).filter(|member| member.is_function()) {
        methods.raw_set(member.name, binder.raising(|engine, values| call_method(engine, member.name, values))?)?;
    }
    let get = binder.returning_status(|engine, values| handle_field(engine, values, Use::Read))?;
    let set = binder.raising(|engine, values| handle_field(engine, values, Use::Write))?;
    let to_string =
        binder.raising(|engine, values| component::handle_to_string(&Call::new(engine, "tostring", values)))?;
    let [index, try_set, call] = shortcut::functions(engine, vm.helper("indexer")?.call((&methods, get))?, methods)?;

    // Every use of a handle looks in this table. The spare capacity keeps its keys from colliding.
    let metatable = vm.lua.create_table_with_capacity(0, 64)?;
    metatable.raw_set("__index", index)?;
    metatable.raw_set("__newindex", vm.helper("setterWithFallback")?.call::<mlua::Function>((try_set, set))?)?;
    metatable.raw_set("__namecall", call)?;
    metatable.raw_set("__tostring", to_string)?;
    vm.lua.set_type_metatable::<LightUserData>(Some(frozen(metatable)));
    Ok(())
}

fn component_sections() -> impl Iterator<Item = &'static Section> {
    SECTIONS.iter().copied().filter(|section| section.form == Form::Component)
}

fn members_of(engine: &Engine, handle: Handle) -> impl Iterator<Item = &'static Member> + use<> {
    let (general, specific) = match handle {
        Handle::Entity(_) => (&entity::ENTITY, None),
        Handle::Transform(_) => (&transform::TRANSFORM, None),
        Handle::Component(key) => {
            let kind = engine.world().component(key).map(|it| it.data.kind());
            (&component::COMPONENT, component_sections().find(|section| Some(section.name) == kind))
        }
    };
    general.members.iter().chain(specific.map_or(&[][..], |section| section.members))
}

/// Uses a member of a handle. Most uses are refused once the entity or the component has been freed.
fn use_member(engine: &Engine, handle: Handle, member: &Member, values: MultiValue, usage: Use) -> Outcome {
    let mut call = Call::new(engine, member.name, values);
    match handle {
        Handle::Entity(key) | Handle::Transform(key) => call.entity = key,
        Handle::Component(key) => call.component = key,
    }
    if member.use_when_freed != Some(usage) {
        let world = engine.world();
        if let Handle::Component(key) = handle {
            call.entity = world.readable_component(key)?.entity;
        }
        world.readable(call.entity)?;
    }
    member.perform(&call, usage)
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

fn call_method(engine: &Engine, name: &str, mut values: MultiValue) -> Outcome {
    let Some(handle) = values.pop_front().as_ref().and_then(Handle::of) else {
        refuse!("`{name}` is a method; call it with a colon, as in thing:{name}(…)");
    };
    match members_of(engine, handle).find(|member| member.name == name) {
        Some(member) if member.is_function() => use_member(engine, handle, member, values, Use::Call),
        _ => Err(unknown_member(engine, handle, name)),
    }
}

/// Reads or writes a field. `values` are the handle, the field's name and, for a write, the new value.
pub(super) fn handle_field(engine: &Engine, mut values: MultiValue, usage: Use) -> Outcome {
    let Some(handle) = values.pop_front().as_ref().and_then(Handle::of) else {
        refuse!("this is not an entity or a component")
    };
    let name = take_name(&mut values)?;
    let name = &*name.to_str()?;
    if let Some(member) = members_of(engine, handle).find(|member| member.name == name) {
        return use_member(engine, handle, member, values, usage);
    }
    let Handle::Component(key) = handle else { return Err(unknown_member(engine, handle, name)) };
    let fields = engine.world().readable_component(key)?.data.record().fields();
    let field = field_named(fields, name).ok_or_else(|| unknown_member(engine, handle, name))?;
    if usage == Use::Write {
        let value = to_field(field, values.front().unwrap_or(&Value::Nil))?;
        return call::done(engine.set_field(key, &field.name, value));
    }
    let value = engine.world()[key].data.record().get(&field.name).unwrap_or(crate::schema::Value::None);
    Ok(to_lua(&engine.scripts.vm, &field.kind, &value)?)
}

/// Reads a field for a Rust script.
pub(crate) fn read_handle(engine: &Engine, handle: Handle, field: &str) -> Result<Value> {
    let values = (handle, field).into_lua_multi(&engine.scripts.vm.lua).map_err(Fault::from)?;
    Ok(handle_field(engine, values, Use::Read)?)
}

/// Writes a field for a Rust script.
pub(crate) fn write_handle(engine: &Engine, handle: Handle, field: &str, value: Value) -> Result {
    let values = (handle, field, value).into_lua_multi(&engine.scripts.vm.lua).map_err(Fault::from)?;
    Ok(handle_field(engine, values, Use::Write).map(drop)?)
}

/// Calls a method for a Rust script.
pub(crate) fn call_handle(engine: &Engine, handle: Handle, method: &str, mut values: MultiValue) -> Result<Value> {
    values.push_front(handle.value());
    Ok(call_method(engine, method, values)?)
}
