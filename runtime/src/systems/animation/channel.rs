//! One field that clip files drive with numbers, which can be mixed and faded.

use super::start::pick;
use super::{Binding, ModelPose, Outcome, Start, TransformField};
use crate::assets::clip::{ClipFile, Form};
use crate::base::math::{blend_rotations, euler_to_quat, quat_to_euler};
use crate::components::Component;
use crate::world::{ComponentKey, EntityKey, World};
use glam::DVec4;
use smallvec::SmallVec;
use std::sync::Arc;

/// A field whose values are blended.
pub(super) struct Channel {
    pub entity: EntityKey,
    pub transform: Option<(TransformField, Option<usize>)>,
    /// Its tracks in the motion that is playing. With none, it is fading to rest.
    pub tracks: Tracks,
    pub is_relative: bool,
    /// What it is fading from.
    pub from: Source,
    /// What was last written.
    pub last: DVec4,
    /// Its value before any clip drove it.
    pub rest: DVec4,
    pub form: Form,
    pub binding: Box<Binding>,
}

/// A member of a motion, and a track of that member's file, both by index.
pub(super) type TrackRef = (usize, usize);
pub(super) type Tracks = SmallVec<[TrackRef; 1]>;

pub(super) enum Source {
    Rest,
    Frozen(DVec4),
    /// Tracks of the motion that is fading out.
    Tracks(Tracks),
}

/// One clip of a motion at one of its moments.
pub(super) struct Moment<'a> {
    pub file: Option<&'a Arc<ClipFile>>,
    pub time: f64,
    pub weight: f64,
}

/// How far a cross-fade has come.
pub(super) struct Blend<'a> {
    pub from: &'a [Moment<'a>],
    pub weight: f64,
    /// What the model's own clips have just been given.
    pub beneath: Option<&'a ModelPose>,
}

impl Channel {
    pub fn new(binding: Binding, form: Form) -> Self {
        let rest = Form::split(&binding.value).map_or(DVec4::ZERO, |(_, numbers)| numbers);
        Self {
            entity: binding.place.entity,
            transform: binding.place.in_transform(),
            tracks: Tracks::new(),
            is_relative: false,
            from: Source::Rest,
            last: rest,
            rest,
            form,
            binding: Box::new(binding),
        }
    }

    /// The weighted mean of some tracks. What weight they lack goes to the field's value at rest.
    #[inline]
    pub fn sample(&self, moments: &[Moment], tracks: &[TrackRef], start: &Start) -> Option<DVec4> {
        let mut mixed = None;
        for &(member, track) in tracks {
            let &Moment { file, time, weight } = moments.get(member)?;
            let value = file?.curves[track].as_ref()?.sample(time);
            let value = match self.transform {
                Some(part) if file?.clip.tracks[track].relative => start.absolute(part, value),
                _ => value,
            };
            if weight >= 1.0 {
                return Some(value);
            }
            mixed = Some(mixed.unwrap_or(self.rest) + (value - self.rest) * weight);
        }
        mixed
    }

    pub fn blended(&self, world: &World, goal: Option<DVec4>, blend: &Blend, start: &Start) -> DVec4 {
        let rest = match self.transform {
            Some((field, axis)) if blend.beneath.is_some_and(|pose| pose.moves(world, self.entity)) => {
                pick(field.read(world, self.entity), axis)
            }
            _ => self.rest,
        };
        let to = goal.unwrap_or(rest);
        let from = match &self.from {
            _ if blend.weight >= 1.0 => return to,
            Source::Rest => rest,
            Source::Frozen(value) => *value,
            Source::Tracks(tracks) => self.sample(blend.from, tracks, start).unwrap_or(rest),
        };
        let turn = |from: DVec4, to: DVec4| {
            let [from, to] = [from, to].map(|angles| euler_to_quat(angles.truncate().as_vec3()));
            quat_to_euler(blend_rotations(from, to, blend.weight as f32))
        };
        // Angles go the shortest way, or a fade from a spin would unwind all its turns.
        match self.transform {
            Some((TransformField::Rotation, None)) => pick(turn(from, to), None),
            Some((TransformField::Rotation, Some(_))) => {
                to.with_x(to.x + ((from.x - to.x + 180.0).rem_euclid(360.0) - 180.0) * (1.0 - blend.weight))
            }
            _ => from + (to - from) * blend.weight,
        }
    }

    #[inline]
    pub fn write(&self, world: &mut World, owner: EntityKey, outcome: &mut Outcome) {
        let Some((field, axis)) = self.transform else { return self.write_field(world, owner, outcome) };
        let mut value = self.last.truncate().as_vec3();
        if let Some(axis) = axis {
            value = field.read(world, self.entity);
            value[axis] = self.last.x as f32;
        }
        if value.is_finite() {
            field.write(world, self.entity, value);
        }
    }

    fn write_field(&self, world: &mut World, owner: EntityKey, outcome: &mut Outcome) {
        let Binding { place, kind, .. } = &*self.binding;
        let value = self.form.join(self.last, kind);
        // A script's fields are in Luau, and a body's depend on one another.
        let is_plain = |&key: &ComponentKey| !matches!(world[key].data, Component::Script(_) | Component::RigidBody(_));
        let Some(key) = place.component.filter(is_plain) else { return outcome.write(owner, place, value, None) };
        let Some(old) = world[key].data.record().get(&place.field) else { return };
        if let Some(new) = place.replace_in(old.clone(), value)
            && new != old
        {
            world.change(key, |component| component.data.record_mut().put(&place.field, new));
        }
    }
}
