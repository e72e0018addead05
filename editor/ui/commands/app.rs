//! Commands that open or close things, which may first ask about unsaved changes, and the editor's own preferences.

use super::spec::{CTRL, PLAIN, Spec};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::Key;
use lucide_icons::Icon;

#[derive(Clone, Debug, PartialEq)]
pub enum AppCommand {
    NewProject,
    OpenProject,
    CloseProject,
    CloseScene(ProjectPath),
    CloseScript(ProjectPath),
    /// Chooses the program in which scripts open.
    ChooseEditor,
    /// Lists the shortcuts, and lets the user change them.
    Shortcuts,
    Quit,
}

impl AppCommand {
    pub fn spec(&self) -> Spec {
        match self {
            Self::NewProject => Spec::new("New project…", Icon::FolderPlus),
            Self::OpenProject => Spec::new("Open project…", Icon::FolderOpen).keys(&[(CTRL, Key::O)]),
            Self::CloseProject => Spec::new("Close project", Icon::FolderX),
            Self::CloseScene(path) => Spec::new(format!("Close {path}"), Icon::X),
            Self::CloseScript(_) => Spec::new("Close this script", Icon::X),
            Self::ChooseEditor => Spec::new("Choose my editor…", Icon::SquareTerminal),
            Self::Shortcuts => Spec::new("Keyboard shortcuts…", Icon::Keyboard).keys(&[(PLAIN, Key::F1)]),
            Self::Quit => Spec::new("Quit", Icon::LogOut).global_keys(&[(CTRL, Key::Q)]),
        }
    }

    pub fn is_enabled(&self, work: &Workspace) -> bool {
        match self {
            Self::CloseScene(_) => work.is_editing(),
            Self::NewProject
            | Self::OpenProject
            | Self::CloseProject
            | Self::CloseScript(_)
            | Self::ChooseEditor
            | Self::Shortcuts
            | Self::Quit => true,
        }
    }
}
