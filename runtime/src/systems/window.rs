//! How the game wants its window to be. The program that shows the game follows this, if it has a window to change.

use crate::files::{Quality, Settings};
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindowState {
    pub is_fullscreen: bool,
    /// The size in pixels while the window is not fullscreen.
    pub size: Vec2,
    pub vsync: bool,
    pub quality: Quality,
}

impl WindowState {
    pub fn of(settings: &Settings) -> Self {
        let window = &settings.window;
        Self {
            is_fullscreen: window.fullscreen,
            size: window.size(),
            vsync: window.vsync,
            quality: settings.render.quality,
        }
    }

    /// Follows a window that has been resized.
    pub fn note_view_size(&mut self, size: Vec2) {
        if !self.is_fullscreen {
            self.size = size;
        }
    }
}
