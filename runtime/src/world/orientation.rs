//! Which way an entity faces in the world, under parents that may be mirrored or scaled unevenly.
//!
//! An entity's world matrix is taken apart into a rotation and a *stretch*, which holds the scale, the mirroring and
//! the shear that is left when a turned entity has an unevenly scaled ancestor.

use super::{EntityKey, World};
use glam::{Mat3, Quat, Vec3};

/// The rotation as it looks in the mirror that a scale makes. Mirroring it again gives it back.
fn mirrored(rotation: Quat, scale: Vec3) -> Quat {
    if scale.is_negative_bitmask() == 0 {
        return rotation;
    }
    let signs = scale.signum();
    Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
}

fn lengths(axes: Mat3) -> Vec3 {
    Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
}

/// Whether a stretch only scales by this much, to within rounding.
fn is_scale(stretch: Mat3, scale: Vec3) -> bool {
    let tolerance = scale.abs() * 1e-5 + scale.abs().max_element() * 1e-6;
    lengths(stretch - Mat3::from_diagonal(scale)).cmple(tolerance).all()
}

/// The rotation and the scale that come nearest to sheared axes. The first axis in `order` is kept exactly, and so is
/// the plane of the first two.
fn without_shear(axes: Mat3, signs: Vec3, order: [usize; 3]) -> Option<(Vec3, Quat)> {
    let mut square = axes * Mat3::from_diagonal(signs);
    let mut scale = signs;
    for (done, &index) in order.iter().enumerate() {
        let axis = order[..done].iter().fold(square.col(index), |it, &other| it.reject_from(square.col(other)));
        scale[index] *= axis.length();
        *square.col_mut(index) = axis.try_normalize()?;
    }
    Some((scale, Quat::from_mat3(&square).normalize()))
}

/// The rotation that turns Z to `back`, and Y towards `up`.
fn facing(back: Vec3, up: Vec3) -> Quat {
    let right = up.cross(back).try_normalize().unwrap_or_else(|| Vec3::X.reject_from(back).normalize_or(Vec3::Z));
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize()
}

impl World {
    /// The rotation in the world. It is composed from rotations and mirrors alone, so that no scale can distort it.
    pub fn world_rotation(&self, key: EntityKey) -> Quat {
        let steps = self.lineage(key).take(self.depth(key)).map(|key| self.transform(key));
        steps.fold(Quat::IDENTITY, |rotation, step| step.rotation * mirrored(rotation, step.scale())).normalize()
    }

    /// How long each of the entity's axes is in the world.
    pub fn world_scale(&self, key: EntityKey) -> Vec3 {
        lengths(self.matrix(key).matrix3.into())
    }

    /// -1 for each axis that the entity and its ancestors together mirror, and 1 for the others.
    fn mirroring(&self, key: EntityKey) -> Vec3 {
        self.lineage(key).fold(Vec3::ONE, |signs, key| signs * self.transform(key).scale().signum())
    }

    /// Whether an ancestor is scaled unevenly, so that the entity changes shape as it turns.
    pub fn is_under_uneven_scale(&self, key: EntityKey) -> bool {
        let ancestors = self.lineage(key).take(self.depth(key)).skip(1);
        ancestors.map(|key| self.transform(key).scale().abs()).any(|it| it.max_element() > it.min_element() * 1.00001)
    }

    /// What the world matrix does to a point before it turns it by [`Self::world_rotation`].
    pub fn world_stretch(&self, key: EntityKey) -> Mat3 {
        let scale = self.world_scale(key) * self.mirroring(key);
        if self.is_under_uneven_scale(key) {
            let stretch = Mat3::from_quat(self.world_rotation(key).inverse()) * Mat3::from(self.matrix(key).matrix3);
            if !is_scale(stretch, scale) {
                return stretch;
            }
        }
        Mat3::from_diagonal(scale)
    }

    /// The direction in which one of the entity's axes is drawn in the world.
    pub fn world_direction(&self, key: EntityKey, axis: Vec3) -> Vec3 {
        if self.is_under_uneven_scale(key)
            && let Some(direction) = self.matrix(key).transform_vector3(axis).try_normalize()
        {
            return direction;
        }
        self.world_rotation(key) * (axis * self.mirroring(key))
    }

    /// Where a point of an entity is, and how the entity is turned, within the unscaled frame of an ancestor or of
    /// the world. It is worked out from the steps between them, so that moving the ancestor changes no bit of it.
    pub fn pose_within(&self, key: EntityKey, ancestor: Option<EntityKey>, point: Vec3) -> (Vec3, Quat) {
        let steps = self.lineage(key).take_while(|&key| Some(key) != ancestor).map(|key| self.transform(key));
        let (point, rotation) = steps.fold((point, Quat::IDENTITY), |(point, rotation), step| {
            (step.position() + step.rotation * (step.scale() * point), step.rotation * mirrored(rotation, step.scale()))
        });
        match ancestor {
            Some(key) => (self.world_stretch(key) * point, mirrored(rotation, self.mirroring(key)).normalize()),
            None => (point, rotation.normalize()),
        }
    }

    /// The rotation that a child of `parent` must have in order to have this one in the world.
    pub fn rotation_under(&self, parent: EntityKey, rotation: Quat) -> Quat {
        mirrored(self.world_rotation(parent).inverse() * rotation, self.mirroring(parent)).normalize()
    }

    pub fn set_world_rotation(&mut self, key: EntityKey, rotation: Quat) {
        let parent = self.visible_parent(key);
        self.set_rotation(key, parent.map_or(rotation, |parent| self.rotation_under(parent, rotation)));
    }

    /// The scale, rotation and position that keep an entity where it is under another parent, if any can. An entity
    /// cannot hold a shear of its own, so where it would need one, it keeps its position and the way that it faces.
    pub fn placement_under(&self, key: EntityKey, parent: EntityKey) -> Option<(Vec3, Quat, Vec3)> {
        let local = self.matrix(parent).inverse() * self.matrix(key);
        let axes = Mat3::from(local.matrix3);
        let signs = self.mirroring(parent) * self.mirroring(key);
        let mut rotation = self.rotation_under(parent, self.world_rotation(key));
        let mut scale = lengths(axes) * signs;
        if !is_scale(Mat3::from_quat(rotation.inverse()) * axes, scale) {
            // A thin axis gives way first, so that a plank keeps its slope.
            let drawn = self.world_scale(key);
            let mut order = [2, 1, 0];
            order.sort_by_key(|&index| drawn[index] < drawn.max_element() / 4.0);
            (scale, rotation) = without_shear(axes, signs, order).unwrap_or((scale, rotation));
        }
        let old_scale = self.transform(key).scale();
        let scale = if scale.abs_diff_eq(old_scale, 1e-6) { old_scale } else { scale };
        (local.is_finite() && scale.is_finite()).then_some((scale, rotation, local.translation.into()))
    }

    /// Points -Z, as it is drawn, at a place in the world. Looking at its own position changes nothing.
    pub fn look_at(&mut self, key: EntityKey, target: Vec3, up: Vec3) {
        let Some(back) = (self.world_position(key) - target).try_normalize() else { return };
        if self.is_under_uneven_scale(key)
            && let Some(parent) = self.parent(key)
            && let to_parent = self.matrix(parent).inverse()
            && let Some(back) = to_parent.transform_vector3(back).try_normalize()
        {
            let signs = self.transform(key).scale().signum();
            self.set_rotation(key, facing(back * signs.z, to_parent.transform_vector3(up) * signs.y));
        } else {
            let signs = self.mirroring(key);
            self.set_world_rotation(key, facing(back * signs.z, up * signs.y));
        }
    }
}
