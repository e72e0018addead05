//! One Animator as it plays: its clip, and the cross-fade into that.

use super::fields::{Blend, DrivenFields};
use super::nodes::ModelPose;
use super::{Clips, Context, Notice, NoticeKind, Outcome, Playable, Playhead, events, model_of};
use crate::base::Result;
use crate::components::{Animator, ComponentType};
use crate::world::{ComponentKey, EntityKey, World};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Playback {
    current: Option<Current>,
    /// The playhead as the previous frame left it.
    previous: Option<Playhead>,
    /// The time up to which event keys have run.
    events_run_until: Option<f64>,
    /// What `play` has asked for since the previous frame.
    pub request: Option<Box<Request>>,
    fade: Option<Box<CrossFade>>,
    /// The pose that the model was last given.
    pose: Option<ModelPose>,
    fields: DrivenFields,
}

/// The clip that is playing, with what it was found from.
struct Current {
    clip: Playable,
    length: f64,
    animator: Animator,
    assets_revision: u64,
    outline_revision: u64,
}

pub(super) struct Request {
    /// The Animator as it was before.
    pub from: Animator,
    pub fade: f64,
}

struct CrossFade {
    from: Outgoing,
    elapsed: f64,
    length: f64,
}

enum Outgoing {
    /// The previous clip, which keeps playing meanwhile.
    Playing(Playable, Playhead),
    /// The pose that an interrupted fade had come to.
    Frozen(Option<ModelPose>),
}

impl Playback {
    pub fn advance(
        &mut self,
        world: &mut World,
        key: ComponentKey,
        context: &Context,
        outcome: &mut Outcome,
    ) -> Result {
        let owner = world[key].entity;
        let Some(animator) = Animator::of(&world[key].data) else { return Ok(()) };
        let mut playhead = Playhead::of(animator);
        let mut has_begun = false;
        if self.request.is_some() || !self.is_current(world, owner, animator, context) {
            let Some(clip) = Clips::of(world, context.assets, owner, animator).find(&animator.clip)? else {
                return Ok(());
            };
            has_begun = self.take_up(clip, world, (owner, animator), context, outcome);
        }
        let Some(current) = &self.current else { return Ok(()) };

        let before = playhead;
        playhead.advance(current.length, context.delta);
        let mut tell = |kind| outcome.notices.push(Notice { animator: key, clip: current.clip.clone(), kind });
        if before.playing && (has_begun || self.previous.is_some_and(|previous| !previous.playing)) {
            tell(NoticeKind::Started);
        }
        if let Playable::File(file) = &current.clip
            && before.playing
            && !file.clip.events.is_empty()
        {
            let is_fresh = self.events_run_until.replace(playhead.time) != Some(before.time) || has_begun;
            for event in events::passed(file, before, playhead.time, context.delta, is_fresh) {
                tell(NoticeKind::Event(event));
            }
        }
        if before.playing && !playhead.playing {
            tell(NoticeKind::Ended);
        }
        if playhead != before
            && let Some(animator) = world.data_mut::<Animator>(key)
        {
            animator.time = playhead.time;
            animator.playing = playhead.playing;
        }
        // An Animator at rest leaves its fields alone, so that scripts can change them.
        if self.previous.replace(playhead) != Some(playhead) || self.fade.is_some() {
            self.apply(world, owner, playhead.time, context.delta, outcome);
        }
        Ok(())
    }

    #[inline]
    fn is_current(&self, world: &World, owner: EntityKey, animator: &Animator, context: &Context) -> bool {
        let Some(current) = &self.current else { return false };
        let is_same_model = match &current.clip {
            Playable::Model(model, _) => {
                model_of(world, context.assets, owner).is_some_and(|it| Arc::ptr_eq(&it, model))
            }
            Playable::File(_) => true,
        };
        is_same_model
            && current.assets_revision == context.assets_revision
            && (!self.fields.has_lost || current.outline_revision == world.outline_revision())
            && current.animator.clip == animator.clip
            && current.animator.clip_files == animator.clip_files
            && current.animator.targets == animator.targets
    }

    /// Binds a clip that has been asked for, or has changed. Returns whether it begins here.
    fn take_up(
        &mut self,
        clip: Playable,
        world: &World,
        (owner, animator): (EntityKey, &Animator),
        context: &Context,
        outcome: &mut Outcome,
    ) -> bool {
        let request = self.request.take();
        // A clip that is asked for before the first frame fades from the one that would have played.
        if self.current.is_none()
            && let Some(Request { from, fade }) = request.as_deref()
            && *fade > 0.0
            && let Ok(Some(first)) = Clips::of(world, context.assets, owner, from).find(&from.clip)
        {
            self.bind(first, world, (owner, from), context, outcome);
        }
        let begins = request.is_some() || self.current.as_ref().is_none_or(|it| it.clip.name() != clip.name());
        let is_same = !begins && self.current.as_ref().is_some_and(|it| it.clip.is_same(&clip));
        if is_same && let Some(current) = &mut self.current {
            let is_retargeted = current.animator.targets != animator.targets;
            if !is_retargeted && !self.fields.has_lost {
                current.animator = animator.clone();
                current.assets_revision = context.assets_revision;
                return false;
            }
            if !is_retargeted {
                // What was lost has been reported already.
                let reported = outcome.problems.len();
                let held = self.fields.held_keys();
                self.bind(clip, world, (owner, animator), context, outcome);
                self.fields.keep_held_keys(&held);
                outcome.problems.truncate(reported);
                return false;
            }
        }
        // A change without a fade is a fade of no length, which returns what the old clip drove to rest.
        if let Some(old) = &self.current {
            let from = request.as_ref().map_or(animator, |request| &request.from);
            let from = match self.fade {
                None => Outgoing::Playing(old.clip.clone(), Playhead::of(from)),
                Some(_) => Outgoing::Frozen(self.pose.take()),
            };
            self.fields.begin_fade(matches!(from, Outgoing::Playing(..)));
            if old.animator.targets != animator.targets {
                self.fields.forget_targets();
            }
            self.fade = Some(Box::new(CrossFade { from, elapsed: 0.0, length: request.map_or(0.0, |it| it.fade) }));
        } else if let Some(request) = request {
            self.fade = Some(Box::new(CrossFade { from: Outgoing::Frozen(None), elapsed: 0.0, length: request.fade }));
        }
        self.bind(clip, world, (owner, animator), context, outcome);
        begins
    }

    fn bind(
        &mut self,
        clip: Playable,
        world: &World,
        (owner, animator): (EntityKey, &Animator),
        context: &Context,
        outcome: &mut Outcome,
    ) {
        self.fields.bind(world, (owner, animator), clip.file(), context.properties, outcome);
        self.current = Some(Current {
            length: clip.length(),
            clip,
            animator: animator.clone(),
            assets_revision: context.assets_revision,
            outline_revision: world.outline_revision(),
        });
    }

    #[inline]
    fn apply(&mut self, world: &mut World, owner: EntityKey, time: f64, delta: f64, outcome: &mut Outcome) {
        let Some(Current { clip, .. }) = &self.current else { return };
        let to = clip.file().map(|file| (file, time));
        let Some(fade) = &mut self.fade else {
            if to.is_some() {
                self.fields.apply(world, owner, to, None, outcome);
            } else if let Some(pose) = ModelPose::of(clip, time) {
                pose.apply(world, owner);
            }
            return;
        };
        fade.elapsed += delta;
        let weight = if fade.elapsed >= fade.length { 1.0 } else { fade.elapsed / fade.length };
        let pose = ModelPose::of(clip, time);
        let mut from = None;
        self.pose = match &mut fade.from {
            Outgoing::Frozen(frozen) => ModelPose::blend(frozen.as_ref(), pose, weight as f32),
            Outgoing::Playing(old, playhead) => {
                playhead.advance(old.length(), delta);
                from = old.file().map(|file| (file, playhead.time));
                ModelPose::blend(ModelPose::of(old, playhead.time).as_ref(), pose, weight as f32)
            }
        };
        if let Some(pose) = &self.pose {
            pose.apply(world, owner);
        }
        self.fields.apply(world, owner, to, Some(&Blend { from, weight, beneath: self.pose.as_ref() }), outcome);
        if weight >= 1.0 {
            self.fade = None;
            self.pose = None;
            self.fields.end_fade();
        }
    }
}
