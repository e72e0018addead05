//! A game, with the canvas, the speakers and the gamepads that it plays on.

use crate::input::Input;
use crate::{canvas, recording, warn};
use cuelight_runtime::backend::gamepads::{self, Gamepads};
use cuelight_runtime::backend::gpu::Surface;
use cuelight_runtime::backend::speakers::Speakers;
use cuelight_runtime::base::Code;
use cuelight_runtime::engine::{FrameInput, Game, Output, SaveSlot, Setup};
use cuelight_runtime::files::{Project, pack};
use cuelight_runtime::glam::{UVec2, Vec2};
use cuelight_runtime::replay::RecordedFrame;
use cuelight_runtime::systems::navigation::use_shipped_tiles;
use std::sync::Arc;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, console};

#[wasm_bindgen]
pub struct Player {
    game: Game,
    surface: Option<Surface>,
    speakers: Speakers,
    gamepads: Option<Box<dyn Gamepads>>,
    wants_recording_saved: bool,
}

fn failure(error: impl std::fmt::Display) -> JsError {
    JsError::new(&error.to_string())
}

#[wasm_bindgen]
impl Player {
    /// Plays frame 0 of the game in a pack.
    #[wasm_bindgen(constructor)]
    pub fn new(packed: Vec<u8>, seed: u64) -> Result<Self, JsError> {
        let project = Project::load(pack::from_bytes(&packed).map_err(failure)?).map_err(failure)?;
        drop(packed);
        if let Ok(tiles) = project.files.read(pack::NAVIGATION) {
            use_shipped_tiles(&tiles);
        }
        let mut setup = Setup { seed, save: SaveSlot::of_user(&project.settings), ..Setup::new(Arc::new(project)) };
        recording::start(&mut setup);
        let mut player = Self {
            game: Game::new(setup).map_err(failure)?,
            surface: None,
            speakers: Speakers::default(),
            gamepads: gamepads::connect().map(|pads| Box::new(pads) as _),
            wants_recording_saved: false,
        };
        player.play(None)?;
        Ok(player)
    }

    /// Draws on this canvas from now on. Call it again when a lost context has come back.
    #[wasm_bindgen(js_name = drawOn)]
    pub fn draw_on(&mut self, canvas: HtmlCanvasElement) -> Result<(), JsError> {
        self.surface = None;
        self.surface = Some(canvas::open_surface(canvas, self.game.project().settings.render.msaa).map_err(failure)?);
        Ok(())
    }

    /// Call it during a click.
    #[wasm_bindgen(js_name = unlockSound)]
    pub fn unlock_sound(&mut self) {
        self.speakers.open();
    }

    /// Stops what is heard, until the next frame takes it up again.
    pub fn silence(&mut self) {
        self.speakers.follow(&[]);
    }

    /// Plays a frame. The view's size is in CSS pixels.
    pub fn step(&mut self, input: &mut Input, seconds: f64, width: f32, height: f32) -> Result<(), JsError> {
        let mut input = input.take();
        input.dt = FrameInput::measured(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        let size = Vec2::new(width, height).round().max(Vec2::ONE);
        input.view_size = Some(size).filter(|size| *size != self.game.clock().view_size);
        if let Some(gamepads) = &mut self.gamepads {
            if self.game.clock().frame == 0 {
                gamepads.announce(&mut input.events);
            }
            gamepads.poll(&mut input.events);
        }
        self.play(Some(input))?;
        if let Some(warning) = self.speakers.follow(&self.game.voices()) {
            console::warn_1(&warning.to_string().into());
        }
        Ok(())
    }

    /// The size is in the screen's own pixels.
    pub fn draw(&mut self, width: u32, height: u32) -> Result<(), JsError> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let size = UVec2::new(width, height).max(UVec2::ONE);
        surface.present(&self.game.draw_list(), size, true).map(drop).map_err(failure)
    }

    /// Closes the scene, so that scripts can save.
    pub fn close(&mut self) {
        self.game.close();
        self.report();
        self.silence();
    }

    /// Whether one of the project's actions, or its recording, has this key.
    #[wasm_bindgen(js_name = usesKey)]
    pub fn uses_key(&self, key: &str) -> bool {
        let settings = &self.game.project().settings;
        settings.recording.keep && settings.recording.key == key
            || settings.actions.values().flatten().any(|it| it == key)
    }

    #[wasm_bindgen(getter, js_name = isOver)]
    pub fn is_over(&self) -> bool {
        self.game.wants_to_end()
    }

    #[wasm_bindgen(getter, js_name = isTyping)]
    pub fn is_typing(&self) -> bool {
        self.game.is_typing()
    }

    #[wasm_bindgen(getter, js_name = wantsPointerLock)]
    pub fn wants_pointer_lock(&self) -> bool {
        self.game.is_pointer_captured()
    }

    #[wasm_bindgen(getter, js_name = wantsFullscreen)]
    pub fn wants_fullscreen(&self) -> bool {
        self.game.window().is_fullscreen
    }

    #[wasm_bindgen(js_name = takeCopiedText)]
    pub fn take_copied_text(&self) -> Option<String> {
        self.game.take_copied_text()
    }

    #[wasm_bindgen(js_name = takeRequestToSaveRecording)]
    pub fn take_request_to_save_recording(&mut self) -> bool {
        std::mem::take(&mut self.wants_recording_saved)
    }
}

impl Player {
    fn play(&mut self, input: Option<FrameInput>) -> Result<(), JsError> {
        let frame = RecordedFrame::perform(&self.game, input).map_err(failure)?;
        self.wants_recording_saved |= recording::add(&frame, &self.game);
        // The log is only kept for the recording's checksums, which have been taken.
        self.game.take_trace();
        self.report();
        Ok(())
    }

    /// Writes what the game has said to the browser's console, and shows what the player should know of.
    fn report(&self) {
        for output in self.game.take_output() {
            match output {
                Output::Print(text, _) => console::log_1(&text.into()),
                Output::Problem { problem, .. } => {
                    let print = if problem.is_error() { console::error_1 } else { console::warn_1 };
                    print(&problem.to_string().into());
                    if problem.is_error() || problem.code == Code::UnwritableFile {
                        warn(&format!("{}: {}", problem.place(), problem.message));
                    }
                }
                Output::Repeat { .. } => {}
            }
        }
    }
}
