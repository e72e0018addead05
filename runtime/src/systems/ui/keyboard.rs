//! What the keyboard and the gamepad do to the controls.

use super::Element;
use super::interaction::{Handler, OpenList};
use super::text_entry::TextEdit;
use crate::base::Control;
use crate::components::{Dropdown, Slider};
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

impl<'a> Handler<'a> {
    pub fn press_key(&mut self, control: Control, is_shift_held: bool) {
        let navigation = Navigation::of(control);
        if let Some(navigation) = navigation
            && let Some(list) = self.state.open_list
        {
            return self.navigate_list(list, navigation);
        }
        if self.focused_entry().is_some()
            && let Some(edit) = TextEdit::of_key(control)
        {
            return self.edit_text(edit, is_shift_held);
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
        let mut order = self.state.reachable(self.screen, self.tick);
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
        let ahead = self.state.reachable(self.screen, self.tick).into_iter().filter(is_ahead);
        if let Some(nearest) = ahead.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            self.focus_on(nearest);
        } else {
            self.scroll_by_steps(from, direction);
        }
    }

    /// Gives an element the focus, and scrolls it into view.
    fn focus_on(&mut self, element: &'a Element) {
        self.state.give_focus(element.control);
        self.reaction.consumer = Some(element.entity);
        self.scroll_into_view(element);
    }
}
