//! What a frame costs in the editor's Play, beside the same frame in a bare game.

mod common;

use common::{Bench, SPAWNER, Scores, median, milliseconds};
use cuelight::play::debugger::{FrameCost, PARTS};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::player::FIXED_DT;

const ROUNDS: usize = 9;
/// Enough to hold the snapshots that the history takes now and then.
const FRAMES: usize = 300;

/// Gives the ratio for 10,000 entities with this `onUpdate`, of which ten are spawned and ten destroyed in each frame.
fn compare(scores: &mut Scores, name: &str, on_update: &str) {
    let scripted = |source: &str| format!("(components: [Script(source: {source:?})]),");
    let worker = format!("return {{ properties = {{ age = 0 }}, onUpdate = function(self, dt) {on_update} end }}");
    let bullet = format!("Scene(version: 1, entities: [{}])", scripted("worker.luau"));
    let entities = scripted("spawner.luau") + &scripted("worker.luau").repeat(10_000);
    let mut bench =
        Bench::open(&entities, &[("worker.luau", &worker), ("spawner.luau", SPAWNER), ("bullet.ron", &bullet)]);
    let bare = Game::new(Setup::new(bench.work().project().clone())).unwrap();
    bare.load().unwrap();
    bench.work().play();

    let mut bare_times = Vec::new();
    let mut editor_times = Vec::new();
    for _ in 0..ROUNDS {
        let play_bare = || {
            for _ in 0..FRAMES {
                bare.step(&FrameInput::lasting(FIXED_DT));
                std::hint::black_box(bare.draw_list());
            }
        };
        bare_times.push(milliseconds(play_bare) / FRAMES as f64);

        let played = |bench: &mut Bench| bench.work().run().unwrap().costs().all().len();
        let first = played(&mut bench);
        while played(&mut bench) < first + FRAMES {
            bench.work().tick(false);
            std::thread::yield_now();
        }
        let costs = &bench.work().run().unwrap().costs().all()[first..first + FRAMES];
        editor_times.push(f64::from(costs.iter().map(FrameCost::total).sum::<f32>()) * 1e3 / FRAMES as f64);
    }
    assert!(!bare.had_error() && bench.work().is_playing());
    let costs = bench.work().run().unwrap().costs().all();
    let history = costs.iter().map(|cost| cost.seconds[PARTS.len() - 1]).sum::<f32>() * 1e3 / costs.len() as f32;
    let [bare, editor] = [bare_times, editor_times].map(median);
    scores.report(&format!("{name}: a bare frame"), bare, "ms", None);
    scores.report(&format!("{name}: in the editor, on both threads"), editor, "ms", None);
    scores.report(&format!("{name}: the history's part of that"), history.into(), "ms", None);
    scores.report(&format!("{name}: the editor over the bare frame"), editor / bare, "x", Some(2.5));
}

fn main() -> std::process::ExitCode {
    let mut scores = Scores::default();
    compare(&mut scores, "Counting", "self.age += dt");
    compare(&mut scores, "Turning", "self.entity.transform:rotate(0, 90 * dt, 0)");
    scores.finish()
}
