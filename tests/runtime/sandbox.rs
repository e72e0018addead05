//! The limits on time and memory hold for Luau's library and its collector too.

use crate::support::{Folder, assert_has, luau, script, scripted};
use cuelight_runtime::base::Code;

#[test]
fn library_calls_that_would_take_hours_end_at_once() {
    luau(
        r#"
        local sparse = table.move({ [5] = "a", [2e9] = "b" }, 2, 2 ^ 31 - 9, 3)
        same(sparse, { [6] = "a", [2e9 + 1] = "b" })
        local needle = string.rep("a", 1e7) .. "b"
        local text = string.rep("a", 2e7)
        same({ string.find(text, needle), text:find(needle, 1, true), #text:split(needle) }, { nil, nil, 1 })
        same({ string.find(text .. "b", needle) }, { 1e7 + 1, 2e7 + 1 })
        for _, search in { string.find, string.match, string.gmatch, string.gsub } do
            fails("test.luau:9: a [set]", function() search(text, `[{string.rep("b", 1e6)}a]*c`, "") end)
        end
    "#,
    );
}

#[test]
fn a_library_call_that_cannot_end_soon_is_stopped_at_its_line() {
    for call in [
        "string.find(text, 'a*a*b')",
        "local list = table.create(1e5, text .. 'b') list[5e4] = text .. 'a' \
         for i = 1, 1e5, 2 do list[i] = list[5e4] end table.sort(list)",
    ] {
        let hero = format!("function S:onStart() local text = string.rep('a', 2e7)\n{call}\nend");
        let said = Folder::with_script(&hero).start().frames(1).complaints();
        assert_has(&said, "hero.luau:3: Hero.onStart ran for over a second");
    }
}

#[test]
fn an_error_that_only_reads_like_running_out_of_memory_ends_one_call() {
    for raise in [
        "error('not enough memory')",
        "error('not enough memory', 0)",
        "assert(false, 'not enough memory')",
        "task.spawn(self, error, 'not enough memory')",
    ] {
        let folder = Folder::with_scene(&(scripted("Bad", "bad.luau") + &scripted("Good", "good.luau")))
            .with("bad.luau", script(&format!("function S:onStart() {raise} end")))
            .with("good.luau", script("function S:onUpdate() print(Time.frame) end"));
        let mut played = folder.start();
        played.frames(2);
        assert_eq!(Vec::from_iter(played.problems.iter().map(|it| it.code)), [Code::ScriptError], "{raise}");
        assert!(played.prints == ["1", "2"] && !played.game.wants_to_end(), "{raise}");
    }
}

#[test]
fn garbage_does_not_count_towards_the_limit() {
    let hero = "local kept = {}
        function S:onUpdate()
            if Time.frame <= 10 then table.insert(kept, buffer.create(30e6)) end
            self.scratch = nil
            self.scratch = buffer.create(if Time.frame % 10 == 0 then 100e6 else 20e6)
        end";
    let mut played = Folder::with_script(hero).start();
    assert!(played.frames(40).said().is_empty() && !played.game.wants_to_end());
}

/// The line and the frame at which a game stops for want of memory.
fn runs_out(update: &str) -> (Option<u32>, u32) {
    let hero = format!(
        "local kept = {{}} local function leak(size) table.insert(kept, buffer.create(size)) end\n\
         function S:onUpdate() {update} end"
    );
    let mut played = Folder::with_script(&hero).start();
    assert!((0..200).any(|_| played.frames(1).game.wants_to_end()), "{update}");
    let [problem] = &played.problems[..] else { panic!("{:?}", played.problems) };
    assert!(problem.code == Code::OutOfMemory && problem.message.contains("Hero"), "{problem}");
    (problem.line, played.game.clock().frame)
}

#[test]
fn a_leak_stops_the_game_in_the_same_frame_whatever_garbage_lies_beside_it() {
    assert_eq!(runs_out("leak(2 ^ 26)"), (Some(2), 9));
    assert_eq!(runs_out("buffer.create(3e7) leak(2 ^ 26)"), (Some(2), 9));
    assert_eq!(runs_out("if Time.frame == 1 then leak(500 * 2 ^ 20) end leak(2 ^ 19)"), (Some(2), 60));
}

#[test]
fn a_leak_cannot_hide_in_a_protected_call_a_coroutine_or_a_task() {
    for update in ["pcall(leak, 2 ^ 28)", "coroutine.wrap(leak)(2 ^ 28)", "task.spawn(self, leak, 2 ^ 28)"] {
        assert_eq!(runs_out(update).1, 3, "{update}");
    }
}

#[test]
fn one_request_for_more_than_the_limit_is_refused_and_can_be_caught() {
    luau("fails('not enough memory', function() return buffer.create(1e9) end)");
    assert_eq!(runs_out("leak(1e9)").1, 1);
}
