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
    /// The files and folders to delete.
    pub paths: Vec<ProjectPath>,
    /// The files, and the lines of scripts, that refer to them.
    users: Vec<String>,
}

impl DeleteDialog {
    /// Offers to delete `path`, with whatever is selected together with it.
    pub fn new(work: &Workspace, path: ProjectPath) -> Self {
        let paths = work.assets_with(&path);
        let mut users: Vec<String> = work.documents().users_of_any(&paths).into_iter().map(String::from).collect();
        for path in &paths {
            for place in suspect_paths(&work.project().files, path, Fate::Deleted).iter().map(|it| it.place()) {
                if !users.contains(&place) {
                    users.push(place);
                }
            }
        }
        Self { paths, users }
    }

    pub fn show(&self, ctx: &egui::Context) -> Option<DeleteAnswer> {
        let Self { paths, users } = self;
        let (path, pronoun) = match &paths[..] {
            [only] => (only.to_string(), "it"),
            several => (format!("the {} selected files and folders", several.len()), "them"),
        };
        let modal =
            Modal::new("Move to the trash?").button("Move to trash", DeleteAnswer::Trash).cancel(DeleteAnswer::Cancel);
        modal.show(ctx, |ui| {
            if users.is_empty() {
                ui.label(format!("Nothing uses {path}."));
            } else {
                ui.label(format!("These use {path}, and will miss {pronoun}:"));
            }
            ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                for user in users {
                    ui.colored_label(theme::WARNING, user);
                }
            });
        })
    }
}
