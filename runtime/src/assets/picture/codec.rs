//! Reads pictures' files, and writes them in the forms that a player reads.
//!
//! Each decoder is named here. `image`'s table of formats would link all that the editor has into the player.

use crate::assets::decoders::{Decoders, OpenedPicture, needs_export};
use crate::assets::invalid;
use crate::base::{Error, Result};
use glam::UVec2;
use half::f16;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, Limits, Rgba32FImage};
use std::io::Cursor;

const MAX_SIDE: u32 = 8192;
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const JPEG: &[u8] = b"\xff\xd8\xff";
/// A mark and a version. A PNG follows, whose 16-bit samples are the bits of half floats.
const HALF_FLOATS: &[u8] = b"\x89HALF\x01";
/// How WebP, KTX2, Radiance HDR and OpenEXR files begin. A TGA has no mark.
const AUTHORING_MARKS: [&[u8]; 4] = [b"RIFF", b"\xabKTX", b"#?", b"\x76\x2f\x31\x01"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    /// As the pixels are stored.
    pub size: UVec2,
    pub orientation: Orientation,
    pub is_hdr: bool,
}

fn explain(error: ImageError) -> Error {
    invalid(format!("{error}; save it again as a PNG or a JPEG of at most {MAX_SIDE} pixels a side"))
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    limits
}

fn open_own(bytes: &[u8]) -> Option<OpenedPicture<'_>> {
    let bytes = bytes.strip_prefix(HALF_FLOATS).unwrap_or(bytes);
    if bytes.starts_with(PNG) {
        Some(PngDecoder::with_limits(Cursor::new(bytes), limits()).map(|it| Box::new(it) as _))
    } else if bytes.starts_with(JPEG) {
        Some(JpegDecoder::new(Cursor::new(bytes)).map(|it| Box::new(it) as _))
    } else {
        None
    }
}

/// The size in the header is checked before anything is allocated.
fn open(bytes: &[u8]) -> Result<Box<dyn ImageDecoder + '_>> {
    let Some(opened) = open_own(bytes).or_else(|| (Decoders::installed()?.open_picture)(bytes)) else {
        if Decoders::installed().is_some() {
            return Err(invalid("it is not a PNG, JPEG, WebP, TGA, KTX2, HDR or EXR picture; save it as one of those"));
        }
        let is_known = AUTHORING_MARKS.iter().any(|mark| bytes.starts_with(mark));
        return Err(needs_export(if is_known { "this picture" } else { "a picture that is not a PNG or a JPEG" }));
    };
    let mut decoder = opened.map_err(explain)?;
    decoder.set_limits(limits()).map_err(explain)?;
    Ok(decoder)
}

pub(super) fn read_header(bytes: &[u8]) -> Result<Header> {
    let mut decoder = open(bytes)?;
    let size = UVec2::from(decoder.dimensions());
    if size.min_element() == 0 {
        return Err(invalid("it has no pixels; save it again"));
    }
    let has_floats = matches!(decoder.color_type(), ColorType::Rgb32F | ColorType::Rgba32F);
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok(Header { size, orientation, is_hdr: has_floats || bytes.starts_with(HALF_FLOATS) })
}

/// Whether a PNG is cut short or fails a checksum. Finding that out costs far less than decoding it.
pub(super) fn looks_damaged(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(PNG) else { return false };
    let mut next_chunk = || {
        let length = u32::from_be_bytes(*rest.split_off(..4)?.first_chunk()?) as usize;
        let chunk = rest.split_off(..length.checked_add(4)?)?;
        (rest.split_off(..4)? == crc32fast::hash(chunk).to_be_bytes()).then_some(chunk)
    };
    !std::iter::from_fn(&mut next_chunk).any(|chunk| chunk.starts_with(b"IEND"))
}

/// The pixels as they are stored. An HDR picture gives `ImageRgba32F`, with values that half floats hold exactly, so
/// that an exported game shows the same.
pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let image = DynamicImage::from_decoder(open(bytes)?).map_err(explain)?;
    let mut floats = if bytes.starts_with(HALF_FLOATS) {
        let bits = image.into_rgba16();
        Rgba32FImage::from_fn(bits.width(), bits.height(), |x, y| {
            bits[(x, y)].0.map(|it| f16::from_bits(it).to_f32()).into()
        })
    } else if matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
        image.into_rgba32f()
    } else {
        return Ok(image);
    };
    for value in floats.iter_mut() {
        *value = if *value > 0.0 { f16::from_f32(value.min(f16::MAX.to_f32())).to_f32() } else { 0.0 };
    }
    Ok(floats.into())
}

/// A picture in a form that a player reads, with the same pixels. It is `None` if it has such a form already.
pub fn convert_picture(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    if [PNG, JPEG, HALF_FLOATS].iter().any(|mark| bytes.starts_with(mark)) {
        return Ok(None);
    }
    let exif = open(bytes)?.exif_metadata().unwrap_or_default();
    let mut converted = Vec::new();
    let image: DynamicImage = match decode(bytes)? {
        DynamicImage::ImageRgba32F(floats) => {
            converted.extend(HALF_FLOATS);
            let bits = |x, y| image::Rgba(floats[(x, y)].0.map(|it| f16::from_f32(it).to_bits()));
            image::ImageBuffer::from_fn(floats.width(), floats.height(), bits).into()
        }
        image => image,
    };
    let mut encoder = PngEncoder::new_with_quality(&mut converted, CompressionType::Default, FilterType::Adaptive);
    if let Some(exif) = exif {
        // PNG always has a place for it.
        _ = image::ImageEncoder::set_exif_metadata(&mut encoder, exif);
    }
    image.write_with_encoder(encoder).map_err(explain)?;
    Ok(Some(converted))
}
