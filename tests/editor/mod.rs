//! The editor: its documents, tasks and runs here, and its panels in `ui`.

mod disk_states;
mod document;
mod external;
mod file_undo;
mod formats;
mod kills;
mod merge;
mod mirror;
mod models;
mod prefabs;
mod random_work;
mod rewind;
mod run_end;
mod saving;
mod tasks;
mod timeline;
mod travel;
mod ui;

use crate::support::Folder;
use cuelight::base::tasks::Tasks;
use cuelight::base::{FieldEdit, Home};
use cuelight::documents::scene::SceneDocument;
use cuelight::documents::{AnyDocument, Direction};
use cuelight::workspace::Workspace;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::{Id, Value};
use std::path::PathBuf;

fn path(text: &str) -> ProjectPath {
    ProjectPath::new(text).unwrap()
}

fn open_scene(folder: &Folder, scene: &str) -> SceneDocument {
    let document = SceneDocument::open(&Assets::new(folder.project().files.clone()), path(scene));
    assert_eq!(document.file().load_error(), None);
    document
}

/// Undoes or redoes until this many steps are done.
fn go_to_step(document: &mut SceneDocument, steps: usize) {
    let done = document.history().done_count();
    let direction = if done > steps { Direction::Undo } else { Direction::Redo };
    for _ in 0..done.abs_diff(steps) {
        document.take_step(direction).unwrap();
    }
}

fn open_workspace(folder: &Folder) -> Workspace {
    Workspace::open(&folder.root(), &Home(folder.beside("home")), &Tasks::new(|| ())).unwrap()
}

/// Ticks until the background work has ended and the game has answered.
fn settle(work: &mut Workspace) {
    work.tick(false);
    while work.is_busy() {
        std::thread::yield_now();
        work.tick(false);
    }
}

fn id_of(work: &Workspace, entity: &str) -> Id {
    work.world()[work.world().find_path(entity).unwrap()].id.clone()
}

fn rename(work: &mut Workspace, entity: &str, name: &str) {
    work.set_fields("Rename", vec![FieldEdit::new(&id_of(work, entity), None, "name", Value::Text(name.into()))]);
}

/// Leaves what a kill would, once the recovery copies are up to date.
fn kill(mut work: Workspace) {
    work.documents_mut().write_recovery_now().recv().unwrap();
}

/// The files that the editor has put in the trash.
fn trashed(folder: &Folder) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder.beside("home/trash")).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}
