//! The game in a window of its own.

use super::{Options, Session};
use crate::assets::Assets;
use crate::backend::gamepads;
use crate::backend::gamepads::Gamepads;
use crate::backend::gpu::{Gpu, Renderer, Target};
use crate::base::Code;
use crate::base::{Control, Error, Problem};
use crate::engine::{FrameInput, Setup};
use crate::files::watch::Watcher;
use crate::schema::AssetKind;
use crate::systems::input::Event;
use glam::{UVec2, Vec2};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Window, WindowId};

const PIXELS_PER_NOTCH: f32 = 40.0;

fn no_window(error: impl std::fmt::Display) -> Problem {
    Problem::error(
        Code::Unavailable,
        "the window",
        format!("it cannot be opened: {error}; run this on a desktop, or pass --headless"),
    )
}

fn no_gpu(error: Error) -> Problem {
    Problem::error(Code::Unavailable, "the window", format!("{error}, or pass --headless"))
}

pub(super) fn play(setup: Setup, options: &Options) -> Result<bool, Problem> {
    let watcher = setup.project.files.root().and_then(|root| Watcher::new(root, || ()).ok());
    let files = setup.project.files.clone();
    let events = EventLoop::new().map_err(|_| no_window("there is no display"))?;
    let mut app = App {
        session: Session::start(setup, options, None)?,
        screen: None,
        input: FrameInput::default(),
        gamepads: gamepads::connect().map(|pads| Box::new(pads) as _),
        files,
        watcher,
        last_frame: None,
        captured: false,
        is_typing: false,
        speakers: Default::default(),
        failure: None,
    };
    events.run_app(&mut app).map_err(no_window)?;
    let finished = app.session.finish(app.screen.as_ref().map(|screen| screen.renderer.gpu().clone()));
    app.failure.map_or(finished, Err)
}

struct App {
    session: Session,
    screen: Option<Screen>,
    input: FrameInput,
    gamepads: Option<Box<dyn Gamepads>>,
    files: crate::files::Files,
    watcher: Option<Watcher>,
    last_frame: Option<Instant>,
    captured: bool,
    is_typing: bool,
    speakers: crate::backend::speakers::Speakers,
    failure: Option<Problem>,
}

struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    renderer: Renderer,
    target: Target,
    window: Arc<Window>,
}

impl Screen {
    fn open(events: &ActiveEventLoop, session: &Session) -> Result<Self, Problem> {
        let settings = &session.game.project().settings;
        let size = PhysicalSize::new(settings.window.width, settings.window.height);
        let window = Arc::new(
            events
                .create_window(Window::default_attributes().with_title(&settings.name).with_inner_size(size))
                .map_err(no_window)?,
        );
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
            events.owned_display_handle(),
        )));
        let surface = instance.create_surface(window.clone()).map_err(Gpu::unusable).map_err(no_gpu)?;
        let (gpu, adapter) = Gpu::open(&instance, Some(&surface)).map_err(no_gpu)?;
        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| no_gpu(Gpu::unusable("it cannot draw on this window")))?;
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        };
        config.format = surface.get_capabilities(&adapter).formats.into_iter().find(is_plain).unwrap_or(config.format);
        config.present_mode =
            if settings.window.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        surface.configure(&gpu.device, &config);
        let renderer = Renderer::with_format(gpu, settings.render.msaa, config.format);
        Ok(Self { surface, config, target: renderer.target(UVec2::ONE), renderer, window })
    }

    fn size(&self) -> UVec2 {
        UVec2::from(<[u32; 2]>::from(self.window.inner_size())).max(UVec2::ONE)
    }

    fn show(&mut self, session: &Session) {
        let gpu = self.renderer.gpu().clone();
        if self.target.size != self.size() {
            self.target = self.renderer.target(self.size());
            (self.config.width, self.config.height) = self.target.size.into();
            self.surface.configure(&gpu.device, &self.config);
        }
        let frame = match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => frame,
            // Nothing waits for the display while the window is hidden.
            wgpu::CurrentSurfaceTexture::Occluded => return std::thread::sleep(Duration::from_millis(16)),
            _ => return self.surface.configure(&gpu.device, &self.config),
        };
        self.renderer.draw_on(&frame.texture, &mut self.target, &session.game.draw_list());
        gpu.queue.present(frame);
    }

    fn capture(&self, captured: bool) {
        // Each system supports only one way of holding the pointer.
        let modes =
            if captured { [CursorGrabMode::Locked, CursorGrabMode::Confined] } else { [CursorGrabMode::None; 2] };
        _ = self.window.set_cursor_grab(modes[0]).or_else(|_| self.window.set_cursor_grab(modes[1]));
        self.window.set_cursor_visible(!captured);
    }
}

impl App {
    fn frame(&mut self) -> Result<(), Problem> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let mut input = std::mem::take(&mut self.input);
        input.dt = self
            .last_frame
            .replace(Instant::now())
            .map_or(super::FIXED_DT, |last| FrameInput::measured(last.elapsed()));
        input.view_size = Some(screen.size().as_vec2()).filter(|&size| size != self.session.game.clock().view_size);
        self.gamepads.iter_mut().for_each(|pads| pads.poll(&mut input.events));
        let changed: Vec<_> = self.watcher.iter_mut().flat_map(Watcher::changed).collect();
        if changed.iter().any(|path| {
            AssetKind::of(path).is_some_and(|kind| !matches!(kind, AssetKind::Scene | AssetKind::Script))
                || path.ends_with(".bin")
        }) {
            self.session.game.draw_with(Assets::new(self.files.clone()));
        }
        input.reloaded = self.files.read_reloadable(changed);
        self.session.frame(input)?;
        let captured = self.session.game.is_pointer_captured() && !self.session.is_replay();
        if std::mem::replace(&mut self.captured, captured) != captured {
            screen.capture(captured);
        }
        if std::mem::replace(&mut self.is_typing, self.session.game.is_typing()) != self.is_typing {
            screen.window.set_ime_allowed(self.is_typing);
        }
        self.speakers.follow(&self.session.game.voices()).into_iter().for_each(super::log::complain);
        screen.show(&self.session);
        if let Some(began) = self.last_frame.filter(|_| self.session.is_replay()) {
            std::thread::sleep(
                Duration::from_secs_f64(self.session.game.clock().unscaled_delta).saturating_sub(began.elapsed()),
            );
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Screen::open(events, &self.session) {
            Ok(screen) => self.screen = Some(screen),
            Err(problem) => self.failure = Some(problem),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let event = match event {
            WindowEvent::CloseRequested => return events.exit(),
            WindowEvent::Focused(false) => Some(Event::FocusLost),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let key = if let PhysicalKey::Code(code) = event.physical_key {
                    Control::find(&format!("{code:?}"))
                } else {
                    None
                };
                key.filter(|_| !event.repeat)
                    .into_iter()
                    .for_each(|key| self.input.push(Event::button(key, event.state.is_pressed())));
                // A held Backspace repeats as text.
                let letters = event
                    .text
                    .iter()
                    .flat_map(|it| it.chars())
                    .filter(|it| self.is_typing && (event.repeat || !it.is_control()));
                return self.input.events.extend(letters.map(Event::Text));
            }
            WindowEvent::Ime(winit::event::Ime::Commit(text)) => {
                return self.input.events.extend(text.chars().map(Event::Text));
            }
            WindowEvent::MouseInput { state, button, .. } => {
                Control::mouse(&format!("{button:?}")).map(|it| Event::button(it, state.is_pressed()))
            }
            WindowEvent::CursorMoved { position, .. } if !self.captured => {
                Some(Event::Pointer(Vec2::new(position.x as f32, position.y as f32)))
            }
            WindowEvent::MouseWheel { delta, .. } => Some(Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(x, y) => Vec2::new(-x, y),
                MouseScrollDelta::PixelDelta(pixels) => Vec2::new(-pixels.x as f32, pixels.y as f32) / PIXELS_PER_NOTCH,
            })),
            _ => None,
        };
        event.into_iter().for_each(|event| self.input.push(event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (true, DeviceEvent::MouseMotion { delta: (x, y) }) = (self.captured, event) {
            self.input.push(Event::Motion(Vec2::new(x as f32, y as f32)));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(winit::event_loop::ControlFlow::Poll);
        if self.failure.is_some() || self.session.is_over() || events.exiting() {
            return events.exit();
        }
        self.failure = self.frame().err();
    }
}
