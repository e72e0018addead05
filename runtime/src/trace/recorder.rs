//! Writes the log.

use super::checksum::Checksummer;
use super::{Action, Cause, Checksum, Chunk, Event, Label, NOBODY, Note, Seq, Verb};
use crate::world::World;
use rustc_hash::FxHashMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::sync::Arc;

/// What is doing something. The fields are those of [`Action`].
pub(crate) struct Doer {
    pub site: Label,
    pub call: Option<Seq>,
    pub in_task: bool,
    pub row: Option<u32>,
}

/// When it is off, it only counts callbacks.
#[derive(Default)]
pub(crate) struct Recorder {
    on: bool,
    chunk: Chunk,
    labels: FxHashMap<Arc<str>, Label>,
    actions: u32,
    notes: u32,
    next_seq: Seq,
    checksummer: Option<Checksummer>,
}

impl Recorder {
    pub fn new(on: bool, makes_checksums: bool) -> Self {
        Self { on, checksummer: makes_checksums.then(Checksummer::default), ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.on
    }

    /// What has been logged since the last call.
    pub fn take(&mut self) -> Chunk {
        if let Some(checksummer) = &mut self.checksummer {
            checksummer.finish_chunk(&self.chunk);
        }
        std::mem::take(&mut self.chunk)
    }

    /// Notes the random number that stands for the state of the scripts' generator in the next checksum.
    pub fn sample_random(&mut self, number: u32) {
        if let Some(checksummer) = &mut self.checksummer {
            checksummer.random_sample = number;
        }
    }

    /// The checksum of all that has happened since the last one, if this recorder makes them.
    pub fn take_checksum(&mut self, world: &World) -> Option<Checksum> {
        Some(self.checksummer.as_mut()?.take(&self.chunk, world))
    }

    /// The number of the latest callback.
    pub fn last_seq(&self) -> Option<Seq> {
        self.next_seq.checked_sub(1)
    }

    pub fn note_count(&self) -> u32 {
        self.notes
    }

    pub fn push(&mut self, event: Event) {
        self.next_seq += event.call_count();
        if self.on {
            self.chunk.events.push(event);
        }
    }

    pub fn label(&mut self, text: &str) -> Label {
        if !self.on {
            return NOBODY;
        }
        if let Some(&label) = self.labels.get(text) {
            return label;
        }
        let label = self.labels.len() as Label;
        let text = Arc::<str>::from(text);
        self.labels.insert(text.clone(), label);
        self.chunk.labels.push(text);
        label
    }

    pub fn action(&mut self, verb: Verb, subject: u32, doer: Doer) -> Cause {
        let Doer { site, call, in_task, row } = doer;
        let by = call.and_then(|seq| NonZeroU64::new(seq + 1));
        self.chunk.actions.push(Action { verb, subject, site, in_task, row, by });
        self.actions += 1;
        NonZeroU32::new(self.actions)
    }

    /// Returns the note's number, if the recorder is on.
    pub fn note(&mut self, note: Note) -> Option<u32> {
        if !self.on {
            return None;
        }
        self.chunk.notes.push(note);
        self.chunk.events.push(Event::Note(self.notes));
        self.notes += 1;
        Some(self.notes - 1)
    }
}
