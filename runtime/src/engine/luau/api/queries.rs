//! The `Physics` library: queries and gravity.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, data, field, function};
use crate::base::math::euler_to_quat;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{vector, vector_of};
use crate::systems::physics::{Cast, Filter, QueryRecord, RayHit, Volume};
use glam::{Quat, Vec3};
use mlua::{IntoLua, Lua, Value};

pub(super) static PHYSICS: Section = Section {
    name: "Physics",
    form: Form::Library,
    about: "Queries and gravity. A query sees what was moved or spawned earlier in the same frame, changes nothing, \
             and skips triggers unless its options ask for them. A ray or a cast skips any collider that contains its \
             origin, and misses if it has no length or no direction.",
    members: &[
        function(
            "raycast",
            "(origin: vector, direction: vector, maxDistance: number?, options: QueryOptions?) -> RayHit?",
            "The nearest hit along a ray, or nil.",
            |c| nearest(c, heading(c, c.vector()?)?, &filter(c)?),
        ),
        function(
            "linecast",
            "(from: vector, to: vector, options: QueryOptions?) -> RayHit?",
            "The nearest hit on the way from one point to another, or nil.",
            |c| {
                let origin = c.vector()?;
                let (direction, length) = direction_and_length(c.vector()?.as_dvec3() - origin.as_dvec3());
                nearest(c, Cast { origin, direction, length, volume: None }, &filter(c)?)
            },
        ),
        function(
            "raycastAll",
            "(origin: vector, direction: vector, maxDistance: number?, options: QueryOptions?) -> { RayHit }",
            "A ray's first hit on each collider, nearest first.",
            |c| {
                let cast = heading(c, c.vector()?)?;
                let filter = filter(c)?;
                let hits = c.systems.physics.borrow_mut().cast_through(&c.world(), &cast, &filter);
                note_cast(c, cast, &hits);
                c.give(hits)
            },
        ),
        function(
            "sphereCast",
            "(origin: vector, radius: number, direction: vector, maxDistance: number?, options: QueryOptions?) -> RayHit?",
            "The first hit of a sphere whose centre travels along a ray, or nil. What it overlaps at the start is hit at \
             distance 0 if the sphere is heading into it.",
            |c| {
                let origin = c.vector()?;
                let volume = Some(Volume::Sphere { radius: radius(c)? });
                nearest(c, Cast { volume, ..heading(c, origin)? }, &filter(c)?)
            },
        ),
        function(
            "boxCast",
            "(origin: vector, size: vector, direction: vector, maxDistance: number?, options: BoxOptions?) -> RayHit?",
            "Like `sphereCast`, for a box with this whole width, height and depth.",
            |c| {
                let origin = c.vector()?;
                let size = size(c)?;
                let ray = heading(c, origin)?;
                let (rotation, filter) = box_options(c)?;
                nearest(c, Cast { volume: Some(Volume::Box { size, rotation }), ..ray }, &filter)
            },
        ),
        function(
            "overlapSphere",
            "(center: vector, radius: number, options: QueryOptions?) -> { Entity }",
            "The entities that touch a sphere, once each, in tree order.",
            |c| overlap(c, c.vector()?, Volume::Sphere { radius: radius(c)? }, &filter(c)?),
        ),
        function(
            "overlapBox",
            "(center: vector, size: vector, options: BoxOptions?) -> { Entity }",
            "Like `overlapSphere`, for a box with this whole width, height and depth.",
            |c| {
                let center = c.vector()?;
                let size = size(c)?;
                let (rotation, filter) = box_options(c)?;
                overlap(c, center, Volume::Box { size, rotation }, &filter)
            },
        ),
        function(
            "overlapCapsule",
            "(from: vector, to: vector, radius: number, options: QueryOptions?) -> { Entity }",
            "Like `overlapSphere`, for all that is within `radius` of the line between two points.",
            |c| {
                let from = c.vector()? / 2.0;
                let to = c.vector()? / 2.0;
                overlap(c, from + to, Volume::Capsule { to_cap: to - from, radius: radius(c)? }, &filter(c)?)
            },
        ),
        field("gravity", "vector", "The acceleration of gravity, in metres a second squared.", |c| {
            Ok(vector(c.systems.physics.borrow().gravity()))
        })
        .set(|c| nothing(c.systems.physics.borrow_mut().set_gravity(c.vector()?))),
    ],
};

pub(super) static RAY_HIT: Section = Section {
    name: "RayHit",
    form: Form::Type,
    about: "What a ray or a cast finds.",
    members: &[
        data(
            "entity",
            "Entity",
            "The entity that was hit. For a solid collider that belongs to a body, it is the body's entity.",
        ),
        data("collider", "any", "The Collider or the CharacterController that was hit."),
        data("point", "vector", "The point that was hit, in the world."),
        data("normal", "vector", "The normal of the surface at that point."),
        data("distance", "number", "How far the ray, or the centre of the sphere or the box, had gone, in metres."),
    ],
};

impl IntoLua for RayHit {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let entries = [
            ("entity", Handle::Entity(self.entity).value()),
            ("collider", Handle::Component(self.collider).value()),
            ("point", vector(self.point)),
            ("normal", vector(self.normal)),
            ("distance", Value::Number(self.distance.into())),
        ];
        lua.create_table_from(entries).map(Value::Table)
    }
}

/// An argument that may be one value, a list of them, or left out.
fn several<T>(c: &Call, read: impl Fn(&Call) -> Outcome<T>) -> Outcome<Option<Vec<T>>> {
    c.maybe(|c| match c.peek() {
        Value::Table(list) => list
            .sequence_values()
            .flatten()
            .map(|item: Value| read(&Call::new(c, c.name, [item].into_iter().collect())))
            .collect(),
        _ => Ok(vec![read(c)?]),
    })
}

fn filter(c: &Call) -> Outcome<Filter> {
    filter_of(c, c.options(["layers", "triggers", "ignore"])?)
}

fn box_options(c: &Call) -> Outcome<(Quat, Filter)> {
    let [layers, triggers, ignore, rotation] = c.options(["layers", "triggers", "ignore", "rotation"])?;
    let rotation = rotation.maybe(Call::vector)?.map_or(Quat::IDENTITY, euler_to_quat);
    Ok((rotation, filter_of(c, [layers, triggers, ignore])?))
}

fn filter_of(c: &Call, [layers, triggers, ignore]: [Call; 3]) -> Outcome<Filter> {
    let layers = several(&layers, |layer| Ok(c.project.settings.physics.layer_bit(&layer.text()?)?))?;
    // An entity that has been destroyed is allowed, since there is then nothing to ignore.
    let any_entity = |value: &Value| if let Handle::Entity(key) = Handle::of(value)? { Some(key) } else { None };
    Ok(Filter {
        layers: layers.map(|bits| bits.into_iter().fold(0, |all, bit| all | bit)),
        triggers: triggers.maybe(Call::flag)?.unwrap_or(false),
        ignore: several(&ignore, |entity| entity.expect("an entity", any_entity))?.unwrap_or_default(),
        ..Filter::default()
    })
}

fn radius(c: &Call) -> Outcome<f32> {
    Ok((c.not_negative()? as f32).min(Volume::MAX_SIZE))
}

fn size(c: &Call) -> Outcome<Vec3> {
    let wanted = "a size, which is a vector of three numbers that are 0 or more";
    let size = c.expect(wanted, |value| vector_of(value).filter(|size| size.cmpge(Vec3::ZERO).all()))?;
    Ok(size.min(Vec3::splat(Volume::MAX_SIZE)))
}

/// In 64 bits, so that the square of no vector's length overflows or vanishes.
fn direction_and_length(vector: glam::DVec3) -> (Vec3, f32) {
    (vector.normalize_or_zero().as_vec3(), (vector.length() as f32).min(f32::MAX))
}

/// Reads a direction, and a greatest distance that may be left out.
fn heading(c: &Call, origin: Vec3) -> Outcome<Cast> {
    let given = c.vector()?;
    let direction = given.try_normalize().unwrap_or_else(|| direction_and_length(given.as_dvec3()).0);
    let length = if c.peek().is_table() { None } else { c.maybe(Call::not_negative)? };
    let length = length.map_or(f32::MAX, |length| (length as f32).min(f32::MAX));
    Ok(Cast { origin, direction, length, volume: None })
}

fn nearest(c: &Call, cast: Cast, filter: &Filter) -> Outcome {
    let hit = c.systems.physics.borrow_mut().cast(&c.world(), &cast, filter);
    note_cast(c, Cast { length: hit.map_or(cast.length, |hit| hit.distance), ..cast }, hit.as_slice());
    c.give(hit)
}

fn note_cast(c: &Call, cast: Cast, hits: &[RayHit]) {
    c.witness(|watch, game| watch.note_query(game, c.name, hits.iter().map(|hit| hit.entity)));
    c.log.queries.borrow_mut().note(c.clock().step, || QueryRecord::Cast {
        cast,
        hits: hits.iter().map(|hit| [hit.point, hit.normal]).collect(),
    });
}

fn overlap(c: &Call, center: Vec3, volume: Volume, filter: &Filter) -> Outcome {
    let found = c.systems.physics.borrow_mut().overlap(&c.world(), center, volume, filter);
    c.witness(|watch, game| watch.note_query(game, c.name, found.iter().copied()));
    c.log.queries.borrow_mut().note(c.clock().step, || {
        let hits = c.systems.physics.borrow_mut().overlap_points(&c.world(), center, volume, filter);
        QueryRecord::Overlap { center, volume, hits }
    });
    c.give_entities(found)
}
