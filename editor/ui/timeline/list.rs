//! The log as a table: the whole run with per-frame callbacks folded, or every call of one frame.

use super::{Scope, Timeline, color_of};
use crate::timeline::{ListRow, Log, Pick, Span, What, file_name};
use crate::ui::theme::{self, PADDING, ROW};
use crate::ui::widgets::{self, grouped, paint_text};
use cuelight_runtime::trace::{Event, Step};
use eframe::egui::{Rect, ScrollArea, Sense, Ui, vec2};

/// Frame, step, entity, callback and script.
fn columns(row: Rect) -> [Rect; 5] {
    let rest = (row.width() - 150.0).max(0.0);
    let edges = [PADDING, 66.0, 146.0, 146.0 + rest * 0.26, 146.0 + rest * 0.78, row.width()].map(|it| row.left() + it);
    std::array::from_fn(|index| row.with_min_x(edges[index]).with_max_x(edges[index + 1] - 6.0))
}

/// A mark as a span, without reading its whole frame.
fn span_of(log: &Log, event: u32) -> Option<Span> {
    let step = log.events[..event as usize]
        .iter()
        .rev()
        .find_map(|it| if let Event::Step(step) = it { Some(*step) } else { None });
    let depth = match log.events[event as usize] {
        Event::Call { depth, .. } => depth,
        Event::Note(number) => log.notes[number as usize].depth,
        _ => 0,
    };
    let (pick, step) = (Pick { event, offset: 0 }, step.unwrap_or(Step::Load));
    Some(Span {
        what: log.what_is(event)?,
        pick,
        script: log.script_of(event),
        level: depth + 1,
        step,
        start: 0.0,
        end: 0.0,
    })
}

impl Timeline {
    pub(super) fn list(&mut self, ui: &mut Ui, scope: &mut Scope) {
        // A per-frame callback is found only by unfolding.
        let must_unfold = self.index.filter.callback.is_some_and(|callback| callback.is_per_frame());
        let is_unfolded = self.is_unfolded || must_unfold;
        let (_, top) = ui.allocate_space(vec2(ui.available_width(), ROW));
        ui.painter().rect_filled(top, 0, theme::BAR);
        let (rest, switch) = top.split_left_right_at_x((top.right() - 186.0).max(top.left()));
        let bar = &mut widgets::from_left(ui, switch.with_min_x(switch.left() + 10.0));
        self.is_unfolded ^= bar
            .add_enabled_ui(!must_unfold, |ui| {
                widgets::tick_box(ui, Some(!is_unfolded), "Fold per-frame callbacks", true)
            })
            .inner
            .clicked();
        let header = if is_unfolded { ui.allocate_space(vec2(top.width(), ROW)).1 } else { top };
        for (cell, title) in columns(header).into_iter().zip([
            "Frame",
            "Step",
            "Entity",
            "Callback",
            if is_unfolded { "Script" } else { "" },
        ]) {
            paint_text(ui, cell, title, theme::small(), theme::SUBDUED);
        }
        if !is_unfolded {
            let count = self.index.list.len() + usize::from(self.index.folded_at_end() > 0);
            let area = ScrollArea::vertical().id_salt("folded").stick_to_bottom(scope.run.is_live());
            return widgets::rows(ui, area, count, |ui, index| self.folded_row(ui, scope, index));
        }
        self.frame_header(ui, scope, rest);
        let mut reader = std::mem::take(&mut self.reader);
        let view = reader.read(scope.log, self.shown_frame(scope));
        let spans: Vec<&Span> = view
            .spans
            .iter()
            .filter(|it| it.level > 0 && self.index.filter.admits(scope.log, it.what, it.script))
            .collect();
        widgets::rows(ui, ScrollArea::vertical().id_salt("unfolded"), spans.len(), |ui, index| {
            self.call_row(ui, scope, spans[index])
        });
        self.reader = reader;
    }

    fn folded_row(&mut self, ui: &mut Ui, scope: &mut Scope, index: usize) {
        let (log, list) = (scope.log, &self.index.list);
        let count = match list.get(index) {
            Some(&ListRow::Mark(event)) => {
                return span_of(log, event).into_iter().for_each(|span| self.call_row(ui, scope, &span));
            }
            Some(&ListRow::Fold(count)) => count.into(),
            None => self.index.folded_at_end(),
        };
        let frame_at = |index: usize| {
            if let Some(&ListRow::Mark(event)) = list.get(index) { Some(log.frame_of(event)) } else { None }
        };
        let (first, last) =
            (frame_at(index.wrapping_sub(1)).unwrap_or(0), frame_at(index + 1).unwrap_or(log.frames.len() as u32 - 1));
        let kind = if self.index.filter == Default::default() { "per-frame callback" } else { "other callback" };
        let text = format!("{} in frames {first} to {last}", widgets::count(count, kind));
        let row = widgets::row(ui, &text, false, Sense::click());
        paint_text(
            ui,
            row.rect.with_min_x(columns(row.rect)[2].left()),
            &text,
            theme::small(),
            theme::FAINT.lerp_to_gamma(theme::SUBDUED, 0.5),
        );
        if row.on_hover_text("Click to unfold, frame by frame").clicked() {
            (self.is_unfolded, self.frame) = (true, Some((first + 1).min(last)));
        }
    }

    fn call_row(&mut self, ui: &mut Ui, scope: &mut Scope, span: &Span) {
        let (log, names) = (scope.log, &scope.log.names);
        let frame = log.frame_of(span.pick.event);
        let label = format!(
            "Frame {frame}, {}, depth {}: {}",
            span.step.name(),
            span.level - 1,
            log.title(span.what, span.script)
        );
        let row = widgets::row(ui, &label, self.details.picked() == Some(span.pick), Sense::click());
        let [when, step, entity, action, script] = columns(row.rect);
        paint_text(ui, when, &grouped(frame.into()), theme::body(), theme::SUBDUED);
        paint_text(ui, step, span.step.name(), theme::body(), theme::SUBDUED);
        paint_text(ui, entity, names.name(names.entity_of(span.script)), theme::body(), theme::TEXT);
        let left = action.left() + f32::from(span.level - 1).min(8.0) * theme::INDENT;
        ui.painter().rect_filled(
            Rect::from_min_size(eframe::egui::pos2(left, action.center().y - 5.0), vec2(4.0, 10.0)),
            1,
            color_of(log, span.what),
        );
        let color = if matches!(span.what, What::Call { .. }) { theme::STRONG } else { theme::TEXT };
        paint_text(ui, action.with_min_x(left + 10.0), &log.action_text(span.what), theme::body(), color);
        paint_text(ui, script, file_name(names.source_of(span.script)), theme::body(), theme::SUBDUED);
        if row.clicked() {
            self.pick(scope, span.pick);
        }
    }
}
