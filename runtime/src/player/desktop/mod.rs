//! The game in a window of its own.

#[cfg(feature = "watch")]
mod hot_reload;
mod input;
mod window;

use super::{FIXED_DT, Options, Session};
#[cfg(feature = "gamepad")]
use crate::backend::gamepads::{self, Gamepads};
#[cfg(feature = "audio")]
use crate::backend::speakers::Speakers;
use crate::base::Problem;
use crate::engine::{FrameInput, Setup};
use std::time::{Duration, Instant};
use window::{GameWindow, no_window};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

pub(super) fn play(setup: Setup, options: &Options) -> Result<bool, Problem> {
    let events = EventLoop::new().map_err(|_| no_window("there is no display"))?;
    let mut app = App {
        #[cfg(feature = "watch")]
        hot_reload: hot_reload::HotReload::start(&setup.project.files),
        session: Session::start(setup, options, None)?,
        window: None,
        input: input::WindowInput::default(),
        #[cfg(feature = "gamepad")]
        gamepads: gamepads::connect().map(|pads| Box::new(pads) as _),
        #[cfg(feature = "audio")]
        speakers: Speakers::default(),
        frame_began: None,
        failure: None,
    };
    events.run_app(&mut app).map_err(no_window)?;
    if let Some(window) = &app.window {
        app.session.use_gpu(window.gpu().clone());
    }
    let finished = app.session.finish();
    match app.failure {
        Some(problem) => Err(problem),
        None => finished,
    }
}

struct App {
    session: Session,
    window: Option<GameWindow>,
    input: input::WindowInput,
    #[cfg(feature = "gamepad")]
    gamepads: Option<Box<dyn Gamepads>>,
    #[cfg(feature = "audio")]
    speakers: Speakers,
    #[cfg(feature = "watch")]
    hot_reload: Option<hot_reload::HotReload>,
    frame_began: Option<Instant>,
    /// What has ended the game early.
    failure: Option<Problem>,
}

impl App {
    fn frame(&mut self) -> Result<(), Problem> {
        let Some(window) = &mut self.window else { return Ok(()) };
        let began = Instant::now();
        let mut input = self.input.take();
        input.dt = self.frame_began.replace(began).map_or(FIXED_DT, |last| FrameInput::measured(began - last));
        let view_size = window.size().as_vec2();
        if view_size != self.session.game.clock().view_size {
            input.view_size = Some(view_size);
        }
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(&mut input.events);
        }
        #[cfg(feature = "watch")]
        if let Some(hot_reload) = &mut self.hot_reload {
            input.reloaded = hot_reload.poll(&self.session.game);
        }

        self.session.frame(input)?;

        let game = &self.session.game;
        window.set_captured(game.is_pointer_captured() && !self.session.is_replay());
        window.set_typing(game.is_typing());
        #[cfg(feature = "audio")]
        if let Some(warning) = self.speakers.follow(&game.voices()) {
            super::log::print_error(warning);
        }
        window.present(game);
        // A replay's frames have recorded lengths, and would otherwise go by as fast as the display allows.
        if self.session.is_replay() {
            std::thread::sleep(Duration::from_secs_f64(game.clock().unscaled_delta).saturating_sub(began.elapsed()));
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match GameWindow::open(events, &self.session.game.project().settings) {
            Ok(window) => self.window = Some(window),
            Err(problem) => self.failure = Some(problem),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested) {
            events.exit();
        } else if let Some(window) = &self.window {
            self.input.add_window_event(event, window);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(window) = &self.window {
            self.input.add_device_event(event, window);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::Poll);
        if self.failure.is_some() || self.session.is_over() || events.exiting() {
            return events.exit();
        }
        self.failure = self.frame().err();
    }
}
