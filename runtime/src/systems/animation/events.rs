//! Which event keys a playhead passes in one frame.

use crate::assets::clip::ClipFile;
use crate::systems::TIME_TOLERANCE;

/// A clip that loops more often than this in one frame runs its events only this many times.
const MAX_LAPS: f64 = 16.0;

/// A playhead's way through a clip in one frame.
pub(super) struct Sweep {
    pub from: f64,
    pub to: f64,
    /// How far it went, counting every loop.
    pub travelled: f64,
    pub is_backwards: bool,
    pub is_looping: bool,
    /// Whether a key that it begins on counts.
    pub is_fresh: bool,
}

/// The indices of the keys, in the order in which they are passed.
pub(super) fn passed(file: &ClipFile, length: f64, sweep: Sweep) -> Vec<usize> {
    let Sweep { from, to, travelled, is_backwards, is_looping, is_fresh } = sweep;
    let laps =
        if is_looping && length > 0.0 { ((from + travelled - to) / length).round().abs().min(MAX_LAPS) } else { 0.0 };
    // Backwards is forwards, with each time measured from the end.
    let along = |time: f64| if is_backwards { length - time } else { time };
    let mut order: Vec<usize> = (0..file.clip.events.len()).collect();
    if is_backwards {
        order.reverse();
    }
    let mut passed = Vec::new();
    for lap in 0..=laps as u32 {
        let after = match lap {
            0 if is_fresh => along(from) - TIME_TOLERANCE,
            0 => along(from) + TIME_TOLERANCE,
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
