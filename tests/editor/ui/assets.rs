//! The Assets panel: importing, placing, moving, relinking and deleting files.

use super::*;
use crate::support::gltf::{Gltf, png};
use crate::support::{MAIN, scene, script};
use std::path::{Path, PathBuf};

#[derive(Debug)]
struct FromDesktop(PathBuf);

impl eframe::egui::DroppedFile for FromDesktop {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

const PROP: &str = r#"(name: "art/tile.glb", components: [Model(source: "art/tile.glb")]), // art/tile.glb"#;

fn with_assets() -> Folder {
    Folder::with_scene(&format!(
        "{PROP}\n(name: \"Floor\", position: (0, 1, 0), scale: (8, 1, 8), components: [Mesh()])"
    ))
    .with("art/tile.glb", Gltf::tile().with_picture("maps/wood%201.png").glb())
    .with("art/maps/wood 1.png", png(&[[200; 4]]))
    .with("closed.ron", scene(PROP))
    .with("s.luau", script("local path = 'art/tile.glb'\nlocal other = 'cart/tile.glb'"))
}

/// The paths in the script are not rewritten, so its warnings are let pass.
fn passes_check(folder: &Folder) -> bool {
    cuelight_runtime::check::check(&folder.project()).iter().all(|it| it.file == "s.luau" && !it.is_error())
}

impl App {
    pub(super) fn asset(&mut self, path: &str) -> Pos2 {
        self.fill("Find files", path);
        self.wait_for_text(&format!("Asset {path}"));
        self.rect(None, &format!("Asset {path}")).center()
    }

    pub(super) fn asset_menu(&mut self, path: &str, item: &str) {
        let tile = self.asset(path);
        self.click_at(tile, PointerButton::Secondary);
        self.click_on(Role::MenuItem, item);
    }
}

#[test]
fn a_dropped_model_brings_its_texture_and_replaces_nothing() {
    let folder = Folder::with_scene("").with("../kit/glb/tile.glb", Gltf::tile().with_picture("../maps/t.png").glb());
    let folder = folder
        .with("../kit/maps/t.png", png(&[[1; 4]]))
        .with("models/maps/t.png", png(&[[2; 4]]))
        .with("../kit/.git/config", "");
    let mut app = App::open(&folder);
    for _ in 0..2 {
        app.harness.input_mut().dropped_files.push(std::sync::Arc::new(FromDesktop(folder.beside("kit/glb/tile.glb"))));
        app.settle();
        app.click("Go to Project");
    }
    app.click_on(Role::Button, "Import…");
    app.type_over(&folder.beside("kit").to_string_lossy());
    app.key(Key::Enter);
    let wanted = [
        "kit/glb/tile.glb",
        "kit/maps/t.png",
        "models/maps/t-2.png",
        "models/maps/t.png",
        "models/tile.glb",
        "project.ron",
        MAIN,
    ];
    assert_eq!(app.work().catalog().files, wanted);
    for path in [wanted[0], wanted[4]] {
        assert_eq!(
            app.work().assets().model(path).nodes[1].pieces[0].surface.maps[0].as_ref().unwrap().image.pixels()[(0, 0)]
                .0,
            [1; 4]
        );
        app.asset(path);
        app.wait_until(|app| app.texts(Role::Image).contains(&format!("Asset {path}")));
    }
}

#[test]
fn dragging_into_the_view_stands_a_model_on_the_surface_in_one_step() {
    let folder = with_assets();
    let mut app = App::open(&folder);
    let tile = app.asset("art/tile.glb");
    let spot = app.on_screen(Vec3::new(2.0, 1.5, 1.0));
    app.start_drag(tile, spot, PointerButton::Primary);
    assert_eq!(app.selected(), ["Tile"]);
    app.button(tile, PointerButton::Primary, false);
    app.settle();
    assert_eq!(app.steps(), 0);
    app.drag(tile, spot);
    assert_eq!((app.props("Tile").position, app.steps()), (Vec3::new(2.0, 2.0, 1.0), 1));
    let script = app.asset("s.luau");
    app.drag(script, app.on_screen(Vec3::new(-2.0, 1.5, 3.0)));
    assert!(app.selected() == ["Floor"] && app.text().contains("s.luau"));
    app.choose("Add component", "Model");
    let tile = app.asset("art/tile.glb");
    app.drag(tile, app.rect(Role::ComboBox, "Model Source").center());
    assert!(app.paths().contains(&"Floor/Arm".into()));
}

#[test]
fn moving_rewrites_open_and_closed_scenes_and_the_models_own_links_and_undoes() {
    let folder = with_assets();
    let mut app = App::open(&folder);
    let closed = folder.read("closed.ron");
    app.select("art/tile.glb");
    app.fill("Position X", "3");
    app.asset_menu("art/tile.glb", "Rename or move…");
    app.type_over("props/big/plank");
    app.key(Key::Enter);
    assert_eq!(
        app.texts(Role::ListItem).iter().filter(|it| it.contains("tile.glb'")).collect::<Vec<_>>(),
        ["'art/tile.glb'"]
    );
    app.click_on(Role::Button, "Close");
    assert_eq!(folder.read("closed.ron"), closed.replace("source: \"art/tile.glb", "source: \"props/big/plank.glb"));
    assert!(
        passes_check(&folder) && app.value("Model Source") == "props/big/plank.glb" && app.work().scene().is_modified()
    );
    app.change(|work| work.actions().move_asset(&path("art/maps"), "textures").unwrap());
    assert!(passes_check(&folder));
    for _ in 0..3 {
        app.change(|work| work.notices_mut().acknowledge_suspect_paths());
        app.chord(CTRL, Key::Z);
    }
    assert!(passes_check(&folder) && folder.read("closed.ron") == closed && !app.work().scene().is_modified());
    assert_eq!(app.value("Model Source"), "art/tile.glb");
}

#[test]
fn a_move_that_fails_changes_no_file() {
    let folder = with_assets();
    let contents = || {
        folder
            .project()
            .files
            .list()
            .into_iter()
            .map(|it| (std::fs::read(it.on_disk(&folder.root())).unwrap(), it))
            .collect::<Vec<_>>()
    };
    let mut app = App::open(&folder);
    let before = contents();
    app.asset_menu("art/tile.glb", "Rename or move…");
    app.type_over("closed.ron/tile.glb");
    app.key(Key::Enter);
    app.wait_for_text("was not moved");
    assert!(contents() == before && app.text().contains("source: \"art/tile.glb\""));
}

#[test]
fn the_main_scene_can_be_dragged_to_another_folder_while_it_is_open() {
    let folder = with_assets().with("levels/notes.txt", "");
    let mut app = App::open(&folder);
    app.fill("Find files", "e");
    app.drag(app.rect(None, "Asset scenes/main.ron").center(), app.rect(None, "Asset levels").center());
    assert_eq!([app.work().scene().path().as_str(), &app.work().project().settings.main_scene], ["levels/main.ron"; 2]);
    assert!(passes_check(&folder) && !app.work().scene().is_modified());
}

#[test]
fn a_missing_file_is_relinked_everywhere() {
    let folder = with_assets();
    std::fs::rename(folder.root().join("art"), folder.root().join("kit")).unwrap();
    folder.write("a.glb", Gltf::tile().glb());
    let mut app = App::open(&folder);
    app.select("art/tile.glb");
    assert_eq!(app.texts(Role::Button).iter().filter(|it| *it == "Relink art/tile.glb").count(), 2);
    app.click("Relink art/tile.glb");
    assert_eq!(app.texts(Role::ListBoxOption), ["kit/tile.glb", "a.glb"]);
    app.key(Key::Enter);
    assert!(passes_check(&folder) && !app.shows("Relink") && app.paths().contains(&"art/tile.glb/Arm".into()));
}

#[test]
fn deleting_names_the_users_and_goes_to_the_trash() {
    let folder = with_assets();
    let mut app = App::open(&folder);
    let tile = app.asset("art/tile.glb");
    app.select("Floor");
    app.click_at(tile, PointerButton::Primary);
    app.key(Key::Delete);
    for user in ["closed.ron", MAIN, "s.luau:2"] {
        assert!(app.texts(Role::Label).contains(&user.to_string()), "{user}");
    }
    app.click("Move to trash");
    assert!(app.shows("Relink art/tile.glb") && app.paths().contains(&"Floor".into()));
    std::fs::rename(&crate::editor::trashed(&folder)[0], folder.root().join("art/tile.glb")).unwrap();
    assert!(passes_check(&folder));
    assert!(app.work().documents().users_of(&path("art/maps")).contains("art/tile.glb"));
}
