//! The colliders that have been made, changed or moved since the last step.
//!
//! Handing them to rapier early would change the order in which it meets them, and so the rest of the run. Queries
//! keep them in a tree of their own instead, and pass over rapier's copies.

use super::{Filter, Target};
use crate::assets::MeshSource;
use crate::components::{Component, Shape};
use crate::systems::physics::Physics;
use crate::systems::physics::colliders::owners;
use crate::systems::physics::shapes::{build_shape, is_same_stretch, shape_stretch};
use crate::world::{ComponentKey, EntityKey, World};
use glam::Mat3;
use indexmap::{IndexMap, IndexSet};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhNode};
use rapier3d::prelude::{Pose, SharedShape};
use rustc_hash::FxBuildHasher;

/// The margin around each leaf, in metres. It lets a ray that runs along a seam reach the colliders on both sides.
const PADDING: f32 = 0.02;

struct Placed {
    form: Shape,
    mesh: Option<MeshSource>,
    stretch: Mat3,
    shape: SharedShape,
    /// Whether one of rapier's colliders has had this very shape.
    is_simulated: bool,
    pose: Pose,
}

#[derive(Default)]
pub struct RecentColliders {
    /// Entities whose colliders have yet to be looked at.
    changed: IndexSet<EntityKey, FxBuildHasher>,
    /// How many of the world's rebuilt and moved entities have been taken into `changed`.
    read: [usize; 2],
    /// Whether any query has been made since the last step.
    is_begun: bool,
    /// A collider's index is its leaf in the tree. It is `None` if its shape cannot be built.
    colliders: IndexMap<ComponentKey, Option<Placed>, FxBuildHasher>,
    tree: Bvh,
}

impl RecentColliders {
    fn read_changes(&mut self, world: &World) {
        let changes = &world.physics_changes;
        for (list, read) in [&changes.rebuilt, &changes.moved].into_iter().zip(&mut self.read) {
            self.changed.extend(&list[*read..]);
            *read = list.len();
        }
    }

    /// Call this just before the world's changes are drained.
    pub fn finish_changes(&mut self, world: &World) {
        self.read_changes(world);
        self.read = [0; 2];
    }

    /// The shape that a query has built from exactly these, if one has. Each is handed over only once.
    pub fn take_shape(
        &mut self,
        key: ComponentKey,
        form: Shape,
        mesh: Option<&MeshSource>,
        stretch: Mat3,
    ) -> Option<SharedShape> {
        let placed = self.colliders.get_mut(&key)?.as_mut()?;
        let fits = (placed.form, placed.mesh.as_ref(), placed.stretch) == (form, mesh, stretch);
        (fits && !std::mem::replace(&mut placed.is_simulated, true)).then(|| placed.shape.clone())
    }
}

/// Which of the two trees a leaf is in.
#[derive(Clone, Copy)]
pub(super) enum Index {
    Simulated,
    Recent,
}

impl Physics {
    /// Brings the recent colliders up to date.
    pub(super) fn follow_scene(&mut self, world: &World) {
        if !std::mem::replace(&mut self.recent.is_begun, true) {
            let misplaced = self.unindexed.iter().filter_map(|&handle| self.sim.colliders.get(handle));
            self.recent.changed.extend(misplaced.filter_map(|it| Some(world.component(owners(it).0)?.entity)));
        }
        self.recent.read_changes(world);
        for key in std::mem::take(&mut self.recent.changed) {
            let Some(entity) = world.get(key) else { continue };
            for &component in entity.components().iter().filter(|&&it| world.is_in_effect(it)) {
                self.follow_collider(world, component);
            }
        }
    }

    fn follow_collider(&mut self, world: &World, key: ComponentKey) {
        let entity = world[key].entity;
        let (form, pose) = match &world[key].data {
            Component::Collider(it) => {
                let (position, rotation) = world.pose_within(entity, None, it.offset);
                (it.shape, Pose::from_parts(position, rotation))
            }
            Component::CharacterController(it) => {
                let center = world.world_position(entity) + it.center_offset(world, entity);
                (it.collider().shape, Pose::from_translation(center))
            }
            _ => return,
        };
        // Reading the matrix also makes the world report the entity's next move.
        let placed = if world.matrix(entity).is_finite() { self.placed_shape(world, key, form, pose) } else { None };
        let bounds = placed.as_ref().map(|it| it.shape.compute_aabb(&pose));
        let (leaf, _) = self.recent.colliders.insert_full(key, placed);
        if let Some(bounds) = bounds {
            self.recent.tree.insert(bounds.loosened(PADDING), leaf as u32);
        }
    }

    /// Builds a collider's shape, unless it has one that still fits.
    fn placed_shape(&self, world: &World, key: ComponentKey, form: Shape, pose: Pose) -> Option<Placed> {
        let mesh =
            if matches!(form, Shape::Convex | Shape::Mesh) { world.mesh_source(world[key].entity) } else { None };
        let stretch = shape_stretch(world, key);
        if let Some(Some(old)) = self.recent.colliders.get(&key)
            && (old.form, &old.mesh) == (form, &mesh)
            && is_same_stretch(old.stretch, stretch)
        {
            return Some(Placed { mesh, shape: old.shape.clone(), pose, ..*old });
        }
        if let Some((shape, old)) = self.simulated_shape(world, key, form, mesh.as_ref())
            && is_same_stretch(old, stretch)
        {
            return Some(Placed { form, mesh, stretch: old, shape, is_simulated: true, pose });
        }
        let shape = build_shape(&self.assets, form, mesh.as_ref(), stretch).ok()?;
        Some(Placed { form, mesh, stretch, shape, is_simulated: false, pose })
    }

    pub(super) fn trees(&self) -> [(&Bvh, Index); 2] {
        [(self.sim.query_pipeline().bvh, Index::Simulated), (&self.recent.tree, Index::Recent)]
    }

    /// The collider at a leaf, if it is there still and passes the filter.
    pub(super) fn target(&self, world: &World, index: Index, leaf: u32, filter: &Filter) -> Option<Target<'_>> {
        let target = match index {
            Index::Simulated => {
                let (collider, _) = self.sim.colliders.get_unknown_gen(leaf)?;
                let component = owners(collider).0;
                if self.recent.colliders.contains_key(&component) {
                    return None;
                }
                Target { component, shape: collider.shape(), pose: *collider.position() }
            }
            Index::Recent => {
                let (&component, placed) = self.recent.colliders.get_index(leaf as usize)?;
                let placed = placed.as_ref()?;
                Target { component, shape: &*placed.shape, pose: placed.pose }
            }
        };
        filter.admits(world, &self.settings, target.component).then_some(target)
    }

    /// The colliders that pass the filter, and whose boxes pass a test.
    pub(super) fn targets(
        &self,
        world: &World,
        filter: &Filter,
        is_near: impl Fn(&BvhNode) -> bool,
    ) -> Vec<Target<'_>> {
        let mut found = Vec::new();
        for (tree, index) in self.trees() {
            found.extend(tree.leaves(&is_near).filter_map(|leaf| self.target(world, index, leaf, filter)));
        }
        found
    }
}
