//! The rows under an action, or under what a rule waits for, and the row of a condition.

use super::RuleEditor;
use super::names::name_box;
use super::variables::value_box;
use crate::base::replaced;
use crate::ui::kit::form::{FieldAction, labelled_row};
use crate::ui::kit::format::sentence_case;
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::widgets::from_left;
use crate::ui::shared::forms::project_form;
use cuelight_runtime::components::{ActionTarget, Comparison, Condition};
use cuelight_runtime::schema::{AssetKind, Field, FieldType, Fields, Kind, Value, Variant, lookup, store};
use eframe::egui::{Rect, Ui};

pub const COMPARISONS: [(Comparison, &str, &str); 6] = [
    (Comparison::AtLeast, "≥", "at least"),
    (Comparison::AtMost, "≤", "at most"),
    (Comparison::Equal, "=", "equal to"),
    (Comparison::NotEqual, "≠", "not equal to"),
    (Comparison::Above, ">", "above"),
    (Comparison::Below, "<", "below"),
];

pub(super) fn text_in(values: &Fields, name: &str) -> String {
    lookup(values, name).and_then(Value::as_text).unwrap_or_default().to_owned()
}

pub(super) fn target_in(values: &Fields, name: &str) -> ActionTarget {
    lookup(values, name).cloned().and_then(ActionTarget::from_value).unwrap_or(ActionTarget::This)
}

/// Allocates a field's row. Returns the place for its widget, and that widget's name.
pub(super) fn field_row(ui: &mut Ui, owner: &str, label: &str, tooltip: &str) -> (Rect, String) {
    let name = format!("{owner} {label}");
    let (response, rect) = labelled_row(ui, label, &name, 0);
    response.on_hover_text(tooltip);
    (rect, name)
}

impl RuleEditor<'_> {
    pub(super) fn variant_rows(&mut self, ui: &mut Ui, owner: &str, variant: &Variant, values: &mut Fields) {
        let has = |name| variant.fields.iter().any(|field| field.name == name);
        for field in &variant.fields {
            ui.push_id(&field.name, |ui| match &*field.name {
                // These share the row of the variable, or of the field.
                "target" if has("variable") => {}
                "component" => {}
                "variable" => self.variable_row(ui, owner, field, values),
                "field" => self.field_choice_row(ui, owner, field, values, has("ease")),
                "value" if has("field") => self.field_value_row(ui, owner, field, values),
                "value" => self.plain_value_row(ui, owner, field, values),
                name if field.kind == ActionTarget::kind() => {
                    let mut target = target_in(values, name);
                    self.target_rows(ui, owner, &sentence_case(name), &field.tooltip, &mut target);
                    store(values, name, Some(target.to_value()));
                }
                name @ ("group" | "input" | "event" | "clip" | "layer" | "parameter" | "method") => {
                    let (rect, label) = field_row(ui, owner, &sentence_case(name), &field.tooltip);
                    let hint = match name {
                        "group" => "Anyone",
                        "layer" => "Whole body",
                        "clip" if !has("fade") => "Any clip",
                        _ => "",
                    };
                    let known = || self.known_names(name, &target_in(values, "target"));
                    if let Some(typed) = name_box(ui, rect, &label, &text_in(values, name), hint, known) {
                        store(values, name, Some(Value::Text(typed)));
                    }
                }
                _ => self.ordinary_row(ui, owner, field, values),
            });
        }
    }

    /// A row as any form would show it.
    pub(super) fn ordinary_row(&self, ui: &mut Ui, owner: &str, field: &Field, values: &mut Fields) {
        let mut field = field.clone();
        let mut form = project_form(self.work, owner);
        if let Some(list) = field.names_from {
            let names = self.work.project().settings.names_in(list);
            field.kind = Kind::Choice(names.into_iter().map(str::to_owned).collect());
        } else if field.kind == Kind::Path(AssetKind::Scene) {
            form.files = &self.work.catalog().scenes;
        }
        let old = lookup(values, &field.name).cloned().unwrap_or(Value::None);
        let old = field.kind.coerce(old.clone()).unwrap_or(old);
        if let Some(FieldAction::Set(path, part)) = form.field(ui, &field, vec![old.clone()], false)
            && let Some(new) = replaced(&old, &path, &part)
        {
            store(values, &field.name, Some(new));
        }
    }

    fn variable_row(&mut self, ui: &mut Ui, owner: &str, field: &Field, values: &mut Fields) {
        let (rect, _) = field_row(ui, owner, "Variable", &field.tooltip);
        let mut target = target_in(values, "target");
        let mut variable = text_in(values, "variable");
        let mut value = lookup(values, "value").cloned();
        self.variable_box(ui, rect, owner, (&mut target, &mut variable), value.as_mut());
        store(values, "target", Some(target.to_value()));
        store(values, "variable", Some(Value::Text(variable)));
        store(values, "value", value);
    }

    fn plain_value_row(&self, ui: &mut Ui, owner: &str, field: &Field, values: &mut Fields) {
        let (rect, name) = field_row(ui, owner, "Value", &field.tooltip);
        let like = self.find_variable(&target_in(values, "target"), &text_in(values, "variable")).map(|it| &it.value);
        let value = lookup(values, "value").unwrap_or(&Value::None);
        if let Some(new) = value_box(&mut from_left(ui, rect), &name, value, like) {
            store(values, "value", Some(new));
        }
    }

    pub(super) fn condition(&mut self, ui: &mut Ui, rect: Rect, owner: &str, condition: &mut Condition) {
        let Condition { target, variable, is, value } = condition;
        let (left, rest) = rect.split_left_right_at_fraction(0.52);
        let (middle, right) = rest.split_left_right_at_x(rest.left() + 44.0);
        let before = variable.clone();
        self.variable_box(ui, left.with_max_x(left.right() - 3.0), owner, (target, variable), Some(value));
        let like = self.find_variable(target, variable).map(|it| &it.value);
        let is_number = like.is_none_or(|value| value.as_number().is_some());
        if *variable != before && !is_number && *is != Comparison::NotEqual {
            *is = Comparison::Equal;
        }

        let sign = COMPARISONS.iter().find(|(comparison, ..)| comparison == is).map(|(_, sign, _)| *sign);
        let fitting =
            COMPARISONS.iter().filter(|(it, ..)| is_number || matches!(it, Comparison::Equal | Comparison::NotEqual));
        let choices = || fitting.map(|(comparison, sign, words)| Choice::new(*comparison, format!("{sign}  {words}")));
        if let Some(chosen) = picker(&mut from_left(ui, middle), &format!("{owner} Is"), sign, 41.0, choices) {
            *is = chosen;
        }
        if let Some(new) = value_box(&mut from_left(ui, right), &format!("{owner} Value"), value, like) {
            *value = new;
        }
    }
}
