//! The Game view: what the scene's cameras see, and the input that goes to the game.

mod input;
mod placing;

pub use input::GameInput;

use crate::play::history::Mirror;
use crate::ui::commands::Queue;
use crate::ui::kit::projector::Projector;
use crate::ui::kit::viewport::{RenderParams, SharedRenderer, Viewport};
use crate::ui::kit::widgets;
use crate::ui::shared::debug_shapes;
use crate::workspace::Workspace;
use cuelight_runtime::draw::{DrawList, Gatherer, WithParticles};
use cuelight_runtime::systems::ui::{Interaction, Screen};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use placing::UiPlacer;

#[derive(Default)]
pub struct GameView {
    pub input: GameInput,
    placer: UiPlacer,
    viewport: Viewport,
    gatherer: Gatherer,
    /// What is drawn while the game is not running. A running game brings its own draw list.
    still_list: DrawList,
    /// The revisions of the world, the assets and the project when the view was last brought up to date.
    source_revisions: [u64; 3],
    /// Changes whenever the shown draw list does.
    revision: u64,
}

impl GameView {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, renderer: Option<&mut SharedRenderer>) {
        // The game keeps its window's size and shape, so that pixels mean the same here as in the exported game.
        let available = ui.available_rect_before_wrap();
        let window = &work.project().settings.window;
        let size = vec2(window.width as f32, window.height as f32);
        let rect = Rect::from_center_size(available.center(), size * (available.size() / size).min_elem().max(0.0));
        self.draw(ui, work, queue, renderer, rect);
        let view = ui.interact(rect, egui::Id::unique("game view"), Sense::click_and_drag());
        widgets::name(&view, Role::Canvas, "Game view");
        if work.is_editing() {
            self.placer.ui(ui, work, queue, &view);
        }
        if work.is_playing() {
            self.input.collect(ui, work, &view, size.x / rect.width());
        } else {
            view.surrender_focus();
        }
    }

    fn draw(
        &mut self,
        ui: &mut Ui,
        work: &Workspace,
        queue: &mut Queue,
        renderer: Option<&mut SharedRenderer>,
        rect: Rect,
    ) {
        let live_run = work.run().filter(|run| run.past_frame().is_none() && run.shown_world().is_some());
        let revisions = [work.shown().revision(), work.assets().revision(), work.index().revision()];
        if self.source_revisions != revisions {
            self.source_revisions = revisions;
            self.still_list = if live_run.is_none() { self.gather(work) } else { DrawList::default() };
            self.revision += 1;
        }
        let list = live_run.map_or(&self.still_list, |run| &run.output().draw_list);
        if list.cameras.is_empty() && list.ui.is_empty() {
            let text = "The scene has no active camera. Choose Add, then Add camera.";
            return widgets::empty_state(ui, Icon::VideoOff, text);
        }
        let msaa = work.project().settings.render.msaa;
        let params = RenderParams { revision: self.revision, view: None, grid: false, msaa };
        if let Some((time, draw_calls)) = self.viewport.show(ui, renderer, rect, list, params)
            && live_run.is_some()
        {
            queue.change_run(move |run| run.note_drawing(time, draw_calls));
        }
        let Some(mirror) = work.mirror() else { return };
        for view in list.cameras.iter().map(|camera| camera.view) {
            let [corner, size] = view.viewport.map(|share| vec2(share.x, share.y) * rect.size());
            let painter = ui.painter_at(Rect::from_min_size(rect.min + corner, size));
            debug_shapes::paint(&painter, &Projector { view, rect }, mirror.debug_shapes());
        }
    }

    fn gather(&mut self, work: &Workspace) -> DrawList {
        let world = work.world();
        let size = work.project().settings.window.size();
        let screen = Screen::new(world, work.assets(), size, size);
        let presentation = WithParticles { world, emitters: &work.shown().emitters };
        let mut list = self.gatherer.gather(world, work.assets(), &presentation);
        list.render = work.project().settings.render.clone();
        list.time = work.shown().time;
        list.with_ui(&screen, &Interaction::at_rest(work.mirror().is_none_or(Mirror::is_using_touch)))
    }
}
