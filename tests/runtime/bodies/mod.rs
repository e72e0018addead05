//! Sweeps over sizes, speeds and rates for the classic faults of rigid bodies.

mod platforms;
mod seams;
mod sleep;
mod speed;
mod surfaces;

use crate::support::{DT, Folder};
use cuelight_runtime::engine::FrameInput;

/// A project that runs `body` as a task, with tests/data/bodies.luau at hand.
fn sweep(steps_per_second: u32, body: &str) -> Folder {
    let names = "expect, cuboid, sphere, block, body, on";
    let kit = names.split(", ").map(|name| format!("K.{name}")).collect::<Vec<_>>().join(", ");
    let physics =
        format!(r#"steps_per_second: {steps_per_second}, layers: ["Ghost"], ignore: {{"Ghost": ["Default"]}}"#);
    Folder::luau(&format!("local K = require('./kit') local {names} = {kit} {body}\n K.finish()"))
        .with("project.ron", format!("Project(version: 1, physics: ({physics}))"))
        .with("kit.luau", include_str!("../../data/bodies.luau"))
}

/// Plays a sweep to its end, with frames of these lengths in turn.
#[track_caller]
fn play(folder: &Folder, frames: &[f64]) {
    let mut played = folder.start();
    for &dt in frames.iter().cycle().take(10_000) {
        played.step(&FrameInput::lasting(dt));
        assert!(played.problems.is_empty(), "with frames of {frames:?}: {}", played.complaints());
        if played.said().ends_with("done") {
            return;
        }
    }
    panic!("the sweep never ended");
}

#[track_caller]
fn holds(body: &str) {
    play(&sweep(60, body), &[DT]);
}

#[track_caller]
fn holds_at_step_rates(rates: &[u32], body: &str) {
    for &rate in rates {
        println!("{rate} steps a second");
        play(&sweep(rate, body), &[DT]);
    }
}
