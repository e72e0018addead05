//! Undoing what made or moved a file.

use super::{id_of, open_workspace, path, rename, settle, trashed};
use crate::support::{Folder, MAIN, assert_has, scene};
use cuelight::base::{FieldEdit, Selection};
use cuelight::documents::Direction;
use cuelight::documents::scene::{Destination, FieldRef};
use cuelight::workspace::Workspace;
use cuelight_runtime::assets::Material;
use cuelight_runtime::check::check;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Value;

const PREFAB: &str = "prefabs/lamp.ron";
const MATERIAL: &str = "materials/lamp.material.ron";
const SCRIPT: &str = "scripts/glow.luau";
const OTHER: &str = "scenes/other.ron";

fn opened() -> (Folder, Workspace) {
    let folder = Folder::with_scene(r#"(id: "lamp", name: "Lamp", components: [Mesh(id: "mesh")])"#);
    let folder = folder.with(OTHER, scene(""));
    let work = open_workspace(&folder);
    (folder, work)
}

/// Makes one of the three files, and has the lamp use it.
fn make(work: &mut Workspace, file: &str) {
    let lamp = id_of(work, "Lamp");
    work.select(Selection::of(&lamp));
    match file {
        PREFAB => work.actions().make_prefab(""),
        MATERIAL => work.actions().new_material(&[(lamp, 0)]),
        _ => _ = work.actions().new_script(file, &[lamp]).unwrap(),
    }
    assert_has(&work.scene().text(), file);
}

fn status(work: &Workspace) -> &str {
    &work.notices().status().unwrap().text
}

fn roughen(work: &mut Workspace, file: &str, roughness: f64) {
    work.actions().change_material(&path(file), &Material { roughness, ..Material::default() });
    work.tick(false);
}

#[test]
fn undo_keeps_a_file_that_the_saved_scene_uses() {
    for file in [PREFAB, MATERIAL, SCRIPT] {
        let (folder, mut work) = opened();
        make(&mut work, file);
        assert!(work.save_all());
        work.actions().undo();
        assert!(!work.scene().text().contains(file));
        assert_eq!(status(&work), format!("{file} was kept, because it is still used by {MAIN}"));
        assert_eq!(check(&folder.project()), []);
        work.actions().redo();
        assert_eq!(work.scene().text(), folder.read(MAIN));
    }
}

#[test]
fn undo_puts_an_unused_file_in_the_trash_and_redo_makes_it_again() {
    for file in [PREFAB, MATERIAL, SCRIPT] {
        let (folder, mut work) = opened();
        make(&mut work, file);
        let text = folder.read(file);
        work.actions().undo();
        assert!(!folder.has(file));
        assert_eq!(std::fs::read_to_string(&trashed(&folder)[0]).unwrap(), text);
        work.actions().redo();
        assert_eq!(folder.read(file), text);
    }
}

#[test]
fn undo_keeps_a_file_that_has_been_edited_or_that_a_script_or_another_tab_uses() {
    let uses: [fn(&Folder, &mut Workspace); 4] = [
        |folder, _| folder.replace(PREFAB, "Lamp", "Lantern"),
        |folder, _| folder.write("spawner.luau", format!("Scene.spawn('{PREFAB}')")),
        |_, work| {
            work.open_scene(PREFAB);
            rename(work, "Lamp", "Lantern");
        },
        |_, work| {
            work.open_scene(OTHER);
            work.edit(|scene| scene.place(&path(PREFAB), &Destination::Under(None), Vec3::ZERO));
            // Redo there would need it.
            work.actions().undo();
        },
    ];
    for use_prefab in uses {
        let (folder, mut work) = opened();
        make(&mut work, PREFAB);
        use_prefab(&folder, &mut work);
        work.open_scene(MAIN);
        work.actions().undo();
        assert!(folder.has(PREFAB) && !work.scene().text().contains(PREFAB));
        assert_has(status(&work), "was kept");
    }
}

#[test]
fn undo_keeps_a_file_that_undoing_in_another_tab_would_write_into_a_prefab() {
    let (folder, mut work) = opened();
    make(&mut work, PREFAB);
    work.open_scene(PREFAB);
    make(&mut work, MATERIAL);
    assert!(work.save_all());
    work.open_scene(MAIN);
    work.documents_mut().scene_mut().refresh_instances(&[path(PREFAB)]);
    work.set_fields("Set", vec![FieldEdit::new(&"lamp".into(), Some(0), "material", Value::Text(String::new()))]);
    work.actions().apply_override(FieldRef { entity: "lamp", component: Some(0), field: "material" });
    assert!(!folder.read(PREFAB).contains(MATERIAL));
    work.open_scene(PREFAB);
    work.actions().go_to_step(0);
    work.open_scene(MAIN);
    work.actions().undo();
    assert!(folder.read(PREFAB).contains(MATERIAL) && folder.has(MATERIAL));
}

#[test]
fn a_move_is_not_undone_once_a_script_names_the_new_place_and_earlier_steps_still_are() {
    let (folder, mut work) = opened();
    make(&mut work, PREFAB);
    work.actions().move_asset(&path(PREFAB), "props/lamp").unwrap();
    folder.write("spawner.luau", "Scene.spawn('props/lamp.ron')");
    work.actions().undo();
    assert_has(status(&work), "that would break spawner.luau");
    work.actions().undo();
    assert!(folder.has("props/lamp.ron") && work.next_step(Direction::Undo).is_none());
    assert!(!work.scene().text().contains("prefab"));
}

#[test]
fn the_edits_of_a_new_material_are_redone_after_its_file_is() {
    let (folder, mut work) = opened();
    make(&mut work, MATERIAL);
    roughen(&mut work, MATERIAL, 0.125);
    work.actions().go_to_step(0);
    assert!(!folder.has(MATERIAL));
    for _ in 0..2 {
        work.actions().redo();
    }
    assert_has(&folder.read(MATERIAL), "0.125");
}

#[test]
fn a_material_that_takes_the_place_of_a_deleted_one_has_the_only_document_there() {
    for is_deleted_outside in [false, true] {
        let (folder, mut work) = opened();
        for name in ["a.material.ron", "b.material.ron"] {
            folder.write(name, "Material(version: 1)");
        }
        rename(&mut work, "Lamp", "Lantern");
        roughen(&mut work, "a.material.ron", 0.125);
        roughen(&mut work, "b.material.ron", 0.25);
        if is_deleted_outside {
            std::fs::remove_file(folder.root().join("a.material.ron")).unwrap();
        } else {
            work.actions().delete_asset(&path("a.material.ron"));
        }
        work.actions().move_asset(&path("b.material.ron"), "a").unwrap();
        roughen(&mut work, "a.material.ron", 0.375);
        settle(&mut work);
        assert_eq!(work.documents().iter().filter(|it| *it.file().path() == "a.material.ron").count(), 1);
        work.actions().go_to_step(0);
        assert_eq!(work.scene().history().done_count(), 0);
        assert_eq!(folder.read("b.material.ron"), "Material(version: 1)");
    }
}

#[test]
fn a_step_that_cannot_be_undone_is_reported_once_and_blocks_no_other() {
    let (folder, mut work) = opened();
    folder.write("a.material.ron", "Material(version: 1)");
    rename(&mut work, "Lamp", "Lantern");
    roughen(&mut work, "a.material.ron", 0.125);
    std::fs::remove_file(folder.root().join("a.material.ron")).unwrap();
    work.actions().go_to_step(0);
    assert_has(status(&work), "a.material.ron: this file was left as it is: it has been deleted");
    work.actions().go_to_step(0);
    assert!(work.scene().history().done_count() == 0 && !folder.has("a.material.ron"));
}
