//! Bad data gets a clear message, before the game runs where that can be known, and never hangs it.

use super::*;
use crate::support::{assert_has, script};

#[test]
fn a_wrong_action_is_named_by_check_and_in_play_and_the_next_one_still_runs() {
    for (action, message) in [
        ("Destroy(target: Chosen())", "the entity that it needs is missing"),
        ("Destroy(target: Other)", "there is no other entity here"),
        (r#"AddToVariable(variable: "kyes")"#, "did you mean `keys`?"),
        (r#"AddToVariable(variable: "hero")"#, "`hero` holds \"Ada\", which is no number"),
        (r#"SetVariable(variable: "open", value: 1)"#, "`open` holds false, so it cannot become 1"),
        (r#"SetField(field: "positon", value: (1, 2, 3))"#, "did you mean `position`?"),
        (r#"SetField(component: "Light", field: "range", value: 1)"#, "Door has no component `Light`"),
        (r#"TweenField(field: "scale", value: 2)"#, "`scale` must be a vector"),
        ("PlayClip()", "Door has no Animator"),
        ("PlayParticles()", "Door has no Particles"),
        ("PlaySound()", "no sound is chosen"),
        (r#"Spawn(prefab: "gone.ron")"#, "there is no file `gone.ron`"),
        ("ChangeScene()", "no scene is chosen"),
    ] {
        let folder = folder(&(ruled("Door", "", &format!("(),\n(actions: [{action}, SAY(next)])")) + PLAYER));
        let mut played = folder.start();
        let in_play = played.frames(2).complaints();
        for said in [&folder.cuelight("check game").err, &in_play] {
            for part in ["scenes/main.ron:4:", "in action 1 of ", "rule 2, ", message] {
                assert_has(said, part);
            }
        }
        assert_eq!((played.said(), played.game.world().find_path("Door").is_some()), ("next".into(), true));
    }
}

#[test]
fn a_rule_that_can_never_run_is_found_by_check() {
    for (components, rule, message) in [
        ("", "when: TriggerEntered()", "it has no Collider; add one, and tick its Trigger"),
        ("Collider(),", "when: TriggerEntered()", "collider is no trigger"),
        ("Collider(trigger: true),", "when: Collision()", "nothing bumps it"),
        ("", r#"when: InputPressed(input: "usee")"#, "did you mean `use`?"),
        ("", r#"only_if: [(variable: "open", value: true)]"#, "`open` is no number"),
        ("", r#"only_if: [(variable: "gems")]"#, "there is no variable `gems`"),
        (r#"Variables(variables: [(name: "a"), (name: "a")]),"#, "", "two variables are named `a`"),
    ] {
        let folder = folder(&(ruled("Door", components, &format!("({rule})")) + PLAYER));
        assert_has(&folder.cuelight("check game").err, message);
    }
}

#[test]
fn a_target_that_has_been_destroyed_is_named_with_its_frame() {
    let player = r#"target: Chosen(entity: Entity(["player"]))"#;
    let actions = format!("Destroy({player}), Wait(seconds: 0.1), Destroy({player}), Activate({player})");
    let complaints = folder(&(starting("Trap", "", &actions) + PLAYER)).start().frames(10).complaints();
    assert_has(&complaints, "in action 4 of Trap's rule 1, the entity that it needs was destroyed in frame 1");
    assert_eq!(complaints.lines().count(), 1, "{complaints}");
}

fn echo(name: &str, hears: &str, actions: &str) -> String {
    ruled(name, "", &format!("(when: Event(event: {hears:?}), actions: [{actions}])"))
}

fn send(event: &str) -> String {
    format!("SendEvent(event: {event:?}),")
}

#[test]
fn events_and_changes_that_cause_each_other_for_ever_are_cut_off_and_the_game_goes_on() {
    let later = ruled("Clock", "", "(when: Timer(seconds: 0.05), actions: [SAY(alive)])");
    let go = starting("Go", "", &(send("ping") + r#"AddToVariable(variable: "keys")"#));
    let add_twice = r#"AddToVariable(variable: "keys"),"#.repeat(2);
    let through_script = echo("Ping", "ping", r#"CallMethod(method: "again")"#)
        .replace("[ Actions", r#"[Script(source: "again.luau"), Actions"#);
    for cycle in [
        echo("Ping", "ping", &send("pong").repeat(2)) + &echo("Pong", "pong", &send("ping").repeat(2)),
        ruled("Ping", "", &format!(r#"(when: VariableChanged(variable: "keys"), actions: [{add_twice}])"#)),
        through_script,
    ] {
        let code = script("function S:again() for _ = 1, 2 do pcall(Game.sendEvent, 'ping') end end");
        let mut played = folder(&[&*go, &cycle, &later].concat()).with("again.luau", code).start();
        let complaints = played.frames(5).complaints();
        for part in ["more than 64 callbacks are nested", "Ping's rule 1"] {
            assert_has(&complaints, part);
        }
        assert_eq!((complaints.lines().count(), played.said()), (1, "alive".into()), "{complaints}");
    }
}

#[test]
fn events_that_multiply_without_a_cycle_are_cut_off_too() {
    let level = |n: usize| echo(&format!("E{n}"), &n.to_string(), &send(&(n + 1).to_string()).repeat(4));
    let entities = starting("Go", "", &send("0")) + &(0..25).map(level).collect::<String>();
    assert_has(&folder(&entities).start().frames(1).complaints(), "more than 200000 actions");
}

#[test]
fn waits_that_multiply_stop_the_game() {
    let entities =
        starting("Go", "", &send("a")) + &echo("Echo", "a", &format!("Wait(seconds: 0), {}", send("a").repeat(2)));
    let mut played = folder(&entities).start();
    played.game.lower_limits(100);
    assert_has(&played.frames(10).complaints(), "more than 100 rules that wait");
    assert!(played.game.wants_to_end());
}
