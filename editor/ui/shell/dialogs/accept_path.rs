//! What is done with the path that the user has given.

use super::{PathDialog, Purpose};
use crate::project::templates;
use crate::ui::commands::{FileCommand, Tab};
use crate::ui::shell::Editor;
use crate::ui::shell::closing::CloseRequest;
use crate::workspace::RunFormat;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::Project;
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
            (Purpose::NewProject { start }, _) => {
                templates::create(&path, Some(templates::STARTING_POINTS[start].name))?;
                self.request_close(ctx, CloseRequest::Project { then_open: Some(path) });
            }
            (Purpose::OpenSample(name), _) => {
                templates::create(&path, Some(name))?;
                self.request_close(ctx, CloseRequest::Project { then_open: Some(path) });
            }
            (Purpose::OpenProject, _) => {
                // The open project is closed only if the other one can be read.
                Project::open(&path)?;
                self.request_close(ctx, CloseRequest::Project { then_open: Some(path) });
            }
            (_, None) => return Err("Open a project first.".into()),
            (Purpose::NewScene, Some(work)) => work.documents_mut().new_scene(&dialog.text)?,
            (Purpose::NewScript { attaches_to_selection }, Some(work)) => {
                let owners = if attaches_to_selection { work.inspected().ids().to_vec() } else { Vec::new() };
                let script = work.actions().new_script(&dialog.text, &owners)?;
                self.queue.push(FileCommand::OpenSource(script.into(), Some(1)));
            }
            (Purpose::NewFolder, Some(work)) => work.actions().new_folder(&dialog.text)?,
            (Purpose::Import, Some(work)) => {
                if !path.exists() {
                    return Err(format!("There is nothing at {}; check the path.", path.display()).into());
                }
                work.import(vec![path], self.panels.assets.folder.clone());
                self.layout.show(Tab::Assets);
            }
            (Purpose::Move, Some(work)) => {
                work.actions().move_asset(&ProjectPath::new(&dialog.original)?, &dialog.text)?
            }
            (Purpose::Export(platform), Some(work)) => work.export_game(path, platform),
            (Purpose::OpenRecording, Some(work)) => work.open_recording(&path),
            (Purpose::SaveRecording, Some(work)) => work.save_run(RunFormat::Recording, path),
            (Purpose::SaveAsTest, Some(work)) => {
                let test = work.save_run_as_test(&dialog.text)?;
                self.queue.push(FileCommand::OpenSource(test.into(), Some(u32::MAX)));
            }
            (Purpose::SaveTrace, Some(work)) => work.save_run(RunFormat::Trace, path),
            (Purpose::SaveChromeTrace, Some(work)) => work.save_run(RunFormat::ChromeTrace, path),
        }
        Ok(())
    }
}
