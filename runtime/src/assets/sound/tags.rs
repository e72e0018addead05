//! Cuts off the tags around a sound. Cover art can be larger than the decoder will search, or pass for audio.

const ID3V1_BYTES: usize = 128;

pub(super) fn strip(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = after_id3v2(bytes) {
        bytes = rest;
    }
    let (before_id3v1, last) = bytes.split_at(bytes.len().saturating_sub(ID3V1_BYTES));
    before_ape(if last.starts_with(b"TAG") { before_id3v1 } else { bytes }).unwrap_or(bytes)
}

fn after_id3v2(bytes: &[u8]) -> Option<&[u8]> {
    let [b'I', b'D', b'3', _, _, flags, size @ ..] = *bytes.first_chunk::<10>()? else { return None };
    let size = size.iter().fold(0, |size, &byte| size << 7 | usize::from(byte & 0x7f));
    let footer = if flags & 0x10 == 0 { 0 } else { 10 };
    bytes.get(10 + size + footer..)
}

fn before_ape(bytes: &[u8]) -> Option<&[u8]> {
    let footer = bytes.last_chunk::<32>().filter(|footer| footer.starts_with(b"APETAGEX"))?;
    let size = u32::from_le_bytes(*footer[12..].first_chunk()?) as usize;
    let header = if footer[23] & 0x80 == 0 { 0 } else { 32 };
    bytes.get(..bytes.len().checked_sub(size)?.checked_sub(header)?)
}
