//! "Why not?" about a rule.

use super::*;
use crate::support::assert_has;

#[track_caller]
fn answers(entities: &str, question: &str, part: &str) {
    let out = folder(entities).cuelight(&format!("why game {question} --frames 60")).succeeds();
    assert_has(&out, part);
    assert_eq!(out.matches("\n- ").count(), 1, "one fault, one reason:\n{out}");
}

fn door(rule: &str) -> String {
    ruled("Door", "Collider(trigger: true),", &format!("({rule})")) + PLAYER
}

#[test]
fn a_condition_that_failed_is_given_with_its_frame_and_values() {
    let door = door(r#"when: TriggerEntered(), only_if: [(variable: "keys")]"#);
    for question in ["Door rule1", "Door onTriggerEnter"] {
        answers(&door, question, "Door's rule was entered by Player in frame 12, but `keys` was 0, and it needs 1.");
    }
}

#[test]
fn each_other_obstacle_has_its_answer() {
    let sender = starting("Bell", "", r#"SendEvent(event: "opne"), SendEventTo(target: This, event: "ring")"#);
    for (entities, part) in [
        (door(r#"when: TriggerEntered(group: "hero")"#), "but Player is not in the group `hero`"),
        (door("when: Timer(seconds: 0.3, repeats: true), once: true"), "it runs only once, and ran in frame 18"),
        (door("when: TriggerEntered(), once: true"), "Door's rule runs only once, and ran in frame 12"),
        (door("when: Timer(seconds: 3)"), "Its timer has 2.00 s to go"),
        (door("when: TriggerEntered()").replace("trigger: true", ""), "is no trigger, and Player bumped it"),
        (door("when: Collision()"), "Untick Trigger on it, or have the rule wait for Trigger entered instead"),
        (door("when: Timer()").replace("Actions(", "Actions(enabled: false, "), "The Actions on Door is disabled"),
        (door("when: Timer()") + &starting("Menu", "", "Pause"), "The scene is paused"),
        (door(r#"when: Event(event: "open")"#) + &sender, "`open` has never been sent, but `opne` has"),
        (door(r#"when: Event(event: "ring")"#) + &sender, "last sent in frame 1, and only to Bell"),
        (door(r#"when: VariableChanged(variable: "keys")"#), "`keys` did not change in this frame. It is 0"),
        (door(r#"when: InputPressed(input: "use")"#), "No input has reached the game"),
        (door("when: ClipEnded()"), "no Animator"),
        (door("when: Timer(), actions: [PlayParticles()]"), "Its action 1 failed in frame 60: Door has no Particles"),
    ] {
        answers(&entities, "Door rule", part);
    }
}

#[test]
fn rules_are_told_apart_by_number() {
    let door = door("when: Timer(seconds: 5)), (when: Timer()");
    let folder = folder(&door);
    assert_has(&folder.cuelight("why game Door rule2 --frames 60").succeeds(), "Door's rule 2 ran once, in frame 60.");
    folder.cuelight("why game Door rule3 --frames 1").fails_with(&["Door has no rule 3"]);
}
