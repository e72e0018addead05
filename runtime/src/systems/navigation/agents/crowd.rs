//! The characters of a scene as they stand at the start of a step, and how an agent steers round them.

use crate::components::CharacterController;
use crate::world::{ComponentKey, EntityKey, World};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A goal that has moved less than this many metres is still the one that an agent has arrived at.
pub(super) const SLACK: f32 = 0.5;
/// Characters that are this many metres apart count as touching.
const TOUCHING: f32 = 0.25;
/// An agent minds this many of the characters that are within this many metres of it.
const MAX_NEIGHBOURS: usize = 6;
const RANGE: f32 = 4.0;
/// How many seconds ahead an agent looks.
const HORIZON: f32 = 1.5;
/// The gap that an agent tries to keep from others, in metres.
const MARGIN: f32 = 0.08;
/// How many directions an agent tries, each at two speeds.
const DIRECTIONS: usize = 16;

/// A character's capsule, in the world.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub entity: EntityKey,
    pub controller: ComponentKey,
    pub foot: Vec3,
    pub radius: f32,
    pub height: f32,
}

impl Figure {
    pub fn of(world: &World, entity: EntityKey) -> Option<Self> {
        let (controller, fields) = world.in_effect::<CharacterController>(entity).next()?;
        let scale = world.world_scale(entity);
        let height = fields.height.max(fields.radius * 2.0) as f32 * scale.y;
        let radius = (fields.radius as f32 * scale.x.max(scale.z)).min(height / 2.0);
        let foot = world.world_position(entity) + fields.center_offset(world, entity) - Vec3::Y * height / 2.0;
        foot.is_finite().then_some(Self { entity, controller, foot, radius, height })
    }

    /// The distance between two capsules, as seen from above.
    pub fn gap_to(&self, other: &Self) -> f32 {
        self.foot.xz().distance(other.foot.xz()) - self.radius - other.radius
    }
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub figure: Figure,
    pub velocity: Vec2,
    /// Whether it is on its way, and will do half of the avoiding.
    pub gives_way: bool,
    /// The goal that it has arrived at, if it is an agent that has.
    pub settled_at: Option<Vec3>,
}

impl Member {
    pub fn is_settled_at(&self, goal: Vec3) -> bool {
        self.settled_at.is_some_and(|point| point.distance(goal) < SLACK)
    }
}

pub(super) type Neighbours = SmallVec<[Member; MAX_NEIGHBOURS]>;

pub(super) struct Crowd {
    members: Vec<Member>,
    cell_size: f32,
    cells: FxHashMap<IVec2, Vec<usize>>,
}

impl Crowd {
    pub fn new(members: Vec<Member>) -> Self {
        let cell_size = RANGE + 2.0 * members.iter().map(|member| member.figure.radius).fold(0.0, f32::max);
        let mut crowd = Self { members, cell_size, cells: FxHashMap::default() };
        for index in 0..crowd.members.len() {
            crowd.cells.entry(crowd.cell_of(&crowd.members[index].figure)).or_default().push(index);
        }
        crowd
    }

    fn cell_of(&self, figure: &Figure) -> IVec2 {
        (figure.foot.xz() / self.cell_size).floor().as_ivec2()
    }

    /// The nearest characters on the same floor, nearest first.
    pub fn neighbours(&self, own: &Figure) -> Neighbours {
        let home = self.cell_of(own);
        let mut near = Vec::new();
        for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
            for &index in self.cells.get(&home.wrapping_add(step)).into_iter().flatten() {
                let other = &self.members[index].figure;
                let gap = own.gap_to(other);
                let is_level = (-other.height..own.height).contains(&(other.foot.y - own.foot.y));
                if other.entity != own.entity && is_level && gap < RANGE {
                    near.push((gap, index));
                }
            }
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.iter().take(MAX_NEIGHBOURS).map(|&(_, index)| self.members[index]).collect()
    }
}

/// An agent that may have to stop short of its goal, since others are there.
pub(super) struct Gathering<'a> {
    pub own: &'a Figure,
    pub goal: Vec3,
    /// The length of its way there.
    pub left: f32,
    pub is_stalled: bool,
}

impl Gathering<'_> {
    /// Whether it is as near as it could be if all that have arrived stood packed round the goal. Until then it goes
    /// round them, or they would form a queue.
    pub fn is_within_huddle(&self, crowd: &Crowd, neighbours: &[Member], reach: f32) -> bool {
        let has_arrived = |other: &&Member| other.is_settled_at(self.goal);
        let count = || crowd.members.iter().filter(has_arrived).count() as f32;
        neighbours.iter().any(|it| has_arrived(&it))
            && self.left < reach + self.own.radius * (1.4 * count().sqrt() + 1.0)
    }

    /// Whether another stands on the goal, or has itself come as near to it as it could, and lets this one no nearer.
    pub fn is_stopped_by(&self, other: &Member, is_within_huddle: bool) -> bool {
        let distance = other.figure.foot.xz().distance(self.goal.xz());
        let bulk = self.own.radius + other.figure.radius;
        let gap = self.own.gap_to(&other.figure);
        let stands_on_goal = distance < bulk && self.left < 2.0 * bulk + TOUCHING && !other.gives_way;
        let is_ahead = distance < self.left && other.is_settled_at(self.goal);
        gap < TOUCHING && (stands_on_goal || is_ahead && is_within_huddle)
            || self.is_stalled && gap < bulk && (stands_on_goal || is_ahead)
    }
}

/// An agent that is choosing its velocity.
pub(super) struct Steering<'a> {
    pub figure: &'a Figure,
    pub current: Vec2,
    pub wanted: Vec2,
    /// In how many seconds it will have arrived. What it would meet after that does not matter.
    pub time_left: f32,
    pub neighbours: &'a [Member],
}

impl Steering<'_> {
    /// In how many seconds the agent would meet another at this velocity, up to the horizon.
    fn time_clear(&self, velocity: Vec2) -> f32 {
        let mut soonest = HORIZON;
        for other in self.neighbours {
            let own = if other.gives_way { velocity * 2.0 - self.current } else { velocity };
            let closing = own - other.velocity;
            let offset = other.figure.foot.xz() - self.figure.foot.xz();
            let reach = self.figure.radius + other.figure.radius + MARGIN;
            let approach = closing.dot(offset);
            let discriminant =
                approach * approach - closing.length_squared() * (offset.length_squared() - reach * reach);
            if approach > 1e-4 && discriminant > 0.0 {
                let time = ((approach - discriminant.sqrt()) / closing.length_squared()).max(0.0);
                if time < self.time_left {
                    soonest = soonest.min(time);
                }
            }
        }
        soonest
    }

    fn penalty(&self, velocity: Vec2) -> f32 {
        let speed = self.wanted.length();
        let progress = velocity.dot(self.wanted) / (speed * speed);
        let swerve = velocity.distance(self.current) / speed.max(self.current.length());
        // Two that meet head on must choose the same hand.
        let wrong_side = if self.wanted.perp_dot(velocity) < 0.0 { 0.15 } else { 0.0 };
        // Stepping aside must beat standing still, or an agent would wait for ever behind one that is in its way.
        let idleness = 1.0 - velocity.length() / speed;
        let danger = 1.0 / (0.15 + self.time_clear(velocity) / HORIZON);
        2.0 * (1.0 - progress) + 0.5 * swerve + wrong_side + idleness + 1.2 * danger
    }

    /// The best velocity among those that `is_open` allows, by sampling reciprocal velocity obstacles.
    pub fn choose(&self, is_open: impl Fn(Vec2) -> bool) -> Vec2 {
        if self.wanted.length_squared() < 1e-6 || self.time_clear(self.wanted) >= HORIZON {
            return self.wanted;
        }
        let turn = Vec2::from_angle(std::f32::consts::TAU / DIRECTIONS as f32);
        let directions = std::iter::successors(Some(self.wanted), |&last| Some(turn.rotate(last))).take(DIRECTIONS);
        let candidates = directions.flat_map(|full| [full, full * 0.45]).chain([Vec2::ZERO]);
        let mut ranked: Vec<(f32, Vec2)> = candidates.map(|velocity| (self.penalty(velocity), velocity)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_allowed = |&velocity: &Vec2| self.wanted.perp_dot(velocity).abs() < 1e-4 || is_open(velocity);
        ranked.into_iter().map(|(_, velocity)| velocity).find(is_allowed).unwrap_or_default()
    }
}
