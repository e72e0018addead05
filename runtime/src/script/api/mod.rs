//! The API that scripts see. Each name is described once, beside its code; the type definitions and the reference
//! are written from the same tables.
#![allow(clippy::unit_arg, reason = "`nothing(effect())` keeps a short member on one line")]

mod animation;
mod call;
mod component;
mod effects;
mod entity;
mod events;
mod globals;
mod physics;
mod property;
mod scene;
mod shortcut;
mod signal;
mod transform;
mod widgets;

pub(crate) use events::PointerData;
pub(super) use property::declared_properties;

use super::convert::{camel_case, describe, field_named, frozen};
use super::vm::Shared;
use super::{Handle, Vm};
use crate::game::Engine;
use crate::problem::{Error, refuse, suggest};
use crate::world::{EntityKey, World};
use call::{Call, Fault, Outcome};
use glam::Vec3;
use mlua::{Function, LightUserData, MultiValue, Table, Value};
use std::rc::{Rc, Weak};

type Code = fn(&Call) -> Outcome;
/// Code that needs only the world and a vector, and calls no script. It can be reached by a [`shortcut`].
type Reader = fn(&World, EntityKey) -> Vec3;
type Writer = fn(&mut World, EntityKey, Vec3) -> Result<(), Error>;

#[derive(Clone, Copy)]
pub(super) enum Access {
    Field {
        get: Code,
        set: Option<Code>,
    },
    /// A field that the table holds itself.
    Data,
    Function(Code),
    VectorField {
        get: Reader,
        set: Option<Writer>,
    },
    VectorMethod(Writer),
}

pub(super) struct Member {
    pub name: &'static str,
    /// A Luau type. For a function, `(parameters) -> result`, without `self`.
    pub signature: &'static str,
    pub about: &'static str,
    pub access: Access,
    /// Whether it may be used on something that is long gone.
    outlives: bool,
}

const fn field(name: &'static str, signature: &'static str, about: &'static str, get: Code) -> Member {
    Member { name, signature, about, access: Access::Field { get, set: None }, outlives: false }
}

const fn data(name: &'static str, signature: &'static str, about: &'static str) -> Member {
    Member { name, signature, about, access: Access::Data, outlives: false }
}

const fn function(name: &'static str, signature: &'static str, about: &'static str, code: Code) -> Member {
    Member { name, signature, about, access: Access::Function(code), outlives: false }
}

const fn vector_field(name: &'static str, about: &'static str, get: Reader, set: Option<Writer>) -> Member {
    Member { name, signature: "vector", about, access: Access::VectorField { get, set }, outlives: false }
}

const fn vector_method(name: &'static str, signature: &'static str, about: &'static str, code: Writer) -> Member {
    Member { name, signature, about, access: Access::VectorMethod(code), outlives: false }
}

impl Member {
    pub fn is_function(&self) -> bool {
        matches!(self.access, Access::Function(_) | Access::VectorMethod(_))
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.access, Access::Field { set: None, .. } | Access::VectorField { set: None, .. })
    }

    /// Reads, writes or calls it.
    fn perform(&self, call: &Call, write: bool) -> Outcome {
        match (self.access, write) {
            (Access::Field { get: code, .. } | Access::Function(code), false)
            | (Access::Field { set: Some(code), .. }, true) => code(call),
            (Access::VectorField { get, .. }, false) => Ok(super::convert::vector(get(&call.world(), call.key))),
            (Access::VectorField { set: Some(set), .. }, true) | (Access::VectorMethod(set), false) => {
                let vector = call.vector()?;
                call::done(set(&mut call.world.borrow_mut(), call.key, vector))
            }
            _ => refuse!("`{}` can only be read. {}", self.name, self.about),
        }
    }

    const fn set(mut self, code: Code) -> Self {
        if let Access::Field { get, .. } = self.access {
            self.access = Access::Field { get, set: Some(code) };
        }
        self
    }

    const fn outlives(mut self) -> Self {
        self.outlives = true;
        self
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Values whose functions are called with a colon.
    Type,
    /// One global table, whose functions are called with a dot.
    Library,
    /// Its members are globals themselves.
    Globals,
}

pub(super) struct Section {
    pub name: &'static str,
    pub form: Form,
    pub about: &'static str,
    pub members: &'static [Member],
}

pub(super) static SECTIONS: &[&Section] = &[
    &entity::ENTITY,
    &transform::TRANSFORM,
    &component::COMPONENT,
    &component::CAMERA,
    &animation::ANIMATOR,
    &physics::RIGID_BODY,
    &physics::CHARACTER,
    &effects::AUDIO_SOURCE,
    &effects::PARTICLES,
    &widgets::RECT,
    &widgets::BUTTON,
    &widgets::CHECKBOX,
    &widgets::SLIDER,
    &widgets::DROPDOWN,
    &widgets::TEXT_ENTRY,
    &widgets::SCROLL,
    &scene::SCENE,
    &globals::TIME,
    &events::INPUT,
    &events::INPUT_EVENT,
    &events::POINTER_EVENT,
    &physics::PHYSICS,
    &physics::CONTACT,
    &physics::RAY_HIT,
    &signal::SIGNAL_LIBRARY,
    &signal::SIGNAL,
    &signal::CONNECTION,
    &globals::TASK,
    &animation::TWEEN_LIBRARY,
    &animation::TWEEN,
    &effects::SOUND,
    &globals::SAVE,
    &property::PROPERTY,
    &globals::OS,
    &globals::GLOBALS,
];

/// The libraries that have fields, which change.
pub(super) const LIVE_GLOBALS: &[&str] = &["Scene", "Time", "Input", "Physics"];

/// A Luau function that returns whether it succeeded, then its result or its error.
fn flagged(
    vm: &Vm,
    engine: &Weak<Engine>,
    code: impl Fn(&Engine, MultiValue) -> Outcome + 'static,
) -> mlua::Result<Function> {
    let engine = engine.clone();
    vm.lua.create_function(move |lua, values: MultiValue| {
        let Some(engine) = engine.upgrade() else { return Ok((true, Value::Nil)) };
        match code(&engine, values) {
            Ok(value) => Ok((true, value)),
            Err(Fault::Luau(error)) => Err(error),
            Err(Fault::Refused(error)) => {
                let place = engine.vm.site().map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
                Ok((false, Value::String(lua.create_string(place + &error.0)?)))
            }
        }
    })
}

fn raising(
    vm: &Vm,
    engine: &Weak<Engine>,
    code: impl Fn(&Engine, MultiValue) -> Outcome + 'static,
) -> mlua::Result<Function> {
    vm.prelude().wrap.call(flagged(vm, engine, code)?)
}

pub(super) fn require_from(vm: &Vm, path: &str) -> mlua::Result<Function> {
    let path = path.to_owned();
    raising(vm, &vm.shared().engine, move |engine, values| {
        Ok(engine.require(&path, &Call::new(engine, "require", values).text()?)?)
    })
}

pub(super) fn install(engine: &Rc<Engine>) -> mlua::Result<Shared> {
    let (vm, lua, weak) = (&engine.vm, &engine.vm.lua, Rc::downgrade(engine));
    let bind = |name: &'static str, code: Code| {
        raising(vm, &weak, move |engine, values| code(&Call::new(engine, name, values)))
    };
    let functions = |section: &Section, table: Table| {
        for member in section.members {
            if let Access::Function(code) = member.access {
                table.raw_set(member.name, bind(member.name, code)?)?;
            }
        }
        mlua::Result::Ok(table)
    };
    functions(&globals::GLOBALS, lua.globals())?;
    for &section in SECTIONS.iter().filter(|section| section.form == Form::Library) {
        let library = functions(section, lua.create_table()?)?;
        let access = |write| raising(vm, &weak, move |engine, values| library_field(engine, section, values, write));
        library.set_metatable(Some(frozen(
            lua.create_table_from([("__index", access(false)?), ("__newindex", access(true)?)])?,
        )))?;
        lua.globals().raw_set(section.name, library)?;
    }
    let task: Table = lua.globals().get("task")?;
    task.raw_set("wait", vm.helper("thenYield")?.call::<Function>(task.get::<Function>("wait")?)?)?;
    install_handles(engine)?;

    let metatable =
        |section| Ok(frozen(lua.create_table_from([("__index", frozen(functions(section, lua.create_table()?)?))])?));
    let color = [("__eq", vm.helper("sameColor")?), ("__tostring", bind("tostring", globals::color_to_string)?)];
    let tween = functions(&animation::TWEEN, lua.create_table()?)?;
    tween.raw_set("wait", vm.helper("yieldUntil")?.call::<Function>(tween.get::<Function>("wait")?)?)?;
    mlua::Result::Ok(Shared {
        tween: frozen(lua.create_table_from([("__index", frozen(tween))])?),
        color: frozen(lua.create_table_from(color)?),
        signal: (metatable(&signal::SIGNAL) as mlua::Result<Table>)?,
        connection: metatable(&signal::CONNECTION)?,
        input_event: metatable(&events::INPUT_EVENT)?,
        destroy_script: bind("destroy", component::destroy_script)?,
        write_instance: vm.helper("instanceWriter")?.call(bind("enabled", component::set_script_state)?)?,
        engine: weak.clone(),
    })
}

/// All handles share one metatable. A method is found by its name alone, and checks its receiver when it is called.
fn install_handles(strong: &Rc<Engine>) -> mlua::Result<()> {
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
    let metatable = vm.lua.create_table_from([
        ("__index", index),
        ("__newindex", vm.helper("either")?.call((try_set, set))?),
        ("__namecall", call),
        (
            "__tostring",
            raising(vm, engine, |engine, values| component::handle_to_string(&Call::new(engine, "tostring", values)))?,
        ),
    ])?;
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
            return Error(format!("an entity has no `{name}`; did you mean `transform.{name}`?")).into();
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
    Error(format!("{owner} has no `{name}`; {}", suggest(name, known))).into()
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

fn take_name(values: &mut MultiValue) -> Outcome<mlua::LuaString> {
    match values.pop_front().unwrap_or_default() {
        Value::String(name) => Ok(name),
        other => refuse!("this has only named fields, and {} is not a name", describe(&other)),
    }
}

fn handle_field(engine: &Engine, mut values: MultiValue, write: bool) -> Outcome {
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

fn library_field(engine: &Engine, section: &Section, mut values: MultiValue, write: bool) -> Outcome {
    values.pop_front();
    let name = take_name(&mut values)?.to_string_lossy();
    let Some(member) = section.members.iter().find(|member| member.name == name) else {
        refuse!(
            "{} has no `{name}`; {}",
            section.name,
            suggest(&name, section.members.iter().map(|member| member.name))
        );
    };
    member.perform(&Call::new(engine, &name, values), write)
}
