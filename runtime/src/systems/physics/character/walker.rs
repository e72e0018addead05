//! One move of a capsule: it walks, slides along what it meets, and then rises or settles on the ground.

use super::convex::{Capsule, TINY};
use super::surroundings::{Bounds, Hit, Surroundings};
use glam::DVec3;
use smallvec::{SmallVec, smallvec};

/// Ground that is this close below a character catches it.
pub const CATCH: f64 = 0.02;
/// A character follows the ground down a drop of this height, however low its `step_height` is.
const MIN_SNAP: f64 = 0.05;
/// A surface whose normal points lower than this is a ceiling. That takes in slopes of 45 degrees.
const CEILING: f64 = -0.7;
/// After a slide of this length, the surfaces that were met before it no longer count.
const LEFT_BEHIND: f64 = 1e-3;
const MAX_SLIDES: usize = 12;
/// A move that is too long for this many strides takes longer ones.
const MAX_STRIDES: f64 = 256.0;

/// What a character can climb.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The height of the normal of the steepest slope that is walkable.
    pub min_normal_y: f64,
    pub step_height: f64,
}

pub struct Walker<'a> {
    pub surroundings: Surroundings<'a>,
    pub capsule: Capsule,
    pub limits: Limits,
    /// Where the capsule rests. On the edge of a step, the normal may be steeper than a walkable slope's.
    pub ground: Option<Hit>,
    /// The corners of the path of the capsule's centre.
    pub path: SmallVec<[DVec3; 8]>,
    /// The walls that have been walked into.
    pub bumps: Vec<Hit>,
    pub hit_wall: bool,
    pub hit_ceiling: bool,
}

/// How much a plane rises in each metre, at the most.
fn steepness(normal_y: f64) -> f64 {
    ((1.0 - normal_y * normal_y).max(0.0).sqrt() / normal_y).min(12.0)
}

/// The motion that is nearest to `motion`, and goes into none of the planes.
fn clip(motion: DVec3, normals: &[DVec3]) -> DVec3 {
    let slack = -1e-9 * motion.length();
    let is_free = |candidate: DVec3| normals.iter().all(|normal| normal.dot(candidate) >= slack);
    if is_free(motion) {
        return motion;
    }
    let mut best = DVec3::ZERO;
    for (index, &normal) in normals.iter().enumerate() {
        let creases = normals[..index].iter().filter_map(|other| other.cross(normal).try_normalize());
        let along_creases = creases.map(|crease| motion.project_onto_normalized(crease));
        for candidate in along_creases.chain([motion.reject_from_normalized(normal)]) {
            if candidate.length_squared() > best.length_squared() && is_free(candidate) {
                best = candidate;
            }
        }
    }
    best
}

/// The surfaces that a walk is pressed against.
#[derive(Default)]
struct Obstacles {
    floor: Option<DVec3>,
    ceiling: Option<DVec3>,
    walls: SmallVec<[DVec3; 4]>,
}

impl Obstacles {
    /// Turns a level motion into one that follows the floor, or else ducks under the ceiling, at the same speed across
    /// the map. Walls only turn it aside, so they neither lift a character nor press it down.
    fn deflect(&self, motion: DVec3) -> DVec3 {
        let gradient = self.floor.or(self.ceiling).map_or(DVec3::ZERO, |normal| normal.with_y(0.0) / -normal.y);
        let on_map = self.walls.iter().chain(&self.ceiling).map(|normal| normal.with_y(0.0) + gradient * normal.y);
        let normals: SmallVec<[DVec3; 4]> = on_map.filter(|it| it.length() > TINY).map(DVec3::normalize).collect();
        let across = clip(motion, &normals);
        let rise = gradient.dot(across);
        across.with_y(if self.floor.is_some() { rise } else { rise.min(0.0) })
    }
}

impl<'a> Walker<'a> {
    pub fn new(surroundings: Surroundings<'a>, capsule: Capsule, limits: Limits) -> Self {
        let path = smallvec![capsule.center];
        Self {
            surroundings,
            capsule,
            limits,
            ground: None,
            path,
            bumps: Vec::new(),
            hit_wall: false,
            hit_ceiling: false,
        }
    }

    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.y >= self.limits.min_normal_y
    }

    /// Makes a move, and returns how far it went once it was clear of overlaps. With `has_been_placed`, where the
    /// capsule rests is not known yet.
    pub fn travel(&mut self, displacement: DVec3, has_been_placed: bool) -> DVec3 {
        // Short strides follow stairs and hills in the same way at any speed.
        let length = displacement.with_y(0.0).length();
        let strides = (length / (self.capsule.radius / 2.0).clamp(0.05, 0.25)).ceil().clamp(1.0, MAX_STRIDES);
        let stride = displacement / strides;
        self.focus(stride);
        self.leave_overlaps();
        if has_been_placed && displacement.y <= 0.0 {
            self.ground = self.snap(CATCH, DVec3::ZERO);
        }
        let start = self.capsule.center;
        self.stride(stride);
        for _ in 1..strides as usize {
            self.focus(stride);
            self.stride(stride);
        }
        self.capsule.center - start
    }

    /// Gathers all that a stride is likely to need.
    pub fn focus(&mut self, stride: DVec3) {
        let below = DVec3::NEG_Y * self.snap_reach(stride.with_y(0.0).length());
        self.surroundings.focus(self.capsule.center, Bounds::of(&self.capsule, CATCH).swept(stride).swept(below));
    }

    fn stride(&mut self, stride: DVec3) {
        let start = self.capsule.center;
        let heading = stride.with_y(0.0);
        self.walk(heading);
        if stride.y > 0.0 {
            self.ground = None;
            self.slide(DVec3::Y * stride.y, |walker, hits| {
                walker.hit_ceiling |= hits.iter().any(|hit| hit.normal.y < CEILING);
                walker.hit_wall |= hits.iter().any(|hit| hit.normal.y >= CEILING);
                None
            });
        } else {
            self.ground = self.follow_ground(start, -stride.y, heading).or_else(|| self.fall(-stride.y, heading));
        }
    }

    /// Goes straight until something is in the way.
    fn advance(&mut self, motion: DVec3) -> Option<Hit> {
        let hit = self.surroundings.sweep(&self.capsule, motion);
        let fraction = hit.map_or(1.0, |hit| hit.fraction);
        if fraction > 0.0 {
            self.capsule.center += motion * fraction;
            self.path.push(self.capsule.center);
        }
        hit
    }

    /// Takes back all that has moved the capsule since its path had this many corners.
    fn go_back(&mut self, corners: usize) {
        self.path.truncate(corners);
        self.capsule.center = self.path[corners - 1];
    }

    fn walk(&mut self, mut left: DVec3) {
        let mut obstacles = Obstacles::default();
        for _ in 0..MAX_SLIDES {
            let motion = obstacles.deflect(left);
            let length = motion.length();
            if length < TINY / 100.0 {
                return;
            }
            let Some(hit) = self.advance(motion) else { return };
            left *= 1.0 - hit.fraction;
            if length * hit.fraction > LEFT_BEHIND {
                obstacles = Obstacles::default();
            }
            if self.is_floor(&hit) {
                obstacles.floor = Some(hit.normal);
            } else if hit.normal.y < CEILING {
                self.hit_ceiling = true;
                obstacles.walls.extend(obstacles.ceiling.replace(hit.normal));
            } else if !self.step_up(&hit, motion * (1.0 - hit.fraction)) {
                self.hit_wall = true;
                self.bumps.push(hit);
                obstacles.walls.push(hit.normal);
            }
            // A ceiling that slopes down to meet the floor stops a walk as a wall does.
            self.hit_wall |= obstacles.floor.is_some() && obstacles.ceiling.is_some();
        }
    }

    /// If the hit is on a step, rises just enough for `motion` to clear its edge, and returns true.
    fn step_up(&mut self, hit: &Hit, motion: DVec3) -> bool {
        let Some(ground) = self.ground else { return false };
        let Some(top) = self.top_of_step(hit, Some(ground.point.y)) else { return false };
        let start = self.capsule.foot().y;
        let around_edge = -hit.normal.dot(motion) / hit.normal.y.max(TINY);
        let rise = around_edge.min(top - start);
        if rise <= 0.0 {
            return false;
        }
        self.advance(DVec3::Y * (rise + TINY));
        self.capsule.foot().y > start + TINY
    }

    /// Slides along whatever is in the way. `rest` is given the surfaces that the capsule is against, the latest last,
    /// and may end the slide by returning the ground.
    pub fn slide(&mut self, mut left: DVec3, mut rest: impl FnMut(&mut Self, &[Hit]) -> Option<Hit>) -> Option<Hit> {
        let mut hits: SmallVec<[Hit; 4]> = SmallVec::new();
        let mut motion = left;
        for _ in 0..MAX_SLIDES {
            let length = motion.length();
            if length < TINY / 100.0 {
                break;
            }
            let hit = self.advance(motion)?;
            left *= 1.0 - hit.fraction;
            if length * hit.fraction > LEFT_BEHIND {
                hits.clear();
            }
            hits.push(hit);
            if let Some(ground) = rest(self, &hits) {
                return Some(ground);
            }
            motion = clip(left, &normals_of(&hits));
        }
        None
    }

    /// Slides down until something holds the capsule up.
    fn descend(&mut self, distance: f64, heading: DVec3) -> Option<Hit> {
        self.slide(DVec3::NEG_Y * distance, |walker, hits| {
            let latest = hits.last()?;
            if walker.supports(latest, heading) { Some(*latest) } else { walker.wedge(hits) }
        })
    }

    /// The ground that steep surfaces make together, if the capsule is caught between them.
    fn wedge(&self, hits: &[Hit]) -> Option<Hit> {
        let normal = (clip(DVec3::NEG_Y, &normals_of(hits)) + DVec3::Y).try_normalize()?;
        let lowest = hits.iter().min_by(|a, b| a.point.y.total_cmp(&b.point.y))?;
        (hits.len() > 1 && self.is_walkable(normal)).then_some(Hit { normal, ..*lowest })
    }

    /// Goes straight down to the ground if that is within `reach`, and otherwise stays.
    fn snap(&mut self, reach: f64, heading: DVec3) -> Option<Hit> {
        let start = self.capsule.center;
        let corners = self.path.len();
        let ground = self.descend(reach, heading);
        if ground.is_some() && (self.capsule.center - start).with_y(0.0).length() < CATCH {
            return ground;
        }
        self.go_back(corners);
        None
    }

    /// How far the ground can drop in a walk of length `run`, and still be followed.
    fn snap_reach(&self, run: f64) -> f64 {
        self.step_limit().max(MIN_SNAP) + run * steepness(self.limits.min_normal_y)
    }

    /// Keeps a capsule that was on the ground at `start` on it, down a slope or a step.
    fn follow_ground(&mut self, start: DVec3, fall: f64, heading: DVec3) -> Option<Hit> {
        let before = self.ground?;
        let walked = self.capsule.center - start;
        let run = walked.with_y(0.0).length();
        let corners = self.path.len();
        let ground = self.snap(fall + walked.y.max(0.0) + self.snap_reach(run), heading)?;
        let slope_of = |hit: Hit| if self.is_walkable(hit.normal) { steepness(hit.normal.y) } else { 0.0 };
        let downhill = run * slope_of(before).max(slope_of(ground));
        let is_slope = start.y - self.capsule.center.y <= fall + MIN_SNAP + downhill;
        let is_step = before.point.y - ground.point.y <= self.step_limit() + downhill;
        if is_slope || is_step {
            return Some(ground);
        }
        self.go_back(corners);
        None
    }

    fn fall(&mut self, distance: f64, heading: DVec3) -> Option<Hit> {
        let start = self.capsule.center;
        let ground = self.descend(distance, heading);
        self.hit_wall |= (self.capsule.center - start).with_y(0.0).length() > TINY;
        // A level move between two small upward ones must not undo the jump.
        let reach = if distance > 0.0 { CATCH } else { LEFT_BEHIND };
        ground.or_else(|| self.snap(reach, heading))
    }
}

fn normals_of(hits: &[Hit]) -> SmallVec<[DVec3; 4]> {
    hits.iter().map(|hit| hit.normal).collect()
}
