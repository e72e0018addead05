//! What the Scene view draws over the picture: outlines, and the shapes of colliders, cameras and lights.

use super::Projector;
use crate::ui::kit::theme;
use crate::ui::kit::wireframe::{Lines, arc, cuboid, round, stroke};
use cuelight_runtime::assets::shape::bounds_of;
use cuelight_runtime::assets::{Assets, BlockForm, MeshSource};
use cuelight_runtime::base::math::pose_of;
use cuelight_runtime::components::{Camera, Collider, Component, LightKind, Primitive, Projection, Shape};
use cuelight_runtime::glam::{Affine3A, Quat, Vec2, Vec3};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::{self, Color32, Painter, Pos2};
use rustc_hash::FxHashSet;
use std::f32::consts::TAU;

/// A mesh with more vertices than this is outlined as a box.
const MAX_OUTLINED_VERTICES: usize = 5000;

fn box_between([min, max]: [Vec3; 2]) -> Lines {
    let mut lines = cuboid((max - min) / 2.0);
    for point in lines.iter_mut().flatten() {
        *point += (min + max) / 2.0;
    }
    lines
}

pub struct ColliderWireframe {
    pub lines: Lines,
    /// Takes the lines into the world.
    pub matrix: Affine3A,
    is_trigger: bool,
}

/// The wireframes of an entity's enabled colliders and character controllers.
pub fn collider_wireframes(world: &World, assets: &Assets, key: EntityKey) -> Vec<ColliderWireframe> {
    let mut wireframes = Vec::new();
    for &component in world[key].components().iter().filter(|&&component| world.is_in_effect(component)) {
        let (collider, matrix) = match &world[component].data {
            Component::Collider(collider) => {
                (collider.clone(), world.matrix(key) * Affine3A::from_translation(collider.offset))
            }
            Component::CharacterController(character) => {
                let centre = world.world_position(key) + character.center_offset(world, key);
                let upright = Affine3A::from_scale_rotation_translation(world.world_scale(key), Quat::IDENTITY, centre);
                (character.collider(), upright)
            }
            _ => continue,
        };
        let lines = collider_lines(&collider, assets, world.mesh_source(key));
        wireframes.push(ColliderWireframe { lines, matrix, is_trigger: collider.trigger });
    }
    wireframes
}

fn collider_lines(collider: &Collider, assets: &Assets, source: Option<MeshSource>) -> Lines {
    match (collider.shape, source) {
        (Shape::Box { size }, _) => cuboid(size / 2.0),
        (Shape::Sphere { radius }, _) => round(radius as f32, 0.0, true),
        (Shape::Capsule { radius, height }, _) => round(radius as f32, (height / 2.0 - radius).max(0.0) as f32, true),
        (Shape::Cylinder { radius, height }, _) => round(radius as f32, height as f32 / 2.0, false),
        (Shape::Mesh, Some(MeshSource::Block(form))) => face_outlines(form),
        (_, Some(MeshSource::Primitive(Primitive::Sphere))) => round(0.5, 0.0, true),
        (_, Some(MeshSource::Primitive(shape @ (Primitive::Capsule | Primitive::Cylinder)))) => {
            round(0.5, 0.5, shape == Primitive::Capsule)
        }
        (_, source) => {
            source.and_then(|source| bounds_of(assets.collision_mesh(&source).0)).map(box_between).unwrap_or_default()
        }
    }
}

/// The edges of a block's faces, without those that only cut a face into triangles.
pub fn face_outlines(form: BlockForm) -> Lines {
    let shape = form.to_shape();
    let edges: FxHashSet<[u32; 2]> = shape.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let outer = edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a]));
    outer.map(|edge| edge.map(|index| shape.vertices[index as usize].position).into()).collect()
}

/// How long a selected camera's frustum is drawn, so that its handles are clear of the gizmo.
pub fn frustum_length(projector: &Projector, camera: Vec3) -> f32 {
    (projector.metres_per_point(camera) * 130.0).max(1.0)
}

fn frustum(camera: &Camera, aspect: f32, length: f32) -> Lines {
    let aspect = aspect * (camera.viewport.width / camera.viewport.height.max(0.01)) as f32;
    if let Projection::Orthographic { height } = camera.projection {
        let half = Vec2::new(aspect, 1.0) * height as f32 / 2.0;
        return box_between([(-half).extend(-length), half.extend(0.0)]);
    }
    let spread = Vec2::new(aspect, 1.0) * ((camera.fov as f32).min(140.0).to_radians() / 2.0).tan();
    let rim = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
        .map(|corner| (Vec2::from(corner) * spread).extend(-1.0) * length);
    rim[..4].iter().map(|&corner| vec![Vec3::ZERO, corner]).chain([rim.into()]).collect()
}

fn cone(length: f32, angle: f32) -> Lines {
    let (sin, cos) = (angle.to_radians() / 2.0).sin_cos();
    let end = Vec3::NEG_Z * length * cos;
    let x = Vec3::X * length * sin;
    let y = Vec3::Y * length * sin;
    [x, -x, y, -y].into_iter().map(|side| vec![Vec3::ZERO, end + side]).chain([arc(end, x, y, TAU)]).collect()
}

/// The convex hull, by Andrew's monotone chain.
fn hull(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Pos2>| {
        let mut chain: Vec<Pos2> = Vec::new();
        for &point in points {
            while let [.., a, b] = chain[..]
                && (b - a).rot90().dot(point - a) >= -1e-3
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

pub struct Overlay<'a> {
    pub painter: &'a Painter,
    pub projector: Projector,
    pub world: &'a World,
    pub assets: &'a Assets,
    /// The width of the game's window over its height, which shapes the cameras' frustums.
    pub game_aspect: f32,
}

impl Overlay<'_> {
    pub fn lines(&self, lines: Lines, matrix: Affine3A, color: Color32) {
        stroke(self.painter, &self.projector, &lines, matrix, 1.0, color);
    }

    pub fn bold_lines(&self, lines: Lines, matrix: Affine3A, color: Color32) {
        stroke(self.painter, &self.projector, &lines, matrix, 1.6, color);
    }

    /// Outlines each of an entity's meshes by its convex hull on screen, which is a convex mesh's silhouette.
    pub fn outline(&self, key: EntityKey, color: Color32) {
        let matrix = self.world.matrix(key);
        for shape in self.world.shapes_of(self.assets, key) {
            let projected =
                shape.vertices.iter().map(|vertex| self.projector.project(matrix.transform_point3(vertex.position)));
            if shape.vertices.len() <= MAX_OUTLINED_VERTICES
                && let Some(points) = projected.collect()
            {
                self.painter.add(egui::Shape::closed_line(hull(points), (1.5, color)));
            } else {
                self.lines(box_between(shape.bounds), matrix, color);
            }
        }
    }

    pub fn colliders(&self, key: EntityKey, opacity: f32) {
        // A block's collider repeats each of its edges, and would hide its grid and its handles.
        let is_block = matches!(self.world.mesh_source(key), Some(MeshSource::Block(_)));
        let opacity = if is_block { opacity * 0.35 } else { opacity };
        for wireframe in collider_wireframes(self.world, self.assets, key) {
            let color = if wireframe.is_trigger { theme::TRIGGER } else { theme::COLLIDER };
            self.lines(wireframe.lines, wireframe.matrix, color.gamma_multiply(opacity));
        }
    }

    /// A ball in the space of an entity that has this rotation: its equator, and the ring that faces the view.
    fn ball(&self, radius: f32, rotation: Quat) -> Lines {
        let ring = |turn: Quat| arc(Vec3::ZERO, turn * Vec3::X * radius, turn * Vec3::Y * radius, TAU);
        let facing = [self.projector.view.rotation, Quat::from_rotation_x(TAU / 4.0)];
        facing.map(|turn| ring(rotation.inverse() * turn)).into()
    }

    /// Shows which way an entity's cameras and lights point, and if it is selected how far its lights and sounds reach.
    pub fn reaches(&self, key: EntityKey, is_selected: bool) {
        let (_, rotation, position) = pose_of(self.world.matrix(key));
        for &component in self.world[key].components() {
            let (lines, color) = match &self.world[component].data {
                Component::Camera(camera) => {
                    let length = if is_selected { frustum_length(&self.projector, position) } else { 1.0 };
                    (frustum(camera, self.game_aspect, length), theme::STRONG)
                }
                Component::Interior(interior) if is_selected => {
                    (cuboid(interior.size * self.world.world_scale(key) / 2.0), theme::WARNING)
                }
                Component::AudioSource(sound) if is_selected && sound.positional => {
                    (self.ball(sound.range as f32, rotation), theme::SOUND)
                }
                Component::Light(light) => match light.kind {
                    LightKind::Directional => (
                        vec![
                            vec![Vec3::ZERO, Vec3::NEG_Z * 1.5],
                            arc(Vec3::NEG_Z * 1.5, Vec3::X * 0.08, Vec3::Y * 0.08, TAU),
                        ],
                        theme::WARNING,
                    ),
                    LightKind::Point if is_selected => (self.ball(light.range as f32, rotation), theme::WARNING),
                    LightKind::Spot => {
                        (cone(if is_selected { light.range as f32 } else { 1.0 }, light.angle as f32), theme::WARNING)
                    }
                    LightKind::Point => continue,
                },
                _ => continue,
            };
            self.lines(
                lines,
                Affine3A::from_rotation_translation(rotation, position),
                color.gamma_multiply(if is_selected { 0.9 } else { 0.45 }),
            );
        }
    }
}
