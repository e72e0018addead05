//! The dialog that asks for a path.

use super::purpose::{Browse, Purpose};
use crate::base::fresh_project_folder;
use crate::base::tasks::{Ended, Progress, Task, Tasks};
use crate::project::export::Platform;
use crate::project::templates::STARTING_POINTS;
use crate::ui::kit::modal::Modal;
use crate::ui::kit::widgets::Look;
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::replay::EXTENSION;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Align2, Key, Response, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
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

    wants_focus: bool,
}

impl PathDialog {
    pub fn new(purpose: Purpose, text: String) -> Self {
        Self { purpose, original: text.clone(), text, error: None, wants_focus: true }
    }

    pub fn new_project(sample: Option<&'static str>) -> Self {
        let folder = fresh_project_folder(sample.unwrap_or("my-game"));
        Self::new(sample.map_or(Purpose::NewProject { start: 0 }, Purpose::OpenSample), folder.display().to_string())
    }

    /// Suggests the project's own path followed by `suffix`. That is beside the project, because everything inside it
    /// goes into the exported game.
    pub fn beside_project(purpose: Purpose, work: &Workspace, suffix: &str) -> Self {
        Self::new(purpose, format!("{}{suffix}", dunce::simplified(work.root()).display()))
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

    pub(super) fn show(&mut self, ctx: &egui::Context, tasks: &Tasks) -> Option<PathAnswer> {
        match tasks.take_ended::<NativeDialog>() {
            Some(Ended::Done(Some(path))) => self.text = path.display().to_string(),
            Some(Ended::Failed(problem)) => self.error = Some(problem.message),
            _ => {}
        }
        let wording = self.purpose.wording();
        let replaces_file = self.purpose.overwrites() && self.path().exists();
        let modal = Modal::new(wording.title)
            .button(if replaces_file { "Replace" } else { wording.accept_label }, PathAnswer::Accept)
            .cancel(PathAnswer::Cancel);
        let mut is_entered = false;
        let answer = modal.show(ctx, |ui| {
            widgets::subdued(ui, wording.explanation);
            let field = self.path_row(ui, tasks, wording.field_label);
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if let Purpose::Export(platform) = &mut self.purpose {
                ui.horizontal(|ui| platform_buttons(ui, platform));
            }
            if let Purpose::NewProject { start } = &mut self.purpose {
                starting_points(ui, start);
            }
            if let Some(error) = &self.error {
                ui.colored_label(theme::ERROR, error);
            }
        });
        answer.or(is_entered.then_some(PathAnswer::Accept))
    }

    /// Shows the text box and the Browse buttons. Returns the text box's response.
    fn path_row(&mut self, ui: &mut Ui, tasks: &Tasks, label: &str) -> Response {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let row = &mut widgets::from_right(ui, rect);
        for &(label, kind) in self.purpose.browse_buttons() {
            if widgets::button(row, None, label, Look::Filled).clicked() && !tasks.is_running::<NativeDialog>() {
                tasks.start(NativeDialog { kind, start: self.path() });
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

fn starting_points(ui: &mut Ui, chosen: &mut usize) {
    let icons = [Icon::Box, Icon::PersonStanding, Icon::Eye, Icon::Map];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        let size = vec2((ui.available_width() - 18.0) / 4.0, 64.0);
        for (index, (start, icon)) in STARTING_POINTS.iter().zip(icons).enumerate() {
            let tile = ui.allocate_response(size, Sense::click());
            let is_chosen = *chosen == index;
            tile.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, start.title));
            let at_rest = if widgets::is_highlighted(&tile) { theme::PRESSED } else { theme::HOVER };
            let (fill, color) = if is_chosen { (theme::SELECTED, theme::STRONG) } else { (at_rest, theme::TEXT) };
            let painter = ui.painter();
            painter.rect_filled(tile.rect, theme::RADIUS, fill);
            painter.text(
                tile.rect.center() - vec2(0.0, 9.0),
                Align2::CENTER_CENTER,
                icon.unicode(),
                theme::icons(22.0),
                color,
            );
            painter.text(
                tile.rect.center() + vec2(0.0, 17.0),
                Align2::CENTER_CENTER,
                start.title,
                theme::body(),
                color,
            );
            if tile.clicked() {
                *chosen = index;
            }
        }
    });
    widgets::subdued(ui, STARTING_POINTS[*chosen].about);
}

fn platform_buttons(ui: &mut Ui, chosen: &mut Platform) {
    for (platform, label) in
        [(Platform::Linux, "For Linux"), (Platform::Windows, "For Windows"), (Platform::Web, "For the web")]
    {
        if widgets::button(ui, None, label, Look::Toggle(*chosen == platform)).clicked() {
            *chosen = platform;
        }
    }
}

/// Opens the system's file dialog near `start`, and waits until it is closed.
pub(super) struct NativeDialog {
    kind: Browse,
    start: PathBuf,
}

impl Task for NativeDialog {
    type Output = Option<PathBuf>;

    fn label(&self) -> String {
        "Browsing".into()
    }

    fn run(self, _: &Progress) -> Option<PathBuf> {
        let Self { kind, start } = self;
        let folder = start.ancestors().find(|path| path.is_dir()).unwrap_or(Path::new("."));
        let dialog = rfd::FileDialog::new().set_directory(folder);
        match kind {
            Browse::Folder => dialog.pick_folder(),
            Browse::File => dialog.pick_file(),
            Browse::Recording => dialog.add_filter("Recordings", &[EXTENSION]).pick_file(),
            Browse::SaveAs => dialog.set_file_name(start.file_name().unwrap_or_default().to_string_lossy()).save_file(),
        }
    }
}
