//! What drawing adds to a frame: for a crowd of figures, and for a project under each quality preset.
//!
//! `--figure FILE` names a GLB with a skin and clips, and `--project FOLDER` a project to draw in place of the samples.

mod common;

use common::{cpu_milliseconds, median, milliseconds};
use cuelight_runtime::backend::gpu::{Gpu, Renderer};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::files::{Project, Quality};
use cuelight_runtime::glam::UVec2;
use cuelight_runtime::player::FIXED_DT;
use eframe::wgpu::PollType;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FIGURES: usize = 100;

fn argument(flag: &str) -> Option<PathBuf> {
    std::env::args().skip_while(|word| word != flag).nth(1).map(PathBuf::from)
}

fn start(folder: &Path) -> Game {
    let game = Game::new(Setup::new(Arc::new(Project::open(folder).unwrap()))).unwrap();
    game.load().unwrap();
    game
}

/// The times are those of the game's thread. The GPU's own work, which a software driver does elsewhere, is left out.
fn crowd(renderer: &mut Renderer, figure: &Path) {
    println!("{FIGURES} figures, in ms of the game's thread: the headless frame, and what drawing adds");
    for (name, turn, animator) in [
        ("still, out of view", 180, ""),
        ("still, in view", 0, ""),
        ("playing, out of view", 180, "Animator()"),
        ("playing, in view", 0, "Animator()"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut entities = format!("(position: (0, 4, 30), rotation: (0, {turn}, 0), components: [Camera()]),");
        for index in 0..FIGURES {
            let [x, z] = [index % 10, index / 10].map(|it| it as i32 * 2 - 9);
            entities += &format!(r#"(position: ({x}, 0, {z}), components: [Model(source: "m.glb"), {animator}]),"#);
        }
        std::fs::write(folder.path().join("main.ron"), format!("Scene(entities: [{entities}])")).unwrap();
        std::fs::write(folder.path().join("project.ron"), r#"Project(main_scene: "main.ron")"#).unwrap();
        std::fs::copy(figure, folder.path().join("m.glb")).unwrap();
        let game = start(folder.path());
        let mut target = renderer.target(UVec2::new(64, 36));
        let mut steps = Vec::new();
        let mut draws = Vec::new();
        for _ in 0..15 {
            steps.push(cpu_milliseconds(|| game.step(&FrameInput::lasting(FIXED_DT))));
            draws.push(cpu_milliseconds(|| renderer.draw(&mut target, &game.draw_list())));
            renderer.gpu().device.poll(PollType::wait_indefinitely()).unwrap();
        }
        println!("  {name:<22} {:>8.2} {:>8.2}", median(steps), median(draws));
    }
}

/// A time is that of a whole frame, until the GPU has finished it.
fn presets(gpu: &Gpu, folder: &Path) {
    let game = start(folder);
    let mut renderer = Renderer::new(gpu.clone(), game.draw_list().render.msaa);
    let mut target = renderer.target(UVec2::new(1280, 720));
    let times = [Quality::Low, Quality::Medium, Quality::High].map(|quality| {
        let frame = |_| {
            milliseconds(|| {
                game.step(&FrameInput::lasting(FIXED_DT));
                let mut list = game.draw_list();
                list.render.quality = quality;
                renderer.draw(&mut target, &list);
                renderer.gpu().device.poll(PollType::wait_indefinitely()).unwrap();
            })
        };
        median((0..21).map(frame).collect())
    });
    println!("  {:<22} {times:>8.1?}", folder.file_name().unwrap_or_default().display());
}

fn main() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("projects");
    let renderer = &mut Renderer::new(Gpu::headless().unwrap(), 4);
    println!("{}", renderer.gpu().device.adapter_info().name);
    crowd(renderer, &argument("--figure").unwrap_or_else(|| samples.join("coin-run/models/hero.glb")));
    println!("A frame of 1280 by 720, in ms: Low, Medium and High");
    match argument("--project") {
        Some(folder) => presets(renderer.gpu(), &folder),
        None => {
            for name in ["hello", "coin-run", "showroom"] {
                presets(renderer.gpu(), &samples.join(name));
            }
        }
    }
    renderer.gpu().check().unwrap();
}
