//! Values that hold other values: records, variants, lists, maps and scripts' tables. Each has a header row, and an
//! indented row for each of its parts.

use super::values::is_checked;
use super::{FieldAction, Form, RowButton, Slot};
use crate::base::PathStep;
use crate::ui::kit::format::count;
use crate::ui::kit::widgets::{Look, from_right};
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::schema::{Field, Fields, Kind, Value, Variant};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Ui};
use lucide_icons::Icon;

/// One row under a header.
struct Part<'a> {
    slot: Slot,
    kind: &'a Kind,
    tooltip: &'a str,
    /// The whole list or map without this part, if the part can be removed.
    remainder: Option<Value>,
}

fn field_parts<'a>(slot: &Slot, fields: &'a [Field]) -> Vec<Part<'a>> {
    let part = |field: &'a Field| {
        Some(Part { slot: slot.field(field)?, kind: &field.kind, tooltip: &field.tooltip, remainder: None })
    };
    fields.iter().filter_map(part).collect()
}

fn item_parts<'a>(slot: &Slot, kind: &'a Kind, items: &[Value]) -> Vec<Part<'a>> {
    let part = |index: usize| {
        let remainder = Some(Value::List([&items[..index], &items[index + 1..]].concat()));
        Some(Part { slot: slot.part(PathStep::Item(index), (index + 1).to_string())?, kind, tooltip: "", remainder })
    };
    (0..items.len()).filter_map(part).collect()
}

fn entry_part<'a>(slot: &Slot, kind: &'a Kind, key: &str, remainder: Option<Value>) -> Option<Part<'a>> {
    Some(Part { slot: slot.part(PathStep::Name(key.to_owned()), key.to_owned())?, kind, tooltip: "", remainder })
}

fn parts<'a>(ui: &Ui, slot: &Slot, kind: &'a Kind) -> Vec<Part<'a>> {
    match (kind, slot.value()) {
        (Kind::Record(fields), _) if !is_flags(fields) => field_parts(slot, fields),
        (Kind::Table(fields), _) if !is_flags(fields) => field_parts(slot, fields),
        (Kind::Variant(variants), Value::Variant(name, _)) if let Ok(variant) = Variant::find(variants, name) => {
            field_parts(slot, &variant.fields)
        }
        (Kind::List(item), Value::List(items)) if !slot.is_mixed() => item_parts(slot, item, items),
        (Kind::Map(item), Value::Map(entries)) => {
            let without = |key| Value::Map(entries.iter().filter(|(other, _)| other != key).cloned().collect());
            entries.iter().filter_map(|(key, _)| entry_part(slot, item, key, Some(without(key)))).collect()
        }
        (Kind::Any, Value::Map(entries)) if is_table_open(ui, slot) => {
            entries.iter().filter_map(|(key, _)| entry_part(slot, kind, key, None)).collect()
        }
        _ => Vec::new(),
    }
}

impl Form<'_> {
    /// The indented rows under a value's own row.
    pub(super) fn part_rows(&self, ui: &mut Ui, slot: &Slot, kind: &Kind) -> Option<FieldAction> {
        let mut first_action = None;
        for part in parts(ui, slot, kind) {
            let remove = |remainder| RowButton { icon: Icon::X, verb: "Remove", action: slot.set(remainder) };
            let button = part.remainder.map(remove);
            let shown = ui.push_id(&part.slot.label, |ui| self.rows(ui, &part.slot, part.kind, part.tooltip, button));
            first_action = first_action.or(shown.inner);
        }
        first_action
    }
}

/// A record of nothing but booleans fits on one row, as checkboxes.
fn is_flags(fields: &[Field]) -> bool {
    fields.iter().all(|field| field.kind == Kind::Bool)
}

pub(super) fn record_header(ui: &mut Ui, slot: &Slot, fields: &[Field]) -> Option<FieldAction> {
    if is_flags(fields) {
        return flags(ui, slot, fields);
    }
    if let Some(PathStep::Item(_)) = slot.path.last() {
        // A rule from the item's number to its Remove button sets the records of a list apart.
        let rect = ui.max_rect();
        ui.painter().hline(rect.x_range(), rect.center().y, (1.0, theme::PRESSED));
    }
    None
}

fn flags(ui: &mut Ui, slot: &Slot, fields: &[Field]) -> Option<FieldAction> {
    ui.spacing_mut().item_spacing.x = 10.0;
    let mut action = None;
    for flag in fields.iter().filter_map(|field| slot.field(field)) {
        let is_checked = is_checked(&flag);
        if widgets::checkbox(ui, is_checked, &flag.label).accessible_name(&flag.name).clicked() {
            action = Some(flag.set(Value::Bool(is_checked != Some(true))));
        }
    }
    action
}

/// Shows the number of items and an Add button.
pub(super) fn list_header(ui: &mut Ui, slot: &Slot, item: &Kind, items: &[Value]) -> Option<FieldAction> {
    let end = &mut from_right(ui, ui.max_rect());
    let add = widgets::icon_button(end, Icon::Plus, &format!("Add to {}", slot.name), Look::Filled);
    ui.weak(slot.text_unless_mixed(&count(items.len() as u64, "item")));
    add.clicked().then(|| slot.append(vec![item.blank()]))
}

/// Shows a box for a new entry's name. Returns the larger map when an unused name is entered.
pub(super) fn map_header(ui: &mut Ui, slot: &Slot, item: &Kind, entries: &Fields) -> Option<Value> {
    let label = format!("Add to {}", slot.name);
    let typed = widgets::text_field(ui, "", &label, "Type a new name", ui.available_width()).committed?;
    let key = typed.trim().to_owned();
    if key.is_empty() || entries.iter().any(|(other, _)| *other == key) {
        return None;
    }
    Some(Value::Map([&entries[..], &[(key.into(), item.blank())]].concat()))
}

fn table_id(slot: &Slot) -> egui::Id {
    egui::Id::unique(("table", &slot.name))
}

fn is_table_open(ui: &Ui, slot: &Slot) -> bool {
    ui.data(|data| data.get_temp(table_id(slot))).unwrap_or(false)
}

/// Shows the button that expands or collapses one of a script's tables.
pub(super) fn table_header(ui: &mut Ui, slot: &Slot, entries: &Fields) {
    let is_open = is_table_open(ui, slot);
    let icon = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
    let button = widgets::button(ui, Some(icon), &count(entries.len() as u64, "field"), Look::Plain);
    widgets::name(&button, Role::Button, &slot.name);
    if button.clicked() {
        ui.data_mut(|data| data.insert_temp(table_id(slot), !is_open));
    }
}
