//! One layer of an Animator as it plays: its motion, and the cross-fade into that.

use super::channel::Blend;
use super::fields::DrivenFields;
use super::layers::LayerMut;
use super::motion::heaviest;
use super::parameters::Parameters;
use super::playing::Playing;
use super::root::{RootBone, Stride};
use super::{Clips, Context, Layer, ModelPose, Motion, Notice, NoticeKind, Outcome, Playhead, events, is_same_text};
use crate::base::Result;
use crate::components::{Animator, AnimatorLayer, ComponentType};
use crate::world::{ComponentKey, EntityKey, World};

#[derive(Default)]
pub(super) struct Playback {
    current: Option<Playing>,
    /// The name that the current motion was found by.
    found_as: String,
    /// Whether the Animator's clips may have changed since then.
    pub is_stale: bool,
    /// The revision of the world's outline at which the fields were found.
    bound_at: u64,
    /// The playhead as the previous frame left it.
    previous: Option<Playhead>,
    /// The time up to which event keys have run.
    events_run_until: Option<f64>,
    /// What has been asked for since the previous frame.
    request: Option<Box<Request>>,
    fade: Option<Box<CrossFade>>,
    /// The pose that a fade has come to.
    pose: Option<ModelPose>,
    pub fields: DrivenFields,
    pub run: Run,
    /// Whether this frame's pose or fields may differ from the last.
    pub has_changed: bool,
}

/// How a motion is asked for.
#[derive(Clone, Copy, Default)]
pub struct PlayOptions {
    /// In seconds.
    pub fade: f64,
    /// It plays once, whatever `looping` says.
    pub once: bool,
    /// It plays once, and then keeps its last pose.
    pub hold: bool,
}

/// One playing of a motion, from when it is asked for until another is.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    /// It counts up with each.
    pub number: u64,
    pub options: PlayOptions,
    /// How much of the motion has played. 1 is all of it, once.
    pub progress: f64,
    /// How often any run has reached the end of its motion, and the number of the latest that has.
    pub ends: u64,
    pub last_ended: u64,
}

struct Request {
    /// What the layer was to play before, and where it was in that.
    from: String,
    playhead: Playhead,
    fade: f64,
}

struct CrossFade {
    from: Outgoing,
    elapsed: f64,
    length: f64,
}

impl CrossFade {
    fn weight(&self) -> f64 {
        if self.elapsed >= self.length { 1.0 } else { self.elapsed / self.length }
    }
}

enum Outgoing {
    /// The previous motion, which keeps playing meanwhile.
    Playing(Box<Playing>),
    /// The pose that an interrupted fade had come to.
    Frozen(Option<ModelPose>),
}

/// Which layer of which Animator a playback is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub animator: ComponentKey,
    pub layer: usize,
}

impl Playback {
    /// The layer's playhead, as the current run has it.
    fn playhead(&self, layer: &Layer) -> Playhead {
        let PlayOptions { once, hold, .. } = self.run.options;
        Playhead { looping: layer.playhead.looping && !once && !hold, ..layer.playhead }
    }

    /// Makes the layer play a motion from a share of its cycle. The cross-fade begins with the next frame.
    pub fn start(&mut self, animator: &mut Animator, index: usize, motion: &Motion, options: PlayOptions, share: f64) {
        let layer = Layer::of(animator, index);
        let playhead = self.playhead(&layer);
        let has_machine = !layer.machine.is_empty();
        // Of several calls in one frame, the last fades from what is shown.
        let request = || Box::new(Request { from: layer.wanted().to_owned(), playhead, fade: 0.0 });
        self.request.get_or_insert_with(request).fade = options.fade;
        self.run = Run { number: self.run.number + 1, options, progress: 0.0, ..self.run };
        let layer = LayerMut::of(animator, index);
        if has_machine {
            motion.name.clone_into(layer.state);
        }
        motion.clip_name().clone_into(layer.clip);
        *layer.playing = true;
        let is_backwards = (playhead.speed < 0.0) != motion.is_reversed();
        *layer.time = if is_backwards && share == 0.0 { motion.length() } else { share * motion.length() };
    }

    /// The number of the run that the layer's fields ask for, which may have yet to begin.
    pub fn wanted_run(&self, layer: &Layer) -> u64 {
        let is_new = self.request.is_none() && (self.current.is_none() || self.found_as != layer.wanted());
        self.run.number + u64::from(is_new)
    }

    /// How far the current motion is into its cycle, from 0 to 1.
    pub fn share_of_cycle(&self) -> f64 {
        let current = self.current.as_ref().filter(|it| it.motion.length() > 0.0);
        current.map_or(0.0, |it| (it.playhead.time / it.motion.length()).fract())
    }

    /// Moves the time on, and returns the root's travel in that time.
    pub fn advance(
        &mut self,
        world: &mut World,
        place: Place,
        (parameters, root): (&Parameters, Option<&RootBone>),
        context: &Context,
        outcome: &mut Outcome,
    ) -> Result<Stride> {
        self.has_changed = false;
        let Some(animator) = Animator::of(&world[place.animator].data) else { return Ok(Stride::default()) };
        let layer = Layer::of(animator, place.layer);
        let has_lost = self.fields.has_lost && self.bound_at != world.outline_revision();
        let mut has_begun = false;
        if self.request.is_some()
            || self.is_stale
            || has_lost
            || self.current.is_none()
            || !is_same_text(&self.found_as, layer.wanted())
        {
            let Some(begins) = self.take_up(world, place, animator, context, outcome)? else {
                return Ok(Stride::default());
            };
            has_begun = begins;
        }
        let before = self.playhead(&layer);
        let Some(current) = &mut self.current else { return Ok(Stride::default()) };
        current.playhead = before;
        let elapsed = current.advance(parameters, context.delta);
        let playhead = current.playhead;
        let stride = root.map_or_else(Stride::default, |root| current.stride(root, before.time, elapsed));
        self.has_changed = current.has_shifted || self.previous != Some(playhead) || self.fade.is_some();

        let has_started = has_begun || self.previous.is_some_and(|previous| !previous.playing);
        let is_announced = has_started && layer.machine.is_empty();
        let has_news = is_announced || current.has_events || !playhead.playing;
        self.note_progress(before, elapsed);
        if has_news {
            self.tell(place, before, elapsed, (has_begun, is_announced), outcome);
        }
        if playhead != before
            && let Some(animator) = world.data_mut::<Animator>(place.animator)
        {
            let layer = LayerMut::of(animator, place.layer);
            *layer.time = playhead.time;
            *layer.playing = playhead.playing;
        }
        self.previous = Some(playhead);

        let Some(fade) = &mut self.fade else { return Ok(stride) };
        fade.elapsed += context.delta;
        let mut total = Stride::default().plus(stride, fade.weight());
        let share_left = 1.0 - fade.weight();
        if let Outgoing::Playing(old) = &mut fade.from {
            let time = old.playhead.time;
            let elapsed = old.advance(parameters, context.delta);
            total = root.map_or(total, |root| total.plus(old.stride(root, time, elapsed), share_left));
        }
        Ok(total)
    }

    fn note_progress(&mut self, before: Playhead, elapsed: f64) {
        if !before.playing {
            return;
        }
        let Some(current) = self.current.as_ref() else { return };
        let length = current.motion.length();
        let has_stopped = !current.playhead.playing;
        let has_looped = before.looping && !(0.0..length).contains(&(before.time + elapsed));
        // One that is set going again after its end has all its way to go.
        if self.run.progress == f64::INFINITY {
            self.run.progress = 0.0;
        }
        self.run.progress += if length > 0.0 { elapsed.abs() / length } else { 1.0 };
        if has_stopped {
            // It will never play any more, so nothing may wait for that.
            self.run.progress = f64::INFINITY;
        }
        if has_stopped || has_looped {
            self.run.ends += 1;
            self.run.last_ended = self.run.number;
        }
    }

    /// Tells of the motion's start, of its end, and of the event keys of the clip that counts most.
    fn tell(&mut self, place: Place, before: Playhead, elapsed: f64, flags: (bool, bool), outcome: &mut Outcome) {
        let (has_begun, is_announced) = flags;
        let Some(Playing { motion, playhead, weights, .. }) = self.current.as_ref().filter(|_| before.playing) else {
            return;
        };
        let Some(member) = heaviest(weights.iter().copied()).map(|index| &motion.members[index]) else { return };
        let mut tell =
            |kind| outcome.notices.push(Notice { animator: place.animator, clip: motion.clip_name().into(), kind });
        if is_announced {
            tell(NoticeKind::Started);
        }
        if let Some(file) = member.clip.file().filter(|file| !file.clip.events.is_empty()) {
            let is_fresh = self.events_run_until.replace(playhead.time) != Some(before.time) || has_begun;
            let [from, to] = [before.time, playhead.time].map(|time| motion.time_of(member, time, before.looping));
            let is_backwards = (before.speed < 0.0) != motion.is_reversed();
            let travelled = elapsed * motion.scale_of(member);
            let sweep = events::Sweep { from, to, travelled, is_backwards, is_looping: before.looping, is_fresh };
            for event in events::passed(file, member.clip.length(), sweep) {
                tell(NoticeKind::Event(file.clone(), event));
            }
        }
        if !playhead.playing {
            tell(NoticeKind::Ended);
        }
    }

    /// Binds a motion that has been asked for, or has changed. Returns whether it begins here, unless it is unusable.
    fn take_up(
        &mut self,
        world: &World,
        place: Place,
        animator: &Animator,
        context: &Context,
        outcome: &mut Outcome,
    ) -> Result<Option<bool>> {
        let owner = world[place.animator].entity;
        let layer = Layer::of(animator, place.layer);
        let clips = Clips::of(world, context.assets, owner, animator);
        let find = |name| Motion::find(&clips, context.assets, &layer, place.layer == 0, name);
        let Some(motion) = find(layer.wanted())? else { return Ok(None) };
        layer.wanted().clone_into(&mut self.found_as);
        self.is_stale = false;
        self.bound_at = world.outline_revision();
        let request = self.request.take();
        // A clip that is asked for before the first frame fades from the one that would have played.
        if self.current.is_none()
            && let Some(Request { from, playhead, fade }) = request.as_deref()
            && *fade > 0.0
            && let Ok(Some(first)) = find(from)
        {
            self.fields.bind(world, (owner, animator), &first, context.properties, outcome);
            self.current = Some(Playing::new(first, *playhead));
        }
        let begins = request.is_some() || self.current.as_ref().is_none_or(|it| it.motion.name != motion.name);
        if !begins && !self.fields.is_retargeted && self.current.as_ref().is_some_and(|it| it.motion.is_same(&motion)) {
            if self.fields.has_lost {
                // What was lost has been reported already.
                let reported = outcome.problems.len();
                let held = self.fields.held_keys();
                self.fields.bind(world, (owner, animator), &motion, context.properties, outcome);
                self.fields.keep_held_keys(&held);
                outcome.problems.truncate(reported);
            }
            return Ok(Some(false));
        }
        // A change without a fade is a fade of no length, which returns what the old clip drove to rest.
        let length = request.as_ref().map_or(0.0, |request| request.fade);
        if let Some(mut old) = self.current.take() {
            old.playhead = request.as_ref().map_or(layer.playhead, |request| request.playhead);
            let from =
                if self.fade.is_none() { Outgoing::Playing(Box::new(old)) } else { Outgoing::Frozen(self.pose.take()) };
            self.fields.begin_fade(matches!(from, Outgoing::Playing(_)));
            self.fade = Some(Box::new(CrossFade { from, elapsed: 0.0, length }));
        } else if request.is_some() {
            self.fade = Some(Box::new(CrossFade { from: Outgoing::Frozen(None), elapsed: 0.0, length }));
        }
        if begins && request.is_none() {
            self.run = Run { number: self.run.number + 1, options: PlayOptions::default(), progress: 0.0, ..self.run };
        }
        self.fields.bind(world, (owner, animator), &motion, context.properties, outcome);
        self.current = Some(Playing::new(motion, layer.playhead));
        Ok(Some(begins))
    }

    /// The layer's pose at full weight. `settings` is `None` for layer 0, and `under` is the pose of the layers beneath.
    pub fn pose(
        &mut self,
        settings: Option<&AnimatorLayer>,
        root: Option<&RootBone>,
        under: Option<&ModelPose>,
    ) -> Option<ModelPose> {
        let pose = self.current.as_ref()?.pose(settings, root, under);
        let Some(fade) = &self.fade else { return pose };
        let weight = fade.weight() as f32;
        self.pose = match &fade.from {
            Outgoing::Frozen(frozen) => ModelPose::blend(frozen.as_ref(), pose, weight, under),
            Outgoing::Playing(old) => ModelPose::blend(old.pose(settings, root, under).as_ref(), pose, weight, under),
        };
        self.pose.clone()
    }

    /// Sets the fields that clip files drive, and ends a fade that is over.
    #[inline]
    pub fn apply_fields(&mut self, world: &mut World, owner: EntityKey, strength: f64, outcome: &mut Outcome) {
        let Some(current) = &self.current else { return };
        if self.fade.is_none()
            && let Some(only) = current.only_moment(strength)
        {
            return self.fields.apply(world, owner, &[only], None, outcome);
        }
        let to = current.moments(strength);
        let Some(fade) = &self.fade else { return self.fields.apply(world, owner, &to, None, outcome) };
        let from = if let Outgoing::Playing(old) = &fade.from { old.moments(strength) } else { Default::default() };
        let blend = Blend { from: &from, weight: fade.weight(), beneath: self.pose.as_ref() };
        self.fields.apply(world, owner, &to, Some(&blend), outcome);
        if blend.weight >= 1.0 {
            drop(from);
            self.fade = None;
            self.pose = None;
            self.fields.end_fade();
        }
    }
}
