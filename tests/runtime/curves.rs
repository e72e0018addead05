//! The Path component.

use crate::support::luau;
use cuelight_runtime::components::Path;
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::systems::paths::Curve;

#[test]
fn a_straight_path_is_measured_in_the_world_and_follows_its_entity() {
    luau(
        r#"local entity = Scene.create("Way")
        local path = entity:addComponent("Path", { points = { O, v(3, 0, 0), v(3, 0, 4) } })
        same({ path.length, path:positionAt(5), path:directionAt(5), path:positionAt(99), path:positionAt(-1) }, { 7, v(3, 0, 2), v(0, 0, 1), v(3, 0, 4), O })
        same({ path:nearestPoint(9, 9, 1), path:nearestDistance(v(9, 9, 1)) }, { v(3, 0, 1), 4 })
        path.closed = true
        same({ path.length, path:positionAt(13.5) }, { 12, v(1.5, 0, 0) })
        entity.transform.scale = v(-2, 2, 2)
        entity.transform.position = v(0, 1, 0)
        same({ path.length, path:positionAt(6) }, { 24, v(-6, 1, 0) })
        path.points = {}
        same({ path.length, path:positionAt(3), path:directionAt(3), path:nearestPoint(O) }, { 0, v(0, 1, 0), O, v(0, 1, 0) })"#,
    );
}

#[test]
fn a_smooth_ring_is_nearly_a_circle() {
    let points =
        (0..12).map(|step| (step as f32 * 30.0).to_radians()).map(|it| Vec3::new(it.cos(), 0.0, it.sin()) * 5.0);
    let ring =
        Curve::new(&Path { enabled: true, points: points.collect(), smooth: true, closed: true }, Affine3A::IDENTITY);
    assert!((ring.length() - 10.0 * std::f64::consts::PI).abs() < 0.05, "{}", ring.length());
    for distance in (0..400).map(|step| f64::from(step) / 10.0) {
        let place = ring.position_at(distance);
        assert!(
            (place.length() - 5.0).abs() < 0.02 && ring.direction_at(distance).dot(place).abs() < 0.06,
            "{distance}"
        );
    }
}

#[test]
fn any_path_goes_through_its_points_and_never_jumps() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        // Points on a small grid often repeat, and often double back.
        let point = |random: &mut fastrand::Rng| Vec3::from_array([(); 3].map(|()| random.i8(-1..=1).into())) * 4.0;
        let points: Vec<Vec3> = (0..random.usize(0..7)).map(|_| point(&mut random)).collect();
        let path = Path { enabled: true, points, smooth: random.bool(), closed: random.bool() };
        let curve = Curve::new(&path, Affine3A::IDENTITY);
        for &point in &path.points {
            assert!(curve.position_at(curve.nearest_distance(point)).distance(point) < 1e-3, "{path:?}");
        }
        for distance in (-5..100).map(|step| f64::from(step) / 2.0) {
            let step = curve.position_at(distance).distance(curve.position_at(distance + 0.5));
            assert!(step < 0.501 && curve.direction_at(distance).is_finite(), "{path:?} at {distance}");
        }
    }
}
