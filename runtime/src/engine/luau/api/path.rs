//! The Path component.

use super::call::{Call, Outcome};
use super::{Section, field, function};
use crate::base::Error;
use crate::engine::luau::convert::vector;
use crate::systems::paths::Curve;

pub(super) static PATH: Section = Section::component(
    "Path",
    &[
        field("length", "number", "The length of the path in the world, in metres.", |c| {
            c.give(measure(c, Curve::length)?)
        }),
        function(
            "positionAt",
            "(distance: number) -> vector",
            "The place in the world that is so many metres along the path. A closed path wraps round, and an open one \
             stops at its ends.",
            |c| {
                let distance = c.number()?;
                Ok(vector(measure(c, |curve| curve.position_at(distance))?))
            },
        ),
        function(
            "directionAt",
            "(distance: number) -> vector",
            "The direction in which the path goes on from that place. It is zero if the path has no length.",
            |c| {
                let distance = c.number()?;
                Ok(vector(measure(c, |curve| curve.direction_at(distance))?))
            },
        ),
        function(
            "nearestPoint",
            "(point: vector | number, y: number?, z: number?) -> vector",
            "The place on the path that is nearest to a point in the world.",
            |c| {
                let point = c.vector()?;
                Ok(vector(measure(c, |curve| curve.position_at(curve.nearest_distance(point)))?))
            },
        ),
        function(
            "nearestDistance",
            "(point: vector | number, y: number?, z: number?) -> number",
            "How many metres along the path `nearestPoint` is.",
            |c| {
                let point = c.vector()?;
                c.give(measure(c, |curve| curve.nearest_distance(point))?)
            },
        ),
    ],
);

fn measure<T>(c: &Call, read: impl FnOnce(&Curve) -> T) -> Outcome<T> {
    Ok(c.systems.curves.borrow_mut().of(&c.world(), c.component).map(read).ok_or(Error::from("this is not a Path"))?)
}
