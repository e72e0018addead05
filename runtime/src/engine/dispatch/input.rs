//! Offers each input event to `onInput`, then to the game's UI, then to `onUnhandledInput`.

use super::{pointer, touch};
use crate::base::Callback;
use crate::components::Component;
use crate::engine::Engine;
use crate::engine::lifecycle::CallDetail;
use crate::engine::luau::convert::to_lua;
use crate::engine::luau::{emit_signal, input_event_table};
use crate::schema::{Kind, Value};
use crate::systems::input::{Event, PointerChange, is_pressed};
use crate::systems::ui::UiEvent;
use crate::trace::{self, Label};
use crate::world::EntityKey;
use mlua::Table;
use std::cell::LazyCell;

#[derive(Clone, Copy, PartialEq)]
enum Consumer {
    Script,
    Window,
    Ui,
}

/// Returns the events that go on to the pointer's callbacks.
pub fn deliver(engine: &Engine, events: &[Event]) -> Vec<Event> {
    let mut unconsumed = Vec::new();
    let mut deliver = |event, source| {
        if deliver_one(engine, event, source) {
            unconsumed.push(event);
        }
    };
    for &event in events {
        match event {
            Event::FocusLost => {
                let releases = engine.systems.input.borrow().releases();
                for release in releases {
                    deliver(release, None);
                }
                engine.systems.input.borrow_mut().lose_focus();
                engine.systems.ui.borrow_mut().touches().forget_fingers();
            }
            Event::Text(_) => {
                offer_to_ui(engine, event);
            }
            Event::Fullscreen(is_fullscreen) => engine.systems.window.borrow_mut().is_fullscreen = is_fullscreen,
            Event::Touch(finger) => touch::deliver(engine, finger, &mut deliver),
            _ => {
                if !touch::take_from_other_device(engine, event, &mut deliver) {
                    deliver(event, None);
                }
            }
        }
    }
    unconsumed
}

/// Returns whether the event goes on to the pointer's callbacks. A release or a movement always does, consumed or not,
/// since the pointer's state would otherwise be wrong. `source` is the on-screen control that the event came from.
fn deliver_one(engine: &Engine, event: Event, source: Option<EntityKey>) -> bool {
    let Some(change) = engine.systems.input.borrow_mut().apply(event) else { return false };
    match (offer(engine, event, change, source), event) {
        (Some(consumer), Event::Control(control, strength)) if is_pressed(strength) => {
            engine.systems.input.borrow_mut().consume_press(control);
            // A UI element under the pointer still gets its pointer callbacks, and shields the colliders behind it.
            consumer == Consumer::Ui && pointer::element_at(engine, change.position, None).is_some()
        }
        (Some(Consumer::Ui), Event::Wheel(turn)) => {
            engine.systems.input.borrow_mut().consume_wheel(turn);
            false
        }
        _ => true,
    }
}

fn offer(engine: &Engine, event: Event, change: PointerChange, source: Option<EntityKey>) -> Option<Consumer> {
    engine.witness(|watch, game| watch.note_input(game));
    // Most events reach no script, so the table that scripts get, and its label in the log, are made on first use.
    let argument = LazyCell::new(|| -> Option<(Table, Label)> {
        let table = input_event_table(&engine.scripts.vm, event, change).ok()?;
        let mut summary = event.summary();
        if let Some(entity) = source.and_then(|key| Some(engine.world().get(key)?.name.to_string())) {
            summary += &format!(" by touching {entity}");
        }
        Some((table, engine.recorder().label(&summary)))
    });
    let is_consumed_in = |pass| {
        for script in engine.scripts.turns(engine.pass_recipients(pass)).rev() {
            let Some((table, label)) = &*argument else { break };
            engine.call_with(
                script,
                pass,
                CallDetail { other: None, arguments: &[trace::Event::Argument(*label)] },
                table,
            );
            if table.raw_get("consumed").unwrap_or(false) {
                engine.witness(|watch, game| watch.note_consumed_by_script(game, event, script, pass));
                return true;
            }
        }
        false
    };

    if is_consumed_in(Callback::Input) {
        Some(Consumer::Script)
    } else if is_fullscreen_shortcut(engine, event) {
        engine.systems.window.borrow_mut().is_fullscreen ^= true;
        Some(Consumer::Window)
    } else if let Some(element) = offer_to_ui(engine, event) {
        engine.witness(|watch, game| watch.note_consumed_by_ui(game, event, element));
        Some(Consumer::Ui)
    } else if is_consumed_in(Callback::UnhandledInput) {
        Some(Consumer::Script)
    } else {
        None
    }
}

/// Whether this is the press of Enter while Alt is held.
fn is_fullscreen_shortcut(engine: &Engine, event: Event) -> bool {
    let Event::Control(key, strength) = event else { return false };
    matches!(key.name(), "Enter" | "NumpadEnter") && is_pressed(strength) && engine.systems.input.borrow().is_alt_held()
}

/// Returns the element that has consumed the event, if one has.
fn offer_to_ui(engine: &Engine, event: Event) -> Option<EntityKey> {
    let systems = &engine.systems;
    let reaction = systems.ui.borrow_mut().handle(&engine.world(), &engine.tick(), &systems.input.borrow(), event);
    for event in reaction.events {
        apply_ui_event(engine, event);
    }
    reaction.consumer
}

/// Changes a control as the player has asked, and emits its signal with the new value.
fn apply_ui_event(engine: &Engine, UiEvent { component, change, signal: name }: UiEvent) {
    let value = if let Some((field, value)) = change {
        engine.set_field(component, field, value.clone()).is_ok().then_some(value)
    } else if let Some(Component::TextEntry(entry)) = engine.world().component(component).map(|it| &it.data) {
        Some(Value::Text(entry.text.clone()))
    } else {
        None
    };
    let button =
        engine.world().component(component).filter(|it| matches!(it.data, Component::Button(_))).map(|it| it.entity);
    if let Some(button) = button {
        engine.tell_rules_of_press(button);
    }
    let Some(signal) = engine.scripts.control_signal(component, name) else { return };
    let world = engine.world();
    if world.is_component_destroyed(component) {
        return;
    }
    let label = format!("{}.{name}", world[world[component].entity].name);
    drop(world);
    let argument = value.and_then(|value| to_lua(&engine.scripts.vm, &Kind::Any, &value).ok());
    emit_signal(engine, &signal, &label, argument.into_iter().collect());
}
