//! Nothing that scripts do to bodies, joints and parents panics or stalls.

use crate::support::{Folder, Played, assert_has};
use cuelight_runtime::base::Code;
use cuelight_runtime::engine::{FrameInput, Setup};
use std::sync::mpsc::channel;
use std::time::Duration;

const SCENE: &str = r#"
    (name: "Floor", position: (0, -0.5, 0), components: [Collider(shape: Box(size: (40, 1, 40)))]),
    (name: "Driver", runs_when_paused: true, components: [Script(source: "random.luau")]),"#;

/// Far longer than any game takes. It only turns an endless loop into a failure.
const STALLED: Duration = Duration::from_secs(120);

fn play(seed: u64) {
    let folder = Folder::with_scene(SCENE).with("random.luau", include_str!("../data/random-physics.luau"));
    let mut played = Played::start(Setup { seed, ..Setup::new(folder.project()) });
    for frame in 0..100 {
        played.step(&FrameInput::lasting([1.0 / 60.0, 1.0 / 144.0, 1.0 / 25.0][frame % 3]));
    }
    played.problems.retain(|it| !matches!(it.code, Code::InvalidPhysics | Code::MissingComponent));
    played.said();
    assert!(played.game.world().all().count() > 5, "the game made nothing");
}

/// `CUELIGHT_PHYSICS_SEEDS=100..2000` plays other games, or more of them.
#[test]
fn random_games_play_to_their_end() {
    let seeds = std::env::var("CUELIGHT_PHYSICS_SEEDS").unwrap_or("0..8".into());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..100");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            play(seed);
            sender.send(())
        });
        receiver.recv_timeout(STALLED).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn a_body_whose_motion_overflows_is_stopped_and_can_still_be_jointed() {
    let body = r#"
        local speck = make("Speck", O, "RigidBody", { mass = 0.0001 }, "Collider", {})
        speck:getComponent("RigidBody"):applyImpulse(v(3e38, 0, 0))
        frames(30)
        assert(speck.transform.position.y < -0.5, "it was frozen")
        speck:addComponent("Joint")
        frames(5)
    "#;
    let mut played = Folder::luau(body).start();
    assert_has(&played.frames(60).complaints(), "too great to compute");
    assert_eq!(played.said(), "done");
}
