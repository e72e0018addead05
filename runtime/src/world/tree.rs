//! The only code that changes parent and child links. Siblings are a linked list, so that removal costs the same
//! among any number of them.

use super::sibling_index::SiblingIndex;
use super::{EntityKey, World};
use std::cmp::Ordering;
use std::iter::successors;

/// Ranks are this far apart, so that most insertions find a free one between their neighbours'.
const RANK_GAP: u64 = 1 << 32;
/// Ranks start again from zero when one passes this.
const MAX_RANK: u64 = 1 << 63;
/// A child that is among this many first ones is found by walking.
const SHORT_WALK: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    /// A destroyed entity keeps its last parent, and so its path.
    parent: Option<EntityKey>,
    first_child: Option<EntityKey>,
    last_child: Option<EntityKey>,
    previous: Option<EntityKey>,
    next: Option<EntityKey>,
    /// A number that rises from each sibling to the next, so that two can be compared without walking the list.
    rank: u64,
    /// How many ancestors the entity has. The root is at 0, so the top level of a scene is at 2.
    level: u16,
    /// How often the entity has been put among siblings. It wraps around.
    placings: u32,
}

impl World {
    fn links(&self, key: EntityKey) -> &Links {
        &self.entities[key].links
    }

    /// The parent, which may be one of the hidden entities.
    pub fn parent(&self, key: EntityKey) -> Option<EntityKey> {
        self.links(key).parent
    }

    /// The parent as a designer sees it: none at the top level.
    pub fn visible_parent(&self, key: EntityKey) -> Option<EntityKey> {
        self.transforms[key].parent
    }

    /// How deep the entity is: 1 at the top level, and 0 for the hidden entities.
    pub fn depth(&self, key: EntityKey) -> usize {
        usize::from(self.links(key).level).saturating_sub(1)
    }

    pub fn children(&self, key: EntityKey) -> impl Iterator<Item = EntityKey> {
        successors(self.links(key).first_child, |&child| self.links(child).next)
    }

    /// The child at an index, counted from 0.
    pub fn child(&self, parent: EntityKey, index: usize) -> Option<EntityKey> {
        if index < SHORT_WALK {
            return self.children(parent).nth(index);
        }
        self.children(parent).nth(SHORT_WALK)?;
        let mut indices = self.sibling_indices.borrow_mut();
        let make = || SiblingIndex::new(&self.children(parent).collect::<Vec<_>>());
        indices.entry(parent).or_insert_with(make).get(index)
    }

    /// The top-level entities of the autoloads, then those of the scene.
    pub fn top_level(&self) -> impl Iterator<Item = EntityKey> {
        self.children(self.root).flat_map(|hidden| self.children(hidden))
    }

    /// The entity itself, then each ancestor.
    pub fn lineage(&self, key: EntityKey) -> impl Iterator<Item = EntityKey> {
        successors(Some(key), |&key| self.parent(key))
    }

    /// The entity itself, then its descendants in tree order.
    pub fn subtree(&self, top: EntityKey) -> impl Iterator<Item = EntityKey> {
        successors(Some(top), move |&key| self.next_within(top, key, true))
    }

    /// What follows `key` in the tree order of `top`'s subtree, with or without entering `key`'s own children.
    pub fn next_within(&self, top: EntityKey, key: EntityKey, descend: bool) -> Option<EntityKey> {
        let onward = || self.lineage(key).take_while(|&key| key != top).find_map(|key| self.links(key).next);
        if descend { self.links(key).first_child.or_else(onward) } else { onward() }
    }

    /// Every entity that is not hidden, in tree order.
    pub fn all(&self) -> impl Iterator<Item = EntityKey> {
        self.subtree(self.root).filter(|&key| self.depth(key) > 0)
    }

    pub fn tree_order(&self, mut a: EntityKey, mut b: EntityKey) -> Ordering {
        let by_level = self.links(a).level.cmp(&self.links(b).level);
        while a != b {
            let first = self.links(a);
            let second = self.links(b);
            if first.parent == second.parent {
                return first.rank.cmp(&second.rank);
            }
            if first.level >= second.level {
                a = first.parent.unwrap_or(a);
            }
            if second.level >= first.level {
                b = second.parent.unwrap_or(b);
            }
        }
        by_level
    }

    pub fn path(&self, key: EntityKey) -> String {
        let mut names: Vec<&str> =
            self.lineage(key).filter(|&key| self.depth(key) > 0).map(|key| &*self[key].name).collect();
        names.reverse();
        names.join("/")
    }

    /// Whether the entity goes on while the scene is paused.
    pub fn runs_when_paused(&self, key: EntityKey) -> bool {
        self.lineage(key).any(|key| self[key].runs_when_paused)
    }

    /// Puts an entity that is not linked before the sibling `next`, or last.
    pub(super) fn link(&mut self, key: EntityKey, parent: EntityKey, next: Option<EntityKey>) {
        let previous = next.map_or(self.links(parent).last_child, |next| self.links(next).previous);
        let floor = previous.map_or(0, |previous| self.links(previous).rank);
        let rank = next.map_or(floor + RANK_GAP, |next| floor.midpoint(self.links(next).rank));
        let level = self.links(parent).level + 1;
        let links = &mut self.entities[key].links;
        *links = Links {
            parent: Some(parent),
            previous,
            next,
            rank,
            level,
            placings: links.placings.wrapping_add(1),
            ..*links
        };
        self.transforms[key].parent = if level > 2 { Some(parent) } else { None };
        self.transforms[parent].has_dependents = true;
        self.join(parent, previous, Some(key));
        self.join(parent, Some(key), next);
        if rank > MAX_RANK {
            self.set_ranks(self.links(parent).first_child, usize::MAX, 0, RANK_GAP);
        } else if rank == floor {
            self.spread_ranks(key, floor);
        }
        if let Some(index) = self.sibling_indices.get_mut().get_mut(&parent) {
            index.insert(key, |key| self.entities[key].links.rank);
        }
    }

    /// Makes room above `floor` by spacing out `first` and as few of the siblings after it as will do. This is Dietz
    /// and Sleator's rule, under which an insertion changes O(log n) ranks on average.
    fn spread_ranks(&mut self, first: EntityKey, floor: u64) {
        let later = successors(self.links(first).next, |&key| self.links(key).next);
        let roomy =
            (2u64..).zip(later.map(|key| self.links(key).rank - floor)).find(|&(gaps, span)| span > gaps * gaps);
        match roomy {
            Some((gaps, span)) => self.set_ranks(Some(first), gaps as usize - 1, floor, span / gaps),
            None => self.set_ranks(Some(first), usize::MAX, floor, RANK_GAP),
        }
    }

    /// Gives evenly spaced ranks above `floor` to at most `count` siblings, starting with `next`.
    fn set_ranks(&mut self, mut next: Option<EntityKey>, count: usize, floor: u64, gap: u64) {
        for place in 0..count {
            let Some(key) = next else { break };
            let links = &mut self.entities[key].links;
            links.rank = floor + gap * (place as u64 + 1);
            next = links.next;
        }
    }

    /// A number that changes whenever the entity gets a new parent, or a new place among its siblings.
    pub fn placings(&self, key: EntityKey) -> u32 {
        self.links(key).placings
    }

    fn is_linked(&self, key: EntityKey) -> bool {
        let Links { parent, previous, .. } = *self.links(key);
        previous.is_some() || parent.and_then(|it| self.get(it)).is_some_and(|it| it.links.first_child == Some(key))
    }

    /// Whether [`Self::all`] has the entity. A destroyed one leaves it once its scripts have been disabled.
    pub fn is_in_tree(&self, key: EntityKey) -> bool {
        let Some(entity) = self.get(key) else { return false };
        if self.depth(key) == 0 {
            return false;
        }
        entity.destroyed.is_none() || self.lineage(key).take(self.depth(key)).all(|it| self.is_linked(it))
    }

    /// The sibling before an entity. The scene's top level follows that of the autoloads.
    pub fn previous_visible_sibling(&self, key: EntityKey) -> Option<EntityKey> {
        let links = self.links(key);
        if links.previous.is_none() && links.parent == Some(self.scene) {
            return self.links(self.autoloads).last_child;
        }
        links.previous
    }

    /// Takes an entity out of its parent's children, if it is still among them.
    pub fn unlink(&mut self, key: EntityKey) {
        let Links { parent: Some(parent), previous, next, .. } = *self.links(key) else { return };
        if !self.is_linked(key) {
            return;
        }
        if self[key].destroyed.is_some() {
            self.note_subtree(key);
        }
        if let Some(index) = self.sibling_indices.get_mut().get_mut(&parent) {
            index.remove(key, |key| self.entities[key].links.rank);
        }
        self.join(parent, previous, next);
        let links = &mut self.entities[key].links;
        links.previous = None;
        links.next = None;
    }

    fn join(&mut self, parent: EntityKey, left: Option<EntityKey>, right: Option<EntityKey>) {
        match left {
            Some(left) => self.entities[left].links.next = right,
            None => self.entities[parent].links.first_child = right,
        }
        match right {
            Some(right) => self.entities[right].links.previous = left,
            None => self.entities[parent].links.last_child = left,
        }
        self.outline_revision += 1;
    }

    /// Makes an entity the last child of `parent`, which must not be under it.
    pub fn reparent(&mut self, key: EntityKey, parent: EntityKey, keep_world: bool) {
        let placement =
            if keep_world && self.parent(key) != Some(parent) { self.placement_under(key, parent) } else { None };
        self.unlink(key);
        self.link(key, parent, None);
        self.refresh_subtree(key);
        if let Some((scale, rotation, position)) = placement {
            self.set_placement(key, position, rotation, scale);
        }
        self.invalidate(key);
    }

    /// Puts an entity before the sibling `next`, or last, with its own transform unchanged.
    pub fn put_before(&mut self, key: EntityKey, parent: EntityKey, next: Option<EntityKey>) {
        if next == Some(key) || self.parent(key) == Some(parent) && self.links(key).next == next {
            return;
        }
        self.unlink(key);
        self.link(key, parent, next);
        self.refresh_subtree(key);
        self.invalidate(key);
    }

    pub fn next_sibling(&self, key: EntityKey) -> Option<EntityKey> {
        self.links(key).next
    }

    /// Moves an entity among its siblings. An index past the end means last.
    pub fn reorder(&mut self, key: EntityKey, index: usize) {
        let Some(parent) = self.parent(key) else { return };
        self.unlink(key);
        self.link(key, parent, self.child(parent, index));
        self.note_subtree(key);
    }

    /// Brings the activity and the level of each entity in a subtree up to date.
    pub(super) fn refresh_subtree(&mut self, top: EntityKey) {
        let mut next = Some(top);
        while let Some(key) = next {
            let inherited = self.parent(key).map(|parent| (self[parent].in_play, self.links(parent).level + 1));
            let (parent_in_play, level) = inherited.unwrap_or((true, 0));
            let entity = &mut self.entities[key];
            entity.in_play = parent_in_play && entity.active && entity.destroyed.is_none();
            entity.links.level = level;
            if entity.physical {
                self.physics_changes.rebuilt.push(key);
            }
            self.note_change(key);
            next = self.next_within(top, key, true);
        }
        self.outline_revision += 1;
    }
}
