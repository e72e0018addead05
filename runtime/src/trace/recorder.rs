use super::{Action, Cause, Chunk, Event, Label, NOBODY, Note, Seq, Verb};
use crate::replay::CallHasher;
use rustc_hash::FxHashMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::sync::Arc;

/// Writes the log. With nobody to read it, it keeps nothing.
#[derive(Default)]
pub(crate) struct Recorder {
    on: bool,
    chunk: Chunk,
    labels: FxHashMap<Arc<str>, Label>,
    actions: u32,
    notes: u32,
    next_seq: Seq,
    hasher: Option<CallHasher>,
}

impl Recorder {
    pub fn new(on: bool, hashes: bool) -> Self {
        Self { on, hasher: hashes.then(CallHasher::default), ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.on
    }

    pub fn take(&mut self) -> Chunk {
        self.hasher.iter_mut().for_each(|hasher| hasher.read(&self.chunk, true));
        std::mem::take(&mut self.chunk)
    }

    /// A hash of the callbacks since the last one.
    pub fn take_hash(&mut self) -> Option<u32> {
        let hasher = self.hasher.as_mut()?;
        hasher.read(&self.chunk, false);
        Some(hasher.take())
    }

    /// The number of the latest callback.
    pub fn last_seq(&self) -> Option<Seq> {
        self.next_seq.checked_sub(1)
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
        self.labels.get(text).copied().unwrap_or_else(|| {
            let (label, text) = (self.labels.len() as Label, Arc::<str>::from(text));
            self.labels.insert(text.clone(), label);
            self.chunk.labels.push(text);
            label
        })
    }

    pub fn action(&mut self, verb: Verb, subject: u32, site: Label, by: Option<Seq>, in_task: bool) -> Cause {
        let by = by.and_then(|seq| NonZeroU64::new(seq + 1));
        self.chunk.actions.push(Action { verb, subject, site, in_task, by });
        self.actions += 1;
        NonZeroU32::new(self.actions)
    }

    pub fn note(&mut self, note: Note) {
        if self.on {
            self.chunk.notes.push(note);
            self.chunk.events.push(Event::Note(self.notes));
            self.notes += 1;
        }
    }
}
