//! A list of variables, as the project's settings and a Variables component have.

use super::button_row;
use crate::ui::kit::form::parse_number;
use crate::ui::kit::picker::{self, Choice};
use crate::ui::kit::theme::{CONTROL, PADDING, ROW};
use crate::ui::kit::widgets::{self, Look, from_left};
use cuelight_runtime::components::Variable;
use cuelight_runtime::schema::Value;
use eframe::egui::{Ui, vec2};
use lucide_icons::Icon;

/// What was typed, as the kind of value that it looks like. Quotes keep it a text.
fn guess_value(typed: &str) -> Value {
    match typed.trim() {
        "" => Value::None,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        text if let Some(inside) = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) => {
            Value::Text(inside.into())
        }
        text => parse_number(text).map_or_else(|| Value::Text(text.to_owned()), Value::Number),
    }
}

/// The widget for a number, a boolean or a text. `like` is a value of the kind that is wanted, if that is known.
pub fn value_box(ui: &mut Ui, name: &str, value: &Value, like: Option<&Value>) -> Option<Value> {
    if let (&Value::Bool(is_on), Some(Value::Bool(_))) = (value, like) {
        let checkbox = widgets::checkbox(ui, Some(is_on), &is_on.to_string()).accessible_name(name);
        return checkbox.clicked().then_some(Value::Bool(!is_on));
    }
    let shown = match (value, value.as_number()) {
        (_, Some(number)) => number.to_string(),
        (Value::Text(text), _) => text.clone(),
        (Value::None, _) => String::new(),
        _ => value.to_string(),
    };
    let typed = widgets::text_field(ui, &shown, name, "", ui.available_width()).committed?;
    Some(if let Some(Value::Text(_)) = like { Value::Text(typed) } else { guess_value(&typed) })
}

/// Shows a row for each variable, and a button that adds one. A name is never left empty, or given twice.
pub fn list(ui: &mut Ui, variables: &mut Vec<Variable>) {
    let mut removed = None;
    for index in 0..variables.len() {
        let label = format!("Variable {}", index + 1);
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let row = row.with_min_x(row.left() + PADDING).shrink2(vec2(0.0, 2.0));
        let (boxes, buttons) = row.split_left_right_at_x(row.right() - 2.0 * CONTROL - 9.0);
        let (left, right) = boxes.split_left_right_at_fraction(0.5);

        let name = &variables[index].name;
        let typed =
            widgets::text_field(&mut from_left(ui, left), name, &format!("{label} Name"), "", left.width() - 4.0);
        if let Some(typed) = typed.committed.map(|typed| typed.trim().to_owned())
            && !typed.is_empty()
            && variables.iter().all(|other| other.name != typed)
        {
            variables[index].name = typed;
        }
        let variable = &mut variables[index];
        let typed =
            value_box(&mut from_left(ui, right), &format!("{label} Value"), &variable.value, Some(&variable.value));
        if let Some(Ok(value)) = typed.map(|value| variable.accept(value)) {
            variable.value = value;
        }
        let buttons = &mut from_left(ui, buttons.with_min_x(buttons.left() + 2.0));
        let keep = format!("Keep {} in the saved game", variable.name);
        variable.saved ^= widgets::icon_button(buttons, Icon::Save, &keep, Look::Toggle(variable.saved)).clicked();
        if widgets::icon_button(buttons, Icon::X, &format!("Remove {}", variable.name), Look::Plain).clicked() {
            removed = Some(index);
        }
    }
    if let Some(index) = removed {
        variables.remove(index);
    }

    let button = widgets::button(&mut button_row(ui), Some(Icon::Plus), "Add variable", Look::Filled);
    let kinds = [
        Choice::new(("number", Value::Number(0.0)), "Number").icon(Icon::Hash),
        Choice::new(("flag", Value::Bool(false)), "True or false").icon(Icon::SquareCheck),
        Choice::new(("text", Value::Text(String::new())), "Text").icon(Icon::Type),
    ];
    if let Some((stem, value)) = picker::popup(&button, 160.0, || kinds.into_iter()) {
        let mut names = (1..=variables.len() + 1).map(|number| format!("{stem}{number}"));
        let name = names.find(|name| variables.iter().all(|other| other.name != *name)).unwrap_or_default();
        variables.push(Variable { name, value, saved: false });
    }
}
