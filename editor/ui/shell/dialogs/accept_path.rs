//! What is done with the path that the user has given.

use super::{PathDialog, Purpose};
use crate::templates;
use crate::ui::commands::{FileCommand, Tab};
use crate::ui::shell::Editor;
use crate::ui::shell::closing::CloseRequest;
use cuelight_runtime::format::Project;
use eframe::egui;
use std::error::Error;

impl Editor {
    /// An error is shown in the dialog, which stays open.
    pub(super) fn accept_path(&mut self, ctx: &egui::Context, dialog: &PathDialog) -> Result<(), Box<dyn Error>> {
        let path = dialog.path();
        match (dialog.purpose, &mut self.workspace) {
            (Purpose::ScriptEditor, _) => {
                self.user.preferences.script_editor = dialog.text.clone();
                self.save_user_settings();
            }
            _ if path.as_os_str().is_empty() => return Err("Type a path first.".into()),
            (Purpose::NewProject { sample }, _) => {
                templates::create(&path, sample)?;
                self.request_close(ctx, CloseRequest::Project { then_open: Some(path) });
            }
            (Purpose::OpenProject, _) => {
                // The open project is closed only if the other one can be read.
                Project::open(&path)?;
                self.request_close(ctx, CloseRequest::Project { then_open: Some(path) });
            }
            (_, None) => return Err("Open a project first.".into()),
            (Purpose::NewScene, Some(work)) => work.new_scene(&dialog.text)?,
            (Purpose::NewScript { attaches_to_selection }, Some(work)) => {
                let owners = if attaches_to_selection { work.selection().ids().to_vec() } else { Vec::new() };
                let script = work.new_script(&dialog.text, &owners)?;
                self.queue.push(FileCommand::OpenSource(script, Some(1)));
            }
            (Purpose::NewFolder, Some(work)) => {
                let folder = work.new_path(&dialog.text, "")?;
                std::fs::create_dir_all(work.root().join(&folder))
                    .map_err(|error| format!("{folder} cannot be made: {error}"))?;
                work.revealed = Some(folder);
            }
            (Purpose::Import, Some(work)) => {
                if !path.exists() {
                    return Err(format!("There is nothing at {}; check the path.", path.display()).into());
                }
                work.import(vec![path], self.panels.assets.folder.clone());
                self.layout.show(Tab::Assets);
            }
            (Purpose::Move, Some(work)) => work.move_asset(&dialog.original, &dialog.text)?,
            (Purpose::Export(target), Some(work)) => work.export_game(path, target),
            (Purpose::OpenRecording, Some(work)) => work.open_recording(&path),
            (Purpose::SaveRecording, Some(work)) => work.save_recording(path),
            (Purpose::SaveTrace, Some(work)) => work.save_trace(path),
            (Purpose::SaveChromeTrace, Some(work)) => work.save_chrome_trace(path),
        }
        Ok(())
    }
}
