//! The clip that is being edited, bound to the entities of the scene.

use crate::documents::scene::{Scene, animator_of};
use crate::project::Catalog;
use cuelight_runtime::assets::clip::{ClipFile, Curve, Form, Track};
use cuelight_runtime::base::{ComponentKey, EntityKey, Result};
use cuelight_runtime::components::Animator;
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::schema::{EntityRef, Id, Kind, Value};
use cuelight_runtime::systems::animation::{
    Binding, FieldPlace, OWN_ENTITY, Start, TransformField, Transforms, component_name, find_target, lost_target,
};
use cuelight_runtime::world::World;
use std::sync::Arc;

/// How many points a motion's path is drawn through, besides its keys.
const PATH_SAMPLES: u32 = 160;

pub struct OpenClip {
    /// The entity that has the Animator.
    pub owner: EntityKey,
    pub owner_id: Id,
    pub animator: Animator,
    pub file: Arc<ClipFile>,
    /// For each track, its entity if that is there.
    pub targets: Vec<Option<EntityKey>>,
    /// For each track, its field with the scene's own value, or why it does not play.
    pub bindings: Vec<Result<Binding>>,
    pub start: Start,
}

/// Whether a field is animated, for its key button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyState {
    Still,
    Animated,
    /// It has a key at the playhead.
    OnKey,
}

/// Where an entity goes in the course of a clip.
pub struct MotionPath {
    pub points: Vec<Vec3>,
    /// Where it is at each key that moves it.
    pub keys: Vec<Vec3>,
}

impl OpenClip {
    /// The scene must not be showing a pose.
    pub(super) fn bind(scene: &Scene, owner: EntityKey, file: Arc<ClipFile>, catalog: &Catalog) -> Option<Self> {
        let world = scene.world();
        let (_, animator) = animator_of(world, owner)?;
        let tracks = &file.clip.tracks;
        let targets: Vec<_> = tracks.iter().map(|track| find_target(world, owner, animator, &track.target)).collect();
        let bind = |(track, target): (&Track, &Option<EntityKey>)| -> Result<Binding> {
            let entity = target.ok_or_else(|| lost_target(world, owner, &track.target))?;
            let binding =
                Binding::find(world, entity, track, &|world, key, name| catalog.live_property(world, key, name))?;
            binding.check(track).map(|()| binding)
        };
        let bindings = tracks.iter().zip(&targets).map(bind).collect();
        Some(Self {
            owner,
            owner_id: world[owner].id.clone(),
            animator: animator.clone(),
            bindings,
            targets,
            start: Start::of(world, owner),
            file,
        })
    }

    /// The tracks that play, each with its index.
    pub fn bound(&self) -> impl Iterator<Item = (usize, &Binding)> {
        self.bindings.iter().enumerate().filter_map(|(index, binding)| Some((index, binding.as_ref().ok()?)))
    }

    /// A track's curve, unless its values are not blended. Text that looks like a colour is not.
    pub fn curve(&self, track: usize) -> Option<&Curve> {
        let is_held = self.bindings.get(track)?.as_ref().is_ok_and(|it| Form::of_kind(&it.kind).is_none());
        if is_held { None } else { self.file.curves[track].as_ref() }
    }

    /// The tracks of one field and of its parts.
    pub fn tracks_of<'a>(&'a self, field: &'a FieldPlace) -> impl Iterator<Item = (usize, &'a Binding)> {
        self.bound().filter(move |(_, binding)| {
            let place = &binding.place;
            (place.entity, place.component, &place.field) == (field.entity, field.component, &field.field)
        })
    }

    /// Whether an entity is one that the clip can have tracks for.
    pub fn covers(&self, world: &World, entity: EntityKey) -> bool {
        world.lineage(entity).any(|key| key == self.owner) || self.targets.contains(&Some(entity))
    }

    /// The field, if the editor makes keys for it. It makes none for a name, or for the Animator that plays the clip.
    pub fn keyable(
        &self,
        world: &World,
        entity: EntityKey,
        component: Option<usize>,
        field: &str,
    ) -> Option<FieldPlace> {
        let is_own_animator = entity == self.owner && component == animator_of(world, entity).map(|(index, _)| index);
        let component: Option<ComponentKey> = match component {
            Some(index) => Some(*world[entity].components().get(index)?),
            None if field == "name" => return None,
            None => None,
        };
        let is_keyable = self.covers(world, entity) && !is_own_animator && self.file.problem.is_none();
        is_keyable.then(|| FieldPlace { entity, component, field: field.to_owned(), part: Vec::new() })
    }

    pub fn key_state(&self, field: &FieldPlace, time: f64) -> KeyState {
        let mut state = KeyState::Still;
        for (index, _) in self.tracks_of(field) {
            let track = &self.file.clip.tracks[index];
            if track.keys.get(track.key_at(time)).is_some_and(|key| key.time == time) {
                return KeyState::OnKey;
            }
            state = KeyState::Animated;
        }
        state
    }

    /// A reference, as a scene holds one, to the entity that the clip means by a name.
    pub fn in_scene(&self, world: &World, name: &str) -> Option<EntityRef> {
        find_target(world, self.owner, &self.animator, name).map(|key| EntityRef::Address(world[key].id.clone()))
    }

    /// The value that a track gives its field at a time.
    pub fn sample(&self, world: &World, track: usize, time: f64) -> Option<Value> {
        self.bindings[track]
            .as_ref()
            .ok()?
            .sample(&self.file, track, time, &self.start, |name| self.in_scene(world, name))
    }

    /// The key that gives a field a value.
    pub(super) fn key_value(&self, place: &FieldPlace, is_relative: bool, value: Value) -> Value {
        let (Some(part), Some((form, numbers))) = (place.in_transform(), Form::split(&value)) else { return value };
        let numbers = if is_relative { self.start.relative(part, numbers) } else { numbers };
        form.join((numbers * 1e4).round() / 1e4, &Kind::Any)
    }

    /// An empty track for a field. `target` is what the clip calls its entity.
    pub fn new_track(&self, world: &World, place: &FieldPlace, target: String) -> Track {
        let name_of = move |key: ComponentKey| component_name(&world[key].data);
        let component = place.component.map_or("", name_of);
        let earlier = world[place.entity].components().iter().take_while(|&&key| Some(key) != place.component);
        Track {
            relative: target.is_empty() && place.in_transform().is_some(),
            target,
            component: component.to_owned(),
            nth: 1 + earlier.filter(|&&key| name_of(key) == component).count() as u32,
            field: [std::slice::from_ref(&place.field), &place.part].concat().join("."),
            keys: Vec::new(),
        }
    }

    /// What the clip should call an entity, and whether that name finds it already.
    pub(super) fn name_for(&self, world: &World, entity: EntityKey) -> (String, bool) {
        let finds = |name: &str| find_target(world, self.owner, &self.animator, name);
        let known = self.file.clip.targets().into_iter().chain(self.animator.targets.keys().cloned());
        let known: Vec<String> = known.filter(|name| name != OWN_ENTITY).collect();
        let mut names: Vec<&str> =
            world.lineage(entity).take_while(|&key| key != self.owner).map(|key| &*world[key].name).collect();
        names.reverse();
        let path = names.join("/");
        // A file holds such a name as an entity's id, which has no `#` and no empty part.
        let is_writable = entity == self.owner || !path.contains('#') && path.split('/').all(|name| !name.is_empty());
        let mut candidates = known.iter().chain(is_writable.then_some(&path));
        if let Some(name) = candidates.find(|name| finds(name) == Some(entity)) {
            return (name.clone(), true);
        }
        let stem = format!("{} ", world[entity].name.replace(['/', '#'], " ").trim());
        let mut names =
            (1u32..).map(|number| if number == 1 { stem.trim().to_owned() } else { format!("{stem}{number}") });
        (names.find(|name| finds(name).is_none() && !known.contains(name)).unwrap_or_default(), false)
    }

    /// The path of an entity, unless the clip leaves it in one place.
    pub fn motion_path(&self, world: &World, entity: EntityKey) -> Option<MotionPath> {
        let moves = |binding: &Binding| match binding.place.in_transform() {
            Some((field, _)) if binding.place.entity == entity => field == TransformField::Position,
            Some(_) => world.lineage(entity).any(|key| key == binding.place.entity),
            None => false,
        };
        let tracks: Vec<(usize, &Binding)> = self.bound().filter(|(_, binding)| moves(binding)).collect();
        let keys = tracks.iter().flat_map(|&(index, _)| &self.file.clip.tracks[index].keys);
        let mut key_times: Vec<f64> = keys.map(|key| key.time).take(PATH_SAMPLES as usize).collect();
        key_times.retain(|&time| time <= self.file.length);
        let mut times: Vec<f64> =
            (0..=PATH_SAMPLES).map(|step| self.file.length * f64::from(step) / f64::from(PATH_SAMPLES)).collect();
        times.extend(&key_times);
        times.sort_by(f64::total_cmp);
        let position_at = |&time: &f64| {
            let transforms = Transforms::at(world, &self.file, tracks.iter().copied(), time, &self.start);
            let matrix =
                world.lineage(entity).fold(Affine3A::IDENTITY, |below, key| transforms.matrix(world, key) * below);
            Vec3::from(matrix.translation)
        };
        if tracks.is_empty() {
            return None;
        }
        let points: Vec<Vec3> = times.iter().map(position_at).collect();
        let is_still = points.iter().all(|point| point.abs_diff_eq(points[0], 1e-4));
        (!is_still).then(|| MotionPath { points, keys: key_times.iter().map(position_at).collect() })
    }
}
