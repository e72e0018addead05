//! The surfaces and vertices under the pointer, and how things come to rest on them.

use super::Projector;
use super::gizmo_drag::snap;
use super::piece::{Footprint, Form, yaw_of};
use cuelight_runtime::components::Model;
use cuelight_runtime::draw::{DrawList, Hit};
use cuelight_runtime::glam::{Quat, Vec2, Vec3};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::{Pos2, vec2};

/// A height that is within this many metres of a floor's level is only a bump in that floor.
const BUMP: f32 = 0.1;
/// A wall that faces within this many degrees of one of its entity's axes is only uneven.
const UNEVEN: f32 = 20.0;
/// Without snapping, positions are rounded to this many metres.
const FINEST_STEP: f32 = 0.01;

/// A place on a surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub point: Vec3,
    /// The way that the surface faces around the point, whatever its bumps.
    pub normal: Vec3,
    /// The height of the floor without its bumps, if it is known.
    pub level: Option<f32>,
}

/// Where something's origin goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub position: Vec3,
    /// The degrees about Y that make it face out of a wall.
    pub yaw: Option<f32>,
}

fn around() -> impl Iterator<Item = Vec2> {
    (0..8).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_4))
}

/// What the view draws, to cast rays at.
#[derive(Clone, Copy)]
pub(super) struct Surfaces<'a> {
    pub world: &'a World,
    pub list: &'a DrawList,
    pub projector: Projector,
}

impl Surfaces<'_> {
    pub fn hit_at(&self, pointer: Pos2, may_hit: impl Fn(EntityKey) -> bool) -> Option<Hit> {
        let (origin, direction) = self.projector.ray(pointer);
        self.list.cast(origin, direction, may_hit)
    }

    /// Where the pointer is on a level plane, unless that is so near the horizon as to mean nothing.
    pub fn on_level(&self, pointer: Pos2, height: f32) -> Option<Vec3> {
        let (origin, direction) = self.projector.ray(pointer);
        let distance = (height - origin.y) / direction.y;
        let reach = origin.length() * 5.0 + 100.0;
        (0.0..reach).contains(&distance).then_some((origin + direction * distance).with_y(height))
    }

    /// The spot under the pointer on a mesh that `may_hit` allows, or else on the ground.
    pub fn spot_at(&self, pointer: Pos2, may_hit: impl Fn(EntityKey) -> bool) -> Option<Spot> {
        match self.hit_at(pointer, may_hit) {
            Some(hit) => Some(self.spot_of(&hit, self.projector.ray(pointer).1)),
            None => self.on_level(pointer, 0.0).map(Spot::on_ground),
        }
    }

    /// `direction` is that of the ray that made the hit.
    pub fn spot_of(&self, hit: &Hit, direction: Vec3) -> Spot {
        let (right, up) = direction.any_orthonormal_pair();
        let beside = |offset: Vec2| {
            let origin = hit.point + (right * offset.x + up * offset.y) * BUMP * 1.5 - direction;
            Some(self.list.cast(origin, direction, |key| key == hit.entity)?.normal)
        };
        // A bevel or a crack is outvoted by the surface around it. Of equals the last wins, which is the hit's own.
        let normals: Vec<Vec3> = around().filter_map(beside).chain([hit.normal]).collect();
        let votes = |normal: &&Vec3| normals.iter().filter(|other| other.dot(**normal) > 0.98).count();
        let normal = *normals.iter().max_by_key(votes).unwrap_or(&hit.normal);

        let world = self.world;
        let model = world.lineage(hit.entity).find(|&key| world.components_of::<Model>(key).next().is_some());
        let level = model.map(|key| world.world_position(key).y).filter(|level| (hit.point.y - level).abs() < BUMP);
        let mut spot = Spot { point: hit.point, normal, level };
        let from_axis = normal.x.atan2(normal.z).to_degrees() - yaw_of(world, hit.entity);
        let correction = snap(from_axis, Some(90.0)) - from_axis;
        if spot.is_on_wall() && model.is_some() && correction.abs() < UNEVEN {
            spot.normal = Quat::from_rotation_y(correction.to_radians()) * normal;
        }
        spot
    }

    /// The vertex nearest the pointer, among those of the triangles under it and just around it.
    pub fn vertex_at(&self, pointer: Pos2, may_hit: impl Fn(EntityKey) -> bool) -> Option<Vec3> {
        let offsets = around().map(|offset| vec2(offset.x, offset.y) * 10.0).chain([vec2(0.0, 0.0)]);
        let corners = offsets.filter_map(|offset| self.hit_at(pointer + offset, &may_hit)).flat_map(|hit| hit.corners);
        let with_distance = corners.filter_map(|it| Some((it, self.projector.project(it)?.distance(pointer))));
        with_distance.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(vertex, _)| vertex)
    }
}

impl Spot {
    pub fn on_ground(point: Vec3) -> Self {
        Self { point, normal: Vec3::Y, level: Some(point.y) }
    }

    pub fn is_on_wall(&self) -> bool {
        self.normal.y.abs() < 0.5
    }

    /// The point on the grid of `step`. Its height snaps only across a bump, so that nothing floats or sinks.
    pub fn snapped(&self, step: f32) -> Vec3 {
        let point = self.point.map(|value| snap(value, Some(step)));
        let is_bump = (point.y - self.point.y).abs() < BUMP.min(step / 4.0);
        point.with_y(self.level.unwrap_or(if is_bump || self.is_on_wall() { point.y } else { self.point.y }))
    }

    /// Where something goes to stand here, or with `faces_out` to hang here if this is a wall.
    pub fn landing(&self, footprint: &Footprint, step: Option<f32>, faces_out: bool) -> Landing {
        if faces_out && self.is_on_wall() {
            return self.hanging(footprint, step.unwrap_or(FINEST_STEP));
        }
        let mut position = self.snapped(step.unwrap_or(FINEST_STEP));
        // The walls and tiles of a kit must meet each other, but a prop may stand on a bump.
        if step.is_none() && (footprint.form() == Form::Prop || self.level.is_none()) {
            position.y = self.point.y;
        }
        Landing { position: position + Vec3::Y * footprint.lift(), yaw: None }
    }

    fn hanging(&self, footprint: &Footprint, step: f32) -> Landing {
        let out = self.normal.with_y(0.0).normalize();
        // A model's front is +Z, unless it reaches out from its origin the other way.
        let faces_back = footprint.centre().z < -0.25 * footprint.size().z;
        let (front, to_back) = if faces_back { (-out, footprint.greatest.z) } else { (out, -footprint.least.z) };
        let mut position = self.point + out * to_back;
        for along in [Vec3::Y.cross(out), Vec3::Y] {
            position += along * (snap(position.dot(along), Some(step)) - position.dot(along));
        }
        Landing { position, yaw: Some(front.x.atan2(front.z).to_degrees()) }
    }
}
