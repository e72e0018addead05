//! Captures the mouse in a window, and turns its buttons, wheel and movement into input events.

use crate::base::Control;
use crate::systems::input::Event;
use glam::Vec2;
use winit::event::{DeviceEvent, MouseScrollDelta, WindowEvent};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, Window};

/// How far a touchpad scrolls for one notch of a wheel.
pub const PIXELS_PER_NOTCH: f32 = 40.0;

/// The game's event for a mouse button or a turn of the wheel.
pub fn button_or_wheel(event: &WindowEvent, scale_factor: f64) -> Option<Event> {
    match *event {
        WindowEvent::MouseInput { state, button, .. } => {
            Some(Event::button(Control::mouse(&format!("{button:?}"))?, state.is_pressed()))
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(x, y), .. } => {
            Some(Event::Wheel(Vec2::new(-x, y)))
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
            let pixels = pixels.to_logical::<f32>(scale_factor);
            Some(Event::Wheel(Vec2::new(-pixels.x, pixels.y) / PIXELS_PER_NOTCH))
        }
        _ => None,
    }
}

#[derive(Default)]
pub struct MouseCapture {
    is_captured: bool,
    /// Whether the system holds the pointer. It refuses while the window is hidden, or another program holds it.
    is_grabbed: bool,
    /// X11 sends each movement twice to the program that holds the pointer: to the grab, and to the root window.
    has_echoes: bool,
    awaited_echo: Option<(f64, f64)>,
}

impl MouseCapture {
    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    /// Hides and holds the pointer while that is wanted and the window has the focus. Call it in every frame, since
    /// it tries again if the system has refused.
    pub fn update(&mut self, window: &Window, is_wanted: bool) {
        let is_captured = is_wanted && window.has_focus();
        if self.is_captured != is_captured {
            window.set_cursor_visible(!is_captured);
            if self.is_grabbed {
                _ = window.set_cursor_grab(CursorGrabMode::None);
            }
            *self = Self { is_captured, ..Self::default() };
        }
        if is_captured && !self.is_grabbed {
            // Each system supports only one of the two ways to hold the pointer.
            self.is_grabbed = window.set_cursor_grab(CursorGrabMode::Locked).is_ok()
                || window.set_cursor_grab(CursorGrabMode::Confined).is_ok();
            self.has_echoes = self.is_grabbed && is_x11(window);
        }
    }

    /// The game's event for a movement of the captured mouse.
    pub fn motion(&mut self, event: &DeviceEvent) -> Option<Event> {
        let DeviceEvent::MouseMotion { delta } = *event else { return None };
        if !self.is_captured || self.awaited_echo.take() == Some(delta) {
            return None;
        }
        self.awaited_echo = self.has_echoes.then_some(delta);
        Some(Event::Motion(Vec2::new(delta.0 as f32, delta.1 as f32)))
    }
}

fn is_x11(window: &Window) -> bool {
    window.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)))
}
