//! The rules that an Animator and its clips must follow.

use super::validator::Findings;
use super::{Scripts, Validator};
use crate::assets::clip::{ClipFile, Track};
use crate::assets::machine::{Fault, Item, MachineFile, ParameterSource};
use crate::base::{Code, Error, ProjectPath, Result};
use crate::components::{Animator, ComponentType, Script};
use crate::schema::{EntityRef, Field, PathUse, Record, lookup};
use crate::systems::animation::{
    Binding, Clips, Layer, Motion, bone_faults, chain_of, find_parameter, find_target, lost_target, machines_of,
    part_at_fault,
};
use crate::world::{ComponentKey, Part, World};
use std::cell::Cell;

impl Validator {
    pub(super) fn check_animator(&self, found: &mut Findings, animator: &Animator, scripts: Scripts) {
        let clips = Clips::of(found.world, &self.assets, found.world[found.component].entity, animator);
        self.check_layers(found, animator, &clips);
        for (field, error) in bone_faults(&clips, animator) {
            found.warning(Part::Field(field), &error);
        }
        for file in &clips.files {
            let name = if file.clip.model_clip.is_empty() { &file.name } else { &file.clip.model_clip };
            if let Err(error) = clips.find(name) {
                let message = format!("in `model_clip` of {}, {error}", file.path());
                found.warning(Part::Field("clip_files"), &Error::coded(error.code(), message));
            }
            if let Ok(Some(first)) = clips.find(name)
                && file.problem.is_none()
                && first.file().is_none_or(|first| first.path() != file.path())
            {
                let path = file.path();
                let message = if file.clip.model_clip.is_empty() {
                    format!("two clips are called `{name}`, so {path} never plays; give it another name")
                } else {
                    format!("{path} never plays, since only one file can add to a model's clip `{name}`; merge them")
                };
                found.warning(Part::Field("clip_files"), &Error::coded(Code::UnknownClip, message));
            }
            self.check_clip(found, animator, file, scripts);
        }
    }

    fn check_layers(&self, found: &mut Findings, animator: &Animator, clips: &Clips) {
        for (index, layer) in Layer::all(animator).enumerate() {
            let wanted = if layer.machine.is_empty() { layer.clip } else { layer.state };
            if let Err(error) = Motion::find(clips, &self.assets, &layer, index == 0, wanted) {
                found.warning(part_at_fault(&error, index), &error);
            }
            if index > 0 && Layer::find(animator, layer.name).is_ok_and(|first| first != index) {
                let message = format!("layer {index} needs a name that no other layer has; give it one");
                found.warning(Part::Field("layers"), &Error::coded(Code::InvalidValue, message));
            }
        }
        let machines = machines_of(&self.assets, animator);
        for file in &machines {
            self.check_machine(found, file, clips);
        }
        for (name, value) in &animator.parameters {
            if let Err(error) = find_parameter(&machines, name).and_then(|it| it.map(|it| it.accept(value)).transpose())
            {
                found.warning(Part::Field("parameters"), &error);
            }
        }
    }

    /// What a machine needs of the entity that runs it.
    fn check_machine(&self, found: &mut Findings, file: &MachineFile, clips: &Clips) {
        let mut faults = Vec::new();
        for (index, state) in file.machine.states.iter().enumerate() {
            faults.extend(Motion::of_state(clips, state).err().map(|error| Fault { item: Item::State(index), error }));
        }
        for (index, parameter) in file.machine.parameters.iter().enumerate() {
            if parameter.source == ParameterSource::Variable
                && let Err(error) = self.check_known_variable(found.world, &parameter.name)
            {
                faults.push(Fault { item: Item::Parameter(index), error });
            }
        }
        for problem in file.warnings(&faults) {
            found.add(problem);
        }
    }

    fn check_clip(&self, found: &mut Findings, animator: &Animator, file: &ClipFile, scripts: Scripts) {
        for (index, track) in file.clip.tracks.iter().enumerate() {
            match bind(found, animator, track, scripts) {
                Ok(Some(binding)) => self.check_key_files(found, &binding, file, index),
                Ok(None) => {}
                Err(error) => found.add(file.track_problem(index, &error)),
            }
        }
        let world = found.world;
        let owner = world[found.component].entity;
        for (index, mut event) in file.clip.events.iter().cloned().enumerate() {
            event.map_references(&mut |reference| {
                let EntityRef::Address(name) = reference else { return None };
                let entity = find_target(world, owner, animator, name);
                if entity.is_none() {
                    found.add(file.event_error(index, &lost_target(world, owner, name)).into_warning());
                }
                Some(entity.map_or_else(|| reference.clone(), EntityRef::Live))
            });
            self.check_event_key(found, file, index, &event, scripts);
        }
    }

    /// A file that a key names must be in the game, as one that a scene names must.
    fn check_key_files(&self, found: &mut Findings, binding: &Binding, file: &ClipFile, track: usize) {
        for key in &file.clip.tracks[track].keys {
            binding.kind.visit_paths(&mut key.value.clone(), &mut |usage, path| {
                if matches!(usage, PathUse::Declared(_) | PathUse::Asset)
                    && !path.is_empty()
                    && let Some(error) = self.why_missing(path)
                {
                    found.add(file.track_error(track, &error));
                }
            });
        }
    }
}

/// The bones that a LookAt or a Reach turns must be there.
pub(super) fn check_chain(found: &mut Findings, bone: &str, length: usize) {
    if let Err(error) = chain_of(found.world, found.world[found.component].entity, bone, length) {
        found.warning(Part::Field("bone"), &error);
    }
}

/// `None` if the track is for a script that is not known yet, or has a problem of its own.
fn bind(found: &Findings, animator: &Animator, track: &Track, scripts: Scripts) -> Result<Option<Binding>> {
    let world = found.world;
    let owner = world[found.component].entity;
    let entity =
        find_target(world, owner, animator, &track.target).ok_or_else(|| lost_target(world, owner, &track.target))?;
    let is_unknown = Cell::new(false);
    let properties = |world: &World, key: ComponentKey, name: &str| {
        let script = Script::of(&world[key].data)?;
        let class = if script.native.is_empty() {
            ProjectPath::new(&script.source).ok().and_then(|it| scripts(&it))
        } else {
            None
        };
        is_unknown.set(class.as_ref().is_none_or(|class| class.failure.is_some() || class.unreadable.is_some()));
        let field = Field::find(&class?.properties, name).ok()?.clone();
        let stored = lookup(&script.properties, name).and_then(|value| field.coerce(value.clone()).ok());
        Some(Field { default: stored.unwrap_or_else(|| field.default.clone()), ..field })
    };
    match Binding::find(world, entity, track, &properties) {
        Err(_) if is_unknown.get() => Ok(None),
        Err(error) => Err(error),
        Ok(binding) => binding.check(track).map(|()| Some(binding)),
    }
}
