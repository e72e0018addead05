//! Decides which entities the merged scene has, and under which parents.

use super::conflicts::Conflicts;
use super::entity::{AS_OURS, KEPT, by_side, changes, merge_content};
use super::flat::{Content, Flat, Key, Node, Place};
use super::values::pick;
use crate::documents::scene::owner_of;
use cuelight_runtime::schema::{EntityRef, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct MergedTree<'a> {
    /// The base, ours and theirs.
    pub versions: [&'a Flat; 3],
    pub nodes: FxHashMap<Key, Node>,
    /// The keys of all that either side has, in an order that depends on nothing else.
    keys: Vec<&'a Key>,
    pub conflicts: Conflicts,
}

impl<'a> MergedTree<'a> {
    pub fn new(versions: [&'a Flat; 3]) -> Self {
        let [_, ours, theirs] = versions;
        let only_theirs = theirs.in_order.iter().filter(|key| !ours.nodes.contains_key(*key));
        let keys = ours.in_order.iter().chain(only_theirs).collect();
        let mut tree = Self { versions, nodes: FxHashMap::default(), keys, conflicts: Conflicts::default() };
        tree.merge_entities();
        tree.break_cycles();
        tree.settle_deletions();
        tree
    }

    pub fn note(&mut self, key: &Key, deeds: [String; 2], outcome: &'static str) {
        if let Some(node) = self.nodes.get_mut(key) {
            node.content.comments.push(self.conflicts.of_deeds(key, deeds, outcome));
        }
    }

    /// An entity's name as ours has it, or else as theirs has.
    pub fn name_of(&self, key: &Key) -> &'a str {
        self.versions[1..].iter().find_map(|side| side.nodes.get(key)).map_or("", |node| node.content.name())
    }

    pub fn path_of(&self, key: &Key) -> String {
        let lineage = std::iter::successors(Some(key), |key| Some(&self.nodes.get(*key)?.place.parent));
        let mut names: Vec<&str> = lineage.take_while(|key| !key.is_empty()).map(|key| self.name_of(key)).collect();
        names.reverse();
        names.join("/")
    }

    fn moved_to(&self, place: &Place) -> String {
        match &*place.parent {
            "" => "has its parent as the top level".into(),
            _ => format!("has its parent as `{}`", self.name_of(&place.parent)),
        }
    }

    /// Takes in every entity that either side has, those that the other has deleted too.
    fn merge_entities(&mut self) {
        let blank = Content::default();
        for key in self.keys.clone() {
            let [base, ours, theirs] = self.versions.map(|version| version.nodes.get(key));
            let (Some(ours), Some(theirs)) = (ours, theirs) else {
                let copy =
                    ours.or(theirs).map(|only| Node { place: only.place.clone(), content: only.content.clone() });
                self.nodes.extend(copy.map(|node| (key.clone(), node)));
                continue;
            };
            let contents = [base.map_or(&blank, |base| &base.content), &ours.content, &theirs.content];
            let content = merge_content(key, contents, &mut self.conflicts);
            let place = pick([base.map(|base| &base.place), Some(&ours.place), Some(&theirs.place)]).flatten();
            self.nodes.insert(key.clone(), Node { place: place.unwrap_or(&ours.place).clone(), content });
            if place.is_none() {
                self.note(key, [self.moved_to(&ours.place), self.moved_to(&theirs.place)], AS_OURS);
            }
        }
    }

    /// Each side may have moved one of two entities under the other. Their move is then taken back.
    fn break_cycles(&mut self) {
        let ours = self.versions[1];
        let mut rooted: FxHashSet<Key> = [Key::default()].into_iter().collect();
        for key in self.keys.clone() {
            let mut chain: Vec<Key> = Vec::new();
            let mut next = key.clone();
            while !rooted.contains(&next) {
                let Some(start) = chain.iter().position(|other| *other == next) else {
                    chain.push(next.clone());
                    next = self.nodes[&next].place.parent.clone();
                    continue;
                };
                // Ours has no cycle, and nor has theirs, so one of these is somewhere else in ours.
                for member in &chain[start..] {
                    if let Some(our_node) = ours.nodes.get(member)
                        && let Some(node) = self.nodes.get_mut(member)
                        && node.place != our_node.place
                    {
                        let theirs = std::mem::replace(&mut node.place, our_node.place.clone());
                        let ours = format!("has `{}` inside it", self.name_of(&theirs.parent));
                        self.note(member, [ours, self.moved_to(&theirs)], AS_OURS);
                        break;
                    }
                }
                chain.clear();
                next = key.clone();
            }
            rooted.extend(chain);
        }
    }

    /// Removes what one side has deleted. If the other has worked on any of it, all of that deletion is taken back,
    /// since deleting again is easy and restoring is not.
    fn settle_deletions(&mut self) {
        let [base, ours, theirs] = self.versions;
        for (is_deleted_by_us, deleter, keeper) in [(true, ours, theirs), (false, theirs, ours)] {
            // Each deleted entity, with the topmost one that it was deleted with.
            let mut tops: FxHashMap<&Key, &Key> = FxHashMap::default();
            for key in &keeper.in_order {
                if base.nodes.contains_key(key) && !deleter.nodes.contains_key(key) {
                    tops.insert(key, tops.get(&keeper.nodes[key].place.parent).copied().unwrap_or(key));
                }
            }
            let mut contested = FxHashSet::default();
            for (key, deed) in self.work_on(keeper, &tops) {
                if contested.insert(tops[key]) {
                    self.note(tops[key], by_side(is_deleted_by_us, "deleted it".into(), deed), KEPT);
                }
            }
            for (key, top) in tops {
                if !contested.contains(top) {
                    self.nodes.remove(key);
                }
            }
        }
    }

    /// What `keeper` has done that needs any of the `deleted` entities, each with the one that it needs.
    fn work_on(&self, keeper: &'a Flat, deleted: &FxHashMap<&'a Key, &'a Key>) -> Vec<(&'a Key, String)> {
        let base = self.versions[0];
        let mut found = Vec::new();
        for key in &keeper.in_order {
            let node = &keeper.nodes[key];
            let old = base.nodes.get(key);
            let name = node.content.name();
            let is_changed = old.is_none_or(|old| old.content != node.content);
            if let Some(old) = old
                && deleted.contains_key(key)
            {
                let whose = if deleted[key] == key { String::new() } else { format!(" of `{name}`") };
                if is_changed {
                    found.push((key, format!("changed {}{whose}", changes(&old.content, &node.content).join(", "))));
                } else if old.place != node.place {
                    found.push((key, format!("changed the parent{whose}")));
                }
            } else if let Some(merged) = self.nodes.get(key)
                && let Some((&parent, _)) = deleted.get_key_value(&merged.place.parent)
            {
                found.push((parent, format!("put `{name}` under it")));
            }
            if is_changed {
                let before = old.map(|old| references_of(&old.content)).unwrap_or_default();
                for target in references_of(&node.content).into_iter().filter(|target| !before.contains(target)) {
                    found.extend(
                        deleted.get_key_value(&target).map(|(&it, _)| (it, format!("made `{name}` refer to it"))),
                    );
                }
            }
        }
        found
    }
}

fn references_of(content: &Content) -> Vec<Key> {
    let mut found = Vec::new();
    for value in content.values() {
        value.visit(&mut |value| {
            if let Value::Entity(EntityRef::Address(address)) = value {
                found.push(owner_of(address).into());
            }
        });
    }
    found
}
