//! What the pointer, the mouse's buttons and its wheel do to the controls.

use super::Element;
use super::interaction::{Handler, OpenList};
use super::keyboard::Navigation;
use super::paint::MAX_ROWS;
use crate::components::{Dropdown, Scroll, Slider, TextEntry};
use crate::world::ComponentKey;
use glam::Vec2;

impl<'a> Handler<'a> {
    fn under_pointer(&self) -> Option<&'a Element> {
        self.screen.hit(self.state.pointer?, |key| !self.tick.is_paused_for(self.screen.world, key))
    }

    /// The open list's dropdown, and the index of the option that is under the pointer, if one is.
    fn option_under_pointer(&self) -> Option<(ComponentKey, Option<usize>)> {
        let OpenList { dropdown, highlighted } = self.state.open_list?;
        let count = self.data::<Dropdown>(dropdown)?.options.len();
        let rows = self.screen.element_of(dropdown)?.rows(count, highlighted, self.screen.whole);
        let Some(pixel) = self.state.pointer else { return Some((dropdown, None)) };
        let row = rows.into_iter().find(|(_, row)| row.contains(pixel / self.screen.scale));
        Some((dropdown, row.map(|(index, _)| index)))
    }

    pub fn move_pointer(&mut self, pixel: Vec2) {
        self.state.pointer = Some(pixel);
        // A longer list is centred on its highlighted row, and would run away from the pointer.
        if let Some((dropdown, Some(highlighted))) = self.option_under_pointer()
            && self.data::<Dropdown>(dropdown).is_some_and(|it| it.options.len() <= MAX_ROWS)
        {
            self.state.open_list = Some(OpenList { dropdown, highlighted });
        }
        if let Some(pressed) = self.state.pressed {
            self.drag(pressed, pixel / self.screen.scale);
        }
    }

    fn drag(&mut self, key: ComponentKey, at: Vec2) {
        let entity = self.screen.world[key].entity;
        let Some(element) = self.screen.elements.iter().find(|element| element.entity == entity) else { return };
        if let Some(slider) = self.data::<Slider>(key) {
            let track = element.track();
            let fraction = f64::from((at.x - track.corner.x) / track.size.x);
            self.slide_to(key, slider, slider.min + (slider.max - slider.min) * fraction);
        } else if self.data::<Scroll>(key).is_some() {
            self.drag_scroll_bar(element, self.state.pressed_axis, at);
        } else if let Some((_, entry)) = self.focused_entry().filter(|(focused, _)| *focused == key) {
            self.place_caret(element, entry, at.x, true);
        }
    }

    pub fn turn_wheel(&mut self, turn: Vec2, is_shift_held: bool) {
        if let Some(list) = self.state.open_list {
            self.navigate_list(list, Navigation::Move(Vec2::NEG_Y * turn.y.signum()));
        } else if let Some(element) = self.under_pointer() {
            self.scroll_by_wheel(element, turn, is_shift_held);
        }
    }

    pub fn release_left_button(&mut self) {
        if let Some(pressed) = self.state.pressed.take()
            && self.under_pointer().is_some_and(|element| element.control == Some(pressed))
        {
            self.activate(pressed);
        }
    }

    pub fn press_button(&mut self, is_left: bool, is_shift_held: bool) {
        if let Some((dropdown, option)) = self.option_under_pointer() {
            self.state.open_list = None;
            self.consume(dropdown);
            if let Some(index) = option {
                self.select_option(dropdown, index);
            }
            return;
        }
        let under = self.under_pointer();
        let control = if is_left { under.and_then(|element| element.control) } else { None };
        self.focus_by_click(control);

        let (Some(element), Some(pixel)) = (under, self.state.pointer) else { return };
        let at = pixel / self.screen.scale;
        self.reaction.consumer = Some(element.entity);
        self.state.pressed = control;
        if is_left && let Some(bar) = self.scroll_bar_at(element, at) {
            self.state.pressed = Some(bar.component);
            self.state.pressed_axis = bar.axis;
        } else if let Some(entry) = control.and_then(|key| self.data::<TextEntry>(key)) {
            return self.place_caret(element, entry, at.x, is_shift_held);
        }
        self.move_pointer(pixel);
    }

    /// A click leaves the keyboard to the game, unless it is on a text entry or a control has the focus already.
    fn focus_by_click(&mut self, control: Option<ComponentKey>) {
        let is_text_entry = |key: Option<ComponentKey>| key.is_some_and(|key| self.data::<TextEntry>(key).is_some());
        if is_text_entry(control) {
            self.state.give_focus(control);
        } else if is_text_entry(self.state.focus) {
            self.state.give_focus(None);
        } else if control.is_some() && self.state.focus.is_some() {
            self.state.give_focus(control);
        }
    }
}
