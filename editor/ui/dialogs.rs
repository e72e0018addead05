//! Dialogs that a command opens.

use super::commands::{self, Command};
use super::dock::Tab;
use super::path_dialog::{PathDialog, Purpose};
use super::picker::{Choice, Search};
use super::widgets::{self, Look};
use super::{Editor, theme};
use crate::home::fresh_project_folder;
use crate::workspace::Workspace;
use eframe::egui::{self, Key, Ui, vec2};
use std::path::PathBuf;

/// What closes once the question of unsaved changes is settled.
#[derive(Clone)]
pub enum Leaving {
    Scene(String),
    Script(String),
    /// With the next one to open.
    Project(Option<PathBuf>),
    Editor,
}

impl Leaving {
    /// The paths of scenes and scripts.
    pub fn unsaved(&self, work: &Workspace) -> Vec<String> {
        let closes = |path: &&String| !matches!(self, Self::Scene(only) | Self::Script(only) if only != *path);
        let scenes = work.documents.iter().filter(|it| it.is_modified()).map(|it| &it.path);
        scenes
            .chain(work.scripts.iter().filter(|it| it.is_modified()).map(|it| &it.path))
            .filter(closes)
            .cloned()
            .collect()
    }
}

pub enum Dialog {
    Path(PathDialog),
    Unsaved(Leaving),
    /// A file or a folder, and what uses it.
    Delete(String, Vec<String>),
    Palette(Search),
}

impl Dialog {
    pub fn path(purpose: Purpose, text: String) -> Self {
        Self::Path(PathDialog::new(purpose, text))
    }

    pub fn delete(work: &Workspace, path: String) -> Self {
        let scripts = crate::assets::references::script_strings(&work.project.files, &path, false);
        let users = work.users_of(&path).into_iter().chain(scripts.iter().map(|it| it.place())).collect();
        Self::Delete(path, users)
    }

    pub fn new_project(sample: Option<&'static str>) -> Self {
        Self::path(Purpose::NewProject(sample), fresh_project_folder(sample.unwrap_or("my-game")).display().to_string())
    }
}

/// Shows a dialog whose first button is its main one. Gives the button that was pressed; Escape is the last.
pub fn modal(ctx: &egui::Context, title: &str, buttons: &[&str], content: impl FnOnce(&mut Ui)) -> Option<usize> {
    let (was_focused, was_open) = ctx.memory(|memory| {
        (memory.focused().is_some(), memory.top_modal_layer().is_some_and(|it| it.id == egui::Id::unique(title)))
    });
    let frame = egui::Frame::window(&ctx.global_style());
    let shown = egui::Modal::new(egui::Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(egui::RichText::new(title).heading().color(theme::STRONG));
        content(ui);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 30.0));
        let ui = &mut widgets::from_right(ui, rect.with_min_y(rect.top() + 6.0));
        ui.spacing_mut().item_spacing.x = 8.0;
        let pressed = |(index, label): (usize, &&str)| {
            widgets::button(ui, None, label, if index == 0 { Look::Primary } else { Look::Filled })
                .clicked()
                .then_some(index)
        };
        buttons.iter().enumerate().map(pressed).fold(None, Option::or)
    });
    let escapes = buttons.last() == Some(&"Cancel") && ctx.input(|input| input.key_pressed(Key::Escape));
    // With the keyboard on one of its widgets, Enter is that widget's.
    let accepts = ctx.memory(|memory| memory.focused().is_none())
        && !was_focused
        && ctx.input(|input| input.key_pressed(Key::Enter))
        && was_open;
    shown.inner.or(escapes.then(|| buttons.len() - 1)).or(accepts.then_some(0))
}

impl Editor {
    pub(super) fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let stays = match &mut dialog {
            Dialog::Path(path) => self.ask_for_path(ctx, path),
            Dialog::Unsaved(leaving) => self.ask_to_save(ctx, leaving),
            Dialog::Delete(path, users) => self.ask_to_delete(ctx, path, users),
            Dialog::Palette(search) => self.palette(ctx, search),
        };
        if stays {
            self.dialog = Some(dialog);
        } else {
            ctx.request_repaint();
        }
    }

    /// Returns whether the question still stands.
    fn ask_to_save(&mut self, ctx: &egui::Context, leaving: &Leaving) -> bool {
        let Some(work) = &mut self.workspace else { return false };
        let unsaved = leaving.unsaved(work);
        let pressed = modal(ctx, "Save your changes?", &["Save and close", "Close without saving", "Cancel"], |ui| {
            unsaved.iter().for_each(|path| _ = ui.label(format!("{path} has changes that are not saved.")));
        });
        if pressed == Some(1) || pressed == Some(0) && unsaved.iter().all(|path| work.save_file(path)) {
            self.leave_now(ctx, leaving.clone());
        }
        pressed.is_none()
    }

    fn ask_to_delete(&mut self, ctx: &egui::Context, path: &str, users: &[String]) -> bool {
        let pressed = modal(ctx, "Move to the trash?", &["Move to trash", "Cancel"], |ui| {
            ui.label(if users.is_empty() {
                format!("Nothing uses {path}.")
            } else {
                format!("These use {path}, and will miss it:")
            });
            egui::ScrollArea::vertical()
                .max_height(240.0)
                .show(ui, |ui| users.iter().for_each(|user| _ = ui.colored_label(theme::WARNING, user)));
        });
        self.workspace.iter_mut().filter(|_| pressed == Some(0)).for_each(|work| work.delete_asset(path));
        pressed.is_none()
    }

    fn palette(&mut self, ctx: &egui::Context, search: &mut Search) -> bool {
        let Some(work) = &self.workspace else { return false };
        let panels = Tab::ALL.into_iter().filter(|&tab| tab != Tab::Settings).map(Command::Show);
        let all = commands::all().chain(panels).chain(work.catalog.scenes.iter().cloned().map(Command::OpenScene));
        let choices = all.filter(|it| it.is_enabled(work) && *it != Command::Palette);
        let choices =
            choices.map(|it| Choice::new(it.clone(), it.label()).icon(it.icon()).remark(it.shortcut_text(ctx)));
        let script = |path: &String| {
            Choice::new(Command::OpenSource(path.clone(), None), format!("Open {path}"))
                .icon(lucide_icons::Icon::FileCode)
        };
        let choices = choices.chain(work.catalog.scripts.keys().map(script));
        let id = egui::Id::unique("palette");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, vec2(0.0, 90.0));
        let shown = egui::Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(460.0);
            search.show(ui, "Type a command", choices)
        });
        let stays = shown.inner.is_none() && !shown.should_close();
        self.queue.commands.extend(shown.inner);
        stays
    }
}
