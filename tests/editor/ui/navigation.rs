//! The walkable surface in the Scene view, as the scene is edited and played.

use super::rewind::scrub;
use super::*;

const LEVEL: &str = r#"(id: "floor", name: "Floor", position: (0, -0.5, 0), scale: (12, 1, 12), components: [Mesh(id: "m"), Collider(id: "c")]),
    (id: "wall", name: "Barrier", position: (0, 0.5, 0), scale: (1, 1, 14), components: [Mesh(id: "m"), Collider(id: "c")]),
    (id: "goal", name: "Goal", position: (4, 0, 0)),"#;

/// Whether the surface that is shown has a way from one side of the barrier to the other.
fn is_open(app: &App) -> bool {
    let (_, built) = app.work().walkable().built().next().unwrap();
    let [from, to] = [-4.0, 4.0].map(|x| built.surface.locate(Vec3::X * x).unwrap());
    built.surface.route(from, to).is_complete
}

#[test]
fn the_surface_follows_each_edit_and_its_undoing_and_a_loose_link_is_pointed_out() {
    let folder = Folder::with_scene(LEVEL);
    let mut app = App::open(&folder);
    assert!(!app.shows("Show the walkable surface"));
    app.select("Floor");
    app.choose("Add component", "NavMesh");
    assert!(!is_open(&app) && app.shows("Show the walkable surface"));
    app.select("Barrier");
    app.fill("Position Z", "3");
    assert!(is_open(&app));
    app.chord(CTRL, Key::Z);
    assert!(!is_open(&app));

    app.select("Goal");
    app.choose("Add component", "NavLink");
    assert!(!app.shows("No walkable surface here"));
    let steps = app.steps();
    app.drag(app.rect(None, "Link finish handle").center(), app.on_screen(Vec3::new(-3.0, 0.0, 5.0)));
    assert_eq!(app.steps(), steps + 1);
    assert!(is_open(&app));
    app.fill("NavLink Finish X", "6");
    assert!(!is_open(&app) && app.shows("No walkable surface here"));
}

#[test]
fn a_patrol_comes_with_all_that_it_needs_in_one_step() {
    let folder = Folder::with_scene(LEVEL);
    let mut app = App::open(&folder);
    app.select("Goal");
    app.choose("Add component", "Patrol");
    assert!(["CharacterController(", "NavAgent(", "Path(", "patrol.luau"].iter().all(|it| app.text().contains(it)));
    assert_eq!(app.steps(), 1);
}

#[test]
fn the_playhead_shows_the_surface_the_path_and_the_status_of_its_frame() {
    let folder = Folder::with_scene(&format!(
        r#"{LEVEL} (id: "guard", name: "Guard", position: (-4, 1, 0), components: [
            CharacterController(id: "c"), NavAgent(id: "a", target: Entity(["goal"]), speed: 0.1), NavMesh(id: "n"),
            Actions(id: "r", rules: [(when: Timer(seconds: 0.25), actions: [Deactivate(target: Named(name: "Barrier"))])])])"#
    ));
    let mut app = App::open(&folder);
    app.select("Guard");
    app.play_past(30);
    let trip = |app: &App| app.work().mirror().unwrap().trips()[0].clone();
    assert!(is_open(&app) && trip(&app).unreached.is_none() && trip(&app).points[1].distance(Vec3::X * 4.0) < 0.03);
    scrub(&mut app, 5);
    assert!(!is_open(&app) && trip(&app).unreached == Some(Vec3::X * 4.0) && trip(&app).points[1].x < -0.9);
    let fields = app.work().mirror().unwrap().script_fields("guard", 1).unwrap();
    assert_eq!(fields[1].default.as_text(), Some("no walkable way leads there"));
}
