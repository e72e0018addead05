//! Commands on the scene's entities.

use super::spec::{CTRL, CTRL_SHIFT, PLAIN, Spec};
use crate::documents::Direction;
use crate::documents::scene::PRESETS;
use crate::ui::kit::icons;
use crate::workspace::Workspace;
use eframe::egui::Key;
use lucide_icons::Icon;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EditCommand {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    Group,
    SelectAll,
    MakePrefab,
    Unpack,
    ToggleActive,
    ToggleHidden,
    ToggleLocked,
    /// Adds an entity from the preset with this index.
    Add(usize),
    /// Adds an entity from the preset with this index, under the selected entity.
    AddChild(usize),
}

impl EditCommand {
    pub fn spec(&self) -> Spec {
        match *self {
            Self::Undo => Spec::new("Undo", Icon::Undo2).keys(&[(CTRL, Key::Z)]),
            Self::Redo => Spec::new("Redo", Icon::Redo2).keys(&[(CTRL_SHIFT, Key::Z), (CTRL, Key::Y)]),
            Self::Cut => Spec::new("Cut", Icon::Scissors).keys(&[(CTRL, Key::X)]),
            Self::Copy => Spec::new("Copy", Icon::Copy).keys(&[(CTRL, Key::C)]),
            Self::Paste => Spec::new("Paste", Icon::ClipboardPaste).keys(&[(CTRL, Key::V)]),
            Self::Duplicate => Spec::new("Duplicate", Icon::CopyPlus).keys(&[(CTRL, Key::D)]),
            Self::Delete => Spec::new("Delete", Icon::Trash).keys(&[(PLAIN, Key::Delete)]),
            Self::Rename => Spec::new("Rename", Icon::Pencil).keys(&[(PLAIN, Key::F2)]),
            Self::Group => Spec::new("Group", Icon::Group).keys(&[(CTRL, Key::G)]),
            Self::SelectAll => Spec::new("Select all", Icon::SquareDashedMousePointer).keys(&[(CTRL, Key::A)]),
            Self::MakePrefab => Spec::new("Make prefab", Icon::PackagePlus).keys(&[(CTRL, Key::P)]),
            Self::Unpack => Spec::new("Unpack prefab", Icon::PackageOpen),
            Self::ToggleActive => Spec::new("Activate or deactivate", Icon::Power),
            Self::ToggleHidden => Spec::new("Hide or show", Icon::EyeOff).keys(&[(PLAIN, Key::H)]),
            Self::ToggleLocked => Spec::new("Lock or unlock", Icon::Lock).keys(&[(CTRL, Key::L)]),
            Self::Add(index) | Self::AddChild(index) => {
                let preset = &PRESETS[index];
                let icon = icons::of_components((preset.components)().iter());
                Spec::new(format!("Add {}", preset.name.to_lowercase()), icon)
            }
        }
    }

    pub fn is_enabled(&self, work: &Workspace) -> bool {
        let selected = work.selection().primary();
        match self {
            Self::Undo => work.next_step(Direction::Undo).is_some(),
            Self::Redo => work.next_step(Direction::Redo).is_some(),
            Self::Cut
            | Self::Copy
            | Self::Duplicate
            | Self::Delete
            | Self::Group
            | Self::MakePrefab
            | Self::AddChild(_) => work.is_editing() && selected.is_some(),
            Self::Unpack => {
                work.is_editing() && selected.and_then(|id| work.scene().tree().get(id)?.prefab()).is_some()
            }
            Self::Paste | Self::Add(_) => work.is_editing(),
            Self::Rename | Self::ToggleActive | Self::ToggleHidden | Self::ToggleLocked => selected.is_some(),
            Self::SelectAll => true,
        }
    }
}
