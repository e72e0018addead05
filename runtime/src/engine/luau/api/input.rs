//! The state of input, and the events that callbacks receive.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, data, field, function};
use crate::base::{Control, Device};
use crate::engine::luau::convert::vector;
use crate::engine::luau::{Handle, Vm};
use crate::systems::input::{Event, PointerChange, is_pressed};
use crate::world::EntityKey;
use glam::{Vec2, Vec3};
use mlua::{IntoLua, Lua, Table, Value};

pub(super) static INPUT: Section = Section {
    name: "Input",
    form: Form::Library,
    about: "The state of the keyboard, the mouse and gamepads. A name is an action of `project.ron`, or a key or \
             button such as `\"KeyW\"`, `\"MouseLeft\"` or `\"GamepadSouth\"`.",
    members: &[
        function("isDown", "(name: string) -> boolean", "Whether an action, a key or a button is held.", |c| {
            c.give(c.systems.input.borrow().is_down(&c.text()?)?)
        }),
        function(
            "wasPressed",
            "(name: string) -> boolean",
            "Whether an action, a key or a button went down in this frame; in a physics step, since the last step.",
            |c| c.give(c.systems.input.borrow().was_pressed(&c.text()?)?),
        ),
        function(
            "wasReleased",
            "(name: string) -> boolean",
            "Whether an action, a key or a button went up in this frame; in a physics step, since the last step.",
            |c| c.give(c.systems.input.borrow().was_released(&c.text()?)?),
        ),
        function(
            "axis",
            "(negative: string, positive: string) -> number",
            "How hard `positive` is pressed, less how hard `negative` is: from -1 to 1. A stick gives the values \
             between.",
            |c| {
                let input = c.systems.input.borrow();
                let negative = input.strength(&c.text()?)?;
                c.give(input.strength(&c.text()?)? - negative)
            },
        ),
        field("pointer", "vector", "The pointer's position, in pixels from the view's top left corner.", |c| {
            Ok(pixels(c.systems.input.borrow().pointer()))
        }),
        field("pointerDelta", "vector", "How far the pointer or the captured mouse moved in this frame.", |c| {
            Ok(pixels(c.systems.input.borrow().pointer_delta()))
        }),
        field("wheel", "vector", "How many notches the wheel turned in this frame. Up is +Y.", |c| {
            Ok(pixels(c.systems.input.borrow().wheel()))
        }),
        field(
            "pointerCaptured",
            "boolean",
            "Hides the pointer and holds it in place, for mouse look. It turns false when the window loses the \
             focus.",
            |c| c.give(c.is_pointer_captured()),
        )
        .set(|c| nothing(c.systems.input.borrow_mut().set_captured(c.flag()?))),
        field("viewSize", "vector", "The view's width and height in pixels.", |c| Ok(pixels(c.clock().view_size))),
    ],
};

pub(super) static INPUT_EVENT: Section = Section {
    name: "InputEvent",
    form: Form::Type,
    about: "What `onInput` and `onUnhandledInput` receive. A held key does not repeat.",
    members: &[
        data(
            "kind",
            "\"key\" | \"button\" | \"gamepad\" | \"pointer\" | \"wheel\"",
            "What happened. `\"button\"` is a button of the mouse, and `\"pointer\"` is a movement of the mouse.",
        ),
        data("key", "string?", "The physical key, such as `\"KeyW\"`, if this is a key's event."),
        data(
            "button",
            "string?",
            "The mouse or gamepad button, such as `\"Left\"` or `\"GamepadSouth\"`, if this is a button's event.",
        ),
        data("pressed", "boolean", "True for a press. False for a release, and for a movement."),
        data("position", "vector", "The pointer's position in pixels."),
        data("delta", "vector", "How far the pointer moved or the wheel turned."),
        data("consumed", "boolean", "Whether `consume` has been called."),
        function(
            "isAction",
            "(name: string) -> boolean",
            "Whether this is the press or the release of an action's key or button.",
            |c| {
                let event = event(c)?;
                let controls = c.systems.input.borrow().controls(&c.text()?)?;
                let name = event.raw_get::<Option<String>>("key")?.or(event.raw_get("button")?);
                c.give(controls.iter().any(|control| Some(control.event_name()) == name.as_deref()))
            },
        ),
        function(
            "consume",
            "() -> ()",
            "Ends the event's delivery, and hides a press from `Input` and the pointer callbacks.",
            |c| nothing(event(c)?.raw_set("consumed", true)?),
        ),
    ],
};

pub(super) static POINTER_EVENT: Section = Section {
    name: "PointerEvent",
    form: Form::Type,
    about: "What the pointer callbacks receive.",
    members: &[
        data(
            "button",
            "string?",
            "The mouse button, such as `\"Left\"`. It is nil in `onPointerEnter` and `onPointerExit`.",
        ),
        data("position", "vector", "The pointer's position in pixels."),
        data(
            "point",
            "vector?",
            "The point in the world that the pointer is on. In a drag, it lies in the plane that faces the camera \
             and goes through the pressed point.",
        ),
        data(
            "target",
            "Entity?",
            "The entity of the collider under the pointer. In `onPointerDrag` and `onPointerEndDrag`, it is that of \
             the collider that was pressed.",
        ),
        data("dragged", "Entity?", "The entity that is being dragged, or was dropped."),
    ],
};

/// Luau has no vector of two numbers, so `z` is 0.
fn pixels(value: Vec2) -> Value {
    vector(value.extend(0.0))
}

fn event(c: &Call) -> Outcome<Table> {
    c.expect("a colon before it, as in event:consume()", |value| value.as_table().cloned())
}

/// The InputEvent that scripts receive.
pub(crate) fn input_event_table(
    vm: &Vm,
    event: Event,
    PointerChange { position, delta }: PointerChange,
) -> mlua::Result<Table> {
    let table = vm.lua.create_table()?;
    let (kind, pressed, delta) = match event {
        Event::Control(control, strength) => {
            let (kind, field) = match control.device() {
                Device::Keyboard => ("key", "key"),
                Device::Mouse => ("button", "button"),
                Device::Gamepad => ("gamepad", "button"),
            };
            table.raw_set(field, control.event_name())?;
            (kind, is_pressed(strength), delta)
        }
        Event::Wheel(turn) => ("wheel", false, turn),
        _ => ("pointer", false, delta),
    };
    table.raw_set("kind", kind)?;
    table.raw_set("pressed", pressed)?;
    table.raw_set("position", pixels(position))?;
    table.raw_set("delta", pixels(delta))?;
    table.raw_set("consumed", false)?;
    table.set_metatable(Some(vm.api().input_event.clone()))?;
    Ok(table)
}

/// The PointerEvent that scripts receive.
#[derive(Clone)]
pub(crate) struct PointerData {
    pub button: Option<Control>,
    pub position: Vec2,
    pub point: Option<Vec3>,
    pub target: Option<EntityKey>,
    pub dragged: Option<EntityKey>,
}

impl IntoLua for PointerData {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let entries = [
            ("button", self.button.map(Control::event_name).into_lua(lua)?),
            ("position", pixels(self.position)),
            ("point", self.point.map(vector).unwrap_or_default()),
            ("target", self.target.map(Handle::Entity).into_lua(lua)?),
            ("dragged", self.dragged.map(Handle::Entity).into_lua(lua)?),
        ];
        lua.create_table_from(entries).map(Value::Table)
    }
}
