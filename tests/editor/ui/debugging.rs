//! Breaking, stepping, the live inspector and the profile.

use super::timeline::coin_game;
use super::*;
use crate::support::{assert_has, script};
use eframe::egui::vec2;

fn held(app: &App) -> String {
    let run = app.run();
    let reason = run.debug_stop().map(|stop| &stop.reason).or(run.pause().map(|pause| &pause.reason));
    reason.map(|reason| format!("{} {reason}", run.shown_frame())).unwrap_or_default()
}

fn play_until_held(app: &mut App) -> String {
    app.key(Key::F5);
    app.wait_until(|app| app.run().state() == PlayState::Paused);
    held(app)
}

#[test]
fn stepping_goes_by_callback_physics_step_and_frame_and_shows_the_state_between() {
    let folder = coin_game();
    let mut app = App::open(&folder);
    app.select("Player");
    app.click("Step one callback");
    assert_eq!(held(&app), "0 before Player.onInit");
    app.click("Step one physics step");
    assert_eq!(held(&app), "1 after a physics step");
    for _ in 0..2 {
        app.click("Step one frame");
    }
    app.wait_for_text("Paused after frame 2");
    app.click("Step one callback");
    assert_eq!((held(&app), app.value("Position X")), ("3 before Player.onUpdate".into(), "0.0333".into()));
    app.click("Step one callback");
    assert_eq!((held(&app), app.value("Position X")), ("3 before Coin.onDisable".into(), "0.05".into()));
    app.click("Step one callback");
    assert_eq!(app.texts(Role::TreeItem), ["Level", "Player", "Eye", "Bullet"]);
    app.click("Breakpoints tab");
    app.wait_for_text("Held before Bullet.onAwake, inside Player.onUpdate");
    app.key(Key::F8);
    assert!(app.work().is_editing());
}

#[test]
fn it_breaks_on_a_callback_an_entity_a_field_and_an_error() {
    let folder = coin_game().with("bullet.luau", script("function S:onStart() error('jam') end"));
    let mut app = App::open(&folder);
    app.click("Breakpoints tab");
    app.choose("Any entity", "Coin");
    app.click("Add breakpoint");
    assert_eq!(play_until_held(&mut app), "1 before Coin.onLateUpdate");
    app.click_on(Role::CheckBox, "Any callback of Coin");
    app.select("Player");
    app.context_menu(None, "player.luau Bag label", "Break on change");
    assert_has(
        &play_until_held(&mut app),
        "3 after player.luau:8 in Player.onUpdate changed Player's player.bag.coins from 0 to 1",
    );
    app.choose("Any callback", "onDestroy");
    app.choose("Any entity", "Any entity");
    app.click("Add breakpoint");
    assert_eq!(play_until_held(&mut app), "3 before Coin.onDestroy");
    app.click("Pause on errors");
    assert_eq!(play_until_held(&mut app), "4 on an error");
}

#[test]
fn live_edits_reach_nested_tables_and_the_ticked_ones_are_kept_as_one_step() {
    let folder = coin_game();
    let mut app = App::open(&folder);
    let original = app.text();
    app.select("Player");
    app.play_past(10);
    app.fill("Position Y", "7");
    app.fill("Scale X", "4");
    app.fill("player.luau Speed", "60");
    app.click("player.luau Bag");
    app.click("player.luau Bag deep");
    app.fill("player.luau Bag deep word", "b");
    let x = app.props("Level/Player").position.x;
    app.click("Step one frame");
    assert!((app.props("Level/Player").position - Vec3::new(x + 1.0, 7.0, 0.0)).length() < 1e-4);
    assert_eq!(
        (app.value("player.luau Bag deep word"), app.value("player.luau Bag coins"), app.text()),
        ("b".into(), "1".into(), original.clone())
    );
    app.key(Key::F8);
    assert!(app.shows(r#"bag.deep.word: "a" → "b"  (not a property)"#) && !app.shows("position.x"));
    app.click("scale.x: 1 → 4");
    app.click("Keep ticked");
    let kept = app.props("Level/Player");
    assert_eq!(
        (kept.position, kept.scale, app.value("player.luau Speed"), app.steps()),
        (Vec3::Y * 7.0, Vec3::ONE, "60".into(), 1)
    );
    app.chord(CTRL, Key::Z);
    assert_eq!(app.text(), original);
}

#[test]
fn the_inspector_shows_what_a_character_s_last_move_came_to() {
    let hero =
        r#"(name: "Hero", position: (0, 1.6, 0), components: [CharacterController(), Script(source: "walk.luau")])"#;
    let walk = "function S:onPhysicsUpdate(dt) self.entity:getComponent('CharacterController'):move(2 * dt, -1, 0) end";
    let folder =
        Folder::with_scene(&format!(r#"{hero}, (name: "Floor", scale: (900, 1, 9), components: [Collider()])"#))
            .with("walk.luau", script(walk));
    let mut app = App::open(&folder);
    app.select("Hero");
    assert!(!app.shows("Ground normal"));
    app.play_past(5);
    app.wait_for_text("Ground normal");
    assert_eq!(app.value("CharacterController Velocity X"), "2");
    assert_eq!(app.value("CharacterController Ground normal Y"), "1");
    assert_eq!(app.value("CharacterController Ground entity"), "Floor");
}

#[test]
fn the_scene_view_picks_in_the_live_world_and_has_its_contacts() {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    app.play_past(150);
    app.click("Scene tab");
    let ball = app.props("Ball").position;
    app.click_at(app.on_screen(ball), PointerButton::Primary);
    assert_eq!(app.selected(), ["Ball"]);
    assert!(app.run().history().present().contacts()[0].distance(ball.with_y(0.0)) < 0.02);
}

#[test]
fn inspecting_holding_and_profiling_never_change_the_run() {
    let folder = Folder::with_script(crate::editor::mirror::CHAOS);
    let mut app = App::open(&folder);
    app.click("Profile tab");
    app.click("Time each call");
    app.select("Hero");
    app.play_past(5);
    for _ in 0..25 {
        app.key(Key::F11);
    }
    for key in [Key::F10, Key::F11, Key::F9, Key::F9] {
        app.key(key);
    }
    let frames = app.run().frame();
    app.key(Key::F8);
    app.menu("Run", "Save trace…");
    app.key(Key::Enter);
    folder.cuelight(&format!("run game --headless --frames {frames} --trace plain")).succeeds();
    assert_eq!(folder.cuelight("diff plain game-trace.jsonl").out, "The traces are the same.\n");
}

#[test]
fn the_profile_ranks_scripts_and_exports_their_times() {
    let folder = coin_game();
    let mut app = App::open(&folder);
    app.click("Profile tab");
    app.click("Time each call");
    app.play_past(10);
    let ranking = app.run().profile().ranking();
    let calls = |name: &str| ranking.iter().find(|it| it.1.name() == name).unwrap().2.calls;
    assert_eq!([calls("onAwake"), calls("onUpdate")], [5, app.run().frame().into()]);
    assert!(
        ranking.is_sorted_by(|a, b| a.2.own >= b.2.own)
            && ranking.iter().any(|it| it.1.name() == "onUpdate" && it.2.own < it.2.total)
    );
    app.click("Profile tab");
    app.chord(CTRL, Key::M);
    assert_eq!(app.texts(Role::ListItem).iter().filter(|row| row.ends_with(".luau")).count(), 3);
    let took = app.run().profile().time_of(0).unwrap();
    app.click_on(Role::Button, "Save Chrome trace…");
    app.key(Key::Enter);
    let trace: serde_json::Value = serde_json::from_str(&folder.read_beside("game-profile.json")).unwrap();
    let slice = trace["traceEvents"].as_array().unwrap().iter().find(|it| it["name"] == "Player.onInit").unwrap();
    assert_eq!((slice["dur"].as_f64().unwrap() * 1000.0).round() as u128, took.as_nanos());
}

#[test]
fn the_profile_of_a_running_game_shows_a_frame_that_has_been_drawn() {
    let entities = "(components: [Camera()]), (position: (0, 0, -5), components: [Mesh()])";
    let folder = Folder::with_scene(entities);
    let mut app = App::build(Harness::builder().wgpu(), &folder, true);
    app.key(Key::F5);
    app.wait_until(|app| app.run().frame() > 5);
    app.click("Profile tab");
    app.wait_for_text("Draw calls");
    for _ in 0..10 {
        let frame = app.run().frame();
        app.wait_until(|app| app.run().frame() > frame);
        assert!(!app.shows("Draw calls –"));
    }
}

#[test]
fn the_profile_splits_a_frame_into_parts_and_a_click_near_a_spike_goes_to_it() {
    let entities = r#"(components: [Camera()]), (position: (0, 0, -5), components: [Mesh(), RigidBody(), Collider()])"#;
    let mut app = App::open(&Folder::with_scene(entities));
    app.click("Profile tab");
    app.wait_for_text("Play to see where");
    app.play_past(30);
    let costs = app.run().costs();
    let spent = |part: usize| costs.all().iter().any(|cost| cost.seconds[part] > 0.0);
    assert!([0, 1, 4, 6].into_iter().all(spent) && costs.all()[0].resident_megabytes > 10.0);
    let spike = costs.slowest_in(0..costs.all().len() - 1).unwrap().frame;
    app.click("Profile tab");
    app.wait_for_text("Navigation");
    let graph = app.rect(Role::Canvas, "Frame times");
    app.click_at(graph.left_center() + vec2((spike as f32 - 0.5) * 3.0, 0.0), PointerButton::Primary);
    let slowest_near = app
        .run()
        .costs()
        .slowest_in(spike.saturating_sub(3) as usize..app.run().costs().all().len().min(spike as usize + 2));
    assert_eq!(app.run().shown_frame(), slowest_near.unwrap().frame);
    assert!(app.shows(&format!("Frame {} ", app.run().shown_frame())));
}
