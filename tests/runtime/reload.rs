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

#[test]
fn a_module_s_table_stays_one_table_that_pairs_sees() {
    let module = |items| {
        format!(
            "local M = {{ {items} }} M.__index = M
            function M.count() local n = 0 for _ in ipairs(M) do n += 1 end return n end
            function M.new() return setmetatable({{}}, M) end
            function isOwn(it) return getmetatable(it) == M end
            M.owns = function(it) return isOwn(it) end
            return M"
        )
    };
    let text = "local M = require('./m') local old = M.new()
    function S:onUpdate()
        table.insert(M, 'added')
        print(table.concat(M, ' '), M.count(), M.owns(old), getmetatable(M.new()) == M, next(M))
    end";
    let mut played = Folder::with_script(text).with("m.luau", module("'a'")).start();
    played.reload("m.luau", &module("'b', 'c'")).reload("m.luau", &module("'d'"));
    assert_eq!(played.said(), "b c added\t3\ttrue\ttrue\t1\tb, d added\t2\ttrue\ttrue\t1\td");
}

#[test]
fn a_module_s_signals_keep_their_connections() {
    let module = |added| {
        format!(
            "{added}
            local hidden = Signal.new() -- {added}
            local named = Signal.new('named') {added}
            local M = {{ nested = {{ died = Signal.new() }} }} {added}
            function M.listen(owner, handler) hidden:connect(owner, handler) named:connect(owner, handler) end
            function M.fire() hidden:emit('hidden') named:emit('named') M.nested.died:emit('died') end
            return table.freeze(M)"
        )
    };
    let text = "local M = require('./m')
    function S:onAwake() M.listen(self, print) M.nested.died:connect(self, print) end
    function S:onUpdate() M.fire() end";
    let mut played = Folder::with_script(text).with("m.luau", module("")).start();
    played.reload("m.luau", "Signal.new('named') error('broken')").complaints();
    assert_eq!(played.said(), "hidden, named, died");
    for added in ["local extra = Signal.new()", ""] {
        assert_eq!(played.reload("m.luau", &module(added)).said(), "hidden, named, died");
    }
}

#[test]
fn a_file_that_passes_on_another_s_table_leaves_that_table_alone() {
    let text =
        "local a = require('./a') require('./pick') function S:onUpdate() print(a.word, require('./pick').word) end";
    let folder =
        Folder::with_script(text).with("a.luau", "return { word = 'a' }").with("b.luau", "return { word = 'b' }");
    folder.write("pick.luau", "return require('./a')");
    let mut played = folder.start();
    assert_eq!(played.reload("pick.luau", "return require('./b')").said(), "a\tb");
}

#[test]
fn on_hot_reload_goes_to_the_scripts_that_depend_on_the_file() {
    let hero = script(
        "require('./middle') function S:onHotReload(path) print(path, self.armour) end setmetatable(S, { __index = require('./base') })",
    );
    let folder = Folder::with_script("require('./unrelated')").with("hero.luau", &hero).with("base.luau", "return {}");
    let mut played = folder.with("middle.luau", "return require('./low')").with("low.luau", "return {}").start();
    played.reload("low.luau", "return { 1 }").reload("unrelated.luau", "return {}").reload("hero.luau", &hero);
    played.reload("base.luau", "return { properties = { armour = 3 } }");
    assert_eq!(played.said(), "low.luau\tnil, hero.luau\tnil, base.luau\t3");
}
