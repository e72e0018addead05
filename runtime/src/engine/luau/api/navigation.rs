//! The `Navigation` library, and the NavAgent component.

use super::call::{Call, Outcome, nothing};
use super::ui::signal_field;
use super::{Form, Section, field, function};
use crate::base::refuse;
use crate::engine::Subsystem;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::vector;
use crate::schema::{self, Field, Kind};
use crate::systems::navigation::{Agents, Goal, Status, Surface};
use crate::world::{ComponentKey, World};
use glam::Vec3;
use mlua::Value;

pub(super) static NAVIGATION: Section = Section {
    name: "Navigation",
    form: Form::Library,
    about: "Questions about the [walkable surface](navigation.md), as it is at that moment. `navMesh` is the entity of \
            the NavMesh to ask. Without it, the first in the scene is asked.",
    members: &[
        function(
            "findPath",
            "(from: vector, to: vector, navMesh: Entity?) -> { vector }?",
            "The start, the corners and the end of a way between two points, or nil if there is none. Each point stands \
             for the walkable place under it or beside it.",
            |c| {
                let ends = [c.vector()?, c.vector()?];
                let route = ask(c, |surface| Some(surface.route(surface.locate(ends[0])?, surface.locate(ends[1])?)))?;
                match route.filter(|route| route.is_complete) {
                    Some(route) => give_points(c, route.waypoints.iter().map(|waypoint| waypoint.place.point)),
                    None => Ok(Value::Nil),
                }
            },
        ),
        function(
            "nearestPoint",
            "(point: vector, maxDistance: number?, navMesh: Entity?) -> vector?",
            "The walkable point that is nearest to a point, or nil if none is within `maxDistance`.",
            |c| {
                let point = c.vector()?;
                let reach = c.maybe(Call::not_negative)?.map_or(f32::INFINITY, |metres| metres as f32);
                Ok(ask(c, |surface| surface.nearest(point, reach))?.map_or(Value::Nil, |place| vector(place.point)))
            },
        ),
        function(
            "randomPoint",
            "(around: vector?, radius: number?, navMesh: Entity?) -> vector?",
            "A random walkable point, drawn with `math.random`, or nil if there is none. With `around`, it can be \
             reached from there, and is within `radius` of it as seen from above.",
            random_point,
        ),
    ],
};

pub(super) static NAV_AGENT: Section = Section::component(
    "NavAgent",
    &[
        function(
            "goTo",
            "(goal: vector | Entity) -> ()",
            "Walks to a point, or to wherever an entity is, and stops there. It sets off in the next physics step.",
            |c| {
                let is_entity = matches!(Handle::of(c.peek()), Some(Handle::Entity(_)));
                let goal = if is_entity { Goal::Visit(c.entity_argument()?) } else { Goal::Point(c.vector()?) };
                nothing(c.send_agent(c.component, Some(goal)))
            },
        ),
        function(
            "follow",
            "(target: Entity) -> ()",
            "Keeps walking after an entity, which becomes its `target`.",
            |c| nothing(c.send_agent(c.component, Some(Goal::Follow(c.entity_argument()?)))),
        ),
        function("stop", "() -> ()", "Gives up the goal and the `target`, and comes to rest.", |c| {
            nothing(c.send_agent(c.component, None))
        }),
        field(
            "status",
            "string",
            "`Idle`, `Walking`, `Arrived`, or `Blocked`. A blocked agent goes as near as it can, and goes on when it can.",
            |c| c.give(status_name(c.systems.agents.borrow().status(c.component))),
        ),
        field("blockedBy", "string?", "Why the agent cannot arrive, in words, while it is blocked.", |c| {
            c.give(reason_of(c.systems.agents.borrow().status(c.component)))
        }),
        field("remainingDistance", "number", "How many metres of its path are left.", |c| {
            c.give(c.systems.agents.borrow().remaining_distance(&c.world(), c.component))
        }),
        field("isJumping", "boolean", "Whether the agent is crossing a NavLink.", |c| {
            c.give(c.systems.agents.borrow().is_jumping(c.component))
        }),
        field("destination", "vector?", "Where the agent's goal is, or nil if it has none.", |c| {
            Ok(c.systems.agents.borrow().destination(&c.world(), c.component).map_or(Value::Nil, vector))
        }),
        field("path", "{ vector }", "The corners that are still ahead, and the end.", |c| {
            let corners = c.systems.agents.borrow().corners(c.component);
            give_points(c, corners)
        }),
        signal_field("arrived", "Emitted when the agent reaches its goal, or catches up with its target."),
        signal_field("blocked", "Emitted with `blockedBy` when the agent finds that it cannot arrive."),
        signal_field("jumped", "Emitted when the agent begins to cross a NavLink."),
    ],
);

/// Reads the last argument, which may name a NavMesh.
fn ask<T>(c: &Call, question: impl FnOnce(&Surface) -> T) -> Outcome<T> {
    let entity = c.maybe(Call::entity_argument)?;
    c.timed(Subsystem::Navigation, || c.refresh_surfaces(None));
    let surfaces = c.systems.surfaces.borrow();
    let surface = surfaces.of(&c.world(), entity)?;
    Ok(c.timed(Subsystem::Navigation, || question(surface)))
}

fn give_points(c: &Call, points: impl IntoIterator<Item = Vec3>) -> Outcome {
    c.give(c.vm().lua.create_sequence_from(points.into_iter().map(vector))?)
}

fn random_point(c: &Call) -> Outcome {
    let around = c.maybe(Call::vector)?;
    let radius = c.maybe(Call::not_negative)?;
    if around.is_none() && radius.is_some() {
        refuse!("`randomPoint` has a radius and no point to measure it from; give it `around`");
    }
    let draw = || (c.vm().draw_random() % (1 << 24)) as f32 / (1 << 24) as f32;
    let point = ask(c, |surface| match around {
        Some(around) => {
            let radius = radius.map_or(f32::INFINITY, |metres| metres as f32);
            let place = surface.locate(around)?;
            Some(surface.random_point_near(place, radius, draw))
        }
        None => surface.random_point(draw),
    })?;
    Ok(point.map_or(Value::Nil, vector))
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Idle => "Idle",
        Status::Walking => "Walking",
        Status::Arrived => "Arrived",
        Status::Blocked(_) => "Blocked",
    }
}

fn reason_of(status: Status) -> Option<&'static str> {
    if let Status::Blocked(hindrance) = status { Some(hindrance.in_words()) } else { None }
}

/// What scripts can read of an agent, for the Inspector. Each `default` is the current value.
pub(crate) fn agent_fields(world: &World, agents: &Agents, key: ComponentKey) -> Vec<Field> {
    use schema::Value::{Bool, Number, Text};
    let status = agents.status(key);
    let centimetres = (f64::from(agents.remaining_distance(world, key)) * 100.0).round();
    let values = [
        ("status", Kind::Text, Text(status_name(status).to_owned())),
        ("blocked_by", Kind::Text, Text(reason_of(status).unwrap_or_default().to_owned())),
        ("remaining_distance", Kind::NUMBER, Number(centimetres / 100.0)),
        ("is_jumping", Kind::Bool, Bool(agents.is_jumping(key))),
    ];
    let described = values.into_iter().zip(NAV_AGENT.members.iter().filter(|member| member.is_read_only()));
    described
        .map(|((name, kind, value), member)| Field { tooltip: member.about.into(), ..Field::new(name, kind, value) })
        .collect()
}
