use super::Physics;
use super::faults::no_body;
use crate::components::{ComponentType, Joint, JointKind};
use crate::schema::EntityRef;
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::{Quat, Vec3};
use rapier3d::prelude::{
    GenericJoint, GenericJointBuilder, ImpulseJointHandle, JointAxesMask, Pose, RigidBodyHandle, SpringJointBuilder,
};

#[derive(Default)]
pub(super) struct Tie {
    /// What the joint was made from. It waits while either body is out of play.
    made: Option<(Joint, [RigidBodyHandle; 2], ImpulseJointHandle)>,
}

impl Physics {
    pub(super) fn refresh_joints(&mut self, world: &World, changed: &[EntityKey], regrouped: bool) {
        let mut keys: Vec<ComponentKey> =
            changed.iter().flat_map(|&key| world.in_effect::<Joint>(key)).map(|(key, _)| key).collect();
        let affected = |key: &&ComponentKey| regrouped || !world.is_in_effect(**key);
        keys.extend(self.joints.keys().filter(|_| regrouped || !changed.is_empty()).filter(affected));
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            let old = self.joints.remove(&key).unwrap_or_default().made;
            let fields = world.component(key).filter(|_| world.is_in_effect(key)).and_then(|it| Joint::of(&it.data));
            let wanted = fields.and_then(|fields| Some((fields, self.ends(world, key, fields)?)));
            let made = match (old, wanted) {
                (Some(old), Some((fields, ends))) if (&old.0, old.1) == (fields, ends) => Some(old),
                (old, wanted) => {
                    old.map(|(.., handle)| self.sim.remove_impulse_joint(handle));
                    wanted.map(|(fields, ends)| (fields.clone(), ends, self.tie(world, key, fields, ends)))
                }
            };
            self.joints.extend(fields.map(|_| (key, Tie { made })));
        }
    }

    fn ends(&mut self, world: &World, key: ComponentKey, fields: &Joint) -> Option<[RigidBodyHandle; 2]> {
        let carrier = |entity| world.lineage(entity).find_map(|key| Some(self.bodies.get(&key)?.handle));
        let Some(own) = carrier(world[key].entity) else {
            let error = no_body();
            self.problems.push(world.problem_at(key, Part::Whole, error.code(), error).into_warning());
            return None;
        };
        let other = match fields.connected {
            Some(EntityRef::Live(other)) => carrier(world.get(other).filter(|it| it.in_play()).map(|_| other)?),
            _ => None,
        };
        Some([own, other.unwrap_or(self.ground)]).filter(|[own, other]| own != other)
    }

    /// Joins the two bodies as they stand now.
    fn tie(
        &mut self,
        world: &World,
        key: ComponentKey,
        fields: &Joint,
        ends: [RigidBodyHandle; 2],
    ) -> ImpulseJointHandle {
        let entity = world[key].entity;
        let (anchor, turn) = (world.matrix(entity).transform_point3(fields.anchor), world.world_rotation(entity));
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
