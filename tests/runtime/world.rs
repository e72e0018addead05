//! The world's quick ways, against the plain ones that they stand for.

use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::components::EntityProps;
use cuelight_runtime::glam::{DQuat, EulerRot, Vec3};
use cuelight_runtime::world::{EntityKey, World};
use fastrand::Rng;

fn exactly(degrees: Vec3) -> DQuat {
    let radians = degrees.as_dvec3().map(f64::to_radians);
    DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

#[test]
fn a_turn_of_any_size_about_any_axes_is_exact_to_rounding() {
    let mut random = Rng::with_seed(1);
    let mut world = World::default();
    let key = world.create(world.scene, None, &EntityProps::default());
    let mut angles = || {
        let mut angle = || (random.f32() * 2.0 - 1.0) * [0.0, 1.0, 16.0, 60.0, 180.0][random.usize(..5)];
        Vec3::new(angle(), angle(), angle())
    };
    for _ in 0..5000 {
        let start = angles();
        let turn = angles();
        assert!(euler_to_quat(turn).as_dquat().abs_diff_eq(exactly(turn), 3e-7), "{turn}");
        world.set_euler(key, start);
        world.rotate(key, turn);
        let turned = world.world_rotation(key).as_dquat();
        assert!(turned.abs_diff_eq(exactly(start) * exactly(turn), 5e-7), "{start} by {turn}");
    }
}

#[test]
fn an_hour_of_turning_does_not_stretch_an_entity() {
    let mut world = World::default();
    let key = world.create(world.scene, None, &EntityProps::default());
    for _ in 0..216_000 {
        world.rotate(key, Vec3::new(0.3, 1.5, 14.0));
    }
    assert!(world.world_scale(key).abs_diff_eq(Vec3::ONE, 2e-6), "{}", world.world_scale(key));
}

#[test]
fn tree_order_follows_siblings_that_keep_moving_to_the_same_place() {
    let mut random = Rng::with_seed(2);
    let mut world = World::default();
    let mut keys: Vec<_> = (0..8).map(|_| world.create(world.scene, None, &EntityProps::default())).collect();
    for place in [0, 3, 7, 1] {
        for _ in 0..60 {
            let moved = keys.remove(random.usize(..keys.len()));
            keys.insert(place, moved);
            world.reorder(moved, place);
            assert!(world.children(world.scene).eq(keys.iter().copied()));
            assert!(keys.is_sorted_by(|&a, &b| world.tree_order(a, b).is_lt()));
        }
    }
}

#[test]
fn a_search_by_name_finds_what_a_plain_walk_would() {
    let mut random = Rng::with_seed(3);
    let mut world = World::default();
    // A few names are common, and the others rare.
    let any_name = |random: &mut Rng| format!("{}", if random.bool() { random.u8(..2) } else { random.u8(..60) });
    for round in 0..1200 {
        let all: Vec<_> = world.subtree(world.scene).collect();
        let [key, other] = [(); 2].map(|()| if random.bool() { all[0] } else { all[random.usize(..all.len())] });
        match random.u8(..10) {
            roll if roll < 3 && key == world.scene => {
                world.create(other, None, &EntityProps { name: any_name(&mut random), ..EntityProps::default() });
            }
            _ if key == world.scene => {}
            0..3 => world.rename(key, &any_name(&mut random)),
            3..5 => world.reorder(key, random.usize(..40)),
            5..7 if world.lineage(other).all(|it| it != key) => world.reparent(key, other, false),
            7 if key != other && world.children(key).next().is_none() => {
                world.mark_destroyed(key, 0);
                world.unlink(key);
                if random.bool() {
                    world.free(key);
                }
            }
            _ => {}
        }

        let name = any_name(&mut random);
        let inner = any_name(&mut random);
        let first = world.subtree(other).skip(1).find(|&it| *world[it].name == name);
        assert_eq!(world.find_by_name(other, &name), first, "round {round}");
        let outers = world.children(other).filter(|&it| *world[it].name == name);
        let first = outers.flat_map(|it| world.children(it)).find(|&it| *world[it].name == inner);
        assert_eq!(world.find_by_path(other, &format!("{name}/{inner}")), first, "round {round}");
    }
    assert!(world.children(world.scene).count() > 50);
}

/// Most changes are at a few places, which is what uses up ranks, and splits and empties chunks.
fn place(random: &mut Rng, count: usize) -> usize {
    [0, 1, count / 2, count, random.usize(..=count)][random.usize(..5)].min(count)
}

#[test]
fn children_keep_the_order_of_a_plain_list() {
    let mut random = Rng::with_seed(1);
    let mut world = World::default();
    let parent = world.scene;
    let mut model: Vec<EntityKey> = Vec::new();
    for round in 0..18_000 {
        let is_growing = round % 12_000 < 5000;
        if model.is_empty() || is_growing && random.bool() {
            model.push(world.create(parent, None, &EntityProps::default()));
        }
        let child = model.remove(place(&mut random, model.len() - 1));
        if !is_growing && random.bool() {
            world.unlink(child);
            world.free(child);
        } else {
            let index = place(&mut random, model.len());
            world.reorder(child, index);
            model.insert(index, child);
        }
        let index = random.usize(..model.len() + 2);
        assert_eq!(world.child(parent, index), model.get(index).copied(), "round {round}");
        if round % 200 == 0 {
            assert!(world.children(parent).eq(model.iter().copied()), "round {round}");
            assert!(model.is_sorted_by(|&a, &b| world.tree_order(a, b).is_lt()), "round {round}");
        }
    }
}
