//! Turns touches into the events of the pointer, and of the controls that on-screen sticks and buttons stand for.

use crate::base::{Control, Device};
use crate::engine::Engine;
use crate::systems::input::{Event, Touch, is_pressed};
use crate::systems::ui::{MOUSE_FINGER, TouchEffect};
use crate::world::EntityKey;

/// Gives `send` each event that comes of a touch, with the on-screen control that it came from.
pub(super) fn deliver(engine: &Engine, touch: Touch, send: &mut impl FnMut(Event, Option<EntityKey>)) {
    let input = &engine.systems.input;
    let effects = engine.systems.ui.borrow_mut().touch(&engine.world(), &engine.tick(), &input.borrow(), touch);
    let Some(left_button) = Control::mouse("Left") else { return };
    for effect in effects {
        match effect {
            TouchEffect::Tap(pixel) => {
                input.borrow_mut().place_pointer(pixel);
                send(Event::Pointer(pixel), None);
                send(Event::button(left_button, true), None);
            }
            TouchEffect::Drag(pixel) => send(Event::Pointer(pixel), None),
            TouchEffect::Release => send(Event::button(left_button, false), None),
            TouchEffect::Control(entity, control, strength) => {
                if !input.borrow_mut().lean(control, strength) {
                    send(Event::Control(control, strength), Some(entity));
                }
            }
        }
    }
}

/// Lets the mouse work the on-screen controls that are showing, and hides them when the player turns to keys or a
/// gamepad. Returns whether the event is used up.
pub(super) fn take_from_other_device(
    engine: &Engine,
    event: Event,
    send: &mut impl FnMut(Event, Option<EntityKey>),
) -> bool {
    let ui = &engine.systems.ui;
    let is_holding = ui.borrow_mut().touches().is_holding(MOUSE_FINGER);
    let mut touch = |position| deliver(engine, Touch { finger: MOUSE_FINGER, position }, send);
    match event {
        Event::Pointer(pixel) if is_holding => touch(Some(pixel)),
        Event::Control(control, strength) if control.name() == "MouseLeft" => {
            let pixel = engine.systems.input.borrow().pointer();
            let is_on_control = || ui.borrow().has_touch_control_at(&engine.world(), &engine.tick(), pixel);
            if is_holding || is_pressed(strength) && !engine.is_pointer_captured() && is_on_control() {
                touch((!is_holding).then_some(pixel));
                return true;
            }
        }
        // A phone's own keyboard sends a few keys too.
        Event::Control(control, strength)
            if control.device() != Device::Mouse && is_pressed(strength) && !engine.is_typing() =>
        {
            ui.borrow_mut().touches().is_unused = true;
        }
        _ => {}
    }
    false
}
