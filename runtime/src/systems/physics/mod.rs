//! rapier's world, kept as a cache of the scene's bodies, colliders and joints.

mod bodies;
mod character;
mod colliders;
mod contacts;
mod continuous;
mod dispatcher;
mod faults;
mod hooks;
mod inside;
mod joints;
mod platforms;
mod quarantine;
mod queries;
mod seams;
mod shape_index;
mod shapes;
mod sleep;
mod stepping;
mod surroundings;
mod touches;
mod tuning;

pub use bodies::Push;
pub use character::{MoveReport, MoveTime};
pub use colliders::{body_of, receiver_of};
pub use contacts::{ContactEvent, Contacts};
pub use faults::fault_of;
pub use joints::{JointBreak, JointPose};
pub use queries::{Cast, Filter, QueryRecord, RayHit, Volume};
pub use shapes::check_shape;
pub(super) use shapes::{build_shape, shape_stretch};
pub use touches::{Contact, Touch};

use crate::base::Problem;
use crate::files::PhysicsSettings;
use crate::world::{EntityKey, World};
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
    shapes: FxHashMap<EntityKey, Vec<colliders::BuiltCollider>>,
    joints: joints::Joints,
    recent: queries::RecentColliders,
    /// What joints hold on to when they name no other body.
    ground: RigidBodyHandle,
    /// Colliders that rays would miss, since they have moved after the last step.
    unindexed: Vec<ColliderHandle>,
    /// Bodies whose mass must be distributed over their colliders again.
    stale_masses: Vec<EntityKey>,
    motion: stepping::Motion,
    platforms: platforms::Platforms,
    shape_index: shape_index::ShapeIndex,
    in_contact: touches::ContactIndices,
    problems: Vec<Problem>,
}

impl Physics {
    pub fn new(settings: &PhysicsSettings, assets: crate::assets::Assets) -> Self {
        let mut sim = PhysicsWorld::new();
        sim.gravity = settings.gravity;
        sim.integration_parameters = tuning::parameters(1.0 / settings.steps_per_second as f32);
        let shape_index = shape_index::ShapeIndex::default();
        sim.narrow_phase.set_query_dispatcher(dispatcher::Dispatcher::new(shape_index.shapes.clone()));
        Self {
            ground: sim.insert_body(RigidBodyBuilder::fixed()),
            sim,
            settings: settings.clone(),
            assets,
            bodies: IndexMap::default(),
            shapes: FxHashMap::default(),
            joints: joints::Joints::default(),
            recent: queries::RecentColliders::default(),
            unindexed: Vec::new(),
            stale_masses: Vec::new(),
            motion: stepping::Motion::default(),
            platforms: platforms::Platforms::default(),
            shape_index,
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

    /// Catches up with what has changed in the scene, and returns the problems of what could not be built.
    pub fn sync(&mut self, world: &mut World) -> Vec<Problem> {
        self.recent.finish_changes(world);
        let changes = std::mem::take(&mut world.physics_changes);
        let mut seen = FxHashSet::default();
        let mut changed: Vec<EntityKey> =
            changes.rebuilt.iter().chain(&changes.moved).copied().filter(|&key| seen.insert(key)).collect();
        let mut bodies_changed = false;
        for index in 0..changed.len() {
            let key = changed[index];
            let exists = world.get(key).is_some();
            if exists {
                // The world reports a move only if the matrix has been read since the last one.
                world.matrix(key);
            }
            if self.refresh_body(world, key) {
                bodies_changed = true;
                if exists {
                    changed.extend(world.subtree(key).filter(|&key| world[key].is_physical() && seen.insert(key)));
                }
            }
        }
        for &key in &changed {
            self.refresh_colliders(world, key);
        }
        self.distribute_masses();
        self.joints.note_changes(&changes.rebuilt, bodies_changed);
        std::mem::take(&mut self.problems)
    }
}
