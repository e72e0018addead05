//! The Timeline panel: lanes for the whole run, a flame chart for one frame, a list, and the reasons for it all.

mod details;
mod flame;
mod lanes;
mod list;
mod ruler;

use super::commands::Command;
use super::picker::{self, Choice, picker};
use super::queue::Queue;
use super::theme;
use super::widgets::{self, Look, from_left, from_right, icon_button};
use crate::document::Selection;
use crate::play::Run;
use crate::timeline::{Filter, FrameReader, Lanes, Log, Pick, What, file_name};
use crate::workspace::Workspace;
use cuelight_runtime::Callback;
use cuelight_runtime::trace::{NOBODY, NoteKind};
use eframe::egui::{self, Color32, Ui};
use lucide_icons::Icon;

/// After a change of filter, each frame of the editor reads this much more of the log.
const EVENTS_A_FRAME: usize = 12_000;
/// Zooming in past this many frames goes on into one of them.
const FEWEST_FRAMES: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Lanes,
    Frame,
    List,
}

#[derive(Default)]
pub struct Timeline {
    pub mode: Mode,
    /// The frames that the lanes show. With none, the whole run.
    pub range: Option<(f64, f64)>,
    /// The frame that the flame chart and the unfolded list show. With none, the playhead's.
    pub frame: Option<u32>,
    /// The run that all of this is about.
    run: u64,
    index: Lanes,
    reader: FrameReader,
    /// As they are typed: the entity and the text.
    typed: [String; 2],
    /// The part of the frame that the flame chart shows, from 0 to 1.
    window: Option<(f32, f32)>,
    is_unfolded: bool,
    tree: lanes::Tree,
    details: details::Details,
}

/// What the parts of the panel work from.
struct Scope<'a> {
    work: &'a Workspace,
    run: &'a Run,
    log: &'a Log,
    queue: &'a mut Queue,
}

fn color_of(log: &Log, what: What) -> Color32 {
    match what {
        What::Call { callback, .. } if callback.is_per_frame() => theme::MARK_PER_FRAME,
        What::Call { callback, .. } if callback.is_contact() => theme::MARK_CONTACT,
        What::Call { callback: Callback::Input | Callback::UnhandledInput, .. } => theme::MARK_INPUT,
        What::Call { callback, .. } if callback.is_pointer() => theme::MARK_INPUT,
        What::Call { .. } => theme::MARK_LIFECYCLE,
        What::Step(_) => theme::SUBDUED,
        What::Task | What::Handler => theme::MARK_SIGNAL,
        What::Note(number) => match &log.notes[number as usize].kind {
            NoteKind::Print(_) => theme::MARK_PRINT,
            NoteKind::Problem(problem) => {
                if problem.is_error() {
                    theme::ERROR
                } else {
                    theme::WARNING
                }
            }
            NoteKind::Signal(_) => theme::MARK_SIGNAL,
            NoteKind::Reload(_) => theme::MARK_RELOAD,
        },
    }
}

impl Timeline {
    /// Whether the index has caught up with the log.
    pub fn is_ready(&self, run: &Run) -> bool {
        self.run == run.serial && self.index.share_read(&run.log) == 1.0
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let Some(run) = work.run.as_ref().filter(|run| !run.log.frames.is_empty()) else {
            return widgets::empty_state(
                ui,
                Icon::ChartGantt,
                "Press Play. Every callback is logged here, with the reason why it fired.",
            );
        };
        if self.run != run.serial {
            let Self { mode, index, typed, details, .. } = std::mem::take(self);
            *self = Self {
                run: run.serial,
                mode,
                typed,
                index: Lanes::new(index.filter),
                details: details.for_next_run(),
                ..Self::default()
            };
        }
        let scope = &mut Scope { work, run, log: &run.log, queue };
        self.index.follow(scope.log, EVENTS_A_FRAME);
        if !self.is_ready(run) {
            ui.ctx().request_repaint();
        }
        self.toolbar(ui, scope);
        let width = ui.available_width();
        let side = egui::Panel::right("details")
            .default_size(310.0)
            .size_range((width * 0.5).min(280.0)..=(width * 0.5))
            .frame(egui::Frame::new());
        side.show(ui, |ui| self.details(ui, scope));
        egui::CentralPanel::no_frame().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            match self.mode {
                Mode::Lanes => self.lanes(ui, scope),
                Mode::Frame => self.flame(ui, scope),
                Mode::List => self.list(ui, scope),
            }
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, scope: &mut Scope) {
        let rect = widgets::toolbar(ui);
        let right = &mut from_right(ui, rect);
        scope.queue.icon_button(right, scope.work, Command::SaveRecording, Look::Plain);
        let button = if rect.width() > 950.0 { Queue::button } else { Queue::icon_button };
        button(scope.queue, right, scope.work, Command::ReplayWithChanges, Look::Plain);
        widgets::divider(right);
        if icon_button(right, Icon::Maximize, "Show the whole run", Look::Plain).clicked() {
            (self.mode, self.range, self.frame) = (Mode::Lanes, None, None);
        }
        for (icon, label, factor) in [(Icon::ZoomIn, "Zoom in", 3.0), (Icon::ZoomOut, "Zoom out", 1.0 / 3.0)] {
            if icon_button(right, icon, label, Look::Plain).clicked() {
                self.zoom(scope, factor, None);
            }
        }
        let bar = &mut from_left(ui, rect.with_max_x(right.cursor().right()));
        for (mode, icon) in [(Mode::Lanes, Icon::ChartGantt), (Mode::Frame, Icon::Flame), (Mode::List, Icon::List)] {
            if widgets::button(bar, Some(icon), &format!("{mode:?}"), Look::Toggle(self.mode == mode)).clicked() {
                self.mode = mode;
            }
        }
        widgets::divider(bar);
        self.filters(bar, scope.log);
    }

    fn filters(&mut self, ui: &mut Ui, log: &Log) {
        let (mut filter, width) = (self.index.filter.clone(), ((ui.available_width() - 90.0) / 4.0).clamp(50.0, 150.0));
        widgets::search_box(ui, &mut self.typed[0], Icon::Box, "Entity", width);
        let scripts = self.index.sources.iter().map(|path| Choice::new(Some(path.to_string()), &**path));
        let scripts = || [Choice::new(None, "All scripts")].into_iter().chain(scripts);
        picker(ui, "All scripts", filter.script.as_deref().map(file_name), width, scripts)
            .into_iter()
            .for_each(|it| filter.script = it);
        let callbacks = || [Choice::new(None, "All callbacks")].into_iter().chain(picker::callbacks());
        picker(ui, "All callbacks", filter.callback.map(Callback::name), width, callbacks)
            .into_iter()
            .for_each(|it| filter.callback = it);
        widgets::search_box(ui, &mut self.typed[1], Icon::Search, "Text", width);
        if filter != Filter::default() && icon_button(ui, Icon::FunnelX, "Clear the filters", Look::Plain).clicked() {
            (filter, self.typed) = Default::default();
        }
        [filter.entity, filter.text] = self.typed.each_ref().map(|text| text.trim().to_lowercase());
        if filter != self.index.filter {
            let sources = std::mem::take(&mut self.index.sources);
            (self.index, self.tree) = (Lanes::new(filter), lanes::Tree::default());
            self.index.sources = sources;
            ui.ctx().request_repaint();
        } else if self.index.share_read(log) < 0.98 {
            ui.weak(format!("{:.0}%", self.index.share_read(log) * 100.0));
        }
    }

    fn shown_frame(&self, scope: &Scope) -> u32 {
        let last = scope.log.frames.len() as u32 - 1;
        self.frame.unwrap_or(scope.run.shown_frame()).min(last)
    }

    fn visible_range(&self, log: &Log) -> (f64, f64) {
        let frames = (log.frames.len() as f64).max(FEWEST_FRAMES);
        self.range.unwrap_or((-frames * 0.012, frames * 1.012))
    }

    fn enter_frame(&mut self, frame: u32) {
        (self.mode, self.frame, self.window) = (Mode::Frame, Some(frame), None);
    }

    /// `anchor` is the part of the way across that stays in place. With none, the view centres on the chosen frame.
    fn zoom(&mut self, scope: &Scope, factor: f64, anchor: Option<f64>) {
        let middle = f64::from(self.shown_frame(scope)) + 0.5;
        if self.mode == Mode::Frame {
            let (from, to) = self.window.unwrap_or((0.0, 1.0));
            let (anchor, span) = (anchor.unwrap_or(0.5) as f32, ((to - from) / factor as f32).clamp(2e-5, 1.0));
            let start = (from + (to - from - span) * anchor).clamp(0.0, 1.0 - span);
            if self.window.is_none() && factor < 1.0 {
                (self.mode, self.range) = (Mode::Lanes, Some((middle - FEWEST_FRAMES, middle + FEWEST_FRAMES)));
            }
            self.window = (span < 1.0).then_some((start, start + span));
            return;
        }
        let ((from, to), frames) = (self.visible_range(scope.log), scope.log.frames.len() as f64);
        let (fixed, span) = (anchor.map_or(middle, |anchor| from + (to - from) * anchor), (to - from) / factor);
        self.mode = Mode::Lanes;
        if span < FEWEST_FRAMES && factor > 1.0 {
            return self.enter_frame(fixed.clamp(0.0, frames - 1.0) as u32);
        }
        let start = (fixed - span * anchor.unwrap_or(0.5)).clamp(-span * 0.02, (frames - span * 0.98).max(0.0));
        self.range = (span < frames).then_some((start, start + span));
    }

    /// Shows why something happened, and selects its entity.
    fn pick(&mut self, scope: &mut Scope, pick: Pick) {
        self.frame = Some(scope.log.frame_of(pick.event));
        let script = self.details.explain(scope, pick);
        select(scope, scope.log.names.entity_of(script));
    }
}

fn select(scope: &mut Scope, entity: u32) {
    if entity != NOBODY {
        scope.queue.select(Selection::of(&scope.log.id_of(entity)));
    }
}
