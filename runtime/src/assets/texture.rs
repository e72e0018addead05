//! How a surface samples a picture.

pub use super::picture::Image;

use glam::Affine2;
use image::{Rgba, RgbaImage};
use std::sync::Arc;

/// The next smaller mipmap. Colours are averaged as light, or distant things would darken.
pub(crate) fn halved(image: &RgbaImage, is_color: bool) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(dx, dy)| image[((x * 2 + dx).min(width - 1), (y * 2 + dy).min(height - 1))]);
        Rgba(std::array::from_fn(|channel| {
            let values = four.map(|pixel| f32::from(pixel[channel]));
            let mean = if is_color && channel < 3 {
                values.map(|it| it * it / 4.0).iter().sum::<f32>().sqrt()
            } else {
                values.iter().sum::<f32>() / 4.0
            };
            mean.round() as u8
        }))
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub(crate) wrap: [Wrap; 2],
    /// Whether it is magnified without smoothing, as pixel art is.
    pub is_nearest: bool,
    pub skips_mipmaps: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Debug)]
pub struct Map {
    pub image: Arc<Image>,
    pub sampling: Sampling,
    /// Which of a vertex's two pairs of coordinates it uses.
    pub uv_set: usize,
    pub transform: Affine2,
}

impl Map {
    pub fn plain(image: Arc<Image>) -> Self {
        Self { image, sampling: Sampling::default(), uv_set: 0, transform: Affine2::IDENTITY }
    }
}
