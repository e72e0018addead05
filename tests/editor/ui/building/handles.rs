//! The dots that resize colliders, ranges, cones and cameras.

use super::*;
use cuelight_runtime::components::{AudioSource, Camera, CharacterController, Collider, Light, Projection, Shape};

fn selected(entity: &str) -> (Folder, App) {
    let folder = Folder::with_scene(&format!(r#"(name: "It", {entity})"#));
    let mut app = App::open(&folder);
    app.select("It");
    app.click("Snap to steps");
    (folder, app)
}

#[test]
fn a_trigger_grows_on_the_side_that_is_pulled_however_it_is_turned_or_mirrored() {
    let (_folder, mut app) = selected(
        "rotation: (0, 90, 0), scale: (-2, 1, 1), components: [Collider(shape: Box(size: (3, 1, 1)), trigger: true)]",
    );
    app.pull("Trigger +X", Vec3::Z * 3.0, Vec3::Z * 5.0);
    let collider = &app.components::<Collider>("It")[0];
    assert_eq!((collider.shape, collider.offset), (Shape::Box { size: vec3(4.0, 1.0, 1.0) }, Vec3::X * 0.5));
    assert_eq!((app.props("It").position, app.steps()), (Vec3::ZERO, 1));

    let before = app.text();
    let dot = app.rect(None, "Trigger -X handle").center();
    app.start_drag(dot, dot + vec2(40.0, -20.0), PointerButton::Primary);
    assert_ne!(app.text(), before);
    app.key(Key::Escape);
    app.button(dot, PointerButton::Primary, false);
    assert_eq!(app.text(), before);
}

#[test]
fn an_obstacle_is_resized_by_its_faces() {
    let (_folder, mut app) = selected("components: [NavObstacle(size: (6, 1, 1))]");
    app.pull("Obstacle -X", Vec3::X * -3.0, Vec3::X * -4.0);
    let obstacle = &app.components::<cuelight_runtime::components::NavObstacle>("It")[0];
    assert_eq!((obstacle.size, obstacle.offset), (vec3(7.0, 1.0, 1.0), Vec3::X * -0.5));
}

#[test]
fn round_colliders_and_characters_have_a_radius_and_a_height() {
    let (_folder, mut app) = selected("components: [Collider(shape: Capsule(radius: 2, height: 5))]");
    app.pull("Collider radius", Vec3::X * -2.0, Vec3::X * -2.5);
    app.pull("Collider height", Vec3::Y * 2.5, Vec3::Y * 3.5);
    assert_eq!(app.components::<Collider>("It")[0].shape, Shape::Capsule { radius: 2.5, height: 7.0 });
    let (_folder, mut app) = selected("components: [CharacterController()]");
    app.pull("Character radius", Vec3::X * -0.5, Vec3::X * -1.0);
    assert_eq!(app.components::<CharacterController>("It")[0].radius, 1.0);
}

#[test]
fn a_cube_is_resized_by_its_faces_with_the_scale_tool() {
    let (_folder, mut app) = selected("scale: (4, 1, 1), components: [Mesh(), Collider()]");
    app.key(Key::R);
    app.pull("Mesh -X", Vec3::X * -2.0, Vec3::X * -3.0);
    assert_eq!((app.props("It").position, app.props("It").scale), (Vec3::X * -0.5, vec3(5.0, 1.0, 1.0)));
}

#[test]
fn lights_and_sounds_have_ranges_and_a_spot_has_its_cone() {
    let (_folder, mut app) =
        selected("components: [Light(kind: Point, range: 3), AudioSource(positional: true, range: 4)]");
    let left = app.harness.state().panels.scene.projector.unwrap().view.rotation * Vec3::NEG_X;
    app.pull("Sound range", left * 4.0, left * 5.0);
    app.pull("Light range", left * 3.0, left * 2.0);
    assert_eq!((app.components::<Light>("It")[0].range, app.components::<AudioSource>("It")[0].range), (2.0, 5.0));

    let (_folder, mut app) = selected("components: [Light(kind: Spot, range: 3, angle: 60)]");
    app.pull("Light range", Vec3::Z * -3.0, Vec3::Z * -4.0);
    let rim = |degrees: f32| vec3(0.0, degrees.to_radians().sin(), -degrees.to_radians().cos()) * 4.0;
    app.pull("Light angle", rim(30.0), rim(45.0));
    let light = &app.components::<Light>("It")[0];
    assert_eq!((light.range, light.angle), (4.0, 90.0));
}

#[test]
fn a_cameras_view_is_widened_and_so_is_a_running_games() {
    let (_folder, mut app) = selected("components: [Camera(projection: Orthographic(height: 4))]");
    app.pull("Camera height", vec3(0.0, 2.0, -2.0), vec3(0.0, 3.0, -2.0));
    assert_eq!(app.components::<Camera>("It")[0].projection, Projection::Orthographic { height: 6.0 });

    let (_folder, mut app) = selected("components: [Camera()]");
    app.play_past(2);
    app.click("Scene tab");
    app.pull("Camera field of view", vec3(0.0, 1.5, -2.5), vec3(0.0, 2.5, -2.5));
    app.wait_until(|app| app.components::<Camera>("It")[0].fov > 70.0);
    assert_eq!(app.steps(), 0);
}
