//! Files that are dragged into the Scene view.

use super::piece::{Piece, Pieces};
use super::surfaces::{Landing, Spot};
use super::{Scope, is_within_selection};
use crate::base::FieldEdit;
use crate::documents::Action;
use crate::documents::AnyDocument;
use crate::documents::scene::{Destination, Placeable, round_noise, rounded_angles};
use crate::ui::commands::Queue;
use crate::ui::kit::drag;
use crate::ui::kit::drag::DraggedAsset;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Value;
use eframe::egui::Ui;

/// Adds a model or a prefab. Until that undo step is closed, further calls move it.
fn place_piece(work: &mut Workspace, piece: &Piece, landing: Landing) {
    if !work.scene().is_in_gesture() {
        work.place(&piece.asset.path, &Destination::Under(None), landing.position);
    }
    if work.scene().is_in_gesture()
        && let Some(id) = work.selection().primary()
    {
        let turned = |yaw: f32| rounded_angles(euler_to_quat(Vec3::Y * yaw) * euler_to_quat(piece.rotation));
        let edits = vec![
            FieldEdit::new(id, None, "position", Value::Vector(round_noise(landing.position))),
            FieldEdit::new(id, None, "rotation", Value::Vector(landing.yaw.map_or(piece.rotation, turned))),
        ];
        work.set_fields(Action::continuing("Move"), edits);
    }
}

/// Adds a model or a prefab as soon as it has been loaded. Where it lands depends on its size.
pub(super) fn place_file(work: &mut Workspace, path: &ProjectPath, land: impl FnOnce(&Piece) -> Landing + 'static) {
    let file = path.clone();
    work.once_loaded(vec![path.clone()], move |work| match Piece::load(work, &file) {
        Ok(piece) => place_piece(work, &piece, land(&piece)),
        Err(why) => work.notices_mut().refuse(why),
    });
}

#[derive(Default)]
pub(super) struct AssetDrop {
    /// A model or a prefab is being dragged over the view, and already stands in the scene.
    is_placing: bool,
}

impl AssetDrop {
    pub fn ui(&mut self, ui: &Ui, scope: &Scope, queue: &mut Queue, pieces: &mut Pieces) {
        let work = scope.work;
        let was_placing = std::mem::take(&mut self.is_placing);
        if work.is_editing()
            && let Some(asset) = scope.response.dnd_hover_payload::<DraggedAsset>()
            && let Some(pointer) = ui.ctx().pointer_latest_pos()
        {
            if Placeable::is_placeable(&asset.0) {
                // Once placed, the new entity is the selection, and it must not land on itself.
                let is_other = |key| !was_placing || !is_within_selection(work, key);
                let (origin, direction) = scope.projector.ray(pointer);
                let spot = scope.surfaces().spot_at(pointer, is_other);
                let spot = spot.unwrap_or(Spot { level: None, ..Spot::on_ground(origin + direction * 10.0) });
                let step = scope.options.active_steps(ui).map(|steps| steps.grid);
                let faces_out = scope.options.faces_out_of_walls;
                let land = move |piece: &Piece| spot.landing(&piece.footprint, step, faces_out);
                match pieces.get(work, &asset.0) {
                    Ok(piece) => {
                        self.is_placing = !drag::is_released(ui);
                        queue.later(move |work| place_piece(work, &piece, land(&piece)));
                    }
                    Err(_) if drag::is_released(ui) => queue.later(move |work| place_file(work, &asset.0, land)),
                    Err(_) => {}
                }
            } else if drag::is_released(ui)
                && let Some(hit) = scope.surfaces().hit_at(pointer, |_| true)
            {
                let id = work.scene().world()[hit.entity].id.clone();
                queue.later(move |work| work.use_asset_on(&asset.0, &id));
            }
        } else if was_placing {
            // The drag has left the view, so what it placed is taken out again.
            queue.later(|work| work.documents_mut().scene_mut().cancel_gesture());
        }
    }
}
