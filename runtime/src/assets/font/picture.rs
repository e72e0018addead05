//! Draws a paragraph's glyphs into a picture.

use super::face::WEIGHT_AXIS;
use super::shaping::Glyph;
use super::{LINE_HEIGHT, Paragraph, color_glyph};
use crate::assets::texture::Image;
use glam::{IVec2, Vec2};
use image::{Pixel, Rgba, RgbaImage};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use swash::scale::image::Content;
use swash::scale::{Render, ScaleContext, Source, StrikeWith};

/// Pixels around a picture, for glyphs that overhang.
pub const MARGIN: f32 = 4.0;
const MAX_SIDE: f32 = 4096.0;
const BASELINE: f32 = 1.01;
/// A face that is lighter than the chosen weight by this much is thickened.
const LEAST_THICKENING: u32 = 150;
/// How far an outline grows, in ems, for each unit of weight that its face lacks.
const THICKENING: f32 = 0.02 / 300.0;

/// A glyph's pixels, and where their top left corner is from the pen.
pub(super) struct Stamp {
    pub pixels: RgbaImage,
    pub corner: IVec2,
}

impl Paragraph {
    /// The nearest size of an em, in pixels, at which the picture is not too large.
    pub fn fitting(&self, em: f32) -> f32 {
        em.min((MAX_SIDE - MARGIN * 2.0 - 1.0) / self.size.max_element())
    }

    /// The text's pixels, with [`MARGIN`] all round.
    pub fn pixels(&self, em: f32) -> RgbaImage {
        let size = (self.size * em + MARGIN * 2.0).ceil().as_uvec2();
        let [red, green, blue] = self.ink;
        let mut pixels = RgbaImage::from_pixel(size.x, size.y, Rgba([red, green, blue, 0]));
        let mut context = ScaleContext::new();
        for (row, line) in self.layout.lines.iter().enumerate() {
            let start = Vec2::new((self.size.x - line.width) * self.align, row as f32 * LINE_HEIGHT + BASELINE);
            for glyph in &line.glyphs {
                let pen = (start + Vec2::X * glyph.left + glyph.offset) * em + MARGIN;
                // read-fonts panics on some damaged outlines. Such a glyph is left out.
                let stamp = AssertUnwindSafe(|| self.stamp(&mut context, glyph, em, pen.x - pen.x.floor()));
                if let Ok(Some(stamp)) = catch_unwind(stamp) {
                    press(&mut pixels, &stamp, Vec2::new(pen.x.floor(), pen.y.round()).as_ivec2());
                }
            }
        }
        pixels
    }

    pub fn picture(&self, em: f32) -> Arc<Image> {
        Image::new(self.pixels(em))
    }

    /// `shift` is the part of a pixel by which the pen is past a whole one.
    fn stamp(&self, context: &mut ScaleContext, glyph: &Glyph, em: f32, shift: f32) -> Option<Stamp> {
        let face = &self.layout.faces[glyph.face];
        if face.has_color
            && let Some(stamp) = color_glyph::paint(face, glyph.id, em, self.ink)
        {
            return Some(stamp);
        }
        let weight = face.nearest_weight(self.layout.weight);
        let mut scaler = context
            .builder_with_id(swash::FontRef::from_index(&face.bytes, 0)?, [glyph.face as u64, 0])
            .size(em)
            .variations([(WEIGHT_AXIS, weight as f32)].iter())
            .build();
        // A damaged font may claim a vast glyph.
        if let Some(bounds) = scaler.scale_outline(glyph.id).map(|outline| outline.bounds())
            && bounds.width().max(bounds.height()) > em * 12.0 + 4.0
        {
            return None;
        }
        let lack = self.layout.weight.saturating_sub(weight);
        let is_thickened = self.layout.is_weight_chosen && lack >= LEAST_THICKENING;
        let image = Render::new(&[Source::ColorBitmap(StrikeWith::BestFit), Source::Outline])
            .offset(swash::zeno::Vector::new(shift, 0.0))
            .embolden(if is_thickened { lack as f32 * THICKENING * em } else { 0.0 })
            .render(&mut scaler, glyph.id)?;
        let [red, green, blue] = self.ink;
        let bytes = match image.content {
            Content::Mask => image.data.iter().flat_map(|&cover| [red, green, blue, cover]).collect(),
            Content::Color | Content::SubpixelMask => image.data,
        };
        let place = image.placement;
        let pixels = RgbaImage::from_raw(place.width, place.height, bytes)?;
        Some(Stamp { pixels, corner: IVec2::new(place.left, -place.top) })
    }
}

fn press(picture: &mut RgbaImage, stamp: &Stamp, pen: IVec2) {
    let corner = pen.saturating_add(stamp.corner);
    for (x, y, &pixel) in stamp.pixels.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0) {
        let Some(under) =
            picture.get_pixel_mut_checked(x.wrapping_add_signed(corner.x), y.wrapping_add_signed(corner.y))
        else {
            continue;
        };
        if under.0[..3] == pixel.0[..3] {
            // Covers add up, so that no seam shows where the letters of a joined script meet.
            under[3] = under[3].saturating_add(pixel[3]);
        } else {
            under.blend(&pixel);
        }
    }
}
