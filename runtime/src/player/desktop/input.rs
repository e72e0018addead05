//! Turns the window's events into the game's.

use super::window::GameWindow;
use crate::backend::keyboard::Keyboard;
use crate::backend::mouse;
use crate::engine::FrameInput;
use crate::systems::input::{Event, Touch};
use glam::Vec2;
use winit::event::{DeviceEvent, TouchPhase, WindowEvent};

#[derive(Default)]
pub(super) struct WindowInput {
    /// The events that are waiting for the next frame.
    waiting: FrameInput,
    pub keyboard: Keyboard,
    has_focus: bool,
}

impl WindowInput {
    pub fn take(&mut self) -> FrameInput {
        std::mem::take(&mut self.waiting)
    }

    pub fn add_window_event(&mut self, event: &WindowEvent, window: &GameWindow) {
        self.waiting.events.extend(self.keyboard.translate(event, window.is_typing()));
        self.waiting.events.extend(mouse::button_or_wheel(event, window.scale_factor()));
        match *event {
            WindowEvent::Focused(has_focus) => {
                // X11 also reports that a new window does not have the focus yet, which is no loss.
                if self.has_focus && !has_focus {
                    self.waiting.push(Event::FocusLost);
                } else if has_focus {
                    self.waiting.push(Event::FocusGained);
                }
                self.has_focus = has_focus;
            }
            WindowEvent::CursorMoved { position, .. } if !window.capture.is_captured() => {
                let position = position.to_logical::<f32>(window.scale_factor());
                self.waiting.push(Event::Pointer(Vec2::new(position.x, position.y)));
            }
            WindowEvent::Touch(touch) => {
                let at = touch.location.to_logical::<f32>(window.scale_factor());
                let finger = touch.id as u32;
                self.waiting.push(Event::Touch(Touch { finger, position: Some(Vec2::new(at.x, at.y)) }));
                if matches!(touch.phase, TouchPhase::Ended | TouchPhase::Cancelled) {
                    self.waiting.push(Event::Touch(Touch { finger, position: None }));
                }
            }
            _ => {}
        }
    }

    pub fn add_device_event(&mut self, event: &DeviceEvent, window: &mut GameWindow) {
        if let Some(motion) = window.capture.motion(event) {
            self.waiting.push(motion);
        }
    }
}
