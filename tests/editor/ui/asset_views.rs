//! Finding and selecting files in Assets, and what the Inspector shows of them.

use super::*;
use crate::support::gltf::{Gltf, png};
use crate::support::{scene, script};
use cuelight::ui::kit::format::two_lines;
use eframe::egui::vec2;

const PIECES: [&str; 4] = ["kit/a.glb", "kit/b.glb", "kit/c.glb", "kit/d.glb"];

fn with_kit() -> Folder {
    let placed = |name: &str| format!(r#"(name: "{name}", components: [Model(source: "kit/a.glb")]),"#);
    let folder = Folder::with_scene(&format!("{}{}(name: \"Bare\")", placed("First"), placed("Second")))
        .with("kit/maps/wood.png", png(&[[200; 4], [9; 4]]))
        .with("kit/wood.material.ron", r#"Material(color_map: "kit/maps/wood.png")"#)
        .with("other.ron", scene(&placed("Third")))
        .with("s.luau", script("local path = 'kit/a.glb'"));
    for piece in PIECES {
        folder.write(piece, Gltf::tile().glb());
    }
    folder
}

impl App {
    fn tile(&self, path: &str) -> Rect {
        self.rect(None, &format!("Asset {path}"))
    }

    fn click_asset(&mut self, path: &str) {
        self.click(&format!("Asset {path}"));
    }
}

#[test]
fn a_long_name_takes_two_lines_and_keeps_its_end() {
    let lines = |name| two_lines(name, |text| text.chars().count() <= 14);
    assert_eq!(lines("wall"), ["wall"]);
    assert_eq!(lines("wall_archedwindow"), ["wall_", "archedwindow"]);
    assert_eq!(lines("wall_archedwindow_gated"), ["wall_archedwin", "dow_gated"]);
    assert_eq!(lines("table_long_decorated_with_cloth_A"), ["table_long_dec", "…_with_cloth_A"]);
    assert_eq!(lines(&"箱".repeat(20)), ["箱".repeat(14), "箱".repeat(6)]);
}

#[test]
fn the_tree_opens_folders_and_takes_drops_and_the_files_are_tiles_or_rows() {
    let folder = with_kit();
    let mut app = App::open(&folder);
    assert!(!app.shows("Folder kit/maps"));
    app.click("Expand Folder kit");
    app.click("Folder kit/maps");
    assert!(app.shows("Asset kit/maps/wood.png") && !app.shows("Asset kit/a.glb"));
    app.click("Folder kit");
    let usual = app.tile(PIECES[0]);
    assert_eq!(usual.top(), app.tile(PIECES[1]).top());
    let slider = app.rect(Role::Slider, "Tile size");
    app.drag(slider.center(), slider.right_center() + vec2(20.0, 0.0));
    assert!(app.tile(PIECES[0]).width() > usual.width() + 80.0);
    app.click_on(Role::Button, "List view");
    assert!(app.tile(PIECES[0]).bottom() == app.tile(PIECES[1]).top() && app.tile(PIECES[0]).width() > 600.0);
    app.drag(app.tile(PIECES[1]).center(), app.rect(None, "Folder scenes").center());
    assert!(folder.has("scenes/b.glb"));
    app.click_on(Role::Button, "Folder tree");
    assert!(!app.shows("Folder kit"));
}

#[test]
fn several_files_are_selected_moved_and_deleted_together() {
    let folder = with_kit();
    let mut app = App::open(&folder);
    app.click("Folder kit");
    app.click_asset(PIECES[3]);
    app.holding(Modifiers::SHIFT, |app| app.click_asset(PIECES[1]));
    assert_eq!(app.work().selected_assets(), [PIECES[3], PIECES[2], PIECES[1]]);
    app.holding(CTRL, |app| app.click_asset(PIECES[2]));
    app.drag(app.tile(PIECES[1]).center(), app.tile("kit/maps").center());
    assert!(folder.has("kit/maps/b.glb") && folder.has("kit/maps/d.glb") && folder.has(PIECES[2]));

    app.click_asset("kit/maps/wood.png");
    app.chord(CTRL, Key::A);
    assert!(app.work().selected_assets().len() == 3 && app.selected().is_empty());
    app.key(Key::Delete);
    assert!(app.shows("These use the 3 selected") && app.texts(Role::Label).contains(&"kit/wood.material.ron".into()));
    app.click("Move to trash");
    assert!(
        app.work().selected_assets().is_empty() && !folder.has("kit/maps/b.glb") && !folder.has("kit/maps/wood.png")
    );
}

#[test]
fn a_model_shows_with_its_facts_and_all_that_uses_it() {
    let folder = with_kit();
    let mut app = App::open(&folder);
    app.select("Second");
    app.chord(CTRL, Key::D);
    app.click("Folder kit");
    assert!(app.shows("Model Source"), "a folder leaves the Inspector alone");
    app.click_asset(PIECES[0]);
    app.wait_for_text("Select all 3 in this scene");
    assert!(app.shows("Preview of kit/a.glb") && app.shows("Triangles") && !app.shows("Model Source"));
    assert_eq!(app.texts(Role::ListItem)[1..], ["First", "Second", "Second 2", "other.ron", "s.luau:2"]);
    app.click("Back to Second 2");
    assert!(app.shows("Model Source"));

    app.click_asset(PIECES[1]);
    app.wait_for_text("Nothing uses this file.");
    app.select("Second 2");
    assert!(app.shows("Model Source") && app.work().selected_assets() == [PIECES[1]]);
    app.click_asset(PIECES[0]);
    app.wait_for_text("Select all");
    app.click("Select all 3");
    assert_eq!(app.selected(), ["First", "Second", "Second 2"]);
}

#[test]
fn a_picture_leads_to_its_material_which_is_edited_there() {
    let folder = with_kit();
    let mut app = App::open(&folder);
    let tile = app.asset("kit/maps/wood.png");
    app.click_at(tile, PointerButton::Primary);
    app.wait_for_text("2 × 1 pixels");
    assert!(app.shows("Preview of kit/maps/wood.png"));
    app.click_on(Role::ListItem, "kit/wood.material.ron");
    app.wait_for_text("Preview of kit/wood.material.ron");
    app.fill("Material Roughness", "0.25");
    assert!(folder.read("kit/wood.material.ron").contains("roughness: 0.25"));
}

#[test]
fn a_sound_plays_until_it_is_stopped_or_left_and_a_broken_one_says_why() {
    let folder = Folder::sample("coin-run").with("broken.wav", "not a sound");
    let mut app = App::open(&folder);
    let music = app
        .work()
        .catalog()
        .files
        .iter()
        .find(|path| path.contains("music") && !path.ends_with("ron"))
        .unwrap()
        .clone();
    let tile = app.asset(&music);
    app.click_at(tile, PointerButton::Primary);
    app.wait_for_text("Waveform");
    app.click("Play the sound");
    assert!(app.work().session().audition_time().is_some());
    app.click("Stop the sound");
    assert!(app.work().session().audition_time().is_none());
    app.click("Play the sound");
    let tile = app.asset("broken.wav");
    app.click_at(tile, PointerButton::Primary);
    app.wait_for_text("this sound is not played");
    assert!(app.work().session().audition_time().is_none() && !app.shows("Waveform"));
}
