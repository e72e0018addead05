//! Rotations, as designers write them and as quaternions.

use glam::{Affine3A, EulerRot, Quat, Vec3};

pub fn euler_to_quat(degrees: Vec3) -> Quat {
    turned(Quat::IDENTITY, degrees)
}

/// Yaw, then pitch, then roll, about a rotation's own axes. Most turns are about one axis, and skip the other two.
#[inline(always)]
pub fn turned(mut rotation: Quat, degrees: Vec3) -> Quat {
    if degrees.y != 0.0 {
        let [x, y, z, w] = rotation.to_array();
        let (sin, cos) = sin_cos_of_half(degrees.y);
        rotation = rotation * cos + Quat::from_xyzw(-z, w, x, -y) * sin;
    }
    if degrees.x != 0.0 {
        let [x, y, z, w] = rotation.to_array();
        let (sin, cos) = sin_cos_of_half(degrees.x);
        rotation = rotation * cos + Quat::from_xyzw(w, z, -y, -x) * sin;
    }
    if degrees.z != 0.0 {
        let [x, y, z, w] = rotation.to_array();
        let (sin, cos) = sin_cos_of_half(degrees.z);
        rotation = rotation * cos + Quat::from_xyzw(y, -x, w, -z) * sin;
    }
    rotation
}

#[inline(always)]
fn sin_cos_of_half(degrees: f32) -> (f32, f32) {
    let half = degrees * (0.5f32).to_radians();
    // One frame's turn is small, and up to this angle three terms of each series are as exact as an f32 is.
    if degrees.abs() <= 15.0 {
        let square = half * half;
        return (
            half + half * square * (square * (1.0 / 120.0) - 1.0 / 6.0),
            1.0 + square * (square * (1.0 / 24.0) - 0.5),
        );
    }
    // glam's sines are the same on every platform, and the standard library's are not.
    let glam::Vec2 { x: cos, y: sin } = glam::Vec2::from_angle(half);
    (sin, cos)
}

pub fn quat_to_euler(rotation: Quat) -> Vec3 {
    let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
    Vec3::new(pitch.to_degrees(), yaw.to_degrees(), roll.to_degrees()) + Vec3::ZERO
}

/// Scale, rotation and position, with a usable rotation even when a scale is zero.
pub fn pose_of(matrix: Affine3A) -> (Vec3, Quat, Vec3) {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    let rotation = rotation.normalize();
    (scale, if rotation.is_finite() { rotation } else { Quat::IDENTITY }, position)
}

/// The rotation from `from` to `to` by the shortest way, as an axis and an angle in radians.
pub fn turn_between(from: Quat, to: Quat) -> (Vec3, f32) {
    let turn = (to * from.inverse()).normalize();
    (if turn.w < 0.0 { -turn } else { turn }).to_axis_angle()
}

/// A rotation that is `share` of the shortest way from `from` to `to`.
pub fn blend_rotations(from: Quat, to: Quat, share: f32) -> Quat {
    let (axis, angle) = turn_between(from, to);
    (Quat::from_axis_angle(axis, angle * share) * from).normalize()
}

/// `from` turned towards `to` by so many degrees, or `None` if `to` is no further than that.
pub fn short_of(from: Quat, to: Quat, degrees: f32) -> Option<Quat> {
    let (axis, angle) = turn_between(from, to);
    let step = degrees.to_radians();
    if step >= angle { None } else { Some((Quat::from_axis_angle(axis, step) * from).normalize()) }
}
