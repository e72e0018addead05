//! The Scene view's camera, gizmos and selection.

use super::*;
use eframe::egui::{MouseWheelUnit, Vec2, vec2};

const SCENE: &str = r#"(name: "Box", position: (0, 1, 0), components: [Mesh()]),
    (name: "Turned", position: (3, 1, 0), rotation: (0, 90, 0), components: [Mesh()]),
    (name: "Table", position: (-3, 1, 0), scale: (2, 2, 2), components: [Mesh()]),
    (name: "Eye", position: (0, 4, 0), components: [Camera()])"#;

fn opened() -> (Folder, App) {
    let folder = Folder::with_scene(SCENE);
    let app = App::open(&folder);
    (folder, app)
}

fn view(app: &App) -> cuelight_runtime::draw::View {
    app.harness.state().panels.scene.projector.unwrap().view
}

fn drag_handle(app: &mut App, handle: &str, by: Vec2) {
    let grip = app.rect(None, handle).center();
    app.drag(grip, grip + by);
}

#[test]
fn the_camera_orbits_pans_flies_zooms_focuses_and_looks_along_axes() {
    let (_folder, mut app) = opened();
    let middle = app.rect(Role::Canvas, "Scene view").center();
    app.select("Turned");
    app.key(Key::F);
    let target = Vec3::new(3.0, 1.0, 0.0);
    let before = view(&app);
    app.drag_with(middle, middle + vec2(100.0, 20.0), PointerButton::Middle);
    assert!(app.on_screen(target).distance(middle) < 1.0 && view(&app).position.distance(before.position) > 1.0);
    app.holding(Modifiers::SHIFT, |app| app.drag_with(middle, middle + vec2(80.0, 0.0), PointerButton::Middle));
    assert!(app.on_screen(target).distance(middle + vec2(80.0, 0.0)) < 2.0);
    let before = view(&app);
    app.button(middle, PointerButton::Secondary, true);
    app.chord(Modifiers::NONE, Key::W);
    app.button(middle, PointerButton::Secondary, false);
    assert!((view(&app).position - before.position).normalize().dot(before.forward()) > 0.99);
    let before = view(&app);
    let phase = eframe::egui::TouchPhase::Move;
    let modifiers = Modifiers::NONE;
    app.send(Event::MouseWheel {
        unit: MouseWheelUnit::Line,
        delta: vec2(0.0, -3.0),
        phase,
        source: eframe::egui::MouseWheelSource::Unknown,
        modifiers,
    });
    app.settle();
    assert!((view(&app).position - before.position).dot(before.forward()) < -0.1);
    app.key(Key::Num7);
    assert!(view(&app).forward().abs_diff_eq(Vec3::NEG_Y, 1e-4));
    app.click("Look along X");
    assert!(view(&app).forward().abs_diff_eq(Vec3::NEG_X, 1e-4));
}

#[test]
fn moving_follows_world_or_local_axes_and_snaps_to_the_grid() {
    let (_folder, mut app) = opened();
    app.select("Turned");
    drag_handle(&mut app, "Move X handle", vec2(47.0, 30.0));
    let moved = app.props("Turned").position;
    assert!(moved.x > 3.3 && moved.x % 0.5 != 0.0 && moved.with_x(0.0) == Vec3::Y && app.steps() == 1);
    app.click("Snap to steps");
    drag_handle(&mut app, "Move XZ handle", vec2(-60.0, 15.0));
    let snapped = app.props("Turned").position;
    assert!(snapped != moved && snapped.y == 1.0 && (snapped * 2.0).fract() == Vec3::ZERO, "{snapped}");
    app.click_on(Role::Button, "World");
    drag_handle(&mut app, "Move X handle", vec2(50.0, -30.0));
    let local = app.props("Turned").position - snapped;
    assert!(local.z < 0.0 && local.with_z(0.0) == Vec3::ZERO, "{local}");
}

#[test]
fn rotating_and_scaling_follow_the_pointer_in_steps() {
    let (_folder, mut app) = opened();
    app.select("Box");
    app.key(Key::Num7);
    app.key(Key::E);
    app.click("Snap to steps");
    let centre = app.on_screen(Vec3::Y);
    let grip = app.rect(None, "Rotate Y handle").center();
    // From above, anticlockwise is positive.
    app.drag(grip, centre + eframe::egui::emath::Rot2::from_angle(-43f32.to_radians()) * (grip - centre));
    assert_eq!(app.props("Box").rotation, Vec3::Y * 45.0);
    app.key(Key::R);
    let grip = app.rect(None, "Scale X handle").center();
    app.drag(grip, centre + (grip - centre) * 2.05);
    assert_eq!((app.props("Box").scale, app.props("Box").position), (Vec3::new(2.0, 1.0, 1.0), Vec3::Y));
}

#[test]
fn surface_snapping_sets_a_thing_on_what_is_under_the_pointer() {
    let (_folder, mut app) = opened();
    app.select("Box");
    app.click("Snap to surfaces");
    app.drag(app.on_screen(Vec3::Y), app.on_screen(Vec3::new(-3.0, 2.0, 0.0)));
    assert!(app.props("Box").position.abs_diff_eq(Vec3::new(-3.0, 2.5, 0.0), 0.01), "{}", app.props("Box").position);
}

#[test]
fn a_box_selects_icons_are_clicked_and_a_camera_has_a_preview() {
    let (_folder, mut app) = opened();
    let around = Rect::from_two_pos(app.on_screen(Vec3::Y), app.on_screen(Vec3::new(3.0, 1.0, 0.0))).expand(12.0);
    app.drag(around.min, around.max);
    assert_eq!(app.selected(), ["Box", "Turned"]);
    drag_handle(&mut app, "Move Y handle", vec2(0.0, -40.0));
    assert!(
        app.props("Box").position.y > 1.2
            && app.props("Box").position.y == app.props("Turned").position.y
            && !app.shows("Camera preview")
    );
    app.select("Table");
    app.click_at(app.on_screen(Vec3::Y * 4.0), PointerButton::Primary);
    assert!(app.selected() == ["Eye"] && app.shows("Camera preview"));
    app.menu("View", "Align with the view");
    assert!(
        app.props("Eye").position.abs_diff_eq(view(&app).position, 1e-3)
            && app.props("Eye").rotation.abs_diff_eq(Vec3::new(-25.0, 35.0, 0.0), 1e-2)
    );
}

#[test]
fn hidden_and_locked_entities_are_not_picked() {
    let (_folder, mut app) = opened();
    let original = app.text();
    for (command, undoing) in [("Hide or show", "Show Box"), ("Lock or unlock", "Unlock Box")] {
        app.context_menu(Role::TreeItem, "Box", command);
        app.select("Eye");
        app.click_at(app.on_screen(Vec3::Y), PointerButton::Primary);
        assert_eq!(app.selected(), [""; 0]);
        app.click(undoing);
        app.click_at(app.on_screen(Vec3::Y), PointerButton::Primary);
        assert_eq!(app.selected(), ["Box"]);
    }
    assert_eq!(app.text(), original);
}

#[test]
fn the_fly_keys_go_by_their_place_and_not_their_letter() {
    let (_folder, mut app) = opened();
    let middle = app.rect(Role::Canvas, "Scene view").center();
    let before = view(&app);
    app.button(middle, PointerButton::Secondary, true);
    // A French keyboard has Z where a US one has W, and the other way round.
    let mut tap = |key, place| {
        for pressed in [true, false] {
            app.send(Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers: Modifiers::NONE });
        }
        view(&app).position - before.position
    };
    assert!(tap(Key::W, Key::Z).length() < 1e-4);
    assert!(tap(Key::Z, Key::W).normalize().dot(before.forward()) > 0.99);
}
