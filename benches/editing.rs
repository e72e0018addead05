//! Editing a scene of 100,000 cubes at the top level. Each time is for the edit and the editor's frame after it.

mod common;

use common::{Bench, median, milliseconds};
use cuelight::base::{FieldEdit, Selection};
use cuelight::documents::scene::{Destination, PRESETS};
use cuelight::documents::{Action, Gesture};
use cuelight::workspace::Workspace;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value};
use eframe::egui::{DragAndDrop, Event, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};

const ENTITIES: usize = 100_000;
const FRAME_MS: f64 = 16.7;
const GESTURE_MS: f64 = 4.0;

/// A different entity for each round, spread over the whole scene.
fn id(round: usize) -> Id {
    format!("e{}", (round * 7919 + 11) % ENTITIES).into()
}

fn time(bench: &mut Bench, what: &str, edit: impl Fn(&mut Workspace, usize)) {
    let once = |round| {
        milliseconds(|| {
            edit(bench.work(), round);
            bench.frame();
        })
    };
    let times = (0..21).map(once).collect();
    assert!(bench.work().notices().status().is_none());
    bench.scores.report(what, median(times), "ms", Some(FRAME_MS));
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Default::default() }
}

fn time_events(bench: &mut Bench, what: &str, event: impl Fn(f32) -> Event) {
    let times = (1..=101).map(|round| milliseconds(|| bench.frame_with(vec![event(round as f32)]))).collect();
    bench.scores.report(what, median(times), "ms", Some(GESTURE_MS));
}

fn gestures(bench: &mut Bench) {
    let in_hierarchy = pos2(120.0, 300.0);
    let click_row = |bench: &mut Bench| {
        let events = [Event::PointerMoved(in_hierarchy), button(in_hierarchy, true), button(in_hierarchy, false)];
        for event in events {
            bench.frame_with(vec![event]);
        }
        bench.work().selection().primary().cloned().unwrap()
    };
    let before = click_row(bench);
    time_events(bench, "Scroll the Hierarchy", |_| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, -7.0),
        phase: TouchPhase::Move,
        source: eframe::egui::MouseWheelSource::Trackpad,
        modifiers: Default::default(),
    });
    let id = click_row(bench);
    assert_ne!(id, before);

    bench.frame_with(vec![button(in_hierarchy, true)]);
    time_events(bench, "Drag a row of the Hierarchy", |round| Event::PointerMoved(in_hierarchy + vec2(0.0, round)));
    assert!(DragAndDrop::has_any_payload(&bench.ctx));
    DragAndDrop::clear_payload(&bench.ctx);
    bench.frame_with(vec![button(in_hierarchy, false)]);

    let position = |bench: &mut Bench| {
        let world = bench.work().scene().world();
        world.world_position(world.by_id(&id).unwrap())
    };
    bench.editor.panels.scene.focus(bench.editor.workspace.as_ref().unwrap());
    for _ in 0..60 {
        bench.frame();
    }
    let from = position(bench);
    let grip = bench.editor.panels.scene.projector.unwrap().project(from).unwrap() - vec2(0.0, 50.0);
    for event in [Event::PointerMoved(grip), button(grip, true)] {
        bench.frame_with(vec![event]);
    }
    time_events(bench, "Drag one by its gizmo", |round| Event::PointerMoved(grip - vec2(0.0, round)));
    bench.frame_with(vec![button(grip, false)]);
    assert_ne!(position(bench), from);
}

fn main() -> std::process::ExitCode {
    let cube = |n: usize| {
        format!(
            "(id: \"e{n}\", name: \"Cube {n}\", position: ({}, 0, {}), components: [Mesh(id: \"m\")]),\n",
            n % 316,
            n / 316
        )
    };
    let mut bench = Bench::open(&(0..ENTITIES).map(cube).collect::<String>(), &[]);
    time(&mut bench, "Nothing", |_, _| ());
    gestures(&mut bench);
    time(&mut bench, "Select one", |work, round| work.select(Selection::of(&id(round))));
    let set = |work: &mut Workspace, round, field, value| {
        work.set_fields(Action::in_gesture("Set", Gesture::Gizmo), vec![FieldEdit::new(&id(round), None, field, value)])
    };
    time(&mut bench, "Move one", |work, round| set(work, round, "position", Value::Vector(Vec3::Y)));
    let alone =
        (0..21).map(|round| milliseconds(|| set(bench.work(), round, "scale", Value::Vector(Vec3::Y)))).collect();
    bench.scores.report("The same edit alone, without the frame", median(alone) * 1e3, "µs", None);
    time(&mut bench, "Rename one", |work, round| set(work, round, "name", Value::Text("Box".into())));
    time(&mut bench, "Add one", |work, _| {
        work.edit(|it| it.create(&PRESETS[1], &Destination::Under(None), Vec3::ZERO))
    });
    time(&mut bench, "Duplicate one", |work, round| work.edit(|it| it.duplicate(&[id(round)])));
    time(&mut bench, "Reparent one", |work, round| {
        work.edit(|it| it.reparent(&[id(round)], &Destination::Under(Some(id(99)))))
    });
    time(&mut bench, "Delete one", |work, round| work.edit(|it| it.delete(&[id(round + 30)])));
    time(&mut bench, "Undo", |work, _| work.actions().undo());
    let world = bench.work().scene().world();
    let all: Selection = world.all().map(|key| world[key].id.clone()).collect();
    bench.work().select(all.clone());
    time(&mut bench, "Nothing, with all selected", |_, _| ());
    let deleting = milliseconds(|| bench.work().edit(|it| it.delete(all.ids())));
    bench.scores.report("Delete all", deleting, "ms", None);
    let undoing = milliseconds(|| bench.work().actions().undo());
    bench.scores.report("Undo that", undoing, "ms", None);
    bench.scores.finish()
}
