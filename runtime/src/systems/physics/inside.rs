//! The inside of a mesh.

use glam::Vec3;
use rapier3d::prelude::{Pose, Ray, RayCast, Shape, TriMesh};

/// Skewed, so that they do not run along the edges of a mesh that is built on a grid.
const DIRECTIONS: [Vec3; 3] =
    [Vec3::new(0.0713, 1.0, 0.0371), Vec3::new(1.0, 0.0593, 0.0831), Vec3::new(0.0479, 0.0677, 1.0)];

/// Whether a mesh surrounds a shape, given that their surfaces do not cross. `pose` is in the mesh's space.
pub(super) fn holds(mesh: &TriMesh, shape: &dyn Shape, pose: &Pose) -> bool {
    let any_point = match shape.as_support_map() {
        Some(convex) => Some(convex.local_support_point(Vec3::X)),
        None => shape.as_trimesh().map(|other| other.triangle(0).a),
    };
    any_point.is_some_and(|point| surrounds(mesh, *pose * point))
}

/// A point is inside if rays from it in six directions all leave the mesh. That needs neither welded vertices nor a
/// particular winding, and holds where the mesh's parts overlap.
pub(super) fn surrounds(mesh: &TriMesh, point: Vec3) -> bool {
    let leaves = |direction| winding(mesh, &Ray::new(point, direction)) != 0;
    mesh.local_aabb().contains_local_point(point) && DIRECTIONS.iter().all(|&it| leaves(it) && leaves(-it))
}

/// How many more triangles a ray crosses from behind than from the front.
fn winding(mesh: &TriMesh, ray: &Ray) -> i32 {
    let near = mesh.bvh().leaves(|node| node.cast_ray(ray, f32::MAX) < f32::MAX).map(|index| mesh.triangle(index));
    let crossed = near.filter(|triangle| triangle.intersects_local_ray(ray, f32::MAX));
    crossed.map(|triangle| if triangle.scaled_normal().dot(ray.dir) > 0.0 { 1 } else { -1 }).sum()
}
