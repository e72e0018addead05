//! The NavAgents of a run. They decide how to move, and the engine moves their controllers.

mod agent;
mod course;
mod crowd;

use super::Surfaces;
use crate::components::{ComponentType, NavAgent};
use crate::schema::EntityRef;
use crate::systems::physics::Physics;
use crate::world::{ComponentKey, EntityKey, World};
use agent::{Agent, Aim, Situation};
use crowd::{Crowd, Figure, Member};
use glam::{Vec2, Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

/// An agent that is slower than this many metres a second keeps the way that it faces.
const MIN_TURNING_SPEED: f32 = 0.1;
/// How many straight pieces a jump is drawn with.
const ARC_PIECES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Point(Vec3),
    /// An entity to walk to once, wherever it goes meanwhile.
    Visit(EntityKey),
    /// An entity to keep walking after. It is the agent's `target`.
    Follow(EntityKey),
}

/// Why an agent cannot arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    NoController,
    NoSurface,
    OffSurface,
    GoalOffSurface,
    GoalGone,
    NoWay,
    HeldUp,
}

impl Hindrance {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::NoController => "it has no CharacterController that is enabled",
            Self::NoSurface => "it has no NavMesh to walk on",
            Self::OffSurface => "it is too far from the walkable surface",
            Self::GoalOffSurface => "its goal is too far from the walkable surface",
            Self::GoalGone => "its goal is destroyed or inactive",
            Self::NoWay => "no walkable way leads there",
            Self::HeldUp => "something that the surface does not show is in its way",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Idle,
    Walking,
    Arrived,
    /// It keeps its goal, and goes on when it can.
    Blocked(Hindrance),
}

/// What an agent tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Arrived,
    Blocked(Hindrance),
    Jumped,
}

/// What an agent wants done in one step.
pub struct Move {
    pub agent: ComponentKey,
    /// The controller, and how far to move it.
    pub stride: Option<(ComponentKey, Vec3)>,
    /// The direction in the world that the entity should now face.
    pub facing: Option<Vec3>,
    /// The goal that the news is about.
    pub goal: Option<Goal>,
    pub news: Vec<News>,
}

/// The way that an agent has yet to go, as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Trip {
    /// The serial number of the agent's entity.
    pub serial: u32,
    pub points: Vec<Vec3>,
    /// Where the goal is, if the agent cannot get there.
    pub unreached: Option<Vec3>,
}

#[derive(Default)]
pub struct Agents(SecondaryMap<ComponentKey, Agent>);

fn live(reference: &Option<EntityRef>) -> Option<EntityKey> {
    if let Some(EntityRef::Live(key)) = reference { Some(*key) } else { None }
}

fn aim_at(world: &World, goal: Goal) -> Option<Aim> {
    match goal {
        Goal::Point(point) => Some(Aim { point, figure: None }),
        Goal::Visit(entity) | Goal::Follow(entity) => {
            world.get(entity).filter(|it| it.in_play())?;
            let figure = Figure::of(world, entity);
            let point = figure.map_or(world.world_position(entity), |it| it.foot);
            point.is_finite().then_some(Aim { point, figure })
        }
    }
}

impl Agents {
    fn agent(&mut self, key: ComponentKey) -> Option<&mut Agent> {
        Some(self.0.entry(key)?.or_default())
    }

    /// Gives an agent a new goal, or with none, stops it.
    pub fn send(&mut self, world: &mut World, key: ComponentKey, goal: Option<Goal>) {
        let Some(fields) = world.data_mut::<NavAgent>(key) else { return };
        fields.target = if let Some(Goal::Follow(entity)) = goal { Some(EntityRef::Live(entity)) } else { None };
        let is_same = |agent: &Agent| matches!(goal, Some(Goal::Follow(_))) && agent.goal == goal;
        if let Some(agent) = self.agent(key).filter(|agent| !is_same(agent)) {
            agent.set_goal(goal);
        }
    }

    /// Takes up a `target` that has been set as a field. Returns whether there was a change.
    pub fn follow_target(&mut self, world: &World, key: ComponentKey) -> bool {
        let target = NavAgent::of(&world[key].data).and_then(|fields| live(&fields.target));
        let Some(agent) = self.agent(key) else { return false };
        let followed = if let Some(Goal::Follow(entity)) = agent.goal { Some(entity) } else { None };
        if target != followed {
            agent.set_goal(target.map(Goal::Follow));
        }
        target != followed
    }

    pub fn status(&self, key: ComponentKey) -> Status {
        self.0.get(key).map(|agent| agent.status).unwrap_or_default()
    }

    pub fn is_jumping(&self, key: ComponentKey) -> bool {
        self.0.get(key).is_some_and(|agent| agent.jump().is_some())
    }

    /// Where the agent's goal is, while it has one.
    pub fn destination(&self, world: &World, key: ComponentKey) -> Option<Vec3> {
        Some(aim_at(world, self.0.get(key)?.goal?)?.point)
    }

    /// The corners that are still ahead.
    pub fn corners(&self, key: ComponentKey) -> Vec<Vec3> {
        let Some(agent) = self.0.get(key) else { return Vec::new() };
        let landing = agent.jump().map(|jump| jump.to.point);
        landing.into_iter().chain(agent.course.waypoints.iter().map(|waypoint| waypoint.place.point)).collect()
    }

    pub fn remaining_distance(&self, world: &World, key: ComponentKey) -> f32 {
        let foot = Figure::of(world, world[key].entity).map(|figure| figure.foot);
        let points: Vec<Vec3> = foot.into_iter().chain(self.corners(key)).collect();
        points.windows(2).fold(0.0, |length, pair| length + pair[0].distance(pair[1]))
    }

    /// The ways of the agents that are on one, or are blocked.
    pub fn trips(&self, world: &World) -> Vec<Trip> {
        let trip = |(key, agent): (ComponentKey, &Agent)| {
            let entity = world.component(key).filter(|_| world.is_in_effect(key))?.entity;
            let mut points = vec![Figure::of(world, entity)?.foot];
            points.extend(agent.jump().map(|jump| jump.to.point));
            let mut last = None;
            for waypoint in &agent.course.waypoints {
                if let (Some(from), Some(height)) = (last.replace(waypoint.place), waypoint.jump_height) {
                    let jump = super::Jump { from, to: waypoint.place, height };
                    points.extend((1..ARC_PIECES).map(|piece| jump.point_at(piece as f32 / ARC_PIECES as f32)));
                }
                points.push(waypoint.place.point);
            }
            let unreached = self.destination(world, key).filter(|_| matches!(agent.status, Status::Blocked(_)));
            (points.len() > 1 || unreached.is_some()).then(|| Trip { serial: world[entity].serial, points, unreached })
        };
        self.0.iter().filter_map(trip).collect()
    }

    fn crowd(&self, world: &World, physics: &Physics) -> Crowd {
        let member = |&entity: &EntityKey| {
            let agent = world.in_effect::<NavAgent>(entity).next().and_then(|(key, it)| Some((self.0.get(key)?, it)));
            Some(Member {
                figure: Figure::of(world, entity)?,
                velocity: physics.last_move(entity).velocity.xz(),
                gives_way: agent.is_some_and(|(agent, fields)| fields.avoids && agent.status == Status::Walking),
                settled_at: agent.and_then(|(agent, _)| agent.settled_at),
            })
        };
        Crowd::new(physics.characters().iter().filter_map(member).collect())
    }

    /// Decides one physics step for these agents. All see the others as they were before it.
    pub fn step(
        &mut self,
        world: &World,
        keys: &[ComponentKey],
        surfaces: &Surfaces,
        physics: &Physics,
        dt: f32,
    ) -> Vec<Move> {
        self.0.retain(|key, _| world.component(key).is_some());
        let crowd = &self.crowd(world, physics);
        let step = |&key: &ComponentKey| {
            let fields = NavAgent::of(&world[key].data)?;
            let entity = world[key].entity;
            let agent = self.agent(key)?;
            let mut made = Move { agent: key, stride: None, facing: None, goal: agent.goal, news: Vec::new() };
            let Some(figure) = Figure::of(world, entity) else {
                let status = Status::Blocked(Hindrance::NoController);
                if agent.goal.is_some() && std::mem::replace(&mut agent.status, status) != status {
                    made.news.push(News::Blocked(Hindrance::NoController));
                }
                return Some(made);
            };
            let situation = Situation {
                fields,
                figure,
                surface: surfaces.entry(live(&fields.nav_mesh)).map(|entry| (entry.builder.surface(), entry.stamp)),
                aim: agent.goal.and_then(|goal| aim_at(world, goal)),
                crowd,
                is_grounded: physics.last_move(entity).ground.is_some(),
                gravity: (-physics.gravity().y).max(0.0),
                dt,
            };
            made.stride = Some((figure.controller, agent.step(&situation, &mut made.news)));
            made.facing = turned(world, entity, agent.velocity, fields.turn_speed as f32 * dt);
            Some(made)
        };
        keys.iter().filter_map(step).collect()
    }
}

/// The way that an entity faces once it has turned towards its velocity by at most so many degrees.
fn turned(world: &World, entity: EntityKey, velocity: Vec2, degrees: f32) -> Option<Vec3> {
    if degrees <= 0.0 || velocity.length() < MIN_TURNING_SPEED {
        return None;
    }
    let wanted = velocity.normalize();
    let facing = world.world_direction(entity, Vec3::NEG_Z).xz().normalize_or(wanted);
    let angle = libm::atan2f(facing.perp_dot(wanted), facing.dot(wanted));
    let most = degrees.to_radians();
    let new = Vec2::from_angle(angle.clamp(-most, most)).rotate(facing);
    (angle.abs() > 1e-4).then_some(Vec3::new(new.x, 0.0, new.y))
}
