//! Which entities have changed, so that what follows the world need not visit those that have not.

use super::{EntityKey, World};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Journal {
    /// Unique to each world, so that a bookmark from another world is recognised.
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

/// How far a reader has got in one world's changes.
#[derive(Clone, Copy, Default)]
pub struct Bookmark {
    journal: u64,
    position: usize,
}

impl World {
    #[inline]
    pub(super) fn note_change(&mut self, key: EntityKey) {
        if self.journal.entries.len() == self.journal.entries.capacity() {
            self.trim_journal();
        }
        self.journal.entries.push(key);
    }

    pub(super) fn note_subtree(&mut self, top: EntityKey) {
        let mut next = Some(top);
        while let Some(key) = next {
            self.note_change(key);
            next = self.next_within(top, key, true);
        }
    }

    /// Drops the oldest entries. For a reader that is so far behind, starting again is quicker than catching up.
    #[cold]
    fn trim_journal(&mut self) {
        let Journal { entries, dropped, .. } = &mut self.journal;
        *dropped += entries.drain(..entries.len().saturating_sub(512 + self.entities.len() * 2)).len();
        entries.reserve(entries.len());
    }

    /// The entities that have been made, changed, moved or freed since the bookmark, in order and with repeats. `None`
    /// means that any may have. A second move is listed only if the entity's matrix has been read since the first.
    pub fn changes_since(&self, bookmark: &mut Bookmark) -> Option<&[EntityKey]> {
        let Journal { id, dropped, ref entries } = self.journal;
        let old = std::mem::replace(bookmark, Bookmark { journal: id, position: dropped + entries.len() });
        if old.journal != id {
            return None;
        }
        entries.get(old.position.checked_sub(dropped)?..)
    }
}
