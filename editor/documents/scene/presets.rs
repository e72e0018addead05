//! What the Add menu offers.

use super::fields::{collider_for, exact_collider};
use cuelight_runtime::components::{
    Block, BlockShape, Collider, Component, ComponentInfo, Dropdown, Horizontal, Light, LightKind, Mesh, Primitive,
    Rect, Vertical,
};
use cuelight_runtime::glam::Vec3;

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    /// Makes the entity's components. The first is the one that the preset is named after.
    pub components: fn() -> Vec<Component>,
}

impl Preset {
    pub fn is_ui(&self) -> bool {
        (self.components)().iter().any(Component::is_ui)
    }
}

fn solid(shape: Primitive) -> Vec<Component> {
    vec![Component::Mesh(Mesh { shape, ..Mesh::default() }), Component::Collider(collider_for(shape))]
}

pub(super) fn solid_block(block: Block) -> Vec<Component> {
    vec![Component::Block(block), Component::Collider(exact_collider())]
}

fn block(shape: BlockShape, size: [f32; 3]) -> Vec<Component> {
    solid_block(Block { shape, size: Vec3::from(size), ..Block::default() })
}

pub const fn block_name(shape: BlockShape) -> &'static str {
    match shape {
        BlockShape::Box => "Block",
        BlockShape::Wedge => "Wedge",
        BlockShape::Stairs { .. } => "Stairs",
        BlockShape::Cone => "Cone",
        BlockShape::Wall { .. } => "Wall",
    }
}

fn light(kind: LightKind, intensity: f64) -> Vec<Component> {
    vec![Component::Light(Light { kind, intensity, ..Light::default() })]
}

/// Components with their defaults. `kinds` has their names, parted by spaces.
fn plain(kinds: &str) -> Vec<Component> {
    kinds.split(' ').filter_map(ComponentInfo::find).map(|info| (info.create)()).collect()
}

fn sized(kinds: &str, width: f64, height: f64) -> Vec<Component> {
    [plain(kinds), vec![Component::Rect(Rect { width, height, ..Rect::default() })]].concat()
}

fn under_thumb(kind: &str, horizontal: Horizontal) -> Vec<Component> {
    let rect = Rect { horizontal, vertical: Vertical::Bottom, margin: 64.0, ..Rect::default() };
    [plain(kind), vec![Component::Rect(rect)]].concat()
}

fn agent() -> Vec<Component> {
    let body = Component::Mesh(Mesh { shape: Primitive::Capsule, ..Mesh::default() });
    [vec![body], plain("CharacterController NavAgent")].concat()
}

fn dropdown() -> Vec<Component> {
    [
        vec![Component::Dropdown(Dropdown { options: vec!["First".into(), "Second".into()], ..Dropdown::default() })],
        plain("Rect"),
    ]
    .concat()
}

pub(super) const CAMERA: Preset = Preset { name: "Camera", components: || plain("Camera") };
pub(super) const SUN: Preset = Preset { name: "Sun", components: || light(LightKind::Directional, 1.0) };

/// The index in [`PRESETS`] at which each of the menu's groups begins.
pub const PRESET_GROUPS: [usize; 7] = [0, 1, 7, 12, 18, 24, 28];

pub static PRESETS: &[Preset] = &[
    Preset { name: "Empty", components: Vec::new },
    Preset { name: "Cube", components: || solid(Primitive::Cube) },
    Preset { name: "Sphere", components: || solid(Primitive::Sphere) },
    Preset { name: "Plane", components: || solid(Primitive::Plane) },
    Preset { name: "Cylinder", components: || solid(Primitive::Cylinder) },
    Preset { name: "Capsule", components: || solid(Primitive::Capsule) },
    Preset {
        name: "Trigger",
        components: || vec![Component::Collider(Collider { trigger: true, ..Collider::default() })],
    },
    Preset { name: "Block", components: || block(BlockShape::Box, [2.0, 1.0, 2.0]) },
    Preset { name: "Wedge", components: || block(BlockShape::Wedge, [2.0, 1.0, 2.0]) },
    Preset { name: "Stairs", components: || block(BlockShape::STAIRS, [2.0, 2.0, 3.0]) },
    Preset { name: "Cone", components: || block(BlockShape::Cone, [1.0, 2.0, 1.0]) },
    Preset { name: "Wall", components: || block(BlockShape::WALL, [4.0, 3.0, 0.25]) },
    CAMERA,
    SUN,
    Preset { name: "Point light", components: || light(LightKind::Point, 4.0) },
    Preset { name: "Spot light", components: || light(LightKind::Spot, 8.0) },
    Preset { name: "Environment", components: || plain("Environment") },
    Preset { name: "Interior", components: || plain("Interior") },
    Preset { name: "Particles", components: || plain("Particles") },
    Preset { name: "Line", components: || plain("Line") },
    Preset { name: "Sound", components: || plain("AudioSource") },
    Preset { name: "Sprite", components: || plain("Sprite") },
    Preset { name: "Label", components: || plain("Label3D") },
    Preset { name: "Path", components: || plain("Path") },
    Preset { name: "Walkable surface", components: || plain("NavMesh") },
    Preset { name: "Agent", components: agent },
    Preset { name: "Obstacle", components: || plain("NavObstacle") },
    Preset { name: "Jump link", components: || plain("NavLink") },
    Preset { name: "Panel", components: || sized("Panel", 360.0, 240.0) },
    Preset { name: "Layout", components: || plain("Layout Rect") },
    Preset { name: "Scroll", components: || sized("Scroll Layout", 320.0, 200.0) },
    Preset { name: "Text", components: || plain("Text Rect") },
    Preset { name: "Image", components: || sized("Image", 96.0, 0.0) },
    Preset { name: "Button", components: || plain("Button Rect") },
    Preset { name: "Checkbox", components: || plain("Checkbox Rect") },
    Preset { name: "Slider", components: || plain("Slider Rect") },
    Preset { name: "Dropdown", components: dropdown },
    Preset { name: "Text entry", components: || plain("TextEntry Rect") },
    Preset { name: "Touch stick", components: || under_thumb("TouchStick", Horizontal::Left) },
    Preset { name: "Touch button", components: || under_thumb("TouchButton", Horizontal::Right) },
];
