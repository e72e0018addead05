//! A game, with all that the command line asks of its run.

use super::Options;
use super::log::complain;
use super::tape::Tape;
use crate::backend::gpu::{Gpu, Renderer};
use crate::base::Code;
use crate::base::Problem;
use crate::engine::why::Question;
use crate::engine::{FrameInput, Game, Output, Setup};
use crate::files::write_atomically;
use crate::systems::input::Event;
use crate::trace::JsonlWriter;
use glam::UVec2;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

pub struct Session {
    pub game: Game,
    options: Options,
    quiet: bool,
    tape: Tape,
    scripted: BTreeMap<u32, Vec<Event>>,
    trace: Option<JsonlWriter<BufWriter<File>>>,
    /// The place of each different problem, and how often it has come.
    problems: Vec<(String, u64)>,
    load_ms: f64,
    frame_ms: Vec<f64>,
    frame_began: Option<Instant>,
}

pub(super) fn unwritable(path: &Path, error: impl std::fmt::Display) -> Problem {
    Problem::error(
        Code::UnwritableFile,
        path.display(),
        format!("cannot write this file: {error}; check that its folder exists and has room"),
    )
}

impl Session {
    /// Plays frame 0. With a question, the answer is all that goes to standard output.
    pub fn start(mut setup: Setup, options: &Options, question: Option<Question>) -> Result<Self, Problem> {
        let (began, scripted) = (Instant::now(), options.scripted_input()?);
        let trace = options
            .trace
            .as_ref()
            .map(|path| File::create(path).map_err(|error| unwritable(path, error)))
            .transpose()?;
        let mut tape = Tape::prepare(&mut setup, options)?;
        let game = Game::new(setup)?;
        let quiet = question.map(|question| game.ask(question)).is_some();
        tape.play(&game, None)?;
        let mut session = Self {
            game,
            quiet,
            tape,
            options: options.clone(),
            scripted,
            trace: trace.map(|file| JsonlWriter::new(BufWriter::new(file))),
            problems: Vec::new(),
            load_ms: began.elapsed().as_secs_f64() * 1000.0,
            frame_ms: Vec::new(),
            frame_began: None,
        };
        session.drain()?;
        Ok(session)
    }

    pub fn is_over(&self) -> bool {
        self.game.wants_to_end()
            || self.tape.has_run_out()
            || self.options.frames.is_some_and(|frames| self.game.clock().frame >= frames)
    }

    pub fn is_replay(&self) -> bool {
        self.options.replay.is_some()
    }

    pub fn run_headless(&mut self) -> Result<(), Problem> {
        while !self.is_over() {
            self.frame(FrameInput::lasting(super::FIXED_DT))?;
        }
        Ok(())
    }

    /// A frame lasts until the next begins, so that drawing it counts too.
    fn end_timing(&mut self) {
        self.frame_ms.extend(self.frame_began.take().map(|began| began.elapsed().as_secs_f64() * 1000.0));
    }

    pub fn frame(&mut self, mut input: FrameInput) -> Result<(), Problem> {
        self.end_timing();
        self.frame_began = self.options.stats.as_ref().map(|_| Instant::now());
        input.dt = self.options.dt.unwrap_or(input.dt);
        input.events.extend(self.scripted.remove(&(self.game.clock().frame + 1)).into_iter().flatten());
        self.tape.play(&self.game, Some(input))?;
        self.drain()
    }

    fn drain(&mut self) -> Result<(), Problem> {
        for output in self.game.take_output() {
            match output {
                Output::Print(..) if self.quiet => {}
                Output::Print(text, _) => _ = writeln!(std::io::stdout(), "{text}"),
                Output::Problem { problem, .. } => {
                    self.problems.push((problem.place(), 1));
                    complain(problem);
                }
                Output::Repeat { number, count } => self.problems[number].1 = count,
            }
        }
        let chunk = self.game.take_trace();
        let Some((trace, path)) = self.trace.as_mut().zip(self.options.trace.as_ref()) else { return Ok(()) };
        trace.write(&chunk).map_err(|error| unwritable(path, error))
    }

    /// Closes the scene and writes the files. Returns whether the run had no error.
    pub fn finish(mut self, gpu: Option<Gpu>) -> Result<bool, Problem> {
        self.end_timing();
        let pictured = self.options.screenshot.as_ref().map_or(Ok(()), |path| self.screenshot(path, gpu));
        self.game.close();
        self.drain()?;
        for (place, count) in self.problems.iter().filter(|(_, count)| *count > 1) {
            complain(format_args!("{place}: this happened {count} times"));
        }
        if let Some((trace, path)) = self.trace.take().zip(self.options.trace.as_ref()) {
            trace.finish().map_err(|error| unwritable(path, error))?;
        }
        if let Some(path) = &self.options.stats {
            std::fs::write(path, self.stats()).map_err(|error| unwritable(path, error))?;
        }
        let is_sound = self.tape.finish()?;
        pictured.map(|()| is_sound && !self.game.had_error())
    }

    fn screenshot(&self, path: &Path, gpu: Option<Gpu>) -> Result<(), Problem> {
        let (settings, failed) =
            (&self.game.project().settings, |error| Problem::error(Code::Unavailable, path.display(), error));
        let mut renderer = Renderer::new(gpu.map_or_else(Gpu::headless, Ok).map_err(failed)?, settings.render.msaa);
        let (mut target, list) =
            (renderer.target(UVec2::new(settings.window.width, settings.window.height)), self.game.draw_list());
        if list.cameras.is_empty() && list.ui.is_empty() {
            complain(failed("the scene has no active Camera, so the picture is black; add one".into()).into_warning());
        }
        renderer.draw(&mut target, &list);
        write_atomically(path, &target.to_png(renderer.gpu()).map_err(failed)?).map_err(|error| unwritable(path, error))
    }

    fn stats(&self) -> String {
        let mut times = self.frame_ms.clone();
        times.sort_by(f64::total_cmp);
        let percentile = |share: usize| times.get(times.len() * share / 100).copied().unwrap_or_default();
        let stats = serde_json::json!({
            "load_ms": self.load_ms,
            "frames": times.len(),
            "median_ms": percentile(50),
            "mean_ms": times.iter().sum::<f64>() / times.len().max(1) as f64,
            "p95_ms": percentile(95),
        });
        format!("{stats}\n")
    }
}
