//! The list of background tasks.

use super::{open_workspace, settle};
use crate::support::{Folder, assert_has};
use cuelight::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use cuelight_runtime::base::{Code, Problem};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// Only a hang reaches this.
const PATIENCE: Duration = Duration::from_secs(40);

struct Double(u32);

impl Task for Double {
    type Output = u32;

    fn label(&self) -> String {
        "Doubling".into()
    }

    fn run(self, _: &Progress) -> u32 {
        self.0.checked_mul(2).expect("too large to double")
    }
}

/// Stays a quarter done until it is cancelled. It sends a message when it has reported that, and one when it stops.
struct Endless(Sender<&'static str>);

impl Task for Endless {
    type Output = ();
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        "Waiting".into()
    }

    fn run(self, progress: &Progress) {
        _ = progress.report(1, 4);
        _ = self.0.send("began");
        while progress.report(1, 4).is_ok() {
            std::thread::yield_now();
        }
        _ = self.0.send("stopped");
    }
}

/// No system can give a thread this much stack.
struct Greedy;

impl Task for Greedy {
    type Output = ();
    const STACK_BYTES: usize = usize::MAX / 4;

    fn label(&self) -> String {
        "Hoarding".into()
    }

    fn run(self, _: &Progress) {}
}

/// The receiver gets "stopped" once the task has seen that it is cancelled.
pub fn start_endless(tasks: &Tasks) -> Receiver<&'static str> {
    let (sender, news) = channel();
    tasks.start(Endless(sender));
    assert_eq!(news.recv_timeout(PATIENCE), Ok("began"));
    news
}

/// Runs one task in a list of its own. The list must wake the editor when the task ends, however it does.
fn run_alone<T: Task>(task: T) -> (Ended<T::Output>, Vec<Problem>) {
    let (wake, woken) = channel();
    let tasks = Tasks::new(move || _ = wake.send(()));
    tasks.start(task);
    woken.recv_timeout(PATIENCE).unwrap();
    let failures = tasks.poll();
    assert!(!tasks.is_any_running() && tasks.poll().is_empty());
    (tasks.take_ended::<T>().unwrap(), failures)
}

#[test]
fn a_task_gives_its_output() {
    assert_eq!(run_alone(Double(21)), (Ended::Done(42), Vec::new()));
}

#[test]
fn a_task_that_panics_or_cannot_start_fails_with_a_problem() {
    let (ended, failures) = run_alone(Double(u32::MAX));
    assert_eq!((failures[0].code, &*failures[0].file), (Code::Internal, "Doubling"));
    assert_eq!(ended, Ended::Failed(failures[0].clone()));

    let (ended, failures) = run_alone(Greedy);
    assert_eq!((failures[0].code, &*failures[0].file), (Code::Unavailable, "Hoarding"));
    assert_eq!(ended, Ended::Failed(failures[0].clone()));
}

#[test]
fn the_workspace_shows_a_panic_in_the_status_bar_and_the_console() {
    let folder = Folder::with_scene("");
    let mut work = open_workspace(&folder);
    work.tasks().start(Double(u32::MAX));
    settle(&mut work);
    let notice = work.notices().status().unwrap();
    assert!(notice.is_error);
    assert_has(&notice.text, "Doubling: this was stopped by a fault in Cuelight (too large to double)");
    assert_eq!(work.notices().console().lines()[0].text, notice.text);
}

#[test]
fn cancelling_stops_a_task_and_is_no_failure() {
    let tasks = Tasks::new(|| ());
    let news = start_endless(&tasks);
    tasks.start(Double(1));
    let status = tasks.most_visible().unwrap();
    assert_eq!((&*status.label, status.fraction_done), ("Waiting", 0.25));
    tasks.cancel(status.id);
    assert_eq!(news.recv_timeout(PATIENCE), Ok("stopped"));
    assert!(tasks.poll().is_empty() && tasks.most_visible().is_none());
    assert_eq!(tasks.take_ended::<Endless>(), Some(Ended::Cancelled));
}

#[test]
fn a_task_is_cancelled_by_the_next_of_its_kind_and_by_closing_the_project() {
    let folder = Folder::with_scene("");
    let work = open_workspace(&folder);
    let tasks = work.tasks().clone();
    let first = start_endless(&tasks);
    let second = start_endless(&tasks);
    assert_eq!(first.recv_timeout(PATIENCE), Ok("stopped"));
    assert!(tasks.is_running::<Endless>());
    drop(work);
    assert_eq!(second.recv_timeout(PATIENCE), Ok("stopped"));
}
