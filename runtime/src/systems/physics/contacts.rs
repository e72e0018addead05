//! Enter, Stay and Exit, found by comparing what touches after each physics step with what touched before.

use super::{Contact, Touch};
use crate::base::Callback;
use crate::world::{ComponentKey, EntityKey, World};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// Two entities that touch. `a` has the lesser key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    a: EntityKey,
    b: EntityKey,
    is_trigger: bool,
}

impl Pair {
    fn in_tree_order(self, world: &World) -> [EntityKey; 2] {
        if world.tree_order(self.a, self.b).is_le() { [self.a, self.b] } else { [self.b, self.a] }
    }
}

/// Puts collisions before triggers, and each of those in tree order.
fn sort_pairs<T>(world: &World, pairs: &mut [(Pair, T)]) {
    pairs.sort_by(|(left, _), (right, _)| {
        let ours = left.in_tree_order(world);
        let theirs = right.in_tree_order(world);
        let by_kind = left.is_trigger.cmp(&right.is_trigger);
        by_kind.then_with(|| world.tree_order(ours[0], theirs[0])).then_with(|| world.tree_order(ours[1], theirs[1]))
    });
}

#[derive(Default)]
struct Touching {
    /// The latest physics step in which the pair touched.
    step: u64,
    /// The pairs of colliders that touch. There is seldom more than one.
    colliders: smallvec::SmallVec<[[ComponentKey; 2]; 1]>,
    /// The contact as the pair's `a` feels it.
    contact: Contact,
}

impl Touching {
    /// A step's first touch gives the point and the normal, and the impulses add up.
    fn add(&mut self, step: u64, colliders: [ComponentKey; 2], contact: Contact) {
        if self.step != step {
            self.step = step;
            self.colliders.clear();
            self.contact = Contact { impulse: 0.0, ..contact };
        }
        self.colliders.push(colliders);
        self.contact.impulse += contact.impulse;
    }
}

/// Each step finds the pairs in much the same order, so keeping that order in memory spares the cache.
type Pairs = IndexMap<Pair, Touching, FxBuildHasher>;

/// What a contact is broken by losing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Party {
    Entity(EntityKey),
    Collider(ComponentKey),
}

/// The pairs that each party is in, and some that it has left.
#[derive(Default)]
struct PairsByParty(FxHashMap<Party, smallvec::SmallVec<[Pair; 2]>>);

impl PairsByParty {
    fn add(&mut self, pair: Pair, touching: &Touching) {
        let colliders = touching.colliders.iter().flatten().copied().map(Party::Collider);
        for party in colliders.chain([Party::Entity(pair.a), Party::Entity(pair.b)]) {
            self.0.entry(party).or_default().push(pair);
        }
    }
}

/// A pair whose callback has yet to be decided, since the callbacks of the pairs before it may disable its colliders.
pub struct PendingContact {
    pair: Pair,
    /// The entity that is told first.
    first: EntityKey,
    /// `None` if the pair has parted.
    touching: Option<Touching>,
}

/// A callback that both entities of a pair are due.
pub struct ContactEvent {
    pub callback: Callback,
    /// The entity that is told first.
    pub first: EntityKey,
    pub second: EntityKey,
    /// The contact as `first` feels it, and as `second` does.
    pub contacts: [Contact; 2],
}

impl ContactEvent {
    fn new(pair: Pair, first: EntityKey, phase: Phase, contact: Contact) -> Self {
        let callback = match (pair.is_trigger, phase) {
            (false, Phase::Enter) => Callback::CollisionEnter,
            (false, Phase::Stay) => Callback::CollisionStay,
            (false, Phase::Exit) => Callback::CollisionExit,
            (true, Phase::Enter) => Callback::TriggerEnter,
            (true, Phase::Stay) => Callback::TriggerStay,
            (true, Phase::Exit) => Callback::TriggerExit,
        };
        if first == pair.a {
            Self { callback, first, second: pair.b, contacts: [contact, contact.reversed()] }
        } else {
            Self { callback, first, second: pair.a, contacts: [contact.reversed(), contact] }
        }
    }
}

#[derive(Clone, Copy)]
enum Phase {
    Enter,
    Stay,
    Exit,
}

/// Which entities touch. `Cause` is whatever the owner wants to be told about why a contact was broken.
#[derive(Default)]
pub struct Contacts<Cause> {
    step: u64,
    /// The pairs that have had an Enter and no Exit.
    open: Pairs,
    /// The Exits of pairs whose colliders were disabled or destroyed while they touched.
    broken: VecDeque<(Pair, ContactEvent, Cause)>,
    broken_pairs: FxHashSet<Pair>,
    /// An index of `open`, made when a contact may first have been broken after a step.
    by_party: Option<PairsByParty>,
}

impl<Cause: Copy> Contacts<Cause> {
    /// Takes in a physics step's touches, and returns the pairs that have an entity that `listens`, in callback order.
    /// Most pairs have none, and are brought up to date here.
    pub fn update(
        &mut self,
        world: &World,
        touches: Vec<Touch>,
        listens: impl Fn(EntityKey) -> bool,
    ) -> Vec<PendingContact> {
        self.step += 1;
        self.by_party = None;
        let has_listener = |pair: &Pair| listens(pair.a) || listens(pair.b);
        let mut with_listeners = Pairs::default();
        for Touch { entities: [a, b], colliders, trigger: is_trigger, contact } in touches {
            let pair = Pair { a: a.min(b), b: a.max(b), is_trigger };
            let contact = if a < b { contact } else { contact.reversed() };
            let pairs = if has_listener(&pair) { &mut with_listeners } else { &mut self.open };
            pairs.entry(pair).or_default().add(self.step, colliders, contact);
        }

        let mut pending = Vec::new();
        self.open.retain(|pair, touching| {
            let still_touches = touching.step == self.step || with_listeners.contains_key(pair);
            let needs_exit = !still_touches && has_listener(pair);
            if needs_exit {
                pending.push((*pair, None));
            }
            still_touches || needs_exit
        });
        pending.extend(with_listeners.into_iter().map(|(pair, touching)| (pair, Some(touching))));
        sort_pairs(world, &mut pending);
        let with_order =
            |(pair, touching): (Pair, _)| PendingContact { pair, first: pair.in_tree_order(world)[0], touching };
        pending.into_iter().map(with_order).collect()
    }

    /// Decides a pair's callback, from the colliders that are still in effect.
    pub fn resolve(&mut self, world: &World, pending: PendingContact) -> Option<ContactEvent> {
        let PendingContact { pair, first, mut touching } = pending;
        if self.broken_pairs.contains(&pair) {
            return None;
        }
        if let Some(touching) = &mut touching {
            touching.colliders.retain(|keys| keys.iter().all(|&key| world.is_in_effect(key)));
        }
        let before = self.open.swap_remove(&pair);
        match touching {
            Some(touching) if !touching.colliders.is_empty() => {
                let phase = if before.is_some() { Phase::Stay } else { Phase::Enter };
                let event = ContactEvent::new(pair, first, phase, touching.contact);
                if let Some(by_party) = &mut self.by_party {
                    by_party.add(pair, &touching);
                }
                self.open.insert(pair, touching);
                Some(event)
            }
            _ => Some(ContactEvent::new(pair, first, Phase::Exit, before?.contact)),
        }
    }

    /// Breaks the contacts of those of an entity's colliders that are no longer in effect.
    pub fn break_stale(&mut self, world: &World, entity: EntityKey, cause: Cause) {
        let is_gone = |key: &ComponentKey| world[*key].data.is_physical() && !world.is_in_effect(*key);
        let gone: FxHashSet<ComponentKey> = world[entity].components().iter().copied().filter(is_gone).collect();
        let is_in_play = world[entity].in_play();
        if gone.is_empty() && (is_in_play || !world[entity].is_physical()) {
            return;
        }
        let by_party = self.by_party.get_or_insert_with(|| {
            let mut by_party = PairsByParty::default();
            for (&pair, touching) in &self.open {
                by_party.add(pair, touching);
            }
            by_party
        });
        let mut lost: Vec<Party> = gone.iter().copied().map(Party::Collider).collect();
        if !is_in_play {
            lost.push(Party::Entity(entity));
        }
        let mut parted = Vec::new();
        for pair in lost.iter().filter_map(|party| by_party.0.remove(party)).flatten() {
            let Some(touching) = self.open.get_mut(&pair) else { continue };
            touching.colliders.retain(|keys| !keys.iter().any(|key| gone.contains(key)));
            if touching.colliders.is_empty() || !is_in_play && (pair.a == entity || pair.b == entity) {
                parted.extend(self.open.swap_remove_entry(&pair));
            }
        }
        sort_pairs(world, &mut parted);
        for (pair, touching) in parted {
            let event = ContactEvent::new(pair, pair.in_tree_order(world)[0], Phase::Exit, touching.contact);
            self.broken.push_back((pair, event, cause));
            self.broken_pairs.insert(pair);
        }
    }

    /// The Exit of the contact that was broken earliest.
    pub fn pop_broken(&mut self) -> Option<(ContactEvent, Cause)> {
        let (pair, event, cause) = self.broken.pop_front()?;
        self.broken_pairs.remove(&pair);
        Some((event, cause))
    }

    pub fn discard_broken(&mut self) {
        self.broken.clear();
        self.broken_pairs.clear();
    }

    /// Where solids touch.
    pub fn points(&self) -> Vec<Contact> {
        self.open.iter().filter(|(pair, _)| !pair.is_trigger).map(|(_, touching)| touching.contact).collect()
    }

    /// Each entity that `entity` is in contact with, and whether that is through a trigger.
    pub fn partners_of(&self, entity: EntityKey) -> impl Iterator<Item = (EntityKey, bool)> {
        let own = self.open.keys().filter(move |pair| pair.a == entity || pair.b == entity);
        own.map(move |pair| (if pair.a == entity { pair.b } else { pair.a }, pair.is_trigger))
    }

    /// Whether two entities are between an Enter and its Exit, as a trigger and something else, or as two solids.
    pub fn are_touching(&self, a: EntityKey, b: EntityKey, is_trigger: bool) -> bool {
        self.open.contains_key(&Pair { a: a.min(b), b: a.max(b), is_trigger })
    }
}
