//! An action in words, for its row on the timeline.

use super::conditions::quoted;
use super::running::Run;
use crate::components::{Action, ActionTarget};
use crate::world::World;

fn target_in_words(world: &World, run: &Run, target: &ActionTarget) -> String {
    if let ActionTarget::Group { group } = target {
        return format!("the group {group}");
    }
    let found = world.targets(target, run.this, run.other).ok().and_then(|keys| world.get(*keys.first()?));
    match (found, &run.keepsake) {
        (Some(entity), _) => entity.name.to_string(),
        (None, Some(keepsake)) if *target == ActionTarget::This => keepsake.name.to_string(),
        (None, _) => "a missing entity".to_owned(),
    }
}

pub(super) fn describe(world: &World, run: &Run, action: &Action) -> String {
    let who = |target| target_in_words(world, run, target);
    let variable = |target, name: &str| match target {
        &ActionTarget::This => name.to_owned(),
        _ => format!("{name} of {}", who(target)),
    };
    let field = |target, component: &str, name: &str| match component {
        "" => format!("{}.{name}", who(target)),
        _ => format!("{}.{component}.{name}", who(target)),
    };
    match action {
        Action::SetVariable { target, variable: name, value } => {
            format!("set {} to {}", variable(target, name), quoted(value))
        }
        Action::AddToVariable { target, variable: name, amount } => {
            format!("add {amount} to {}", variable(target, name))
        }
        Action::SetField { target, component, field: name, value } => {
            format!("set {} to {}", field(target, component, name), quoted(value))
        }
        Action::TweenField { target, component, field: name, value, relative, seconds, .. } => {
            let way = if *relative { "by" } else { "to" };
            format!("tween {} {way} {} in {seconds} s", field(target, component, name), quoted(value))
        }
        Action::Activate { target } => format!("activate {}", who(target)),
        Action::Deactivate { target } => format!("deactivate {}", who(target)),
        Action::Destroy { target } => format!("destroy {}", who(target)),
        Action::Spawn { prefab, at } => format!("spawn {prefab} at {}", who(at)),
        Action::Teleport { target, to, .. } => format!("teleport {} to {}", who(target), who(to)),
        Action::GoTo { target, to, follow } => {
            format!("have {} {} {}", who(target), if *follow { "follow" } else { "go to" }, who(to))
        }
        Action::StopWalking { target } => format!("have {} stop walking", who(target)),
        Action::PlayClip { target, clip, .. } => format!("play {clip} on {}", who(target)),
        Action::SetParameter { target, parameter, value } => {
            format!("set the parameter {} to {}", variable(target, parameter), quoted(value))
        }
        Action::PlaySound { sound, .. } => format!("play {sound}"),
        Action::PlayParticles { target, count } => format!("emit {count} particles from {}", who(target)),
        Action::Wait { seconds } => format!("wait {seconds} s"),
        Action::SendEvent { event } => format!("send {event}"),
        Action::SendEventTo { target, event } => format!("send {event} to {}", who(target)),
        Action::CallMethod { target, method, .. } => format!("call {method} on {}", who(target)),
        Action::ChangeScene { scene } => format!("change to {scene}"),
        Action::ReloadScene => "reload the scene".to_owned(),
        Action::Pause => "pause".to_owned(),
        Action::Resume => "resume".to_owned(),
        Action::Quit => "quit".to_owned(),
        Action::SaveRecording => "save the recording".to_owned(),
        Action::Print { .. } => "print".to_owned(),
    }
}
