//! WAV files. The decoder is given only their format and their samples, with lengths that are true.

use super::{damaged, unsupported};
use crate::base::Result;

/// A program that writes to a pipe cannot go back to fill in a length, and gives 0 or at least this.
const UNKNOWN_LENGTH: usize = 0x7fff_0000;
const MICROSOFT_ADPCM: u16 = 0x02;
const IMA_ADPCM: u16 = 0x11;
const EXTENSIBLE: u16 = 0xfffe;
/// How many speakers a WAV file can name.
const MAX_CHANNELS: u16 = 18;

pub(super) fn is_wave(bytes: &[u8]) -> bool {
    (bytes.starts_with(b"RIFF") || bytes.starts_with(b"RF64")) && bytes.get(8..12) == Some(b"WAVE")
}

fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

#[derive(Default)]
struct Chunks<'a> {
    format: &'a [u8],
    data: &'a [u8],
    /// How many frames a compressed file says that it has.
    frames: Option<usize>,
}

/// Gives nothing if the file ends too soon.
fn find_chunks(file: &[u8]) -> Option<Chunks<'_>> {
    let is_known = |length: &usize| (1..UNKNOWN_LENGTH).contains(length);
    let mut chunks = Chunks::default();
    let mut rf64_length = None;
    let mut rest = file.get(12..)?;
    loop {
        let header = rest.split_off(..8)?;
        let length = u32_at(header, 4)?;
        match &header[..4] {
            b"fmt " => chunks.format = rest.get(..length)?,
            b"fact" => chunks.frames = u32_at(rest, 0).filter(is_known),
            b"ds64" => rf64_length = u32_at(rest, 8),
            b"data" => {
                // A length of 0 is true if the file's own length has been filled in.
                let is_empty = length == 0 && u32_at(file, 4) == Some(file.len() - 8);
                let known = Some(rf64_length.unwrap_or(length)).filter(is_known);
                chunks.data = rest.get(..known.unwrap_or(if is_empty { 0 } else { rest.len() }))?;
                return Some(chunks);
            }
            _ => {}
        }
        rest = rest.get(length..)?.get(length % 2..)?;
    }
}

/// What an ADPCM file says of its length.
#[derive(Clone, Copy)]
pub(super) struct StatedLength {
    frames: usize,
    block_bytes: usize,
}

impl StatedLength {
    /// How many of the frames that the blocks hold belong to the sound.
    pub fn of(self, decoded: usize) -> usize {
        // Some encoders give a count that is far off. A block has at most two frames for each byte.
        if self.frames + 2 * self.block_bytes > decoded { self.frames.min(decoded) } else { decoded }
    }
}

/// A file for the decoder.
pub(super) fn tidy(file: &[u8]) -> Result<(Vec<u8>, Option<StatedLength>)> {
    let chunks = find_chunks(file).ok_or_else(|| damaged("it is cut short"))?;
    let mut format = chunks.format.to_vec();
    let (Some(encoding), Some(channels), Some(rate), Some(block_bytes)) =
        (u16_at(&format, 0), u16_at(&format, 2), u32_at(&format, 4), u16_at(&format, 12))
    else {
        return Err(damaged("it does not give its format"));
    };
    // The decoder would panic at these, and at a mask of speakers with its highest bit set.
    if rate == 0 {
        return Err(damaged("its sample rate is 0"));
    }
    if channels > MAX_CHANNELS {
        return Err(unsupported());
    }
    if encoding == EXTENSIBLE && u32_at(&format, 20).is_some_and(|mask| mask >> MAX_CHANNELS != 0) {
        format[20..24].fill(0);
    }
    // ADPCM comes in blocks, of which the last is padded or cut short.
    let true_frames = if matches!(encoding, MICROSOFT_ADPCM | IMA_ADPCM) { chunks.frames } else { None };
    let block_bytes = usize::from(block_bytes).max(1);
    let data_bytes = chunks.data.len().next_multiple_of(if true_frames.is_some() { block_bytes } else { 1 });
    Ok((assemble(&format, chunks.data, data_bytes), true_frames.map(|frames| StatedLength { frames, block_bytes })))
}

/// A WAV file whose data is padded to `data_bytes`.
fn assemble(format: &[u8], data: &[u8], data_bytes: usize) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let padding = &[0][..format.len() % 2];
    let length = 20 + format.len() + padding.len() + data_bytes;
    let header = [b"RIFF", &word(length)[..], b"WAVEfmt ", &word(format.len())].concat();
    let mut file = [&header, format, padding, b"data", &word(data_bytes), data].concat();
    file.resize(8 + length, 0);
    file
}
