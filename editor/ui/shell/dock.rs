//! Shows each panel in its tab.

use super::layout::Layout;
use crate::play::console::Level;
use crate::ui::commands::{Queue, Tab, WindowCommand};
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::kit::{theme, widgets};
use crate::ui::panels::{
    animation, assets, breakpoints, changes, console, debugger, game, hierarchy, history, inspector, problems, profile,
    scene, script, settings, states, tests, timeline,
};
use crate::workspace::Workspace;
use eframe::egui::accesskit::Role;
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{self, Align, Color32, Ui};
use egui_dock::{DockArea, DockState, TabViewer};

/// What the panels keep between frames. It starts afresh for each project.
#[derive(Default)]
pub struct Panels {
    pub hierarchy: hierarchy::Hierarchy,
    pub scene: scene::SceneView,
    pub game: game::GameView,
    pub timeline: timeline::Timeline,
    pub animation: animation::AnimationPanel,
    pub states: states::StatesPanel,
    pub inspector: inspector::InspectorPanel,
    pub assets: assets::AssetBrowser,
    pub script: script::ScriptEditor,
    console: console::ConsolePanel,
    changes: changes::ChangesPanel,
    debugger: debugger::DebuggerPanel,
    problems: problems::ProblemsPanel,
    tests: tests::TestsPanel,
    breakpoints: breakpoints::BreakpointsPanel,
}

/// The panels, and what they are handed in one frame.
pub(super) struct Dock<'a> {
    pub panels: &'a mut Panels,
    pub work: &'a Workspace,
    pub queue: &'a mut Queue,
    pub renderer: Option<&'a mut SharedRenderer>,
    /// The tabs that have no room for their titles. `show` fills this.
    pub crowded: Vec<Tab>,
}

/// In each group that is too narrow for all its titles, the tabs that are not at the front.
fn crowded_tabs(ui: &Ui, dock: &DockState<Tab>) -> Vec<Tab> {
    const ICON_AND_PADDING: f32 = 38.0;
    let width_of = |tab: &Tab| widgets::text_width(ui, tab.title(), theme::body()) + ICON_AND_PADDING;
    let mut crowded = Vec::new();
    for (_, group) in dock.iter_leaves() {
        if group.rect.is_positive() && group.tabs.iter().map(width_of).sum::<f32>() > group.rect.width() {
            let front = group.tabs.get(group.active.0);
            crowded.extend(group.tabs.iter().copied().filter(|tab| Some(tab) != front));
        }
    }
    crowded
}

impl Dock<'_> {
    pub fn show(&mut self, ui: &mut Ui, layout: &mut Layout) {
        self.crowded = crowded_tabs(ui, layout.shown_mut());
        let area = DockArea::new(layout.shown_mut())
            .style(theme::dock(ui.style()))
            .tab_context_menus(false)
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false);
        ui.name_inputs("Resize panels", |ui| area.show_inside(ui, self));
    }
}

impl TabViewer for Dock<'_> {
    type Tab = Tab;

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let Self { panels, work, queue, renderer, .. } = self;
        let renderer = renderer.as_deref_mut();
        match tab {
            Tab::Hierarchy => panels.hierarchy.ui(ui, work, queue),
            Tab::History => history::ui(ui, work, queue),
            Tab::Scene => panels.scene.ui(ui, work, queue, renderer),
            Tab::Game => panels.game.ui(ui, work, queue, renderer),
            Tab::Script => panels.script.ui(ui, work, queue),
            Tab::Inspector => panels.inspector.ui(ui, work, queue, renderer),
            Tab::Debugger => panels.debugger.ui(ui, work, queue),
            Tab::Settings => settings::ui(ui, work, queue),
            Tab::Assets => panels.assets.ui(ui, work, queue, renderer),
            Tab::Timeline => panels.timeline.ui(ui, work, queue),
            Tab::Animation => panels.animation.ui(ui, work, queue),
            Tab::States => panels.states.ui(ui, work, queue),
            Tab::Console => panels.console.ui(ui, work, queue),
            Tab::Problems => panels.problems.ui(ui, work, queue),
            Tab::Tests => panels.tests.ui(ui, work, queue),
            Tab::Breakpoints => panels.breakpoints.ui(ui, work, queue),
            Tab::Changes => panels.changes.ui(ui, work, queue),
            Tab::Profile => profile::ui(ui, work, queue),
        }
    }

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::unique(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        let icon_color = match tab {
            Tab::Console if self.work.notices().console().count(Level::Error) > 0 => theme::ERROR,
            Tab::Problems if self.work.index().problems().iter().any(|problem| problem.is_error()) => theme::ERROR,
            _ => Color32::PLACEHOLDER,
        };
        let format = |font_id, color| TextFormat { font_id, color, valign: Align::Center, ..TextFormat::default() };
        let mut job = LayoutJob::default();
        job.append(&tab.icon().unicode().to_string(), 2.0, format(theme::icons(13.0), icon_color));
        if !self.crowded.contains(tab) {
            job.append(tab.title(), 6.0, format(theme::body(), Color32::PLACEHOLDER));
        }
        job.into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        widgets::name(response, Role::Tab, &format!("{} tab", tab.title()));
        if self.crowded.contains(tab) {
            response.clone().on_hover_text(tab.title());
        }
        if response.clicked() {
            self.queue.push(WindowCommand::Show(*tab));
        }
        if response.double_clicked() {
            self.queue.push(WindowCommand::Maximize);
        }
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
