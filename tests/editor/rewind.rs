//! Rewinding to any frame and resuming is the same as never having stopped.

use crate::editor::document::describe;
use crate::support::{DT, Folder, press};
use cuelight::home::Home;
use cuelight::play::Stride;
use cuelight::templates::SAMPLES;
use cuelight::workspace::Workspace;
use cuelight_runtime::game::{FrameInput, Game, Setup};
use cuelight_runtime::input::Event;
use cuelight_runtime::replay::{RecordedFrame, Recording, Start};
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

fn settle(work: &mut Workspace) -> &mut cuelight::play::Run {
    work.tick(false);
    while work.is_busy() {
        std::thread::yield_now();
        work.tick(false);
    }
    work.run.as_mut().unwrap()
}

#[test]
fn on_every_sample_rewinding_and_resuming_equals_the_straight_run() {
    for (name, seed) in SAMPLES.iter().flat_map(|(name, _)| (0..3).map(move |seed| (name, seed))) {
        let (folder, mut random) = (Folder::sample(name), Rng::with_seed(seed));
        let turn = if seed == 0 { 0 } else { random.u32(1..FRAMES) };
        let setup = Setup { seed, trace: true, checksums: true, ..Setup::new(folder.project()) };
        let (start, game) = (Start::of(&setup), Game::new(setup).unwrap());
        let (mut frames, mut worlds, mut log) = (Vec::new(), Vec::new(), Chunk::default());
        for frame in 0..=FRAMES {
            // Stepping by hand gives frames of one length.
            let dt = if frame <= turn { random.f64() * 0.06 } else { DT };
            let input =
                (frame > 0).then(|| FrameInput { events: random_events(&mut random), ..FrameInput::lasting(dt) });
            frames.push(RecordedFrame::perform(&game, input).unwrap());
            worlds.push(describe(&game.world()));
            log.append(game.take_trace());
        }
        folder.write("../tape", Recording { start, frames: frames.clone() }.to_bytes().unwrap());

        let mut work =
            Workspace::open(&folder.root(), &Home(folder.beside("home")), std::sync::Arc::new(|| ())).unwrap();
        work.open_recording(&folder.beside("tape"));
        settle(&mut work).scrub_to(turn);
        assert_eq!(describe(&work.stage().world), worlds[turn as usize], "{name}, seed {seed}");
        work.resume_from_playhead();
        for frame in &frames[turn as usize + 1..] {
            settle(&mut work).input = frame.input.clone();
            work.step(Stride::Frame);
        }
        let run = settle(&mut work);
        assert!(run.log.events == log.events && run.difference.is_none(), "{name}, seed {seed}");
        assert!(
            run.recording.frames.iter().map(|it| it.checksum).eq(frames.iter().map(|it| it.checksum)),
            "{name}, seed {seed}"
        );
        assert_eq!(describe(&work.stage().world), worlds[FRAMES as usize], "{name}, seed {seed}");
    }
}
