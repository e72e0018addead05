//! Positions, rotations and scales. A world matrix is a cache, brought up to date when it is read.

use super::{EntityKey, World};
use crate::base::math::{euler_to_quat, quat_to_euler, turned};
use crate::base::{Result, refuse};
use crate::components::EntityProps;
use glam::{Affine3A, Quat, Vec3};
use std::cell::Cell;

pub struct Transform {
    position: Vec3,
    pub(super) rotation: Quat,
    /// The angles as they were written. They are given back until something else turns the entity.
    euler: Vec3,
    is_euler_current: bool,
    scale: Vec3,
    world: Cell<Affine3A>,
    /// Whether `world` is out of date. If it is, it is out of date in every descendant too.
    stale: Cell<bool>,
    // The next two fields are copied from the entity, so that moving a crowd reads half the memory.
    /// The parent, or `None` at the top level, since the hidden entities never move.
    pub(super) parent: Option<EntityKey>,
    /// Whether the entity has ever had a child or a physics component. Either must be told when the entity moves.
    pub(super) has_dependents: bool,
}

/// An entity's position, rotation and scale. It is quick to take and to give, since no angles are worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    position: Vec3,
    turn: Turn,
    scale: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Turn {
    Degrees(Vec3),
    /// As an array, which needs no padding.
    Quaternion([f32; 4]),
}

impl Pose {
    /// The position, the rotation in degrees, and the scale.
    pub fn fields(&self) -> [Vec3; 3] {
        let degrees = match self.turn {
            Turn::Degrees(degrees) => degrees,
            Turn::Quaternion(parts) => quat_to_euler(Quat::from_array(parts)),
        };
        [self.position, degrees, self.scale]
    }
}

impl Transform {
    #[inline]
    pub fn pose(&self) -> Pose {
        let turn =
            if self.is_euler_current { Turn::Degrees(self.euler) } else { Turn::Quaternion(self.rotation.into()) };
        Pose { position: self.position, turn, scale: self.scale }
    }

    pub(super) fn new(props: &EntityProps) -> Self {
        Self {
            position: props.position,
            rotation: euler_to_quat(props.rotation),
            euler: props.rotation,
            is_euler_current: true,
            scale: props.scale,
            world: Cell::new(Affine3A::IDENTITY),
            stale: Cell::new(true),
            parent: None,
            has_dependents: false,
        }
    }

    pub fn position(&self) -> Vec3 {
        self.position
    }

    pub(crate) fn rotation(&self) -> Quat {
        self.rotation
    }

    pub fn scale(&self) -> Vec3 {
        self.scale
    }

    /// The matrix from the entity's own space to its parent's.
    pub fn matrix(&self) -> Affine3A {
        // Adding zero turns -0 into 0, as multiplying by a parent's matrix does.
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position + Vec3::ZERO)
    }

    pub fn euler(&self) -> Vec3 {
        if self.is_euler_current { self.euler } else { quat_to_euler(self.rotation) }
    }
}

impl World {
    pub fn transform(&self, key: EntityKey) -> &Transform {
        &self.transforms[key]
    }

    /// Whether the entity can still be read. This touches only the transform, so it is quicker than [`Self::get`].
    pub(crate) fn has_transform(&self, key: EntityKey) -> bool {
        self.transforms.contains_key(key)
    }

    #[inline]
    pub fn matrix(&self, key: EntityKey) -> Affine3A {
        let transform = &self.transforms[key];
        if transform.stale.get() {
            self.refresh_matrix(transform);
        }
        transform.world.get()
    }

    #[inline(always)]
    fn refresh_matrix(&self, transform: &Transform) {
        transform.stale.set(false);
        transform.world.set(transform.matrix());
        if let Some(parent) = transform.parent {
            self.apply_parent(transform, parent);
        }
    }

    #[inline(never)]
    fn apply_parent(&self, transform: &Transform, parent: EntityKey) {
        transform.world.set(self.matrix(parent) * transform.world.get());
    }

    pub fn world_position(&self, key: EntityKey) -> Vec3 {
        self.matrix(key).translation.into()
    }

    /// Computes every world matrix that is out of date.
    pub fn update_matrices(&mut self) {
        // The latest are the likeliest to be in the processor's cache still.
        for &top in self.stale.iter().rev() {
            match self.transforms.get(top) {
                Some(transform) if transform.has_dependents => {
                    for key in self.subtree(top) {
                        self.matrix(key);
                    }
                }
                Some(transform) if transform.stale.get() => self.refresh_matrix(transform),
                _ => {}
            }
        }
        self.stale.clear();
    }

    #[inline(always)]
    pub(super) fn invalidate(&mut self, top: EntityKey) {
        if self.mark_stale(top) {
            self.stale.push(top);
            if self.transforms[top].has_dependents {
                self.invalidate_below(top);
            }
        }
    }

    #[inline(never)]
    fn invalidate_below(&mut self, top: EntityKey) {
        let mut next = self.next_within(top, top, true);
        while let Some(key) = next {
            let was_fresh = self.mark_stale(key);
            next = self.next_within(top, key, was_fresh);
        }
    }

    /// Returns whether the matrix was up to date until now.
    #[inline(always)]
    fn mark_stale(&mut self, key: EntityKey) -> bool {
        let was_fresh = !self.transforms[key].stale.replace(true);
        if was_fresh {
            self.note_move(key);
            if self.transforms[key].has_dependents && self[key].physical {
                self.physics_changes.moved.push(key);
            }
        }
        was_fresh
    }

    #[inline]
    pub fn set_pose(&mut self, key: EntityKey, pose: &Pose) {
        let transform = &mut self.transforms[key];
        transform.position = pose.position;
        transform.scale = pose.scale;
        match pose.turn {
            Turn::Degrees(degrees) if transform.is_euler_current && transform.euler == degrees => {}
            Turn::Degrees(degrees) => {
                transform.rotation = euler_to_quat(degrees);
                transform.euler = degrees;
            }
            Turn::Quaternion(parts) => transform.rotation = Quat::from_array(parts),
        }
        transform.is_euler_current = matches!(pose.turn, Turn::Degrees(_));
        self.invalidate(key);
    }

    pub fn set_position(&mut self, key: EntityKey, position: Vec3) {
        if std::mem::replace(&mut self.transforms[key].position, position) != position {
            self.invalidate(key);
        }
    }

    pub fn set_scale(&mut self, key: EntityKey, scale: Vec3) {
        if std::mem::replace(&mut self.transforms[key].scale, scale) != scale {
            self.invalidate(key);
        }
    }

    pub fn set_euler(&mut self, key: EntityKey, degrees: Vec3) {
        self.set_rotation(key, euler_to_quat(degrees));
        // Different angles can give the same rotation, and the ones that were written must read back.
        let transform = &mut self.transforms[key];
        if !transform.is_euler_current || transform.euler != degrees {
            transform.euler = degrees;
            transform.is_euler_current = true;
            self.invalidate(key);
        }
    }

    pub(crate) fn set_rotation(&mut self, key: EntityKey, rotation: Quat) {
        let transform = &mut self.transforms[key];
        if transform.rotation != rotation {
            transform.rotation = rotation;
            transform.is_euler_current = false;
            self.invalidate(key);
        }
    }

    pub(super) fn set_placement(&mut self, key: EntityKey, position: Vec3, rotation: Quat, scale: Vec3) {
        self.set_position(key, position);
        self.set_scale(key, scale);
        // Rounding alone should not cost an entity the angles that it was given.
        if !rotation.abs_diff_eq(self.transforms[key].rotation, 1e-6) {
            self.set_rotation(key, rotation);
        }
    }

    /// Sets a position that has been worked out, and so may have overflowed.
    fn set_checked_position(&mut self, key: EntityKey, position: Vec3) -> Result {
        if !position.is_finite() {
            refuse!("`{}` cannot go there: the position is too far away, or a parent's scale is zero", self[key].name);
        }
        self.set_position(key, position);
        Ok(())
    }

    pub fn set_world_position(&mut self, key: EntityKey, position: Vec3) -> Result {
        let parent = self.visible_parent(key);
        self.set_checked_position(
            key,
            parent.map_or(position, |parent| self.matrix(parent).inverse().transform_point3(position)),
        )
    }

    /// Moves along the entity's own axes.
    pub fn translate(&mut self, key: EntityKey, offset: Vec3) -> Result {
        let transform = &self.transforms[key];
        self.set_checked_position(key, transform.position + transform.rotation * offset)
    }

    /// Turns about the entity's own axes.
    #[inline(always)]
    pub fn rotate(&mut self, key: EntityKey, degrees: Vec3) {
        if degrees != Vec3::ZERO {
            let transform = &mut self.transforms[key];
            // The rotation's length is nearly 1, so one step of Newton's method normalises it well enough.
            let unit = transform.rotation * (1.5 - 0.5 * transform.rotation.length_squared());
            transform.rotation = turned(unit, degrees);
            transform.is_euler_current = false;
            self.invalidate(key);
        }
    }
}
