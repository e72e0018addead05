//! What a scene looks like, as data.

use super::View;
use crate::assets::{Shape, Surface};
use crate::components::{Environment, Light};
use crate::systems::particles::Emission;
use crate::world::{ComponentKey, EntityKey, World};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};
use std::sync::Arc;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Instance {
    /// Three axes and the origin.
    pub matrix: [f32; 12],
    /// Linear.
    pub tint: [f32; 4],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub instance: Instance,
    /// Of a box around it in the world.
    pub centre: Vec3,
    pub reach: Vec3,
    pub entity: EntityKey,
}

/// What can be drawn with one call.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub shape: Arc<Shape>,
    pub surface: Arc<Surface>,
    pub layer: String,
    /// Its triangles are wound the other way.
    pub is_mirrored: bool,
    pub placed: Vec<Placed>,
}

#[derive(Clone, Debug)]
pub(crate) struct Lamp {
    pub light: Light,
    pub position: Vec3,
    pub direction: Vec3,
}

#[derive(Clone, Debug)]
pub struct Eye {
    pub view: View,
    /// With none, it sees all.
    pub layers: Vec<String>,
    pub(crate) order: f64,
}

/// What a scene looks like at one moment.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub(crate) batches: Vec<Arc<Batch>>,
    pub(crate) lamps: Vec<Lamp>,
    pub(crate) environment: Environment,
    /// The least and greatest corners of a box around every mesh.
    pub bounds: Option<[Vec3; 2]>,
    /// In the order of drawing.
    pub cameras: Vec<Eye>,
    pub ui: Vec<crate::systems::ui::Quad>,
    /// Of the window, in the units of `ui`.
    pub(crate) ui_size: Vec2,
}

/// Where things are drawn, which need not be where the world has them.
pub trait Staging {
    fn matrix(&self, key: EntityKey) -> Affine3A;

    fn shows(&self, _: EntityKey) -> bool {
        true
    }

    /// Whether it may be drawn differently while the world does not change.
    fn is_restless(&self, _: EntityKey) -> bool {
        false
    }

    /// Particles to use in place of the world's own.
    fn emission(&self, _: ComponentKey) -> Option<&Emission> {
        None
    }

    /// Morph weights to use in place of the entity's own.
    fn weights(&self, _: EntityKey) -> Option<Vec<f32>> {
        None
    }
}

impl Staging for World {
    fn matrix(&self, key: EntityKey) -> Affine3A {
        self.matrix(key)
    }
}

impl DrawList {
    pub fn with_ui(self, screen: &crate::systems::ui::Screen, state: &crate::systems::ui::State) -> Self {
        Self { ui: screen.paint(state), ui_size: screen.whole.size, ..self }
    }

    /// Adds a sun if there is no light, as in a prefab by itself.
    pub fn light_if_dark(&mut self) {
        let sun = || Lamp {
            light: Light::default(),
            position: Vec3::ZERO,
            direction: Vec3::new(-0.2, -0.8, -0.55).normalize(),
        };
        self.lamps.extend(self.lamps.is_empty().then(sun));
    }

    /// Replaces the scene's lights with a studio's.
    pub fn light_from_all_sides(&mut self) {
        let lamp = |(direction, intensity): ([f32; 3], f64)| Lamp {
            light: Light { intensity, shadows: false, ..Light::default() },
            position: Vec3::ZERO,
            direction: Vec3::from(direction).normalize(),
        };
        self.lamps = [([0.3, -0.8, -0.6], 0.9), ([-1.0, -0.1, -0.5], 0.45), ([0.4, 0.8, -0.3], 0.25)].map(lamp).into();
    }

    /// The nearest mesh along a ray, and how far away it is.
    pub fn pick(&self, origin: Vec3, direction: Vec3, may_hit: impl Fn(EntityKey) -> bool) -> Option<(EntityKey, f32)> {
        let all = self.batches.iter().flat_map(|batch| batch.placed.iter().map(move |placed| (&batch.shape, placed)));
        let near = all.filter(|(_, it)| {
            (it.centre - origin).cross(direction).length() <= it.reach.length() + 1e-3 && may_hit(it.entity)
        });
        let hits = near.filter_map(|(shape, placed)| {
            let inverse =
                Some(Affine3A::from_cols_array(&placed.instance.matrix).inverse()).filter(Affine3A::is_finite)?;
            Some((placed.entity, shape.cast(inverse.transform_point3(origin), inverse.transform_vector3(direction))?))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
