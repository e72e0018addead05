//! The rules that an Animator and its clips must follow.

use super::validator::Findings;
use super::{Scripts, Validator};
use crate::assets::clip::{ClipFile, Track};
use crate::base::{Code, Error, ProjectPath, Result};
use crate::components::{Animator, ComponentType, Script};
use crate::schema::{EntityRef, Field, PathUse, Record, lookup};
use crate::systems::animation::{Binding, Clips, find_target, lost_target, part_at_fault};
use crate::world::{ComponentKey, Part, World};
use std::cell::Cell;

impl Validator {
    pub(super) fn check_animator(&self, found: &mut Findings, animator: &Animator, scripts: Scripts) {
        let clips = Clips::of(found.world, &self.assets, found.world[found.component].entity, animator);
        if let Err(error) = clips.find(&animator.clip) {
            found.warning(part_at_fault(&error), &error);
        }
        for file in &clips.files {
            if let Ok(Some(first)) = clips.find(&file.name)
                && file.problem.is_none()
                && first.file().is_none_or(|first| first.path() != file.path())
            {
                let message = format!(
                    "two clips are called `{}`, so {} never plays; give it another name",
                    file.name,
                    file.path()
                );
                found.warning(Part::Field("clip_files"), &Error::coded(Code::UnknownClip, message));
            }
            self.check_clip(found, animator, file, scripts);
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
