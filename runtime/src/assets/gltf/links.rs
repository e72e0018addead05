//! The other files that a model names, for importing it and moving it.

use super::data::embedded;
use super::document::{items, unpack};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub(super) const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Shows `relink` each path, relative to the model. Gives the model's new bytes if it has changed any of them.
pub fn relink(model: &[u8], mut relink: impl FnMut(&str) -> Option<String>) -> Option<Vec<u8>> {
    let (mut json, binary) = unpack(model).ok()?;
    let mut has_changed = false;
    for list in ["buffers", "images"] {
        for uri in items(&mut json, list).filter_map(|it| it.get_mut("uri")) {
            let Some(old) =
                uri.as_str().filter(|it| embedded(it).is_none()).map(|it| percent_decode_str(it).decode_utf8_lossy())
            else {
                continue;
            };
            if let Some(new) = relink(&old).filter(|new| *new != old) {
                *uri = utf8_percent_encode(&new, ESCAPED).to_string().into();
                has_changed = true;
            }
        }
    }
    if !has_changed {
        return None;
    }
    if !model.starts_with(b"glTF") {
        return serde_json::to_vec_pretty(&json).ok();
    }
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: serde_json::to_vec(&json).ok()?.into(), bin: binary.map(Into::into) }.to_vec().ok()
}
