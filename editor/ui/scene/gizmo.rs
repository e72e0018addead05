//! The handles that move, rotate and scale the selection.

use super::camera::Lens;
use super::overlay::arc;
use crate::document::tidy;
use crate::field_edit::FieldEdit;
use crate::ui::{theme, widgets};
use cuelight_runtime::glam::{Affine3A, Quat, Vec3};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{EntityKey, World, quat_to_euler};
use eframe::egui::accesskit::Role;
use eframe::egui::{Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};
use std::f32::consts::TAU;

/// In points of the window.
const SIZE: f32 = 84.0;
const REACH: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Move, Self::Rotate, Self::Scale];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Axis(usize),
    /// The plane across this axis.
    Plane(usize),
    Ring(usize),
    Centre,
}

/// Metres, degrees and parts of one.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Steps {
    pub grid: f32,
    pub angle: f32,
    pub scale: f32,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    tool: Tool,
    origin: Vec3,
    axes: [Vec3; 3],
    is_local: bool,
}

fn snap(value: f32, step: Option<f32>) -> f32 {
    step.map_or(value, |step| (value / step).round() * step)
}

fn distance_to(line: &[Pos2], pointer: Pos2) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        pointer
            .distance(ends[0] + along * ((pointer - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0))
    };
    line.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

impl Gizmo {
    /// Scaling is always along an entity's own axes.
    pub fn new(tool: Tool, is_local: bool, world: &World, keys: &[EntityKey]) -> Option<Self> {
        let is_local = is_local || tool == Tool::Scale;
        let rotation = Some(world.world_rotation(*keys.last()?)).filter(|_| is_local).unwrap_or_default();
        let origin = keys.iter().map(|&key| world.world_position(key)).sum::<Vec3>() / keys.len() as f32;
        Some(Self { tool, origin, axes: Vec3::AXES.map(|axis| rotation * axis), is_local })
    }

    /// Each handle that can be seen well enough to use, as a line in the window.
    fn handles(&self, lens: &Lens) -> Vec<(Handle, Vec<Pos2>)> {
        let (length, origin) = (lens.scale_at(self.origin) * SIZE, self.origin);
        let sight = (origin - lens.view.position).normalize_or_zero();
        let mut lines = vec![(Handle::Centre, vec![origin; 2])];
        for (index, &axis) in self.axes.iter().enumerate() {
            let (facing, [u, v]) = (axis.dot(sight).abs(), [1, 2].map(|next| self.axes[(index + next) % 3] * length));
            if self.tool == Tool::Rotate {
                lines.push((Handle::Ring(index), arc(origin, u, v, TAU)));
                continue;
            }
            lines.extend(
                (facing < 0.97)
                    .then(|| (Handle::Axis(index), vec![origin + axis * length * 0.18, origin + axis * length])),
            );
            let square =
                [(0.3, 0.3), (0.5, 0.3), (0.5, 0.5), (0.3, 0.5), (0.3, 0.3)].map(|(a, b)| origin + u * a + v * b);
            lines.extend((self.tool == Tool::Move && facing > 0.2).then(|| (Handle::Plane(index), square.into())));
        }
        let projected = |(handle, line): (Handle, Vec<Vec3>)| {
            Some((handle, line.into_iter().map(|it| lens.project(it)).collect::<Option<_>>()?))
        };
        lines.into_iter().skip(usize::from(self.tool == Tool::Rotate)).filter_map(projected).collect()
    }

    pub fn handle_at(&self, lens: &Lens, pointer: Pos2) -> Option<Handle> {
        let distances = self.handles(lens).into_iter().map(|(handle, line)| (handle, distance_to(&line, pointer)));
        distances.filter(|it| it.1 < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    pub fn paint(&self, ui: &Ui, lens: &Lens, hot: Option<Handle>) {
        let painter = ui.painter_at(lens.rect);
        for (handle, line) in self.handles(lens) {
            let (color, name) = match handle {
                Handle::Axis(axis) | Handle::Ring(axis) => (theme::AXES[axis], ["X", "Y", "Z"][axis]),
                Handle::Plane(axis) => (theme::AXES[axis], ["YZ", "XZ", "XY"][axis]),
                Handle::Centre => (theme::TEXT, "centre"),
            };
            let color = if hot == Some(handle) { theme::STRONG } else { color };
            let grip = match handle {
                Handle::Plane(_) => line[0].lerp(line[2], 0.5),
                Handle::Ring(_) => line[line.len() / 8],
                _ => line[1],
            };
            let node = ui.interact(
                Rect::from_center_size(grip, vec2(4.0, 4.0)),
                ui.make_persistent_id(("handle", name)),
                Sense::hover(),
            );
            widgets::name(&node, Role::Image, &format!("{:?} {name} handle", self.tool));
            match handle {
                Handle::Centre => _ = painter.circle(grip, 6.0, theme::OVERLAY, (1.5, color)),
                Handle::Plane(_) => {
                    _ = painter.add(Shape::convex_polygon(line[..4].into(), color.gamma_multiply(0.45), (1.0, color)))
                }
                _ => {
                    painter.add(Shape::line(line.clone(), (4.5, theme::OVERLAY.gamma_multiply(0.5))));
                    painter.add(Shape::line(line.clone(), (2.5, color)));
                }
            }
            let along = (line[1] - line[0]).normalized();
            match (handle, self.tool) {
                (Handle::Axis(_), Tool::Move) => {
                    let head = vec![
                        grip + along * 11.0,
                        grip - along * 3.0 + along.rot90() * 6.0,
                        grip - along * 3.0 - along.rot90() * 6.0,
                    ];
                    painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
                }
                (Handle::Axis(_), _) => {
                    _ = painter.rect_filled(Rect::from_center_size(grip, vec2(10.0, 10.0)), 1, color)
                }
                _ => {}
            }
        }
    }
}

/// An entity as it was when the drag began.
struct Held {
    id: Id,
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
    to_parent: (Affine3A, Quat),
}

pub struct Drag {
    pub handle: Handle,
    gizmo: Gizmo,
    held: Vec<Held>,
    pressed_at: Pos2,
    /// How far the origin is above the lowest point of what is dragged.
    clearance: f32,
    /// What has been done so far, such as "15°".
    pub readout: String,
}

impl Drag {
    pub fn new(gizmo: Gizmo, handle: Handle, pressed_at: Pos2, world: &World, keys: &[EntityKey], lowest: f32) -> Self {
        let hold = |&key: &EntityKey| {
            let parent = world.parent(key).unwrap_or(world.scene);
            Held {
                id: world[key].id.clone(),
                position: world.world_position(key),
                rotation: world.world_rotation(key),
                scale: world.transform(key).scale(),
                to_parent: (world.matrix(parent).inverse(), world.world_rotation(parent).inverse()),
            }
        };
        Self {
            handle,
            gizmo,
            held: keys.iter().map(hold).collect(),
            pressed_at,
            clearance: gizmo.origin.y - lowest,
            readout: String::new(),
        }
    }

    /// Where the pointer is on the plane through the origin that suits the handle.
    fn on_plane(&self, lens: &Lens, pointer: Pos2) -> Option<Vec3> {
        let ((from, direction), Gizmo { origin, axes, .. }) = (lens.ray(pointer), self.gizmo);
        let normal = match self.handle {
            Handle::Axis(axis) => (origin - lens.view.position).reject_from_normalized(axes[axis]).normalize_or_zero(),
            Handle::Plane(axis) | Handle::Ring(axis) => axes[axis],
            Handle::Centre => lens.view.forward(),
        };
        let distance = (origin - from).dot(normal) / direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then(|| from + direction * distance)
    }

    fn shift(&self, lens: &Lens, pointer: Pos2, grid: Option<f32>, surface: Option<Vec3>) -> Option<Vec3> {
        let Gizmo { origin, axes, is_local, .. } = self.gizmo;
        if let Some(point) = surface {
            return Some(Vec3::new(snap(point.x, grid), point.y + self.clearance, snap(point.z, grid)) - origin);
        }
        let moved = self.on_plane(lens, pointer)? - self.on_plane(lens, self.pressed_at)?;
        let is_free = |index: &usize| match self.handle {
            Handle::Axis(axis) => axis == *index,
            Handle::Plane(axis) => axis != *index,
            _ => true,
        };
        // Along the world's axes it lands on the grid. Along its own, it goes in whole steps.
        let base = |axis: Vec3| if is_local { 0.0 } else { origin.dot(axis) };
        Some(
            (0..3)
                .filter(is_free)
                .map(|index| axes[index])
                .map(|it| it * (snap(base(it) + moved.dot(it), grid) - base(it)))
                .sum(),
        )
    }

    /// The edits that bring the entities from how they are now to where the pointer has taken them.
    pub fn edits(
        &mut self,
        lens: &Lens,
        world: &World,
        pointer: Pos2,
        steps: Option<Steps>,
        surface: Option<Vec3>,
    ) -> Option<Vec<FieldEdit>> {
        let Gizmo { tool, origin, axes, .. } = self.gizmo;
        let (mut shift, mut turn, mut stretch) = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
        let centre = lens.project(origin)?;
        let (from, to) = (self.pressed_at - centre, pointer - centre);
        match (tool, self.handle) {
            (Tool::Move, _) => {
                shift = self.shift(lens, pointer, steps.map(|it| it.grid), surface)?;
                self.readout = format!("{:.2} m", shift.length());
            }
            (_, Handle::Ring(axis)) => {
                let clockwise = (from.x * to.y - from.y * to.x).atan2(from.dot(to)).to_degrees();
                let degrees =
                    snap(clockwise * axes[axis].dot(origin - lens.view.position).signum(), steps.map(|it| it.angle));
                (turn, self.readout) =
                    (Quat::from_axis_angle(axes[axis], degrees.to_radians()), format!("{degrees:.1}°"));
            }
            (_, handle) => {
                let factor = if handle == Handle::Centre {
                    1.0 + ((to - from).x - (to - from).y) / SIZE
                } else {
                    to.dot(from) / from.length_sq()
                };
                let factor = snap(factor, steps.map(|it| it.scale)).max(0.01);
                stretch = if let Handle::Axis(axis) = handle {
                    Vec3::ONE + Vec3::AXES[axis] * (factor - 1.0)
                } else {
                    Vec3::splat(factor)
                };
                self.readout = format!("× {factor:.2}");
            }
        }
        let mut edits = Vec::new();
        for (held, now) in self.held.iter().filter_map(|held| Some((held, world.transform(world.by_id(&held.id)?)))) {
            let position = held.to_parent.0.transform_point3(origin + turn * (held.position - origin) + shift);
            let changes = [
                (
                    "position",
                    now.position(),
                    Some(position).filter(|_| tool == Tool::Move || tool == Tool::Rotate && self.held.len() > 1),
                ),
                (
                    "rotation",
                    now.euler(),
                    (tool == Tool::Rotate).then(|| {
                        quat_to_euler(held.to_parent.1 * turn * held.rotation).map(|it| (it * 100.0).round() / 100.0)
                    }),
                ),
                ("scale", now.scale(), (tool == Tool::Scale).then_some(held.scale * stretch)),
            ];
            for (field, old, new) in
                changes.into_iter().filter_map(|(field, old, new)| Some((field, old, new.filter(|it| it.is_finite())?)))
            {
                edits.extend(FieldEdit::of_axes(&held.id, field, tidy(old), tidy(new)));
            }
        }
        Some(edits)
    }
}
