//! Files that are dragged into the Scene view.

use super::contents::bounds;
use super::{Scope, is_within_selection};
use crate::base::FieldEdit;
use crate::documents::Action;
use crate::documents::AnyDocument;
use crate::documents::scene::{Destination, round_noise};
use crate::ui::commands::Queue;
use crate::ui::kit::drag;
use crate::ui::kit::drag::DraggedAsset;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::AssetKind;
use cuelight_runtime::schema::Value;
use eframe::egui::Ui;

/// Adds a model or a prefab so that it stands on `point`. Until that undo step is closed, further calls move it.
pub fn place_asset(work: &mut Workspace, path: &ProjectPath, point: Vec3) {
    if !work.scene().is_in_gesture() {
        work.edit(|document| document.place(path, &Destination::Under(None), point));
    }
    let document = work.scene();
    if document.is_in_gesture()
        && let Some(id) = work.selection().primary()
        && let Some(key) = document.world().by_id(id)
    {
        let origin = document.world().world_position(key);
        let depth_below_origin = bounds(work, &[key], false).map_or(0.0, |[min, _]| origin.y - min.y);
        let position = round_noise(point + Vec3::Y * depth_below_origin.max(0.0));
        let edit = FieldEdit::new(id, None, "position", Value::Vector(position));
        work.set_fields(Action::continuing("Move"), vec![edit]);
    }
}

#[derive(Default)]
pub(super) struct AssetDrop {
    /// A model or a prefab is being dragged over the view, and already stands in the scene.
    is_placing: bool,
}

impl AssetDrop {
    pub fn ui(&mut self, ui: &Ui, scope: &Scope, queue: &mut Queue) {
        let work = scope.work;
        let was_placing = std::mem::take(&mut self.is_placing);
        if work.is_editing()
            && let Some(asset) = scope.response.dnd_hover_payload::<DraggedAsset>()
            && let Some(pointer) = ui.ctx().pointer_latest_pos()
        {
            let (origin, direction) = scope.projector.ray(pointer);
            if matches!(AssetKind::of(&asset.0), Some(AssetKind::Model | AssetKind::Scene)) {
                // Once placed, the new entity is the selection, and it must not land on itself.
                let is_other = |key| !was_placing || !is_within_selection(work, key);
                let surface = scope.contents.surface_at(&scope.projector, pointer, is_other);
                let point = surface.unwrap_or(origin + direction * 10.0);
                let step = scope.options.active_steps(ui).map_or(0.01, |steps| steps.grid);
                self.is_placing = !drag::is_released(ui);
                queue.later(move |work| place_asset(work, &asset.0, ((point / step).round() * step).with_y(point.y)));
            } else if drag::is_released(ui)
                && let Some((key, _)) = scope.contents.list.pick(origin, direction, |_| true)
            {
                let id = work.scene().world()[key].id.clone();
                queue.later(move |work| work.use_asset_on(&asset.0, &id));
            }
        } else if was_placing {
            // The drag has left the view, so what it placed is taken out again.
            queue.later(|work| work.documents_mut().scene_mut().cancel_gesture());
        }
    }
}
