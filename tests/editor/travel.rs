//! Debugging along a run: breakpoints on lines, steps forwards and back, values, log points and counts.

use super::{open_workspace, settle};
use crate::support::{Folder, script, scripted};
use cuelight::play::debugger::moved_line;
use cuelight::play::log::{FrameReader, SpanKind};
use cuelight::play::travel::{Move, Query, Root, Spot, TRAIL_LINES};
use cuelight::play::{BreakCondition, Breakpoint, DebugSettings, LineBreakpoint, PlayState, Run, StepSize};
use cuelight::workspace::Workspace;
use cuelight_runtime::Callback;
use cuelight_runtime::engine::why::{Question, Subject};

pub const GUN: &str = "local half = require('./half')
local S = {}
function S:onStart()
    self.ammo = 100
    self.fired = Signal.new()
    self.fired:connect(self, function(left)
        self.last = left
    end)
    task.spawn(self, function()
        task.wait(0.05)
        self.isWarm = true
    end)
end
function S:onUpdate()
    local left = self.ammo - 1
    self.ammo = left
    self.spare = half(left)
    self.fired:emit(left)
    if Time.frame == 6 then
        print('jam')
        self.magazine.size = left
    end
end
function S:reload() self.ammo = 0 return 7 end
return S
";

pub fn guns() -> Folder {
    Folder::with_scene(&[scripted("Left", "gun.luau"), scripted("Right", "gun.luau")].concat())
        .with("gun.luau", GUN)
        .with("half.luau", "return function(x)\n    local y = x / 2\n    return y\nend\n")
}

struct Debugging(Workspace);

impl Debugging {
    /// Opens a recording of some frames, with these settings.
    fn recorded(folder: &Folder, frames: u32, set: impl FnOnce(&mut DebugSettings)) -> Self {
        folder.cuelight(&format!("run game --headless --frames {frames} --record tape.cuerec"));
        let mut work = open_workspace(folder);
        set(work.session_mut().debug_settings_mut());
        work.open_recording(&folder.beside("tape.cuerec"));
        settle(&mut work);
        Self(work)
    }

    fn run(&mut self) -> &mut Run {
        settle(&mut self.0);
        self.0.session_mut().run_mut().unwrap()
    }

    fn set(&mut self, change: impl FnOnce(&mut DebugSettings)) {
        change(self.0.session_mut().debug_settings_mut());
        settle(&mut self.0);
    }

    /// The frame, and the entity and the line or else the reason.
    fn place(&mut self) -> String {
        let run = self.run();
        let frame = run.shown_frame();
        match run.debug_stop() {
            Some(stop) if let Some(site) = stop.site() => {
                let world = run.shown_world().unwrap().world();
                let entity = stop.stack[0].entity.as_ref().and_then(|id| world.by_id(id));
                let name = entity.map_or("", |key| &world[key].name);
                format!("{frame} {name} {}:{}", site.path.trim_end_matches(".luau"), site.line)
            }
            Some(stop) => format!("{frame} {}", stop.reason),
            None => format!("{frame} end"),
        }
    }

    fn go(&mut self, how: Move) -> String {
        self.0.travel(how);
        self.place()
    }

    fn ask(&mut self, root: Root) -> String {
        let query = Query::new(self.run().chosen_frame(), root);
        self.run().session_mut().ask(query.clone());
        self.run().session().answer(&query).unwrap().map_or_else(ToString::to_string, |value| value.text.clone())
    }

    fn value(&mut self, expression: &str) -> String {
        self.ask(Root::Expression(expression.into()))
    }

    fn spot(&mut self) -> Spot {
        self.run().debug_stop().unwrap().spot()
    }
}

fn at(line: u32) -> LineBreakpoint {
    LineBreakpoint::new("gun.luau", line, GUN.into())
}

#[test]
fn steps_go_into_over_and_out_of_modules_handlers_and_tasks() {
    use Move::*;
    let folder = guns();
    let mut it = Debugging::recorded(&folder, 9, |settings| settings.set_line(at(17)));
    assert_eq!(it.place(), "1 Left gun:17");
    it.set(|settings| settings.lines.clear());
    for (how, place) in [
        (Into, "1 Left half:2"),
        (Over, "1 Left half:3"),
        (Over, "1 Left gun:18"),
        (Into, "1 Left gun:7"),
        (Out, "1 Left gun:19"),
        (Over, "1 Right gun:15"),
        (Over, "1 Right gun:16"),
        (Over, "1 Right gun:17"),
        (Over, "1 Right gun:18"),
        (BackLine, "1 Right half:3"),
        (Out, "1 Right gun:18"),
        (BackCallback, "1 before Right.onUpdate"),
        (BackCallback, "1 before Left.onUpdate"),
        (BackLine, "1 Right gun:10"),
        // The task waits for three frames.
        (Over, "4 Right gun:11"),
        (Step(StepSize::Callback), "5 before Left.onUpdate"),
        (BackCallback, "4 before Right.onUpdate"),
        (Step(StepSize::Frame), "4 end"),
        (Step(StepSize::Frame), "5 end"),
        (BackLine, "5 Right gun:19"),
        (Continue, "9 end"),
    ] {
        assert_eq!(it.go(how), place, "{how:?}");
    }
    assert_eq!((it.run().frame(), it.run().state(), it.run().session().drift()), (9, PlayState::Paused, None));
}

#[test]
fn every_kind_of_breakpoint_stops_a_recording_both_ways() {
    let folder = guns();
    let mut it = Debugging::recorded(&folder, 9, |_| {});
    let [left, right] = ["Left", "Right"].map(|name| super::id_of(&it.0, name));
    let breakpoint = |condition| Breakpoint { condition, label: "it".into(), enabled: true };
    it.set(|settings| {
        settings.breaks_on_error = true;
        settings.set_line(LineBreakpoint { condition: "left == 97".into(), entity: Some(right), ..at(16) });
        settings.set_line(LineBreakpoint { hits: "15".into(), ..at(15) });
        let start = BreakCondition::Call { callback: Some(Callback::Start), entity: Some(left) };
        settings.breakpoints.push(breakpoint(start));
    });
    let stops = ["1 before Left.onStart", "3 Right gun:16", "6 Left gun:21", "6 Right gun:21", "8 Left gun:15"];
    for place in stops.iter().rev().chain(&stops[..1]) {
        assert_eq!(it.go(Move::ContinueBack), *place);
    }
    for place in stops[1..].iter().chain(&["9 end"]) {
        assert_eq!(it.go(Move::Continue), *place);
        if place.contains("gun:21") {
            assert_eq!(it.value("left"), "94");
            assert!(
                it.run().debug_stop().unwrap().error.as_ref().unwrap().contains("attempt to index nil with 'size'")
            );
        }
    }
    assert_eq!(it.run().tape().whole_recording().frames.len(), 10);
}

#[test]
fn going_back_line_by_line_meets_what_going_forwards_did() {
    let folder = guns();
    let mut it = Debugging::recorded(&folder, 40, |_| {});
    it.run().scrub_to(0);
    let look = |it: &mut Debugging| {
        it.run();
        let left = super::id_of(&it.0, "Left");
        let shown = it.0.mirror().unwrap().value_of(&left, Some(0), "ammo");
        let query = Query::new(0, Root::Variables);
        (it.spot(), it.place(), shown, it.run().session().answer(&query).unwrap().unwrap().clone())
    };
    let mut forwards = Vec::new();
    for _ in 0..TRAIL_LINES * 2 {
        it.go(Move::Into);
        forwards.push(look(&mut it));
    }
    // This leaves the trail, so that going back has to read others.
    it.run().scrub_to(39);
    it.go(Move::Into);
    let (last, ..) = forwards.last().unwrap();
    it.run().travel_to(cuelight::play::travel::Target::Spot(*last));
    for seen in forwards.iter().rev() {
        assert_eq!(look(&mut it), *seen);
        it.go(Move::BackLine);
    }
}

#[test]
fn values_are_read_at_any_stop_and_the_prompt_changes_nothing() {
    let folder = guns();
    let mut it =
        Debugging::recorded(&folder, 9, |settings| settings.set_line(LineBreakpoint { hits: "5".into(), ..at(17) }));
    assert_eq!([it.value("self.ammo"), it.value("left * 2"), it.value("self.entity.name")], ["97", "194", "\"Left\""]);
    assert!(it.value("self:reload()").starts_with("calling reload could change the run"));
    assert_eq!(it.ask(Root::Prompt("self:reload() + half(4)".into())), "9");
    assert!(it.ask(Root::Prompt("self.ammo = 5".into())).starts_with("changing a value branches the run"));
    assert_eq!(it.value("self.ammo + 0"), "97");
    it.go(Move::BackLine);
    assert_eq!(it.value("self.ammo + 0"), "98");
    it.go(Move::Over);
    it.go(Move::Into);
    it.run().choose_frame(1);
    assert_eq!(it.value("left .. ''"), "\"97\"");
    assert_eq!(it.run().session().drift(), None);
}

#[test]
fn each_mark_of_the_timeline_opens_at_its_line() {
    let folder = guns();
    let mut it = Debugging::recorded(&folder, 9, |_| {});
    let mut opened = Vec::new();
    for frame in [6, 4] {
        let spans = FrameReader::default().read(it.run().log(), frame).spans.clone();
        for span in spans.iter().filter(|span| frame == 6 || span.kind == SpanKind::Task) {
            if let Some(target) = it.run().log().target_of(span) {
                it.run().travel_to(target);
                opened.push(it.place());
            }
        }
    }
    let left = ["15", "18", "7", "20", "21"].map(|line| format!("6 Left gun:{line}"));
    // The second error only repeats the first, and has no mark.
    let right = ["15", "18", "7", "20"].map(|line| format!("6 Right gun:{line}"));
    assert_eq!(opened, [&left[..], &right, &["4 Left gun:11".into(), "4 Right gun:11".into()]].concat());
}

#[test]
fn a_game_that_is_played_stops_at_lines_and_plays_on() {
    let folder = guns();
    let mut it = Debugging(open_workspace(&folder));
    it.0.session_mut().toggle_repeatable();
    it.set(|settings| settings.set_line(LineBreakpoint { hits: "%20".into(), ..at(16) }));
    it.0.play();
    assert_eq!(it.place(), "10 Right gun:16");
    assert_eq!(it.go(Move::Continue), "20 Right gun:16");
    assert!(it.run().frame() <= 22);
    it.set(|settings| settings.lines.clear());
    for _ in 0..4 {
        it.go(Move::Step(StepSize::Frame));
    }
    // With no line to look for, the game itself pauses, and lines are found from there.
    it.0.step(StepSize::Callback);
    assert_eq!(it.run().pause().unwrap().reason, "before Left.onUpdate");
    assert_eq!(it.go(Move::Into), "24 Left gun:15");
    assert_eq!((it.run().frame(), it.run().session().drift()), (24, None));
}

#[test]
fn live_edits_and_reloads_are_part_of_the_run_that_is_debugged() {
    let folder = guns();
    let mut it = Debugging(open_workspace(&folder));
    for _ in 0..3 {
        it.0.step(StepSize::Frame);
        it.run();
    }
    assert_eq!(it.go(Move::BackLine), "2 Right gun:19");
    it.run().return_to_present();
    super::rename(&mut it.0, "Left", "Port");
    it.run().next_input_mut().reloaded.push(("gun.luau".into(), format!("\n\n{GUN}")));
    it.set(|settings| settings.set_line(at(16)));
    assert_eq!(it.go(Move::Continue), "3 Port gun:18");
    assert_eq!(it.go(Move::ContinueBack), "2 Right gun:16");
}

#[test]
fn log_points_speak_and_lines_are_counted_after_the_fact() {
    let folder = guns();
    let mut it = Debugging::recorded(&folder, 5, |_| {});
    let message = "{self.entity.name} has {left}".into();
    it.set(|settings| settings.set_line(LineBreakpoint { message, condition: "left < 97".into(), ..at(16) }));
    let findings = it.run().session().findings().unwrap();
    let said: Vec<_> =
        findings.log_points[0].1.iter().map(|it| (it.spot.frame, &*it.text, it.number.unwrap())).collect();
    assert_eq!(
        said,
        [(4, "Left has 96", 96.0), (4, "Right has 96", 96.0), (5, "Left has 95", 95.0), (5, "Right has 95", 95.0)]
    );
    let counts = &findings.files.iter().find(|file| &*file.path == "gun.luau").unwrap().counts;
    assert!([(4, 2), (15, 10), (20, 0)].iter().all(|count| counts.contains(count)), "{counts:?}");
    assert_eq!(it.place(), "5 end");
}

#[test]
fn a_long_run_is_gone_back_through_from_spares() {
    let folder = Folder::with_scene(&scripted("Left", "gun.luau"))
        .with("gun.luau", script("function S:onUpdate()\nself.n = Time.frame end"));
    let mut it = Debugging::recorded(&folder, 700, |_| {});
    while it.run().session().is_refilling() {
        std::thread::yield_now();
    }
    it.0.travel(Move::BackLine);
    assert!(it.0.run().unwrap().session().reached().unwrap().frame > 680);
    for frame in (600..=700).rev() {
        assert_eq!(it.place(), format!("{frame} Left gun:3"));
        it.0.travel(Move::BackLine);
    }
}

#[test]
fn why_not_is_answered_by_a_spare_or_else_by_one_replay_for_many_frames() {
    let folder = Folder::with_script("function S:onUpdate() self.enabled = Time.frame < 698 end");
    let mut it = Debugging::recorded(&folder, 700, |_| {});
    let hero = it.run().shown_world().unwrap().world().all().next().unwrap();
    let id = it.0.world()[hero].id.clone();
    let serial = it.0.mirror().unwrap().serial_of(&id).unwrap();
    let answer = |it: &Debugging| it.0.session().why_not().answer().unwrap().clone().unwrap();
    // A spare's notes know entities only by number.
    for (entity, needs_replay) in [(Subject::Serial(serial), false), (Subject::Path("Hero".into()), true)] {
        it.run().scrub_to(700);
        while it.run().session().is_refilling() {
            std::thread::yield_now();
        }
        it.0.session_mut().ask(Question { entity, callback: Callback::Update, other: None, rule: None, state: None });
        let mut has_replayed = false;
        while it.0.session().why_not().is_answering() {
            it.0.tick(false);
            if let Some(obstacles) = it.0.session().why_not().obstacles() {
                assert!(obstacles[0].cause.contains("disabled"));
                has_replayed = true;
            }
        }
        assert_eq!(has_replayed, needs_replay);
        assert!(answer(&it).reasons[0].cause.contains("disabled"));
        it.run().scrub_to(696);
        it.0.tick(false);
        assert!(!it.0.session().why_not().is_answering());
        assert_eq!(answer(&it).headline, "Hero.onUpdate fired 696 times, last in frame 696.");
    }
}

#[test]
fn a_line_is_followed_through_edits() {
    let old = "a\nb\nend\nc\nend\nd";
    for (new, lines) in [
        ("new\na\nb\nend\nc\nend\nd", [2, 3, 4, 5, 6, 7]),
        ("a\nb changed\nend\nc\nend\nd", [1, 2, 3, 4, 5, 6]),
        ("x\r\na\r\nb\r\nend\r\ny\r\nc\r\nend\r\nd\r\nz", [2, 3, 4, 6, 7, 8]),
        ("a\nc\nend\nd", [1, 2, 2, 2, 3, 4]),
        ("", [1; 6]),
    ] {
        assert_eq!([1, 2, 3, 4, 5, 6].map(|line| moved_line(old, new, line)), lines, "{new:?}");
    }
}
