//! The icon for each kind of component, entity, asset and message.

use super::theme;
use crate::play::console::Level;
use cuelight_runtime::components::{BlockShape, Component, LightKind, Primitive};
use cuelight_runtime::files::stock::StockScript;
use cuelight_runtime::schema::AssetKind;
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::Color32;
use lucide_icons::Icon;

pub fn of_component(component: &Component) -> Icon {
    match component {
        Component::Mesh(mesh) => match mesh.shape {
            Primitive::Cube => Icon::Box,
            Primitive::Sphere => Icon::Circle,
            Primitive::Plane => Icon::Square,
            Primitive::Cylinder => Icon::Cylinder,
            Primitive::Capsule => Icon::Pill,
        },
        Component::Block(block) => of_block(block.shape),
        Component::Model(_) => Icon::Shapes,
        Component::ModelPart(_) => Icon::Triangle,
        Component::Animator(_) => Icon::Film,
        Component::LookAt(_) => Icon::ScanFace,
        Component::Reach(_) => Icon::Hand,
        Component::Environment(_) => Icon::CloudSun,
        Component::Camera(_) => Icon::Video,
        Component::ScreenEffect(_) => Icon::Aperture,
        Component::Interior(_) => Icon::House,
        Component::Light(light) => match light.kind {
            LightKind::Directional => Icon::Sun,
            LightKind::Point => Icon::Lightbulb,
            LightKind::Spot => Icon::LampCeiling,
        },
        Component::RigidBody(_) => Icon::Weight,
        Component::Collider(_) => Icon::SquareDashed,
        Component::CharacterController(_) => Icon::PersonStanding,
        Component::Joint(_) => Icon::Link,
        Component::NavMesh(_) => Icon::Map,
        Component::NavAgent(_) => Icon::Footprints,
        Component::NavObstacle(_) => Icon::TrafficCone,
        Component::NavLink(_) => Icon::Redo,
        Component::Script(script) if StockScript::at(&script.source).is_some() => Icon::Puzzle,
        Component::Script(_) => Icon::FileCode,
        Component::Actions(_) => Icon::Zap,
        Component::Variables(_) => Icon::Variable,
        Component::Sprite(_) | Component::Image(_) => Icon::Image,
        Component::Label3D(_) => Icon::CaseSensitive,
        Component::Particles(_) => Icon::Sparkles,
        Component::Line(_) => Icon::Spline,
        Component::Path(_) => Icon::Route,
        Component::Trail(_) => Icon::Wind,
        Component::AudioSource(_) => Icon::Volume2,
        Component::Rect(_) => Icon::Frame,
        Component::Layout(_) => Icon::Rows3,
        Component::Theme(_) => Icon::SwatchBook,
        Component::Panel(_) => Icon::RectangleHorizontal,
        Component::Text(_) => Icon::Type,
        Component::Button(_) => Icon::SquareMousePointer,
        Component::Checkbox(_) => Icon::SquareCheck,
        Component::Slider(_) => Icon::SlidersHorizontal,
        Component::Dropdown(_) => Icon::SquareChevronDown,
        Component::TextEntry(_) => Icon::TextCursorInput,
        Component::Scroll(_) => Icon::ScrollText,
        Component::TouchStick(_) => Icon::Joystick,
        Component::TouchButton(_) => Icon::CircleDot,
    }
}

pub fn of_block(shape: BlockShape) -> Icon {
    match shape {
        BlockShape::Box => Icon::Cuboid,
        BlockShape::Wedge => Icon::TriangleRight,
        BlockShape::Stairs { .. } => Icon::ChartNoAxesColumnIncreasing,
        BlockShape::Cone => Icon::Cone,
        BlockShape::Wall { .. } => Icon::DoorOpen,
    }
}

/// The icon of the component that says most about an entity: a camera before a mesh, and a mesh before a script.
pub fn of_components<'a>(components: impl Iterator<Item = &'a Component>) -> Icon {
    let rank = |component: &&Component| match component {
        Component::Camera(_) | Component::Light(_) | Component::CharacterController(_) => 0,
        Component::Mesh(_) | Component::Block(_) | Component::Model(_) | Component::ModelPart(_) => 1,
        Component::Rect(_) | Component::Script(_) | Component::Actions(_) | Component::Variables(_) => 4,
        Component::Collider(_) => 2,
        _ => 3,
    };
    components.min_by_key(rank).map_or(Icon::Axis3d, of_component)
}

pub fn of_entity(world: &World, key: EntityKey) -> Icon {
    of_components(world[key].components().iter().map(|&component| &world[component].data))
}

pub fn of_level(level: Level) -> (Icon, Color32) {
    match level {
        Level::Print => (Icon::MessageSquareText, theme::SUBDUED),
        Level::Warning => (Icon::TriangleAlert, theme::WARNING),
        Level::Error => (Icon::CircleX, theme::ERROR),
    }
}

/// `kind` is `None` for a file that is no asset.
pub fn of_file(kind: Option<AssetKind>) -> Icon {
    let Some(kind) = kind else { return Icon::File };
    match kind {
        AssetKind::Scene => Icon::Package,
        AssetKind::Model => Icon::Shapes,
        AssetKind::Material => Icon::Palette,
        AssetKind::Shader => Icon::Aperture,
        AssetKind::Clip => Icon::Film,
        AssetKind::Machine => Icon::Workflow,
        AssetKind::Picture => Icon::Image,
        AssetKind::Script => Icon::FileCode,
        AssetKind::Sound => Icon::Music,
        AssetKind::Font => Icon::Type,
    }
}
