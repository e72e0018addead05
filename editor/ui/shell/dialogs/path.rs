//! The dialog that asks for a path.

use super::purpose::{Browse, Purpose};
use crate::export::Target;
use crate::home::fresh_project_folder;
use crate::job::Job;
use crate::ui::kit::modal::Modal;
use crate::ui::kit::widgets::{self, Look};
use crate::ui::kit::{repaint_waker, theme};
use crate::workspace::Workspace;
use cuelight_runtime::replay::EXTENSION;
use eframe::egui::{self, Key, Response, Ui, vec2};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum PathAnswer {
    Accept,
    Cancel,
}

pub struct PathDialog {
    pub(super) purpose: Purpose,
    /// The text that the dialog opened with.
    pub(super) original: String,
    pub(super) text: String,
    error: Option<String>,
    /// The native file dialog, while it is open.
    browsing: Option<Job<Option<PathBuf>>>,
    wants_focus: bool,
}

impl PathDialog {
    pub fn new(purpose: Purpose, text: String) -> Self {
        Self { purpose, original: text.clone(), text, error: None, browsing: None, wants_focus: true }
    }

    pub fn new_project(sample: Option<&'static str>) -> Self {
        let folder = fresh_project_folder(sample.unwrap_or("my-game"));
        Self::new(Purpose::NewProject { sample }, folder.display().to_string())
    }

    /// Suggests the project's own path followed by `suffix`. That is beside the project, because everything inside it
    /// goes into the exported game.
    pub fn beside_project(purpose: Purpose, work: &Workspace, suffix: &str) -> Self {
        Self::new(purpose, format!("{}{suffix}", work.project.files.root().unwrap_or(Path::new("game")).display()))
    }

    /// The typed path, with a leading `~/` expanded.
    pub(super) fn path(&self) -> PathBuf {
        let text = self.text.trim();
        if let Some(rest) = text.strip_prefix("~/")
            && let Some(home) = dirs::home_dir()
        {
            return home.join(rest);
        }
        text.into()
    }

    /// Shows why the path could not be used, and lets the user type another.
    pub(super) fn reject(&mut self, error: String) {
        self.error = Some(error);
        self.wants_focus = true;
    }

    pub(super) fn show(&mut self, ctx: &egui::Context) -> Option<PathAnswer> {
        if let Some(Some(path)) = Job::finished(&mut self.browsing) {
            self.text = path.display().to_string();
        }
        let wording = self.purpose.wording();
        let replaces_file = self.purpose.overwrites() && self.path().exists();
        let modal = Modal::new(wording.title)
            .button(if replaces_file { "Replace" } else { wording.accept_label }, PathAnswer::Accept)
            .cancel(PathAnswer::Cancel);
        let mut is_entered = false;
        let answer = modal.show(ctx, |ui| {
            widgets::subdued(ui, wording.explanation);
            let field = self.path_row(ui, wording.field_label);
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if let Purpose::Export(target) = &mut self.purpose {
                ui.horizontal(|ui| target_buttons(ui, target));
            }
            if let Some(error) = &self.error {
                ui.colored_label(theme::ERROR, error);
            }
        });
        answer.or(is_entered.then_some(PathAnswer::Accept))
    }

    /// Shows the text box and the Browse buttons. Returns the text box's response.
    fn path_row(&mut self, ui: &mut Ui, label: &str) -> Response {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let row = &mut widgets::from_right(ui, rect);
        for &(label, kind) in self.purpose.browse_buttons() {
            if widgets::button(row, None, label, Look::Filled).clicked() {
                let start = self.path();
                self.browsing = Some(Job::start("Browsing", &repaint_waker(ui.ctx()), move |_| browse(kind, &start)));
            }
        }
        let field = widgets::text_box(row, &mut self.text, label, row.available_width());
        if self.wants_focus && !ui.is_sizing_pass() {
            self.wants_focus = false;
            widgets::focus_and_select_part(&field, &self.text, self.part_to_retype());
        }
        field
    }

    /// Inside the project, the file's name is what the user most likely changes. Otherwise it is the whole text.
    fn part_to_retype(&self) -> Range<usize> {
        if self.purpose.is_inside_project()
            && let Some(slash) = self.text.rfind('/')
        {
            let start = slash + 1;
            return start..self.text[start..].find('.').map_or(self.text.len(), |dot| start + dot);
        }
        0..self.text.len()
    }
}

fn target_buttons(ui: &mut Ui, chosen: &mut Target) {
    for (target, label) in [(Target::Linux, "For Linux"), (Target::Windows, "For Windows")] {
        if widgets::button(ui, None, label, Look::Toggle(*chosen == target)).clicked() {
            *chosen = target;
        }
    }
}

/// Opens a native file dialog near `start`, and blocks until it is closed.
fn browse(kind: Browse, start: &Path) -> Option<PathBuf> {
    let folder = start.ancestors().find(|path| path.is_dir()).unwrap_or(Path::new("."));
    let dialog = rfd::FileDialog::new().set_directory(folder);
    match kind {
        Browse::Folder => dialog.pick_folder(),
        Browse::File => dialog.pick_file(),
        Browse::Recording => dialog.add_filter("Recordings", &[EXTENSION]).pick_file(),
        Browse::SaveAs => dialog.set_file_name(start.file_name().unwrap_or_default().to_string_lossy()).save_file(),
    }
}
