//! The game's window. The game measures it in logical pixels, and is drawn in physical ones.

use super::notice::Notice;
use crate::assets::Assets;
use crate::backend::gpu::{Gpu, LossHistory, Surface};
use crate::backend::mouse::MouseCapture;
use crate::base::{Code, Error, Problem};
use crate::engine::Engine;
use crate::files::{Project, Settings};
use crate::player::log::print_error;
use crate::systems::input::Event;
use crate::systems::window::WindowState;
use glam::{UVec2, Vec2};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use winit::dpi::LogicalSize;
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::window::{Fullscreen, Icon, Window};

const PLACE: &str = "the window";
const ICON_SIDE: u32 = 128;

pub(super) fn no_window(error: impl std::fmt::Display) -> Problem {
    let message = format!("it cannot be opened: {error}; run this on a desktop, or pass --headless");
    Problem::error(Code::Unavailable, PLACE, message)
}

pub(super) struct GameWindow {
    /// `None` from the loss of the GPU until the next frame opens it again.
    surface: Option<Surface>,
    losses: LossHistory,
    window: Arc<Window>,
    display: OwnedDisplayHandle,
    pub capture: MouseCapture,
    pub notice: Notice,
    /// Other windows cover all of it.
    pub is_occluded: bool,
    is_typing: bool,
    /// What the game last asked of the window.
    asked: WindowState,
    /// Whether it was fullscreen in the last frame. Some systems take a few frames to follow a request.
    was_fullscreen: bool,
}

fn fullscreen_mode(is_fullscreen: bool) -> Option<Fullscreen> {
    is_fullscreen.then_some(Fullscreen::Borderless(None))
}

/// The project's size, unless the scale factor would make that larger than the monitor.
fn initial_size(events: &ActiveEventLoop, settings: &Settings) -> LogicalSize<f32> {
    let mut size = settings.window.size();
    if let Some(monitor) = events.primary_monitor().or_else(|| events.available_monitors().next()) {
        let scale = monitor.scale_factor() as f32;
        let room = (UVec2::from(<[u32; 2]>::from(monitor.size())).as_vec2() / size).min_element();
        size *= (room.max(1.0) / scale).min(1.0);
    }
    LogicalSize::new(size.x, size.y)
}

fn open_surface(window: &Arc<Window>, display: &OwnedDisplayHandle, settings: &Settings) -> Result<Surface, Error> {
    let open_instance = |backends| {
        let mut descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone()));
        descriptor.backends &= backends;
        wgpu::Instance::new(descriptor)
    };
    // wgpu panics if the system's OpenGL has no driver for this kind of display, though Vulkan may work.
    let instance = catch_unwind(AssertUnwindSafe(|| open_instance(wgpu::Backends::all())))
        .unwrap_or_else(|_| open_instance(wgpu::Backends::PRIMARY));
    let window = window.clone();
    Surface::new(instance, move || window.clone().into(), settings.render.msaa)
}

fn icon_of(project: &Project) -> Option<Icon> {
    let pixels = Assets::new(project.files.clone()).icon(&project.settings.icon, ICON_SIDE)?;
    Icon::from_rgba(pixels.into_raw(), ICON_SIDE, ICON_SIDE).ok()
}

impl GameWindow {
    pub fn open(events: &ActiveEventLoop, project: &Project) -> Result<Self, Problem> {
        let settings = &project.settings;
        let attributes = Window::default_attributes()
            .with_title(&settings.name)
            .with_window_icon(icon_of(project))
            .with_inner_size(initial_size(events, settings))
            .with_fullscreen(fullscreen_mode(settings.window.fullscreen));
        // Windows has a second, larger icon for the taskbar.
        #[cfg(windows)]
        let attributes = {
            use winit::platform::windows::WindowAttributesExtWindows;
            let icon = attributes.window_icon.clone();
            attributes.with_taskbar_icon(icon)
        };
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let display = events.owned_display_handle();
        let surface = open_surface(&window, &display, settings)
            .map_err(|error| Problem::error(Code::Unavailable, PLACE, format!("{error}, or pass --headless")))?;
        Ok(Self {
            surface: Some(surface),
            losses: LossHistory::default(),
            asked: WindowState::of(settings),
            was_fullscreen: window.fullscreen().is_some(),
            window,
            display,
            capture: MouseCapture::default(),
            notice: Notice::default(),
            is_occluded: false,
            is_typing: false,
        })
    }

    /// `None` if it has been lost.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.surface.as_ref().map(Surface::gpu).filter(|gpu| gpu.faults.loss().is_none())
    }

    pub fn scale_factor(&self) -> f64 {
        self.window.scale_factor()
    }

    /// `None` while the window is minimised, when Windows gives it a size of zero.
    fn physical_size(&self) -> Option<UVec2> {
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size()));
        let is_minimized = !self.window.has_focus() && self.window.is_minimized() == Some(true);
        if is_minimized || size.min_element() == 0 { None } else { Some(size) }
    }

    /// The size that the game sees. `None` while the window is minimised.
    pub fn view_size(&self) -> Option<Vec2> {
        Some((self.physical_size()?.as_vec2() / self.scale_factor() as f32).round().max(Vec2::ONE))
    }

    /// Returns whether a picture was shown.
    pub fn present(&mut self, game: &Engine) -> Result<bool, Problem> {
        let size = match self.physical_size() {
            Some(size) if !self.is_occluded => size,
            _ => return Ok(false),
        };
        match self.draw(game, size) {
            Err(loss) if self.gpu().is_none() && !self.losses.note_loss() => {
                print_error(Problem::warning(loss.code(), PLACE, format!("{loss}. The game goes on")));
                self.close_surface();
                Ok(false)
            }
            outcome => outcome.map_err(|error| Problem::in_file(PLACE, &error)),
        }
    }

    fn close_surface(&mut self) {
        // wgpu may panic as it drops the surface of a lost GPU.
        _ = catch_unwind(AssertUnwindSafe(|| drop(self.surface.take())));
    }

    fn draw(&mut self, game: &Engine, size: UVec2) -> Result<bool, Error> {
        let surface = match &mut self.surface {
            Some(surface) => surface,
            none => none.insert(open_surface(&self.window, &self.display, &game.project().settings)?),
        };
        let mut list = game.draw_list();
        self.notice.add_to(&mut list);
        surface.present(&list, size, game.window().vsync)
    }

    /// Makes the window as the game wants it. A size that is set while it is fullscreen waits until it is not.
    pub fn follow(&mut self, wanted: WindowState) {
        if wanted.is_fullscreen != self.asked.is_fullscreen {
            self.asked.is_fullscreen = wanted.is_fullscreen;
            self.window.set_fullscreen(fullscreen_mode(wanted.is_fullscreen));
        }
        if !wanted.is_fullscreen && wanted.size != self.asked.size {
            self.asked.size = wanted.size;
            if self.view_size() != Some(wanted.size) {
                _ = self.window.request_inner_size(LogicalSize::new(wanted.size.x, wanted.size.y));
            }
        }
    }

    /// The event for the game, if the system has made the window fullscreen or has ended that.
    pub fn fullscreen_change(&mut self) -> Option<Event> {
        let is_fullscreen = self.window.fullscreen().is_some();
        let has_changed = std::mem::replace(&mut self.was_fullscreen, is_fullscreen) != is_fullscreen;
        if !has_changed || is_fullscreen == self.asked.is_fullscreen {
            return None;
        }
        self.asked.is_fullscreen = is_fullscreen;
        Some(Event::Fullscreen(is_fullscreen))
    }

    pub fn set_captured(&mut self, is_captured: bool) {
        self.capture.update(&self.window, is_captured);
    }

    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    /// Offers the system's input method, or withdraws it.
    pub fn set_typing(&mut self, is_typing: bool) {
        if self.is_typing != is_typing {
            self.is_typing = is_typing;
            self.window.set_ime_allowed(is_typing);
        }
    }
}

impl Drop for GameWindow {
    fn drop(&mut self) {
        self.close_surface();
    }
}
