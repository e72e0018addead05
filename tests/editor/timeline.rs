//! Reading the log, without the widgets.

use crate::editor::mirror::CHAOS;
use crate::support::{Folder, Played, script};
use cuelight::base::tasks::Progress;
use cuelight::play::log::export::{write_chrome_trace, write_trace};
use cuelight::play::log::{Explanation, Filter, FrameReader, Lanes, ListRow, Log, SpanId, SpanKind};
use cuelight_runtime::Callback;
use serde_json::Value;

fn log_of(played: &mut Played, frames: usize) -> Log {
    let mut log = Log::default();
    for _ in 0..frames {
        log.append(played.frames(1).game.take_trace());
    }
    log
}

#[test]
fn frames_read_in_any_order_hold_every_call_of_the_trace() {
    let log = log_of(&mut Folder::with_script(CHAOS).start(), 200);
    let mut bytes = Vec::new();
    write_trace(&log, &mut bytes, &Progress::default()).unwrap();
    let lines: Vec<Value> =
        String::from_utf8(bytes).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut frames: Vec<u32> = (0..=200).collect();
    let mut reader = FrameReader::default();
    let mut seen = 0;
    fastrand::Rng::with_seed(1).shuffle(&mut frames);
    let scripts: Vec<Vec<u32>> =
        (0..=200).map(|frame| reader.read(&log, frame).spans.iter().map(|it| it.script).collect()).collect();
    for frame in frames {
        let spans = &reader.read(&log, frame).spans;
        assert!(spans.iter().map(|it| it.script).eq(scripts[frame as usize].iter().copied()));
        for span in spans {
            let SpanKind::Call { callback, seq, .. } = span.kind else { continue };
            assert!(lines[seq as usize]["callback"] == callback.name() && lines[seq as usize]["frame"] == frame);
            seen += 1;
        }
    }
    assert!(seen == lines.len() && seen as u64 == log.calls && seen > 3000, "{seen} of {}", lines.len());
}

#[test]
fn the_index_is_the_same_read_in_parts_and_folds_all_that_it_does_not_mark() {
    let log = log_of(&mut Folder::with_script(CHAOS).start(), 60);
    let filters = [
        Filter::default(),
        Filter { callback: Some(Callback::Destroy), ..Filter::default() },
        Filter { text: "enable".into(), ..Filter::default() },
    ];
    for filter in filters {
        let mut at_once = Lanes::new(filter.clone());
        let mut in_parts = Lanes::new(filter.clone());
        at_once.follow(&log, usize::MAX);
        for _ in 0..log.events.len().div_ceil(7) {
            in_parts.follow(&log, 7);
        }
        let describe = |it: &Lanes| format!("{:?} {:?}", it.list, it.rows(&log, &Default::default(), &[], u32::MAX));
        assert_eq!(describe(&at_once), describe(&in_parts));
        let marks: Vec<u32> = at_once
            .list
            .iter()
            .filter_map(|row| if let ListRow::Mark(event) = row { Some(*event) } else { None })
            .collect();
        let is_mark =
            |&event: &u32| log.kind_of(event).is_some_and(|kind| filter.admits(&log, kind, log.script_of(event)));
        assert!(marks.len() > 10 && marks.iter().copied().eq((0..log.events.len() as u32).filter(is_mark)));
    }
}

fn explained(log: &Log, title: &str) -> String {
    let is_it = |&event: &u32| log.kind_of(event).is_some_and(|kind| log.title(kind, log.script_of(event)) == title);
    let event = (0..log.events.len() as u32).find(is_it).unwrap();
    Explanation::of(log, SpanId { event, offset: 0 }, 0.0).unwrap().sentence()
}

#[test]
fn a_chain_of_causes_leads_through_deferred_calls_tasks_and_signals() {
    let entities = r#"(name: "Player", components: [RigidBody(), Collider(), Script(source: "scripts/player.luau")]),
                      (name: "Coin", components: [Collider(trigger: true), Script(source: "coin.luau")])"#;
    let player = "function S:onTriggerEnter(coin)\ncoin:destroy()\ntask.delay(self, 0.05, function()\nself.enabled = false\nend)\nend
                  function S:onDisable() local s = Signal.new() s:connect(self, function() print('heard') end) s:emit() end";
    let folder = Folder::with_scene(entities)
        .with("scripts/player.luau", script(player))
        .with("coin.luau", script("function S:onDestroy() end"));
    let log = log_of(&mut folder.start(), 10);
    let first = "Player.onTriggerEnter(Coin), frame 1, because Player and Coin began to overlap";
    assert_eq!(
        explained(&log, "Coin.onDestroy"),
        format!("Coin.onDestroy, because Coin:destroy() at player.luau:3, in {first}")
    );
    let disabled = format!("because enabled = false on Player at player.luau:5, in a task begun by {first}");
    assert_eq!(
        explained(&log, "print: heard"),
        format!("print: heard, in handler of Player, frame 4, in Player.onDisable, frame 4, {disabled}")
    );
}

#[test]
fn a_joint_s_break_is_explained_by_its_load() {
    let lamp = r#"(name: "Lamp", components: [RigidBody(), Joint(break_force: 5), Script(source: "lamp.luau")])"#;
    let folder = Folder::with_scene(lamp).with("lamp.luau", script("function S:onJointBreak() end"));
    assert_eq!(
        explained(&log_of(&mut folder.start(), 3), "Lamp.onJointBreak"),
        "Lamp.onJointBreak, because the joint on Lamp bore 9.8 N, and its break force is 5 N"
    );
}

#[test]
fn a_chrome_trace_nests_its_slices() {
    let log = log_of(&mut Folder::with_script(CHAOS).start(), 20);
    let mut bytes = Vec::new();
    write_chrome_trace(&log, &Default::default(), &mut bytes, &Progress::default()).unwrap();
    let trace: Value = serde_json::from_slice(&bytes).unwrap();
    let slices = &trace["traceEvents"].as_array().unwrap()[1..];
    let mut open = Vec::<i64>::new();
    for slice in slices {
        let nanoseconds = |name: &str| (slice[name].as_f64().unwrap() * 1000.0).round() as i64;
        let start = nanoseconds("ts");
        let length = nanoseconds("dur");
        open.retain(|&end| end > start);
        assert!(
            open.last().is_none_or(|&end| start + length <= end) && open.is_empty() == (slice["cat"] == "frame"),
            "{slice}"
        );
        open.push(start + length);
    }
    assert_eq!(slices.iter().filter(|it| it["cat"] == "hero.luau").count() as u64, log.calls);
}

#[test]
fn a_callback_is_traced_back_through_a_wait_and_an_event_to_the_rule_that_began_it() {
    let entities = r#"(name: "Lamp", components: [Script(source: "lamp.luau")]),
        (name: "Bell", components: [Actions(rules: [(when: Timer(seconds: 0.05), actions: [SendEvent(event: "ring")])])]),
        (name: "Door", components: [Actions(rules: [(when: Event(event: "ring"),
            actions: [Wait(seconds: 0.1), Destroy(target: Named(name: "Lamp"))])])])"#;
    let folder = Folder::with_scene(entities).with("lamp.luau", script("function S:onDestroy() end"));
    let log = log_of(&mut folder.start(), 12);
    let is_destroy =
        |&event: &u32| matches!(log.kind_of(event), Some(SpanKind::Call { callback: Callback::Destroy, .. }));
    let event = (0..log.events.len() as u32).find(is_destroy).unwrap();
    assert_eq!(
        Explanation::of(&log, SpanId { event, offset: 0 }, 0.0).unwrap().sentence(),
        "Lamp.onDestroy, because of destroy Lamp, frame 9, in Door's rule 1 went on, frame 9, after wait 0.1 s, frame 3, \
         in Door's rule 1 heard `ring`, frame 3, in send ring, frame 3, in Bell's rule 1 counted 0.05 s, frame 3, \
         because the frame had reached its update step"
    );
}

#[test]
fn the_slowest_of_any_stretch_of_frames_is_found() {
    use cuelight::play::debugger::{FrameCost, FrameCosts};
    use std::time::Duration;
    let mut random = fastrand::Rng::with_seed(1);
    let mut costs = FrameCosts::default();
    for frame in 1..500 {
        costs.push(frame, FrameCost::default(), Duration::from_micros(random.u64(..1000)));
        costs.add_drawing(Duration::from_micros(random.u64(..1000)), 1);
    }
    for _ in 0..300 {
        let start = random.usize(..499);
        let range = start..random.usize(start..=499);
        let slowest = costs.all()[range.clone()].iter().map(FrameCost::total).reduce(f32::max);
        assert_eq!(costs.slowest_in(range.clone()).map(FrameCost::total), slowest, "{range:?}");
    }
}
