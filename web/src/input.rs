//! Gathers the page's events for the next frame. Lengths are CSS pixels.

use cuelight_runtime::base::Control;
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::systems::input::{Event, Touch};
use wasm_bindgen::prelude::*;

/// It is apart from the player, since the browser may send an event while a frame is being played.
#[wasm_bindgen]
#[derive(Default)]
pub struct Input(FrameInput);

impl Input {
    pub(crate) fn take(&mut self) -> FrameInput {
        std::mem::take(&mut self.0)
    }
}

#[wasm_bindgen]
impl Input {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// A key or a mouse button. One that games have no name for is left out.
    pub fn button(&mut self, name: &str, is_pressed: bool) {
        if let Some(control) = Control::find(name) {
            self.0.push(Event::button(control, is_pressed));
        }
    }

    pub fn pointer(&mut self, x: f32, y: f32) {
        self.0.push(Event::Pointer(Vec2::new(x, y)));
    }

    pub fn motion(&mut self, x: f32, y: f32) {
        self.0.push(Event::Motion(Vec2::new(x, y)));
    }

    /// In notches. Up and right are positive.
    pub fn wheel(&mut self, x: f32, y: f32) {
        self.0.push(Event::Wheel(Vec2::new(x, y)));
    }

    pub fn touch(&mut self, finger: u32, x: f32, y: f32) {
        self.0.push(Event::Touch(Touch { finger, position: Some(Vec2::new(x, y)) }));
    }

    pub fn lift(&mut self, finger: u32) {
        self.0.push(Event::Touch(Touch { finger, position: None }));
    }

    /// Typed text, or the control character that stands for a shortcut.
    pub fn text(&mut self, text: &str) {
        self.0.events.extend(text.chars().map(Event::Text));
    }

    pub fn focus(&mut self, has_focus: bool) {
        self.0.push(if has_focus { Event::FocusGained } else { Event::FocusLost });
    }

    pub fn fullscreen(&mut self, is_fullscreen: bool) {
        self.0.push(Event::Fullscreen(is_fullscreen));
    }
}
