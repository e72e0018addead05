//! Walkable surfaces, routes over them, and the agents that follow those.

mod agents;
mod build;
mod grid;
mod surface;
mod tile;

pub use agents::{Agents, Goal, Hindrance, Move, News, Status, Trip};
pub use build::{Builder, Changes, ShippedTiles, Sources, use_shipped_tiles};
pub use grid::Grid;
pub use surface::{Jump, Link, Place, Route, Surface};

use crate::assets::Assets;
use crate::base::{Error, Result, refuse};
use crate::components::NavMesh;
use crate::files::PhysicsSettings;
use crate::world::{ComponentKey, EntityKey, World};

/// While agents are all that asks, a surface is built again at most once in this many seconds. Otherwise an obstacle
/// that keeps moving would cost a tile, and every agent's route, in each step.
const REST: f64 = 0.2;

/// The surface of one NavMesh.
struct Entry {
    component: ComponentKey,
    entity: EntityKey,
    sources: Sources,
    builder: Builder,
    /// Stands for the surface as it is now, and for no other in the run.
    stamp: u64,
    rest_left: f64,
}

/// The surfaces of a world's NavMeshes, in tree order.
#[derive(Default)]
pub struct Surfaces {
    entries: Vec<Entry>,
    last_stamp: u64,
}

impl Surfaces {
    /// Catches up with the world, and returns the faults of its NavMeshes. A physics step gives its length as `step`.
    pub fn refresh(
        &mut self,
        world: &World,
        assets: &Assets,
        physics: &PhysicsSettings,
        step: Option<f64>,
    ) -> Vec<(ComponentKey, Error)> {
        let mut faults = Vec::new();
        let mut old = std::mem::take(&mut self.entries);
        for (component, fields) in world.every::<NavMesh>() {
            let entity = world[component].entity;
            let grid = Grid::new(fields, world.world_position(entity), physics);
            let kept = old.iter().position(|it| it.component == component && it.sources.grid() == grid);
            let mut entry = kept.map(|index| old.swap_remove(index)).unwrap_or_else(|| {
                self.last_stamp += 1;
                let stamp = self.last_stamp;
                Entry {
                    component,
                    entity,
                    sources: Sources::new(grid),
                    builder: Builder::new(grid),
                    stamp,
                    rest_left: 0.0,
                }
            });
            entry.sources.follow(world, physics);
            entry.rest_left -= step.unwrap_or(0.0);
            if (step.is_none() || entry.rest_left <= 0.0)
                && let Some(changes) = entry.sources.take_changes()
            {
                faults.extend(entry.builder.update(assets, changes).err().map(|error| (component, error)));
                self.last_stamp += 1;
                entry.stamp = self.last_stamp;
                entry.rest_left = if step.is_some() { REST } else { entry.rest_left };
            }
            self.entries.push(entry);
        }
        faults
    }

    fn entry(&self, entity: Option<EntityKey>) -> Option<&Entry> {
        self.entries.iter().find(|entry| entity.is_none_or(|wanted| wanted == entry.entity))
    }

    /// The surface of an entity's NavMesh, or else of the first.
    pub fn of(&self, world: &World, entity: Option<EntityKey>) -> Result<&Surface> {
        match (self.entry(entity), entity.and_then(|key| world.get(key))) {
            (Some(entry), _) => Ok(entry.builder.surface()),
            (None, Some(entity)) => {
                refuse!(MissingComponent: "{} has no NavMesh that is enabled; add one, or choose another entity", entity.name)
            }
            (None, None) => {
                refuse!(MissingComponent: "the scene has no NavMesh that is enabled; add one to any entity")
            }
        }
    }

    pub fn ship(&self, tiles: &mut ShippedTiles) {
        for entry in &self.entries {
            tiles.add(&entry.builder);
        }
    }
}
