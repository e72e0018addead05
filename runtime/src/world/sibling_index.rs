//! Finds a parent's child by its index, which the linked list of siblings could do only by walking.

use super::EntityKey;

const CHUNK: usize = 512;

/// One parent's children in order. They are kept in chunks, so that an insertion moves few of them.
pub(super) struct SiblingIndex {
    /// None is empty.
    chunks: Vec<Vec<EntityKey>>,
}

impl SiblingIndex {
    pub fn new(children: &[EntityKey]) -> Self {
        Self { chunks: children.chunks(CHUNK).map(<[_]>::to_vec).collect() }
    }

    pub fn get(&self, mut index: usize) -> Option<EntityKey> {
        for chunk in &self.chunks {
            match chunk.get(index) {
                Some(&child) => return Some(child),
                None => index -= chunk.len(),
            }
        }
        None
    }

    /// The chunk that a child belongs in, and its place there. `rank` rises from each sibling to the next.
    fn locate(&self, child: EntityKey, rank: impl Fn(EntityKey) -> u64) -> (usize, usize) {
        let wanted = rank(child);
        let chunk = self.chunks.partition_point(|chunk| rank(chunk[0]) <= wanted).saturating_sub(1);
        (chunk, self.chunks[chunk].partition_point(|&other| rank(other) < wanted))
    }

    pub fn insert(&mut self, child: EntityKey, rank: impl Fn(EntityKey) -> u64) {
        if self.chunks.is_empty() {
            return self.chunks.push(vec![child]);
        }
        let (chunk, place) = self.locate(child, rank);
        self.chunks[chunk].insert(place, child);
        if self.chunks[chunk].len() >= CHUNK * 2 {
            let tail = self.chunks[chunk].split_off(CHUNK);
            self.chunks.insert(chunk + 1, tail);
        }
    }

    /// `child` must be in the index.
    pub fn remove(&mut self, child: EntityKey, rank: impl Fn(EntityKey) -> u64) {
        let (chunk, place) = self.locate(child, rank);
        self.chunks[chunk].remove(place);
        if self.chunks[chunk].is_empty() {
            self.chunks.remove(chunk);
        }
    }
}
