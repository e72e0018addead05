//! Carries out the commands on the project's files.

use super::ProjectContext;
use crate::assets::{AssetKind, join};
use crate::export::Target;
use crate::outside;
use crate::ui::commands::{FileCommand, Tab};
use crate::ui::panels::scene::place_asset;
use crate::ui::shell::dialogs::{DeleteDialog, Dialog, Purpose};

const DEFAULT_SCRIPT_NAME: &str = "new script";

pub(super) fn perform(project: &mut ProjectContext, command: FileCommand) {
    let work = &mut *project.work;
    match command {
        FileCommand::NewScene => project.ask_for_path(Purpose::NewScene, "scenes/level.ron".into()),
        FileCommand::OpenScene(path) => open_scene(project, &path),
        FileCommand::NewScript => {
            let suggestion = work.free_path("scripts", DEFAULT_SCRIPT_NAME, "luau");
            project.ask_for_path(Purpose::NewScript { attaches_to_selection: false }, suggestion);
        }
        FileCommand::AttachNewScript => {
            let world = &work.stage().world;
            let selected = work.selection().primary().and_then(|id| world.by_id(id));
            let name = selected.map_or(DEFAULT_SCRIPT_NAME, |key| &world[key].name);
            let suggestion = work.free_path("scripts", name, "luau");
            project.ask_for_path(Purpose::NewScript { attaches_to_selection: true }, suggestion);
        }
        FileCommand::NewFolder => {
            project.ask_for_path(Purpose::NewFolder, join(&project.panels.assets.folder, "new-folder"));
        }
        FileCommand::Import => project.ask_for_path(Purpose::Import, String::new()),
        FileCommand::OpenSource(path, line) => open_source(project, &path, line),
        FileCommand::OpenExternally(path) => {
            work.save_scripts();
            open_externally(project, &path, None);
        }
        FileCommand::PlaceAsset(path) => {
            work.document_mut().end_gesture();
            place_asset(work, &path, project.panels.scene.centre_point());
            project.layout.show(Tab::Scene);
        }
        FileCommand::CopyPath(path) => project.ctx.copy_text(path),
        FileCommand::MoveAsset(path) => project.ask_for_path(Purpose::Move, path),
        FileCommand::DeleteAsset(path) => *project.dialog = Some(Dialog::Delete(DeleteDialog::new(work, path))),
        FileCommand::Save => {
            let is_scene_saved = work.save(work.current);
            if is_scene_saved {
                work.save_scripts();
            }
        }
        FileCommand::SaveAll => {
            work.save_all();
        }
        FileCommand::Export => project.ask_for_path_beside_project(Purpose::Export(Target::HOST), "-export"),
    }
}

fn open_scene(project: &mut ProjectContext, path: &str) {
    project.work.open_scene(path);
    project.layout.show(Tab::Scene);
}

fn open_source(project: &mut ProjectContext, path: &str, line: Option<u32>) {
    let work = &mut *project.work;
    if work.catalog.scenes.iter().any(|scene| scene == path) {
        if FileCommand::OpenScene(path.into()).is_enabled(work) {
            open_scene(project, path);
        }
        return;
    }
    let is_open = work.scripts.iter().any(|script| script.path == path);
    if !is_open && let Err(error) = work.project.files.read_text(path) {
        work.refuse(error);
    } else if AssetKind::of(path) == AssetKind::Script && project.script_editor.is_empty() {
        work.open_script(path);
        project.panels.script.go_to(line);
        project.layout.show(Tab::Script);
    } else {
        open_externally(project, path, line);
    }
}

/// Opens a script in the user's own editor if one is chosen, and any other file in the system's default program.
fn open_externally(project: &mut ProjectContext, path: &str, line: Option<u32>) {
    let editor = if AssetKind::of(path) == AssetKind::Script { project.script_editor } else { "" };
    if let Err(error) = outside::open(editor, &project.work.root().join(path), line) {
        project.work.refuse(error);
    }
}
