//! The walkable surface, and the agents on it.

mod agents;
mod behaviours;
mod building;
mod surface;

use crate::support::Folder;
use cuelight_runtime::engine::FrameInput;

/// Runs `body` with the names of tests/data/navigation.luau at hand, at so many frames a second.
#[track_caller]
fn check_at(rate: f64, body: &str) {
    let names = "local K, N = require('./character'), require('./navigation') local block, sweep = K.block, K.sweep \
        local level, wall, length, at, arrive = N.level, N.wall, N.length, N.at, N.arrive \
        local function agent(...) return N.agent(self, ...) end local findPath = Navigation.findPath";
    let folder = Folder::luau(&format!("{names} {body}"))
        .with("character.luau", include_str!("../../data/character.luau"))
        .with("navigation.luau", include_str!("../../data/navigation.luau"));
    let mut played = folder.start();
    let ended = (0..20_000).any(|_| played.step(&FrameInput::lasting(1.0 / rate)).said().ends_with("done"));
    assert!(ended, "the test's task never ended");
}

#[track_caller]
fn check(body: &str) {
    check_at(60.0, body);
}
