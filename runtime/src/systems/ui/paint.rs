//! What each element looks like.

use super::layout::{CONTROL_HEIGHT, INSET};
use super::{Area, Element, Screen, State};
use crate::assets::font::{LINE_HEIGHT, Paragraph};
use crate::assets::texture::Image;
use crate::components::{Component, ComponentType, Dropdown, Slider, TextEntry};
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
    /// Just inside its edge, this wide.
    Ring(f32),
    Picture(Arc<Image>),
    /// With the size of an em.
    Text(Paragraph, f32),
}

#[derive(Clone, Debug)]
pub struct Quad {
    pub area: Area,
    pub clip: Area,
    /// sRGB.
    pub color: Vec4,
    pub radius: f32,
    pub content: Content,
}

struct Brush<'a> {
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

impl Brush<'_> {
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

    /// One line. Gives where it went.
    fn write(&mut self, text: &str, within: Area, share: Vec2, color: Color, size: f32) -> Area {
        let (paragraph, em) = (self.element.font.lay_out(text, None, share.x), self.element.em() * size);
        let area = within.place(paragraph.size * em, share);
        self.draw(area, color, 0.0, Content::Text(paragraph, em));
        area
    }
}

impl Element {
    /// Where the middle of a slider's knob can be.
    pub(super) fn track(&self) -> Area {
        self.area.place(Vec2::new((self.area.size.x - self.em()).max(1.0), self.em() * 0.3), MIDDLE)
    }

    /// The rows of an open dropdown that are in view, each with its option's index.
    pub(super) fn rows(&self, options: usize, marked: usize, whole: Area) -> Vec<(usize, Area)> {
        let (count, size) = (options.min(MAX_ROWS), self.area.size.with_y(self.em() * CONTROL_HEIGHT));
        let (below, height) = (self.area.end().y + 4.0, size.y * count as f32);
        let top = if below + height <= whole.size.y { below } else { (self.area.corner.y - 4.0 - height).max(0.0) };
        let first = marked.saturating_sub(count / 2).min(options - count);
        (0..count)
            .map(|row| (first + row, Area { corner: Vec2::new(self.area.corner.x, top + size.y * row as f32), size }))
            .collect()
    }

    /// A line too long for its entry slides left, to keep the caret in view. Gives its area, and the caret's X.
    pub(super) fn entry_line(&self, entry: &TextEntry, caret: Option<usize>) -> (Area, f32) {
        let before: String =
            entry.text.chars().take(entry.text.chars().count().saturating_sub(caret.unwrap_or(usize::MAX))).collect();
        let (mut line, reach) =
            (self.area.shrunk(Vec2::X * INSET * self.em()), self.font.lay_out(&before, None, 0.0).size.x * self.em());
        line.corner.x -= (reach - line.size.x).max(0.0);
        (line, line.corner.x + reach)
    }
}

impl Slider {
    fn share(&self) -> f32 {
        Some((self.value - self.min) / (self.max - self.min)).filter(|it| it.is_finite()).unwrap_or(0.0).clamp(0.0, 1.0)
            as f32
    }
}

impl Screen<'_> {
    pub fn paint(&self, state: &State) -> Vec<Quad> {
        let hovered = state.pointer.filter(|_| state.open.is_none()).and_then(|at| self.hit(at, |_| true)?.control);
        let mut quads = Vec::new();
        for element in
            self.elements.iter().filter(|it| it.opacity > 0.0 && it.area.cut_to(it.clip).size.min_element() > 0.0)
        {
            let mut parts: Vec<_> = self.parts(element.entity).collect();
            parts.sort_by_key(|(_, part)| !matches!(part, Component::Panel(_)));
            parts.into_iter().for_each(|(key, part)| {
                self.paint_part(
                    Brush { element, clip: element.clip, quads: &mut quads },
                    key,
                    part,
                    state,
                    hovered == Some(key),
                )
            });
        }
        if let Some(((key, marked), element)) = state.open.and_then(|open| Some((open, self.element_of(open.0)?))) {
            let options = Dropdown::of(&self.world[key].data).map_or(&[][..], |it| &it.options);
            paint_list(
                Brush { element, clip: self.whole, quads: &mut quads },
                options,
                marked,
                element.rows(options.len(), marked, self.whole),
            );
        }
        quads
    }

    fn paint_part(&self, mut brush: Brush, key: ComponentKey, part: &Component, state: &State, is_hovered: bool) {
        let (element, has_focus) = (brush.element, state.focus == Some(key));
        let (area, theme, em) = (element.area, &element.theme, element.em());
        let lift = if state.pressed == Some(key) {
            0.2
        } else if is_hovered || has_focus {
            0.1
        } else {
            0.0
        };
        let (face, inner, ink) =
            (lighter(theme.control_color, lift), area.shrunk(Vec2::X * INSET * em), theme.text_color);
        match part {
            Component::Panel(panel) => brush.draw(area, panel.color, panel.radius as f32, Content::Fill),
            Component::Image(image) => {
                brush.draw(area, image.tint, 0.0, Content::Picture(self.assets.picture(&image.source)))
            }
            Component::Text(text) => {
                let (paragraph, em) = element.text(text, Some(area.size.x));
                brush.draw(
                    area.place(paragraph.size * em, Vec2::new(text.align.share(), 0.5)),
                    text.color,
                    0.0,
                    Content::Text(paragraph, em),
                );
            }
            Component::Button(button) => {
                brush.fill(area, if button.primary { lighter(theme.accent, lift) } else { face });
                brush.write(&button.text, area, MIDDLE, ink, 1.0);
            }
            Component::Checkbox(checkbox) => {
                let square = area.place(Vec2::splat(em * LINE_HEIGHT), LEFT);
                brush.draw(
                    square,
                    if checkbox.checked { lighter(theme.accent, lift) } else { face },
                    (theme.radius as f32).min(em / 4.0),
                    Content::Fill,
                );
                brush.write(if checkbox.checked { "✓" } else { "" }, square, MIDDLE, ink, 0.9);
                brush.write(&checkbox.text, area.shrunk(Vec2::X * (LINE_HEIGHT + INSET * 0.7) * em), LEFT, ink, 1.0);
            }
            Component::Slider(slider) => {
                let track = element.track();
                brush.fill(track, face);
                brush.fill(Area { size: track.size * Vec2::new(slider.share(), 1.0), ..track }, theme.accent);
                brush.draw(area.place(Vec2::splat(em), Vec2::new(slider.share(), 0.5)), ink, em, Content::Fill);
            }
            Component::Dropdown(dropdown) => {
                brush.fill(area, face);
                brush.write("▼", inner, RIGHT, faded(ink, 0.7), 0.55);
                brush.clip = brush.clip.cut_to(Area { size: inner.size - Vec2::X * em, ..inner });
                brush.write(
                    dropdown.options.get(dropdown.selected as usize - 1).map_or("", |it| it),
                    inner,
                    LEFT,
                    ink,
                    1.0,
                );
            }
            Component::TextEntry(entry) => {
                let (line, caret) = element.entry_line(entry, has_focus.then_some(state.caret));
                brush.fill(area, face);
                brush.clip = brush.clip.cut_to(inner.shrunk(Vec2::X * -2.0));
                brush.write(
                    if entry.text.is_empty() { &entry.placeholder } else { &entry.text },
                    line,
                    LEFT,
                    faded(ink, if entry.text.is_empty() { 0.45 } else { 1.0 }),
                    1.0,
                );
                brush.fill(
                    Area { corner: Vec2::new(caret - 1.0, area.centre().y - em * 0.6), size: Vec2::new(2.0, em * 1.2) },
                    faded(ink, f32::from(has_focus)),
                );
            }
            Component::Scroll(scroll) if element.overflow > 0.0 => {
                let thumb =
                    Vec2::new(BAR_WIDTH, (area.size.y * area.size.y / (area.size.y + element.overflow)).max(em));
                brush.fill(
                    area.place(thumb, Vec2::new(1.0, (scroll.offset as f32 / element.overflow).min(1.0))),
                    faded(ink, 0.4),
                );
            }
            _ => {}
        }
        if has_focus {
            brush.clip = element.clip;
            brush.draw(area.shrunk(Vec2::splat(-4.0)), faded(ink, 0.9), theme.radius as f32 + 4.0, Content::Ring(2.0));
        }
    }
}

fn paint_list(mut brush: Brush, options: &[String], marked: usize, rows: Vec<(usize, Area)>) {
    let (theme, Some(&(_, first))) = (&brush.element.theme, rows.first()) else { return };
    brush.fill(
        Area { size: first.size * Vec2::new(1.0, rows.len() as f32), ..first },
        Color(Vec4::from(theme.control_color.0).with_w(1.0).into()),
    );
    for (index, row) in rows {
        brush.fill(row, faded(theme.accent, f32::from(index == marked)));
        brush.write(&options[index], row.shrunk(Vec2::X * INSET * brush.element.em()), LEFT, theme.text_color, 1.0);
    }
}
