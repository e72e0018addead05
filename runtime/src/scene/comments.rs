//! Keeps the comments of a hand-edited scene. Each goes with an entity, and is written above it.

use super::SceneDef;
use crate::files::ron::{comments, skip_blank};

pub(super) fn attach(scene: &mut SceneDef) {
    let source = scene.source.clone();
    let text = &*source.text;
    if !text.contains("//") && !text.contains("/*") {
        return;
    }
    let mut starts = Vec::new();
    scene.for_each_entity(&mut |entity| {
        // An entity with no fields has no offset.
        if entity.offset > 0 {
            starts.push(entity.offset);
        }
    });
    starts.sort_unstable();
    let mut owned = vec![Vec::new(); starts.len()];
    for range in comments(text) {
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
