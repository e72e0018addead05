//! One frame: its steps from left to right, with each call under whatever made it.

use super::ruler::frame_header;
use super::{Scope, color_of};
use crate::play::log::{FrameReader, Span, SpanKind};
use crate::ui::kit::drag::zoom_gesture;
use crate::ui::kit::format::count;
use crate::ui::kit::theme::ROW;
use crate::ui::kit::widgets::paint_text;
use crate::ui::kit::{theme, widgets};
use eframe::egui::accesskit::Role;
use eframe::egui::{Mesh, Rect, ScrollArea, Sense, Shape, StrokeKind, Ui, pos2, vec2};

/// A call has a line for its entity and one for its callback.
const CALL_HEIGHT: f32 = 36.0;
/// A call that is wider than this shows its entity's name.
const NAMED_WIDTH: f32 = 36.0;
/// A per-frame call that is wider than this has its callback's name to itself.
const LABELLED_WIDTH: f32 = 100.0;

/// Maps a stretch of the frame onto a rectangle of the window.
#[derive(Clone, Copy)]
struct Chart {
    area: Rect,
    from: f64,
    to: f64,
    /// Points of the window for each unit of the spans' length.
    scale: f64,
}

impl Chart {
    fn new(area: Rect, from: f64, to: f64) -> Self {
        Self { area, from, to, scale: f64::from(area.width()) / (to - from).max(1e-9) }
    }

    fn x(&self, at: f64) -> f32 {
        (self.area.left() + ((at - self.from) * self.scale) as f32).clamp(self.area.left(), self.area.right())
    }

    /// Whether a span's whole width, the part that is out of view included, is at most `width`.
    fn is_within_width(&self, span: &Span, width: f32) -> bool {
        (span.end - span.start) * self.scale <= f64::from(width)
    }
}

pub(super) fn show(ui: &mut Ui, scope: &mut Scope, reader: &mut FrameReader) {
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), ROW));
    frame_header(ui, scope, header);
    let frame = reader.read(scope.log, scope.view.shown_frame(scope.run));
    let height = ui.available_height();
    let levels = frame.spans.iter().map(|span| span.level).max().unwrap_or(0);
    ScrollArea::vertical().id_salt("flame").auto_shrink(false).show(ui, |ui| {
        let size = vec2(ui.available_width(), height.max(ROW + f32::from(levels) * CALL_HEIGHT + 12.0));
        let response = ui.allocate_response(size, Sense::CLICK | Sense::DRAG);
        widgets::name(&response, Role::Canvas, "Flame chart");
        let (from, to) = scope.view.shown_frame_part();
        let chart = Chart::new(response.rect.shrink(4.0), f64::from(from) * frame.width, f64::from(to) * frame.width);
        if chart.area.is_positive() {
            show_spans(ui, scope, &frame.spans, chart);
            paint_shared_labels(ui, &frame.spans, chart);
        }
        if let Some(part) = &mut scope.view.frame_part {
            let shift = (-response.drag_delta().x / size.x.max(1.0) * (to - from)).clamp(-from, (1.0 - to).max(0.0));
            *part = (from + shift, to + shift);
        }
        // The wheel scrolls a chart that is too tall for the panel, and zooms one that fits.
        if let Some((factor, anchor)) = zoom_gesture(ui, &response, size.y <= height) {
            scope.view.zoom(scope.run, factor, Some(anchor));
        }
    });
}

fn show_spans(ui: &Ui, scope: &mut Scope, spans: &[Span], chart: Chart) {
    let log = scope.log;
    let mut mesh = Mesh::default();
    let under_labels = ui.painter().add(Shape::Noop);
    // How far to the right each level has been painted. A sliver that would add nothing to that is skipped.
    let mut painted = [f32::MIN; 256];
    for span in spans.iter().filter(|span| span.end > chart.from && span.start < chart.to) {
        let left = chart.x(span.start);
        let right = chart.x(span.end);
        let is_step = span.level == 0;
        let is_rare = !span.kind.is_per_frame();
        let leeway = if is_rare { 2.0 } else { 0.0 };
        if right + leeway < painted[usize::from(span.level)] + 1.0 {
            continue;
        }
        let top = if is_step { 0.0 } else { ROW + f32::from(span.level - 1) * CALL_HEIGHT };
        let height = if is_step { ROW } else { CALL_HEIGHT };
        let size = vec2((right - left - 1.0).max(2.0), height - 2.0);
        let rect = Rect::from_min_size(pos2(left, chart.area.top() + top), size);
        painted[usize::from(span.level)] = rect.right();
        let passes_filter = is_step || scope.index.filter.admits(log, span.kind, span.script);
        if is_step {
            mesh.add_colored_rect(rect, theme::RAISED);
        } else {
            let color = color_of(log, span.kind).gamma_multiply(if passes_filter { 1.0 } else { 0.25 });
            mesh.add_colored_rect(rect, color.gamma_multiply(if rect.width() < 6.0 && is_rare { 0.7 } else { 0.24 }));
            mesh.add_colored_rect(rect.with_max_y(rect.top() + 2.0), color);
        }
        let least_width = if is_rare { 12.0 } else { NAMED_WIDTH };
        if rect.width() > least_width || ui.rect_contains_pointer(rect) {
            span_widget(ui, scope, span, rect, chart, passes_filter);
        }
    }
    ui.painter().set(under_labels, mesh);
}

/// Gives one label to each row of per-frame calls that are too narrow for labels of their own.
fn paint_shared_labels(ui: &Ui, spans: &[Span], chart: Chart) {
    let narrow_callback = |span: &Span| match span.kind {
        SpanKind::Call { callback, .. } if callback.is_per_frame() && chart.is_within_width(span, LABELLED_WIDTH) => {
            Some(callback)
        }
        _ => None,
    };
    for calls in spans.chunk_by(|a, b| narrow_callback(a).is_some() && narrow_callback(a) == narrow_callback(b)) {
        let Some(callback) = narrow_callback(&calls[0]) else { continue };
        let across = chart.x(calls[0].start) + 4.0..=chart.x(calls[calls.len() - 1].end) - 4.0;
        let top = chart.area.top() + ROW;
        let room = Rect::from_x_y_ranges(across, top + 3.0..=top + CALL_HEIGHT - 4.0);
        if room.width() > 30.0 {
            let (upper, lower) = room.split_top_bottom_at_fraction(0.5);
            if chart.is_within_width(&calls[0], NAMED_WIDTH) {
                paint_text(ui, upper, &count(calls.len() as u64, "call"), theme::small(), theme::SUBDUED);
            }
            paint_text(ui, lower, callback.name(), theme::small(), theme::TEXT);
        }
    }
}

/// Gives a span its labels and its tooltip, and lets a call be clicked.
fn span_widget(ui: &Ui, scope: &mut Scope, span: &Span, rect: Rect, chart: Chart, passes_filter: bool) {
    let log = scope.log;
    let is_step = span.level == 0;
    let title = log.title(span.kind, span.script);
    let sense = if is_step { Sense::hover() } else { Sense::CLICK };
    let response = ui.interact(rect, ui.make_persistent_id((span.id.event, span.id.offset)), sense);
    widgets::name(&response, Role::Image, &format!("{}{title}", if is_step { "Step " } else { "" }));
    let room = rect.shrink2(vec2(4.0, 2.0));
    if is_step {
        paint_text(ui, room, &log.action_text(span.kind), theme::small(), theme::SUBDUED);
    } else if rect.width() > NAMED_WIDTH {
        let faint_or = |color| if passes_filter { color } else { theme::FAINT };
        let (upper, lower) = room.with_min_y(room.top() + 1.0).split_top_bottom_at_fraction(0.5);
        let entity = log.names.name(log.names.entity_of(span.script));
        paint_text(ui, upper, entity, theme::small(), faint_or(theme::SUBDUED));
        let shares_label = span.kind.is_per_frame() && chart.is_within_width(span, LABELLED_WIDTH);
        if !shares_label {
            paint_text(ui, lower, &log.action_text(span.kind), theme::small(), faint_or(theme::STRONG));
        }
    }
    if scope.details.picked() == Some(span.id) || response.hovered() && !is_step {
        ui.painter().rect_stroke(rect, 0, (1.0, theme::STRONG), StrokeKind::Inside);
    }
    if response.on_hover_text_at_pointer(title).clicked() {
        scope.pick(span.id);
    }
}
