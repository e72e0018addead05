//! Which event keys a playhead passes in one frame.

use super::Playhead;
use crate::assets::clip::ClipFile;
use crate::systems::TIME_TOLERANCE;

/// A clip that loops more often than this in one frame runs its events only this many times.
const MAX_LAPS: f64 = 16.0;

/// The indices of the keys, in the order in which they are passed. `is_fresh` counts one that the playhead begins on.
pub(super) fn passed(file: &ClipFile, from: Playhead, to: f64, delta: f64, is_fresh: bool) -> Vec<usize> {
    let length = file.length;
    let travelled = from.time + delta * from.speed;
    let laps = if from.looping && length > 0.0 { ((travelled - to) / length).round().abs().min(MAX_LAPS) } else { 0.0 };
    // Backwards is forwards, with each time measured from the end.
    let is_backwards = from.speed < 0.0;
    let along = |time: f64| if is_backwards { length - time } else { time };
    let mut order: Vec<usize> = (0..file.clip.events.len()).collect();
    if is_backwards {
        order.reverse();
    }
    let mut passed = Vec::new();
    for lap in 0..=laps as u32 {
        let after = match lap {
            0 if is_fresh => along(from.time) - TIME_TOLERANCE,
            0 => along(from.time) + TIME_TOLERANCE,
            _ => -TIME_TOLERANCE,
        };
        let until = TIME_TOLERANCE + if lap == laps as u32 { along(to) } else { length };
        let is_passed = |&index: &usize| {
            let time = along(file.clip.events[index].time);
            after < time && time <= until
        };
        passed.extend(order.iter().copied().filter(is_passed));
    }
    passed
}
