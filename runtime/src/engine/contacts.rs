//! Enter, Stay and Exit, from comparing what touches after each physics step with what touched before.

use super::Engine;
use super::calls::Detail;
use crate::base::Callback;
use crate::engine::luau::Handle;
use crate::systems::physics::{Contact, Touch};
use crate::trace::{Cause, Event};
use crate::world::{ComponentKey, EntityKey};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::VecDeque;

/// Two entities, in the order of their keys, and whether a trigger is between them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair(EntityKey, EntityKey, bool);

#[derive(Default)]
struct Touching {
    /// The physics step that found them so.
    step: u64,
    /// The colliders that touch. There is seldom more than one pair.
    colliders: smallvec::SmallVec<[[ComponentKey; 2]; 1]>,
    /// As the pair's first entity feels it.
    contact: Contact,
}

impl Touching {
    /// A step's first touch gives the point and the normal, and the impulses add up.
    fn add(&mut self, step: u64, colliders: [ComponentKey; 2], contact: Contact) {
        if std::mem::replace(&mut self.step, step) != step {
            self.colliders.clear();
            self.contact = Contact { impulse: 0.0, ..contact };
        }
        self.colliders.push(colliders);
        self.contact.impulse += contact.impulse;
    }
}

/// Each step finds the pairs in much the same order, so keeping that order in memory spares the cache.
type Pairs = IndexMap<Pair, Touching, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Contacts {
    steps: u64,
    /// The pairs that have had an Enter and no Exit.
    open: Pairs,
    /// Pairs that lost their colliders in mid-contact, with the entity that hears first.
    lost: VecDeque<(Pair, EntityKey, Contact, Cause)>,
}

#[derive(Clone, Copy)]
enum Phase {
    Enter,
    Stay,
    Exit,
}

impl Engine {
    fn in_tree_order(&self, Pair(a, b, _): Pair) -> [EntityKey; 2] {
        if self.world().tree_order(a, b).is_le() { [a, b] } else { [b, a] }
    }

    /// Collisions before triggers, each in tree order.
    fn sort_pairs<T>(&self, pairs: &mut [(Pair, T)]) {
        let world = self.world();
        pairs.sort_by(|(p, _), (q, _)| {
            let ([a, b], [c, d]) = (self.in_tree_order(*p), self.in_tree_order(*q));
            p.2.cmp(&q.2).then_with(|| world.tree_order(a, c)).then_with(|| world.tree_order(b, d))
        });
    }

    pub(super) fn report_contacts(&self, mut touches: Vec<Touch>) {
        if !self.contacts.borrow().lost.is_empty() {
            self.end_lost_contacts();
            touches.retain(|touch| touch.colliders.iter().all(|&key| self.world().is_in_effect(key)));
        }
        // Most pairs have no script that would hear of them. Those need no turn, and are brought up to date in place.
        let listens = |entity| {
            let world = self.world();
            world
                .get(entity)
                .is_some_and(|it| it.components().iter().any(|&key| self.defines(key, Callback::is_contact)))
        };
        let any_listens = self.classes.borrow().any_defines(Callback::is_contact);
        let is_heard = |pair: &Pair| any_listens && (listens(pair.0) || listens(pair.1));
        let mut contacts = self.contacts.borrow_mut();
        contacts.steps += 1;
        let (step, mut heard) = (contacts.steps, Pairs::default());
        for Touch { entities: [a, b], colliders, trigger, contact } in touches {
            let (pair, contact) =
                if a < b { (Pair(a, b, trigger), contact) } else { (Pair(b, a, trigger), contact.reversed()) };
            let pairs = if is_heard(&pair) { &mut heard } else { &mut contacts.open };
            pairs.entry(pair).or_default().add(step, colliders, contact);
        }
        let mut turns: Vec<(Pair, Option<Touching>)> = Vec::new();
        contacts.open.retain(|pair, touching| {
            let goes_on = touching.step == step || heard.contains_key(pair);
            let needs_exit = !goes_on && is_heard(pair);
            turns.extend(needs_exit.then_some((*pair, None)));
            goes_on || needs_exit
        });
        drop(contacts);
        turns.extend(heard.into_iter().map(|(pair, touching)| (pair, Some(touching))));
        self.take_turns(turns);
    }

    fn take_turns(&self, mut turns: Vec<(Pair, Option<Touching>)>) {
        self.sort_pairs(&mut turns);
        let ordered: Vec<_> = turns.into_iter().map(|(pair, now)| (pair, self.in_tree_order(pair)[0], now)).collect();
        for (pair, first, mut now) in ordered {
            now.iter_mut()
                .for_each(|it| it.colliders.retain(|keys| keys.iter().all(|&key| self.world().is_in_effect(key))));
            let now = now.filter(|it| !it.colliders.is_empty());
            let mut contacts = self.contacts.borrow_mut();
            if contacts.lost.iter().any(|lost| lost.0 == pair) {
                continue;
            }
            let (phase, contact) = match (contacts.open.swap_remove(&pair), &now) {
                (None, Some(now)) => (Phase::Enter, now.contact),
                (Some(_), Some(now)) => (Phase::Stay, now.contact),
                (Some(before), None) => (Phase::Exit, before.contact),
                (None, None) => continue,
            };
            contacts.open.extend(now.map(|now| (pair, now)));
            drop(contacts);
            self.announce(pair, first, phase, contact);
        }
    }

    fn announce(&self, Pair(a, b, trigger): Pair, first: EntityKey, phase: Phase, contact: Contact) {
        use Callback::*;
        let callback = [[CollisionEnter, CollisionStay, CollisionExit], [TriggerEnter, TriggerStay, TriggerExit]]
            [usize::from(trigger)][phase as usize];
        let sides = [(a, b, contact), (b, a, contact.reversed())];
        for (entity, other, contact) in if first == a { sides } else { [sides[1], sides[0]] } {
            if trigger {
                self.tell(entity, callback, Detail { other: Some(other), arguments: &[] }, Handle::Entity(other));
            } else {
                let detail = Detail {
                    other: Some(other),
                    arguments: &[Event::Point(contact.point), Event::Normal(contact.normal)],
                };
                self.tell(entity, callback, detail, (Handle::Entity(other), contact));
            }
        }
    }

    /// Ends the contacts of those of an entity's colliders that are no longer in the world.
    pub(super) fn lose_contacts_of(&self, entity: EntityKey) {
        let world = self.world();
        let gone = |key: &&ComponentKey| world[**key].data.is_physical() && !world.is_in_effect(**key);
        let gone: FxHashSet<ComponentKey> = world[entity].components().iter().filter(gone).copied().collect();
        if gone.is_empty() && (world[entity].in_play() || !world[entity].is_physical()) {
            return;
        }
        let contacts = &mut *self.contacts.borrow_mut();
        let emptied = contacts.open.extract_if(.., |pair, touching| {
            touching.colliders.retain(|keys| !keys.iter().any(|key| gone.contains(key)));
            touching.colliders.is_empty() || !world[entity].in_play() && [pair.0, pair.1].contains(&entity)
        });
        let mut lost: Vec<_> = emptied.collect();
        self.sort_pairs(&mut lost);
        let cause = self.calls.cause.get();
        contacts.lost.extend(
            lost.into_iter().map(|(pair, touching)| (pair, self.in_tree_order(pair)[0], touching.contact, cause)),
        );
    }

    pub(super) fn end_lost_contacts(&self) {
        let next = || self.contacts.borrow_mut().lost.pop_front();
        while let Some((pair, first, contact, cause)) = next() {
            self.because(cause, || self.announce(pair, first, Phase::Exit, contact));
        }
    }

    /// Closing a scene sends no exits.
    pub(super) fn drop_lost_contacts(&self) {
        self.contacts.borrow_mut().lost.clear();
    }

    /// Where solids touch now, with their normals.
    pub fn contact_points(&self) -> Vec<Contact> {
        self.contacts.borrow().open.iter().filter(|(pair, _)| !pair.2).map(|(_, touching)| touching.contact).collect()
    }

    /// Whether two entities are between an Enter and its Exit, by a trigger or else as solids.
    pub(crate) fn are_touching(&self, a: EntityKey, b: EntityKey, trigger: bool) -> bool {
        self.contacts.borrow().open.contains_key(&Pair(a.min(b), a.max(b), trigger))
    }
}
