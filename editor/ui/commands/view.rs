//! Commands for the Scene view's tools and camera.

use super::spec::{CTRL_SHIFT, PLAIN, SHIFT, Spec};
use crate::workspace::Workspace;
use eframe::egui::Key;
use lucide_icons::Icon;

/// What dragging in the Scene view does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Paint,
    Block,
    Measure,
}

impl Tool {
    /// The tools that put a gizmo on the selection.
    pub const TRANSFORMING: [Self; 3] = [Self::Move, Self::Rotate, Self::Scale];
    pub const BUILDING: [Self; 3] = [Self::Paint, Self::Block, Self::Measure];
}

/// A side from which the camera looks straight along an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Front,
    Right,
    Top,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Front, Self::Right, Self::Top];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewCommand {
    UseTool(Tool),
    Focus,
    /// Shows the selection alone, or everything again.
    Isolate,
    /// Moves the selected entities to the camera, and turns them the same way.
    AlignWithView,
    LookFrom(Side),
}

impl ViewCommand {
    pub fn spec(&self) -> Spec {
        match self {
            Self::UseTool(Tool::Move) => Spec::new("Move tool", Icon::Move).keys(&[(PLAIN, Key::W)]),
            Self::UseTool(Tool::Rotate) => Spec::new("Rotate tool", Icon::RotateCw).keys(&[(PLAIN, Key::E)]),
            Self::UseTool(Tool::Scale) => Spec::new("Scale tool", Icon::Scaling).keys(&[(PLAIN, Key::R)]),
            Self::UseTool(Tool::Paint) => Spec::new("Paint tool", Icon::Paintbrush).keys(&[(PLAIN, Key::B)]),
            Self::UseTool(Tool::Block) => Spec::new("Blockout tool", Icon::Cuboid).keys(&[(PLAIN, Key::C)]),
            Self::UseTool(Tool::Measure) => {
                Spec::new("Measuring tool", Icon::RulerDimensionLine).keys(&[(PLAIN, Key::M)])
            }
            Self::Isolate => Spec::new("Isolate the selection", Icon::Spotlight).keys(&[(SHIFT, Key::H)]),
            Self::Focus => Spec::new("Focus on selection", Icon::Focus).keys(&[(PLAIN, Key::F)]),
            Self::AlignWithView => Spec::new("Align with the view", Icon::ScanEye).keys(&[(CTRL_SHIFT, Key::F)]),
            Self::LookFrom(Side::Front) => Spec::new("Front view", Icon::Axis3d).keys(&[(PLAIN, Key::Num1)]),
            Self::LookFrom(Side::Right) => Spec::new("Right view", Icon::Axis3d).keys(&[(PLAIN, Key::Num3)]),
            Self::LookFrom(Side::Top) => Spec::new("Top view", Icon::Axis3d).keys(&[(PLAIN, Key::Num7)]),
        }
    }

    pub fn is_enabled(&self, work: &Workspace) -> bool {
        match self {
            Self::AlignWithView => work.selection().primary().is_some(),
            Self::UseTool(_) | Self::Focus | Self::Isolate | Self::LookFrom(_) => true,
        }
    }
}
