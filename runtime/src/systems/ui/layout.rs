//! Where each element goes.

use super::Area;
use crate::assets::Assets;
use crate::assets::font::{Font, LINE_HEIGHT, Paragraph};
use crate::components::{
    Arrangement, Component, ComponentType, Horizontal, Layout, Rect, Scroll, Text, TextAlign, Theme, Vertical,
};
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec2;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The height of a control, in ems.
pub(super) const CONTROL_HEIGHT: f32 = 2.1;
/// The space between a control's side and its text, in ems.
pub(super) const INSET: f32 = 0.7;
/// The width of a control that has no text to measure, in ems.
const CONTROL_WIDTH: f32 = 11.0;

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
    pub(super) font: Arc<Font>,
    /// For a Scroll, how much taller its contents are than it is.
    pub(super) overflow: f32,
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
    /// Each element's children. The outermost elements are listed under `None`.
    children: FxHashMap<Option<EntityKey>, Vec<EntityKey>>,
    /// Each element's size, by the width that it was offered. Without this cache, nested columns would be measured
    /// exponentially often.
    measured: FxHashMap<(EntityKey, Option<u32>), Vec2>,
}

impl Element {
    pub(super) fn em(&self) -> f32 {
        self.theme.text_size as f32
    }

    pub(super) fn text(&self, text: &Text, width: Option<f32>) -> (Paragraph, f32) {
        let em = if text.size > 0.0 { text.size as f32 } else { self.em() };
        (self.font.lay_out(&text.text, width.map(|it| it / em), text.align.fraction()), em)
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

impl<'a> Screen<'a> {
    /// `design` is the project's window size, and `view` the real one.
    pub fn new(world: &'a World, assets: &'a Assets, design: Vec2, view: Vec2) -> Self {
        let scale = (view / design).min_element().max(1e-3);
        let whole = Area { corner: Vec2::ZERO, size: view / scale };
        let mut screen = Self {
            world,
            assets,
            elements: Vec::new(),
            whole,
            scale,
            children: FxHashMap::default(),
            measured: FxHashMap::default(),
        };
        let mut entities: Vec<EntityKey> = world.ui_components().into_iter().map(|key| world[key].entity).collect();
        entities.dedup();
        let is_ui = |key: &EntityKey| {
            world[*key].components().iter().any(|&it| world[it].data.is_ui() && world.is_in_effect(it))
        };
        for key in entities {
            screen.children.entry(world.lineage(key).skip(1).find(is_ui)).or_default().push(key);
        }
        let top = Element {
            entity: world.root,
            area: whole,
            clip: whole,
            control: None,
            opacity: 1.0,
            theme: Arc::default(),
            font: assets.font(""),
            overflow: 0.0,
            parent: None,
        };
        for key in screen.children.get(&None).cloned().unwrap_or_default() {
            screen.add(key, &top, None, whole, None);
        }
        screen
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

    fn styled(&self, key: EntityKey, parent: &Element) -> Element {
        let theme = self.part::<Theme>(key);
        let font =
            theme.filter(|it| !it.font.is_empty()).map_or_else(|| parent.font.clone(), |it| self.assets.font(&it.font));
        Element {
            entity: key,
            theme: theme.map_or_else(|| parent.theme.clone(), |it| Arc::new(it.clone())),
            font,
            ..parent.clone()
        }
    }

    fn children_of(&self, key: EntityKey) -> Vec<EntityKey> {
        self.children.get(&Some(key)).cloned().unwrap_or_default()
    }

    /// The size that an element asks for, with its margin. `room` is the width that it gets if it stretches.
    fn measure(&mut self, key: EntityKey, parent: &Element, room: Option<f32>) -> Vec2 {
        if let Some(known) = self.measured.get(&(key, room.map(f32::to_bits))) {
            return *known;
        }
        let rect = self.rect(key);
        let style = self.styled(key, parent);
        let given = Vec2::new(rect.width as f32, rect.height as f32);
        let margins = rect.margin as f32 * 2.0;
        let width = match room {
            Some(room) if rect.horizontal == Horizontal::Stretch => Some(room - margins),
            _ if given.x > 0.0 => Some(given.x),
            _ => None,
        };
        let own =
            self.parts(key).map(|(_, part)| self.natural_size(&style, part, width, given)).fold(Vec2::ZERO, Vec2::max);
        let content =
            self.part::<Layout>(key).map_or(own, |layout| own.max(self.cells(&style, layout, [width, None]).1));
        let size = Vec2::select(given.cmpgt(Vec2::ZERO), given, content) + margins;
        self.measured.insert((key, room.map(f32::to_bits)), size);
        size
    }

    fn natural_size(&self, style: &Element, part: &Component, width: Option<f32>, given: Vec2) -> Vec2 {
        let length = |text: &String| style.font.lay_out(text, None, 0.0).size.x;
        let control = |ems: f32| Vec2::new(ems, CONTROL_HEIGHT) * style.em();
        match part {
            Component::Text(text) => {
                let (paragraph, em) = style.text(text, width);
                paragraph.size * em
            }
            Component::Image(image) => {
                let size = self.assets.picture(&image.source).size();
                size * (given / size).to_array().into_iter().find(|it| *it > 0.0).unwrap_or(1.0)
            }
            Component::Button(button) => control(length(&button.text) + INSET * 3.0),
            Component::Checkbox(checkbox) => control(length(&checkbox.text) + LINE_HEIGHT + INSET),
            Component::Dropdown(dropdown) => {
                control(dropdown.options.iter().map(length).fold(2.0, f32::max) + INSET * 3.0 + 1.0)
            }
            Component::Slider(_) | Component::TextEntry(_) => control(CONTROL_WIDTH),
            _ => Vec2::ZERO,
        }
    }

    /// Each child's cell, measured from the layout's own corner, and the size that the cells need together. A row is a
    /// grid of one row, and a column is a grid of one column. What `room` has to spare goes to the tracks that stretch.
    fn cells(&mut self, style: &Element, layout: &Layout, room: [Option<f32>; 2]) -> (Vec<Area>, Vec2) {
        let children = self.children_of(style.entity);
        let gap = layout.gap as f32;
        let padding = layout.padding as f32;
        let columns = match layout.kind {
            Arrangement::Row => children.len(),
            Arrangement::Column => 1,
            Arrangement::Grid { columns } => children.len().min(columns as usize),
        }
        .max(1);
        let counts = [columns, children.len().div_ceil(columns)];
        let track_of = |index: usize| [index % columns, index / columns];
        // The width of each column, and the height of each row.
        let mut tracks = counts.map(|count| vec![0.0f32; count]);
        let mut needed = Vec2::ZERO;
        for axis in 0..2 {
            let mut stretches = vec![counts[axis] == 1; counts[axis]];
            for (index, &child) in children.iter().enumerate() {
                let track = track_of(index)[axis];
                let is_stretched = self.rect(child).anchors()[axis].is_none();
                let column_width = if axis == 1 { Some(tracks[0][track_of(index)[0]]) } else { None };
                let size = self.measure(child, style, column_width)[axis];
                // A child that stretches takes what is left, however much it asks for.
                tracks[axis][track] =
                    tracks[axis][track].max(if is_stretched && room[axis].is_some() { 0.0 } else { size });
                stretches[track] |= is_stretched;
            }
            needed[axis] =
                tracks[axis].iter().sum::<f32>() + gap * counts[axis].saturating_sub(1) as f32 + padding * 2.0;
            let spare = room[axis].map_or(0.0, |room| (room - needed[axis]).max(0.0))
                / stretches.iter().filter(|it| **it).count().max(1) as f32;
            let is_along = layout.kind == [Arrangement::Row, Arrangement::Column][axis];
            // The only child of a row or a column takes the spare length only if it asks to stretch.
            let may_grow = !is_along
                || counts[axis] > 1
                || children.first().is_some_and(|&it| self.rect(it).anchors()[axis].is_none());
            for (size, stretches) in tracks[axis].iter_mut().zip(stretches) {
                if stretches && may_grow {
                    *size += spare;
                }
            }
        }
        let starts = tracks.each_ref().map(|sizes| {
            sizes.iter().scan(padding, |at, size| Some(std::mem::replace(at, *at + size + gap))).collect::<Vec<f32>>()
        });
        let cell = |[column, row]: [usize; 2]| Area {
            corner: Vec2::new(starts[0][column], starts[1][row]),
            size: Vec2::new(tracks[0][column], tracks[1][row]),
        };
        ((0..children.len()).map(track_of).map(cell).collect(), needed)
    }

    /// Places an element in `cell`, and then all that is under it. `clip` is given to the children of a Scroll.
    fn add(&mut self, key: EntityKey, parent: &Element, parent_index: Option<usize>, cell: Area, clip: Option<Area>) {
        let rect = self.rect(key);
        let mut element = self.styled(key, parent);
        let asked = self.measure(key, parent, Some(cell.size.x));
        let anchors = rect.anchors();
        let size = Vec2::from([0, 1].map(|axis| anchors[axis].map_or(cell.size[axis], |_| asked[axis])));
        element.area =
            cell.align(size, anchors.map(Option::unwrap_or_default).into()).shrunk(Vec2::splat(rect.margin as f32));
        element.area.corner += Vec2::new(rect.x as f32, rect.y as f32);
        element.control = self.parts(key).find(|(_, it)| it.is_control()).map(|it| it.0);
        element.clip = clip.unwrap_or(parent.clip);
        element.opacity = parent.opacity * rect.opacity as f32;
        element.parent = parent_index;

        let children = self.children_of(key);
        let scroll = self.part::<Scroll>(key);
        let area = element.area;
        let mut content_height = area.size.y;
        let cells = if let Some(layout) = self.part::<Layout>(key) {
            let height = if scroll.is_some() { None } else { Some(area.size.y) };
            let (cells, size) = self.cells(&element, layout, [Some(area.size.x), height]);
            content_height = size.y;
            cells
        } else {
            if scroll.is_some() {
                for &child in &children {
                    content_height = content_height.max(self.measure(child, &element, Some(area.size.x)).y);
                }
            }
            vec![Area { corner: Vec2::ZERO, size: area.size.with_y(content_height) }; children.len()]
        };

        let mut origin = area.corner;
        let mut clip = None;
        element.overflow = 0.0;
        if let Some(scroll) = scroll {
            element.overflow = (content_height - area.size.y).max(0.0);
            origin.y -= (scroll.offset as f32).min(element.overflow);
            clip = Some(area.intersection(element.clip));
        }
        let index = self.elements.len();
        self.elements.push(element.clone());
        for (child, cell) in children.into_iter().zip(cells) {
            self.add(child, &element, Some(index), Area { corner: origin + cell.corner, ..cell }, clip);
        }
    }

    pub fn element_of(&self, control: ComponentKey) -> Option<&Element> {
        self.elements.iter().find(|it| it.control == Some(control))
    }

    /// The topmost element that stops the pointer at a pixel.
    pub fn hit(&self, pixel: Vec2, may_hit: impl Fn(EntityKey) -> bool) -> Option<&Element> {
        let stops = |part: &Component| {
            part.is_control()
                || matches!(part, Component::Scroll(_))
                || part.is_ui() && part.record().get("pickable") == Some(crate::schema::Value::Bool(true))
        };
        let mut under =
            self.elements.iter().rev().filter(|it| it.area.intersection(it.clip).contains(pixel / self.scale));
        under.find(|it| may_hit(it.entity) && self.parts(it.entity).any(|(_, part)| stops(part)))
    }
}
