//! Text: where its glyphs go, and its picture. The system's fonts are never used, so every machine lays it out alike.

use super::cache::Loader;
use super::texture::Image;
use super::{Assets, invalid, unusable};
use crate::base::Problem;
use ab_glyph::{Font as _, FontArc, GlyphId, PxScale, ScaleFont as _};
use glam::Vec2;
use std::sync::{Arc, LazyLock};

pub const INTER: &[u8] = include_bytes!("../../assets/Inter-Medium.otf");
/// The distance between lines, in ems.
pub const LINE_HEIGHT: f32 = 1.3;
const BASELINE: f32 = 1.01;
/// Pixels around a picture, for glyphs that overhang.
pub const MARGIN: f32 = 4.0;
const MAX_SIDE: f32 = 4096.0;
const MAX_LETTERS: usize = 20_000;

#[derive(Debug)]
pub struct Font {
    pub(crate) id: u64,
    /// Each letter comes from the first face that has it.
    faces: Vec<FontArc>,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug)]
struct Glyph {
    face: usize,
    id: GlyphId,
    /// The top left of its place on its line.
    at: Vec2,
}

/// A letter, with the glyph that a font has for it.
#[derive(Clone, Copy)]
struct Letter {
    character: char,
    face: usize,
    id: GlyphId,
    /// How far the pen moves on after it, in ems.
    advance: f32,
}

/// Text that has been laid out. Lengths are in ems.
#[derive(Clone, Debug)]
pub struct Paragraph {
    font: Arc<Font>,
    glyphs: Vec<Glyph>,
    pub size: Vec2,
    /// A hash that is equal for paragraphs that look the same.
    pub(crate) key: u64,
}

fn scale_of(face: &FontArc, em: f32) -> PxScale {
    (em * face.height_unscaled() / face.units_per_em().unwrap_or(1000.0)).into()
}

/// Chinese and Japanese have no spaces, and break anywhere but before punctuation.
fn may_break(before: char, letter: char) -> bool {
    let is_wide = |it: char| ('\u{2e80}'..='\u{9fff}').contains(&it) || ('\u{f900}'..='\u{ffef}').contains(&it);
    letter != ' '
        && (before == ' ' || (is_wide(before) || is_wide(letter)) && !"、。，．！？：；）」』,.!?".contains(letter))
}

impl Font {
    pub fn built_in() -> &'static Arc<Self> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
            Arc::new(Font {
                id: super::unique_id(),
                faces: Vec::from_iter(FontArc::try_from_slice(INTER)),
                problem: None,
            })
        });
        &FONT
    }

    pub(super) fn load(loader: &Loader, path: &str) -> Arc<Self> {
        let damaged = |_| invalid("it is damaged, or is not a TrueType or OpenType font; replace it");
        let mut font = Self { id: super::unique_id(), faces: Self::built_in().faces.clone(), problem: None };
        match loader.read(path).and_then(|bytes| FontArc::try_from_vec(bytes).map_err(damaged)) {
            Ok(face) => font.faces.insert(0, face),
            Err(error) => font.problem = Some(unusable(path, "the built-in font is used in place of this one", &error)),
        }
        Arc::new(font)
    }

    fn letter(&self, character: char) -> Letter {
        let face = self.faces.iter().position(|it| it.glyph_id(character).0 != 0).unwrap_or(0);
        let id = self.faces[face].glyph_id(character);
        let advance = self.faces[face].as_scaled(scale_of(&self.faces[face], 1.0)).h_advance(id);
        Letter { character, face, id, advance: if advance.is_finite() { advance } else { 0.0 } }
    }

    /// Breaks a text into lines no wider than `width`.
    fn wrap(&self, text: &str, width: Option<f32>) -> Vec<Vec<Letter>> {
        let mut lines = Vec::new();
        for source in text[..text.floor_char_boundary(MAX_LETTERS)].split('\n') {
            let mut line = Vec::new();
            for character in source.chars().filter(|it| !it.is_control()) {
                line.push(self.letter(character));
                if character != ' ' && line.len() > 1 && width.is_some_and(|width| width_of(&line) > width + 1e-3) {
                    let last_break = line.windows(2).rposition(|pair| may_break(pair[0].character, pair[1].character));
                    let rest = line.split_off(last_break.map_or(line.len() - 1, |at| at + 1));
                    line.pop_if(|it| it.character == ' ');
                    lines.push(std::mem::replace(&mut line, rest));
                }
            }
            lines.push(line);
        }
        lines
    }

    /// `align` is 0 for the left, and 1 for the right.
    pub fn lay_out(self: &Arc<Self>, text: &str, width: Option<f32>, align: f32) -> Paragraph {
        let lines = self.wrap(text, width);
        let size = Vec2::new(lines.iter().map(|it| width_of(it)).fold(0.0, f32::max), lines.len() as f32 * LINE_HEIGHT);
        let mut glyphs = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            let mut at = Vec2::new((size.x - width_of(line)) * align, row as f32 * LINE_HEIGHT);
            for &Letter { face, id, advance, .. } in line {
                glyphs.push(Glyph { face, id, at });
                at.x += advance;
            }
        }
        let key = std::hash::BuildHasher::hash_one(
            &rustc_hash::FxBuildHasher,
            (self.id, text, width.map(f32::to_bits), align.to_bits()),
        );
        Paragraph { font: self.clone(), glyphs, size, key }
    }
}

fn width_of(line: &[Letter]) -> f32 {
    line.iter().map(|letter| letter.advance).sum()
}

impl Assets {
    /// The font at a path. An empty path gives the project's font, or else the built-in one.
    pub fn font(&self, path: &str) -> Arc<Font> {
        let path = if path.is_empty() { &self.cache().default_font.clone() } else { path };
        if path.is_empty() { Font::built_in().clone() } else { self.font_file(path) }
    }
}

impl Paragraph {
    /// The nearest size of an em, in pixels, at which the picture is not too large.
    pub fn fitting(&self, em: f32) -> f32 {
        em.min((MAX_SIDE - MARGIN * 2.0 - 1.0) / self.size.max_element())
    }

    /// A white picture with the text in its alpha, and [`MARGIN`] all round.
    pub fn picture(&self, em: f32) -> Arc<Image> {
        let size = (self.size * em + MARGIN * 2.0).ceil().as_uvec2();
        let mut pixels = image::RgbaImage::from_pixel(size.x, size.y, image::Rgba([255, 255, 255, 0]));
        for Glyph { face, id, at } in &self.glyphs {
            let face = &self.font.faces[*face];
            let pen = (*at + Vec2::Y * BASELINE) * em + MARGIN;
            let outline = face.outline_glyph(id.with_scale_and_position(scale_of(face, em), (pen.x, pen.y.round())));
            // A damaged font may claim a vast glyph.
            let Some(outline) =
                outline.filter(|it| it.px_bounds().width().max(it.px_bounds().height()) < em * 4.0 + 4.0)
            else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let pixel = pixels.get_pixel_mut_checked(
                    x.wrapping_add_signed(corner.x as i32),
                    y.wrapping_add_signed(corner.y as i32),
                );
                if let Some(pixel) = pixel {
                    pixel[3] = pixel[3].saturating_add((cover * 255.0) as u8);
                }
            });
        }
        Image::new(pixels)
    }
}
