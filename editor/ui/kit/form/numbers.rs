//! Boxes for numbers and vectors, which are dragged or typed in.

use super::slot::Hint;
use super::{FieldAction, Slot};
use crate::ui::kit::theme;
use crate::ui::kit::theme::CONTROL;
use cuelight_runtime::schema::Value;
use eframe::egui::{DragValue, Response, Slider, SliderClamping, Ui, vec2};
use std::cell::Cell;
use std::ops::RangeInclusive;

/// The expression parser recurses into brackets, so a long text could overflow the stack.
const MAX_EXPRESSION_BYTES: usize = 200;

/// Accepts expressions such as `2*1.5`, and a comma as the decimal point.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".").replace('−', "-");
    let number: f64 = match text.parse() {
        Ok(number) => number,
        Err(_) if text.len() < MAX_EXPRESSION_BYTES => exmex::eval_str(&text).ok()?,
        Err(_) => return None,
    };
    (number as f32).is_finite().then_some(number)
}

/// A number rounded to fit its box: the larger it is, the fewer decimals it keeps.
fn short_text(number: f64) -> String {
    let decimals = 1 + [1000.0, 100.0, 0.1].iter().filter(|&&limit| number.abs() < limit).count();
    let text = format!("{number:.decimals$}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// Returns the box's response, and the new number if it has changed.
fn number_box(
    ui: &mut Ui,
    slot: &Slot,
    width: f32,
    configure: impl FnOnce(DragValue) -> DragValue,
) -> (Response, Option<f64>) {
    // While the user types, the box keeps the value that it had. Otherwise a running game would replace the text.
    let id = ui.make_persistent_id(("held", &slot.name));
    let old = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(slot.value().as_number().unwrap_or_default());
    let shown = slot.text_unless_mixed(&short_text(old)).to_owned();
    let mut value = old;
    let was_typed = Cell::new(false);
    let parse = |text: &str| {
        // Leaving the box untouched must not round the value to what is shown.
        if text == shown {
            return None;
        }
        let number = parse_number(text)?;
        was_typed.set(true);
        Some(number)
    };
    let drag = DragValue::new(&mut value)
        .update_while_editing(false)
        .clamp_existing_to_range(false)
        .clip_text(true)
        .max_decimals(4)
        .custom_formatter(|number, _| if number == old { shown.clone() } else { short_text(number) })
        .custom_parser(parse);
    let response = ui.add_sized(vec2(width, CONTROL), configure(drag)).accessible_name(&slot.name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, value));
    }
    // Typing the first entity's own value is a change for the others.
    let has_changed = value != old || was_typed.get() && slot.is_mixed();
    (response, has_changed.then_some(value))
}

pub(super) fn number(ui: &mut Ui, slot: &Slot, range: RangeInclusive<f64>) -> Option<f64> {
    slider_and_box(ui, slot, range, false)
}

pub(super) fn integer(ui: &mut Ui, slot: &Slot, range: RangeInclusive<f64>) -> Option<i64> {
    slider_and_box(ui, slot, range, true).map(|number| number.round() as i64)
}

/// The slider is left out if the range is too long for one, or the row too narrow.
fn slider_and_box(ui: &mut Ui, slot: &Slot, range: RangeInclusive<f64>, is_integer: bool) -> Option<f64> {
    let span = range.end() - range.start();
    let has_slider = span <= 360.0 && ui.available_width() > 110.0;
    let mut value = slot.value().as_number().unwrap_or_default();
    let mut from_slider = None;
    if has_slider {
        ui.spacing_mut().slider_width = ui.available_width() - 56.0;
        let slider = Slider::new(&mut value, range.clone()).show_value(false).clamping(SliderClamping::Edits);
        let slider = if is_integer { slider.step_by(1.0) } else { slider.max_decimals(3) };
        if ui.add(slider).accessible_name(format!("{} slider", slot.name)).changed() {
            from_slider = Some(value);
        }
    }
    let speed = if is_integer {
        0.1
    } else if has_slider {
        span / 300.0
    } else {
        (value.abs() / 100.0).clamp(0.01, 1.0)
    };
    let (_, from_box) = number_box(ui, slot, ui.available_width(), |drag| drag.range(range.clone()).speed(speed));
    from_slider.or(from_box).map(|number| number.clamp(*range.start(), *range.end()))
}

pub(super) fn vector(ui: &mut Ui, slot: &Slot) -> Option<FieldAction> {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 3.0;
    let width = (ui.available_width() - 6.0) / 3.0;
    let speed = if slot.hint == Hint::Angles { 0.5 } else { 0.02 };
    let mut action = None;
    for (index, color) in theme::AXES.into_iter().enumerate() {
        let Some(axis) = slot.axis(index) else { continue };
        let (response, changed) = number_box(ui, &axis, width, |drag| drag.speed(speed));
        let stripe = response.rect.with_max_x(response.rect.left() + 2.0).shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(stripe, 1, color);
        if let Some(number) = changed {
            action = Some(axis.set(Value::Number(number)));
        }
    }
    action
}
