//! The game in a window of its own.

#[cfg(feature = "watch")]
mod hot_reload;
mod input;
mod notice;
mod pace;
mod window;

use super::bug_reports::BugReports;
use super::log::print_error;
use super::{FIXED_DT, Options, Session};
#[cfg(feature = "gamepad")]
use crate::backend::gamepads::{self, Gamepads};
#[cfg(feature = "audio")]
use crate::backend::speakers::Speakers;
use crate::base::Problem;
use crate::engine::{FrameInput, Setup};
use pace::ReplayPace;
use std::time::{Duration, Instant};
use window::{GameWindow, no_window};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// How long a replay may keep its window from answering, while it waits for a long frame or catches up on slow ones.
const MAX_UNRESPONSIVE: Duration = Duration::from_millis(100);

pub(super) fn play(setup: Setup, options: &Options, inquiry: Option<super::Inquiry>) -> Result<u8, Problem> {
    let events = EventLoop::new().map_err(|_| no_window("there is no display"))?;
    let playing = Playing {
        #[cfg(feature = "watch")]
        hot_reload: hot_reload::HotReload::start(&setup.project.files),
        session: Session::start(setup, options, inquiry)?,
        window: None,
        input: input::WindowInput::default(),
        #[cfg(feature = "gamepad")]
        gamepads: gamepads::connect().map(|pads| Box::new(pads) as _),
        #[cfg(feature = "audio")]
        speakers: Speakers::default(),
        pace: ReplayPace::default(),
        frame_began: None,
    };
    let mut app = App { playing: Some(playing), status: 0 };
    if let Err(error) = events.run_app(&mut app) {
        app.fail(no_window(error));
    }
    app.finish();
    Ok(app.status)
}

struct Playing {
    session: Session,
    window: Option<GameWindow>,
    input: input::WindowInput,
    #[cfg(feature = "gamepad")]
    gamepads: Option<Box<dyn Gamepads>>,
    #[cfg(feature = "audio")]
    speakers: Speakers,
    #[cfg(feature = "watch")]
    hot_reload: Option<hot_reload::HotReload>,
    pace: ReplayPace,
    frame_began: Option<Instant>,
}

impl Playing {
    /// Advances the game, shows it, and waits if the display has not.
    fn frame(&mut self) -> Result<(), Problem> {
        if !self.session.wait_for_turn() {
            return self.hold();
        }
        let began = Instant::now();
        let dt = self.frame_began.replace(began).map_or(FIXED_DT, |last| FrameInput::measured(began - last));
        let input = self.gather_input(dt);
        if self.session.is_replay() {
            self.replay_due_frames(dt)?;
        } else {
            self.session.frame(input)?;
            self.follow_requests();
        }

        let game = &self.session.game;
        #[cfg(feature = "audio")]
        if let Some(warning) = self.speakers.follow(&game.voices()) {
            print_error(warning);
        }
        let Some(window) = &mut self.window else { return Ok(()) };
        window.set_captured(game.is_pointer_captured() && !self.session.is_replay());
        window.set_typing(game.is_typing());
        // Only showing a picture waits for the display, so a hidden game would otherwise spin.
        let least = if window.present(game)? { Duration::ZERO } else { Duration::from_secs_f64(FIXED_DT) };
        let length = self.pace.until_next_frame().clamp(least, MAX_UNRESPONSIVE);
        std::thread::sleep(length.saturating_sub(began.elapsed()));
        Ok(())
    }

    /// Shows a game that its debugger holds, in silence and with the pointer free. No time passes for it.
    fn hold(&mut self) -> Result<(), Problem> {
        self.frame_began = None;
        #[cfg(feature = "audio")]
        self.speakers.follow(&[]);
        let Some(window) = &mut self.window else { return Ok(()) };
        window.set_captured(false);
        window.present(&self.session.game).map(drop)
    }

    /// Does what scripts have asked of the window, the clipboard and the gamepads. A replay leaves those alone.
    fn follow_requests(&mut self) {
        let game = &self.session.game;
        if let Some(window) = &mut self.window {
            window.follow(game.window());
            if let Some(message) = self.session.bug_reports.as_mut().and_then(BugReports::take_message) {
                window.notice.show(message);
            }
        }
        if let Some(text) = game.take_copied_text() {
            self.input.keyboard.copy(text);
        }
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            for rumble in game.rumbles() {
                gamepads.rumble(rumble);
            }
        }
    }

    fn gather_input(&mut self, dt: f64) -> FrameInput {
        let mut input = FrameInput { dt, ..self.input.take() };
        let view_size = self.window.as_ref().and_then(GameWindow::view_size);
        input.view_size = view_size.filter(|size| *size != self.session.game.clock().view_size);
        input.events.extend(self.window.as_mut().and_then(GameWindow::fullscreen_change));
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            if self.session.game.clock().frame == 0 {
                gamepads.announce(&mut input.events);
            }
            gamepads.poll(&mut input.events);
        }
        #[cfg(feature = "watch")]
        if let Some(hot_reload) = &mut self.hot_reload {
            input.reloaded = hot_reload.poll(&self.session.game);
        }
        input
    }

    /// Plays as many recorded frames as fit in the time that has passed.
    fn replay_due_frames(&mut self, seconds: f64) -> Result<(), Problem> {
        let began = Instant::now();
        self.pace.pass(seconds);
        while self.pace.is_frame_due() && !self.session.is_over() && began.elapsed() < MAX_UNRESPONSIVE {
            self.session.frame(FrameInput::default())?;
            self.pace.count_frame(self.session.game.clock().unscaled_delta);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<u8, Problem> {
        if let Some(gpu) = self.window.as_ref().and_then(GameWindow::gpu) {
            self.session.use_gpu(gpu.clone());
        }
        self.session.finish()
    }
}

struct App {
    /// `None` once the game has ended.
    playing: Option<Playing>,
    /// The status that the program will exit with.
    status: u8,
}

impl App {
    /// Ends the game early, and says why.
    fn fail(&mut self, problem: Problem) {
        print_error(problem);
        self.status = 1;
        self.finish();
    }

    /// Closes the scene, and writes the saved game and the run's files.
    fn finish(&mut self) {
        match self.playing.take().map(Playing::finish) {
            Some(Ok(status)) => self.status = self.status.max(status),
            Some(Err(problem)) => self.fail(problem),
            None => {}
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(playing) = &mut self.playing else { return };
        match GameWindow::open(events, playing.session.game.project()) {
            Ok(window) => playing.window = Some(window),
            Err(problem) => self.fail(problem),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Playing { window: Some(window), input, .. }) = &mut self.playing else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Occluded(is_occluded) => window.is_occluded = is_occluded,
            _ => input.add_window_event(&event, window),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(Playing { window: Some(window), input, .. }) = &mut self.playing {
            input.add_device_event(&event, window);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::Poll);
        let Some(playing) = &mut self.playing else { return events.exit() };
        if playing.session.is_over() || events.exiting() {
            events.exit();
        } else if let Err(problem) = playing.frame() {
            self.fail(problem);
        }
    }

    /// After Cmd+Q on macOS this is the program's last call, and the event loop never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.finish();
    }
}
