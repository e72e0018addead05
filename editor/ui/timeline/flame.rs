//! One frame: its steps from left to right, with each call under whatever made it.

use super::ruler::zoom_asked;
use super::{Scope, Timeline, color_of};
use crate::timeline::{Span, What};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, paint_text};
use eframe::egui::accesskit::Role;
use eframe::egui::{Mesh, Rect, ScrollArea, Sense, StrokeKind, Ui, pos2, vec2};

/// A call has a line for its entity and one for its callback.
const CALL_HEIGHT: f32 = 36.0;
/// A per-frame call shows its entity from this width, and its callback from the next.
const NAMED_WIDTH: f32 = 36.0;
const LABELLED_WIDTH: f32 = 100.0;

impl Timeline {
    pub(super) fn flame(&mut self, ui: &mut Ui, scope: &mut Scope) {
        let (_, header) = ui.allocate_space(vec2(ui.available_width(), ROW));
        self.frame_header(ui, scope, header);
        let mut reader = std::mem::take(&mut self.reader);
        let (view, height) = (reader.read(scope.log, self.shown_frame(scope)), ui.available_height());
        let levels = view.spans.iter().map(|span| span.level).max().unwrap_or(0);
        ScrollArea::vertical().id_salt("flame").auto_shrink(false).show(ui, |ui| {
            let size = vec2(ui.available_width(), height.max(ROW + f32::from(levels) * CALL_HEIGHT + 12.0));
            let chart = ui.allocate_response(size, Sense::CLICK | Sense::DRAG);
            widgets::name(&chart, Role::Canvas, "Flame chart");
            let (from, to) = self.window.unwrap_or((0.0, 1.0));
            self.spans(
                ui,
                scope,
                &view.spans,
                chart.rect.shrink(4.0),
                (f64::from(from) * view.width, f64::from(to) * view.width),
            );
            let shift = (-chart.drag_delta().x / size.x.max(1.0) * (to - from)).clamp(-from, (1.0 - to).max(0.0));
            self.window = self.window.map(|_| (from + shift, to + shift));
            zoom_asked(ui, &chart, size.y <= height)
                .into_iter()
                .for_each(|(factor, anchor)| self.zoom(scope, factor, Some(anchor)));
        });
        self.reader = reader;
    }

    fn spans(&mut self, ui: &Ui, scope: &mut Scope, spans: &[Span], area: Rect, (from, to): (f64, f64)) {
        if !area.is_positive() {
            return;
        }
        let (log, scale) = (scope.log, f64::from(area.width()) / (to - from).max(1e-9));
        let x = |at: f64| (area.left() + ((at - from) * scale) as f32).clamp(area.left(), area.right());
        let (mut mesh, backdrop) = (Mesh::default(), ui.painter().add(eframe::egui::Shape::Noop));
        // How far each level has been painted. A sliver that would add nothing is passed over.
        let mut painted = [f32::MIN; 256];
        for span in spans.iter().filter(|span| span.end > from && span.start < to) {
            let [left, right] = [span.start, span.end].map(x);
            let is_rare = !span.what.is_per_frame();
            if right + f32::from(is_rare) * 2.0 < painted[usize::from(span.level)] + 1.0 {
                continue;
            }
            let (top, height) =
                if span.level == 0 { (0.0, ROW) } else { (ROW + f32::from(span.level - 1) * CALL_HEIGHT, CALL_HEIGHT) };
            let rect =
                Rect::from_min_size(pos2(left, area.top() + top), vec2((right - left - 1.0).max(2.0), height - 2.0));
            painted[usize::from(span.level)] = rect.right();
            let passes = span.level == 0 || self.index.filter.admits(log, span.what, span.script);
            let color = color_of(log, span.what).gamma_multiply(if passes { 1.0 } else { 0.25 });
            mesh.add_colored_rect(
                rect,
                if span.level == 0 {
                    theme::RAISED
                } else {
                    color.gamma_multiply(if rect.width() < 6.0 && is_rare { 0.7 } else { 0.24 })
                },
            );
            if span.level > 0 {
                mesh.add_colored_rect(rect.with_max_y(rect.top() + 2.0), color);
            }
            if rect.width() > if is_rare { 12.0 } else { NAMED_WIDTH } || ui.rect_contains_pointer(rect) {
                self.label_span(ui, scope, span, rect, scale, passes);
            }
        }
        ui.painter().set(backdrop, mesh);
        // Per-frame calls that are too narrow for labels of their own share one.
        let narrow = |span: &Span| match span.what {
            What::Call { callback, .. }
                if callback.is_per_frame() && (span.end - span.start) * scale <= f64::from(LABELLED_WIDTH) =>
            {
                Some(callback)
            }
            _ => None,
        };
        for run in spans.chunk_by(|a, b| narrow(a).is_some() && narrow(a) == narrow(b)) {
            let Some(callback) = narrow(&run[0]) else { continue };
            let across = x(run[0].start) + 4.0..=x(run[run.len() - 1].end) - 4.0;
            let room = Rect::from_x_y_ranges(across, area.top() + ROW + 3.0..=area.top() + ROW + CALL_HEIGHT - 4.0);
            let (upper, lower) = room.split_top_bottom_at_fraction(0.5);
            if room.width() > 30.0 {
                if (run[0].end - run[0].start) * scale <= f64::from(NAMED_WIDTH) {
                    paint_text(ui, upper, &widgets::count(run.len() as u64, "call"), theme::small(), theme::SUBDUED);
                }
                paint_text(ui, lower, callback.name(), theme::small(), theme::TEXT);
            }
        }
    }

    fn label_span(&mut self, ui: &Ui, scope: &mut Scope, span: &Span, rect: Rect, scale: f64, passes: bool) {
        let (log, room) = (scope.log, rect.shrink2(vec2(4.0, 2.0)));
        let (title, action) = (log.title(span.what, span.script), log.action_text(span.what));
        let response = ui.interact(
            rect,
            ui.make_persistent_id((span.pick.event, span.pick.offset)),
            if span.level == 0 { Sense::hover() } else { Sense::CLICK },
        );
        widgets::name(&response, Role::Image, &format!("{}{title}", if span.level == 0 { "Step " } else { "" }));
        if span.level == 0 {
            paint_text(ui, room, &action, theme::small(), theme::SUBDUED);
        } else if rect.width() > NAMED_WIDTH {
            let (upper, lower) = room.with_min_y(room.top() + 1.0).split_top_bottom_at_fraction(0.5);
            paint_text(
                ui,
                upper,
                log.names.name(log.names.entity_of(span.script)),
                theme::small(),
                if passes { theme::SUBDUED } else { theme::FAINT },
            );
            let is_shared = span.what.is_per_frame() && (span.end - span.start) * scale <= f64::from(LABELLED_WIDTH);
            paint_text(
                ui,
                lower,
                if is_shared { "" } else { &action },
                theme::small(),
                if passes { theme::STRONG } else { theme::FAINT },
            );
        }
        if self.details.picked() == Some(span.pick) || response.hovered() && span.level > 0 {
            ui.painter().rect_stroke(rect, 0, (1.0, theme::STRONG), StrokeKind::Inside);
        }
        if response.on_hover_text_at_pointer(title).clicked() {
            self.pick(scope, span.pick);
        }
    }
}
