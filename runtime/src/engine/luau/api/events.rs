//! The state of input, and the events that callbacks receive.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, data, field, function};
use crate::base::{Control, Device};
use crate::engine::Engine;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::vector;
use crate::systems::input::{Event, is_pressed};
use crate::world::EntityKey;
use glam::{Vec2, Vec3};
use mlua::{IntoLua, Lua, Table, Value};

pub(super) static INPUT: Section = Section {
    name: "Input",
    form: Form::Library,
    about: "A name is an action of `project.ron`, or a key or button such as `\"KeyW\"`, `\"MouseLeft\"` or `\"GamepadSouth\"`.",
    members: &[
        function("isDown", "(name: string) -> boolean", "Whether it is held.", |c| {
            c.give(is_pressed(c.input_strength(&c.text()?)?))
        }),
        function(
            "wasPressed",
            "(name: string) -> boolean",
            "Whether it went down in this frame; in a physics step, since the last step.",
            |c| c.give(c.input_changed(&c.text()?, true)?),
        ),
        function("wasReleased", "(name: string) -> boolean", "The same, for going up.", |c| {
            c.give(c.input_changed(&c.text()?, false)?)
        }),
        function(
            "axis",
            "(negative: string, positive: string) -> number",
            "From -1 to 1. A stick gives the values between.",
            |c| {
                let negative = c.input_strength(&c.text()?)?;
                c.give(c.input_strength(&c.text()?)? - negative)
            },
        ),
        field("pointer", "vector", "In pixels from the view's top left corner.", |c| {
            Ok(flat(c.input.borrow().pointer.unwrap_or_default()))
        }),
        field("pointerDelta", "vector", "How far the pointer or the captured mouse moved in this frame.", |c| {
            Ok(flat(c.input.borrow().pointer_delta))
        }),
        field("wheel", "vector", "Notches turned in this frame; up is +Y.", |c| Ok(flat(c.input.borrow().wheel))),
        field(
            "pointerCaptured",
            "boolean",
            "Hides and holds the pointer, for mouse look. Losing focus clears it.",
            |c| c.give(c.is_pointer_captured()),
        )
        .set(|c| nothing(c.input.borrow_mut().captured = c.flag()?)),
        field("viewSize", "vector", "The view's width and height in pixels.", |c| Ok(flat(c.clock().view_size))),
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
            "A `button` is the mouse's; `pointer` is its movement.",
        ),
        data("key", "string?", "A physical key, such as `\"KeyW\"`."),
        data("button", "string?", "Such as `\"Left\"` or `\"GamepadSouth\"`."),
        data("pressed", "boolean", "False for a release, and for movement."),
        data("position", "vector", "Where the pointer is."),
        data("delta", "vector", "How far the pointer moved or the wheel turned."),
        data("consumed", "boolean", "Whether `consume` has been called."),
        function(
            "isAction",
            "(name: string) -> boolean",
            "Whether this is the press or the release of an action's key or button.",
            |c| {
                let (event, controls) = (event(c)?, c.controls(&c.text()?)?);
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
        data("button", "string?", "Such as `\"Left\"`. Nil on entering and leaving."),
        data("position", "vector", "In pixels."),
        data(
            "point",
            "vector?",
            "In the world. In a drag it lies in the plane through the pressed point that faces the camera.",
        ),
        data(
            "target",
            "Entity?",
            "The entity of the collider under the pointer. In `onPointerDrag` and `onPointerEndDrag`, of the one that was pressed.",
        ),
        data("dragged", "Entity?", "The entity that is being dragged, or was dropped."),
    ],
};

fn flat(pixels: Vec2) -> Value {
    vector(pixels.extend(0.0))
}

fn event(c: &Call) -> Outcome<Table> {
    c.expect("a colon before it, as in event:consume()", |value| value.as_table().cloned())
}

impl Engine {
    pub(crate) fn input_event(&self, event: Event, position: Vec2, delta: Vec2) -> mlua::Result<Table> {
        let table = self.vm.lua.create_table()?;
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
        table.raw_set("position", flat(position))?;
        table.raw_set("delta", flat(delta))?;
        table.raw_set("consumed", false)?;
        table.set_metatable(Some(self.vm.shared().input_event.clone()))?;
        Ok(table)
    }
}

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
            ("position", flat(self.position)),
            ("point", self.point.map(vector).unwrap_or_default()),
            ("target", self.target.map(Handle::Entity).into_lua(lua)?),
            ("dragged", self.dragged.map(Handle::Entity).into_lua(lua)?),
        ];
        lua.create_table_from(entries).map(Value::Table)
    }
}
