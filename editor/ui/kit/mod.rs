//! The parts that the window is built from: theme, widgets, forms and modals. None of them knows the workspace.

pub mod drag;
pub mod form;
pub mod format;
pub mod icons;
pub mod modal;
pub mod picker;
pub mod theme;
pub mod viewport;
pub mod widgets;

use crate::job::Wake;
use eframe::egui;
use std::sync::Arc;

/// Lets background work ask for a new frame of the window.
pub fn repaint_waker(ctx: &egui::Context) -> Wake {
    let ctx = ctx.clone();
    Arc::new(move || ctx.request_repaint())
}
