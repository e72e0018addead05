//! The side of the Timeline that answers "Why?" and "Why not?".

use super::{Scope, Timeline, color_of, select};
use crate::scripts::line_defining;
use crate::timeline::{Explanation, Log, Pick, What};
use crate::ui::commands::Command;
use crate::ui::picker::{self, Choice, picker};
use crate::ui::profile::duration_text;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, Look, from_left, from_right, icon_button, padded};
use crate::ui::{breakpoints, form};
use cuelight_runtime::Callback;
use cuelight_runtime::game::why::{Question, Subject};
use cuelight_runtime::schema::Id;
use cuelight_runtime::trace::{NOBODY, NoteKind};
use eframe::egui::{Label, RichText, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;

#[derive(Default)]
pub(super) struct Details {
    is_asking: bool,
    explanation: Option<Explanation>,
    /// By id, so that the question outlasts its run.
    entity: Option<Id>,
    /// The selection that `entity` has followed.
    selected: Option<Id>,
    /// Selecting what an answer names does not change the question.
    followed_link: Option<Id>,
    callback: Option<Callback>,
    other: Option<Id>,
    /// The question that was asked last.
    asked: Option<Question>,
}

impl Details {
    pub fn for_next_run(self) -> Self {
        Self { explanation: None, asked: None, ..self }
    }

    pub fn picked(&self) -> Option<Pick> {
        Some(self.explanation.as_ref()?.span.pick)
    }

    /// Returns the script that it is about.
    pub fn explain(&mut self, scope: &Scope, pick: Pick) -> u32 {
        let physics_dt = 1.0 / f64::from(scope.run.project.settings.physics.steps_per_second);
        (self.explanation, self.is_asking) = (Explanation::of(scope.log, pick, physics_dt), false);
        self.explanation.as_ref().map_or(NOBODY, |it| it.span.script)
    }
}

/// All that the run has had, the destroyed ones too.
fn entities(log: &Log) -> impl Iterator<Item = Choice<Option<Id>>> {
    (0..log.names.entity_count())
        .filter(|&it| log.names.is_entity(it))
        .map(|it| Choice::new(Some(log.id_of(it)), log.names.path(it)))
}

fn source_of(scope: &Scope, it: &Explanation) -> Command {
    let file = scope.log.names.source_of(it.span.script);
    let line = match it.span.what {
        What::Call { callback, .. } => {
            scope.work.project.files.read_text(file).ok().and_then(|text| line_defining(&text, callback.name()))
        }
        What::Note(number) if let NoteKind::Problem(problem) = &scope.log.notes[number as usize].kind => {
            return Command::OpenSource(problem.file.clone(), problem.line);
        }
        _ => None,
    };
    Command::OpenSource(file.into(), line)
}

fn link(ui: &mut Ui, text: &str) -> bool {
    let label = Label::new(RichText::new(text).color(theme::ACCENT_TEXT)).wrap().sense(Sense::click());
    ui.add(label).on_hover_cursor(eframe::egui::CursorIcon::PointingHand).clicked()
}

impl Timeline {
    pub(super) fn details(&mut self, ui: &mut Ui, scope: &mut Scope) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, head) = ui.allocate_space(vec2(ui.available_width(), ROW));
        ui.painter().rect_filled(head, 0, theme::BAR);
        let bar = &mut from_left(ui, head.shrink2(vec2(6.0, 2.0)));
        for (label, is_asking) in [("Why?", false), ("Why not?", true)] {
            if widgets::button(bar, None, label, Look::Toggle(self.details.is_asking == is_asking)).clicked() {
                self.details.is_asking = is_asking;
            }
        }
        if self.details.is_asking {
            let label = format!("Answer for frame {}", scope.run.shown_frame());
            let again =
                icon_button(&mut from_right(ui, head.shrink2(vec2(6.0, 2.0))), Icon::RefreshCw, &label, Look::Plain);
            self.details.asked.take_if(|_| again.clicked());
        }
        let explanation = self.details.explanation.clone().filter(|_| !self.details.is_asking);
        explanation.iter().for_each(|it| self.actions(&mut from_right(ui, head.shrink2(vec2(6.0, 2.0))), scope, it));
        ScrollArea::vertical().id_salt("details").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            match &explanation {
                Some(explanation) => padded(ui, |ui| self.why(ui, scope, explanation)),
                None if self.details.is_asking => self.why_not(ui, scope),
                None => widgets::empty_state(
                    ui,
                    Icon::MousePointerClick,
                    "Click a mark, a call or a row to see its arguments and what caused it.",
                ),
            }
        });
    }

    fn actions(&mut self, ui: &mut Ui, scope: &mut Scope, it: &Explanation) {
        let (frame, entity) = (it.frame, scope.log.names.entity_of(it.span.script));
        if icon_button(ui, Icon::Copy, "Copy as one line", Look::Plain).clicked() {
            ui.ctx().copy_text(it.sentence());
        }
        if let What::Call { callback, .. } = it.span.what
            && icon_button(ui, Icon::OctagonPause, "Break on this callback", Look::Plain).clicked()
        {
            let added =
                breakpoints::on_call(Some(callback), Some((scope.log.id_of(entity), scope.log.names.name(entity))));
            scope.queue.later(|work| {
                work.tell(format!("The game will pause before {}", added.label));
                work.wishes.breakpoints.push(added);
            });
        }
        if it.span.script != NOBODY && icon_button(ui, Icon::FileCode, "Go to its source", Look::Plain).clicked() {
            scope.queue.commands.push(source_of(scope, it));
        }
        if icon_button(ui, Icon::Flame, "Show its frame", Look::Plain).clicked() {
            self.enter_frame(frame);
        }
        if icon_button(ui, Icon::Rewind, "Rewind to its frame", Look::Plain).clicked() {
            scope.queue.later(move |work| work.run.iter_mut().for_each(|run| run.scrub_to(frame)));
        }
    }

    fn why(&mut self, ui: &mut Ui, scope: &mut Scope, it: &Explanation) {
        ui.add_space(2.0);
        ui.add(
            Label::new(RichText::new(&it.title).font(theme::bold(13.0)).color(color_of(scope.log, it.span.what)))
                .wrap(),
        );
        for step in &it.chain {
            match (&step.because, &step.site) {
                (Some(because), Some((file, line))) => scope
                    .queue
                    .commands
                    .extend(link(ui, because).then(|| Command::OpenSource(file.clone(), Some(*line)))),
                (because, _) => because.iter().for_each(|because| _ = ui.add(Label::new(because).wrap())),
            }
            if let Some((_, pick)) = step.within.as_ref().filter(|(text, _)| link(ui, text)) {
                self.pick(scope, *pick);
            }
        }
        ui.separator();
        let timed = if let What::Call { seq, .. } = it.span.what { scope.run.profile.time_of(seq) } else { None };
        ui.spacing_mut().item_spacing.y = 3.0;
        for (name, value) in it.facts.iter().cloned().chain(timed.map(|time| ("Took", duration_text(time)))) {
            ui.horizontal_top(|ui| {
                let (_, rect) = ui.allocate_space(vec2(58.0, 15.0));
                widgets::paint_text(ui, rect, name, theme::body(), theme::SUBDUED);
                ui.add(Label::new(value).wrap().selectable(true));
            });
        }
    }

    fn why_not(&mut self, ui: &mut Ui, scope: &mut Scope) {
        let (log, details, selected) = (scope.log, &mut self.details, scope.work.selection().primary().cloned());
        if std::mem::replace(&mut details.selected, selected.clone()) != selected
            && selected != details.other
            && selected != details.followed_link
        {
            details.entity = selected.or(details.entity.take());
        }
        // After a scene has been reloaded, several entities have had one id.
        let serial = |id: &Option<Id>| {
            scope.work.mirror().and_then(|it| it.serial_of(id.as_ref()?)).or_else(|| log.entity_with(id.as_ref()?))
        };
        let name =
            |id: &Option<Id>| serial(id).filter(|&it| it < log.names.entity_count()).map(|it| log.names.name(it));
        let row = |ui: &mut Ui, label: &str| {
            let (_, rect) = form::labelled_row(ui, label, label, 0);
            (from_left(ui, rect.with_max_x(rect.right() + 16.0)), rect.width() + 16.0)
        };
        ui.add_space(4.0);
        let (mut cell, width) = row(ui, "Entity");
        picker(&mut cell, "Choose an entity", name(&details.entity), width, || entities(log))
            .into_iter()
            .for_each(|it| details.entity = it);
        let chosen = picker(
            &mut row(ui, "Callback").0,
            "Choose a callback",
            details.callback.map(Callback::name),
            width,
            picker::callbacks,
        );
        details.callback = chosen.unwrap_or(details.callback);
        if details.callback.is_some_and(Callback::is_contact) {
            let all = || [Choice::new(None, "Anything")].into_iter().chain(entities(log));
            picker(&mut row(ui, "With").0, "Anything", name(&details.other), width, all)
                .into_iter()
                .for_each(|it| details.other = it);
        }
        let Some((entity, callback)) = serial(&details.entity).zip(details.callback) else {
            return widgets::callout(
                ui,
                Icon::Info,
                theme::SUBDUED,
                "Choose an entity and the callback that you expected it to get.",
            );
        };
        let other = serial(&details.other).filter(|_| callback.is_contact()).map(Subject::Serial);
        let question = Question { entity: Subject::Serial(entity), callback, other };
        if details.asked.replace(question.clone()).as_ref() != Some(&question) {
            scope.queue.later(|work| work.ask(question));
        }
        let culprit =
            ui.add_enabled_ui(scope.work.inquiry.job.is_none(), |ui| padded(ui, |ui| answer(ui, scope))).inner;
        if let Some(culprit) = culprit {
            details.followed_link = Some(log.id_of(culprit));
            select(scope, culprit);
        }
    }
}

/// Gives the entity whose link was clicked.
fn answer(ui: &mut Ui, scope: &mut Scope) -> Option<u32> {
    let answer = scope
        .work
        .inquiry
        .answer
        .as_ref()?
        .as_ref()
        .inspect_err(|error| widgets::prose(ui, error, theme::body(), theme::WARNING))
        .ok()?;
    let mut chosen = None;
    ui.spacing_mut().item_spacing.y = 3.0;
    for reason in &answer.reasons {
        widgets::prose(ui, &reason.cause, theme::bold(12.0), theme::WARNING);
        widgets::prose(ui, &reason.remedy, theme::body(), theme::TEXT);
        ui.horizontal_wrapped(|ui| {
            let named = reason.culprits.iter().filter(|&&it| link(ui, &format!("Select {}", scope.log.names.name(it))));
            chosen = named.last().copied().or(chosen);
            if let Some(frame) = reason.frame.filter(|frame| link(ui, &format!("Rewind to frame {frame}"))) {
                scope.queue.later(move |work| work.run.iter_mut().for_each(|run| run.scrub_to(frame)));
            }
        });
    }
    widgets::prose(ui, &answer.headline, theme::body(), if answer.fired { theme::PLAYING } else { theme::SUBDUED });
    chosen
}
