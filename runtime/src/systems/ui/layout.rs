//! The UI's elements, each in its place.

use super::Area;
use super::arrange::Arranger;
use super::tree::ElementTree;
use crate::assets::Assets;
use crate::assets::font::{Font, Paragraph};
use crate::components::{Component, ComponentType, Horizontal, Rect, Text, TextAlign, Theme, Vertical};
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec2;
use std::sync::Arc;

/// The height of a control, in ems.
pub(super) const CONTROL_HEIGHT: f32 = 2.1;
/// The space between a control's side and its text, in ems.
pub(super) const INSET: f32 = 0.7;

#[derive(Clone)]
pub struct Element {
    pub entity: EntityKey,
    pub area: Area,
    /// The part of the window that the Scrolls above the element leave visible.
    pub clip: Area,
    /// The element's component that takes input, if it has one.
    pub control: Option<ComponentKey>,
    pub(super) opacity: f32,
    pub(super) theme: Arc<Theme>,
    pub(super) font: Font,
    /// For a Scroll, how much wider and taller its contents are than it is, where it scrolls that way.
    pub(super) overflow: Vec2,
    /// The sum of the `order` of its Rect and of those above.
    pub(super) order: f64,
    /// The index of the element that holds this one.
    pub(super) parent: Option<usize>,
}

/// The UI, laid out for one moment.
pub struct Screen<'a> {
    pub world: &'a World,
    pub(super) assets: &'a Assets,
    /// In the order of drawing.
    pub elements: Vec<Element>,
    /// The window, in the UI's own units.
    pub whole: Area,
    /// The window's pixels for each unit.
    pub scale: f32,
}

impl Element {
    pub(super) fn em(&self) -> f32 {
        self.theme.text_size as f32
    }

    pub(super) fn text(&self, world: &World, text: &Text, width: Option<f32>) -> (Paragraph, f32) {
        let em = if text.size > 0.0 { text.size as f32 } else { self.em() };
        let filled = world.fill_in(Some(self.entity), &text.text);
        (self.font.with_weight(text.weight).lay_out(&filled, width.map(|it| it / em), text.align.fraction()), em)
    }
}

impl TextAlign {
    /// 0 for the left, and 1 for the right.
    pub(super) fn fraction(self) -> f32 {
        self as u8 as f32 / 2.0
    }
}

impl Rect {
    /// For each axis, how far along its parent the element is anchored, from 0 to 1, or `None` if it stretches.
    pub fn anchors(&self) -> [Option<f32>; 2] {
        let anchor = |index: u8| if index < 3 { Some(f32::from(index) / 2.0) } else { None };
        [anchor(self.horizontal as u8), anchor(self.vertical as u8)]
    }
}

const _: () = assert!(Horizontal::Stretch as u8 == 3 && Vertical::Stretch as u8 == 3);

/// Sorts elements by their `order`. Those with the same one stay in tree order.
fn in_order(elements: Vec<Element>) -> Vec<Element> {
    if elements.is_sorted_by_key(|element| element.order) {
        return elements;
    }
    let mut numbered: Vec<(usize, Element)> = elements.into_iter().enumerate().collect();
    numbered.sort_by(|(_, a), (_, b)| a.order.total_cmp(&b.order));
    let mut new_index = vec![0; numbered.len()];
    for (index, (old, _)) in numbered.iter().enumerate() {
        new_index[*old] = index;
    }
    numbered.into_iter().map(|(_, it)| Element { parent: it.parent.map(|old| new_index[old]), ..it }).collect()
}

impl<'a> Screen<'a> {
    /// `design` is the project's window size, and `view` the real one.
    pub fn new(world: &'a World, assets: &'a Assets, design: Vec2, view: Vec2) -> Self {
        let mut screen = Self::empty(world, assets, design, view);
        screen.elements = in_order(Arranger::new(&screen, &mut ElementTree::default()).elements());
        screen
    }

    /// A screen on which no element has been placed.
    pub(super) fn empty(world: &'a World, assets: &'a Assets, design: Vec2, view: Vec2) -> Self {
        let scale = (view / design).min_element().max(1e-3);
        Self { world, assets, elements: Vec::new(), whole: Area { corner: Vec2::ZERO, size: view / scale }, scale }
    }

    pub fn part<T: ComponentType + 'a>(&self, key: EntityKey) -> Option<&'a T> {
        self.world.in_effect::<T>(key).next().map(|it| it.1)
    }

    pub(super) fn parts(&self, key: EntityKey) -> impl Iterator<Item = (ComponentKey, &'a Component)> + use<'a> {
        let world = self.world;
        world[key].components().iter().filter(move |&&it| world.is_in_effect(it)).map(move |&it| (it, &world[it].data))
    }

    /// An element's Rect, or the default one. An element that holds only a Theme fills its parent.
    pub fn rect(&self, key: EntityKey) -> Rect {
        if let Some(rect) = self.part::<Rect>(key) {
            rect.clone()
        } else if self.parts(key).all(|(_, part)| !part.is_ui() || matches!(part, Component::Theme(_))) {
            Rect { horizontal: Horizontal::Stretch, vertical: Vertical::Stretch, ..Rect::default() }
        } else {
            Rect::default()
        }
    }

    pub fn element_of(&self, control: ComponentKey) -> Option<&Element> {
        self.elements.iter().find(|it| it.control == Some(control))
    }

    pub(super) fn stops_pointer(&self, element: &Element) -> bool {
        self.parts(element.entity).any(|(_, part)| {
            part.is_control()
                || matches!(part, Component::Scroll(_))
                || part.is_ui() && part.record().get("pickable") == Some(crate::schema::Value::Bool(true))
        })
    }

    /// The topmost element that stops the pointer at a pixel.
    pub fn hit(&self, pixel: Vec2, may_hit: impl Fn(EntityKey) -> bool) -> Option<&Element> {
        let mut under =
            self.elements.iter().rev().filter(|it| it.area.intersection(it.clip).contains(pixel / self.scale));
        under.find(|it| may_hit(it.entity) && self.stops_pointer(it))
    }
}
