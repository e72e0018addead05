//! The log as a table: the whole run with per-frame callbacks folded, or every call of one frame.

use super::{Scope, color_of, ruler};
use crate::play::log::{FrameReader, ListRow, Log, Span, SpanId, SpanKind, short_place};
use crate::ui::kit::format::{count, grouped};
use crate::ui::kit::theme::{PADDING, ROW};
use crate::ui::kit::widgets::paint_text;
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::trace::{Event, Step};
use eframe::egui::{Rect, ScrollArea, Sense, Ui, pos2, vec2};

#[derive(Default)]
pub(super) struct CallList {
    is_unfolded: bool,
}

/// The cells of a row: frame, step, entity, callback and script.
fn columns(row: Rect) -> [Rect; 5] {
    let rest = (row.width() - 150.0).max(0.0);
    let edges = [PADDING, 66.0, 146.0, 146.0 + rest * 0.26, 146.0 + rest * 0.78, row.width()].map(|x| row.left() + x);
    std::array::from_fn(|index| row.with_min_x(edges[index]).with_max_x(edges[index + 1] - 6.0))
}

/// Describes one event as a span, without reading its whole frame. The span has no length.
fn span_of(log: &Log, event: u32) -> Option<Span> {
    let as_step = |event: &Event| if let Event::Step(step) = event { Some(*step) } else { None };
    let step = log.events[..event as usize].iter().rev().find_map(as_step).unwrap_or(Step::Load);
    let depth = match log.events[event as usize] {
        Event::Call { depth, .. } => depth,
        Event::Note(number) => log.notes[number as usize].depth,
        _ => 0,
    };
    Some(Span {
        kind: log.kind_of(event)?,
        id: SpanId { event, offset: 0 },
        script: log.script_of(event),
        level: depth + 1,
        step,
        start: 0.0,
        end: 0.0,
    })
}

fn paint_titles(ui: &Ui, row: Rect, titles: &[&str]) {
    for (cell, title) in columns(row).into_iter().zip(titles) {
        paint_text(ui, cell, title, theme::small(), theme::SUBDUED);
    }
}

impl CallList {
    pub fn ui(&mut self, ui: &mut Ui, scope: &mut Scope, reader: &mut FrameReader) {
        let index = scope.index;
        // A filter for a per-frame callback would find nothing in the folded list.
        let must_unfold = index.filter.callback.is_some_and(|callback| callback.is_per_frame());
        let is_unfolded = self.is_unfolded || must_unfold;
        let (_, top) = ui.allocate_space(vec2(ui.available_width(), ROW));
        ui.painter().rect_filled(top, 0, theme::BAR);
        let (header, end) = top.split_left_right_at_x((top.right() - 186.0).max(top.left()));
        let checkbox = |ui: &mut Ui| widgets::checkbox(ui, Some(!is_unfolded), "Fold per-frame callbacks");
        if widgets::from_left(ui, end.with_min_x(end.left() + 10.0))
            .add_enabled_ui(!must_unfold, checkbox)
            .inner
            .clicked()
        {
            self.is_unfolded = !self.is_unfolded;
        }
        if is_unfolded {
            let (_, titles) = ui.allocate_space(vec2(top.width(), ROW));
            paint_titles(ui, titles, &["Frame", "Step", "Entity", "Callback", "Script"]);
            ruler::frame_header(ui, scope, header);
            frame_rows(ui, scope, reader);
        } else {
            paint_titles(ui, top, &["Frame", "Step", "Entity", "Callback"]);
            let rows = index.list.len() + usize::from(index.folded_at_end() > 0);
            let area = ScrollArea::vertical().id_salt("folded").stick_to_bottom(scope.run.is_live());
            widgets::rows(ui, area, rows, |ui, row| match index.list.get(row) {
                Some(&ListRow::Mark(event)) => {
                    if let Some(span) = span_of(scope.log, event) {
                        call_row(ui, scope, &span);
                    }
                }
                Some(&ListRow::Fold(calls)) => self.fold_row(ui, scope, row, calls.into()),
                None => self.fold_row(ui, scope, row, index.folded_at_end()),
            });
        }
    }

    /// A row that stands for all the calls between the rows before and after it.
    fn fold_row(&mut self, ui: &mut Ui, scope: &mut Scope, index: usize, calls: u64) {
        let log = scope.log;
        let frame_at = |index: usize| match scope.index.list.get(index) {
            Some(&ListRow::Mark(event)) => Some(log.frame_of(event)),
            _ => None,
        };
        let first = index.checked_sub(1).and_then(frame_at).unwrap_or(0);
        let last = frame_at(index + 1).unwrap_or(log.frames.len() as u32 - 1);
        let noun = if scope.index.filter == Default::default() { "per-frame callback" } else { "other callback" };
        let text = format!("{} in frames {first} to {last}", count(calls, noun));
        let row = widgets::row(ui, &text, false, Sense::click());
        let [_, _, entity, ..] = columns(row.rect);
        let color = theme::FAINT.lerp_to_gamma(theme::SUBDUED, 0.5);
        paint_text(ui, row.rect.with_min_x(entity.left()), &text, theme::small(), color);
        if row.on_hover_text("Click to list these callbacks, one frame at a time").clicked() {
            self.is_unfolded = true;
            scope.view.frame = Some((first + 1).min(last));
        }
    }
}

/// A row for each call of the shown frame that passes the filters.
fn frame_rows(ui: &mut Ui, scope: &mut Scope, reader: &mut FrameReader) {
    let frame = reader.read(scope.log, scope.view.shown_frame(scope.run));
    let is_listed = |span: &&Span| span.level > 0 && scope.index.filter.admits(scope.log, span.kind, span.script);
    let spans: Vec<&Span> = frame.spans.iter().filter(is_listed).collect();
    widgets::rows(ui, ScrollArea::vertical().id_salt("unfolded"), spans.len(), |ui, index| {
        call_row(ui, scope, spans[index]);
    });
}

fn call_row(ui: &mut Ui, scope: &mut Scope, span: &Span) {
    let log = scope.log;
    let names = &log.names;
    let frame = log.frame_of(span.id.event);
    let depth = span.level - 1;
    let label = format!("Frame {frame}, {}, depth {depth}: {}", span.step.name(), log.title(span.kind, span.script));
    let row = widgets::row(ui, &label, scope.details.picked() == Some(span.id), Sense::click());
    let [when, step, entity, action, script] = columns(row.rect);
    paint_text(ui, when, &grouped(frame.into()), theme::body(), theme::SUBDUED);
    paint_text(ui, step, span.step.name(), theme::body(), theme::SUBDUED);
    paint_text(ui, entity, names.name(names.entity_of(span.script)), theme::body(), theme::TEXT);
    let left = action.left() + f32::from(depth).min(8.0) * theme::INDENT;
    let mark = Rect::from_min_size(pos2(left, action.center().y - 5.0), vec2(4.0, 10.0));
    ui.painter().rect_filled(mark, 1, color_of(log, span.kind));
    let color = if matches!(span.kind, SpanKind::Call { .. }) { theme::STRONG } else { theme::TEXT };
    paint_text(ui, action.with_min_x(left + 10.0), &log.action_text(span.kind), theme::body(), color);
    paint_text(ui, script, short_place(names.source_of(span.script)), theme::body(), theme::SUBDUED);
    if row.clicked() {
        scope.pick(span.id);
    }
}
