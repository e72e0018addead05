//! The pointer's callbacks: entering and leaving, pressing, dragging and dropping.

use crate::base::{Callback, Control, Device};
use crate::engine::Engine;
use crate::engine::lifecycle::CallDetail;
use crate::engine::luau::PointerData;
use crate::systems::input::{Event, is_pressed};
use crate::systems::physics::Filter;
use crate::systems::pointer::{Drag, Hit, PointerRay};
use crate::trace;
use crate::world::{ComponentKey, EntityKey};
use glam::{Vec2, Vec3};

pub fn deliver(engine: &Engine, events: &[Event]) {
    let any_listens = engine.scripts.classes.borrow().any_defines(Callback::is_pointer);
    for &event in events {
        match event {
            Event::Pointer(position) => {
                let has_moved = engine.systems.pointer.borrow_mut().move_to(position);
                if any_listens && has_moved {
                    hover(engine);
                    drag(engine);
                }
            }
            Event::Control(button, strength) if any_listens && button.device() == Device::Mouse => {
                if is_pressed(strength) { press(engine, button) } else { release(engine, button) }
            }
            _ => {}
        }
    }
    // Entities may have moved under a pointer that has not.
    if any_listens {
        hover(engine);
    }
}

/// The UI element that stops the pointer at a pixel. A captured pointer goes through the UI.
pub fn element_at(engine: &Engine, pixel: Vec2, ignore: Option<EntityKey>) -> Option<EntityKey> {
    if engine.is_pointer_captured() {
        return None;
    }
    engine.systems.ui.borrow().element_at(&engine.world(), &engine.tick(), pixel, ignore)
}

fn ray(engine: &Engine) -> Option<PointerRay> {
    engine.systems.pointer_ray(&engine.world(), engine.clock().view_size)
}

/// What is under the pointer, apart from `ignore` and its descendants.
fn pick(engine: &Engine, ignore: Option<EntityKey>) -> Option<Hit> {
    let pixel = engine.systems.pointer.borrow().position();
    let on_ui = pixel.and_then(|pixel| Some((element_at(engine, pixel, ignore)?, pixel.extend(0.0))));
    let (target, point) = on_ui.or_else(|| pick_collider(engine, ignore))?;
    let world = engine.world();
    let listens = |&script: &ComponentKey| {
        engine.scripts.progress(script).live && engine.scripts.defines(script, Callback::is_pointer)
    };
    let receiver = world.lineage(target).find(|&key| world[key].components().iter().any(listens));
    Some(Hit { target, receiver, point, is_ui: on_ui.is_some() })
}

fn pick_collider(engine: &Engine, ignore: Option<EntityKey>) -> Option<(EntityKey, Vec3)> {
    let ray = ray(engine)?;
    let filter = Filter { ignore: Vec::from_iter(ignore), ..Filter::default() };
    ray.cast(&engine.world(), &mut engine.systems.physics.borrow_mut(), filter)
}

/// What one pointer callback is about.
#[derive(Clone, Copy, Default)]
struct Gesture {
    button: Option<Control>,
    hit: Option<Hit>,
    dragged: Option<EntityKey>,
}

impl Gesture {
    fn of_drag(engine: &Engine, drag: &Drag) -> Self {
        let hit = engine.systems.pointer.borrow().drag_hit(drag, ray(engine));
        Self { button: Some(drag.button), hit: Some(hit), dragged: drag.pressed.receiver }
    }
}

fn send(engine: &Engine, receiver: Option<EntityKey>, callback: Callback, Gesture { button, hit, dragged }: Gesture) {
    let Some(receiver) = receiver else { return };
    if engine.world().is_destroyed(receiver) || engine.tick().is_paused_for(&engine.world(), receiver) {
        return;
    }
    let position = engine.systems.pointer.borrow().position().unwrap_or_default();
    let data =
        PointerData { button, position, point: hit.map(|hit| hit.point), target: hit.map(|hit| hit.target), dragged };
    let mut arguments = Vec::new();
    if let Some(button) = button {
        arguments.push(trace::Event::Argument(engine.recorder().label(button.name())));
    }
    if let Some(point) = data.point {
        arguments.push(trace::Event::Point(point));
    }
    engine.call_entity(receiver, callback, CallDetail { other: None, arguments: &arguments }, data);
}

/// Makes the callbacks for entering and leaving, and returns what is under the pointer.
fn hover(engine: &Engine) -> Option<Hit> {
    let hit = pick(engine, None);
    if let Some(hit) = hit {
        engine.witness(|watch, game| watch.note_hover(game, hit));
    }
    let now = hit.and_then(|hit| hit.receiver);
    let before = engine.systems.pointer.borrow_mut().hover(now);
    if before != now {
        let gesture = Gesture { hit, ..Gesture::default() };
        send(engine, before, Callback::PointerExit, gesture);
        send(engine, now, Callback::PointerEnter, gesture);
    }
    hit
}

fn press(engine: &Engine, button: Control) {
    let Some(hit) = hover(engine) else { return };
    let ray = ray(engine);
    engine.systems.pointer.borrow_mut().begin_drag(button, hit, ray);
    let gesture = Gesture { button: Some(button), hit: Some(hit), dragged: None };
    send(engine, hit.receiver, Callback::PointerDown, gesture);
    send(engine, hit.receiver, Callback::PointerBeginDrag, Gesture { dragged: hit.receiver, ..gesture });
}

fn drag(engine: &Engine) {
    let drags = engine.systems.pointer.borrow().drags().to_vec();
    for drag in drags {
        send(engine, drag.pressed.receiver, Callback::PointerDrag, Gesture::of_drag(engine, &drag));
    }
}

fn release(engine: &Engine, button: Control) {
    let drag = engine.systems.pointer.borrow_mut().end_drag(button);
    let dragged = drag.and_then(|drag| drag.pressed.receiver);
    let hit = hover(engine);
    let under = hit.and_then(|hit| hit.receiver);
    let gesture = Gesture { button: Some(button), hit, dragged };
    send(engine, under, Callback::PointerUp, gesture);

    let (Some(drag), Some(_)) = (drag, dragged) else { return };
    if under == dragged {
        send(engine, under, Callback::PointerClick, Gesture { dragged: None, ..gesture });
    }
    let beneath = pick(engine, dragged);
    let drop_receiver = beneath.and_then(|hit| hit.receiver);
    if drop_receiver != dragged {
        send(engine, drop_receiver, Callback::PointerDrop, Gesture { hit: beneath, ..gesture });
    }
    send(engine, dragged, Callback::PointerEndDrag, Gesture::of_drag(engine, &drag));
}
