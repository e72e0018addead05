//! Actions and variables: games that have no script.

mod actions;
mod faults;
mod variables;
mod when;
mod why;

use crate::support::{Folder, Played};
use cuelight_runtime::glam::Vec3;

const PROJECT: &str = r#"Project(version: 1, actions: {"use": ["KeyE"]}, variables: [
    (name: "keys"), (name: "best", value: 99, saved: true), (name: "open", value: false), (name: "hero", value: "Ada")])"#;

/// Flies along X at 6 m/s, and reaches a collider at the origin in frame 12.
const PLAYER: &str = r#"(id: "player", name: "Player", groups: ["player"], position: (-2, 0, 0),
    components: [Collider(), RigidBody(gravity_scale: 0, velocity: (6, 0, 0))]),"#;

/// `SAY(text)` stands for an action that prints the text.
fn folder(entities: &str) -> Folder {
    let mut parts = entities.split("SAY(");
    let mut expanded = parts.next().unwrap().to_owned();
    for (text, rest) in parts.map(|part| part.split_once(')').unwrap()) {
        expanded += &format!("Print(text: {text:?}){rest}");
    }
    Folder::with_scene(&expanded).with("project.ron", PROJECT)
}

/// An entity with these rules, after its other components.
fn ruled(name: &str, components: &str, rules: &str) -> String {
    format!("(id: {name:?}, name: {name:?}, components: [{components} Actions(rules: [\n{rules}\n])]),\n")
}

/// An entity whose one rule does these actions at the start.
fn starting(name: &str, components: &str, actions: &str) -> String {
    ruled(name, components, &format!("(actions: [{actions}])"))
}

fn position(played: &Played, path: &str) -> Vec3 {
    let world = played.game.world();
    world.world_position(world.find_path(path).unwrap())
}
