//! What sets a rule off, and what holds it back.

use super::*;
use crate::support::{press, script};
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::systems::input::Event;

#[test]
fn start_comes_in_the_place_of_a_script_on_the_same_entity() {
    let say = |name: &str| format!(r#"Script(source: "say.luau", properties: {{"text": {name:?}}})"#);
    let entities = format!(
        r#"(components: [{}, Actions(rules: [(actions: [SAY(rule)])]), {}]), (active: false, components: [Actions(rules: [(actions: [SAY(asleep)])])])"#,
        say("before"),
        say("after")
    );
    let code = script("S.properties = { text = '' } function S:onStart() print(self.text) end");
    assert_eq!(folder(&entities).with("say.luau", code).start().frames(3).said(), "before, rule, after");
}

#[test]
fn a_trigger_hears_anyone_or_a_group_come_and_go() {
    let rules = r#"(when: TriggerEntered(), actions: [SAY(anyone)]), (when: TriggerEntered(group: "player"), actions: [SAY(player)]),
        (when: TriggerEntered(group: "enemy"), actions: [SAY(enemy)]), (when: TriggerLeft(), actions: [SAY(left)]),
        (when: Collision(), actions: [SAY(bump)])"#;
    let mut played = folder(&(ruled("Gate", "Collider(trigger: true),", rules) + PLAYER)).start();
    assert_eq!(played.frames(15).said(), "anyone, player");
    assert_eq!(played.frames(30).said(), "left");
    assert_eq!(folder(&(ruled("Wall", "Collider(),", rules) + PLAYER)).start().frames(45).said(), "bump");
}

#[test]
fn a_collider_is_clicked_and_a_button_counts_once_by_pointer_or_key() {
    let click = [Event::Pointer(Vec2::new(640.0, 360.0)), press("MouseLeft", true), press("MouseLeft", false)];
    let rule = "(when: Clicked, actions: [SAY(click)])";
    let lever = ruled("Lever", "Collider(),", rule) + "(position: (0, 0, 5), components: [Camera()])";
    assert_eq!(folder(&lever).start().frames(1).send(&click).said(), "click");
    let mut played = folder(&ruled("Play", "Button(), Rect(autofocus: true),", rule)).start();
    assert_eq!(played.frames(1).send(&[press("Enter", true), press("Enter", false)]).said(), "click");
    assert_eq!(played.send(&click).said(), "click");
}

#[test]
fn two_opposite_rules_make_a_switch_that_works_in_a_pause() {
    let rules = r#"
        (when: InputPressed(input: "use"), only_if: [(variable: "open", is: Equal, value: false)],
            actions: [SetVariable(variable: "open", value: true), Pause, SAY(paused)]),
        (when: InputPressed(input: "use"), only_if: [(variable: "open", is: Equal, value: true)],
            actions: [SetVariable(variable: "open", value: false), Resume, SAY(resumed)])"#;
    let menu = ruled("Menu", "", rules).replace("name:", "runs_when_paused: true, name:");
    let hero = ruled("Hero", "", r#"(when: InputReleased(input: "KeyE"), actions: [SAY(released)])"#);
    let mut played = folder(&(menu + &hero)).start();
    assert_eq!(played.send(&[press("KeyE", true)]).send(&[press("KeyE", false)]).said(), "paused");
    assert_eq!(played.send(&[press("KeyE", true)]).send(&[press("KeyE", false)]).said(), "resumed, released");
}

#[test]
fn timers_run_out_as_often_at_any_frame_rate() {
    let rules = r#"(when: Timer(seconds: 0.01, repeats: true), actions: [AddToVariable(variable: "keys")]),
        (when: Timer(seconds: 1), actions: [SAY({keys})])"#;
    for rate in [20, 60, 144] {
        let mut played = folder(&ruled("Clock", "", rules)).start();
        for _ in 0..rate * 3 {
            played.step(&FrameInput::lasting(1.0 / f64::from(rate)));
        }
        assert_eq!(played.said(), "100", "at {rate} Hz");
    }
}

#[test]
fn events_and_changes_reach_those_who_wait_in_tree_order_before_the_next_action() {
    let hearer = |name: &str| ruled(name, "", &format!(r#"(when: Event(event: "alarm"), actions: [SAY({name})])"#));
    let counter = ruled("Counter", "", r#"(when: VariableChanged(variable: "keys"), actions: [SAY(keys {keys})])"#);
    let actions = r#"SendEvent(event: "alarm"), SendEventTo(target: Named(name: "B"), event: "alarm"),
        AddToVariable(variable: "keys"), SetVariable(variable: "keys", value: 1), SAY(end)"#;
    let entities = [hearer("A"), starting("Sender", "", actions), hearer("B"), counter].concat();
    assert_eq!(folder(&entities).start().frames(1).said(), "A, B, B, keys 1, end");
}

#[test]
fn each_comparison_holds_on_its_own_side_and_once_is_not_spent_by_a_miss() {
    let rule = |is: &str| {
        let condition = format!(r#"(variable: "keys", is: {is}, value: 2)"#);
        format!(r#"(when: VariableChanged(variable: "keys"), only_if: [{condition}], actions: [SAY({is})]),"#)
    };
    let mut rules = ["AtLeast", "AtMost", "Equal", "NotEqual", "Above", "Below"].map(rule).concat();
    rules += &rule("AtLeast").replace("actions: [SAY(AtLeast)]", "once: true, actions: [SAY(once)]");
    rules += r#"(when: Timer(seconds: 1, repeats: true), actions: [AddToVariable(variable: "keys")])"#;
    let mut played = folder(&ruled("Judge", "", &rules)).start();
    assert_eq!(played.frames(60).said(), "AtMost, NotEqual, Below");
    assert_eq!(played.frames(60).said(), "AtLeast, AtMost, Equal, once");
    assert_eq!(played.frames(60).said(), "AtLeast, NotEqual, Above");
}

#[test]
fn a_spawned_prefab_has_rules_of_its_own_that_point_into_its_copy() {
    let prefab = r#"(name: "Chest", components: [Variables(variables: [(name: "gold", value: 5)]), Actions(rules: [(actions: [
        AddToVariable(variable: "gold"), Print(text: "{gold}"), Destroy(target: Chosen(entity: Entity(["lid"])))])])],
        children: [(id: "lid", name: "Lid")])"#;
    let spawner = starting("Room", "", r#"Spawn(prefab: "chest.ron"), Spawn(prefab: "chest.ron")"#);
    let folder = folder(&spawner).with("chest.ron", crate::support::scene(prefab));
    let mut played = folder.start();
    assert_eq!(played.frames(3).said(), "6, 6");
    assert_eq!(played.game.world().all().count(), 4, "the game's variables, the room and two chests");
}

#[test]
fn rules_that_a_script_adds_or_replaces_take_effect() {
    let body = r#"
        local function rule(event) return { when = { kind = "Event", event = event }, actions = { { kind = "AddToVariable", variable = "keys" } } } end
        local actions = Scene.create("Late"):addComponent("Actions", { rules = { rule("a") } })
        Game.sendEvent("a")
        actions.rules = { rule("b") }
        Game.sendEvent("a")
        Game.sendEvent("b")
        actions.enabled = false
        Game.sendEvent("b")
        same(Game.getVariable("keys"), 2)"#;
    Folder::luau(body).with("project.ron", PROJECT).passes();
}
