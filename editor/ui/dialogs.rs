//! Dialogs that a command opens.

use super::commands::{self, Command};
use super::dock::Tab;
use super::picker::{Choice, Search};
use super::widgets::{self, Look};
use super::{Editor, theme};
use crate::export::Target;
use crate::home::fresh_project_folder;
use crate::job::{Job, Wake};
use crate::templates;
use crate::workspace::Workspace;
use cuelight_runtime::format::Project;
use cuelight_runtime::replay::EXTENSION;
use eframe::egui::{self, Key, Ui, vec2};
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

/// What closes once the question of unsaved changes is settled.
#[derive(Clone)]
pub enum Leaving {
    Scene(String),
    Script(String),
    /// With the next one to open.
    Project(Option<PathBuf>),
    Editor,
}

impl Leaving {
    /// The paths of scenes and scripts.
    pub fn unsaved(&self, work: &Workspace) -> Vec<String> {
        let closes = |path: &&String| !matches!(self, Self::Scene(only) | Self::Script(only) if only != *path);
        let scenes = work.documents.iter().filter(|it| it.is_modified()).map(|it| &it.path);
        scenes
            .chain(work.scripts.iter().filter(|it| it.is_modified()).map(|it| &it.path))
            .filter(closes)
            .cloned()
            .collect()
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

pub enum Dialog {
    Path(PathDialog),
    Unsaved(Leaving),
    /// A file or a folder, and what uses it.
    Delete(String, Vec<String>),
    Palette(Search),
}

impl Dialog {
    pub fn path(purpose: Purpose, text: String) -> Self {
        Self::Path(PathDialog { purpose, original: text.clone(), text, error: None, browsing: None, is_new: true })
    }

    pub fn delete(work: &Workspace, path: String) -> Self {
        let scripts = crate::assets::references::script_strings(&work.project.files, &path, false);
        let users = work.users_of(&path).into_iter().chain(scripts.iter().map(|it| it.place())).collect();
        Self::Delete(path, users)
    }

    pub fn new_project(sample: Option<&'static str>) -> Self {
        Self::path(Purpose::NewProject(sample), fresh_project_folder(sample.unwrap_or("my-game")).display().to_string())
    }
}

/// Shows a dialog whose first button is its main one. Gives the button that was pressed; Escape is the last.
pub fn modal(ctx: &egui::Context, title: &str, buttons: &[&str], content: impl FnOnce(&mut Ui)) -> Option<usize> {
    let (was_focused, was_open) = ctx.memory(|memory| {
        (memory.focused().is_some(), memory.top_modal_layer().is_some_and(|it| it.id == egui::Id::unique(title)))
    });
    let frame = egui::Frame::window(&ctx.global_style());
    let shown = egui::Modal::new(egui::Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(egui::RichText::new(title).heading().color(theme::STRONG));
        content(ui);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 30.0));
        let ui = &mut widgets::from_right(ui, rect.with_min_y(rect.top() + 6.0));
        ui.spacing_mut().item_spacing.x = 8.0;
        let pressed = |(index, label): (usize, &&str)| {
            widgets::button(ui, None, label, if index == 0 { Look::Primary } else { Look::Filled })
                .clicked()
                .then_some(index)
        };
        buttons.iter().enumerate().map(pressed).fold(None, Option::or)
    });
    let escapes = buttons.last() == Some(&"Cancel") && ctx.input(|input| input.key_pressed(Key::Escape));
    // With the keyboard on one of its widgets, Enter is that widget's.
    let accepts = ctx.memory(|memory| memory.focused().is_none())
        && !was_focused
        && ctx.input(|input| input.key_pressed(Key::Enter))
        && was_open;
    shown.inner.or(escapes.then(|| buttons.len() - 1)).or(accepts.then_some(0))
}

impl PathDialog {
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
    pub(super) fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let stays = match &mut dialog {
            Dialog::Path(path) => match path.show(ctx) {
                Some(true) => {
                    self.accept(ctx, path).map_err(|error| (path.error, path.is_new) = (Some(error), true)).is_err()
                }
                answer => answer.is_none(),
            },
            Dialog::Unsaved(leaving) => self.ask_to_save(ctx, leaving),
            Dialog::Delete(path, users) => self.ask_to_delete(ctx, path, users),
            Dialog::Palette(search) => self.palette(ctx, search),
        };
        if stays {
            self.dialog = Some(dialog);
        } else {
            ctx.request_repaint();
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

    /// Returns whether the question still stands.
    fn ask_to_save(&mut self, ctx: &egui::Context, leaving: &Leaving) -> bool {
        let Some(work) = &mut self.workspace else { return false };
        let unsaved = leaving.unsaved(work);
        let pressed = modal(ctx, "Save your changes?", &["Save and close", "Close without saving", "Cancel"], |ui| {
            unsaved.iter().for_each(|path| _ = ui.label(format!("{path} has changes that are not saved.")));
        });
        if pressed == Some(1) || pressed == Some(0) && unsaved.iter().all(|path| work.save_file(path)) {
            self.leave_now(ctx, leaving.clone());
        }
        pressed.is_none()
    }

    fn ask_to_delete(&mut self, ctx: &egui::Context, path: &str, users: &[String]) -> bool {
        let pressed = modal(ctx, "Move to the trash?", &["Move to trash", "Cancel"], |ui| {
            ui.label(if users.is_empty() {
                format!("Nothing uses {path}.")
            } else {
                format!("These use {path}, and will miss it:")
            });
            egui::ScrollArea::vertical()
                .max_height(240.0)
                .show(ui, |ui| users.iter().for_each(|user| _ = ui.colored_label(theme::WARNING, user)));
        });
        self.workspace.iter_mut().filter(|_| pressed == Some(0)).for_each(|work| work.delete_asset(path));
        pressed.is_none()
    }

    fn palette(&mut self, ctx: &egui::Context, search: &mut Search) -> bool {
        let Some(work) = &self.workspace else { return false };
        let panels = Tab::ALL.into_iter().filter(|&tab| tab != Tab::Settings).map(Command::Show);
        let all = commands::all().chain(panels).chain(work.catalog.scenes.iter().cloned().map(Command::OpenScene));
        let choices = all.filter(|it| it.is_enabled(work) && *it != Command::Palette);
        let choices =
            choices.map(|it| Choice::new(it.clone(), it.label()).icon(it.icon()).remark(it.shortcut_text(ctx)));
        let script = |path: &String| {
            Choice::new(Command::OpenSource(path.clone(), None), format!("Open {path}"))
                .icon(lucide_icons::Icon::FileCode)
        };
        let choices = choices.chain(work.catalog.scripts.keys().map(script));
        let id = egui::Id::unique("palette");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, vec2(0.0, 90.0));
        let shown = egui::Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(460.0);
            search.show(ui, "Type a command", choices)
        });
        let stays = shown.inner.is_none() && !shown.should_close();
        self.queue.commands.extend(shown.inner);
        stays
    }
}
