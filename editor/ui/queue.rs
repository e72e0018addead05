//! What the panels want done, and the buttons and menus that ask for a command.

use super::commands::Command;
use super::theme;
use super::widgets::{self, Look};
use crate::document::Document;
use crate::workspace::Workspace;
use eframe::egui::{self, Ui};
use lucide_icons::Icon;

/// What the panels want done. It is done after all of them have been drawn from the same state.
#[derive(Default)]
pub struct Queue {
    pub changes: Vec<Change>,
    pub commands: Vec<Command>,
}

pub type Change = Box<dyn FnOnce(&mut Workspace)>;

impl Queue {
    pub fn later(&mut self, change: impl FnOnce(&mut Workspace) + 'static) {
        self.changes.push(Box::new(change));
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Document) -> cuelight_runtime::Result + 'static) {
        self.later(|work| work.edit(edit));
    }

    pub fn select(&mut self, selection: crate::document::Selection) {
        self.later(|work| work.select(selection));
    }

    pub fn icon_button(&mut self, ui: &mut Ui, work: &Workspace, command: Command, look: Look) {
        let (label, shortcut) = (command.label(), command.shortcut_text(ui.ctx()));
        let response = ui
            .add_enabled_ui(command.is_enabled(work), |ui| widgets::icon_button(ui, command.icon(), &label, look))
            .inner;
        let response =
            if shortcut.is_empty() { response } else { response.on_hover_text(egui::RichText::new(shortcut).weak()) };
        self.commands.extend(response.clicked().then_some(command));
    }

    pub fn button(&mut self, ui: &mut Ui, work: &Workspace, command: Command, look: Look) {
        let button = |ui: &mut Ui| widgets::button(ui, Some(command.icon()), &command.label(), look);
        let clicked = ui.add_enabled_ui(command.is_enabled(work), button).inner.clicked();
        self.commands.extend(clicked.then_some(command));
    }

    pub fn menu(&mut self, ui: &mut Ui, work: &Workspace, groups: Vec<Vec<Command>>) {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, group) in groups.into_iter().enumerate() {
            if index > 0 {
                ui.add(egui::Separator::default().spacing(9.0));
            }
            group.into_iter().for_each(|command| self.menu_item(ui, work, command));
        }
    }

    fn menu_item(&mut self, ui: &mut Ui, work: &Workspace, command: Command) {
        let icon = match command {
            Command::ToggleRepeatable if work.is_repeatable => (Icon::Check, theme::ACCENT_TEXT),
            _ => (command.icon(), theme::SUBDUED),
        };
        let item =
            |ui: &mut Ui| widgets::item(ui, Some(icon), &command.label(), &command.shortcut_text(ui.ctx()), false);
        let response = ui.add_enabled_ui(command.is_enabled(work), item).inner;
        widgets::name(&response, egui::accesskit::Role::MenuItem, &command.label());
        let tip = match command {
            Command::Undo => work.next_undo(),
            Command::Redo => work.next_redo(),
            Command::ToggleRepeatable => Some("Frames of 1/60 s, seed 0 and an empty saved game, as in a headless run"),
            _ => None,
        };
        if tip.into_iter().fold(response, |response, tip| response.on_hover_text(tip)).clicked() {
            self.commands.push(command);
            ui.close();
        }
    }
}
