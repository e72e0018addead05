//! The fields that one Animator's clip files are driving.

use super::channel::{Blend, Channel, Moment, Source, TrackRef};
use super::motion::{Motion, heaviest};
use super::start::pick;
use super::{Binding, FieldPlace, FieldWrite, Outcome, Properties, Start, TransformField, find_target, lost_target};
use crate::assets::clip::{ClipFile, Form};
use crate::components::Animator;
use crate::schema::{EntityRef, Value};
use crate::world::{EntityKey, World};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A field whose values are not blended. It is written only when another key takes over.
struct Switch {
    binding: Binding,
    track: TrackRef,
    key: Option<usize>,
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
    /// Whether the Animator's targets have changed since the fields were found.
    pub is_retargeted: bool,
}

impl DrivenFields {
    /// For each track that is not blended, the key that was last written.
    pub fn held_keys(&self) -> FxHashMap<TrackRef, usize> {
        self.switches.iter().filter_map(|switch| Some((switch.track, switch.key?))).collect()
    }

    /// Saves those keys from being written again, after the same clip has been bound afresh.
    pub fn keep_held_keys(&mut self, held: &FxHashMap<TrackRef, usize>) {
        for switch in &mut self.switches {
            switch.key = held.get(&switch.track).copied();
        }
    }

    /// Makes each field fade from its track, which goes on playing, or else from the value that it has now.
    pub fn begin_fade(&mut self, keeps_playing: bool) {
        for channel in &mut self.channels {
            let is_live = keeps_playing && !channel.tracks.is_empty();
            channel.from = if is_live { Source::Tracks(channel.tracks.clone()) } else { Source::Frozen(channel.last) };
        }
    }

    /// Lets go of the fields that have faded to rest.
    pub fn end_fade(&mut self) {
        self.channels.retain(|channel| !channel.tracks.is_empty());
    }

    /// Finds the fields of another clip. Those that it does not drive go back to rest.
    pub fn bind(
        &mut self,
        world: &World,
        (owner, animator): (EntityKey, &Animator),
        motion: &Motion,
        properties: Properties,
        outcome: &mut Outcome,
    ) {
        self.note_start(world, owner);
        self.has_lost = false;
        if std::mem::take(&mut self.is_retargeted) {
            self.found.clear();
        }
        self.channels.retain(|channel| !channel.binding.place.is_gone(world));
        let mut channels: FxHashMap<FieldPlace, usize> = FxHashMap::default();
        for (index, channel) in self.channels.iter_mut().enumerate() {
            channel.tracks.clear();
            channels.insert(channel.binding.place.clone(), index);
        }
        let old_switches = std::mem::take(&mut self.switches);
        let rests: FxHashMap<&FieldPlace, &Value> =
            old_switches.iter().map(|switch| (&switch.binding.place, &switch.binding.value)).collect();

        for (member, file) in motion.members.iter().enumerate().filter_map(|(index, it)| Some((index, it.clip.file()?)))
        {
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
                    self.channels[known].tracks.retain(|(other, _)| *other != member);
                    self.channels[known].tracks.push((member, index));
                    self.channels[known].is_relative = track.relative;
                } else {
                    if let Some(rest) = rests.get(&binding.place) {
                        binding.value = (*rest).clone();
                    }
                    self.switches.push(Switch { binding, track: (member, index), key: None });
                }
            }
        }
        let driven: FxHashSet<&FieldPlace> = self.switches.iter().map(|switch| &switch.binding.place).collect();
        for Switch { binding, .. } in old_switches.iter().filter(|it| !driven.contains(&it.binding.place)) {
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
        to: &[Moment],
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
            let goal = channel.sample(to, &channel.tracks, &self.start);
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
        if self.switches.is_empty() {
            return;
        }
        // What cannot be mixed comes from the clip that counts most.
        let leader = heaviest(to.iter().map(|moment| moment.weight));
        for switch in &mut self.switches {
            let (member, index) = switch.track;
            let Some(&Moment { file: Some(file), time, .. }) = to.get(member).filter(|_| leader == Some(member)) else {
                switch.key = None;
                continue;
            };
            let track = &file.clip.tracks[index];
            let key = track.key_at(time);
            if switch.key.replace(key) != Some(key) {
                let animator = world.components_of::<Animator>(owner).next().map(|(_, animator)| animator);
                let find = |name: &str| find_target(world, owner, animator?, name).map(EntityRef::Live);
                let value = switch.binding.held(&track.keys[key].value, find);
                outcome.write(owner, &switch.binding.place, value, Some((file.clone(), index)));
            }
        }
    }
}

impl Outcome {
    pub(super) fn write(
        &mut self,
        owner: EntityKey,
        place: &FieldPlace,
        value: Value,
        track: Option<(Arc<ClipFile>, usize)>,
    ) {
        self.writes.push(FieldWrite { owner, place: place.clone(), value, track });
    }
}
