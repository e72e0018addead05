//! The API that scripts see. Each name is described once, beside its code. The Luau functions, the type definitions and
//! the reference are all made from those descriptions.
#![allow(clippy::unit_arg, reason = "`nothing(effect())` keeps a short member on one line")]

mod animation;
mod call;
mod character;
mod component;
mod connections;
mod data;
mod debug;
mod entity;
mod globals;
mod handles;
mod input;
mod install;
mod joint;
mod math;
mod navigation;
mod parameters;
mod particles;
mod path;
mod physics;
mod property;
mod queries;
mod random;
mod save;
mod scene;
mod shortcut;
mod signal;
mod sound;
mod test;
mod transform;
mod tween;
mod ui;
mod variables;
mod window;

pub(crate) use character::character_fields;
pub(crate) use component::value_of;
pub(crate) use handles::{call_handle, read_handle, write_handle};
pub(crate) use input::{PointerData, input_event_table};
pub(crate) use install::call_api;
pub(super) use install::{ApiTables, install, require_from};
pub(crate) use navigation::agent_fields;
pub(super) use property::declared_property;
pub(crate) use signal::emit_signal;
pub(crate) use tween::{ScriptTween, run_tweens};

use crate::base::{Result, refuse};
use crate::world::{EntityKey, World};
use call::{Call, Outcome};
use glam::Vec3;

/// The whole API, in the order of the reference.
pub(super) static SECTIONS: &[&Section] = &[
    &entity::ENTITY,
    &transform::TRANSFORM,
    &component::COMPONENT,
    &parameters::MESH,
    &parameters::BLOCK,
    &parameters::MODEL,
    &component::CAMERA,
    &parameters::SCREEN_EFFECT,
    &animation::ANIMATOR,
    &physics::RIGID_BODY,
    &character::CHARACTER,
    &joint::JOINT,
    &navigation::NAV_AGENT,
    &sound::AUDIO_SOURCE,
    &particles::PARTICLES,
    &particles::TRAIL,
    &path::PATH,
    &ui::RECT,
    &ui::BUTTON,
    &ui::CHECKBOX,
    &ui::SLIDER,
    &ui::DROPDOWN,
    &ui::TEXT_ENTRY,
    &ui::SCROLL,
    &scene::SCENE,
    &variables::GAME,
    &globals::TIME,
    &window::WINDOW,
    &input::INPUT,
    &input::INPUT_EVENT,
    &input::POINTER_EVENT,
    &queries::PHYSICS,
    &physics::CONTACT,
    &queries::RAY_HIT,
    &navigation::NAVIGATION,
    &signal::SIGNAL_LIBRARY,
    &signal::SIGNAL,
    &signal::CONNECTION,
    &globals::TASK,
    &tween::TWEEN_LIBRARY,
    &tween::TWEEN,
    &sound::SOUND,
    &save::SAVE,
    &data::DATA,
    &math::MATH,
    &random::RANDOM_LIBRARY,
    &random::RANDOM,
    &property::PROPERTY,
    &debug::DEBUG,
    &test::TEST,
    &globals::OS,
    &globals::GLOBALS,
];

/// The names of the libraries that have fields, whose values change.
pub(super) fn mutable_globals() -> impl Iterator<Item = &'static str> {
    let has_fields =
        |section: &&&Section| section.form == Form::Library && !section.members.iter().all(Member::is_function);
    SECTIONS.iter().filter(has_fields).map(|section| section.name)
}

/// The names of the libraries that the first release did not have. A script may use them for globals of its own.
pub(super) fn later_globals() -> impl Iterator<Item = &'static str> {
    const FIRST_RELEASE: [&str; 11] =
        ["Scene", "Time", "Input", "Physics", "Signal", "task", "Tween", "Sound", "Save", "Property", "os"];
    let libraries = SECTIONS.iter().filter(|section| section.form == Form::Library);
    libraries.map(|section| section.name).filter(|name| !FIRST_RELEASE.contains(name))
}

pub(super) struct Section {
    pub name: &'static str,
    pub form: Form,
    pub about: &'static str,
    pub members: &'static [Member],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Values whose functions are called with a colon.
    Type,
    /// What one kind of component has besides its declared fields. The section has that kind's name.
    Component,
    /// One global table, whose functions are called with a dot.
    Library,
    /// Members that are globals themselves.
    Globals,
}

impl Section {
    const fn component(name: &'static str, members: &'static [Member]) -> Self {
        Self { name, form: Form::Component, about: "", members }
    }
}

type Handler = fn(&Call) -> Outcome;
/// This and [`VectorWriter`] need only the world and call no script, so the [`shortcut`] can call them directly.
type VectorReader = fn(&World, EntityKey) -> Vec3;
type VectorWriter = fn(&mut World, EntityKey, Vec3) -> Result;

#[derive(Clone, Copy)]
enum Access {
    Field {
        get: Handler,
        set: Option<Handler>,
    },
    /// A field that the value's table holds itself, so it needs no code.
    Data,
    Function(Handler),
    VectorField {
        get: VectorReader,
        set: Option<VectorWriter>,
    },
    VectorMethod(VectorWriter),
}

/// What a script is doing with a member.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Write,
    Call,
}

pub(super) struct Member {
    pub name: &'static str,
    /// A Luau type. For a function it is `(parameters) -> result`, without `self`.
    pub signature: &'static str,
    /// The member's line in the reference.
    pub about: &'static str,
    access: Access,
    /// The use that is allowed even after the entity or the component has been freed.
    use_when_freed: Option<Use>,
    /// The function of the prelude that wraps this one, to do what Rust code cannot, such as yield.
    wrapper: Option<&'static str>,
}

const fn member(name: &'static str, signature: &'static str, about: &'static str, access: Access) -> Member {
    Member { name, signature, about, access, use_when_freed: None, wrapper: None }
}

const fn field(name: &'static str, signature: &'static str, about: &'static str, get: Handler) -> Member {
    member(name, signature, about, Access::Field { get, set: None })
}

const fn data(name: &'static str, signature: &'static str, about: &'static str) -> Member {
    member(name, signature, about, Access::Data)
}

const fn function(name: &'static str, signature: &'static str, about: &'static str, handler: Handler) -> Member {
    member(name, signature, about, Access::Function(handler))
}

const fn vector_field(name: &'static str, about: &'static str, get: VectorReader, set: Option<VectorWriter>) -> Member {
    member(name, "vector", about, Access::VectorField { get, set })
}

const fn vector_method(
    name: &'static str,
    signature: &'static str,
    about: &'static str,
    write: VectorWriter,
) -> Member {
    member(name, signature, about, Access::VectorMethod(write))
}

impl Member {
    /// Makes a field writable.
    const fn set(mut self, handler: Handler) -> Self {
        if let Access::Field { get, .. } = self.access {
            self.access = Access::Field { get, set: Some(handler) };
        }
        self
    }

    const fn when_freed(mut self, usage: Use) -> Self {
        self.use_when_freed = Some(usage);
        self
    }

    const fn wrapped_in(mut self, wrapper: &'static str) -> Self {
        self.wrapper = Some(wrapper);
        self
    }

    pub fn is_function(&self) -> bool {
        matches!(self.access, Access::Function(_) | Access::VectorMethod(_))
    }

    pub fn is_data(&self) -> bool {
        matches!(self.access, Access::Data)
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.access, Access::Field { set: None, .. } | Access::VectorField { set: None, .. })
    }

    fn perform(&self, call: &Call, usage: Use) -> Outcome {
        match (self.access, usage) {
            (Access::Field { get: handler, .. }, Use::Read)
            | (Access::Field { set: Some(handler), .. }, Use::Write)
            | (Access::Function(handler), Use::Call) => handler(call),
            (Access::VectorField { get, .. }, Use::Read) => Ok(super::convert::vector(get(&call.world(), call.entity))),
            (Access::VectorField { set: Some(write), .. }, Use::Write) | (Access::VectorMethod(write), Use::Call) => {
                let vector = call.vector()?;
                call::done(write(&mut call.world.borrow_mut(), call.entity, vector))
            }
            _ => refuse!("`{}` can only be read. {}", self.name, self.about),
        }
    }
}
