//! How time and memory grow with the size of a scene, and with the length of a run.
//!
//! `--bulk` measures only the bulk work, and a word after it chooses rows by name. `--clips` measures only clips,
//! `--navigation` only agents and their surface, and `--kit` only the memory of a kit of models.

mod bulk;
#[path = "../common/mod.rs"]
mod common;
mod kit;
mod navigation;
mod rows;

use common::{Bench, Scores, median, megabytes, milliseconds, resident_megabytes};
use cuelight::base::FieldEdit;
use cuelight::play::StepSize;
use cuelight_runtime::schema::Value;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

const ROUNDS: usize = 7;
/// Bulk work is measured in CPU time, which varies less.
const BULK_ROUNDS: usize = 3;
/// The allocator takes and returns megabytes at a time, which could pass for a leak or hide one. With these settings,
/// the memory that is resident is the memory in use.
const EXACT_MEMORY: [(&str, &str); 2] = [("MIMALLOC_PURGE_DELAY", "0"), ("MIMALLOC_ALLOW_THP", "0")];
const SCRIPTS: &[(&str, &str)] = &[
    (
        "spin.luau",
        "return { properties = { speed = 90 }, onUpdate = function(self, dt) self.entity.transform:rotate(0, self.speed * dt, 0) end }",
    ),
    ("idle.luau", "return { onTriggerEnter = function() end }"),
    ("bullet.ron", r#"Scene(version: 1, entities: [(components: [Mesh(), Script(source: "spin.luau")])])"#),
    (
        "gun.luau",
        "local S, ring = {}, {}
function S:onUpdate()
    for at = 1, 100 do
        if ring[at] then ring[at]:destroy() end
        ring[at] = Scene.spawn('bullet.ron')
    end
end
return S",
    ),
];
/// A script that takes the hero to a coin each second, and changes the level each half minute.
const TOURIST: &str = "return { onUpdate = function()
    local coin = Scene.findByName('Coin')
    if coin and Time.frame % 60 == 0 then
        coin.name = 'Visited'
        Scene.findByName('Hero').transform.worldPosition = coin.transform.worldPosition
    end
    if Time.frame % 1800 == 0 then Scene.change(if Time.frame % 3600 == 0 then 'scenes/meadow.ron' else 'scenes/dusk.ron') end
end }";

fn crowd(count: usize, script: &str) -> String {
    let one = |n| {
        format!(
            "(id: \"e{n}\", name: \"N{n}\", position: ({}, 0, {}), components: [Script(id: \"s\", source: {script:?})]),\n",
            n % 316,
            n / 316
        )
    };
    (0..count).map(one).collect()
}

/// Plays headless in a process of its own, and samples one line of its memory status every few milliseconds.
fn play(root: &Path, flags: &[&str], line: &str) -> Vec<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cuelight"));
    let mut child = command.current_dir(root).args(["run", ".", "--headless"]).args(flags).spawn().unwrap();
    let mut samples = Vec::new();
    while child.try_wait().unwrap().is_none() {
        samples.extend(megabytes(&child.id().to_string(), line));
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success());
    samples
}

/// Plays headless, and gives the milliseconds of a frame and of the load, and the peak of memory in megabytes.
fn headless(bench: &Bench) -> [f64; 3] {
    let peaks = play(&bench.root(), &["--frames", "200", "--stats", "../stats.json"], "VmHWM");
    let stats: serde_json::Value =
        serde_json::from_slice(&std::fs::read(bench.root().join("../stats.json")).unwrap()).unwrap();
    [stats["median_ms"].as_f64().unwrap(), stats["load_ms"].as_f64().unwrap(), peaks.into_iter().fold(0.0, f64::max)]
}

fn save(bench: &mut Bench) -> f64 {
    let name = Value::Text(format!("{}", fastrand::u32(..)));
    bench.work().set_fields("Rename", vec![FieldEdit::new(&"e1".into(), None, "name", name)]);
    milliseconds(|| assert!(bench.work().save_all()))
}

/// The medians for a small scene and a large one. They take turns, so that both meet the same disturbances.
fn in_turns<const N: usize>(mut benches: [Bench; 2], measure: impl Fn(&mut Bench) -> [f64; N]) -> [[f64; 2]; N] {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| benches.each_mut().map(&measure)).collect();
    std::array::from_fn(|figure| [0, 1].map(|size| median(rounds.iter().map(|round| round[size][figure]).collect())))
}

fn report_growth(scores: &mut Scores, what: &str, [small, large]: [f64; 2], limit: f64) {
    scores.report(&format!("{what}: {small:.4} to {large:.4} ms"), large / small, "×", Some(limit));
}

fn sizes(scores: &mut Scores) {
    println!("From 10,000 turning scripts to 100,000");
    let benches = [10_000, 100_000].map(|count| Bench::open(&crowd(count, "spin.luau"), SCRIPTS));
    let [frame, load, memory, saving] = in_turns(benches, |bench| {
        let [frame, load, memory] = headless(bench);
        [frame, load, memory, save(bench)]
    });
    for (what, times) in [("A frame", frame), ("A load", load), ("A save", saving)] {
        report_growth(scores, what, times, 12.0);
    }
    scores.report("The most memory of a headless run", memory[1], "MB", Some(300.0));

    println!("From 1,000 idle scripts to 100,000");
    for (what, more) in
        [("A frame", ""), ("With 100 spawned and destroyed", r#"(components: [Script(source: "gun.luau")])"#)]
    {
        let benches = [1000, 100_000].map(|count| Bench::open(&(crowd(count, "idle.luau") + more), SCRIPTS));
        report_growth(scores, what, in_turns(benches, |bench| [headless(bench)[0]])[0], 2.0);
    }
}

/// Measures the rows whose names contain `filter`.
/// Each entity rises and falls smoothly and turns, in a loop of two seconds: from a clip, and from a script.
fn clips_beside_scripts(scores: &mut Scores) {
    const CLIP: &str = r#"Clip(version: 1, tracks: [
        (field: "position", relative: true, keys: [
            (value: (0, 0, 0), ease: Smooth), (time: 1, value: (0, 1, 0), ease: Smooth), (time: 2, value: (0, 0, 0))]),
        (field: "rotation", keys: [(value: (0, 0, 0)), (time: 2, value: (0, 360, 0))]),
    ])"#;
    const SCRIPT: &str = "local S = {}
function S:onStart() self.time, self.start = 0, self.entity.transform.position end
function S:onUpdate(dt)
    local time = (self.time + dt) % 2
    local share = 1 - math.abs(time - 1)
    local transform = self.entity.transform
    self.time = time
    transform.position = self.start + vector.create(0, share * share * (3 - 2 * share), 0)
    transform.rotation = vector.create(0, time * 180, 0)
end
return S";
    let scripted = crowd(1000, "bob.luau");
    let animated =
        scripted.replace("Script(", "Animator(").replace(r#"source: "bob.luau""#, r#"clip_files: ["bob.clip.ron"]"#);
    let benches =
        [scripted, animated].map(|entities| Bench::open(&entities, &[("bob.luau", SCRIPT), ("bob.clip.ron", CLIP)]));
    let [frame] = in_turns(benches, |bench| [headless(bench)[0]]);
    println!("From 1,000 scripts to 1,000 clips that do the same");
    report_growth(scores, "A frame", frame, 1.0);
}

fn bulk_work(scores: &mut Scores, filter: &str) {
    let chosen: Vec<_> =
        rows::ROWS.iter().filter(|row| row.name.to_lowercase().contains(&filter.to_lowercase())).collect();
    assert!(!chosen.is_empty(), "no row has `{filter}` in its name");
    println!("From a number to ten times as many");
    for row in chosen {
        row.measure(scores, BULK_ROUNDS);
    }
}

/// How much the samples grow from their second quarter to their last. The first quarter is warming up.
fn drift(samples: &[f64]) -> f64 {
    let quarter = |index: usize| median(samples[samples.len() * index / 4..samples.len() * (index + 1) / 4].into());
    quarter(3) - quarter(1)
}

fn long_runs(scores: &mut Scores) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    cuelight::project::templates::create(&root, Some("coin-run")).unwrap();
    let mut bench = Bench::open("", &[]);
    bench.editor = cuelight::ui::Editor::new(
        &eframe::CreationContext::_new_kittest(bench.ctx.clone()),
        cuelight::base::Home(folder.path().join("home")),
        Some(&root),
    );
    let round = |_| {
        for _ in 0..5 {
            bench.work().step(StepSize::Frame);
            bench.settle();
        }
        assert!(bench.work().run().is_some_and(|run| run.frame() >= 4));
        bench.work().session_mut().stop();
        while bench.work().is_playing() {
            bench.frame();
        }
        resident_megabytes()
    };
    scores.report(
        "coin-run: 200 Plays and Stops add",
        drift(&(0..200).map(round).collect::<Vec<_>>()),
        "MB",
        Some(2.0),
    );
    drop(bench);

    let settings = std::fs::read_to_string(root.join("project.ron")).unwrap();
    assert!(settings.contains("autoload: ["));
    std::fs::write(root.join("project.ron"), settings.replace("autoload: [", "autoload: [\"tourist.ron\", ")).unwrap();
    std::fs::write(
        root.join("tourist.ron"),
        r#"Scene(version: 1, entities: [(components: [Script(source: "tourist.luau")])])"#,
    )
    .unwrap();
    std::fs::write(root.join("tourist.luau"), TOURIST).unwrap();
    let samples = play(&root, &["--frames", "216000"], "VmRSS");
    scores.report("coin-run: an hour adds", drift(&samples), "MB", Some(2.0));
}

fn main() -> ExitCode {
    let mut scores = Scores::default();
    if std::env::args().any(|it| it == "--long-runs") {
        long_runs(&mut scores);
        return scores.finish();
    }
    let arguments: Vec<String> = std::env::args().filter(|it| it != "--bench").collect();
    if arguments.iter().any(|it| it == "--clips") {
        clips_beside_scripts(&mut scores);
        return scores.finish();
    }
    if arguments.iter().any(|it| it == "--navigation") {
        navigation::run(&mut scores);
        return scores.finish();
    }
    if arguments.iter().any(|it| it == "--kit") {
        kit::measure(&mut scores);
        return scores.finish();
    }
    if let Some(at) = arguments.iter().position(|it| it == "--bulk") {
        bulk_work(&mut scores, arguments.get(at + 1).map_or("", String::as_str));
        return scores.finish();
    }
    // The allocator reads its settings only as a process starts, so the long runs get a process of their own.
    let long = Command::new(std::env::current_exe().unwrap()).arg("--long-runs").envs(EXACT_MEMORY).status().unwrap();
    sizes(&mut scores);
    clips_beside_scripts(&mut scores);
    navigation::run(&mut scores);
    kit::measure(&mut scores);
    bulk_work(&mut scores, "");
    if long.success() { scores.finish() } else { ExitCode::FAILURE }
}
