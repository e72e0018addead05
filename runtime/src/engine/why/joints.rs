//! Reasons why a joint did not break, and why jointed bodies did not collide.

use super::{Explainer, Reason};
use crate::components::{BodyKind, CharacterController, Joint, RigidBody};
use crate::schema::EntityRef;
use crate::systems::physics::{JointBreak, body_of, fault_of};
use crate::world::{ComponentKey, EntityKey};
use rustc_hash::FxHashMap;

/// What an entity's joints have borne.
#[derive(Default)]
pub(super) struct JointLoads {
    /// Each joint's greatest force, and its frame.
    greatest: FxHashMap<ComponentKey, (f32, u32)>,
    /// The force that last broke each joint, and its frame.
    broken: FxHashMap<ComponentKey, (f32, u32)>,
}

impl JointLoads {
    pub fn note_step(&mut self, game: &Explainer, entity: EntityKey, broken: &[JointBreak]) {
        let frame = game.clock.frame;
        for (joint, _) in game.world.components_of::<Joint>(entity) {
            if let Some(broken) = broken.iter().find(|it| it.joint == joint) {
                self.broken.insert(joint, (broken.force, frame));
                self.greatest.remove(&joint);
            } else if let Some(force) = game.systems.physics.borrow().joint_force(game.world, joint) {
                self.broken.remove(&joint);
                if self.greatest.get(&joint).is_none_or(|&(greatest, _)| force > greatest * 1.001) {
                    self.greatest.insert(joint, (force, frame));
                }
            }
        }
    }
}

/// A force with as many decimals as its size needs.
fn newtons(force: f32) -> String {
    let decimals = if force < 10.0 { 2 } else { usize::from(force < 1000.0) };
    format!("{force:.decimals$} N")
}

impl Explainer<'_> {
    /// A reason for each of an entity's joints.
    pub(super) fn why_did_not_break(&self, loads: &JointLoads, key: EntityKey) -> Vec<Reason> {
        let joints = self.world.components_of::<Joint>(key);
        let reasons: Vec<Reason> = joints.map(|(joint, fields)| self.why_holds(loads, joint, fields)).collect();
        if !reasons.is_empty() {
            return reasons;
        }
        let is_connected = |it: &Joint| it.connected == Some(EntityRef::Live(key));
        let holder = self.world.all().find(|&other| self.world.components_of(other).any(|(_, it)| is_connected(it)));
        let path = self.path(key);
        vec![match holder {
            Some(holder) => {
                let cause =
                    format!("{path} has no Joint of its own; the one that holds it is on {}.", self.path(holder));
                self.reason(holder, cause, "Put the script there: only the entity of the Joint hears it break.")
            }
            None => self.reason(key, format!("{path} has no Joint."), "Add one, and give it a break force."),
        }]
    }

    fn why_holds(&self, loads: &JointLoads, key: ComponentKey, fields: &Joint) -> Reason {
        let world = self.world;
        let entity = world[key].entity;
        let connected = if let Some(EntityRef::Live(other)) = fields.connected { Some(other) } else { None };
        let joint = match connected.filter(|&other| world.get(other).is_some()) {
            Some(other) => format!("The Joint from {} to {}", self.path(entity), self.path(other)),
            None => format!("The Joint on {}", self.path(entity)),
        };
        let is_dynamic = |key| {
            let body = body_of(world, key).and_then(|body| world.in_effect::<RigidBody>(body).next());
            body.is_some_and(|(_, it)| it.kind == BodyKind::Dynamic)
        };
        let (cause, remedy, frame) = match (loads.broken.get(&key), loads.greatest.get(&key)) {
            (Some(&(force, frame)), _) if !fields.enabled => (
                format!("{joint} broke in frame {frame}, under {}.", newtons(force)),
                "A joint breaks once, and only scripts that are live then hear of it. Enable it to mend it.",
                Some(frame),
            ),
            _ if !fields.enabled => (format!("{joint} is disabled."), "Enable it.", None),
            _ if fields.break_force == 0.0 => {
                (format!("{joint} has no break force, so it never breaks."), "Set its Break force above 0.", None)
            }
            _ if connected.is_some_and(|other| !world.get(other).is_some_and(|it| it.in_play())) => (
                format!("{joint} holds nothing, since the connected entity is inactive or destroyed."),
                "Activate that entity, or connect another.",
                None,
            ),
            _ if !self.systems.physics.borrow().is_holding(world, key) => match fault_of(world, key) {
                Some(fault) => (format!("{joint} holds nothing: {fault}"), "Only a joint that holds can break.", None),
                None => (format!("{joint} has both ends on one body."), "Connect it to another body.", None),
            },
            _ if !is_dynamic(entity) && !connected.is_some_and(is_dynamic) => (
                format!("{joint} bears no force, since neither of its ends is a Dynamic body."),
                "Make one of them Dynamic.",
                None,
            ),
            (_, Some(&(force, frame))) => (
                format!(
                    "{joint} bore {} at most, in frame {frame}, and its break force is {}.",
                    newtons(force),
                    newtons(fields.break_force as f32)
                ),
                "Lower its Break force, or load it harder. A twist alone breaks no joint.",
                Some(frame),
            ),
            _ => (format!("{joint} has been through no physics step."), "Let the game run for another frame.", None),
        };
        Reason { frame, ..self.reason(entity, cause, remedy) }
    }

    /// The joint that keeps the solids of two bodies from meeting, if one does.
    pub(super) fn why_joint_parts(&self, a: EntityKey, b: EntityKey) -> Option<Reason> {
        // A character finds its own contacts, whatever is jointed to it.
        if [a, b].iter().any(|&key| self.world.in_effect::<CharacterController>(key).next().is_some()) {
            return None;
        }
        let joint = self.systems.physics.borrow().joint_without_contacts(a, b)?;
        let on = self.world[joint].entity;
        let cause = format!(
            "The Joint on {} ties {} to {}, and turns off their contacts with each other.",
            self.path(on),
            self.path(a),
            self.path(b)
        );
        Some(self.reason(on, cause, "Tick Collide connected on the Joint."))
    }
}
