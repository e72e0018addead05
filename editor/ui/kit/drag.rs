//! What can be dragged from one panel and dropped on another.

use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::Id;
use eframe::egui::Ui;

/// The path of a file or folder that is being dragged out of Assets.
pub struct DraggedAsset(pub ProjectPath);

/// Entities that are being dragged out of the Hierarchy. The first is the one that was grabbed.
pub struct DraggedEntities(pub Vec<Id>);

/// Whether the pointer's button was let go in this frame.
pub fn is_released(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.any_released())
}
