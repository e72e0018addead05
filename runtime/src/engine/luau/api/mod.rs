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
mod handles;
mod physics;
mod property;
mod scene;
mod shortcut;
mod signal;
mod transform;
mod widgets;

pub(crate) use events::PointerData;
pub(super) use property::declared_properties;

use super::Vm;
use super::convert::{describe, frozen};
use super::vm::Shared;
use crate::base::{Error, refuse, suggest};
use crate::engine::Engine;
use crate::world::{EntityKey, World};
use call::{Call, Fault, Outcome};
use glam::Vec3;
use mlua::{Function, MultiValue, Table, Value};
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
                Ok((false, Value::String(lua.create_string(place + error.message())?)))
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
    handles::install(engine)?;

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

fn take_name(values: &mut MultiValue) -> Outcome<mlua::LuaString> {
    match values.pop_front().unwrap_or_default() {
        Value::String(name) => Ok(name),
        other => refuse!("this has only named fields, and {} is not a name", describe(&other)),
    }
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
