//! Text: where its glyphs go, and its picture. The system's fonts are never used, so every machine lays it out alike.

use super::texture::Image;
use crate::problem::{Problem, Result};
use ab_glyph::{Font as _, FontArc, GlyphId, PxScale, ScaleFont as _};
use glam::Vec2;
use std::sync::{Arc, LazyLock};

pub const EXTENSIONS: &str = "ttf|otf|ttc";
pub const INTER: &[u8] = include_bytes!("../../assets/Inter-Medium.otf");
/// In ems.
pub const LINE_HEIGHT: f32 = 1.3;
const BASELINE: f32 = 1.01;
/// Pixels around a picture, for glyphs that overhang.
pub const MARGIN: f32 = 4.0;
const MAX_SIDE: f32 = 4096.0;
const MAX_LETTERS: usize = 20_000;

#[derive(Debug)]
pub struct Font {
    pub(crate) id: u64,
    /// A letter comes from the first that has it.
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

/// With its face, its glyph there, and its width.
type Letter = (char, (usize, GlyphId, f32));

/// Text that has been laid out. Lengths are in ems.
#[derive(Clone, Debug)]
pub struct Paragraph {
    font: Arc<Font>,
    glyphs: Vec<Glyph>,
    pub size: Vec2,
    /// The same for two that look the same.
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

    pub(super) fn load(path: &str, bytes: Result<Vec<u8>>) -> Arc<Self> {
        let face = bytes.and_then(|it| {
            FontArc::try_from_vec(it)
                .map_err(|_| "it is damaged, or is not a TrueType or OpenType font; replace it".into())
        });
        let problem = face
            .as_ref()
            .err()
            .map(|error| Problem::error(path, format!("the built-in font is used in place of this one: {error}")));
        Arc::new(Self {
            id: super::unique_id(),
            faces: face.into_iter().chain(Self::built_in().faces.clone()).collect(),
            problem,
        })
    }

    fn glyph(&self, letter: char) -> (usize, GlyphId, f32) {
        let face = self.faces.iter().position(|it| it.glyph_id(letter).0 != 0).unwrap_or(0);
        let (id, scaled) =
            (self.faces[face].glyph_id(letter), self.faces[face].as_scaled(scale_of(&self.faces[face], 1.0)));
        (face, id, Some(scaled.h_advance(id)).filter(|it| it.is_finite()).unwrap_or(0.0))
    }

    /// `align` is 0 for the left, and 1 for the right.
    pub fn lay_out(self: &Arc<Self>, text: &str, width: Option<f32>, align: f32) -> Paragraph {
        let mut lines: Vec<Vec<Letter>> = Vec::new();
        let length = |line: &[Letter]| line.iter().map(|it| it.1.2).sum::<f32>();
        for source in text[..text.floor_char_boundary(MAX_LETTERS)].split('\n') {
            let mut line = Vec::new();
            for letter in source.chars().filter(|it| !it.is_control()) {
                line.push((letter, self.glyph(letter)));
                if letter != ' ' && line.len() > 1 && width.is_some_and(|width| length(&line) > width + 1e-3) {
                    let rest = line.split_off(
                        line.windows(2).rposition(|it| may_break(it[0].0, it[1].0)).map_or(line.len() - 1, |at| at + 1),
                    );
                    line.pop_if(|it| it.0 == ' ');
                    lines.push(std::mem::replace(&mut line, rest));
                }
            }
            lines.push(line);
        }
        let (size, mut glyphs) = (
            Vec2::new(lines.iter().map(|it| length(it)).fold(0.0, f32::max), lines.len() as f32 * LINE_HEIGHT),
            Vec::new(),
        );
        for (row, line) in lines.iter().enumerate() {
            let mut at = Vec2::new((size.x - length(line)) * align, row as f32 * LINE_HEIGHT);
            for &(_, (face, id, advance)) in line {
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

impl Paragraph {
    /// The nearest size of an em, in pixels, at which the picture is not too large.
    pub fn fitting(&self, em: f32) -> f32 {
        em.min((MAX_SIDE - MARGIN * 2.0 - 1.0) / self.size.max_element())
    }

    /// White, with the text in its alpha and [`MARGIN`] all round.
    pub fn picture(&self, em: f32) -> Arc<Image> {
        let size = (self.size * em + MARGIN * 2.0).ceil().as_uvec2();
        let mut pixels = image::RgbaImage::from_pixel(size.x, size.y, image::Rgba([255, 255, 255, 0]));
        for Glyph { face, id, at } in &self.glyphs {
            let (face, pen) = (&self.font.faces[*face], (*at + Vec2::Y * BASELINE) * em + MARGIN);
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
                pixel.into_iter().for_each(|pixel| pixel[3] = pixel[3].saturating_add((cover * 255.0) as u8));
            });
        }
        Image::new(pixels)
    }
}
