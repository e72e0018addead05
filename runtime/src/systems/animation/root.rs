//! Root motion: the root bone's travel over the ground is taken out of the pose, and given to the entity.

use super::clips::{ModelClip, find_bone};
use super::{ModelPose, Motion};
use crate::assets::ModelFile;
use crate::assets::model::NodePose;
use crate::base::Result;
use crate::base::math::pose_of;
use crate::components::{Animator, CharacterController, Model, RootMotion};
use crate::world::{ComponentKey, EntityKey, World};
use glam::{Affine3A, Quat, Vec3};
use std::f32::consts::{PI, TAU};

/// A clip that loops more often than this in one frame travels only this far.
const MAX_LAPS: usize = 64;

/// Some travel in the model's space, and a turn about its vertical in radians.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stride {
    shift: Vec3,
    turn: f32,
}

impl Stride {
    fn then(self, next: Self) -> Self {
        Self { shift: self.shift + Quat::from_rotation_y(self.turn) * next.shift, turn: self.turn + next.turn }
    }

    /// This with a share of another added.
    pub fn plus(self, other: Self, share: f64) -> Self {
        Self { shift: self.shift + other.shift * share as f32, turn: self.turn + other.turn * share as f32 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct RootBone {
    node: usize,
    takes_turns: bool,
    /// From the space of the bone's parent to the model's.
    to_model: Affine3A,
    parent_rotation: Quat,
}

impl RootBone {
    pub fn of(model: &ModelFile, animator: &Animator) -> Result<Option<Self>> {
        let node = match &*animator.root_bone {
            _ if animator.root_motion == RootMotion::Off || model.is_missing => None,
            "" => model.root_bone(),
            name => Some(find_bone(model, name)?),
        };
        Ok(node.map(|node| {
            let to_model = model.nodes[node].parent.map_or(Affine3A::IDENTITY, |parent| model.matrix_at_rest(parent));
            let takes_turns = animator.root_motion == RootMotion::MoveAndTurn;
            Self { node, takes_turns, to_model, parent_rotation: pose_of(to_model).1 }
        }))
    }

    /// How far a pose of the bone is from its first in the clip.
    fn since(&self, first: &NodePose, pose: &NodePose) -> Stride {
        let shift = self.to_model.transform_vector3(pose.position - first.position).with_y(0.0);
        if !self.takes_turns {
            return Stride { shift, turn: 0.0 };
        }
        let change = self.parent_rotation * pose.rotation * first.rotation.inverse() * self.parent_rotation.inverse();
        Stride { shift, turn: 2.0 * libm::atan2f(change.y, change.w) }
    }

    /// Keeps the bone over the place where its clip begins.
    pub fn pin(&self, clip: &ModelClip, pose: &mut ModelPose) {
        let Some(Some(bone)) = pose.nodes.get_mut(self.node) else { return };
        let Stride { shift, turn } = self.since(&clip.sample_node(self.node, 0.0), bone);
        let back = self.to_model.inverse().transform_vector3(shift);
        if back.is_finite() {
            bone.position -= back;
        }
        if self.takes_turns {
            let undo = self.parent_rotation.inverse() * Quat::from_rotation_y(-turn) * self.parent_rotation;
            bone.rotation = (undo * bone.rotation).normalize();
        }
    }

    /// The travel between two times of a clip, as the entity is turned at the first of them.
    fn between(&self, clip: &ModelClip, from: f64, to: f64) -> Stride {
        let first = clip.sample_node(self.node, 0.0);
        let [from, to] = [from, to].map(|time| self.since(&first, &clip.sample_node(self.node, time)));
        let turn = (to.turn - from.turn + PI).rem_euclid(TAU) - PI;
        Stride { shift: Quat::from_rotation_y(-from.turn) * (to.shift - from.shift), turn }
    }

    /// The travel while a motion's time goes on from `time` by `elapsed`.
    pub fn stride(&self, motion: &Motion, weights: &[f64], time: f64, elapsed: f64, is_looping: bool) -> Stride {
        let mut total = Stride::default();
        for (member, &weight) in motion.members.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
            let Some(clip) = member.clip.bones.as_ref().filter(|it| self.node < it.model.nodes.len()) else { continue };
            let length = member.clip.length();
            let from = motion.time_of(member, time, is_looping);
            let mut from = if is_looping && length > 0.0 { from % length } else { from };
            let mut left = elapsed * motion.scale_of(member);
            let mut stride = Stride::default();
            for _ in 0..MAX_LAPS {
                let to = (from + left).clamp(0.0, length);
                stride = stride.then(self.between(clip, from, to));
                if !is_looping || length == 0.0 || to == from + left {
                    break;
                }
                left -= to - from;
                from = length - to;
            }
            total = total.plus(stride, weight);
        }
        total
    }
}

/// A move that only physics can make.
pub struct CharacterMove {
    pub controller: ComponentKey,
    /// In the world's space.
    pub displacement: Vec3,
}

/// The CharacterController on an entity, or else the nearest one above it.
pub(super) fn controller_of(world: &World, entity: EntityKey) -> Option<ComponentKey> {
    world.lineage(entity).find_map(|key| world.in_effect::<CharacterController>(key).next()).map(|(key, _)| key)
}

/// Gives a stride to the Animator's entity, or to the character that it is a part of. `fall` is how far that drops.
pub(super) fn travel(world: &mut World, owner: EntityKey, stride: Stride, fall: Vec3) -> Result<Option<CharacterMove>> {
    let is_turned_around = world.components_of::<Model>(owner).any(|(_, model)| model.turn_around);
    let shift = if is_turned_around { -stride.shift } else { stride.shift };
    let displacement = world.matrix(owner).transform_vector3(shift);
    let controller = controller_of(world, owner);
    let mover = controller.map_or(owner, |key| world[key].entity);
    if stride.turn != 0.0 {
        // A mirror reverses the turn.
        let below = world.lineage(owner).take_while(|&key| key != mover).chain([mover]);
        let sign: f32 = below.map(|key| world.transform(key).scale()).map(|it| (it.x * it.z).signum()).product();
        world.rotate(mover, Vec3::Y * (stride.turn * sign).to_degrees());
    }
    match controller {
        Some(controller) if displacement + fall != Vec3::ZERO && displacement.is_finite() => {
            return Ok(Some(CharacterMove { controller, displacement: displacement + fall }));
        }
        None if displacement != Vec3::ZERO => {
            world.set_world_position(owner, world.world_position(owner) + displacement)?
        }
        _ => {}
    }
    Ok(None)
}
