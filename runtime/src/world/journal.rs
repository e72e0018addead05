//! Which entities have changed, so that what follows the world need not visit those that have not.

use super::{EntityKey, World};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Journal {
    /// Unique to each list, so that a bookmark from another is recognised.
    id: u64,
    /// How many entries have been dropped from the front.
    dropped: usize,
    entries: Vec<EntityKey>,
}

impl Default for Journal {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT.fetch_add(1, Relaxed), dropped: 0, entries: Vec::new() }
    }
}

/// How far a reader has got in one world's changes, or in its edits.
#[derive(Clone, Copy, Default)]
pub struct Bookmark {
    journal: u64,
    position: usize,
}

impl Journal {
    #[inline]
    fn push(&mut self, key: EntityKey, entity_count: usize) {
        if self.entries.len() == self.entries.capacity() {
            self.trim(entity_count);
        }
        self.entries.push(key);
    }

    /// Drops the oldest entries. For a reader that is so far behind, starting again is quicker than catching up.
    #[cold]
    fn trim(&mut self, entity_count: usize) {
        self.dropped += self.entries.drain(..self.entries.len().saturating_sub(512 + entity_count * 2)).len();
        self.entries.reserve(self.entries.len());
    }

    fn since(&self, bookmark: &mut Bookmark) -> Option<&[EntityKey]> {
        let old =
            std::mem::replace(bookmark, Bookmark { journal: self.id, position: self.dropped + self.entries.len() });
        if old.journal != self.id {
            return None;
        }
        self.entries.get(old.position.checked_sub(self.dropped)?..)
    }
}

impl World {
    #[inline]
    pub(super) fn note_move(&mut self, key: EntityKey) {
        self.changes.push(key, self.entities.len());
    }

    #[inline]
    pub(super) fn note_change(&mut self, key: EntityKey) {
        self.changes.push(key, self.entities.len());
        self.edits.push(key, self.entities.len());
    }

    pub(super) fn note_subtree(&mut self, top: EntityKey) {
        let mut next = Some(top);
        while let Some(key) = next {
            self.note_change(key);
            next = self.next_within(top, key, true);
        }
    }

    /// The entities that have been made, changed, moved or freed since the bookmark, in order and with repeats. `None`
    /// means that any may have. A second move is listed only if the entity's matrix has been read since the first.
    pub fn changes_since(&self, bookmark: &mut Bookmark) -> Option<&[EntityKey]> {
        self.changes.since(bookmark)
    }

    /// As [`Self::changes_since`], but without those that have only moved, turned or been scaled.
    pub fn edits_since(&self, bookmark: &mut Bookmark) -> Option<&[EntityKey]> {
        self.edits.since(bookmark)
    }
}
