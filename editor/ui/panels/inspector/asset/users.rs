//! What uses a file: entities of the open scene, other files, and strings in scripts.

use crate::base::Selection;
use crate::base::tasks::{Progress, Task};
use crate::documents::AnyDocument;
use crate::documents::scene::Tree;
use crate::project::references::{Fate, suspect_paths};
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::format::grouped;
use crate::ui::kit::{icons, theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::{Problem, ProjectPath};
use cuelight_runtime::files::Files;
use cuelight_runtime::schema::AssetKind;
use eframe::egui::Ui;
use lucide_icons::Icon;
use std::collections::BTreeSet;

/// Of each kind of user, at most this many are listed.
const MAX_LISTED: usize = 50;

#[derive(Default)]
pub(super) struct Users {
    /// The current scene's entities that name the file.
    entities: Selection,
    files: BTreeSet<ProjectPath>,
    in_scripts: Vec<Problem>,
}

pub(super) struct FindUsers {
    files: Files,
    path: ProjectPath,
    /// The files that name it on disk, but for the scenes in `open`.
    saved: BTreeSet<ProjectPath>,
    /// The current scene, and then those others that have unsaved edits.
    open: Vec<(ProjectPath, Tree)>,
}

impl FindUsers {
    pub fn new(work: &Workspace, path: &ProjectPath) -> Self {
        let others = work.documents().scenes().all().iter();
        let others = others.filter(|scene| scene.is_modified() && scene.path() != work.scene().path());
        let open: Vec<_> =
            [work.scene()].into_iter().chain(others).map(|it| (it.path().clone(), it.tree().clone())).collect();
        let mut saved = work.catalog().users.get(path).cloned().unwrap_or_default();
        saved.retain(|user| open.iter().all(|(scene, _)| scene != user));
        Self { files: work.documents().files().clone(), path: path.clone(), saved, open }
    }
}

impl Task for FindUsers {
    type Output = Users;

    fn label(&self) -> String {
        format!("Finding what uses {}", self.path)
    }

    fn run(self, _: &Progress) -> Users {
        let in_scripts = suspect_paths(&self.files, &self.path, Fate::Deleted);
        let mut users = Users { files: self.saved, in_scripts, ..Users::default() };
        for (index, (scene, tree)) in self.open.into_iter().enumerate() {
            let entities = tree.entities_naming(|named| *named == self.path);
            if index == 0 {
                users.entities = entities.into_iter().collect();
            } else if !entities.is_empty() {
                users.files.insert(scene);
            }
        }
        users
    }
}

impl Users {
    pub fn show(&self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let entities = self.entities.ids();
        if entities.is_empty() && self.files.is_empty() && self.in_scripts.is_empty() {
            widgets::padded(ui, |ui| widgets::subdued(ui, "Nothing uses this file."));
        }
        let subdued = |icon| Some((icon, theme::SUBDUED));
        let world = work.scene().world();
        let scene = work.scene().path().file_name();
        if entities.len() > 1 {
            let text = format!("Select all {} in this scene", grouped(entities.len() as u64));
            if widgets::item(ui, Some((Icon::SquareDashedMousePointer, theme::ACCENT_TEXT)), &text, "", false).clicked()
            {
                queue.select(self.entities.clone());
            }
        }
        for key in entities.iter().take(MAX_LISTED).filter_map(|id| world.by_id(id)) {
            if widgets::item(ui, subdued(icons::of_entity(world, key)), &world.path(key), scene, false).clicked() {
                queue.select(Selection::of(&world[key].id));
            }
        }
        and_more(ui, entities.len());
        for file in self.files.iter().take(MAX_LISTED) {
            if widgets::item(ui, subdued(icons::of_file(AssetKind::of(file))), file, "", false).clicked() {
                let file = file.clone();
                queue.later(move |work| work.index_mut().reveal(file));
            }
        }
        and_more(ui, self.files.len());
        for mention in self.in_scripts.iter().take(MAX_LISTED) {
            if widgets::item(ui, subdued(Icon::FileCode), &mention.place(), &mention.message, false).clicked() {
                queue.push(FileCommand::OpenSource(mention.file.clone(), mention.line));
            }
        }
        and_more(ui, self.in_scripts.len());
    }
}

fn and_more(ui: &mut Ui, total: usize) {
    if total > MAX_LISTED {
        widgets::padded(ui, |ui| widgets::subdued(ui, format!("and {} more", grouped((total - MAX_LISTED) as u64))));
    }
}
