//! The parameters of a shader, and the fields of a material that an entity has its own values for.

use super::Inspector;
use super::actions::field_ref;
use super::matching::{SharedComponent, field_owners};
use crate::base::{FieldEdit, PathStep, replaced};
use crate::documents::{Action, Gesture};
use crate::ui::kit::form::{FieldAction, Form, labelled_row};
use crate::ui::kit::format::sentence_case;
use crate::ui::kit::picker::{Choice, popup};
use crate::ui::kit::widgets::{self, Look};
use crate::ui::shared::forms::project_form;
use cuelight_runtime::components::Parameters;
use cuelight_runtime::schema::{Field, Fields, Kind, Value, lookup, store};
use eframe::egui::Ui;
use lucide_icons::Icon;

/// Sets the part of a parameter that `path` leads to. With no part, the parameter loses its own value.
fn change(values: &mut Fields, field: &Field, part: Option<&(Vec<PathStep>, Value)>) {
    let old = Parameters(values.clone()).value_of(field);
    store(values, &field.name, part.and_then(|(path, part)| replaced(&old, path, part)));
}

/// Values that nothing declares are shown too, so that they can be removed.
fn leftovers(own: &Parameters, declared: &[Field]) -> Vec<Field> {
    let undeclared = own.0.iter().filter(|(name, _)| declared.iter().all(|field| field.name != *name));
    undeclared.map(|(name, _)| Field::new(name.clone(), Kind::Any, Value::None)).collect()
}

pub(super) fn of_component(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent, whole: &Field) {
    let work = inspector.work;
    let of_each: Vec<&Parameters> = component.members.iter().filter_map(|it| Parameters::of(it.data)).collect();
    let fields = work.assets().parameters_of(component.members[0].data);
    let is_set = |field: &Field| of_each.iter().any(|own| lookup(&own.0, &field.name).is_some());
    let (set, unset): (Vec<Field>, Vec<Field>) = fields.of_material.into_iter().partition(is_set);
    let mut shown = [fields.of_shader, set].concat();
    shown.extend(leftovers(of_each[0], &shown));

    let mut changed = None;
    for field in &shown {
        // Keys are set on the values that the entity has, so only those have the button.
        let key_state = if is_set(field) { inspector.key_state(Some(component), Parameters::FIELD) } else { None };
        let form = Form { key_state, ..project_form(work, "Parameter") };
        let values = of_each.iter().map(|own| own.value_of(field)).collect();
        // A value of the entity's own can be reset even while it equals the material's.
        let row = Field { default: if is_set(field) { Value::None } else { field.default.clone() }, ..field.clone() };
        match ui.push_id("parameters", |ui| form.field(ui, &row, values, true)).inner {
            Some(FieldAction::Set(path, part)) => changed = Some((field.clone(), Some((path, part)))),
            Some(FieldAction::Reset) => changed = Some((field.clone(), None)),
            Some(FieldAction::ToggleKey) => inspector.queue_action(Some(component), whole, FieldAction::ToggleKey),
            _ => {}
        }
    }
    if !unset.is_empty() && !work.is_in_past() {
        let (_, rect) = labelled_row(ui, "", "", 0);
        let button = widgets::button(&mut widgets::from_left(ui, rect), Some(Icon::Plus), "Own value", Look::Plain);
        let button = button.on_hover_text("Give this entity its own value for one of the material's fields");
        let choices = || unset.iter().map(|field| Choice::new(field, sentence_case(&field.name)));
        if let Some(field) = popup(&button, 220.0, choices) {
            changed = Some((field.clone(), Some((Vec::new(), field.default.clone()))));
        }
    }

    let Some((field, part)) = changed else { return };
    let owners = field_owners(work, Some(component));
    inspector.queue.later(move |work| {
        let mut edits = Vec::new();
        for owner in &owners {
            if let Some(Value::Map(mut values)) = work.shown_value(field_ref(owner, Parameters::FIELD)) {
                change(&mut values, &field, part.as_ref());
                edits.push(FieldEdit::new(&owner.entity, owner.component, Parameters::FIELD, Value::Map(values)));
            }
        }
        let name = sentence_case(&field.name).to_lowercase();
        let action = match part {
            Some(_) => Action::in_gesture(format!("Set {name}"), Gesture::Field((&*field.name).into())),
            None => Action::new(format!("Reset {name}")),
        };
        work.set_fields(action, edits);
    });
}

/// Writes any change straight into `own`.
pub(super) fn of_material(ui: &mut Ui, form: &Form, declared: &[Field], own: &mut Parameters) {
    for field in declared.iter().chain(&leftovers(own, declared)) {
        match ui.push_id("parameters", |ui| form.field(ui, field, vec![own.value_of(field)], true)).inner {
            Some(FieldAction::Set(path, part)) => change(&mut own.0, field, Some(&(path, part))),
            Some(FieldAction::Reset) => change(&mut own.0, field, None),
            _ => {}
        }
    }
}
