//! A few bytes that stand for a frame. The arithmetic is part of the recording format, and must never change.

use super::{Chunk, Event, Lists, NoteKind};
use crate::world::{Bookmark, EntityKey, World};
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    /// Made from names rather than serial numbers, so that adding an entity without scripts does not change it.
    pub callbacks: [u8; 2],
    random: [u8; 2],
    transforms: [u8; 2],
}

impl Checksum {
    /// Says in words how two frames differ, if they do.
    pub(crate) fn difference(self, other: Self) -> Option<&'static str> {
        if self.callbacks != other.callbacks {
            Some("the callbacks differ")
        } else if self.random != other.random {
            Some("scripts drew other random numbers")
        } else if self.transforms != other.transforms {
            Some("entities are in other places")
        } else {
            None
        }
    }
}

fn mix(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(13) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b1)
}

fn fold(hash: u32) -> [u8; 2] {
    ((hash ^ hash >> 16) as u16).to_le_bytes()
}

/// Makes each frame's checksum.
#[derive(Default)]
pub(super) struct Checksummer {
    calls: CallHasher,
    transforms: TransformHasher,
    /// The random number that stands for the state of the scripts' generator.
    pub random_sample: u32,
}

impl Checksummer {
    /// Takes in the rest of a chunk that is about to be replaced by an empty one.
    pub fn finish_chunk(&mut self, chunk: &Chunk) {
        self.calls.read(chunk);
        self.calls.labels_read = 0;
        self.calls.events_read = 0;
        self.calls.notes_read = 0;
    }

    /// The checksum of all that has happened since the last one.
    pub fn take(&mut self, chunk: &Chunk, world: &World) -> Checksum {
        self.calls.read(chunk);
        Checksum {
            callbacks: fold(std::mem::take(&mut self.calls.hash) ^ std::mem::take(&mut self.calls.rules)),
            random: fold(self.random_sample),
            transforms: fold(self.transforms.hash(world)),
        }
    }
}

#[derive(Default)]
struct CallHasher {
    /// The hash of each label, of each entity's path and of each script, by their numbers in the log.
    labels: Vec<u32>,
    paths: Vec<u32>,
    scripts: Vec<u32>,
    lists: Lists,
    /// How much of the current chunk has been read.
    labels_read: usize,
    events_read: usize,
    notes_read: usize,
    hash: u32,
    /// The hash of the rules that have run. It is 0 if none has.
    rules: u32,
}

impl CallHasher {
    /// Reads what is new in the current chunk.
    fn read(&mut self, chunk: &Chunk) {
        let of = |hashes: &[u32], index: u32| hashes.get(index as usize).copied().unwrap_or(0);
        self.labels.extend(chunk.labels[self.labels_read..].iter().map(|text| crc32fast::hash(text.as_bytes())));
        for event in &chunk.events[self.events_read..] {
            self.lists.follow(event);
            match *event {
                Event::Entity { entity, parent, name } => {
                    self.paths.resize(self.paths.len().max(entity as usize + 1), 0);
                    self.paths[entity as usize] = mix(of(&self.paths, parent), of(&self.labels, name));
                }
                Event::Script { entity, source } => {
                    self.scripts.push(mix(of(&self.paths, entity), of(&self.labels, source)))
                }
                Event::Run { pass: callback, other, .. } | Event::Call { callback, other, .. } => {
                    let what = mix(crc32fast::hash(callback.name().as_bytes()), of(&self.paths, other));
                    let calls = self.lists.calls(event);
                    self.hash = calls.fold(self.hash, |hash, call| mix(hash, what ^ of(&self.scripts, call.script)));
                }
                _ => {}
            }
        }
        for note in &chunk.notes[self.notes_read..] {
            if let NoteKind::Rule { rule, has_run: true, .. } = note.kind {
                self.rules = mix(self.rules, of(&self.scripts, note.script) ^ rule);
            }
        }
        self.notes_read = chunk.notes.len();
        self.labels_read = chunk.labels.len();
        self.events_read = chunk.events.len();
    }
}

/// Hashes every entity's world matrix. The hash is a sum, so order does not count and only changed entities are
/// visited.
#[derive(Default)]
struct TransformHasher {
    changes: Bookmark,
    edits: Bookmark,
    hashes: SecondaryMap<EntityKey, u32>,
    sum: u32,
}

fn hash_of_matrix(world: &World, key: EntityKey) -> u32 {
    world.matrix(key).to_cols_array().into_iter().map(f32::to_bits).fold(0, mix)
}

impl TransformHasher {
    fn hash(&mut self, world: &World) -> u32 {
        let Some((edited, changed)) = world.edits_since(&mut self.edits).zip(world.changes_since(&mut self.changes))
        else {
            self.hashes.clear();
            self.sum = 0;
            for key in world.all() {
                self.enrol(world, key);
            }
            return self.sum;
        };
        for &key in edited {
            self.enrol(world, key);
        }
        for &key in changed {
            if let Some(hash) = self.hashes.get_mut(key) {
                let new = hash_of_matrix(world, key);
                self.sum = self.sum.wrapping_sub(std::mem::replace(hash, new)).wrapping_add(new);
            }
        }
        self.sum
    }

    /// Counts an entity from now on, or no longer.
    fn enrol(&mut self, world: &World, key: EntityKey) {
        self.sum = self.sum.wrapping_sub(self.hashes.remove(key).unwrap_or(0));
        if !world.is_destroyed(key) && world.depth(key) > 0 {
            let hash = hash_of_matrix(world, key);
            self.hashes.insert(key, hash);
            self.sum = self.sum.wrapping_add(hash);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::random_changes::after_each_round;

    #[test]
    fn following_the_journal_gives_the_hash_that_starting_afresh_does() {
        for seed in 0..4 {
            let mut hasher = TransformHasher::default();
            after_each_round(seed, |world, round| {
                assert_eq!(hasher.hash(world), TransformHasher::default().hash(world), "round {round}");
            });
        }
    }
}
