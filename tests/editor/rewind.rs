//! Rewinding to any frame and resuming is the same as never having stopped.

use super::{open_workspace, settle};
use crate::editor::document::describe;
use crate::support::{DT, Folder, press};
use cuelight::play::{Run, StepSize};
use cuelight::project::templates::SAMPLES;
use cuelight::workspace::Workspace;
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::replay::{RecordedFrame, Recording, Start};
use cuelight_runtime::systems::input::Event;
use cuelight_runtime::trace::Chunk;
use fastrand::Rng;

const FRAMES: u32 = 90;

fn random_events(random: &mut Rng) -> Vec<Event> {
    let controls = ["KeyW", "KeyA", "KeyS", "KeyD", "Space", "MouseLeft", "Enter", "ArrowDown", "Escape"];
    match random.u8(..40) {
        0 => vec![press("KeyR", true)],
        1..12 => vec![press(random.choice(controls).unwrap(), random.bool())],
        12..20 => vec![Event::Pointer([random.f32() * 600.0 + 340.0, random.f32() * 200.0 + 300.0].into())],
        _ => Vec::new(),
    }
}

fn settled_run(work: &mut Workspace) -> &mut Run {
    settle(work);
    work.session_mut().run_mut().unwrap()
}

#[test]
fn on_every_sample_rewinding_and_resuming_equals_the_straight_run() {
    for (name, seed) in SAMPLES.iter().flat_map(|(name, _)| (0..3).map(move |seed| (name, seed))) {
        let folder = Folder::sample(name);
        let mut random = Rng::with_seed(seed);
        let resume_at = if seed == 0 { 0 } else { random.u32(1..FRAMES) };
        let setup = Setup { seed, trace: true, checksums: true, ..Setup::new(folder.project()) };
        let start = Start::of(&setup);
        let game = Game::new(setup).unwrap();
        let mut frames = Vec::new();
        let mut worlds = Vec::new();
        let mut log = Chunk::default();
        for frame in 0..=FRAMES {
            // The frames after the resume are stepped through, and a step always lasts the same.
            let dt = if frame <= resume_at { random.f64() * 0.06 } else { DT };
            let input =
                (frame > 0).then(|| FrameInput { events: random_events(&mut random), ..FrameInput::lasting(dt) });
            let played = RecordedFrame::perform(&game, input).unwrap();
            // The keys may choose Quit in a menu.
            if game.wants_to_end() {
                break;
            }
            frames.push(played);
            worlds.push(describe(&game.world()));
            log.append(game.take_trace());
        }
        let resume_at = resume_at.min(frames.len() as u32 - 1);
        folder.write("../tape", Recording { start, frames: frames.clone() }.to_bytes().unwrap());

        let mut work = open_workspace(&folder);
        work.open_recording(&folder.beside("tape"));
        settled_run(&mut work).scrub_to(resume_at);
        assert_eq!(describe(work.world()), worlds[resume_at as usize], "{name}, seed {seed}");
        work.resume_from_playhead();
        for frame in &frames[resume_at as usize + 1..] {
            *settled_run(&mut work).next_input_mut() = frame.input.clone();
            work.step(StepSize::Frame);
        }
        let run = settled_run(&mut work);
        assert!(run.log().events == log.events && run.tape().divergence().is_none(), "{name}, seed {seed}");
        assert!(
            run.tape().whole_recording().frames.iter().map(|it| it.checksum).eq(frames.iter().map(|it| it.checksum)),
            "{name}, seed {seed}"
        );
        assert_eq!(describe(work.world()), worlds[frames.len() - 1], "{name}, seed {seed}");
    }
}
