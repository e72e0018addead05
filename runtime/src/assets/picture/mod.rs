//! Pictures. One keeps only its file's bytes, and is decoded when it goes to the GPU, so a run that draws nothing
//! decodes none.

mod codec;

pub use codec::convert_picture;

use super::cache::Loader;
use super::pool::Pool;
use super::{Assets, unique_id, unusable};
use crate::base::{Error, Problem, Result};
use glam::{UVec2, Vec2};
use image::metadata::Orientation;
use image::{DynamicImage, Rgba, Rgba32FImage, RgbaImage};
use std::borrow::Cow;
use std::sync::{Arc, LazyLock, OnceLock};

const CONSEQUENCE: &str = "this texture is shown as pink squares";

pub struct Image {
    pub(crate) id: u64,
    size: UVec2,
    source: Source,
}

enum Source {
    Pixels(RgbaImage),
    File(File),
    /// Worked out from other pictures.
    Derived(Box<dyn Fn() -> RgbaImage + Send + Sync>),
}

struct File {
    bytes: Arc<[u8]>,
    header: codec::Header,
    /// How decoding it went, once that has been tried.
    verdict: OnceLock<Result>,
    unturned: OnceLock<Arc<Image>>,
}

impl File {
    /// Upright, as a photo viewer shows it.
    fn decode(&self) -> Result<DynamicImage> {
        let decoded = codec::decode(&self.bytes);
        self.verdict.get_or_init(|| decoded.as_ref().map(drop).map_err(Error::clone));
        let mut image = decoded?;
        image.apply_orientation(self.header.orientation);
        Ok(image)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image {} of {}", self.id, self.size)
    }
}

fn pink_squares(size: UVec2) -> RgbaImage {
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        Rgba(if (x * 8 / size.x + y * 8 / size.y).is_multiple_of(2) { [255, 0, 255, 255] } else { [110, 0, 110, 255] })
    })
}

pub(super) fn to_linear(byte: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            let value = byte as f32 / 255.0;
            if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
        })
    });
    TABLE[usize::from(byte)]
}

pub(super) fn to_srgb(light: f32) -> u8 {
    to_byte(if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 })
}

pub(super) fn to_byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

impl Image {
    pub(super) fn new(pixels: RgbaImage) -> Arc<Self> {
        Arc::new(Self { id: unique_id(), size: pixels.dimensions().into(), source: Source::Pixels(pixels) })
    }

    /// `make` is called whenever the pixels are needed, and must give that many.
    pub(super) fn derived(size: UVec2, make: impl Fn() -> RgbaImage + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { id: unique_id(), size, source: Source::Derived(Box::new(make)) })
    }

    fn of_file(bytes: Arc<[u8]>, header: codec::Header) -> Self {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let is_on_its_side = matches!(header.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let size = if is_on_its_side { UVec2::new(header.size.y, header.size.x) } else { header.size };
        let file = File { bytes, header, verdict: OnceLock::new(), unturned: OnceLock::new() };
        Self { id: unique_id(), size, source: Source::File(file) }
    }

    fn file(&self) -> Option<&File> {
        if let Source::File(file) = &self.source { Some(file) } else { None }
    }

    /// The pixels in the order of the file. Texture coordinates refer to these, since glTF says to ignore EXIF data.
    pub(super) fn unturned(self: Arc<Self>) -> Arc<Self> {
        let Some(file) = self.file().filter(|file| file.header.orientation != Orientation::NoTransforms) else {
            return self;
        };
        let header = codec::Header { orientation: Orientation::NoTransforms, ..file.header };
        file.unturned.get_or_init(|| Arc::new(Self::of_file(file.bytes.clone(), header))).clone()
    }

    pub(super) fn load(loader: &Loader, path: &str) -> Result<Arc<Self>, Problem> {
        Self::from_bytes(loader, path, loader.read(path))
    }

    /// `name` is the file that a problem blames.
    pub(super) fn from_bytes(loader: &Loader, name: &str, bytes: Result<Vec<u8>>) -> Result<Arc<Self>, Problem> {
        let image = bytes.and_then(Self::open).map_err(|error| unusable(name, CONSEQUENCE, &error))?;
        loader.assets().cache().pictures.insert(name.to_owned(), Arc::downgrade(&image));
        Ok(image)
    }

    fn open(bytes: Vec<u8>) -> Result<Arc<Self>> {
        static POOL: Pool<Image> = Pool::new();
        let header = codec::read_header(&bytes)?;
        let looks_damaged = codec::looks_damaged(&bytes);
        let are_equal = |a: &Self, b: &Self| a.file().map(|it| &it.bytes) == b.file().map(|it| &it.bytes);
        let image = POOL.share(crc32fast::hash(&bytes), Self::of_file(bytes.into(), header), are_equal);
        if looks_damaged {
            image.verify()?;
        }
        Ok(image)
    }

    /// Decodes the file, unless that has been tried before, and says whether it could.
    fn verify(&self) -> Result {
        let Some(file) = self.file() else { return Ok(()) };
        file.verdict.get().cloned().unwrap_or_else(|| file.decode().map(drop))
    }

    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }

    pub fn dimensions(&self) -> UVec2 {
        self.size
    }

    /// Whether it may hold light that is brighter than white.
    pub fn is_hdr(&self) -> bool {
        self.file().is_some_and(|file| file.header.is_hdr)
    }

    pub fn has_been_decoded(&self) -> bool {
        self.file().is_none_or(|file| file.verdict.get().is_some())
    }

    /// Whether [`Self::pixels`] only lends them.
    pub(crate) fn is_in_memory(&self) -> bool {
        matches!(self.source, Source::Pixels(_))
    }

    /// The pixels in sRGB, or pink squares if the file turns out to be damaged. Each call decodes them anew.
    pub fn pixels(&self) -> Cow<'_, RgbaImage> {
        Cow::Owned(match &self.source {
            Source::Pixels(pixels) => return Cow::Borrowed(pixels),
            Source::Derived(make) => make(),
            Source::File(file) => match file.decode() {
                Ok(DynamicImage::ImageRgba32F(floats)) => RgbaImage::from_fn(self.size.x, self.size.y, |x, y| {
                    let [red, green, blue, alpha] = floats[(x, y)].0;
                    Rgba([to_srgb(red), to_srgb(green), to_srgb(blue), to_byte(alpha)])
                }),
                Ok(image) => image.into_rgba8(),
                Err(_) => pink_squares(self.size),
            },
        })
    }

    /// The pixels as linear light, from 0 to the greatest half float. Each call decodes them anew.
    pub fn floats(&self) -> Rgba32FImage {
        if self.is_hdr()
            && let Some(Ok(image)) = self.file().map(File::decode)
        {
            return image.into_rgba32f();
        }
        let pixels = self.pixels();
        Rgba32FImage::from_fn(self.size.x, self.size.y, |x, y| {
            let [red, green, blue, alpha] = pixels[(x, y)].0;
            Rgba([to_linear(red), to_linear(green), to_linear(blue), f32::from(alpha) / 255.0])
        })
    }

    /// A copy with at most `side` pixels on its longer side.
    pub fn reduced(&self, side: u32) -> RgbaImage {
        let scaled = |length: u32| (length * side / self.size.max_element().max(side)).max(1);
        image::imageops::thumbnail(&*self.pixels(), scaled(self.size.x), scaled(self.size.y))
    }

    pub fn placeholder() -> Arc<Self> {
        static SQUARES: LazyLock<Arc<Image>> = LazyLock::new(|| Image::new(pink_squares(UVec2::splat(64))));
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

    /// A picture in the middle of a clear square with sides of this length, if it can be read.
    pub fn icon(&self, path: &str, side: u32) -> Option<RgbaImage> {
        use image::imageops::{FilterType, overlay, resize};
        let picture = self.image(path).ok()?;
        let size = (picture.dimensions() * side / picture.dimensions().max_element().max(1)).max(UVec2::ONE);
        let scaled = resize(&picture.reduced(side * 2), size.x, size.y, FilterType::Triangle);
        let mut square = RgbaImage::new(side, side);
        let corner = (UVec2::splat(side) - size) / 2;
        overlay(&mut square, &scaled, corner.x.into(), corner.y.into());
        Some(square)
    }

    /// Decodes each picture that has been loaded, to find the damage that its header does not show.
    pub fn undecodable_pictures(&self) -> Vec<Problem> {
        let pictures = self.cache().pictures.clone();
        let fault = |(name, image): (String, std::sync::Weak<Image>)| {
            Some(unusable(&name, CONSEQUENCE, &image.upgrade()?.verify().err()?))
        };
        pictures.into_iter().filter_map(fault).collect()
    }
}
