//! Actions and variables in the Inspector, on the timeline and in the debugger.

use super::*;
use crate::support::{MAIN, assert_has};

const LEVEL: &str = r#"
    (id: "player", name: "Player", groups: ["player"], position: (-2, 0, 0), components: [Collider(id: "c"), RigidBody(id: "b", gravity_scale: 0, velocity: (6, 0, 0))]),
    (id: "lamp", name: "Lamp", components: [Light(id: "l"), Script(id: "s", source: "lamp.luau")]),
    (id: "door", name: "Door", components: [Collider(id: "c", trigger: true)])"#;

fn level() -> Folder {
    Folder::with_scene(LEVEL).with("lamp.luau", "return { onDestroy = function() end }")
}

fn with_rules(rules: &str) -> Folder {
    let folder = level().with("project.ron", r#"Project(version: 1, variables: [(name: "keys")])"#);
    folder.replace(MAIN, "trigger: true)", &format!(r#"trigger: true), Actions(id: "a", rules: [{rules}])"#));
    folder
}

#[test]
fn a_rule_is_made_row_by_row_with_an_entity_dragged_in_and_each_edit_undoes() {
    let folder = level();
    let mut app = App::open(&folder);
    app.select("Door");
    app.choose("Add component", "Actions");
    let empty = app.text();
    let steps = app.steps();
    app.choose("Add rule", "Trigger entered");
    app.choose("Choose Rule 1 When Group", "player");
    app.click("Rule 1 Add condition");
    app.fill("Rule 1 Condition 1 Variable", "keys");
    app.fill("Rule 1 Condition 1 Value", "2");
    app.choose("Rule 1 Add action", "Tween field");
    app.drag(app.row("Lamp"), app.rect(Role::ComboBox, "Rule 1 Action 1 Target").center());
    app.choose("Rule 1 Action 1 Field", "Light › Intensity");
    app.fill("Rule 1 Action 1 Value", "5");
    app.choose("Rule 1 Add action", "Wait");
    app.choose("Rule 1 Action 2 menu", "Move up");
    app.click("Rule 1 Only once");
    let written = app.text().lines().map(str::trim).collect::<String>();
    let tween =
        r#"TweenField(target: Chosen(entity: Entity(["lamp"])), component: "Light", field: "intensity", value: 5.0)"#;
    let start = r#"when: TriggerEntered(group: "player"),only_if: [(variable: "keys", value: 2.0),],once: true,"#;
    assert_has(&written, &format!("{start}actions: [Wait(),{tween},]"));
    assert_eq!(app.steps() - steps, 12);
    for _ in 0..12 {
        app.chord(CTRL, Key::Z);
    }
    assert_eq!(app.text(), empty);
}

#[test]
fn a_variable_that_is_not_there_is_made_from_its_rule_and_edited_in_settings() {
    let folder = with_rules(r#"(actions: [AddToVariable(variable: "gold")])"#);
    let mut app = App::open(&folder);
    app.select("Door");
    app.wait_for_text("there is no variable gold");
    app.click("Make gold a game variable");
    assert!(!app.shows("there is no variable"));
    app.click("Settings tab");
    app.fill("Variable 2 Value", "7");
    app.click("Keep gold in the saved game");
    app.fill("Variable 2 Name", "keys");
    assert_has(&folder.read("project.ron"), r#"(name: "gold", value: 7.0, saved: true)"#);
}

#[test]
fn variables_show_live_and_an_edit_sets_their_rules_off() {
    let rules = r#"(when: TriggerEntered(), actions: [AddToVariable(variable: "keys", amount: 2)]),
        (when: VariableChanged(variable: "keys"), actions: [Print(text: "keys {keys}")])"#;
    let folder = with_rules(rules);
    let mut app = App::open(&folder);
    app.play_past(20);
    app.select("Game variables");
    assert_eq!(app.value("Variables Keys"), "2");
    app.fill("Variables Keys", "5");
    app.click("Step one frame");
    assert_eq!(app.console_lines(), ["keys 2", "keys 5"]);
}

#[test]
fn a_breakpoint_stops_at_a_rule_and_steps_through_its_actions() {
    let rules = r#"(), (when: TriggerEntered(), actions: [Wait(seconds: 0.1), Destroy(target: Named(name: "Lamp"))])"#;
    let folder = with_rules(rules);
    let mut app = App::open(&folder);
    app.menu("Run", "Repeatable play");
    app.click("Breakpoints tab");
    app.choose("Any entity", "Door");
    app.choose("Any callback", "Rule 2");
    app.click("Add breakpoint");
    app.key(Key::F5);
    app.wait_for_text("Held before Door's rule 2");
    assert_eq!(app.run().frame(), 12);
    for place in ["action 1 of Door's rule 2", "Door's rule 2", "action 2 of Door's rule 2"] {
        app.click("Step one callback");
        app.wait_for_text(&format!("Held before {place}"));
    }
    assert!(app.run().frame() == 18 && app.paths().contains(&"Lamp".to_owned()));
}

#[test]
fn why_not_offers_an_entitys_rule_and_answers_for_it() {
    let folder = with_rules(r#"(when: TriggerEntered(), only_if: [(variable: "keys")])"#);
    let mut app = App::open(&folder);
    app.play_past(20);
    app.select("Door");
    app.click("Timeline tab");
    app.click("Why not?");
    app.wait_for_text("Door's rule was entered by Player in frame 12, but keys was 0, and it needs 1.");
}
