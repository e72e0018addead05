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
    /// Whether the last advance changed the weights.
    pub has_shifted: bool,
    /// Whether any of its clips poses a model, and whether any has event keys.
    pub has_bones: bool,
    pub has_events: bool,
}

impl Playing {
    pub fn new(motion: Motion, playhead: Playhead) -> Self {
        let clips = || motion.members.iter().map(|member| &member.clip);
        let has_bones = clips().any(|clip| clip.bones.is_some());
        let has_events = clips().filter_map(|clip| clip.file()).any(|file| !file.clip.events.is_empty());
        Self { weights: motion.weights(|_| 0.0), motion, playhead, has_shifted: false, has_bones, has_events }
    }

    /// Returns how far the motion's time has gone, counting every loop.
    #[inline]
    pub fn advance(&mut self, parameters: &Parameters, seconds: f64) -> f64 {
        if self.motion.is_blend() {
            let weights = self.motion.weights(|name| parameters.for_blend(name));
            self.has_shifted = weights != self.weights;
            self.weights = weights;
        }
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
        if !self.has_bones {
            return None;
        }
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

    /// [`Self::moments`] for a motion that is one clip, which saves making a list.
    #[inline]
    pub fn only_moment(&self, weight: f64) -> Option<Moment<'_>> {
        let only = if self.motion.is_blend() { None } else { self.motion.members.first() }?;
        Some(Moment { file: only.clip.file(), time: self.playhead.time, weight })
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
