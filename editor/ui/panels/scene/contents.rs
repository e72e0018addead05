//! What the Scene view draws, brought up to date once for each change of the world.

use super::isolation::Isolation;
use super::{Projector, is_within, overlay};
use crate::base::next_serial;
use crate::workspace::Workspace;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::assets::clip::{ClipFile, Track};
use cuelight_runtime::assets::model::NodePose;
use cuelight_runtime::assets::shape::bounds_of;
use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::components::{Animator, Component, ModelPart, Particles};
use cuelight_runtime::draw::{DrawList, Gatherer, Presentation};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::schema::Id;
use cuelight_runtime::systems::animation::{
    Binding, Clips, Layer, ModelPose, Motion, Playhead, Start, Transforms, find_parameter, find_target, machines_of,
    parameter_value,
};
use cuelight_runtime::systems::particles::{Emission, Emitters};
use cuelight_runtime::world::{Bookmark, ComponentKey, EntityKey, World};
use eframe::egui::Pos2;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Contents {
    /// Changes whenever `list` does.
    pub revision: u64,
    pub list: DrawList,
    /// The entities that are shown as icons, such as cameras and lights.
    pub with_icons: FxHashSet<EntityKey>,
    /// The entities that draw nothing and have no such icon.
    pub empties: FxHashSet<EntityKey>,
    /// The entities that take part in physics, each with whether it has a mesh.
    pub physical: FxHashMap<EntityKey, bool>,
    /// The entities that have a NavMesh, a NavObstacle or a NavLink.
    pub navigational: FxHashSet<EntityKey>,
    pub isolation: Isolation,
    inputs: Inputs,
    gatherer: Gatherer,
    /// How far the world's journal of changes has been read.
    bookmark: Bookmark,
    posed: FxHashSet<EntityKey>,
    emissions: FxHashMap<ComponentKey, Emission>,
}

/// What the contents were last made from.
#[derive(Default)]
struct Inputs {
    /// The revisions of the world and of the assets.
    revisions: [u64; 2],
    preview_time: Option<f64>,
    /// The Animation panel's playhead, while it previews.
    clip_time: Option<f64>,
    hidden: FxHashSet<Id>,
}

/// The world as the view shows it: with some entities hidden, and with a preview's poses and particles, which never
/// reach the document.
struct Posed<'a> {
    world: &'a World,
    hidden: &'a FxHashSet<Id>,
    poses: FxHashMap<EntityKey, NodePose>,
    emissions: &'a FxHashMap<ComponentKey, Emission>,
    /// The particles of a running game.
    emitters: &'a Emitters,
}

/// Whether a component shows in the world.
pub(super) fn draws(component: &Component) -> bool {
    use Component::{Block, Label3D, Line, Mesh, Model, ModelPart, Particles, Sprite, Trail};
    matches!(
        component,
        Mesh(_) | Block(_) | Model(_) | ModelPart(_) | Sprite(_) | Label3D(_) | Line(_) | Particles(_) | Trail(_)
    )
}

impl Presentation for Posed<'_> {
    fn matrix(&self, key: EntityKey) -> Affine3A {
        if !self.poses.is_empty()
            && let Some(parent) = self.world.parent(key)
        {
            let posed =
                |pose: &NodePose| Affine3A::from_quat(self.world.turn_of(key).unwrap_or_default()) * pose.matrix();
            let local = self.poses.get(&key).map_or_else(|| self.world.transform(key).matrix(), posed);
            return self.matrix(parent) * local;
        }
        self.world.matrix(key)
    }

    fn shows(&self, key: EntityKey) -> bool {
        !is_within(self.world, key, self.hidden)
    }

    fn is_dynamic(&self, key: EntityKey) -> bool {
        !self.poses.is_empty() && self.world.lineage(key).any(|key| self.poses.contains_key(&key))
    }

    fn emission(&self, key: ComponentKey) -> Option<&Emission> {
        self.emissions.get(&key).or_else(|| self.emitters.emission(key))
    }

    fn weights(&self, key: EntityKey) -> Option<Vec<f32>> {
        Some(self.poses.get(&key)?.weights.clone())
    }
}

/// The poses that Animators give to their models' parts. Outside a preview, only those whose time is set give any.
/// `previewed` is the entity whose clip the Animation panel has posed in the world itself.
fn animated_poses(
    world: &World,
    assets: &Assets,
    preview_time: Option<f64>,
    previewed: Option<EntityKey>,
) -> FxHashMap<EntityKey, NodePose> {
    let mut poses = FxHashMap::default();
    let gives_pose = |animator: &Animator| preview_time.is_some() || animator.time > 0.0;
    for (key, animator) in world.every::<Animator>().into_iter().filter(|(_, animator)| gives_pose(animator)) {
        let owner = world[key].entity;
        let layer = Layer::of(animator, 0);
        let clips = Clips::of(world, assets, owner, animator);
        let Ok(Some(motion)) = Motion::find(&clips, assets, &layer, true, layer.wanted()) else { continue };
        let machines = machines_of(assets, animator);
        let number = |name: &str| parameter_value(animator, find_parameter(&machines, name).ok()??).as_number();
        let weights = motion.weights(|name| number(name).unwrap_or(0.0));
        let mut playhead = Playhead { playing: true, looping: true, ..layer.playhead };
        if let Some(seconds) = preview_time {
            playhead.advance(motion.length(), seconds * motion.rate(&weights));
        }
        if let Some(pose) = ModelPose::of_motion(&motion, &weights, playhead.time) {
            poses.extend(pose.entities(world, owner).map(|(part, pose)| (part, pose.clone())));
        }
        if let [only] = &motion.members[..]
            && let Some(file) = only.clip.file()
            && preview_time.is_some()
            && Some(owner) != previewed
        {
            poses.extend(keyed_poses(world, owner, animator, file, playhead.time));
        }
    }
    poses
}

/// The model's pose at the Animation panel's playhead, if the file that is previewed there adds to a clip of the model.
fn model_clip_poses(work: &Workspace) -> Option<Vec<(EntityKey, NodePose)>> {
    let open =
        work.clips().open().filter(|open| work.clips().is_previewing() && !open.file.clip.model_clip.is_empty())?;
    let clips = Clips::of(work.world(), work.assets(), open.owner, &open.animator);
    let pose = ModelPose::of(&clips.find(&open.file.clip.model_clip).ok()??, work.clips().time())?;
    let parts = pose.entities(work.world(), open.owner).filter(|(part, _)| !open.targets.contains(&Some(*part)));
    Some(parts.map(|(part, pose)| (part, pose.clone())).collect())
}

/// Where a clip's file puts the entities that it moves.
fn keyed_poses(
    world: &World,
    owner: EntityKey,
    animator: &Animator,
    file: &ClipFile,
    time: f64,
) -> Vec<(EntityKey, NodePose)> {
    let bind = |(index, track): (usize, &Track)| {
        let entity = find_target(world, owner, animator, &track.target)?;
        Some((index, Binding::find(world, entity, track, &|_, _, _| None).ok()?))
    };
    let own_fields = file.clip.tracks.iter().enumerate().filter(|(_, track)| track.component.is_empty());
    let bindings: Vec<(usize, Binding)> = own_fields.filter_map(bind).collect();
    let tracks = bindings.iter().map(|(index, binding)| (*index, binding));
    let pose = |(entity, [position, angles, scale]): (EntityKey, [Vec3; 3])| {
        let parts = world.components_of::<ModelPart>(entity);
        let weights = parts.flat_map(|(_, part)| &part.weights).map(|&weight| weight as f32).collect();
        (entity, NodePose { position, rotation: euler_to_quat(angles), scale, weights })
    };
    Transforms::at(world, file, tracks, time, &Start::of(world, owner)).0.into_iter().map(pose).collect()
}

/// The least and the greatest corner of a box around some entities and all their descendants.
pub(super) fn bounds(work: &Workspace, roots: &[EntityKey], with_colliders: bool) -> Option<[Vec3; 2]> {
    bounds_in(work, roots, Affine3A::IDENTITY, with_colliders)
}

/// [`bounds`] in another space. `to_space` takes points of the world into it.
pub(super) fn bounds_in(
    work: &Workspace,
    roots: &[EntityKey],
    to_space: Affine3A,
    with_colliders: bool,
) -> Option<[Vec3; 2]> {
    let world = work.world();
    let extreme_points = |key: EntityKey| {
        let matrix = to_space * world.matrix(key);
        let mut points = Vec::new();
        for shape in world.shapes_of(work.assets(), key) {
            let (centre, half_size) = shape.box_under(&matrix);
            points.extend([centre - half_size, centre + half_size]);
        }
        if with_colliders {
            for wireframe in overlay::collider_wireframes(world, work.assets(), key) {
                let matrix = to_space * wireframe.matrix;
                points.extend(wireframe.lines.iter().flatten().map(|&point| matrix.transform_point3(point)));
            }
        }
        points
    };
    // An origin counts only where there is nothing else to go by.
    let origins = |root| world.subtree(root).map(|key| to_space.transform_point3(world.world_position(key)));
    let of_root = |&root| bounds_of(world.subtree(root).flat_map(extreme_points)).or_else(|| bounds_of(origins(root)));
    bounds_of(roots.iter().filter_map(of_root).flatten())
}

impl Contents {
    pub fn toggle_isolation(&mut self, work: &Workspace, preview_time: Option<f64>) {
        self.refresh(work, preview_time);
        self.isolation.toggle(work);
        self.inputs.revisions = Default::default();
    }

    /// The point under the pointer on a mesh that `may_hit` allows, or else on the ground if that is near enough.
    pub fn surface_at(
        &self,
        projector: &Projector,
        pointer: Pos2,
        may_hit: impl Fn(EntityKey) -> bool,
    ) -> Option<Vec3> {
        let (origin, direction) = projector.ray(pointer);
        if let Some((_, distance)) = self.list.pick(origin, direction, may_hit) {
            return Some(origin + direction * distance);
        }
        let to_ground = -origin.y / direction.y;
        (0.0..origin.length() * 5.0 + 100.0).contains(&to_ground).then_some(origin + direction * to_ground)
    }

    /// `preview_time` is how many seconds the preview has been playing, if it is.
    pub fn refresh(&mut self, work: &Workspace, preview_time: Option<f64>) {
        let world = work.world();
        let hidden = work.scene().hidden();
        let revisions = [work.shown().revision(), work.assets().revision()];
        let is_hidden_same = *hidden == self.inputs.hidden;
        let render = &work.project().settings.render;
        if self.list.render != *render {
            self.list.render = render.clone();
            self.revision = next_serial();
        }
        let clip_time = work.clips().is_previewing().then(|| work.clips().time());
        let is_same_time = (preview_time, clip_time) == (self.inputs.preview_time, self.inputs.clip_time);
        if revisions == self.inputs.revisions && is_same_time && is_hidden_same {
            return;
        }
        let emissions = preview_time.map(|time| self.advance_emissions(world, time)).unwrap_or_default();
        // In a run, the world's own transforms are already animated.
        let poses = if work.mirror().is_none() {
            let previewed =
                if work.clips().is_previewing() { work.clips().open().map(|open| open.owner) } else { None };
            let mut poses = animated_poses(world, work.assets(), preview_time, previewed);
            poses.extend(model_clip_poses(work).unwrap_or_default());
            poses
        } else {
            FxHashMap::default()
        };
        let presentation = Posed { world, hidden, poses, emissions: &emissions, emitters: &work.shown().emitters };
        let posed = presentation.poses.keys().copied().collect();
        if !is_hidden_same || posed != self.posed {
            // The world's journal does not record these changes, so everything is gathered again.
            self.gatherer = Gatherer::default();
            self.bookmark = Bookmark::default();
        }
        self.inputs = Inputs { revisions, preview_time, clip_time, hidden: hidden.clone() };
        self.posed = posed;
        self.revision = next_serial();
        self.list = self.gatherer.gather(world, work.assets(), &presentation);
        self.list.render = render.clone();
        self.list.time = preview_time.unwrap_or(work.shown().time);
        self.list.add_sun_if_unlit();
        let changed = world.changes_since(&mut self.bookmark);
        self.isolation.follow(work, changed);
        if self.isolation.is_on() {
            self.list.keep_meshes_of(|key| self.isolation.shows(key));
        }
        if let Some(changed) = changed {
            for &key in changed.iter() {
                self.classify(&presentation, key);
            }
        } else {
            self.with_icons.clear();
            self.empties.clear();
            self.physical.clear();
            self.navigational.clear();
            for key in world.all() {
                self.classify(&presentation, key);
            }
        }
        self.emissions = emissions;
    }

    /// Brings every emitter's particles up to a time of the preview.
    fn advance_emissions(&mut self, world: &World, time: f64) -> FxHashMap<ComponentKey, Emission> {
        let elapsed = self.inputs.preview_time.map_or(0.0, |previous| time - previous);
        let mut emissions = FxHashMap::default();
        for (key, particles) in world.every::<Particles>() {
            let entity = world[key].entity;
            // A burst that has ended starts again, so that there is always something to see.
            let ongoing = self.emissions.remove(&key).filter(|emission| !emission.is_done(particles));
            let mut emission = ongoing.unwrap_or_else(|| Emission::new(world[entity].serial));
            emission.advance(&Particles { emitting: true, ..particles.clone() }, world.matrix(entity), elapsed);
            emissions.insert(key, emission);
        }
        emissions
    }

    /// Updates whether an entity, which may have been destroyed, has an icon and whether it is physical.
    fn classify(&mut self, presentation: &Posed, key: EntityKey) {
        use Component::{AudioSource, Block, Camera, Light, Mesh, Model, Particles};
        let world = presentation.world;
        let Some(entity) = world.get(key).filter(|entity| entity.in_play() && presentation.shows(key)) else {
            self.with_icons.remove(&key);
            self.empties.remove(&key);
            self.physical.remove(&key);
            self.navigational.remove(&key);
            return;
        };
        let has = |test: fn(&Component) -> bool| entity.components().iter().any(|&key| test(&world[key].data));
        let has_icon = has(|data| matches!(data, Camera(_) | Light(_)))
            || has(|data| matches!(data, AudioSource(_) | Particles(_) | Component::Path(_)))
                && !has(|data| matches!(data, Model(_) | Mesh(_) | Block(_)));
        if has_icon {
            self.with_icons.insert(key);
        } else {
            self.with_icons.remove(&key);
        }
        if !has_icon && key != world.scene && !has(|data| draws(data) || data.is_ui()) {
            self.empties.insert(key);
        } else {
            self.empties.remove(&key);
        }
        if has(|data| matches!(data, Component::NavMesh(_) | Component::NavObstacle(_) | Component::NavLink(_))) {
            self.navigational.insert(key);
        } else {
            self.navigational.remove(&key);
        }
        if entity.is_physical() {
            self.physical.insert(key, world.mesh_source(key).is_some());
        } else {
            self.physical.remove(&key);
        }
    }
}
