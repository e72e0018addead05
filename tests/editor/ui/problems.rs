//! The Problems panel and the badges say what `cuelight check` says.

use super::*;
use crate::support::{scene, script, scripted};

const MISSING: &str = "there is no file `missing.ron` in the project";

fn game_with(properties: &str) -> Folder {
    let entity = format!(r#"(name: "Gun", components: [Script(source: "gun.luau", properties: {{{properties}}})])"#);
    Folder::with_scene(&entity).with("gun.luau", script("S.properties = { bullet = Property.asset() }"))
}

/// How many badges, and how many rows of the Problems panel, have these words.
fn mentions(app: &App, words: &str) -> [usize; 2] {
    [Role::Image, Role::ListItem].map(|role| app.texts(role).iter().filter(|text| text.contains(words)).count())
}

#[test]
fn a_saved_property_that_names_a_missing_file_is_a_problem_and_a_badge() {
    let folder = game_with(r#""bullet": Asset("missing.ron")"#);
    folder.cuelight("check game").fails_with(&[MISSING]);
    let mut app = App::open(&folder);
    app.click("Problems tab");
    assert_eq!(mentions(&app, MISSING), [1, 1]);

    app.select("Gun");
    assert!(app.shows("Relink missing.ron"));
    app.choose("gun.luau Bullet", "None");
    assert!(mentions(&app, MISSING) == [0, 0] && app.shows("No problems found"));
}

#[test]
fn an_unsaved_property_that_names_a_missing_file_is_a_problem_and_a_badge() {
    let folder = game_with("").with("missing.ron", scene("()"));
    let mut app = App::open(&folder);
    app.click("Problems tab");
    app.select("Gun");
    app.choose("gun.luau Bullet", "missing.ron");
    assert!(mentions(&app, MISSING) == [0, 0] && app.work().scene().is_modified());

    std::fs::remove_file(folder.root().join("missing.ron")).unwrap();
    app.wait_until(|app| mentions(app, MISSING) == [1, 1]);
    assert!(!app.shows("No problems found"));
    folder.cuelight("check game").succeeds();
}

#[test]
fn a_broken_script_has_one_row_and_a_badge_on_each_entity_that_uses_it() {
    let entities = [scripted("One", "gun.luau"), scripted("Two", "gun.luau")].concat();
    let folder = Folder::with_scene(&entities).with("gun.luau", "function (");
    let mut app = App::open(&folder);
    app.click("Problems tab");
    assert_eq!(mentions(&app, "does not compile"), [2, 1]);
}
