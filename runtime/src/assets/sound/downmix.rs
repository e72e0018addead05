//! Mixes any number of channels down to two.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;
use symphonia::core::audio::{Channels, Position};

/// How much of a speaker goes to the left and to the right.
fn gains_of(speaker: Position) -> [f32; 2] {
    use Position as P;
    let left = P::REAR_LEFT | P::SIDE_LEFT | P::FRONT_LEFT_CENTER | P::TOP_FRONT_LEFT | P::TOP_REAR_LEFT;
    let right = P::REAR_RIGHT | P::SIDE_RIGHT | P::FRONT_RIGHT_CENTER | P::TOP_FRONT_RIGHT | P::TOP_REAR_RIGHT;
    match speaker {
        P::FRONT_LEFT => [1.0, 0.0],
        P::FRONT_RIGHT => [0.0, 1.0],
        P::FRONT_CENTER => [HALF_POWER; 2],
        _ if left.contains(speaker) => [HALF_POWER, 0.0],
        _ if right.contains(speaker) => [0.0, HALF_POWER],
        _ => [0.5; 2],
    }
}

/// `planes` has the samples of each of `channels`.
pub(super) fn append(frames: &mut Vec<[f32; 2]>, planes: &[Vec<f32>], channels: &Channels) {
    let gains: Vec<[f32; 2]> = match (planes, channels) {
        ([mono], _) => return frames.extend(mono.iter().map(|&sample| [sample; 2])),
        ([left, right], _) => return frames.extend(left.iter().zip(right).map(|(&left, &right)| [left, right])),
        (_, Channels::Positioned(speakers)) => speakers.iter().map(gains_of).collect(),
        _ => vec![[0.5; 2]; planes.len()],
    };
    let start = frames.len();
    frames.resize(start + planes.first().map_or(0, Vec::len), [0.0; 2]);
    for (plane, [to_left, to_right]) in planes.iter().zip(gains) {
        for ([left, right], sample) in frames[start..].iter_mut().zip(plane) {
            *left += sample * to_left;
            *right += sample * to_right;
        }
    }
}

/// Turns the whole sound down if its channels have added up to more than full scale.
pub(super) fn prevent_clipping(frames: &mut [[f32; 2]]) {
    let samples = frames.as_flattened_mut();
    let peak = samples.iter().fold(1.0, |peak, sample| sample.abs().max(peak));
    for sample in samples {
        *sample /= peak;
    }
}
