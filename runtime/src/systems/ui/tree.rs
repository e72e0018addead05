//! Which element holds which, with what has been measured of each. It follows the world's journal, and forgets only
//! the measurements that a change bears on.

use super::tracks::Tracks;
use crate::components::{Layout, Theme, Variables};
use crate::world::{Bookmark, EntityKey, World};
use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The cells of a Layout in one room.
pub(super) struct Grid {
    pub layout: Layout,
    pub width: Option<f32>,
    pub has_height: bool,
    /// The columns, and the rows.
    pub axes: [Tracks; 2],
    /// For each column in which a child stretches, the width that the rows were measured with.
    pub measured_widths: FxHashMap<usize, f32>,
}

#[derive(Default)]
pub(super) struct Node {
    /// The nearest element above this one, or the world's root.
    parent: EntityKey,
    /// Its place among the parent's children.
    pub index: usize,
    /// In tree order.
    pub children: Vec<EntityKey>,
    /// The element's own Theme when it was last looked at.
    theme: Option<Box<Theme>>,
    /// The element's size, by the width that it was offered. Without this, nested columns would be measured
    /// exponentially often.
    pub sizes: SmallVec<[(Option<f32>, Vec2); 2]>,
    /// The one that was used last comes last.
    pub grids: Vec<Grid>,
}

impl Node {
    /// Forgets what depends on the child at `index`, or on those after it.
    fn forget_from(&mut self, index: usize) {
        self.sizes.clear();
        for axis in self.grids.iter_mut().flat_map(|grid| &mut grid.axes) {
            axis.truncate(index);
        }
    }
}

/// The world's root stands for the window, and holds the outermost elements.
#[derive(Default)]
pub(super) struct ElementTree {
    nodes: FxHashMap<EntityKey, Node>,
    bookmark: Bookmark,
}

fn is_element(world: &World, key: EntityKey) -> bool {
    let components = world.get(key).map_or(&[][..], |entity| entity.components());
    components.iter().any(|&it| world[it].data.is_ui() && world.is_in_effect(it))
}

fn parent_of(world: &World, key: EntityKey) -> EntityKey {
    world.lineage(key).skip(1).find(|&it| is_element(world, it)).unwrap_or(world.root)
}

fn theme_of(world: &World, key: EntityKey) -> Option<&Theme> {
    world.in_effect::<Theme>(key).next().map(|(_, theme)| theme)
}

impl ElementTree {
    /// `key` must be an element, or the world's root.
    pub fn node(&mut self, key: EntityKey) -> &mut Node {
        self.nodes.entry(key).or_default()
    }

    /// The elements that hold an entity, outermost first, and then the entity. It is empty unless that is an element.
    pub fn lineage(&self, world: &World, key: EntityKey) -> Vec<EntityKey> {
        let is_element = |key: &EntityKey| *key != world.root && self.nodes.contains_key(key);
        let outwards = std::iter::successors(Some(key), |key| Some(self.nodes.get(key)?.parent));
        let mut lineage: Vec<EntityKey> = outwards.take_while(is_element).collect();
        lineage.reverse();
        lineage
    }

    pub fn update(&mut self, world: &World) {
        match world.changes_since(&mut self.bookmark) {
            Some([]) => {}
            // Any Text may show a variable.
            Some(changes) if changes.iter().any(|&key| world.components_of::<Variables>(key).next().is_some()) => {
                self.rebuild(world)
            }
            Some(changes) if changes.len() <= 64 + self.nodes.len() * 16 => self.follow(world, changes),
            _ => self.rebuild(world),
        }
    }

    fn rebuild(&mut self, world: &World) {
        self.nodes.clear();
        let mut elements: Vec<EntityKey> = world.ui_components().into_iter().map(|key| world[key].entity).collect();
        elements.dedup();
        for key in elements {
            let parent = self.enrol(world, key);
            self.append(parent, key);
        }
    }

    /// Gives an element a node that agrees with the world, and returns its parent.
    fn enrol(&mut self, world: &World, key: EntityKey) -> EntityKey {
        let node = self.node(key);
        node.parent = parent_of(world, key);
        node.theme = theme_of(world, key).cloned().map(Box::new);
        node.sizes.clear();
        node.parent
    }

    fn append(&mut self, parent: EntityKey, key: EntityKey) {
        let children = &mut self.node(parent).children;
        let index = children.len();
        children.push(key);
        self.node(key).index = index;
    }

    fn follow(&mut self, world: &World, changes: &[EntityKey]) {
        let changed = self.affected_by(world, changes);
        let mut resized: Vec<EntityKey> = changed.iter().copied().collect();
        if changed.iter().all(|&key| self.has_same_parent(world, key))
            && changed.iter().all(|&key| self.is_between_its_neighbours(world, key))
        {
            for &key in &changed {
                self.enrol(world, key);
            }
        } else {
            resized.extend(self.take_out(&changed));
            self.put_back(world, &changed);
        }

        // A change of size may reach every element above.
        let mut seen = FxHashSet::default();
        for mut key in resized {
            while key != world.root
                && seen.insert(key)
                && let Some(&Node { parent, index, .. }) = self.nodes.get(&key)
            {
                self.node(parent).forget_from(index);
                key = parent;
            }
        }
    }

    /// Whether an entity was an element and still is, with the same parent.
    fn has_same_parent(&self, world: &World, key: EntityKey) -> bool {
        self.nodes.get(&key).is_some_and(|node| is_element(world, key) && node.parent == parent_of(world, key))
    }

    fn is_between_its_neighbours(&self, world: &World, key: EntityKey) -> bool {
        let Node { parent, index, .. } = self.nodes[&key];
        let siblings = &self.nodes[&parent].children;
        let around = &siblings[index.saturating_sub(1)..siblings.len().min(index + 2)];
        around.is_sorted_by(|&a, &b| world.tree_order(a, b).is_lt())
    }

    /// The entities that are or were elements, and whose places or sizes the changes bear on directly.
    fn affected_by(&mut self, world: &World, changes: &[EntityKey]) -> FxHashSet<EntityKey> {
        let mut affected: FxHashSet<EntityKey> = changes.iter().copied().collect();
        affected.retain(|&key| key != world.root && (self.nodes.contains_key(&key) || is_element(world, key)));

        // An element that comes, goes, moves or changes its Theme gives those under it another parent or style.
        let mut restyled = FxHashSet::default();
        for &key in &affected {
            let is_same = self.has_same_parent(world, key) && self.nodes[&key].theme.as_deref() == theme_of(world, key);
            if !is_same && world.get(key).is_some_and(|entity| entity.in_play()) && !restyled.contains(&key) {
                restyled.extend(world.subtree(key));
            }
        }
        for key in restyled {
            if let Some(node) = self.nodes.get_mut(&key) {
                node.grids.clear();
                affected.insert(key);
            }
        }
        affected
    }

    /// Removes a parent's children from `first` on, and returns them.
    fn split_off(&mut self, parent: EntityKey, first: usize) -> Vec<EntityKey> {
        let node = self.node(parent);
        node.forget_from(first);
        node.children.split_off(first)
    }

    /// Takes elements out of their parents' children, and returns those parents.
    fn take_out(&mut self, leaving: &FxHashSet<EntityKey>) -> Vec<EntityKey> {
        let mut firsts: FxHashMap<EntityKey, usize> = FxHashMap::default();
        for node in leaving.iter().filter_map(|key| self.nodes.get(key)) {
            let first = firsts.entry(node.parent).or_insert(node.index);
            *first = node.index.min(*first);
        }
        for (&parent, &first) in &firsts {
            for key in self.split_off(parent, first) {
                if !leaving.contains(&key) {
                    self.append(parent, key);
                }
            }
        }
        firsts.into_keys().collect()
    }

    /// Puts those that are elements where they belong, and forgets the others.
    fn put_back(&mut self, world: &World, taken: &FxHashSet<EntityKey>) {
        let mut joining: FxHashMap<EntityKey, Vec<EntityKey>> = FxHashMap::default();
        for &key in taken {
            if is_element(world, key) {
                joining.entry(self.enrol(world, key)).or_default().push(key);
            } else {
                self.nodes.remove(&key);
            }
        }
        for (parent, mut children) in joining {
            children.sort_by(|&a, &b| world.tree_order(a, b));
            let first = self.node(parent).children.partition_point(|&it| world.tree_order(it, children[0]).is_lt());
            children.extend(self.split_off(parent, first));
            children.sort_by(|&a, &b| world.tree_order(a, b));
            for key in children {
                self.append(parent, key);
            }
        }
    }
}
