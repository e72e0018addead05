//! Commands for laying out a level: the Paint tool's keys, and arranging the selection.

use super::spec::{PLAIN, SHIFT, Spec};
use crate::documents::scene::Placeable;
use crate::workspace::Workspace;
use eframe::egui::Key;
use lucide_icons::Icon;

const AXES: [&str; 3] = ["X", "Y", "Z"];

/// A place on a bounding box, along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extreme {
    Least,
    Middle,
    Greatest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildCommand {
    /// Turns the Paint tool's piece, or with any other tool the selection, by a quarter.
    TurnLeft,
    TurnRight,
    PickPiece,
    ToggleErasing,
    RaiseGrid,
    LowerGrid,
    DropToFloor,
    /// Lines the selection up with the entity that was chosen last, along the axis with this index.
    Align(usize, Extreme),
    /// Leaves equal gaps along the axis with this index.
    Distribute(usize),
    /// Turns the selection into the model or prefab that is selected in Assets.
    Replace,
    UseGridMaterial,
}

impl BuildCommand {
    pub fn alignments() -> impl Iterator<Item = Self> {
        (0..3).flat_map(|axis| [Extreme::Least, Extreme::Middle, Extreme::Greatest].map(|it| Self::Align(axis, it)))
    }

    pub fn spec(&self) -> Spec {
        match *self {
            Self::TurnLeft => Spec::new("Turn left", Icon::RotateCcw).keys(&[(PLAIN, Key::T)]),
            Self::TurnRight => Spec::new("Turn right", Icon::RotateCw).keys(&[(SHIFT, Key::T)]),
            Self::PickPiece => Spec::new("Pick the piece under the pointer", Icon::Pipette).keys(&[(PLAIN, Key::I)]),
            Self::ToggleErasing => Spec::new("Erase pieces", Icon::Eraser).keys(&[(PLAIN, Key::X)]),
            Self::RaiseGrid => Spec::new("Raise the paint grid", Icon::ArrowUp).keys(&[(PLAIN, Key::PageUp)]),
            Self::LowerGrid => Spec::new("Lower the paint grid", Icon::ArrowDown).keys(&[(PLAIN, Key::PageDown)]),
            Self::DropToFloor => Spec::new("Drop to floor", Icon::ArrowDownToLine).keys(&[(PLAIN, Key::End)]),
            Self::Align(axis, extreme) => {
                let (sides, icons) = match extreme {
                    Extreme::Least => {
                        (["left sides", "bottoms", "backs"], [Icon::AlignStartVertical, Icon::AlignEndHorizontal])
                    }
                    Extreme::Middle => (["centres"; 3], [Icon::AlignCenterVertical, Icon::AlignCenterHorizontal]),
                    Extreme::Greatest => {
                        (["right sides", "tops", "fronts"], [Icon::AlignEndVertical, Icon::AlignStartHorizontal])
                    }
                };
                Spec::new(format!("Align {} on {}", sides[axis], AXES[axis]), icons[usize::from(axis == 1)])
            }
            Self::Distribute(axis) => {
                let icon = if axis == 1 { Icon::AlignVerticalSpaceAround } else { Icon::AlignHorizontalSpaceAround };
                Spec::new(format!("Distribute along {}", AXES[axis]), icon)
            }
            Self::Replace => Spec::new("Replace with the selected asset", Icon::Replace),
            Self::UseGridMaterial => Spec::new("Use the grid material", Icon::Grid2x2),
        }
    }

    pub fn is_enabled(&self, work: &Workspace) -> bool {
        let selected = work.selection().ids().len();
        match self {
            Self::TurnLeft | Self::TurnRight => !work.is_in_past(),
            Self::PickPiece | Self::ToggleErasing | Self::RaiseGrid | Self::LowerGrid => work.is_editing(),
            Self::DropToFloor => !work.is_in_past() && selected > 0,
            Self::Align(..) => !work.is_in_past() && selected > 1,
            Self::Distribute(_) => !work.is_in_past() && selected > 2,
            Self::Replace => {
                let has_asset = work.selected_assets().last().is_some_and(|path| Placeable::is_placeable(path));
                work.is_editing() && selected > 0 && has_asset
            }
            Self::UseGridMaterial => work.is_editing() && selected > 0,
        }
    }
}
