//! The fields of the selected state or parameter, or of the machine if nothing is selected.

use super::parameters::icon_of;
use super::{Scope, blend, remove, state_meant, transition};
use crate::documents::machine::MachineEdits;
use crate::ui::commands::RunCommand;
use crate::ui::kit::form::labelled_row;
use crate::ui::kit::picker::{Choice, picker, popup};
use crate::ui::kit::theme::{self, PADDING, ROW};
use crate::ui::kit::widgets::{self, Look, from_left, from_right};
use crate::ui::shared::forms::{edit_field, project_form};
use crate::workspace::Workspace;
use cuelight_runtime::assets::machine::{BlendPoint, Item};
use cuelight_runtime::schema::{Field, Record};
use eframe::egui::{ScrollArea, Ui, vec2};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, scope: &mut Scope) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (icon, title) = match scope.selected {
        Some(Item::State(index)) => (Icon::Film, scope.machine.states[index].name.clone()),
        Some(Item::Transition(index)) => (Icon::MoveRight, scope.machine.transitions[index].title()),
        Some(Item::Parameter(index)) => {
            let parameter = &scope.machine.parameters[index];
            (icon_of(parameter), parameter.name.clone())
        }
        Some(Item::Start) | None => (Icon::Workflow, "State machine".to_owned()),
    };
    heading(ui, scope, icon, &title);
    let area =
        ScrollArea::vertical().id_salt(format!("{:?}", scope.selected)).auto_shrink(false).min_scrolled_height(0.0);
    area.show(ui, |ui| {
        ui.add_space(4.0);
        if let Some(error) = scope.fault_of(scope.selected.unwrap_or(Item::Start)) {
            widgets::callout(ui, Icon::TriangleAlert, theme::WARNING, error.message());
        }
        match scope.selected {
            Some(Item::State(index)) => state(ui, scope, index),
            Some(Item::Transition(index)) => transition::show(ui, scope, index),
            Some(Item::Parameter(index)) => parameter(ui, scope, index),
            Some(Item::Start) | None => machine(ui, scope),
        }
    });
}

fn heading(ui: &mut Ui, scope: &mut Scope, icon: Icon, title: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    ui.painter().rect_filled(rect, 0, theme::BAR);
    let buttons = &mut from_right(ui, rect.shrink(2.0));
    if let Some(item) = scope.selected
        && widgets::icon_button(buttons, Icon::Trash, &format!("Delete {title}"), Look::Plain).clicked()
    {
        scope.label = remove(&mut scope.machine, item);
        scope.selected = None;
    }
    let state = scope.selected.and_then(|item| state_meant(&scope.machine, item));
    if let Some(state) = state
        && scope.owner.is_some()
        && scope.work.run().is_some()
    {
        let button =
            widgets::button(buttons, None, "Why not?", Look::Link).accessible_name(format!("Why not {state}?"));
        if button.on_hover_text(format!("Asks the timeline what keeps the machine out of {state}")).clicked() {
            scope.queue.push(RunCommand::WhyNotState);
        }
    }
    widgets::paint_icon(ui, rect.left_center() + vec2(PADDING + 7.0, 0.0), icon, theme::TEXT);
    let text = rect.with_min_x(rect.left() + PADDING + 21.0).with_max_x(buttons.min_rect().left());
    widgets::paint_text(ui, text, title, theme::bold(12.0), theme::STRONG);
}

/// The usual rows for some of a record's fields.
pub(super) fn rows(ui: &mut Ui, work: &Workspace, owner: &str, record: &mut dyn Record, names: &[&str]) {
    for name in names {
        if let Ok(field) = Field::find(record.fields(), name) {
            edit_field(ui, &project_form(work, owner), record, field);
        }
    }
}

/// A row in which a name is chosen. `none` is what an empty name is called, if it may be chosen.
pub(super) fn name_row(
    ui: &mut Ui,
    (owner, label): (&str, &str),
    current: &str,
    none: Option<&str>,
    names: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let name = format!("{owner} {label}");
    let (_, rect) = labelled_row(ui, label, &name, 0);
    let shown = if current.is_empty() { none.unwrap_or("Choose one") } else { current };
    let choices = || {
        let named = names().into_iter().map(|name| Choice::new(name.clone(), name));
        none.map(|none| Choice::new(String::new(), none)).into_iter().chain(named)
    };
    picker(&mut from_left(ui, rect), &name, Some(shown), rect.width(), choices)
}

fn typed_name(ui: &mut Ui, owner: &str, label: &str, current: &str) -> Option<String> {
    let name = format!("{owner} {label}");
    let (_, rect) = labelled_row(ui, label, &name, 0);
    let typed = widgets::text_field(&mut from_left(ui, rect), current, &name, "", rect.width()).committed;
    typed.map(|typed| typed.trim().to_owned())
}

/// A row in which a clip is chosen, or typed if no entity tells which clips there are.
pub(super) fn clip_row(ui: &mut Ui, scope: &Scope, owner: &str, current: &str, none: Option<&str>) -> Option<String> {
    match scope.clips {
        Some(_) => name_row(ui, (owner, "Clip"), current, none, || scope.clip_names()),
        None => typed_name(ui, owner, "Clip", current),
    }
}

/// A row for buttons.
pub(super) fn button_row(ui: &mut Ui) -> Ui {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW + 4.0));
    from_left(ui, row.shrink2(vec2(PADDING - 4.0, 3.0)))
}

pub(super) fn state_names(scope: &Scope) -> Vec<String> {
    scope.machine.states.iter().map(|state| state.name.clone()).collect()
}

fn machine(ui: &mut Ui, scope: &mut Scope) {
    let start = (0..scope.machine.states.len()).find(|&index| scope.is_start(index));
    let start = start.map_or("", |index| &scope.machine.states[index].name);
    if let Some(name) = name_row(ui, ("Machine", "Start"), start, None, || state_names(scope)) {
        scope.edit("Set start state").start = name;
    }
    let text = "Right-click the graph to add a state. Drag from the dot on a state to another, to make a transition.";
    widgets::callout(ui, Icon::Info, theme::SUBDUED, text);
    // A transition to a state that is not there has no arrow, so this is the way to it.
    for index in 0..scope.machine.transitions.len() {
        if scope.fault_of(Item::Transition(index)).is_some() {
            transition_item(ui, scope, index);
        }
    }
}

fn transition_item(ui: &mut Ui, scope: &mut Scope, index: usize) {
    let transition = &scope.machine.transitions[index];
    let icon = match scope.fault_of(Item::Transition(index)) {
        Some(_) => (Icon::TriangleAlert, theme::WARNING),
        None => (Icon::MoveRight, theme::SUBDUED),
    };
    if widgets::item(ui, Some(icon), &transition.to, &transition::summary(&scope.machine, transition), false).clicked()
    {
        scope.selected = Some(Item::Transition(index));
    }
}

fn state(ui: &mut Ui, scope: &mut Scope, index: usize) {
    let mut state = scope.machine.states[index].clone();
    let renamed = typed_name(ui, "State", "Name", &state.name);
    if state.blend.is_empty()
        && let Some(clip) = clip_row(ui, scope, "State", &state.clip, Some("None"))
    {
        state.clip = clip;
    }
    rows(ui, scope.work, "State", &mut state, &["looping", "speed"]);
    if !state.blend.is_empty() {
        blend::show(ui, scope, &mut state);
    }
    let label = if state.blend.is_empty() { "Blend with a clip" } else { "Add a clip" };
    let buttons = &mut button_row(ui);
    let add = widgets::button(buttons, Some(Icon::Plus), label, Look::Plain);
    let clips = || scope.clip_names().into_iter().map(|name| Choice::new(name.clone(), name));
    let added = if scope.clips.is_some() { popup(&add, 240.0, clips) } else { add.clicked().then(String::new) };
    if let Some(clip) = added {
        if !state.clip.is_empty() {
            state.blend.push(BlendPoint { clip: std::mem::take(&mut state.clip), ..BlendPoint::default() });
        }
        let x = state.blend.iter().map(|point| point.x + 1.0).fold(0.0, f64::max);
        state.blend.push(BlendPoint { clip, x, ..BlendPoint::default() });
        if state.blend_x.is_empty() {
            state.blend_x = blend::numbers(scope).into_iter().next().unwrap_or_default();
        }
    }
    if state != scope.machine.states[index] {
        scope.edit("Change state").states[index] = state.clone();
    }

    let mut section = widgets::section(ui, Icon::MoveRight, "Transitions");
    let add = widgets::icon_button(&mut section.button, Icon::Plus, "Add transition", Look::Plain);
    let targets = || state_names(scope).into_iter().map(|name| Choice::new(name.clone(), name));
    if let Some(to) = popup(&add, 220.0, targets) {
        scope.selected = Some(Item::Transition(scope.edit("Add transition").add_transition(&state.name, &to)));
    }
    for other in 0..scope.machine.transitions.len() {
        if scope.machine.transitions[other].from == state.name {
            transition_item(ui, scope, other);
        }
    }
    if let Some(name) = renamed {
        scope.edit("Rename state").rename_state(index, &name);
    }
}

fn parameter(ui: &mut Ui, scope: &mut Scope, index: usize) {
    let mut parameter = scope.machine.parameters[index].clone();
    let renamed = typed_name(ui, "Parameter", "Name", &parameter.name);
    rows(ui, scope.work, "Parameter", &mut parameter, &["source", "value", "lasts"]);
    if parameter.first_value().as_number().is_some() {
        rows(ui, scope.work, "Parameter", &mut parameter, &["smoothing"]);
    }
    if parameter != scope.machine.parameters[index] {
        scope.edit("Change parameter").parameters[index] = parameter;
    }
    if let Some(name) = renamed {
        scope.edit("Rename parameter").rename_parameter(index, &name);
    }
}
