//! The fields of a blend, and a map of its clips.

use super::Scope;
use super::details::{clip_row, name_row, rows};
use crate::ui::kit::theme::{self, PADDING, ROW};
use crate::ui::kit::widgets::{self, Look, from_right};
use cuelight_runtime::assets::machine::State;
use cuelight_runtime::glam::DVec2;
use cuelight_runtime::systems::animation::blend_weights;
use eframe::egui::{Sense, Ui, Vec2, pos2, vec2};
use lucide_icons::Icon;

/// The names of the parameters that a blend can go by.
pub(super) fn numbers(scope: &Scope) -> Vec<String> {
    let numbers = scope.machine.parameters.iter().filter(|it| it.first_value().as_number().is_some());
    numbers.map(|parameter| parameter.name.clone()).collect()
}

pub(super) fn show(ui: &mut Ui, scope: &Scope, state: &mut State) {
    if let Some(name) = name_row(ui, ("Blend", "X goes by"), &state.blend_x, None, || numbers(scope)) {
        state.blend_x = name;
    }
    if let Some(name) = name_row(ui, ("Blend", "Y goes by"), &state.blend_y, Some("Nothing"), || numbers(scope)) {
        state.blend_y = name;
    }
    let number = |name: &str| scope.value_of(name).and_then(|value| value.as_number()).unwrap_or(0.0);
    let at = DVec2::new(number(&state.blend_x), number(&state.blend_y));
    let weights = blend_weights(state, at);
    map(ui, state, at, &weights);

    let fields: &[&str] =
        if state.blend_y.is_empty() { &["x", "speed", "offset"] } else { &["x", "y", "speed", "offset"] };
    let mut removed = None;
    for (index, point) in state.blend.iter_mut().enumerate() {
        let owner = format!("Blend clip {}", index + 1);
        ui.push_id(index, |ui| {
            let row = ui.available_rect_before_wrap();
            ui.painter().hline(row.x_range(), row.top() + 2.0, (1.0, theme::SEPARATOR));
            ui.add_space(5.0);
            if let Some(clip) = clip_row(ui, scope, &owner, &point.clip, None) {
                point.clip = clip;
            }
            let end = row.with_min_y(ui.cursor().top() - ROW).with_max_y(ui.cursor().top()).shrink2(vec2(3.0, 2.0));
            if widgets::icon_button(&mut from_right(ui, end), Icon::X, &format!("Remove {owner}"), Look::Plain)
                .clicked()
            {
                removed = Some(index);
            }
            rows(ui, scope.work, &owner, point, fields);
        });
    }
    if let Some(index) = removed {
        state.blend.remove(index);
        // One clip is no blend.
        if state.blend.len() <= 1 {
            state.clip = state.blend.pop().map(|point| point.clip).unwrap_or_default();
            state.blend_x.clear();
            state.blend_y.clear();
        }
    }
}

/// A dot for each clip, with a ring as large as its weight, and a mark where the parameters are.
fn map(ui: &mut Ui, state: &State, at: DVec2, weights: &[f64]) {
    let is_flat = state.blend_y.is_empty();
    let (_, frame) = ui.allocate_space(vec2(ui.available_width(), if is_flat { 44.0 } else { 130.0 }));
    let frame = frame.shrink2(vec2(PADDING, 4.0));
    ui.painter().rect_filled(frame, theme::RADIUS, theme::BAR);
    let area = frame.shrink(18.0);
    let points = || state.blend.iter().map(|point| DVec2::new(point.x, if is_flat { 0.0 } else { point.y }));
    let low = points().fold(DVec2::INFINITY, DVec2::min);
    let high = points().fold(DVec2::NEG_INFINITY, DVec2::max);
    let on_screen = |point: DVec2| {
        let share =
            ((point - low) / (high - low)).map(|share| if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.5 });
        pos2(area.left() + area.width() * share.x as f32, area.bottom() - area.height() * share.y as f32)
    };
    let origin = on_screen(DVec2::ZERO);
    ui.painter().hline(area.x_range(), origin.y, (1.0, theme::PRESSED));
    ui.painter().vline(origin.x, area.y_range(), (1.0, theme::PRESSED));
    for (index, (point, weight)) in points().zip(weights).enumerate() {
        let centre = on_screen(point);
        ui.painter().circle_filled(centre, 4.0 + 10.0 * weight.sqrt() as f32, theme::SELECTED);
        ui.painter().circle_filled(centre, 4.0, theme::ACCENT_TEXT);
        let spot = eframe::egui::Rect::from_center_size(centre, Vec2::splat(16.0));
        let text = format!("{}: {:.0}%", state.blend[index].clip, weight * 100.0);
        ui.interact(spot, ui.make_persistent_id(("point", index)), Sense::hover()).on_hover_text(text);
    }
    ui.painter().circle_stroke(on_screen(at), 6.0, (2.0, theme::PLAYING));
}
