//! Finding entities by name.

use super::{EntityKey, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A search that ends within this many entities needs no index.
const SHORT_SEARCH: usize = 32;

/// The entities that have each name.
pub(super) type NameIndex = FxHashMap<Arc<str>, FxHashSet<EntityKey>>;

impl World {
    /// The first descendant that has a name, in tree order.
    pub fn find_by_name(&self, top: EntityKey, name: &str) -> Option<EntityKey> {
        self.search(self.subtree(top).skip(1), name, |key| {
            let is_under_top = self.lineage(key).skip(1).any(|ancestor| ancestor == top);
            (is_under_top && self.depth(key) > 0).then_some(key)
        })
    }

    pub fn find_by_path(&self, top: EntityKey, path: &str) -> Option<EntityKey> {
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        self.search(self.children(top), name, |key| {
            if self.parent(key) != Some(top) {
                None
            } else if rest.is_empty() {
                Some(key)
            } else {
                self.find_by_path(key, rest)
            }
        })
    }

    /// An entity by its whole path, among the autoloads or in the scene.
    pub fn find_path(&self, path: &str) -> Option<EntityKey> {
        self.children(self.root).find_map(|hidden| self.find_by_path(hidden, path))
    }

    /// What `resolve` gives for the first entity of `walk` that has a name and resolves. `walk` must be in tree order,
    /// and `resolve` must refuse every entity outside it.
    fn search(
        &self,
        walk: impl Iterator<Item = EntityKey>,
        name: &str,
        resolve: impl Fn(EntityKey) -> Option<EntityKey>,
    ) -> Option<EntityKey> {
        let test =
            |key: EntityKey| if &*self[key].name == name && !self.is_destroyed(key) { resolve(key) } else { None };
        let mut walk = walk.peekable();
        let found = walk.by_ref().take(SHORT_SEARCH).find_map(&test);
        if found.is_some() || walk.peek().is_none() {
            return found;
        }
        // Walking soon meets a common name, so it goes on for as long as trying all who have the name would take.
        let named = self.names.get_or_init(|| self.index_all_names()).get(name)?;
        let found = walk.by_ref().take(named.len()).find_map(&test);
        if found.is_some() {
            return found;
        }
        let next = walk.next()?;
        let untried = named.iter().filter(|&&key| !self.is_destroyed(key) && self.tree_order(next, key).is_le());
        let resolved = untried.filter_map(|&key| Some((key, resolve(key)?)));
        resolved.min_by(|a, b| self.tree_order(a.0, b.0)).map(|(_, found)| found)
    }

    fn index_all_names(&self) -> NameIndex {
        let mut names = NameIndex::default();
        for (key, entity) in &self.entities {
            names.entry(entity.name.clone()).or_default().insert(key);
        }
        names
    }

    pub(super) fn index_name(&mut self, key: EntityKey) {
        if let Some(names) = self.names.get_mut() {
            names.entry(self.entities[key].name.clone()).or_default().insert(key);
        }
    }

    pub(super) fn unindex_name(&mut self, key: EntityKey) {
        let name = &self.entities[key].name;
        if let Some(names) = self.names.get_mut()
            && let Some(named) = names.get_mut(name)
            && named.remove(&key)
            && named.is_empty()
        {
            names.remove(name);
        }
    }
}
