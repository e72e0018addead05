//! What the Scene view draws, brought up to date once for each change of the world.

use super::{is_under, overlay};
use crate::stage::next_serial;
use crate::workspace::Workspace;
use cuelight_runtime::animation::{entities_of, model_of};
use cuelight_runtime::art::Art;
use cuelight_runtime::art::model::NodePose;
use cuelight_runtime::art::shape::bounds_of;
use cuelight_runtime::components::{Animator, Component, Particles};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::particles::Emission;
use cuelight_runtime::render::{DrawList, Gatherer, Staging};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{Bookmark, ComponentKey, EntityKey, World};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Contents {
    made_from: ([u64; 2], Option<f64>, FxHashSet<Id>),
    pub revision: u64,
    pub list: DrawList,
    /// Those that are shown as icons.
    pub marked: FxHashSet<EntityKey>,
    /// Each with whether it is drawn too.
    pub solid: FxHashMap<EntityKey, bool>,
    gatherer: Gatherer,
    read: Bookmark,
    posed: FxHashSet<EntityKey>,
    emissions: FxHashMap<ComponentKey, Emission>,
}

/// The world with some entities hidden, and with the poses of a preview, which the document never gets.
struct Posed<'a> {
    world: &'a World,
    hidden: &'a FxHashSet<Id>,
    poses: FxHashMap<EntityKey, NodePose>,
    emissions: &'a FxHashMap<ComponentKey, Emission>,
}

impl Staging for Posed<'_> {
    fn matrix(&self, key: EntityKey) -> Affine3A {
        let Some(parent) = self.world.parent(key).filter(|_| !self.poses.is_empty()) else {
            return self.world.matrix(key);
        };
        self.matrix(parent) * self.poses.get(&key).map_or_else(|| self.world.transform(key).matrix(), NodePose::matrix)
    }

    fn shows(&self, key: EntityKey) -> bool {
        !is_under(self.world, key, self.hidden)
    }

    fn is_restless(&self, key: EntityKey) -> bool {
        !self.poses.is_empty() && self.world.lineage(key).any(|key| self.poses.contains_key(&key))
    }

    fn emission(&self, key: ComponentKey) -> Option<&Emission> {
        self.emissions.get(&key)
    }

    fn weights(&self, key: EntityKey) -> Option<Vec<f32>> {
        Some(self.poses.get(&key)?.weights.clone())
    }
}

/// With no `preview`, only Animators whose time has been set give a pose.
fn poses(world: &World, art: &Art, preview: Option<f64>) -> FxHashMap<EntityKey, NodePose> {
    let mut poses = FxHashMap::default();
    for (key, animator) in world.every::<Animator>().into_iter().filter(|(_, it)| preview.is_some() || it.time > 0.0) {
        let (owner, mut animator) = (world[key].entity, Animator { playing: true, looping: true, ..animator.clone() });
        let Some(model) = model_of(world, art, owner) else { continue };
        model.clip(&animator.clip).zip(preview).into_iter().for_each(|(clip, seconds)| animator.advance(clip, seconds));
        poses.extend(
            entities_of(world, owner, &model)
                .into_iter()
                .zip(animator.sample(&model))
                .filter_map(|(it, pose)| it.zip(pose)),
        );
    }
    poses
}

/// The corners of a box around entities and all that is under them.
pub(super) fn bounds(work: &Workspace, tops: &[EntityKey], with_colliders: bool) -> Option<[Vec3; 2]> {
    let world = &work.stage().world;
    let points = |key: EntityKey| {
        let (matrix, shapes) = (world.matrix(key), work.art.shapes_of(world, key));
        let mut points: Vec<Vec3> = shapes
            .iter()
            .map(|it| it.box_under(&matrix))
            .flat_map(|(centre, reach)| [centre - reach, centre + reach])
            .collect();
        for (lines, matrix, _) in
            with_colliders.then(|| overlay::collider_shapes(world, &work.art, key)).into_iter().flatten()
        {
            points.extend(lines.into_iter().flatten().map(|point| matrix.transform_point3(point)));
        }
        if points.is_empty() { vec![matrix.translation.into()] } else { points }
    };
    bounds_of(tops.iter().flat_map(|&top| world.subtree(top)).flat_map(points))
}

impl Contents {
    /// `preview` is how many seconds the preview has been playing.
    pub fn refresh(&mut self, work: &Workspace, preview: Option<f64>) {
        let (stage, hidden) = (work.stage(), &work.document().hidden);
        let revisions = [stage.revision(), work.art.revision()];
        if (revisions, preview, hidden) == (self.made_from.0, self.made_from.1, &self.made_from.2) {
            return;
        }
        let world = &stage.world;
        let mut emissions = FxHashMap::default();
        for (key, fields) in preview.iter().flat_map(|_| world.every::<Particles>()) {
            // A single burst is shown again and again.
            let mut emission = self
                .emissions
                .remove(&key)
                .filter(|it| !it.is_done(fields))
                .unwrap_or_else(|| Emission::new(world[world[key].entity].serial));
            let elapsed = preview.zip(self.made_from.1).map_or(0.0, |(now, then)| now - then);
            emission.advance(&Particles { emitting: true, ..fields.clone() }, world.matrix(world[key].entity), elapsed);
            emissions.insert(key, emission);
        }
        let staging = Posed {
            world,
            hidden,
            emissions: &emissions,
            poses: if work.mirror().is_none() { poses(world, &work.art, preview) } else { FxHashMap::default() },
        };
        let posed = staging.poses.keys().copied().collect();
        if *hidden != self.made_from.2 || posed != self.posed {
            (self.gatherer, self.read) = Default::default();
        }
        (self.made_from, self.posed, self.revision) = ((revisions, preview, hidden.clone()), posed, next_serial());
        self.list = self.gatherer.gather(world, &work.art, &staging);
        self.list.light_if_dark();
        match world.changes_since(&mut self.read) {
            Some(changed) => changed.iter().for_each(|&key| self.classify(&staging, key)),
            None => {
                (self.marked, self.solid) = Default::default();
                world.all().for_each(|key| self.classify(&staging, key));
            }
        }
        self.emissions = emissions;
    }

    fn classify(&mut self, staging: &Posed, key: EntityKey) {
        use Component::*;
        let world = staging.world;
        let shown = world.get(key).filter(|entity| entity.in_play() && staging.shows(key));
        let has = |test: fn(&Component) -> bool| {
            shown.is_some_and(|it| it.components().iter().any(|&it| test(&world[it].data)))
        };
        let is_marked = has(|it| matches!(it, Camera(_) | Light(_)))
            || has(|it| matches!(it, AudioSource(_) | Particles(_))) && !has(|it| matches!(it, Model(_) | Mesh(_)));
        _ = if is_marked { self.marked.insert(key) } else { self.marked.remove(&key) };
        _ = match shown.is_some_and(|entity| entity.is_physical()) {
            true => self.solid.insert(key, Art::form_of(world, key).is_some()),
            false => self.solid.remove(&key),
        };
    }
}
