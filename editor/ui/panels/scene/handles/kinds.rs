//! Which handles each kind of component has, and the edits that they make.

use super::{Handle, Pull};
use crate::base::{FieldEdit, PathStep, number_of};
use crate::documents::scene::round_noise;
use crate::ui::commands::Tool;
use crate::ui::kit::theme;
use crate::ui::panels::scene::Scope;
use crate::ui::panels::scene::gizmo_drag::snap;
use crate::ui::panels::scene::overlay::frustum_length;
use cuelight_runtime::base::math::pose_of;
use cuelight_runtime::components::{
    Block, BlockShape, Camera, CharacterController, Collider, Component, Light, LightKind, Mesh, NavObstacle,
    Projection, Shape,
};
use cuelight_runtime::glam::{Affine3A, Quat, Vec3};
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::world::EntityKey;
use eframe::egui::Color32;

/// Nothing is dragged smaller than this many metres.
const MIN_LENGTH: f32 = 0.01;
const SIDES: [Vec3; 4] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];

/// A field of a component, or with a dot in its name a part of one.
#[derive(Clone)]
struct Target {
    entity: Id,
    component: Option<usize>,
    name: &'static str,
}

impl Target {
    fn set(&self, value: Value) -> FieldEdit {
        let (field, part) = self.name.split_once('.').map_or((self.name, None), |(field, part)| (field, Some(part)));
        let path = part.map(|part| PathStep::Name(part.into())).into_iter().collect();
        FieldEdit { path, ..FieldEdit::new(&self.entity, self.component, field, value) }
    }

    fn set_vector(&self, vector: Vec3) -> FieldEdit {
        self.set(Value::Vector(round_noise(vector)))
    }
}

fn pulled_length(metres: f32, pull: Pull) -> f32 {
    let step = pull.steps.map_or(MIN_LENGTH, |steps| steps.grid);
    snap(metres, Some(step)).max(step)
}

fn rounded(value: f32) -> f32 {
    round_noise(Vec3::splat(value)).x
}

/// Makes the handles of one component.
struct Maker<'a> {
    scope: &'a Scope<'a>,
    key: EntityKey,
    component: usize,
    /// What the handles' names begin with.
    noun: &'static str,
    color: Color32,
    /// Takes the component's lengths into the world.
    matrix: Affine3A,
    made: &'a mut Vec<Handle>,
}

pub(super) fn handles_of(scope: &Scope, key: EntityKey, tool: Tool) -> Vec<Handle> {
    let world = scope.work.world();
    let (_, rotation, position) = pose_of(world.matrix(key));
    let unscaled = Affine3A::from_rotation_translation(rotation, position);
    let mut made = Vec::new();
    for (component, &attached) in world[key].components().iter().enumerate() {
        let data = &world[attached].data;
        let matrix = world.matrix(key);
        let maker = Maker { scope, key, component, noun: data.kind(), color: theme::OUTLINE, matrix, made: &mut made };
        match data {
            _ if !data.is_enabled() => {}
            Component::Block(block) => maker.block(block),
            Component::Mesh(mesh) if tool != Tool::Move => maker.mesh(mesh),
            // Where a mesh's own faces have handles, its collider follows them.
            Component::Collider(collider)
                if tool == Tool::Move || world.components_of::<Mesh>(key).next().is_none() =>
            {
                maker.collider(collider);
            }
            Component::CharacterController(character) => maker.character(character),
            Component::NavObstacle(obstacle) if tool == Tool::Move => {
                Maker { noun: "Obstacle", color: theme::NAV_OBSTACLE, ..maker }.obstacle(obstacle);
            }
            Component::Interior(interior) => Maker { color: theme::WARNING, ..maker }.interior(interior.size),
            Component::Light(light) => Maker { color: theme::WARNING, matrix: unscaled, ..maker }.light(light),
            Component::AudioSource(sound) if sound.positional => {
                Maker { noun: "Sound", color: theme::SOUND, ..maker }.range(sound.range);
            }
            Component::Camera(camera) => Maker { color: theme::TEXT, matrix: unscaled, ..maker }.camera(camera),
            _ => {}
        }
    }
    made
}

impl Maker<'_> {
    fn field(&self, name: &'static str) -> Target {
        Target { entity: self.scope.work.world()[self.key].id.clone(), component: Some(self.component), name }
    }

    fn entity_field(&self, name: &'static str) -> Target {
        Target { component: None, ..self.field(name) }
    }

    /// `resize` is also told how many metres one unit along `direction` is.
    fn add(
        &mut self,
        name: &str,
        place: Vec3,
        direction: Vec3,
        resize: impl Fn(Pull, f32) -> (Vec<FieldEdit>, String) + 'static,
    ) {
        let along = self.matrix.transform_vector3(direction);
        let Some(direction) = along.try_normalize() else { return };
        self.made.push(Handle {
            name: format!("{} {name}", self.noun),
            position: self.matrix.transform_point3(place),
            direction,
            color: self.color,
            resize: Box::new(move |pull| resize(pull, along.length())),
        });
    }

    /// A handle that is `share` of a length away from `from`.
    fn length(&mut self, field: &'static str, value: f64, from: Vec3, direction: Vec3, share: f32) {
        let target = self.field(field);
        let name = field.rsplit('.').next().unwrap_or(field).replace('_', " ");
        self.add(&name, from + direction * value as f32 * share, direction, move |pull, unit| {
            let metres = pulled_length(value as f32 * unit + pull.metres / share, pull);
            (vec![target.set(number_of(rounded(metres / unit).max(MIN_LENGTH * 2.0)))], format!("{metres:.2} m"))
        });
    }

    /// A handle on the side of a cone or a frustum along -Z. `half` gives half the new angle, in radians, from the pull.
    fn angle(&mut self, name: &str, target: Target, place: Vec3, direction: Vec3, half: impl Fn(f32) -> f32 + 'static) {
        self.add(name, place, direction, move |pull, _| {
            let step = pull.steps.map_or(0.5, |steps| steps.angle);
            let degrees = snap(half(pull.metres).to_degrees() * 2.0, Some(step)).clamp(1.0, 179.0);
            (vec![target.set(number_of(rounded(degrees)))], format!("{degrees:.1}°"))
        });
    }

    /// A handle on each face of a box. `edits` is given the box's new size, and how far its centre has moved.
    fn faces(&mut self, centre: Vec3, size: Vec3, edits: impl Fn(Vec3, Vec3) -> Vec<FieldEdit> + Clone + 'static) {
        for axis in (0..3).filter(|&axis| size[axis] != 0.0) {
            for (sign, symbol) in [(1.0, '+'), (-1.0, '-')] {
                let outward = Vec3::AXES[axis] * sign;
                let edits = edits.clone();
                let name = format!("{symbol}{}", ["X", "Y", "Z"][axis]);
                self.add(&name, centre + outward * size / 2.0, outward, move |pull, unit| {
                    let moved = if pull.is_symmetric { pull.metres * 2.0 } else { pull.metres };
                    let metres = pulled_length(size[axis] * unit + moved, pull);
                    let grown = metres / unit - size[axis];
                    let shift = if pull.is_symmetric { Vec3::ZERO } else { outward * grown / 2.0 };
                    (edits(size + Vec3::AXES[axis] * grown, shift), format!("{metres:.2} m"))
                });
            }
        }
    }

    fn block(mut self, block: &Block) {
        let size = block.form().size;
        let local = self.scope.work.world().transform(self.key).matrix();
        let shape = block.shape;
        let [size_field, offset_field] = ["size", "shape.offset"].map(|name| self.field(name));
        let position = self.entity_field("position");
        self.faces(Vec3::Y * size.y / 2.0, size, move |new_size, shift| {
            let foot = shift - Vec3::Y * (new_size.y - size.y) / 2.0;
            let mut edits = vec![size_field.set_vector(new_size), position.set_vector(local.transform_point3(foot))];
            // The opening stays where it is in the world.
            if let BlockShape::Wall { offset, .. } = shape {
                edits.push(offset_field.set(number_of(rounded(offset as f32 - shift.x))));
            }
            edits
        });
        if let BlockShape::Wall { opening_width, opening_height, sill, offset } = shape {
            self.color = theme::ACCENT_TEXT;
            let foot = Vec3::new(offset as f32, sill as f32, 0.0);
            self.length(
                "shape.opening_width",
                opening_width,
                foot + Vec3::Y * opening_height as f32 / 4.0,
                Vec3::X,
                0.5,
            );
            self.length("shape.opening_height", opening_height, foot, Vec3::Y, 1.0);
        }
    }

    fn mesh(mut self, mesh: &Mesh) {
        let size = mesh.shape.half_extents() * 2.0;
        let transform = self.scope.work.world().transform(self.key);
        let local = transform.matrix();
        let scale = transform.scale();
        let [scale_field, position] = ["scale", "position"].map(|name| self.entity_field(name));
        self.faces(Vec3::ZERO, size, move |new_size, shift| {
            let factors = Vec3::select(size.cmpeq(Vec3::ZERO), Vec3::ONE, new_size / size);
            vec![scale_field.set_vector(scale * factors), position.set_vector(local.transform_point3(shift))]
        });
    }

    fn collider(mut self, collider: &Collider) {
        (self.noun, self.color) =
            if collider.trigger { ("Trigger", theme::TRIGGER) } else { ("Collider", theme::COLLIDER) };
        let offset = collider.offset;
        match collider.shape {
            Shape::Box { size } => {
                let [size_field, offset_field] = ["shape.size", "offset"].map(|name| self.field(name));
                self.faces(offset, size.abs(), move |new_size, shift| {
                    vec![size_field.set_vector(new_size), offset_field.set_vector(offset + shift)]
                });
            }
            Shape::Sphere { radius } => {
                for direction in SIDES.into_iter().chain([Vec3::Y, Vec3::NEG_Y]) {
                    self.length("shape.radius", radius, offset, direction, 1.0);
                }
            }
            Shape::Capsule { radius, height } | Shape::Cylinder { radius, height } => {
                self.upright(offset, ("shape.radius", radius), ("shape.height", height));
            }
            Shape::Convex | Shape::Mesh => {}
        }
    }

    fn upright(&mut self, centre: Vec3, radius: (&'static str, f64), height: (&'static str, f64)) {
        for direction in SIDES {
            self.length(radius.0, radius.1, centre, direction, 1.0);
        }
        for direction in [Vec3::Y, Vec3::NEG_Y] {
            self.length(height.0, height.1, centre, direction, 0.5);
        }
    }

    fn obstacle(mut self, obstacle: &NavObstacle) {
        let offset = obstacle.offset;
        let [size_field, offset_field] = ["size", "offset"].map(|name| self.field(name));
        self.faces(offset, obstacle.size.abs(), move |size, shift| {
            vec![size_field.set_vector(size), offset_field.set_vector(offset + shift)]
        });
    }

    fn interior(mut self, size: Vec3) {
        let local = self.scope.work.world().transform(self.key).matrix();
        let size_field = self.field("size");
        let position = self.entity_field("position");
        self.faces(Vec3::ZERO, size.abs(), move |size, shift| {
            vec![size_field.set_vector(size), position.set_vector(local.transform_point3(shift))]
        });
    }

    fn character(mut self, character: &CharacterController) {
        let world = self.scope.work.world();
        let centre = world.world_position(self.key) + character.center_offset(world, self.key);
        self.matrix = Affine3A::from_scale_rotation_translation(world.world_scale(self.key), Quat::IDENTITY, centre);
        self.noun = "Character";
        self.color = theme::COLLIDER;
        self.upright(Vec3::ZERO, ("radius", character.radius), ("height", character.height));
    }

    /// A range is a ball, whose handles are on the rim that the view sees.
    fn range(mut self, range: f64) {
        self.matrix =
            Affine3A::from_rotation_translation(self.scope.projector.view.rotation, self.matrix.translation.into());
        for direction in [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_X, Vec3::X] {
            self.length("range", range, Vec3::ZERO, direction, 1.0);
        }
    }

    fn light(mut self, light: &Light) {
        match light.kind {
            LightKind::Directional => {}
            LightKind::Point => self.range(light.range),
            LightKind::Spot => {
                self.length("range", light.range, Vec3::ZERO, Vec3::NEG_Z, 1.0);
                let range = light.range as f32;
                let half = (light.angle as f32).to_radians() / 2.0;
                let (sin, cos) = half.sin_cos();
                for side in [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_X, Vec3::X] {
                    let rim = (side * sin - Vec3::Z * cos) * range;
                    let opened = move |metres: f32| half + (metres / range).atan();
                    self.angle("angle", self.field("angle"), rim, side * cos + Vec3::Z * sin, opened);
                }
            }
        }
    }

    fn camera(mut self, camera: &Camera) {
        let length = frustum_length(&self.scope.projector, self.matrix.translation.into());
        for side in [Vec3::NEG_Y, Vec3::Y] {
            if let Projection::Orthographic { height } = camera.projection {
                self.length("projection.height", height, Vec3::NEG_Z * length, side, 0.5);
            } else {
                let half_height = ((camera.fov as f32).min(140.0).to_radians() / 2.0).tan() * length;
                let opened = move |metres: f32| (half_height + metres).atan2(length);
                self.angle("field of view", self.field("fov"), side * half_height - Vec3::Z * length, side, opened);
            }
        }
        self.length("far", camera.far, Vec3::ZERO, Vec3::NEG_Z, 1.0);
    }
}
