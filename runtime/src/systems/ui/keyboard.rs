//! What the keyboard and the gamepad do to the controls.

use super::Element;
use super::interaction::{Handler, OpenList, SCROLL_STEP, running_controls};
use crate::base::{Control, Device};
use crate::components::{Dropdown, Slider, TextEntry};
use crate::schema::Value;
use crate::world::ComponentKey;
use glam::Vec2;

/// What a key or a gamepad button asks of a menu.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Navigation {
    Move(Vec2),
    Next,
    Accept,
    Back,
}

impl Navigation {
    fn of(control: Control) -> Option<Self> {
        Some(match control.name() {
            "ArrowUp" | "GamepadDPadUp" | "GamepadLeftStickUp" => Self::Move(Vec2::NEG_Y),
            "ArrowDown" | "GamepadDPadDown" | "GamepadLeftStickDown" => Self::Move(Vec2::Y),
            "ArrowLeft" | "GamepadDPadLeft" | "GamepadLeftStickLeft" => Self::Move(Vec2::NEG_X),
            "ArrowRight" | "GamepadDPadRight" | "GamepadLeftStickRight" => Self::Move(Vec2::X),
            "Tab" => Self::Next,
            "Enter" | "NumpadEnter" | "Space" | "GamepadSouth" => Self::Accept,
            "Escape" | "GamepadEast" => Self::Back,
            _ => return None,
        })
    }
}

/// What a key asks of a TextEntry.
#[derive(Clone, Copy)]
enum TextEdit {
    Insert(char),
    Backspace,
    Delete,
    Left,
    Right,
    Home,
    End,
    Submit,
    Leave,
    /// The key is consumed, and does nothing.
    Ignore,
}

impl TextEdit {
    /// `None` for a control that moves the focus even out of a TextEntry.
    fn of(control: Control) -> Option<Self> {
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
}

impl<'a> Handler<'a> {
    pub fn press_key(&mut self, control: Control, is_shift_held: bool) {
        let navigation = Navigation::of(control);
        if let Some(navigation) = navigation
            && let Some(list) = self.state.open_list
        {
            return self.navigate_list(list, navigation);
        }
        if self.focused_entry().is_some()
            && let Some(edit) = TextEdit::of(control)
        {
            return self.edit_text(edit);
        }
        match (navigation, self.state.focus) {
            (Some(Navigation::Next), _) => self.cycle_focus(is_shift_held),
            (Some(Navigation::Accept), Some(focus)) => {
                self.consume(focus);
                self.activate(focus);
            }
            (Some(Navigation::Move(direction)), Some(focus)) => self.move_from(focus, direction),
            _ => {}
        }
    }

    pub fn type_character(&mut self, character: char) {
        self.edit_text(match character {
            '\u{8}' => TextEdit::Backspace,
            _ if character.is_control() => TextEdit::Ignore,
            _ => TextEdit::Insert(character),
        });
    }

    /// Anything but a move closes the list.
    pub fn navigate_list(&mut self, list: OpenList, navigation: Navigation) {
        let count = self.data::<Dropdown>(list.dropdown).map_or(0, |dropdown| dropdown.options.len());
        self.state.open_list = None;
        self.consume(list.dropdown);
        match navigation {
            Navigation::Move(direction) if count > 0 => {
                let highlighted = list.highlighted.saturating_add_signed(direction.y as isize).min(count - 1);
                self.state.open_list = Some(OpenList { highlighted, ..list });
            }
            Navigation::Accept if list.highlighted < count => self.select_option(list.dropdown, list.highlighted),
            _ => {}
        }
    }

    fn cycle_focus(&mut self, is_backwards: bool) {
        let mut order: Vec<&Element> = running_controls(self.screen, self.tick).collect();
        if is_backwards {
            order.reverse();
        }
        let after_focus = order.iter().skip_while(|element| element.control != self.state.focus).nth(1);
        if let Some(next) = after_focus.or(order.first()) {
            self.focus_on(next);
        }
    }

    /// Moves a slider's knob, or else moves the focus to the nearest control in a direction, or else scrolls.
    fn move_from(&mut self, focus: ComponentKey, direction: Vec2) {
        self.consume(focus);
        if direction.x != 0.0
            && let Some(slider) = self.data::<Slider>(focus)
        {
            let step = if slider.step > 0.0 { slider.step } else { (slider.max - slider.min) / 20.0 };
            return self.slide_to(focus, slider, slider.value + f64::from(direction.x) * step);
        }
        let Some(from) = self.screen.element_of(focus) else { return };
        let offset = |to: &Element| to.area.centre() - from.area.centre();
        // A control that is in line counts as nearer than one that is off to the side.
        let distance = |to: &Element| {
            let gaps = (offset(to).abs() - (to.area.size + from.area.size) / 2.0).max(Vec2::ZERO);
            offset(to).dot(direction) + gaps.dot(direction.perp().abs()) * 3.0
        };
        let is_ahead = |to: &&Element| offset(to).dot(direction) > from.area.size.dot(direction.abs()) / 2.0;
        let ahead = running_controls(self.screen, self.tick).filter(is_ahead);
        if let Some(nearest) = ahead.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            self.focus_on(nearest);
        } else if let Some(scroll) = self.scrollable_around(from) {
            self.scroll_to(scroll.component, scroll.element, scroll.offset + direction.y * SCROLL_STEP);
        }
    }

    /// Gives an element the focus, and scrolls it into view.
    fn focus_on(&mut self, element: &'a Element) {
        self.state.give_focus(element.control);
        self.reaction.consumer = Some(element.entity);
        if let Some(scroll) = self.scrollable_around(element) {
            let visible = scroll.element.area;
            let wanted = element.area.shrunk(Vec2::splat(-6.0));
            let above = (wanted.corner.y - visible.corner.y).min(0.0);
            let below = (wanted.end().y - visible.end().y).max(0.0);
            self.scroll_to(scroll.component, scroll.element, scroll.offset + above + below);
        }
    }

    fn focused_entry(&self) -> Option<(ComponentKey, &'a TextEntry)> {
        let key = self.state.focus?;
        Some((key, self.data::<TextEntry>(key)?))
    }

    fn edit_text(&mut self, edit: TextEdit) {
        let Some((component, entry)) = self.focused_entry() else { return };
        let mut characters: Vec<char> = entry.text.chars().collect();
        let mut at = characters.len().saturating_sub(self.state.caret);
        match edit {
            TextEdit::Insert(character) if characters.len() < entry.max_length as usize => {
                characters.insert(at, character);
                at += 1;
            }
            TextEdit::Backspace if at > 0 => {
                at -= 1;
                characters.remove(at);
            }
            TextEdit::Delete if at < characters.len() => {
                characters.remove(at);
            }
            TextEdit::Left => at = at.saturating_sub(1),
            TextEdit::Right => at = characters.len().min(at + 1),
            TextEdit::Home => at = 0,
            TextEdit::End => at = characters.len(),
            TextEdit::Submit => self.emit(component, "submitted"),
            TextEdit::Leave => self.state.focus = None,
            _ => {}
        }
        self.state.caret = characters.len() - at;
        self.consume(component);
        self.set(component, "text", Value::Text(characters.into_iter().collect()));
    }
}
