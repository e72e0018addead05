//! Measures elements and places them: all of them, or only those that lead to one.

use super::layout::{CONTROL_HEIGHT, INSET};
use super::tracks::Tracks;
use super::tree::{ElementTree, Grid};
use super::{Area, Element, Screen};
use crate::assets::font::LINE_HEIGHT;
use crate::components::{Arrangement, Component, Horizontal, Layout, Scroll, Theme};
use crate::world::{EntityKey, MAX_DEPTH};
use glam::{BVec2, Vec2};
use std::sync::Arc;

/// The width of a control that has no text to measure, in ems.
const CONTROL_WIDTH: f32 = 11.0;
/// How many sizes an element remembers. In one layout, each element above it may offer it another width.
const MAX_SIZES: usize = MAX_DEPTH * 2;
/// How many rooms a Layout remembers its cells in.
const MAX_GRIDS: usize = 4;

/// An element that has its place, and what its children need to find theirs.
struct Placed {
    element: Element,
    /// The corner that cells are measured from.
    origin: Vec2,
    /// The size of every child's cell, unless a Layout gives each its own.
    cell_size: Option<Vec2>,
    /// What the children are clipped to.
    clip: Area,
}

/// The column and the row of a child. A row is a grid of one row, and a column is a grid of one column.
fn tracks_of(kind: &Arrangement, index: usize) -> [usize; 2] {
    match *kind {
        Arrangement::Row => [index, 0],
        Arrangement::Column => [0, index],
        Arrangement::Grid { columns } => {
            let columns = (columns as usize).max(1);
            [index % columns, index / columns]
        }
    }
}

/// Unlike `==`, this finds a width again that has overflowed and is not a number.
fn is_same(a: Option<f32>, b: Option<f32>) -> bool {
    a.map(f32::to_bits) == b.map(f32::to_bits)
}

pub(super) struct Arranger<'a> {
    screen: &'a Screen<'a>,
    tree: &'a mut ElementTree,
}

impl<'a> Arranger<'a> {
    /// `tree` may be new, or left from an earlier moment of the same world.
    pub fn new(screen: &'a Screen<'a>, tree: &'a mut ElementTree) -> Self {
        tree.update(screen.world);
        Self { screen, tree }
    }

    /// Every element, in tree order.
    pub fn elements(&mut self) -> Vec<Element> {
        let mut elements = Vec::new();
        self.add_children(&self.window(), None, &mut elements);
        elements
    }

    fn add_children(&mut self, parent: &Placed, parent_index: Option<usize>, elements: &mut Vec<Element>) {
        for child in self.tree.node(parent.element.entity).children.clone() {
            let placed = self.place(child, parent);
            elements.push(Element { parent: parent_index, ..placed.element.clone() });
            self.add_children(&placed, Some(elements.len() - 1), elements);
        }
    }

    /// Where an entity is, if it is an element.
    pub fn area_of(&mut self, key: EntityKey) -> Option<Area> {
        let mut lineage = self.tree.lineage(self.screen.world, key);
        lineage.pop()?;
        let mut parent = self.window();
        for holder in lineage {
            parent = self.place(holder, &parent);
        }
        let cell = self.cell(key, &parent);
        Some(self.area_in(key, &parent.element, cell))
    }

    /// An entity's size, if it is an element. Unless it stretches, no other element need be placed to know that.
    pub fn size_of(&mut self, key: EntityKey) -> Option<Vec2> {
        let mut lineage = self.tree.lineage(self.screen.world, key);
        lineage.pop()?;
        if self.screen.rect(key).anchors().contains(&None) {
            return self.area_of(key).map(|area| area.size);
        }
        let style = lineage.into_iter().fold(self.window().element, |parent, holder| self.styled(holder, &parent));
        Some(self.area_in(key, &style, Area::default()).size)
    }

    fn window(&self) -> Placed {
        let whole = self.screen.whole;
        let element = Element {
            entity: self.screen.world.root,
            area: whole,
            clip: whole,
            control: None,
            opacity: 1.0,
            theme: Arc::default(),
            font: self.screen.assets.font(""),
            overflow: Vec2::ZERO,
            order: 0.0,
            parent: None,
        };
        Placed { element, origin: whole.corner, cell_size: Some(whole.size), clip: whole }
    }

    fn styled(&self, key: EntityKey, parent: &Element) -> Element {
        let theme = self.screen.part::<Theme>(key);
        let font = match theme {
            None => parent.font.clone(),
            Some(it) if it.font.is_empty() => parent.font.with_weight(it.weight),
            Some(it) => self.screen.assets.font(&it.font).with_weight(parent.font.weight()).with_weight(it.weight),
        };
        Element {
            entity: key,
            theme: theme.map_or_else(|| parent.theme.clone(), |it| Arc::new(it.clone())),
            font,
            ..parent.clone()
        }
    }

    /// The size that an element asks for, with its margin. `room` is the width that it gets if it stretches.
    fn measure(&mut self, key: EntityKey, parent: &Element, room: Option<f32>) -> Vec2 {
        let rect = self.screen.rect(key);
        let room = if rect.horizontal == Horizontal::Stretch { room } else { None };
        if let Some(&(_, size)) = self.tree.node(key).sizes.iter().find(|(known, _)| is_same(*known, room)) {
            return size;
        }
        let style = self.styled(key, parent);
        let given = Vec2::new(rect.width as f32, rect.height as f32);
        let margins = rect.margin as f32 * 2.0;
        let width = match room {
            Some(room) => Some(room - margins),
            _ if given.x > 0.0 => Some(given.x),
            _ => None,
        };
        let own = self
            .screen
            .parts(key)
            .map(|(_, part)| self.natural_size(&style, part, width, given))
            .fold(Vec2::ZERO, Vec2::max);
        let content =
            self.screen.part::<Layout>(key).map_or(own, |layout| own.max(self.fit(&style, layout, [width, None])));
        let size = Vec2::select(given.cmpgt(Vec2::ZERO), given, content) + margins;
        let sizes = &mut self.tree.node(key).sizes;
        if sizes.len() >= MAX_SIZES {
            sizes.clear();
        }
        sizes.push((room, size));
        size
    }

    fn natural_size(&self, style: &Element, part: &Component, width: Option<f32>, given: Vec2) -> Vec2 {
        let length = |text: &String| style.font.lay_out(text, None, 0.0).size.x;
        let control = |ems: f32| Vec2::new(ems, CONTROL_HEIGHT) * style.em();
        match part {
            Component::Text(text) => {
                let (paragraph, em) = style.text(self.screen.world, text, width);
                paragraph.size * em
            }
            Component::Image(image) => {
                let size = self.screen.assets.picture(&image.source).size();
                size * (given / size).to_array().into_iter().find(|it| *it > 0.0).unwrap_or(1.0)
            }
            Component::Button(button) => control(length(&button.text) + INSET * 3.0),
            Component::Checkbox(checkbox) => control(length(&checkbox.text) + LINE_HEIGHT + INSET),
            Component::Dropdown(dropdown) => {
                control(dropdown.options.iter().map(length).fold(2.0, f32::max) + INSET * 3.0 + 1.0)
            }
            Component::TouchStick(_) => Vec2::splat(style.em() * 11.0),
            Component::TouchButton(_) => Vec2::splat(style.em() * 6.0),
            Component::Slider(_) | Component::TextEntry(_) => control(CONTROL_WIDTH),
            _ => Vec2::ZERO,
        }
    }

    /// Takes out what is remembered of a Layout's cells in a room, or starts afresh.
    fn take_grid(&mut self, key: EntityKey, layout: &Layout, [width, height]: [Option<f32>; 2]) -> Grid {
        let grids = &mut self.tree.node(key).grids;
        let has_height = height.is_some();
        let is_wanted =
            |grid: &Grid| grid.layout == *layout && is_same(grid.width, width) && grid.has_height == has_height;
        if let Some(index) = grids.iter().position(is_wanted) {
            return grids.remove(index);
        }
        if grids.len() >= MAX_GRIDS {
            grids.remove(0);
        }
        let axes = [Arrangement::Row, Arrangement::Column]
            .map(|along| Tracks::new(layout.gap as f32, layout.padding as f32, layout.kind == along));
        Grid { layout: layout.clone(), width, has_height, axes, measured_widths: Default::default() }
    }

    /// Works out a Layout's cells, and returns the size that they need together. What `room` has to spare goes to the
    /// tracks that stretch.
    fn fit(&mut self, style: &Element, layout: &Layout, room: [Option<f32>; 2]) -> Vec2 {
        let mut grid = self.take_grid(style.entity, layout, room);
        let mut needed = Vec2::ZERO;
        for axis in 0..2 {
            if axis == 1 && grid.measured_widths.iter().any(|(&column, &width)| !grid.axes[0].has_size(column, width)) {
                grid.measured_widths.clear();
                grid.axes[1].truncate(0);
            }
            for index in grid.axes[axis].children()..self.tree.node(style.entity).children.len() {
                let child = self.tree.node(style.entity).children[index];
                let tracks = tracks_of(&layout.kind, index);
                let stretches = self.screen.rect(child).anchors().map(|anchor| anchor.is_none());
                let mut width = None;
                if axis == 1 && stretches[0] {
                    let column_width = grid.axes[0].size(tracks[0]);
                    grid.measured_widths.insert(tracks[0], column_width);
                    width = Some(column_width);
                }
                // A child that stretches takes what is left, however much it asks for.
                let size =
                    if stretches[axis] && room[axis].is_some() { 0.0 } else { self.measure(child, style, width)[axis] };
                grid.axes[axis].add(tracks[axis], size, stretches[axis]);
            }
            needed[axis] = grid.axes[axis].fit(room[axis]);
        }
        self.tree.node(style.entity).grids.push(grid);
        needed
    }

    /// The part of its parent that an element is placed in.
    fn cell(&mut self, key: EntityKey, parent: &Placed) -> Area {
        let index = self.tree.node(key).index;
        let mut cell = Area { corner: Vec2::ZERO, size: parent.cell_size.unwrap_or_default() };
        if parent.cell_size.is_none()
            && let Some(grid) = self.tree.node(parent.element.entity).grids.last_mut()
        {
            for (axis, track) in tracks_of(&grid.layout.kind, index).into_iter().enumerate() {
                cell.corner[axis] = grid.axes[axis].start(track);
                cell.size[axis] = grid.axes[axis].size(track);
            }
        }
        Area { corner: parent.origin + cell.corner, ..cell }
    }

    fn area_in(&mut self, key: EntityKey, parent: &Element, cell: Area) -> Area {
        let rect = self.screen.rect(key);
        let anchors = rect.anchors();
        let asked = self.measure(key, parent, Some(cell.size.x));
        let size = Vec2::from([0, 1].map(|axis| anchors[axis].map_or(cell.size[axis], |_| asked[axis])));
        let mut area =
            cell.align(size, anchors.map(Option::unwrap_or_default).into()).shrunk(Vec2::splat(rect.margin as f32));
        area.corner += Vec2::new(rect.x as f32, rect.y as f32);
        area
    }

    fn place(&mut self, key: EntityKey, parent: &Placed) -> Placed {
        let cell = self.cell(key, parent);
        let area = self.area_in(key, &parent.element, cell);
        let rect = self.screen.rect(key);
        let mut element = Element {
            area,
            clip: parent.clip,
            control: self.screen.parts(key).find(|(_, it)| it.is_control()).map(|it| it.0),
            opacity: parent.element.opacity * rect.opacity as f32,
            order: parent.element.order + rect.order,
            overflow: Vec2::ZERO,
            ..self.styled(key, &parent.element)
        };

        let scroll = self.screen.part::<Scroll>(key);
        let scrolls = scroll.map_or(BVec2::FALSE, Scroll::axes);
        let mut content = area.size;
        let mut cell_size = None;
        if let Some(layout) = self.screen.part::<Layout>(key) {
            let height = if scrolls.y { None } else { Some(area.size.y) };
            if scrolls.x {
                content.x = content.x.max(self.fit(&element, layout, [None, height]).x);
            }
            content.y = self.fit(&element, layout, [Some(content.x), height]).y;
        } else {
            if scroll.is_some() {
                for child in self.tree.node(key).children.clone() {
                    let size = self.measure(child, &element, Some(area.size.x));
                    content = Vec2::select(scrolls, content.max(size), content);
                }
            }
            cell_size = Some(content);
        }

        let mut origin = area.corner;
        let mut clip = element.clip;
        if let Some(scroll) = scroll {
            element.overflow = Vec2::select(scrolls, (content - area.size).max(Vec2::ZERO), Vec2::ZERO);
            origin -= scroll.offsets().min(element.overflow);
            clip = area.intersection(element.clip);
        }
        Placed { element, origin, cell_size, clip }
    }
}
