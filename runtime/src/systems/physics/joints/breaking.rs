//! Joints that give way under too great a force.

use super::loads::{Bodies, Impulses};
use crate::schema::{EntityRef, Value};
use crate::systems::physics::Physics;
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;
use indexmap::IndexMap;
use rapier3d::prelude::RigidBodyHandle;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A joint that has broken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointBreak {
    pub joint: ComponentKey,
    pub connected: Option<EntityKey>,
    /// Where the joint's anchor was, in the world.
    pub point: Vec3,
    /// The force that it bore, and the most that it could bear, in newtons.
    pub force: f32,
    pub break_force: f32,
}

impl Physics {
    pub(super) fn note_velocities(&mut self) {
        self.joints.velocities.clear();
        if self.joints.holding().any(|(_, built, _)| built.fields.break_force > 0.0) {
            let awake = self.sim.bodies.iter().filter(|(_, body)| body.is_dynamic() && !body.is_sleeping());
            self.joints.velocities.extend(awake.map(|(handle, body)| (handle, [body.linvel(), body.angvel()])));
        }
    }

    /// Call this just after rapier's step, while the bodies still have its forces. It disables the joints that break.
    pub(in crate::systems::physics) fn end_joint_step(&mut self, world: &mut World) {
        let dt = self.sim.integration_parameters.dt;
        let mut impulses = Impulses::default();
        let mut assemblies: Vec<Bodies> = Vec::new();
        let mut assembly_of: FxHashMap<RigidBodyHandle, usize> = FxHashMap::default();
        // For each assembly in which a joint breaks, the part of the force that the joint could not bear.
        let mut excess: IndexMap<usize, f32, FxBuildHasher> = IndexMap::default();
        let mut forces = Vec::new();
        let mut broken = Vec::new();
        for (key, built, handle) in self.joints.holding().filter(|(_, built, _)| built.fields.break_force > 0.0) {
            let is_moving =
                |&body: &RigidBodyHandle| self.sim.bodies[body].is_dynamic() && !self.sim.bodies[body].is_sleeping();
            let Some(body) = built.ends.iter().rev().map(|end| end.body).find(is_moving) else { continue };
            if !assembly_of.contains_key(&body) {
                let assembly = self.assembly_of(body);
                self.measure(&assembly, &mut impulses);
                assembly_of.extend(assembly.iter().map(|&body| (body, assemblies.len())));
                assemblies.push(assembly);
            }
            let force = impulses.get(&handle).map_or(0.0, |impulse| impulse.length() / dt);
            let break_force = built.fields.break_force as f32;
            forces.push((key, force));
            if force > break_force {
                let part = excess.entry(assembly_of[&body]).or_default();
                *part = part.max(1.0 - break_force / force);
                let connected = if let Some(EntityRef::Live(it)) = built.fields.connected { Some(it) } else { None };
                let point = *self.sim.bodies[built.ends[1].body].position() * built.frames[1].translation;
                broken.push(JointBreak { joint: key, connected, point, force, break_force });
            }
        }
        for (key, force) in forces {
            if let Some(Some(built)) = self.joints.all.get_mut(&key) {
                built.force = force;
            }
        }
        for it in &broken {
            world.change(it.joint, |joint| joint.data.record_mut().put("enabled", Value::Bool(false)));
        }
        self.joints.broken = broken;
        for (assembly, part) in excess {
            self.give_back_speed(&assemblies[assembly], part);
        }
    }

    /// A joint holds for the whole of the step in which it breaks. This undoes part of what that step did to the speeds
    /// of an assembly and of what struck it, so that a blow carries on through.
    fn give_back_speed(&mut self, assembly: &Bodies, part: f32) {
        let mut bodies = assembly.clone();
        for &collider in assembly.iter().flat_map(|&body| self.sim.bodies[body].colliders()) {
            for pair in self.sim.narrow_phase.contact_pairs_with(collider).filter(|it| it.has_any_active_contact()) {
                bodies.extend(
                    [pair.collider1, pair.collider2].iter().filter_map(|&it| self.sim.colliders.get(it)?.parent()),
                );
            }
        }
        for handle in bodies {
            let Some(&[velocity, spin]) = self.joints.velocities.get(&handle) else { continue };
            let body = &mut self.sim.bodies[handle];
            body.set_linvel(body.linvel().lerp(velocity, part), true);
            body.set_angvel(body.angvel().lerp(spin, part), true);
        }
    }

    /// The joints that broke in the last step, in tree order.
    pub fn take_broken_joints(&mut self, world: &World) -> Vec<JointBreak> {
        let mut broken = std::mem::take(&mut self.joints.broken);
        broken.sort_by(|a, b| world.component_order(a.joint, b.joint));
        broken
    }

    /// The force in newtons that a joint bore in the last step, if it holds and has a break force.
    pub fn joint_force(&self, world: &World, key: ComponentKey) -> Option<f32> {
        let built = self.joints.get(world, key)?;
        (built.fields.break_force > 0.0 && world.is_in_effect(key)).then_some(built.force)
    }
}
