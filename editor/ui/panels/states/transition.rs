//! The fields of a transition, and its conditions.

use super::Scope;
use super::details::{button_row, name_row, rows, state_names};
use super::parameters::icon_of;
use crate::ui::kit::picker::{Choice, picker, popup};
use crate::ui::kit::theme::{self, PADDING, ROW};
use crate::ui::kit::widgets::{self, Look, from_left};
use crate::ui::shared::rules::COMPARISONS;
use crate::ui::shared::rules::variables::value_box;
use cuelight_runtime::assets::machine::{
    Item, Parameter, ParameterCondition, ParameterSource, StateMachine, Transition,
};
use cuelight_runtime::components::Comparison;
use cuelight_runtime::schema::Value;
use cuelight_runtime::world::value_in_words;
use eframe::egui::{Ui, vec2};
use lucide_icons::Icon;

fn sign_of(comparison: Comparison) -> &'static str {
    COMPARISONS.iter().find(|(it, ..)| *it == comparison).map_or("", |(_, sign, _)| sign)
}

fn is_trigger(machine: &StateMachine, condition: &ParameterCondition) -> bool {
    let is_plain = (condition.is, &condition.value) == (Comparison::Equal, &Value::Bool(true));
    is_plain && machine.parameter(&condition.parameter).is_some_and(|it| it.source == ParameterSource::Trigger)
}

/// What a transition waits for, in a few words.
pub(super) fn summary(machine: &StateMachine, transition: &Transition) -> String {
    let in_words = |it: &ParameterCondition| match is_trigger(machine, it) {
        true => it.parameter.clone(),
        false => format!("{} {} {}", it.parameter, sign_of(it.is), value_in_words(&it.value)),
    };
    let mut parts: Vec<String> = transition.only_if.iter().map(in_words).collect();
    if transition.after == 1.0 {
        parts.push("at the end".to_owned());
    } else if transition.after > 0.0 {
        parts.push(format!("after {:.0}%", transition.after * 100.0));
    }
    if parts.is_empty() { "at once".to_owned() } else { parts.join(", ") }
}

/// The condition that is most often wanted of each parameter.
fn new_conditions(machine: &StateMachine) -> impl Iterator<Item = Choice<ParameterCondition>> {
    let of = |parameter: &Parameter| {
        let (is, value) = match parameter.first_value() {
            Value::Number(_) => (Comparison::Above, Value::Number(0.1)),
            Value::Bool(_) => (Comparison::Equal, Value::Bool(true)),
            other => (Comparison::Equal, other),
        };
        let condition = ParameterCondition { parameter: parameter.name.clone(), is, value };
        Choice::new(condition, &parameter.name).icon(icon_of(parameter))
    };
    machine.parameters.iter().map(of)
}

pub(super) fn show(ui: &mut Ui, scope: &mut Scope, index: usize) {
    let mut transition = scope.machine.transitions[index].clone();
    let mut number = 0;
    transition.only_if.retain_mut(|condition| {
        number += 1;
        ui.push_id(number, |ui| condition_row(ui, scope, number, condition)).inner
    });
    let buttons = &mut button_row(ui);
    let can_add = !scope.machine.parameters.is_empty();
    let add = buttons.add_enabled_ui(can_add, |ui| widgets::button(ui, Some(Icon::Plus), "Add condition", Look::Plain));
    let add = add.inner.on_disabled_hover_text("Add a parameter first");
    if let Some(condition) = popup(&add, 220.0, || new_conditions(&scope.machine)) {
        // It waited for the end only because it had nothing else to wait for.
        if transition.only_if.is_empty() && transition.after == 1.0 {
            transition.after = 0.0;
        }
        transition.only_if.push(condition);
    }
    rows(ui, scope.work, "Transition", &mut transition, &["after", "fade", "in_step"]);
    if let Some(from) = name_row(ui, ("Transition", "From"), &transition.from, Some("Any state"), || state_names(scope))
    {
        transition.from = from;
    }
    if let Some(to) = name_row(ui, ("Transition", "To"), &transition.to, None, || state_names(scope)) {
        transition.to = to;
    }
    if transition != scope.machine.transitions[index] {
        scope.edit("Change transition").transitions[index] = transition;
    }
    order(ui, scope, index);
}

/// Offers to try the transition before the last of those that could be taken in its place.
fn order(ui: &mut Ui, scope: &mut Scope, index: usize) {
    let all = &scope.machine.transitions;
    let from = &all[index].from;
    let is_rival = |other: &Transition| other.from == *from || other.from.is_empty() || from.is_empty();
    let Some(rival) = all[..index].iter().rposition(is_rival) else { return };
    let button = widgets::button(&mut button_row(ui), Some(Icon::ArrowUp), "Try it earlier", Look::Plain);
    if button.on_hover_text(format!("If both could be taken, {} is now", all[rival].title())).clicked() {
        scope.edit("Reorder transitions").transitions[rival..=index].rotate_right(1);
        scope.selected = Some(Item::Transition(rival));
    }
}

/// Returns whether the condition is to be kept.
fn condition_row(ui: &mut Ui, scope: &Scope, number: usize, condition: &mut ParameterCondition) -> bool {
    let name = format!("Condition {number}");
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let (lead, rest) =
        row.with_min_x(row.left() + PADDING).shrink2(vec2(0.0, 2.0)).split_left_right_at_x(row.left() + PADDING + 28.0);
    let (boxes, end) = rest.split_left_right_at_x(rest.right() - 26.0);
    let (left, right) = boxes.split_left_right_at_fraction(0.5);
    let (middle, right) = right.split_left_right_at_x(right.left() + 44.0);
    let value = scope.value_of(&condition.parameter);
    if let Some(value) = value.as_ref()
        && scope.live().is_some()
    {
        let holds = condition.is.holds(&condition.parameter, value, &condition.value).unwrap_or(false);
        let (icon, color) = if holds { (Icon::Check, theme::PLAYING) } else { (Icon::X, theme::ERROR) };
        widgets::paint_icon(ui, lead.left_center() + vec2(7.0, 0.0), icon, color);
    } else {
        widgets::paint_text(ui, lead, if number == 1 { "If" } else { "and" }, theme::bold(12.0), theme::MARK_RULE);
    }
    let label = format!("{name} Parameter");
    let choices = || new_conditions(&scope.machine);
    if let Some(new) = picker(&mut from_left(ui, left), &label, Some(&condition.parameter), left.width() - 3.0, choices)
    {
        let is_alike = std::mem::discriminant(&new.value) == std::mem::discriminant(&condition.value);
        *condition = if is_alike { ParameterCondition { parameter: new.parameter, ..condition.clone() } } else { new };
    }
    if is_trigger(&scope.machine, condition) {
        widgets::paint_text(
            ui,
            middle.union(right).shrink2(vec2(4.0, 0.0)),
            "is triggered",
            theme::body(),
            theme::SUBDUED,
        );
    } else {
        let is_number = value.as_ref().is_none_or(|value| value.as_number().is_some());
        let fitting =
            COMPARISONS.iter().filter(|(it, ..)| is_number || matches!(it, Comparison::Equal | Comparison::NotEqual));
        let choices = || fitting.map(|(comparison, sign, words)| Choice::new(*comparison, format!("{sign}  {words}")));
        if let Some(is) =
            picker(&mut from_left(ui, middle), &format!("{name} Is"), Some(sign_of(condition.is)), 41.0, choices)
        {
            condition.is = is;
        }
        let typed = value_box(&mut from_left(ui, right), &format!("{name} Value"), &condition.value, value.as_ref());
        if let Some(typed) = typed.filter(|typed| *typed != Value::None) {
            condition.value = typed;
        }
    }
    let end = &mut from_left(ui, end.with_min_x(end.left() + 3.0));
    !widgets::icon_button(end, Icon::X, &format!("Remove {name}"), Look::Plain).clicked()
}
