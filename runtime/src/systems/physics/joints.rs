//! Joints between bodies.

use super::Physics;
use super::faults::no_body;
use crate::components::{ComponentType, Joint, JointKind};
use crate::schema::EntityRef;
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::{Quat, Vec3};
use rapier3d::prelude::{
    GenericJoint, GenericJointBuilder, ImpulseJointHandle, JointAxesMask, Pose, RigidBodyHandle, SpringJointBuilder,
};

pub(super) struct BuiltJoint {
    fields: Joint,
    bodies: [RigidBodyHandle; 2],
    handle: ImpulseJointHandle,
}

impl Physics {
    pub(super) fn refresh_joints(&mut self, world: &World, changed: &[EntityKey], bodies_changed: bool) {
        let mut keys: Vec<ComponentKey> =
            changed.iter().flat_map(|&key| world.in_effect::<Joint>(key)).map(|(key, _)| key).collect();
        if bodies_changed {
            keys.extend(self.joints.keys());
        } else if !changed.is_empty() {
            keys.extend(self.joints.keys().filter(|&&key| !world.is_in_effect(key)));
        }
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            self.refresh_joint(world, key);
        }
    }

    fn refresh_joint(&mut self, world: &World, key: ComponentKey) {
        let fields = if world.is_in_effect(key) { Joint::of(&world[key].data) } else { None };
        let bodies = match fields {
            Some(fields) => self.bodies_to_join(world, key, fields),
            None => None,
        };
        if let Some(Some(old)) = self.joints.get(&key) {
            if Some(&old.fields) == fields && Some(old.bodies) == bodies {
                return;
            }
            self.sim.remove_impulse_joint(old.handle);
        }
        let Some(fields) = fields else {
            self.joints.remove(&key);
            return;
        };
        let built = bodies.map(|bodies| BuiltJoint {
            fields: fields.clone(),
            bodies,
            handle: self.insert_joint(world, key, fields, bodies),
        });
        self.joints.insert(key, built);
    }

    /// The joint's own body and the one that it connects to, unless either is out of play or they are the same.
    fn bodies_to_join(&mut self, world: &World, key: ComponentKey, fields: &Joint) -> Option<[RigidBodyHandle; 2]> {
        let body_of = |entity| world.lineage(entity).find_map(|key| Some(self.bodies.get(&key)?.handle));
        let Some(own) = body_of(world[key].entity) else {
            let error = no_body();
            self.problems.push(world.problem_at(key, Part::Whole, error.code(), error).into_warning());
            return None;
        };
        let other = match fields.connected {
            Some(EntityRef::Live(other)) if world.get(other).is_some_and(|it| it.in_play()) => {
                body_of(other).unwrap_or(self.ground)
            }
            Some(EntityRef::Live(_)) => return None,
            _ => self.ground,
        };
        if own == other { None } else { Some([own, other]) }
    }

    /// Joins two bodies in the poses that they have.
    fn insert_joint(
        &mut self,
        world: &World,
        key: ComponentKey,
        fields: &Joint,
        ends: [RigidBodyHandle; 2],
    ) -> ImpulseJointHandle {
        let entity = world[key].entity;
        let anchor = world.matrix(entity).transform_point3(fields.anchor);
        let turn = world.world_rotation(entity);
        let [first, second] = ends.map(|end| self.sim.bodies[end].position().inverse());
        let locked = |axes, rotation: Quat| {
            let frame = Pose::from_parts(anchor, rotation);
            GenericJointBuilder::new(axes)
                .local_frame1(first * frame)
                .local_frame2(second * frame)
                .contacts_enabled(false)
                .build()
        };
        let joint: GenericJoint = match fields.kind {
            JointKind::Fixed => locked(JointAxesMask::LOCKED_FIXED_AXES, turn),
            JointKind::Hinge { axis } => locked(
                JointAxesMask::LOCKED_REVOLUTE_AXES,
                turn * Quat::from_rotation_arc(Vec3::X, axis.normalize_or(Vec3::Y)),
            ),
            JointKind::Spring { rest_length, stiffness, damping } => {
                let far_end = if let Some(EntityRef::Live(other)) = fields.connected {
                    world.world_position(other)
                } else {
                    anchor
                };
                let spring = SpringJointBuilder::new(rest_length as f32, stiffness as f32, damping as f32);
                spring.local_anchor1(first * anchor).local_anchor2(second * far_end).into()
            }
        };
        self.sim.insert_impulse_joint(ends[0], ends[1], joint)
    }
}
