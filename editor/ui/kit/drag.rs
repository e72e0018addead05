//! What can be dragged from one panel and dropped on another, and gestures that several panels read.

use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::Id;
use eframe::egui::{Response, Ui};

/// The path of a file or folder that is being dragged out of Assets.
pub struct DraggedAsset(pub ProjectPath);

/// Entities that are being dragged out of the Hierarchy. The first is the one that was grabbed.
pub struct DraggedEntities(pub Vec<Id>);

/// Whether the pointer's button was let go in this frame.
pub fn is_released(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.any_released())
}

/// The zoom factor that a pinch, or with `uses_wheel` the wheel too, asks for over a widget.
/// It comes with how far across the widget the pointer is, from 0 to 1.
pub fn zoom_gesture(ui: &Ui, response: &Response, uses_wheel: bool) -> Option<(f64, f64)> {
    if !ui.rect_contains_pointer(response.rect) {
        return None;
    }
    let pointer = ui.ctx().pointer_latest_pos()?;
    let wheel = if uses_wheel { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    let factor = ui.input(|input| input.zoom_delta()) * (wheel * 0.006).exp();
    let anchor = (pointer.x - response.rect.left()) / response.rect.width();
    (factor != 1.0).then_some((factor.into(), anchor.into()))
}
