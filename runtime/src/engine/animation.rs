//! Step 6: clips, tweens and particles. And the entities of a model that a script has added or changed.

use super::Engine;
use crate::assets::model::NodePose;
use crate::base::Result;
use crate::components::{Animator, Component, ComponentType, ModelPart, Particles};
use crate::systems::animation::{entities_of, model_of, no_model, part_at_fault};
use crate::trace::Step;
use crate::world::{ComponentKey, EntityKey};

/// What an Animator was doing in the last frame, and the clip that it is fading from.
#[derive(Clone, Default)]
pub(super) struct Playback {
    last: Option<Animator>,
    fade: Option<Fade>,
}

#[derive(Clone)]
struct Fade {
    from: Animator,
    elapsed: f64,
    length: f64,
}

impl Engine {
    pub(super) fn run_animation(&self) {
        let animators: Vec<ComponentKey> = self.world().every::<Animator>().into_iter().map(|(key, _)| key).collect();
        let emitters: Vec<ComponentKey> = self.world().every::<Particles>().into_iter().map(|(key, _)| key).collect();
        if animators.is_empty() && emitters.is_empty() && self.tweens.borrow().is_empty() {
            return;
        }
        self.begin_step(Step::Animation);
        for key in animators.into_iter().filter(|&key| !self.is_paused_for(self.world()[key].entity)) {
            self.animate(key).unwrap_or_else(|error| self.warn_at(key, part_at_fault(&error), &error));
        }
        self.run_tweens();
        let done: Vec<EntityKey> = emitters.into_iter().filter_map(|key| self.emit_particles(key)).collect();
        done.into_iter().for_each(|entity| _ = self.destroy(entity));
    }

    /// Gives its entity if that is to be destroyed now.
    fn emit_particles(&self, key: ComponentKey) -> Option<EntityKey> {
        let entity = Some(self.world().component(key)?.entity).filter(|&it| !self.is_paused_for(it))?;
        let world = &mut *self.world.borrow_mut();
        let (fields, matrix) = (Particles::of(&world[key].data)?.clone(), world.matrix(entity));
        let emission = world.emission_mut(key)?;
        emission.advance(&fields, matrix, self.clock().delta);
        (fields.destroy_when_done && emission.is_done(&fields)).then_some(entity)
    }

    fn animate(&self, key: ComponentKey) -> Result {
        let (world, dt) = (&mut *self.world.borrow_mut(), self.clock().delta);
        let (entity, mut playbacks) = (world[key].entity, self.playbacks.borrow_mut());
        let model = model_of(world, &self.assets, entity).filter(|model| !model.is_missing);
        let (Some(model), Some(animator), Some(playback)) =
            (model, world.data_mut::<Animator>(key), playbacks.entry(key))
        else {
            return Ok(());
        };
        let (playback, clip) =
            (playback.or_default(), model.clip(&animator.clip).ok_or_else(|| model.unknown_clip(&animator.clip))?);
        animator.advance(clip, dt);
        let last = playback.last.replace(animator.clone());
        // At rest it lets go of the nodes, so that scripts can move them.
        if last.as_ref() == Some(animator) && playback.fade.is_none() {
            return Ok(());
        }
        let mut poses = animator.sample(&model);
        // A clip that was dropped without a fade gives its nodes back too.
        let dropped = last.filter(|it| it.clip != animator.clip).map(|from| Fade { from, elapsed: 0.0, length: 0.0 });
        if let Some(mut fade) = playback.fade.take().or(dropped) {
            model.clip(&fade.from.clip).into_iter().for_each(|clip| fade.from.advance(clip, dt));
            fade.elapsed += dt;
            let share = if fade.elapsed >= fade.length { 1.0 } else { (fade.elapsed / fade.length) as f32 };
            for ((pose, old), node) in poses
                .iter_mut()
                .zip(fade.from.sample(&model))
                .zip(&model.nodes)
                .filter(|((new, old), _)| new.is_some() || old.is_some())
            {
                *pose = Some(old.as_ref().unwrap_or(&node.rest).blend(pose.as_ref().unwrap_or(&node.rest), share));
            }
            playback.fade = Some(fade).filter(|_| share < 1.0);
        }
        for (node, NodePose { position, rotation, scale, weights }) in
            entities_of(world, entity, &model).into_iter().zip(poses).filter_map(|(it, pose)| it.zip(pose))
        {
            world.set_local(node, position, rotation, scale);
            let part = world.components_of::<ModelPart>(node).next().map(|(key, _)| key);
            part.and_then(|key| world.data_mut::<ModelPart>(key))
                .into_iter()
                .for_each(|part| part.weights = weights.iter().map(|&it| it.into()).collect());
        }
        Ok(())
    }

    /// Playing the clip that is playing changes nothing, so it can be asked for in every frame.
    pub(crate) fn play_clip(&self, key: ComponentKey, clip: &str, fade: f64) -> Result {
        let world = &mut *self.world.borrow_mut();
        let model = model_of(world, &self.assets, world[key].entity).ok_or_else(no_model)?;
        let found = model.clip(clip).filter(|_| !model.is_missing);
        let (Some(animator), false) = (world.data_mut::<Animator>(key), model.is_missing) else { return Ok(()) };
        let found = found.ok_or_else(|| model.unknown_clip(clip))?;
        if animator.playing && model.clip(&animator.clip).is_some_and(|it| it.name == found.name) {
            return Ok(());
        }
        let playback = Playback { last: None, fade: Some(Fade { from: animator.clone(), elapsed: 0.0, length: fade }) };
        self.playbacks.borrow_mut().insert(key, playback);
        (animator.clip, animator.playing) = (found.name.clone(), true);
        animator.time = if animator.speed < 0.0 { found.length.into() } else { 0.0 };
        Ok(())
    }

    /// A component has been added or destroyed, or has changed from `old`.
    pub(super) fn refresh_art(&self, key: ComponentKey, old: Option<&Component>) {
        let source = |component: &Component| crate::components::Model::of(component).map(|model| model.source.clone());
        let (entity, now) =
            (self.world()[key].entity, Some(&self.world()[key]).filter(|it| !it.destroyed).map(|it| it.data.clone()));
        now.iter().flat_map(|data| self.assets.problems_of(data)).for_each(|found| self.report(found.problem));
        let (before, after) = (old.and_then(source), now.as_ref().and_then(source));
        if before == after {
            return;
        }
        let is_stale = |&child: &EntityKey| {
            self.world().components_of::<ModelPart>(child).any(|(_, part)| Some(&part.source) == before.as_ref())
        };
        let stale: Vec<EntityKey> = self.world().children(entity).filter(is_stale).collect();
        stale.into_iter().for_each(|child| self.destroy_subtree(child));
        if let Some(source) = after.filter(|source| !source.is_empty() && !self.world().is_destroyed(entity)) {
            let blueprint = crate::scene::Blueprint::of_model(&self.assets.model(&source), &source);
            let nodes = self.build(&blueprint, entity, false);
            self.bring_to_life(&nodes, &[entity]);
        }
    }
}
