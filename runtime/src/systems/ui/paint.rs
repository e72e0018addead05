//! What each element looks like.

use super::layout::{CONTROL_HEIGHT, INSET};
use super::text_entry::Selection;
use super::touch::{KNOB, circle_of};
use super::{Area, Element, Interaction, Screen};
use crate::assets::font::{LINE_HEIGHT, Paragraph};
use crate::assets::texture::Image;
use crate::components::{Component, ComponentType, Dropdown, Filter, Slider, TextEntry};
use crate::schema::Color;
use crate::world::ComponentKey;
use glam::{Vec2, Vec4};
use std::sync::Arc;

const LEFT: Vec2 = Vec2::new(0.0, 0.5);
const MIDDLE: Vec2 = Vec2::splat(0.5);
const RIGHT: Vec2 = Vec2::new(1.0, 0.5);
pub(super) const MAX_ROWS: usize = 8;
pub(super) const BAR_WIDTH: f32 = 6.0;

#[derive(Clone, Debug)]
pub enum Content {
    Fill,
    /// An outline of this width, just inside the quad's edge.
    Ring(f32),
    Picture(Arc<Image>, Filter),
    /// Laid-out text, and the size of its em.
    Text(Paragraph, f32),
}

#[derive(Clone, Debug)]
pub struct Quad {
    pub area: Area,
    pub clip: Area,
    /// sRGB, and alpha.
    pub color: Vec4,
    pub radius: f32,
    pub content: Content,
}

struct Painter<'a> {
    element: &'a Element,
    clip: Area,
    quads: &'a mut Vec<Quad>,
}

fn lighter(color: Color, by: f32) -> Color {
    Color(Vec4::from(color.0).lerp(Vec4::ONE, by).into())
}

fn faded(color: Color, to: f32) -> Color {
    Color(Vec4::from(color.0).with_w(color.0[3] * to).into())
}

impl Painter<'_> {
    fn draw(&mut self, area: Area, color: Color, radius: f32, content: Content) {
        self.quads.push(Quad {
            area,
            clip: self.clip,
            color: faded(color, self.element.opacity).0.into(),
            radius,
            content,
        });
    }

    fn fill(&mut self, area: Area, color: Color) {
        self.draw(area, color, self.element.theme.radius as f32, Content::Fill);
    }

    /// Draws one line of text. `size` multiplies the theme's text size.
    fn write(&mut self, text: &str, within: Area, alignment: Vec2, color: Color, size: f32) {
        let paragraph = self.element.font.lay_out(text, None, alignment.x);
        let em = self.element.em() * size;
        self.draw_text(paragraph, em, within, alignment, color);
    }

    fn draw_text(&mut self, paragraph: Paragraph, em: f32, within: Area, alignment: Vec2, color: Color) {
        let (paragraph, tint) = paragraph.in_color(color);
        self.draw(within.align(paragraph.size * em, alignment), tint, 0.0, Content::Text(paragraph, em));
    }
}

impl Element {
    /// Where the middle of a slider's knob can be.
    pub(super) fn track(&self) -> Area {
        self.area.align(Vec2::new((self.area.size.x - self.em()).max(1.0), self.em() * 0.3), MIDDLE)
    }

    /// The rows of an open dropdown that are in view, each with its option's index.
    pub(super) fn rows(&self, options: usize, highlighted: usize, whole: Area) -> Vec<(usize, Area)> {
        let count = options.min(MAX_ROWS);
        let size = self.area.size.with_y(self.em() * CONTROL_HEIGHT);
        let below = self.area.end().y + 4.0;
        let height = size.y * count as f32;
        let top = if below + height <= whole.size.y { below } else { (self.area.corner.y - 4.0 - height).max(0.0) };
        let first = highlighted.saturating_sub(count / 2).min(options - count);
        (0..count)
            .map(|row| (first + row, Area { corner: Vec2::new(self.area.corner.x, top + size.y * row as f32), size }))
            .collect()
    }
}

impl Slider {
    /// How far the value is from `min` to `max`, from 0 to 1.
    fn fraction(&self) -> f32 {
        let fraction = (self.value - self.min) / (self.max - self.min);
        if fraction.is_finite() { fraction.clamp(0.0, 1.0) as f32 } else { 0.0 }
    }
}

impl Screen<'_> {
    pub fn paint(&self, state: &Interaction) -> Vec<Quad> {
        let hovered = match state.pointer {
            Some(pixel) if state.open_list.is_none() => self.hit(pixel, |_| true).and_then(|element| element.control),
            _ => None,
        };
        let mut quads = Vec::new();
        for element in
            self.elements.iter().filter(|it| it.opacity > 0.0 && it.area.intersection(it.clip).size.min_element() > 0.0)
        {
            let mut parts: Vec<_> = self.parts(element.entity).collect();
            // A Panel is the element's background, wherever it is among the components.
            parts.sort_by_key(|(_, part)| !matches!(part, Component::Panel(_)));
            for (key, part) in parts {
                let painter = Painter { element, clip: element.clip, quads: &mut quads };
                self.paint_part(painter, key, part, state, hovered == Some(key));
            }
        }
        if let Some(list) = state.open_list
            && let Some(element) = self.element_of(list.dropdown)
            && let Some(dropdown) = Dropdown::of(&self.world[list.dropdown].data)
        {
            let rows = element.rows(dropdown.options.len(), list.highlighted, self.whole);
            paint_list(
                Painter { element, clip: self.whole, quads: &mut quads },
                &dropdown.options,
                list.highlighted,
                rows,
            );
        }
        quads
    }

    fn paint_part(
        &self,
        mut painter: Painter,
        key: ComponentKey,
        part: &Component,
        state: &Interaction,
        is_hovered: bool,
    ) {
        let element = painter.element;
        let has_focus = state.focus == Some(key);
        let area = element.area;
        let theme = &element.theme;
        let em = element.em();
        let highlight = if state.pressed == Some(key) {
            0.2
        } else if is_hovered || has_focus {
            0.1
        } else {
            0.0
        };
        let fill_color = lighter(theme.control_color, highlight);
        let text_color = theme.text_color;
        let inner = area.shrunk(Vec2::X * INSET * em);
        match part {
            Component::Panel(panel) => painter.draw(area, panel.color, panel.radius as f32, Content::Fill),
            Component::Image(image) => {
                painter.draw(area, image.tint, 0.0, Content::Picture(self.assets.picture(&image.source), image.filter))
            }
            Component::Text(text) => {
                let (paragraph, em) = element.text(self.world, text, Some(area.size.x));
                painter.draw_text(paragraph, em, area, Vec2::new(text.align.fraction(), 0.5), text.color);
            }
            Component::Button(button) => {
                painter.fill(area, if button.primary { lighter(theme.accent, highlight) } else { fill_color });
                painter.write(&button.text, area, MIDDLE, text_color, 1.0);
            }
            Component::Checkbox(checkbox) => {
                let square = area.align(Vec2::splat(em * LINE_HEIGHT), LEFT);
                painter.draw(
                    square,
                    if checkbox.checked { lighter(theme.accent, highlight) } else { fill_color },
                    (theme.radius as f32).min(em / 4.0),
                    Content::Fill,
                );
                painter.write(if checkbox.checked { "✓" } else { "" }, square, MIDDLE, text_color, 0.9);
                painter.write(
                    &checkbox.text,
                    area.shrunk(Vec2::X * (LINE_HEIGHT + INSET * 0.7) * em),
                    LEFT,
                    text_color,
                    1.0,
                );
            }
            Component::Slider(slider) => {
                let track = element.track();
                painter.fill(track, fill_color);
                painter.fill(Area { size: track.size * Vec2::new(slider.fraction(), 1.0), ..track }, theme.accent);
                painter.draw(
                    area.align(Vec2::splat(em), Vec2::new(slider.fraction(), 0.5)),
                    text_color,
                    em,
                    Content::Fill,
                );
            }
            Component::Dropdown(dropdown) => {
                painter.fill(area, fill_color);
                painter.write("▼", inner, RIGHT, faded(text_color, 0.7), 0.55);
                painter.clip = painter.clip.intersection(Area { size: inner.size - Vec2::X * em, ..inner });
                painter.write(
                    dropdown.options.get(dropdown.selected as usize - 1).map_or("", |it| it),
                    inner,
                    LEFT,
                    text_color,
                    1.0,
                );
            }
            Component::TextEntry(entry) => {
                painter.fill(area, fill_color);
                painter.clip = painter.clip.intersection(inner.shrunk(Vec2::X * -2.0));
                paint_entry(&mut painter, entry, has_focus.then_some(state.selection));
            }
            Component::Scroll(scroll) => {
                for axis in [1, 0].into_iter().filter(|&axis| element.overflow[axis] > 0.0) {
                    let length = area.size[axis];
                    let mut thumb = Vec2::splat(BAR_WIDTH);
                    thumb[axis] = (length * length / (length + element.overflow[axis])).max(em);
                    let mut alignment = Vec2::ONE;
                    alignment[axis] = (scroll.offsets()[axis] / element.overflow[axis]).min(1.0);
                    painter.fill(area.align(thumb, alignment), faded(text_color, 0.4));
                }
            }
            _ if state.touches.shows(part) => paint_touch_control(&mut painter, part, state.touches.lean_of(key)),
            _ => {}
        }
        if has_focus {
            painter.clip = element.clip;
            painter.draw(
                area.shrunk(Vec2::splat(-4.0)),
                faded(text_color, 0.9),
                theme.radius as f32 + 4.0,
                Content::Ring(2.0),
            );
        }
    }
}

/// `lean` is `None` unless a finger holds the control.
fn paint_touch_control(painter: &mut Painter, part: &Component, lean: Option<Vec2>) {
    let theme = &painter.element.theme;
    let circle = circle_of(painter.element);
    let radius = circle.size.x / 2.0;
    let is_lit = lean.is_some() && matches!(part, Component::TouchButton(_));
    let fill = if is_lit { faded(theme.accent, 0.85) } else { faded(theme.control_color, 0.5) };
    painter.draw(circle, fill, radius, Content::Fill);
    painter.draw(circle, faded(theme.text_color, 0.5), radius, Content::Ring(2.0));
    if let Component::TouchButton(button) = part {
        return painter.write(&button.text, circle, MIDDLE, theme.text_color, 1.25);
    }
    let knob = circle.align(circle.size * KNOB, MIDDLE + lean.unwrap_or_default() / 2.0);
    let color = if lean.is_some() { theme.accent } else { theme.text_color };
    painter.draw(knob, faded(color, 0.8), radius * KNOB, Content::Fill);
}

/// `selection` is `None` unless the entry has the focus.
fn paint_entry(painter: &mut Painter, entry: &TextEntry, selection: Option<Selection>) {
    let element = painter.element;
    let theme = &element.theme;
    let line = element.entry_line(entry, selection.map(|it| it.caret));
    let band = |[left, right]: [f32; 2]| Area {
        corner: Vec2::new(left, element.area.centre().y - element.em() * 0.6),
        size: Vec2::new(right - left, element.em() * 1.2),
    };
    for span in selection.map_or_else(Vec::new, |selection| line.spans_of(selection)) {
        painter.draw(band(span), theme.accent, 2.0, Content::Fill);
    }
    if entry.text.is_empty() {
        painter.write(&entry.placeholder, line.area, LEFT, faded(theme.text_color, 0.45), 1.0);
    } else {
        painter.write(&entry.text, line.area, LEFT, theme.text_color, 1.0);
    }
    if let Some(Selection { caret, .. }) = selection {
        painter.fill(band([line.x_of(caret) - 1.0, line.x_of(caret) + 1.0]), theme.text_color);
    }
}

fn paint_list(mut painter: Painter, options: &[String], highlighted: usize, rows: Vec<(usize, Area)>) {
    let Some(&(_, first)) = rows.first() else { return };
    let theme = &painter.element.theme;
    painter.fill(
        Area { size: first.size * Vec2::new(1.0, rows.len() as f32), ..first },
        Color(Vec4::from(theme.control_color.0).with_w(1.0).into()),
    );
    for (index, row) in rows {
        painter.fill(row, faded(theme.accent, f32::from(index == highlighted)));
        painter.write(&options[index], row.shrunk(Vec2::X * INSET * painter.element.em()), LEFT, theme.text_color, 1.0);
    }
}
