//! A row with the right widget for each kind of value. The Inspector and the project's settings are made of these.

mod color;
mod key;
mod menu;
mod nested;
mod numbers;
mod references;
mod slot;
mod values;

pub use key::key_button;
pub use numbers::parse_number;

use crate::base::PathStep;
use crate::documents::scene::OverrideState;
use crate::ui::kit::theme::{CONTROL, INDENT, PADDING, ROW};
use crate::ui::kit::widgets::{Look, from_left, paint_text};
use crate::ui::kit::{theme, widgets};
use crate::workspace::KeyState;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::{Field, Kind, Value};
use cuelight_runtime::world::World;
use eframe::egui::accesskit::Role;
use eframe::egui::{Rect, Response, Sense, Ui, vec2};
use lucide_icons::Icon;
use slot::Slot;

/// What the user asked to do to a field.
pub enum FieldAction {
    /// Sets the part of the field's value that the path leads to.
    Set(Vec<PathStep>, Value),
    /// Goes back to the field's default.
    Reset,
    /// Drops an override, and goes back to the prefab's value.
    Revert,
    /// Writes an override into its prefab.
    Apply,
    BreakOnChange,
    /// Sets a key in the open clip, or deletes the one at the playhead.
    ToggleKey,
    /// Plots the number that the path leads to on the timeline.
    Plot(Vec<PathStep>),
}

pub struct Form<'a> {
    /// The entities that a field can refer to.
    pub world: &'a World,
    /// The files that a field can refer to.
    pub files: &'a [ProjectPath],
    /// What the fields belong to. It starts each widget's name for screen readers, as in "Light Range".
    pub owner: &'a str,
    /// Whether the field is the entity's own, comes from a prefab, or overrides the prefab.
    pub override_state: OverrideState,
    /// Whether a field's context menu has "Break on change".
    pub offers_breakpoints: bool,
    /// Whether a number's context menu can plot it.
    pub offers_plots: bool,
    /// With a state, the field has a key button.
    pub key_state: Option<KeyState>,
}

/// The small button at the end of a row.
struct RowButton {
    icon: Icon,
    verb: &'static str,
    action: FieldAction,
}

/// Allocates a row and paints its label. Returns the label's response and the rectangle for the row's widget.
/// Room for one button is left after that rectangle.
pub fn labelled_row(ui: &mut Ui, label: &str, name: &str, depth: usize) -> (Response, Rect) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let split = rect.left() + (rect.width() * 0.375).clamp(80.0, 200.0);
    let response = ui.interact(rect.with_max_x(split), id, Sense::CLICK);
    widgets::name(&response, Role::Label, &format!("{name} label"));
    let text = response.rect.with_min_x(rect.left() + PADDING + depth as f32 * INDENT).with_max_x(split - 4.0);
    paint_text(ui, text, label, theme::body(), if response.hovered() { theme::TEXT } else { theme::SUBDUED });
    (response, rect.with_min_x(split).with_max_x((rect.right() - 26.0).max(split + 30.0)).shrink2(vec2(0.0, 2.0)))
}

impl<'a> Form<'a> {
    /// A form without prefab overrides, breakpoints or plots.
    pub fn new(world: &'a World, files: &'a [ProjectPath], owner: &'a str) -> Self {
        Self {
            world,
            files,
            owner,
            override_state: OverrideState::Own,
            offers_breakpoints: false,
            offers_plots: false,
            key_state: None,
        }
    }

    /// Shows a field. `values` holds its value on each thing that is edited, and must not be empty.
    /// With `may_reset`, a value that is not the field's default gets a button to reset it.
    pub fn field(&self, ui: &mut Ui, field: &Field, values: Vec<Value>, may_reset: bool) -> Option<FieldAction> {
        let can_reset = may_reset && values.iter().any(|value| *value != field.default);
        let button = match self.override_state {
            OverrideState::Own if can_reset => {
                Some(RowButton { icon: Icon::RotateCcw, verb: "Reset", action: FieldAction::Reset })
            }
            OverrideState::Own | OverrideState::Inherited => None,
            OverrideState::Overridden => {
                let stripe = Rect::from_min_size(ui.cursor().min + vec2(1.0, 3.0), vec2(3.0, ROW - 6.0));
                ui.painter().rect_filled(stripe, 1, theme::ACCENT_TEXT);
                Some(RowButton { icon: Icon::Undo2, verb: "Revert", action: FieldAction::Revert })
            }
        };
        let slot = Slot::new(self.owner, field, values);
        ui.push_id(&field.name, |ui| self.rows(ui, &slot, &field.kind, &field.tooltip, button)).inner
    }

    /// Shows a value's own row, and under it the rows of its parts.
    fn rows(
        &self,
        ui: &mut Ui,
        slot: &Slot,
        kind: &Kind,
        tooltip: &str,
        button: Option<RowButton>,
    ) -> Option<FieldAction> {
        let kind = if *kind == Kind::Any { &infer_kind(slot.value()) } else { kind };
        let (label, rect) = labelled_row(ui, &slot.label, &slot.name, slot.path.len());
        // Every row makes room for a key button, so that the widgets stay in line.
        let (key_rect, rect) =
            rect.split_left_right_at_x(rect.left() + if self.key_state.is_some() { 16.0 } else { 0.0 });
        let key_state = if slot.path.is_empty() { self.key_state } else { None };
        let tooltip = if tooltip.is_empty() { &slot.label } else { tooltip };
        let from_menu = self.context_menu(&label.on_hover_text(tooltip).on_disabled_hover_text(tooltip), slot);
        // The button's `Ui` is made even without a button. Otherwise the ids after it would shift when a Reset button
        // appears, which would end the drag that changed the value.
        let end = &mut from_left(ui, Rect::from_min_size(rect.right_top() + vec2(3.0, 0.0), vec2(CONTROL, CONTROL)));
        let mut from_button = None;
        if key_state.is_some_and(|state| key_button(ui, key_rect, &slot.name, state)) {
            from_button = Some(FieldAction::ToggleKey);
        }
        if let Some(RowButton { icon, verb, action }) = button
            && widgets::icon_button(end, icon, &format!("{verb} {}", slot.name), Look::Plain).clicked()
        {
            from_button = Some(action);
        }
        let from_widget = self.value_widget(&mut from_left(ui, rect), slot, kind);
        let from_parts = ui.push_id(&slot.label, |ui| self.part_rows(ui, slot, kind)).inner;
        from_widget.or(from_button).or(from_menu).or(from_parts)
    }
}

/// The kind to show a value as, for a script's field that declares none.
fn infer_kind(value: &Value) -> Kind {
    match value {
        Value::Bool(_) => Kind::Bool,
        Value::Number(_) | Value::Integer(_) => Kind::NUMBER,
        Value::Text(_) => Kind::Text,
        Value::Vector(_) => Kind::Vector,
        Value::Color(_) => Kind::Color,
        Value::Entity(_) => Kind::Entity,
        Value::Asset(_) => Kind::Asset,
        _ => Kind::Any,
    }
}
