//! The stock behaviours, and the starting points that are made of them.

use crate::support::{Folder, MAIN, Played, Ran, assert_has, press, scene};
use cuelight_runtime::base::Control;
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::files::stock::STOCK;
use cuelight_runtime::glam::{Vec2, Vec3};
use cuelight_runtime::systems::input::Event;

const FLOOR: &str = r#"(name: "Floor", position: (0, -0.5, 0), scale: (20, 1, 20), components: [Collider()]),"#;
const PROJECT: &str = r#"Project(version: 1, variables: [(name: "coins"), (name: "health")])"#;

fn stock(name: &str, properties: &str) -> String {
    format!(r#"Script(source: "@cuelight/{name}.luau", properties: {{{properties}}}),"#)
}

/// An Actions that prints each of these events, with the variables.
fn hears(events: &[&str]) -> String {
    let rule = |event: &&str| {
        format!(r#"(when: Event(event: {event:?}), actions: [Print(text: "{event} {{coins}} {{health}}")]),"#)
    };
    format!("Actions(rules: [{}]),", events.iter().map(rule).collect::<String>())
}

fn entity(name: &str, position: [f32; 3], components: &str) -> String {
    let [x, y, z] = position;
    format!("(name: {name:?}, position: ({x}, {y}, {z}), components: [{components}]),\n")
}

fn player(kind: &str, more: &str) -> String {
    entity("Player", [0.0, 1.01, 0.0], &(stock(&format!("{kind}-player"), "") + more))
}

fn start(entities: &[&str]) -> Played {
    let mut played = Folder::with_scene(&(entities.concat() + FLOOR)).with("project.ron", PROJECT).start();
    played.frames(3);
    played
}

fn at(played: &Played, path: &str) -> Vec3 {
    let world = played.game.world();
    world.world_position(world.find_path(path).unwrap())
}

fn facing(played: &Played, path: &str) -> Vec3 {
    let world = played.game.world();
    world.world_direction(world.find_path(path).unwrap(), Vec3::NEG_Z)
}

#[track_caller]
fn assert_near(found: Vec3, wanted: [f32; 3], tolerance: f32) {
    assert!(found.distance(wanted.into()) < tolerance, "{found} is not {wanted:?}");
}

fn seconds(played: &mut Played, rate: u32, seconds: f64) {
    for _ in 0..(seconds * f64::from(rate)).round() as u32 {
        played.step(&FrameInput::lasting(1.0 / f64::from(rate)));
    }
}

#[test]
fn each_player_runs_the_way_that_it_sees_and_jumps_its_height_at_any_frame_rate() {
    let camera = r#"(position: (9, 9, 0), rotation: (-90, 90, 0), components: [Camera()]),"#;
    for (kind, way, speed, height) in [
        ("third-person", Vec3::NEG_X, 5.0, 1.4),
        ("top-down", Vec3::NEG_X, 6.0, 1.0),
        ("first-person", Vec3::NEG_Z, 5.0, 1.1),
    ] {
        for rate in [30, 144] {
            let mut played = start(&[camera, &player(kind, "")]);
            seconds(played.send(&[press("KeyW", true)]), rate, 0.5);
            let before = at(&played, "Player");
            played.send(&[press("Space", true)]);
            let mut top = 0f32;
            for _ in 0..rate {
                top = top.max(at(played.step(&FrameInput::lasting(1.0 / f64::from(rate))), "Player").y - before.y);
            }
            assert!((top - height).abs() < 0.02, "{kind} at {rate} Hz rose {top}");
            assert_near(at(&played, "Player") - before, (way * speed).into(), 0.21);
            assert_near(facing(&played, "Player"), way.into(), 1e-3);
            assert_eq!(played.said(), "");
        }
    }
}

#[test]
fn a_jump_counts_just_after_an_edge_and_not_later() {
    for (frames_late, said) in [(4, "jumped 0 0"), (12, "")] {
        let mut played = start(&[&player("third-person", &hears(&["jumped"]))]);
        played.send(&[press("KeyD", true)]);
        while at(&played, "Player").y > 0.85 && at(&played, "Player").x < 10.3 {
            played.frames(1);
        }
        assert_eq!(played.frames(frames_late).send(&[press("Space", true)]).frames(3).said(), said);
    }
}

#[test]
fn a_stick_walks_slowly_and_the_projects_actions_replace_the_keys() {
    let mut played = start(&[&player("third-person", "")]);
    played.send(&[Event::Control(Control::parse("GamepadLeftStickRight").unwrap(), 0.5)]).frames(60);
    assert_near(at(&played, "Player"), [2.5, 1.01, 0.0], 0.1);

    let project = r#"Project(version: 1, actions: {"forward": ["KeyZ"]})"#;
    let mut played = Folder::with_scene(&(player("top-down", "") + FLOOR)).with("project.ron", project).start();
    assert_eq!(at(played.send(&[press("KeyW", true)]).frames(20), "Player").z, 0.0);
    assert!(at(played.send(&[press("KeyZ", true)]).frames(20), "Player").z < -1.0);
}

#[test]
fn a_player_plays_its_models_clips() {
    let hero = player("third-person", r#"Model(source: "models/hero.glb"), Animator(clip: "run"),"#);
    let mut played = Folder::sample("vault").with("scenes/title.ron", scene(&(hero + FLOOR))).start();
    for (key, clip) in [("KeyQ", "idle"), ("KeyW", "run"), ("Space", "jump")] {
        played.send(&[press(key, true)]).frames(10);
        assert_eq!(played.game.world().every::<cuelight_runtime::components::Animator>()[0].1.clip, clip);
    }
}

#[test]
fn the_mouse_turns_a_first_person_head_until_escape_frees_it() {
    let mut played = start(&[&player("first-person", "")]);
    played.send(&[Event::Motion(Vec2::new(750.0, -250.0))]);
    assert_near(facing(&played, "Player"), [1.0, 0.0, 0.0], 1e-3);
    assert_near(facing(&played, "Player/Head"), [0.866, 0.5, 0.0], 1e-3);
    assert!(!played.send(&[press("Escape", true)]).game.is_pointer_captured());
    assert!(played.send(&[press("MouseLeft", true)]).game.is_pointer_captured());
}

#[test]
fn cameras_follow_the_player_and_stop_short_of_a_wall_but_not_of_a_crate() {
    let wall = entity("Wall", [0.0, 2.0, 3.5], "Collider(shape: Box(size: (3, 9, 1))),");
    let loose =
        wall.replace("Collider", "RigidBody(gravity_scale: 0, lock_position: (x: true, y: true, z: true)), Collider");
    for script in [stock("follow-camera", r#""offset": (0, 0, 6)"#), stock("orbit-camera", "")] {
        let camera = entity("Eye", [0.0, 0.0, 0.0], &(script + "Camera(),"));
        assert_near(at(&start(&[&camera, &player("third-person", ""), &loose]), "Eye"), [0.0, 2.01, 6.0], 0.01);
        let mut played = start(&[&camera, &player("third-person", ""), &wall]);
        assert_near(at(&played, "Eye"), [0.0, 2.01, 2.75], 0.01);
        played.send(&[press("KeyD", true)]).frames(60).send(&[press("KeyD", false)]).frames(150);
        assert_near(at(&played, "Eye") - at(&played, "Player"), [0.0, 1.0, 6.0], 0.01);
        assert_eq!(played.said(), "");
    }
}

#[test]
fn a_platform_follows_its_own_path_rests_at_the_ends_and_carries_a_player_at_any_frame_rate() {
    for body in ["", "RigidBody(kind: Kinematic),"] {
        let path = format!(
            "Collider(), {body} Path(points: [(0, 0, 0), (4, 0, 0)]), {}",
            stock("follow-path", r#""waitTime": 1"#)
        );
        let platform = entity("Platform", [0.0, 2.5, 0.0], &(path + &hears(&["arrived"])));
        for rate in [30, 144] {
            let mut played = start(&[&platform, &player("third-person", "").replace("1.01", "4.01")]);
            for (time, x) in [(2.5, 4.0), (1.5, 1.9), (1.5, 0.0), (1.5, 2.1)] {
                seconds(&mut played, rate, time);
                assert_near(at(&played, "Platform"), [x, 2.5, 0.0], 0.04);
                assert_near(at(&played, "Player"), [x, 4.01, 0.0], 0.15);
            }
            assert_eq!(played.said(), "arrived 0 0, arrived 0 0");
        }
    }
}

#[test]
fn things_spin_bob_and_look_at_the_player() {
    let coin = entity("Coin", [5.0, 1.0, 0.0], &stock("spin-and-bob", ""));
    let eye = entity("Eye", [3.0, 9.0, 0.0], &stock("look-at", r#""staysUpright": true"#));
    let mut played = start(&[&coin, &eye, &player("top-down", "")]);
    assert_near(at(played.frames(27), "Coin"), [5.0, 1.15, 0.0], 1e-3);
    assert_near(facing(played.frames(30), "Coin"), [-1.0, 0.0, 0.0], 1e-3);
    assert_near(facing(&played, "Eye"), [-1.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_player_collects_is_hurt_dies_and_respawns_at_its_checkpoint() {
    let trigger = |name, z, script: String| entity(name, [0.0, 0.0, z], &format!("Collider(trigger: true), {script}"));
    let parts =
        stock("health", r#""variable": "health""#) + &stock("respawn", "") + &hears(&["damaged", "died", "respawned"]);
    let mut played = start(&[
        &player("third-person", &parts),
        &trigger("Coin", -2.0, stock("pickup", r#""amount": 5"#) + &hears(&["collected"])),
        &trigger("Flag", -4.0, stock("checkpoint", "") + &hears(&["reached"])),
        &entity("Spikes", [0.0, 1.0, -7.0], &("Collider(),".to_owned() + &stock("damage", r#""amount": 60"#))),
    ]);
    assert_eq!(played.send(&[press("KeyW", true)]).frames(100).said(), "collected 5 100, reached 5 100, damaged 5 40");
    assert_eq!(played.send(&[press("KeyW", false)]).frames(60).said(), "damaged 5 0, died 5 0, respawned 5 100");
    assert_near(at(&played, "Player"), [0.0, 1.01, -4.0], 0.05);
    assert!(played.game.world().find_path("Coin").is_none());
    assert_eq!(played.send(&[press("KeyD", true)]).frames(240).said(), "respawned 5 100");
}

#[test]
fn a_spawner_keeps_to_its_limits_and_says_when_all_are_gone() {
    let properties = r#""prefab": Asset("bat.ron"), "interval": 0.1, "maxAlive": 2, "total": 3, "radius": 2"#;
    let nest = entity("Nest", [0.0; 3], &(stock("spawner", properties) + &hears(&["spawned", "cleared"])));
    let bat = entity("Bat", [0.0; 3], "Actions(rules: [(when: Timer(), actions: [Destroy()])])");
    let folder = Folder::with_scene(&nest).with("project.ron", PROJECT).with("bat.ron", scene(&bat));
    let mut played = folder.start();
    assert_eq!(played.frames(55).said(), "spawned 0 0, spawned 0 0");
    assert_eq!(played.frames(30).said(), "spawned 0 0");
    assert_eq!(played.frames(60).said(), "cleared 0 0");
}

#[test]
fn a_misspelt_behaviour_and_a_missing_path_are_explained() {
    let folder = Folder::with_scene(&entity("Lift", [0.0; 3], &(stock("follow-path", "") + &stock("pickpu", ""))));
    folder
        .cuelight("check game")
        .fails_with(&["no stock behaviour `@cuelight/pickpu.luau`; did you mean `pickup.luau`?"]);
    assert_has(&folder.start().frames(2).complaints(), "Lift has no Path to follow");
}

#[test]
fn the_manual_names_every_behaviour_and_property() {
    let manual = include_str!("../../docs/behaviours.md");
    let game = Folder::with_scene("").start().game;
    for script in STOCK {
        let Some(title) = script.title else { continue };
        assert_has(manual, &format!("| {title} |"));
        for property in game.describe_script(&script.path()).properties {
            assert_has(manual, &format!("`{}`", property.name));
            assert!(property.tooltip.ends_with('.'), "{title} has no tooltip for {}", property.name);
        }
    }
}

#[test]
fn each_starting_point_is_sound_and_its_player_runs_to_a_coin() {
    for kind in ["third-person", "first-person", "top-down"] {
        let folder = Folder::empty();
        folder.cuelight(&format!("new game --start {kind}")).succeeds();
        assert_eq!(folder.cuelight("check game").err + &folder.cuelight("fmt game").succeeds(), "");
        assert!(folder.project().settings.name == "game" && folder.read(MAIN).contains("id: "));
        let mut played = folder.start();
        assert_eq!(played.send(&[press("KeyW", true)]).frames(70).said(), "");
        let world = played.game.world();
        assert_eq!((world.cameras().len(), &*world.fill_in(None, "{coins} {health}")), (1, "1 100"), "{kind}");
    }
}

#[test]
fn vault_has_no_script_but_its_tests_which_play_it_to_the_end_and_it_exports() {
    let folder = Folder::sample("vault");
    let scripts = cuelight_runtime::check::script_files(&folder.project());
    assert_eq!(Vec::from_iter(scripts.iter().map(|path| path.as_str())), ["tests/vault.test.luau"]);
    assert_eq!(folder.cuelight("check game").err + &folder.cuelight("fmt game").succeeds(), "");
    assert_has(&folder.cuelight("test game").succeeds(), "7 passed");

    let game = folder.beside(folder.cuelight("export game --out out").succeeds().trim());
    std::fs::remove_dir_all(folder.root()).unwrap();
    let key = |frame, key| format!("{{\"frame\":{frame},\"key\":\"{key}\",\"pressed\":true}}\n");
    std::fs::write(folder.beside("in"), key(3, "Enter") + &key(5, "KeyW")).unwrap();
    Ran::of(&mut folder.command(&game, "--headless --input in --frames 420 --trace trace")).succeeds();
    assert_has(&folder.read_beside("trace"), "rule 1 was entered by Player, but `keys` was 0, and it needs 1");
}

#[test]
fn a_model_that_is_turned_around_stays_turned_in_a_prefab_and_while_it_is_animated() {
    let figure = |turn| {
        format!(
            r#"(id: "top", name: "Figure", components: [Model(id: "m", source: "m.glb", turn_around: {turn}),
        Animator(clip: "linear", playing: false)])"#
        )
    };
    let body = r#"
        local plain, turned, instance = Scene.spawn("plain.ron"), Scene.spawn("turned.ron"), Scene.spawn("instance.ron")
        local late = Scene.spawn("plain.ron")
        late:getComponent("Model").turnAround = true
        local function check(figure, sign)
            local arm, wanted = figure:findByName("Arm").transform, plain:findByName("Arm").transform
            near(arm.worldPosition, wanted.worldPosition * v(sign, 1, sign))
            near(arm.forward, wanted.forward * v(sign, 1, sign))
        end
        for _, figure in { turned, instance, late } do check(figure, -1) end
        for _, figure in { plain, turned, instance, late } do figure:getComponent("Animator"):play("linear") end
        frames(15)
        near(plain:findByName("Arm").transform.position.x, 1)
        for _, figure in { turned, instance, late } do check(figure, -1) end
        late:getComponent("Model").turnAround = false
        check(late, 1)"#;
    let instance =
        r#"(prefab: "plain.ron", overrides: [(target: [], component: "m", field: "turn_around", value: true)])"#;
    let folder = Folder::luau(body).with("m.glb", crate::support::gltf::Gltf::animated().glb());
    folder
        .with("plain.ron", scene(&figure(false)))
        .with("turned.ron", scene(&figure(true)))
        .with("instance.ron", scene(instance))
        .passes();
}

#[test]
fn a_collider_that_is_made_from_a_turned_model_is_turned_too() {
    let flag = |x, turn| {
        entity(
            "Flag",
            [x, 0.0, 0.0],
            &format!(r#"Model(source: "models/flag.glb", turn_around: {turn}), Collider(shape: Convex),"#),
        )
    };
    let code = "function S:onStart() local function reach(x, way) return Physics.boxCast(vector.create(x + way * 8, 0, 0), vector.create(1, 20, 20), vector.create(-way, 0, 0)).distance end
        print(math.abs(reach(0, 1) - reach(0, -1)) > 0.2, math.abs(reach(0, 1) - reach(50, -1)) < 0.01) end";
    let entities = flag(0.0, false) + &flag(50.0, true) + &crate::support::scripted("Ruler", "ruler.luau");
    let folder = Folder::sample("coin-run")
        .with("project.ron", PROJECT)
        .with(MAIN, scene(&entities))
        .with("ruler.luau", crate::support::script(code));
    assert_eq!(folder.start().frames(1).said().split_whitespace().collect::<Vec<_>>(), ["true", "true"]);
}

#[test]
fn every_stock_script_passes_the_type_check_as_a_copy_in_a_project() {
    let folder = Folder::with_scene("");
    for script in STOCK {
        folder.write(script.file, script.text);
    }
    assert_eq!(folder.cuelight("check game").err, "");
}
