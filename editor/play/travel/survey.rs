//! Plays a whole run again, to count its lines and to collect what its log points say.

use super::Spot;
use super::breaks::{ArmedLines, applies};
use super::reel::Reel;
use crate::base::tasks::{Wake, spawn_thread};
use crate::play::debugger::LineBreakpoint;
use cuelight_runtime::base::Problem;
use cuelight_runtime::engine::Engine;
use cuelight_runtime::engine::debug::{LineObserver, Message, Probe, Source};
use cuelight_runtime::player::STACK_BYTES;
use cuelight_runtime::replay::Replayer;
use cuelight_runtime::schema::Id;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

/// Each log point keeps its first messages, up to this many.
pub const MAX_MESSAGES: usize = 200_000;
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, PartialEq)]
pub struct LogMessage {
    pub spot: Spot,
    /// How many prints and problems its frame had before it.
    pub outputs: usize,
    pub text: String,
    /// The first of the message's values that is a number.
    pub number: Option<f64>,
    /// The entity whose script ran the line.
    pub entity: Option<Id>,
}

/// How often each line of a file has run since its latest text was loaded.
#[derive(Clone, Debug)]
pub struct LineCounts {
    pub path: Arc<str>,
    pub text: Arc<str>,
    /// Each line that begins a statement, in order, with its count.
    pub counts: Vec<(u32, u64)>,
}

#[derive(Default)]
pub struct Findings {
    /// Each log point, with its messages in order.
    pub log_points: Vec<(LineBreakpoint, Vec<LogMessage>)>,
    pub files: Vec<LineCounts>,
    pub frames_done: u32,
}

struct Batch {
    /// Each with the index of its log point.
    messages: Vec<(usize, LogMessage)>,
    files: Vec<LineCounts>,
    frames_done: u32,
}

struct Surveyor {
    points: RefCell<ArmedLines>,
    totals: RefCell<Vec<usize>>,
    messages: RefCell<Vec<(usize, LogMessage)>>,
    frame: Cell<u32>,
}

impl LineObserver for Surveyor {
    fn compiled(&self, _: &Engine, source: &Rc<Source>) {
        self.points.borrow_mut().arm(source);
    }

    fn observe(&self, engine: &Engine, probe: Probe) -> bool {
        let Probe::Line(line) = probe else { return false };
        let mut totals = self.totals.borrow_mut();
        for (index, point) in self.points.borrow().on(&line) {
            let Message { text, number } = match applies(point, engine, &line) {
                _ if totals[index] == MAX_MESSAGES => continue,
                Ok(false) => continue,
                Ok(true) => engine.interpolate(&point.message),
                Err(error) => Message { text: format!("<{error}>"), number: None },
            };
            totals[index] += 1;
            let entity = engine.running_entity().map(|key| engine.world()[key].id.clone());
            let spot = Spot::at_line(self.frame.get(), line.number);
            self.messages
                .borrow_mut()
                .push((index, LogMessage { spot, outputs: engine.output_waiting(), text, number, entity }));
        }
        false
    }
}

fn counts_of(engine: &Engine) -> Vec<LineCounts> {
    let mut files: Vec<LineCounts> = Vec::new();
    for source in engine.sources().iter().rev() {
        if files.iter().all(|file| file.path != source.path) {
            files.push(LineCounts { path: source.path.clone(), text: source.text.clone(), counts: source.counts() });
        }
    }
    files
}

/// `more` gets a message when the reel may have grown, and is disconnected when the survey is to end.
fn survey(reel: &Reel, points: Vec<LineBreakpoint>, more: &Receiver<()>, send: impl Fn(Batch)) -> Result<(), Problem> {
    let surveyor = Rc::new(Surveyor {
        totals: RefCell::new(vec![0; points.len()]),
        points: RefCell::new(ArmedLines::new(points)),
        messages: RefCell::default(),
        frame: Cell::default(),
    });
    let game = reel.new_game()?;
    let replayer = Replayer::attached_to(&game);
    game.debug_lines(surveyor.clone())?;
    let mut last_report = Instant::now();
    for frame in 0.. {
        while frame >= reel.len() && more.recv().is_ok() {}
        if more.try_recv() == Err(TryRecvError::Disconnected) {
            break;
        }
        reel.make_edits_before(&game, frame);
        surveyor.frame.set(frame);
        reel.play(&game, &replayer, frame)?;
        if frame + 1 == reel.len() || last_report.elapsed() > REPORT_INTERVAL {
            last_report = Instant::now();
            send(Batch { messages: surveyor.messages.take(), files: counts_of(&game), frames_done: frame + 1 });
        }
    }
    Ok(())
}

/// The session's end of a survey. Dropping it ends the thread.
pub(super) struct Survey {
    findings: Findings,
    more: Sender<()>,
    /// How many frames the thread was last told of.
    frames_offered: u32,
    batches: Receiver<Batch>,
    /// The run cannot be played again. A replica that tries says why.
    has_failed: bool,
}

impl Survey {
    pub fn start(reel: Reel, points: Vec<LineBreakpoint>, wake: Wake) -> Self {
        let (more, nudges) = channel();
        let (outbox, batches) = channel();
        let log_points = points.iter().map(|point| (point.clone(), Vec::new())).collect();
        let send = move |batch| {
            _ = outbox.send(batch);
            wake();
        };
        let thread = spawn_thread("survey", STACK_BYTES, move || _ = survey(&reel, points, &nudges, send));
        let findings = Findings { log_points, ..Findings::default() };
        Self { findings, more, frames_offered: 0, batches, has_failed: thread.is_err() }
    }

    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Whether it has yet to play all the frames that it has been offered.
    pub fn is_busy(&self) -> bool {
        !self.has_failed && self.findings.frames_done < self.frames_offered
    }

    pub fn offer(&mut self, frames: u32) {
        if std::mem::replace(&mut self.frames_offered, frames) != frames {
            _ = self.more.send(());
        }
    }

    pub fn take_batches(&mut self) {
        loop {
            let batch = match self.batches.try_recv() {
                Ok(batch) => batch,
                Err(error) => return self.has_failed |= error == TryRecvError::Disconnected,
            };
            for (index, message) in batch.messages {
                self.findings.log_points[index].1.push(message);
            }
            self.findings.files = batch.files;
            self.findings.frames_done = batch.frames_done;
        }
    }
}
