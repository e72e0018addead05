//! The character controller.

mod basics;
mod blocks;
mod ground;
mod riding;
mod scripts;
mod squeezing;
mod steps;
mod walls;

use crate::support::Folder;
use cuelight_runtime::engine::FrameInput;

/// A project that runs `body` with the names of tests/data/character.luau at hand.
fn project(body: &str) -> Folder {
    let names = "local K = require('./character') local block, walker, sweep = K.block, K.walker, K.sweep";
    Folder::luau(&format!("{names} {body}")).with("character.luau", include_str!("../../data/character.luau"))
}

#[track_caller]
fn check(body: &str) {
    project(body).passes();
}

/// Plays `body` at 30, 60 and 144 frames a second.
#[track_caller]
fn check_at_each_rate(body: &str) {
    for rate in [30.0, 60.0, 144.0] {
        println!("at {rate} frames a second");
        let folder = project(body);
        let mut played = folder.start();
        let ended = (0..20_000).any(|_| played.step(&FrameInput::lasting(1.0 / rate)).said().ends_with("done"));
        assert!(ended, "the test's task never ended");
    }
}
