//! Flat pictures in the world: sprites, labels and particles.

use super::font::Paragraph;
use super::material::Alpha;
use super::shape::Vertex;
use super::texture::{Image, Map, Sampling, Wrap};
use super::{Assets, Material, Shape, Surface};
use crate::components::Filter;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};

const LABEL_EM: f32 = 72.0;
/// Labels that change in every frame must not pile up.
const MAX_CARDS: usize = 1024;

#[derive(Clone)]
pub struct Card {
    pub surface: Arc<Surface>,
    /// The width and height, in units of the picture's height or of a label's letter size.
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
    fn of(image: Arc<Image>, unit: Option<f32>, faces_camera: bool, is_nearest: bool) -> Self {
        let pixels = image.size();
        let mut surface = Surface {
            faces_camera,
            ..Surface::of(&Material { alpha: Alpha::Blend, unlit: true, double_sided: true, ..Material::default() })
        };
        surface.maps[0] = Some(Map {
            sampling: Sampling { wrap: [Wrap::Clamp; 2], is_nearest, ..Sampling::default() },
            ..Map::plain(image)
        });
        Self { surface: Arc::new(surface), size: pixels / unit.unwrap_or(pixels.y) }
    }
}

/// What a card shows. Images and paragraphs go by id, so a reloaded one makes a new card.
#[derive(PartialEq, Eq, Hash)]
enum Content {
    SoftDisc,
    Picture { image: u64, is_nearest: bool },
    Text { paragraph: u64 },
}

/// The cards that have been made, by their content and by whether they face the camera.
#[derive(Default)]
pub(super) struct Cards {
    cards: FxHashMap<(Content, bool), Card>,
    /// With this many cards, the unused ones are dropped. It grows with those in use, so that doing so stays rare.
    sweep_at: usize,
}

impl Cards {
    /// Drops the unused cards when one is next asked for. Many files may change before then.
    pub fn drop_unused_soon(&mut self) {
        self.sweep_at = 0;
    }

    fn get_or_make(&mut self, content: Content, faces_camera: bool, make: impl FnOnce() -> Card) -> Card {
        if self.cards.len() >= self.sweep_at {
            self.cards.retain(|_, card| Arc::strong_count(&card.surface) > 1);
            self.sweep_at = MAX_CARDS.max(self.cards.len() * 2);
        }
        self.cards.entry((content, faces_camera)).or_insert_with(make).clone()
    }
}

fn soft_disc() -> Arc<Image> {
    let alpha = |x: u32, y: u32| {
        let edge = ((1.0 - Vec2::new(x as f32 - 31.5, y as f32 - 31.5).length() / 31.5) * 2.0).clamp(0.0, 1.0);
        edge * edge
    };
    Image::new(image::RgbaImage::from_fn(64, 64, |x, y| image::Rgba([255, 255, 255, (alpha(x, y) * 255.0) as u8])))
}

impl Assets {
    /// An empty path gives a soft disc.
    pub fn picture_card(&self, path: &str, faces_camera: bool) -> Card {
        self.filtered_card(path, faces_camera, Filter::Smooth)
    }

    pub fn filtered_card(&self, path: &str, faces_camera: bool, filter: Filter) -> Card {
        let image = (!path.is_empty()).then(|| self.picture(path));
        let is_nearest = filter == Filter::Nearest && image.is_some();
        let content =
            image.as_ref().map_or(Content::SoftDisc, |image| Content::Picture { image: image.id, is_nearest });
        let make = || Card::of(image.unwrap_or_else(soft_disc), None, faces_camera, is_nearest);
        self.cache().cards.get_or_make(content, faces_camera, make)
    }

    pub fn text_card(&self, paragraph: &Paragraph, faces_camera: bool) -> Card {
        self.cache().cards.get_or_make(Content::Text { paragraph: paragraph.key }, faces_camera, || {
            let em = paragraph.fitting(LABEL_EM);
            Card::of(paragraph.picture(em), Some(em), faces_camera, false)
        })
    }
}
