//! The whole run: a row for each entity, with its script's life as a bar and all that is rare as marks.

use super::ruler::{Axis, zoom_asked};
use super::{Scope, Timeline, color_of, select};
use crate::play::history::Plot;
use crate::timeline::{Lane, LaneRow, Log, MAX_MEMBERS_SHOWN, Pick, file_name};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, Look, grouped, paint_text};
use cuelight_runtime::trace::{Life, NOBODY};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Mesh, Pos2, Rect, Response, ScrollArea, Sense, Ui, UiBuilder, pos2, vec2};
use lucide_icons::Icon;
use rustc_hash::FxHashSet;

/// Marks closer than this many points are drawn as one.
const MARK_SPACING: f32 = 7.0;

#[derive(Default)]
pub(super) struct Tree {
    toggled: FxHashSet<Lane>,
    rows: Vec<LaneRow>,
    /// The index's revision, the number of plots, and the end of the view if a group is open.
    made_from: Option<(u64, usize, u32)>,
}

/// Marks that are drawn as one.
struct Cluster {
    x: f32,
    /// The one that stands for them all, and the stretch of events that they lie in.
    event: u32,
    events: std::ops::Range<u32>,
    count: usize,
}

fn clusters(log: &Log, lists: &[&[u32]], axis: Axis) -> Vec<Cluster> {
    let (start, end) = (log.event_at(axis.from), log.event_at(axis.to));
    let mut rests: Vec<&[u32]> = lists.iter().map(|list| &list[list.partition_point(|&it| it < start)..]).collect();
    let is_here = |event: &&u32| lists.iter().any(|list| list.binary_search(event).is_ok());
    let mut found = Vec::new();
    while let Some(first) = rests.iter().filter_map(|rest| rest.first().copied()).min().filter(|&it| it < end) {
        let x = axis.x_of(log, first);
        let (next, mut count) = (log.event_at(axis.time(x + MARK_SPACING)).max(first + 1), 0);
        for rest in &mut rests {
            let taken = rest.partition_point(|&it| it < next);
            (count, *rest) = (count + taken, &rest[taken..]);
        }
        // An error must not hide behind its neighbours.
        let problems =
            log.problems[log.problems.partition_point(|&it| it < first)..].iter().take_while(|&&it| it < next);
        found.push(Cluster {
            x,
            event: problems.take(16).find(is_here).copied().unwrap_or(first),
            events: first..next,
            count,
        });
    }
    found
}

fn add_life(mesh: &mut Mesh, log: &Log, script: u32, axis: Axis, band: Rect) {
    let (events, end) = (log.life_of(script), axis.x(log.frames.len() as f64).min(band.right()));
    let latest_before = |x: f32| events.partition_point(|&it| it < log.event_at(axis.time(x))).saturating_sub(1);
    let mut index = latest_before(band.left());
    while let Some(left) =
        events.get(index).map(|&event| axis.x_of(log, event).max(band.left())).filter(|&left| left < end)
    {
        // Changes that fall within one point are passed over.
        index = index.max(latest_before(left + 1.0));
        let right = events.get(index + 1).map_or(end, |&next| axis.x_of(log, next).min(end));
        let stretch = band.with_min_x(left).with_max_x(right.max(left + 1.0));
        let (rect, color) = match log.stage_at(events[index]) {
            Life::Created => (stretch.shrink2(vec2(0.0, band.height() / 2.0 - 0.5)), theme::FAINT),
            Life::Awake => (stretch, theme::LIFE_AWAKE),
            Life::Live => (stretch, theme::LIFE_LIVE),
            Life::Disabled => (stretch, theme::LIFE_DISABLED),
            Life::Destroyed if left > band.left() => (stretch.with_max_x(left + 3.0), theme::SUBDUED),
            Life::Destroyed => return,
        };
        mesh.add_colored_rect(rect, color);
        index += 1;
    }
}

fn paint_plot(ui: &Ui, plot: &Plot, scope: &Scope, axis: Axis, band: Rect) {
    let value_at = |time: f64| {
        Some(plot.points[..plot.points.partition_point(|it| f64::from(it.0) <= time)].last()?.1)
            .filter(|it| it.is_finite())
    };
    let columns = (0..(band.width() / 2.0) as usize).map(|column| band.left() + column as f32 * 2.0);
    let columns = columns.filter(|&x| axis.time(x) < scope.log.frames.len() as f64);
    let samples: Vec<(f32, f32)> = columns.filter_map(|x| Some((x, value_at(axis.time(x))?))).collect();
    let (least, most) =
        samples.iter().fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it.1), most.max(it.1)));
    let height = |value: f32| if most > least { (value - least) / (most - least) } else { 0.5 };
    let points = samples.iter().map(|&(x, value)| pos2(x, band.bottom() - band.height() * height(value)));
    ui.painter().add(egui::Shape::line(points.collect(), (1.5, theme::MARK_SIGNAL)));
}

fn legend(ui: &Ui, rect: Rect) {
    let bars = [("awake", theme::LIFE_AWAKE), ("live", theme::LIFE_LIVE), ("disabled", theme::LIFE_DISABLED)];
    let marks = [
        ("destroyed", theme::SUBDUED),
        ("lifecycle", theme::MARK_LIFECYCLE),
        ("contact", theme::MARK_CONTACT),
        ("input", theme::MARK_INPUT),
        ("signal", theme::MARK_SIGNAL),
        ("print", theme::MARK_PRINT),
        ("error", theme::ERROR),
        ("reload", theme::MARK_RELOAD),
    ];
    let mut x = rect.left() + theme::PADDING;
    for (index, (text, color)) in bars.into_iter().chain(marks).enumerate().take_while(|_| rect.width() > 100.0) {
        let size = vec2(if index < bars.len() { 14.0 } else { 4.0 }, 10.0);
        ui.painter_at(rect).rect_filled(Rect::from_min_size(pos2(x, rect.center().y - 5.0), size), 1, color);
        x = paint_text(ui, rect.with_min_x(x + size.x + 5.0), text, theme::small(), theme::SUBDUED) + 13.0;
    }
    let hints = ["Double-click to see every callback of a frame", "Double-click a frame"];
    let hint = hints.into_iter().find(|hint| x + 8.0 + widgets::text_width(ui, hint, theme::small()) < rect.right());
    paint_text(ui, rect.with_min_x(x + 4.0), hint.unwrap_or_default(), theme::small(), theme::FAINT);
}

impl Timeline {
    pub(super) fn lanes(&mut self, ui: &mut Ui, scope: &mut Scope) {
        let (all, (from, to)) = (ui.available_rect_before_wrap(), self.visible_range(scope.log));
        let split = all.left() + (all.width() * 0.25).clamp(110.0, 240.0).min(all.width());
        let axis = Axis { from, to, across: (split..=all.right()).into() };
        let (head, rest) = all.split_top_bottom_at_y(all.top() + ROW);
        let (body, foot) = rest.split_top_bottom_at_y((rest.bottom() - 22.0).max(rest.top()));
        ui.painter().rect_filled(head, 0, theme::BAR);
        let total = widgets::count(scope.log.calls, "callback");
        paint_text(
            ui,
            head.with_min_x(head.left() + theme::PADDING).with_max_x(split),
            &total,
            theme::small(),
            theme::SUBDUED,
        );
        let ruler = self.ruler(ui, scope, head.with_min_x(split), axis);
        let field = ui.interact(body.with_min_x(split), ui.make_persistent_id("lanes"), Sense::CLICK | Sense::DRAG);
        widgets::name(&field, Role::Canvas, "Lanes chart");
        let painter = ui.painter_at(field.rect);
        axis.ticks().for_each(|frame| _ = painter.vline(axis.x(frame.into()), body.y_range(), (1.0, theme::RAISED)));
        self.refresh_rows(scope, axis);
        let list = &mut ui.new_child(UiBuilder::new().max_rect(body));
        if self.tree.rows.is_empty() && self.is_ready(scope.run) {
            widgets::empty_state(
                list,
                Icon::Funnel,
                if scope.log.calls == 0 { "No script has had a callback." } else { "Nothing passes the filters." },
            );
        }
        let area = ScrollArea::vertical().id_salt("lanes").scroll_source(egui::scroll_area::ScrollSource {
            drag: egui::scroll_area::DragScroll::Never,
            ..Default::default()
        });
        widgets::rows(list, area, self.tree.rows.len(), |ui, index| {
            self.lane(ui, scope, self.tree.rows[index], axis, &field)
        });
        painter.vline(axis.playhead(scope), body.y_range(), (1.5, theme::ACCENT_TEXT));
        ui.painter().vline(split, body.y_range(), (1.0, theme::SEPARATOR));
        ui.painter().hline(foot.x_range(), foot.top(), (1.0, theme::SEPARATOR));
        legend(ui, foot);
        self.navigate(ui, scope, axis, &ruler, &field);
    }

    fn navigate(&mut self, ui: &Ui, scope: &Scope, axis: Axis, ruler: &Response, field: &Response) {
        let sideways =
            field.drag_delta().x + ui.input(|input| input.smooth_scroll_delta.x) * f32::from(field.contains_pointer());
        if let Some((from, to)) = self.range.filter(|_| sideways != 0.0) {
            let (span, frames) = (to - from, scope.log.frames.len() as f64);
            let start = axis.time(axis.across.min - sideways).clamp(-span / 2.0, frames - span / 2.0);
            self.range = Some((start, start + span));
        }
        if let Some((factor, anchor)) = zoom_asked(ui, ruler, true).or(zoom_asked(ui, field, false)) {
            self.zoom(scope, factor, Some(anchor));
        }
        if let Some(pointer) = field.interact_pointer_pos().filter(|_| field.double_clicked()) {
            let picked =
                self.details.picked().filter(|it| (axis.x_of(scope.log, it.event) - pointer.x).abs() < MARK_SPACING);
            self.enter_frame(picked.map_or(axis.time(pointer.x).max(0.0) as u32, |it| scope.log.frame_of(it.event)));
        }
    }

    fn refresh_rows(&mut self, scope: &Scope, axis: Axis) {
        let has_open_group = self.tree.toggled.iter().any(|lane| matches!(lane, Lane::Group(_)));
        let last_event = if has_open_group { scope.log.event_at(axis.to) } else { 0 };
        let now = Some((self.index.revision, scope.run.plots.len(), last_event));
        if std::mem::replace(&mut self.tree.made_from, now) != now {
            let plotted: Vec<u32> = scope.run.plots.iter().map(|plot| plot.entity).collect();
            self.tree.rows = self.index.rows(scope.log, &self.tree.toggled, &plotted, last_event);
        }
    }

    /// The row's name, a remark, its entity, and the scripts whose lives it shows.
    fn describe(&self, scope: &Scope, row: LaneRow) -> (String, String, u32, Vec<u32>) {
        let names = &scope.log.names;
        match row.lane {
            Lane::Run => ("The game".into(), String::new(), NOBODY, Vec::new()),
            Lane::Script(script) => {
                (file_name(names.source_of(script)).into(), String::new(), names.entity_of(script), vec![script])
            }
            Lane::Entity(entity) => {
                let scripts: Vec<u32> = self.index.scripts_of(entity).take(4).collect();
                let remark = if let [only] = scripts[..] { file_name(names.source_of(only)) } else { "" };
                let is_listed = scripts.len() > 1 && row.is_open == Some(true);
                (names.name(entity).into(), remark.into(), entity, if is_listed { Vec::new() } else { scripts })
            }
            Lane::Group(group) => {
                let members = self.index.members_of(group);
                let is_partial = row.is_open == Some(true) && members.len() > MAX_MEMBERS_SHOWN;
                let remark = if is_partial { format!("the last {MAX_MEMBERS_SHOWN} in view") } else { String::new() };
                (format!("{} × {}", names.name(members[0]), grouped(members.len() as u64)), remark, NOBODY, Vec::new())
            }
            Lane::Plot(index) => {
                let plot = &scope.run.plots[index];
                let now = plot.points[..plot.points.partition_point(|it| it.0 <= scope.run.shown_frame())].last();
                (
                    plot.label.clone(),
                    now.filter(|it| it.1.is_finite()).map(|it| format!("{:.3}", it.1)).unwrap_or_default(),
                    plot.entity,
                    Vec::new(),
                )
            }
        }
    }

    fn lane(&mut self, ui: &mut Ui, scope: &mut Scope, row: LaneRow, axis: Axis, field: &Response) {
        let ((_, rect), (name, remark, entity, scripts)) =
            (ui.allocate_space(vec2(ui.available_width(), ROW)), self.describe(scope, row));
        let is_selected =
            matches!(row.lane, Lane::Entity(_)) && scope.work.selection().contains(&scope.log.id_of(entity));
        let side = &mut ui.new_child(UiBuilder::new().id_salt(row.lane).max_rect(rect.with_max_x(axis.across.min)));
        let label = widgets::row(side, &format!("Lane {name}"), is_selected, Sense::CLICK);
        let (toggled, left) = widgets::twisty(side, &label, row.depth.into(), row.is_open, &format!("lane {name}"));
        let room = label
            .rect
            .with_min_x(left + 2.0)
            .with_max_x(axis.across.min - if matches!(row.lane, Lane::Plot(_)) { 24.0 } else { 6.0 });
        let end = paint_text(side, room, &name, theme::body(), if is_selected { theme::STRONG } else { theme::TEXT });
        paint_text(side, room.with_min_x(end + 6.0), &remark, theme::small(), theme::SUBDUED);
        if toggled {
            self.tree.made_from = None;
            _ = self.tree.toggled.remove(&row.lane) || self.tree.toggled.insert(row.lane);
            ui.ctx().request_repaint();
        } else if label.clicked() || field.clicked() && field.interact_pointer_pos().is_some_and(|it| rect.contains(it))
        {
            select(scope, entity);
        }
        let band = rect.with_min_x(axis.across.min).shrink2(vec2(0.0, 3.0));
        let chart = &mut ui.new_child(UiBuilder::new().id_salt((row.lane, "chart")).max_rect(band));
        chart.shrink_clip_rect(band.expand2(vec2(0.0, 3.0)));
        if let Lane::Plot(index) = row.lane {
            if widgets::icon_button(
                &mut widgets::from_right(ui, label.rect.shrink(2.0)),
                Icon::X,
                &format!("Remove plot {name}"),
                Look::Plain,
            )
            .clicked()
            {
                scope.queue.later(move |work| work.run.iter_mut().for_each(|run| _ = run.plots.remove(index)));
            }
            return paint_plot(chart, &scope.run.plots[index], scope, axis, band.expand2(vec2(0.0, 1.0)));
        }
        let (mut mesh, height) = (Mesh::default(), band.height() / scripts.len().max(1) as f32);
        for (index, &script) in scripts.iter().enumerate() {
            let strip = Rect::from_min_size(band.min + vec2(0.0, height * index as f32), vec2(band.width(), height));
            add_life(&mut mesh, scope.log, script, axis, strip);
        }
        chart.painter().add(mesh);
        let free = self.marks(chart, scope, row, axis, field);
        if let [script] = scripts[..] {
            self.name_folded(chart, scope.log, script, axis, free);
        }
    }

    /// Says what the last live stretch in view stands for, if there is room to the right of `free`.
    fn name_folded(&self, ui: &Ui, log: &Log, script: u32, axis: Axis, free: f32) {
        let (band, life) = (ui.max_rect(), log.life_of(script));
        let seen = &life[..life.partition_point(|&it| it < log.event_at(axis.to))];
        let Some(index) = seen.iter().rposition(|&it| log.stage_at(it) == Life::Live) else { return };
        let right =
            life.get(index + 1).map_or(axis.x(log.frames.len() as f64), |&it| axis.x_of(log, it)).min(band.right())
                - 8.0;
        let text = self.index.folded_into(script).map(|it| it.name()).collect::<Vec<_>>().join(", ");
        let text = format!("{text} throughout");
        let left = right - widgets::text_width(ui, &text, theme::small());
        if self.index.folded_into(script).next().is_some() && left > free.max(axis.x_of(log, life[index])) + 12.0 {
            paint_text(ui, band.with_min_x(left), &text, theme::small(), theme::SUBDUED);
        }
    }

    /// Returns where the marks and their labels end.
    fn marks(&mut self, ui: &Ui, scope: &mut Scope, row: LaneRow, axis: Axis, field: &Response) -> f32 {
        let mut free = ui.max_rect().left();
        let (log, band, lists) = (scope.log, ui.max_rect(), self.index.marks_of(row));
        let (found, mut mesh) = (clusters(log, &lists, axis), Mesh::default());
        let pointer: Option<Pos2> =
            field.hover_pos().filter(|it| band.expand2(vec2(0.0, 3.0)).contains(*it) && ui.clip_rect().contains(*it));
        let hovered =
            pointer.and_then(|at| found.iter().rfind(|it| it.x - 4.0 <= at.x).filter(|it| at.x < it.x + MARK_SPACING));
        let is_picked = |cluster: &Cluster| {
            self.details.picked().is_some_and(|pick| {
                cluster.events.contains(&pick.event) && lists.iter().any(|it| it.binary_search(&pick.event).is_ok())
            })
        };
        for (index, cluster) in found.iter().enumerate() {
            let Some(what) = log.what_is(cluster.event) else { continue };
            let tick = Rect::from_center_size(pos2(cluster.x, band.center().y), vec2(4.0, band.height() - 4.0));
            if is_picked(cluster) || hovered.is_some_and(|it| it.event == cluster.event) {
                mesh.add_colored_rect(tick.expand(3.0), theme::STRONG);
                mesh.add_colored_rect(tick.expand(1.5), theme::PANEL);
            }
            mesh.add_colored_rect(tick, color_of(log, what));
            let room = band.with_min_x(cluster.x + 10.0).with_max_x(
                found
                    .get(index + 1)
                    .map_or(band.right().min(axis.x(log.frames.len() as f64)) - 4.0, |next| next.x - 6.0),
            );
            free = cluster.x;
            if room.width() > 44.0 {
                let more =
                    if cluster.count > 1 { format!("  +{}", grouped(cluster.count as u64 - 1)) } else { String::new() };
                free = paint_text(ui, room, &(log.action_text(what) + &more), theme::small(), theme::TEXT);
            }
        }
        ui.painter().add(mesh);
        let Some(cluster) = hovered else { return free };
        let inside = |list: &&[u32]| {
            list[list.partition_point(|&it| it < cluster.events.start)..].iter().copied().take(10).collect::<Vec<_>>()
        };
        let mut events: Vec<u32> = lists.iter().flat_map(inside).filter(|it| cluster.events.contains(it)).collect();
        events.sort_unstable();
        field.clone().on_hover_ui_at_pointer(|ui| tooltip(ui, log, &events[..events.len().min(10)], cluster.count));
        if field.clicked() && !field.double_clicked() {
            // Clicking again goes on to the next of them.
            let next =
                self.details.picked().and_then(|pick| events.get(events.iter().position(|&it| it == pick.event)? + 1));
            self.pick(scope, Pick { event: next.copied().unwrap_or(cluster.event), offset: 0 });
        }
        free
    }
}

fn tooltip(ui: &mut Ui, log: &Log, events: &[u32], count: usize) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for (event, what) in events.iter().filter_map(|&event| Some((event, log.what_is(event)?))) {
        let text = format!("{}    {}", log.frame_of(event), log.title(what, log.script_of(event)));
        ui.add(egui::Label::new(egui::RichText::new(text).color(color_of(log, what))).extend());
    }
    if count > events.len() {
        ui.weak(format!("and {} more; zoom in to part them", grouped((count - events.len()) as u64)));
    }
}
