//! Commands on the open project's files.

use super::spec::{CTRL, CTRL_SHIFT, Spec};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::Key;
use lucide_icons::Icon;

#[derive(Clone, Debug, PartialEq)]
pub enum FileCommand {
    NewScene,
    /// The path is as a file or a problem gives it, and may lead nowhere.
    OpenScene(String),
    NewScript,
    /// Makes a script and adds it to the selected entities.
    AttachNewScript,
    NewFolder,
    Import,
    /// Opens a file in whichever editor suits it, at a line if one is given.
    OpenSource(String, Option<u32>),
    OpenExternally(ProjectPath),
    PlaceAsset(ProjectPath),
    OpenClip(ProjectPath),
    OpenMachine(ProjectPath),
    CopyPath(ProjectPath),
    MoveAsset(ProjectPath),
    DeleteAsset(ProjectPath),
    Save,
    SaveAll,
    Export,
}

impl FileCommand {
    pub fn spec(&self) -> Spec {
        match self {
            Self::NewScene => Spec::new("New scene…", Icon::FilePlus).keys(&[(CTRL, Key::N)]),
            Self::OpenScene(path) => Spec::new(format!("Open {path}"), Icon::Clapperboard),
            Self::NewScript | Self::AttachNewScript => Spec::new("New script…", Icon::FileCode),
            Self::NewFolder => Spec::new("New folder…", Icon::FolderPlus),
            Self::Import => Spec::new("Import…", Icon::Import).keys(&[(CTRL, Key::I)]),
            Self::OpenSource(..) => Spec::new("Edit script", Icon::Pencil),
            Self::OpenExternally(_) => Spec::new("Open in another program", Icon::ExternalLink),
            Self::PlaceAsset(_) => Spec::new("Place in the scene", Icon::MapPin),
            Self::OpenClip(_) => Spec::new("Edit clip", Icon::Film),
            Self::OpenMachine(_) => Spec::new("Edit state machine", Icon::Workflow),
            Self::CopyPath(_) => Spec::new("Copy path", Icon::Copy),
            Self::MoveAsset(_) => Spec::new("Rename or move…", Icon::FolderInput),
            Self::DeleteAsset(_) => Spec::new("Delete…", Icon::Trash),
            Self::Save => Spec::new("Save", Icon::Save).global_keys(&[(CTRL, Key::S)]),
            Self::SaveAll => Spec::new("Save all", Icon::SaveAll).global_keys(&[(CTRL_SHIFT, Key::S)]),
            Self::Export => Spec::new("Export game…", Icon::Package).keys(&[(CTRL, Key::E)]),
        }
    }

    pub fn is_enabled(&self, work: &Workspace) -> bool {
        match self {
            Self::NewScene | Self::OpenScene(_) | Self::PlaceAsset(_) | Self::MoveAsset(_) | Self::DeleteAsset(_) => {
                work.is_editing()
            }
            Self::AttachNewScript => work.is_editing() && work.inspected().primary().is_some(),
            Self::NewScript
            | Self::NewFolder
            | Self::Import
            | Self::OpenSource(..)
            | Self::OpenExternally(_)
            | Self::OpenClip(_)
            | Self::OpenMachine(_)
            | Self::CopyPath(_)
            | Self::Save
            | Self::SaveAll
            | Self::Export => true,
        }
    }
}
