//! Chooses the widget for each kind of value, and holds the simplest of them.

use super::slot::{Hint, MIXED};
use super::{FieldAction, Form, Slot, color, nested, numbers, references};
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::widgets;
use crate::ui::kit::widgets::common_value;
use cuelight_runtime::schema::{Kind, Value, Variant};
use eframe::egui::{Label, RichText, Ui};

impl Form<'_> {
    /// The widget to the right of a row's label.
    pub(super) fn value_widget(&self, ui: &mut Ui, slot: &Slot, kind: &Kind) -> Option<FieldAction> {
        let new_value = match (kind, slot.value()) {
            (Kind::Bool, Value::Bool(_)) => checkbox(ui, slot),
            (&Kind::Number { min, max }, _) => numbers::number(ui, slot, min..=max).map(Value::Number),
            (&Kind::Integer { min, max }, _) => numbers::integer(ui, slot, min..=max).map(Value::Integer),
            (Kind::Text, Value::Text(current)) => text(ui, slot, current).map(Value::Text),
            (Kind::Choice(options), Value::Text(current)) => choice(ui, slot, options, current).map(Value::Text),
            (&Kind::Path(kind), Value::Text(path)) => {
                references::file(ui, slot, self.files, path, Some(kind)).map(Value::Text)
            }
            (Kind::Asset, _) => references::asset(ui, slot, self.files),
            (Kind::Entity, _) => references::entity(ui, slot, self.world),
            (Kind::Variant(variants), Value::Variant(..)) => variant(ui, slot, variants),
            (Kind::Color, &Value::Color(current)) => color::field(ui, slot, current).map(Value::Color),
            (Kind::Vector, _) => return numbers::vector(ui, slot),
            (Kind::Record(fields), _) => return nested::record_header(ui, slot, fields),
            (Kind::Table(fields), _) => return nested::record_header(ui, slot, fields),
            (Kind::List(item), Value::List(items)) => return nested::list_header(ui, slot, item, items),
            (Kind::Map(item), Value::Map(entries)) => nested::map_header(ui, slot, item, entries),
            (Kind::Any, Value::Map(entries)) => {
                nested::table_header(ui, slot, entries);
                None
            }
            (_, read_only) => {
                ui.add(Label::new(RichText::new(slot.text_unless_mixed(&read_only.to_string())).weak()).truncate());
                None
            }
        };
        new_value.map(|value| slot.set(value))
    }
}

/// The state of a boolean's checkbox, which is `None` if the selected entities differ.
pub(super) fn is_checked(slot: &Slot) -> Option<bool> {
    (!slot.is_mixed()).then_some(*slot.value() == Value::Bool(true))
}

fn checkbox(ui: &mut Ui, slot: &Slot) -> Option<Value> {
    let is_checked = is_checked(slot);
    let response = widgets::unlabelled_checkbox(ui, is_checked, &slot.name);
    response.clicked().then_some(Value::Bool(is_checked != Some(true)))
}

fn text(ui: &mut Ui, slot: &Slot, current: &str) -> Option<String> {
    let current = if slot.is_mixed() { "" } else { current };
    let mut edit = |shown: &str| {
        widgets::text_field(ui, shown, &slot.name, slot.text_unless_mixed(""), ui.available_width()).committed
    };
    if slot.hint == Hint::Multiline {
        edit(&current.replace('\n', "\\n")).map(|typed| typed.replace("\\n", "\n"))
    } else {
        edit(current)
    }
}

/// An empty `current` stands for the first option.
fn choice(ui: &mut Ui, slot: &Slot, options: &[String], current: &str) -> Option<String> {
    let current = match options.first() {
        Some(first) if current.is_empty() => first,
        _ => current,
    };
    let choices = || options.iter().map(|option| Choice::new(option.clone(), option));
    picker(ui, &slot.name, Some(slot.text_unless_mixed(current)), ui.available_width(), choices)
}

fn variant_name(value: &Value) -> Option<&str> {
    if let Value::Variant(name, _) = value { Some(name) } else { None }
}

fn variant(ui: &mut Ui, slot: &Slot, variants: &[Variant]) -> Option<Value> {
    let current = common_value(slot.values.iter().map(variant_name)).flatten();
    let choices = || variants.iter().map(|variant| Choice::new(variant.default_value(), variant.name));
    let chosen = picker(ui, &slot.name, Some(current.unwrap_or(MIXED)), ui.available_width(), choices)?;
    // Choosing the current variant again must not reset its fields.
    (variant_name(&chosen) != current).then_some(chosen)
}
