//! What the player's input does to a Scroll. An axis is 0 for sideways, and 1 for up and down.

use super::Element;
use super::interaction::Handler;
use super::paint::BAR_WIDTH;
use crate::components::{Scroll, ScrollDirection};
use crate::schema::Value;
use crate::world::ComponentKey;
use glam::{BVec2, Vec2};

/// How far a Scroll moves for one notch of the wheel, or one press of an arrow key.
const SCROLL_STEP: f32 = 48.0;

impl Scroll {
    pub(super) fn axes(&self) -> BVec2 {
        BVec2::new(self.direction != ScrollDirection::Vertical, self.direction != ScrollDirection::Horizontal)
    }

    pub(super) fn offsets(&self) -> Vec2 {
        Vec2::new(self.offset_x as f32, self.offset as f32)
    }
}

/// A Scroll whose contents do not fit along an axis.
pub(super) struct Scrollable<'a> {
    pub component: ComponentKey,
    element: &'a Element,
    pub axis: usize,
    offset: f32,
}

impl<'a> Handler<'a> {
    /// The nearest Scroll, at or above an element, that can move along an axis.
    fn scrollable_around(&self, element: &'a Element, axis: usize) -> Option<Scrollable<'a>> {
        let ancestors = std::iter::successors(Some(element), |element| self.screen.elements.get(element.parent?));
        ancestors.filter(|element| element.overflow[axis] > 0.0).find_map(|element| {
            let (component, scroll) = self.screen.world.in_effect::<Scroll>(element.entity).next()?;
            Some(Scrollable { component, element, axis, offset: scroll.offsets().min(element.overflow)[axis] })
        })
    }

    fn scroll_to(&mut self, scroll: &Scrollable, offset: f32) {
        let offset = offset.min(scroll.element.overflow[scroll.axis]).max(0.0);
        self.set(scroll.component, ["offset_x", "offset"][scroll.axis], Value::Number(offset.into()));
    }

    /// Moves the Scrolls around an element by so many steps, to the right and down.
    pub fn scroll_by_steps(&mut self, element: &'a Element, steps: Vec2) {
        for axis in 0..2 {
            if steps[axis] != 0.0
                && let Some(scroll) = self.scrollable_around(element, axis)
            {
                self.reaction.consumer.get_or_insert(scroll.element.entity);
                self.scroll_to(&scroll, scroll.offset + steps[axis] * SCROLL_STEP);
            }
        }
    }

    /// Most mice have one wheel, so it scrolls sideways with Shift, or where nothing scrolls up and down.
    pub fn scroll_by_wheel(&mut self, element: &'a Element, turn: Vec2, is_shift_held: bool) {
        let can_scroll = [0, 1].map(|axis| self.scrollable_around(element, axis).is_some());
        let is_sideways = can_scroll[0] && (is_shift_held || !can_scroll[1]);
        self.scroll_by_steps(element, if is_sideways { Vec2::X * (turn.x - turn.y) } else { turn.with_y(-turn.y) });
    }

    pub fn scroll_into_view(&mut self, element: &'a Element) {
        let wanted = element.area.shrunk(Vec2::splat(-6.0));
        for axis in 0..2 {
            let Some(scroll) = self.scrollable_around(element, axis) else { continue };
            let visible = scroll.element.area;
            let before = (wanted.corner - visible.corner)[axis].min(0.0);
            let after = (wanted.end() - visible.end())[axis].max(0.0);
            self.scroll_to(&scroll, scroll.offset + before + after);
        }
    }

    /// The scroll bar that a point over an element is on, if it is on one.
    pub fn scroll_bar_at(&self, element: &'a Element, point: Vec2) -> Option<Scrollable<'a>> {
        let mut scrolls = [1, 0].into_iter().filter_map(|axis| self.scrollable_around(element, axis));
        scrolls.find(|scroll| (scroll.element.area.end() - point)[1 - scroll.axis] < BAR_WIDTH * 2.0)
    }

    /// Puts the middle of a Scroll's bar at a point.
    pub fn drag_scroll_bar(&mut self, element: &'a Element, axis: usize, point: Vec2) {
        let Some(scroll) = self.scrollable_around(element, axis) else { return };
        let length = element.area.size[axis];
        let fraction = (point - element.area.corner)[axis] / length;
        self.scroll_to(&scroll, fraction * (length + element.overflow[axis]) - length / 2.0);
    }
}
