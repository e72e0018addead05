//! rapier's world, kept as a cache of the scene's bodies, colliders and joints.

mod bodies;
mod character;
mod colliders;
mod faults;
mod joints;
mod queries;
mod stepping;
mod touches;
mod tuning;

pub use bodies::Push;
pub use colliders::{body_of, party_of};
pub use faults::{ShapeChecker, fault_of};
pub use queries::{Filter, RayHit};
pub use touches::{Contact, Touch};

use crate::base::Problem;
use crate::files::PhysicsSettings;
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;
use indexmap::IndexMap;
use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::{ColliderHandle, RigidBodyBuilder, RigidBodyHandle};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub struct Physics {
    sim: PhysicsWorld,
    settings: PhysicsSettings,
    assets: crate::assets::Assets,
    /// A step visits them mostly in the order in which they were made, so that is their order in memory.
    bodies: IndexMap<EntityKey, bodies::Body, FxBuildHasher>,
    shapes: FxHashMap<EntityKey, Vec<colliders::Placed>>,
    joints: FxHashMap<ComponentKey, joints::Tie>,
    /// What joints hold on to when they name no other body.
    ground: RigidBodyHandle,
    /// Colliders that rays would miss, since they have moved after the last step.
    unindexed: Vec<ColliderHandle>,
    /// Bodies whose mass must be spread again.
    reweigh: Vec<EntityKey>,
    motion: stepping::Motion,
    in_contact: touches::InContact,
    problems: Vec<Problem>,
}

impl Physics {
    pub fn new(settings: &PhysicsSettings, assets: crate::assets::Assets) -> Self {
        let mut sim = PhysicsWorld::new();
        sim.gravity = settings.gravity;
        sim.integration_parameters = tuning::parameters(1.0 / settings.steps_per_second as f32);
        Self {
            ground: sim.insert_body(RigidBodyBuilder::fixed()),
            sim,
            settings: settings.clone(),
            assets,
            bodies: IndexMap::default(),
            shapes: FxHashMap::default(),
            joints: FxHashMap::default(),
            unindexed: Vec::new(),
            reweigh: Vec::new(),
            motion: stepping::Motion::default(),
            in_contact: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn gravity(&self) -> Vec3 {
        self.sim.gravity
    }

    pub fn set_gravity(&mut self, gravity: Vec3) {
        if std::mem::replace(&mut self.sim.gravity, gravity) != gravity {
            self.sim.wake_up_all(true);
        }
    }

    /// Catches up with what has changed in the scene.
    pub fn sync(&mut self, world: &mut World) -> Vec<Problem> {
        let changes = std::mem::take(&mut world.physics_changes);
        let mut seen = FxHashSet::default();
        let mut changed: Vec<EntityKey> =
            changes.rebuilt.iter().chain(&changes.moved).copied().filter(|&key| seen.insert(key)).collect();
        let mut regrouped = false;
        for index in 0..changed.len() {
            let key = changed[index];
            // Reading the matrix also arms the notice of the next move.
            world.get(key).inspect(|_| _ = world.matrix(key));
            if self.refresh_body(world, key) {
                regrouped = true;
                let below = world.get(key).into_iter().flat_map(|_| world.subtree(key));
                changed.extend(below.filter(|&key| world[key].is_physical() && seen.insert(key)));
            }
        }
        changed.iter().for_each(|&key| self.refresh_colliders(world, key));
        self.spread_masses();
        self.refresh_joints(world, &changes.rebuilt, regrouped);
        std::mem::take(&mut self.problems)
    }
}
