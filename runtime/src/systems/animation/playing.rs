//! A motion at one of its moments.

use super::channel::Moment;
use super::motion::{Member, Weights};
use super::parameters::Parameters;
use super::root::{RootBone, Stride};
use super::{ModelPose, Motion, Playhead};
use crate::components::{AnimatorLayer, LayerMode};
use smallvec::SmallVec;

pub(super) struct Playing {
    pub motion: Motion,
    pub playhead: Playhead,
    pub weights: Weights,
}

impl Playing {
    pub fn new(motion: Motion, playhead: Playhead) -> Self {
        Self { motion, playhead, weights: Weights::new() }
    }

    /// Returns how far the motion's time has gone, counting every loop.
    #[inline]
    pub fn advance(&mut self, parameters: &Parameters, seconds: f64) -> f64 {
        self.weights = self.motion.weights(|name| parameters.for_blend(name));
        let before = self.playhead;
        let mut scaled = Playhead { speed: before.speed * self.motion.rate(&self.weights), ..before };
        scaled.advance(self.motion.length(), seconds);
        self.playhead = Playhead { speed: before.speed, ..scaled };
        if before.playing && before.looping { seconds * scaled.speed } else { scaled.time - before.time }
    }

    pub fn stride(&self, root: &RootBone, from: f64, elapsed: f64) -> Stride {
        root.stride(&self.motion, &self.weights, from, elapsed, self.playhead.looping)
    }

    #[inline]
    fn time_of(&self, member: &Member) -> f64 {
        self.motion.time_of(member, self.playhead.time, self.playhead.looping)
    }

    /// See [`super::playback::Playback::pose`].
    #[inline]
    pub fn pose(
        &self,
        settings: Option<&AnimatorLayer>,
        root: Option<&RootBone>,
        under: Option<&ModelPose>,
    ) -> Option<ModelPose> {
        let pose_of = |member: &Member| {
            let mut pose = ModelPose::of(&member.clip, self.time_of(member))?;
            if let Some((root, clip)) = root.zip(member.clip.bones.as_ref()) {
                root.pin(clip, &mut pose);
            }
            let Some(settings) = settings else { return Some(pose) };
            pose.mask(&settings.mask);
            if settings.mode == LayerMode::Add {
                // A single pose never leaves its first frame, so it is measured from the model at rest.
                let first = if member.clip.length() > 0.0 { ModelPose::of(&member.clip, 0.0) } else { None };
                pose.add_to(under, first.as_ref());
            }
            Some(pose)
        };
        let members = self.motion.members.iter().zip(&self.weights).filter(|(_, weight)| **weight > 0.0);
        ModelPose::mix(members.map(|(member, &weight)| (pose_of(member), weight)), under)
    }

    /// Where each clip's file is. `strength` scales the weights.
    #[inline]
    pub fn moments(&self, strength: f64) -> SmallVec<[Moment<'_>; 2]> {
        let members = self.motion.members.iter().zip(&self.weights);
        members
            .map(|(it, weight)| Moment { file: it.clip.file(), time: self.time_of(it), weight: weight * strength })
            .collect()
    }
}
