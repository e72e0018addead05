//! Which entities have a row: those under expanded parents, or those that match the search.

use crate::workspace::Workspace;
use cuelight_runtime::components::Model;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{EntityKey, World};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Outline {
    /// Call `invalidate` after changing this.
    pub search: String,
    /// The entities that the user has expanded or collapsed from how they start out.
    pub toggled: FxHashSet<Id>,
    rows: Vec<EntityKey>,
    /// The revision of the shown world's outline that `rows` was made from.
    revision: Option<(u64, u64)>,
}

pub(super) fn is_prefab_instance(work: &Workspace, id: &str) -> bool {
    work.scene().tree().get(id).is_some_and(|def| def.prefab().is_some())
}

/// Prefab instances and models start collapsed, and other entities expanded.
fn starts_collapsed(work: &Workspace, id: &str) -> bool {
    let world = work.world();
    is_prefab_instance(work, id)
        || world.by_id(id).is_some_and(|key| world.components_of::<Model>(key).next().is_some())
}

impl Outline {
    pub fn rows(&self) -> &[EntityKey] {
        &self.rows
    }

    pub fn index_of(&self, world: &World, id: &Id) -> Option<usize> {
        self.rows.iter().position(|&key| world[key].id == *id)
    }

    /// While this holds, the rows are a flat list of matches.
    pub fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    pub fn is_expanded(&self, work: &Workspace, id: &Id) -> bool {
        self.toggled.contains(id) == starts_collapsed(work, id)
    }

    pub fn set_expanded(&mut self, work: &Workspace, id: &Id, is_expanded: bool) {
        if self.is_expanded(work, id) != is_expanded {
            self.invalidate();
            if !self.toggled.remove(id) {
                self.toggled.insert(id.clone());
            }
        }
    }

    pub fn invalidate(&mut self) {
        self.revision = None;
    }

    /// Makes the rows again if they are out of date.
    pub fn refresh(&mut self, work: &Workspace) {
        let revision = Some(work.shown().outline_revision());
        if self.revision == revision {
            return;
        }
        self.revision = revision;
        self.rows.clear();
        let world = work.world();
        if self.is_searching() {
            let query = self.search.trim().to_lowercase();
            self.rows.extend(world.all().filter(|&key| world[key].name.to_lowercase().contains(&query)));
            return;
        }
        let mut next = world.children(world.scene).next();
        while let Some(key) = next {
            self.rows.push(key);
            let descends = world.children(key).next().is_some() && self.is_expanded(work, &world[key].id);
            next = world.next_within(world.scene, key, descends);
        }
    }
}
