//! Editing a scene of 100,000 cubes at the top level. Each time is for the edit and the editor's frame after it.

mod common;

use common::{Bench, median, milliseconds};
use cuelight::base::{FieldEdit, Selection};
use cuelight::documents::scene::{Destination, PRESETS, Placeable};
use cuelight::documents::{Action, Gesture};
use cuelight::ui::commands::Tool;
use cuelight::ui::kit::drag::DraggedAsset;
use cuelight::ui::kit::picker;
use cuelight::ui::panels::scene::PaintMode;
use cuelight::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::components::{Component, Light};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value};
use eframe::egui::{DragAndDrop, Event, Key, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};

const ENTITIES: usize = 100_000;
const FRAME_MS: f64 = 16.7;
const GESTURE_MS: f64 = 4.0;
const TILE: &str =
    r#"Scene(version: 1, entities: [(id: "t", name: "Tile", components: [Block(id: "b", size: (1, 0.1, 1))])])"#;
const MATERIALS: [(&str, &str); 2] = [("a.material.ron", "Material()"), ("b.material.ron", "Material()")];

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

    bench.editor.panels.scene.options.snaps_to_surface = true;
    let from = position(bench);
    let centre = bench.editor.panels.scene.projector.unwrap().project(from).unwrap();
    time_drag(bench, "Drag one over surfaces", centre);
    assert_ne!(position(bench), from);
}

/// Presses the button, times the moves of a drag, and lets go.
fn time_drag(bench: &mut Bench, what: &str, from: Pos2) {
    let at = |round: f32| from + vec2(round * 2.0, round * 0.5);
    for event in [Event::PointerMoved(from), button(from, true)] {
        bench.frame_with(vec![event]);
    }
    time_events(bench, what, |round| Event::PointerMoved(at(round)));
    bench.frame_with(vec![button(at(101.0), false)]);
}

fn key(key: Key) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Default::default() };
    vec![event(true), event(false)]
}

/// Painting and dropping in the middle of the field of cubes, with a few hundred of them in view.
fn building(bench: &mut Bench) {
    let tile = ProjectPath::new("tile.ron").unwrap();
    bench.work().select([158 * 316 + 150, 170 * 316 + 162].map(|n| Id::from(format!("e{n}"))).into_iter().collect());
    bench.editor.panels.scene.focus(bench.editor.workspace.as_ref().unwrap());
    bench.work().select(Selection::default());
    bench.frame();
    let projector = bench.editor.panels.scene.projector.unwrap();
    let middle = projector.rect.center();
    let count = |bench: &mut Bench| bench.work().scene().tree().children("").len();

    bench.frame_with(vec![button(pos2(120.0, 20.0), true)]);
    DragAndDrop::set_payload(&bench.ctx, DraggedAsset(tile.clone()));
    time_events(bench, "Drag a prefab in from Assets", |round| Event::PointerMoved(middle + vec2(round * 2.0, 0.0)));
    bench.frame_with(vec![button(middle, false)]);
    assert_eq!(count(bench), ENTITIES + 1);

    bench.work().select_assets(vec![tile]);
    bench.editor.panels.scene.tool = Tool::Paint;
    time_events(bench, "Move the Paint tool's ghost", |round| Event::PointerMoved(middle + vec2(round * 2.0, 0.0)));
    for (mode, what) in
        [(PaintMode::Single, "Paint, during a stroke"), (PaintMode::Scatter, "Scatter, during a stroke")]
    {
        let before = count(bench);
        bench.editor.panels.scene.brush().mode = mode;
        time_drag(bench, what, middle);
        assert!(count(bench) > before + 2);
    }
    bench.frame_with(key(Key::X));
    let before = count(bench);
    time_drag(bench, "Erase, during a stroke", middle);
    assert!(count(bench) < before);
    bench.frame_with(key(Key::X));

    bench.editor.panels.scene.brush().mode = PaintMode::Rectangle;
    let paint_hundred = |round: usize| {
        let height = 0.05 * (round + 1) as f32;
        let corner = |x, z| projector.project(Vec3::new(x, height, z)).unwrap();
        let [from, to] = [corner(151.5, 159.5), corner(160.5, 168.5)];
        let before = count(bench);
        bench.editor.panels.scene.brush().raise(0.05);
        for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to)] {
            bench.frame_with(vec![event]);
        }
        let time = milliseconds(|| {
            bench.frame_with(vec![button(to, false)]);
            bench.frame();
        });
        assert_eq!(count(bench), before + 100);
        time
    };
    let times = (0..21).map(paint_hundred).collect();
    bench.scores.report("Finish a stroke of 100 pieces", median(times), "ms", Some(FRAME_MS));
    time(bench, "Undo a stroke of 100 pieces", |work, _| work.actions().undo());
    bench.editor.panels.scene.tool = Tool::Move;

    let tile = Placeable::from(&bench.work().selected_assets()[0]);
    time(bench, "Replace one with a prefab", |work, round| work.edit(|it| it.replace(&[id(round + 60)], &tile)));
    let drop_one = |round: usize| {
        bench.work().select(Selection::of(&id(round + 100)));
        bench.frame();
        let before = bench.work().scene().history().done_count();
        let time = milliseconds(|| bench.frame_with(key(Key::End)));
        assert_eq!(bench.work().scene().history().done_count(), before + 1);
        time
    };
    let times = (0..21).map(drop_one).collect();
    bench.scores.report("Drop one to the floor", median(times), "ms", Some(FRAME_MS));
    let mut toggle_isolation = || {
        milliseconds(|| {
            bench.editor.panels.scene.toggle_isolation(bench.editor.workspace.as_mut().unwrap());
            bench.frame();
        })
    };
    let (isolating, showing) = (0..5).map(|_| (toggle_isolation(), toggle_isolation())).unzip();
    bench.scores.report("Isolate one", median(isolating), "ms", Some(FRAME_MS));
    bench.scores.report("Show everything again", median(showing), "ms", Some(FRAME_MS));
}

/// What the Inspector does, to an entity and with a file.
fn inspector(bench: &mut Bench) {
    let light = Component::Light(Light::default());
    time(bench, "Paste a component", |work, round| work.edit(|it| it.paste_component(&[id(round)], &light)));
    time(bench, "Move a component", |work, round| work.edit(|it| it.move_components(&[(id(round), 1)], -1)));
    time(bench, "Search the entity picker, to the last entity", |work, _| {
        assert_eq!(picker::entities_matching(work.world(), "cube 99999").count(), 1);
    });
    let text = PRESETS.iter().find(|preset| preset.name == "Text").unwrap();
    time(bench, "Add a text", |work, _| work.edit(|it| it.create(text, &Destination::Under(None), Vec3::ZERO)));
    let inspect = |round: usize| {
        let time = milliseconds(|| {
            bench.work().select_assets(vec![ProjectPath::new(MATERIALS[round % 2].0).unwrap()]);
            bench.work().inspect_assets(true);
            bench.frame();
        });
        assert!(bench.work().inspected_asset().is_some());
        bench.settle();
        time
    };
    let times = (0..21).map(inspect).collect();
    bench.scores.report("Inspect a file", median(times), "ms", Some(FRAME_MS));
}

fn main() -> std::process::ExitCode {
    let cube = |n: usize| {
        format!(
            "(id: \"e{n}\", name: \"Cube {n}\", position: ({}, 0, {}), components: [Mesh(id: \"m\")]),\n",
            n % 316,
            n / 316
        )
    };
    let mut bench =
        Bench::open(&(0..ENTITIES).map(cube).collect::<String>(), &[("tile.ron", TILE), MATERIALS[0], MATERIALS[1]]);
    time(&mut bench, "Nothing", |_, _| ());
    gestures(&mut bench);
    building(&mut bench);
    inspector(&mut bench);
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
