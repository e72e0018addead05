//! A few bytes that stand for a frame. The arithmetic is part of the recording format, and must never change.

use crate::engine::Engine;
use crate::trace::{Chunk, Event, Lists};
use crate::world::{Bookmark, EntityKey, World};
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    /// Of names and not of numbers, so that adding an entity without scripts changes nothing.
    pub callbacks: [u8; 2],
    random: [u8; 2],
    transforms: [u8; 2],
}

impl Checksum {
    pub(super) fn difference(self, other: Self) -> Option<&'static str> {
        [
            (self.callbacks != other.callbacks, "the callbacks differ"),
            (self.random != other.random, "scripts drew other random numbers"),
            (self.transforms != other.transforms, "entities are in other places"),
        ]
        .into_iter()
        .find_map(|(differs, text)| differs.then_some(text))
    }
}

fn mix(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(13) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b1)
}

fn fold(hash: u32) -> [u8; 2] {
    ((hash ^ hash >> 16) as u16).to_le_bytes()
}

#[derive(Default)]
pub(crate) struct CallHasher {
    labels: Vec<u32>,
    paths: Vec<u32>,
    scripts: Vec<u32>,
    lists: Lists,
    /// How many labels and events of the open chunk have been read.
    read: (usize, usize),
    hash: u32,
}

impl CallHasher {
    /// Reads what is new in a chunk. After the chunk's `last` reading, the next is of another.
    pub fn read(&mut self, chunk: &Chunk, last: bool) {
        let of = |hashes: &[u32], index: u32| hashes.get(index as usize).copied().unwrap_or(0);
        self.labels.extend(chunk.labels[self.read.0..].iter().map(|text| crc32fast::hash(text.as_bytes())));
        for event in &chunk.events[self.read.1..] {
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
        self.read = if last { (0, 0) } else { (chunk.labels.len(), chunk.events.len()) };
    }

    pub fn take(&mut self) -> u32 {
        std::mem::take(&mut self.hash)
    }
}

/// A sum over the entities, so that their order does not count and only those that have changed are visited.
#[derive(Default)]
pub(crate) struct PlaceHasher {
    read: Bookmark,
    hashes: SecondaryMap<EntityKey, u32>,
    sum: u32,
}

impl PlaceHasher {
    pub fn hash(&mut self, world: &World) -> u32 {
        match world.changes_since(&mut self.read) {
            Some(changed) => changed.iter().for_each(|&key| self.update(world, key)),
            None => {
                (self.hashes, self.sum) = Default::default();
                world.all().for_each(|key| self.update(world, key));
            }
        }
        self.sum
    }

    fn update(&mut self, world: &World, key: EntityKey) {
        self.sum = self.sum.wrapping_sub(self.hashes.remove(key).unwrap_or(0));
        if !world.is_destroyed(key) && world.depth(key) > 0 {
            let hash = world.matrix(key).to_cols_array().into_iter().map(f32::to_bits).fold(0, mix);
            self.hashes.insert(key, hash);
            self.sum = self.sum.wrapping_add(hash);
        }
    }
}

impl Engine {
    /// Of all that has happened since the last one, if the setup asked for checksums.
    pub(super) fn checksum(&self) -> Option<Checksum> {
        let callbacks = self.recorder().take_hash()?;
        let transforms = self.place_hasher.borrow_mut().hash(&self.world());
        Some(Checksum {
            callbacks: fold(callbacks),
            random: fold(self.random_mark.get()),
            transforms: fold(transforms),
        })
    }
}
