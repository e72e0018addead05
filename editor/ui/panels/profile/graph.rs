//! The time of every frame of the run as stacked bars, and the parts of one frame.

use crate::play::debugger::{FrameCost, FrameCosts, PARTS};
use crate::play::{PlayState, Run};
use crate::ui::commands::Queue;
use crate::ui::kit::format::{duration_text, grouped};
use crate::ui::kit::theme::{self, PADDING};
use crate::ui::kit::widgets::{self, paint_text};
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Color32, Rect, Sense, Ui, pos2, vec2};
use std::time::Duration;

const BAR_WIDTH: f32 = 3.0;
/// A click goes to the slowest frame within this many bars, so that a thin spike is easy to hit.
const CLICK_REACH: usize = 2;
const LEGEND_ROW: f32 = 18.0;
const LEGEND_COLUMN: f32 = 176.0;
const AXIS_WIDTH: f32 = 58.0;

/// One line of the legend.
struct Entry {
    color: Option<Color32>,
    name: String,
    value: String,
    about: &'static str,
}

fn time_text(seconds: f32) -> String {
    duration_text(Duration::from_secs_f32(seconds))
}

fn entries(cost: &FrameCost) -> Vec<Entry> {
    let figure = |name: &str, value, about| Entry { color: None, name: name.to_owned(), value, about };
    let frame = format!("Frame {}", grouped(cost.frame.into()));
    let mut entries =
        vec![figure(&frame, time_text(cost.total()), "The frame under the pointer, or else the playhead's")];
    for (((name, about), seconds), color) in PARTS.into_iter().zip(cost.seconds).zip(theme::FRAME_PARTS) {
        entries.push(Entry { color: Some(color), ..figure(name, time_text(seconds), about) });
    }
    let draw_calls = cost.draw_calls.map_or("–".to_owned(), |calls| grouped(calls.into()));
    entries.extend([
        figure("Draw calls", draw_calls, "Those for meshes and their shadows, while the Game view shows the frame"),
        figure("Script memory", format!("{:.1} MB", cost.script_megabytes), "What scripts hold, and their garbage"),
        figure("Editor memory", format!("{:.0} MB", cost.resident_megabytes), "The game, its history and the editor"),
    ]);
    entries
}

/// Where there are more frames than bars, each bar is the slowest of its frames, so that no spike is lost.
fn bars(costs: &FrameCosts, room: usize) -> Vec<&FrameCost> {
    let count = costs.all().len();
    // With a whole power of two, the bars stand still as the run grows.
    let per_bar = count.div_ceil(room.max(1)).next_power_of_two();
    (0..count).step_by(per_bar).filter_map(|first| costs.slowest_in(first..count.min(first + per_bar))).collect()
}

/// The time at the graph's top: a round number that leaves room for all but the few worst bars.
fn ceiling(bars: &[&FrameCost]) -> f32 {
    let mut totals: Vec<f32> = bars.iter().map(|cost| cost.total()).collect();
    totals.sort_by(f32::total_cmp);
    let wanted = totals[totals.len() - 1].min(totals[totals.len() * 9 / 10] * 4.0).max(1e-4);
    let decade = 10f32.powf(wanted.log10().floor());
    [1.0, 2.0, 4.0, 6.0].into_iter().map(|it| it * decade).find(|&it| it >= wanted).unwrap_or(decade * 10.0)
}

/// While the game runs, its newest frame has yet to be drawn, so an earlier one stands for it.
fn current_cost(run: &Run) -> Option<&FrameCost> {
    let costs = run.costs();
    if run.state() == PlayState::Running
        && run.past_frame().is_none()
        && let Some(drawn) = costs.latest_drawn()
    {
        return Some(drawn);
    }
    costs.of_frame(run.shown_frame()).or(costs.all().last())
}

pub(super) fn ui(ui: &mut Ui, run: &Run, queue: &mut Queue, height: f32) {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
    let whole = whole.shrink2(vec2(PADDING, 6.0));
    let rows = ((whole.height() / LEGEND_ROW) as usize).max(1);
    let legend_width =
        (entries(&FrameCost::default()).len().div_ceil(rows) as f32 * LEGEND_COLUMN).min(whole.width() * 0.7);
    let (graph, legend) = whole.split_left_right_at_x(whole.right() - legend_width);
    let graph = graph.with_min_x(graph.left() + AXIS_WIDTH).shrink2(vec2(0.0, 4.0));

    let bars = bars(run.costs(), (graph.width() / BAR_WIDTH) as usize);
    let response = ui.interact(graph, ui.make_persistent_id("frame times"), Sense::click());
    widgets::name(&response, Role::Canvas, "Frame times");
    let pointed = response.hover_pos().or(response.interact_pointer_pos()).and_then(|at| {
        let index = ((at.x - graph.left()) / BAR_WIDTH) as usize;
        let near = index.saturating_sub(CLICK_REACH)..bars.len().min(index + CLICK_REACH + 1);
        near.max_by(|&a, &b| bars[a].total().total_cmp(&bars[b].total()))
    });
    if response.clicked()
        && let Some(index) = pointed
    {
        let frame = bars[index].frame;
        queue.change_run(move |run| run.scrub_to(frame));
    }

    let at_playhead = run.past_frame().map(|frame| bars.partition_point(|bar| bar.frame < frame).min(bars.len() - 1));
    paint_bars(ui, graph, &bars, [(pointed, theme::PRESSED), (at_playhead, theme::SELECTED)]);
    let shown = pointed.map(|index| bars[index]).or(current_cost(run));
    for (index, entry) in shown.map(entries).unwrap_or_default().into_iter().enumerate() {
        let corner = legend.min + vec2((index / rows) as f32 * LEGEND_COLUMN, (index % rows) as f32 * LEGEND_ROW);
        let cell = Rect::from_min_size(corner, vec2(LEGEND_COLUMN, LEGEND_ROW));
        if cell.right() <= legend.right() + 1.0 {
            show_entry(ui, cell.with_min_x(cell.left() + 16.0), index, &entry);
        }
    }
}

/// `marks` are bars to give a background of a colour.
fn paint_bars(ui: &Ui, graph: Rect, bars: &[&FrameCost], marks: [(Option<usize>, Color32); 2]) {
    let top = ceiling(bars);
    let y_of = |seconds: f32| graph.bottom() - graph.height() * (seconds / top).min(1.0);
    let column = |index: usize| {
        let left = graph.left() + index as f32 * BAR_WIDTH;
        Rect::from_x_y_ranges(left..=left + BAR_WIDTH, graph.y_range())
    };
    let painter = ui.painter();
    for seconds in [0.0, top / 2.0, top] {
        painter.hline(graph.x_range(), y_of(seconds), (1.0, theme::SEPARATOR));
        let label = format!("{} ms", (seconds * 1e5).round() / 100.0);
        painter.text(
            pos2(graph.left() - 6.0, y_of(seconds)),
            Align2::RIGHT_CENTER,
            label,
            theme::body(),
            theme::SUBDUED,
        );
    }
    for (index, color) in marks {
        if let Some(index) = index {
            painter.rect_filled(column(index).expand2(vec2(3.0, 0.0)), 0, color);
        }
    }
    for (index, bar) in bars.iter().enumerate() {
        let mut below = 0.0;
        for (seconds, color) in bar.seconds.into_iter().zip(theme::FRAME_PARTS) {
            let part = column(index).with_max_y(y_of(below)).with_min_y(y_of(below + seconds));
            if part.height() >= 0.25 {
                painter.rect_filled(part, 0, color);
            }
            below += seconds;
        }
    }
}

fn show_entry(ui: &Ui, cell: Rect, index: usize, entry: &Entry) {
    let response = ui.interact(cell, ui.make_persistent_id(("legend", index)), Sense::hover());
    widgets::name(&response, Role::Label, &format!("{} {}", entry.name, entry.value));
    response.on_hover_text(entry.about);
    let color = if index == 0 { theme::STRONG } else { theme::TEXT };
    let value = ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, &entry.value, theme::body(), color);
    let mut name = cell.with_max_x(value.left() - 4.0);
    if let Some(swatch) = entry.color {
        ui.painter().rect_filled(
            Rect::from_center_size(cell.left_center() + vec2(4.0, 0.0), vec2(8.0, 8.0)),
            2,
            swatch,
        );
        name.min.x += 14.0;
    }
    paint_text(ui, name, &entry.name, theme::body(), if index == 0 { color } else { theme::SUBDUED });
}
