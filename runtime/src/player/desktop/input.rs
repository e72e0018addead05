//! Turns the window's events into the game's.

use super::window::GameWindow;
use crate::base::Control;
use crate::engine::FrameInput;
use crate::systems::input::Event;
use glam::Vec2;
use winit::event::{DeviceEvent, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;

const PIXELS_PER_NOTCH: f32 = 40.0;

/// The events that are waiting for the next frame.
#[derive(Default)]
pub(super) struct WindowInput(FrameInput);

impl WindowInput {
    pub fn take(&mut self) -> FrameInput {
        std::mem::take(&mut self.0)
    }

    pub fn add_window_event(&mut self, event: WindowEvent, window: &GameWindow) {
        match event {
            WindowEvent::Focused(false) => self.0.push(Event::FocusLost),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.add_key(&event, window.is_typing()),
            WindowEvent::Ime(Ime::Commit(text)) => self.0.events.extend(text.chars().map(Event::Text)),
            WindowEvent::MouseInput { state, button, .. } => {
                if let Some(button) = Control::mouse(&format!("{button:?}")) {
                    self.0.push(Event::button(button, state.is_pressed()));
                }
            }
            WindowEvent::CursorMoved { position, .. } if !window.is_captured() => {
                self.0.push(Event::Pointer(Vec2::new(position.x as f32, position.y as f32)));
            }
            WindowEvent::MouseWheel { delta, .. } => self.0.push(Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(x, y) => Vec2::new(-x, y),
                MouseScrollDelta::PixelDelta(pixels) => Vec2::new(-pixels.x as f32, pixels.y as f32) / PIXELS_PER_NOTCH,
            })),
            _ => {}
        }
    }

    fn add_key(&mut self, event: &KeyEvent, is_typing: bool) {
        if !event.repeat
            && let PhysicalKey::Code(code) = event.physical_key
            && let Some(key) = Control::find(&format!("{code:?}"))
        {
            self.0.push(Event::button(key, event.state.is_pressed()));
        }
        if is_typing && let Some(text) = &event.text {
            // Keys do not repeat, so a held Backspace repeats as a control character instead.
            let characters = text.chars().filter(|character| event.repeat || !character.is_control());
            self.0.events.extend(characters.map(Event::Text));
        }
    }

    pub fn add_device_event(&mut self, event: DeviceEvent, window: &GameWindow) {
        if window.is_captured()
            && let DeviceEvent::MouseMotion { delta: (x, y) } = event
        {
            self.0.push(Event::Motion(Vec2::new(x as f32, y as f32)));
        }
    }
}
