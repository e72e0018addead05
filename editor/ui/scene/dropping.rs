//! Files that are dragged into the Scene view.

use super::{Lens, SceneView, bounds};
use crate::assets::AssetKind;
use crate::document::{Destination, tidy};
use crate::field_edit::FieldEdit;
use crate::ui::assets::DraggedAsset;
use crate::ui::queue::Queue;
use crate::workspace::Workspace;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Value;
use eframe::egui::{Response, Ui};

/// Stands a model or a prefab on a point. While that step is open, further calls move it.
pub fn stand(work: &mut Workspace, path: &str, point: Vec3) {
    if !work.document().is_in_gesture() {
        work.edit(|document| document.place(path, &Destination::Under(None), point));
    }
    let (document, id) = (work.document(), work.selection().primary().cloned().unwrap_or_default());
    let Some((step, key)) =
        document.history.done.last().filter(|_| document.is_in_gesture()).zip(document.world().by_id(&id))
    else {
        return;
    };
    let depth = bounds(work, &[key], false).map_or(0.0, |[least, _]| document.world().world_position(key).y - least.y);
    let edit = FieldEdit::new(&id, None, "position", Value::Vector(tidy(point + Vec3::Y * depth.max(0.0))));
    work.set_fields(&step.label.clone(), vec![edit]);
}

impl SceneView {
    pub(super) fn take_drops(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, view: &Response, lens: &Lens) {
        let (world, is_released) = (work.document().world(), ui.input(|input| input.pointer.any_released()));
        let hovering =
            view.dnd_hover_payload::<DraggedAsset>().zip(ui.ctx().pointer_latest_pos()).filter(|_| work.is_editing());
        let was_placing = std::mem::take(&mut self.is_placing);
        let Some((asset, pointer)) = hovering else {
            return queue.changes.extend(
                was_placing.then(|| Box::new(|work: &mut Workspace| work.document_mut().cancel_gesture()) as _),
            );
        };
        let (origin, direction) = lens.ray(pointer);
        if matches!(AssetKind::of(&asset.0), AssetKind::Model | AssetKind::Scene) {
            let is_other = |key| !was_placing || !world.lineage(key).any(|it| work.selection().contains(&world[it].id));
            let point = self.surface(lens, pointer, is_other).unwrap_or(origin + direction * 10.0);
            let step = if self.options.snaps != ui.input(|input| input.modifiers.command) {
                self.options.steps.grid
            } else {
                0.01
            };
            self.is_placing = !is_released;
            queue.later(move |work| stand(work, &asset.0, ((point / step).round() * step).with_y(point.y)));
        } else if let Some((key, _)) = self.contents.list.pick(origin, direction, |_| true).filter(|_| is_released) {
            let id = world[key].id.clone();
            queue.later(move |work| work.use_asset_on(&asset.0, &id));
        }
    }
}
