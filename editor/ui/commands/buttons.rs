//! Buttons and menus that queue a command when they are clicked.

use super::{Command, EditCommand, Groups, Queue, RunCommand};
use crate::documents::Direction;
use crate::ui::kit::widgets::Look;
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use eframe::egui::accesskit::Role;
use eframe::egui::{RichText, Separator, Ui};
use lucide_icons::Icon;

impl Queue {
    pub fn icon_button(&mut self, ui: &mut Ui, work: &Workspace, command: impl Into<Command>, look: Look) {
        let command = command.into();
        let spec = command.spec();
        let button = |ui: &mut Ui| widgets::icon_button(ui, spec.icon, &spec.label, look);
        let mut response = ui.add_enabled_ui(command.is_enabled(work), button).inner;
        let shortcut = spec.shortcut_text(ui.ctx());
        if !shortcut.is_empty() {
            response = response.on_hover_text(RichText::new(shortcut).weak());
        }
        if response.clicked() {
            self.push(command);
        }
    }

    pub fn button(&mut self, ui: &mut Ui, work: &Workspace, command: impl Into<Command>, look: Look) {
        let command = command.into();
        let spec = command.spec();
        let button = |ui: &mut Ui| widgets::button(ui, Some(spec.icon), &spec.label, look);
        if ui.add_enabled_ui(command.is_enabled(work), button).inner.clicked() {
            self.push(command);
        }
    }

    pub fn menu(&mut self, ui: &mut Ui, work: &Workspace, groups: Groups) {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, group) in groups.into_iter().enumerate() {
            if index > 0 {
                ui.add(Separator::default().spacing(9.0));
            }
            for command in group {
                self.menu_item(ui, work, command);
            }
        }
    }

    fn menu_item(&mut self, ui: &mut Ui, work: &Workspace, command: Command) {
        let spec = command.spec();
        let is_checked = command == RunCommand::ToggleRepeatable.into() && work.session().is_repeatable();
        let icon = if is_checked { (Icon::Check, theme::ACCENT_TEXT) } else { (spec.icon, theme::SUBDUED) };
        let item = |ui: &mut Ui| widgets::item(ui, Some(icon), &spec.label, &spec.shortcut_text(ui.ctx()), false);
        let mut response = ui.add_enabled_ui(command.is_enabled(work), item).inner;
        widgets::name(&response, Role::MenuItem, &spec.label);
        if let Some(tooltip) = menu_tooltip(&command, work) {
            response = response.on_hover_text(tooltip);
        }
        if response.clicked() {
            self.push(command);
            ui.close();
        }
    }
}

fn menu_tooltip<'a>(command: &Command, work: &'a Workspace) -> Option<&'a str> {
    match command {
        Command::Edit(EditCommand::Undo) => work.next_step(Direction::Undo),
        Command::Edit(EditCommand::Redo) => work.next_step(Direction::Redo),
        Command::Run(RunCommand::ToggleRepeatable) => {
            Some("Plays as a headless run does: frames of 1/60 s, random seed 0 and an empty saved game")
        }
        _ => None,
    }
}
