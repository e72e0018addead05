//! The arrows of the graph.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

/// The line of one transition on the screen.
pub(super) struct Edge {
    points: Vec<Pos2>,
}

/// Where a line from a point inside a rectangle leaves it.
fn exit(rect: Rect, from: Pos2, way: Vec2) -> Pos2 {
    let reach = |axis: usize| {
        let side = if way[axis] > 0.0 { rect.max[axis] } else { rect.min[axis] };
        if way[axis] == 0.0 { f32::INFINITY } else { (side - from[axis]) / way[axis] }
    };
    from + way * reach(0).min(reach(1)).max(0.0)
}

impl Edge {
    /// Each arrow keeps to its right, so that one that comes back has room. `nth` counts those that go the same way.
    pub fn between(from: Rect, to: Rect, nth: usize, zoom: f32) -> Self {
        let way = (to.center() - from.center()).normalized();
        if way == Vec2::ZERO {
            return Self::round(from, nth, zoom);
        }
        let aside = -way.rot90() * (7.0 + 9.0 * nth as f32) * zoom;
        let gap = 2.0 * zoom;
        let start = exit(from.expand(gap), from.center() + aside, way);
        Self { points: vec![start, exit(to.expand(gap), to.center() + aside, -way)] }
    }

    /// From a state to itself.
    fn round(node: Rect, nth: usize, zoom: f32) -> Self {
        let radius = (16.0 + 7.0 * nth as f32) * zoom;
        let at = |step: i32| {
            let angle = std::f32::consts::PI * (1.0 + step as f32 / 16.0);
            node.center_top() + vec2(0.0, -2.0 * zoom) + Vec2::angled(angle) * vec2(radius, radius * 1.3)
        };
        Self { points: (0..=16).map(at).collect() }
    }

    pub fn towards(from: Rect, point: Pos2) -> Self {
        Self { points: vec![exit(from, from.center(), (point - from.center()).normalized()), point] }
    }

    pub fn middle(&self) -> Pos2 {
        self.points[(self.points.len() - 1) / 2].lerp(self.points[self.points.len() / 2], 0.5)
    }

    pub fn distance_to(&self, point: Pos2) -> f32 {
        let to_segment = |ends: &[Pos2]| {
            let along = ends[1] - ends[0];
            let share = ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            point.distance(ends[0] + along * share)
        };
        self.points.windows(2).map(to_segment).fold(f32::INFINITY, f32::min)
    }

    pub fn paint(&self, painter: &Painter, color: Color32, width: f32, zoom: f32) {
        let [.., before, tip] = self.points[..] else { return };
        let way = (tip - before).normalized() * 9.0 * zoom.max(0.6);
        if !way.is_finite() || !tip.is_finite() {
            return;
        }
        let mut line = self.points.clone();
        line.pop();
        line.push(if self.points.len() == 2 { tip - way * 0.8 } else { before });
        painter.add(Shape::line(line, Stroke::new(width, color)));
        let wing = way.rot90() * 0.45;
        painter.add(Shape::convex_polygon(vec![tip, tip - way - wing, tip - way + wing], color, Stroke::NONE));
    }
}
