//! Paints the layers and gradients of a glyph in a COLR table, which is how most fonts of emoji come.

use super::Face;
use super::picture::Stamp;
use cosmic_text::skrifa::color::{self, Brush, ColorPainter, ColorStop, CompositeMode, Extend};
use cosmic_text::skrifa::instance::{LocationRef, Size};
use cosmic_text::skrifa::outline::OutlinePen;
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::raw::types::BoundingBox;
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider};
use glam::{IVec2, Vec2};
use tiny_skia::{
    BlendMode, Color, FillRule, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder, Pixmap, PixmapPaint,
    Point, RadialGradient, Rect, Shader, SpreadMode, Transform,
};

/// The room that a glyph gets, and where its pen is in that, in ems.
const ROOM: Vec2 = Vec2::new(1.8, 1.6);
const PEN: Vec2 = Vec2::new(0.2, 1.2);
/// The palette's entry that stands for the colour of the text.
const INK: u16 = 0xffff;

/// `None` if the face has no such colour glyph.
pub(super) fn paint(face: &Face, id: u16, em: f32, [red, green, blue]: [u8; 3]) -> Option<Stamp> {
    let font = FontRef::from_index(&face.bytes, 0).ok()?;
    let glyph = font.color_glyphs().get(id.into())?;
    let scale = em / f32::from(font.head().ok()?.units_per_em());
    let size = (ROOM * em).ceil().as_uvec2();
    let pen = (PEN * em).round();
    let palettes = font.color_palettes();
    let palette = palettes.get(0)?;
    let mut painter = Painter {
        font,
        palette: palette.colors(),
        ink: Color::from_rgba8(red, green, blue, 255),
        transform: Transform::from_row(scale, 0.0, 0.0, -scale, pen.x, pen.y),
        outer_transforms: Vec::new(),
        clips: Vec::new(),
        layer: Pixmap::new(size.x, size.y)?,
        lower_layers: Vec::new(),
    };
    glyph.paint(LocationRef::default(), &mut painter).ok()?;
    let colors = painter.layer.pixels().iter().map(|pixel| pixel.demultiply());
    let bytes = colors.flat_map(|it| [it.red(), it.green(), it.blue(), it.alpha()]).collect();
    Some(Stamp { pixels: image::RgbaImage::from_raw(size.x, size.y, bytes)?, corner: IVec2::ZERO - pen.as_ivec2() })
}

struct Painter<'a> {
    font: FontRef<'a>,
    palette: &'a [color::Color],
    ink: Color,
    transform: Transform,
    outer_transforms: Vec<Transform>,
    /// Each is within the one before it.
    clips: Vec<Mask>,
    layer: Pixmap,
    /// Each with the way that the layer above is put onto it.
    lower_layers: Vec<(Pixmap, BlendMode)>,
}

impl Painter<'_> {
    fn color(&self, index: u16, alpha: f32) -> Color {
        let mut color = match self.palette.get(usize::from(index)) {
            Some(entry) if index != INK => Color::from_rgba8(entry.red, entry.green, entry.blue, entry.alpha),
            _ => self.ink,
        };
        color.apply_opacity(alpha);
        color
    }

    /// The stops of a gradient that begins `start` of the way along.
    fn stops(&self, stops: &[ColorStop], start: f32) -> Vec<GradientStop> {
        let stop = |it: &ColorStop| {
            GradientStop::new(start + it.offset * (1.0 - start), self.color(it.palette_index, it.alpha))
        };
        stops.iter().map(stop).collect()
    }

    fn shader(&self, brush: Brush) -> Option<Shader<'static>> {
        match brush {
            Brush::Solid { palette_index, alpha } => Some(Shader::SolidColor(self.color(palette_index, alpha))),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                let [start, end] = [p0, p1].map(|it| Point::from_xy(it.x, it.y));
                LinearGradient::new(start, end, self.stops(color_stops, 0.0), spread(extend), self.transform)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let [start, end] = [c0, c1].map(|it| Point::from_xy(it.x, it.y));
                let stops = self.stops(color_stops, (r0 / r1).clamp(0.0, 1.0));
                RadialGradient::new(start, end, r1, stops, spread(extend), self.transform)
            }
            // tiny-skia has no sweep, so its first colour stands for it.
            Brush::SweepGradient { color_stops, .. } => {
                color_stops.first().map(|it| Shader::SolidColor(self.color(it.palette_index, it.alpha)))
            }
        }
    }

    /// With no path, nothing shows until the clip is popped.
    fn push_clip(&mut self, path: Option<Path>) {
        let Some(mut mask) = Mask::new(self.layer.width(), self.layer.height()) else { return };
        if let Some(path) = path {
            match self.clips.last() {
                Some(outer) => {
                    mask.clone_from(outer);
                    mask.intersect_path(&path, FillRule::Winding, true, self.transform);
                }
                None => mask.fill_path(&path, FillRule::Winding, true, self.transform),
            }
        }
        self.clips.push(mask);
    }

    fn outline(&self, id: GlyphId) -> Option<Path> {
        let mut pen = Pen(PathBuilder::new());
        self.font.outline_glyphs().get(id)?.draw(Size::unscaled(), &mut pen).ok()?;
        pen.0.finish()
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, it: color::Transform) {
        self.outer_transforms.push(self.transform);
        self.transform = self.transform.pre_concat(Transform::from_row(it.xx, it.yx, it.xy, it.yy, it.dx, it.dy));
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        self.push_clip(self.outline(id));
    }

    fn push_clip_box(&mut self, it: BoundingBox<f32>) {
        self.push_clip(Rect::from_ltrb(it.x_min, it.y_min, it.x_max, it.y_max).map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        let whole = Rect::from_xywh(0.0, 0.0, self.layer.width() as f32, self.layer.height() as f32);
        if let Some(whole) = whole
            && let Some(shader) = self.shader(brush)
        {
            let paint = Paint { shader, anti_alias: false, ..Paint::default() };
            self.layer.fill_rect(whole, &paint, Transform::identity(), self.clips.last());
        }
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        if let Some(blank) = Pixmap::new(self.layer.width(), self.layer.height()) {
            self.lower_layers.push((std::mem::replace(&mut self.layer, blank), blend_mode(mode)));
        }
    }

    fn pop_layer(&mut self) {
        let Some((lower, blend_mode)) = self.lower_layers.pop() else { return };
        let upper = std::mem::replace(&mut self.layer, lower);
        let paint = PixmapPaint { blend_mode, ..PixmapPaint::default() };
        self.layer.draw_pixmap(0, 0, upper.as_ref(), &paint, Transform::identity(), None);
    }
}

fn spread(extend: Extend) -> SpreadMode {
    match extend {
        Extend::Repeat => SpreadMode::Repeat,
        Extend::Reflect => SpreadMode::Reflect,
        _ => SpreadMode::Pad,
    }
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    use BlendMode::*;
    #[rustfmt::skip]
    const IN_COLR_ORDER: [BlendMode; 28] = [
        Clear, Source, Destination, SourceOver, DestinationOver, SourceIn, DestinationIn, SourceOut, DestinationOut,
        SourceAtop, DestinationAtop, Xor, Plus, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
        SoftLight, Difference, Exclusion, Multiply, Hue, Saturation, Color, Luminosity,
    ];
    IN_COLR_ORDER.get(mode as usize).copied().unwrap_or(SourceOver)
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
