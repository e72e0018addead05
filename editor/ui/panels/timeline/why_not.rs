//! Asks why an entity did not get a callback, and shows the answer.

use super::Scope;
use crate::documents::scene::animator_of;
use crate::play::log::Log;
use crate::ui::kit::form::labelled_row;
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::widgets::{from_left, link, padded};
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::topic::Topic;
use crate::workspace::Workspace;
use cuelight_runtime::Callback;
use cuelight_runtime::engine::why::{Question, Reason, Subject};
use cuelight_runtime::schema::Id;
use cuelight_runtime::systems::animation::machines_of;
use cuelight_runtime::world::World;
use eframe::egui::Ui;
use lucide_icons::Icon;

/// The question as the user has filled it in. Entities are named by id, so that it carries over to the next run.
#[derive(Default)]
pub(super) struct WhyNot {
    entity: Option<Id>,
    topic: Option<Topic>,
    /// A state of the entity's state machine, which is asked about in place of the topic.
    state: Option<String>,
    /// For a contact: the entity that was expected to touch `entity`.
    other: Option<Id>,
    /// The primary selection when this page was last shown.
    last_selected: Option<Id>,
    /// The entity that was last selected by a link in an answer.
    followed_link: Option<Id>,
    /// The question that was last sent to the workspace.
    asked: Option<Question>,
}

/// An entity's serial number in the run. After a scene has been reloaded several entities have had one id, and the one
/// that exists in the shown frame is preferred.
fn serial_of(work: &Workspace, log: &Log, id: Option<&Id>) -> Option<u32> {
    let id = id?;
    work.mirror().and_then(|mirror| mirror.serial_of(id)).or_else(|| log.entity_with(id))
}

/// All the entities that the run has had, the destroyed ones too.
fn entities(log: &Log) -> impl Iterator<Item = Choice<Option<Id>>> {
    (0..log.names.entity_count())
        .filter(|&serial| log.names.is_entity(serial))
        .map(|serial| Choice::new(Some(log.id_of(serial)), log.names.path(serial)))
}

/// The names of the states of an entity's state machines.
fn states_of(work: &Workspace, world: &World, entity: Option<&Id>) -> Vec<String> {
    let animator = entity.and_then(|id| animator_of(world, world.by_id(id)?));
    let machines = animator.map(|(_, animator)| machines_of(work.assets(), animator)).unwrap_or_default();
    machines.iter().flat_map(|file| &file.machine.states).map(|state| state.name.clone()).collect()
}

fn state_label(name: &str) -> String {
    format!("State {name}")
}

fn picker_row<T, I: Iterator<Item = Choice<T>>>(
    ui: &mut Ui,
    label: &str,
    placeholder: &str,
    current: Option<&str>,
    choices: impl FnOnce() -> I,
) -> Option<T> {
    let (_, rect) = labelled_row(ui, label, label, 0);
    let rect = rect.with_max_x(rect.right() + 16.0);
    picker(&mut from_left(ui, rect), placeholder, current, rect.width(), choices)
}

impl WhyNot {
    pub fn ask_again(&mut self) {
        self.asked = None;
    }

    pub fn ask_about_state(&mut self, work: &Workspace, entity: Id, state: String) {
        self.last_selected = work.selection().primary().cloned();
        self.entity = Some(entity);
        self.state = Some(state);
        self.asked = None;
    }

    /// Asks about a newly selected entity, unless the question or its answer is what named it.
    fn follow_selection(&mut self, selected: Option<&Id>) {
        if selected == self.last_selected.as_ref() {
            return;
        }
        self.last_selected = selected.cloned();
        if selected.is_some() && selected != self.other.as_ref() && selected != self.followed_link.as_ref() {
            self.entity = selected.cloned();
            self.topic.take_if(|topic| matches!(topic, Topic::Rule(_)));
            self.state = None;
        }
    }

    fn form(&mut self, ui: &mut Ui, work: &Workspace, log: &Log) {
        let name_of = |id: &Option<Id>| {
            let serial = serial_of(work, log, id.as_ref())?;
            (serial < log.names.entity_count()).then(|| log.names.name(serial))
        };
        ui.add_space(4.0);
        if let Some(chosen) = picker_row(ui, "Entity", "Choose an entity", name_of(&self.entity), || entities(log)) {
            self.entity = chosen;
            self.state = None;
        }
        // An entity that has been destroyed still has its rules in the scene's document.
        let is_shown = self.entity.as_ref().is_some_and(|id| work.world().by_id(id).is_some());
        let world = if is_shown { work.world() } else { work.scene().world() };
        let topics = || Topic::choices(world, self.entity.as_ref());
        let first_rule = topics().next().and_then(|choice| choice.value).filter(|it| matches!(it, Topic::Rule(_)));
        let label = self.state.as_deref().map(state_label).or(self.topic.or(first_rule).map(Topic::label));
        let choices = || {
            let state = |name: String| Choice::new((None, Some(name.clone())), state_label(&name)).icon(Icon::Workflow);
            let states = states_of(work, world, self.entity.as_ref()).into_iter().map(state);
            states.chain(topics().map(|choice| choice.map(|topic| (topic, None))))
        };
        let chosen = picker_row(ui, "Callback", "Choose a callback", label.as_deref(), choices);
        if let Some((topic, state)) = chosen {
            self.topic = topic;
            self.state = state;
        }
        self.topic = self.topic.or(first_rule).filter(|_| self.state.is_none());
        let others = || [Choice::new(None, "Anything")].into_iter().chain(entities(log));
        if matches!(self.topic, Some(Topic::Callback(callback)) if callback.is_contact())
            && let Some(chosen) = picker_row(ui, "With", "Anything", name_of(&self.other), others)
        {
            self.other = chosen;
        }
    }

    /// `None` until an entity and a callback have been chosen.
    fn question(&self, work: &Workspace, log: &Log) -> Option<Question> {
        let subject = |id: &Option<Id>| serial_of(work, log, id.as_ref()).map(Subject::Serial);
        let (callback, rule) = match self.topic {
            _ if self.state.is_some() => (Callback::Start, None),
            Some(Topic::Callback(callback)) => (callback, None),
            Some(Topic::Rule(index)) => (Callback::Start, Some(index)),
            None => return None,
        };
        let other = if callback.is_contact() { subject(&self.other) } else { None };
        Some(Question { entity: subject(&self.entity)?, callback, other, rule, state: self.state.clone() })
    }
}

pub(super) fn show(ui: &mut Ui, scope: &mut Scope) {
    let Scope { work, log, .. } = *scope;
    let why_not = &mut scope.details.why_not;
    why_not.follow_selection(work.selection().primary());
    why_not.form(ui, work, log);
    let Some(question) = why_not.question(work, log) else {
        let text = "Choose an entity and the callback, the rule or the state that you expected.";
        return widgets::callout(ui, Icon::Info, theme::SUBDUED, text);
    };
    if why_not.asked.as_ref() != Some(&question) {
        why_not.asked = Some(question.clone());
        scope.queue.later(|work| work.session_mut().ask(question));
    }
    if let Some(obstacles) = work.session().why_not().obstacles() {
        let found = if obstacles.is_empty() { "No obstacle has been found" } else { "This stands in the way" };
        return padded(ui, |ui| {
            show_reasons(ui, scope, obstacles);
            widgets::subdued(
                ui,
                format!("{found} in frame {}. Looking through the earlier frames…", scope.run.shown_frame()),
            );
        });
    }
    ui.add_enabled_ui(!work.session().why_not().is_answering(), |ui| padded(ui, |ui| show_answer(ui, scope)));
}

fn show_answer(ui: &mut Ui, scope: &mut Scope) {
    let answer = match &scope.work.session().why_not().answer() {
        Some(Ok(answer)) => answer,
        Some(Err(error)) => return widgets::prose(ui, error.message(), theme::body(), theme::WARNING),
        None => return,
    };
    show_reasons(ui, scope, &answer.reasons);
    widgets::prose(ui, &answer.headline, theme::body(), if answer.fired { theme::PLAYING } else { theme::SUBDUED });
}

fn show_reasons(ui: &mut Ui, scope: &mut Scope, reasons: &[Reason]) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for reason in reasons {
        widgets::prose(ui, &reason.cause, theme::bold(12.0), theme::WARNING);
        widgets::prose(ui, &reason.remedy, theme::body(), theme::TEXT);
        ui.horizontal_wrapped(|ui| {
            for &culprit in &reason.culprits {
                if link(ui, &format!("Select {}", scope.log.names.name(culprit))).clicked() {
                    scope.details.why_not.followed_link = Some(scope.log.id_of(culprit));
                    scope.select(culprit);
                }
            }
            if let Some(frame) = reason.frame
                && link(ui, &format!("Rewind to frame {frame}")).clicked()
            {
                scope.rewind_to(frame);
            }
        });
    }
}
