//! Getting a capsule out of what has moved into it, or what it was put or has grown into.
//!
//! A floor lifts the capsule whatever is above. Everything else pushes it only as far as it can slide, so nothing can
//! press it through a floor or a wall: with no room, it stays where it is.

use super::convex::{Capsule, SLOP, Separation, TINY};
use super::surroundings::Piece;
use super::walker::{CATCH, Walker};
use glam::DVec3;

/// A gap below this is an overlap. Sweeps alone never make one.
const OVERLAP: f64 = -2.0 * SLOP;
const MAX_ROUNDS: usize = 8;
/// How many of the deepest overlaps are tried in a round.
const MAX_PUSHES: usize = 4;
/// A floor lifts a capsule by at most this fraction of its height.
const MAX_SUNK: f64 = 0.75;

/// How far a capsule must rise to stand on a piece that it overlaps, if the piece can be its floor.
fn rise_onto(piece: &Piece, separation: &Separation, capsule: &Capsule, min_normal_y: f64) -> Option<f64> {
    let can_be_floor = if separation.is_deep {
        !piece.source.is_loose && !piece.source.is_round
    } else {
        separation.normal.y >= min_normal_y.max(0.5)
    };
    let reach = MAX_SUNK * 2.0 * capsule.half_height();
    let above = capsule.moved(DVec3::Y * reach);
    if !can_be_floor || piece.shape.separation(&above).gap < 0.0 {
        return None;
    }
    let (fraction, _) = piece.shape.sweep(&above, DVec3::NEG_Y * reach)?;
    Some(reach * (1.0 - fraction))
}

impl Walker<'_> {
    pub fn leave_overlaps(&mut self) {
        for _ in 0..MAX_ROUNDS {
            if self.surroundings.within(self.capsule, OVERLAP).next().is_none() || !self.ease_overlaps() {
                return;
            }
        }
    }

    /// Gets out of one overlap, or partly. Returns whether the capsule moved.
    fn ease_overlaps(&mut self) -> bool {
        let capsule = self.capsule;
        let min_normal_y = self.limits.min_normal_y;
        let is_underfoot = |it: &Separation| it.gap > OVERLAP && it.normal.y >= min_normal_y;
        let is_standing = self.surroundings.within(capsule, CATCH).any(|(_, it)| is_underfoot(&it));
        let mut least_rise = f64::INFINITY;
        let mut pushes = Vec::new();
        for (piece, separation) in self.surroundings.within(capsule, OVERLAP) {
            // A character that stands up under a thin roof must not come out on top of it.
            let is_roof = is_standing && piece.shape.separation(&capsule.lower_ball()).gap > 0.0;
            if !is_roof && let Some(rise) = rise_onto(piece, &separation, &capsule, min_normal_y) {
                least_rise = least_rise.min(rise);
            }
            // rapier moves a dynamic body out of the character's way.
            let is_ignored = piece.source.is_loose || is_roof && separation.normal.y > 0.5;
            if !is_ignored {
                pushes.push(separation);
            }
        }
        if least_rise.is_finite() {
            self.capsule.center.y += least_rise;
            self.path.push(self.capsule.center);
        } else {
            pushes.sort_by(|a, b| a.gap.total_cmp(&b.gap));
            for push in pushes.iter().take(MAX_PUSHES) {
                self.slide(push.normal * -push.gap, |_, _| None);
                if self.capsule.center.distance(capsule.center) > SLOP {
                    break;
                }
            }
        }
        let shift = self.capsule.center - capsule.center;
        if let Some(ground) = &mut self.ground {
            ground.point += shift;
        }
        shift.length() > TINY
    }
}
