//! Routes the keys that completion, indentation and undo need, which the text box itself must not get.

use super::Helper;
use super::completion::Completion;
use super::cursor::selection;
use super::indent;
use crate::documents::Direction;
use eframe::egui::{Event, EventFilter, Id, Key, Rect, Response, Ui};

#[derive(Default)]
pub(super) struct TypingAid {
    completion: Completion,
    /// Events that have been left for the next frame.
    backlog: Vec<Event>,
}

/// Removes the presses of a key without modifiers from this frame's events. Returns whether there were any.
pub(super) fn take_press(ui: &Ui, wanted: Key) -> bool {
    let is_press = |event: &mut Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && modifiers.is_none());
    ui.input_mut(|input| input.events.extract_if(.., is_press).count() > 0)
}

/// What a key that was kept from the text box has done, or asks for.
pub(super) enum Handled {
    Inserted,
    /// The script's document should undo or redo.
    Step(Direction),
}

fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Key { pressed: true, .. })
}

fn undo_direction(event: &Event) -> Option<Direction> {
    match event {
        Event::Key { key, pressed: true, modifiers, .. } if modifiers.command => match key {
            Key::Z if !modifiers.shift => Some(Direction::Undo),
            Key::Z | Key::Y => Some(Direction::Redo),
            _ => None,
        },
        _ => None,
    }
}

impl TypingAid {
    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Takes Enter, Tab, the completion list's keys, and those of Undo and Redo.
    pub fn before_text_box(&mut self, ui: &Ui, id: Id, text: &mut String) -> Option<Handled> {
        self.defer_late_keys(ui);
        if let Some(direction) = self.take_undo_key(ui) {
            self.completion.close();
            return Some(Handled::Step(direction));
        }
        let selection = selection(ui, id, text);
        let replacement = if self.completion.is_open_at(selection.end) {
            self.completion.handle_keys(ui, text, selection.start)
        } else if take_press(ui, Key::Enter) {
            Some(indent::new_line(text, selection))
        } else if take_press(ui, Key::Tab) {
            Some(indent::indent(text, selection))
        } else {
            None
        };
        replacement?.apply(ui, id, text);
        self.completion.close();
        Some(Handled::Inserted)
    }

    /// The text changes only at the end of this frame, so whatever follows the key is left for the next.
    fn take_undo_key(&mut self, ui: &Ui) -> Option<Direction> {
        ui.input_mut(|input| {
            let first = input.events.iter().position(is_typing)?;
            let direction = undo_direction(&input.events[first])?;
            self.backlog.splice(..0, input.events.drain(first..).skip(1));
            Some(direction)
        })
    }

    /// These keys are acted on before the text box sees the frame's other events. To keep the order of typing, one that
    /// follows other typing is left for the next frame, together with all that comes after it.
    fn defer_late_keys(&mut self, ui: &Ui) {
        let is_routed = |event: &Event| {
            undo_direction(event).is_some()
                || matches!(
                    event,
                    Event::Key { key: Key::Enter | Key::Tab | Key::ArrowUp | Key::ArrowDown, pressed: true, .. }
                )
        };
        ui.input_mut(|input| {
            input.events.splice(..0, self.backlog.drain(..));
            if let Some(first) = input.events.iter().position(is_typing)
                && let Some(offset) = input.events[first + 1..].iter().position(is_routed)
            {
                self.backlog = input.events.split_off(first + 1 + offset);
            }
        });
        if self.has_backlog() {
            ui.ctx().request_repaint();
        }
    }

    /// Follows up on what was typed in this frame, and shows the completion list under `cursor`.
    pub fn after_text_box(
        &mut self,
        ui: &Ui,
        helper: &mut Helper,
        text: &mut String,
        text_box: &Response,
        cursor: Rect,
    ) {
        let id = text_box.id;
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
        let has_typed =
            text_box.changed() && ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))));
        if has_typed {
            indent::outdent_closing_word(ui, id, text);
        }
        let end = selection(ui, id, text).end;
        if has_typed || text_box.changed() && self.completion.is_open() || self.completion.is_waiting_at(end) {
            self.completion.suggest(helper, text, end);
        }
        if self.completion.is_open_at(end) {
            self.completion.show(ui, text_box, cursor);
        } else if !self.completion.is_waiting_at(end) {
            self.completion.close();
        }
    }
}
