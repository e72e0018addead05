//! A run never writes over a file that it or the project needs.

use crate::support::gltf::png;
use crate::support::{Folder, MAIN};

const OUTPUTS: [&str; 5] = ["--trace", "--record", "--stats", "--screenshot", "--save"];
const RUN: &str = "run game --headless --frames 1";

fn game() -> Folder {
    Folder::with_script("function S:onStart() Save.set('runs', Save.get('runs', 0) + 1) end")
}

#[test]
fn an_input_is_never_an_output() {
    let folder = game();
    folder.cuelight(&format!("{RUN} --record run.rec")).succeeds();
    std::fs::write(folder.beside("in.jsonl"), "// nothing\n").unwrap();
    for (input, file) in [("--replay", "run.rec"), ("--input", "in.jsonl")] {
        let before = std::fs::read(folder.beside(file)).unwrap();
        for output in ["--trace", "--stats", "--screenshot"] {
            folder.cuelight(&format!("{RUN} {input} {file} {output} {file}")).fails_with(&[file, input, output]);
            assert_eq!(std::fs::read(folder.beside(file)).unwrap(), before);
        }
    }
}

#[test]
fn only_a_recording_replaces_a_recording() {
    let folder = game();
    folder.cuelight(&format!("{RUN} --record run.rec")).succeeds();
    let before = std::fs::read(folder.beside("run.rec")).unwrap();
    for output in ["--trace", "--stats", "--screenshot", "--save"] {
        folder.cuelight(&format!("{RUN} {output} run.rec")).fails_with(&[output, "write over a recording"]);
    }
    folder.cuelight("test game --junit run.rec").fails_with(&["--junit would write over a recording"]);
    assert_eq!(std::fs::read(folder.beside("run.rec")).unwrap(), before);
}

#[test]
fn no_two_outputs_share_a_file() {
    let folder = game();
    for (index, first) in OUTPUTS.iter().enumerate() {
        for second in &OUTPUTS[index + 1..] {
            folder.cuelight(&format!("{RUN} {first} out {second} ./game/../out")).fails_with(&[first, second]);
            assert!(!folder.beside("out").exists());
        }
    }
}

#[cfg(unix)]
#[test]
fn links_are_seen_through_and_devices_may_be_shared() {
    use std::os::unix::fs::symlink;
    let folder = game();
    std::fs::write(folder.beside("old"), "kept").unwrap();
    std::fs::hard_link(folder.beside("old"), folder.beside("hard")).unwrap();
    for (target, link) in [("old", "soft"), ("new", "dangling"), (".", "here"), ("game/hero.luau", "script")] {
        symlink(target, folder.beside(link)).unwrap();
    }
    for (first, second) in [("old", "hard"), ("soft", "hard"), ("dangling", "new"), ("here/new", "absent/../new")] {
        folder.cuelight(&format!("{RUN} --trace {first} --stats {second}")).fails_with(&["--trace", "--stats"]);
    }
    assert!(folder.read_beside("old") == "kept" && !folder.beside("new").exists());
    folder.cuelight(&format!("{RUN} --trace script")).fails_with(&["`hero.luau`"]);
    folder.cuelight(&format!("{RUN} --trace /dev/null --stats /dev/null")).succeeds();
}

#[test]
fn the_projects_own_files_are_not_written_over() {
    let folder = game().with("wood.png", png(&[[9; 4]]));
    for file in ["project.ron", MAIN, "hero.luau", "wood.png"] {
        let before = std::fs::read(folder.root().join(file)).unwrap();
        folder.cuelight(&format!("test game --junit game/{file}")).fails_with(&[file, "part of the project"]);
        for output in OUTPUTS {
            if (output, file) != ("--screenshot", "wood.png") {
                folder.cuelight(&format!("{RUN} {output} game/{file}")).fails_with(&[file]);
                assert_eq!(std::fs::read(folder.root().join(file)).unwrap(), before, "{output} {file}");
            }
        }
    }
}

#[test]
fn earlier_outputs_inside_the_project_are_replaced() {
    let folder = game();
    let outputs = "--trace game/t.jsonl --record game/r.rec --stats game/s.json --screenshot game/s.png";
    for _ in 0..2 {
        folder.cuelight(&format!("{RUN} {outputs} --save game/save.ron")).succeeds();
    }
    crate::support::assert_has(&folder.read("save.ron"), "2");
}
