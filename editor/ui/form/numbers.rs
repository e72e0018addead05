//! Boxes for numbers and vectors, which are dragged or typed in.

use super::{Act, Place};
use crate::field_edit::Inner;
use crate::ui::theme::{self, CONTROL};
use cuelight_runtime::schema::Value;
use eframe::egui::{self, DragValue, Response, Ui, vec2};

/// Takes sums such as `2*1.5`, and a comma for the point.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".").replace('−', "-");
    // The parser recurses into brackets.
    let evaluate = || exmex::eval_str::<f64>(Some(&text).filter(|text| text.len() < 200)?).ok();
    text.parse().ok().or_else(evaluate).filter(|number: &f64| (*number as f32).is_finite())
}

fn short(number: f64) -> String {
    let decimals = 1 + [1000.0, 100.0, 0.1].iter().filter(|&&limit| number.abs() < limit).count();
    let text = format!("{number:.decimals$}");
    Some(text.trim_end_matches('0').trim_end_matches('.')).filter(|&it| it != "-0").unwrap_or("0").to_owned()
}

fn number(
    ui: &mut Ui,
    place: &Place,
    width: f32,
    shape: impl FnOnce(DragValue) -> DragValue,
) -> (Response, Option<f64>) {
    // While it is typed in, the box keeps the value that it had, or a running game would replace the text.
    let id = ui.make_persistent_id(("held", &place.name));
    let old = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(place.value().as_number().unwrap_or_default());
    let (mut value, shown) = (old, place.text(&short(old)).to_owned());
    let was_typed = std::cell::Cell::new(false);
    let drag = DragValue::new(&mut value)
        .update_while_editing(false)
        .clamp_existing_to_range(false)
        .clip_text(true)
        .max_decimals(4);
    let drag = drag.custom_formatter(|now, _| if now == old { shown.clone() } else { short(now) });
    // Leaving the box untouched must not round the value.
    let drag = drag.custom_parser(|text| parse_number(text).filter(|_| text != shown).inspect(|_| was_typed.set(true)));
    let response = ui.add_sized(vec2(width, CONTROL), shape(drag)).accessible_name(&place.name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, value));
    }
    (response, Some(value).filter(|&value| value != old || was_typed.get() && place.is_mixed()))
}

pub(super) fn ranged(ui: &mut Ui, place: &Place, min: f64, max: f64, is_whole: bool) -> Option<f64> {
    let (mut slid, has_slider) =
        (place.value().as_number().unwrap_or_default(), max - min <= 360.0 && ui.available_width() > 110.0);
    let mut moved = None;
    if has_slider {
        ui.spacing_mut().slider_width = ui.available_width() - 56.0;
        let slider = egui::Slider::new(&mut slid, min..=max).show_value(false).clamping(egui::SliderClamping::Edits);
        let slider = if is_whole { slider.step_by(1.0) } else { slider.max_decimals(3) };
        moved = ui.add(slider).accessible_name(format!("{} slider", place.name)).changed().then_some(slid);
    }
    let speed = if is_whole {
        0.1
    } else if has_slider {
        (max - min) / 300.0
    } else {
        (slid.abs() / 100.0).clamp(0.01, 1.0)
    };
    let (_, typed) = number(ui, place, ui.available_width(), |drag| drag.range(min..=max).speed(speed));
    moved.or(typed).map(|number| number.clamp(min, max))
}

pub(super) fn vector(ui: &mut Ui, place: &Place) -> Option<Act> {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 3.0;
    let (width, speed) = ((ui.available_width() - 6.0) / 3.0, if place.label == "Rotation" { 0.5 } else { 0.02 });
    let axis = |axis: usize| {
        let inner = place.inner(Inner::Axis(axis), ["X", "Y", "Z"][axis].into())?;
        let (response, value) = number(ui, &inner, width, |drag| drag.speed(speed));
        let stripe = response.rect.with_max_x(response.rect.left() + 2.0).shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(stripe, 1, theme::AXES[axis]);
        value.map(|value| inner.set(Value::Number(value)))
    };
    (0..3).filter_map(axis).last()
}
