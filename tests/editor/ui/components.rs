//! The Inspector's components as wholes, and the ways to fill fields without typing.

use super::*;
use crate::support::gltf::Gltf;
use crate::support::{assert_has, scene, script};
use cuelight_runtime::components::{COMPONENTS, Text};
use cuelight_runtime::schema::{Color, Field, Kind, Need};

const SCENE: &str = r##"
    (id: "a", name: "A", position: (1, 2, 3), components: [
        Mesh(shape: Capsule, color: "#ff0000"), Collider(shape: Sphere(radius: 4), bounce: 0.5),
        Script(source: "s.luau", properties: {"power": 7, "friends": [Entity(["c"])]}),
    ]),
    (id: "b", name: "B", components: [Mesh(), Light(), Script(source: "s.luau", properties: {"word": "bye"})]),
    (id: "c", name: "C")"##;

fn opened() -> (Folder, App) {
    let properties = "S.properties = { power = 1, word = 'hi', friends = Property.list(Property.entity()) }";
    let folder = Folder::with_scene(SCENE).with("s.luau", script(properties));
    let mut app = App::open(&folder);
    app.select("A");
    (folder, app)
}

impl App {
    pub(super) fn component_menu(&mut self, title: &str, item: &str) {
        self.click_on(Role::Button, &format!("More for {title}"));
        self.click_on(Role::MenuItem, item);
    }

    fn is_disabled(&self, label: &str) -> bool {
        self.find(None, label).accesskit_node().is_disabled()
    }

    fn kinds(&self, path: &str) -> Vec<&'static str> {
        let world = self.work().world();
        world[world.find_path(path).unwrap()].components().iter().map(|&it| world[it].data.kind()).collect()
    }

    fn is_offered(&mut self, opener: &str, button: PointerButton, item: &str) -> bool {
        self.click_at(self.rect(None, opener).center(), button);
        let is_offered = !self.is_disabled(item);
        self.key(Key::Escape);
        is_offered
    }
}

#[test]
fn a_fold_holds_for_every_entity_and_changes_no_scene() {
    let (_folder, mut app) = opened();
    app.click("Fold Mesh");
    assert!(!app.shows("Mesh Shape") && app.shows("Collider Shape"));
    app.select("B");
    assert!(!app.shows("Mesh Shape"));
    app.click("Unfold Mesh");
    assert!(app.shows("Mesh Shape") && app.steps() == 0);
}

#[test]
fn a_component_is_copied_pasted_reset_and_moved_and_each_is_one_step() {
    let (_folder, mut app) = opened();
    let original = app.text();
    app.component_menu("Mesh", "Copy component");
    app.select("B");
    assert!(!app.is_offered("More for Light", PointerButton::Primary, "Paste values"));
    app.component_menu("Mesh", "Paste values");
    assert_eq!([app.value("Mesh Shape"), app.value("Mesh Color")], ["Capsule", "#ff0000"]);

    app.select("A");
    app.component_menu("Collider", "Copy component");
    app.select("B");
    app.component_menu("Light", "Paste as new component");
    assert_eq!([app.value("Collider Shape"), app.value("Collider Shape Radius")], ["Sphere", "4"]);
    app.component_menu("Collider", "Move up");
    app.context_menu(Role::Button, "Fold Mesh", "Move down");
    assert_eq!(app.kinds("B"), ["Light", "Mesh", "Collider", "Script"]);
    assert!(!app.is_offered("More for Light", PointerButton::Primary, "Move up"));
    app.component_menu("Collider", "Reset");
    assert_eq!([app.value("Collider Shape"), app.value("Collider Bounce")], ["Box", "0"]);
    app.select("C");
    app.choose("Add component", "Paste the copied Collider");
    assert_eq!((app.value("Collider Bounce"), app.steps()), ("0.5".into(), 6));
    for _ in 0..6 {
        app.chord(CTRL, Key::Z);
    }
    assert_eq!(app.text(), original);
}

#[test]
fn a_script_is_pasted_and_reset_by_its_properties_and_copied_as_it_runs() {
    let (_folder, mut app) = opened();
    app.play_past(2);
    app.fill("s.luau Power", "9");
    app.component_menu("s.luau", "Copy component");
    app.key(Key::F8);
    app.click("Discard all");
    app.select("B");
    app.component_menu("s.luau", "Paste values");
    assert_eq!(["s.luau Power", "s.luau Word", "s.luau Friends 1"].map(|it| app.value(it)), ["9", "hi", "C"]);
    assert!(!app.text().contains("word"));
    app.component_menu("s.luau", "Reset");
    assert_eq!((app.text().matches("properties").count(), app.text().matches("s.luau").count()), (1, 2));
}

#[test]
fn a_value_is_pasted_into_any_field_that_can_hold_it() {
    let (_folder, mut app) = opened();
    app.context_menu(None, "Position label", "Copy value");
    assert_eq!(app.clipboard, "(1.0, 2.0, 3.0)");
    assert!(!app.is_offered("Collider Bounce label", PointerButton::Secondary, "Paste value"));
    app.context_menu(None, "Collider Offset label", "Paste value");
    assert_has(&app.text(), "offset: (1.0, 2.0, 3.0)");
    app.context_menu(None, "Collider Shape Radius label", "Copy value");
    assert!(!app.is_offered("Collider Bounce label", PointerButton::Secondary, "Paste value"), "4 is out of range");
    app.holding(CTRL, |app| app.select("B"));
    app.context_menu(None, "s.luau Power label", "Paste value");
    assert_eq!(app.text().matches("\"power\": 4").count(), 2);
}

#[test]
fn entities_dropped_on_a_list_are_appended_to_each_owners_own() {
    let (_folder, mut app) = opened();
    app.holding(CTRL, |app| app.select("B"));
    app.click("Pin the Inspector");
    app.select("C");
    app.holding(CTRL, |app| app.select("A"));
    app.drag(app.row("C"), app.rect(None, "s.luau Friends label").center());
    assert_has(&app.text(), r#""friends": [Entity(["c"]), Entity(["a"]), Entity(["c"])]"#);
    assert_has(&app.text(), r#""friends": [Entity(["a"]), Entity(["c"])]"#);
    app.click("Pin the Inspector");
    app.select("B");
    app.drag(app.row("A"), app.rect(None, "Add to s.luau Friends").center());
    assert_eq!((app.value("s.luau Friends 3"), app.steps()), ("A".into(), 2));
}

#[test]
fn a_field_with_no_effect_is_hidden_or_greyed() {
    let (_folder, mut app) = opened();
    app.select("B");
    let shown = |app: &App| ["Light Range", "Light Angle", "Light Shadows"].map(|label| app.shows(label));
    assert_eq!(shown(&app), [false, false, true]);
    app.choose("Light Kind", "Point");
    assert_eq!(shown(&app), [true, false, true]);
    app.choose("Light Kind", "Spot");
    assert_eq!(shown(&app), [true, true, true]);

    assert!(!app.is_disabled("Mesh Color"));
    app.click("New material");
    assert!(app.is_disabled("Mesh Color"));
    app.send(Event::PointerMoved(app.rect(None, "Mesh Color label").center()));
    app.wait_for_text("This has no effect while Material is set.");
    app.holding(CTRL, |app| app.select("A"));
    assert!(!app.is_disabled("Mesh Color"), "it has an effect on one of them");
}

#[test]
fn every_condition_names_a_field_and_variants_that_exist() {
    fn check(fields: &[Field]) {
        for field in fields {
            for condition in &field.conditions {
                let other = Field::find(fields, condition.field).unwrap();
                if let Need::Variant(names) = condition.need {
                    let Kind::Variant(variants) = other.kind else { panic!("{} has no variants", other.name) };
                    assert!(names.iter().all(|name| variants.iter().any(|it| it.name == *name)), "{}", field.name);
                }
            }
            match if let Kind::List(item) = &field.kind { item } else { &field.kind } {
                Kind::Record(inner) => check(inner),
                Kind::Variant(variants) => variants.iter().for_each(|variant| check(&variant.fields)),
                _ => {}
            }
        }
    }
    for info in COMPONENTS {
        check((info.fields)());
    }
    check(cuelight_runtime::assets::Material::schema());
}

#[test]
fn overrides_go_by_names_and_a_whole_component_reverts() {
    let prefab = r#"(id: "top", name: "Gun", components: [Script(id: "code", source: "s.luau"), Light(id: "glow")])"#;
    let instance = r#"(id: "k3v9", name: "Target"), (id: "gun", prefab: "gun.ron", removed: [(target: [], component: "glow")],
        overrides: [(target: [], component: "code", field: "aim", value: Entity(["k3v9"])),
                    (target: ["z8w7"], field: "active", value: false)])"#;
    let folder = Folder::with_scene(instance).with("gun.ron", scene(prefab));
    let folder = folder.with("s.luau", script("S.properties = { aim = Property.entity() }"));
    let mut app = App::open(&folder);
    app.select("Gun");
    let rows = ["Gun s.luau: aim = Target", "Target gone: A part of the prefab: active = false", "Gun Light: removed"];
    assert_eq!(app.texts(Role::ListItem), rows);
    app.component_menu("s.luau", "Revert to prefab");
    assert_eq!(app.texts(Role::ListItem), rows[1..]);
}

#[test]
fn the_entity_picker_folds_a_models_nodes_and_still_finds_them() {
    let entities = r#"(name: "Robot", components: [Model(source: "m.glb")], children: [(name: "Armour")]),
                      (name: "Rope", components: [Joint()])"#;
    let folder = Folder::with_scene(entities).with("m.glb", Gltf::tile().glb());
    let mut app = App::open(&folder);
    app.select("Rope");
    app.click("Joint Connected");
    assert_eq!(app.texts(Role::ListBoxOption), ["None", "Robot", "Armour", "Rope"]);
    app.click("Expand the parts of Robot");
    assert!(app.texts(Role::ListBoxOption).contains(&"Arm".into()));
    app.click("Collapse the parts of Robot");
    app.send(Event::Text("arm".into()));
    app.settle();
    assert_eq!(app.texts(Role::ListBoxOption), ["Armour", "Arm"]);
    app.click_on(Role::ListBoxOption, "Arm");
    assert_eq!(app.value("Joint Connected"), "Arm");
}

#[test]
fn a_new_text_has_a_size_and_stands_out_from_what_is_behind_it() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    app.menu("UI", "Add text");
    assert_eq!([app.value("Text Size"), app.value("Text Color")], ["32", "#141822"]);
    app.menu("UI", "Add panel");
    app.menu("UI", "Add text");
    assert_eq!([app.value("Text Size"), app.value("Text Color")], ["32", "#ffffff"]);
    assert_eq!((Text::default().size, Text::default().color), (0.0, Color::WHITE));
}
