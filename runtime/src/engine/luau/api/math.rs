//! Moving numbers, vectors and rotations towards others.

use super::call::{Call, Outcome};
use super::{Form, Section, function};
use crate::base::math::{blend_rotations, euler_to_quat, quat_to_euler, short_of};
use crate::engine::luau::convert::{vector, vector_of};
use glam::DVec3;
use mlua::Value;

pub(super) static MATH: Section = Section {
    name: "Math",
    form: Form::Library,
    about: "Moves numbers, vectors and rotations towards others. Angles are in degrees, and a rotation is a vector \
             like a transform's `rotation`.",
    members: &[
        function(
            "moveTowards",
            "<T>(current: T, target: T, maxStep: number) -> T",
            "A number or a vector moved towards `target` by at most `maxStep`.",
            move_towards,
        ),
        function(
            "smoothDamp",
            "<T>(current: T, target: T, velocity: T?, smoothTime: number, dt: number) -> (T, T)",
            "A number or a vector eased towards `target`, which it nears in about `smoothTime` seconds, at any frame \
             rate. The second result is the `velocity` to pass next time.",
            smooth_damp,
        )
        .wrapped_in("unpacking"),
        function(
            "deltaAngle",
            "(from: number, to: number) -> number",
            "The shortest turn from one angle to another, from -180 to 180.",
            |c| c.give(delta_angle(c.number()?, c.number()?)),
        ),
        function(
            "lerpAngle",
            "(from: number, to: number, share: number) -> number",
            "The angle that is `share` of the shortest way from one angle to another.",
            |c| {
                let from = c.number()?;
                c.give(from + delta_angle(from, c.number()?) * c.number()?)
            },
        ),
        function(
            "lerpRotation",
            "(from: vector, to: vector, share: number) -> vector",
            "The rotation that is `share` of the shortest way from one rotation to another.",
            |c| {
                let from = euler_to_quat(c.vector()?);
                let to = euler_to_quat(c.vector()?);
                Ok(vector(quat_to_euler(blend_rotations(from, to, c.number()? as f32))))
            },
        ),
        function(
            "rotateTowards",
            "(from: vector, to: vector, maxDegrees: number) -> vector",
            "A rotation turned towards another by at most `maxDegrees`, by the shortest way.",
            |c| {
                let from = euler_to_quat(c.vector()?);
                let to = c.vector()?;
                Ok(vector(short_of(from, euler_to_quat(to), c.not_negative()? as f32).map_or(to, quat_to_euler)))
            },
        ),
    ],
};

fn delta_angle(from: f64, to: f64) -> f64 {
    180.0 - (180.0 - (to - from)).rem_euclid(360.0)
}

/// Whether a function's arguments are numbers or vectors. A number is worked on as a vector's X.
#[derive(Clone, Copy)]
enum Operands {
    Numbers,
    Vectors,
}

impl Operands {
    fn of_next(c: &Call) -> Self {
        if c.peek().is_vector() { Self::Vectors } else { Self::Numbers }
    }

    fn read(self, c: &Call) -> Outcome<DVec3> {
        Ok(match self {
            Self::Numbers => DVec3::X * c.number()?,
            Self::Vectors => {
                let finite = |value: &Value| vector_of(value).filter(|vector| vector.is_finite());
                c.expect("vectors of finite numbers", finite)?.as_dvec3()
            }
        })
    }

    fn value(self, result: DVec3) -> Value {
        match self {
            Self::Numbers => Value::Number(result.x),
            Self::Vectors => vector(result.as_vec3()),
        }
    }
}

fn move_towards(c: &Call) -> Outcome {
    let operands = Operands::of_next(c);
    let current = operands.read(c)?;
    let target = operands.read(c)?;
    let step = c.not_negative()?;
    let distance = current.distance(target);
    Ok(operands.value(if distance <= step { target } else { current + (target - current) / distance * step }))
}

/// One step of a critically damped spring.
fn smooth_damp(c: &Call) -> Outcome {
    let operands = Operands::of_next(c);
    let current = operands.read(c)?;
    let target = operands.read(c)?;
    let velocity = c.maybe(|c| operands.read(c))?.unwrap_or_default();
    let rate = 2.0 / c.not_negative()?.max(1e-6);
    let dt = c.not_negative()?.min(1e6);

    // A series stands for exp(-x), whose last digits differ between systems.
    let x = rate * dt;
    let decay = 1.0 / (1.0 + x * (1.0 + x / 2.0 * (1.0 + x / 3.0 * (1.0 + x / 4.0))));
    let offset = current - target;
    let pull = (velocity + offset * rate) * dt;
    let results = [target + (offset + pull) * decay, (velocity - pull * rate) * decay];
    c.give(results.map(|result| operands.value(result)))
}
