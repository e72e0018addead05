//! What the benchmarks share: an editor with no window, timing, and the table of results.

#![allow(dead_code, reason = "each benchmark uses a part")]

use cuelight::base::Home;
use cuelight::ui::Editor;
use eframe::egui::{self, Rect};
use std::process::ExitCode;
use std::time::Instant;

/// Spawns ten of `bullet.ron` in each frame, and destroys ten.
pub const SPAWNER: &str = "local S, ring, at = {}, {}, 0
function S:onUpdate()
    for _ = 1, 10 do
        at = at % 100 + 1
        if ring[at] then ring[at]:destroy() end
        ring[at] = Scene.spawn('bullet.ron', { parent = self.entity })
    end
end
return S";

/// An editor with no window. Its frames are laid out and tessellated, but not drawn.
pub struct Bench {
    pub editor: Editor,
    pub ctx: egui::Context,
    pub scores: Scores,
    folder: tempfile::TempDir,
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

/// The time that this thread spends on the processor, to which other programs add little.
pub fn cpu_milliseconds(work: impl FnOnce()) -> f64 {
    let nanoseconds = || -> f64 {
        // Linux brings the figure up to date when a thread yields.
        std::thread::yield_now();
        let figures = std::fs::read_to_string("/proc/thread-self/schedstat").expect("CPU time is measured on Linux");
        figures.split(' ').next().unwrap().parse().unwrap()
    };
    let began = nanoseconds();
    work();
    (nanoseconds() - began) / 1e6
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Reads one figure from Linux's status of a process, such as the line `VmRSS` of the process `self`.
pub fn megabytes(process: &str, line: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes =
        status.lines().find_map(|it| it.strip_prefix(line)?[1..].trim().strip_suffix(" kB")?.parse::<f64>().ok());
    Some(kilobytes? * 1024.0 / 1e6)
}

pub fn resident_megabytes() -> f64 {
    megabytes("self", "VmRSS").expect("memory is measured on Linux")
}

pub fn lay_out(ctx: &egui::Context, size: [f32; 2], events: Vec<egui::Event>, content: impl FnMut(&mut egui::Ui)) {
    let input = egui::RawInput {
        screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, size.into())),
        events,
        ..Default::default()
    };
    let mut output = ctx.run_ui(input, content);
    std::hint::black_box(ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
    output.drop_without_applying_deltas();
}

impl Bench {
    pub fn open(entities: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let ctx = egui::Context::default();
        let root = folder.path().join("game");
        let scene = format!("Scene(version: 1, entities: [{entities}])");
        std::fs::create_dir(&root).unwrap();
        for (path, text) in [("project.ron", r#"Project(version: 1, main_scene: "main.ron")"#), ("main.ron", &scene)]
            .iter()
            .chain(files)
        {
            std::fs::write(root.join(path), text).unwrap();
        }
        let editor = Editor::new(
            &eframe::CreationContext::_new_kittest(ctx.clone()),
            Home(folder.path().join("home")),
            Some(&root),
        );
        let mut bench = Self { editor, ctx, scores: Scores::default(), folder };
        bench.settle();
        bench
    }

    pub fn work(&mut self) -> &mut cuelight::workspace::Workspace {
        self.editor.workspace.as_mut().unwrap()
    }

    pub fn frame(&mut self) {
        self.frame_with(Vec::new());
    }

    pub fn frame_with(&mut self, events: Vec<egui::Event>) {
        lay_out(&self.ctx, [1440.0, 900.0], events, |ui| {
            eframe::App::ui(&mut self.editor, ui, &mut eframe::Frame::_new_kittest())
        });
    }

    /// Runs frames until the background work has ended.
    pub fn settle(&mut self) {
        self.frame();
        while self.work().is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.frame();
        }
    }

    pub fn root(&self) -> std::path::PathBuf {
        self.folder.path().join("game")
    }
}

#[derive(Default)]
pub struct Scores {
    has_missed: bool,
}

impl Scores {
    pub fn report(&mut self, what: &str, value: f64, unit: &str, limit: Option<f64>) {
        let verdict =
            limit.map(|limit| format!("{} {limit}", if value < limit { "under" } else { "MISSED: not under" }));
        self.has_missed |= limit.is_some_and(|limit| value >= limit);
        println!("{what:<58} {value:>9.2} {unit:<3} {}", verdict.unwrap_or_default());
    }

    pub fn finish(self) -> ExitCode {
        ExitCode::from(u8::from(self.has_missed))
    }
}
