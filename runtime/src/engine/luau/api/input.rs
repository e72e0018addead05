//! The state of input, and the events that callbacks receive.

use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, data, field, function};
use crate::base::{Control, Device, MAX_PLAYERS};
use crate::engine::luau::convert::{integer_of, is_list, number_of, vector};
use crate::engine::luau::{Handle, Vm};
use crate::systems::input::{Binding, Event, Input, PointerChange, Rumble, is_pressed};
use crate::world::EntityKey;
use glam::{Vec2, Vec3};
use mlua::{IntoLua, Lua, Table, Value};

pub(super) static INPUT: Section = Section {
    name: "Input",
    form: Form::Library,
    about: "The state of the keyboard, the mouse and gamepads. A name is an action of `project.ron`, or a key or \
             button such as `\"KeyW\"`, `\"MouseLeft\"` or `\"GamepadSouth\"`. With a `player`, from 1 to 16, only that \
             player's gamepad counts; the keyboard and the mouse are player 1's.",
    members: &[
        function(
            "isDown",
            "(name: string, player: number?) -> boolean",
            "Whether an action, a key or a button is held.",
            |c| ask(c, Input::is_down),
        ),
        function(
            "wasPressed",
            "(name: string, player: number?) -> boolean",
            "Whether an action, a key or a button went down in this frame; in a physics step, since the last step.",
            |c| ask(c, Input::was_pressed),
        ),
        function(
            "wasReleased",
            "(name: string, player: number?) -> boolean",
            "Whether an action, a key or a button went up in this frame; in a physics step, since the last step.",
            |c| ask(c, Input::was_released),
        ),
        function(
            "axis",
            "(negative: string, positive: string, player: number?) -> number",
            "How hard `positive` is pressed, less how hard `negative` is: from -1 to 1. A stick gives the values \
             between.",
            |c| {
                let input = c.systems.input.borrow();
                let names = [c.text()?, c.text()?];
                let player = player(c)?;
                let [negative, positive] = names.map(|name| input.actions.binding(&name, player));
                let negative = input.strength(&negative?);
                c.give(input.strength(&positive?) - negative)
            },
        ),
        field("actions", "{ string }", "The names of the project's actions, in alphabetical order.", |c| {
            c.give(Vec::from_iter(c.systems.input.borrow().actions.names()))
        }),
        function("getBindings", "(action: string) -> { string }", "The keys and buttons of an action.", |c| {
            let input = c.systems.input.borrow();
            c.give(Vec::from_iter(input.actions.controls_of(&c.text()?)?.iter().map(|control| control.name())))
        }),
        function(
            "setBindings",
            "(action: string, names: { string }?) -> ()",
            "Gives an action other keys and buttons until the game ends. With nil, it gets the project's back.",
            set_bindings,
        ),
        field("gamepads", "{ number }", "The players whose gamepads are connected, in order.", |c| {
            c.give(Vec::from_iter(c.systems.input.borrow().gamepads()))
        }),
        function(
            "rumble",
            "(strength: number, seconds: number, player: number?) -> ()",
            "Shakes a player's gamepad, or all of them, in place of any earlier rumble. `strength` is from 0 to 1.",
            |c| {
                let strength = c.not_negative()?.min(1.0) as f32;
                let rumble = Rumble { strength, seconds: c.not_negative()? as f32, player: player(c)? };
                nothing(c.systems.input.borrow_mut().rumble(rumble))
            },
        ),
        field("hasFocus", "boolean", "Whether the game's window has the keyboard.", |c| {
            c.give(c.systems.input.borrow().has_focus())
        }),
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
        data(
            "name",
            "string?",
            "The key or the button as `Input` spells it, such as `\"KeyW\"` or `\"MouseLeft\"`. It is nil for a \
             movement.",
        ),
        data("key", "string?", "The physical key, such as `\"KeyW\"`, if this is a key's event."),
        data(
            "button",
            "string?",
            "The mouse or gamepad button, such as `\"Left\"` or `\"GamepadSouth\"`, if this is a button's event.",
        ),
        data("player", "number", "The player whose gamepad this came from. For any other event, it is 1."),
        data("pressed", "boolean", "True for a press. False for a release, and for a movement."),
        data("position", "vector", "The pointer's position in pixels."),
        data("delta", "vector", "How far the pointer moved or the wheel turned."),
        data("consumed", "boolean", "Whether `consume` has been called."),
        function(
            "isAction",
            "(name: string, player: number?) -> boolean",
            "Whether this event pressed or released an action. An action with several keys goes down with the first \
             and up with the last.",
            |c| {
                let event = event(c)?;
                let input = c.systems.input.borrow();
                let binding = input.actions.binding(&c.text()?, player(c)?)?;
                let control = event.raw_get::<Option<String>>("name")?.as_deref().and_then(Control::find);
                let by = event.raw_get::<Option<u8>>("player")?.unwrap_or(1);
                c.give(control.is_some_and(|control| input.moves_action(control.of_player(by), &binding)))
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

/// Anything but a number is passed over, as all further arguments were before there were players.
pub(super) fn player(c: &Call) -> Outcome<Option<u8>> {
    if number_of(c.peek()).is_none() {
        return Ok(None);
    }
    let is_player = |player: &u8| (1..=MAX_PLAYERS).contains(player);
    c.expect("a player's number, from 1 to 16", |value| integer_of(value).filter(is_player)).map(Some)
}

fn ask(c: &Call, question: fn(&Input, &Binding) -> bool) -> Outcome {
    let input = c.systems.input.borrow();
    c.give(question(&input, &input.actions.binding(&c.text()?, player(c)?)?))
}

fn set_bindings(c: &Call) -> Outcome {
    let action = c.text()?;
    let names = c.maybe(|c| {
        c.expect("a list of names, such as { \"KeyW\" }", |value| {
            let list = value.as_table().filter(|table| is_list(table))?;
            list.sequence_values().collect::<mlua::Result<Vec<String>>>().ok()
        })
    })?;
    let controls = names.map(|names| names.iter().map(|name| Control::parse(name)).collect()).transpose()?;
    done(c.systems.input.borrow_mut().actions.rebind(&action, controls))
}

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
    table.raw_set("player", if let Event::Control(control, _) = event { control.player() } else { 1 })?;
    let (kind, pressed, delta) = match event {
        Event::Control(control, strength) => {
            let (kind, field) = match control.device() {
                Device::Keyboard => ("key", "key"),
                Device::Mouse => ("button", "button"),
                Device::Gamepad => ("gamepad", "button"),
            };
            table.raw_set(field, control.event_name())?;
            table.raw_set("name", control.name())?;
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
