//! The game's thread. It plays one frame for each command, and answers with all that the editor shows.

use super::debugger::{DebugSettings, Debugger, FrameCost};
use super::history::{BUDGET_BYTES, Differ, Inspected, MAX_QUERIES, StateChange};
use super::launch::{CatchUp, Launch};
use super::link::{Command, DeviceRequests, EditorLink, FrameOutput, Pause, Update};
use super::{Divergence, live_edit};
use crate::base::Selection;
use cuelight_runtime::base::Problem;
use cuelight_runtime::engine::{Edit, Engine, FrameInput, Game, Moment, Observer, Setup};
use cuelight_runtime::replay::{Position, RecordedFrame, Replayer, Start};
use cuelight_runtime::trace::Checksum;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Instant;

/// While catching up, states are kept for only this many of the last frames.
const CAUGHT_UP_STATES: usize = 3600;
/// While catching up, the editor gets one update for this many frames.
const FRAMES_PER_BATCH: usize = 60;
/// Reading script fields for a larger selection would stall the game, and only a few can be shown.
const MAX_INSPECTED: usize = 200;

/// A snapshot takes the game far longer than changes of the same size, so it comes seldom. It must come often enough
/// that the history has several, since the oldest are dropped whole.
fn bytes_between_snapshots(snapshot_bytes: usize) -> usize {
    (snapshot_bytes * 16).clamp(256 << 10, BUDGET_BYTES / 4).max(snapshot_bytes * 3)
}

/// Finds the world's changes, and decides when a whole snapshot goes with them.
#[derive(Default)]
struct StateSampler {
    differ: Differ,
    inspected: Selection,
    bytes_until_snapshot: usize,
}

impl StateSampler {
    fn sample(&mut self, engine: &Engine) -> StateChange {
        let ids = self.inspected.ids();
        let inspected = Inspected::These(if ids.len() <= MAX_INSPECTED { ids } else { &[] });
        let delta = self.differ.diff(engine, inspected);
        self.bytes_until_snapshot = self.bytes_until_snapshot.saturating_sub(delta.bytes());
        let mut change = StateChange { frame: engine.clock().frame, delta, snapshot: None };
        if self.bytes_until_snapshot == 0 {
            let snapshot = Differ::default().diff(engine, inspected);
            self.bytes_until_snapshot = bytes_between_snapshots(snapshot.bytes());
            change.snapshot = Some(snapshot);
        }
        change
    }
}

/// The engine calls the driver from inside a frame, so its parts are in cells.
struct Driver {
    editor: EditorLink,
    debugger: RefCell<Debugger>,
    replayer: Replayer,
    sampler: RefCell<StateSampler>,
    outbox: RefCell<Update>,
    /// The number of the frame that is being played, or was played last.
    frame_number: Cell<usize>,
    frame: RefCell<RecordedFrame>,
    /// Set while catching up, editing or closing, when nothing may pause the game.
    ignores_breakpoints: Cell<bool>,
}

pub(super) fn run(launch: Launch, settings: DebugSettings, editor: EditorLink) {
    let driver = Rc::new(Driver {
        editor,
        debugger: RefCell::default(),
        replayer: Replayer::default(),
        sampler: RefCell::default(),
        outbox: RefCell::default(),
        frame_number: Cell::default(),
        frame: RefCell::default(),
        ignores_breakpoints: Cell::default(),
    });
    let mut game = None;
    match catch_unwind(AssertUnwindSafe(|| play(&driver, &mut game, launch, settings))) {
        Ok(Ok(())) => {}
        Ok(Err(problem)) => driver.outbox.borrow_mut().fail(problem),
        Err(panic) => {
            // With the frame that was under way, the recording leads to the same fault.
            driver.gather_frame();
            if let Some(game) = &game {
                _ = catch_unwind(AssertUnwindSafe(|| driver.gather_log(game)));
            }
            driver.outbox.borrow_mut().fail_with_panic(&*panic);
        }
    }
    // A game that has panicked may do so again as it is dropped.
    _ = catch_unwind(AssertUnwindSafe(|| drop(game)));
    driver.editor.send(Update { has_ended: true, ..driver.outbox.take() });
}

/// The game is left in `slot`, so that its log can be read after a panic.
fn play(driver: &Rc<Driver>, slot: &mut Option<Game>, launch: Launch, settings: DebugSettings) -> Result<(), Problem> {
    let assets = launch.assets.clone();
    let (setup, catch_up) = launch.prepare()?;
    driver.outbox.borrow_mut().start = Some(Start::of(&setup));
    let game = slot.insert(Game::new(Setup { draws_debug: true, ..setup })?);
    game.keep_queries(MAX_QUERIES);
    game.set_observer(driver.clone());
    game.draw_with(assets);
    let mut played = match catch_up {
        Some(catch_up) => driver.catch_up(game, &catch_up)?,
        None => 0,
    };
    driver.debugger.borrow_mut().configure(settings);
    while !game.wants_to_end()
        && let Some(input) = driver.serve_until_advance(game, None)
    {
        driver.play_frame(game, played, input)?;
        played += 1;
    }
    driver.ignores_breakpoints.set(true);
    game.close();
    driver.gather_log(game);
    Ok(())
}

/// How a replayed frame differs from the recorded one, if it does.
fn difference(catch_up: &CatchUp, game: &Game, number: usize, checksum: Option<Checksum>) -> Option<String> {
    let recording = &catch_up.recording;
    let in_checksums = checksum.zip(recording.frames[number].checksum).and_then(|(now, then)| {
        if catch_up.expects_changes {
            (now.callbacks != then.callbacks).then(|| format!("The callbacks first differ in frame {number}."))
        } else {
            recording.drift(number, now, game.project())
        }
    });
    in_checksums.or_else(|| recording.early_end(number, game))
}

impl Driver {
    /// Frame 0 loads the scene, and takes no input.
    fn play_frame(&self, game: &Game, number: usize, input: FrameInput) -> Result<(), Problem> {
        self.frame_number.set(number);
        self.frame.replace(RecordedFrame { input: input.clone(), ..RecordedFrame::default() });
        let (finished, times) = game.profiled(|| RecordedFrame::perform(game, (number > 0).then_some(input)));
        let finished = finished?;
        self.frame.replace_with(|begun| RecordedFrame { edits: std::mem::take(&mut begun.edits), ..finished });
        let requests = DeviceRequests { copied_text: game.take_copied_text(), rumbles: game.rumbles() };
        self.outbox.borrow_mut().requests = Some(requests);
        self.debugger.borrow_mut().end_frame();
        let mut update = self.full_update(game);
        update.cost.add_game(times, game.script_memory());
        self.editor.send(Update { has_advanced: true, ends_frame: true, ..update });
        Ok(())
    }

    /// Plays recorded frames as fast as they go, and returns how many.
    fn catch_up(&self, game: &Game, catch_up: &CatchUp) -> Result<usize, Problem> {
        self.ignores_breakpoints.set(true);
        let frames = &catch_up.recording.frames;
        let mut has_diverged = false;
        let mut played = 0;
        for (number, frame) in frames.iter().enumerate() {
            if self.editor.is_stopping() || game.wants_to_end() {
                break;
            }
            let checksum = self.replayer.play(game, number, frame, None)?;
            let description = if has_diverged { None } else { difference(catch_up, game, number, checksum) };
            let divergence = description.map(|description| Divergence { frame: number as u32, description });
            has_diverged |= divergence.is_some();
            self.frame_number.set(number);
            let files_read = self.replayer.take_files_read();
            self.frame.replace(RecordedFrame { checksum, files_read, ..frame.clone() });
            played += 1;
            self.gather_log(game);
            self.gather_frame();
            if frames.len() - number <= CAUGHT_UP_STATES {
                self.gather_state(game);
            }
            if divergence.is_some() || played % FRAMES_PER_BATCH == 0 {
                self.editor.send(Update { divergence, ..self.outbox.take() });
            }
        }
        self.ignores_breakpoints.set(false);
        // What was copied in a replay must not reach the clipboard.
        game.take_copied_text();
        self.answer_advance(game, None);
        Ok(played)
    }

    /// Carries out commands until one says to advance, and gives its input. Gives nothing when the run is to stop.
    fn serve_until_advance(&self, engine: &Engine, position: Option<Position>) -> Option<FrameInput> {
        while !self.editor.is_stopping() {
            match self.editor.next_command()? {
                Command::Advance(input, step) => {
                    self.debugger.borrow_mut().set_step(step);
                    return Some(input);
                }
                Command::Edit(edits) => {
                    for edit in edits.iter().filter_map(|edit| live_edit::resolve(engine, edit)) {
                        self.edit(engine, position, edit);
                    }
                }
                Command::Configure(settings, inspected) => {
                    self.debugger.borrow_mut().configure(settings);
                    self.sampler.borrow_mut().inspected = inspected;
                }
                Command::Stop => break,
            }
            self.editor.send(self.full_update(engine));
        }
        None
    }

    fn edit(&self, engine: &Engine, position: Option<Position>, edit: Edit) {
        self.ignores_breakpoints.set(true);
        if position.is_some() {
            engine.apply_edit(&edit)
        } else {
            engine.edit_between_frames(&edit)
        }
        self.ignores_breakpoints.set(false);
        self.frame.borrow_mut().edits.push((position, edit));
    }

    fn gather_log(&self, engine: &Engine) {
        let mut update = self.outbox.borrow_mut();
        let frame = engine.clock().frame;
        update.trace.append(engine.take_trace());
        update.messages.extend(engine.take_output().into_iter().map(|message| (frame, message)));
        update.timings.extend(self.debugger.borrow_mut().take_timings());
    }

    fn gather_frame(&self) {
        self.outbox.borrow_mut().recorded.push((self.frame_number.get(), self.frame.borrow().clone()));
    }

    fn gather_state(&self, engine: &Engine) {
        let change = self.sampler.borrow_mut().sample(engine);
        self.outbox.borrow_mut().states.push(change);
    }

    /// Everything that the editor needs to show the game as it is now.
    fn full_update(&self, engine: &Engine) -> Update {
        let began = Instant::now();
        self.gather_log(engine);
        self.gather_frame();
        self.gather_state(engine);
        let kept = Instant::now();
        let draw_list = engine.draw_list();
        let cost = FrameCost::of_update(kept - began, kept.elapsed());
        let output = FrameOutput {
            draw_list,
            is_pointer_captured: engine.is_pointer_captured(),
            is_typing: engine.is_typing(),
            scene: engine.scene_path(),
            voices: engine.voices(),
        };
        Update { output: Some(output), cost, ..self.outbox.take() }
    }

    fn answer_advance(&self, engine: &Engine, pause: Option<Pause>) {
        self.editor.send(Update { pause, has_advanced: true, ..self.full_update(engine) });
    }
}

impl Observer for Driver {
    fn wants_calls(&self) -> bool {
        self.replayer.wants_calls() || !self.ignores_breakpoints.get() && self.debugger.borrow().wants_calls()
    }

    fn observe(&self, engine: &Engine, moment: Moment) -> bool {
        let position = Some(self.replayer.pass(engine, moment));
        if self.ignores_breakpoints.get() || self.editor.is_stopping() {
            return false;
        }
        if let Moment::AfterCall(script, callback) = moment {
            self.debugger.borrow_mut().end_call(engine, script, callback);
        }
        let reason = self.debugger.borrow().reason_to_pause(engine, moment);
        let pauses = reason.is_some();
        if let Some(reason) = reason {
            let began = Instant::now();
            engine.timed(None, || {
                self.answer_advance(engine, Some(Pause { reason, call_stack: engine.call_chain(), position }));
                self.serve_until_advance(engine, position);
            });
            self.debugger.borrow_mut().exclude_pause(began.elapsed());
        }
        if let Moment::BeforeCall(..) = moment {
            self.debugger.borrow_mut().begin_call(engine);
        }
        pauses
    }
}
