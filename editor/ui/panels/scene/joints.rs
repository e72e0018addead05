//! Draws joints: the anchor, the axis, the limits and the motor.

use super::overlay::Overlay;
use crate::ui::kit::theme;
use crate::ui::kit::wireframe::{Lines, arc, cuboid, round};
use cuelight_runtime::components::{Joint, JointKind, Motor};
use cuelight_runtime::glam::{Affine3A, Quat, Vec3};
use cuelight_runtime::schema::EntityRef;
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::{self, Color32};
use std::f32::consts::TAU;

/// The radius of a hinge's dial on screen, in points. The other marks are sized by it.
const RADIUS: f32 = 42.0;
const SPRING_COILS: usize = 8;

/// An anchor in the world, and the rotation that turns X to the joint's axis.
type Frame = (Vec3, Quat);

fn connected(world: &World, joint: &Joint) -> Option<EntityKey> {
    match joint.connected.as_ref()? {
        EntityRef::Live(key) => world.get(*key).map(|_| *key),
        EntityRef::Address(id) => world.by_id(id),
    }
}

/// Two barbs at `tip`, for an arrow that points along `along`.
fn arrowhead(tip: Vec3, along: Vec3, across: Vec3) -> Vec<Vec3> {
    vec![tip - along + across * 0.6, tip, tip - along - across * 0.6]
}

fn coil(from: Vec3, to: Vec3, radius: f32) -> Vec<Vec3> {
    let (x, y) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
    let steps = SPRING_COILS * 12;
    let turns = (0..=steps).map(|step| {
        let part = step as f32 / steps as f32;
        let (sin, cos) = (part * SPRING_COILS as f32 * TAU).sin_cos();
        from.lerp(to, 0.15 + part * 0.7) + (x * cos + y * sin) * radius
    });
    std::iter::once(from).chain(turns).chain([to]).collect()
}

/// One joint that is being drawn.
struct Drawing<'a> {
    overlay: &'a Overlay<'a>,
    joint: &'a Joint,
    own: Frame,
    /// Where `own` would be in the rest pose.
    rest: Frame,
    /// How many metres [`RADIUS`] is at the anchor.
    size: f32,
    color: Color32,
}

impl Drawing<'_> {
    fn lines(&self, lines: Lines, (anchor, rotation): Frame, color: Color32) {
        self.overlay.bold_lines(lines, Affine3A::from_rotation_translation(rotation, anchor), color);
    }

    /// A dial whose hand points at the body, over the sector that the limits allow.
    fn hinge(&self, body: Vec3) {
        let (anchor, rotation) = self.own;
        let to_body = (rotation.inverse() * (body - anchor)).with_x(0.0);
        let hand = if to_body.length() > 1e-3 { to_body.normalize() } else { Vec3::Y } * self.size;
        let spoke = |angle: f32| Quat::from_rotation_x(angle) * hand;
        let axis = Vec3::X * self.size * 1.3;
        let dial = arc(Vec3::ZERO, hand, spoke(TAU / 4.0), TAU);
        self.lines(vec![vec![-axis, axis], vec![Vec3::ZERO, hand * 1.15]], self.own, self.color);
        match self.joint.range() {
            Some([min, max]) => {
                let rim = arc(Vec3::ZERO, spoke(min), spoke(min + TAU / 4.0), max - min);
                self.sector(&rim);
                self.lines(vec![dial], self.own, self.color.gamma_multiply(0.25));
                self.lines(vec![rim, vec![spoke(min), Vec3::ZERO, spoke(max)]], self.rest, self.color);
            }
            None => self.lines(vec![dial], self.own, self.color),
        }
        match self.joint.motor {
            Motor::Speed { speed, .. } if speed != 0.0 => {
                let ahead = (speed as f32).signum() * TAU / 4.0;
                let sweep = arc(Vec3::ZERO, hand * 1.15, spoke(ahead) * 1.15, TAU / 4.0);
                let head = arrowhead(spoke(ahead) * 1.15, hand * -0.2, spoke(ahead) * 0.2);
                self.lines(vec![sweep, head], self.own, theme::MOTOR);
            }
            Motor::Target { target, .. } => {
                let toward = spoke(target.to_radians() as f32);
                let head = arrowhead(toward, toward * -0.25, Vec3::X.cross(toward) * 0.25);
                self.lines(vec![head], self.rest, theme::MOTOR);
            }
            _ => {}
        }
    }

    fn sector(&self, rim: &[Vec3]) {
        let (anchor, rotation) = self.rest;
        let points = std::iter::once(&Vec3::ZERO).chain(rim);
        let points = points.map(|&point| self.overlay.projector.project(anchor + rotation * point));
        let Some(points) = points.collect::<Option<Vec<_>>>() else { return };
        let mut fan = egui::Mesh::default();
        for &point in &points {
            fan.colored_vertex(point, self.color.gamma_multiply(0.22));
        }
        for index in 2..points.len() as u32 {
            fan.add_triangle(0, index - 1, index);
        }
        self.overlay.painter.add(fan);
    }

    /// A rail with a stop at each limit, or with an arrow each way if there are none.
    fn slider(&self) {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * self.size * 0.2);
        self.lines(cuboid((x + (y + z) * 0.6).abs()), self.own, self.color);
        match self.joint.range() {
            Some(limits) => {
                let [min, max] = limits.map(|limit| Vec3::X * limit);
                self.lines(vec![vec![min, max], arc(min, y, z, TAU), arc(max, y, z, TAU)], self.rest, self.color);
            }
            None => {
                let end = x * 8.0;
                self.lines(vec![vec![-end, end], arrowhead(end, x, y), arrowhead(-end, -x, y)], self.own, self.color);
            }
        }
        match self.joint.motor {
            Motor::Speed { speed, .. } if speed != 0.0 => {
                let ahead = x * (speed as f32).signum();
                self.lines(
                    vec![arrowhead(ahead * 4.0, ahead, y), arrowhead(ahead * 4.0, ahead, z)],
                    self.own,
                    theme::MOTOR,
                );
            }
            Motor::Target { target, .. } => {
                let at = Vec3::X * target as f32;
                self.lines(vec![vec![at - y, at + y], vec![at - z, at + z]], self.rest, theme::MOTOR);
            }
            _ => {}
        }
    }
}

/// Draws an entity's joints. `rest_of` gives the rest pose of the component at an index, if a running game has one.
pub(super) fn paint(overlay: &Overlay, key: EntityKey, rest_of: impl Fn(usize) -> Option<Frame>, opacity: f32) {
    let Overlay { world, projector, painter, .. } = *overlay;
    for (component, joint) in world.in_effect::<Joint>(key) {
        let own = joint.frame(world, key);
        let anchor = own.0;
        let other = connected(world, joint).map(|other| world.world_position(other));
        let is_spring = matches!(joint.kind, JointKind::Spring { .. });
        let unplayed = if is_spring { (other.unwrap_or(anchor), own.1) } else { own };
        let index = world[key].components().iter().position(|&it| it == component);
        let rest = index.and_then(&rest_of).unwrap_or(unplayed);
        let size = projector.metres_per_point(anchor) * RADIUS;
        let color = theme::JOINT.gamma_multiply(opacity);
        let drawing = Drawing { overlay, joint, own, rest, size, color };

        let body = world.world_position(key);
        let ties = [Some(body), other.filter(|end| *end != rest.0)].into_iter().flatten();
        for ends in ties.filter_map(|end| projector.project_segment(anchor, end)) {
            // Dashing a line that runs far out of the view would make a great many shapes.
            let end = ends[0] + (ends[1] - ends[0]).normalized() * ends[0].distance(ends[1]).min(2000.0);
            painter.extend(egui::Shape::dashed_line(&[ends[0], end], (1.0, color), 4.0, 4.0));
        }
        match joint.kind {
            JointKind::Fixed => drawing.lines(cuboid(Vec3::splat(size * 0.25)), own, color),
            JointKind::Ball => drawing.lines(round(size * 0.4, 0.0, true), own, color),
            JointKind::Hinge { .. } => drawing.hinge(body),
            JointKind::Slider { .. } => drawing.slider(),
            JointKind::Spring { .. } => {
                overlay.bold_lines(vec![coil(anchor, rest.0, size * 0.2)], Affine3A::IDENTITY, color)
            }
        }
        if let Some(point) = projector.project(anchor) {
            painter.circle(point, 3.5, color, (1.0, theme::PANEL));
        }
    }
}
