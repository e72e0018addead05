//! What one agent does in a step.

use super::course::Course;
use super::crowd::{Crowd, Figure, Gathering, SLACK, Steering};
use super::{Goal, Hindrance, News, Status};
use crate::components::NavAgent;
use crate::systems::navigation::surface::{Jump, Place, Surface};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// An agent that has come no nearer for this many seconds is held up.
const PATIENCE: f32 = 3.0;
/// After this many, it settles behind those that have arrived at its goal.
const GATHERING_PATIENCE: f32 = 0.7;
/// A controller cannot be brought nearer than this many metres to a point, or to another character.
const PRECISION: f32 = 0.03;
/// How many seconds of a swerve must stay on the surface.
const SWERVE_TIME: f32 = 0.15;
/// A jump that has been obstructed is given up this many seconds after it should have ended.
const JUMP_GRACE: f32 = 1.0;
const MAX_FALL_SPEED: f32 = 55.0;

/// Where a goal is in this step.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub point: Vec3,
    /// The goal's capsule, if it is a character.
    pub figure: Option<Figure>,
}

/// All that an agent knows of the world in one step.
pub(super) struct Situation<'a> {
    pub fields: &'a NavAgent,
    pub figure: Figure,
    /// The surface, and its stamp.
    pub surface: Option<(&'a Surface, u64)>,
    /// It is `None` if there is no goal, or its entity has gone.
    pub aim: Option<Aim>,
    pub crowd: &'a Crowd,
    pub is_grounded: bool,
    /// Downwards, in metres a second squared.
    pub gravity: f32,
    pub dt: f32,
}

struct Flight {
    jump: Jump,
    time: f32,
    duration: f32,
}

#[derive(Default)]
pub(super) struct Agent {
    pub goal: Option<Goal>,
    pub status: Status,
    pub course: Course,
    /// The velocity that it is trying for.
    pub velocity: Vec2,
    /// Where the goal was when the agent arrived.
    pub settled_at: Option<Vec3>,
    /// Where the agent itself was then.
    settled_on: Vec3,
    place: Option<Place>,
    stamp: u64,
    flight: Option<Flight>,
    fall_speed: f32,
    /// The least that has been left of the way, and for how many seconds it has not been less.
    least_left: f32,
    stalled_for: f32,
}

impl Agent {
    pub fn set_goal(&mut self, goal: Option<Goal>) {
        self.goal = goal;
        self.status = if goal.is_some() { Status::Walking } else { Status::Idle };
        self.course = Course::default();
        self.settled_at = None;
        self.least_left = f32::INFINITY;
        self.stalled_for = 0.0;
    }

    pub fn jump(&self) -> Option<&Jump> {
        self.flight.as_ref().map(|flight| &flight.jump)
    }

    /// Returns how far the controller should move.
    pub fn step(&mut self, now: &Situation, news: &mut Vec<News>) -> Vec3 {
        if self.flight.is_none() {
            self.find_place(now);
            let wanted = self.wanted_velocity(now, news);
            self.velocity = self.velocity.move_towards(wanted, now.fields.acceleration as f32 * now.dt);
        }
        if let Some(displacement) = self.fly(now) {
            return displacement;
        }
        let before = if now.is_grounded { 0.0 } else { self.fall_speed };
        self.fall_speed = (before + now.gravity * now.dt).min(MAX_FALL_SPEED);
        let mut stride = self.velocity * now.dt;
        // Neither a swerve nor its own speed may take an agent off the surface.
        if let (Some((surface, _)), Some(place), true) = (now.surface, self.place, stride != Vec2::ZERO) {
            let end = surface.slide(place, place.point.xz() + stride).point.xz();
            stride = (end - now.figure.foot.xz()).clamp_length_max(stride.length());
        }
        Vec3::new(stride.x, -self.fall_speed * now.dt, stride.y)
    }

    /// Follows the agent over the surface, and looks for it afresh if it has been put elsewhere or has fallen.
    fn find_place(&mut self, now: &Situation) {
        let Figure { foot, radius, height, .. } = now.figure;
        let stamp = now.surface.map_or(0, |(_, stamp)| stamp);
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            self.place = None;
            self.course.planned_for = None;
        }
        let is_needed = self.goal.is_some() || self.velocity != Vec2::ZERO;
        let Some((surface, _)) = now.surface.filter(|_| is_needed) else { return self.place = None };
        let is_under_foot = |place: &Place| {
            place.point.xz().distance(foot.xz()) <= radius && (place.point.y - foot.y).abs() <= height / 2.0
        };
        let old = self.place;
        self.place = old.map(|place| surface.slide(place, foot.xz())).filter(is_under_foot);
        if self.place.is_none() {
            self.place = surface.locate(foot);
            if self.place.map(|it| it.polygon) != old.map(|it| it.polygon) {
                self.course.planned_for = None;
            }
        }
    }

    fn wanted_velocity(&mut self, now: &Situation, news: &mut Vec<News>) -> Vec2 {
        if self.goal.is_none() {
            return Vec2::ZERO;
        }
        let (surface, place, aim) = match (now.surface, self.place, now.aim) {
            (Some((surface, _)), Some(place), Some(aim)) => (surface, place, aim),
            (None, ..) => return self.halt(Hindrance::NoSurface, news),
            (.., None) => return self.halt(Hindrance::GoalGone, news),
            (_, None, _) => return self.halt(Hindrance::OffSurface, news),
        };
        if let (Some(point), Some(_)) = (self.settled_at, self.course.planned_for) {
            if point.distance(aim.point) < SLACK && self.settled_on.distance(now.figure.foot) < 2.0 * SLACK {
                return Vec2::ZERO;
            }
            self.course.planned_for = None;
        }
        let bulk = aim.figure.map_or(0.0, |other| other.radius + now.figure.radius);
        let reach = (now.fields.stop_distance as f32).max(PRECISION) + bulk;
        if self.course.is_stale(surface, place, aim.point, reach, now.dt) {
            let before = self.course.length_from(place.point);
            self.course.plan(surface, place, aim.point);
            self.least_left += self.course.length_from(place.point) - before;
        }
        let speed = now.fields.speed as f32;
        if let Some(jump) = self.course.advance(surface, place, (self.velocity.length() * now.dt).max(PRECISION)) {
            self.take_off(now, jump);
            news.push(News::Jumped);
            return Vec2::ZERO;
        }

        let left = self.course.length_from(place.point);
        let mut neighbours = now.crowd.neighbours(&now.figure);
        neighbours.retain(|other| aim.figure.is_none_or(|goal| goal.entity != other.figure.entity));
        let gathering =
            Gathering { own: &now.figure, goal: aim.point, left, is_stalled: self.stalled_for > GATHERING_PATIENCE };
        let has_joined = gathering.is_within_huddle(now.crowd, &neighbours, reach);
        let is_crowded_out = neighbours.iter().any(|other| gathering.is_stopped_by(other, has_joined));
        match self.course.hindrance {
            None if left <= reach || is_crowded_out => return self.arrive(aim.point, now.figure.foot, news),
            Some(hindrance) => self.set_status(Status::Blocked(hindrance), news),
            None => self.note_progress(left, speed, now.dt, news),
        }
        self.settled_at = None;
        let reach = if self.course.hindrance.is_some() { PRECISION } else { reach };
        let Some(next) = self.course.waypoints.front().filter(|_| left > reach) else { return Vec2::ZERO };

        // It aims a little past where it may stop, or it would slow down for ever.
        let room = left - reach + PRECISION / 2.0;
        let speed = speed.min((1.6 * now.fields.acceleration as f32 * room).sqrt()).min(room / now.dt);
        let wanted = (next.place.point.xz() - place.point.xz()).normalize_or_zero() * speed;
        if !now.fields.avoids {
            return wanted;
        }
        // It walks right up to those that it will stop at.
        neighbours.retain(|other| !has_joined || !other.is_settled_at(aim.point));
        let steering = Steering {
            figure: &now.figure,
            current: self.velocity,
            wanted,
            time_left: room / speed,
            neighbours: &neighbours,
        };
        steering.choose(|velocity| surface.walk(place, place.point.xz() + velocity * SWERVE_TIME).is_some())
    }

    fn set_status(&mut self, status: Status, news: &mut Vec<News>) {
        if std::mem::replace(&mut self.status, status) != status {
            match status {
                Status::Arrived => news.push(News::Arrived),
                Status::Blocked(hindrance) => news.push(News::Blocked(hindrance)),
                Status::Idle | Status::Walking => {}
            }
        }
    }

    fn halt(&mut self, hindrance: Hindrance, news: &mut Vec<News>) -> Vec2 {
        self.course = Course::default();
        self.settled_at = None;
        self.least_left = f32::INFINITY;
        self.set_status(Status::Blocked(hindrance), news);
        Vec2::ZERO
    }

    fn arrive(&mut self, point: Vec3, foot: Vec3, news: &mut Vec<News>) -> Vec2 {
        self.set_status(Status::Arrived, news);
        self.settled_at = Some(point);
        self.settled_on = foot;
        self.course.waypoints.clear();
        self.least_left = f32::INFINITY;
        self.goal.take_if(|goal| !matches!(goal, Goal::Follow(_)));
        Vec2::ZERO
    }

    fn note_progress(&mut self, left: f32, speed: f32, dt: f32, news: &mut Vec<News>) {
        self.stalled_for += dt;
        if left < self.least_left - (speed / 2.0).min(0.1) || speed == 0.0 {
            self.least_left = left;
            self.stalled_for = 0.0;
        }
        let is_held_up = self.stalled_for > PATIENCE;
        self.set_status(if is_held_up { Status::Blocked(Hindrance::HeldUp) } else { Status::Walking }, news);
    }

    fn take_off(&mut self, now: &Situation, mut jump: Jump) {
        jump.from.point = now.figure.foot;
        let across = jump.from.point.xz().distance(jump.to.point.xz());
        // A long jump is no faster than twice the agent's speed.
        let duration = jump.flight_time(now.gravity.max(1.0)).max(across / (2.0 * now.fields.speed as f32).max(1.0));
        self.flight = Some(Flight { jump, time: 0.0, duration: duration.max(now.dt) });
    }

    /// The next part of the jump, if the agent is in one.
    fn fly(&mut self, now: &Situation) -> Option<Vec3> {
        let Flight { jump, time, duration } = self.flight.as_mut()?;
        *time += now.dt;
        let displacement = jump.point_at((*time / *duration).min(1.0)) - now.figure.foot;
        let way = jump.to.point.xz() - jump.from.point.xz();
        self.velocity = (way / *duration).clamp_length_max(now.fields.speed as f32);
        // One that a ledge has held back catches up at a believable speed.
        let across = displacement.xz().clamp_length_max((way.length() / *duration * 2.0).max(4.0) * now.dt);
        if *time >= *duration && across == displacement.xz() || *time >= *duration + JUMP_GRACE {
            self.flight = None;
            self.place = None;
            self.fall_speed = 0.0;
        }
        Some(Vec3::new(across.x, displacement.y.clamp(-MAX_FALL_SPEED * now.dt, MAX_FALL_SPEED * now.dt), across.y))
    }
}
