//! Walking a capsule through the world.

mod convex;
mod overlaps;
mod riding;
mod steps;
mod surroundings;
mod touches;
mod walker;

use super::colliders::owners;
use super::shapes::limited;
use super::{Physics, Touch};
use crate::base::{Result, refuse};
use crate::components::{CharacterController, ComponentType};
use crate::world::{ComponentKey, EntityKey, World};
use convex::Capsule;
use glam::{DVec3, Vec2, Vec3};
use rapier3d::prelude::{ColliderHandle, QueryFilter};
use riding::Platform;
use surroundings::{Hit, Surroundings};
use walker::{Limits, Walker};

/// The gap that a character keeps from everything.
const SKIN: f64 = 0.01;
/// Solids that are this close count as touching.
pub(super) const TOUCHING: f32 = 0.005;
/// A slope may be this many radians over `max_slope`, so that rounding cannot refuse one of just that angle.
const SLOPE_TOLERANCE: f32 = 0.005;

/// What a character's last move came to.
#[derive(Clone, Copy, Default)]
pub struct MoveReport {
    /// The entity that is told of the ground's contacts.
    pub ground: Option<EntityKey>,
    pub ground_normal: Vec3,
    /// Leaves out what a platform added.
    pub velocity: Vec3,
    pub hit_wall: bool,
    pub hit_ceiling: bool,
}

/// How many seconds a move stands for, and how many the frame lasts.
#[derive(Clone, Copy)]
pub struct MoveTime {
    pub dt: f64,
    pub frame: f64,
}

/// What a character keeps from one move to the next.
#[derive(Default)]
pub(super) struct CharacterState {
    report: MoveReport,
    /// The entity's position in the world after the last move. If it is elsewhere, something else has put it there.
    position: Vec3,
    /// The same before rounding, so that small moves add up far from the origin.
    exact_position: DVec3,
    /// Where the capsule rests, with the point measured from its foot.
    ground: Option<Hit>,
    platform: Option<Platform>,
    /// The length in seconds of the frame of the last move.
    frame_length: f64,
    /// The triggers that have been entered since the last physics step.
    crossings: Vec<Touch>,
}

/// A character as it stands.
struct Character {
    entity: EntityKey,
    collider: ColliderHandle,
    /// With the skin.
    capsule: Capsule,
    /// From the entity to the capsule's centre.
    offset: DVec3,
    limits: Limits,
    mass: f32,
    /// Whether it has never moved, or has been put somewhere else since it did.
    has_been_placed: bool,
}

impl Physics {
    pub fn last_move(&self, entity: EntityKey) -> MoveReport {
        self.state_of(entity).map(|state| state.report).unwrap_or_default()
    }

    /// The entities whose CharacterControllers are in effect.
    pub fn characters(&self) -> &[EntityKey] {
        &self.motion.characters
    }

    fn state_of(&self, entity: EntityKey) -> Option<&CharacterState> {
        self.bodies.get(&entity)?.character.as_deref()
    }

    fn state_mut(&mut self, entity: EntityKey) -> &mut CharacterState {
        self.bodies[&entity].character.get_or_insert_default()
    }

    fn character(&self, world: &World, entity: EntityKey) -> Option<Character> {
        let body = self.bodies.get(&entity)?;
        let fields = CharacterController::of(&world.component(body.component)?.data)?;
        let collider = self.shapes.get(&entity)?.first()?.handle;
        if owners(self.sim.colliders.get(collider)?).0 != body.component {
            return None;
        }
        // An uneven scale keeps the capsule round: it takes the greater width, and the right height.
        let scale = limited(world.world_scale(entity)).as_dvec3();
        let half_height = (fields.height / 2.0).max(fields.radius) * scale.y;
        let radius = (fields.radius * scale.x.max(scale.z)).min(half_height);
        let position = world.world_position(entity);
        let kept = body.character.as_ref().filter(|state| state.position == position);
        let offset = fields.center_offset(world, entity).as_dvec3();
        let center = kept.map_or(position.as_dvec3(), |state| state.exact_position) + offset;
        // glam's cosine is the same on every platform, and the standard library's is not.
        let min_normal_y = Vec2::from_angle((fields.max_slope as f32).to_radians() + SLOPE_TOLERANCE).x.into();
        Some(Character {
            entity,
            collider,
            capsule: Capsule { center, half_axis: half_height - radius, radius: radius + SKIN },
            offset,
            limits: Limits { min_normal_y, step_height: fields.step_height },
            mass: fields.mass as f32,
            has_been_placed: kept.is_none(),
        })
    }

    /// Admits the solids and the triggers that a character can meet.
    fn filter_for(&self, character: &Character) -> QueryFilter<'static> {
        let collider = &self.sim.colliders[character.collider];
        QueryFilter { exclude_rigid_body: collider.parent(), ..QueryFilter::new() }.groups(collider.collision_groups())
    }

    /// Moves a character, sliding along what it meets, and returns how far it went.
    pub fn move_character(
        &mut self,
        world: &mut World,
        component: ComponentKey,
        displacement: Vec3,
        time: MoveTime,
    ) -> Result<Vec3> {
        let entity = world[component].entity;
        let is_live = self.bodies.get(&entity).is_some_and(|body| body.component == component);
        let (true, Some(mut character)) = (is_live, self.character(world, entity)) else {
            refuse!(
                "the CharacterController of `{}` cannot move while it is disabled or inactive; enable it first",
                world[entity].name
            );
        };
        self.update_query_index();
        let start = world.world_position(entity);
        // A tween takes its platform a frame's way after this frame's moves, so the frame before counts too.
        let last_frame = std::mem::replace(&mut self.state_mut(entity).frame_length, time.frame);
        self.carry(world, &mut character, last_frame.max(time.frame));

        let surroundings = Surroundings::solids(&self.sim, self.filter_for(&character));
        let mut walker = Walker::new(surroundings, character.capsule, character.limits);
        if !character.has_been_placed {
            let ground = self.state_of(entity).and_then(|state| state.ground);
            walker.ground = ground.map(|hit| Hit { point: hit.point + character.capsule.foot(), ..hit });
        }
        let moved = walker.travel(displacement.as_dvec3(), character.has_been_placed);

        let ground = walker.ground;
        let ground_owners = ground.map(|hit| owners(&self.sim.colliders[hit.source.collider]));
        let report = MoveReport {
            ground: ground_owners.map(|(_, receiver)| receiver),
            ground_normal: ground.map_or(Vec3::ZERO, |hit| walker.ground_normal(&hit).as_vec3() + Vec3::ZERO),
            velocity: if time.dt > 0.0 { (moved / time.dt).as_vec3() } else { Vec3::ZERO },
            hit_wall: walker.hit_wall,
            hit_ceiling: walker.hit_ceiling,
        };
        let crossings = self.triggers_crossed(&character, &walker);
        let Walker { capsule, bumps, .. } = walker;
        character.capsule = capsule;
        self.place(world, &character)?;
        self.note_crossings(entity, crossings);
        let state = self.state_mut(entity);
        state.report = report;
        state.ground = ground.map(|hit| Hit { point: hit.point - capsule.foot(), ..hit });
        state.platform = ground_owners.map(|(collider, _)| Platform::of(world, world[collider].entity));
        if time.dt > 0.0 {
            self.push_bodies(world, &character, &bumps, displacement, time.dt as f32);
        }
        Ok(world.world_position(entity) - start)
    }

    /// Puts a character's entity where its capsule is.
    fn place(&mut self, world: &mut World, character: &Character) -> Result {
        let position = character.capsule.center - character.offset;
        world.set_world_position(character.entity, position.as_vec3())?;
        let state = self.state_mut(character.entity);
        state.position = world.world_position(character.entity);
        state.exact_position = position;
        Ok(())
    }

    /// Pushes the dynamic bodies that a character has walked into, as a collision that does not bounce would.
    fn push_bodies(&mut self, world: &mut World, character: &Character, bumps: &[Hit], displacement: Vec3, dt: f32) {
        let mut pushed = Vec::new();
        for bump in bumps.iter().filter(|bump| bump.source.is_loose) {
            let key = owners(&self.sim.colliders[bump.source.collider]).1;
            // A character cannot drive a boat by walking into its side from within.
            if pushed.contains(&key) || self.last_move(character.entity).ground == Some(key) {
                continue;
            }
            pushed.push(key);
            let velocity = displacement / dt + self.loose_ground_velocity(character.entity).unwrap_or_default();
            // More moves a second must not make a stronger push.
            let mass = character.mass * dt / self.sim.integration_parameters.dt;
            let Some(body) = self.bodies.get_mut(&key) else { continue };
            let sim_body = &mut self.sim.bodies[body.handle];
            let direction = -bump.normal.with_y(0.0).normalize_or_zero().as_vec3();
            let closing_speed = (velocity - sim_body.linvel()).dot(direction).max(0.0);
            let impulse = direction * closing_speed * mass * sim_body.mass() / (mass + sim_body.mass());
            if impulse.is_finite() {
                sim_body.apply_impulse(impulse, true);
                self.motion.disturbed.insert(body.handle);
                body.copy_velocity(world, sim_body);
            }
        }
    }
}
