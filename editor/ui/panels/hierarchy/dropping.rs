//! Dragging entities to another place in the tree, and dropping files into it.

use crate::documents::scene::Destination;
use crate::ui::commands::Queue;
use crate::ui::kit::drag::{DraggedAsset, DraggedEntities};
use crate::ui::kit::{drag, theme};
use crate::workspace::Workspace;
use cuelight_runtime::glam::{Mat3A, Vec3};
use cuelight_runtime::schema::Id;
use eframe::egui::{DragAndDrop, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, vec2};

/// A drag scrolls the list when it comes this near to its top or bottom.
const SCROLL_MARGIN: f32 = 20.0;

/// What is dropped in the empty space under the rows goes to the end of the top level.
pub(super) fn below_rows(ui: &Ui, work: &Workspace, queue: &mut Queue, space: Rect) {
    if !ui.rect_contains_pointer(space) {
        return;
    }
    if work.is_editing() && DragAndDrop::has_payload_of_type::<DraggedEntities>(ui.ctx()) {
        ui.painter().hline(space.x_range(), space.top() + 1.0, (2.0, theme::ACCENT_TEXT));
        drop_entities(ui, queue, Destination::Under(None));
    }
    if drag::is_released(ui)
        && let Some(asset) = DragAndDrop::payload::<DraggedAsset>(ui.ctx())
    {
        queue.later(move |work| work.place(&asset.0, &Destination::Under(None), Vec3::ZERO));
    }
}

/// Starts a drag from an entity's row, and takes what is dropped on it.
pub(super) fn on_row(ui: &Ui, work: &Workspace, queue: &mut Queue, row: &Response, id: &Id, is_expanded: bool) {
    let rect = row.rect;
    if let Some(asset) = row.dnd_hover_payload::<DraggedAsset>() {
        mark_target(ui, rect.shrink(1.5));
        if drag::is_released(ui) {
            let id = id.clone();
            queue.later(move |work| work.use_asset_on(&asset.0, &id));
        }
    }
    if row.drag_started_by(PointerButton::Primary) {
        let mut ids = vec![id.clone()];
        if work.selection().contains(id) {
            ids.extend(work.selection().ids().iter().filter(|other| *other != id).cloned());
        }
        DragAndDrop::set_payload(ui.ctx(), DraggedEntities(ids));
    }
    let Some(dragged) = row.dnd_hover_payload::<DraggedEntities>() else { return };
    let Some(pointer) = ui.ctx().pointer_latest_pos() else { return };
    scroll_near_edges(ui, pointer);
    let world = work.scene().world();
    let is_inside_dragged =
        world.by_id(id).is_some_and(|key| world.lineage(key).any(|ancestor| dragged.0.contains(&world[ancestor].id)));
    if is_inside_dragged {
        return;
    }
    let line_at = |y: f32| Rect::from_x_y_ranges(rect.x_range(), y..=y);
    let (destination, mark) = match (pointer.y - rect.top()) / rect.height() {
        ..0.25 => (Destination::Before(id.clone()), line_at(rect.top() + 1.0)),
        0.75.. if !is_expanded => (Destination::After(id.clone()), line_at(rect.bottom() - 1.0)),
        _ => (Destination::Under(Some(id.clone())), rect.shrink(1.5)),
    };
    mark_target(ui, mark);
    drop_entities(ui, queue, destination);
}

fn mark_target(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, 2, (1.0, theme::ACCENT_TEXT), StrokeKind::Outside);
}

fn scroll_near_edges(ui: &Ui, pointer: Pos2) {
    let visible = ui.clip_rect();
    let up = (visible.top() + SCROLL_MARGIN - pointer.y).max(0.0);
    let down = (pointer.y - visible.bottom() + SCROLL_MARGIN).max(0.0);
    if up != down {
        ui.scroll_with_delta(vec2(0.0, up - down));
        ui.ctx().request_repaint();
    }
}

fn drop_entities(ui: &Ui, queue: &mut Queue, destination: Destination) {
    if drag::is_released(ui)
        && let Some(dragged) = DragAndDrop::take_payload::<DraggedEntities>(ui.ctx())
    {
        queue.later(move |work| reparent(work, &dragged.0, &destination));
    }
}

/// Moves and selects the entities, and warns if that has distorted the first.
fn reparent(work: &mut Workspace, ids: &[Id], destination: &Destination) {
    let before = world_basis(work, ids.first());
    work.edit(|document| {
        document.reparent(ids, destination)?;
        document.select(ids.iter().rev().cloned().collect());
        Ok(())
    });
    if let Some(before) = before
        && let Some(after) = world_basis(work, ids.first())
        && !before.abs_diff_eq(after, 0.01 * (before * Vec3::ONE).length())
    {
        work.notices_mut().refuse("its shape has changed, since a parent that is stretched unevenly skews what is turned under it; undo, and group the two instead");
    }
}

/// An entity's rotation and scale in the world.
fn world_basis(work: &Workspace, id: Option<&Id>) -> Option<Mat3A> {
    let world = work.scene().world();
    Some(world.matrix(world.by_id(id?)?).matrix3)
}
