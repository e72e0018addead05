//! Showing only what was selected, and what has been added since.

use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{EntityKey, World};
use rustc_hash::{FxHashMap, FxHashSet};

struct Isolated {
    scene: ProjectPath,
    roots: FxHashSet<Id>,
    /// The roots, and all that is under them.
    keys: FxHashSet<EntityKey>,
}

#[derive(Default)]
pub(super) struct Isolation {
    /// Every entity of the world that was last followed, by which new ones are told from old.
    known: FxHashMap<EntityKey, Id>,
    isolated: Option<Isolated>,
}

impl Isolation {
    pub fn is_on(&self) -> bool {
        self.isolated.is_some()
    }

    pub fn shows(&self, key: EntityKey) -> bool {
        self.isolated.as_ref().is_none_or(|isolated| isolated.keys.contains(&key))
    }

    /// It takes effect with the next [`Self::follow`].
    pub fn toggle(&mut self, work: &Workspace) {
        if self.isolated.take().is_none() {
            let roots = work.selection().ids().iter().cloned().collect();
            self.isolated = Some(Isolated { scene: work.scene().path().clone(), roots, keys: FxHashSet::default() });
        }
    }

    /// Catches up with the world that is shown. With no list of what has `changed`, anything may have.
    pub fn follow(&mut self, work: &Workspace, changed: Option<&[EntityKey]>) {
        let world = work.world();
        self.isolated.take_if(|isolated| isolated.scene != *work.scene().path());
        let added = match changed {
            Some(changed) => self.note_changes(world, changed),
            None => self.note_all(world),
        };
        if let Some(Isolated { roots, keys, .. }) = &mut self.isolated {
            roots.extend(added);
            roots.retain(|id| world.by_id(id).is_some());
            *keys = roots.iter().filter_map(|id| world.by_id(id)).flat_map(|root| world.subtree(root)).collect();
        }
    }

    /// Gives the entities that are new.
    fn note_changes(&mut self, world: &World, changed: &[EntityKey]) -> Vec<Id> {
        let mut added = Vec::new();
        for &key in changed.iter().filter(|&&key| key != world.scene) {
            match world.get(key) {
                None => _ = self.known.remove(&key),
                Some(entity) if self.known.insert(key, entity.id.clone()).is_none() => added.push(entity.id.clone()),
                Some(_) => {}
            }
        }
        added
    }

    /// Gives the entities that are new, if anything is isolated.
    fn note_all(&mut self, world: &World) -> Vec<Id> {
        let old = std::mem::replace(&mut self.known, world.all().map(|key| (key, world[key].id.clone())).collect());
        if !self.is_on() {
            return Vec::new();
        }
        let old: FxHashSet<Id> = old.into_values().collect();
        self.known.values().filter(|id| !old.contains(*id)).cloned().collect()
    }
}
