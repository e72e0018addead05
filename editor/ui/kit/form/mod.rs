//! A row with the right widget for each kind of value. The Inspector and the project's settings are made of these.

mod clipboard;
mod color;
mod effect;
mod key;
mod menu;
mod nested;
mod numbers;
mod references;
mod slot;
mod values;

pub use effect::Effect;
pub use key::key_button;
pub use menu::change_menu;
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
use eframe::egui::{Color32, Rect, Response, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;
use slot::Slot;

/// What the user asked to do to a field.
pub enum FieldAction {
    /// Sets the part of the field's value that the path leads to.
    Set(Vec<PathStep>, Value),
    /// Adds items to the list that the path leads to, where the edited things have different lists.
    Append(Vec<PathStep>, Vec<Value>),
    /// Goes back to the field's default.
    Reset,
    /// Drops an override, and goes back to the prefab's value.
    Revert,
    /// Writes an override into its prefab.
    Apply,
    /// Pauses when the part of the field that the path leads to changes.
    BreakOnChange(Vec<PathStep>),
    /// Lists the changes to the part of the field that the path leads to.
    WhoChanged(Vec<PathStep>),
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
    /// Whether a field's context menu has "Who changed this?" and "Break on change".
    pub offers_breakpoints: bool,
    /// Whether a number's context menu can plot it.
    pub offers_plots: bool,
    /// With a state, the field has a key button.
    pub key_state: Option<KeyState>,
    /// Values are shown, copied and plotted, but cannot be changed.
    pub is_read_only: bool,
    pub effect: Effect,
}

/// In a narrower form, a label goes above its widget.
const MIN_WIDTH_FOR_COLUMNS: f32 = 250.0;
const STACKED_LABEL_HEIGHT: f32 = 18.0;

/// The small button at the end of a row.
struct RowButton {
    icon: Icon,
    verb: &'static str,
    action: FieldAction,
}

/// Allocates a row and paints its label. Returns the label's response and the rectangle for the row's widget.
/// Room for one button is left after that rectangle.
pub fn labelled_row(ui: &mut Ui, label: &str, name: &str, depth: usize) -> (Response, Rect) {
    row_with_label(ui, RowLabel { text: label, name, depth, is_faint: false, is_widget_small: false })
}

struct RowLabel<'a> {
    text: &'a str,
    name: &'a str,
    depth: usize,
    is_faint: bool,
    /// The widget is a checkbox, which fits beside its label however narrow the form is.
    is_widget_small: bool,
}

fn row_with_label(ui: &mut Ui, label: RowLabel) -> (Response, Rect) {
    let width = ui.available_width();
    let is_narrow = width < MIN_WIDTH_FOR_COLUMNS;
    let is_stacked = is_narrow && !label.is_widget_small;
    let above = if is_stacked && !label.text.is_empty() { STACKED_LABEL_HEIGHT } else { 0.0 };
    let (id, rect) = ui.allocate_space(vec2(width, above + ROW));
    let indent = rect.left() + PADDING + label.depth as f32 * INDENT;
    let split = if is_stacked {
        indent
    } else if is_narrow {
        rect.right() - 60.0
    } else {
        rect.left() + (width * 0.375).min(200.0)
    };
    let label_rect = if is_stacked { rect.with_max_y(rect.top() + above) } else { rect.with_max_x(split) };
    let response = ui.interact(label_rect, id, Sense::CLICK);
    widgets::name(&response, Role::Label, &format!("{} label", label.name));
    let color = match (label.is_faint, response.hovered()) {
        (true, _) => theme::FAINT,
        (false, true) => theme::TEXT,
        (false, false) => theme::SUBDUED,
    };
    let text_rect = label_rect.with_min_x(indent).with_max_x(label_rect.right() - 4.0);
    let lowered = vec2(0.0, if is_stacked { 2.0 } else { 0.0 });
    paint_text(ui, text_rect.translate(lowered), label.text, theme::body(), color);
    let widget = rect.with_min_y(rect.top() + above).with_min_x(split);
    (response, widget.with_max_x((rect.right() - 26.0).max(split + 18.0)).shrink2(vec2(0.0, 2.0)))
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
            is_read_only: false,
            effect: Effect::Active,
        }
    }

    /// Shows a field. `values` holds its value on each thing that is edited, and must not be empty.
    /// With `may_reset`, a value that is not the field's default gets a button to reset it.
    pub fn field(&self, ui: &mut Ui, field: &Field, values: Vec<Value>, may_reset: bool) -> Option<FieldAction> {
        if self.effect == Effect::Hidden {
            // Takes up the field's automatic id, so that the widgets after it keep theirs.
            ui.skip_ahead_auto_ids(1);
            return None;
        }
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
        let slot = Slot { effect: self.effect.clone(), ..Slot::new(self.owner, field, values) };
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
        let label = RowLabel {
            text: &slot.label,
            name: &slot.name,
            depth: slot.path.len(),
            is_faint: slot.effect != Effect::Active,
            is_widget_small: *kind == Kind::Bool,
        };
        let (label, rect) = row_with_label(ui, label);
        // Every row makes room for a key button, so that the widgets stay in line.
        let (key_rect, rect) =
            rect.split_left_right_at_x(rect.left() + if self.key_state.is_some() { 16.0 } else { 0.0 });
        let key_state = if slot.path.is_empty() { self.key_state } else { None };
        // The tooltip begins with the label, which a narrow form may have cut short.
        let explain = |ui: &mut Ui| {
            ui.label(RichText::new(&slot.label).color(theme::STRONG));
            if !tooltip.is_empty() {
                ui.label(tooltip);
            }
            if let Effect::Greyed(reason) = &slot.effect {
                ui.colored_label(theme::WARNING, reason);
            }
        };
        let label = label.on_hover_ui(explain).on_disabled_hover_ui(explain);
        let from_menu = self.context_menu(&label, slot, kind);
        // The button's `Ui` is made even without a button. Otherwise the ids after it would shift when a Reset button
        // appears, which would end the drag that changed the value.
        let end = &mut from_left(ui, Rect::from_min_size(rect.right_top() + vec2(3.0, 0.0), vec2(CONTROL, CONTROL)));
        let mut from_button = None;
        if key_state.is_some_and(|state| key_button(ui, key_rect, &slot.name, state)) {
            from_button = Some(FieldAction::ToggleKey);
        }
        if let Some(RowButton { icon, verb, action }) = button
            && !self.is_read_only
            && widgets::icon_button(end, icon, &format!("{verb} {}", slot.name), Look::Plain).clicked()
        {
            from_button = Some(action);
        }
        let widget = &mut from_left(ui, rect);
        let mut from_drop = None;
        if self.can_change(slot) {
            from_drop = self.dropped_on_list(ui, label.rect.union(rect), slot, kind);
        } else if *kind != Kind::Any {
            // A script's table is left enabled, so that it can be opened.
            disable(widget, self.is_read_only);
        }
        let from_widget = self.value_widget(widget, slot, kind);
        let from_parts = ui.push_id(&slot.label, |ui| self.part_rows(ui, slot, kind)).inner;
        from_widget.or(from_button).or(from_menu).or(from_drop).or(from_parts)
    }

    fn can_change(&self, slot: &Slot) -> bool {
        !self.is_read_only && slot.effect == Effect::Active
    }
}

/// A read-only value loses its box and stays easy to read, where one that has no effect fades.
fn disable(ui: &mut Ui, is_read_only: bool) {
    if is_read_only {
        let visuals = ui.visuals_mut();
        visuals.disabled_alpha = 0.85;
        visuals.text_edit_bg_color = Some(Color32::TRANSPARENT);
        visuals.widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        visuals.selection.bg_fill = theme::FAINT;
    }
    ui.disable();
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
