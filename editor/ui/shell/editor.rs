//! The editor as a whole, and what it does in each frame.

use super::closing::Closing;
use super::dialogs::{Dialog, PathDialog};
use super::dock::{Dock, Panels};
use super::graphics::Graphics;
use super::layout::Layout;
use super::memory::ProjectMemory;
use super::shortcuts::Shortcuts;
use super::stops::StopFollower;
use super::user_settings::UserSettings;
use super::welcome::{self, WelcomeChoice};
use super::{bars, prompts, status_bar};
use crate::analysis::Analyser;
use crate::base::Home;
use crate::base::tasks::Tasks;
use crate::ui::commands::{Keymap, Queue, Tab};
use crate::ui::kit::theme;
use crate::workspace::{Opening, Preload, Workspace};
use cuelight_runtime::base::Problem;
use eframe::egui::{self, Key, ViewportCommand};
use std::path::{Path, PathBuf};

const SCENE_VIEW_FILE: &str = "scene-view.ron";

pub struct Editor {
    /// The open project. Without one, the window shows the welcome screen.
    pub workspace: Option<Workspace>,
    /// A project that is shown once its assets have been loaded.
    opening: Option<Opening>,
    pub panels: Panels,
    pub(super) layout: Layout,
    pub(super) memory: ProjectMemory,
    pub(super) user: UserSettings,
    pub(super) dialog: Option<Dialog>,
    pub(super) closing: Closing,
    pub(super) queue: Queue,
    /// Why the last project did not open.
    pub(super) open_error: Option<Problem>,
    /// All background work: the project's, and the native file dialog's.
    pub(super) tasks: Tasks,
    analyser: Analyser,
    pub(super) shortcuts: Shortcuts,
    pub(super) graphics: Graphics,
    pub(super) title: String,
    was_playing: bool,
    stops: StopFollower,
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext, home: Home, project: Option<&Path>) -> Self {
        let ctx = &creation.egui_ctx;
        theme::install(ctx);
        let graphics = Graphics::new(creation);
        let user = UserSettings::load(ctx, home);
        let mut editor = Self {
            workspace: None,
            opening: None,
            panels: Panels::default(),
            layout: Layout::load(&user.home),
            memory: ProjectMemory::default(),
            dialog: None,
            closing: Closing::default(),
            queue: Queue::default(),
            open_error: None,
            tasks: Tasks::new(graphics.repainter()),
            analyser: Analyser::default(),
            shortcuts: Shortcuts::new(Keymap::parse(&user.preferences.shortcuts)),
            user,
            graphics,
            title: String::new(),
            was_playing: false,
            stops: StopFollower::default(),
        };
        if let Some(path) = project {
            editor.open_project(path);
        }
        editor
    }

    /// Has scripts' names and types checked, in this project and in those that are opened later.
    pub fn use_analyser(&mut self, analyser: Analyser) {
        if let Some(work) = &mut self.workspace {
            work.use_analyser(analyser.clone());
        }
        self.analyser = analyser;
    }

    pub(super) fn open_project(&mut self, path: &Path) {
        self.workspace = None;
        self.open_error = None;
        self.panels = Panels::default();
        self.panels.scene.options = self.user.home.read(SCENE_VIEW_FILE).unwrap_or_default();
        self.tasks.forget::<Preload>();
        self.opening = None;
        match Opening::begin(path, &self.tasks) {
            Ok(opening) => {
                opening.preload(&ProjectMemory::open_scenes(&self.user.home, opening.root()), &self.tasks);
                self.opening = Some(opening);
                self.finish_opening();
            }
            Err(problem) => self.open_error = Some(problem),
        }
    }

    /// Whether a project waits for its assets to be loaded.
    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// Does nothing while the project's assets are still being loaded.
    fn finish_opening(&mut self) {
        let Some(opening) = self.opening.take_if(|_| !self.tasks.is_running::<Preload>()) else { return };
        self.tasks.forget::<Preload>();
        let mut work = Workspace::finish_opening(opening, &self.user.home, &self.tasks);
        work.use_analyser(self.analyser.clone());
        self.memory = ProjectMemory::restore(&self.user.home, &mut work, &mut self.panels);
        self.user.preferences.remember(work.root());
        self.workspace = Some(work);
        self.layout.show(Tab::Scene);
        self.save_user_settings();
    }

    /// Saves the preferences, the layout, the Scene view's options, and what is remembered of the project.
    pub(super) fn save_user_settings(&self) {
        self.user.save();
        self.layout.save(&self.user.home);
        if let Some(work) = &self.workspace {
            self.user.home.write(SCENE_VIEW_FILE, &self.panels.scene.options);
            self.memory.save(&self.user.home, work, &self.panels);
        }
    }

    fn begin_frame(&mut self, ctx: &egui::Context) {
        self.resume_closing(ctx);
        self.shortcuts.keymap().install(ctx);
        // An editor that is killed has no chance to do this, and is usually in the background by then.
        if ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(false))) {
            self.save_user_settings();
        }
        self.shortcuts.release_waiting(&mut self.queue);
        if self.dialog.is_none() {
            self.shortcuts.read(ctx, &self.panels, &mut self.queue);
        }
        // A shortcut is carried out before the panels are drawn, so that this very frame shows its result. But if the
        // frame has other input too, such as a click that selects what Delete means, the panels must see that first.
        if !self.queue.is_empty() && !has_input_for_panels(ctx) {
            self.apply_changes(ctx);
            self.perform_commands(ctx);
        }
        self.update_workspace(ctx);
    }

    fn update_workspace(&mut self, ctx: &egui::Context) {
        let Some(work) = &mut self.workspace else {
            // The file dialog's failure is shown by the dialog that opened it, and what was not preloaded is loaded now.
            self.tasks.poll();
            return self.finish_opening();
        };
        // The frame in which a drag ends may still bring its last change.
        let is_dragging = ctx.input(|input| {
            input.pointer.any_down() || input.pointer.any_released() && input.pointer.is_decidedly_dragging()
        });
        if is_dragging && ctx.input(|input| input.key_pressed(Key::Escape)) && work.cancel_drag() {
            ctx.stop_dragging();
        }
        if let Some(wait) = work.tick(is_dragging) {
            ctx.request_repaint_after(wait);
        }
        if work.is_playing() && !self.was_playing {
            self.layout.unfold_for(Tab::Timeline);
            self.layout.replace(Tab::Assets, Tab::Timeline);
        } else if !work.is_playing() && self.was_playing {
            self.layout.replace(Tab::Game, Tab::Scene);
        }
        self.was_playing = work.is_playing();
        self.stops.follow(work, &mut self.panels, &mut self.layout);
        self.memory.restore_marks(work);
        self.panels.assets.begin_frame(ctx);
        if let Some(path) = work.index_mut().take_revealed() {
            self.panels.assets.reveal(work, path);
        }
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            work.import(dropped, self.panels.assets.folder.clone());
            self.layout.show(Tab::Assets);
        }
    }

    fn draw(&mut self, ui: &mut egui::Ui) {
        let Some(work) = &self.workspace else { return self.draw_welcome(ui) };
        let queue = &mut self.queue;
        bars::menu_bar(ui, work, queue);
        bars::scene_tabs(ui, work, queue);
        status_bar::show(ui, work, queue, self.panels.game.input.hint());
        let mut dock = Dock {
            panels: &mut self.panels,
            work,
            queue,
            renderer: self.graphics.renderer.as_mut(),
            crowded: Vec::new(),
        };
        egui::CentralPanel::no_frame().show(ui, |ui| dock.show(ui, &mut self.layout));
        prompts::show(ui.ctx(), work, &mut self.queue);
    }

    fn draw_welcome(&mut self, ui: &mut egui::Ui) {
        if let Some(opening) = &self.opening {
            let progress = self.tasks.status::<Preload>().map_or(1.0, |status| status.fraction_done);
            if welcome::show_opening(ui, opening.name(), progress) {
                self.tasks.forget::<Preload>();
                self.opening = None;
            }
            return;
        }
        match welcome::show(ui, &self.user.preferences.recent, self.open_error.as_ref()) {
            Some(WelcomeChoice::Command(command)) => self.queue.push(command),
            Some(WelcomeChoice::Recent(path)) => {
                self.open_project(&path);
                ui.ctx().request_repaint();
            }
            Some(WelcomeChoice::Sample(name)) => self.dialog = Some(PathDialog::new_project(Some(name)).into()),
            None => {}
        }
    }

    fn end_frame(&mut self, ctx: &egui::Context) {
        self.apply_changes(ctx);
        self.report_gpu_error(ctx);
        if let Some(work) = &mut self.workspace {
            self.panels.game.input.send_to_game(ctx, work);
        }
        self.perform_commands(ctx);
        let title = self.workspace.as_ref().map_or("Cuelight".to_owned(), window_title);
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn apply_changes(&mut self, ctx: &egui::Context) {
        for change in self.queue.take_changes() {
            if let Some(work) = &mut self.workspace {
                change(work);
            }
            ctx.request_repaint();
        }
    }

    fn perform_commands(&mut self, ctx: &egui::Context) {
        for command in self.queue.take_commands() {
            self.perform(ctx, command);
            ctx.request_repaint();
        }
    }
}

/// Whether the frame has a click, a key or typed text that no shortcut has consumed.
fn has_input_for_panels(ctx: &egui::Context) -> bool {
    use egui::Event;
    let is_for_panels = |event: &Event| {
        matches!(event, Event::PointerButton { .. } | Event::Key { pressed: true, .. } | Event::Text(_) | Event::Ime(_))
    };
    ctx.input(|input| input.events.iter().any(is_for_panels))
}

fn window_title(work: &Workspace) -> String {
    let mark = if work.documents().unsaved().next().is_some() { "• " } else { "" };
    format!("{mark}{} – {} – Cuelight", work.scene().path().file_name(), work.project().settings.name)
}

impl eframe::App for Editor {
    /// Unlike `ui`, this runs while the window is hidden too.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if let Some(work) = &mut self.workspace
            && let Some(wait) = work.documents_mut().write_recovery_if_due()
        {
            ctx.request_repaint_after(wait);
        }
        if ctx.input(|input| input.viewport().close_requested()) {
            self.handle_window_close(ctx);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.begin_frame(ctx);
        self.draw(ui);
        self.show_dialog(ctx);
        self.end_frame(ctx);
    }

    /// On macOS the process may end right after this, and then nothing is dropped.
    fn on_exit(&mut self) {
        self.shut_down();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
