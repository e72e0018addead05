//! Hot reload.

use crate::support::{Folder, assert_has, script};

#[test]
fn new_code_keeps_fields_and_other_modules_state() {
    let version = |word| {
        script(&format!(
            "local tally = require('./tally') function S:onUpdate() self.n = (self.n or 0) + 1 tally.n += 10 print('{word}', self.n, tally.n) end"
        ))
    };
    let folder = Folder::with_script("").with("hero.luau", version("old")).with("tally.luau", "return { n = 0 }");
    assert_eq!(folder.start().frames(1).reload("hero.luau", &version("new")).said(), "old\t1\t10, new\t2\t20");
}

#[test]
fn text_that_does_not_compile_leaves_the_old_code_running() {
    let mut played = Folder::with_script("function S:onUpdate() print('old') end").start();
    assert_has(
        &played.reload("hero.luau", &script("\nfunction S:onUpdate( end")).complaints(),
        "hero.luau:3: this script does not compile",
    );
    assert_eq!(played.reload("hero.luau", &script("function S:onUpdate() print('new') end")).said(), "old, new");
}

#[test]
fn callbacks_and_properties_come_and_go() {
    let mut played = Folder::with_script("function S:onUpdate() print('update') end").start();
    played
        .frames(1)
        .reload("hero.luau", &script("S.properties = { speed = 4 } function S:onLateUpdate() print(self.speed) end"));
    assert_eq!(played.said(), "update, 4");
}

#[test]
fn a_module_s_new_functions_reach_those_who_hold_it() {
    let folder = Folder::with_script("local lib = require('./lib') function S:onUpdate() print(lib.word()) end");
    let mut played = folder.with("lib.luau", "return { word = function() return 'a' end }").start();
    assert_eq!(played.frames(1).reload("lib.luau", "return { word = function() return 'b' end }").said(), "a, b");
}

#[test]
fn mending_a_broken_or_stopped_script_brings_it_to_life() {
    let mut played = Folder::with_script("function (").start();
    assert_has(&played.complaints(), "does not compile");
    played.reload(
        "hero.luau",
        &script("function S:onAwake() print('awake') end function S:onUpdate() while true do end end"),
    );
    assert_has(&played.complaints(), "endless loop");
    assert_eq!(played.reload("hero.luau", &script("function S:onUpdate() print('again') end")).said(), "awake, again");
}
