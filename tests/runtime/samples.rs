//! The samples that are whole programs, played by input files.

use crate::support::{Folder, MAIN, Ran, assert_has, press};
use cuelight_runtime::components::{CharacterController, Text};
use cuelight_runtime::glam::{Vec3, Vec3Swizzles};
use cuelight_runtime::world::World;

/// The keys that take the hero along the course, given the platform that it is making for.
fn wanted_keys(world: &World, goal: &mut usize) -> Vec<&'static str> {
    let hero = world.world_position(world.find_path("Hero").unwrap());
    let course = world.find_path("Course").unwrap();
    let stops: Vec<(Vec3, f32)> = world
        .children(course)
        .map(|it| (world.world_position(it), if world[it].name.starts_with("Raft") { 1.5 } else { 2.0 }))
        .collect();
    let outside = |(centre, half): (Vec3, f32)| (hero - centre).xz().abs().max_element() - half;
    let standing = stops.iter().position(|&it| outside(it) < 0.2 && (hero.y - it.0.y).abs() < 0.12);
    if let Some(here) = standing.filter(|&it| it != *goal - usize::from(*goal > 0) || *goal == 0) {
        let next = stops.get(here + 1).filter(|it| {
            (it.0 - stops[here].0).xz().abs().max_element() - it.1 - stops[here].1 < 2.1
                && (it.0.y - hero.y).abs() < 1.0
        });
        *goal = here + usize::from(next.is_some() && (hero - stops[here].0).xz().length() < 0.4);
    }
    let way = stops[*goal].0 - hero;
    let across = way.x.abs() > 0.15 && way.x.abs() > way.z.abs() * 0.4;
    let along = way.z.abs() > 0.15 && way.z.abs() > way.x.abs() * 0.4;
    let jumps = standing.is_some_and(|here| here < *goal && outside(stops[here]) > -0.4);
    let keys = [
        (across, if way.x < 0.0 { "KeyA" } else { "KeyD" }),
        (along, if way.z < 0.0 { "KeyW" } else { "KeyS" }),
        (jumps, "Space"),
    ];
    keys.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

#[test]
fn an_input_file_finishes_coin_run_in_the_exported_game_and_the_best_time_is_saved() {
    let folder = Folder::sample("coin-run");
    let mut played = folder.start();
    let mut held = Vec::new();
    let mut lines = String::new();
    let mut goal = 0;
    let mut scenes = vec![played.game.scene_path()];
    let music = played.game.voices()[0].id;
    while played.prints.is_empty() {
        let frame = played.game.clock().frame + 1;
        let wanted = wanted_keys(&played.game.world(), &mut goal);
        assert!(frame < 4000 && played.problems.is_empty(), "stuck before {goal} in {scenes:?}: {:?}", played.problems);
        let changes: Vec<_> = ["KeyW", "KeyA", "KeyS", "KeyD", "Space"]
            .into_iter()
            .filter(|key| held.contains(key) != wanted.contains(key))
            .map(|key| (key, wanted.contains(&key)))
            .collect();
        lines.extend(
            changes
                .iter()
                .map(|(key, pressed)| format!("{{\"frame\":{frame},\"key\":{key:?},\"pressed\":{pressed}}}\n")),
        );
        played.send(&changes.iter().map(|it| press(it.0, it.1)).collect::<Vec<_>>());
        held = wanted;
        if scenes.last() != Some(&played.game.scene_path()) {
            scenes.push(played.game.scene_path());
            goal = 0;
        }
    }
    assert!(scenes == ["scenes/meadow.ron", "scenes/dusk.ron"] && played.game.voices()[0].id == music);
    folder.write("../in", lines);
    let game = folder.beside(folder.cuelight("export game --out out").succeeds().trim());
    std::fs::remove_dir_all(folder.root()).unwrap();
    let said = Ran::of(
        &mut folder
            .command(&game, &format!("--headless --input in --save best --frames {}", played.game.clock().frame)),
    )
    .succeeds();
    assert!(said.trim() == played.said() && said.starts_with("Finished in "), "{said}");
    assert_has(&folder.read_beside("best"), "\"best\"");
}

#[test]
fn coin_runs_pause_menu_holds_the_game_and_resumes_it() {
    let folder = Folder::sample("coin-run");
    let mut played = folder.start();
    let mut after = |keys: &[&str]| {
        for key in keys.iter() {
            played.send(&[press(key, true)]).frames(5).send(&[press(key, false)]);
        }
        let world = played.game.world();
        let hero =
            world.find_path("Hero").filter(|&it| world.components_of::<CharacterController>(it).count() == 1).unwrap();
        (world.world_position(hero).z, played.game.voices()[0].gain)
    };
    let paused = after(&["Escape"]);
    let quieter = after(&["KeyW", "ArrowDown", "ArrowLeft"]);
    let resumed = after(&["ArrowUp", "Enter", "KeyW"]);
    assert!(
        paused.0 == quieter.0 && quieter.1 < paused.1 && resumed.0 < paused.0,
        "{paused:?} {quieter:?} {resumed:?}"
    );
}

#[test]
fn callback_order_shows_the_order_that_really_happened() {
    let folder = Folder::sample("callback-order");
    folder.replace(MAIN, "name: \"H\"", "name: \"Z\"");
    let mut played = folder.start();
    let shown = |played: &mut crate::support::Played| {
        let world = played.frames(2).game.world();
        world.components_of::<Text>(world.find_path("Order").unwrap()).next().unwrap().1.text.replace(" → ", "")
    };
    assert_eq!(shown(&mut played), "ACDBEFGZ");
    for wanted in ["CDAFGZEB", "ZGFEBDCA"] {
        played.send(&["Enter", "ArrowDown", "Enter"].map(|key| [press(key, true), press(key, false)]).concat());
        assert_eq!(shown(&mut played), wanted);
    }
}
