//! The comments and string literals of a RON text.

use crate::base::{CURLY_QUOTES, is_lookalike};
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

/// The first character that breaks a text while it passes for a plain one, and its offset.
pub(crate) fn find_lookalike(text: &str) -> Option<(usize, char)> {
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        // RON takes these for spaces.
        if is_lookalike(next) && !matches!(next, '\x0b' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
        {
            return Some((at, next));
        }
        let rest = &text[at..];
        let length = comment_length(rest).or_else(|| literal_length(rest));
        // A string that was meant to end at a curly quote runs on, to the start of the next string or for good.
        let ends_well = |length| skip_blank(&rest[length..]).starts_with([',', ':', ')', ']', '}']);
        if next == '"' && !length.is_some_and(ends_well) {
            let string = &rest[..length.unwrap_or(rest.len())];
            if let Some((ahead, quote)) = string.char_indices().find(|&(index, it)| closes_string(it, &string[index..]))
            {
                return Some((at + ahead, quote));
            }
        }
        at += length.unwrap_or(next.len_utf8());
    }
    None
}

/// Whether `character`, which `rest` begins with, is a curly quote that stands where a string might end.
fn closes_string(character: char, rest: &str) -> bool {
    CURLY_QUOTES.contains(&character)
        && rest[character.len_utf8()..].trim_start().starts_with([',', ':', ')', ']', '}'])
}

/// All the comments of a file, one after another.
pub(crate) fn comment_lines(text: &str) -> String {
    comments(text).into_iter().flat_map(|range| [text[range].trim_end(), "\n"]).collect()
}
