//! Carries out the commands on the project's files.

use super::ProjectContext;
use crate::base::external;
use crate::documents::AnyDocument;
use crate::project::export::Platform;
use crate::project::naming::free_path;
use crate::ui::commands::{FileCommand, Tab};
use crate::ui::shell::dialogs::{DeleteDialog, Dialog, Purpose};
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::stock::StockScript;
use cuelight_runtime::schema::AssetKind;

const DEFAULT_SCRIPT_NAME: &str = "new script";

pub(super) fn perform(project: &mut ProjectContext, command: FileCommand) {
    let work = &mut *project.work;
    match command {
        FileCommand::NewScene => project.ask_for_path(Purpose::NewScene, "scenes/level.ron".into()),
        FileCommand::OpenScene(path) => open_scene(project, &path),
        FileCommand::NewScript => {
            let suggestion =
                free_path(work.documents().files(), "scripts", DEFAULT_SCRIPT_NAME, AssetKind::Script).into();
            project.ask_for_path(Purpose::NewScript { attaches_to_selection: false }, suggestion);
        }
        FileCommand::AttachNewScript => {
            let world = work.world();
            let selected = work.inspected().primary().and_then(|id| world.by_id(id));
            let name = selected.map_or(DEFAULT_SCRIPT_NAME, |key| &world[key].name);
            let suggestion = free_path(work.documents().files(), "scripts", name, AssetKind::Script).into();
            project.ask_for_path(Purpose::NewScript { attaches_to_selection: true }, suggestion);
        }
        FileCommand::NewFolder => {
            let suggestion = project.panels.assets.folder.join("new-folder").unwrap_or_default();
            project.ask_for_path(Purpose::NewFolder, suggestion.into());
        }
        FileCommand::Import => project.ask_for_path(Purpose::Import, String::new()),
        FileCommand::OpenSource(path, line) => open_source(project, &path, line),
        FileCommand::OpenExternally(path) => {
            work.save_scripts();
            open_externally(project, &path, None);
        }
        FileCommand::PlaceAsset(path) => {
            work.documents_mut().scene_mut().end_gesture();
            project.panels.scene.place_in_middle(work, &path);
            project.layout.show(Tab::Scene);
        }
        FileCommand::OpenClip(path) => {
            if work.open_clip(&path) {
                project.layout.show(Tab::Animation);
            }
        }
        FileCommand::OpenMachine(path) => {
            project.panels.states.open(work, &path);
            project.layout.show(Tab::States);
        }
        FileCommand::CopyPath(path) => project.ctx.copy_text(path.into()),
        FileCommand::MoveAsset(path) => project.ask_for_path(Purpose::Move, path.into()),
        FileCommand::DeleteAsset(path) => *project.dialog = Some(Dialog::Delete(DeleteDialog::new(work, path))),
        FileCommand::Save => {
            work.save_current();
        }
        FileCommand::SaveAll => {
            work.save_all();
        }
        FileCommand::Export => project.ask_for_path_beside_project(Purpose::Export(Platform::HOST), "-export"),
    }
}

fn open_scene(project: &mut ProjectContext, path: &str) {
    project.work.open_scene_when_loaded(path);
    project.layout.show(Tab::Scene);
}

fn open_source(project: &mut ProjectContext, path: &str, line: Option<u32>) {
    let work = &mut *project.work;
    let path = match ProjectPath::new(path) {
        Ok(path) => path,
        Err(error) => return work.notices_mut().refuse(error),
    };
    if StockScript::at(&path).is_some() {
        let remedy = "to read or change it, select its entity and choose Copy to project";
        return work.notices_mut().refuse(format!("{path} is built in; {remedy}"));
    }
    if work.catalog().scenes.contains(&path) {
        if FileCommand::OpenScene(path.to_string()).is_enabled(work) {
            open_scene(project, &path);
        }
        return;
    }
    let is_open = work.documents().scripts().get(&path).is_some();
    if !is_open && let Err(error) = work.project().files.read_text(&path) {
        work.notices_mut().refuse(error);
    } else if AssetKind::of(&path) == Some(AssetKind::Script) && project.script_editor.is_empty() {
        work.documents_mut().open_script(&path);
        project.panels.script.go_to(line);
        project.layout.show(Tab::Script);
    } else {
        open_externally(project, &path, line);
    }
}

/// Opens a script in the user's own editor if one is chosen, and any other file in the system's default program.
fn open_externally(project: &mut ProjectContext, path: &ProjectPath, line: Option<u32>) {
    let editor = if AssetKind::of(path) == Some(AssetKind::Script) { project.script_editor } else { "" };
    if let Err(error) = external::open(editor, &path.on_disk(project.work.root()), line) {
        project.work.notices_mut().refuse(error);
    }
}
