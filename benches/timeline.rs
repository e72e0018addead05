//! Ten minutes of 10,000 updating scripts, with ten spawned and ten destroyed in each frame.

mod common;

use common::{Bench, SPAWNER, lay_out, median, milliseconds, resident_megabytes};
use cuelight::play::StepSize;
use cuelight::play::log::Log;
use cuelight::ui::commands::Queue;
use cuelight::ui::panels::timeline::{Mode, Timeline};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::player::FIXED_DT;

const FRAMES: usize = 36_000;
const PANEL: [f32; 2] = [1600.0, 500.0];
const WORKER: &str = "local S = {}
function S:onStart() self.age = 0 end
function S:onUpdate(dt) self.age += dt end
function S:onDestroy() end
return S";

fn start(bench: &mut Bench, trace: bool) -> Game {
    let game = Game::new(Setup { trace, ..Setup::new(bench.work().project().clone()) }).unwrap();
    game.load().unwrap();
    game
}

fn frame_costs(bench: &mut Bench) {
    let input = FrameInput::lasting(FIXED_DT);
    let mut log = Log::default();
    let plain = start(bench, false);
    let logged = start(bench, true);
    let mut times: [Vec<f64>; 2] = Default::default();
    // The games take turns, so that both meet the same disturbances.
    for _ in 0..200 {
        let batch = |frame: &mut dyn FnMut()| {
            milliseconds(|| {
                for _ in 0..20 {
                    frame();
                }
            }) / 20.0
        };
        times[0].push(batch(&mut || plain.step(&input)));
        times[1].push(batch(&mut || {
            logged.step(&input);
            log.append(logged.take_trace());
        }));
    }
    let [plain, logged] = times.map(median);
    bench.scores.report("A frame with no log", plain, "ms", None);
    bench.scores.report("The log adds", (logged / plain - 1.0) * 100.0, "%", Some(10.0));
}

fn panel_costs(bench: &mut Bench, timeline: &mut Timeline) {
    let ctx = bench.ctx.clone();
    let end = FRAMES as f64;
    let spans = [end, 3600.0, 600.0, 60.0, 6.0].map(|span| (Mode::Lanes, span, format!("lanes, {span} frames")));
    for (mode, span, name) in
        spans.into_iter().chain([(Mode::Frame, 1.0, "one frame".into()), (Mode::List, 1.0, "list".into())])
    {
        // Each round shows another part of the run, so that nothing is reused.
        let time = |round: usize| {
            let from = (end - span) * (round * 37 % 100) as f64 / 100.0;
            timeline.view.mode = mode;
            timeline.view.range = Some((from, from + span));
            timeline.view.frame = Some(from as u32);
            milliseconds(|| lay_out(&ctx, PANEL, Vec::new(), |ui| timeline.ui(ui, bench.work(), &mut Queue::default())))
        };
        let times = (0..100).map(time).collect();
        bench.scores.report(&format!("The panel: {name}"), median(times), "ms", Some(2.0));
    }
}

fn main() -> std::process::ExitCode {
    let scripted = |name: &str, source: &str| format!("(name: {name:?}, components: [Script(source: {source:?})]),");
    let workers: String = (0..10_000).map(|number| scripted(&format!("Worker {number}"), "worker.luau")).collect();
    let bullet = format!("Scene(version: 1, entities: [{}])", scripted("Bullet", "worker.luau"));
    // The bullets' lane, which has nearly all the marks, must be in view.
    let entities = format!(r#"(name: "Gun", components: [Script(source: "spawner.luau")]), {workers}"#);
    let mut bench =
        Bench::open(&entities, &[("worker.luau", WORKER), ("spawner.luau", SPAWNER), ("bullet.ron", &bullet)]);
    bench.work().step(StepSize::Frame);
    bench.settle();

    let game = start(&mut bench, true);
    let input = FrameInput::lasting(FIXED_DT);
    let ctx = bench.ctx.clone();
    let before = resident_megabytes();
    let mut log = Log::default();
    let mut timeline = Timeline::default();
    for _ in 0..FRAMES {
        game.step(&input);
        log.append(game.take_trace());
    }
    assert!(!game.had_error() && log.calls == game.calls_begun());
    println!("{} callbacks in {} events", log.calls, log.events.len());
    bench.work().session_mut().run_mut().unwrap().replace_log(log);
    let mut indexing = Vec::new();
    while !timeline.is_ready(bench.work().run().unwrap()) {
        indexing.push(milliseconds(|| {
            lay_out(&ctx, PANEL, Vec::new(), |ui| timeline.ui(ui, bench.work(), &mut Queue::default()))
        }));
    }
    bench.scores.report(
        "The log and its index, with the game's own growth",
        resident_megabytes() - before,
        "MB",
        Some(200.0),
    );
    bench.scores.report("The panel: while it indexes for a new filter", median(indexing), "ms", Some(2.0));
    panel_costs(&mut bench, &mut timeline);
    frame_costs(&mut bench);
    bench.scores.finish()
}
