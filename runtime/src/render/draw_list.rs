use super::View;
use crate::components::{Component, Light, Primitive};
use crate::world::{EntityKey, World, pose_of};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use rapier3d::prelude::{Ray, SharedShape};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Instance {
    /// Three axes and the origin.
    pub matrix: [f32; 12],
    /// Linear.
    pub color: [f32; 3],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    pub instances: Vec<Instance>,
    entities: Vec<EntityKey>,
}

#[derive(Clone, Debug)]
pub(super) struct Lamp {
    pub light: Light,
    pub position: Vec3,
    pub direction: Vec3,
}

/// What a scene looks like at one moment.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// By primitive.
    pub(super) batches: [Batch; Primitive::ALL.len()],
    pub(super) lamps: Vec<Lamp>,
    /// The least and greatest corners of a box around every mesh.
    pub bounds: Option<[Vec3; 2]>,
    /// The camera that is seen.
    pub camera: Option<View>,
}

impl DrawList {
    /// Leaves out an entity for which there is no matrix.
    pub fn collect(world: &World, mut matrix_of: impl FnMut(EntityKey) -> Option<Affine3A>) -> Self {
        let mut list = Self::default();
        let mut last_color = None;
        let drawn = world.all().filter(|&key| world[key].in_play() && !world[key].components().is_empty());
        for (key, matrix) in drawn.filter_map(|key| Some((key, matrix_of(key)?))) {
            for component in
                world[key].components().iter().map(|&it| &world[it]).filter(|it| !it.destroyed && it.data.is_enabled())
            {
                match &component.data {
                    Component::Mesh(mesh) => {
                        // Neighbours often share a colour, and converting it is the dearest step here.
                        last_color = last_color.filter(|(color, _)| *color == mesh.color);
                        let color = last_color.get_or_insert_with(|| (mesh.color, mesh.color.to_linear())).1;
                        list.add_mesh(key, mesh.shape, matrix, color);
                    }
                    Component::Light(light) => {
                        let (_, rotation, position) = pose_of(matrix);
                        list.lamps.push(Lamp { light: light.clone(), position, direction: rotation * Vec3::NEG_Z });
                    }
                    Component::Camera(camera) => list.camera = Some(View::new(camera, matrix)),
                    _ => {}
                }
            }
        }
        list
    }

    fn add_mesh(&mut self, key: EntityKey, shape: Primitive, matrix: Affine3A, color: Vec3) {
        if !matrix.is_finite() {
            return;
        }
        let (centre, reach) = (Vec3::from(matrix.translation), matrix.matrix3.abs() * shape.half_extents());
        let [least, greatest] = self.bounds.unwrap_or([centre; 2]);
        self.bounds = Some([least.min(centre - reach), greatest.max(centre + reach)]);
        let batch = &mut self.batches[shape as usize];
        batch.instances.push(Instance { matrix: matrix.to_cols_array(), color: color.into() });
        batch.entities.push(key);
    }

    pub fn mesh_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.instances.len()).sum()
    }

    /// The nearest mesh along a ray, and how far away it is.
    pub fn pick(&self, origin: Vec3, direction: Vec3, may_hit: impl Fn(EntityKey) -> bool) -> Option<(EntityKey, f32)> {
        let hits = Primitive::ALL.into_iter().zip(&self.batches).flat_map(|(primitive, batch)| {
            let shape = match primitive {
                Primitive::Cube => SharedShape::cuboid(0.5, 0.5, 0.5),
                Primitive::Sphere => SharedShape::ball(0.5),
                Primitive::Plane => SharedShape::cuboid(0.5, 1e-4, 0.5),
                Primitive::Cylinder => SharedShape::cylinder(0.5, 0.5),
                Primitive::Capsule => SharedShape::capsule_y(0.5, 0.5),
            };
            batch.instances.iter().zip(&batch.entities).filter_map(move |(instance, &key)| {
                let inverse =
                    Some(Affine3A::from_cols_array(&instance.matrix).inverse()).filter(Affine3A::is_finite)?;
                let ray = Ray::new(inverse.transform_point3(origin), inverse.transform_vector3(direction));
                Some((key, shape.cast_local_ray(&ray, f32::MAX, false)?))
            })
        });
        hits.filter(|&(key, _)| may_hit(key)).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
