//! The parts that the window is built from: theme, widgets, forms and modals. None of them knows the workspace.

pub mod drag;
pub mod focus;
pub mod form;
pub mod format;
pub mod icons;
pub mod modal;
pub mod picker;
pub mod projector;
pub mod theme;
pub mod viewport;
pub mod widgets;
pub mod wireframe;
