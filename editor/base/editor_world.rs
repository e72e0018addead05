//! A world that the editor shows: a scene's preview, or its copy of a running game.

use super::next_serial;
use cuelight_runtime::base::EntityKey;
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::schema::Id;
use cuelight_runtime::systems::particles::Emitters;
use cuelight_runtime::world::{Origin, World};
use rustc_hash::FxHashSet;

/// A component with its id. It refers to entities by address, so it means the same in any world.
#[derive(Clone, Debug)]
pub struct ComponentState {
    pub id: Option<Id>,
    pub data: Component,
    /// Where a scene's file defines the component, which the validator needs.
    pub origin: Option<Origin>,
    pub destroyed: bool,
}

pub struct EditorWorld {
    pub world: World,
    /// The particles of a running game. A scene that is being edited has none.
    pub emitters: Emitters,
    /// The time of a running game, in seconds.
    pub time: f64,
    /// Tells this world from others, whose own revisions may be the same.
    epoch: u64,
    revision: u64,
}

impl Default for EditorWorld {
    fn default() -> Self {
        Self {
            emitters: Emitters::default(),
            time: 0.0,
            world: World::default(),
            epoch: next_serial(),
            revision: next_serial(),
        }
    }
}

impl EditorWorld {
    /// Differs after any change, and between worlds.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Differs whenever the Hierarchy's rows would.
    pub fn outline_revision(&self) -> (u64, u64) {
        (self.epoch, self.world.outline_revision())
    }

    /// Updates the matrices and the revision. Call it after each batch of changes.
    pub fn finish_changes(&mut self) {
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
            for group in world[key].groups().to_vec() {
                world.set_in_group(key, &group, false);
            }
            for group in &props.groups {
                world.set_in_group(key, group, true);
            }
        }
        world.set_runs_when_paused(key, props.runs_when_paused);
        world.set_position(key, props.position);
        world.set_euler(key, props.rotation);
        world.set_scale(key, props.scale);
    }

    pub fn set_components(&mut self, key: EntityKey, components: Vec<ComponentState>) {
        let world = &mut self.world;
        let old = world[key].components().to_vec();
        // Reusing the components that are there leaves the outline's revision alone.
        let reused =
            old.iter().zip(&components).take_while(|&(&it, state)| world[it].data.kind() == state.data.kind()).count();
        for &surplus in &old[reused..] {
            world.free_component(surplus);
        }
        for (index, ComponentState { id, data, origin, destroyed }) in components.into_iter().enumerate() {
            if index < reused {
                world.change(old[index], |attached| {
                    attached.id = id;
                    attached.data = data;
                    attached.origin = origin;
                    attached.destroyed = destroyed;
                });
            } else {
                let added = world.attach(key, id, data, origin);
                world.change(added, |it| it.destroyed = destroyed);
            }
        }
    }

    pub fn remove_subtree(&mut self, top: EntityKey) {
        let keys: Vec<EntityKey> = self.world.subtree(top).collect();
        self.world.unlink(top);
        for key in keys {
            self.world.free(key);
        }
    }
}

/// The entities among `ids` that have no ancestor among them, in tree order.
pub fn topmost(world: &World, ids: &[Id]) -> Vec<EntityKey> {
    let keys: FxHashSet<EntityKey> = ids.iter().filter_map(|id| world.by_id(id)).collect();
    let is_top = |key: &EntityKey| !world.lineage(*key).skip(1).any(|above| keys.contains(&above));
    let mut tops: Vec<EntityKey> = keys.iter().copied().filter(is_top).collect();
    tops.sort_by(|&a, &b| world.tree_order(a, b));
    tops
}
