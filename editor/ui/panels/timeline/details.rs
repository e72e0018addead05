//! The side of the Timeline, which answers "Why?" for the picked event, or else "Why not?".

use super::why_not::{self, WhyNot};
use super::{Scope, color_of};
use crate::documents::script::line_defining;
use crate::play::Run;
use crate::play::log::{Explanation, SpanId, SpanKind};
use crate::ui::commands::FileCommand;
use crate::ui::kit::format::duration_text;
use crate::ui::kit::theme::ROW;
use crate::ui::kit::widgets::{Look, from_left, from_right, icon_button, link, padded};
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::breakpoints::{on_call, on_rule};
use cuelight_runtime::components::ComponentInfo;
use cuelight_runtime::trace::{NOBODY, NoteKind};
use eframe::egui::{Label, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Why,
    WhyNot,
}

#[derive(Default)]
pub(super) struct Details {
    page: Page,
    /// Why the picked event happened.
    explanation: Option<Explanation>,
    pub why_not: WhyNot,
}

impl Details {
    pub fn for_next_run(mut self) -> Self {
        self.explanation = None;
        self.why_not.ask_again();
        self
    }

    pub fn show_why_not(&mut self) -> &mut WhyNot {
        self.page = Page::WhyNot;
        &mut self.why_not
    }

    pub fn picked(&self) -> Option<SpanId> {
        Some(self.explanation.as_ref()?.span.id)
    }

    /// Shows why an event happened. Returns the script that the event belongs to.
    pub fn explain(&mut self, run: &Run, pick: SpanId) -> u32 {
        let physics_dt = 1.0 / f64::from(run.tape().project().settings.physics.steps_per_second);
        self.explanation = Explanation::of(run.log(), pick, physics_dt);
        self.page = Page::Why;
        self.explanation.as_ref().map_or(NOBODY, |explanation| explanation.span.script)
    }
}

pub(super) fn show(ui: &mut Ui, scope: &mut Scope) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), ROW));
    ui.painter().rect_filled(header, 0, theme::BAR);
    let controls = header.shrink2(vec2(6.0, 2.0));
    let tabs = &mut from_left(ui, controls);
    for (label, page) in [("Why?", Page::Why), ("Why not?", Page::WhyNot)] {
        if widgets::button(tabs, None, label, Look::Toggle(scope.details.page == page)).clicked() {
            scope.details.page = page;
        }
    }
    let area = ScrollArea::vertical().id_salt("details").auto_shrink(false).min_scrolled_height(0.0);
    if scope.details.page == Page::WhyNot {
        let label = format!("Answer for frame {}", scope.run.shown_frame());
        if icon_button(&mut from_right(ui, controls), Icon::RefreshCw, &label, Look::Plain).clicked() {
            scope.details.why_not.ask_again();
        }
        area.show(ui, |ui| why_not::show(ui, scope));
    } else if let Some(explanation) = scope.details.explanation.clone() {
        actions(&mut from_right(ui, controls), scope, &explanation);
        area.show(ui, |ui| padded(ui, |ui| why(ui, scope, &explanation)));
    } else {
        let text = "Click a mark, a call or a row to see its arguments and what caused it.";
        area.show(ui, |ui| widgets::empty_state(ui, Icon::MousePointerClick, text));
    }
}

fn actions(ui: &mut Ui, scope: &mut Scope, explanation: &Explanation) {
    let log = scope.log;
    let span = &explanation.span;
    if icon_button(ui, Icon::Copy, "Copy as one line", Look::Plain).clicked() {
        ui.ctx().copy_text(explanation.sentence());
    }
    let entity = log.names.entity_of(span.script);
    let owner = || Some((log.id_of(entity), log.names.name(entity)));
    let breakpoint = match span.kind {
        SpanKind::Call { callback, .. } => Some(("Break on this callback", on_call(Some(callback), owner()))),
        SpanKind::Note(number) if let NoteKind::Rule { rule, .. } = log.notes[number as usize].kind => {
            Some(("Break on this rule", on_rule((rule != NOBODY).then_some(rule as usize), owner())))
        }
        _ => None,
    };
    if let Some((label, added)) = breakpoint
        && icon_button(ui, Icon::OctagonPause, label, Look::Plain).clicked()
    {
        scope.queue.later(|work| {
            work.notices_mut().tell(format!("The game will pause before {}", added.label));
            work.session_mut().debug_settings_mut().breakpoints.push(added);
        });
    }
    let has_file = ComponentInfo::find(log.names.source_of(span.script)).is_none();
    if span.script != NOBODY
        && has_file
        && icon_button(ui, Icon::FileCode, "Go to this event's source", Look::Plain).clicked()
    {
        scope.queue.push(open_source(scope, explanation));
    }
    if let Some(target) = log.target_of(span)
        && explanation.frame <= scope.run.frame()
        && icon_button(ui, Icon::Bug, "Debug this event at its line", Look::Plain).clicked()
    {
        scope.queue.change_run(move |run| run.travel_to(target));
    }
    if icon_button(ui, Icon::Flame, "Show this event's frame", Look::Plain).clicked() {
        scope.view.enter_frame(explanation.frame);
    }
    if icon_button(ui, Icon::Rewind, "Rewind to this event's frame", Look::Plain).clicked() {
        scope.rewind_to(explanation.frame);
    }
}

/// The command that opens an event's script, at its callback or at the line of its error.
fn open_source(scope: &Scope, explanation: &Explanation) -> FileCommand {
    let file = scope.log.names.source_of(explanation.span.script);
    match explanation.span.kind {
        SpanKind::Call { callback, .. } => {
            let text = scope.work.project().files.read_text(file).ok();
            FileCommand::OpenSource(file.into(), text.and_then(|text| line_defining(&text, callback.name())))
        }
        SpanKind::Note(number) if let NoteKind::Problem(problem) = &scope.log.notes[number as usize].kind => {
            FileCommand::OpenSource(problem.file.clone(), problem.line)
        }
        _ => FileCommand::OpenSource(file.into(), None),
    }
}

/// An event's title, the chain of its causes, and a table of facts.
fn why(ui: &mut Ui, scope: &mut Scope, explanation: &Explanation) {
    let what = explanation.span.kind;
    ui.add_space(2.0);
    let title = RichText::new(&explanation.title).font(theme::bold(13.0)).color(color_of(scope.log, what));
    ui.add(Label::new(title).wrap());
    for cause in &explanation.chain {
        if let Some(because) = &cause.because {
            if let Some((file, line)) = &cause.site {
                if link(ui, because).clicked() {
                    scope.queue.push(FileCommand::OpenSource(file.clone(), Some(*line)));
                }
            } else {
                ui.add(Label::new(because).wrap());
            }
        }
        if let Some((caller, pick)) = &cause.within
            && link(ui, caller).clicked()
        {
            scope.pick(*pick);
        }
    }
    ui.separator();
    ui.spacing_mut().item_spacing.y = 3.0;
    for (name, value) in &explanation.facts {
        fact_row(ui, name, value);
    }
    if let SpanKind::Call { seq, .. } = what
        && let Some(time) = scope.run.profile().time_of(seq)
    {
        fact_row(ui, "Took", &duration_text(time));
    }
}

fn fact_row(ui: &mut Ui, name: &str, value: &str) {
    ui.horizontal_top(|ui| {
        let (_, rect) = ui.allocate_space(vec2(58.0, 15.0));
        widgets::paint_text(ui, rect, name, theme::body(), theme::SUBDUED);
        ui.add(Label::new(value).wrap().selectable(true));
    });
}
