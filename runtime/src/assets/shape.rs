//! Triangles, as they are drawn and picked.

use super::box_tree::{BoxTree, padded_box};
use super::pool::Pool;
use super::{Assets, BlockForm};
use crate::components::Primitive;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;
use std::sync::{Arc, LazyLock};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    /// A zero normal asks for flat shading.
    pub normal: Vec3,
    pub uvs: [Vec2; 2],
    /// In linear space.
    pub color: [f32; 4],
}

#[derive(Debug)]
pub struct Shape {
    pub(crate) id: u64,
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from outside. A deformed copy shares them.
    pub triangles: Arc<[[u32; 3]]>,
    /// The least and greatest corners.
    pub bounds: [Vec3; 2],
    pub(crate) lacks_normals: bool,
    tree: BoxTree,
    #[cfg(feature = "gpu")]
    pub(super) levels: std::sync::OnceLock<Vec<super::levels::Level>>,
}

/// The corners of a box around the points.
pub fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points.into_iter().map(|it| [it; 2]).reduce(|[least, greatest], [it, _]| [least.min(it), greatest.max(it)])
}

impl Shape {
    pub fn new(vertices: Vec<Vertex>, triangles: Arc<[[u32; 3]]>) -> Self {
        let bounds = bounds_of(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
        let lacks_normals = vertices.iter().any(|vertex| vertex.normal == Vec3::ZERO);
        Self {
            id: super::unique_id(),
            lacks_normals,
            vertices,
            triangles,
            bounds,
            tree: BoxTree::default(),
            #[cfg(feature = "gpu")]
            levels: Default::default(),
        }
    }

    /// The one copy of an equal shape, whichever file that came from.
    pub(super) fn shared(self) -> Arc<Self> {
        static POOL: Pool<Shape> = Pool::new();
        fn bytes(shape: &Shape) -> [&[u8]; 2] {
            [bytemuck::cast_slice(&shape.vertices), bytemuck::cast_slice(&shape.triangles)]
        }
        let [vertices, triangles] = bytes(&self).map(crc32fast::hash);
        POOL.share(vertices ^ triangles, self, |a, b| bytes(a) == bytes(b))
    }

    /// The centre and the half extents of an axis-aligned box around the transformed shape.
    pub fn box_under(&self, matrix: &Affine3A) -> (Vec3, Vec3) {
        let [least, greatest] = self.bounds;
        (matrix.transform_point3((least + greatest) / 2.0), matrix.matrix3.abs() * ((greatest - least) / 2.0))
    }

    pub fn corners_of(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|index| self.vertices[index as usize].position)
    }

    /// The index of the nearest triangle along a ray, and how far away it is in lengths of `direction`.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Option<(usize, f32)> {
        let ray = Ray::new(origin, direction);
        padded_box(self.bounds).cast_local_ray(&ray, f32::MAX, true)?;
        let box_of = |triangle| bounds_of(self.corners_of(triangle)).unwrap_or_default();
        self.tree.cast(self.triangles.len(), box_of, &ray, |triangle| {
            let [a, b, c] = self.corners_of(triangle);
            Triangle::new(a, b, c).cast_local_ray(&ray, f32::MAX, false)
        })
    }
}

impl Primitive {
    pub fn shape(self) -> &'static Arc<Shape> {
        static SHAPES: LazyLock<[Arc<Shape>; Primitive::ALL.len()]> =
            LazyLock::new(|| Primitive::ALL.map(|primitive| Arc::new(primitive.geometry().into_shape())));
        &SHAPES[self as usize]
    }
}

/// Half a circle about Y, as a scale.
const HALF_TURN: Vec3 = Vec3::new(-1.0, 1.0, -1.0);

/// What a Convex or Mesh collider takes its triangles from.
#[derive(Clone, Debug, PartialEq)]
pub enum MeshSource {
    Primitive(Primitive),
    Block(BlockForm),
    /// One node of a model's file, or all of them.
    Model {
        path: String,
        node: Option<String>,
        /// Whether the whole model is turned half a circle about Y.
        is_turned: bool,
    },
}

impl MeshSource {
    /// Whether a Mesh collider of this is a solid hull, and not a hollow shell of triangles.
    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Block(form) if form.shape.is_convex())
    }
}

impl Assets {
    /// Points and triangles for a collider. A missing model gives a cube, like its placeholder.
    pub fn collision_mesh(&self, source: &MeshSource) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let shape = match source {
            MeshSource::Model { path, node, is_turned } if !self.model(path).is_missing => {
                let (mut points, triangles) = self.model(path).collision_mesh(node.as_deref());
                if *is_turned {
                    for point in &mut points {
                        *point *= HALF_TURN;
                    }
                }
                return (points, triangles);
            }
            MeshSource::Model { .. } => Primitive::Cube.shape(),
            MeshSource::Primitive(primitive) => primitive.shape(),
            MeshSource::Block(form) => &Arc::new(form.to_shape()),
        };
        (shape.vertices.iter().map(|vertex| vertex.position).collect(), shape.triangles.to_vec())
    }

    /// A box around [`Self::collision_mesh`] under a matrix, from the bounds of its shapes.
    pub fn collision_bounds(&self, source: &MeshSource, matrix: Affine3A) -> Option<[Vec3; 2]> {
        let corners = |shape: &Shape, matrix: Affine3A| {
            let (center, half) = shape.box_under(&matrix);
            [center - half, center + half]
        };
        match source {
            MeshSource::Model { path, node, is_turned } if !self.model(path).is_missing => {
                let model = self.model(path);
                let matrix = if *is_turned { matrix * Affine3A::from_scale(HALF_TURN) } else { matrix };
                if let Some(name) = node {
                    return bounds_of(model.rest_shapes(model.node(name)?).iter().flat_map(|it| corners(it, matrix)));
                }
                bounds_of(model.nodes.iter().flat_map(|node| {
                    model.rest_shapes(node).iter().flat_map(|it| corners(it, matrix * node.rest_matrix))
                }))
            }
            MeshSource::Model { .. } => Some(corners(Primitive::Cube.shape(), matrix)),
            MeshSource::Primitive(primitive) => Some(corners(primitive.shape(), matrix)),
            MeshSource::Block(form) => Some(corners(&form.to_shape(), matrix)),
        }
    }
}
