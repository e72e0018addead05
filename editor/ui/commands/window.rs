//! Commands that arrange the window.

use super::Tab;
use super::spec::{CTRL, CTRL_SHIFT, Spec};
use crate::workspace::Workspace;
use eframe::egui::Key;
use lucide_icons::Icon;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowCommand {
    Show(Tab),
    /// Folds the bottom group of panels down to its tabs, or unfolds it.
    Fold,
    /// Fills the window with the group of panels under the pointer, or restores the layout.
    Maximize,
    ResetLayout,
    ScaleUp,
    ScaleDown,
    ResetScale,
    Palette,
}

impl WindowCommand {
    pub fn spec(&self) -> Spec {
        match self {
            Self::Show(tab @ Tab::Settings) => Spec::new("Project settings", tab.icon()),
            Self::Show(tab) => Spec::new(format!("Show {}", tab.title()), tab.icon()),
            Self::Fold => Spec::new("Fold or unfold bottom panel", Icon::PanelBottom).global_keys(&[(CTRL, Key::J)]),
            Self::Maximize => Spec::new("Maximize or restore panel", Icon::Maximize2).global_keys(&[(CTRL, Key::M)]),
            Self::ResetLayout => Spec::new("Reset layout", Icon::LayoutDashboard),
            Self::ScaleUp => {
                Spec::new("Larger interface", Icon::ZoomIn).global_keys(&[(CTRL, Key::Plus), (CTRL, Key::Equals)])
            }
            Self::ScaleDown => Spec::new("Smaller interface", Icon::ZoomOut).global_keys(&[(CTRL, Key::Minus)]),
            Self::ResetScale => Spec::new("Usual interface size", Icon::Scan).global_keys(&[(CTRL, Key::Num0)]),
            Self::Palette => {
                Spec::new("Command palette…", Icon::Command).global_keys(&[(CTRL, Key::K), (CTRL_SHIFT, Key::P)])
            }
        }
    }

    pub fn is_enabled(&self, _: &Workspace) -> bool {
        true
    }
}
