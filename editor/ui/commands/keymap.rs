//! The commands' shortcuts, with the user's changes to them.

use super::{Command, EditCommand, Spec, WindowCommand, in_palette};
use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use std::collections::BTreeMap;
use std::sync::Arc;

const MODIFIERS: [(&str, Modifiers); 3] =
    [("Ctrl", Modifiers::COMMAND), ("Alt", Modifiers::ALT), ("Shift", Modifiers::SHIFT)];

/// Holds the shortcuts that differ from the usual ones, by their commands' labels.
#[derive(Clone, Default, PartialEq)]
pub struct Keymap(Arc<BTreeMap<String, Vec<KeyboardShortcut>>>);

fn parse_shortcut(text: &str) -> Option<KeyboardShortcut> {
    let mut parts = text.rsplit('+').map(str::trim);
    let key = Key::from_name(parts.next()?)?;
    let mut modifiers = Modifiers::NONE;
    for part in parts {
        modifiers |= MODIFIERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(part))?.1;
    }
    Some(KeyboardShortcut::new(modifiers, key))
}

fn shortcut_name(shortcut: &KeyboardShortcut) -> String {
    let held = MODIFIERS.iter().filter(|(_, modifier)| shortcut.modifiers.contains(*modifier)).map(|(name, _)| *name);
    held.chain([shortcut.logical_key.name()]).collect::<Vec<_>>().join("+")
}

/// Every command that can have a shortcut.
pub fn bindable() -> impl Iterator<Item = Command> {
    in_palette().into_iter().chain([WindowCommand::Palette.into()])
}

impl Keymap {
    /// Shortcuts that cannot be read are left out.
    pub fn parse(saved: &BTreeMap<String, Vec<String>>) -> Self {
        let parse_all = |texts: &[String]| texts.iter().filter_map(|text| parse_shortcut(text)).collect();
        Self(Arc::new(saved.iter().map(|(label, texts)| (label.clone(), parse_all(texts))).collect()))
    }

    pub fn to_saved(&self) -> BTreeMap<String, Vec<String>> {
        self.0.iter().map(|(label, shortcuts)| (label.clone(), shortcuts.iter().map(shortcut_name).collect())).collect()
    }

    /// Makes this the keymap that menus and tooltips show.
    pub fn install(&self, ctx: &egui::Context) {
        ctx.data_mut(|data| data.insert_temp(egui::Id::unique("keymap"), self.clone()));
    }

    pub(super) fn installed(ctx: &egui::Context) -> Self {
        ctx.data(|data| data.get_temp(egui::Id::unique("keymap"))).unwrap_or_default()
    }

    pub fn shortcuts(&self, spec: &Spec) -> Vec<KeyboardShortcut> {
        self.0.get(&*spec.label).cloned().unwrap_or_else(|| spec.usual_shortcuts().collect())
    }

    pub fn is_changed(&self, spec: &Spec) -> bool {
        self.0.contains_key(&*spec.label)
    }

    /// The system reports Cut, Copy and Paste as events of their own, so their keys are not the editor's to change.
    pub fn can_change(command: &Command) -> bool {
        !matches!(command, Command::Edit(EditCommand::Cut | EditCommand::Copy | EditCommand::Paste))
    }

    /// Gives a command exactly these shortcuts. Returns the labels of the commands that they were taken from.
    pub fn bind(&mut self, command: &Command, shortcuts: Vec<KeyboardShortcut>) -> Vec<String> {
        let mut losers = Vec::new();
        for other in bindable().filter(|other| other != command) {
            let spec = other.spec();
            let (taken, left): (Vec<_>, Vec<_>) =
                self.shortcuts(&spec).into_iter().partition(|it| shortcuts.contains(it));
            if !taken.is_empty() {
                self.set(&spec, left);
                losers.push(spec.label.into_owned());
            }
        }
        self.set(&command.spec(), shortcuts);
        losers
    }

    fn set(&mut self, spec: &Spec, shortcuts: Vec<KeyboardShortcut>) {
        let changed = Arc::make_mut(&mut self.0);
        if spec.usual_shortcuts().eq(shortcuts.iter().copied()) {
            changed.remove(&*spec.label);
        } else {
            changed.insert(spec.label.to_string(), shortcuts);
        }
    }
}
