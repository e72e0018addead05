//! The game's kept recording. It lies outside the player, so that it can still be saved after a panic in there.

use cuelight_runtime::engine::{Engine, Setup};
use cuelight_runtime::player::KeptRecording;
use cuelight_runtime::replay::RecordedFrame;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static KEPT: RefCell<Option<KeptRecording>> = const { RefCell::new(None) };
}

pub fn start(setup: &mut Setup) {
    KEPT.set(KeptRecording::start(setup));
}

/// Returns whether the player or a script has asked to save.
pub fn add(frame: &RecordedFrame, game: &Engine) -> bool {
    KEPT.with_borrow_mut(|kept| kept.as_mut().is_some_and(|kept| kept.add(frame, game)))
}

/// `None` unless the game keeps a recording.
#[wasm_bindgen(js_name = recordingName)]
pub fn recording_name() -> Option<String> {
    KEPT.with_borrow(|kept| kept.as_ref().map(KeptRecording::file_name))
}

#[wasm_bindgen(js_name = recordingBytes)]
pub fn recording_bytes() -> Option<Vec<u8>> {
    KEPT.with_borrow(|kept| kept.as_ref()?.to_bytes().ok())
}
