//! Which prefabs hold which, found before any entity is made: a few small files can multiply into billions.

use super::{EntityDef, Library, SceneDef};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;

pub(super) const MAX_PREFAB_NESTING: usize = 64;

/// What one expansion has learnt about the prefabs that it meets. Its maps are by path.
#[derive(Default)]
pub(super) struct Nesting {
    summaries: FxHashMap<String, Arc<Summary>>,
    /// For a file and a prefab that it holds, the cycle that this makes, if any.
    cycles: FxHashMap<String, FxHashMap<String, Option<Arc<str>>>>,
    /// How many entities each prefab comes to.
    sizes: FxHashMap<String, usize>,
}

#[derive(Default)]
struct Summary {
    /// How many of its entities are not instances of a readable prefab.
    plain_entities: usize,
    /// The prefab of each of the others.
    instances: Vec<Arc<SceneDef>>,
}

impl Nesting {
    /// The shortest chain of files by which `prefab` holds `holder` in its turn, such as `a.ron → b.ron → a.ron`.
    ///
    /// No instance on a cycle is expanded. Going round until a file came up again would try every order of the files.
    pub fn cycle(&mut self, library: &mut Library, holder: &str, prefab: &Arc<SceneDef>) -> Option<Arc<str>> {
        let path = &prefab.source.path;
        if let Some(known) = self.cycles.get(holder).and_then(|held| held.get(path)) {
            return known.clone();
        }
        let cycle = self.find_cycle(library, holder, prefab).map(|files| files.join(" → ").into());
        self.cycles.entry(holder.to_owned()).or_default().insert(path.clone(), cycle.clone());
        cycle
    }

    fn find_cycle(&mut self, library: &mut Library, holder: &str, prefab: &Arc<SceneDef>) -> Option<Vec<String>> {
        let mut held_by = FxHashMap::from_iter([(prefab.source.path.clone(), holder.to_owned())]);
        let mut pending = VecDeque::from([prefab.clone()]);
        while !held_by.contains_key(holder) {
            let outer = pending.pop_front()?;
            for inner in &self.summary(library, &outer).instances {
                if !held_by.contains_key(&inner.source.path) {
                    held_by.insert(inner.source.path.clone(), outer.source.path.clone());
                    pending.push_back(inner.clone());
                }
            }
        }
        let mut files = vec![holder.to_owned()];
        while let Some(outer) = held_by.remove(&files[files.len() - 1]) {
            files.push(outer);
        }
        files.reverse();
        Some(files)
    }

    /// How many entities a prefab comes to. `depth` is how many prefabs it lies in.
    pub fn size_of(&mut self, library: &mut Library, prefab: &SceneDef, depth: usize) -> usize {
        let path = &prefab.source.path;
        if let Some(&known) = self.sizes.get(path) {
            return known;
        }
        let summary = self.summary(library, prefab);
        let mut size = summary.plain_entities;
        for inner in &summary.instances {
            let is_expanded = depth < MAX_PREFAB_NESTING && self.cycle(library, path, inner).is_none();
            size = size.saturating_add(if is_expanded { self.size_of(library, inner, depth + 1) } else { 1 });
        }
        self.sizes.insert(path.clone(), size);
        size
    }

    fn summary(&mut self, library: &mut Library, prefab: &SceneDef) -> Arc<Summary> {
        if let Some(known) = self.summaries.get(&prefab.source.path) {
            return known.clone();
        }
        let mut summary = Summary::default();
        let mut pending: Vec<&EntityDef> = prefab.entities.iter().collect();
        while let Some(def) = pending.pop() {
            pending.extend(def.instance.iter().flat_map(|it| &it.added).flat_map(|it| &it.children));
            pending.extend(&def.children);
            match def.prefab().and_then(|path| library.scene(path).ok()) {
                Some(inner) => summary.instances.push(inner),
                None => summary.plain_entities += 1,
            }
        }
        self.summaries.entry(prefab.source.path.clone()).or_insert(Arc::new(summary)).clone()
    }
}
