//! The fields that one Animator's clip files are driving.

use super::nodes::ModelPose;
use super::start::pick;
use super::{Binding, FieldPlace, FieldWrite, Outcome, Properties, Start, TransformField, find_target, lost_target};
use crate::assets::clip::{ClipFile, Form};
use crate::base::math::{blend_rotations, euler_to_quat, quat_to_euler};
use crate::components::{Animator, Component};
use crate::schema::{EntityRef, Value};
use crate::world::{ComponentKey, EntityKey, World};
use glam::{DVec4, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A field whose values are blended.
struct Channel {
    entity: EntityKey,
    transform: Option<(TransformField, Option<usize>)>,
    /// Its track in the clip that is playing. With none, it is fading to rest.
    track: Option<usize>,
    is_relative: bool,
    /// What it is fading from.
    from: Source,
    /// What was last written.
    last: DVec4,
    /// Its value before any clip drove it.
    rest: DVec4,
    form: Form,
    binding: Box<Binding>,
}

#[derive(Clone, Copy)]
enum Source {
    Rest,
    Frozen(DVec4),
    /// A track of the clip that is fading out.
    Track(usize),
}

/// A field whose values are not blended. It is written only when another key takes over.
struct Switch {
    binding: Binding,
    track: usize,
    key: Option<usize>,
}

/// A clip at one of its moments.
pub(super) type Moment<'a> = Option<(&'a Arc<ClipFile>, f64)>;

/// How far a cross-fade has come.
pub(super) struct Blend<'a> {
    pub from: Moment<'a>,
    pub weight: f64,
    /// What the model's own clips have just been given.
    pub beneath: Option<&'a ModelPose>,
}

#[derive(Default)]
pub(super) struct DrivenFields {
    channels: Vec<Channel>,
    switches: Vec<Switch>,
    start: Start,
    /// Where a relative track last put the entity.
    placed_at: Option<Vec3>,
    /// The entity that each target was found as, so that renaming or moving it in a run changes nothing.
    found: FxHashMap<String, EntityKey>,
    /// Whether a track's field was not there, or has gone.
    pub has_lost: bool,
}

impl DrivenFields {
    pub fn forget_targets(&mut self) {
        self.found.clear();
    }

    /// For each track that is not blended, the key that was last written.
    pub fn held_keys(&self) -> FxHashMap<usize, usize> {
        self.switches.iter().filter_map(|switch| Some((switch.track, switch.key?))).collect()
    }

    /// Saves those keys from being written again, after the same clip has been bound afresh.
    pub fn keep_held_keys(&mut self, held: &FxHashMap<usize, usize>) {
        for switch in &mut self.switches {
            switch.key = held.get(&switch.track).copied();
        }
    }

    /// Makes each field fade from its track, which goes on playing, or else from the value that it has now.
    pub fn begin_fade(&mut self, keeps_playing: bool) {
        for channel in &mut self.channels {
            channel.from = match channel.track {
                Some(track) if keeps_playing => Source::Track(track),
                _ => Source::Frozen(channel.last),
            };
        }
    }

    /// Lets go of the fields that have faded to rest.
    pub fn end_fade(&mut self) {
        self.channels.retain(|channel| channel.track.is_some());
    }

    /// Finds the fields of another clip. Those that it does not drive go back to rest.
    pub fn bind(
        &mut self,
        world: &World,
        (owner, animator): (EntityKey, &Animator),
        file: Option<&Arc<ClipFile>>,
        properties: Properties,
        outcome: &mut Outcome,
    ) {
        self.note_start(world, owner);
        self.has_lost = false;
        self.channels.retain(|channel| !channel.binding.place.is_gone(world));
        let mut channels: FxHashMap<FieldPlace, usize> = FxHashMap::default();
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.track = None;
            channels.insert(channel.binding.place.clone(), index);
        }
        let old_switches = std::mem::take(&mut self.switches);
        let mut rests: FxHashMap<&FieldPlace, &Value> =
            old_switches.iter().map(|switch| (&switch.binding.place, &switch.binding.value)).collect();

        if let Some(file) = file {
            for (index, track) in file.clip.tracks.iter().enumerate().filter(|(_, track)| !track.keys.is_empty()) {
                let was_found = self.found.contains_key(&track.target);
                let target = self.target(world, owner, animator, &track.target);
                let found = target.ok_or_else(|| lost_target(world, owner, &track.target)).and_then(|entity| {
                    let binding = Binding::find(world, entity, track, properties)?;
                    binding.check(track).map(|()| binding)
                });
                let mut binding = match found {
                    Ok(binding) => binding,
                    Err(error) => {
                        self.has_lost = true;
                        // The game may destroy what a clip moves.
                        if target.is_some() || !was_found {
                            outcome.problems.push(file.track_problem(index, &error));
                        }
                        continue;
                    }
                };
                if let Some(form) = Form::of_kind(&binding.kind) {
                    let known = *channels.entry(binding.place.clone()).or_insert(self.channels.len());
                    if known == self.channels.len() {
                        self.channels.push(Channel::new(binding, form));
                    }
                    self.channels[known].track = Some(index);
                    self.channels[known].is_relative = track.relative;
                } else {
                    if let Some(rest) = rests.remove(&binding.place) {
                        binding.value = rest.clone();
                    }
                    self.switches.push(Switch { binding, track: index, key: None });
                }
            }
        }
        for Switch { binding, .. } in old_switches.iter().filter(|it| rests.contains_key(&it.binding.place)) {
            outcome.write(owner, &binding.place, binding.value.clone(), None);
        }
    }

    fn target(&mut self, world: &World, owner: EntityKey, animator: &Animator, name: &str) -> Option<EntityKey> {
        if name.is_empty() {
            return find_target(world, owner, animator, name);
        }
        if let Some(&known) = self.found.get(name)
            && !world.is_destroyed(known)
        {
            return Some(known);
        }
        let entity = find_target(world, owner, animator, name)?;
        self.found.insert(name.to_owned(), entity);
        Some(entity)
    }

    /// Takes the entity's place as the start of relative tracks, unless it is a clip that has put it there.
    fn note_start(&mut self, world: &World, owner: EntityKey) {
        let position = world.transform(owner).position();
        let mut own = self.channels.iter_mut().filter(|it| it.entity == owner && it.transform.is_some()).peekable();
        if own.peek().is_none() {
            self.start = Start::of(world, owner);
        } else if self.placed_at != Some(position) {
            let mut is_placed_by_key = false;
            for channel in own {
                let Some((TransformField::Position, axis)) = channel.transform else { continue };
                is_placed_by_key |= !channel.is_relative;
                if channel.is_relative {
                    channel.rest = pick(position, axis);
                    channel.from = Source::Rest;
                }
            }
            if !is_placed_by_key {
                self.start.position = position;
            }
        }
        self.placed_at = None;
    }

    /// A relative track goes along when something else moves its entity.
    #[inline]
    fn follow_owner(&mut self, world: &World, owner: EntityKey) {
        let Some(placed_at) = self.placed_at.take() else { return };
        let shift = world.transform(owner).position() - placed_at;
        if shift == Vec3::ZERO {
            return;
        }
        self.start.position += shift;
        for channel in self.channels.iter_mut().filter(|it| it.is_relative) {
            let Some((TransformField::Position, axis)) = channel.transform else { continue };
            channel.rest += pick(shift, axis);
            if let Source::Frozen(frozen) = &mut channel.from {
                *frozen += pick(shift, axis);
            }
        }
    }

    /// Gives each field its value for this frame.
    pub fn apply(
        &mut self,
        world: &mut World,
        owner: EntityKey,
        to: Moment,
        blend: Option<&Blend>,
        outcome: &mut Outcome,
    ) {
        self.follow_owner(world, owner);
        let mut is_placed = false;
        for channel in &mut self.channels {
            let is_own_transform = channel.entity == owner && channel.transform.is_some();
            if !is_own_transform && channel.binding.place.is_gone(world) {
                self.has_lost = true;
                continue;
            }
            let goal = channel.track.and_then(|track| channel.sample(to, track, channel.is_relative, &self.start));
            channel.last = match blend {
                Some(blend) => channel.blended(world, goal, blend, &self.start),
                None => goal.unwrap_or(channel.rest),
            };
            channel.write(world, owner, outcome);
            is_placed |= channel.is_relative && matches!(channel.transform, Some((TransformField::Position, _)));
        }
        if is_placed {
            self.placed_at = Some(world.transform(owner).position());
        }
        let Some((file, time)) = to else { return };
        for switch in &mut self.switches {
            let track = &file.clip.tracks[switch.track];
            let key = track.key_at(time);
            if switch.key.replace(key) != Some(key) {
                let animator = world.components_of::<Animator>(owner).next().map(|(_, animator)| animator);
                let find = |name: &str| find_target(world, owner, animator?, name).map(EntityRef::Live);
                let value = switch.binding.held(&track.keys[key].value, find);
                outcome.write(owner, &switch.binding.place, value, Some((file.clone(), switch.track)));
            }
        }
    }
}

impl Channel {
    fn new(binding: Binding, form: Form) -> Self {
        let rest = Form::split(&binding.value).map_or(DVec4::ZERO, |(_, numbers)| numbers);
        Self {
            entity: binding.place.entity,
            transform: binding.place.in_transform(),
            track: None,
            is_relative: false,
            from: Source::Rest,
            last: rest,
            rest,
            form,
            binding: Box::new(binding),
        }
    }

    #[inline]
    fn sample(&self, moment: Moment, track: usize, is_relative: bool, start: &Start) -> Option<DVec4> {
        let (file, time) = moment?;
        let value = file.curves[track].as_ref()?.sample(time);
        Some(match self.transform {
            Some(part) if is_relative => start.absolute(part, value),
            _ => value,
        })
    }

    fn blended(&self, world: &World, goal: Option<DVec4>, blend: &Blend, start: &Start) -> DVec4 {
        let rest = match self.transform {
            Some((field, axis)) if blend.beneath.is_some_and(|pose| pose.moves(world, self.entity)) => {
                pick(field.read(world, self.entity), axis)
            }
            _ => self.rest,
        };
        let to = goal.unwrap_or(rest);
        let from = match self.from {
            _ if blend.weight >= 1.0 => return to,
            Source::Rest => rest,
            Source::Frozen(value) => value,
            Source::Track(track) => {
                let is_relative = blend.from.is_some_and(|(file, _)| file.clip.tracks[track].relative);
                self.sample(blend.from, track, is_relative, start).unwrap_or(rest)
            }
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
    fn write(&self, world: &mut World, owner: EntityKey, outcome: &mut Outcome) {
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

impl Outcome {
    fn write(&mut self, owner: EntityKey, place: &FieldPlace, value: Value, track: Option<(Arc<ClipFile>, usize)>) {
        self.writes.push(FieldWrite { owner, place: place.clone(), value, track });
    }
}
