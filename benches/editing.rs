//! Editing a scene of 100,000 cubes at the top level. Each time is for the edit and the editor's frame after it.

mod common;

use common::{Bench, median, milliseconds};
use cuelight::document::{Destination, PRESETS, Selection};
use cuelight::field_edit::FieldEdit;
use cuelight::workspace::Workspace;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value};

const ENTITIES: usize = 100_000;
const FRAME_MS: f64 = 16.7;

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
    assert!(bench.work().notice.is_none());
    bench.report(what, median(times), "ms", Some(FRAME_MS));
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
    time(&mut bench, "Select one", |work, round| work.select(Selection::of(&id(round))));
    let set = |work: &mut Workspace, round, field, value| {
        work.set_fields("Set", vec![FieldEdit::new(&id(round), None, field, value)])
    };
    time(&mut bench, "Move one", |work, round| set(work, round, "position", Value::Vector(Vec3::Y)));
    let alone =
        (0..21).map(|round| milliseconds(|| set(bench.work(), round, "scale", Value::Vector(Vec3::Y)))).collect();
    bench.report("The same edit alone, without the frame", median(alone) * 1e3, "µs", None);
    time(&mut bench, "Rename one", |work, round| set(work, round, "name", Value::Text("Box".into())));
    time(&mut bench, "Add one", |work, _| {
        work.edit(|it| it.create(&PRESETS[1], &Destination::Under(None), Vec3::ZERO))
    });
    time(&mut bench, "Duplicate one", |work, round| work.edit(|it| it.duplicate(&[id(round)])));
    time(&mut bench, "Reparent one", |work, round| {
        work.edit(|it| it.reparent(&[id(round)], &Destination::Under(Some(id(99)))))
    });
    time(&mut bench, "Delete one", |work, round| work.edit(|it| it.delete(&[id(round + 30)])));
    time(&mut bench, "Undo", |work, _| work.undo());
    let world = bench.work().document().world();
    let all: Selection = world.all().map(|key| world[key].id.clone()).collect();
    bench.work().select(all.clone());
    time(&mut bench, "Nothing, with all selected", |_, _| ());
    let deleting = milliseconds(|| bench.work().edit(|it| it.delete(all.ids())));
    bench.report("Delete all", deleting, "ms", None);
    let undoing = milliseconds(|| bench.work().undo());
    bench.report("Undo that", undoing, "ms", None);
    let saving = milliseconds(|| assert!(bench.work().save_all()));
    bench.report("Save", saving, "ms", None);
    bench.finish()
}
