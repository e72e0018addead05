//! What a scene looks like, as data.

use super::View;
use super::detail::{Deformable, Detail};
use crate::assets::box_tree::BoxTree;
use crate::assets::shader::Shader;
use crate::assets::texture::Image;
use crate::assets::{Shape, Surface, unique_id};
use crate::components::{Environment, Interior, Light};
use crate::files::RenderSettings;
use crate::systems::ui::{Interaction, Quad, Screen};
use crate::world::EntityKey;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use std::sync::Arc;

/// The place and the colour of one copy of a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Instance {
    /// The world matrix, as three axes and the origin.
    pub matrix: [f32; 12],
    /// Linear RGB, and alpha.
    pub tint: [f32; 4],
}

/// One copy of a mesh.
#[derive(Clone, Debug)]
pub(crate) struct MeshItem {
    pub instance: Instance,
    /// The centre of its bounding box in the world.
    pub centre: Vec3,
    pub half_extents: Vec3,
    pub entity: EntityKey,
    pub detail: Option<Arc<Detail>>,
}

/// How all the copies in a batch are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BatchFlags {
    /// Whether a negative scale has reversed the winding of the triangles.
    pub is_mirrored: bool,
    pub casts_shadows: bool,
    /// Whether each copy has [`Detail::values`].
    pub has_own_values: bool,
}

/// What can be drawn with one call.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// Still scenery keeps its batches from list to list, so what is learnt about one can be kept under this.
    pub id: u64,
    pub shape: Arc<Shape>,
    pub deformable: Option<Deformable>,
    pub surface: Arc<Surface>,
    pub layer: String,
    pub flags: BatchFlags,
    pub items: Vec<MeshItem>,
    /// The least and greatest corners of a box around the items.
    pub bounds: [Vec3; 2],
    pub tree: BoxTree,
}

impl Batch {
    pub fn new(shape: &Arc<Shape>, surface: &Arc<Surface>, layer: &str, flags: BatchFlags) -> Self {
        Self {
            id: unique_id(),
            deformable: None,
            shape: shape.clone(),
            surface: surface.clone(),
            layer: layer.into(),
            flags,
            items: Vec::new(),
            bounds: [Vec3::MAX, Vec3::MIN],
            tree: BoxTree::default(),
        }
    }

    /// An empty batch for the same shape.
    pub fn with_surface(&self, surface: &Arc<Surface>) -> Self {
        Self { deformable: self.deformable.clone(), ..Self::new(&self.shape, surface, &self.layer, self.flags) }
    }

    #[inline]
    pub fn push(&mut self, item: MeshItem) {
        let [least, greatest] = item.bounds();
        self.bounds = [self.bounds[0].min(least), self.bounds[1].max(greatest)];
        self.items.push(item);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LightItem {
    pub light: Light,
    pub position: Vec3,
    pub direction: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct InteriorItem {
    pub interior: Interior,
    pub matrix: Affine3A,
}

#[derive(Clone, Debug)]
pub(crate) struct EffectItem {
    pub shader: Arc<Shader>,
    /// Four numbers for each of the shader's parameters.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Debug)]
pub struct CameraItem {
    pub view: View,
    /// The layers that the camera sees. If the list is empty, it sees every layer.
    pub layers: Vec<String>,
    pub(crate) order: f64,
    pub(crate) effects: Vec<EffectItem>,
}

/// What a scene looks like at one moment.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub(crate) batches: Vec<Arc<Batch>>,
    pub(crate) lights: Vec<LightItem>,
    pub(crate) environment: Environment,
    pub(crate) sky_picture: Option<Arc<Image>>,
    pub(crate) interiors: Vec<InteriorItem>,
    pub render: RenderSettings,
    /// The game's time in seconds, for shaders.
    pub time: f64,
    /// The least and greatest corners of a box around every mesh.
    pub bounds: Option<[Vec3; 2]>,
    /// In the order of drawing.
    pub cameras: Vec<CameraItem>,
    pub ui: Vec<Quad>,
    /// The size of the window, in the units of `ui`.
    pub(crate) ui_size: Vec2,
}

impl LightItem {
    pub fn sun(direction: Vec3, light: Light) -> Self {
        Self { light, position: Vec3::ZERO, direction: direction.normalize() }
    }
}

impl DrawList {
    pub fn with_ui(self, screen: &Screen, interaction: &Interaction) -> Self {
        Self { ui: screen.paint(interaction), ui_size: screen.whole.size, ..self }
    }

    /// Adds a sun if there is no light, as in a prefab by itself.
    pub fn add_sun_if_unlit(&mut self) {
        if self.lights.is_empty() {
            self.lights.push(LightItem::sun(Vec3::new(-0.2, -0.8, -0.55), Light::default()));
        }
    }

    /// Replaces the scene's lights with three that light an object from all sides.
    pub fn use_studio_lights(&mut self) {
        let sun =
            |direction, intensity| LightItem::sun(direction, Light { intensity, shadows: false, ..Light::default() });
        self.lights = vec![
            sun(Vec3::new(0.3, -0.8, -0.6), 0.9),
            sun(Vec3::new(-1.0, -0.1, -0.5), 0.45),
            sun(Vec3::new(0.4, 0.8, -0.3), 0.25),
        ];
    }

    #[inline]
    pub(super) fn grow_bounds(&mut self, [least, greatest]: [Vec3; 2]) {
        let [old_least, old_greatest] = self.bounds.unwrap_or([least, greatest]);
        self.bounds = Some([old_least.min(least), old_greatest.max(greatest)]);
    }

    /// Leaves only the meshes of some entities. The lights stay.
    pub fn keep_meshes_of(&mut self, is_kept: impl Fn(EntityKey) -> bool) {
        self.bounds = None;
        for whole in std::mem::take(&mut self.batches) {
            let mut batch = whole.with_surface(&whole.surface);
            for item in whole.items.iter().filter(|item| is_kept(item.entity)) {
                batch.push(item.clone());
            }
            if !batch.items.is_empty() {
                self.grow_bounds(batch.bounds);
                self.batches.push(Arc::new(batch));
            }
        }
    }

    /// Leaves only what a camera with these layers sees.
    pub fn keep_layers(&mut self, layers: &[String]) {
        self.batches.retain(|batch| layers.is_empty() || layers.contains(&batch.layer));
    }
}
