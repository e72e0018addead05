//! A game, with all that the command line asks of its run.

use super::Options;
use super::bug_reports::BugReports;
use super::log::print_error;
use super::log_points::{LogPoints, Said};
use super::recording::RecordingMode;
use super::remote::{Remote, Report, Turn};
#[cfg(feature = "gpu")]
use crate::backend::gpu::{Gpu, Renderer};
use crate::base::{Code, Problem};
use crate::engine::why::Question;
use crate::engine::writes::FieldPath;
use crate::engine::{FrameInput, Game, Output, Setup};
use crate::replay::{RecordedFrame, Start};
use crate::systems::input::Event;
use crate::trace::JsonlWriter;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

/// What a run is played to find out.
pub enum Inquiry {
    Why(Question),
    /// What changes a field.
    Who(FieldPath),
    /// Whatever a debugger asks.
    Debug(Remote),
}

pub struct Session {
    pub game: Game,
    options: Options,
    /// Whether what scripts print is left out of standard output.
    quiet: bool,
    recording: RecordingMode,
    pub(super) bug_reports: Option<BugReports>,
    log_points: Rc<LogPoints>,
    remote: Option<Remote>,
    /// Whether the debugger has ended the run.
    is_dismissed: bool,
    /// The events of `--input`, by frame.
    scripted: BTreeMap<u32, Vec<Event>>,
    trace: Option<JsonlWriter<BufWriter<File>>>,
    /// The place of each different problem, and how often it has come.
    problems: Vec<(String, u64)>,
    load_ms: f64,
    frame_ms: Vec<f64>,
    frame_began: Option<Instant>,
    /// The device to take the screenshot with, if one is open already.
    #[cfg(feature = "gpu")]
    gpu: Option<Gpu>,
}

pub(super) fn unwritable(path: &Path, error: impl std::fmt::Display) -> Problem {
    Problem::error(
        Code::UnwritableFile,
        path.display(),
        format!("cannot write this file: {error}; check that its folder exists and has room"),
    )
}

impl Session {
    /// Plays frame 0. With an inquiry, what scripts print is left out, so that the answer stands alone.
    pub fn start(mut setup: Setup, options: &Options, inquiry: Option<Inquiry>) -> Result<Self, Problem> {
        let began = Instant::now();
        super::outputs::check(options, &setup)?;
        if let Ok(tiles) = setup.project.files.read(crate::files::pack::NAVIGATION) {
            crate::systems::navigation::use_shipped_tiles(&tiles);
        }
        let scripted = options.scripted_input()?;
        let log_points = Rc::new(LogPoints::new(&options.log, &setup.project)?);
        let trace = options
            .trace
            .as_ref()
            .map(|path| File::create(path).map_err(|error| unwritable(path, error)))
            .transpose()?;
        let mut recording = RecordingMode::prepare(&mut setup, options)?;
        let has_player = !options.headless && options.replay.is_none();
        let bug_reports = if has_player { BugReports::start(&mut setup) } else { None };
        if let Some(Inquiry::Debug(remote)) = &inquiry {
            (remote.report)(Report::Began(Start::of(&setup)));
        }
        let game = Game::new(setup)?;
        let quiet = inquiry.is_some();
        if !options.log.is_empty() || matches!(inquiry, Some(Inquiry::Who(_))) {
            game.debug_lines(log_points.clone())?;
            // Following lines is slow, and must not make the watchdog stop a call that would have finished.
            game.extend_time_budget(true);
        }
        let mut remote = None;
        match inquiry {
            Some(Inquiry::Why(question)) => game.ask(question),
            Some(Inquiry::Who(field)) => game.watch_fields(vec![field]),
            Some(Inquiry::Debug(given)) => remote = Some(given),
            None => {}
        }
        let loading = recording.play(&game, None)?;
        let mut session = Self {
            game,
            quiet,
            recording,
            bug_reports,
            log_points,
            remote,
            is_dismissed: false,
            options: options.clone(),
            scripted,
            trace: trace.map(|file| JsonlWriter::new(BufWriter::new(file))),
            problems: Vec::new(),
            load_ms: began.elapsed().as_secs_f64() * 1000.0,
            frame_ms: Vec::new(),
            frame_began: None,
            #[cfg(feature = "gpu")]
            gpu: None,
        };
        session.drain(loading)?;
        Ok(session)
    }

    pub fn is_over(&self) -> bool {
        self.game.wants_to_end()
            || self.is_dismissed
            || self.recording.has_run_out()
            || self.options.frames.is_some_and(|frames| self.game.clock().frame >= frames)
    }

    pub fn is_replay(&self) -> bool {
        self.options.replay.is_some()
    }

    /// Whether the next frame may be played. This waits a little for a debugger that is holding the game.
    pub(super) fn wait_for_turn(&mut self) -> bool {
        let turn = self.remote.as_ref().map_or(Turn::Play, Remote::wait_for_turn);
        self.is_dismissed = turn == Turn::End;
        turn == Turn::Play
    }

    pub fn run_headless(&mut self) -> Result<(), Problem> {
        while !self.is_over() {
            if self.wait_for_turn() {
                self.frame(FrameInput::lasting(super::FIXED_DT))?;
            }
        }
        Ok(())
    }

    /// A frame lasts until the next begins, so that drawing it counts too.
    fn end_timing(&mut self) {
        if let Some(began) = self.frame_began.take() {
            self.frame_ms.push(began.elapsed().as_secs_f64() * 1000.0);
        }
    }

    pub fn frame(&mut self, mut input: FrameInput) -> Result<(), Problem> {
        self.end_timing();
        if self.options.stats.is_some() {
            self.frame_began = Some(Instant::now());
        }
        input.dt = self.options.dt.unwrap_or(input.dt);
        if let Some(events) = self.scripted.remove(&(self.game.clock().frame + 1)) {
            input.events.extend(events);
        }
        let played = self.recording.play(&self.game, Some(input))?;
        self.drain(played)
    }

    /// Prints what the game has said, and writes what it has logged.
    fn drain(&mut self, played: Option<RecordedFrame>) -> Result<(), Problem> {
        if let Some((reports, frame)) = self.bug_reports.as_mut().zip(played.as_ref()) {
            reports.add(frame, &self.game);
        }
        let faults = self.recording.take_faults().into_iter();
        let faults = faults.map(|problem| Said::Replay(Box::new(problem)));
        for said in self.log_points.take_said(&self.game).into_iter().chain(faults) {
            match said {
                Said::Game(output) if let Some(remote) = &self.remote => (remote.report)(Report::Said(output)),
                Said::Replay(problem) if let Some(remote) = &self.remote => {
                    (remote.report)(Report::Said(Output::Problem { number: usize::MAX, problem: *problem }));
                }
                Said::Replay(problem) => print_error(problem),
                Said::Game(Output::Print(..)) if self.quiet => {}
                Said::Game(Output::Print(text, _)) | Said::LogPoint(text) => {
                    _ = writeln!(std::io::stdout(), "{text}");
                }
                Said::Game(Output::Problem { problem, .. }) => {
                    self.problems.push((problem.place(), 1));
                    if let Some(reports) = &mut self.bug_reports {
                        reports.note(&problem);
                    }
                    print_error(problem);
                }
                Said::Game(Output::Repeat { number, count }) => self.problems[number].1 = count,
            }
        }
        if let Some((remote, frame)) = self.remote.as_ref().zip(played) {
            (remote.report)(Report::Played(frame));
        }
        let chunk = self.game.take_trace();
        let Some((trace, path)) = self.trace.as_mut().zip(self.options.trace.as_ref()) else { return Ok(()) };
        trace.write(&chunk).map_err(|error| unwritable(path, error))
    }

    /// Closes the scene and writes the files. Returns the exit status.
    pub fn finish(mut self) -> Result<u8, Problem> {
        self.end_timing();
        // A screenshot that fails must not keep the other files from being written.
        let screenshot = self.options.screenshot.as_ref().map(|path| self.screenshot(path));
        self.game.close();
        self.drain(None)?;
        for (place, count) in self.problems.iter().filter(|(_, count)| *count > 1) {
            print_error(format_args!("{place}: this happened {count} times"));
        }
        for warning in self.log_points.silent() {
            print_error(warning);
        }
        if let Some((trace, path)) = self.trace.take().zip(self.options.trace.as_ref()) {
            trace.finish().map_err(|error| unwritable(path, error))?;
        }
        if let Some(path) = &self.options.stats {
            std::fs::write(path, self.stats()).map_err(|error| unwritable(path, error))?;
        }
        let replay_matched = self.recording.finish()?;
        screenshot.transpose()?;
        Ok(self.game.exit_status().max(super::status_of(replay_matched && !self.game.had_error())))
    }

    /// Makes the screenshot use a device that is open already.
    #[cfg(feature = "gpu")]
    pub fn use_gpu(&mut self, gpu: Gpu) {
        self.gpu = Some(gpu);
    }

    #[cfg(feature = "gpu")]
    fn screenshot(&self, path: &Path) -> Result<(), Problem> {
        let settings = &self.game.project().settings;
        let failed = |error| Problem::in_file(path.display(), &error);
        let gpu = match &self.gpu {
            Some(gpu) => gpu.clone(),
            None => Gpu::headless().map_err(failed)?,
        };
        let mut renderer = Renderer::new(gpu, settings.render.msaa);
        let mut target = renderer.target(glam::UVec2::new(settings.window.width, settings.window.height));
        let mut list = self.game.draw_list();
        // Auto saves time in each frame, and here there is only one.
        if list.render.quality == crate::files::Quality::Auto {
            list.render.quality = crate::files::Quality::High;
        }
        if list.cameras.is_empty() && list.ui.is_empty() {
            let message = "the scene has no active Camera, so the picture is black; add one";
            print_error(Problem::warning(Code::MissingComponent, path.display(), message));
        }
        renderer.draw(&mut target, &list);
        let png = target.to_png(renderer.gpu()).map_err(failed)?;
        crate::files::write_atomically(path, &png).map_err(|error| unwritable(path, error))
    }

    #[cfg(not(feature = "gpu"))]
    fn screenshot(&self, path: &Path) -> Result<(), Problem> {
        Err(Problem::error(
            Code::Unavailable,
            path.display(),
            "this program was built without drawing; omit --screenshot",
        ))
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
