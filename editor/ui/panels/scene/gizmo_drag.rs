//! Works out how far a drag of a gizmo's handle has moved, rotated or scaled its entities.

use super::Projector;
use super::gizmo::{GIZMO_SIZE, Gizmo, Handle};
use crate::base::FieldEdit;
use crate::documents::scene::round_noise;
use crate::ui::commands::Tool;
use cuelight_runtime::base::math::quat_to_euler;
use cuelight_runtime::glam::{Affine3A, Quat, Vec3};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::Pos2;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct SnapSteps {
    /// In metres.
    pub grid: f32,
    /// In degrees.
    pub angle: f32,
    /// As a factor: 0.25 snaps to quarters of the starting size.
    pub scale: f32,
}

fn snap(value: f32, step: Option<f32>) -> f32 {
    step.map_or(value, |step| (value / step).round() * step)
}

/// An entity as it was when the drag began.
struct Start {
    id: Id,
    world_position: Vec3,
    world_rotation: Quat,
    scale: Vec3,
    world_to_parent: Affine3A,
}

/// What the drag has done since it began.
#[derive(Clone, Copy)]
enum Delta {
    Translation(Vec3),
    Rotation(Quat),
    Scale(Vec3),
}

pub(super) struct GizmoDrag {
    pub handle: Handle,
    /// What the drag has done so far, such as "15°".
    pub readout: String,
    gizmo: Gizmo,
    entities: Vec<Start>,
    pressed_at: Pos2,
    /// How far the gizmo is above the lowest point of what is dragged.
    clearance: f32,
}

impl GizmoDrag {
    /// `lowest` is the height of the lowest point of the entities.
    pub fn new(gizmo: Gizmo, handle: Handle, pressed_at: Pos2, world: &World, keys: &[EntityKey], lowest: f32) -> Self {
        let start = |&key: &EntityKey| {
            let parent = world.parent(key).unwrap_or(world.scene);
            Start {
                id: world[key].id.clone(),
                world_position: world.world_position(key),
                world_rotation: world.world_rotation(key),
                scale: world.transform(key).scale(),
                world_to_parent: world.matrix(parent).inverse(),
            }
        };
        let entities = keys.iter().map(start).collect();
        Self { handle, readout: String::new(), gizmo, entities, pressed_at, clearance: gizmo.origin.y - lowest }
    }

    /// Where the pointer's ray meets the plane in which the handle is dragged.
    fn on_plane(&self, projector: &Projector, pointer: Pos2) -> Option<Vec3> {
        let Gizmo { origin, axes, .. } = self.gizmo;
        let (from, direction) = projector.ray(pointer);
        let normal = match self.handle {
            Handle::Axis(axis) => {
                (origin - projector.view.position).reject_from_normalized(axes[axis]).normalize_or_zero()
            }
            Handle::Plane(axis) | Handle::Ring(axis) => axes[axis],
            Handle::Centre => projector.view.forward(),
        };
        let distance = (origin - from).dot(normal) / direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then_some(from + direction * distance)
    }

    fn translation(
        &self,
        projector: &Projector,
        pointer: Pos2,
        grid: Option<f32>,
        surface: Option<Vec3>,
    ) -> Option<Vec3> {
        let Gizmo { origin, axes, is_local, .. } = self.gizmo;
        if let Some(point) = surface {
            return Some(Vec3::new(snap(point.x, grid), point.y + self.clearance, snap(point.z, grid)) - origin);
        }
        let moved = self.on_plane(projector, pointer)? - self.on_plane(projector, self.pressed_at)?;
        let mut translation = Vec3::ZERO;
        for (index, axis) in axes.into_iter().enumerate() {
            let is_free = match self.handle {
                Handle::Axis(only) => index == only,
                Handle::Plane(fixed) => index != fixed,
                Handle::Ring(_) | Handle::Centre => true,
            };
            if is_free {
                // Along the world's axes the position lands on the grid. Along local ones it moves in whole steps.
                let start = if is_local { 0.0 } else { origin.dot(axis) };
                translation += axis * (snap(start + moved.dot(axis), grid) - start);
            }
        }
        Some(translation)
    }

    /// Also updates the readout. Returns `None` if the pointer's position says nothing from this angle.
    fn delta(
        &mut self,
        projector: &Projector,
        pointer: Pos2,
        steps: Option<SnapSteps>,
        surface: Option<Vec3>,
    ) -> Option<Delta> {
        let Gizmo { tool, origin, axes, .. } = self.gizmo;
        let centre = projector.project(origin)?;
        let from = self.pressed_at - centre;
        let to = pointer - centre;
        if tool == Tool::Move {
            let translation = self.translation(projector, pointer, steps.map(|steps| steps.grid), surface)?;
            self.readout = format!("{:.2} m", translation.length());
            return Some(Delta::Translation(translation));
        }
        if let Handle::Ring(axis) = self.handle {
            let clockwise = (from.x * to.y - from.y * to.x).atan2(from.dot(to)).to_degrees();
            let sign = axes[axis].dot(origin - projector.view.position).signum();
            let degrees = snap(clockwise * sign, steps.map(|steps| steps.angle));
            self.readout = format!("{degrees:.1}°");
            return Some(Delta::Rotation(Quat::from_axis_angle(axes[axis], degrees.to_radians())));
        }
        let factor = if self.handle == Handle::Centre {
            1.0 + ((to - from).x - (to - from).y) / GIZMO_SIZE
        } else {
            to.dot(from) / from.length_sq()
        };
        let factor = snap(factor, steps.map(|steps| steps.scale)).max(0.01);
        self.readout = format!("× {factor:.2}");
        Some(Delta::Scale(match self.handle {
            Handle::Axis(axis) => Vec3::ONE + Vec3::AXES[axis] * (factor - 1.0),
            _ => Vec3::splat(factor),
        }))
    }

    /// The edits that bring the entities from where they are in `world` to where the pointer has taken them.
    /// With a `surface` point, a move sets them down on it.
    pub fn edits(
        &mut self,
        projector: &Projector,
        world: &World,
        pointer: Pos2,
        steps: Option<SnapSteps>,
        surface: Option<Vec3>,
    ) -> Vec<FieldEdit> {
        let mut edits = Vec::new();
        let Some(delta) = self.delta(projector, pointer, steps, surface) else { return edits };
        let origin = self.gizmo.origin;
        for start in &self.entities {
            let Some(key) = world.by_id(&start.id) else { continue };
            let current = world.transform(key);
            let mut set = |field, old, new: Vec3| {
                if new.is_finite() {
                    edits.extend(FieldEdit::of_axes(&start.id, field, round_noise(old), round_noise(new)));
                }
            };
            let offset = start.world_position - origin;
            let local = |position| start.world_to_parent.transform_point3(position);
            match delta {
                Delta::Translation(translation) => {
                    set("position", current.position(), local(origin + offset + translation))
                }
                Delta::Rotation(rotation) => {
                    // Several entities swing around their common centre.
                    if self.entities.len() > 1 {
                        set("position", current.position(), local(origin + rotation * offset));
                    }
                    let parent = world.parent(key).unwrap_or(world.scene);
                    let angles = quat_to_euler(world.rotation_under(parent, rotation * start.world_rotation));
                    set("rotation", current.euler(), angles.map(|angle| (angle * 100.0).round() / 100.0));
                }
                Delta::Scale(factors) => set("scale", current.scale(), start.scale * factors),
            }
        }
        edits
    }
}
