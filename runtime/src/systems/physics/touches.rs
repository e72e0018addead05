//! What touches what, after a step.

use super::Physics;
use super::colliders::owners;
use crate::world::{ComponentKey, EntityKey};
use glam::Vec3;
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent,
};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Where two solids touch, as the first of them feels it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Contact {
    pub point: Vec3,
    /// Points away from the other solid.
    pub normal: Vec3,
    pub impulse: f32,
}

impl Contact {
    pub fn reversed(self) -> Self {
        Self { normal: Vec3::ZERO - self.normal, ..self }
    }
}

/// Two colliders that touch after a step, and the entities that are told of it.
pub struct Touch {
    pub entities: [EntityKey; 2],
    pub colliders: [ComponentKey; 2],
    pub trigger: bool,
    pub contact: Contact,
}

/// The pairs that have a contact, each with its index in rapier's list. Many pairs in that list are only near
/// each other.
pub(super) type ContactIndices = Vec<(usize, [ColliderHandle; 2])>;

#[derive(Default)]
pub(super) struct StepEvents {
    /// Triggers that were entered during the step. A fast body may have left again by its end.
    entered: Mutex<Vec<(ColliderHandle, ColliderHandle)>>,
    has_new_contact: AtomicBool,
}

impl StepEvents {
    pub fn entered(&mut self) -> &mut Vec<(ColliderHandle, ColliderHandle)> {
        self.entered.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EventHandler for StepEvents {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.has_new_contact.fetch_or(event.started() && !event.sensor(), Relaxed);
        if event.started()
            && event.sensor()
            && let Ok(mut entered) = self.entered.lock()
        {
            entered.push((event.collider1(), event.collider2()));
        }
    }
    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}
    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

impl Physics {
    pub(super) fn touch(&self, handles: [ColliderHandle; 2], trigger: bool, contact: Contact) -> Option<Touch> {
        let (a, first) = owners(self.sim.colliders.get(handles[0])?);
        let (b, second) = owners(self.sim.colliders.get(handles[1])?);
        (first != second).then_some(Touch { entities: [first, second], colliders: [a, b], trigger, contact })
    }

    fn pair_at(&self, index: usize) -> Option<&ContactPair> {
        Some(&self.sim.narrow_phase.contact_graph().raw_graph().raw_edges().get(index)?.weight)
    }

    fn list_contacts(&mut self, has_new_contact: bool) {
        let handles = |pair: &ContactPair| [pair.collider1, pair.collider2];
        if has_new_contact || self.in_contact.iter().any(|&(index, old)| self.pair_at(index).map(handles) != Some(old))
        {
            let pairs =
                self.sim.narrow_phase.contact_pairs().enumerate().filter(|(_, pair)| pair.has_any_active_contact());
            self.in_contact = pairs.map(|(index, pair)| (index, handles(pair))).collect();
        }
    }

    pub(super) fn touches(&mut self, events: StepEvents) -> Vec<Touch> {
        self.list_contacts(events.has_new_contact.into_inner());
        let entered = events.entered.into_inner().unwrap_or_default();
        let narrow = &self.sim.narrow_phase;
        let pairs = self.in_contact.iter().filter_map(|&(index, _)| self.pair_at(index));
        let solid = pairs.filter(|pair| pair.has_any_active_contact()).filter_map(|pair| {
            let (manifold, deepest) = pair.find_deepest_contact()?;
            let local = manifold.subshape_pos1().map_or(deepest.local_p1, |pose| *pose * deepest.local_p1);
            let point = *self.sim.colliders.get(pair.collider1)?.position() * local;
            let contact =
                Contact { point, normal: Vec3::ZERO - manifold.data.normal, impulse: pair.total_impulse_magnitude() };
            let is_touching = deepest.dist <= super::character::TOUCHING || contact.impulse > 0.0;
            if is_touching { self.touch([pair.collider1, pair.collider2], false, contact) } else { None }
        });
        let overlapping = narrow.intersection_pairs().filter(|pair| pair.2).map(|(a, b, _)| (a, b));
        let mut touches = Vec::with_capacity(self.in_contact.len());
        touches.extend(solid);
        touches.extend(overlapping.chain(entered).filter_map(|(a, b)| self.touch([a, b], true, Contact::default())));
        touches
    }
}
