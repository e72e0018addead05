//! What is left after the editor is killed: recovery copies, and moves that were under way.

use super::{kill, open_workspace, path, rename};
use crate::support::gltf::{Gltf, png};
use crate::support::{Folder, MAIN, assert_has, scene};
use cuelight::base::disk::stable_hash;
use cuelight::documents::SinceCopy;
use cuelight::project::relocation::{JOURNAL, Relocation, moves_of};
use cuelight::workspace::Workspace;
use cuelight_runtime::check::check;

fn edited(folder: &Folder, name: &str) -> Workspace {
    let mut work = open_workspace(folder);
    rename(&mut work, "Hero", name);
    work.documents_mut().write_recovery_now().recv().unwrap();
    work
}

#[test]
fn a_second_editor_leaves_the_copies_of_one_that_runs_alone() {
    let folder = Folder::with_script("");
    let first = edited(&folder, "First");
    let mut second = edited(&folder, "Second");
    assert!(second.documents().recoverable().is_empty());
    second.documents_mut().discard_recoverable();
    second.documents_mut().give_up_changes();
    drop(second);
    kill(first);

    let mut third = open_workspace(&folder);
    assert!(open_workspace(&folder).documents().recoverable().is_empty(), "only one editor offers a copy");
    assert_eq!(third.documents().recoverable()[0].file_since, SinceCopy::Unchanged);
    third.recover();
    assert_has(&third.scene().text(), "First");
    assert!(third.save_all());
    drop(third);
    assert_eq!(std::fs::read_dir(folder.beside("home/recovery")).unwrap().count(), 0);
}

#[test]
fn the_copies_of_two_killed_editors_are_both_offered_and_outlast_another_kill() {
    let folder = Folder::with_script("");
    drop([edited(&folder, "First"), edited(&folder, "Second")]);
    kill(open_workspace(&folder));
    let mut offered = Vec::new();
    for has_older in [true, false] {
        let mut work = open_workspace(&folder);
        let [copy] = work.documents().recoverable() else { panic!("one copy of a document is offered at a time") };
        assert_eq!(copy.has_older, has_older);
        offered.push(copy.text.contains("First"));
        work.documents_mut().discard_recoverable();
    }
    assert_ne!(offered[0], offered[1]);
}

#[test]
fn a_copy_tells_what_has_become_of_its_file() {
    let theirs = scene(r#"(name: "Theirs")"#);
    for (bytes, expected) in [
        (Some(theirs.as_bytes()), SinceCopy::Changed),
        (Some(&b"\xe9"[..]), SinceCopy::Unreadable),
        (None, SinceCopy::Deleted),
    ] {
        let folder = Folder::with_script("");
        kill(edited(&folder, "Mine"));
        match bytes {
            Some(bytes) => folder.write(MAIN, bytes),
            None => std::fs::remove_file(folder.root().join(MAIN)).unwrap(),
        }
        let mut work = open_workspace(&folder);
        assert_eq!(work.documents().recoverable()[0].file_since, expected);
        work.recover();
        assert_has(&work.scene().text(), "Mine");
        assert_eq!(std::fs::read(folder.root().join(MAIN)).ok().as_deref(), bytes);
    }
}

#[test]
fn copies_of_each_version_are_offered_and_newer_ones_are_left() {
    let second = include_str!("../data/editor/recovery-copy-2.txt");
    let first = second.split_once('\n').unwrap().1;
    for (copy, is_offered) in [(first, true), (second, true), (&second.replace(":2,", ":99,"), false)] {
        let folder = Folder::with_scene("").with("a.luau", "return {}\n");
        let key = stable_hash(folder.root().canonicalize().unwrap().as_os_str().as_encoded_bytes());
        let location = format!("../home/recovery/{key:016x}/a.luau");
        folder.write(&location, copy);
        let mut work = open_workspace(&folder);
        let offered: Vec<_> = work.documents().recoverable().iter().map(|it| (&*it.text, it.file_since)).collect();
        assert_eq!(offered, Vec::from_iter(is_offered.then_some((first, SinceCopy::Unchanged))));
        work.documents_mut().discard_recoverable();
        assert_eq!(folder.has(&location), !is_offered);
    }
}

fn with_props() -> Folder {
    let prop = r#"(name: "Hero", components: [Model(source: "art/tile.glb")])"#;
    Folder::with_scene(prop)
        .with("scenes/other.ron", scene(prop))
        .with("art/tile.glb", Gltf::tile().with_picture("../maps/wood.png").glb())
        .with("maps/wood.png", png(&[[200; 4]]))
}

fn begin_move(folder: &Folder) -> Relocation {
    let files = &folder.project().files;
    let moves = moves_of(files.list(), &path("art"), &path("kit/props"));
    Relocation::begin(files, &path("art"), &path("kit/props"), &moves).unwrap()
}

#[test]
fn a_move_that_is_killed_after_any_step_is_finished_with_its_recovery_copies() {
    // Two scenes and the model are rewritten before the rename.
    for steps in 0..=3 {
        let folder = with_props();
        kill(edited(&folder, "Mine"));
        let mut relocation = begin_move(&folder);
        for _ in 0..steps {
            assert!(relocation.step().unwrap());
        }
        drop(relocation);
        let mut work = open_workspace(&folder);
        assert_has(&work.notices().status().unwrap().text, "Finished moving art to kit/props");
        work.recover();
        assert!(work.save_all() && folder.has("kit/props/tile.glb") && !folder.has(JOURNAL));
        assert_eq!(check(&folder.project()), [], "after {steps} steps");
    }
}

#[test]
fn a_move_that_another_editor_is_still_making_is_left_to_it() {
    let folder = with_props();
    let relocation = begin_move(&folder);
    drop(open_workspace(&folder));
    assert!(folder.has("art/tile.glb"));
    relocation.finish().unwrap();
    assert_eq!(check(&folder.project()), []);
}

#[test]
fn the_command_line_finishes_a_journal_of_version_1_and_refuses_a_newer_one() {
    let journal = include_str!("../data/editor/move-journal-1.json");
    let folder = with_props().with(JOURNAL, journal.replace(":1,", ":99,"));
    folder.cuelight("check game").fails_with(&[JOURNAL, "update Cuelight"]);
    folder.write(JOURNAL, journal);
    folder.cuelight("check game").succeeds();
    assert_has(&folder.read(MAIN), "kit/props/tile.glb");
}

#[test]
fn a_move_is_refused_if_a_file_that_names_it_is_read_only_or_unreadable() {
    let folder = with_props();
    let mut work = open_workspace(&folder);
    let main = folder.read(MAIN);
    let mut refusal = || work.actions().move_asset(&path("art"), "kit").unwrap_err().to_string();
    folder.write("old.ron", [main.as_bytes(), b"// caf\xe9"].concat());
    assert_has(&refusal(), "`old.ron` names it, and is not UTF-8 text");
    folder.write("old.ron", &main);
    folder.make_read_only("scenes/other.ron");
    assert_has(&refusal(), "`scenes/other.ron` has to change with it, and is read-only");
    assert!(folder.read(MAIN) == main && folder.has("art/tile.glb") && !folder.has(JOURNAL));
}
