//! The rows of the breakpoints on lines, and the list of what a log point has said.

use crate::play::LineBreakpoint;
use crate::play::travel::{LogMessage, MAX_MESSAGES, Target};
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::format::{count, grouped};
use crate::ui::kit::theme::{self, PADDING};
use crate::ui::kit::widgets::{self, Look, from_left, from_right};
use crate::ui::shared::line_breakpoints::{self, place_of};
use crate::workspace::Workspace;
use eframe::egui::{self, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

/// A log point's file and line.
pub(super) type Listed = Option<(String, u32)>;

fn messages_of<'a>(work: &'a Workspace, path: &str, line: u32) -> Option<&'a [LogMessage]> {
    let log_points = &work.run()?.session().findings()?.log_points;
    Some(&log_points.iter().find(|(point, _)| point.path == path && point.line == line)?.1)
}

pub(super) fn row(ui: &mut Ui, work: &Workspace, queue: &mut Queue, point: &LineBreakpoint, listed: &mut Listed) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let rect = rect.shrink2(vec2(PADDING, 2.0));
    let place = place_of(point);
    let right = &mut from_right(ui, rect);
    if widgets::icon_button(right, Icon::X, &format!("Remove {place}"), Look::Plain).clicked() {
        line_breakpoints::remove(queue, point);
    }
    if messages_of(work, &point.path, point.line).is_some() {
        let this = Some((point.path.clone(), point.line));
        let label = format!("List the messages of {place}");
        if widgets::icon_button(right, Icon::List, &label, Look::Toggle(*listed == this)).clicked() {
            *listed = if *listed == this { None } else { this };
        }
    }
    let (head, tail) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.3).min(190.0));
    let left = &mut from_left(ui, head);
    if widgets::unlabelled_checkbox(left, Some(point.enabled), &format!("Use {place}")).clicked() {
        line_breakpoints::set(queue, LineBreakpoint { enabled: !point.enabled, ..point.clone() });
    }
    let (_, marker) = left.allocate_space(vec2(12.0, 12.0));
    line_breakpoints::paint_marker(left.painter(), marker.center(), point);
    if widgets::button(left, None, &place, Look::Link).on_hover_text(&point.path).clicked() {
        queue.push(FileCommand::OpenSource(point.path.clone(), Some(point.line)));
    }
    let fields = &mut from_left(ui, tail.with_max_x(tail.right() - 48.0));
    fields.push_id(&point.path, |ui| line_breakpoints::fields(ui, work, queue, point));
}

/// A side panel with the listed log point's messages. A click on one goes to the line as it said that.
pub(super) fn messages(ui: &mut Ui, work: &Workspace, queue: &mut Queue, listed: &Listed) {
    let Some(messages) = listed.as_ref().and_then(|(path, line)| messages_of(work, path, *line)) else { return };
    let half_width = ui.available_width() * 0.5;
    let panel = egui::Panel::right("log messages").default_size(300.0).size_range(half_width.min(200.0)..=half_width);
    panel.frame(egui::Frame::new()).show(ui, |ui| {
        let total = count(messages.len() as u64, "message");
        let title = if messages.len() == MAX_MESSAGES { format!("The first {total}") } else { total };
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::padded(ui, |ui| widgets::subdued(ui, title));
        let stop = work.run().and_then(|run| run.debug_stop()).map(|stop| stop.spot());
        widgets::rows(ui, ScrollArea::vertical().id_salt("log messages"), messages.len(), |ui, index| {
            let LogMessage { spot, ref text, .. } = messages[index];
            let frame = format!("frame {}", grouped(spot.frame.into()));
            if widgets::item(ui, None, text, &frame, stop == Some(spot)).clicked() {
                queue.change_run(move |run| run.travel_to(Target::Spot(spot)));
            }
        });
    });
}
