//! What characters touch, and the triggers that they pass through.

use super::convex::{Capsule, SLOP, Separation};
use super::surroundings::{Bounds, Surroundings};
use super::walker::{CATCH, Walker};
use super::{Character, SKIN};
use crate::systems::physics::{Contact, Physics, Touch};
use crate::world::{EntityKey, World};
use rapier3d::prelude::ColliderHandle;

impl Physics {
    /// The triggers on a walker's path, other than those that the character was in at the last physics step.
    pub(super) fn triggers_crossed(&self, character: &Character, walker: &Walker) -> Vec<Touch> {
        if !walker.surroundings.has_seen_trigger {
            return Vec::new();
        }
        let is_new = |handle, _: &_| self.sim.narrow_phase.intersection_pair(character.collider, handle) != Some(true);
        let mut triggers = Surroundings::triggers(&self.sim, self.filter_for(character).predicate(&is_new));
        let mut crossed = Vec::new();
        for leg in walker.path.windows(2) {
            let capsule = Capsule { center: leg[0], radius: character.capsule.radius - SKIN, ..character.capsule };
            let motion = leg[1] - leg[0];
            let bounds = Bounds::of(&capsule, 0.0).swept(motion);
            triggers.focus(capsule.center, bounds);
            for piece in triggers.near(bounds) {
                if !crossed.contains(&piece.source.collider) && piece.shape.is_crossed(&capsule, motion) {
                    crossed.push(piece.source.collider);
                }
            }
        }
        let touch = |trigger| self.touch([character.collider, trigger], true, Contact::default());
        crossed.into_iter().filter_map(touch).collect()
    }

    /// Keeps crossings for the next physics step, which reports them as overlaps. The step after it finds them parted.
    pub(super) fn note_crossings(&mut self, entity: EntityKey, crossings: Vec<Touch>) {
        for crossing in crossings {
            let kept = &mut self.state_mut(entity).crossings;
            if kept.iter().all(|old| old.colliders != crossing.colliders) {
                kept.push(crossing);
            }
        }
    }

    /// Adds the triggers that each character has crossed, and the solids that it touches. A character stops just short
    /// of what it meets, so rapier sees no contact.
    pub(in crate::systems::physics) fn add_character_touches(&mut self, world: &World, touches: &mut Vec<Touch>) {
        if self.motion.characters.is_empty() {
            return;
        }
        self.update_query_index();
        let mut nearest = Vec::new();
        for entity in &self.motion.characters {
            if let Some(state) = &mut self.bodies[entity].character {
                let is_in_effect = |touch: &Touch| touch.colliders.iter().all(|&key| world.is_in_effect(key));
                touches.extend(state.crossings.drain(..).filter(is_in_effect));
            }
            let Some(character) = self.character(world, *entity) else { continue };
            self.find_nearest(&character, &mut nearest);
            for &(collider, Separation { point, normal, .. }) in &nearest {
                // The edge of a tile that is flush with a nearer one is part of the same surface.
                let is_flush =
                    |it: &Separation| it.normal.dot(point - it.point).abs() < SLOP && it.normal.dot(normal) > 0.8;
                let normal = nearest.iter().find(|(_, it)| is_flush(it)).map_or(normal, |(_, it)| it.normal);
                let contact = Contact { point: point.as_vec3(), normal: normal.as_vec3(), impulse: 0.0 };
                touches.extend(self.touch([character.collider, collider], false, contact));
            }
        }
    }

    /// Lists each solid that a character touches once, nearest first.
    fn find_nearest(&self, character: &Character, nearest: &mut Vec<(ColliderHandle, Separation)>) {
        nearest.clear();
        let mut solids = Surroundings::solids(&self.sim, self.filter_for(character));
        solids.focus(character.capsule.center, Bounds::of(&character.capsule, CATCH));
        for (piece, separation) in solids.within(character.capsule, CATCH) {
            // A collider's pieces come one after another.
            match nearest.last_mut() {
                Some((collider, best)) if *collider == piece.source.collider => {
                    if separation.gap < best.gap {
                        *best = separation;
                    }
                }
                _ => nearest.push((piece.source.collider, separation)),
            }
        }
        nearest.sort_by(|a, b| a.1.gap.total_cmp(&b.1.gap));
    }
}
