//! The marks in a lane: one for each event that does not happen in every frame.

use super::ruler::Axis;
use super::{Scope, color_of};
use crate::play::log::{LaneRow, Log, SpanId};
use crate::ui::kit::format::grouped;
use crate::ui::kit::theme;
use crate::ui::kit::widgets::paint_text;
use eframe::egui::{Label, Mesh, Rect, Response, RichText, Ui, pos2, vec2};
use std::ops::Range;

/// Marks closer than this many points are drawn as one.
pub(super) const MARK_SPACING: f32 = 7.0;
const MAX_IN_TOOLTIP: usize = 10;

/// Events that are drawn as one mark.
struct Cluster {
    x: f32,
    /// The event whose colour and label the mark has.
    event: u32,
    /// The stretch of the log that the events lie in.
    events: Range<u32>,
    count: usize,
}

/// The part of a sorted list of events that starts at `first`.
fn starting_at(events: &[u32], first: u32) -> &[u32] {
    &events[events.partition_point(|&event| event < first)..]
}

fn contains(lists: &[&[u32]], event: u32) -> bool {
    lists.iter().any(|list| list.binary_search(&event).is_ok())
}

/// Merges sorted lists of events into the clusters that are in view.
fn clusters(log: &Log, lists: &[&[u32]], axis: Axis) -> Vec<Cluster> {
    let start = log.event_at(axis.from);
    let end = log.event_at(axis.to);
    let mut remaining: Vec<&[u32]> = lists.iter().map(|list| starting_at(list, start)).collect();
    let mut clusters = Vec::new();
    while let Some(first) = remaining.iter().filter_map(|list| list.first().copied()).min()
        && first < end
    {
        let x = axis.x_of(log, first);
        let next = log.event_at(axis.time(x + MARK_SPACING)).max(first + 1);
        let mut count = 0;
        for list in &mut remaining {
            let rest = starting_at(list, next);
            count += list.len() - rest.len();
            *list = rest;
        }
        // An error must not hide behind its neighbours.
        let problems = starting_at(&log.problems, first).iter().copied().take_while(|&event| event < next);
        let event = problems.take(16).find(|&event| contains(lists, event)).unwrap_or(first);
        clusters.push(Cluster { x, event, events: first..next, count });
    }
    clusters
}

fn hovered_cluster<'a>(ui: &Ui, clusters: &'a [Cluster], chart: &Response) -> Option<&'a Cluster> {
    let pointer = chart.hover_pos()?;
    if !ui.max_rect().expand2(vec2(0.0, 3.0)).contains(pointer) || !ui.clip_rect().contains(pointer) {
        return None;
    }
    let nearest = clusters.iter().rfind(|cluster| cluster.x - 4.0 <= pointer.x)?;
    (pointer.x < nearest.x + MARK_SPACING).then_some(nearest)
}

/// Shows a lane's marks across all of `ui`. `chart` is the response of all the lanes together.
/// Returns the x where the marks and their labels end.
pub(super) fn show(ui: &Ui, scope: &mut Scope, row: LaneRow, axis: Axis, chart: &Response) -> f32 {
    let log = scope.log;
    let band = ui.max_rect();
    let lists = scope.index.marks_of(row);
    let clusters = clusters(log, &lists, axis);
    let hovered = hovered_cluster(ui, &clusters, chart);
    let picked = scope.details.picked().map(|pick| pick.event).filter(|&event| contains(&lists, event));
    let mut mesh = Mesh::default();
    let mut end = band.left();
    for (index, cluster) in clusters.iter().enumerate() {
        let Some(what) = log.kind_of(cluster.event) else { continue };
        let mark = Rect::from_center_size(pos2(cluster.x, band.center().y), vec2(4.0, band.height() - 4.0));
        if picked.is_some_and(|event| cluster.events.contains(&event))
            || hovered.is_some_and(|hovered| hovered.event == cluster.event)
        {
            mesh.add_colored_rect(mark.expand(3.0), theme::STRONG);
            mesh.add_colored_rect(mark.expand(1.5), theme::PANEL);
        }
        mesh.add_colored_rect(mark, color_of(log, what));
        end = cluster.x;
        let label_limit = match clusters.get(index + 1) {
            Some(next) => next.x - 6.0,
            None => band.right().min(axis.end_of_log(log)) - 4.0,
        };
        let room = band.with_min_x(cluster.x + 10.0).with_max_x(label_limit);
        if room.width() > 44.0 {
            let mut label = log.action_text(what);
            if cluster.count > 1 {
                label += &format!("  +{}", grouped(cluster.count as u64 - 1));
            }
            end = paint_text(ui, room, &label, theme::small(), theme::TEXT);
        }
    }
    ui.painter().add(mesh);
    if let Some(cluster) = hovered {
        interact(scope, &lists, cluster, chart);
    }
    end
}

/// Lists the hovered cluster's events in a tooltip, and picks one on a click.
fn interact(scope: &mut Scope, lists: &[&[u32]], cluster: &Cluster, chart: &Response) {
    let mut events = Vec::new();
    for list in lists {
        let earliest = starting_at(list, cluster.events.start).iter().copied().take(MAX_IN_TOOLTIP);
        events.extend(earliest.filter(|event| cluster.events.contains(event)));
    }
    events.sort_unstable();
    let listed = &events[..events.len().min(MAX_IN_TOOLTIP)];
    chart.clone().on_hover_ui_at_pointer(|ui| tooltip(ui, scope.log, listed, cluster.count));
    if chart.clicked() && !chart.double_clicked() {
        // Each further click goes on to the cluster's next event.
        let current = scope.details.picked().and_then(|pick| events.iter().position(|&event| event == pick.event));
        let next = current.and_then(|index| events.get(index + 1));
        scope.pick(SpanId { event: next.copied().unwrap_or(cluster.event), offset: 0 });
    }
}

fn tooltip(ui: &mut Ui, log: &Log, events: &[u32], count: usize) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for &event in events {
        let Some(what) = log.kind_of(event) else { continue };
        let text = format!("{}    {}", log.frame_of(event), log.title(what, log.script_of(event)));
        ui.add(Label::new(RichText::new(text).color(color_of(log, what))).extend());
    }
    if count > events.len() {
        ui.weak(format!("and {} more; zoom in to see them separately", grouped((count - events.len()) as u64)));
    }
}
