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
fn vast_casts_and_tiny_or_vast_bodies_neither_panic_nor_stall() {
    let body = r#"
        math.randomseed(1)
        local function any() return v(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) end
        for _, kind in { "Box", "Capsule", "Cylinder", "Convex", "Mesh" } do
            make("Rock", any(), "Mesh", { shape = "Capsule" }, "Collider", { shape = { kind = kind } })
        end
        for _, size in { 1e4, 1e9, 1e30 } do
            local hit = Physics.boxCast(v(0, 9, 0), v(size, 1, size), v(0, -1, 0))
            assert(hit and hit.distance > 6 or size > 1e4)
            Physics.boxCast(any() * size, vector.abs(any()) * size, any(), { rotation = any() * 360 })
            Physics.boxCast(any(), v(1, size, 1), any(), { rotation = any() * 360 })
        end
        local pole = make("Pole", v(0, 3, 0), "RigidBody", { velocity = v(0, -1e5, 0), angularVelocity = any() * 900 }, "Collider", { shape = { kind = "Sphere" } })
        pole.transform.scale = v(1e5, 1, 2)
        for _ = 1, 2 do
            local speck = make("Speck", v(0, 50, 0), "Mesh", { shape = "Sphere" }, "Collider", { shape = { kind = "Mesh" } }, "RigidBody", {})
            speck.transform.scale /= 1000
            spy(speck, "CollisionEnter")
        end
        frames(5)
        same(heard(), "")
    "#;
    let folder = Folder::luau(body);
    let mut played = folder.start();
    played.frames(10).problems.retain(|it| it.code != Code::InvalidPhysics);
    assert_eq!(played.said(), "done");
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
