//! A collider's shape and pose, as its entity is drawn: scaled, mirrored and sheared.

use crate::assets::shape::bounds_of;
use crate::assets::{Assets, MeshSource};
use crate::base::{Code, Error, Result};
use crate::components::{Collider, Component, Primitive, Shape};
use crate::world::{ComponentKey, World};
use glam::{Affine3A, Mat3, Vec3};
use rapier3d::parry::shape::{Ball, Capsule, ConvexPolyhedron, Cuboid, Cylinder};
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::{SharedShape, TriMeshFlags};

const MIN_SIZE: f32 = 1e-4;
const MAX_SIZE: f32 = 1e6;
/// Stretches that differ by less than this fraction differ only by rounding.
pub(super) const ROUNDING: f32 = 1e-4;
/// How many sides a round shape has when it becomes a polyhedron.
const SIDES: u32 = 20;

type Triangles = (Vec<Vec3>, Vec<[u32; 3]>);

fn unusable() -> Error {
    let message = "this collider is too thin or too large to have a shape; change its size or its entity's scale";
    Error::coded(Code::InvalidPhysics, message)
}

fn no_mesh() -> Error {
    let message =
        "a Convex or Mesh collider takes its form from the entity's Mesh or Model, and there is none; add one";
    Error::coded(Code::MissingComponent, message)
}

pub(super) fn limited(size: Vec3) -> Vec3 {
    size.abs().clamp(Vec3::splat(MIN_SIZE), Vec3::splat(MAX_SIZE))
}

/// The scale that a stretch amounts to, unless it shears.
fn scale_of(stretch: Mat3) -> Option<Vec3> {
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    (stretch == Mat3::from_diagonal(scale)).then_some(scale)
}

/// What the scales of an entity and its ancestors do to one of its colliders, within the range that shapes can be
/// built at. A character's capsule stays upright, so it is neither mirrored nor sheared.
pub fn shape_stretch(world: &World, component: ComponentKey) -> Mat3 {
    let entity = world[component].entity;
    let lengths = world.world_scale(entity);
    if matches!(world[component].data, Component::Collider(_)) {
        let stretch = world.world_stretch(entity);
        match scale_of(stretch) {
            Some(scale) => return Mat3::from_diagonal(limited(scale).copysign(scale)),
            None if limited(lengths) == lengths => return stretch,
            None => {}
        }
    }
    Mat3::from_diagonal(limited(lengths))
}

/// Whether two stretches differ by no more than rounding, so that one shape serves for both.
pub(super) fn is_same_stretch(a: Mat3, b: Mat3) -> bool {
    is_near_stretch(a, b, ROUNDING)
}

/// Whether two stretches differ by no more than this fraction.
pub(super) fn is_near_stretch(a: Mat3, b: Mat3, tolerance: f32) -> bool {
    (0..3).all(|axis| a.col(axis).abs_diff_eq(b.col(axis), b.col(axis).abs().max_element() * tolerance))
}

fn stretched((mut points, mut triangles): Triangles, stretch: Mat3) -> Result<Triangles> {
    for point in &mut points {
        *point = stretch * *point;
    }
    // A mirror turns the triangles inside out.
    if stretch.determinant() < 0.0 {
        for triangle in &mut triangles {
            triangle.swap(1, 2);
        }
    }
    check_bounds(bounds_of(points.iter().copied()))?;
    Ok((points, triangles))
}

fn check_bounds(bounds: Option<[Vec3; 2]>) -> Result {
    let [least, greatest] = bounds.ok_or_else(unusable)?;
    let is_usable = least.distance(greatest) > MIN_SIZE && least.abs().max(greatest.abs()).max_element() < MAX_SIZE;
    if is_usable { Ok(()) } else { Err(unusable()) }
}

/// Tells whether a Convex or Mesh collider has a mesh of a usable size. It reads only the mesh's bounds, since the
/// editor asks about every collider between two frames.
pub fn check_shape(world: &World, assets: &Assets, key: ComponentKey) -> Result {
    let entity = world[key].entity;
    let Component::Collider(Collider { shape: shape @ (Shape::Convex | Shape::Mesh), .. }) = world[key].data else {
        return Ok(());
    };
    let mesh = world.mesh_source(entity).ok_or_else(no_mesh)?;
    if !world.matrix(entity).is_finite() || as_box(shape, &mesh).is_some() {
        return Ok(());
    }
    check_bounds(assets.collision_bounds(&mesh, Affine3A::from_mat3(shape_stretch(world, key))))
}

/// The size of a collider that is the hull of a box.
fn as_box(shape: Shape, mesh: &MeshSource) -> Option<Vec3> {
    match (shape, mesh) {
        (Shape::Convex, MeshSource::Primitive(it @ (Primitive::Plane | Primitive::Cube))) => {
            Some(it.half_extents() * 2.0)
        }
        _ => None,
    }
}

/// Each face's outward normal, and its triangles.
pub(super) fn faces_of(hull: &ConvexPolyhedron) -> impl Iterator<Item = (Vec3, impl Iterator<Item = [Vec3; 3]>)> {
    hull.faces().iter().map(move |face| {
        let indices = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
        let corner = move |index: u32| hull.points()[indices[index as usize] as usize];
        (face.normal, (2..face.num_vertices_or_edges).map(move |index| [0, index - 1, index].map(corner)))
    })
}

fn polyhedron(convex: Triangles, stretch: Mat3) -> Result<SharedShape> {
    let (points, triangles) = stretched(convex, stretch)?;
    SharedShape::convex_mesh(points, &triangles).ok_or_else(unusable)
}

/// parry takes a wide, thin set of points for a flat one, so the hull is found with the set scaled to about a cube.
fn hull(points: &[Vec3]) -> Option<SharedShape> {
    let [least, greatest] = bounds_of(points.iter().copied())?;
    let size = greatest - least;
    // Scaling by a power of two rounds nothing.
    let power_of_two = |length: f32| f32::from_bits(length.to_bits() & f32::INFINITY.to_bits());
    let scale = size.max(Vec3::splat(size.max_element() * 1e-5)).map(power_of_two);
    let even: Vec<Vec3> = points.iter().map(|&point| point / scale).collect();
    let (corners, triangles) = try_convex_hull(&even).ok()?;
    SharedShape::convex_mesh(corners.into_iter().map(|corner| corner * scale).collect(), &triangles)
}

fn cuboid(size: Vec3, stretch: Mat3) -> Result<SharedShape> {
    match scale_of(stretch) {
        Some(scale) => Ok(SharedShape::new(Cuboid::new(limited(size * scale / 2.0)))),
        None => polyhedron(Cuboid::new(limited(size / 2.0)).to_trimesh(), stretch),
    }
}

fn round(shape: SharedShape, stretch: Mat3, triangles: impl FnOnce() -> Triangles) -> Result<SharedShape> {
    let Some(scale) = scale_of(stretch).map(Vec3::abs) else { return polyhedron(triangles(), stretch) };
    // Rounding must not turn a ball into a polyhedron.
    let snap = |length: f32| if (length / scale.x - 1.0).abs() < 1e-4 { scale.x } else { length };
    shape.scale_dyn(scale.map(snap), SIDES).map(|shape| SharedShape(shape.into())).ok_or_else(unusable)
}

pub fn build_shape(assets: &Assets, shape: Shape, mesh: Option<&MeshSource>, stretch: Mat3) -> Result<SharedShape> {
    let size = |length: f64| (length as f32).clamp(MIN_SIZE, MAX_SIZE);
    match (shape, mesh) {
        (Shape::Box { size }, _) => cuboid(size, stretch),
        (Shape::Sphere { radius }, _) => {
            let ball = Ball::new(size(radius));
            round(SharedShape::new(ball), stretch, || ball.to_trimesh(SIDES, SIDES))
        }
        (Shape::Capsule { radius, height }, _) => {
            let capsule = Capsule::new_y(size(height / 2.0 - radius), size(radius));
            round(SharedShape::new(capsule), stretch, || capsule.to_trimesh(SIDES, SIDES))
        }
        (Shape::Cylinder { radius, height }, _) => {
            let cylinder = Cylinder::new(size(height / 2.0), size(radius));
            round(SharedShape::new(cylinder), stretch, || cylinder.to_trimesh(SIDES))
        }
        (_, None) => Err(no_mesh()),
        (shape, Some(mesh)) if let Some(size) = as_box(shape, mesh) => cuboid(size, stretch),
        (shape, Some(mesh)) => {
            let (points, triangles) = stretched(assets.collision_mesh(mesh), stretch)?;
            if shape == Shape::Convex || mesh.is_solid() {
                hull(&points).ok_or_else(unusable)
            } else {
                SharedShape::trimesh_with_flags(points, triangles, TriMeshFlags::MERGE_DUPLICATE_VERTICES)
                    .map_err(|_| unusable())
            }
        }
    }
}
