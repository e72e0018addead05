//! Dropping to the floor, aligning, distributing, replacing, and rows of copies.

use super::*;
use cuelight_runtime::components::{Collider, Joint, Light, Model};
use cuelight_runtime::schema::EntityRef;

#[test]
fn things_drop_onto_what_is_under_them_and_a_pile_stays_a_pile() {
    let table = r#"(name: "Table", position: (0, 0.5, 0), scale: (3, 1, 3), components: [Mesh()]),"#;
    let things = [("Upper", "(0, 9, 0)"), ("Lower", "(0.2, 4, 0)"), ("Sunk", "(1, 0.8, 1)"), ("Beside", "(5, 2, 0)")];
    let folder = with_kit(&(table.to_owned() + &things.map(|(name, at)| piece(name, "barrel", at)).concat()));
    let mut app = App::open(&folder);
    let names = things.map(|(name, _)| name);
    app.select_all_of(&names);
    app.key(Key::End);
    assert_eq!((names.map(|name| app.props(name).position.y), app.steps()), ([2.0, 1.0, 1.0, 0.0], 1));
}

#[test]
fn aligning_and_distributing_go_by_sizes_even_under_a_turned_parent() {
    let inner = piece("B", "crate", "(1, 0, 1)");
    let parent = format!(r#"(name: "Parent", rotation: (0, 90, 0), scale: (2, 2, 2), children: [{inner}]),"#);
    let folder = with_kit(&[piece("A", "barrel", "(-5, 1, 0)"), parent, piece("C", "wall", "(12, 3, 5)")].concat());
    let mut app = App::open(&folder);
    let positions = |app: &App| {
        let world = app.work().world();
        ["A", "Parent/B", "C"]
            .map(|path| (world.world_position(world.find_path(path).unwrap()) * 100.0).round() / 100.0)
    };
    app.select_all_of(&["A", "B", "C"]);
    app.menu("Build", "Align tops on Y");
    assert_eq!(positions(&app).map(|it| it.y), [6.0, 4.6, 3.0]);
    app.menu("Build", "Align centres on Z");
    app.menu("Build", "Distribute along X");
    assert_eq!(positions(&app), [vec3(-5.0, 6.0, 5.0), vec3(2.75, 4.6, 5.0), vec3(12.0, 3.0, 5.0)]);
    app.key(Key::T);
    assert_eq!((app.props("C").rotation, app.steps()), (Vec3::Y * 90.0, 4));
}

#[test]
fn a_replaced_entity_keeps_its_place_its_children_and_the_references_to_it() {
    let folder = with_kit(
        r#"(id: "a", name: "Barrel 4", position: (1, 0, 2), rotation: (0, 45, 0),
            components: [Model(source: "kit/barrel.glb"), Collider(), Light(kind: Point)],
            added: [(target: ["Part"], children: [(name: "Inner", position: (0, 1, 0))])], children: [(name: "Label")]),
        (name: "Gate", position: (-3, 0, 0), scale: (1, 3, 1), components: [Mesh()]),
        (name: "Chain", components: [Joint(connected: Entity(["a"]))])"#,
    );
    let mut app = App::open(&folder);
    let original = app.text();
    app.select_all_of(&["Barrel 4", "Gate"]);
    app.select_asset("kit/crate.glb");
    app.menu("Build", "Replace with the selected asset");
    assert_eq!(app.layout_of("Crate"), [[1.0, 2.0, 45.0]]);
    assert!(app.components::<Light>("Crate").len() == 1 && app.components::<Collider>("Crate").is_empty());
    assert!(app.props("Crate/Inner").position == Vec3::Y && app.props("Crate/Label").active);
    assert!(&*app.components::<Model>("Gate")[0].source == "kit/crate.glb" && app.props("Gate").scale == Vec3::ONE);

    app.select_asset("lamp.ron");
    app.menu("Build", "Replace with the selected asset");
    let Some(EntityRef::Address(connected)) = &app.components::<Joint>("Chain")[0].connected else { panic!() };
    assert_eq!(app.work().scene().tree().get(connected).unwrap().prefab(), Some("lamp.ron"));
    assert!(app.props("Lamp").position == ground(1.0, 2.0) && app.components::<Model>("Lamp").is_empty());
    app.chord(CTRL, Key::Z);
    app.chord(CTRL, Key::Z);
    assert_eq!(app.text(), original);
}

#[test]
fn a_row_of_copies_goes_on_after_a_jump_in_history() {
    let folder = with_kit(&piece("Post", "barrel", "(0, 0, 0)"));
    let mut app = App::open(&folder);
    let row = |app: &App| app.layout_of("Post").iter().map(|it| it[0]).collect::<Vec<_>>();
    app.select("Post");
    app.chord(CTRL, Key::D);
    let id = app.work().selection().ids()[0].clone();
    let moved =
        cuelight::base::FieldEdit::new(&id, None, "position", cuelight_runtime::schema::Value::Vector(Vec3::X * 2.0));
    app.change(|work| work.set_fields("Move", vec![moved]));
    for _ in 0..3 {
        app.chord(CTRL, Key::D);
    }
    app.click("History tab");
    app.click_on(Role::ListItem, "As opened");
    app.click_on(Role::ListItem, "Duplicate");
    app.chord(CTRL, Key::D);
    assert_eq!(row(&app), [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]);
    app.click_on(Role::ListItem, "Move");
    app.chord(CTRL, Key::D);
    app.chord(CTRL, Key::D);
    assert_eq!(row(&app), [0.0, 2.0, 4.0, 6.0]);
}
