//! A few bytes that stand for a frame. The arithmetic is part of the recording format, and must never change.

use crate::game::Engine;
use crate::trace::{Chunk, Event, Lists};
use serde::{Deserialize, Serialize};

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

impl Engine {
    /// Of all that has happened since the last one, if the setup asked for checksums.
    pub(super) fn checksum(&self) -> Option<Checksum> {
        let (callbacks, world) = (self.recorder().take_hash()?, self.world());
        // A sum, so that the order of entities does not count.
        let placed = |key| world.matrix(key).to_cols_array().into_iter().map(f32::to_bits).fold(0, mix);
        let transforms = world.all().map(placed).fold(0, u32::wrapping_add);
        Some(Checksum {
            callbacks: fold(callbacks),
            random: fold(self.random_mark.get()),
            transforms: fold(transforms),
        })
    }
}
