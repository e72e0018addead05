//! The editor: its documents, tasks and runs here, and its panels in `ui`.

mod document;
mod external;
mod mirror;
mod models;
mod prefabs;
mod rewind;
mod saving;
mod tasks;
mod timeline;
mod ui;

use crate::support::Folder;
use cuelight::base::Home;
use cuelight::base::tasks::Tasks;
use cuelight::documents::scene::SceneDocument;
use cuelight::documents::{AnyDocument, Direction};
use cuelight::workspace::Workspace;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::ProjectPath;

fn path(text: &str) -> ProjectPath {
    ProjectPath::new(text).unwrap()
}

fn open_scene(folder: &Folder, scene: &str) -> SceneDocument {
    let document = SceneDocument::open(&Assets::new(folder.project().files.clone()), path(scene));
    assert_eq!(document.file().unreadable(), None);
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
