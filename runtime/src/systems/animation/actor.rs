//! One Animator as it plays: its state machines, its layers, and the pose that they come to.

use super::clips::{find_bone, model_of};
use super::nodes::Skeleton;
use super::parameters::Parameters;
use super::playback::{Place, PlayOptions, Playback};
use super::root::{self, RootBone, Stride};
use super::steering::Steering;
use super::{Clips, Context, Layer, ModelPose, Motion, Outcome, is_same_text, part_at_fault};
use crate::assets::ModelFile;
use crate::base::{Code, Error};
use crate::components::{Animator, AnimatorLayer, ComponentType, Model};
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::Vec3;

/// In metres a second.
const MAX_FALL_SPEED: f32 = 55.0;

#[derive(Default)]
pub(super) struct Actor {
    pub layers: Vec<Playback>,
    /// It is made for the first state machine.
    pub steering: Option<Box<Steering>>,
    setup: Option<Box<Setup>>,
    skeleton: Skeleton,
    /// For each of the model's nodes, whether the last pose moved it.
    posed: Vec<bool>,
    fall_velocity: Vec3,
}

/// What the Animator's clips were last found from.
struct Setup {
    animator: Animator,
    model: String,
    assets_revision: u64,
    root: Option<RootBone>,
}

fn model_path(world: &World, owner: EntityKey) -> &str {
    world.components_of::<Model>(owner).next().map_or("", |(_, model)| &model.source)
}

impl Setup {
    #[inline]
    fn is_current(&self, animator: &Animator, model: &str, context: &Context) -> bool {
        let old = &self.animator;
        let is_alike =
            |(a, b): (&AnimatorLayer, &AnimatorLayer)| is_same_text(&a.machine, &b.machine) && a.mask == b.mask;
        self.assets_revision == context.assets_revision
            && is_same_text(&self.model, model)
            && old.clip_files == animator.clip_files
            && old.libraries == animator.libraries
            && old.targets == animator.targets
            && is_same_text(&old.machine, &animator.machine)
            && old.root_motion == animator.root_motion
            && is_same_text(&old.root_bone, &animator.root_bone)
            && old.layers.len() == animator.layers.len()
            && (old.layers.is_empty() || old.layers.iter().zip(&animator.layers).all(is_alike))
    }
}

/// What is wrong with the bones that an Animator names, and with its libraries, each with its field.
pub fn bone_faults(clips: &Clips, animator: &Animator) -> Vec<(&'static str, Error)> {
    let Some(model): Option<&ModelFile> = clips.model.as_deref().filter(|it| !it.is_missing) else { return Vec::new() };
    let masks = animator.layers.iter().flat_map(|layer| &layer.mask);
    let masks = masks.filter_map(|name| find_bone(model, name).err()).map(|error| ("layers", error));
    let root = RootBone::of(model, animator).err().map(|error| ("root_bone", error));
    clips.library_faults().into_iter().map(|error| ("libraries", error)).chain(masks).chain(root).collect()
}

impl Actor {
    /// Has a playback for each layer.
    #[inline]
    pub fn fit(&mut self, animator: &Animator) {
        if self.layers.len() != animator.layers.len() + 1 {
            self.layers.resize_with(animator.layers.len() + 1, Playback::default);
        }
    }

    pub fn advance(&mut self, world: &mut World, key: ComponentKey, context: &Context, outcome: &mut Outcome) {
        let owner = world[key].entity;
        let Some(animator) = Animator::of(&world[key].data) else { return };
        self.fit(animator);
        let mut has_changed = false;
        match &mut self.setup {
            Some(setup) if setup.is_current(animator, model_path(world, owner), context) => {
                for (old, new) in setup.animator.layers.iter_mut().zip(&animator.layers) {
                    has_changed |= (old.weight, old.mode) != (new.weight, new.mode);
                    (old.weight, old.mode) = (new.weight, new.mode);
                }
            }
            _ => has_changed = self.set_up(world, key, animator, context, outcome),
        }
        if self.layers.len() > 1 {
            self.release_layers(world, key);
        }
        if let Some(steering) = &mut self.steering {
            steering.advance(world, key, &mut self.layers, context, outcome);
        }

        let root = self.setup.as_ref().and_then(|setup| setup.root.as_ref());
        let parameters = self.steering.as_ref().map_or(&super::parameters::NONE, |steering| &steering.parameters);
        let mut stride = Stride::default();
        for (layer, playback) in self.layers.iter_mut().enumerate() {
            let inputs: (&Parameters, _) = (parameters, root.filter(|_| layer == 0));
            match playback.advance(world, Place { animator: key, layer }, inputs, context, outcome) {
                Ok(own) if layer == 0 => stride = own,
                Ok(_) => {}
                // A script may be about to give the Animator its clips.
                Err(error) if error.code() == Code::MissingComponent => {}
                Err(error) => outcome.warn(world, key, part_at_fault(&error, layer), &error),
            }
            has_changed |= playback.has_changed;
        }
        let has_root = root.is_some();
        // An Animator at rest leaves its bones and its fields alone, so that scripts can change them.
        if has_changed {
            self.apply(world, key, outcome);
        }
        if has_root {
            self.travel(world, key, stride, context, outcome);
        }
    }

    /// Follows a change to the Animator's files or settings. Returns whether its layers have changed.
    fn set_up(
        &mut self,
        world: &World,
        key: ComponentKey,
        animator: &Animator,
        context: &Context,
        outcome: &mut Outcome,
    ) -> bool {
        let owner = world[key].entity;
        let old = self.setup.take();
        for playback in &mut self.layers {
            playback.is_stale = true;
            playback.fields.is_retargeted |= old.as_ref().is_some_and(|old| old.animator.targets != animator.targets);
        }
        if self.steering.is_some() || Layer::all(animator).any(|layer| !layer.machine.is_empty()) {
            self.steering.get_or_insert_default().load(context.assets, animator);
        }
        for (field, error) in bone_faults(&Clips::of(world, context.assets, owner, animator), animator) {
            outcome.warn(world, key, Part::Field(field), &error);
        }
        let model = model_of(world, context.assets, owner);
        let path = model_path(world, owner);
        if old.as_ref().is_some_and(|old| old.model != path) {
            self.posed.clear();
        }
        self.setup = Some(Box::new(Setup {
            animator: animator.clone(),
            model: path.to_owned(),
            assets_revision: context.assets_revision,
            root: model.and_then(|model| RootBone::of(&model, animator).ok().flatten()),
        }));
        old.is_some_and(|old| !old.animator.layers.is_empty())
    }

    /// A layer whose one-shot has ended fades out as it faded in, unless it was asked to hold.
    #[inline]
    fn release_layers(&mut self, world: &mut World, key: ComponentKey) {
        for (index, playback) in self.layers.iter_mut().enumerate().skip(1) {
            let Some(animator) = Animator::of(&world[key].data) else { return };
            let layer = Layer::of(animator, index);
            let has_ended = !layer.playhead.playing && playback.run.progress == f64::INFINITY;
            if !has_ended || playback.run.options.hold || !layer.machine.is_empty() || layer.clip.is_empty() {
                continue;
            }
            if let Some(animator) = world.data_mut::<Animator>(key) {
                let options = PlayOptions { fade: playback.run.options.fade, ..PlayOptions::default() };
                playback.start(animator, index, &Motion::nothing(""), options, 0.0);
            }
        }
    }

    #[inline]
    fn apply(&mut self, world: &mut World, key: ComponentKey, outcome: &mut Outcome) {
        let owner = world[key].entity;
        let Some(Setup { animator, root, .. }) = self.setup.as_deref() else { return };
        let Some((base, layers)) = self.layers.split_first_mut() else { return };
        let mut pose: Option<ModelPose> = base.pose(None, root.as_ref(), None);
        for (playback, settings) in layers.iter_mut().zip(&animator.layers) {
            if let Some(own) = playback.pose(Some(settings), root.as_ref(), pose.as_ref()) {
                pose = Some(own.over(pose, settings.weight as f32));
            }
        }
        if let Some(pose) = &mut pose {
            // Only a layer or a blend can let go of a node without a fade.
            if !layers.is_empty() || self.steering.is_some() || !self.posed.is_empty() {
                let posed = pose.nodes.iter().map(Option::is_some).collect();
                pose.cover(&std::mem::replace(&mut self.posed, posed));
            }
            self.skeleton.apply(world, owner, pose);
        }
        if base.has_changed {
            base.apply_fields(world, owner, 1.0, outcome);
        }
        for (playback, settings) in layers.iter_mut().zip(&animator.layers) {
            playback.apply_fields(world, owner, settings.weight, outcome);
        }
    }

    fn travel(
        &mut self,
        world: &mut World,
        key: ComponentKey,
        stride: Stride,
        context: &Context,
        outcome: &mut Outcome,
    ) {
        let owner = world[key].entity;
        let falls = Animator::of(&world[key].data).is_some_and(|animator| animator.falls);
        let character = root::controller_of(world, owner).map(|controller| world[controller].entity);
        let mut fall = Vec3::ZERO;
        if let Some(character) = character
            && falls
        {
            let is_grounded = context.physics.last_move(character).ground.is_some();
            let before = if is_grounded { Vec3::ZERO } else { self.fall_velocity };
            self.fall_velocity = (before + context.gravity * context.delta as f32).clamp_length_max(MAX_FALL_SPEED);
            // The mean speed of the frame makes a fall take as long at any frame rate.
            fall = (before + self.fall_velocity) * (context.delta as f32 / 2.0);
        }
        match root::travel(world, owner, stride, fall) {
            Ok(character_move) => outcome.moves.extend(character_move),
            Err(error) => outcome.warn(world, key, Part::Field("root_motion"), &error),
        }
    }
}
