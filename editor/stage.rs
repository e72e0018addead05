//! A world that the editor shows: a document's preview, or its copy of a running game.

use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::{EntityKey, World};
use std::sync::atomic::{AtomicU64, Ordering};

/// A number that is higher than every one before it.
pub fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A component with its id. Unlike a game's, its references are addresses.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub id: Option<Id>,
    pub data: Component,
    pub destroyed: bool,
}

pub struct Stage {
    pub world: World,
    epoch: u64,
    revision: u64,
}

impl Default for Stage {
    fn default() -> Self {
        Self { world: World::default(), epoch: next_serial(), revision: next_serial() }
    }
}

impl Stage {
    /// Differs after any change, and between stages.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Differs whenever the Hierarchy's rows would.
    pub fn outline_revision(&self) -> (u64, u64) {
        (self.epoch, self.world.outline_revision())
    }

    /// Ends a run of changes.
    pub fn settle(&mut self) {
        self.world.update_matrices();
        self.world.physics_changes = Default::default();
        self.revision = next_serial();
    }

    pub fn set_props(&mut self, key: EntityKey, props: &EntityProps) {
        let world = &mut self.world;
        if *world[key].name != props.name {
            world.rename(key, &props.name);
        }
        if world[key].is_active() != props.active {
            world.set_active(key, props.active);
        }
        if world[key].groups() != props.groups {
            world[key].groups().to_vec().iter().for_each(|group| world.set_in_group(key, group, false));
            props.groups.iter().for_each(|group| world.set_in_group(key, group, true));
        }
        world.set_runs_when_paused(key, props.runs_when_paused);
        world.set_position(key, props.position);
        world.set_euler(key, props.rotation);
        world.set_scale(key, props.scale);
    }

    pub fn set_parts(&mut self, key: EntityKey, parts: Vec<Part>) {
        let world = &mut self.world;
        let old = world[key].components().to_vec();
        // Reusing what is there leaves the outline's revision alone.
        let reused =
            old.iter().zip(&parts).take_while(|&(&it, part)| world[it].data.kind() == part.data.kind()).count();
        old[reused..].iter().for_each(|&it| world.free_component(it));
        for (index, Part { id, data, destroyed }) in parts.into_iter().enumerate() {
            if index < reused {
                world.change(old[index], |it| (it.id, it.data, it.destroyed) = (id, data, destroyed));
            } else {
                let added = world.attach(key, id, data, None);
                world.change(added, |it| it.destroyed = destroyed);
            }
        }
    }

    pub fn remove_subtree(&mut self, top: EntityKey) {
        let keys: Vec<EntityKey> = self.world.subtree(top).collect();
        self.world.unlink(top);
        keys.into_iter().for_each(|key| self.world.free(key));
    }
}

/// Those of the entities that are under none of the others, in tree order.
pub fn topmost(world: &World, ids: &[Id]) -> Vec<EntityKey> {
    let keys: rustc_hash::FxHashSet<EntityKey> = ids.iter().filter_map(|id| world.by_id(id)).collect();
    let is_top = |key: &EntityKey| !world.lineage(*key).skip(1).any(|above| keys.contains(&above));
    let mut tops: Vec<EntityKey> = keys.iter().copied().filter(is_top).collect();
    tops.sort_by(|&a, &b| world.tree_order(a, b));
    tops
}
