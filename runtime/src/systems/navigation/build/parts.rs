//! Solids and obstacles, sorted into the tiles that they reach.

use super::MAX_TILES;
use super::sources::Solid;
use crate::assets::Assets;
use crate::assets::shape::bounds_of;
use crate::components::Shape;
use crate::systems::navigation::grid::{Grid, TileKey, TileRange};
use crate::systems::physics::build_shape;
use glam::{Affine3A, Vec3};
use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::{Pose, SharedShape};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

/// How many sides a round shape is given.
const SIDES: u32 = 16;

/// What one tile is given of a solid or an obstacle.
pub(super) struct Part {
    /// Stands for all of the content.
    pub hash: u64,
    pub content: Content,
}

pub(super) enum Content {
    Solid { triangles: Vec<[Vec3; 3]>, filling: Option<Filling> },
    Obstacle(Affine3A),
}

/// The inside of a convex solid, which its triangles alone would leave as a room to walk in.
#[derive(Clone)]
pub(super) struct Filling {
    pub shape: SharedShape,
    pub pose: Pose,
    pub bounds: [Vec3; 2],
}

/// One thing reaches more tiles than a surface may have.
pub(super) struct TooLarge;

pub(super) type Parts = Result<Vec<(TileKey, Part)>, TooLarge>;

fn hash_of(kind: u8, numbers: &[f32]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write_u8(kind);
    hasher.write(bytemuck::cast_slice(numbers));
    hasher.finish()
}

fn tiles_of(grid: &Grid, bounds: [Vec3; 2]) -> TileRange {
    grid.tiles_near(bounds, f32::from(grid.border() + 1) * grid.cell)
}

fn check_size(grid: &Grid, bounds: [Vec3; 2]) -> Result<(), TooLarge> {
    if tiles_of(grid, bounds).count() > MAX_TILES as u64 { Err(TooLarge) } else { Ok(()) }
}

fn triangles_of(convex: &SharedShape) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    match convex.as_typed_shape() {
        TypedShape::Cuboid(it) => it.to_trimesh(),
        TypedShape::Ball(it) => it.to_trimesh(SIDES, SIDES),
        TypedShape::Capsule(it) => it.to_trimesh(SIDES, SIDES),
        TypedShape::Cylinder(it) => it.to_trimesh(SIDES),
        TypedShape::ConvexPolyhedron(it) => it.to_trimesh(),
        _ => Default::default(),
    }
}

pub(super) fn of_solid(grid: &Grid, assets: &Assets, solid: &Solid) -> Parts {
    let mut convex = None;
    let (mut points, indices) = match &solid.mesh {
        Some(mesh) if solid.shape == Shape::Mesh && !mesh.is_solid() => {
            let (points, indices) = assets.collision_mesh(mesh);
            (points.into_iter().map(|point| solid.stretch * point).collect(), indices)
        }
        // Physics reports a shape that cannot be built.
        mesh => match build_shape(assets, solid.shape, mesh.as_ref(), solid.stretch) {
            Ok(shape) => triangles_of(convex.insert(shape)),
            Err(_) => return Ok(Vec::new()),
        },
    };
    let pose = Pose::from_parts(solid.position, solid.rotation);
    for point in &mut points {
        *point = pose * *point;
    }
    let bounds = if points.iter().all(|point| point.is_finite()) { bounds_of(points.iter().copied()) } else { None };
    let Some(bounds) = bounds else { return Ok(Vec::new()) };
    check_size(grid, bounds)?;

    let mut by_tile: BTreeMap<TileKey, Vec<[Vec3; 3]>> = BTreeMap::new();
    for triangle in indices {
        let [a, b, c] = triangle.map(|index| points[index as usize]);
        for key in tiles_of(grid, [a.min(b).min(c), a.max(b).max(c)]).keys() {
            by_tile.entry(key).or_default().push([a, b, c]);
        }
    }
    let filling = convex.map(|shape| Filling { shape, pose, bounds });
    let part = |(key, triangles): (TileKey, Vec<[Vec3; 3]>)| {
        let hash = hash_of(filling.is_some().into(), bytemuck::cast_slice(&triangles));
        (key, Part { hash, content: Content::Solid { triangles, filling: filling.clone() } })
    };
    Ok(by_tile.into_iter().map(part).collect())
}

/// The least and greatest corners of a box round an obstacle.
pub(super) fn bounds_of_obstacle(matrix: &Affine3A) -> [Vec3; 2] {
    let centre = Vec3::from(matrix.translation);
    let half = matrix.matrix3.abs() * Vec3::ONE;
    [centre - half, centre + half]
}

pub(super) fn of_obstacle(grid: &Grid, matrix: Affine3A) -> Parts {
    let bounds = bounds_of_obstacle(&matrix);
    check_size(grid, bounds)?;
    let hash = hash_of(2, &matrix.to_cols_array());
    Ok(tiles_of(grid, bounds).keys().map(|key| (key, Part { hash, content: Content::Obstacle(matrix) })).collect())
}
