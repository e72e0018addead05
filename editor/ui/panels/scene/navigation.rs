//! Draws the walkable surfaces, the obstacles and the links on them, and the paths of the agents.

use super::overlay::Overlay;
use super::{Scope, is_within_selection, nav_links};
use crate::base::next_serial;
use crate::ui::kit::theme;
use crate::ui::kit::wireframe::cuboid;
use crate::workspace::BuiltSurface;
use cuelight_runtime::components::{Component, NavExtent};
use cuelight_runtime::draw::{DrawList, Marking};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::schema::Color;
use cuelight_runtime::systems::navigation::{Link, Trip};
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Color32, Shape, Ui, vec2};

/// The surface is drawn this many metres above the ground, which its triangles follow only roughly.
const LIFT: f32 = 0.06;
const OUTLINE_WIDTH: f32 = 0.05;
const MAX_MARKED: usize = 200;

/// The Scene view's draw list with the surfaces in it.
#[derive(Default)]
pub(super) struct WithSurfaces {
    /// The serial of each surface that is shown, and its inside and outline.
    markings: Vec<(u64, [Marking; 2])>,
    list: DrawList,
    /// The revision of the list that this was made from.
    base: u64,
    revision: u64,
}

fn markings_of(built: &BuiltSurface) -> [Marking; 2] {
    let color = |alpha| {
        let [red, green, blue, _] = theme::WALKABLE.to_array();
        Color::from_bytes([red, green, blue, alpha])
    };
    let inside: Vec<_> = built.triangles.iter().map(|triangle| triangle.map(|point| point + Vec3::Y * LIFT)).collect();
    let strip = |ends: &[Vec3; 2]| {
        let [from, to] = ends.map(|end| end + Vec3::Y * LIFT);
        let side = (to - from).cross(Vec3::Y).normalize_or_zero() * OUTLINE_WIDTH / 2.0;
        [[from - side, from + side, to + side], [from - side, to + side, to - side]]
    };
    let outline: Vec<_> = built.outline.iter().flat_map(strip).collect();
    [Marking::new(&inside, color(44)), Marking::new(&outline, color(220))]
}

impl WithSurfaces {
    /// Gives the list and its revision back as they are if no surface is shown.
    pub fn add_to<'a>(&'a mut self, scope: &Scope, list: &'a DrawList, revision: u64) -> (&'a DrawList, u64) {
        let is_shown = scope.options.shows_navigation && !scope.contents.isolation.is_on();
        let surfaces = || scope.work.walkable().built().map(|(_, built)| built).filter(|_| is_shown);
        if !surfaces().map(|built| built.serial).eq(self.markings.iter().map(|(serial, _)| *serial)) {
            self.markings = surfaces().map(|built| (built.serial, markings_of(built))).collect();
            self.base = 0;
        }
        if self.markings.is_empty() {
            return (list, revision);
        }
        if std::mem::replace(&mut self.base, revision) != revision {
            self.list = list.clone();
            self.revision = next_serial();
            for marking in self.markings.iter().flat_map(|(_, markings)| markings) {
                self.list.add_marking(marking);
            }
        }
        (&self.list, self.revision)
    }
}

pub(super) fn paint(ui: &Ui, scope: &Scope) {
    let Scope { work, projector, .. } = *scope;
    let painter = &ui.painter_at(projector.rect);
    let overlay = &scope.overlay(painter);
    let is_shown = |&key: &EntityKey| scope.options.shows_navigation || is_within_selection(work, key);
    for key in scope.contents.navigational.iter().copied().filter(is_shown).take(MAX_MARKED) {
        components(ui, scope, overlay, key);
    }
    if !scope.options.shows_navigation {
        return;
    }
    if let Some(mirror) = work.mirror() {
        let selected: Vec<u32> = work.selection().ids().iter().filter_map(|id| mirror.serial_of(id)).collect();
        for trip in mirror.trips() {
            path(overlay, trip, selected.contains(&trip.serial));
        }
    }
    if let Some(fault) = work.walkable().built().find_map(|(_, built)| built.fault.as_ref()) {
        let text = format!("Walkable surface: {fault}");
        let galley = painter.layout(text, theme::small(), theme::ERROR, (projector.rect.width() - 140.0).min(420.0));
        let corner = projector.rect.left_top() + vec2(14.0, 48.0);
        painter.rect_filled(galley.rect.translate(corner.to_vec2()).expand(6.0), theme::RADIUS, theme::OVERLAY);
        painter.galley(corner, galley, theme::ERROR);
    }
}

fn components(ui: &Ui, scope: &Scope, overlay: &Overlay, key: EntityKey) {
    let world = overlay.world;
    let is_selected = is_within_selection(scope.work, key);
    let opacity = if is_selected { 1.0 } else { 0.6 };
    for &component in world[key].components().iter().filter(|&&component| world.is_in_effect(component)) {
        match &world[component].data {
            Component::NavObstacle(obstacle) => {
                let matrix = world.matrix(key) * Affine3A::from_translation(obstacle.offset);
                overlay.lines(cuboid(obstacle.size / 2.0), matrix, theme::NAV_OBSTACLE.gamma_multiply(opacity));
            }
            Component::NavMesh(fields) if is_selected => {
                if let NavExtent::Box { size } = fields.extent {
                    let matrix = Affine3A::from_translation(world.world_position(key));
                    overlay.lines(cuboid(size / 2.0), matrix, theme::WALKABLE);
                }
            }
            Component::NavLink(fields) => nav_links::paint(ui, scope, overlay, &Link::new(fields, world.matrix(key))),
            _ => {}
        }
    }
}

fn path(overlay: &Overlay, trip: &Trip, is_selected: bool) {
    let faded = |color: Color32| if is_selected { color } else { color.gamma_multiply(0.8) };
    let points: Vec<Vec3> = trip.points.iter().map(|&point| point + Vec3::Y * LIFT).collect();
    let end = points[points.len() - 1];
    let color = faded(if trip.unreached.is_some() { theme::ERROR } else { theme::AGENT_PATH });
    for (index, &corner) in points.iter().enumerate().skip(1) {
        if let Some(centre) = overlay.projector.project(corner)
            && (is_selected || index + 1 == points.len())
        {
            overlay.painter.circle_filled(centre, 3.0, color);
        }
    }
    overlay.bold_lines(vec![points], Affine3A::IDENTITY, color);
    let Some(goal) = trip.unreached else { return };
    // Cutting the line to the view keeps the number of dashes small.
    if let Some([from, to]) = overlay.projector.project_segment(end, goal) {
        let to = from + (to - from) * (overlay.projector.rect.size().length() / from.distance(to)).min(1.0);
        overlay.painter.extend(Shape::dashed_line(&[from, to], (1.2, color), 4.0, 4.0));
        overlay.painter.circle_stroke(to, 5.0, (1.5, color));
    }
}
