//! The whole run: a lane for each entity, with its script's life as a bar and its rarer events as marks.

use super::marks::{self, MARK_SPACING};
use super::ruler::{self, Axis};
use super::{Scope, life, log_points};
use crate::play::history::Plot;
use crate::play::log::{Lane, LaneRow, Log, MAX_MEMBERS_SHOWN, short_place};
use crate::ui::kit::drag::zoom_gesture;
use crate::ui::kit::format::{count, grouped};
use crate::ui::kit::theme::ROW;
use crate::ui::kit::widgets::{Look, paint_text};
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::trace::NOBODY;
use eframe::egui::accesskit::Role;
use eframe::egui::scroll_area::{DragScroll, ScrollSource};
use eframe::egui::{Rect, Response, ScrollArea, Sense, Shape, Ui, UiBuilder, pos2, vec2};
use lucide_icons::Icon;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct LaneChart {
    /// The lanes that the user has expanded or collapsed from how they start out.
    toggled: FxHashSet<Lane>,
    rows: Vec<LaneRow>,
    rows_key: Option<RowsKey>,
}

/// The rows are made again when any of these changes.
#[derive(PartialEq)]
struct RowsKey {
    index_revision: u64,
    plots: usize,
    /// The last event in view, which decides the members that an expanded group lists. It is 0 if none is expanded.
    last_event: u32,
}

/// What a row is about.
struct RowInfo {
    name: String,
    remark: String,
    /// The entity that a click on the row selects.
    entity: u32,
    /// The scripts whose lives the row shows.
    scripts: Vec<u32>,
}

impl LaneChart {
    pub fn ui(&mut self, ui: &mut Ui, scope: &mut Scope) {
        let all = ui.available_rect_before_wrap();
        let split = all.left() + (all.width() * 0.25).clamp(110.0, 240.0).min(all.width());
        let (from, to) = scope.view.shown_range(scope.log);
        let axis = Axis { from, to, across: (split..=all.right()).into() };
        let (header, rest) = all.split_top_bottom_at_y(all.top() + ROW);
        let (body, footer) = rest.split_top_bottom_at_y((rest.bottom() - 22.0).max(rest.top()));

        ui.painter().rect_filled(header, 0, theme::BAR);
        let total_rect = header.with_min_x(header.left() + theme::PADDING).with_max_x(split);
        paint_text(ui, total_rect, &count(scope.log.calls, "callback"), theme::small(), theme::SUBDUED);
        let ruler = ruler::show(ui, scope, header.with_min_x(split), axis);

        let chart = ui.interact(body.with_min_x(split), ui.make_persistent_id("lanes"), Sense::CLICK | Sense::DRAG);
        widgets::name(&chart, Role::Canvas, "Lanes chart");
        let painter = ui.painter_at(chart.rect);
        for frame in axis.ticks() {
            painter.vline(axis.x(frame.into()), body.y_range(), (1.0, theme::RAISED));
        }
        self.refresh_rows(scope, axis);
        let lanes = log_points::show(ui, scope, body, axis, &chart);
        self.show_rows(&mut ui.new_child(UiBuilder::new().max_rect(lanes)), scope, axis, &chart);
        painter.vline(axis.playhead(scope.run), body.y_range(), (1.5, theme::ACCENT_TEXT));
        ui.painter().vline(split, body.y_range(), (1.0, theme::SEPARATOR));

        ui.painter().hline(footer.x_range(), footer.top(), (1.0, theme::SEPARATOR));
        paint_legend(ui, footer);
        navigate(ui, scope, axis, &ruler, &chart);
    }

    fn refresh_rows(&mut self, scope: &Scope, axis: Axis) {
        let has_expanded_group = self.toggled.iter().any(|lane| matches!(lane, Lane::Group(_)));
        let last_event = if has_expanded_group { scope.log.event_at(axis.to) } else { 0 };
        let key = Some(RowsKey {
            index_revision: scope.index.revision,
            plots: scope.run.history().plots().len(),
            last_event,
        });
        if self.rows_key != key {
            self.rows_key = key;
            let plotted: Vec<u32> = scope.run.history().plots().iter().map(|plot| plot.entity).collect();
            self.rows = scope.index.rows(scope.log, &self.toggled, &plotted, last_event);
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, scope: &mut Scope, axis: Axis, chart: &Response) {
        if self.rows.is_empty() && scope.index.share_read(scope.log) == 1.0 {
            let text =
                if scope.log.calls == 0 { "No script has had a callback." } else { "Nothing passes the filters." };
            widgets::empty_state(ui, Icon::Funnel, text);
        }
        // A drag pans through time, so it must not scroll the rows too.
        let source = ScrollSource { drag: DragScroll::Never, ..Default::default() };
        let area = ScrollArea::vertical().id_salt("lanes").scroll_source(source);
        widgets::rows(ui, area, self.rows.len(), |ui, index| self.show_row(ui, scope, self.rows[index], axis, chart));
    }

    fn show_row(&mut self, ui: &mut Ui, scope: &mut Scope, row: LaneRow, axis: Axis, chart: &Response) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let RowInfo { name, remark, entity, scripts } = describe(scope, row);
        let is_selected =
            matches!(row.lane, Lane::Entity(_)) && scope.work.selection().contains(&scope.log.id_of(entity));

        let side = &mut ui.new_child(UiBuilder::new().id_salt(row.lane).max_rect(rect.with_max_x(axis.across.min)));
        let label = widgets::row(side, &format!("Lane {name}"), is_selected, Sense::CLICK);
        let arrow = widgets::disclosure_arrow(side, &label, row.depth.into(), row.is_open, &format!("lane {name}"));
        let right_margin = if matches!(row.lane, Lane::Plot(_)) { 24.0 } else { 6.0 };
        let room = label.rect.with_min_x(arrow.right + 2.0).with_max_x(axis.across.min - right_margin);
        let color = if is_selected { theme::STRONG } else { theme::TEXT };
        let name_end = paint_text(side, room, &name, theme::body(), color);
        paint_text(side, room.with_min_x(name_end + 6.0), &remark, theme::small(), theme::SUBDUED);
        let is_band_clicked = chart.clicked() && chart.interact_pointer_pos().is_some_and(|at| rect.contains(at));
        if arrow.is_clicked {
            self.toggle(row.lane);
            ui.ctx().request_repaint();
        } else if label.clicked() || is_band_clicked {
            scope.select(entity);
        }

        let band_rect = rect.with_min_x(axis.across.min).shrink2(vec2(0.0, 3.0));
        let band = &mut ui.new_child(UiBuilder::new().id_salt((row.lane, "chart")).max_rect(band_rect));
        band.shrink_clip_rect(band_rect.expand2(vec2(0.0, 3.0)));
        if let Lane::Plot(index) = row.lane {
            let end = &mut widgets::from_right(ui, label.rect.shrink(2.0));
            if widgets::icon_button(end, Icon::X, &format!("Remove plot {name}"), Look::Plain).clicked() {
                scope.queue.change_run(move |run| {
                    run.history_mut().remove_plot(index);
                });
            }
            return paint_plot(band, scope.log, &scope.run.history().plots()[index], axis);
        }
        life::paint_bars(band, scope.log, &scripts, axis);
        let marks_end = marks::show(band, scope, row, axis, chart);
        if let [script] = scripts[..] {
            life::label_per_frame_callbacks(band, scope, script, axis, marks_end);
        }
    }

    fn toggle(&mut self, lane: Lane) {
        self.rows_key = None;
        if !self.toggled.remove(&lane) {
            self.toggled.insert(lane);
        }
    }
}

fn describe(scope: &Scope, row: LaneRow) -> RowInfo {
    let names = &scope.log.names;
    let is_expanded = row.is_open == Some(true);
    let named = |name: &str, entity| RowInfo { name: name.into(), remark: String::new(), entity, scripts: Vec::new() };
    match row.lane {
        Lane::Run => named("The game", NOBODY),
        Lane::Script(script) => {
            RowInfo { scripts: vec![script], ..named(short_place(names.source_of(script)), names.entity_of(script)) }
        }
        Lane::Entity(entity) => {
            let mut info = named(names.name(entity), entity);
            info.scripts = scope.index.scripts_of(entity).take(4).collect();
            if let [only] = info.scripts[..] {
                info.remark = short_place(names.source_of(only)).into();
            } else if is_expanded {
                // Each of the scripts has a row of its own.
                info.scripts.clear();
            }
            info
        }
        Lane::Group(group) => {
            let members = scope.index.members_of(group);
            let mut info = named(&format!("{} × {}", names.name(members[0]), grouped(members.len() as u64)), NOBODY);
            if is_expanded && members.len() > MAX_MEMBERS_SHOWN {
                info.remark = format!("the last {MAX_MEMBERS_SHOWN} in view");
            }
            info
        }
        Lane::Plot(index) => {
            let plot = &scope.run.history().plots()[index];
            let mut info = named(&plot.label, plot.entity);
            if let Some(value) = value_at(plot, scope.run.shown_frame().into()) {
                info.remark = format!("{value:.3}");
            }
            info
        }
    }
}

/// Pans and zooms the lanes. A double click opens a frame's flame chart.
fn navigate(ui: &Ui, scope: &mut Scope, axis: Axis, ruler: &Response, chart: &Response) {
    let log = scope.log;
    let mut pan = chart.drag_delta().x;
    if chart.contains_pointer() {
        pan += ui.input(|input| input.smooth_scroll_delta.x);
    }
    if pan != 0.0
        && let Some((from, to)) = scope.view.range
    {
        let span = to - from;
        let start = axis.time(axis.across.min - pan).clamp(-span / 2.0, log.frames.len() as f64 - span / 2.0);
        scope.view.range = Some((start, start + span));
    }
    if let Some((factor, anchor)) = zoom_gesture(ui, ruler, true).or(zoom_gesture(ui, chart, false)) {
        scope.view.zoom(scope.run, factor, Some(anchor));
    }
    if chart.double_clicked()
        && let Some(pointer) = chart.interact_pointer_pos()
    {
        // One point of the window can cover many frames, so the frame of a mark under the pointer is preferred.
        let frame = match scope.details.picked() {
            Some(pick) if (axis.x_of(log, pick.event) - pointer.x).abs() < MARK_SPACING => log.frame_of(pick.event),
            _ => axis.time(pointer.x).max(0.0) as u32,
        };
        scope.view.enter_frame(frame);
    }
}

/// The plotted number at a time in frames, if it had a finite value then.
fn value_at(plot: &Plot, time: f64) -> Option<f32> {
    let &(_, value) = plot.points[..plot.points.partition_point(|&(frame, _)| f64::from(frame) <= time)].last()?;
    value.is_finite().then_some(value)
}

/// Paints a plot across all of `ui`, scaled so that the values in view fill its height.
fn paint_plot(ui: &Ui, log: &Log, plot: &Plot, axis: Axis) {
    let band = ui.max_rect().expand2(vec2(0.0, 1.0));
    let columns = (0..(band.width() / 2.0) as usize).map(|column| band.left() + column as f32 * 2.0);
    let columns = columns.filter(|&x| axis.time(x) < log.frames.len() as f64);
    let samples: Vec<(f32, f32)> = columns.filter_map(|x| Some((x, value_at(plot, axis.time(x))?))).collect();
    let min = samples.iter().map(|&(_, value)| value).fold(f32::MAX, f32::min);
    let max = samples.iter().map(|&(_, value)| value).fold(f32::MIN, f32::max);
    let height = |value: f32| if max > min { (value - min) / (max - min) } else { 0.5 };
    let points = samples.iter().map(|&(x, value)| pos2(x, band.bottom() - band.height() * height(value)));
    ui.painter().add(Shape::line(points.collect(), (1.5, theme::MARK_SIGNAL)));
}

fn paint_legend(ui: &Ui, rect: Rect) {
    const BAR: f32 = 14.0;
    const MARK: f32 = 4.0;
    if rect.width() <= 100.0 {
        return;
    }
    let mut x = rect.left() + theme::PADDING;
    for (text, color, width) in [
        ("awake", theme::LIFE_AWAKE, BAR),
        ("live", theme::LIFE_LIVE, BAR),
        ("disabled", theme::LIFE_DISABLED, BAR),
        ("destroyed", theme::SUBDUED, MARK),
        ("lifecycle", theme::MARK_LIFECYCLE, MARK),
        ("contact", theme::MARK_CONTACT, MARK),
        ("input", theme::MARK_INPUT, MARK),
        ("signal", theme::MARK_SIGNAL, MARK),
        ("rule", theme::MARK_RULE, MARK),
        ("print", theme::MARK_PRINT, MARK),
        ("error", theme::ERROR, MARK),
        ("reload", theme::MARK_RELOAD, MARK),
    ] {
        let swatch = Rect::from_min_size(pos2(x, rect.center().y - 5.0), vec2(width, 10.0));
        ui.painter_at(rect).rect_filled(swatch, 1, color);
        x = paint_text(ui, rect.with_min_x(x + width + 5.0), text, theme::small(), theme::SUBDUED) + 13.0;
    }
    let fits = |hint: &&str| x + 8.0 + widgets::text_width(ui, hint, theme::small()) < rect.right();
    if let Some(hint) = ["Double-click to see every callback of a frame", "Double-click a frame"].into_iter().find(fits)
    {
        paint_text(ui, rect.with_min_x(x + 4.0), hint, theme::small(), theme::FAINT);
    }
}
