//! What the pointer, the mouse's buttons and its wheel do to the controls.

use super::Element;
use super::interaction::{Handler, OpenList, SCROLL_STEP};
use super::keyboard::Navigation;
use super::paint::{BAR_WIDTH, MAX_ROWS};
use crate::components::{Dropdown, Scroll, Slider, TextEntry};
use crate::world::ComponentKey;
use glam::Vec2;

/// A click in a TextEntry puts the caret at most this many characters from the end, since each place is measured.
const MAX_CARET_PLACES: usize = 500;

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
            let height = element.area.size.y;
            let fraction = (at.y - element.area.corner.y) / height;
            self.scroll_to(key, element, fraction * (height + element.overflow) - height / 2.0);
        }
    }

    pub fn turn_wheel(&mut self, notches: f32) {
        if let Some(list) = self.state.open_list {
            self.navigate_list(list, Navigation::Move(Vec2::NEG_Y * notches.signum()));
        } else if let Some(element) = self.under_pointer()
            && let Some(scroll) = self.scrollable_around(element)
        {
            self.consume(scroll.component);
            self.scroll_to(scroll.component, scroll.element, scroll.offset - notches * SCROLL_STEP);
        }
    }

    pub fn release_left_button(&mut self) {
        if let Some(pressed) = self.state.pressed.take()
            && self.under_pointer().is_some_and(|element| element.control == Some(pressed))
        {
            self.activate(pressed);
        }
    }

    pub fn press_button(&mut self, is_left: bool) {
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
        let x = pixel.x / self.screen.scale;
        self.reaction.consumer = Some(element.entity);
        self.state.pressed = match self.scrollable_around(element) {
            Some(scroll) if is_left && x > scroll.element.area.end().x - BAR_WIDTH * 2.0 => Some(scroll.component),
            _ => control,
        };
        if let Some(entry) = control.and_then(|key| self.data::<TextEntry>(key)) {
            self.place_caret(element, entry, x);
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

    /// Puts the caret between the two characters that are nearest to `x`.
    fn place_caret(&mut self, element: &Element, entry: &TextEntry, x: f32) {
        let (line, _) = element.entry_line(entry, Some(self.state.caret));
        let distance = |end: usize| {
            (line.corner.x + element.font.lay_out(&entry.text[..end], None, 0.0).size.x * element.em() - x).abs()
        };
        let places_from_end =
            std::iter::once(entry.text.len()).chain(entry.text.char_indices().rev().map(|(at, _)| at));
        let distances = places_from_end.take(MAX_CARET_PLACES).map(distance).enumerate();
        self.state.caret = distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(caret, _)| caret);
    }
}
