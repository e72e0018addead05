//! The Inspector's fields.

use super::*;
use crate::support::{assert_has, script};
use eframe::egui::vec2;

const PROPERTIES: &str = r##"S.properties = {
    power = Property.number(1, { min = 0, max = 10, tooltip = "How hard it hits" }), lives = Property.integer(3), loud = false,
    word = "hi", mode = Property.choice({ "Easy", "Hard" }), tint = Property.color("#ffffff"), target = Property.entity(),
    file = Property.asset(), stops = Property.list(Property.number()),
}"##;

fn opened() -> (Folder, App) {
    let scene = r#"(id: "a", name: "A", position: (1, 2, 3), components: [Mesh(shape: Capsule), Script(source: "s.luau")]),
                   (id: "b", name: "B", position: (4, 5.12345, 3), components: [Light(), Mesh(shape: Sphere)])"#;
    let folder = Folder::with_scene(scene).with("s.luau", script(PROPERTIES));
    let mut app = App::open(&folder);
    app.select("A");
    (folder, app)
}

#[test]
fn numbers_take_sums_and_commas_and_refuse_nonsense() {
    let (_folder, mut app) = opened();
    for (typed, wanted) in
        [("2*1.5", 3.0), ("0,5", 0.5), ("-(1+2)/4", -0.75), ("1/0", -0.75), ("abc", -0.75), ("1e99", -0.75)]
    {
        app.fill("Position X", typed);
        assert_eq!(app.props("A").position.x, wanted, "{typed}");
    }
    app.select("B");
    app.click("Position Y");
    app.key(Key::Enter);
    assert_eq!((app.props("B").position.y, app.steps()), (5.12345, 3));
}

#[test]
fn each_kind_of_property_has_its_widget() {
    let (_folder, mut app) = opened();
    app.click_at(app.rect(None, "s.luau Power slider").right_center() - vec2(1.0, 0.0), PointerButton::Primary);
    app.fill("s.luau Lives", "4.4");
    app.click("s.luau Loud");
    app.fill("s.luau Word", "bye");
    app.choose("s.luau Mode", "Hard");
    app.fill("s.luau Tint", "f00");
    app.choose("s.luau Target", "A");
    app.choose("s.luau File", "s.luau");
    for _ in 0..2 {
        app.click("Add to s.luau Stops");
    }
    app.fill("s.luau Stops 2", "8");
    app.click("Remove s.luau Stops 1");
    let wanted = [
        r#""power": 10.0"#,
        r#""lives": 4,"#,
        r#""loud": true"#,
        r#""word": "bye""#,
        r#""mode": "Hard""#,
        r##""tint": "#ff0000""##,
        r#""target": Entity(["a"])"#,
        r#""file": Asset("s.luau")"#,
        r#""stops": [8.0]"#,
    ];
    for part in wanted {
        assert_has(&app.text(), part);
    }
    app.drag(app.row("B"), app.rect(None, "s.luau Target").center());
    assert_has(&app.text(), r#""target": Entity(["b"])"#);
    app.click("Mesh Color swatch");
    app.click("Hue");
    let square = app.rect(None, "Saturation and brightness");
    app.drag(square.center(), square.right_top() + vec2(9.0, -9.0));
    assert_eq!(app.value("Mesh Color"), "#00ffff");
}

#[test]
fn a_drag_goes_on_when_the_reset_button_appears() {
    let (_folder, mut app) = opened();
    let grip = app.rect(None, "Rotation X").center();
    app.drag(grip, grip + vec2(80.0, 0.0));
    assert_eq!(app.props("A").rotation.x, 40.0);
}

#[test]
fn a_line_break_in_a_text_is_typed_as_an_escape() {
    let folder = Folder::with_scene(r#"(name: "Sign", components: [Label3D()])"#);
    let mut app = App::open(&folder);
    app.select("Sign");
    app.fill("Label3D Text", r"Keep\nout");
    assert_has(&app.text(), r#"text: "Keep\nout""#);
    assert_eq!(app.value("Label3D Text"), r"Keep\nout");
}

#[test]
fn a_field_has_a_tooltip_and_resets_to_its_default() {
    let (_folder, mut app) = opened();
    let original = app.text();
    app.send(Event::PointerMoved(app.rect(None, "s.luau Power label").center()));
    app.wait_for_text("How hard it hits");
    app.fill("s.luau Power", "99");
    assert_eq!(app.value("s.luau Power"), "10");
    app.click("Reset s.luau Power");
    assert!(app.text() == original && !app.shows("Reset s.luau Power"));
}

#[test]
fn many_are_edited_at_once_and_each_collider_fits_its_mesh() {
    let (_folder, mut app) = opened();
    app.holding(CTRL, |app| app.select("B"));
    assert_eq!([app.value("Position X"), app.value("Position Z"), app.value("Mesh Shape")], ["—", "3", "—"]);
    assert!(!app.shows("Light Kind") && !app.shows("s.luau Power"));
    app.fill("Position X", "4");
    assert_eq!(
        [app.props("A").position, app.props("B").position],
        [Vec3::new(4.0, 2.0, 3.0), Vec3::new(4.0, 5.12345, 3.0)]
    );
    app.click("Add component");
    app.type_over("coll");
    app.key(Key::Enter);
    for part in ["shape: Capsule()", "shape: Sphere()"] {
        assert_has(&app.text(), part);
    }
    assert_eq!(app.steps(), 2);
}

#[test]
fn typing_is_committed_by_selecting_another_entity_and_by_saving() {
    let (folder, mut app) = opened();
    app.click_on(Role::TextInput, "Name");
    app.type_over("First");
    app.select("B");
    app.click("Position X");
    app.type_over("42");
    app.chord(CTRL, Key::S);
    assert_eq!(app.paths(), ["First", "B"]);
    assert_has(&folder.read(crate::support::MAIN), "(42.0, ");
}

#[test]
fn typing_in_a_short_list_searches_it() {
    let (_folder, mut app) = opened();
    app.click("Mesh Shape");
    app.send(Event::Text("cyl".into()));
    app.key(Key::Enter);
    assert_eq!(app.value("Mesh Shape"), "Cylinder");
}

#[test]
fn a_new_material_is_a_file_that_is_edited_in_place_and_undone() {
    let (folder, mut app) = opened();
    let original = app.text();
    let path = "materials/a.material.ron";
    app.click("New material");
    app.fill("Material Metallic", "0.5");
    assert!(app.text().contains(path) && folder.read(path).contains("metallic: 0.5"));
    for _ in 0..2 {
        app.chord(CTRL, Key::Z);
    }
    assert!(app.text() == original && !folder.root().join(path).exists());
    for _ in 0..2 {
        app.chord(CTRL, Key::Y);
    }
    assert_eq!([app.value("Mesh Material"), app.value("Material Metallic")], [path, "0.5"]);
}

#[test]
fn a_model_is_chosen_previewed_and_reloaded() {
    let mut model = crate::support::gltf::Gltf::animated();
    let (folder, mut app) = opened();
    folder.write("m.glb", model.glb());
    app.wait_until(|app| app.work().catalog().files.contains(&path("m.glb")));
    app.fill("Position X", "9");
    // This leaves room for two more components.
    app.click("Remove Mesh");
    for kind in ["Model", "Animator"] {
        app.choose("Add component", kind);
    }
    app.choose("Model Source", "m.glb");
    app.choose("Animator Clip", "up");
    let text = app.text();
    app.choose("Animator Clip", "linear");
    app.fill("Animator Speed", "-1");
    let still = app.harness.state().panels.scene.draw_list().bounds;
    app.click("Preview animation");
    app.wait_until(|app| app.harness.state().panels.scene.draw_list().bounds != still);
    assert_eq!(app.props("A/Arm").position, Vec3::ZERO);
    assert_has(&text, "clip: \"up\"");
    model.json["nodes"][1]["name"] = "Foot".into();
    folder.write("m.glb", model.glb());
    app.wait_until(|app| app.paths().contains(&"A/Foot".into()));
}

#[test]
fn a_shaders_parameters_are_set_for_one_entity_and_undone() {
    let shader = "parameter amount = 0.25; parameter edge = \"#f00\"; fn surface(s: Surface) -> Surface { return s; }";
    let folder = Folder::with_scene(r#"(id: "a", name: "A", components: [Mesh(material: "a.material.ron")])"#)
        .with("a.material.ron", r#"Material(shader: "a.wgsl")"#)
        .with("a.wgsl", shader);
    let mut app = App::open(&folder);
    app.select("A");
    app.fill("Parameter Amount", "0.75");
    app.fill("Parameter Edge", "00f");
    assert_has(&app.text(), r#""amount": 0.75"#);
    app.click("Reset Parameter Amount");
    assert!(app.text().contains(r##""edge": "#0000ff""##) && !app.text().contains("amount"), "{}", app.text());
    app.chord(Modifiers::COMMAND, Key::Z);
    assert_has(&app.text(), r#""amount": 0.75"#);
}

#[test]
fn a_new_shader_compiles_and_is_given_to_its_material() {
    let folder = Folder::with_scene("").with("a.material.ron", "Material()");
    let mut app = App::open(&folder);
    app.change(|work| {
        work.actions()
            .new_shader(&cuelight_runtime::base::ProjectPath::new("a.material.ron").unwrap(), Default::default())
    });
    assert_has(&folder.read("shaders/a.wgsl"), "fn surface");
    let material = app.work().assets().material("a.material.ron");
    assert!(material.problems.is_empty() && material.surface.shader.is_some(), "{:?}", material.problems);
}
