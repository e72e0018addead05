//! The bar in a lane that shows whether a script is awake, live, disabled or destroyed.

use super::Scope;
use super::ruler::Axis;
use crate::play::log::Log;
use crate::ui::kit::widgets::paint_text;
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::trace::Life;
use eframe::egui::{Mesh, Rect, Ui, vec2};

/// Paints a bar for each script, one above the other, across all of `ui`.
pub(super) fn paint_bars(ui: &Ui, log: &Log, scripts: &[u32], axis: Axis) {
    let band = ui.max_rect();
    let height = band.height() / scripts.len().max(1) as f32;
    let mut mesh = Mesh::default();
    for (index, &script) in scripts.iter().enumerate() {
        let strip = Rect::from_min_size(band.min + vec2(0.0, height * index as f32), vec2(band.width(), height));
        add_bar(&mut mesh, log, script, axis, strip);
    }
    ui.painter().add(mesh);
}

fn add_bar(mesh: &mut Mesh, log: &Log, script: u32, axis: Axis, band: Rect) {
    let changes = log.life_of(script);
    let end = axis.end_of_log(log).min(band.right());
    let latest_before = |x: f32| changes.partition_point(|&event| event < log.event_at(axis.time(x))).saturating_sub(1);
    let mut index = latest_before(band.left());
    while let Some(&event) = changes.get(index) {
        let left = axis.x_of(log, event).max(band.left());
        if left >= end {
            return;
        }
        // Of several changes within one point of the window, only the last is drawn.
        index = index.max(latest_before(left + 1.0));
        let right = changes.get(index + 1).map_or(end, |&next| axis.x_of(log, next).min(end));
        let stretch = band.with_min_x(left).with_max_x(right.max(left + 1.0));
        let (rect, color) = match log.life_after(changes[index]) {
            Life::Created => (stretch.shrink2(vec2(0.0, band.height() / 2.0 - 0.5)), theme::FAINT),
            Life::Awake => (stretch, theme::LIFE_AWAKE),
            Life::Live => (stretch, theme::LIFE_LIVE),
            Life::Disabled => (stretch, theme::LIFE_DISABLED),
            Life::Destroyed if left > band.left() => (stretch.with_max_x(left + 3.0), theme::SUBDUED),
            Life::Destroyed => return,
        };
        mesh.add_colored_rect(rect, color);
        index += 1;
    }
}

/// Per-frame callbacks have no marks, so their names are written on the last live stretch in view.
/// That is done only if there is room to the right of `marks_end`.
pub(super) fn label_per_frame_callbacks(ui: &Ui, scope: &Scope, script: u32, axis: Axis, marks_end: f32) {
    let log = scope.log;
    let band = ui.max_rect();
    let changes = log.life_of(script);
    let in_view = &changes[..changes.partition_point(|&event| event < log.event_at(axis.to))];
    let Some(index) = in_view.iter().rposition(|&event| log.life_after(event) == Life::Live) else { return };
    let names: Vec<_> = scope.index.folded_into(script).map(|callback| callback.name()).collect();
    if names.is_empty() {
        return;
    }
    let text = format!("{} throughout", names.join(", "));
    let stretch_end = changes.get(index + 1).map_or(axis.end_of_log(log), |&next| axis.x_of(log, next));
    let left = stretch_end.min(band.right()) - 8.0 - widgets::text_width(ui, &text, theme::small());
    if left > marks_end.max(axis.x_of(log, changes[index])) + 12.0 {
        paint_text(ui, band.with_min_x(left), &text, theme::small(), theme::SUBDUED);
    }
}
