//! Dialogs that ask before something is lost.

use crate::project::references::{Fate, suspect_paths};
use crate::ui::kit::modal::Modal;
use crate::ui::kit::theme;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::{self, ScrollArea};

#[derive(Clone, Copy)]
pub enum SaveAnswer {
    Save,
    Discard,
    Cancel,
}

pub fn ask_to_save(ctx: &egui::Context, unsaved: &[ProjectPath]) -> Option<SaveAnswer> {
    let modal = Modal::new("Save your changes?")
        .button("Save and close", SaveAnswer::Save)
        .button("Close without saving", SaveAnswer::Discard)
        .cancel(SaveAnswer::Cancel);
    modal.show(ctx, |ui| {
        for path in unsaved {
            ui.label(format!("{path} has changes that are not saved."));
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum DeleteAnswer {
    Trash,
    Cancel,
}

pub struct DeleteDialog {
    /// The file or folder to delete.
    pub path: ProjectPath,
    /// The files, and the lines of scripts, that refer to it.
    users: Vec<String>,
}

impl DeleteDialog {
    pub fn new(work: &Workspace, path: ProjectPath) -> Self {
        let mut users: Vec<String> = work.documents().users_of(&path).into_iter().map(String::from).collect();
        users.extend(suspect_paths(&work.project().files, &path, Fate::Deleted).iter().map(|mention| mention.place()));
        Self { path, users }
    }

    pub fn show(&self, ctx: &egui::Context) -> Option<DeleteAnswer> {
        let Self { path, users } = self;
        let modal =
            Modal::new("Move to the trash?").button("Move to trash", DeleteAnswer::Trash).cancel(DeleteAnswer::Cancel);
        modal.show(ctx, |ui| {
            if users.is_empty() {
                ui.label(format!("Nothing uses {path}."));
            } else {
                ui.label(format!("These use {path}, and will miss it:"));
            }
            ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                for user in users {
                    ui.colored_label(theme::WARNING, user);
                }
            });
        })
    }
}
