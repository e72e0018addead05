//! The dialog that asks for a path, and what is done with the answer.

use super::commands::Command;
use super::dialogs::{Leaving, modal};
use super::dock::Tab;
use super::widgets::{self, Look};
use super::{Editor, theme};
use crate::export::Target;
use crate::job::{Job, Wake};
use crate::templates;
use crate::workspace::Workspace;
use cuelight_runtime::format::Project;
use cuelight_runtime::replay::EXTENSION;
use eframe::egui::{self, Key, vec2};
use std::path::{Path, PathBuf};

/// What a path is asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    NewProject(Option<&'static str>),
    OpenProject,
    NewScene,
    /// And whether to add it to the selection.
    NewScript(bool),
    NewFolder,
    Import,
    Move,
    Editor,
    Export(Target),
    OpenRecording,
    SaveRecording,
    SaveTrace,
    SaveChromeTrace,
}

impl Purpose {
    /// The title, the explanation, the label of the path and that of the button.
    fn words(self) -> [&'static str; 4] {
        match self {
            Self::NewProject(None) => {
                ["New project", "It starts with a camera, a sun, a floor and a turning cube.", "Folder", "Create"]
            }
            Self::NewProject(_) => {
                ["Open a sample", "You get a copy of your own, in a new folder.", "Folder", "Create"]
            }
            Self::OpenProject => ["Open project", "Choose the folder that holds its project.ron.", "Folder", "Open"],
            Self::NewScene => {
                ["New scene", "Its path inside the project. The file is made when you save.", "File", "Create"]
            }
            Self::NewScript(_) => {
                ["New script", "Its path inside the project. It begins as a small template.", "File", "Create"]
            }
            Self::NewFolder => ["New folder", "Its path inside the project.", "Folder", "Create"],
            Self::Import => [
                "Import",
                "Copies a file or a folder into the folder that Assets shows. Models bring their textures. Dropping files on the window does the same.",
                "File or folder",
                "Import",
            ],
            Self::Move => {
                ["Rename or move", "Scenes, prefabs, materials and models that use it are updated.", "New path", "Move"]
            }
            Self::Editor => [
                "Choose my editor",
                "The command that opens scripts, such as code -g {file}:{line}. Leave it empty for the built-in editor.",
                "Command",
                "Use it",
            ],
            Self::Export(_) => [
                "Export game",
                "Saves your scenes, and writes one executable that holds the player and the game.",
                "Folder",
                "Export",
            ],
            Self::OpenRecording => {
                ["Open recording", "It is replayed onto the timeline, and left paused at its end.", "File", "Open"]
            }
            Self::SaveRecording => {
                ["Save recording", "All that is needed to play this run again, here or with --replay.", "File", "Write"]
            }
            Self::SaveTrace => {
                ["Save trace", "One line of JSON for each callback, as --trace writes it.", "File", "Write"]
            }
            Self::SaveChromeTrace => {
                ["Save Chrome trace", "For Perfetto. Calls have real lengths if Profile was on.", "File", "Write"]
            }
        }
    }

    /// Whether it is outside the project, where the system's own dialog helps.
    fn can_browse(self) -> bool {
        !matches!(self, Self::NewScene | Self::NewScript(_) | Self::NewFolder | Self::Move | Self::Editor)
    }

    fn writes_a_file(self) -> bool {
        matches!(self, Self::SaveRecording | Self::SaveTrace | Self::SaveChromeTrace)
    }

    /// Beside the project and not in it, since all that is in it goes into the exported game.
    pub fn suggestion(self, work: &Workspace) -> String {
        let suffix = match self {
            Self::NewScene => return "scenes/level.ron".into(),
            Self::Export(_) => "-export".into(),
            Self::SaveTrace => "-trace.jsonl".into(),
            Self::SaveChromeTrace => "-profile.json".into(),
            _ => format!(".{EXTENSION}"),
        };
        format!("{}{suffix}", work.project.files.root().unwrap_or(Path::new("game")).display())
    }

    fn browse(self, start: &Path, wants_file: bool) -> Option<PathBuf> {
        let dialog =
            rfd::FileDialog::new().set_directory(start.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new(".")));
        match self {
            Self::OpenRecording => dialog.add_filter("Recordings", &[EXTENSION]).pick_file(),
            _ if wants_file => dialog.pick_file(),
            _ if self.writes_a_file() => {
                dialog.set_file_name(start.file_name().unwrap_or_default().to_string_lossy()).save_file()
            }
            _ => dialog.pick_folder(),
        }
    }
}

pub struct PathDialog {
    purpose: Purpose,
    /// The text that it began with.
    original: String,
    text: String,
    error: Option<String>,
    /// The system's own file dialog.
    browsing: Option<Job<Option<PathBuf>>>,
    is_new: bool,
}

impl PathDialog {
    pub fn new(purpose: Purpose, text: String) -> Self {
        Self { purpose, original: text.clone(), text, error: None, browsing: None, is_new: true }
    }

    fn path(&self) -> PathBuf {
        let text = self.text.trim();
        text.strip_prefix("~/").zip(dirs::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
    }

    /// Gives whether it was accepted, once it is answered.
    fn show(&mut self, ctx: &egui::Context) -> Option<bool> {
        Job::finished(&mut self.browsing).flatten().into_iter().for_each(|path| self.text = path.display().to_string());
        let [title, about, label, verb] = self.purpose.words();
        let (replaces, mut entered) = (self.purpose.writes_a_file() && self.path().exists(), false);
        let pressed = modal(ctx, title, &[if replaces { "Replace" } else { verb }, "Cancel"], |ui| {
            widgets::subdued(ui, about);
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
            let row = &mut widgets::from_right(ui, rect);
            let labels: &[&str] =
                if self.purpose == Purpose::Import { &["Folder…", "File…"] } else { &["Browse…"] };
            if let Some(&label) = labels
                .iter()
                .filter(|label| self.purpose.can_browse() && widgets::button(row, None, label, Look::Filled).clicked())
                .max()
            {
                let (purpose, start, repainter) = (self.purpose, self.path(), ctx.clone());
                let wake: Wake = std::sync::Arc::new(move || repainter.request_repaint());
                self.browsing = Some(Job::start("Browsing", &wake, move |_| purpose.browse(&start, label == "File…")));
            }
            let field = widgets::text_box(row, &mut self.text, label, row.available_width());
            if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                // Inside the project, it is the name that is likely to change.
                let start = self
                    .text
                    .rfind('/')
                    .filter(|_| !self.purpose.can_browse() && self.purpose != Purpose::Editor)
                    .map(|at| at + 1);
                let name =
                    start.map(|start| start..self.text[start..].find('.').map_or(self.text.len(), |dot| start + dot));
                widgets::focus_on_part(&field, &self.text, name.unwrap_or(0..self.text.len()));
            }
            entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if let Purpose::Export(chosen) = &mut self.purpose {
                ui.horizontal(|ui| {
                    for target in [Target::Linux, Target::Windows] {
                        if widgets::button(ui, None, &format!("For {target:?}"), Look::Toggle(*chosen == target))
                            .clicked()
                        {
                            *chosen = target;
                        }
                    }
                });
            }
            self.error.iter().for_each(|error| _ = ui.colored_label(theme::ERROR, error));
        });
        pressed.map(|button| button == 0).or(entered.then_some(true))
    }
}

impl Editor {
    /// Returns whether the question still stands.
    pub(super) fn ask_for_path(&mut self, ctx: &egui::Context, path: &mut PathDialog) -> bool {
        match path.show(ctx) {
            Some(true) => {
                self.accept(ctx, path).map_err(|error| (path.error, path.is_new) = (Some(error), true)).is_err()
            }
            answer => answer.is_none(),
        }
    }

    fn accept(&mut self, ctx: &egui::Context, dialog: &PathDialog) -> Result<(), String> {
        if dialog.purpose == Purpose::Editor {
            self.preferences.script_editor = dialog.text.clone();
            self.remember();
            return Ok(());
        }
        let path = Some(dialog.path()).filter(|path| !path.as_os_str().is_empty()).ok_or("Type a path first.")?;
        match (dialog.purpose, &mut self.workspace) {
            (Purpose::NewProject(sample), _) => {
                templates::create(&path, sample).map_err(|problem| problem.to_string())?;
                self.leave(ctx, Leaving::Project(Some(path)));
            }
            (Purpose::OpenProject, _) => {
                Project::open(&path).map_err(|problem| problem.to_string())?;
                self.leave(ctx, Leaving::Project(Some(path)));
            }
            (Purpose::NewScene, Some(work)) => work.new_scene(&dialog.text).map_err(|error| error.to_string())?,
            (Purpose::NewScript(attaches), Some(work)) => {
                let owners = if attaches { work.selection().ids().to_vec() } else { Vec::new() };
                let path = work.new_script(&dialog.text, &owners).map_err(|error| error.to_string())?;
                self.queue.commands.push(Command::OpenSource(path, Some(1)));
            }
            (Purpose::NewFolder, Some(work)) => {
                let folder = work.new_path(&dialog.text, "").map_err(|error| error.to_string())?;
                std::fs::create_dir_all(work.root().join(&folder))
                    .map_err(|error| format!("{folder} cannot be made: {error}"))?;
                work.revealed = Some(folder);
            }
            (Purpose::Import, _) if !path.exists() => {
                return Err(format!("There is nothing at {}; check the path.", path.display()));
            }
            (Purpose::Import, Some(work)) => {
                work.import(vec![path], self.panels.assets.folder.clone());
                self.layout.show(Tab::Assets);
            }
            (Purpose::Move, Some(work)) => {
                work.move_asset(&dialog.original, &dialog.text).map_err(|error| error.to_string())?
            }
            (Purpose::Export(target), Some(work)) => work.export_game(path, target),
            (Purpose::OpenRecording, Some(work)) => work.open_recording(&path),
            (Purpose::SaveRecording, Some(work)) => work.save_recording(path),
            (Purpose::SaveTrace, Some(work)) => work.save_trace(path),
            (Purpose::SaveChromeTrace, Some(work)) => work.save_chrome_trace(path),
            (Purpose::Editor, _) | (_, None) => {}
        }
        Ok(())
    }
}
