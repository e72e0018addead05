//! Which scripts and callbacks take the time.

use crate::play::debugger::{Cost, Profile};
use crate::ui::kit::format::{duration_text, grouped};
use crate::ui::kit::theme::PADDING;
use crate::ui::kit::widgets::paint_text;
use crate::ui::kit::{theme, widgets};
use eframe::egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use std::time::Duration;

const COLUMN_WIDTH: f32 = 92.0;

/// The total of a script, or one of its callbacks.
struct Row<'a> {
    name: &'a str,
    is_script: bool,
    cost: Cost,
}

/// Each script followed by its callbacks, with the slowest script first.
fn table(profile: &Profile) -> Vec<Row<'_>> {
    let ranking = profile.ranking();
    let mut totals: Vec<Row> = Vec::new();
    for &(script, _, cost) in &ranking {
        match totals.iter_mut().find(|total| total.name == script) {
            Some(total) => total.cost = total.cost.plus(cost),
            None => totals.push(Row { name: script, is_script: true, cost }),
        }
    }
    totals.sort_by_key(|total| std::cmp::Reverse(total.cost.own));
    let mut rows = Vec::new();
    for total in totals {
        let name = total.name;
        rows.push(total);
        for &(_, callback, cost) in ranking.iter().filter(|(script, ..)| *script == name) {
            rows.push(Row { name: callback.name(), is_script: false, cost });
        }
    }
    rows
}

pub(super) fn ui(ui: &mut Ui, profile: &Profile) {
    let rows = table(profile);
    let Some(slowest) = rows.first() else { return };
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let titles = ["Calls", "Own time", "With nested", "Mean", "Longest"].map(String::from);
    let name_rect = paint_cells(ui, header, titles, theme::SUBDUED);
    paint_text(ui, name_rect, "Script and callback", theme::body(), theme::SUBDUED);
    widgets::rows(ui, ScrollArea::vertical(), rows.len(), |ui, index| {
        show_row(ui, index, &rows[index], slowest.cost.own);
    });
}

/// The bar behind the row's name is at its full width for an own time of `full_bar`.
fn show_row(ui: &mut Ui, index: usize, row: &Row, full_bar: Duration) {
    let Row { name, is_script, cost } = *row;
    let rect = widgets::row(ui, &format!("{}. {name}", index + 1), false, Sense::hover()).rect;
    let cells = [
        grouped(cost.calls),
        duration_text(cost.own),
        duration_text(cost.total),
        duration_text(cost.total.div_f64(cost.calls as f64)),
        duration_text(cost.longest),
    ];
    let color = if is_script { theme::STRONG } else { theme::TEXT };
    let name_rect = paint_cells(ui, rect, cells, color);
    let share = cost.own.as_secs_f32() / full_bar.as_secs_f32().max(1e-9);
    let bar = name_rect.with_max_x(name_rect.left() + name_rect.width() * share).expand2(vec2(4.0, -3.0));
    ui.painter().rect_filled(bar, 3, theme::LIFE_LIVE);
    let indent = if is_script { 0.0 } else { theme::INDENT };
    paint_text(ui, name_rect.with_min_x(name_rect.left() + indent), name, theme::body(), color);
}

/// Paints the columns at the right of a row. Returns the rectangle that is left for its name.
fn paint_cells(ui: &Ui, row: Rect, cells: [String; 5], color: Color32) -> Rect {
    for (index, text) in cells.iter().rev().enumerate() {
        let position = pos2(row.right() - PADDING - index as f32 * COLUMN_WIDTH, row.center().y);
        ui.painter().text(position, Align2::RIGHT_CENTER, text, theme::body(), color);
    }
    row.with_min_x(row.left() + PADDING).with_max_x(row.right() - 5.0 * COLUMN_WIDTH)
}
