//! Which scripts and callbacks take the time.

use super::commands::Command;
use super::queue::Queue;
use super::theme::{self, PADDING};
use super::widgets::{self, Look, from_left, from_right, grouped, paint_text};
use crate::play::profile::{Cost, Profile};
use crate::workspace::Workspace;
use eframe::egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use std::time::Duration;

const COLUMN: f32 = 92.0;

pub fn duration_text(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 1e-3.. => format!("{:.2} ms", seconds * 1e3),
        seconds => format!("{:.1} µs", seconds * 1e6),
    }
}

/// Each script, the dearest first, followed by its callbacks. The flag is set for a script.
fn table(profile: &Profile) -> Vec<(&str, bool, Cost)> {
    let (ranking, mut scripts) = (profile.ranking(), Vec::<(&str, Cost)>::new());
    for &(script, _, cost) in &ranking {
        match scripts.iter_mut().find(|it| it.0 == script) {
            Some((_, sum)) => *sum = sum.plus(cost),
            None => scripts.push((script, cost)),
        }
    }
    scripts.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.own));
    let with_callbacks = |(script, sum)| {
        let own = ranking.iter().filter(move |it| it.0 == script).map(|it| (it.1.name(), false, it.2));
        [(script, true, sum)].into_iter().chain(own)
    };
    scripts.into_iter().flat_map(with_callbacks).collect()
}

/// Returns the room that is left for the name.
fn paint_cells(ui: &Ui, row: Rect, cells: [String; 5], color: Color32) -> Rect {
    for (index, text) in cells.iter().rev().enumerate() {
        let place = pos2(row.right() - PADDING - index as f32 * COLUMN, row.center().y);
        ui.painter().text(place, Align2::RIGHT_CENTER, text, theme::body(), color);
    }
    row.with_min_x(row.left() + PADDING).with_max_x(row.right() - 5.0 * COLUMN)
}

pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let rect = widgets::toolbar(ui).shrink2(vec2(4.0, 0.0));
    if widgets::tick_box(&mut from_left(ui, rect), Some(work.wishes.profiles), "Time each call", true).clicked() {
        queue.later(|work| work.wishes.profiles ^= true);
    }
    queue.button(&mut from_right(ui, rect), work, Command::SaveChromeTrace, Look::Plain);
    let rows = work.run.as_ref().map(|run| table(&run.profile)).unwrap_or_default();
    if rows.is_empty() {
        return widgets::empty_state(
            ui,
            Icon::Gauge,
            "Tick Time each call and play. Timing makes scripts several times slower, so it is off until you ask.",
        );
    }
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let room = paint_cells(
        ui,
        header,
        ["Calls", "Own time", "With nested", "Mean", "Longest"].map(String::from),
        theme::SUBDUED,
    );
    paint_text(ui, room, "Script and callback", theme::body(), theme::SUBDUED);
    widgets::rows(ui, ScrollArea::vertical(), rows.len(), |ui, index| {
        let (name, is_script, cost) = rows[index];
        let row = widgets::row(ui, &format!("{}. {name}", index + 1), false, Sense::hover()).rect;
        let [own, total, mean, longest] =
            [cost.own, cost.total, cost.total.div_f64(cost.calls as f64), cost.longest].map(duration_text);
        let color = if is_script { theme::STRONG } else { theme::TEXT };
        let room = paint_cells(ui, row, [grouped(cost.calls), own, total, mean, longest], color);
        let share = cost.own.as_secs_f32() / rows[0].2.own.as_secs_f32().max(1e-9);
        ui.painter().rect_filled(
            room.with_max_x(room.left() + room.width() * share).expand2(vec2(4.0, -3.0)),
            3,
            theme::LIFE_LIVE,
        );
        paint_text(
            ui,
            room.with_min_x(room.left() + if is_script { 0.0 } else { theme::INDENT }),
            name,
            theme::body(),
            color,
        );
    });
}
