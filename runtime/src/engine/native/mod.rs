//! Scripts written in Rust. To the engine each is a class of functions, so they share Luau's order and timeline.

mod context;
mod values;

pub use context::Context;
pub use values::{Contact, Entity, InputEvent, PointerEvent, Properties};

use crate::base::{Callback, Code, Error, Problem, Result};
use crate::engine::Engine;
use crate::schema::Fields;
use crate::world::{ComponentKey, Part};
use mlua::{Table, Value};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use values::Argument;

macro_rules! script_trait {
    ($($callback:ident => $method:ident($($name:ident: $type:ty),*);)+) => {
        /// A script in Rust, which a scene attaches as `Script(native: "Name")`.
        ///
        /// Callbacks take `&self` because they nest: destroying the entity in `on_update` calls `on_disable` before it
        /// returns. Keep what changes in a `Cell` or a `RefCell`. An error ends that one call, and is reported.
        #[allow(unused_variables)]
        pub trait Script: Sized + 'static {
            /// The callbacks that it receives. Listing only those that it defines saves time and keeps the timeline clear.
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

        fn dispatch<S: Script>(script: &S, game: &Context, callback: Callback, arguments: [Value; 2]) -> Result {
            let mut arguments = arguments.into_iter();
            match callback {
                $(Callback::$callback => {
                    $(let $name = Argument::read(game, arguments.next().unwrap_or_default());)*
                    script.$method(game, $($name),*)
                })+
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
pub(crate) type Running = Rc<dyn Fn(&Context, Callback, [Value; 2]) -> Result>;

#[derive(Clone, Copy)]
struct Registered {
    callbacks: &'static [Callback],
    create: fn(&Properties) -> Result<Running>,
}

/// The Rust scripts that a player knows.
#[derive(Clone, Default)]
pub struct Natives(BTreeMap<String, Registered>);

impl Natives {
    pub fn add<S: Script>(&mut self, name: &str) {
        let create = |properties: &Properties| -> Result<Running> {
            let script = S::create(properties)?;
            Ok(Rc::new(move |game, callback, arguments| dispatch(&script, game, callback, arguments)))
        };
        self.0.insert(name.to_owned(), Registered { callbacks: S::CALLBACKS, create });
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

pub(crate) fn unregistered(name: &str) -> Error {
    let remedy = "play it in a program that registers it";
    let message =
        format!("`{name}` is a Rust script that this program does not have, so it is kept but not run; {remedy}");
    Error::coded(Code::UnregisteredScript, message)
}

impl Engine {
    /// The class of a Rust script.
    pub(crate) fn native_table(&self, weak: &Weak<Engine>, name: &str) -> Result<Table> {
        let Some(registered) = self.natives.0.get(name) else {
            return Err(unregistered(name));
        };
        let function = |&callback: &Callback| {
            let weak = weak.clone();
            let function = self.vm.lua.create_function(move |_, (table, first, second): (Table, Value, Value)| {
                let Some(engine) = weak.upgrade() else { return Ok(()) };
                let Some(script) = engine.classes.borrow().instance(&table) else { return Ok(()) };
                let Some(running) = engine.classes.borrow().natives.get(&script).cloned() else { return Ok(()) };
                running(&Context::new(&engine, script), callback, [first, second]).map_err(mlua::Error::runtime)
            });
            Ok((callback.name(), function?))
        };
        let functions = registered.callbacks.iter().map(function).collect::<mlua::Result<Vec<_>>>();
        functions.and_then(|all| self.vm.lua.create_table_from(all)).map_err(|error| Error::new(error.to_string()))
    }

    pub(crate) fn start_native(&self, name: &str, key: ComponentKey, values: &Fields) {
        match self.natives.0.get(name).map(|registered| (registered.create)(&Properties(values.clone()))) {
            Some(Ok(running)) => _ = self.classes.borrow_mut().natives.insert(key, running),
            Some(Err(error)) => {
                let message = format!("for {name}, {error}");
                let problem = match &self.world()[key].origin {
                    Some(origin) => origin.problem(Part::Whole, Code::InvalidProperty, message),
                    None => Problem::error(Code::InvalidProperty, name, message),
                };
                self.report(problem);
            }
            None => {}
        }
    }
}
