//! How a command is shown, and the keys that ask for it.

use super::Keymap;
use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;
use std::borrow::Cow;

pub(super) const PLAIN: Modifiers = Modifiers::NONE;
pub(super) const SHIFT: Modifiers = Modifiers::SHIFT;
pub(super) const CTRL: Modifiers = Modifiers::COMMAND;
pub(super) const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

pub struct Spec {
    pub label: Cow<'static, str>,
    pub icon: Icon,
    /// Whether the shortcuts work even while a text box, a popup or the game has the keyboard.
    pub is_global: bool,
    keys: &'static [(Modifiers, Key)],
}

impl Spec {
    pub(super) fn new(label: impl Into<Cow<'static, str>>, icon: Icon) -> Self {
        Self { label: label.into(), icon, is_global: false, keys: &[] }
    }

    /// Adds shortcuts that give way to whatever has the keyboard. Menus show the first.
    pub(super) fn keys(self, keys: &'static [(Modifiers, Key)]) -> Self {
        Self { keys, ..self }
    }

    /// Adds shortcuts that work whatever has the keyboard. Menus show the first.
    pub(super) fn global_keys(self, keys: &'static [(Modifiers, Key)]) -> Self {
        Self { keys, is_global: true, ..self }
    }

    /// The shortcuts before the user has changed any.
    pub fn usual_shortcuts(&self) -> impl Iterator<Item = KeyboardShortcut> + use<> {
        self.keys.iter().map(|&(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    /// The shortcut as menus show it. It is empty if there is none.
    pub fn shortcut_text(&self, ctx: &egui::Context) -> String {
        Keymap::installed(ctx).shortcuts(self).first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }
}
