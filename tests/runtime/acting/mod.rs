//! Characters that act: libraries, one-shots, layers, blends, root motion, aimed bones and state machines.

mod bones;
mod clips;
mod machines;
mod root_motion;

use crate::support::Folder;
use crate::support::rig::Rig;

const MACHINE: &str = include_str!("../../data/machines/version-1.machine.ron");

/// Runs Luau with `e`, an entity with the figure, and `a`, its Animator with these fields. `bone` gives a transform.
fn figure(animator: &str, body: &str) -> Folder {
    let setup = format!(
        "local e = Scene.create('E') e:addComponent('Model', {{ source = 'm.glb' }}) \
         local a = e:addComponent('Animator', {{ {animator} }}) \
         local function bone(name) return e:findByName(name).transform end local leg, hand = bone('Leg'), bone('Hand') "
    );
    Folder::luau(&format!("{setup}{body}")).with("m.glb", Rig::figure()).with("a.machine.ron", MACHINE)
}

/// A scene of one entity, E, with the figure and these other components.
fn scene_with(components: &str) -> Folder {
    Folder::with_scene(&format!(r#"(name: "E", components: [Model(source: "m.glb"), {components}]), (name: "Other")"#))
        .with("m.glb", Rig::figure())
        .with("a.machine.ron", MACHINE)
}

fn machine(parts: &str) -> String {
    format!("StateMachine(version: 1,\n{parts})")
}
