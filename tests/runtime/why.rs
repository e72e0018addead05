//! `cuelight why`: one test for each reason.

use crate::support::{Folder, assert_has, script};

const EARS: &str = r#"Script(source: "ears.luau")"#;
const BALL: &str = r#"(name: "Ball", components: [RigidBody(gravity_scale: 0), Collider()]),"#;
const EYE: &str = r#"(name: "Eye", position: (0, 0, 9), components: [Camera()]),"#;

fn folder(entities: &str) -> Folder {
    let callbacks = ["Update", "Start", "Input", "BeginRender", "TriggerEnter", "CollisionEnter", "PointerDown"];
    Folder::with_scene(&entities.replace("EARS", EARS))
        .with("project.ron", r#"Project(version: 1, physics: (layers: ["Ghost"], ignore: {"Ghost": ["Default"]}))"#)
        .with("ears.luau", script(&callbacks.map(|name| format!("function S:on{name}() end\n")).concat()))
        .with("click.jsonl", "{\"frame\":2,\"pointer\":[640,360]}\n{\"frame\":3,\"button\":\"Left\",\"pressed\":true}")
}

#[track_caller]
fn answers(folder: Folder, question: &str, parts: &[&str]) {
    let out = folder.cuelight(&format!("why game {question} --frames 5")).succeeds();
    for part in parts.iter() {
        assert_has(&out, part);
    }
    assert_eq!(out.matches("\n- ").count(), 1, "one fault, one reason:\n{out}");
}

#[test]
fn an_inactive_ancestor() {
    let tree = r#"(name: "Level", active: false, children: [(name: "Coin", components: [EARS])])"#;
    answers(folder(tree), "Level/Coin onUpdate", &["Coin is under Level, which is inactive", "Tick Active on Level"]);
}

#[test]
fn a_disabled_script() {
    let coin = r#"(name: "Coin", components: [Script(source: "ears.luau", enabled: false)])"#;
    answers(folder(coin), "Coin onUpdate", &["ears.luau on Coin is disabled", "enabled = true"]);
}

const COIN: &str = r#"(name: "Coin", components: [EARS]),"#;

#[test]
fn a_broken_script() {
    answers(
        folder(COIN).with("ears.luau", script("function (")),
        "Coin onUpdate",
        &["broken", "ears.luau:2", "Mend the file"],
    );
}

#[test]
fn a_misspelt_or_missing_callback() {
    answers(
        folder(COIN).with("ears.luau", script("function S:onUpdat() end")),
        "Coin onUpdate",
        &["ears.luau:2 defines `onUpdat`", "Rename it"],
    );
    answers(folder(COIN), "Coin onLateUpdate", &["onLateUpdate is not defined in ears.luau"]);
}

fn with_boss(entities: &str, text: &str) -> Folder {
    folder(&format!(r#"{entities} (name: "Boss", components: [Script(source: "boss.luau")])"#))
        .with("boss.luau", script(text))
}

#[test]
fn not_started_yet() {
    let boss = "function S:onUpdate() if Time.frame == 5 then Scene.create('Late'):addComponent('ears.luau') end end";
    answers(with_boss("", boss), "Late onUpdate", &["has not started yet", "next frame"]);
}

#[test]
fn the_scene_is_paused() {
    answers(
        with_boss(COIN, "function S:onStart() Scene.paused = true end"),
        "Coin onUpdate",
        &["scene is paused", "Runs when paused"],
    );
}

#[test]
fn the_entity_was_destroyed() {
    let boss = "function S:onUpdate() if Time.frame == 2 then Scene.findByName('Coin'):destroy() end end";
    answers(
        with_boss(COIN, boss),
        "Coin onUpdate",
        &["fired 2 times, last in frame 2", "Coin was destroyed in frame 2"],
    );
}

#[test]
fn the_entity_was_destroyed_before_too_many_others_to_say_when() {
    let boss = "function S:onStart() Scene.findByName('Coin'):destroy() Scene.findByName('Dust'):destroy() end";
    let entities = format!(r#"{COIN} (name: "Dust", children: [{}]),"#, "(active: true),".repeat(9000));
    answers(with_boss(&entities, boss), "Coin onUpdate", &["Coin has been destroyed."]);
}

#[test]
fn no_camera_on_the_entity() {
    answers(folder(&format!("{COIN} {EYE}")), "Coin onBeginRender", &["Coin has no camera", "Add a Camera"]);
}

fn coin_with(collider: &str, other: &str) -> Folder {
    folder(&format!(r#"(name: "Coin", components: [EARS, {collider}]), {other}"#))
}

#[test]
fn no_collider() {
    answers(coin_with("Mesh()", BALL), "Coin onTriggerEnter --other Ball", &["Coin has no collider", "Add a Collider"]);
}

#[test]
fn neither_has_a_body() {
    let wall = r#"(name: "Wall", components: [Collider()])"#;
    answers(
        coin_with("Collider(trigger: true)", wall),
        "Coin onTriggerEnter --other Wall",
        &["Neither Coin nor Wall has a body", "Add a RigidBody"],
    );
}

#[test]
fn a_trigger_and_not_a_solid_or_the_reverse() {
    answers(
        coin_with("Collider(trigger: true)", BALL),
        "Coin onCollisionEnter --other Ball",
        &["on Coin is a trigger and not a solid", "onTriggerEnter instead"],
    );
    answers(
        coin_with("Collider()", BALL),
        "Coin onTriggerEnter --other Ball",
        &["neither is a trigger", "Tick Trigger"],
    );
}

#[test]
fn layers_that_ignore_each_other() {
    let folder = coin_with(r#"Collider(trigger: true, layer: "Ghost")"#, BALL);
    answers(
        folder,
        "Coin onTriggerEnter --other Ball",
        &[r#""Ghost" of Coin and "Default" of Ball ignore each other"#, "physics.ignore"],
    );
}

#[test]
fn never_touched() {
    let passer = r#"(name: "Ball", position: (-6, 1.75, 0), components: [RigidBody(gravity_scale: 0, velocity: (120, 0, 0)), Collider()])"#;
    answers(
        coin_with("Collider(trigger: true)", passer),
        "Coin onTriggerEnter --other Ball",
        &["never touched", "closest in frame 3, 0.75 m apart"],
    );
}

#[test]
fn a_character_dashed_through_between_two_steps() {
    let hero =
        r#"(name: "Hero", position: (-9, 0, 0), components: [CharacterController(), Script(source: "dash.luau")])"#;
    let dash = "function S:onUpdate() if Time.frame == 2 then self.entity:getComponent('CharacterController'):move(20, 0, 0) end end";
    answers(
        coin_with("Collider(trigger: true)", hero).with("dash.luau", script(dash)),
        "Coin onTriggerEnter --other Hero",
        &["It fired once, in frame 3", "they last touched in frame 3"],
    );
}

#[test]
fn input_consumed_by_whom() {
    let folder = with_boss(COIN, "function S:onInput(event) event:consume() end");
    answers(folder, "Coin onInput --input game/click.jsonl", &["consumed by Boss.onInput (boss.luau) in frame 3"]);
}

#[test]
fn the_pointer_blocked_by_what() {
    let glass = format!(r#"{EYE} (name: "Glass", position: (0, 0, 4), components: [Collider()])"#);
    answers(
        coin_with("Collider()", &glass),
        "Coin onPointerDown --input game/click.jsonl",
        &["blocked by the collider of Glass", "Untick Pickable"],
    );
}

#[test]
fn a_callback_that_fired_says_so_and_wrong_names_are_corrected() {
    let folder = folder(COIN);
    assert_eq!(
        folder.cuelight("why game Coin onUpdate --frames 3").succeeds(),
        "Coin.onUpdate fired 3 times, last in frame 3.\n"
    );
    folder.cuelight("why game Con onUpdate --frames 1").fails_with(&["did you mean `Coin`?"]);
    let ran = folder.cuelight("why game Coin onUpdat");
    assert_has(&ran.err, "did you mean `onUpdate`?");
    assert_eq!(ran.status, 2);
}

#[test]
fn several_entities_of_one_name_are_listed_each_with_a_way_to_choose_it() {
    let coin =
        |x: u32| format!(r#"(name: "Coin", position: ({x}, 0, 0), components: [Collider(trigger: true), EARS]),"#);
    let folder = folder(&format!(r#"{} {} (name: "Level", children: [{}]), {BALL}"#, coin(9), coin(0), coin(5)));
    let ask = |question: &str| folder.cuelight(&format!("why game {question} --frames 5")).succeeds();
    let choices = |list: &str| -> Vec<String> {
        list.split("Ask about `").skip(1).map(|rest| rest.split('`').next().unwrap().to_owned()).collect()
    };
    let list = ask("Coin onTriggerEnter --other Ball");
    assert_has(&list, "`Coin` fits 3 entities. By frame 5, onTriggerEnter has fired for 1 of them.");
    assert_has(&list, "\n- Coin, at (0.00, 0.00, 0.00): it fired once");
    assert_eq!(choices(&list).len(), 3);
    for (choice, finding) in choices(&list).iter().zip(["It fired once", "8.00 m apart", "4.00 m apart"]) {
        assert_has(&ask(&format!("{choice} onTriggerEnter --other Ball")), finding);
    }
    assert_eq!(choices(&list)[2], "Level/Coin");
    assert_eq!(choices(&ask("Ball onTriggerEnter --other Coin")).len(), 3);
}

#[test]
fn a_namesake_that_only_takes_over_or_is_renamed_at_once_needs_no_choosing() {
    for body in ["coin:clone().name = 'Copy'", "coin:destroy() task.wait(0.02) Scene.spawn('coin.ron')"] {
        let start = format!(
            "function S:onStart() local coin = Scene.findByName('Coin') task.spawn(self, function() {body} end) end"
        );
        let folder = with_boss(COIN, &start).with("coin.ron", crate::support::scene(&COIN.replace("EARS", EARS)));
        assert_has(&folder.cuelight("why game Coin onUpdate --frames 9").succeeds(), "times, last in frame 9.");
    }
}

#[test]
fn find_the_bug_has_one_sound_lane_and_five_different_faults() {
    let folder = Folder::sample("find-the-bug");
    for (lane, finding) in (1..).zip([
        "It fired once",
        "misspelt",
        "has a body",
        "neither is a trigger",
        "ignore each other",
        "never touched",
    ]) {
        let mut command = folder.command(env!("CARGO_BIN_EXE_cuelight").as_ref(), "why game --frames 300");
        command.args([&format!("Lane {lane}/Goal {lane}"), "onTriggerEnter", "--other", &format!("Ball {lane}")]);
        assert_has(&crate::support::Ran::of(&mut command).succeeds(), finding);
    }
}
