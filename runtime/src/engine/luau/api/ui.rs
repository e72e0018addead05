//! The components of the game's UI.

use super::call::{Call, Outcome, nothing};
use super::{Member, Section, field, signal};
use crate::engine::luau::convert::vector;
use crate::systems::Tick;
use crate::systems::ui::Ui;
use crate::world::{EntityKey, World};
use glam::Vec2;

pub(super) const fn signal_field(name: &'static str, about: &'static str) -> Member {
    field(name, "Signal", about, signal_of)
}

const HAS_FOCUS: Member =
    field("hasFocus", "boolean", "Whether the keyboard and the gamepad operate this control.", |c| {
        c.give(c.systems.ui.borrow().has_focus(c.component))
    })
    .set(|c| nothing(c.systems.ui.borrow_mut().set_focus(c.component, c.flag()?)));

pub(super) static RECT: Section = Section::component(
    "Rect",
    &[
        field("screenPosition", "vector", "The element's top left corner, in the window's pixels.", |c| {
            on_screen(c, Ui::position_of)
        }),
        field("screenSize", "vector", "The element's width and height, in the window's pixels.", |c| {
            on_screen(c, Ui::size_of)
        }),
    ],
);

pub(super) static BUTTON: Section = Section::component(
    "Button",
    &[
        signal_field(
            "clicked",
            "Emitted when the player clicks the button, or presses Enter, Space or `GamepadSouth` on it.",
        ),
        HAS_FOCUS,
    ],
);

pub(super) static CHECKBOX: Section = Section::component(
    "Checkbox",
    &[signal_field("changed", "Emitted with `checked` when the player changes it."), HAS_FOCUS],
);

pub(super) static SLIDER: Section = Section::component(
    "Slider",
    &[signal_field("changed", "Emitted with `value` when the player changes it."), HAS_FOCUS],
);

pub(super) static DROPDOWN: Section = Section::component(
    "Dropdown",
    &[signal_field("changed", "Emitted with `selected` when the player changes it."), HAS_FOCUS],
);

pub(super) static TEXT_ENTRY: Section = Section::component(
    "TextEntry",
    &[
        signal_field("changed", "Emitted with `text` when the player changes it."),
        signal_field("submitted", "Emitted with `text` when the player presses Enter."),
        HAS_FOCUS,
    ],
);

pub(super) static SCROLL: Section = Section::component(
    "Scroll",
    &[signal_field("changed", "Emitted with `offset`, or with `offsetX`, when the player changes it.")],
);

/// An entity that is not shown has zero for its position and its size.
fn on_screen(c: &Call, ask: fn(&mut Ui, &World, &Tick, EntityKey) -> Option<Vec2>) -> Outcome {
    let answer = ask(&mut c.systems.ui.borrow_mut(), &c.world(), &c.tick(), c.entity);
    Ok(vector(answer.unwrap_or_default().extend(0.0)))
}

fn signal_of(c: &Call) -> Outcome {
    if c.scripts.control_signal(c.component, c.name).is_none() {
        c.scripts.add_control_signal(c.component, c.name, c.vm().lua.create_registry_value(signal::new(c)?)?);
    }
    c.give(c.scripts.control_signal(c.component, c.name))
}
