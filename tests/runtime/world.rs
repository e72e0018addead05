//! The world's quick ways, against the plain ones that they stand for.

use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::components::EntityProps;
use cuelight_runtime::glam::{DQuat, EulerRot, Vec3};
use cuelight_runtime::world::World;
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
