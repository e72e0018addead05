//! The editor's window. Panels read the workspace and queue changes, which are made at the end of each frame.

mod assets;
mod bars;
mod breakpoints;
mod canvas;
mod color_picker;
pub mod commands;
mod console;
mod dialogs;
mod dock;
mod form;
mod game;
mod hierarchy;
mod history;
mod icons;
mod inspector;
mod instance;
mod material;
mod path_dialog;
mod perform;
mod picker;
mod placing;
mod problems;
mod profile;
mod prompts;
pub mod queue;
pub mod scene;
mod script;
mod settings;
pub mod theme;
pub mod timeline;
mod welcome;
mod widgets;

use crate::home::{Home, Preferences};
use crate::job::Wake;
use crate::workspace::Workspace;
use canvas::Painter;
use commands::Command;
use cuelight_runtime::problem::Problem;
use dialogs::{Dialog, Leaving};
use dock::{Layout, Panels, Tab, Viewer};
use eframe::egui::{self, Key, ViewportCommand};
use queue::Queue;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const VIEW_FILE: &str = "scene-view.ron";

pub struct Editor {
    pub workspace: Option<Workspace>,
    pub panels: Panels,
    layout: Layout,
    home: Home,
    preferences: Preferences,
    painter: Option<Painter>,
    dialog: Option<Dialog>,
    /// Why the last project did not open.
    failure: Option<Problem>,
    queue: Queue,
    /// Shortcuts that came while text was being typed, at the two stages of their wait.
    held: Vec<Command>,
    deferred: Vec<Command>,
    /// What closes once the edits from Play have been kept or discarded.
    leaving: Option<Leaving>,
    title: String,
    was_playing: bool,
    may_close: bool,
}

pub fn open_window(project: Option<PathBuf>) -> Result<(), Problem> {
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]).with_min_inner_size([900.0, 560.0]);
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/cuelight.png")).unwrap_or_default();
    let options =
        eframe::NativeOptions { viewport: viewport.with_app_id("cuelight").with_icon(icon), ..Default::default() };
    let create = |creation: &eframe::CreationContext| {
        let editor = Editor::new(creation, Home::of_user(), project.as_deref());
        editor.failure.iter().for_each(|problem| eprintln!("{problem}"));
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    eframe::run_native("Cuelight", options, Box::new(create)).map_err(|error| {
        let message = match error {
            eframe::Error::Wgpu(error) => cuelight_runtime::render::Gpu::unusable(error).to_string(),
            _ => "there is no display to open it on; run this on a desktop, or see `cuelight --help` for what works without one".into(),
        };
        Problem::error("the editor's window", message)
    })
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext, home: Home, project: Option<&Path>) -> Self {
        let ctx = &creation.egui_ctx;
        theme::install(ctx);
        let mut editor = Self {
            workspace: None,
            panels: Panels::default(),
            layout: Layout::remembered(&home),
            preferences: home.read(Preferences::FILE).unwrap_or_default(),
            painter: creation.wgpu_render_state.clone().map(Painter::new),
            dialog: None,
            failure: None,
            queue: Queue::default(),
            held: Vec::new(),
            deferred: Vec::new(),
            leaving: None,
            title: String::new(),
            was_playing: false,
            may_close: false,
            home,
        };
        editor.set_ui_scale(ctx, editor.preferences.ui_scale);
        project.into_iter().for_each(|path| editor.open_project(ctx, path));
        editor
    }

    fn open_project(&mut self, ctx: &egui::Context, path: &Path) {
        let repainter = ctx.clone();
        let wake: Wake = Arc::new(move || repainter.request_repaint());
        (self.workspace, self.panels, self.failure) = Default::default();
        self.panels.scene.options = self.home.read(VIEW_FILE).unwrap_or_default();
        match Workspace::open(path, &self.home, wake) {
            Ok(work) => {
                self.preferences.remember(work.project.files.root().unwrap_or(path));
                self.workspace = Some(work);
                self.layout.show(Tab::Scene);
                self.remember();
            }
            Err(problem) => self.failure = Some(problem),
        }
    }

    fn set_ui_scale(&mut self, ctx: &egui::Context, scale: f32) {
        self.preferences.ui_scale =
            if scale.is_finite() { ((scale * 10.0).round() / 10.0).clamp(0.6, 2.5) } else { 1.0 };
        ctx.set_zoom_factor(self.preferences.ui_scale);
    }

    fn remember(&self) {
        self.home.write(Preferences::FILE, &self.preferences);
        self.layout.remember(&self.home);
        if self.workspace.is_some() {
            self.home.write(VIEW_FILE, &self.panels.scene.options);
        }
    }

    /// Asks first, if that would lose changes.
    fn leave(&mut self, ctx: &egui::Context, leaving: Leaving) {
        if !matches!(leaving, Leaving::Script(_)) && self.workspace.as_mut().is_some_and(Workspace::stop_for_live_edits)
        {
            self.leaving = Some(leaving);
            return;
        }
        match self.workspace.as_ref().is_some_and(|work| !leaving.unsaved(work).is_empty()) {
            true => self.dialog = Some(Dialog::Unsaved(leaving)),
            false => self.leave_now(ctx, leaving),
        }
    }

    fn leave_now(&mut self, ctx: &egui::Context, leaving: Leaving) {
        match (&leaving, &mut self.workspace) {
            (Leaving::Scene(path), Some(work)) => return work.close_scene(path),
            (Leaving::Script(path), Some(work)) => return work.close_script(path),
            _ => {}
        }
        self.remember();
        self.workspace.take().into_iter().for_each(|mut work| work.give_up_changes());
        match leaving {
            Leaving::Project(Some(next)) => self.open_project(ctx, &next),
            Leaving::Editor => {
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            _ => {}
        }
    }

    fn begin_frame(&mut self, ctx: &egui::Context) {
        let has_settled = |work: &Workspace| !work.is_playing() && work.keepable.is_empty();
        if let Some(leaving) = self.leaving.take_if(|_| self.workspace.as_ref().is_none_or(has_settled)) {
            self.leave(ctx, leaving);
        }
        self.queue.commands.append(&mut self.deferred);
        self.read_shortcuts(ctx);
        // Done before the panels, so that this very frame shows the game.
        if self.queue.commands == [Command::Play] && self.queue.changes.is_empty() {
            self.queue.commands.clear();
            self.perform(ctx, Command::Play);
        }
        let Some(work) = &mut self.workspace else { return };
        // The frame in which a drag ends may still bring its last change.
        let is_dragging = ctx.input(|input| {
            input.pointer.any_down() || input.pointer.any_released() && input.pointer.is_decidedly_dragging()
        });
        if is_dragging && ctx.input(|input| input.key_pressed(Key::Escape)) && work.cancel_gesture() {
            ctx.stop_dragging();
        }
        work.tick(is_dragging).into_iter().for_each(|wait| ctx.request_repaint_after(wait));
        match (std::mem::replace(&mut self.was_playing, work.is_playing()), work.is_playing()) {
            (true, false) => self.layout.replace(Tab::Game, Tab::Scene),
            (false, true) => {
                self.layout.unfold(Tab::Timeline);
                self.layout.replace(Tab::Assets, Tab::Timeline);
            }
            _ => {}
        }
        self.panels.assets.begin_frame(ctx);
        work.revealed.take().into_iter().for_each(|path| self.panels.assets.reveal(path));
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            work.import(dropped, self.panels.assets.folder.clone());
            self.layout.show(Tab::Assets);
        }
    }

    fn end_frame(&mut self, ctx: &egui::Context) {
        let Queue { changes, commands } = std::mem::take(&mut self.queue);
        if !(changes.is_empty() && commands.is_empty() && self.held.is_empty() && self.deferred.is_empty()) {
            ctx.request_repaint();
        }
        if let Some(work) = &mut self.workspace {
            changes.into_iter().for_each(|change| change(work));
            self.panels.game.feed(ctx, work);
        }
        commands.into_iter().for_each(|command| self.perform(ctx, command));
        let title = self.workspace.as_ref().map_or("Cuelight".to_owned(), |work| {
            let mark = if !Leaving::Editor.unsaved(work).is_empty() { "• " } else { "" };
            format!("{mark}{} – {} – Cuelight", work.document().name(), work.project.settings.name)
        });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Editor {
    /// Unlike `ui`, this runs while the window is hidden too.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.workspace.iter_mut().flat_map(Workspace::recover_if_due).for_each(|wait| ctx.request_repaint_after(wait));
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            self.leave(ctx, Leaving::Editor);
            let asks = [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus];
            asks.into_iter().filter(|_| !self.may_close).for_each(|command| ctx.send_viewport_cmd(command));
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.begin_frame(ctx);
        if let Some(work) = &self.workspace {
            bars::top(ui, work, &mut self.queue);
            bars::scene_tabs(ui, work, &mut self.queue);
            bars::status(ui, work, &mut self.queue);
            let mut viewer =
                Viewer { panels: &mut self.panels, work, queue: &mut self.queue, painter: self.painter.as_mut() };
            egui::CentralPanel::no_frame().show(ui, |ui| viewer.show(ui, &mut self.layout));
            prompts::show(ctx, work, &mut self.queue);
        } else {
            self.welcome(ui);
        }
        self.show_dialog(ctx);
        self.end_frame(ctx);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
