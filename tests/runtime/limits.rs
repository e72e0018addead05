//! What stops a script that makes things without end.

use crate::support::{Folder, Played, assert_has};
use cuelight_runtime::base::Code;

/// Every limit is lowered to this, since the real ones take a gigabyte to reach.
const MOST: usize = 100;

fn start(script: &str) -> Played {
    let folder = Folder::with_script(script).with("idle.luau", "return {}");
    let mut played = folder.start();
    played.game.lower_limits(MOST);
    for _ in 0..60 {
        if !played.game.wants_to_end() {
            played.frames(1);
        }
    }
    played
}

/// The game must have stopped with one problem, at this line of the script.
#[track_caller]
fn assert_stopped(played: &mut Played, line: u32, what: &str) {
    assert!(played.game.wants_to_end() && played.game.had_error(), "{}", played.complaints());
    played.game.close();
    played.listen();
    assert_eq!(played.problems.len(), 1, "{}", played.complaints());
    let problem = &played.problems[0];
    assert_eq!((problem.code, &*problem.file, problem.line), (Code::LimitExceeded, "hero.luau", Some(line)));
    assert_has(&problem.message, &format!("more than {MOST} {what}"));
}

/// Runs `make` over and over inside a `pcall`. It must work `allowed` times, and no script may run after the next.
#[track_caller]
fn stops(make: &str, allowed: usize, what: &str) {
    let mut played = start(&format!(
        "local made, signal = 0, Signal.new()
        function S:onUpdate() for _ = 1, 7 do
            if pcall(function() {make} end) then made += 1 else print('caught') end
            if made >= {allowed} then print(made) end
        end end
        function S:onDestroy() print('destroyed') end"
    ));
    assert_stopped(&mut played, 4, what);
    assert_eq!(played.prints, [allowed.to_string()]);
}

#[test]
fn each_limit_stops_the_game_at_the_line_that_passes_it() {
    stops("Scene.create('One')", MOST, "entities");
    stops("self.entity:addComponent('Light')", MOST, "components");
    stops("self.entity:addComponent('idle.luau')", MOST - 1, "scripts");
    stops("task.delay(self, 99, print, self)", MOST, "tasks");
    stops("task.spawn(self, task.wait, 99)", MOST, "tasks");
    stops("Tween.to({ x = 0 }, { x = 1 }, 99)", MOST, "tweens");
    stops("signal:connect(self, print)", MOST, "connections");
}

#[test]
fn an_entity_that_is_cloned_under_itself_stops_the_game_before_the_copy_is_made() {
    let mut played = start(
        "function S:onStart() self.row = Scene.create('Row') end
        function S:onUpdate() self.row:clone({ parent = self.row }) end",
    );
    assert_eq!(played.game.world().all().count(), 1 + 64);
    assert_stopped(&mut played, 3, "entities");
}

#[test]
fn a_script_that_clones_itself_stops_the_game() {
    assert_stopped(&mut start("function S:onUpdate() self.entity:clone() end"), 2, "scripts");
}

#[test]
fn a_limit_that_is_passed_in_a_nested_call_stops_the_callers_too() {
    let mut played = start(
        "local function fill() while true do pcall(Scene.create, 'One') end end
        function S:onUpdate()
            local signal = Signal.new()
            signal:connect(self, function() task.spawn(self, fill) print('handler') end)
            signal:connect(self, function() print('next handler') end)
            signal:emit() print('caller')
        end",
    );
    assert_stopped(&mut played, 2, "entities");
    assert!(played.prints.is_empty(), "{:?}", played.prints);
}

#[test]
fn what_has_ended_does_not_count() {
    let mut played = start(
        "local signal = Signal.new()
        function S:onUpdate() for _ = 1, 20 do
            local entity = Scene.create('One')
            signal:connect(entity:addComponent('idle.luau'), print)
            entity:destroy()
            task.delay(self, 0, function() end)
            Tween.to({ x = 0 }, { x = 1 }, 0)
        end end",
    );
    assert_eq!(played.said(), "");
    assert!(!played.game.wants_to_end());
}
