//! `cuelight merge`, by itself and as git's merge driver.

use crate::support::{Folder, MAIN, Ran, assert_has, scene};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_cuelight");

fn git(folder: &Folder, arguments: &[&str]) -> Ran {
    let mut command = Command::new("git");
    command.current_dir(folder.root()).env("GIT_CONFIG_GLOBAL", folder.beside("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    // A hook that runs the tests would otherwise have these commands change its own repository.
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    Ran::of(command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments))
}

/// A new project, with a branch `other` and the current one, each with its own change.
fn with_branches(change: impl Fn(&Folder, &str)) -> Folder {
    let folder = Folder::empty();
    folder.cuelight("new game").succeeds();
    git(&folder, &["init", "-b", "main"]).succeeds();
    git(&folder, &["add", "."]).succeeds();
    git(&folder, &["commit", "-m", "Begin"]).succeeds();
    git(&folder, &["branch", "other"]).succeeds();
    for branch in ["other", "main"] {
        git(&folder, &["checkout", branch]).succeeds();
        change(&folder, branch);
        folder.cuelight("fmt game").succeeds();
        git(&folder, &["commit", "-am", "Change"]).succeeds();
    }
    folder
}

/// Runs the line that a new project's `.gitattributes` gives.
fn turn_driver_on(folder: &Folder) {
    let attributes = folder.read(".gitattributes");
    let (_, line) = attributes.split_once("git config ").unwrap();
    let (key, driver) = line.lines().next().unwrap().split_once(' ').unwrap();
    git(folder, &["config", key, &driver.trim_matches('"').replace("cuelight", &format!("'{PROGRAM}'"))]).succeeds();
}

fn append_entity(folder: &Folder, name: &str) {
    let text = folder.read(MAIN);
    let end = text.rfind("    ],").unwrap();
    folder.write(
        MAIN,
        format!("{}(name: \"{name}\", components: [Mesh(), Collider()]),\n{}", &text[..end], &text[end..]),
    );
}

#[test]
fn two_people_who_each_add_an_entity_merge_and_check_says_how() {
    let folder = with_branches(append_entity);
    assert_eq!(git(&folder, &["merge", "other"]).status, 1);
    let advice = folder.cuelight("check game").fails_with(&["would lose", "git config merge.cuelight.driver"]);
    assert_has(&advice.err, r#"git checkout --merge -- "scenes/main.ron""#);
    turn_driver_on(&folder);
    git(&folder, &["checkout", "--merge", "--", MAIN]).succeeds();
    let mended = folder.read(MAIN);

    git(&folder, &["reset", "--hard"]).succeeds();
    git(&folder, &["merge", "other", "-m", "Merge"]).succeeds();
    assert_eq!(folder.read(MAIN), mended);
    assert!(mended.find("\"main\"").unwrap() < mended.find("\"other\"").unwrap());
    assert_eq!(folder.cuelight("check game").succeeds() + &folder.cuelight("fmt game").succeeds(), "");
}

#[test]
fn a_real_conflict_stops_git_and_is_named_by_the_driver_and_by_check() {
    let folder = with_branches(|folder, branch| folder.replace(MAIN, "\"Cube\"", &format!("\"{branch} cube\"")));
    turn_driver_on(&folder);
    let sentence = r#"`main cube`: `name` is "main cube" in ours, and "other cube" in theirs"#;
    git(&folder, &["merge", "other"]).fails_with(&["scenes/main.ron:", sentence]);
    folder.cuelight("check game").fails_with(&["both branches have changed `main cube, name`"]);
    assert_has(&folder.read(MAIN), "name: \"other cube\",");
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept_and_an_empty_base_is_an_empty_scene() {
    let folder = Folder::with_scene("").with("base", "").with("theirs", scene(r#"(id: "b")"#));
    folder.write("ours", format!("\u{feff}{}\n", scene(r#"(id: "a")"#)).replace('\n', "\r\n"));
    folder.cuelight("merge game/base game/ours game/theirs").succeeds();
    let merged = String::from_utf8(folder.read_bytes("ours")).unwrap();
    assert!(merged.starts_with('\u{feff}') && merged.matches('\n').count() == merged.matches("\r\n").count());
    assert!(merged.contains("\"a\"") && merged.contains("\"b\""));
    folder.cuelight("merge game/gone game/ours game/theirs").fails_with(&["game/gone", "cannot be read"]);
}

#[test]
fn other_files_and_broken_scenes_are_merged_by_lines() {
    let text = |name: &str, first: u8, last: u8| {
        format!("{name}(\n    a: {first},\n    b: 0,\n    c: 0,\n    d: {last},\n)\n")
    };
    for name in ["Material", "Scene"] {
        let folder = Folder::with_scene("").with("base", text(name, 0, 0));
        let folder =
            folder.with("ours", text(name, 1, 0)).with("theirs", text(name, 0, 2)).with("rival", text(name, 3, 0));
        let ran = folder.cuelight("merge game/base game/ours game/theirs");
        assert_eq!((ran.status, ran.err.contains("merged by lines")), (0, name == "Scene"));
        assert_eq!(folder.read("ours"), text(name, 1, 2));
        folder.cuelight("merge game/base game/ours game/rival --name it.ron").fails_with(&["it.ron: both branches"]);
        assert!(folder.read("ours").contains("a: 1") && folder.read("ours").contains("a: 3"));
    }
}
