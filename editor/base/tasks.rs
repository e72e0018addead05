//! The one list of background work. Each task runs on a thread of its own, can report progress and can be cancelled.
//! A task that panics, or whose thread cannot start, is reported as a problem.

use cuelight_runtime::base::{Code, Error, Problem, Result};
use cuelight_runtime::player::STACK_BYTES;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

/// Asks for another frame of the editor, from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A kind of background work. A new task replaces an earlier one of its kind, unless the kind writes files.
pub trait Task: Send + 'static {
    type Output: Send + 'static;

    const VISIBILITY: Visibility = Visibility::Hidden;
    /// Whether the task writes files that the user has asked for. Such tasks run one after another, closing waits for
    /// them, and only the user cancels one.
    const WRITES_FILES: bool = false;
    /// The size of its thread's stack. The default is enough to run scripts.
    const STACK_BYTES: usize = STACK_BYTES;

    /// Names the work in the status bar and in a report of failure, such as "Importing".
    fn label(&self) -> String;

    fn run(self, progress: &Progress) -> Self::Output;
}

/// Whether the status bar shows a task. It has room for one, and prefers those that the user asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Hidden,
    Routine,
    Requested,
}

/// How a task ended.
#[derive(Debug, PartialEq)]
pub enum Ended<T> {
    Done(T),
    Cancelled,
    /// [`Tasks::poll`] gives the same problem, so the task's owner need not report it.
    Failed(Problem),
}

/// What a running task and the list share.
#[derive(Default)]
pub struct Progress {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Records how far the work is. Fails with [`Code::Cancelled`] once the task should stop.
    pub fn report(&self, done: usize, total: usize) -> Result {
        self.thousandths.store((done as u64 * 1000 / total.max(1) as u64) as u32, Relaxed);
        if self.is_cancelled.load(Relaxed) { Err(Error::coded(Code::Cancelled, "cancelled")) } else { Ok(()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TaskId(u64);

/// A running task, as the status bar shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskStatus {
    pub id: TaskId,
    pub label: String,
    /// From 0 to 1. It stays 0 for a task that reports no progress.
    pub fraction_done: f32,
}

type AnyOutput = Box<dyn Any + Send>;

enum State {
    Running(Receiver<thread::Result<AnyOutput>>),
    /// The system gave no thread, and the next poll reports that.
    NotStarted(io::Error),
    Ended(Ended<AnyOutput>),
}

struct Entry {
    id: TaskId,
    kind: TypeId,
    label: String,
    visibility: Visibility,
    writes_files: bool,
    progress: Arc<Progress>,
    state: State,
}

impl Entry {
    fn is_running(&self) -> bool {
        !matches!(self.state, State::Ended(_))
    }

    fn status(&self) -> TaskStatus {
        let fraction_done = self.progress.thousandths.load(Relaxed) as f32 / 1000.0;
        TaskStatus { id: self.id, label: self.label.clone(), fraction_done }
    }

    /// How the task ended, if it has since the last poll.
    fn new_ending(&self) -> Option<Ended<AnyOutput>> {
        let failed = |code, message: String| Ended::Failed(Problem::error(code, &self.label, message));
        match &self.state {
            State::Ended(_) => None,
            State::NotStarted(error) => Some(failed(
                Code::Unavailable,
                format!("this could not be started: {error}; close other programs, and try again"),
            )),
            State::Running(result) => Some(match result.try_recv().ok()? {
                Ok(output) => Ended::Done(output),
                Err(panic) => failed(Code::Internal, describe_panic(&*panic)),
            }),
        }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

/// A task's place in the line of those that write files.
struct Turn {
    previous: Option<Receiver<()>>,
    /// Dropping this lets the next task begin.
    _ends: Sender<()>,
}

/// The list. Copies share it, so each part of the editor that starts tasks can keep one.
#[derive(Clone)]
pub struct Tasks {
    entries: Rc<RefCell<Vec<Entry>>>,
    /// Is disconnected once the latest task that writes files has ended.
    last_write: Rc<RefCell<Option<Receiver<()>>>>,
    wake: Wake,
}

impl Tasks {
    /// `wake` is called whenever a task ends.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { entries: Rc::default(), last_write: Rc::default(), wake: Arc::new(wake) }
    }

    pub fn wake(&self) -> &Wake {
        &self.wake
    }

    /// An earlier task of the same kind is cancelled and its result is dropped, unless it writes files.
    pub fn start<T: Task>(&self, task: T) {
        let turn = if T::WRITES_FILES {
            let (ends, ended) = channel();
            Some(Turn { previous: self.last_write.replace(Some(ended)), _ends: ends })
        } else {
            self.forget::<T>();
            None
        };
        let label = task.label();
        let progress = Arc::<Progress>::default();
        let (sender, result) = channel();
        let work = {
            let progress = progress.clone();
            let wake = self.wake.clone();
            move || {
                if let Some(Turn { previous: Some(previous), .. }) = &turn {
                    _ = previous.recv();
                }
                _ = sender.send(catch_unwind(AssertUnwindSafe(|| Box::new(task.run(&progress)) as AnyOutput)));
                wake();
            }
        };
        let state = match spawn_thread(&label, T::STACK_BYTES, work) {
            Ok(_) => State::Running(result),
            Err(error) => {
                (self.wake)();
                State::NotStarted(error)
            }
        };
        self.entries.borrow_mut().push(Entry {
            id: TaskId(super::next_serial()),
            kind: TypeId::of::<T>(),
            label,
            visibility: T::VISIBILITY,
            writes_files: T::WRITES_FILES,
            progress,
            state,
        });
    }

    /// Finds the tasks that have ended, and gives a problem for each that failed. Call it once in every frame.
    pub fn poll(&self) -> Vec<Problem> {
        let mut failures = Vec::new();
        for entry in self.entries.borrow_mut().iter_mut() {
            let Some(ending) = entry.new_ending() else { continue };
            if let Ended::Failed(problem) = &ending {
                failures.push(problem.clone());
            }
            entry.state = State::Ended(ending);
        }
        failures
    }

    /// Removes the first task of this kind that has ended from the list, and tells how it did.
    pub fn take_ended<T: Task>(&self) -> Option<Ended<T::Output>> {
        let mut entries = self.entries.borrow_mut();
        let index = entries.iter().position(|entry| entry.kind == TypeId::of::<T>() && !entry.is_running())?;
        let mut entry = entries.remove(index);
        let State::Ended(ending) = &mut entry.state else { return None };
        Some(match std::mem::replace(ending, Ended::Cancelled) {
            Ended::Done(output) => Ended::Done(*output.downcast().ok()?),
            Ended::Cancelled => Ended::Cancelled,
            Ended::Failed(problem) => Ended::Failed(problem),
        })
    }

    /// [`Self::take_ended`], for an owner that has nothing to do unless the task succeeded.
    pub fn take_output<T: Task>(&self) -> Option<T::Output> {
        match self.take_ended::<T>()? {
            Ended::Done(output) => Some(output),
            Ended::Cancelled | Ended::Failed(_) => None,
        }
    }

    /// The task of this kind, while it runs.
    pub fn status<T: Task>(&self) -> Option<TaskStatus> {
        self.entries
            .borrow()
            .iter()
            .find(|entry| entry.kind == TypeId::of::<T>() && entry.is_running())
            .map(Entry::status)
    }

    pub fn is_running<T: Task>(&self) -> bool {
        self.entries.borrow().iter().any(|entry| entry.kind == TypeId::of::<T>() && entry.is_running())
    }

    pub fn is_any_running(&self) -> bool {
        self.entries.borrow().iter().any(Entry::is_running)
    }

    pub fn is_writing_files(&self) -> bool {
        self.entries.borrow().iter().any(|entry| entry.writes_files && entry.is_running())
    }

    /// The running task that the status bar should show: the latest of the most visible. A task that waits for its
    /// turn to write is not shown.
    pub fn most_visible(&self) -> Option<TaskStatus> {
        let entries = self.entries.borrow();
        let writer = entries.iter().find(|entry| entry.writes_files && entry.is_running()).map(|entry| entry.id);
        let has_begun = |entry: &&Entry| entry.is_running() && (!entry.writes_files || Some(entry.id) == writer);
        let shown = entries.iter().filter(has_begun).filter(|entry| entry.visibility != Visibility::Hidden);
        shown.max_by_key(|entry| entry.visibility).map(Entry::status)
    }

    /// Tells a task to stop. Its owner gets [`Ended::Cancelled`], whatever the task goes on to return.
    pub fn cancel(&self, id: TaskId) {
        if let Some(entry) = self.entries.borrow_mut().iter_mut().find(|entry| entry.id == id && entry.is_running()) {
            entry.progress.is_cancelled.store(true, Relaxed);
            entry.state = State::Ended(Ended::Cancelled);
        }
    }

    /// Cancels the task of this kind and drops its result, for an owner that no longer wants it.
    pub fn forget<T: Task>(&self) {
        self.entries.borrow_mut().retain(|entry| entry.kind != TypeId::of::<T>());
    }

    /// Waits for the tasks that write files, and cancels all others.
    pub fn shut_down(&self) {
        self.entries.borrow_mut().retain(|entry| entry.writes_files);
        if let Some(last_write) = self.last_write.take() {
            _ = last_write.recv();
        }
        self.entries.borrow_mut().clear();
    }
}

/// Starts a thread. Work that ends by itself belongs in [`Tasks`]; this is for threads that serve the editor until it
/// lets them go, such as the game's.
pub fn spawn_thread(
    name: &str,
    stack_bytes: usize,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name(name.to_owned()).stack_size(stack_bytes).spawn(work)
}

/// The message for a thread that has panicked with this payload.
pub fn describe_panic(payload: &(dyn Any + Send)) -> String {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
    format!("this was stopped by a fault in Cuelight ({cause}); save your work, and report the fault")
}
