//! The engine's side of the line debugger: the hook, the stack, variables and evaluation.

use crate::support::{DT, Folder, press, script, scripted};
use cuelight::project::templates::SAMPLES;
use cuelight_runtime::engine::debug::{Extent, LineObserver, Probe, Variable};
use cuelight_runtime::engine::{Engine, FrameInput, Game, Output, Setup};
use cuelight_runtime::replay::RecordedFrame;
use cuelight_runtime::trace::Checksum;
use std::cell::RefCell;
use std::rc::Rc;

struct Listener<F>(F);

impl<F: Fn(&Engine, Probe)> LineObserver for Listener<F> {
    fn observe(&self, engine: &Engine, probe: Probe) -> bool {
        self.0(engine, probe);
        true
    }
}

fn new_game(folder: &Folder) -> Game {
    Game::new(Setup { trace: true, checksums: true, ..Setup::new(folder.project()) }).unwrap()
}

fn debugged(folder: &Folder, listen: impl Fn(&Engine, Probe) + 'static) -> Game {
    let game = new_game(folder);
    game.debug_lines(Rc::new(Listener(listen))).unwrap();
    game.report_every_line(true);
    game
}

fn play(game: &Game, frames: usize) -> (Vec<Option<Checksum>>, Vec<Output>) {
    let input = |frame: usize| {
        let events = vec![press(["KeyW", "Space", "KeyD", "MouseLeft"][frame / 5 % 4], frame % 5 < 4)];
        (frame > 0).then(|| FrameInput { events, ..FrameInput::lasting(DT) })
    };
    let checksums = (0..=frames).map(|frame| RecordedFrame::perform(game, input(frame)).unwrap().checksum).collect();
    (checksums, game.take_output())
}

/// Plays three frames, and gives what `look` says at each probe.
fn seen(folder: &Folder, look: impl Fn(&Engine, Probe) -> Option<String> + 'static) -> Vec<String> {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let list = seen.clone();
    play(&debugged(folder, move |engine, probe| list.borrow_mut().extend(look(engine, probe))), 3);
    seen.take()
}

fn stack(engine: &Engine) -> String {
    let rows = engine.stack().into_iter().map(|row| match row.site {
        Some(site) => format!("{}@{}:{}", row.name, site.path, site.line),
        None => row.name,
    });
    rows.collect::<Vec<_>>().join(" < ")
}

fn listed(variable: &Variable) -> String {
    variable.children.iter().map(|it| format!("{}={}", it.name, it.text)).collect::<Vec<_>>().join(" ")
}

fn with_file(text: &str) -> Folder {
    Folder::with_scene(&scripted("Hero", "hero.luau")).with("hero.luau", text)
}

const NESTED: &str = "local scale = require('./scale')
local S = {}
function S:onStart()
    self.bag = { coins = 2, list = { 10, 20 } }
    local rang = Signal.new()
    rang:connect(self, function(times)
        task.spawn(self, function()
            local twice = coroutine.wrap(scale)(times)
        end)
    end)
    local times = 1
    do local times = 21
        rang:emit(times)
    end
end
return S";

fn nested() -> Folder {
    with_file(NESTED)
        .with("scale.luau", "local factor = 2\nreturn function(x)\n  local y = x * factor\n  return y\nend")
}

fn is_at(probe: &Probe, path: &str, line: u32) -> bool {
    matches!(probe, Probe::Line(at) if *at.source.path == *path && at.line == line)
}

#[test]
fn one_stack_has_functions_coroutines_tasks_handlers_and_callbacks() {
    let stacks = seen(&nested(), |engine, probe| is_at(&probe, "scale.luau", 4).then(|| stack(engine)));
    let wanted = "function@scale.luau:4 < function@hero.luau:8 < a task of Hero < function@hero.luau:7 < \
                  a handler of Hero < onStart@hero.luau:13 < Hero.onStart";
    assert_eq!(stacks, [wanted]);
}

#[test]
fn each_frame_has_its_own_variables_and_expressions() {
    let found = seen(&nested(), |engine, probe| {
        let path = ["self", "bag"].map(String::from);
        let value = |frame, text| {
            engine.evaluate(frame, text, &[], Extent::BRIEF).map_or_else(|it| it.to_string(), |it| it.text)
        };
        is_at(&probe, "scale.luau", 4).then(|| {
            [
                listed(&engine.variables(0, &[], Extent::BRIEF)),
                listed(&engine.variables(5, &[], Extent::BRIEF)),
                listed(&engine.variables(5, &path, Extent::ONE_LEVEL)),
                value(0, "y + math.abs(-factor)"),
                value(5, "self.entity.name .. times .. Time.frame"),
                value(5, "self.nothing.x"),
                value(5, "table.remove(self.bag.list)"),
                engine.interpolate("x={x} {'and'} {y.z}").text,
            ]
            .join("\n")
        })
    });
    let wanted = "x=21 y=42 factor=2
self=hero.luau on Hero times=21 rang=a signal scale=function
coins=2 list={ 10, 20 }
44
\"Hero211\"
attempt to index nil with 'x'
calling remove could change the run; read fields here, and make calls at the prompt
x=21 and <attempt to index number with 'z'>";
    assert_eq!(found, [wanted]);
}

const FAILING: &str = "local S = {}
local function divide(a) local b = a - 1
    return b.x
end
function S:onStart()
    pcall(divide, 1)
    coroutine.resume(coroutine.create(divide), 2)
    task.spawn(self, function() task.wait() divide(3) end)
    divide(4)
end
function S:onUpdate() local e = self.entity
    if Time.frame == 3 then e:nonsense() end
end
return S";

#[test]
fn an_error_that_no_script_catches_is_seen_with_its_locals() {
    let errors = seen(&with_file(FAILING), |engine, probe| {
        let Probe::Error(at, _) = probe else { return None };
        Some(format!("{} {}", at.line, listed(&engine.variables(0, &[], Extent::BRIEF))))
    });
    assert_eq!(errors, ["3 a=4 b=3", "3 a=3 b=2", "12 self=hero.luau on Hero e=Hero"]);
}

#[test]
fn lines_are_counted_and_only_armed_ones_are_shown() {
    let text = "local S = {}\nfunction S:onUpdate()\n  for i = 1, 4 do\n\n    local x = i\n  end\n  if false then\n    print(1)\n  end\n  if Time.frame > 9 then\n    print(2)\n  end\nend\nreturn S";
    let numbers = Rc::new(RefCell::new(Vec::new()));
    let list = numbers.clone();
    let folder = with_file(text);
    let game = debugged(&folder, move |_, probe| {
        if let Probe::Line(line) = probe {
            list.borrow_mut().push(line.number);
        }
    });
    game.report_every_line(false);
    game.load().unwrap();
    let source = &game.sources()[0];
    assert_eq!(source.arm(4), Some(5));
    for _ in 0..2 {
        game.step(&FrameInput::lasting(DT));
    }
    assert_eq!(numbers.take(), [2, 3, 4, 5, 2, 3, 4, 5]);
    assert_eq!([3, 4, 5, 11].map(|line| source.count(line)), [Some(2), None, Some(8), Some(0)]);
}

/// Reads all that can be read, and tries expressions that would change the run if they were let.
fn pry(engine: &Engine, _: Probe) {
    for frame in 0..engine.stack().len().min(3) {
        engine.variables(frame, &[], Extent::BRIEF);
    }
    for text in [
        "math.random()",
        "tostring({})",
        "`{self}`",
        "self.entity.transform.worldPosition",
        "self.trap.x",
        "self.entity.x",
    ] {
        _ = engine.evaluate(0, text, &[], Extent::BRIEF);
    }
}

#[test]
fn watching_and_evaluating_at_every_line_never_change_a_run() {
    let sensitive = script(
        "function S:onAwake() self.n = 0 self.trap = setmetatable({}, { __index = function() self.n += 1 end }) end
         function S:onUpdate() print(tostring({}), self.n, math.random()) end
         function S:onStart()
             local again = Signal.new()
             again:connect(self, function() again:emit() end)
             again:emit()
             local function deep(n) self.deepest = n string.gsub('a', 'a', function() deep(n + 1) end) end
             print(pcall(deep, 1), self.deepest)
         end",
    );
    let own = [with_file(&sensitive), with_file(FAILING), nested()].map(|folder| (folder, 4));
    for (folder, frames) in own.into_iter().chain(SAMPLES.iter().map(|(name, _)| (Folder::sample(name), 20))) {
        assert_eq!(play(&debugged(&folder, pry), frames), play(&new_game(&folder), frames));
    }
}
