//! Editing the text of a TextEntry.

use super::Element;
use super::interaction::Handler;
use crate::base::{Control, Device};
use crate::components::TextEntry;
use crate::schema::Value;
use crate::systems::input::shortcut;
use crate::world::ComponentKey;
use std::ops::Range;

/// Each end is the number of characters after it, so that text which a script sets leaves the caret at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Selection {
    pub caret: usize,
    /// The end that stays where it is. With nothing selected, it is at the caret.
    pub anchor: usize,
}

impl Selection {
    pub fn range(self, length: usize) -> Range<usize> {
        length.saturating_sub(self.caret.max(self.anchor))..length.saturating_sub(self.caret.min(self.anchor))
    }
}

/// What a key asks of a TextEntry.
#[derive(Clone, Copy)]
pub(super) enum TextEdit {
    Insert(char),
    Backspace,
    Delete,
    Left,
    Right,
    Home,
    End,
    SelectAll,
    Copy,
    Cut,
    Submit,
    Leave,
    /// The key is consumed, and does nothing.
    Ignore,
}

impl TextEdit {
    /// `None` for a control that moves the focus even out of a TextEntry.
    pub fn of_key(control: Control) -> Option<Self> {
        Some(match control.name() {
            _ if control.device() != Device::Keyboard => return None,
            "Tab" | "ArrowUp" | "ArrowDown" => return None,
            "Backspace" => Self::Backspace,
            "Delete" => Self::Delete,
            "ArrowLeft" => Self::Left,
            "ArrowRight" => Self::Right,
            "Home" => Self::Home,
            "End" => Self::End,
            "Enter" | "NumpadEnter" => Self::Submit,
            "Escape" => Self::Leave,
            _ => Self::Ignore,
        })
    }

    pub fn of_character(character: char) -> Self {
        match character {
            shortcut::BACKSPACE => Self::Backspace,
            shortcut::SELECT_ALL => Self::SelectAll,
            shortcut::COPY => Self::Copy,
            shortcut::CUT => Self::Cut,
            _ if character.is_control() => Self::Ignore,
            _ => Self::Insert(character),
        }
    }
}

impl<'a> Handler<'a> {
    pub fn focused_entry(&self) -> Option<(ComponentKey, &'a TextEntry)> {
        let key = self.state.focus?;
        Some((key, self.data::<TextEntry>(key)?))
    }

    /// With Shift, a move of the caret selects.
    pub fn edit_text(&mut self, edit: TextEdit, is_shift_held: bool) {
        let Some((component, entry)) = self.focused_entry() else { return };
        let font = self.screen.element_of(component).map(|element| &element.font);
        let is_right_to_left = font.is_some_and(|font| font.lay_out(&entry.text, None, 0.0).is_right_to_left());
        let edit = match edit {
            TextEdit::Left if is_right_to_left => TextEdit::Right,
            TextEdit::Right if is_right_to_left => TextEdit::Left,
            _ => edit,
        };
        let mut characters: Vec<char> = entry.text.chars().collect();
        let length = characters.len();
        let selected = self.state.selection.range(length);
        let caret = self.state.selection.caret.min(length);
        let collapses = !selected.is_empty() && !is_shift_held;
        if matches!(edit, TextEdit::Copy | TextEdit::Cut) && !selected.is_empty() {
            self.state.copied = Some(characters[selected.clone()].iter().collect());
        }
        let mut replace = |range: Range<usize>, with: Option<char>| {
            let after = length - range.end;
            characters.splice(range, with);
            self.state.selection = Selection { caret: after, anchor: after };
        };
        match edit {
            TextEdit::Insert(character) if length - selected.len() < entry.max_length as usize => {
                replace(selected, Some(character));
            }
            TextEdit::Backspace | TextEdit::Delete | TextEdit::Cut if !selected.is_empty() => replace(selected, None),
            TextEdit::Backspace => replace(selected.start.saturating_sub(1)..selected.end, None),
            TextEdit::Delete => replace(selected.start..length.min(selected.end + 1), None),
            TextEdit::Left if collapses => self.move_caret(length - selected.start, false),
            TextEdit::Right if collapses => self.move_caret(length - selected.end, false),
            TextEdit::Left => self.move_caret(length.min(caret + 1), is_shift_held),
            TextEdit::Right => self.move_caret(caret.saturating_sub(1), is_shift_held),
            TextEdit::Home => self.move_caret(length, is_shift_held),
            TextEdit::End => self.move_caret(0, is_shift_held),
            TextEdit::SelectAll => self.state.selection = Selection { caret: 0, anchor: length },
            TextEdit::Submit => self.emit(component, "submitted"),
            TextEdit::Leave => self.state.give_focus(None),
            _ => {}
        }
        self.consume(component);
        self.set(component, "text", Value::Text(characters.into_iter().collect()));
    }

    fn move_caret(&mut self, caret: usize, selects: bool) {
        self.state.selection = Selection { caret, anchor: if selects { self.state.selection.anchor } else { caret } };
    }

    /// Puts the caret between the two characters that are nearest to `x`.
    pub fn place_caret(&mut self, element: &Element, entry: &TextEntry, x: f32, selects: bool) {
        let line = element.entry_line(entry, Some(self.state.selection.caret));
        self.move_caret(line.caret_near(x), selects);
    }
}
