//! A document whose file another program has changed, deleted or made unreadable.

use super::{open_workspace, path, rename, settle};
use crate::support::{Folder, MAIN, assert_has};
use cuelight::documents::{AnyDocument, DiskState};
use cuelight::workspace::Workspace;

const SCRIPT: &str = "hero.luau";

/// The main scene and the script are open.
fn opened() -> (Folder, Workspace) {
    let folder = Folder::with_script("");
    let mut work = open_workspace(&folder);
    work.documents_mut().open_script(&path(SCRIPT));
    (folder, work)
}

fn edit(work: &mut Workspace, file: &str) {
    match work.documents_mut().script_mut(file) {
        Some(script) => script.type_text("return {} -- Mine\n").unwrap(),
        None => rename(work, "Hero", "Mine"),
    }
}

/// Everything that saves, without waiting for the watcher to tell of a change.
fn save_in_every_way(work: &mut Workspace, file: &str) {
    work.save(&[path(file)]);
    work.save_current();
    work.save_all();
    work.play();
    work.session_mut().stop();
    settle(work);
}

fn document<'a>(work: &'a mut Workspace, file: &str) -> &'a mut dyn AnyDocument {
    work.documents_mut().get_mut(file).unwrap()
}

#[test]
fn a_file_in_another_encoding_is_never_written_over() {
    for (file, has_edits) in [(SCRIPT, false), (SCRIPT, true), (MAIN, false), (MAIN, true)] {
        let (folder, mut work) = opened();
        if has_edits {
            edit(&mut work, file);
        }
        let original = folder.read(file);
        let theirs = [original.as_bytes(), b"\n// caf\xe9\n"].concat();
        folder.write(file, &theirs);
        save_in_every_way(&mut work, file);
        document(&mut work, file).keep_own_version();
        assert!(!work.save(&[path(file)]));
        assert_has(&work.notices().status().unwrap().text, "is not UTF-8 text; save it again as UTF-8");
        assert_eq!(folder.read_bytes(file), theirs);
        assert!(document(&mut work, file).file().title().ends_with("(unreadable)"));

        folder.write(file, &original);
        assert!(work.save(&[path(file)]));
        assert_eq!(folder.read(file).contains("Mine"), has_edits);
    }
}

#[test]
fn a_file_that_was_renamed_comes_back_only_if_the_designer_says_so() {
    for (file, has_edits) in [(SCRIPT, false), (SCRIPT, true), (MAIN, false), (MAIN, true)] {
        let (folder, mut work) = opened();
        if has_edits {
            edit(&mut work, file);
        }
        std::fs::rename(folder.root().join(file), folder.beside("renamed")).unwrap();
        save_in_every_way(&mut work, file);
        assert!(!folder.has(file));
        assert_eq!(*document(&mut work, file).file().state(), DiskState::Deleted);

        document(&mut work, file).keep_own_version();
        assert!(work.save_all());
        assert_eq!(folder.read(file).contains("Mine"), has_edits);
    }
}

#[test]
fn a_document_without_edits_is_not_written_and_follows_its_file() {
    for file in [SCRIPT, MAIN] {
        let (folder, mut work) = opened();
        // The scene is not canonical and has no ids, so writing it would show.
        let original = folder.read(file);
        save_in_every_way(&mut work, file);
        assert_eq!(folder.read(file), original);

        let theirs = original.replace("Hero", "Theirs").replace("return S", "return S -- Theirs");
        folder.write(file, &theirs);
        save_in_every_way(&mut work, file);
        assert_eq!(folder.read(file), theirs);
        assert_has(&document(&mut work, file).recovery_text()(), "Theirs");
    }
}

#[test]
fn keeping_my_version_covers_only_the_change_that_was_asked_about() {
    let (folder, mut work) = opened();
    edit(&mut work, SCRIPT);
    folder.write(SCRIPT, "-- first");
    assert!(!work.save_all());
    folder.write(SCRIPT, "-- second");
    document(&mut work, SCRIPT).keep_own_version();
    assert!(!work.save_all() && work.documents().first_conflict().is_some());
    assert_eq!(folder.read(SCRIPT), "-- second");
}

#[test]
fn a_save_keeps_the_line_ends_and_the_byte_order_mark() {
    let folder = Folder::with_script("");
    folder.write(MAIN, format!("\u{feff}{}", folder.read(MAIN).replace('\n', "\r\n")));
    let mut work = open_workspace(&folder);
    edit(&mut work, MAIN);
    assert!(work.save_all());
    assert_eq!(folder.read(MAIN), format!("\u{feff}{}", work.scene().text().replace('\n', "\r\n")));
}
