//! Being carried by the ground.

use super::Character;
use super::surroundings::Surroundings;
use super::walker::Walker;
use crate::systems::physics::Physics;
use crate::systems::physics::colliders::owners;
use crate::world::{EntityKey, World};
use glam::{Affine3A, DVec3, Vec3};
use rapier3d::prelude::Collider;

/// A platform that jumps further than this, and faster than [`MAX_SPEED`], has been teleported and leaves its rider.
const MAX_JUMP: f64 = 2.0;
const MAX_SPEED: f64 = 50.0;

/// The entity of the collider that a character stands on.
#[derive(Clone, Copy)]
pub struct Platform {
    entity: EntityKey,
    /// Its matrix when the character last moved, or was last carried.
    matrix: Affine3A,
}

impl Platform {
    pub fn of(world: &World, entity: EntityKey) -> Self {
        Self { entity, matrix: world.matrix(entity) }
    }

    fn has_moved(&self, world: &World) -> bool {
        world.get(self.entity).is_some_and(|it| it.in_play()) && world.matrix(self.entity) != self.matrix
    }

    /// How far it has taken a point that is fixed to it.
    fn shift_at(&self, world: &World, point: DVec3) -> DVec3 {
        let local = self.matrix.as_daffine3().inverse().transform_point3(point);
        world.matrix(self.entity).as_daffine3().transform_point3(local) - point
    }
}

impl Physics {
    fn moved_platform(&self, world: &World, entity: EntityKey) -> Option<Platform> {
        self.state_of(entity)?.platform.filter(|platform| platform.has_moved(world))
    }

    /// Takes a character's capsule as far as its platform has gone, which took at most `seconds`.
    pub(super) fn carry(&mut self, world: &World, character: &mut Character, seconds: f64) {
        let Some(platform) = self.moved_platform(world, character.entity) else { return };
        self.state_mut(character.entity).platform = Some(Platform::of(world, platform.entity));
        let shift = platform.shift_at(world, character.capsule.lower_ball().center);
        let own_reach = self.loose_ground_velocity(character.entity).map_or(0.0, |it| f64::from(it.length()) * seconds);
        let is_smooth = shift.length() < MAX_JUMP.max(MAX_SPEED * seconds) + 2.0 * own_reach;
        // A character that is its platform's child has been moved with it already, and counts as placed.
        if character.has_been_placed || !is_smooth {
            return;
        }
        // Other characters and loose bodies may be on the same platform, and not have been carried yet.
        let ground = self.last_move(character.entity).ground;
        let is_in_the_way = |_, collider: &Collider| {
            let receiver = owners(collider).1;
            let may_ride = self.bodies.get(&receiver).is_some_and(|body| body.fields.is_none() || body.is_dynamic());
            collider.is_sensor() || Some(receiver) != ground && !may_ride
        };
        let surroundings = Surroundings::solids(&self.sim, self.filter_for(character).predicate(&is_in_the_way));
        let mut walker = Walker::new(surroundings, character.capsule, character.limits);
        walker.focus(shift);
        walker.slide(shift, |_, _| None);
        let crossings = self.triggers_crossed(character, &walker);
        character.capsule = walker.capsule;
        self.note_crossings(character.entity, crossings);
    }

    /// The velocity of the ground under a character, if that is a dynamic body.
    pub(super) fn loose_ground_velocity(&self, entity: EntityKey) -> Option<Vec3> {
        let state = self.state_of(entity)?;
        if !state.ground?.source.is_loose {
            return None;
        }
        let ground = self.bodies.get(&state.report.ground?)?;
        Some(self.sim.bodies[ground.handle].velocity_at_point(state.position))
    }

    /// Gives each character on a dynamic body that body's velocity for the coming step, and returns those characters.
    /// To rapier a character is immovable, so one that stood still would stop the lift or the boat that it is in.
    pub(in crate::systems::physics) fn drive_riders(&mut self) -> Vec<EntityKey> {
        let mut riders = Vec::new();
        for entity in &self.motion.characters {
            let body = &self.bodies[entity];
            if let Some(velocity) = self.loose_ground_velocity(*entity)
                && velocity != Vec3::ZERO
                && self.state_of(*entity).is_some_and(|state| state.position == body.position)
            {
                // Going down, it would crush a body that lands during the step.
                self.sim.bodies[body.handle].set_linvel(velocity.with_y(velocity.y.max(0.0)), true);
                riders.push(*entity);
            }
        }
        riders
    }

    /// After a step, takes every character to where its platform has gone. `driven` is from [`Self::drive_riders`].
    pub(in crate::systems::physics) fn carry_riders(&mut self, world: &mut World, driven: &[EntityKey]) {
        for entity in driven {
            let body = &self.bodies[entity];
            let sim_body = &mut self.sim.bodies[body.handle];
            sim_body.set_linvel(Vec3::ZERO, false);
            sim_body.set_position(body.pose(), false);
            self.unindexed.extend(sim_body.colliders());
        }
        for entity in self.motion.characters.clone() {
            if self.moved_platform(world, entity).is_some()
                && let Some(mut character) = self.character(world, entity)
                && !character.has_been_placed
            {
                self.update_query_index();
                let frame_length = self.state_mut(entity).frame_length;
                self.carry(world, &mut character, frame_length.max(self.sim.integration_parameters.dt.into()));
                if self.place(world, &character).is_ok() {
                    self.refresh_body(world, entity);
                }
            }
        }
    }
}
