//! What every kind of document shares: undoing, saving, reloading and recovering.

use super::{open_scene, open_workspace, path, settle};
use crate::support::{Folder, MAIN, assert_has};
use cuelight::base::{FieldEdit, Home};
use cuelight::documents::script::ScriptDocument;
use cuelight::documents::{
    Action, AnyDocument, Content, Direction, DiskFile, Document, Gesture, Recovery, SaveError, Saving,
};
use cuelight::project::Catalog;
use cuelight::workspace::Workspace;
use cuelight_runtime::assets::Material;
use cuelight_runtime::base::{Code, Problem, ProjectPath, Result};
use cuelight_runtime::files::Settings;
use cuelight_runtime::schema::Value;

/// A kind of document that the editor does not have, with only what a kind must implement.
struct Counter(i64);

impl Content for Counter {
    /// An amount to add.
    type Change = i64;

    const SAVING: Saving = Saving::OnRequest { noun: "counter" };

    fn apply(&mut self, amount: i64) -> Result<i64> {
        self.0 += amount;
        Ok(-amount)
    }

    fn merge(earlier: &mut i64, later: i64) {
        *earlier += later;
    }

    fn parse(&self, path: &ProjectPath, text: String) -> Result<i64, Problem> {
        let number: i64 = text.parse().map_err(|error| Problem::error(Code::Syntax, path, error))?;
        Ok(number - self.0)
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }
}

fn open_counter(folder: &Folder) -> Document<Counter> {
    Document::load(Counter(0), DiskFile::new(&folder.project().files, path("count.txt"), None))
}

#[test]
fn a_new_kind_of_document_undoes_saves_and_reloads() {
    let folder = Folder::with_scene("").with("count.txt", "5");
    let mut counter = open_counter(&folder);
    counter.commit("Add", 2).unwrap();
    assert!(counter.0 == 7 && counter.is_modified());
    counter.take_step(Direction::Undo).unwrap();
    assert!(counter.0 == 5 && !counter.is_modified());
    counter.take_step(Direction::Redo).unwrap();
    counter.save().unwrap();
    assert!(folder.read("count.txt") == "7" && !counter.is_modified());

    folder.write("count.txt", "20");
    counter.notice_change().unwrap();
    assert!(counter.0 == 20 && !counter.is_modified());
    counter.commit("Add", 1).unwrap();
    folder.write("count.txt", "30");
    assert!(matches!(counter.save(), Err(SaveError::Refused(_))) && counter.file().has_conflict());
    counter.keep_own_version();
    counter.save().unwrap();
    assert_eq!(folder.read("count.txt"), "21");
}

#[test]
fn a_new_kind_of_document_is_recovered_even_over_an_unreadable_file() {
    let folder = Folder::with_scene("").with("count.txt", "5");
    let files = &folder.project().files;
    let mut counter = open_counter(&folder);
    counter.commit("Add", 2).unwrap();
    let home = Home(folder.beside("home"));
    let (mut recovery, _) = Recovery::open(&home, files);
    recovery.update([&counter as &dyn AnyDocument].into_iter());
    drop(recovery);

    folder.write("count.txt", "five");
    let mut reopened = open_counter(&folder);
    assert!(reopened.commit("Add", 1).is_err() && reopened.save().is_err());
    reopened.recover(Recovery::open(&home, files).1.remove(0).text).unwrap();
    assert!(reopened.0 == 7 && reopened.is_modified() && folder.read("count.txt") == "five");
}

#[test]
fn steps_merge_by_their_gesture_and_never_by_their_label() {
    let folder = Folder::with_scene(r#"(id: "e")"#);
    let mut scene = open_scene(&folder, MAIN);
    let mut steps_after = |action: Action, name: &str| {
        let edit = FieldEdit::new(&"e".into(), None, "name", Value::Text(name.into()));
        scene.set_fields(action, &[edit], &Catalog::default()).unwrap();
        scene.history().done_count()
    };
    assert_eq!(steps_after(Action::new("Set"), "a"), 1);
    assert_eq!(steps_after(Action::new("Set"), "b"), 2);
    assert_eq!(steps_after(Action::in_gesture("Set", Gesture::Gizmo), "c"), 3);
    assert_eq!(steps_after(Action::in_gesture("Other", Gesture::Gizmo), "d"), 3);
    assert_eq!(steps_after(Action::in_gesture("Other", Gesture::UiElement), "e"), 4);
    assert_eq!(steps_after(Action::continuing("Third"), "f"), 4);
}

#[test]
fn a_script_undoes_its_typing_and_keeps_its_line_ends() {
    let folder = Folder::with_scene("").with("a.luau", "-- é\r\nreturn {}\r\n");
    let mut script = ScriptDocument::open(&folder.project().files, path("a.luau"));
    script.type_text("-- è\nreturn {}\n").unwrap();
    script.end_gesture();
    script.type_text("-- è\nreturn {1}\n").unwrap();
    script.take_step(Direction::Undo).unwrap();
    assert_eq!((script.text(), script.end_of_change()), ("-- è\nreturn {}\n", "-- è\nreturn {".len()));
    script.save().unwrap();
    assert_eq!(folder.read("a.luau"), "-- è\r\nreturn {}\r\n");
    script.take_step(Direction::Undo).unwrap();
    assert!(script.text() == "-- é\nreturn {}\n" && script.is_modified());
    script.type_text("-- è\nreturn {}\n").unwrap();
    assert!(!script.is_modified());
}

fn rename_game(work: &mut Workspace, name: &str) {
    let settings = Settings { name: name.into(), ..work.project().settings.clone() };
    work.actions().change_settings(settings);
}

#[test]
fn settings_are_written_when_a_drag_ends_and_not_if_it_is_cancelled() {
    let folder = Folder::with_scene("");
    let original = folder.read("project.ron");
    let mut work = open_workspace(&folder);
    rename_game(&mut work, "Cancelled");
    assert!(work.cancel_drag() && work.project().text() == original);
    for name in ["One", "Two"] {
        rename_game(&mut work, name);
        work.tick(true);
        assert!(work.project().settings.name == name && folder.read("project.ron") == original);
    }
    settle(&mut work);
    assert_has(&folder.read("project.ron"), "Two");
    work.actions().undo();
    assert!(folder.read("project.ron") == original && work.next_step(Direction::Undo).is_none());
}

#[test]
fn scenes_settings_materials_and_moves_undo_in_the_order_in_which_they_were_made() {
    let folder = Folder::with_scene(r#"(id: "e", components: [Mesh(material: "a.material.ron")])"#)
        .with("a.material.ron", "Material(version: 1)");
    let mut work = open_workspace(&folder);
    let state = |work: &Workspace| {
        let files = &work.project().files;
        (work.scene().text(), files.read_reloadable(files.list()))
    };
    let roughen = |work: &mut Workspace, file: &str, roughness| {
        work.actions().change_material(&path(file), &Material { roughness, ..Material::default() });
    };
    let steps: [&dyn Fn(&mut Workspace); 5] = [
        &|work| roughen(work, "a.material.ron", 0.125),
        &|work| work.set_fields("Rename", vec![FieldEdit::new(&"e".into(), None, "name", Value::Text("E".into()))]),
        &|work| rename_game(work, "Game"),
        &|work| work.actions().move_asset(&path("a.material.ron"), "looks/b").unwrap(),
        &|work| roughen(work, "looks/b.material.ron", 0.25),
    ];
    let mut states = vec![state(&work)];
    for step in steps {
        step(&mut work);
        settle(&mut work);
        assert_ne!(states.last(), Some(&state(&work)));
        states.push(state(&work));
    }
    for expected in states.iter().rev().skip(1) {
        work.actions().undo();
        assert_eq!(state(&work), *expected);
    }
    for expected in &states[1..] {
        work.actions().redo();
        assert_eq!(state(&work), *expected);
    }
    assert!(work.notices().console().lines().is_empty());
}
