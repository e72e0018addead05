//! The Timeline panel: lanes for the whole run, a flame chart for one frame, a list, and the reasons for it all.

mod details;
mod edit_marks;
mod filters;
mod flame;
mod lanes;
mod life;
mod list;
mod log_points;
mod marks;
mod ruler;
mod view;
mod why_not;

pub use view::{Mode, View};

use crate::base::Selection;
use crate::play::Run;
use crate::play::log::{FrameReader, Lanes, Log, SpanId, SpanKind};
use crate::ui::commands::{Queue, RunCommand};
use crate::ui::kit::widgets::{Look, from_left, from_right, icon_button};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::Callback;
use cuelight_runtime::trace::{NOBODY, NoteKind};
use details::Details;
use eframe::egui::{self, Color32, Ui};
use filters::FilterBar;
use lanes::LaneChart;
use list::CallList;
use lucide_icons::Icon;

/// After a change of filter, each frame of the editor indexes this many more events of the log.
const EVENTS_PER_FRAME: usize = 12_000;

#[derive(Default)]
pub struct Timeline {
    pub view: View,
    /// The serial number of the run that is shown.
    run: u64,
    /// The log's events, filtered and sorted into lanes.
    index: Lanes,
    reader: FrameReader,
    filters: FilterBar,
    lanes: LaneChart,
    list: CallList,
    details: Details,
}

/// What the parts of the panel share in one frame.
struct Scope<'a> {
    work: &'a Workspace,
    run: &'a Run,
    log: &'a Log,
    index: &'a Lanes,
    queue: &'a mut Queue,
    view: &'a mut View,
    details: &'a mut Details,
}

impl Scope<'_> {
    /// Shows why an event happened, and selects its entity.
    fn pick(&mut self, pick: SpanId) {
        self.view.frame = Some(self.log.frame_of(pick.event));
        let script = self.details.explain(self.run, pick);
        self.select(self.log.names.entity_of(script));
    }

    fn select(&mut self, entity: u32) {
        if entity != NOBODY {
            self.queue.select(Selection::of(&self.log.id_of(entity)));
        }
    }

    fn rewind_to(&mut self, frame: u32) {
        self.queue.change_run(move |run| run.scrub_to(frame));
    }
}

fn color_of(log: &Log, what: SpanKind) -> Color32 {
    match what {
        SpanKind::Call { callback, .. } if callback.is_per_frame() => theme::MARK_PER_FRAME,
        SpanKind::Call { callback, .. } if callback.is_contact() => theme::MARK_CONTACT,
        SpanKind::Call { callback: Callback::JointBreak, .. } => theme::MARK_CONTACT,
        SpanKind::Call { callback: Callback::Input | Callback::UnhandledInput, .. } => theme::MARK_INPUT,
        SpanKind::Call { callback, .. } if callback.is_pointer() => theme::MARK_INPUT,
        SpanKind::Call { .. } => theme::MARK_LIFECYCLE,
        SpanKind::Step(_) => theme::SUBDUED,
        SpanKind::Task | SpanKind::Handler => theme::MARK_SIGNAL,
        SpanKind::Note(number) => match &log.notes[number as usize].kind {
            NoteKind::Print(_) => theme::MARK_PRINT,
            NoteKind::Problem(problem) if problem.is_error() => theme::ERROR,
            NoteKind::Problem(_) => theme::WARNING,
            NoteKind::Signal { .. } | NoteKind::Clip(_) => theme::MARK_SIGNAL,
            NoteKind::Rule { has_run: false, .. } => theme::MARK_RULE.lerp_to_gamma(theme::FAINT, 0.6),
            NoteKind::Rule { .. } | NoteKind::Action { .. } => theme::MARK_RULE,
            NoteKind::Reload(_) => theme::MARK_RELOAD,
        },
    }
}

impl Timeline {
    /// Asks why an entity's state machine is not in a state.
    pub fn ask_about_state(&mut self, work: &Workspace, entity: cuelight_runtime::schema::Id, state: String) {
        self.details.show_why_not().ask_about_state(work, entity, state);
    }

    /// Whether the index has caught up with the log.
    pub fn is_ready(&self, run: &Run) -> bool {
        self.run == run.serial() && self.index.share_read(run.log()) == 1.0
    }

    /// Forgets the last run, but keeps the mode, the filters and the "Why not?" question.
    fn start_run(&mut self, run: &Run) {
        let Self { view, index, filters, details, .. } = std::mem::take(self);
        *self = Self {
            run: run.serial(),
            view: View { mode: view.mode, ..View::default() },
            index: Lanes::new(index.filter),
            filters,
            details: details.for_next_run(),
            ..Self::default()
        };
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let Some(run) = work.run().filter(|run| !run.log().frames.is_empty()) else {
            let text = "Press Play. Every callback is logged here, with the reason why it fired.";
            return widgets::empty_state(ui, Icon::ChartGantt, text);
        };
        if self.run != run.serial() {
            self.start_run(run);
        }
        self.index.follow(run.log(), EVENTS_PER_FRAME);
        if !self.is_ready(run) {
            ui.ctx().request_repaint();
        }
        self.toolbar(ui, work, run, queue);
        let Self { view, index, reader, lanes, list, details, .. } = self;
        let scope = &mut Scope { work, run, log: run.log(), index, queue, view, details };
        let half_width = ui.available_width() * 0.5;
        egui::Panel::right("details")
            .default_size(310.0)
            .size_range(half_width.min(280.0)..=half_width)
            .frame(egui::Frame::new())
            .show(ui, |ui| details::show(ui, scope));
        egui::CentralPanel::no_frame().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            match scope.view.mode {
                Mode::Lanes => lanes.ui(ui, scope),
                Mode::Frame => flame::show(ui, scope, reader),
                Mode::List => list.ui(ui, scope, reader),
            }
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, run: &Run, queue: &mut Queue) {
        let rect = widgets::toolbar(ui);
        let right = &mut from_right(ui, rect);
        queue.icon_button(right, work, RunCommand::SaveRecording, Look::Plain);
        if rect.width() > 950.0 {
            queue.button(right, work, RunCommand::ReplayWithChanges, Look::Plain);
        } else {
            queue.icon_button(right, work, RunCommand::ReplayWithChanges, Look::Plain);
        }
        widgets::divider(right);
        if icon_button(right, Icon::Maximize, "Show the whole run", Look::Plain).clicked() {
            self.view.show_whole_run();
        }
        for (icon, label, factor) in [(Icon::ZoomIn, "Zoom in", 3.0), (Icon::ZoomOut, "Zoom out", 1.0 / 3.0)] {
            if icon_button(right, icon, label, Look::Plain).clicked() {
                self.view.zoom(run, factor, None);
            }
        }
        let left = &mut from_left(ui, rect.with_max_x(right.cursor().right()));
        for (mode, icon) in [(Mode::Lanes, Icon::ChartGantt), (Mode::Frame, Icon::Flame), (Mode::List, Icon::List)] {
            let label = format!("{mode:?}");
            let look = Look::Toggle(self.view.mode == mode);
            let has_room = rect.width() > 800.0;
            let button = if has_room {
                widgets::button(left, Some(icon), &label, look)
            } else {
                icon_button(left, icon, &label, look)
            };
            if button.clicked() {
                self.view.mode = mode;
            }
        }
        widgets::divider(left);
        let filter = self.filters.ui(left, &self.index);
        if filter != self.index.filter {
            let sources = std::mem::take(&mut self.index.sources);
            self.index = Lanes::new(filter);
            self.index.sources = sources;
            self.lanes = LaneChart::default();
            ui.ctx().request_repaint();
        } else if self.index.share_read(run.log()) < 0.98 {
            left.weak(format!("{:.0}%", self.index.share_read(run.log()) * 100.0));
        }
    }
}
