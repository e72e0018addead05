//! The scene's side of animation: giving entities clips, keeping their tracks, and showing a clip's pose.

use super::{Scene, SceneDocument};
use crate::base::FieldEdit;
use crate::documents::Action;
use crate::project::Catalog;
use cuelight_runtime::assets::machine::{State, StateMachine};
use cuelight_runtime::base::{ComponentKey, EntityKey, ProjectPath, Result};
use cuelight_runtime::components::{Animator, Component, ComponentType, EntityProps};
use cuelight_runtime::schema::{EntityRef, FieldType, Id, Record, Value, store};
use cuelight_runtime::systems::animation::{Clips, FieldPlace, find_target};
use cuelight_runtime::world::World;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a clip's pose has covered in the scene's world.
#[derive(Default)]
pub(super) struct Covered {
    props: FxHashMap<EntityKey, EntityProps>,
    components: FxHashMap<ComponentKey, Component>,
}

/// An entity's first Animator, and its index among the components.
pub fn animator_of(world: &World, entity: EntityKey) -> Option<(usize, &Animator)> {
    let mut components = world[entity].components().iter().enumerate();
    components.find_map(|(index, &key)| Some((index, Animator::of(&world[key].data)?)))
}

/// An entity that an Animator's clips mean by a name.
struct Target {
    animator: Id,
    name: String,
    entity: Id,
}

impl Scene {
    /// The targets of the Animators at or above some entities.
    fn targets_above(&self, ids: &[Id]) -> Vec<Target> {
        let world = self.world();
        let mut seen = FxHashSet::default();
        let mut targets = Vec::new();
        for owner in ids.iter().filter_map(|id| world.by_id(id)).flat_map(|key| world.lineage(key)) {
            let Some((_, animator)) = animator_of(world, owner) else { continue };
            if !seen.insert(owner) {
                continue;
            }
            let files = Clips::of(world, self.assets(), owner, animator).files;
            for name in files.iter().flat_map(|file| file.clip.targets()) {
                if let Some(entity) = find_target(world, owner, animator, &name) {
                    targets.push(Target { animator: world[owner].id.clone(), name, entity: world[entity].id.clone() });
                }
            }
        }
        targets
    }

    pub(super) fn lift_pose(&mut self) {
        let Covered { props, components } = std::mem::take(&mut self.preview.covered);
        if props.is_empty() && components.is_empty() {
            return;
        }
        for (key, props) in props {
            self.preview.shown.set_props(key, &props);
        }
        for (key, data) in components {
            self.preview.shown.world.change(key, |component| component.data = data);
        }
        self.preview.shown.finish_changes();
    }
}

impl SceneDocument {
    /// Shows other values in the scene's world. The document does not have them, and any edit of it takes them away.
    pub fn show_pose(&mut self, values: Vec<(FieldPlace, Value)>, catalog: &Catalog) {
        let preview = &mut self.content.preview;
        for (place, value) in values {
            let world = &preview.shown.world;
            let Ok(field) = place.describe(world, &|world, key, name| catalog.live_property(world, key, name)) else {
                continue;
            };
            let Some(whole) = place.replace_in(field.default, value) else { continue };
            if let Some(key) = place.component {
                let is_property = place.is_property(world);
                preview.covered.components.entry(key).or_insert_with(|| world[key].data.clone());
                preview.shown.world.change(key, |component| match &mut component.data {
                    Component::Script(script) if is_property => {
                        _ = store(&mut script.properties, &place.field, Some(whole))
                    }
                    other => other.record_mut().put(&place.field, whole),
                });
            } else if place.field != "name" {
                let mut props = world.props(place.entity);
                preview.covered.props.entry(place.entity).or_insert_with(|| props.clone());
                props.put(&place.field, whole);
                preview.shown.set_props(place.entity, &props);
            }
        }
        preview.shown.finish_changes();
    }

    pub fn hide_pose(&mut self) {
        self.content.lift_pose();
    }

    /// Gives an entity's Animator one more clip file. An entity without an Animator gets one.
    pub fn add_clip(&mut self, id: &Id, path: &ProjectPath) -> Result {
        let Some((index, animator)) = animator_of(self.world(), self.key_of(id)?) else {
            let animator = Animator { clip_files: vec![path.clone().into()], ..Animator::default() };
            return self.add_component(std::slice::from_ref(id), &Component::Animator(Box::new(animator)));
        };
        let mut files = animator.clip_files.clone();
        if !files.iter().any(|file| *path == file.as_str()) {
            files.push(path.clone().into());
        }
        self.set_fields(
            "Add clip",
            &[FieldEdit::new(id, Some(index), "clip_files", files.to_value())],
            &Catalog::default(),
        )
    }

    /// Gives an entity's Animator a state machine. An entity without an Animator gets one.
    pub fn set_machine(&mut self, id: &Id, path: &ProjectPath) -> Result {
        let Some((index, _)) = animator_of(self.world(), self.key_of(id)?) else {
            let animator = Animator { machine: path.clone().into(), ..Animator::default() };
            return self.add_component(std::slice::from_ref(id), &Component::Animator(Box::new(animator)));
        };
        let edit = FieldEdit::new(id, Some(index), "machine", Value::Text(path.to_string()));
        self.set_fields("Set state machine", &[edit], &Catalog::default())
    }

    /// A state machine that does what an entity's Animator does without one.
    pub fn first_machine(&self, entity: EntityKey) -> StateMachine {
        let animator = animator_of(self.world(), entity).map(|(_, animator)| animator.clone()).unwrap_or_default();
        let clips = Clips::of(self.world(), self.assets(), entity, &animator);
        let idle = clips.names().into_iter().find(|name| name.eq_ignore_ascii_case("idle"));
        let wanted = idle.filter(|_| animator.clip.is_empty()).unwrap_or(animator.clip);
        let clip = clips.find(&wanted).ok().flatten().map(|clip| clip.name().to_owned()).unwrap_or_default();
        let name = if clip.is_empty() { "idle".to_owned() } else { clip.clone() };
        let state = State { name, clip, looping: animator.looping, ..State::default() };
        StateMachine { states: vec![state], ..StateMachine::default() }
    }

    pub fn set_starting_clip(&mut self, owner: &Id, name: String) -> Result {
        let (index, _) = animator_of(self.world(), self.key_of(owner)?).ok_or("the Animator has gone")?;
        self.set_fields(
            "Rename clip",
            &[FieldEdit::new(owner, Some(index), "clip", Value::Text(name))],
            &Catalog::default(),
        )
    }

    /// Makes an Animator's clips mean an entity by a name.
    pub fn set_clip_target(&mut self, action: Action, owner: &Id, name: &str, entity: &Id) -> Result {
        let (index, animator) = animator_of(self.world(), self.key_of(owner)?).ok_or("the Animator has gone")?;
        let mut targets = animator.targets.clone();
        targets.insert(name.to_owned(), Some(EntityRef::Address(entity.clone())));
        self.set_fields(
            action,
            &[FieldEdit::new(owner, Some(index), "targets", targets.to_value())],
            &Catalog::default(),
        )
    }

    /// Makes an edit that renames or moves entities, at or into `places`. In the same step, each Animator whose clips
    /// would then miss an entity is told which one they mean. The clips' files stay as they are, since others share them.
    pub(super) fn keeping_tracks(&mut self, places: &[Id], edit: impl FnOnce(&mut Self) -> Result) -> Result {
        let targets = self.targets_above(places);
        edit(self)?;
        for target in targets {
            let world = self.world();
            if let Some(owner) = world.by_id(&target.animator)
                && let Some((_, animator)) = animator_of(world, owner)
                && let Some(entity) = world.by_id(&target.entity)
                && find_target(world, owner, animator, &target.name) != Some(entity)
            {
                self.set_clip_target(
                    Action::continuing("Keep tracks"),
                    &target.animator,
                    &target.name,
                    &target.entity,
                )?;
            }
        }
        Ok(())
    }
}
