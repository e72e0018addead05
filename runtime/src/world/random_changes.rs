//! Changes a world at random, to test the code that follows its journal.

use super::{EntityKey, World};
use crate::components::{Component, EntityProps, Light, Mesh};
use crate::schema::Color;
use fastrand::Rng;
use glam::Vec3;

/// Makes many rounds of changes to a new world, calls `check` after each round, and returns the world.
pub fn after_each_round(seed: u64, mut check: impl FnMut(&World, u32)) -> World {
    let mut random = Rng::with_seed(seed);
    let mut world = World::default();
    for round in 0..150 {
        // In one round, more happens than the journal holds.
        let changes = if round == 40 { 2500 } else { random.u32(..4) };
        for _ in 0..changes {
            change(&mut world, &mut random);
        }
        check(&world, round);
    }
    world
}

fn change(world: &mut World, random: &mut Rng) {
    let all: Vec<EntityKey> = world.all().collect();
    let key = random.choice(&all).copied().unwrap_or(world.scene);
    let other = random.choice(&all).copied().unwrap_or(world.scene);
    let component = random.choice(world[key].components()).copied();
    match (random.u8(..12), component) {
        (roll, _) if roll < 3 || key == world.scene => {
            let new = world.create(if roll == 0 { key } else { world.scene }, None, &EntityProps::default());
            world.attach(new, None, Component::Mesh(Mesh::default()), None);
        }
        (3, _) => world.set_active(key, random.bool()),
        (4, _) if world.lineage(other).all(|it| it != key) => world.reparent(key, other, random.bool()),
        (5, _) => {
            world.attach(key, None, Component::Light(Light::default()), None);
        }
        (6, Some(component)) => world.free_component(component),
        (7, Some(component)) => {
            if let Some(mesh) = world.data_mut::<Mesh>(component) {
                mesh.color = Color([random.f32(); 4]);
            }
        }
        (8, _) if world.subtree(key).count() < 4 => {
            let destroyed = world.mark_destroyed(key, 0);
            world.unlink(key);
            for key in destroyed {
                world.free(key);
            }
        }
        (9, _) => world.reorder(key, 0),
        _ => world.set_position(key, Vec3::splat(random.f32())),
    }
}
