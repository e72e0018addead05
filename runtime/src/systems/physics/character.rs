//! Walking a capsule through the world.

use super::bodies::Body;
use super::colliders::owners;
use super::{Contact, Physics, Touch};
use crate::base::{Result, refuse};
use crate::components::{CharacterController, ComponentType};
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;
use rapier3d::control::{CharacterAutostep, CharacterLength::Absolute, KinematicCharacterController};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{Collider, ColliderHandle, Pose, QueryFilter, Ray};

/// The gap that a character keeps from everything.
const SKIN: f32 = 0.01;
/// Solids that are this close count as touching.
pub(super) const TOUCHING: f32 = 0.005;
/// How far from a character a surface can be, and still count as ground or as a contact.
const REACH: f32 = SKIN * 3.0;
/// The time step given to rapier's sweeps. With a real one it would also move the character with its platform, but
/// only in some sweeps, so that is done here instead.
const NO_TIME: f32 = 0.0;

#[derive(Clone, Copy, Default)]
pub(super) struct GroundState {
    grounded: bool,
    platform: Option<Platform>,
}

/// The entity that a character stands on.
#[derive(Clone, Copy)]
struct Platform {
    entity: EntityKey,
    /// Where the character stood after its last move, in the platform's space.
    local_position: Vec3,
    /// The same point, where it was in the world then.
    world_position: Vec3,
}

impl Physics {
    pub fn is_grounded(&self, entity: EntityKey) -> bool {
        self.bodies.get(&entity).is_some_and(|body| body.ground_state.grounded)
    }

    fn capsule_of(&self, entity: EntityKey) -> Option<ColliderHandle> {
        let body = self.bodies.get(&entity)?;
        let first = self.shapes.get(&entity)?.first()?.handle;
        (body.fields.is_none() && owners(self.sim.colliders.get(first)?).0 == body.component).then_some(first)
    }

    fn obstacles_of(&self, capsule: ColliderHandle) -> QueryFilter<'static> {
        let collider = &self.sim.colliders[capsule];
        QueryFilter { exclude_rigid_body: collider.parent(), ..QueryFilter::new() }
            .exclude_sensors()
            .groups(collider.collision_groups())
    }

    /// Moves a character, sliding along what it meets, and returns how far it went.
    pub fn move_character(&mut self, world: &mut World, component: ComponentKey, displacement: Vec3) -> Result<Vec3> {
        let key = world[component].entity;
        let is_live = self.bodies.get(&key).is_some_and(|body| body.component == component);
        let fields = CharacterController::of(&world[component].data).cloned();
        let (true, Some(capsule), Some(fields)) = (is_live, self.capsule_of(key), fields) else {
            refuse!(
                "the CharacterController of `{}` cannot move while it is disabled or inactive; enable it first",
                world[key].name
            );
        };
        self.update_query_index();
        let shape = self.sim.colliders[capsule].shared_shape().clone();
        let filter = self.obstacles_of(capsule);
        let dt = self.sim.integration_parameters.dt;
        let slope = (fields.max_slope as f32).to_radians();
        let step = fields.step_height as f32;
        let start = world.world_position(key);
        let center_offset = fields.center_offset(world, key);
        let platform = self.bodies[&key].ground_state.platform;
        let mut position = start + center_offset + self.platform_motion(world, capsule, platform, start, center_offset);
        position += self.depenetration(capsule, position);

        let autostep =
            CharacterAutostep { max_height: Absolute(step), min_width: Absolute(0.1), include_dynamic_bodies: false };
        let controller = KinematicCharacterController {
            offset: Absolute(SKIN),
            autostep: (step > 0.0).then_some(autostep),
            max_slope_climb_angle: slope + 1e-3,
            min_slope_slide_angle: slope + 1e-3,
            snap_to_ground: (displacement.y <= 0.0).then_some(Absolute(step.max(0.05))),
            ..KinematicCharacterController::default()
        };
        let mut hits = Vec::new();
        let queries = self.sim.query_pipeline_with_filter(filter);
        // Walking and falling are separate sweeps, so that gravity neither slows the walk nor slides it downhill.
        for part in [displacement.with_y(0.0), Vec3::Y * displacement.y].into_iter().filter(|&part| part != Vec3::ZERO)
        {
            position += controller
                .move_shape(NO_TIME, &queries, &*shape, &Pose::from_translation(position), part, |hit| hits.push(hit))
                .translation;
        }

        let options = ShapeCastOptions {
            max_time_of_impact: REACH,
            target_distance: SKIN,
            stop_at_penetration: false,
            ..Default::default()
        };
        let half_height = shape.compute_local_aabb().maxs.y;
        let is_level = |normal: Vec3| normal.y >= (slope + 0.01).cos();
        let support =
            queries.cast_shape(&Pose::from_translation(position), Vec3::NEG_Y, &*shape, options).filter(|(_, hit)| {
                // On the edge of a step the capsule leans on a corner, yet the ground just below it is level.
                let below = || {
                    queries.cast_ray_and_get_normal(&Ray::new(position, Vec3::NEG_Y), half_height + step + REACH, true)
                };
                is_level(hit.normal1) || hit.normal1.y > 0.3 && below().is_some_and(|(_, hit)| is_level(hit.normal))
            });
        let ground = match support {
            Some((handle, _)) if displacement.y <= 0.0 => Some(owners(&self.sim.colliders[handle])),
            _ => None,
        };
        let platform = match ground {
            Some((collider, receiver)) if !self.bodies.get(&receiver).is_some_and(Body::is_dynamic) => {
                Some(world[collider].entity)
            }
            _ => None,
        };
        self.push_bodies(world, &hits, displacement.with_y(0.0) / dt, fields.mass as f32);
        world.set_world_position(key, position - center_offset)?;
        let position = world.world_position(key);
        let platform = platform.map(|entity| Platform {
            entity,
            local_position: world.matrix(entity).inverse().transform_point3(position),
            world_position: position,
        });
        self.bodies[&key].ground_state = GroundState { grounded: ground.is_some(), platform };
        Ok(position - start)
    }

    /// How far the platform underfoot has taken the character since its last move.
    fn platform_motion(
        &self,
        world: &World,
        capsule: ColliderHandle,
        platform: Option<Platform>,
        position: Vec3,
        center_offset: Vec3,
    ) -> Vec3 {
        let Some(Platform { entity: platform, local_position, world_position }) = platform else { return Vec3::ZERO };
        let was_teleported = world_position != position;
        if was_teleported || !world.get(platform).is_some_and(|it| it.in_play()) {
            return Vec3::ZERO;
        }
        let shift = world.matrix(platform).transform_point3(local_position) - position;
        if !(1e-4..2.0).contains(&shift.length()) {
            return Vec3::ZERO;
        }
        let is_other =
            |_, collider: &Collider| world.component(owners(collider).0).is_some_and(|it| it.entity != platform);
        let queries = self.sim.query_pipeline_with_filter(self.obstacles_of(capsule).predicate(&is_other));
        let controller =
            KinematicCharacterController { offset: Absolute(SKIN), snap_to_ground: None, ..Default::default() };
        let shape = self.sim.colliders[capsule].shape();
        controller
            .move_shape(NO_TIME, &queries, shape, &Pose::from_translation(position + center_offset), shift, drop)
            .translation
    }

    /// The shift that takes a character out of what has moved into it. A sweep that begins in contact goes nowhere.
    fn depenetration(&self, capsule: ColliderHandle, position: Vec3) -> Vec3 {
        let shape = self.sim.colliders[capsule].shape();
        let mut shift = Vec3::ZERO;
        let around = shape.compute_aabb(&Pose::from_translation(position)).loosened(SKIN);
        let is_firm = |it: &Collider| it.parent().is_none_or(|body| !self.sim.bodies[body].is_dynamic());
        for (_, near) in
            self.sim.intersect_aabb_conservative(around, self.obstacles_of(capsule)).filter(|it| is_firm(it.1))
        {
            let found = query::contact(
                &Pose::from_translation(position + shift),
                shape,
                near.position(),
                near.shape(),
                SKIN * 1.05,
            );
            shift += match found.ok().flatten() {
                // A floor pushes straight up. Pushing along its normal would make the character creep down slopes.
                Some(it) if it.normal2.y > 0.5 => Vec3::Y * (SKIN * 1.05 - it.dist) / it.normal2.y,
                Some(it) if it.dist < SKIN / 2.0 => it.normal2 * (SKIN - it.dist),
                _ => Vec3::ZERO,
            };
        }
        shift
    }

    /// Pushes the dynamic bodies that a character has walked into, as a collision that does not bounce would.
    fn push_bodies(
        &mut self,
        world: &mut World,
        hits: &[rapier3d::control::CharacterCollision],
        velocity: Vec3,
        mass: f32,
    ) {
        for collision in hits {
            let key = owners(&self.sim.colliders[collision.handle]).1;
            let Some(body) = self.bodies.get_mut(&key) else { continue };
            let is_from_the_side = collision.hit.normal1.y.abs() < 0.7;
            if !body.is_dynamic() || !is_from_the_side {
                continue;
            }
            let sim_body = &mut self.sim.bodies[body.handle];
            let direction = -collision.hit.normal1.with_y(0.0).normalize_or_zero();
            let closing_speed = (velocity - sim_body.linvel()).dot(direction).max(0.0);
            sim_body.apply_impulse(direction * closing_speed * mass * sim_body.mass() / (mass + sim_body.mass()), true);
            body.copy_velocity(world, sim_body);
        }
    }

    /// Adds what each character touches. A character stops just short of what it meets, so rapier sees no contact.
    pub(super) fn add_character_touches(&mut self, touches: &mut Vec<Touch>) {
        if !self.motion.characters.is_empty() {
            self.update_query_index();
        }
        for handle in self.motion.characters.iter().filter_map(|&key| self.capsule_of(key)) {
            let capsule = &self.sim.colliders[handle];
            for (other, near) in
                self.sim.intersect_aabb_conservative(capsule.compute_aabb().loosened(REACH), self.obstacles_of(handle))
            {
                let Ok(Some(found)) =
                    query::contact(capsule.position(), capsule.shape(), near.position(), near.shape(), REACH)
                else {
                    continue;
                };
                touches.extend(self.touch(
                    [handle, other],
                    false,
                    Contact { point: found.point2, normal: found.normal2, impulse: 0.0 },
                ));
            }
        }
    }
}
