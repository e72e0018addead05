//! Scripts written in Rust. To the engine each is a class of functions, so they share Luau's order and timeline.

mod arguments;
mod components;
mod context;
mod queries;
mod signals;
mod value;

pub use arguments::{BrokenJoint, Contact, Entity, InputEvent, PointerEvent, Properties};
pub use components::Component;
pub use context::Context;
pub use queries::{Query, RayHit};
pub use signals::Signal;
pub use value::Value;

use crate::base::{Callback, Code, Error, Result};
use crate::engine::Engine;
use crate::engine::luau::Vm;
use crate::schema::Fields;
use crate::world::ComponentKey;
use arguments::Argument;
use mlua::{Table, Value as LuaValue};
use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Rc;

macro_rules! script_trait {
    ($($callback:ident => $method:ident($($name:ident: $type:ty),*);)+) => {
        /// A script in Rust, which a scene attaches as `Script(native: "Name")`.
        ///
        /// Callbacks take `&self` because they nest: destroying the entity in `on_update` calls `on_disable` before it
        /// returns. Keep what changes in a `Cell` or a `RefCell`. An error ends that one call, and is reported.
        #[allow(unused_variables)]
        pub trait Script: Sized + 'static {
            /// The callbacks that it receives. Listing only those that it defines saves time and keeps the
            /// timeline clear.
            const CALLBACKS: &[Callback] = Callback::ALL;

            /// Makes an instance from the component's `properties`.
            fn create(properties: &Properties) -> Result<Self>;

            $(
                #[doc = concat!("See [`Callback::", stringify!($callback), "`].")]
                fn $method(&self, game: &Context, $($name: $type),*) -> Result {
                    Ok(())
                }
            )+
        }

        fn dispatch<S: Script>(script: &S, game: &Context, callback: Callback, arguments: [LuaValue; 2]) -> Result {
            let mut arguments = arguments.into_iter();
            match callback {
                $(Callback::$callback => {
                    $(let $name = Argument::read(game, arguments.next().unwrap_or_default());)*
                    script.$method(game, $($name),*)
                })+
                // Only Luau is reloaded.
                Callback::HotReload => Ok(()),
            }
        }
    };
}

script_trait! {
    Init => on_init();
    Awake => on_awake();
    Enable => on_enable();
    EnterTree => on_enter_tree();
    Ready => on_ready();
    Start => on_start();
    Input => on_input(event: InputEvent);
    UnhandledInput => on_unhandled_input(event: InputEvent);
    PhysicsUpdate => on_physics_update(dt: f64);
    CollisionEnter => on_collision_enter(other: Entity, contact: Contact);
    CollisionStay => on_collision_stay(other: Entity, contact: Contact);
    CollisionExit => on_collision_exit(other: Entity, contact: Contact);
    TriggerEnter => on_trigger_enter(other: Entity);
    TriggerStay => on_trigger_stay(other: Entity);
    TriggerExit => on_trigger_exit(other: Entity);
    JointBreak => on_joint_break(joint: BrokenJoint, force: f64);
    PointerEnter => on_pointer_enter(event: PointerEvent);
    PointerExit => on_pointer_exit(event: PointerEvent);
    PointerDown => on_pointer_down(event: PointerEvent);
    PointerUp => on_pointer_up(event: PointerEvent);
    PointerClick => on_pointer_click(event: PointerEvent);
    PointerBeginDrag => on_pointer_begin_drag(event: PointerEvent);
    PointerDrag => on_pointer_drag(event: PointerEvent);
    PointerEndDrag => on_pointer_end_drag(event: PointerEvent);
    PointerDrop => on_pointer_drop(event: PointerEvent);
    Update => on_update(dt: f64, total_time: f64);
    LateUpdate => on_late_update(dt: f64, total_time: f64);
    BeforeCameraRender => on_before_camera_render(camera: Entity);
    BeginRender => on_begin_render(camera: Entity);
    EndRender => on_end_render(camera: Entity);
    AfterCameraRender => on_after_camera_render(camera: Entity);
    ExitTree => on_exit_tree();
    Disable => on_disable();
    Destroy => on_destroy();
}

/// An instance of any Rust script.
pub(crate) trait AnyScript: Any {
    fn call(&self, game: &Context, callback: Callback, arguments: [LuaValue; 2]) -> Result;
}

impl<S: Script> AnyScript for S {
    fn call(&self, game: &Context, callback: Callback, arguments: [LuaValue; 2]) -> Result {
        dispatch(self, game, callback, arguments)
    }
}

pub(crate) type NativeInstance = Rc<dyn AnyScript>;

#[derive(Clone, Copy)]
struct Registered {
    callbacks: &'static [Callback],
    create: fn(&Properties) -> Result<NativeInstance>,
}

/// The Rust scripts that a player knows.
#[derive(Clone, Default)]
pub struct Natives(BTreeMap<String, Registered>);

impl Natives {
    pub fn add<S: Script>(&mut self, name: &str) {
        let create = |properties: &Properties| -> Result<NativeInstance> { Ok(Rc::new(S::create(properties)?)) };
        self.0.insert(name.to_owned(), Registered { callbacks: S::CALLBACKS, create });
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The table of functions that stands for a Rust script's class.
    pub(super) fn class_table(&self, vm: &Vm, name: &str) -> Result<Table> {
        let registered = self.0.get(name).ok_or_else(|| unregistered(name))?;
        let functions =
            registered.callbacks.iter().map(|&callback| Ok((callback.name(), luau_function(vm, callback)?)));
        let table = functions.collect::<mlua::Result<Vec<_>>>().and_then(|all| vm.lua.create_table_from(all));
        table.map_err(|error| Error::coded(Code::Internal, error.to_string()))
    }

    /// Makes an instance, or gives `None` if no Rust script has this name.
    pub(super) fn create(&self, name: &str, values: &Fields) -> Result<Option<NativeInstance>> {
        self.0.get(name).map(|registered| (registered.create)(&Properties(values.clone()))).transpose()
    }
}

pub(crate) fn unregistered(name: &str) -> Error {
    let remedy = "play it in a program that registers it";
    let message =
        format!("`{name}` is a Rust script that this program does not have, so it is kept but not run; {remedy}");
    Error::coded(Code::UnregisteredScript, message)
}

/// A Luau function that makes one callback on the Rust script whose `self` it is given.
fn luau_function(vm: &Vm, callback: Callback) -> mlua::Result<mlua::Function> {
    let engine = vm.api().engine.clone();
    vm.lua.create_function(move |_, (table, first, second): (Table, LuaValue, LuaValue)| {
        let Some(engine) = engine.upgrade() else { return Ok(()) };
        let Some(script) = engine.scripts.of_table(&table) else { return Ok(()) };
        run_instance(&engine, script, |instance, game| instance.call(game, callback, [first, second]))
    })
}

/// Runs a Rust script's code from Luau, and raises its error there.
fn run_instance(
    engine: &Engine,
    script: ComponentKey,
    code: impl FnOnce(&dyn AnyScript, &Context) -> Result,
) -> mlua::Result<()> {
    let Some(instance) = engine.scripts.native(script) else { return Ok(()) };
    code(&*instance, &Context::new(engine, script)).map_err(|error| {
        engine.scripts.vm.note_refusal(error.clone());
        mlua::Error::runtime(error)
    })
}

/// An error of Luau's own, such as a lack of memory.
fn luau_error(error: mlua::Error) -> Error {
    Error::new(error.to_string())
}
