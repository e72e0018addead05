//! `--log`.

use crate::support::{Folder, Ran, assert_has};
use std::path::Path;

const COUNTER: &str = "function S:onUpdate()
    self.left = (self.left or 3) - 1
    print('before')
    -- A point here moves to the next line.
    local twice = self.left * 2
    if self.left < -9 then
        print('never')
    end
end";

fn run(folder: &Folder, flags: &str, points: &[&str]) -> Ran {
    let mut command =
        folder.command(Path::new(env!("CARGO_BIN_EXE_cuelight")), &format!("run game --headless {flags}"));
    Ran::of(command.args(points.iter().flat_map(|point| ["--log", point])))
}

#[test]
fn messages_come_among_the_prints_in_a_new_run_and_in_a_replay() {
    let folder = Folder::with_script(COUNTER);
    let points = ["hero.luau:5 left={self.left}", "./hero.luau:7 at 12:30 {twice} of {self.entity.name}"];
    let expected = "before\nframe 1  hero.luau:6  left=2\nframe 1  hero.luau:7  at 12:30 4 of Hero\n\
                    before\nframe 2  hero.luau:6  left=1\nframe 2  hero.luau:7  at 12:30 2 of Hero\n";
    assert_eq!(run(&folder, "--frames 2", &points).succeeds(), expected);
    run(&folder, "--frames 2 --record tape", &[]).succeeds();
    assert_eq!(run(&folder, "--replay tape", &points).succeeds(), expected);
}

#[test]
fn a_message_cannot_change_the_run() {
    let folder = Folder::with_script(COUNTER);
    run(&folder, "--frames 2 --record tape", &[]).succeeds();
    let out =
        run(&folder, "--replay tape", &["hero.luau:3 {math.random()} {self.entity:destroy()} {self.a.b}"]).succeeds();
    assert_has(&out, "could change the run");
    assert_has(&out, "attempt to index nil");
    assert_eq!(out.matches("before").count(), 2);
}

#[test]
fn a_point_that_cannot_speak_says_why() {
    let folder = Folder::with_script(COUNTER);
    run(&folder, "--frames 1", &["heor.luau:3 x"]).fails_with(&["--log", "heor.luau"]);
    run(&folder, "--frames 1", &["hero.luau:99 x"]).fails_with(&["hero.luau has 11 lines"]);
    let ran = run(&folder, "--frames 1", &["hero.luau x"]);
    assert!(ran.status == 2 && ran.err.contains("give a file, a line and a message"), "{ran:?}");
    let ran = run(&folder, "--frames 1", &["hero.luau:8 x"]);
    assert!(ran.status == 0 && ran.err.contains("hero.luau:8") && ran.err.contains("never ran"), "{ran:?}");
}
