//! The points that a Trail has left behind.

use crate::components::Trail;
use glam::Vec3;
use std::sync::Arc;

/// Past this, a trail loses its oldest points.
const MAX_POINTS: usize = 2_000;

/// Clones share their points until either changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrailPoints {
    /// Each point's time of birth and its place in the world. The oldest comes first, and may be past its lifetime.
    points: Arc<Vec<(f64, Vec3)>>,
    was_emitting: bool,
}

impl TrailPoints {
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn memory_size(&self) -> usize {
        size_of_val(&self.points[..])
    }

    pub(super) fn advance(&mut self, fields: &Trail, position: Vec3, time: f64) {
        let expired = self.points.partition_point(|(born, _)| time - born >= fields.lifetime);
        // A trail that starts again must not be joined to where it stopped.
        let has_restarted = fields.emitting && !self.was_emitting;
        self.was_emitting = fields.emitting;
        // One expired point is kept, so that the tail shrinks smoothly.
        let dropped =
            if expired == self.points.len() || has_restarted { self.points.len() } else { expired.saturating_sub(1) };
        let dropped = dropped.max((self.points.len() + 1).saturating_sub(MAX_POINTS));
        if dropped > 0 {
            Arc::make_mut(&mut self.points).drain(..dropped);
        }
        let has_moved = self.points.last().is_none_or(|(_, last)| last.distance(position) >= fields.spacing as f32);
        if fields.emitting && has_moved && position.is_finite() {
            Arc::make_mut(&mut self.points).push((time, position));
        }
    }

    /// The trail from its tail to `head`, where the entity is drawn. Each point has its age, from 1 down to 0.
    pub(super) fn path(&self, fields: &Trail, head: Vec3, time: f64) -> Vec<(Vec3, f32)> {
        let mut path: Vec<_> =
            self.points.iter().map(|&(born, at)| (at, ((time - born) / fields.lifetime) as f32)).collect();
        if fields.emitting && !path.is_empty() {
            // A body is drawn up to one physics step behind its last point.
            if let [.., (before, _), (last, _)] = path[..]
                && (head - last).dot(last - before) < 0.0
                && head.distance(last) <= last.distance(before)
            {
                path.pop();
            }
            path.push((head, 0.0));
        }
        if let [(tail, age), (next, next_age), ..] = &mut path[..]
            && *age > 1.0
        {
            *tail = next.lerp(*tail, ((1.0 - *next_age) / (*age - *next_age)).clamp(0.0, 1.0));
            *age = 1.0;
        }
        path
    }
}
