//! Chooses which entities get an outline, collider lines, joints or an icon over the rendered picture.

use super::contents::draws;
use super::{Scope, joints, queries};
use crate::ui::kit::{icons, theme};
use crate::ui::shared::debug_shapes;
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Align2, Pos2, Ui};

/// Each kind of decoration is drawn for at most this many entities.
const MAX_DECORATED: usize = 200;
/// Only this many empty entities are looked at for an icon, so that a scene of groups stays quick.
const MAX_EMPTIES: usize = 10_000;
pub(super) const ICON_RADIUS: f32 = 12.0;

/// Outlines are left out during a preview, since they do not follow its poses.
pub(super) fn paint(ui: &Ui, scope: &Scope, is_previewing: bool) {
    let Scope { work, projector, .. } = *scope;
    let world = work.world();
    let painter = &ui.painter_at(projector.rect);
    let overlay = scope.overlay(painter);

    let is_near_view = |key: EntityKey| {
        projector.project(world.world_position(key)).is_some_and(|point| projector.rect.expand(300.0).contains(point))
    };
    let paint_joints = |key: EntityKey, opacity: f32| {
        joints::paint(&overlay, key, |index| work.mirror()?.rest_pose(key, index), opacity);
    };
    // A collider without a mesh is always shown, or its entity could not be seen at all.
    let physical = scope.contents.physical.iter().filter(|&(&key, _)| scope.contents.isolation.shows(key));
    let shown = physical.filter(|&(&key, has_mesh)| (scope.options.shows_colliders || !has_mesh) && is_near_view(key));
    for (&key, _) in shown.take(MAX_DECORATED) {
        overlay.colliders(key, 0.6);
        if scope.options.shows_colliders {
            paint_joints(key, 0.6);
        }
    }

    let selected = work.selection().ids().iter().rev().filter_map(|id| world.by_id(id));
    let with_descendants = selected.flat_map(|root| world.subtree(root).map(move |key| (key, key == root)));
    for (key, is_root) in with_descendants.take(MAX_DECORATED) {
        // One that has an icon gets these with its icon.
        if is_root && !scope.contents.with_icons.contains(&key) {
            overlay.reaches(key, true);
        }
        overlay.colliders(key, if is_root { 0.9 } else { 0.4 });
        if !is_previewing {
            overlay.outline(key, theme::OUTLINE.gamma_multiply(if is_root { 1.0 } else { 0.6 }));
        }
        paint_joints(key, if is_root { 1.0 } else { 0.7 });
    }

    for (key, centre) in entity_icons(scope) {
        let is_selected = work.selection().contains(&world[key].id);
        overlay.reaches(key, is_selected);
        painter.circle_filled(centre, ICON_RADIUS, theme::OVERLAY);
        let color = if is_selected { theme::OUTLINE } else { theme::STRONG };
        painter.text(centre, Align2::CENTER_CENTER, icons::of_entity(world, key).unicode(), theme::icons(14.0), color);
    }

    if let Some(mirror) = work.mirror() {
        debug_shapes::paint(painter, &projector, mirror.debug_shapes());
    }
    if scope.options.shows_queries
        && let Some(mirror) = work.mirror()
    {
        for query in mirror.queries() {
            queries::paint(&overlay, query);
        }
    }
    if scope.options.shows_contacts
        && let Some(mirror) = work.mirror()
    {
        for centre in mirror.contacts().iter().filter_map(|&point| projector.project(point)) {
            painter.circle(centre, 3.5, theme::ERROR, (1.0, theme::STRONG));
        }
    }
}

/// The entities in view that are shown as icons, each with the centre of its icon.
pub(super) fn entity_icons(scope: &Scope) -> impl Iterator<Item = (EntityKey, Pos2)> {
    let world = scope.work.world();
    let with_centre = |&key: &EntityKey| Some((key, scope.projector.project(world.world_position(key))?));
    let is_in_view = |&(key, centre): &(EntityKey, Pos2)| {
        scope.projector.rect.expand(100.0).contains(centre) && scope.contents.isolation.shows(key)
    };
    // A group of things that can be seen needs no icon of its own.
    let is_unseen = |&(key, _): &(EntityKey, Pos2)| {
        let mut components = world.subtree(key).take(16).flat_map(|key| world[key].components());
        !components.any(|&component| draws(&world[component].data) || world[component].data.is_ui())
    };
    let icons = scope.contents.with_icons.iter().filter_map(with_centre).filter(is_in_view);
    let empties = scope.contents.empties.iter().take(MAX_EMPTIES).filter_map(with_centre).filter(is_in_view);
    icons.take(MAX_DECORATED).chain(empties.filter(is_unseen).take(MAX_DECORATED))
}
