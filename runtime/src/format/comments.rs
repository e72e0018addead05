//! Keeps the comments of a hand-edited scene. Each goes with an entity, and is written above it.

use super::SceneDef;
use std::ops::Range;

/// The length of the comment that `text` begins with.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let (bytes, mut depth, mut at) = (text.strip_prefix("/*").map(|_| text.as_bytes())?, 1, 2);
    while depth > 0 && at < bytes.len() {
        match &bytes[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

pub(super) fn skip_blank(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match comment_length(text) {
            Some(length) => text = &text[length..],
            None => return text,
        }
    }
}

/// The length of the string, raw string or character that `text` begins with.
fn literal_length(text: &str) -> Option<usize> {
    if let Some(raw) = text.strip_prefix('r') {
        let hashes = raw.len() - raw.trim_start_matches('#').len();
        let body = raw[hashes..].strip_prefix('"')?;
        return Some(text.len() - body.len() + body.find(&format!("\"{}", &raw[..hashes]))? + 1 + hashes);
    }
    let (bytes, mut at) = (text.as_bytes(), 1);
    let quote = *bytes.first().filter(|first| matches!(first, b'"' | b'\''))?;
    while *bytes.get(at)? != quote {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn comments_and_literals(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(ahead) = text[at..].find(['/', '"', '\'', 'r']) {
        at += ahead;
        let length = comment_length(&text[at..]).or_else(|| literal_length(&text[at..]));
        found.extend(length.map(|length| at..at + length));
        at += length.unwrap_or(1);
    }
    found
}

fn find_all(text: &str) -> impl Iterator<Item = Range<usize>> {
    comments_and_literals(text).into_iter().filter(|it| text[it.start..].starts_with('/'))
}

/// Each string of a RON text, with its place.
pub fn string_literals(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let literals = comments_and_literals(text).into_iter().filter(|it| !text[it.start..].starts_with('/'));
    literals.filter_map(|it| Some((it.clone(), ron::from_str(&text[it]).ok()?)))
}

/// All the comments of a file, one after another.
pub(crate) fn comment_lines(text: &str) -> String {
    find_all(text).flat_map(|it| [text[it].trim_end(), "\n"]).collect()
}

pub(super) fn attach(scene: &mut SceneDef) {
    let source = scene.source.clone();
    let text = source.text.as_str();
    if !text.contains("//") && !text.contains("/*") {
        return;
    }
    let mut starts = Vec::new();
    scene.for_each_entity(&mut |entity| starts.extend((entity.offset > 0).then_some(entity.offset)));
    starts.sort_unstable();
    let mut owned = vec![Vec::new(); starts.len()];
    for range in find_all(text) {
        let after = skip_blank(&text[range.end..]);
        let after = after.strip_prefix('(').map_or(after, skip_blank);
        let next = starts.partition_point(|&start| start < range.end);
        let trails_line = text[..range.start].trim_end_matches([' ', '\t']).ends_with(',');
        let leads_entity = !trails_line && starts.get(next) == Some(&(text.len() - after.len()));
        let owner = if leads_entity { Some(next) } else { next.checked_sub(1) };
        owner.map_or(&mut scene.comments, |index| &mut owned[index]).push(text[range].trim_end().replace('\r', ""));
    }
    scene.for_each_entity(&mut |entity| {
        if let Ok(index) = starts.binary_search(&entity.offset) {
            entity.comments = std::mem::take(&mut owned[index]);
        }
    });
}
