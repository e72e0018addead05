//! Flat pictures in the world: sprites, labels and particles.

use super::material::Alpha;
use super::shape::Vertex;
use super::texture::{Image, Map, Sampling, Wrap};
use super::{Art, Material, Shape, Surface};
use glam::{Vec2, Vec3};
use std::sync::{Arc, LazyLock};

const LABEL_EM: f32 = 72.0;
/// Labels that change in every frame must not pile up.
const MAX_CARDS: usize = 1024;

#[derive(Clone)]
pub struct Card {
    pub surface: Arc<Surface>,
    /// A picture's height is 1; for a label, the height of its letters is.
    pub size: Vec2,
}

impl Card {
    /// A square of one metre that faces +Z.
    pub fn shape() -> &'static Arc<Shape> {
        static SQUARE: LazyLock<Arc<Shape>> = LazyLock::new(|| {
            let vertex = |uv: Vec2| Vertex {
                position: Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0),
                normal: Vec3::Z,
                uvs: [uv; 2],
                color: [1.0; 4],
            };
            Arc::new(Shape::new(
                [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(vertex).into(),
                [[0, 1, 2], [0, 2, 3]].into(),
            ))
        });
        &SQUARE
    }

    /// `unit` is how many of its pixels count as 1.
    fn of(image: Arc<Image>, unit: Option<f32>, faces_camera: bool) -> Self {
        let pixels = image.size();
        let mut surface = Surface {
            faces_camera,
            ..Surface::of(&Material { alpha: Alpha::Blend, unlit: true, double_sided: true, ..Material::default() })
        };
        surface.maps[0] =
            Some(Map { sampling: Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() }, ..Map::plain(image) });
        Self { surface: Arc::new(surface), size: pixels / unit.unwrap_or(pixels.y) }
    }
}

fn soft_disc() -> Arc<Image> {
    let alpha = |x: u32, y: u32| {
        ((1.0 - Vec2::new(x as f32 - 31.5, y as f32 - 31.5).length() / 31.5) * 2.0).clamp(0.0, 1.0).powi(2)
    };
    Image::new(image::RgbaImage::from_fn(64, 64, |x, y| image::Rgba([255, 255, 255, (alpha(x, y) * 255.0) as u8])))
}

impl Art {
    fn card(&self, key: &str, make: impl FnOnce() -> Card) -> Card {
        let mut cache = self.cache();
        if cache.cards.len() > MAX_CARDS {
            cache.cards.retain(|_, card| Arc::strong_count(&card.surface) > 1);
        }
        drop(cache);
        self.cached(key, |cache| &mut cache.cards, |_| make())
    }

    /// With no path, a soft disc.
    pub fn picture_card(&self, path: &str, faces_camera: bool) -> Card {
        let image = || if path.is_empty() { soft_disc() } else { self.picture(path) };
        self.card(&format!("picture {faces_camera} {path}"), || Card::of(image(), None, faces_camera))
    }

    pub fn text_card(&self, text: &str, font: &str, faces_camera: bool) -> Card {
        let font = self.font(font);
        self.card(&format!("text {faces_camera} {} {text}", font.id), || {
            let paragraph = font.lay_out(text, None, 0.5);
            let em = paragraph.fitting(LABEL_EM);
            Card::of(paragraph.picture(em), Some(em), faces_camera)
        })
    }
}
