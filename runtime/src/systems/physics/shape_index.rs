//! What each shape is and where it lies. rapier asks about shapes without saying whose they are.

use super::Physics;
use super::bodies::key_of;
use super::seams::Plane;
use indexmap::IndexSet;
use rapier3d::prelude::{
    Aabb, Bvh, BvhBuildStrategy, Collider, ColliderHandle, InteractionGroups, Pose, Shape, SharedShape,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How far a surface may move, in metres, before the tree of boxes is changed.
const PADDING: f32 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A solid that is static or kinematic.
    Surface,
    /// A convex solid of a dynamic body.
    Mover,
    MeshTrigger,
}

pub(super) struct IndexedShape {
    pub shape: SharedShape,
    /// A surface's pose at the start of the step.
    pub pose: Pose,
    pub groups: InteractionGroups,
    pub role: Role,
}

/// No two colliders share a shape, so its address names the collider. Addresses are looked up, and never ordered.
pub(super) fn address(shape: &dyn Shape) -> usize {
    std::ptr::from_ref(shape).addr()
}

/// A tree of boxes, each with its number.
pub(super) fn tree_of(leaves: Vec<(usize, Aabb)>) -> Bvh {
    if leaves.len() > 2 {
        return Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    }
    // For so few, `from_iter` takes the numbers to be 0 and 1.
    let mut tree = Bvh::new();
    for (number, bounds) in leaves {
        tree.insert(bounds, number as u32);
    }
    tree
}

#[derive(Default)]
pub(super) struct Shapes {
    /// By the index of the collider's handle.
    by_slot: FxHashMap<u32, IndexedShape>,
    slots: FxHashMap<usize, u32>,
    /// Built when a dynamic body first meets a surface.
    surfaces: Option<Bvh>,
    /// For the address of each mover that has touched a surface in this step, the planes that it lies against.
    pub planes: FxHashMap<usize, Vec<Plane>>,
}

impl Shapes {
    pub fn get(&self, shape: &dyn Shape) -> Option<&IndexedShape> {
        self.by_slot.get(self.slots.get(&address(shape))?)
    }

    pub fn role(&self, shape: &dyn Shape) -> Option<Role> {
        self.get(shape).map(|it| it.role)
    }

    /// Call this before [`Self::surfaces_near`].
    pub fn index_surfaces(&mut self) {
        if self.surfaces.is_none() {
            let surfaces = self.by_slot.iter().filter(|(_, it)| it.role == Role::Surface);
            let mut leaves: Vec<_> =
                surfaces.map(|(&slot, it)| (slot as usize, it.shape.compute_aabb(&it.pose))).collect();
            leaves.sort_unstable_by_key(|&(slot, _)| slot);
            self.surfaces = Some(tree_of(leaves));
        }
    }

    pub fn surfaces_near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = &'a IndexedShape> {
        self.surfaces.iter().flat_map(|tree| tree.intersect_aabb(bounds)).filter_map(|slot| self.by_slot.get(&slot))
    }

    fn set(&mut self, slot: u32, new: Option<IndexedShape>) {
        let old = self.by_slot.remove(&slot);
        if let Some(old) = &old {
            self.slots.remove(&address(&*old.shape));
        }
        if let Some(tree) = &mut self.surfaces {
            match &new {
                Some(new) if new.role == Role::Surface => {
                    tree.reinsert_or_update_with_change_detection(new.shape.compute_aabb(&new.pose), slot, PADDING);
                }
                _ => tree.remove(slot),
            }
        }
        if let Some(new) = new {
            self.slots.insert(address(&*new.shape), slot);
            self.by_slot.insert(slot, new);
        }
    }
}

/// The shapes, as physics and its dispatcher both hold them.
#[derive(Clone, Default)]
pub(super) struct SharedShapes(Arc<Mutex<Shapes>>);

impl SharedShapes {
    pub fn lock(&self) -> MutexGuard<'_, Shapes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(super) struct ShapeIndex {
    pub shapes: SharedShapes,
    stale: IndexSet<u32, FxBuildHasher>,
}

impl ShapeIndex {
    /// Notes colliders that have been added, removed or moved, or whose body has changed its kind.
    pub fn note(&mut self, handles: &[ColliderHandle]) {
        self.stale.extend(handles.iter().map(|handle| handle.into_raw_parts().0));
    }
}

impl Physics {
    fn indexed_shape(&self, collider: &Collider) -> Option<IndexedShape> {
        let body = collider.parent().map(|handle| &self.sim.bodies[handle]);
        let owner = body.and_then(|body| self.bodies.get(&key_of(body)));
        let role = match owner {
            _ if collider.is_sensor() => collider.shape().as_trimesh().map(|_| Role::MeshTrigger)?,
            Some(owner) if owner.is_dynamic() => collider.shape().as_support_map().map(|_| Role::Mover)?,
            Some(character) if character.fields.is_none() => return None,
            _ => Role::Surface,
        };
        let pose = match body.zip(collider.position_wrt_parent()) {
            Some((body, local)) => *body.position() * *local,
            None => *collider.position(),
        };
        Some(IndexedShape { shape: collider.shared_shape().clone(), pose, groups: collider.collision_groups(), role })
    }

    pub(super) fn update_shape_index(&mut self) {
        let stale = std::mem::take(&mut self.shape_index.stale);
        let mut shapes = self.shape_index.shapes.lock();
        for slot in stale {
            shapes.set(slot, self.sim.colliders.get_unknown_gen(slot).and_then(|(it, _)| self.indexed_shape(it)));
        }
        shapes.planes.clear();
    }
}
