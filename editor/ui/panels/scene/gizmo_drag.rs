//! Works out how far a drag of a gizmo's handle has moved, rotated or scaled its entities.

use super::Projector;
use super::gizmo::{GIZMO_SIZE, Gizmo, Handle};
use super::surfaces::Landing;
use crate::base::FieldEdit;
use crate::documents::scene::{round_noise, rounded_angles};
use crate::ui::commands::Tool;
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

pub(super) fn snap(value: f32, step: Option<f32>) -> f32 {
    step.map_or(value, |step| (value / step).round() * step)
}

/// An entity as it was when the drag began.
struct Start {
    id: Id,
    world_position: Vec3,
    world_rotation: Quat,
    euler: Vec3,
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
}

impl GizmoDrag {
    pub fn new(gizmo: Gizmo, handle: Handle, pressed_at: Pos2, world: &World, keys: &[EntityKey]) -> Self {
        let start = |&key: &EntityKey| {
            let parent = world.parent(key).unwrap_or(world.scene);
            Start {
                id: world[key].id.clone(),
                world_position: world.world_position(key),
                world_rotation: world.world_rotation(key),
                euler: world.transform(key).euler(),
                scale: world.transform(key).scale(),
                world_to_parent: world.matrix(parent).inverse(),
            }
        };
        let entities = keys.iter().map(start).collect();
        Self { handle, readout: String::new(), gizmo, entities, pressed_at }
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
        target: Option<Vec3>,
    ) -> Option<Vec3> {
        let Gizmo { origin, axes, is_local, .. } = self.gizmo;
        if let Some(target) = target {
            return Some(target - origin);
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
        target: Option<Vec3>,
    ) -> Option<Delta> {
        let Gizmo { tool, origin, axes, .. } = self.gizmo;
        let centre = projector.project(origin)?;
        let from = self.pressed_at - centre;
        let to = pointer - centre;
        if tool == Tool::Move {
            let translation = self.translation(projector, pointer, steps.map(|steps| steps.grid), target)?;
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
    /// With a `landing`, a move puts the gizmo there, and turns the entities by its yaw.
    pub fn edits(
        &mut self,
        projector: &Projector,
        world: &World,
        pointer: Pos2,
        steps: Option<SnapSteps>,
        landing: Option<Landing>,
    ) -> Vec<FieldEdit> {
        let mut edits = Vec::new();
        let Some(delta) = self.delta(projector, pointer, steps, landing.map(|it| it.position)) else { return edits };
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
            let parent = world.parent(key).unwrap_or(world.scene);
            let turned = |by: Quat| rounded_angles(world.rotation_under(parent, by * start.world_rotation));
            match delta {
                Delta::Translation(translation) => {
                    set("position", current.position(), local(origin + offset + translation));
                    if let Some(Landing { yaw, .. }) = landing {
                        let angles = yaw.map_or(start.euler, |yaw| turned(Quat::from_rotation_y(yaw.to_radians())));
                        set("rotation", current.euler(), angles);
                    }
                }
                Delta::Rotation(rotation) => {
                    // Several entities swing around their common centre.
                    if self.entities.len() > 1 {
                        set("position", current.position(), local(origin + rotation * offset));
                    }
                    set("rotation", current.euler(), turned(rotation));
                }
                Delta::Scale(factors) => set("scale", current.scale(), start.scale * factors),
            }
        }
        edits
    }
}
