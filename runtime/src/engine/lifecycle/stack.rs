//! The script code that is running: what it is, why it was called, and for how long it has run.

use crate::base::{Callback, Problem};
use crate::engine::luau::ClassId;
use crate::engine::{Engine, RuleStep};
use crate::trace::{Cause, Seq};
use crate::world::ComponentKey;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A call that the watchdog finds running this many times in a row has used up its time.
const BUDGET_TICKS: u32 = 12;

/// A piece of script code that the engine runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Work {
    Callback(ComponentKey, Callback),
    /// One callback of many scripts. The script that is running is whichever the pass has reached.
    Pass(Callback),
    Task(ComponentKey),
    /// A signal's handler, or a method called on a group.
    Handler(ComponentKey),
    /// The top level of a file.
    Load(ClassId),
    /// A rule or one of its actions, with the number of its note in the log.
    Rule {
        step: RuleStep,
        row: Option<u32>,
    },
}

/// A point at which a debugger may hold the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    BeforeCall(ComponentKey, Callback),
    AfterCall(ComponentKey, Callback),
    /// A rule has been set off, or one of its actions is next.
    BeforeRule(RuleStep),
    AfterPhysicsStep,
    /// A script has raised an error, and its call has ended.
    Error,
}

pub trait Observer {
    /// Whether to be shown the moments around every callback, which makes passes several times slower.
    fn wants_calls(&self) -> bool;

    /// May block, and may read the engine meanwhile. Returns whether it held the game.
    fn observe(&self, engine: &Engine, moment: Moment) -> bool;
}

/// The watchdog's verdict on the code that is running.
pub(crate) enum Budget {
    Fine,
    /// An outer call is overdue, and control has yet to come back to it.
    OuterCallOverdue,
    /// Fields are being watched, and are compared at every interrupt.
    Watched,
    /// The innermost call must be stopped.
    Spent,
}

/// A call that the watchdog has stopped.
pub(super) struct Timeout {
    pub problem: Problem,
    /// The class whose code it was.
    pub class: Option<ClassId>,
}

struct Frame {
    work: Work,
    /// The callback that the log holds responsible for what is done here. A pass has none of its own.
    seq: Option<Seq>,
    /// How many of the watchdog's ticks the call has run for.
    ticks: u32,
    /// For a pass, the index that it had reached at the last tick.
    pass_index: usize,
    timeout: Option<Box<Timeout>>,
}

#[derive(Default)]
pub(crate) struct CallStack {
    frames: RefCell<Vec<Frame>>,
    cause: Cell<Cause>,
    observer: RefCell<Option<Rc<dyn Observer>>>,
    timeouts: Cell<u32>,
    is_budget_extended: Cell<bool>,
    /// Code whose lines are being debugged is many times slower.
    is_debugged: Cell<bool>,
    is_aborted: Cell<bool>,
}

impl CallStack {
    pub fn depth(&self) -> usize {
        self.frames.borrow().len()
    }

    /// What is running, outermost first.
    pub fn all(&self) -> Vec<Work> {
        self.frames.borrow().iter().map(|frame| frame.work).collect()
    }

    pub(super) fn find_outermost<T>(&self, find: impl Fn(Work) -> Option<T>) -> Option<T> {
        self.frames.borrow().iter().find_map(|frame| find(frame.work))
    }

    pub(super) fn find_innermost<T>(&self, find: impl Fn(Work) -> Option<T>) -> Option<T> {
        self.frames.borrow().iter().rev().find_map(|frame| find(frame.work))
    }

    /// The innermost work, and the callback that is responsible for it.
    pub(super) fn top(&self) -> Option<(Work, Option<Seq>)> {
        self.frames.borrow().last().map(|frame| (frame.work, frame.seq))
    }

    /// The callback that started each task that is running, outermost first.
    pub fn origins_of_tasks(&self) -> Vec<Option<Seq>> {
        self.frames.borrow().iter().filter(|frame| matches!(frame.work, Work::Task(_))).map(|frame| frame.seq).collect()
    }

    pub fn is_in_task(&self) -> bool {
        matches!(self.top(), Some((Work::Task(_), _)))
    }

    /// Runs `code` in a new frame of the stack. Its result is dropped if the watchdog stopped it.
    pub(super) fn run<T>(&self, work: Work, seq: Option<Seq>, code: impl FnOnce() -> T) -> Result<T, Box<Timeout>> {
        self.frames.borrow_mut().push(Frame { work, seq, ticks: 0, pass_index: usize::MAX, timeout: None });
        let result = self.because(None, code);
        let Some(timeout) = self.frames.borrow_mut().pop().and_then(|frame| frame.timeout) else { return Ok(result) };
        // The callers were only waiting, so that time is not held against them.
        self.reset_ticks();
        self.timeouts.update(|count| count + 1);
        Err(timeout)
    }

    /// Runs the engine's own code in a new frame of the stack. The watchdog stops only Luau.
    pub fn within<T>(&self, work: Work, seq: Option<Seq>, code: impl FnOnce() -> T) -> T {
        self.frames.borrow_mut().push(Frame { work, seq, ticks: 0, pass_index: usize::MAX, timeout: None });
        let result = self.because(None, code);
        self.frames.borrow_mut().pop();
        result
    }

    /// The note of the rule's action that is the innermost work, if one is.
    pub fn running_row(&self) -> Option<u32> {
        if let Some((Work::Rule { row, .. }, _)) = self.top() { row } else { None }
    }

    /// The action that the callbacks being made at this moment follow from.
    pub fn cause(&self) -> Cause {
        self.cause.get()
    }

    /// Does `work`, and gives `cause` to the callbacks that it makes.
    pub fn because<T>(&self, cause: Cause, work: impl FnOnce() -> T) -> T {
        let outer = self.cause.replace(cause);
        let result = work();
        self.cause.set(outer);
        result
    }

    pub fn set_observer(&self, observer: Rc<dyn Observer>) {
        self.observer.replace(Some(observer));
    }

    pub(super) fn observer(&self) -> Option<Rc<dyn Observer>> {
        self.observer.borrow().clone()
    }

    /// How many calls the watchdog has stopped.
    pub fn timeouts(&self) -> u32 {
        self.timeouts.get()
    }

    /// Makes every call that is running fail, at each of Luau's interrupts, until none is left.
    pub(super) fn abort(&self) {
        self.is_aborted.set(true);
    }

    /// Whether calls are failing only because they have been aborted.
    pub fn is_aborting(&self) -> bool {
        self.is_aborted.get() && self.depth() > 0
    }

    pub(super) fn was_aborted(&self) -> bool {
        self.is_aborted.get()
    }

    pub fn allow_for_debugging(&self) {
        self.is_debugged.set(true);
    }

    pub fn extend_budget(&self, is_extended: bool) {
        self.is_budget_extended.set(is_extended);
    }

    pub fn reset_ticks(&self) {
        for frame in self.frames.borrow_mut().iter_mut() {
            frame.ticks = 0;
        }
    }

    /// Counts one tick of the watchdog. A pass is timed script by script, so it starts again if it has moved on.
    pub(super) fn count_tick(&self, pass_index: usize) {
        let Ok(mut frames) = self.frames.try_borrow_mut() else { return };
        for frame in frames.iter_mut() {
            if matches!(frame.work, Work::Pass(_)) && frame.pass_index != pass_index {
                frame.pass_index = pass_index;
                frame.ticks = 0;
            }
            frame.ticks += 1;
        }
    }

    /// Decides whether the innermost call must be stopped. If so, `blame` describes it.
    pub(super) fn check_budget(&self, blame: impl FnOnce(Work) -> Timeout) -> Budget {
        let Ok(mut frames) = self.frames.try_borrow_mut() else { return Budget::Fine };
        if self.is_aborted.get() && !frames.is_empty() {
            return Budget::Spent;
        }
        let extension = if self.is_debugged.get() { 50 } else { 4 };
        let budget = if self.is_budget_extended.get() { BUDGET_TICKS * extension } else { BUDGET_TICKS };
        if frames.iter().all(|frame| frame.ticks < budget && frame.timeout.is_none()) {
            return Budget::Fine;
        }
        // The culprit is the innermost call that has run for long. Short calls inside it are left to finish.
        match frames.last_mut() {
            Some(top) if top.ticks >= budget / 2 || top.timeout.is_some() => {
                top.timeout.get_or_insert_with(|| Box::new(blame(top.work)));
                Budget::Spent
            }
            _ => Budget::OuterCallOverdue,
        }
    }
}
