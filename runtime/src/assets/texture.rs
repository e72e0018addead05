//! Pictures, and how a surface samples them.

use super::cache::Loader;
use super::{Assets, invalid, unusable};
use crate::base::{Problem, Result};
use glam::Affine2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits, Rgba, RgbaImage};
use std::sync::{Arc, LazyLock, OnceLock};

const MAX_SIDE: u32 = 8192;

#[derive(Debug)]
pub struct Image {
    pub(crate) id: u64,
    /// Upright, as a photo viewer shows them.
    pub pixels: RgbaImage,
    /// How the file's EXIF data turned them.
    orientation: Orientation,
    unturned: OnceLock<Arc<Self>>,
}

impl Image {
    pub(super) fn new(pixels: RgbaImage) -> Arc<Self> {
        Self::turned(pixels.into(), Orientation::NoTransforms)
    }

    fn turned(mut image: DynamicImage, orientation: Orientation) -> Arc<Self> {
        image.apply_orientation(orientation);
        Arc::new(Self { id: super::unique_id(), pixels: image.into_rgba8(), orientation, unturned: OnceLock::new() })
    }

    /// The pixels in the order of the file. Texture coordinates refer to these, since glTF says to ignore EXIF data.
    pub(super) fn unturned(self: Arc<Self>) -> Arc<Self> {
        let back = match self.orientation {
            Orientation::NoTransforms => return self,
            Orientation::Rotate90 => Orientation::Rotate270,
            Orientation::Rotate270 => Orientation::Rotate90,
            own_inverse => own_inverse,
        };
        self.unturned.get_or_init(|| Self::turned(self.pixels.clone().into(), back)).clone()
    }

    pub(super) fn load(loader: &Loader, path: &str) -> Result<Arc<Self>, Problem> {
        Self::from_bytes(path, loader.read(path))
    }

    /// `name` is the file that a problem blames.
    pub(super) fn from_bytes(name: &str, bytes: Result<Vec<u8>>) -> Result<Arc<Self>, Problem> {
        bytes.and_then(Self::decode).map_err(|error| unusable(name, "this texture is shown as pink squares", &error))
    }

    /// The size in the header is checked before anything is allocated.
    fn decode(bytes: Vec<u8>) -> Result<Arc<Self>> {
        let reader = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format();
        let mut reader = reader.map_err(|error| invalid(error.to_string()))?;
        let mut limits = Limits::default();
        limits.max_image_width = Some(MAX_SIDE);
        limits.max_image_height = Some(MAX_SIDE);
        reader.limits(limits);
        let remedy = format!("save it again as a PNG or a JPEG of at most {MAX_SIDE} pixels a side");
        let decode = || -> ImageResult<Arc<Self>> {
            let mut decoder = reader.into_decoder()?;
            let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
            Ok(Self::turned(DynamicImage::from_decoder(decoder)?, orientation))
        };
        decode().map_err(|error| invalid(format!("{error}; {remedy}")))
    }

    pub fn size(&self) -> glam::Vec2 {
        glam::UVec2::from(self.pixels.dimensions()).as_vec2()
    }

    /// A copy with at most `side` pixels on its longer side.
    pub fn reduced(&self, side: u32) -> RgbaImage {
        let (width, height) = self.pixels.dimensions();
        let scaled = |length: u32| (length * side / width.max(height).max(side)).max(1);
        image::imageops::thumbnail(&self.pixels, scaled(width), scaled(height))
    }

    pub fn placeholder() -> Arc<Self> {
        static SQUARES: LazyLock<Arc<Image>> = LazyLock::new(|| {
            Image::new(RgbaImage::from_fn(64, 64, |x, y| {
                Rgba(if (x / 8 + y / 8) % 2 == 0 { [255, 0, 255, 255] } else { [110, 0, 110, 255] })
            }))
        });
        SQUARES.clone()
    }

    pub(crate) fn white() -> Arc<Self> {
        static WHITE: LazyLock<Arc<Image>> = LazyLock::new(|| Image::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4]))));
        WHITE.clone()
    }
}

impl Assets {
    /// The picture at a path, or a placeholder if it cannot be read. An empty path gives plain white.
    pub fn picture(&self, path: &str) -> Arc<Image> {
        if path.is_empty() { Image::white() } else { self.image(path).unwrap_or_else(|_| Image::placeholder()) }
    }
}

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
