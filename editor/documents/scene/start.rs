//! A copy of the scene in which the game begins somewhere else.

use super::entity_edits::EntityEdits;
use super::{Scene, Tree, round_noise, rounded_angles};
use cuelight_runtime::base::{EntityKey, Result};
use cuelight_runtime::components::CharacterController;
use cuelight_runtime::glam::{Quat, Vec3};
use cuelight_runtime::schema::Value;
use cuelight_runtime::world::World;

/// The player starts this many metres above the ground, so that it is not inside a bump.
const CLEARANCE: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct StartPlace {
    /// Where the player is to stand.
    pub ground: Vec3,
    /// The position and the rotation that the camera gets, if the scene has no player.
    pub eye: (Vec3, Quat),
}

/// An entity in the group `player`, or else one of that name, or else the first character.
fn player_of(world: &World) -> Option<EntityKey> {
    let is_player = |word: &str| word.eq_ignore_ascii_case("player");
    let active = || world.all().filter(|&key| world[key].in_play());
    (active().find(|&key| world[key].groups().iter().any(|group| is_player(group))))
        .or_else(|| active().find(|&key| is_player(&world[key].name)))
        .or_else(|| active().find(|&key| world.in_effect::<CharacterController>(key).next().is_some()))
}

impl Scene {
    /// The height of the foot of an entity's capsule, or else of the lowest of its meshes.
    fn foot_of(&self, top: EntityKey) -> Option<f32> {
        let world = self.world();
        let capsule_foot = |key: EntityKey| {
            let (_, character) = world.in_effect::<CharacterController>(key).next()?;
            let centre = world.world_position(key) + character.center_offset(world, key);
            Some(centre.y - character.height as f32 / 2.0 * world.world_scale(key).y)
        };
        let mesh_feet = world.subtree(top).flat_map(|key| {
            let shapes = world.shapes_of(self.assets(), key).into_iter();
            shapes.map(move |shape| shape.box_under(&world.matrix(key))).map(|(centre, half)| centre.y - half.y)
        });
        world.subtree(top).find_map(capsule_foot).or_else(|| mesh_feet.reduce(f32::min))
    }

    /// The tree with the player, or else the camera, moved to a place. Also gives the name of what was moved.
    pub fn tree_starting_at(&self, place: StartPlace) -> Result<(Tree, String)> {
        let world = self.world();
        let mut changed = EntityEdits::new(self);
        let parent_of = |key| world.parent(key).unwrap_or(world.scene);
        let (key, position) = if let Some(key) = player_of(world) {
            let above_foot = self.foot_of(key).map_or(0.0, |foot| world.world_position(key).y - foot);
            (key, place.ground + Vec3::Y * (above_foot + CLEARANCE))
        } else {
            let nothing = "this scene has no player or camera to start there; put its player in the group `player`";
            let key = world[*world.cameras().first().ok_or(nothing)?].entity;
            let (position, rotation) = place.eye;
            let angles = rounded_angles(world.rotation_under(parent_of(key), rotation));
            changed.set(&world[key].id, "rotation", Value::Vector(angles))?;
            (key, position)
        };
        let local = world.matrix(parent_of(key)).inverse().transform_point3(position);
        changed.set(&world[key].id, "position", Value::Vector(round_noise(local)))?;
        let mut tree = self.tree.clone();
        for edit in changed.into_edits() {
            tree.apply(edit)?;
        }
        Ok((tree, world[key].name.to_string()))
    }
}
