//! Physics queries for Rust scripts. They go through Luau's, so that both refuse, find and draw the same.

use super::{Component, Context, Entity, Value};
use crate::base::{Result, refuse};
use crate::engine::luau::call_api;
use std::collections::BTreeMap;

/// Which colliders a physics query considers. By default it is every one that is not a trigger.
#[derive(Clone, Debug, Default)]
pub struct Query {
    options: BTreeMap<String, Value>,
}

impl Query {
    fn with(mut self, option: &str, value: Value) -> Self {
        self.options.insert(option.to_owned(), value);
        self
    }

    /// Considers only the colliders on these layers.
    #[must_use]
    pub fn layers(self, layers: &[&str]) -> Self {
        self.with("layers", Value::List(layers.iter().map(|&layer| layer.into()).collect()))
    }

    /// Considers triggers too.
    #[must_use]
    pub fn triggers(self) -> Self {
        self.with("triggers", true.into())
    }

    /// Skips these entities, and all that is under them.
    #[must_use]
    pub fn ignore(self, entities: &[Entity]) -> Self {
        self.with("ignore", Value::List(entities.iter().map(|&entity| entity.into()).collect()))
    }
}

/// What a ray or a cast finds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The entity that was hit. For a solid collider that belongs to a body, it is the body's entity.
    pub entity: Entity,
    /// The Collider or the CharacterController that was hit.
    pub collider: Component,
    /// The point that was hit, in the world.
    pub point: [f32; 3],
    /// The normal of the surface at that point.
    pub normal: [f32; 3],
    /// How far the ray, or the centre of the sphere or the box, had gone, in metres.
    pub distance: f32,
}

fn hit_of(value: &Value) -> Result<RayHit> {
    let Value::Table(fields) = value else { refuse!(Internal: "{value:?} is not a hit") };
    let field = |name: &str| fields.get(name).cloned().unwrap_or_default();
    Ok(RayHit {
        entity: field("entity").entity()?,
        collider: field("collider").component()?,
        point: field("point").vector()?,
        normal: field("normal").vector()?,
        distance: field("distance").number()? as f32,
    })
}

impl Context<'_> {
    fn ask(&self, name: &str, arguments: &[Value], query: &Query) -> Result<Value> {
        let arguments = [arguments, &[Value::Table(query.options.clone())]].concat();
        self.to_rust(&call_api(self.engine, "Physics", name, self.all_to_luau(&arguments)?)?)
    }

    fn nearest(&self, name: &str, arguments: &[Value], query: &Query) -> Result<Option<RayHit>> {
        match self.ask(name, arguments, query)? {
            Value::Nil => Ok(None),
            hit => hit_of(&hit).map(Some),
        }
    }

    fn each<T>(&self, name: &str, arguments: &[Value], query: &Query, read: fn(&Value) -> Result<T>) -> Result<Vec<T>> {
        match self.ask(name, arguments, query)? {
            Value::List(items) => items.iter().map(read).collect(),
            // An empty table cannot be told from an empty list.
            _ => Ok(Vec::new()),
        }
    }

    /// The nearest hit along a ray, within `distance` metres. That may be infinite.
    pub fn raycast(
        &self,
        origin: [f32; 3],
        direction: [f32; 3],
        distance: f32,
        query: &Query,
    ) -> Result<Option<RayHit>> {
        self.nearest("raycast", &[origin.into(), direction.into(), distance.into()], query)
    }

    /// A ray's first hit on each collider, nearest first.
    pub fn raycast_all(
        &self,
        origin: [f32; 3],
        direction: [f32; 3],
        distance: f32,
        query: &Query,
    ) -> Result<Vec<RayHit>> {
        self.each("raycastAll", &[origin.into(), direction.into(), distance.into()], query, hit_of)
    }

    /// The nearest hit on the way from one point to another.
    pub fn linecast(&self, from: [f32; 3], to: [f32; 3], query: &Query) -> Result<Option<RayHit>> {
        self.nearest("linecast", &[from.into(), to.into()], query)
    }

    /// The first hit of a sphere whose centre travels along a ray.
    pub fn sphere_cast(
        &self,
        origin: [f32; 3],
        radius: f32,
        direction: [f32; 3],
        distance: f32,
        query: &Query,
    ) -> Result<Option<RayHit>> {
        self.nearest("sphereCast", &[origin.into(), radius.into(), direction.into(), distance.into()], query)
    }

    /// The first hit of a box of this whole size, turned by `rotation`, whose centre travels along a ray.
    pub fn box_cast(
        &self,
        origin: [f32; 3],
        size: [f32; 3],
        rotation: [f32; 3],
        direction: [f32; 3],
        distance: f32,
        query: &Query,
    ) -> Result<Option<RayHit>> {
        let query = query.clone().with("rotation", rotation.into());
        self.nearest("boxCast", &[origin.into(), size.into(), direction.into(), distance.into()], &query)
    }

    /// The entities that touch a sphere, once each, in tree order.
    pub fn overlap_sphere(&self, center: [f32; 3], radius: f32, query: &Query) -> Result<Vec<Entity>> {
        self.each("overlapSphere", &[center.into(), radius.into()], query, Value::entity)
    }

    /// The entities that touch a box of this whole size, turned by `rotation`.
    pub fn overlap_box(
        &self,
        center: [f32; 3],
        size: [f32; 3],
        rotation: [f32; 3],
        query: &Query,
    ) -> Result<Vec<Entity>> {
        let query = query.clone().with("rotation", rotation.into());
        self.each("overlapBox", &[center.into(), size.into()], &query, Value::entity)
    }

    /// The entities that are within `radius` of the line between two points.
    pub fn overlap_capsule(&self, from: [f32; 3], to: [f32; 3], radius: f32, query: &Query) -> Result<Vec<Entity>> {
        self.each("overlapCapsule", &[from.into(), to.into(), radius.into()], query, Value::entity)
    }
}
