//! Triggers and solids mixed up: what "Why not?" says with no other entity named, and what the validator warns of.

use crate::support::{Folder, assert_has, script};
use cuelight_runtime::Callback;
use cuelight_runtime::Callback::{CollisionEnter, TriggerEnter, TriggerExit};
use cuelight_runtime::base::Severity;
use cuelight_runtime::check::check;
use cuelight_runtime::engine::why::{Answer, Question, Subject};
use cuelight_runtime::engine::{FrameInput, Game, Setup};

const FLOOR: &str =
    r#"(name: "Floor", position: (0, -1, 0), components: [Collider(shape: Box(size: (40, 1.1, 40)))]),"#;
const CHARACTER: &str = "CharacterController(height: 1, radius: 0.3)";
const KINEMATIC: &str = "RigidBody(kind: Kinematic), Collider()";

/// Player moves from the left through the place of Key. Both have a script that defines `callback`.
fn folder(callback: Callback, key: &str, player: &str, rest: &str) -> Folder {
    let walk = "function S:onPhysicsUpdate()
        local step, character = vector.create(0.2, 0, 0), self.entity:getComponent('CharacterController')
        if character then character:move(step) else self.entity.transform.position += step end
    end";
    Folder::with_scene(&format!(
        r#"(name: "Key", components: [Script(source: "ears.luau"), {key}]),
        (name: "Player", position: (-3, 0.1, 0), components: [Script(source: "walk.luau"), {player}]), {rest}"#
    ))
    .with("project.ron", r#"Project(version: 1, physics: (layers: ["Ghost"], ignore: {"Ghost": ["Default"]}))"#)
    .with("ears.luau", script(&format!("function S:{}() end", callback.name())))
    .with("walk.luau", script(walk))
}

fn ask(folder: &Folder, entity: &str, callback: Callback, other: Option<&str>, frames: u32) -> Answer {
    let game = Game::new(Setup::new(folder.project())).unwrap();
    let subject = |name: &str| Subject::Path(name.into());
    game.ask(Question { entity: subject(entity), callback, other: other.map(subject), rule: None, state: None });
    game.load().unwrap();
    for _ in 0..frames {
        game.step(&FrameInput::lasting(1.0 / 60.0));
    }
    assert!(!game.had_error(), "{:?}", game.take_output());
    game.answer().unwrap()
}

#[track_caller]
fn key_says(callback: Callback, key: &str, player: &str, frames: u32, parts: &[&str]) {
    let answer = ask(&folder(callback, key, player, FLOOR), "Key", callback, None, frames);
    for part in parts {
        assert_has(&answer.to_string(), part);
    }
    assert_eq!(answer.reasons.len(), 1, "{answer}");
}

#[test]
fn a_solid_key_says_who_bumped_it() {
    let wanted = ["The collider on Key is no trigger, and Player bumped it in frame", "Tick Trigger"];
    key_says(TriggerEnter, "Collider()", CHARACTER, 40, &wanted);
    key_says(TriggerEnter, "Collider(), RigidBody()", KINEMATIC, 40, &wanted);
    let answer = ask(&folder(TriggerEnter, "Collider()", CHARACTER, ""), "Key", TriggerEnter, None, 40);
    assert!(answer.reasons[0].culprits.len() == 2 && answer.reasons[0].frame.is_some_and(|frame| frame > 9));
}

#[test]
fn a_player_says_what_it_bumped() {
    let folder = folder(TriggerEnter, "Collider()", &format!(r#"{CHARACTER}, Script(source: "ears.luau")"#), FLOOR);
    let answer = ask(&folder, "Player", TriggerEnter, None, 40).to_string();
    assert_has(&answer, "Player bumped Key in frame 1");
    assert_has(&answer, "the collider on Key is no trigger");
}

#[test]
fn a_trigger_that_waits_for_a_bump_says_who_passed_into_it() {
    let wanted = ["on Key is a trigger and not a solid. Player passed into it in frame 1", "onTriggerEnter instead"];
    key_says(CollisionEnter, "Collider(trigger: true)", CHARACTER, 40, &wanted);
    let ghost = "RigidBody(kind: Kinematic), Collider(trigger: true)";
    key_says(CollisionEnter, "Collider()", ghost, 40, &["but the collider on Player is a trigger"]);
}

#[test]
fn what_overlapped_and_made_no_contact_is_named_with_the_reason() {
    let overlap = "Player overlapped Key in frame ";
    key_says(
        TriggerEnter,
        "Collider(trigger: true)",
        "Collider()",
        40,
        &[overlap, "Neither Key nor Player has a body"],
    );
    key_says(
        TriggerEnter,
        r#"Collider(trigger: true, layer: "Ghost")"#,
        KINEMATIC,
        40,
        &[overlap, "ignore each other"],
    );
}

#[test]
fn a_query_that_found_it_is_named() {
    for (name, arguments) in [
        ("raycast", "from, -from"),
        ("linecast", "from, -from"),
        ("raycastAll", "from, -from"),
        ("sphereCast", "from, 0.1, -from"),
        ("boxCast", "from, vector.one, -from"),
        ("overlapSphere", "from, 5"),
        ("overlapBox", "from, vector.one * 10"),
        ("overlapCapsule", "from, -from, 0.1"),
    ] {
        let shot = format!(
            "local from = vector.create(0, 0, 5)
            function S:onUpdate() if Time.frame == 2 then Physics.{name}({arguments}) end end"
        );
        let folder = folder(CollisionEnter, "Collider()", KINEMATIC, "").with("walk.luau", script(&shot));
        let said = ask(&folder, "Key", CollisionEnter, None, 3).to_string();
        assert_has(&said, &format!("Physics.{name} found Key in frame 2, but a query makes no contact."));
        assert_eq!(ask(&folder, "Key", CollisionEnter, None, 1).reasons.len(), 1);
    }
}

#[test]
fn before_anything_has_met_it_the_answer_says_what_could() {
    key_says(
        TriggerEnter,
        "Collider()",
        CHARACTER,
        3,
        &["is no trigger, and no other entity's trigger has reached it"],
    );
    key_says(TriggerEnter, "Collider(trigger: true)", "Collider()", 3, &["nor anything else has a body"]);
    key_says(TriggerEnter, "Collider(trigger: true)", CHARACTER, 3, &["Nothing has touched Key"]);
    key_says(TriggerEnter, "Collider(trigger: true)", CHARACTER, 0, &["No physics step has run with Key"]);
}

#[test]
fn a_contact_that_lasts_or_is_over_is_named() {
    let trigger = "Collider(trigger: true)";
    key_says(TriggerEnter, trigger, KINEMATIC, 16, &["Key and Player were touching already"]);
    key_says(TriggerExit, trigger, KINEMATIC, 16, &["Key and Player are still touching"]);
    key_says(TriggerEnter, trigger, KINEMATIC, 40, &["Key last met anything in that way in frame", ": Player."]);
}

#[test]
fn a_trigger_that_is_walled_in_disabled_or_on_a_child_is_named() {
    let walled = folder(TriggerEnter, "Collider(), Collider(trigger: true, shape: Sphere(radius: 0.1))", CHARACTER, "");
    for other in [None, Some("Player")] {
        assert_has(&ask(&walled, "Key", TriggerEnter, other, 40).to_string(), "did not reach its trigger");
    }
    for (key, wanted) in [
        ("Collider(), Collider(trigger: true, enabled: false)", "The trigger Collider on Key is disabled"),
        (r#"Collider()], children: [(name: "Zone", components: [Collider(trigger: true)])"#, "on Key/Zone go to"),
    ] {
        assert_has(&ask(&folder(TriggerEnter, key, CHARACTER, ""), "Key", TriggerEnter, None, 40).to_string(), wanted);
    }
}

#[test]
fn stopped_time_is_named() {
    let folder = folder(TriggerEnter, "Collider(trigger: true)", CHARACTER, "")
        .with("walk.luau", script("function S:onStart() Time.scale = 0 end"));
    assert_has(&ask(&folder, "Key", TriggerEnter, None, 5).to_string(), "Time.scale is 0");
}

fn warnings(folder: &Folder) -> String {
    let problems = check(&folder.project());
    assert!(problems.iter().all(|problem| problem.severity == Severity::Warning), "{problems:?}");
    problems.iter().map(ToString::to_string).collect()
}

fn bullet(layer: &str) -> String {
    let parts = format!("RigidBody(), Collider(trigger: true, layer: {layer:?})");
    crate::support::scene(&format!(r#"(name: "Bullet", components: [{parts}])"#))
}

#[test]
fn the_validator_warns_of_a_callback_that_the_collider_rules_out() {
    let coin = r#"(name: "Coin", components: [Collider(trigger: true)])"#;
    let solid = folder(TriggerEnter, "Collider()", CHARACTER, coin).with("bullet.ron", bullet("Ghost"));
    assert_has(&warnings(&solid), "main.ron:2:28: warning: ears.luau defines onTriggerEnter, but");
    assert_has(&warnings(&solid), "collider is no trigger");
    let trigger = folder(CollisionEnter, "Collider(trigger: true), RigidBody()", CHARACTER, "");
    assert_has(&warnings(&trigger), "is a trigger, so nothing bumps it; untick Trigger, or define onTriggerEnter");
}

#[test]
fn the_validator_is_silent_wherever_the_callback_can_come() {
    let with_key = |callback, key| folder(callback, key, CHARACTER, "");
    let solid = || with_key(TriggerEnter, "Collider()");
    let solid_child = r#"RigidBody(), Collider(trigger: true)], children: [(name: "Hull", components: [Collider()])"#;
    for folder in [
        with_key(TriggerEnter, CHARACTER),
        with_key(TriggerEnter, "Collider(), RigidBody()"),
        with_key(TriggerEnter, "Collider(), Collider(trigger: true, enabled: false)"),
        with_key(CollisionEnter, "Collider(trigger: true), CharacterController()"),
        with_key(CollisionEnter, solid_child),
        solid().with("bullet.ron", bullet("Default")),
        solid().with("door.luau", "return function(collider) collider.trigger = true end"),
        solid().with("ears.luau", script("function S:onTriggerEnter() end function S:onCollisionEnter() end")),
        solid().with(
            "ears.luau",
            script("function S:onTriggerEnter() end function S:onAwake() self.entity:addComponent('RigidBody') end"),
        ),
    ] {
        assert_eq!(warnings(&folder), "", "{}", folder.read(crate::support::MAIN));
    }
}
