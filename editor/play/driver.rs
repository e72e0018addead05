//! The game's thread. It plays one frame for each command, and answers with all that the editor shows.

use super::debugger::{Debugger, Stride, Wishes};
use super::differ::Differ;
use super::mirror::Delta;
use super::profile::Timing;
use super::{Launch, live_edit};
use crate::document::Selection;
use crate::field_edit::FieldEdit;
use crate::job::Wake;
use cuelight_runtime::audio::Voice;
use cuelight_runtime::game::{Edit, Engine, FrameInput, Game, Moment, Observer, Output};
use cuelight_runtime::problem::Problem;
use cuelight_runtime::render::DrawList;
use cuelight_runtime::replay::{Position, RecordedFrame, Recording, Replayer, Start};
use cuelight_runtime::trace::Chunk;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender};
use std::time::Instant;

/// While catching up, states are kept for only this many of the last frames.
const CAUGHT_UP_STATES: usize = 3600;
const FRAMES_A_BATCH: usize = 60;

pub(super) enum Command {
    /// Goes on to the end of the frame, unless something holds the game. A held game ignores the input.
    Advance(FrameInput, Option<Stride>),
    Edit(Vec<FieldEdit>),
    Want(Wishes, Selection),
    Stop,
}

/// Where the game is held, and why.
#[derive(Clone, Debug)]
pub struct Hold {
    /// Such as "before Coin.onDisable".
    pub reason: String,
    /// What is running, outermost first.
    pub chain: Vec<String>,
    /// None between frames.
    pub position: Option<Position>,
}

#[derive(Default)]
pub(super) struct Update {
    pub chunk: Chunk,
    pub output: Vec<(u32, Output)>,
    pub timings: Vec<Timing>,
    /// Each change with its frame, and now and then the whole state after it.
    pub states: Vec<(u32, Delta, Option<Delta>)>,
    pub draw_list: Option<DrawList>,
    pub start: Option<Start>,
    /// Frames by their numbers. An unfinished one comes again.
    pub recorded: Vec<(usize, RecordedFrame)>,
    pub hold: Option<Hold>,
    /// The first frame that differs from the one that it replays, and how.
    pub difference: Option<(u32, String)>,
    /// Whether this answers a command to advance.
    pub has_advanced: bool,
    pub is_pointer_captured: bool,
    pub is_typing: bool,
    pub voices: Vec<Voice>,
    pub has_ended: bool,
}

pub(super) struct Channels {
    pub commands: Receiver<Command>,
    pub updates: SyncSender<Update>,
    pub wake: Wake,
    /// Set by Stop, which must also end catching up.
    pub is_stopping: Arc<AtomicBool>,
}

struct Driver {
    channels: Channels,
    debugger: RefCell<Debugger>,
    replayer: Replayer,
    differ: RefCell<Differ>,
    /// How many more bytes of changes there may be before the next whole state.
    allowance: Cell<usize>,
    inspected: RefCell<Selection>,
    outbox: RefCell<Update>,
    /// The frame that is being played, or was played last.
    frame: RefCell<(usize, RecordedFrame)>,
    /// While catching up, editing or closing, nothing holds the game.
    is_muted: Cell<bool>,
}

pub(super) fn run(launch: Launch, wishes: Wishes, channels: Channels) {
    let driver = Rc::new(Driver {
        channels,
        debugger: RefCell::default(),
        replayer: Replayer::default(),
        differ: RefCell::default(),
        allowance: Cell::default(),
        inspected: RefCell::default(),
        outbox: RefCell::default(),
        frame: RefCell::default(),
        is_muted: Cell::default(),
    });
    if let Err(problem) = play(&driver, launch, wishes) {
        driver.outbox.borrow_mut().output.push((0, Output::Problem { number: usize::MAX, problem }));
    }
    driver.post(|update| update.has_ended = true);
}

fn play(driver: &Rc<Driver>, launch: Launch, wishes: Wishes) -> Result<(), Problem> {
    let (art, (setup, catch_up)) = (launch.art.clone(), launch.prepare()?);
    driver.outbox.borrow_mut().start = Some(Start::of(&setup));
    let game = Game::new(setup)?;
    game.set_observer(driver.clone());
    game.draw_with(art);
    let mut played =
        catch_up.map_or(Ok(0), |(recording, with_changes)| driver.catch_up(&game, &recording, with_changes))?;
    driver.debugger.borrow_mut().set_wishes(wishes, &game);
    while !game.wants_to_end()
        && let Some(input) = driver.wait(&game, None)
    {
        driver.frame.replace((played, RecordedFrame { input: input.clone(), ..RecordedFrame::default() }));
        let frame = RecordedFrame::perform(&game, (played > 0).then_some(input))?;
        driver
            .frame
            .replace_with(|(_, begun)| (played, RecordedFrame { edits: std::mem::take(&mut begun.edits), ..frame }));
        played += 1;
        driver.debugger.borrow_mut().end_frame();
        let change = driver.debugger.borrow_mut().changed_field(&game);
        let hold = change.map(|change| Hold {
            reason: format!("after the frame: {change}"),
            chain: Vec::new(),
            position: None,
        });
        driver.send(&game, |update| (update.hold, update.has_advanced) = (hold, true));
    }
    driver.is_muted.set(true);
    game.close();
    driver.gather_log(&game);
    Ok(())
}

impl Driver {
    /// Plays recorded frames as fast as they go, and returns how many.
    fn catch_up(&self, game: &Game, recording: &Recording, with_changes: bool) -> Result<usize, Problem> {
        self.is_muted.set(true);
        let (mut has_differed, mut played) = (false, 0);
        for (number, frame) in recording.frames.iter().enumerate() {
            if self.channels.is_stopping.load(Relaxed) || game.wants_to_end() {
                break;
            }
            let checksum = self.replayer.play(game, number, frame, None)?;
            let difference =
                checksum.zip(frame.checksum).filter(|_| !has_differed).and_then(|(now, then)| match with_changes {
                    true => (now.callbacks != then.callbacks)
                        .then(|| format!("The callbacks first differ in frame {number}.")),
                    false => recording.drift(number, now, game.project()),
                });
            let difference = difference.or_else(|| recording.early_end(number, game).filter(|_| !has_differed));
            has_differed |= difference.is_some();
            self.frame.replace((number, RecordedFrame { checksum, ..frame.clone() }));
            played += 1;
            self.gather_log(game);
            self.gather_frame();
            if recording.frames.len() - number <= CAUGHT_UP_STATES {
                self.gather_state(game);
            }
            if difference.is_some() || played % FRAMES_A_BATCH == 0 {
                self.post(|update| update.difference = difference.map(|text| (number as u32, text)));
            }
        }
        self.is_muted.set(false);
        self.send(game, |update| update.has_advanced = true);
        Ok(played)
    }

    /// Serves commands until one says to go on. Gives nothing when the run is to stop.
    fn wait(&self, engine: &Engine, position: Option<Position>) -> Option<FrameInput> {
        while !self.channels.is_stopping.load(Relaxed) {
            match self.channels.commands.recv().ok()? {
                Command::Advance(input, stride) => {
                    self.debugger.borrow_mut().stride = stride;
                    return Some(input);
                }
                Command::Edit(edits) => edits
                    .iter()
                    .filter_map(|edit| live_edit::resolve(engine, edit))
                    .for_each(|it| self.edit(engine, position, it)),
                Command::Want(wishes, inspected) => {
                    self.debugger.borrow_mut().set_wishes(wishes, engine);
                    self.inspected.replace(inspected);
                }
                Command::Stop => break,
            }
            self.send(engine, |_| ());
        }
        None
    }

    fn edit(&self, engine: &Engine, position: Option<Position>, edit: Edit) {
        self.is_muted.set(true);
        if position.is_some() {
            engine.apply_edit(&edit)
        } else {
            engine.edit_between_frames(&edit)
        }
        self.is_muted.set(false);
        self.frame.borrow_mut().1.edits.push((position, edit));
        // The designer's own change is no news to them.
        self.debugger.borrow_mut().changed_field(engine);
    }

    fn gather_log(&self, engine: &Engine) {
        let (update, frame) = (&mut *self.outbox.borrow_mut(), engine.clock().frame);
        update.chunk.append(engine.take_trace());
        update.output.extend(engine.take_output().into_iter().map(|output| (frame, output)));
        update.timings.append(&mut self.debugger.borrow_mut().timings);
    }

    fn gather_frame(&self) {
        self.outbox.borrow_mut().recorded.push(self.frame.borrow().clone());
    }

    fn gather_state(&self, engine: &Engine) {
        let inspected = self.inspected.borrow();
        // Reading fields for a huge selection would stall the game, and only a few can be shown.
        let is_inspected = |id: &cuelight_runtime::schema::Id| inspected.ids().len() <= 200 && inspected.contains(id);
        let change = self.differ.borrow_mut().diff(engine, is_inspected);
        self.allowance.update(|bytes| bytes.saturating_sub(change.bytes()));
        let whole = (self.allowance.get() == 0).then(|| Differ::default().diff(engine, is_inspected));
        whole.iter().for_each(|whole| self.allowance.set((whole.bytes() * 3).max(256 << 10)));
        self.outbox.borrow_mut().states.push((engine.clock().frame, change, whole));
    }

    fn send(&self, engine: &Engine, finish: impl FnOnce(&mut Update)) {
        self.gather_log(engine);
        self.gather_frame();
        self.gather_state(engine);
        self.post(|update| {
            (update.draw_list, update.is_pointer_captured) = (Some(engine.draw_list()), engine.is_pointer_captured());
            (update.is_typing, update.voices) = (engine.is_typing(), engine.voices());
            finish(update);
        });
    }

    fn post(&self, finish: impl FnOnce(&mut Update)) {
        let mut update = self.outbox.take();
        finish(&mut update);
        _ = self.channels.updates.send(update);
        (self.channels.wake)();
    }
}

impl Observer for Driver {
    fn wants_calls(&self) -> bool {
        self.replayer.wants_calls() || !self.is_muted.get() && self.debugger.borrow().wants_calls()
    }

    fn observe(&self, engine: &Engine, moment: Moment) -> bool {
        let position = Some(self.replayer.pass(engine, moment));
        if self.is_muted.get() || self.channels.is_stopping.load(Relaxed) {
            return false;
        }
        if let Moment::AfterCall(script, callback) = moment {
            self.debugger.borrow_mut().end_call(engine, script, callback);
        }
        let reason = self.debugger.borrow_mut().reason(engine, moment);
        let holds = reason.is_some();
        if let Some(reason) = reason {
            let (began, hold) = (Instant::now(), Hold { reason, chain: engine.call_chain(), position });
            self.send(engine, |update| (update.hold, update.has_advanced) = (Some(hold), true));
            self.wait(engine, position);
            self.debugger.borrow_mut().discount(began.elapsed());
        }
        if let Moment::BeforeCall(..) = moment {
            self.debugger.borrow_mut().begin_call(engine);
        }
        holds
    }
}
