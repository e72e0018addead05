//! A clip's file: tracks of keys, each for one field.

mod curve;

pub use curve::{Curve, Form};

use super::cache::Loader;
use super::{Assets, unusable};
use crate::base::{Error, Problem, Result, Source};
use crate::components::Action;
use crate::files::ron::outline::Node;
use crate::files::ron::write::Writer;
use crate::files::ron::{comment_lines, read_record};
use crate::schema::{EntityRef, FieldType, Record, Value, asset, record, variants};
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

/// The latest time that a key may have, in seconds: one day.
pub const MAX_TIME: f64 = 86_400.0;

variants! {
    /// How a value goes from one key to the next.
    Ease {
        /// It stays, and jumps at the next key.
        Step,
        Linear,
        /// It passes through the keys without a corner, and never beyond them.
        Smooth,
        EaseIn,
        EaseOut,
        EaseInOut,
        /// It draws back before it sets out.
        Anticipate,
        /// It goes past the next key, and comes back.
        Overshoot,
        Bounce,
        /// It follows the key's handles.
        Bezier,
    }
}

record! {
    /// The two control points of a Bézier curve from one key to the next.
    Handles {
        /// How far the first handle reaches forward, as a share of the time between the keys.
        out_time: f64 = 1.0 / 3.0, range(0.0, 1.0);
        /// How far the first handle is above this key's value.
        out_value: f64 = 0.0;
        /// How far the second handle reaches back, as a share of the time between the keys.
        in_time: f64 = 1.0 / 3.0, range(0.0, 1.0);
        /// How far the second handle is above the next key's value.
        in_value: f64 = 0.0;
    }
}

record! {
    /// A field's value at one moment.
    Key {
        /// The time in seconds.
        time: f64 = 0.0, range(0.0, MAX_TIME);
        /// The value, written as in a scene.
        value: Value = Value::None;
        /// How the value goes on to the next key.
        ease: Ease = Ease::Linear;
        /// For a Bézier key, the handles of each number in the value.
        handles: Vec<Handles> = Vec::new();
    }
}

record! {
    /// The keys of one field.
    Track {
        /// The path of names from the Animator's entity down to the one that is animated. Empty is the entity itself.
        target: String = String::new();
        /// The kind of component, or a script's path. Empty is the entity's own fields.
        component: String = String::new();
        /// Which of several such components is meant, from 1.
        nth: u32 = 1, at_least(1.0);
        /// The field or the property. A dot leads to a part of it, as in `position.y`.
        field: String = String::new();
        /// Measures the Animator's own position, rotation or scale from where the entity starts.
        relative: bool = false;
        /// The keys, in order of time.
        keys: Vec<Key> = Vec::new();
    }
}

record! {
    /// Actions that run when the clip passes a moment.
    EventKey {
        /// The time in seconds.
        time: f64 = 0.0, range(0.0, MAX_TIME);
        /// What is done, in order. This entity is the one that has the Animator.
        actions: Vec<Action> = Vec::new();
    }
}

record! {
    /// What a clip's file holds.
    Clip {
        /// The name by which an Animator plays the clip. If it is empty, the file's name is used.
        name: String = String::new();
        /// The length in seconds. With 0, the clip ends at its last key.
        length: f64 = 0.0, range(0.0, MAX_TIME);
        /// A clip of the Animator's model or libraries. Whenever it plays, this file's event keys and tracks go along.
        model_clip: String = String::new();
        /// One for each animated field.
        tracks: Vec<Track> = Vec::new();
        /// The event keys, in order of time.
        events: Vec<EventKey> = Vec::new();
    }
}

impl Track {
    /// The track in words, such as `Lid › Light › color`.
    pub fn title(&self) -> String {
        let parts = [&*self.target, &self.component, &self.field];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" › ")
    }

    /// The index of the key that holds at a time. Before the first key, that is the first.
    pub fn key_at(&self, time: f64) -> usize {
        self.keys.partition_point(|key| key.time <= time).saturating_sub(1)
    }
}

impl Clip {
    /// Reads a clip's text, and puts its keys in order.
    pub fn parse(source: &Source) -> Result<Self, Problem> {
        let mut clip = Self::from_value(read_record(source, "Clip", Self::schema())?).unwrap_or_default();
        for track in &mut clip.tracks {
            track.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        clip.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(clip)
    }

    /// The text of the clip's file, with one key a line. The comments in `old`, its previous text, are kept at the top.
    pub fn to_ron(&self, old: &str) -> String {
        let text = Writer::default().file("Clip", |out| {
            let model_clip = self.model_clip.clone();
            let head = Self { name: self.name.clone(), length: self.length, model_clip, ..Self::default() };
            out.fields(Self::schema(), &head.values(), false);
            out.list("tracks", &self.tracks, |out, track| {
                out.block("(", "),", |out| out.fields(Track::schema(), &track.values(), false));
            });
            let tail = Self { events: self.events.clone(), ..Self::default() };
            out.fields(Self::schema(), &tail.values(), false);
        });
        comment_lines(old) + &text
    }

    pub fn last_key_time(&self) -> f64 {
        let keys = self.tracks.iter().filter_map(|track| track.keys.last()).map(|key| key.time);
        keys.chain(self.events.last().map(|event| event.time)).fold(0.0, f64::max)
    }

    /// The names by which its tracks, keys and actions mean entities.
    pub fn targets(&self) -> BTreeSet<String> {
        let mut names: BTreeSet<String> = self.tracks.iter().map(|track| track.target.clone()).collect();
        let mut note = |value: &Value| {
            if let Value::Entity(EntityRef::Address(name)) = value {
                names.insert(name.to_string());
            }
        };
        for key in self.tracks.iter().flat_map(|track| &track.keys) {
            key.value.visit(&mut note);
        }
        self.events.to_value().visit(&mut note);
        names
    }
}

/// A clip as it is played.
pub struct ClipFile {
    /// It is empty if the file cannot be read or parsed.
    pub clip: Clip,
    pub name: String,
    /// In seconds.
    pub length: f64,
    /// For each track, its curve, unless its keys are not all numbers, vectors or colours.
    pub curves: Vec<Option<Curve>>,
    pub source: Arc<Source>,
    /// Why the file is unusable.
    pub problem: Option<Problem>,
    /// Where each track begins in the text. It is found when it is first needed.
    track_offsets: OnceLock<Vec<usize>>,
}

impl ClipFile {
    pub(super) fn load(loader: &Loader, path: &str) -> Arc<Self> {
        Arc::new(Self::parse(path, loader.read_text(path)))
    }

    fn parse(path: &str, text: Result<String>) -> Self {
        let source = Source::new(path, text.as_deref().unwrap_or_default());
        let parsed = match &text {
            Ok(_) => Clip::parse(&source),
            Err(error) => Err(unusable(path, "this clip does not play", error)),
        };
        let problem = parsed.as_ref().err().cloned();
        let clip = parsed.unwrap_or_default();
        let file_name = path.rsplit('/').next().unwrap_or_default();
        let name = if clip.name.is_empty() { file_name.split('.').next().unwrap_or_default() } else { &clip.name };
        Self {
            name: name.to_owned(),
            length: if clip.length > 0.0 { clip.length } else { clip.last_key_time() },
            curves: clip.tracks.iter().map(|track| Curve::of(&track.keys)).collect(),
            clip,
            source,
            problem,
            track_offsets: OnceLock::new(),
        }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// A warning at one of the tracks.
    pub fn track_problem(&self, track: usize, error: &Error) -> Problem {
        self.track_error(track, error).into_warning()
    }

    pub fn track_error(&self, track: usize, error: &Error) -> Problem {
        let offsets = self.track_offsets.get_or_init(|| {
            let file = Node::of_file(&self.source.text);
            file.field("tracks").iter().flat_map(|tracks| &tracks.children).map(|track| track.start).collect()
        });
        self.source.problem(error.code(), offsets.get(track).copied().unwrap_or(0), error)
    }

    /// An error at one of the event keys.
    pub fn event_error(&self, event: usize, error: &Error) -> Problem {
        let file = Node::of_file(&self.source.text);
        let node = file.field("events").and_then(|events| events.children.get(event));
        self.source.problem(error.code(), node.map_or(0, |node| node.start), error)
    }

    /// The `file:line` of a track.
    pub fn site_of(&self, track: usize) -> String {
        format!("{}:{}", self.path(), self.track_problem(track, &Error::new("")).line.unwrap_or(1))
    }
}

impl Assets {
    /// Uses this text in place of a clip's file, until the file changes.
    pub fn provide_clip(&self, path: &str, text: String) {
        self.provide::<asset::Clip>(path, |_| Arc::new(ClipFile::parse(path, Ok(text))));
    }
}
