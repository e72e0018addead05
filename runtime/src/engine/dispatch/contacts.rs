//! The collision and trigger callbacks.

use crate::base::Callback;
use crate::engine::Engine;
use crate::engine::lifecycle::CallDetail;
use crate::engine::luau::Handle;
use crate::systems::physics::{Contact, ContactEvent, Touch};
use crate::trace::Event;
use crate::world::EntityKey;

/// Makes the callbacks for what touches after a physics step.
pub fn deliver(engine: &Engine, mut touches: Vec<Touch>) {
    if deliver_broken(engine) {
        // Those callbacks may have disabled more colliders.
        let world = engine.world();
        touches.retain(|touch| touch.colliders.iter().all(|&key| world.is_in_effect(key)));
    }
    let pending = {
        let world = engine.world();
        let any_listens = engine.scripts.classes.borrow().any_defines(Callback::is_contact);
        let is_listener = |&script: &_| engine.scripts.defines(script, Callback::is_contact);
        let listens =
            |key| any_listens && world.get(key).is_some_and(|entity| entity.components().iter().any(is_listener));
        engine.systems.contacts.borrow_mut().update(&world, touches, listens)
    };
    for pair in pending {
        let event = engine.systems.contacts.borrow_mut().resolve(&engine.world(), pair);
        if let Some(event) = event {
            call_both(engine, &event);
        }
    }
}

/// Makes the Exit callbacks of contacts whose colliders were disabled or destroyed. Returns whether there were any.
pub fn deliver_broken(engine: &Engine) -> bool {
    let next = || engine.systems.contacts.borrow_mut().pop_broken();
    let mut has_delivered = false;
    while let Some((event, cause)) = next() {
        engine.lifecycle.calls.because(cause, || call_both(engine, &event));
        has_delivered = true;
    }
    has_delivered
}

fn call_both(engine: &Engine, event: &ContactEvent) {
    call(engine, event.callback, event.first, event.second, event.contacts[0]);
    call(engine, event.callback, event.second, event.first, event.contacts[1]);
}

fn call(engine: &Engine, callback: Callback, entity: EntityKey, other: EntityKey, contact: Contact) {
    if callback.is_collision() {
        let detail =
            CallDetail { other: Some(other), arguments: &[Event::Point(contact.point), Event::Normal(contact.normal)] };
        engine.call_entity(entity, callback, detail, (Handle::Entity(other), contact));
    } else {
        engine.call_entity(entity, callback, CallDetail { other: Some(other), arguments: &[] }, Handle::Entity(other));
    }
}
