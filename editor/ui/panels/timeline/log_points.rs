//! A lane for each log point, with its messages as marks, or as a plot if they have numbers.

use super::Scope;
use super::marks::MARK_SPACING;
use super::ruler::Axis;
use crate::play::LineBreakpoint;
use crate::play::travel::{LogMessage, Spot, Target};
use crate::ui::commands::FileCommand;
use crate::ui::kit::format::grouped;
use crate::ui::kit::theme::{self, PADDING, ROW};
use crate::ui::kit::widgets::{self, paint_text};
use crate::ui::shared::line_breakpoints::{paint_marker, place_of};
use eframe::egui::{Rect, Response, Sense, Shape, Ui, UiBuilder, pos2, vec2};

const MAX_IN_TOOLTIP: usize = 10;

/// Shows the lanes at the top of `body`, in no more than half of it, and returns the rest.
pub(super) fn show(ui: &mut Ui, scope: &mut Scope, body: Rect, axis: Axis, chart: &Response) -> Rect {
    let Some(findings) = scope.run.session().findings() else { return body };
    let mut rest = body;
    for (point, messages) in findings.log_points.iter().take(((body.height() / 2.0 / ROW) as usize).max(1)) {
        let (row, below) = rest.split_top_bottom_at_y((rest.top() + ROW).min(rest.bottom()));
        label(ui, scope, row.with_max_x(axis.across.min), point, messages);
        let band = row.with_min_x(axis.across.min).shrink2(vec2(0.0, 3.0));
        paint(ui, band, messages, axis);
        follow_pointer(scope, band, messages, axis, chart);
        ui.painter().hline(row.x_range(), row.bottom() - 0.5, (1.0, theme::SEPARATOR));
        rest = below;
    }
    rest
}

/// The log point's place, and its latest message at the playhead.
fn label(ui: &mut Ui, scope: &mut Scope, rect: Rect, point: &LineBreakpoint, messages: &[LogMessage]) {
    let side = &mut ui.new_child(UiBuilder::new().id_salt((&point.path, point.line)).max_rect(rect));
    let shown = scope.run.debug_stop().map_or(Spot::end_of(scope.run.shown_frame()), |stop| stop.spot());
    let latest = messages[..messages.partition_point(|message| message.spot <= shown)].last();
    let latest = latest.map_or("", |message| &message.text);
    let place = place_of(point);
    let row = widgets::row(side, &format!("Log point {place} {latest}"), false, Sense::CLICK);
    paint_marker(side.painter(), rect.left_center() + vec2(PADDING + 2.0, 0.0), point);
    let room = rect.with_min_x(rect.left() + 22.0).with_max_x(rect.right() - 6.0);
    let end = paint_text(side, room, &place, theme::body(), theme::TEXT);
    paint_text(side, room.with_min_x(end + 6.0), latest, theme::small(), theme::SUBDUED);
    if row.clicked() {
        scope.queue.push(FileCommand::OpenSource(point.path.clone(), Some(point.line)));
    }
}

/// The messages whose frames have their middles between two xs.
fn between(messages: &[LogMessage], axis: Axis, left: f32, right: f32) -> &[LogMessage] {
    let first_after = |x| messages.partition_point(|message| f64::from(message.spot.frame) + 0.5 < axis.time(x));
    &messages[first_after(left)..first_after(right)]
}

fn paint(ui: &Ui, band: Rect, messages: &[LogMessage], axis: Axis) {
    const COLUMN: f32 = 2.0;
    let painter = ui.painter_at(band.expand2(vec2(0.0, 3.0)));
    // The x of each column that has numbers, with their least and their greatest.
    let mut columns: Vec<(f32, f64, f64)> = Vec::new();
    for x in (0..(band.width() / COLUMN) as usize).map(|column| band.left() + column as f32 * COLUMN) {
        let inside = between(messages, axis, x, x + COLUMN);
        let numbers = inside.iter().filter_map(|message| message.number).filter(|number| number.is_finite());
        match numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            Some((least, greatest)) => columns.push((x + COLUMN / 2.0, least, greatest)),
            None if inside.is_empty() => {}
            None => _ = painter.vline(x + COLUMN / 2.0, band.y_range(), (COLUMN, theme::MARK_PRINT)),
        }
    }
    let min = columns.iter().map(|column| column.1).fold(f64::MAX, f64::min);
    let max = columns.iter().map(|column| column.2).fold(f64::MIN, f64::max);
    let y = |number: f64| {
        band.bottom() - band.height() * if max > min { ((number - min) / (max - min)) as f32 } else { 0.5 }
    };
    let middles = columns.iter().map(|&(x, least, greatest)| pos2(x, y(least.midpoint(greatest))));
    painter.add(Shape::line(middles.collect(), (1.0, theme::MARK_SIGNAL.gamma_multiply(0.6))));
    for (x, least, greatest) in columns {
        painter.vline(x, y(greatest) - 1.5..=y(least) + 1.5, (COLUMN + 1.0, theme::MARK_SIGNAL));
    }
}

/// Lists the messages under the pointer. A click goes to the first of them, and each further click to the next.
fn follow_pointer(scope: &mut Scope, band: Rect, messages: &[LogMessage], axis: Axis, chart: &Response) {
    let Some(pointer) = chart.hover_pos().filter(|&pointer| band.contains(pointer)) else { return };
    let near = between(messages, axis, pointer.x - MARK_SPACING / 2.0, pointer.x + MARK_SPACING / 2.0);
    let Some(first) = near.first() else { return };
    chart.clone().on_hover_ui_at_pointer(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for message in near.iter().take(MAX_IN_TOOLTIP) {
            ui.label(format!("Frame {}: {}", grouped(message.spot.frame.into()), message.text));
        }
        if near.len() > MAX_IN_TOOLTIP {
            ui.weak(format!("and {} more", grouped((near.len() - MAX_IN_TOOLTIP) as u64)));
        }
    });
    if chart.clicked() {
        let stop = scope.run.debug_stop().map(|stop| stop.spot());
        let next = near.iter().skip_while(|message| Some(message.spot) != stop).nth(1);
        let spot = next.unwrap_or(first).spot;
        scope.queue.change_run(move |run| run.travel_to(Target::Spot(spot)));
    }
}
