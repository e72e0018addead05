//! The comments and string literals of a RON text.

use std::ops::Range;

/// The length of the comment that `text` begins with.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    if !text.starts_with("/*") {
        return None;
    }
    let bytes = text.as_bytes();
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 && at < bytes.len() {
        match &bytes[at..] {
            [b'/', b'*', ..] => {
                depth += 1;
                at += 2;
            }
            [b'*', b'/', ..] => {
                depth -= 1;
                at += 2;
            }
            _ => at += 1,
        }
    }
    Some(at)
}

/// The text after any spaces and comments at its start.
pub(crate) fn skip_blank(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match comment_length(text) {
            Some(length) => text = &text[length..],
            None => return text,
        }
    }
}

/// The length of the string, raw string or character that `text` begins with.
pub(super) fn literal_length(text: &str) -> Option<usize> {
    if let Some(raw) = text.strip_prefix('r') {
        let hashes = raw.len() - raw.trim_start_matches('#').len();
        let body = raw[hashes..].strip_prefix('"')?;
        return Some(text.len() - body.len() + body.find(&format!("\"{}", &raw[..hashes]))? + 1 + hashes);
    }
    let bytes = text.as_bytes();
    let mut at = 1;
    let quote = *bytes.first().filter(|first| matches!(first, b'"' | b'\''))?;
    while *bytes.get(at)? != quote {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The place of each comment in a text.
pub(crate) fn comments(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(ahead) = text[at..].find(['/', '"', '\'', 'r']) {
        at += ahead;
        match comment_length(&text[at..]) {
            Some(length) => {
                found.push(at..at + length);
                at += length;
            }
            None => at += literal_length(&text[at..]).unwrap_or(1),
        }
    }
    found
}

/// All the comments of a file, one after another.
pub(crate) fn comment_lines(text: &str) -> String {
    comments(text).into_iter().flat_map(|range| [text[range].trim_end(), "\n"]).collect()
}
