//! Agents that chase across a large level, and building that level's walkable surface.

use crate::common::{Scores, median};
use std::path::{Path, PathBuf};
use std::process::Command;

const ROUNDS: usize = 3;
/// The level is this many floor tiles square, each of 4 m. Walls and pillars make up its other pieces.
const SIDE: usize = 32;
const PIECES: usize = 2000;
const FRAMES: &str = "600";

/// Rooms of four tiles by four, with doors in their walls and pillars on their floors.
fn level() -> String {
    let piece = |[x, y, z]: [f32; 3], scale: &str, shape: &str| {
        format!("(position: ({x}, {y}, {z}), scale: ({scale}), components: [Mesh(), Collider(shape: {shape}())]),\n")
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pieces = Vec::new();
    for index in 0..SIDE * SIDE {
        let [column, row] = [index % SIDE, index / SIDE];
        let [x, z] = [column, row].map(|tile| tile as f32 * 4.0);
        pieces.push(piece([x, -0.25, z], "4, 0.5, 4", "Box"));
        if column % 4 == 0 && row % 4 != (column / 4 + row / 4) % 4 {
            pieces.push(piece([x - 2.0, 1.5, z], "0.5, 3, 4", "Box"));
        }
        if row % 4 == 0 && column % 4 != (column / 4 + row / 2) % 4 {
            pieces.push(piece([x, 1.5, z - 2.0], "4, 3, 0.5", "Box"));
        }
    }
    while pieces.len() < PIECES {
        let [x, z] = [(); 2].map(|()| rng.usize(..SIDE / 4) as f32 * 16.0 + 1.0 + rng.f32() * 10.0);
        pieces.push(piece([x, 1.5, z], "0.8, 3, 0.8", if rng.bool() { "Box" } else { "Cylinder" }));
    }
    pieces.concat()
}

/// Animated agents, spread over the level, and the one that they all chase as it runs from corner to corner.
fn chase(count: usize) -> String {
    let body = "CharacterController(radius: 0.32, height: 1, center_height: 0.5)";
    let mut tiles: Vec<usize> = (0..SIDE * SIDE).collect();
    fastrand::Rng::with_seed(2).shuffle(&mut tiles);
    let agent = |&tile: &usize| {
        let [x, z] = [tile % SIDE * 4, tile / SIDE * 4];
        format!(
            r#"(position: ({x}, 0.01, {z}), components: [
                Model(source: "hero.glb"), Animator(clip: "run"), {body}, NavAgent(target: Entity(["prey"]))]),"#
        )
    };
    let prey = format!(
        r#"(name: "Corner", position: (124, 0, 124)), (id: "prey", position: (16, 0.01, 16), components: [
            {body}, NavAgent(speed: 5), Actions(rules: [(actions: [GoTo(to: Named(name: "Corner"))])])]),"#
    );
    tiles[..count].iter().map(agent).collect::<String>() + &prey
}

fn cuelight(root: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cuelight"));
    command.current_dir(root).args(arguments);
    command
}

/// Writes a project, and returns its folder.
fn project(folder: &Path, name: &str, entities: &str) -> PathBuf {
    let root = folder.join(name);
    std::fs::create_dir(&root).unwrap();
    std::fs::write(root.join("project.ron"), r#"Project(version: 1, main_scene: "main.ron")"#).unwrap();
    std::fs::write(root.join("main.ron"), format!("Scene(version: 1, entities: [{entities}])")).unwrap();
    std::fs::write(root.join("hero.glb"), include_bytes!("../../projects/vault/models/hero.glb")).unwrap();
    root
}

fn exported(root: &Path) -> Command {
    let output =
        cuelight(root, &["export", ".", "--out", &root.with_extension("out").to_string_lossy()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Command::new(root.join(String::from_utf8(output.stdout).unwrap().trim()))
}

/// The median of one figure of `--stats` for each game. They take turns, so that all meet the same disturbances.
fn measure<const N: usize>(folder: &Path, mut games: [Command; N], frames: &str, figure: &str) -> [f64; N] {
    let file = folder.join("stats.json");
    for game in &mut games {
        game.args(["--headless", "--frames", frames, "--stats"]).arg(&file);
    }
    let play = |game: &mut Command| {
        assert!(game.status().unwrap().success());
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(&file).unwrap()).unwrap()[figure].as_f64().unwrap()
    };
    let rounds: Vec<[f64; N]> = (0..ROUNDS).map(|_| games.each_mut().map(play)).collect();
    std::array::from_fn(|game| median(rounds.iter().map(|round| round[game]).collect()))
}

pub fn run(scores: &mut Scores) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let walkable = level() + "(components: [NavMesh()]),";
    let bare = project(folder, "bare", &level());
    let empty = project(folder, "empty", &walkable);
    let [few, many] = [20, 200].map(|count| project(folder, &count.to_string(), &(walkable.clone() + &chase(count))));
    let played = |root: &Path| cuelight(root, &["run", "."]);

    println!("A level of 2,000 pieces");
    let loads = [played(&bare), played(&empty), exported(&bare), exported(&empty)];
    let [load, with_build, shipped_load, with_tiles] = measure(folder, loads, "1", "load_ms");
    let build = with_build - load;
    scores.report(&format!("Building its surface: {build:.0} ms, to a load of {load:.0}"), build / load, "×", None);
    let reading = with_tiles - shipped_load;
    let what = format!("The same when exported: {reading:.0} ms, to a load of {shipped_load:.0}");
    scores.report(&what, reading / shipped_load, "×", Some(5.0));

    // The mean counts the frames in which routes are found again, which the median would leave out.
    let [still, few, many] = measure(folder, [&empty, &few, &many].map(|root| exported(root)), FRAMES, "mean_ms");
    let [few, many] = [few - still, many - still];
    scores.report(&format!("From 20 agents to 200: {few:.3} to {many:.3} ms a frame"), many / few, "×", Some(12.0));
}
