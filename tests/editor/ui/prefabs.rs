//! Making prefabs, and overriding, nesting and unpacking their instances.

use super::*;
use crate::support::{MAIN, assert_has};

const LAMP: &str = "prefabs/lamp.ron";

/// Two instances of a prefab that has just been made.
fn with_two_lamps() -> (Folder, App) {
    let folder = Folder::with_scene(
        r#"(name: "Lamp", position: (1, 0, 0), children: [(name: "Pole"), (name: "Bulb", components: [Light(kind: Point, range: 3)])])"#,
    );
    let mut app = App::open(&folder);
    app.select("Lamp");
    app.chord(CTRL, Key::P);
    app.chord(CTRL, Key::D);
    app.click("Expand Lamp 2");
    app.select("Bulb");
    (folder, app)
}

fn ranges(app: &App) -> Vec<f64> {
    let world = app.work().world();
    world
        .all()
        .flat_map(|key| world.components_of::<cuelight_runtime::components::Light>(key))
        .map(|it| it.1.range)
        .collect()
}

#[test]
fn an_override_is_marked_reverted_and_applied_and_all_of_it_undoes() {
    let (folder, mut app) = with_two_lamps();
    assert!(!app.shows("Revert Light Range") && !app.shows("Reset Light Range"));
    app.fill("Light Range", "10");
    assert_eq!(ranges(&app), [3.0, 10.0]);
    app.click("Revert Light Range");
    assert!(ranges(&app) == [3.0, 3.0] && !app.text().contains("overrides"));
    app.fill("Light Range", "7");
    app.context_menu(None, "Light Range label", "Apply to prefab");
    assert!(
        ranges(&app) == [7.0, 7.0] && !app.text().contains("overrides") && folder.read(LAMP).contains("range: 7.0")
    );
    app.chord(CTRL, Key::Z);
    assert!(ranges(&app) == [3.0, 7.0] && folder.read(LAMP).contains("range: 3.0"));
    app.click("History tab");
    app.click("As opened");
    assert!(!folder.root().join(LAMP).exists() && !app.work().scene().is_modified());
    app.click("Apply to prefab");
    assert_eq!(ranges(&app), [7.0, 7.0]);
}

#[test]
fn overrides_outlast_renaming_and_reparenting_and_one_whose_target_is_gone_is_kept() {
    let (_folder, mut app) = with_two_lamps();
    app.fill("Light Range", "9");
    app.context_menu(Role::TreeItem, "Pole", "Add child");
    app.click("Add cube");
    app.select("Lamp 2");
    app.click("An instance of lamp.ron");
    app.drag(app.row("Bulb"), app.row("Pole"));
    app.fill("Name", "Globe");
    app.click_on(Role::Tab, MAIN);
    assert!(
        ranges(&app) == [3.0, 9.0] && app.paths().ends_with(&["Lamp 2/Pole/Globe".into(), "Lamp 2/Pole/Cube".into()])
    );
    app.click_on(Role::Tab, LAMP);
    app.key(Key::Delete);
    app.chord(CTRL, Key::S);
    app.click_on(Role::Tab, MAIN);
    assert!(app.shows("Target gone") && app.text().contains("value: 9.0"));
    app.click("Give up Target gone");
    assert!(!app.text().contains("overrides"));
}

#[test]
fn prefabs_nest_unpack_by_one_level_and_refuse_cycles_by_name() {
    let (folder, mut app) = with_two_lamps();
    app.fill("Light Range", "9");
    app.select("Lamp");
    app.holding(CTRL, |app| app.select("Lamp 2"));
    app.context_menu(Role::TreeItem, "Lamp", "Make prefab");
    assert_eq!(folder.read("prefabs/group.ron").matches(LAMP).count(), 2);
    app.click_on(Role::Button, "Unpack prefab");
    assert!(ranges(&app) == [3.0, 9.0] && app.text().matches("prefab:").count() == 2);
    app.asset_menu(LAMP, "Open prefabs/lamp.ron");
    app.asset_menu("prefabs/group.ron", "Place in the scene");
    assert_has(&app.work().notices().status().unwrap().text, "prefabs/lamp.ron → prefabs/group.ron → prefabs/lamp.ron");
    assert_eq!(app.steps(), 0);
}
