//! Finds the file that a wrong path was meant to name.

use crate::base::{ProjectPath, nearest};

/// How many files on each side of a path's place in a sorted list are compared with it.
const REACH: usize = 16;

/// A project's paths, sorted by their beginnings and by their ends. A misspelt or moved file keeps one or the other, so
/// only a path's neighbours need comparing, and a folder's worth of missing files costs no more than it holds.
#[derive(Debug)]
pub(super) struct Listing {
    by_beginning: Vec<(String, ProjectPath)>,
    by_end: Vec<(String, ProjectPath)>,
}

fn forwards(path: &str) -> String {
    path.replace('_', "").to_lowercase()
}

fn backwards(path: &str) -> String {
    forwards(path).chars().rev().collect()
}

fn neighbours<'a>(sorted: &'a [(String, ProjectPath)], key: &str) -> impl Iterator<Item = &'a ProjectPath> + use<'a> {
    let place = sorted.partition_point(|(other, _)| other.as_str() < key);
    sorted[place.saturating_sub(REACH)..sorted.len().min(place + REACH)].iter().map(|(_, path)| path)
}

impl Listing {
    pub fn new(paths: &[ProjectPath]) -> Self {
        let sorted = |key: fn(&str) -> String| {
            let mut entries: Vec<_> = paths.iter().map(|path| (key(path), path.clone())).collect();
            entries.sort();
            entries
        };
        Self { by_beginning: sorted(forwards), by_end: sorted(backwards) }
    }

    /// A file of the same name in another folder, or else one whose path is spelt nearly the same.
    pub fn likeliest_for(&self, wrong: &ProjectPath) -> Option<&str> {
        let mut candidates: Vec<&ProjectPath> = neighbours(&self.by_beginning, &forwards(wrong)).collect();
        candidates.extend(neighbours(&self.by_end, &backwards(wrong)));
        candidates.sort();
        candidates.dedup();
        let name = forwards(wrong.file_name());
        let namesakes = candidates.iter().filter(|path| forwards(path.file_name()) == name);
        let namesakes: Vec<&str> = namesakes.map(|&path| path.as_str()).collect();
        let shared_end = |path: &&str| path.bytes().rev().zip(wrong.bytes().rev()).take_while(|(a, b)| a == b).count();
        nearest(wrong, namesakes.iter().copied())
            .or_else(|| namesakes.iter().copied().rev().max_by_key(shared_end))
            .or_else(|| nearest(wrong, candidates.iter().map(|&path| path.as_str())))
    }
}
