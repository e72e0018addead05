//! A run's log, and the ways of reading it. A moment in the log is the index of an event.

mod explain;
pub mod export;
mod filter;
mod frame;
mod lanes;

pub use explain::{Explanation, Link};
pub use filter::Filter;
pub use frame::{FrameReader, FrameView, Span, SpanId, SpanKind};
pub use lanes::{Lane, LaneRow, Lanes, ListRow, MAX_MEMBERS_SHOWN};

use cuelight_runtime::schema::Id;
use cuelight_runtime::trace::{Chunk, Event, Label, Life, Lists, NOBODY, Names, Note, NoteKind, PackedLists, Seq};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ffi::OsStr;
use std::path::Path;

/// The lists of scripts that each pass calls are copied at least once in this many events.
const MAX_EVENTS_BETWEEN_COPIES: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct FrameRow {
    pub first_event: u32,
    pub first_seq: Seq,
    pub dt: f32,
    pub total: f32,
}

#[derive(Clone, Default)]
pub struct Log {
    pub events: Vec<Event>,
    pub names: Names,
    pub notes: Vec<Note>,
    /// The event of each note.
    note_events: Vec<u32>,
    /// By frame number.
    pub frames: Vec<FrameRow>,
    /// How many callbacks have been called.
    pub calls: Seq,
    /// The events of warnings and errors.
    pub problems: Vec<u32>,
    /// For each script, the events that changed its state. The first is its creation.
    lives: Vec<SmallVec<[u32; 6]>>,
    /// The id in its scene's file of each entity that has one.
    file_ids: FxHashMap<u32, Label>,
    /// The scripts that each pass calls, as of the last event.
    lists: Lists,
    /// The lists as they were before certain events. A frame is read from the copy before it.
    copies: Vec<(u32, PackedLists)>,
    edits_since_copy: usize,
}

impl Log {
    pub fn append(&mut self, chunk: Chunk) {
        self.names.labels.extend(chunk.labels);
        self.names.actions.extend(chunk.actions);
        self.notes.extend(chunk.notes);
        for event in chunk.events {
            let index = self.events.len() as u32;
            match event {
                Event::Frame { dt, total, .. } => {
                    self.frames.push(FrameRow { first_event: index, first_seq: self.calls, dt, total });
                    self.copy_lists_if_due(index);
                }
                Event::Script { .. } => self.lives.push(SmallVec::from_elem(index, 1)),
                Event::Life { script, .. } => {
                    if let Some(life) = self.lives.get_mut(script as usize) {
                        life.push(index);
                    }
                }
                Event::Note(number) => {
                    self.note_events.push(index);
                    if matches!(self.notes[number as usize].kind, NoteKind::Problem(_)) {
                        self.problems.push(index);
                    }
                }
                Event::FileId { entity, id } => _ = self.file_ids.insert(entity, id),
                Event::Join { .. } | Event::Leave { .. } => self.edits_since_copy += 1,
                _ => {}
            }
            self.names.follow(&event);
            self.lists.follow(&event);
            self.calls += event.call_count();
            self.events.push(event);
        }
    }

    /// A copy takes eight bytes for each stretch of consecutive scripts, so a larger one waits for more edits.
    fn copy_lists_if_due(&mut self, index: u32) {
        let (last, runs) = self.copies.last().map_or((0, 0), |(event, lists)| (*event, lists.run_count()));
        if self.edits_since_copy > (runs / 4).max(256) || (index - last) as usize > MAX_EVENTS_BETWEEN_COPIES {
            self.copies.push((index, self.lists.pack()));
            self.edits_since_copy = 0;
        }
    }

    pub fn frame_of(&self, event: u32) -> u32 {
        self.frames.partition_point(|frame| frame.first_event <= event).saturating_sub(1) as u32
    }

    pub fn frame_of_call(&self, seq: Seq) -> u32 {
        self.frames.partition_point(|frame| frame.first_seq <= seq).saturating_sub(1) as u32
    }

    pub fn events_of(&self, frame: u32) -> std::ops::Range<u32> {
        let start = |frame: u32| self.frames.get(frame as usize).map_or(self.events.len() as u32, |it| it.first_event);
        start(frame)..start(frame + 1)
    }

    /// An event's time in frames, with each frame's events spread evenly across it.
    pub fn time_of(&self, event: u32) -> f64 {
        let frame = self.frame_of(event);
        let events = self.events_of(frame);
        f64::from(frame) + (f64::from(event.saturating_sub(events.start)) + 0.5) / events.len().max(1) as f64
    }

    /// The first event at or after a time.
    pub fn event_at(&self, time: f64) -> u32 {
        let events = self.events_of(time.clamp(0.0, 4e9) as u32);
        let time = time.max(0.0);
        events.start + (time.fract() * events.len() as f64 - 0.5).ceil().max(0.0) as u32
    }

    /// The events at which a script's life changed, in order.
    pub fn life_of(&self, script: u32) -> &[u32] {
        self.lives.get(script as usize).map_or(&[], |events| events)
    }

    /// The state that one of the events of [`Self::life_of`] left its script in.
    pub fn life_after(&self, life_event: u32) -> Life {
        if let Event::Life { life, .. } = self.events[life_event as usize] { life } else { Life::Created }
    }

    /// The entity's id in the Hierarchy.
    pub fn id_of(&self, entity: u32) -> Id {
        self.file_ids.get(&entity).map_or_else(|| format!("#{entity}").into(), |&label| self.names.label(label).into())
    }

    /// The latest entity that has had this id in the Hierarchy.
    pub fn entity_with(&self, id: &str) -> Option<u32> {
        let from_file =
            || self.file_ids.iter().filter(|(_, label)| self.names.label(**label) == id).map(|it| *it.0).max();
        id.strip_prefix('#').and_then(|serial| serial.parse().ok()).or_else(from_file)
    }

    /// The script that an event is about.
    pub fn script_of(&self, event: u32) -> u32 {
        match self.events[event as usize] {
            Event::Call { script, .. } | Event::Code { script, .. } => script,
            Event::Note(index) => self.notes[index as usize].script,
            _ => NOBODY,
        }
    }
}

/// Drops the folders from a place such as `scripts/coin.luau:12`.
pub fn short_place(place: &str) -> &str {
    Path::new(place).file_name().and_then(OsStr::to_str).unwrap_or(place)
}
