//! The script editor's tools, each with its button or menu item, and its keys.

use crate::ui::kit::theme;
use crate::ui::kit::widgets::{self, Look, icon_button};
use eframe::egui::{Key, KeyboardShortcut, Modifiers, Ui};
use lucide_icons::Icon;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    FindInProject,
    Replace,
    Find,
    GoToDefinition,
    ToggleComment,
}

impl Tool {
    /// egui lets Ctrl+F match Ctrl+Shift+F, so the one with Shift comes first.
    const ALL: [Self; 5] = [Self::FindInProject, Self::Replace, Self::Find, Self::GoToDefinition, Self::ToggleComment];

    fn spec(self) -> (&'static str, Icon, KeyboardShortcut) {
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        match self {
            Self::FindInProject => (
                "Find in the project",
                Icon::FolderSearch,
                KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, Key::F),
            ),
            Self::Replace => ("Find and replace", Icon::Replace, command(Key::H)),
            Self::Find => ("Find", Icon::Search, command(Key::F)),
            Self::GoToDefinition => {
                ("Go to definition", Icon::CornerDownRight, KeyboardShortcut::new(Modifiers::NONE, Key::F12))
            }
            Self::ToggleComment => ("Toggle comment", Icon::MessageSquareCode, command(Key::Slash)),
        }
    }

    fn needs_cursor(self) -> bool {
        matches!(self, Self::GoToDefinition | Self::ToggleComment)
    }

    pub fn from_keys(ui: &Ui, has_cursor: bool) -> Option<Self> {
        let mut usable = Self::ALL.into_iter().filter(|tool| has_cursor || !tool.needs_cursor());
        usable.find(|tool| ui.input_mut(|input| input.consume_shortcut(&tool.spec().2)))
    }

    /// Shows a button for each tool that searches, and gives the one that was clicked.
    pub fn from_buttons(ui: &mut Ui) -> Option<Self> {
        let mut clicked = None;
        for tool in Self::ALL.into_iter().filter(|tool| !tool.needs_cursor()) {
            let (label, icon, _) = tool.spec();
            if icon_button(ui, icon, label, Look::Plain).clicked() {
                clicked = Some(tool);
            }
        }
        clicked
    }

    pub fn from_menu(ui: &mut Ui) -> Option<Self> {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut clicked = None;
        for tool in Self::ALL.into_iter().rev() {
            let (label, icon, shortcut) = tool.spec();
            let keys = ui.ctx().format_shortcut(&shortcut);
            if widgets::item(ui, Some((icon, theme::SUBDUED)), label, &keys, false).clicked() {
                clicked = Some(tool);
                ui.close();
            }
        }
        clicked
    }
}
