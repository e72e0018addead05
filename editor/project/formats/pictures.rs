//! WebP, TGA, KTX2, Radiance HDR and OpenEXR pictures. They are told apart by their bytes, since one that is embedded in
//! a model has no name.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use cuelight_runtime::assets::OpenedPicture;
use image::codecs::{hdr::HdrDecoder, openexr::OpenExrDecoder, tga::TgaDecoder, webp::WebPDecoder};
use image::error::{DecodingError, ImageFormatHint};
use image::{ColorType, ImageDecoder, ImageError, ImageResult};
use std::io::Cursor;

fn boxed<'a>(decoder: ImageResult<impl ImageDecoder + 'a>) -> Option<OpenedPicture<'a>> {
    Some(decoder.map(|it| Box::new(it) as _))
}

pub(super) fn open(bytes: &[u8]) -> Option<OpenedPicture<'_>> {
    let reader = Cursor::new(bytes);
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => boxed(WebPDecoder::new(reader)),
        [0xab, b'K', b'T', b'X', ..] => boxed(Ktx2Decoder::new(bytes)),
        [b'#', b'?', ..] => boxed(HdrDecoder::new_nonstrict(reader)),
        [0x76, 0x2f, 0x31, 0x01, ..] => boxed(OpenExrDecoder::new(reader)),
        // A TGA has no mark, but its second and third bytes can have only these values.
        [_, 0 | 1, 1..=3 | 9..=11, ..] => boxed(TgaDecoder::new(reader)),
        _ => None,
    }
}

/// The largest level of a KTX2 texture in Basis Universal, which is the kind that glTF has.
struct Ktx2Decoder<'a> {
    bytes: &'a [u8],
    size: (u32, u32),
}

fn ktx2_error(what: &'static str) -> ImageError {
    ImageError::Decoding(DecodingError::new(ImageFormatHint::Name("KTX2".into()), what))
}

fn explain(error: basisu::Error) -> ImageError {
    ktx2_error(match error {
        basisu::Error::Truncated => "it is cut short",
        _ => "it is damaged, or is not in Basis Universal's ETC1S or UASTC",
    })
}

impl<'a> Ktx2Decoder<'a> {
    /// The transcoder unpacks its codebooks as it opens a file, so the size is read here.
    fn new(bytes: &'a [u8]) -> ImageResult<Self> {
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let size = word(20).zip(word(24)).ok_or_else(|| explain(basisu::Error::Truncated))?;
        // The transcoder allocates what the first level claims to unpack to. A cube has six faces, of a byte a pixel.
        let claimed = word(96).zip(word(100)).map_or(0, |(low, high)| u128::from(high) << 32 | u128::from(low));
        if claimed > 6 * (u128::from(size.0) + 3) * (u128::from(size.1) + 3) {
            return Err(ktx2_error("it claims more data than its size calls for"));
        }
        Ok(Self { bytes, size })
    }
}

impl ImageDecoder for Ktx2Decoder<'_> {
    fn dimensions(&self) -> (u32, u32) {
        self.size
    }

    fn color_type(&self) -> ColorType {
        ColorType::Rgba8
    }

    fn read_image(self, buffer: &mut [u8]) -> ImageResult<()> {
        let transcoder = Transcoder::new(self.bytes).map_err(explain)?;
        let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(explain)?;
        if pixels.len() != buffer.len() {
            return Err(explain(basisu::Error::InvalidData));
        }
        buffer.copy_from_slice(&pixels);
        Ok(())
    }

    fn read_image_boxed(self: Box<Self>, buffer: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(buffer)
    }
}
