//! Setting, moving, copying and deleting a clip's keys.

use cuelight_runtime::assets::clip::{Clip, Curve, Ease, EventKey, Form, Handles, Key, MAX_TIME, Track};
use cuelight_runtime::schema::Value;
use std::collections::BTreeSet;

/// A row of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lane {
    Events,
    Track(usize),
}

/// Names a key by its time, so that adding or removing others leaves it the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyRef {
    pub lane: Lane,
    time_bits: u64,
}

impl KeyRef {
    pub fn new(lane: Lane, time: f64) -> Self {
        Self { lane, time_bits: (time + 0.0).to_bits() }
    }

    pub fn time(self) -> f64 {
        f64::from_bits(self.time_bits)
    }
}

/// One Bézier handle of one of a key's numbers.
#[derive(Clone, Copy)]
pub struct HandleRef {
    pub track: usize,
    pub key: usize,
    pub channel: usize,
    /// Whether it leads out of the key, and not into it.
    pub is_out: bool,
}

pub type KeySelection = BTreeSet<KeyRef>;

/// A time as a file holds it. It is rounded down, so that a key on a frame is not reached a frame late.
pub fn tidy_time(time: f64) -> f64 {
    ((time * 1e4 + 1e-3).floor() / 1e4).clamp(0.0, MAX_TIME) + 0.0
}

fn is_same_field(a: &Track, b: &Track) -> bool {
    (&a.target, &a.component, a.nth, &a.field) == (&b.target, &b.component, b.nth, &b.field)
}

trait Timed: Clone {
    fn time(&self) -> f64;
    fn set_time(&mut self, time: f64);
}

impl Timed for Key {
    fn time(&self) -> f64 {
        self.time
    }
    fn set_time(&mut self, time: f64) {
        self.time = time;
    }
}

impl Timed for EventKey {
    fn time(&self) -> f64 {
        self.time
    }
    fn set_time(&mut self, time: f64) {
        self.time = time;
    }
}

/// Removes the selected keys of a lane, and returns them.
fn take<K: Timed>(keys: &mut Vec<K>, lane: Lane, selection: &KeySelection) -> Vec<K> {
    keys.extract_if(.., |key| selection.contains(&KeyRef::new(lane, key.time()))).collect()
}

/// Adds keys at new times, and selects them. Each replaces any that is at its time, including an earlier one of these.
fn put<K: Timed>(keys: &mut Vec<K>, lane: Lane, added: Vec<K>, when: impl Fn(f64) -> f64, selected: &mut KeySelection) {
    let mut placed: Vec<(f64, K)> = Vec::new();
    for mut key in added {
        let was = key.time();
        key.set_time(tidy_time(when(was)));
        // Two keys that shared a time make a jump, and stay together.
        while placed.last().is_some_and(|(other_was, other)| other.time() == key.time() && *other_was != was) {
            placed.pop();
        }
        selected.insert(KeyRef::new(lane, key.time()));
        placed.push((was, key));
    }
    take(keys, lane, selected);
    keys.extend(placed.into_iter().map(|(_, key)| key));
    keys.sort_by(|a, b| a.time().total_cmp(&b.time()));
}

/// The edits that the editor makes to a clip.
pub trait ClipEdits {
    fn all_keys(&self) -> impl Iterator<Item = KeyRef>;

    fn keys_of(&self, lane: Lane) -> Vec<KeyRef>;

    /// Gives the key at a time a value, or adds one there. A new key eases as the one before it does.
    fn set_key(&mut self, track: usize, time: f64, value: Value);

    /// Calls `edit` with each selected key of a track, and with that track's index.
    fn edit_keys(&mut self, selection: &KeySelection, edit: impl FnMut(usize, &mut Key));

    /// Choosing Bézier keeps each curve's shape, and gives it handles.
    fn set_ease(&mut self, selection: &KeySelection, ease: Ease);

    /// Puts one handle of a key at a time and a value. With `keeps_smooth`, a handle that was in line with it stays so.
    fn move_handle(&mut self, handle: HandleRef, to: (f64, f64), keeps_smooth: bool);

    /// Moves the selected keys to the times that `when` gives. Returns the new selection.
    fn retime(&mut self, selection: &KeySelection, when: impl Fn(f64) -> f64) -> KeySelection;

    /// A track that loses its last key goes too.
    fn delete(&mut self, selection: &KeySelection);

    /// A clip of the selected keys, in which the first is at 0.
    fn copy(&self, selection: &KeySelection) -> Clip;

    /// Adds another clip's keys from a time on, each to the track of its field. Returns the new selection.
    fn paste(&mut self, copied: Clip, time: f64) -> KeySelection;
}

impl ClipEdits for Clip {
    fn all_keys(&self) -> impl Iterator<Item = KeyRef> {
        let lanes = [Lane::Events].into_iter().chain((0..self.tracks.len()).map(Lane::Track));
        lanes.flat_map(|lane| self.keys_of(lane))
    }

    fn keys_of(&self, lane: Lane) -> Vec<KeyRef> {
        match lane {
            Lane::Events => self.events.iter().map(|key| KeyRef::new(lane, key.time)).collect(),
            Lane::Track(index) => self.tracks[index].keys.iter().map(|key| KeyRef::new(lane, key.time)).collect(),
        }
    }

    fn set_key(&mut self, track: usize, time: f64, value: Value) {
        let track = &mut self.tracks[track];
        let index = track.key_at(time);
        if let Some(key) = track.keys.get_mut(index)
            && key.time == time
        {
            key.value = value;
            return;
        }
        let ease = match track.keys.get(index) {
            Some(key) if key.ease != Ease::Bezier => key.ease,
            _ if Form::split(&value).is_some() && !matches!(value, Value::Text(_)) => Ease::Smooth,
            _ => Key::default().ease,
        };
        let after = track.keys.partition_point(|key| key.time <= time);
        track.keys.insert(after, Key { time, value, ease, handles: Vec::new() });
    }

    fn edit_keys(&mut self, selection: &KeySelection, mut edit: impl FnMut(usize, &mut Key)) {
        for (index, track) in self.tracks.iter_mut().enumerate() {
            for key in &mut track.keys {
                if selection.contains(&KeyRef::new(Lane::Track(index), key.time)) {
                    edit(index, key);
                }
            }
        }
    }

    fn set_ease(&mut self, selection: &KeySelection, ease: Ease) {
        for (index, track) in self.tracks.iter_mut().enumerate() {
            let Some(curve) = Curve::of(&track.keys) else { continue };
            for (place, key) in track.keys.iter_mut().enumerate() {
                if selection.contains(&KeyRef::new(Lane::Track(index), key.time)) {
                    let channels = if ease == Ease::Bezier { curve.form.width() } else { 0 };
                    key.handles =
                        (0..channels).map(|it| tidy_handles(curve.handles(place, it).unwrap_or_default())).collect();
                    key.ease = ease;
                }
            }
        }
    }

    fn move_handle(&mut self, handle: HandleRef, (time, value): (f64, f64), keeps_smooth: bool) {
        let HandleRef { track, key, channel, is_out } = handle;
        let keys = &mut self.tracks[track].keys;
        let Some(curve) = Curve::of(keys) else { return };
        // For one side of the key: its span, that span's signed length, and the handle's share of that and its rise.
        let side = |is_out: bool| {
            let span = if is_out { key } else { key.checked_sub(1)? };
            let it = curve.handles(span, channel)?;
            let length = keys[span + 1].time - keys[span].time;
            let side = if is_out {
                (span, length, it.out_time, it.out_value)
            } else {
                (span, -length, it.in_time, it.in_value)
            };
            (length > 0.0).then_some(side)
        };
        let Some((span, length, old_share, old_rise)) = side(is_out) else { return };
        let share = ((time - keys[key].time) / length).clamp(0.01, 1.0);
        let rise = value - curve.key(key)[channel];
        let mut moved = vec![(span, is_out, share, rise)];
        if keeps_smooth && let Some((span, other_length, other_share, other_rise)) = side(!is_out) {
            let reach = other_share * other_length;
            let old_slope = old_rise / (old_share * length);
            if (other_rise / reach - old_slope).abs() <= 0.01 * old_slope.abs() + 1e-3 {
                moved.push((span, !is_out, other_share, rise / (share * length) * reach));
            }
        }
        for (span, is_out, share, rise) in moved {
            let mut all = Vec::from_iter((0..curve.form.width()).map(|it| curve.handles(span, it).unwrap_or_default()));
            let rise = rise.clamp(f32::MIN.into(), f32::MAX.into());
            all[channel] = match is_out {
                true => Handles { out_time: share, out_value: rise, ..all[channel].clone() },
                false => Handles { in_time: share, in_value: rise, ..all[channel].clone() },
            };
            keys[span].ease = Ease::Bezier;
            keys[span].handles = all.into_iter().map(tidy_handles).collect();
        }
    }

    fn retime(&mut self, selection: &KeySelection, when: impl Fn(f64) -> f64) -> KeySelection {
        let mut moved = KeySelection::new();
        let events = take(&mut self.events, Lane::Events, selection);
        put(&mut self.events, Lane::Events, events, &when, &mut moved);
        for (index, track) in self.tracks.iter_mut().enumerate() {
            let keys = take(&mut track.keys, Lane::Track(index), selection);
            put(&mut track.keys, Lane::Track(index), keys, &when, &mut moved);
        }
        moved
    }

    fn delete(&mut self, selection: &KeySelection) {
        take(&mut self.events, Lane::Events, selection);
        let mut indices = 0usize..;
        self.tracks.retain_mut(|track| {
            let lane = Lane::Track(indices.next().unwrap_or_default());
            take(&mut track.keys, lane, selection).is_empty() || !track.keys.is_empty()
        });
    }

    fn copy(&self, selection: &KeySelection) -> Clip {
        let mut copied = Self { events: self.events.clone(), tracks: self.tracks.clone(), ..Self::default() };
        copied.delete(&self.all_keys().filter(|key| !selection.contains(key)).collect::<KeySelection>());
        copied.tracks.retain(|track| !track.keys.is_empty());
        let all: KeySelection = copied.all_keys().collect();
        let first = all.iter().map(|key| key.time()).fold(f64::INFINITY, f64::min);
        copied.retime(&all, |time| time - first);
        copied
    }

    fn paste(&mut self, copied: Clip, time: f64) -> KeySelection {
        let mut pasted = KeySelection::new();
        put(&mut self.events, Lane::Events, copied.events, |offset| time + offset, &mut pasted);
        for mut track in copied.tracks {
            let keys = std::mem::take(&mut track.keys);
            let index = self.tracks.iter().position(|own| is_same_field(own, &track)).unwrap_or_else(|| {
                self.tracks.push(track);
                self.tracks.len() - 1
            });
            put(&mut self.tracks[index].keys, Lane::Track(index), keys, |offset| time + offset, &mut pasted);
        }
        pasted
    }
}

/// Rounds away the noise of arithmetic, which would otherwise reach the file.
fn tidy_handles(handles: Handles) -> Handles {
    let tidy = |number: f64| if number == 1.0 / 3.0 { number } else { (number * 1e4).round() / 1e4 + 0.0 };
    Handles {
        out_time: tidy(handles.out_time),
        out_value: tidy(handles.out_value),
        in_time: tidy(handles.in_time),
        in_value: tidy(handles.in_value),
    }
}
