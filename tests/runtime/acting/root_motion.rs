//! Root motion.

use super::*;
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::glam::Vec3;

/// Where E is, and which way its +Z points, after two and a half seconds at some frame rate.
fn after_a_while(folder: &Folder, rate: u32) -> (Vec3, Vec3) {
    let mut played = folder.start();
    for _ in 0..rate * 5 / 2 {
        played.step(&FrameInput::lasting(1.0 / f64::from(rate)));
    }
    assert_eq!(played.said(), "");
    let world = played.game.world();
    let [entity, root] = ["E", "Root"].map(|name| world.find_by_name(world.root, name).unwrap());
    assert!(world.world_position(root).distance(world.world_position(entity)) < 1e-4, "the root has left its entity");
    (world.world_position(entity), world.world_direction(entity, Vec3::Z))
}

#[test]
fn the_entity_travels_as_the_root_would_have_at_any_frame_rate_size_and_mirroring() {
    let walk = r#"Animator(clip: "walk", root_motion: Move)"#;
    let spin = r#"Animator(clip: "spin", root_motion: MoveAndTurn)"#;
    let diagonal = 0.5f32.sqrt();
    let cases = [
        (walk, "", Vec3::new(0.0, 0.0, 2.5), Vec3::Z),
        (walk, "rotation: (0, 90, 0), scale: (2, 2, 2),", Vec3::new(5.0, 0.0, 0.0), Vec3::X),
        (r#"Animator(clip: "walk", root_motion: Move, time: 7.3)"#, "", Vec3::Z * 2.5, Vec3::Z),
        (r#"Animator(clip: "walk", root_motion: Move, speed: -2)"#, "", Vec3::new(0.0, 0.0, -5.0), Vec3::Z),
        (r#"Animator(clip: "walk", root_motion: Move, looping: false)"#, "", Vec3::Z, Vec3::Z),
        (
            r#"Animator(machine: "a.machine.ron", parameters: {"speed": 2}, root_motion: Move)"#,
            "",
            Vec3::Z * 5.0,
            Vec3::Z,
        ),
        (spin, "", Vec3::new(1.0, 0.0, 0.5), Vec3::new(-diagonal, 0.0, -diagonal)),
        (spin, "scale: (-1, 1, 1),", Vec3::new(-1.0, 0.0, 0.5), Vec3::new(diagonal, 0.0, -diagonal)),
    ];
    for (animator, transform, position, facing) in cases {
        let folder = scene_with(animator);
        folder.replace(crate::support::MAIN, r#"name: "E","#, &format!(r#"name: "E", {transform}"#));
        for rate in [12, 144] {
            let found = after_a_while(&folder, rate);
            assert!(
                found.0.distance(position) < 2e-3 && found.1.distance(facing) < 2e-3,
                "{animator} {transform} at {rate}: {found:?}"
            );
        }
    }
}

#[test]
fn a_model_that_is_turned_around_walks_the_way_that_it_faces() {
    let folder = scene_with(r#"Animator(clip: "walk", root_motion: Move)"#);
    folder.replace(crate::support::MAIN, r#""m.glb""#, r#""m.glb", turn_around: true"#);
    assert!(after_a_while(&folder, 60).0.distance(Vec3::Z * -2.5) < 1e-3);
}

#[test]
fn a_character_is_moved_through_its_controller_so_that_it_falls_and_a_wall_stops_it() {
    figure(
        "clip = 'run', rootMotion = 'Move', falls = true",
        "make('Floor', v(0, -0.5, 0), 'Collider', { shape = { kind = 'Box', size = v(20, 1, 20) } })
        make('Wall', v(0, 0, 3.5), 'Collider', { shape = { kind = 'Box', size = v(20, 20, 1) } })
        local hero = make('Hero', v(0, 3, 0), 'CharacterController', { radius = 0.5, height = 2 })
        e:setParent(hero) e.transform.position = O
        local controller = hero:getComponent('CharacterController')
        frames(15) near(hero.transform.position.z, 1, 0.01) same(controller.isGrounded, false)
        frames(90) near(hero.transform.position.z, 2.5, 0.03) same(e.transform.position, O)
        assert(controller.isGrounded and controller.hitWall)",
    )
    .passes();
}
