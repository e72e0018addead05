//! Drawing blocks, resizing them by their faces, the grid material, and measuring.

use super::*;
use cuelight_runtime::components::{Block, BlockShape, Collider, Mesh, Shape};

fn extent(app: &App, name: &str) -> (Vec3, Vec3) {
    (app.props(name).position, app.components::<Block>(name)[0].size)
}

#[test]
fn a_box_is_drawn_by_dragging_and_resized_by_its_faces() {
    let folder = with_kit("");
    let mut app = App::open(&folder);
    app.key(Key::C);
    app.drag_between(ground(-2.1, -0.9), ground(0.9, 1.1));
    assert_eq!(extent(&app, "Block"), (ground(-0.5, 0.0), vec3(3.0, 1.0, 2.0)));
    assert_eq!(app.components::<Collider>("Block")[0].shape, Shape::Mesh);
    app.pull("Block +X", vec3(1.0, 0.5, 0.0), vec3(2.1, 0.5, 0.0));
    app.pull("Block +Y", Vec3::Y, Vec3::Y * 2.0);
    app.pull("Block -Y", Vec3::ZERO, Vec3::Y * 0.5);
    assert_eq!((extent(&app, "Block"), app.steps()), ((Vec3::Y * 0.5, vec3(4.0, 1.5, 2.0)), 4));

    // The next stands on the first.
    app.click("Draw cone");
    app.drag_between(vec3(-1.5, 2.0, -0.5), vec3(-0.5, 2.0, 0.5));
    assert_eq!(extent(&app, "Cone"), (vec3(-1.0, 2.0, 0.0), vec3(1.0, 2.0, 1.0)));
}

#[test]
fn slopes_rise_the_way_of_the_drag_and_a_walls_opening_stays_put() {
    let folder = with_kit("");
    let mut app = App::open(&folder);
    app.key(Key::C);
    app.click("Draw wedge");
    app.drag_between(ground(0.0, 2.0), ground(3.0, 3.0));
    assert_eq!((app.layout_of("Wedge"), extent(&app, "Wedge").1), (vec![[1.5, 2.5, 270.0]], vec3(1.0, 1.0, 3.0)));
    app.click("Draw wall");
    app.drag_between(ground(-3.0, -2.0), ground(-3.0, 2.0));
    assert_eq!((app.layout_of("Wall"), extent(&app, "Wall").1), (vec![[-3.0, 0.0, 90.0]], vec3(4.0, 3.0, 0.25)));
    app.pull("Block +X", vec3(-3.0, 1.5, -2.0), vec3(-3.0, 1.5, -4.0));
    app.pull("Block opening width", vec3(-3.0, 0.6, -0.75), vec3(-3.0, 0.6, -1.25));
    let wanted = BlockShape::Wall { opening_width: 2.5, opening_height: 2.4, sill: 0.0, offset: -1.0 };
    assert_eq!((app.components::<Block>("Wall")[0].shape, app.props("Wall").position), (wanted, ground(-3.0, -1.0)));
}

#[test]
fn the_grid_material_is_made_once_and_undoes() {
    let folder = with_kit(r#"(name: "A", components: [Mesh()]), (name: "B", components: [Mesh()])"#);
    let mut app = App::open(&folder);
    for name in ["A", "B"] {
        app.select(name);
        app.menu("Build", "Use the grid material");
        assert_eq!(&*app.components::<Mesh>(name)[0].material, "materials/grid.material.ron");
    }
    assert!(folder.read("materials/grid.material.ron").contains("grid: true"));
    app.chord(CTRL, Key::Z);
    app.chord(CTRL, Key::Z);
    assert!(!folder.has("materials/grid.material.ron") && app.components::<Mesh>("A")[0].material.is_empty());
}

#[test]
fn measuring_snaps_to_vertices_and_changes_nothing() {
    let folder = with_kit(&piece("Wall", "wall", "(0, 0, 0)"));
    let mut app = App::open(&folder);
    app.key(Key::M);
    app.drag_between(vec3(-1.95, 0.05, 0.5), vec3(1.95, 3.95, 0.5));
    assert!(app.shows("5.66 m") && app.shows("X 4.00   Y 4.00   Z 0.00"), "{:?}", app.texts(Role::Note));
    app.key(Key::Escape);
    assert!(!app.shows("5.66 m") && app.steps() == 0);
}
