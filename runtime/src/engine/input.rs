//! Step 2: delivering input events, and answering questions about keys and actions.

use super::Engine;
use super::calls::Detail;
use crate::base::{Callback, Control, Error, Result, nearest};
use crate::files::PROJECT_FILE;
use crate::systems::input::{Event, is_pressed};
use crate::trace;
use glam::Vec2;

#[derive(Clone, Copy, PartialEq)]
enum Consumer {
    Script,
    Ui,
}

impl Engine {
    /// Returns the events that the pointer step should see.
    pub(super) fn deliver_input(&self, events: &[Event]) -> Vec<Event> {
        let mut unconsumed = Vec::new();
        for &event in events {
            if event != Event::FocusLost {
                unconsumed.extend(self.deliver(event).then_some(event));
                continue;
            }
            let held = self.input.borrow().held().to_vec();
            let releases = held.into_iter().map(|control| Event::button(control, false));
            unconsumed.extend(releases.filter(|&release| self.deliver(release)));
            let mut input = self.input.borrow_mut();
            input.centre_sticks();
            input.captured = false;
        }
        unconsumed
    }

    /// Returns whether the event goes on. Only a press can be held back: all else must leave the state true.
    fn deliver(&self, event: Event) -> bool {
        let mut input = self.input.borrow_mut();
        let mut delta = Vec2::ZERO;
        match event {
            Event::Control(control, strength) if !input.set(control, strength) => return false,
            Event::Text(_) => {
                drop(input);
                self.offer_to_widgets(event);
                return false;
            }
            Event::Pointer(position) => delta = position - input.pointer.replace(position).unwrap_or(position),
            Event::Motion(motion) => delta = motion,
            Event::Wheel(turn) => input.wheel += turn,
            _ => {}
        }
        input.pointer_delta += delta;
        let position = input.pointer.unwrap_or_default();
        drop(input);
        let consumer = self.offer(event, position, delta);
        match (consumer, event) {
            (Some(consumer), Event::Control(control, strength)) if is_pressed(strength) => {
                self.input.borrow_mut().hide_press(control);
                // The element under the pointer gets its callbacks, and shields the colliders behind it.
                consumer == Consumer::Ui && self.widget_at(position, None).is_some()
            }
            (Some(Consumer::Ui), Event::Wheel(turn)) => {
                self.input.borrow_mut().wheel -= turn;
                false
            }
            _ => true,
        }
    }

    fn offer(&self, event: Event, position: Vec2, delta: Vec2) -> Option<Consumer> {
        self.witness_input(event, None);
        let mut prepared = None;
        for callback in [Callback::Input, Callback::UnhandledInput] {
            if let Some(element) =
                (callback == Callback::UnhandledInput).then(|| self.offer_to_widgets(event)).flatten()
            {
                self.witness_widget(event, element);
                return Some(Consumer::Ui);
            }
            for script in self.turns(self.recipients(callback)).rev() {
                let (table, label) = prepared.get_or_insert_with(|| {
                    (self.input_event(event, position, delta), self.recorder().label(&summary(event)))
                });
                let table = table.as_ref().ok()?;
                self.call_with(
                    script,
                    callback,
                    Detail { other: None, arguments: &[trace::Event::Argument(*label)] },
                    table,
                );
                if table.raw_get("consumed").unwrap_or(false) {
                    self.witness_input(event, Some((script, callback)));
                    return Some(Consumer::Script);
                }
            }
        }
        None
    }

    /// The controls of an action, or the one key or button of this name.
    pub(crate) fn controls(&self, name: &str) -> Result<Vec<Control>> {
        let actions = &self.project.settings.actions;
        if let Some(names) = actions.get(name) {
            return Ok(names.iter().filter_map(|name| Control::find(name)).collect());
        }
        Control::find(name).map(|control| vec![control]).ok_or_else(|| {
            Error::new(match nearest(name, actions.keys().map(String::as_str)).or_else(|| Control::nearest(name)) {
                Some(other) => format!("there is no action or key `{name}`; did you mean `{other}`?"),
                None => format!("there is no action or key `{name}`; add it to `actions` in {PROJECT_FILE}, or name a key, such as KeyW"),
            })
        })
    }

    pub(crate) fn input_strength(&self, name: &str) -> Result<f32> {
        Ok(self.controls(name)?.into_iter().map(|control| self.input.borrow().strength(control)).fold(0.0, f32::max))
    }

    pub(crate) fn input_changed(&self, name: &str, pressed: bool) -> Result<bool> {
        let input = self.input.borrow();
        let edges = if pressed { &input.edges().pressed } else { &input.edges().released };
        Ok(self.controls(name)?.iter().any(|control| edges.contains(control)))
    }
}

/// An event in a few words, with no numbers: the log stores each different text for good.
pub(super) fn summary(event: Event) -> String {
    match event {
        Event::Control(control, strength) => {
            format!("{} {}", control.name(), if is_pressed(strength) { "pressed" } else { "released" })
        }
        Event::Pointer(_) | Event::Motion(_) => "pointer moved".to_owned(),
        Event::Text(_) => "text typed".to_owned(),
        Event::Wheel(_) => "wheel turned".to_owned(),
        Event::FocusLost => "focus lost".to_owned(),
    }
}
