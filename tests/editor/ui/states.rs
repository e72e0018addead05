//! The States panel.

use super::{App, CTRL};
use crate::support::rig::Rig;
use crate::support::{Folder, assert_has, script};
use cuelight::play::log::{Explanation, SpanId};
use cuelight_runtime::assets::machine::StateMachine;
use cuelight_runtime::base::Source;
use cuelight_runtime::components::Animator;
use cuelight_runtime::trace::Event;
use eframe::egui::accesskit::Role;
use eframe::egui::{Key, PointerButton, vec2};

const PATH: &str = "clips/hero.machine.ron";
const SAMPLE: &str = include_str!("../../data/machines/version-1.machine.ron");

fn hero(components: &str) -> Folder {
    Folder::with_scene(&format!(
        r#"(id: "hero", name: "Hero", components: [Model(id: "m", source: "m.glb"), {components}])"#
    ))
    .with("m.glb", Rig::figure())
}

fn opened(folder: &Folder) -> App {
    let mut app = App::open(folder);
    app.click("States tab");
    app.select("Hero");
    app
}

fn saved(app: &mut App, folder: &Folder) -> StateMachine {
    app.settle();
    StateMachine::parse(&Source::new(PATH, folder.read(PATH))).unwrap()
}

#[test]
fn a_machine_is_built_in_the_graph_and_each_step_undoes() {
    let folder = hero("");
    let mut app = opened(&folder);
    app.click("New state machine");
    assert_has(&app.text(), PATH);
    let mut versions = vec![saved(&mut app, &folder)];
    let mut step = |app: &mut App| {
        versions.push(saved(app, &folder));
        versions.last().unwrap().clone()
    };
    app.choose("Add state", "run");
    step(&mut app);
    app.choose("Add parameter", "Number");
    step(&mut app);
    app.drag(app.rect(Role::Button, "New transition from idle").center(), app.rect(Role::Button, "State run").center());
    assert_eq!(step(&mut app).transitions[0].after, 1.0);
    app.choose("Add condition", "number");
    assert_eq!(step(&mut app).transitions[0].after, 0.0);

    app.click_at(app.rect(Role::ListItem, "Parameter number").left_center() + vec2(30.0, 0.0), PointerButton::Primary);
    app.fill("Parameter Name", "pace");
    assert_eq!(step(&mut app).transitions[0].only_if[0].parameter, "pace");
    app.click("State run");
    app.fill("State Name", "sprint");
    let before = step(&mut app);
    assert_eq!(before.transitions[0].title(), "idle → sprint");
    let from = app.rect(Role::Button, "State sprint").center();
    app.drag(from, from + vec2(40.0, 0.0));
    assert!(step(&mut app).states[1].x > before.states[1].x + 20.0);

    app.click_at(app.rect(Role::Button, "Transition idle → sprint").center(), PointerButton::Primary);
    app.fill("Condition 1 Value", "2");
    assert_eq!(step(&mut app).transitions[0].only_if[0].value.as_number(), Some(2.0));
    app.click("State sprint");
    app.key(Key::Delete);
    let last = step(&mut app);
    assert_eq!((last.states.len(), last.transitions.len()), (1, 0));
    assert_has(&app.text(), "Hero");

    for version in versions.iter().rev().skip(1) {
        app.chord(CTRL, Key::Z);
        assert_eq!(saved(&mut app, &folder), *version);
    }
    app.chord(CTRL, Key::Z);
    assert!(!folder.has(PATH) && !app.text().contains("Animator"));
}

#[test]
fn the_inspector_sets_an_entitys_own_parameters() {
    let folder = hero(&format!(r#"Animator(id: "a", machine: {PATH:?}, layers: [(name: "arms")])"#)).with(PATH, SAMPLE);
    let mut app = opened(&folder);
    app.fill("Parameter Speed", "2");
    assert_has(&app.text(), r#""speed": 2.0"#);
    assert_eq!(folder.read(PATH), SAMPLE);
}

#[test]
fn the_current_state_is_lit_in_play_and_at_the_playhead_and_why_not_is_answered() {
    let text = "function S:onUpdate()\nif Time.frame == 5 then self.entity:getComponent('Animator'):setParameter('armed', true) end end";
    let folder = hero(&format!(r#"Animator(id: "a", machine: {PATH:?}), Script(id: "s", source: "s.luau")"#))
        .with(PATH, SAMPLE)
        .with("s.luau", script(text));
    let mut app = opened(&folder);
    assert!(!app.shows(", current"));
    app.play_past(10);
    app.click("States tab");
    app.wait_for_text("State guard, current");

    let log = app.run().log();
    let event = log.events.iter().rposition(|event| matches!(event, Event::Note(_))).unwrap() as u32;
    let sentence = Explanation::of(log, SpanId { event, offset: 0 }, 0.0).unwrap().sentence();
    assert_has(&sentence, "Hero's state move → guard, since `armed` was true and `speed` was 0 (less than 0.5)");
    assert_has(&sentence, "because `armed` was set to true at s.luau:3, in Hero.onUpdate, frame 5");

    app.change(|work| work.session_mut().run_mut().unwrap().scrub_to(3));
    app.wait_for_text("State move, current");
    app.click("State guard");
    app.click("Why not guard?");
    app.wait_for_text("armed was false, and it needs true");
}

#[test]
fn a_trigger_is_fired_and_the_file_is_changed_in_a_running_game() {
    let folder = hero(&format!(r#"Animator(id: "a", machine: {PATH:?})"#)).with(PATH, SAMPLE);
    let mut app = opened(&folder);
    app.play_past(2);
    app.click("States tab");
    app.click("Fire greet");
    app.key(Key::F9);
    app.wait_for_text("State wave, current");

    app.click_at(app.rect(Role::Button, "Transition wave → move").center(), PointerButton::Primary);
    app.choose("Transition To", "guard");
    app.key(Key::F5);
    app.wait_until(|app| {
        let world = app.work().world();
        world.every::<Animator>().iter().any(|(_, animator)| animator.state == "guard")
    });
    app.key(Key::F8);
    app.wait_until(|app| app.work().is_editing());
    assert!(!app.shows("Keep ticked"));
}

#[test]
fn a_clip_file_is_tied_to_a_clip_of_the_model_and_takes_its_length() {
    let folder = hero(r#"Animator(id: "a")"#);
    let mut app = opened(&folder);
    app.click("Animation tab");
    app.click("New clip");
    app.choose("Clip Model clip", "run");
    app.settle();
    assert_has(&folder.read("clips/hero.clip.ron"), "length: 0.5,\n    model_clip: \"run\"");
}
