//! The panels, and how they are laid out.

use super::canvas::Painter;
use super::commands::Command;
use super::queue::Queue;
use super::{
    breakpoints, console, game, hierarchy, history, inspector, problems, profile, scene, settings, theme, timeline,
};
use crate::console::Level;
use crate::home::Home;
use crate::workspace::Workspace;
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{self, Align, Color32, Ui};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use lucide_icons::Icon;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Hierarchy,
    History,
    Scene,
    Game,
    Script,
    Inspector,
    Settings,
    Assets,
    Timeline,
    Console,
    Problems,
    Breakpoints,
    Profile,
}

use Tab::*;

impl Tab {
    pub const ALL: [Self; 13] = [
        Hierarchy,
        History,
        Scene,
        Game,
        Script,
        Inspector,
        Settings,
        Assets,
        Timeline,
        Console,
        Problems,
        Breakpoints,
        Profile,
    ];

    pub fn title(self) -> String {
        format!("{self:?}")
    }

    pub fn icon(self) -> Icon {
        match self {
            Hierarchy => Icon::ListTree,
            History => Icon::Undo2,
            Scene => Icon::Axis3d,
            Game => Icon::Gamepad2,
            Script => Icon::FileCode,
            Assets => Icon::FolderOpen,
            Inspector => Icon::SlidersHorizontal,
            Settings => Icon::Settings,
            Timeline => Icon::ChartGantt,
            Console => Icon::Terminal,
            Problems => Icon::TriangleAlert,
            Breakpoints => Icon::OctagonPause,
            Profile => Icon::Gauge,
        }
    }
}

const LAYOUT_FILE: &str = "layout.ron";

pub struct Layout {
    usual: DockState<Tab>,
    /// One group of tabs that fills the window for now.
    maximized: Option<DockState<Tab>>,
    /// While the Timeline's group is folded down to its tabs, the share of the height that was above it.
    folded: Option<f32>,
}

impl Default for Layout {
    fn default() -> Self {
        let mut usual = DockState::new(vec![Scene, Game, Script]);
        let tree = usual.main_surface_mut();
        let [rest, _] = tree.split_right(NodeIndex::root(), 0.76, vec![Inspector, Settings]);
        let [top, _] = tree.split_below(rest, 0.61, vec![Assets, Timeline, Console, Problems, Breakpoints, Profile]);
        tree.split_left(top, 0.23, vec![Hierarchy, History]);
        Self { usual, maximized: None, folded: None }
    }
}

fn share_above_timeline(dock: &mut DockState<Tab>) -> Option<&mut f32> {
    let (node, _) = dock.find_main_surface_tab(&Timeline).filter(|(node, _)| node.is_right())?;
    if let egui_dock::Node::Vertical(split) = &mut dock.main_surface_mut()[node.parent()?] {
        Some(&mut split.fraction)
    } else {
        None
    }
}

impl Layout {
    /// One from another release may lack a panel, and is not used then.
    pub fn remembered(home: &Home) -> Self {
        let is_whole = |dock: &DockState<Tab>| {
            dock.iter_all_tabs().count() == Tab::ALL.len() && Tab::ALL.iter().all(|tab| dock.find_tab(tab).is_some())
        };
        home.read(LAYOUT_FILE).filter(is_whole).map_or_else(Self::default, |usual| Self {
            usual,
            maximized: None,
            folded: None,
        })
    }

    pub fn remember(&self, home: &Home) {
        let mut unfolded = self.usual.clone();
        share_above_timeline(&mut unfolded).zip(self.folded).into_iter().for_each(|(share, old)| *share = old);
        home.write(LAYOUT_FILE, &unfolded);
    }

    pub fn toggle_folded(&mut self) {
        let Some(share) = share_above_timeline(&mut self.usual) else { return };
        match self.folded.take() {
            Some(old) => *share = old,
            None => self.folded = Some(std::mem::replace(share, 1.0)),
        }
    }

    /// Unfolds the bottom group, if this tab is in it.
    pub fn unfold(&mut self, tab: Tab) {
        let group_of = |tab| self.usual.find_main_surface_tab(&tab).map(|(node, _)| node);
        if self.folded.is_some() && group_of(tab) == group_of(Timeline) {
            self.toggle_folded();
        }
    }

    pub fn show(&mut self, tab: Tab) {
        self.unfold(tab);
        self.maximized.take_if(|dock| dock.find_tab(&tab).is_none());
        for dock in self.maximized.iter_mut().chain([&mut self.usual]) {
            dock.find_tab(&tab).into_iter().for_each(|path| _ = dock.set_active_tab(path));
        }
    }

    /// Shows a tab if another is on show.
    pub fn replace(&mut self, shown: Tab, with: Tab) {
        if self
            .maximized
            .as_ref()
            .unwrap_or(&self.usual)
            .iter_leaves()
            .any(|(_, leaf)| leaf.tabs.get(leaf.active.0) == Some(&shown))
        {
            self.show(with);
        }
    }

    /// Fills the window with the group of tabs at this place, or else goes back to the usual layout.
    pub fn toggle_maximized(&mut self, place: Option<egui::Pos2>) {
        if self.maximized.take().is_some() {
            return;
        }
        let leaves = || self.usual.iter_leaves().map(|(_, leaf)| leaf);
        let pointed = leaves().find(|leaf| place.is_some_and(|place| leaf.rect.contains(place)));
        let Some(leaf) = pointed.or_else(|| leaves().find(|leaf| leaf.tabs.contains(&Scene))) else { return };
        let active = leaf.tabs.get(leaf.active.0).copied();
        self.maximized = Some(DockState::new(leaf.tabs.clone()));
        active.into_iter().for_each(|tab| self.show(tab));
    }
}

/// What each panel keeps between frames, for one project.
#[derive(Default)]
pub struct Panels {
    pub hierarchy: hierarchy::Hierarchy,
    pub scene: scene::SceneView,
    pub game: game::GameView,
    pub timeline: timeline::Timeline,
    pub assets: super::assets::Assets,
    pub script: super::script::ScriptPanel,
    console: console::ConsolePanel,
    problems: problems::Problems,
    breakpoints: breakpoints::Breakpoints,
}

pub struct Viewer<'a> {
    pub panels: &'a mut Panels,
    pub work: &'a Workspace,
    pub queue: &'a mut Queue,
    pub painter: Option<&'a mut Painter>,
}

impl Viewer<'_> {
    pub fn show(&mut self, ui: &mut Ui, layout: &mut Layout) {
        let dock = layout.maximized.as_mut().unwrap_or(&mut layout.usual);
        let area =
            DockArea::new(dock).style(theme::dock(ui.style())).tab_context_menus(false).show_close_buttons(false);
        let area = area.show_leaf_close_all_buttons(false).show_leaf_collapse_buttons(false);
        ui.name_inputs("Resize panels", |ui| area.show_inside(ui, self));
    }
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::unique(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        let color = match tab {
            Console if self.work.console.count(Level::Error) > 0 => theme::ERROR,
            Problems if self.work.problems.iter().any(|problem| problem.is_error()) => theme::ERROR,
            _ => Color32::PLACEHOLDER,
        };
        let format = |font_id, color| TextFormat { font_id, color, valign: Align::Center, ..TextFormat::default() };
        let mut job = LayoutJob::default();
        job.append(&tab.icon().unicode().to_string(), 2.0, format(theme::icons(13.0), color));
        job.append(&tab.title(), 6.0, format(theme::body(), Color32::PLACEHOLDER));
        job.into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        super::widgets::name(response, egui::accesskit::Role::Tab, &format!("{} tab", tab.title()));
        self.queue.commands.extend(response.clicked().then_some(Command::Show(*tab)));
        self.queue.commands.extend(response.double_clicked().then_some(Command::Maximize));
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let Self { panels, work, queue, painter } = self;
        match tab {
            Hierarchy => panels.hierarchy.ui(ui, work, queue),
            History => history::ui(ui, work, queue),
            Scene => panels.scene.ui(ui, work, queue, painter.as_deref_mut()),
            Game => panels.game.ui(ui, work, queue, painter.as_deref_mut()),
            Script => panels.script.ui(ui, work, queue),
            Assets => panels.assets.ui(ui, work, queue, painter.as_deref_mut()),
            Inspector => inspector::ui(ui, work, queue),
            Settings => settings::ui(ui, work, queue),
            Timeline => panels.timeline.ui(ui, work, queue),
            Console => panels.console.ui(ui, work, queue),
            Problems => panels.problems.ui(ui, work, queue),
            Breakpoints => panels.breakpoints.ui(ui, work, queue),
            Profile => profile::ui(ui, work, queue),
        }
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
