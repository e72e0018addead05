//! Turns text into lines of glyphs, with cosmic-text.

use super::{Face, LINE_HEIGHT};
use cosmic_text::fontdb::{self, FaceInfo, Language, Source};
use cosmic_text::{Align, Attrs, AttrsList, Family, FontSystem, Hinting, LayoutLine, ShapeLine, Shaping, Weight, Wrap};
use glam::Vec2;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

const MAX_BYTES: usize = 20_000;
/// The most bytes of text whose layouts are kept, since the UI is laid out several times in each frame.
const MAX_REMEMBERED: usize = 400_000;
const LINE_BREAKS: [char; 3] = ['\n', '\u{2028}', '\u{2029}'];
/// Follows a symbol, such as a heart, that is to be drawn as an emoji.
const EMOJI_SELECTOR: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';
const JOINER: char = '\u{200d}';
/// Text that was measured must fit its own width again, after that has been scaled and rounded.
const SLACK: f32 = 1e-3;

#[derive(Debug)]
pub(super) struct Layout {
    pub faces: Arc<[Arc<Face>]>,
    pub weight: u32,
    /// Whether a face that is too light is to be thickened.
    pub is_weight_chosen: bool,
    pub lines: Vec<Line>,
    pub size: Vec2,
}

#[derive(Debug)]
pub(super) struct Line {
    pub glyphs: Vec<Glyph>,
    pub width: f32,
    pub is_right_to_left: bool,
}

#[derive(Debug)]
pub(super) struct Glyph {
    /// An index into [`Layout::faces`].
    pub face: usize,
    pub id: u16,
    /// The left edge of the room that it takes on its line.
    pub left: f32,
    pub advance: f32,
    /// From there to where it is drawn, with Y down.
    pub offset: Vec2,
    /// The characters that it stands for, counted from the last line break.
    letters: Range<usize>,
    is_right_to_left: bool,
}

impl Layout {
    pub fn has_color_glyphs(&self) -> bool {
        self.faces.iter().any(|face| face.has_color)
            && self.lines.iter().flat_map(|line| &line.glyphs).any(|glyph| self.faces[glyph.face].has_color)
    }
}

impl Line {
    pub fn letter_edges(&self) -> Vec<[f32; 2]> {
        let mut edges = vec![[0.0; 2]; self.glyphs.iter().map(|glyph| glyph.letters.end).max().unwrap_or(0)];
        for cluster in self.glyphs.chunk_by(|a, b| a.letters == b.letters) {
            let left = cluster.iter().map(|glyph| glyph.left).fold(f32::MAX, f32::min);
            let right = cluster.iter().map(|glyph| glyph.left + glyph.advance).fold(f32::MIN, f32::max);
            let [start, end] = if cluster[0].is_right_to_left { [right, left] } else { [left, right] };
            // The letters of a ligature share it evenly.
            let letters = cluster[0].letters.clone();
            let step = (end - start) / letters.len() as f32;
            for (place, letter) in letters.enumerate() {
                edges[letter] = [start + step * place as f32, start + step * (place + 1) as f32];
            }
        }
        edges
    }
}

/// Shapes text in one stack of faces, at one weight.
pub(super) struct Shaper {
    system: FontSystem,
    faces: Arc<[Arc<Face>]>,
    ids: Vec<fontdb::ID>,
    weight: u32,
    is_weight_chosen: bool,
    layouts: FxHashMap<(String, Option<u32>), KeptLayout>,
    remembered: usize,
}

struct KeptLayout {
    layout: Arc<Layout>,
    /// Whether it has been asked for since [`Shaper::forget_unused`].
    is_used: bool,
}

/// The bytes of a face, as fontdb wants them.
struct Bytes(Arc<Face>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl Shaper {
    /// Weights go from 100 to 900. A weight of 0 is the first face's own.
    pub fn new(stack: &[Arc<Face>], chosen_weight: u32) -> Self {
        let weight = if chosen_weight == 0 { stack[0].usual_weight() } else { chosen_weight };
        let mut faces = stack.to_vec();
        faces.sort_by_key(|face| {
            (stack.iter().position(|it| it.family == face.family), face.nearest_weight(weight).abs_diff(weight))
        });
        // Each face is named by its place and claims the weight that is wanted, so that they are tried in this order.
        let mut database = fontdb::Database::new();
        let mut ids = Vec::new();
        for (place, face) in faces.iter().enumerate() {
            ids.push(database.push_face_info(FaceInfo {
                id: fontdb::ID::dummy(),
                source: Source::Binary(Arc::new(Bytes(face.clone()))),
                index: 0,
                families: vec![(place.to_string(), Language::English_UnitedStates)],
                post_script_name: String::new(),
                style: fontdb::Style::Normal,
                weight: Weight(weight as u16),
                stretch: fontdb::Stretch::Normal,
                monospaced: false,
            }));
        }
        Self {
            system: FontSystem::new_with_locale_and_db("en-US".to_owned(), database),
            faces: faces.into(),
            ids,
            weight,
            is_weight_chosen: chosen_weight != 0,
            layouts: FxHashMap::default(),
            remembered: 0,
        }
    }

    pub fn lay_out(&mut self, text: &str, width: Option<f32>) -> Arc<Layout> {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        let key = (text.to_owned(), width.map(f32::to_bits));
        if let Some(kept) = self.layouts.get_mut(&key) {
            kept.is_used = true;
            return kept.layout.clone();
        }
        let mut lines = Vec::new();
        for source in text.split(LINE_BREAKS) {
            // cosmic-text panics on some damaged fonts. Such a line is left out.
            lines.extend(catch_unwind(AssertUnwindSafe(|| self.wrap(source, width))).unwrap_or_default());
        }
        let widest = lines.iter().map(|line| line.width).fold(0.0, f32::max);
        let layout = Arc::new(Layout {
            faces: self.faces.clone(),
            weight: self.weight,
            is_weight_chosen: self.is_weight_chosen,
            size: Vec2::new(widest, lines.len() as f32 * LINE_HEIGHT),
            lines,
        });
        self.remembered += text.len() + 1;
        if self.remembered > MAX_REMEMBERED {
            self.layouts.clear();
            self.remembered = 0;
        }
        self.layouts.insert(key, KeptLayout { layout: layout.clone(), is_used: true });
        layout
    }

    pub fn forget_unused(&mut self) {
        self.layouts.retain(|_, kept| std::mem::take(&mut kept.is_used));
        self.remembered = self.layouts.keys().map(|(text, _)| text.len() + 1).sum();
    }

    fn wrap(&mut self, source: &str, width: Option<f32>) -> Vec<Line> {
        let mut text = String::new();
        // For each byte of `text`, and for its end, the number of characters before it in `source`.
        let mut letter_at = Vec::new();
        for (letter, character) in source.chars().enumerate().filter(|(_, it)| !it.is_control()) {
            text.push(character);
            letter_at.resize(text.len(), letter);
        }
        letter_at.push(source.chars().count());

        let attributes = self.attributes(&text);
        let shaped = ShapeLine::new(&mut self.system, &text, &attributes, Shaping::Advanced, 1);
        let room = width.map(|it| it.max(0.0) + SLACK);
        let lines = shaped.layout(1.0, room, Wrap::WordOrGlyph, Some(Align::Left), None, Hinting::Disabled);
        lines.iter().map(|line| self.line_of(line, shaped.rtl, &letter_at)).collect()
    }

    /// Asks for the first face, but for a colour face wherever the text asks for an emoji.
    fn attributes(&self, text: &str) -> AttrsList {
        let plain = Attrs::new().family(Family::Name("0")).weight(Weight(self.weight as u16));
        let mut attributes = AttrsList::new(&plain);
        let Some(color_face) = self.faces.iter().position(|face| face.has_color).map(|it| it.to_string()) else {
            return attributes;
        };
        let emoji = plain.family(Family::Name(&color_face));
        let mut previous = 0;
        for (at, character) in text.char_indices() {
            let end = at + character.len_utf8();
            if character == EMOJI_SELECTOR || character == KEYCAP {
                attributes.add_span(previous..end, &emoji);
            } else if is_pictograph(character) || continues_emoji(text, previous, at, &attributes, &emoji) {
                attributes.add_span(at..end, &emoji);
            }
            previous = at;
        }
        attributes
    }

    fn line_of(&self, line: &LayoutLine, is_right_to_left: bool, letter_at: &[usize]) -> Line {
        let glyphs = line.glyphs.iter().map(|glyph| Glyph {
            face: self.ids.iter().position(|id| *id == glyph.font_id).unwrap_or(0),
            id: glyph.glyph_id,
            left: glyph.x,
            advance: glyph.w,
            offset: Vec2::new(glyph.x_offset, -glyph.y_offset),
            letters: letter_at[glyph.start]..letter_at[glyph.end],
            is_right_to_left: glyph.level.is_rtl(),
        });
        Line { glyphs: glyphs.collect(), width: line.w.max(0.0), is_right_to_left }
    }
}

/// Whether a character is in the blocks of Unicode that hold only emoji.
fn is_pictograph(character: char) -> bool {
    ('\u{1f1e6}'..='\u{1faff}').contains(&character)
}

/// Whether the character at `at` is joined to an emoji before it. A joined emoji must be shaped in one face.
fn continues_emoji(text: &str, previous: usize, at: usize, attributes: &AttrsList, emoji: &Attrs) -> bool {
    let is_joined = text[at..].starts_with(JOINER) || text[previous..].starts_with(JOINER);
    is_joined && attributes.get_span(previous).family == emoji.family
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_is_kept_only_while_it_is_asked_for() {
        let mut shaper = Shaper::new(std::slice::from_ref(Face::built_in()), 0);
        let [label, reading] = ["Time", "0:01"].map(|text| Arc::downgrade(&shaper.lay_out(text, None)));
        for _ in 0..2 {
            shaper.lay_out("Time", None);
            shaper.forget_unused();
        }
        assert!(label.upgrade().is_some() && reading.upgrade().is_none());
        assert_eq!(shaper.remembered, "Time".len() + 1);
    }
}
