//! Checksums of files, by which a replay names the one that has changed. They are part of the recording format.

use crate::base::has_extension;
use crate::files::Files;
use std::collections::BTreeMap;

/// Git may have changed the line endings, and an editor the byte-order mark.
fn of_text(text: &[u8]) -> u32 {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut hasher = crc32fast::Hasher::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\r', text).chain([text.len()]) {
        hasher.update(&text[start..end]);
        start = end + 1;
    }
    hasher.finalize()
}

/// The fingerprint of each scene, script and file of settings.
pub(super) fn fingerprints_at_start(files: &Files) -> BTreeMap<String, u32> {
    let texts = files.read_reloadable(files.list().into_iter().filter(|path| !path.ends_with(".d.luau")));
    texts.into_iter().map(|(path, text)| (path, of_text(text.as_bytes()))).collect()
}

/// What to compare a fingerprint from a recording's start with. Those of version 1 include the sizes of models.
pub(super) fn current_fingerprint(files: &Files, path: &str) -> Option<u32> {
    if has_extension(path, &["glb", "bin"]) {
        return files.size(path).map(|size| size as u32);
    }
    files.read_text(path).ok().map(|text| of_text(text.as_bytes()))
}

/// The fingerprint of a file that a run reads, or `None` if it cannot be read.
pub fn fingerprint_of_read(files: &Files, path: &str) -> Option<u32> {
    if let Some(fingerprint) = files.original_fingerprint(path) {
        return Some(fingerprint);
    }
    let bytes = files.read(path).ok()?;
    Some(if has_extension(path, &["luau", "ron", "gltf", "obj", "mtl"]) {
        of_text(&bytes)
    } else {
        crc32fast::hash(&bytes)
    })
}
