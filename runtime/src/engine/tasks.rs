//! Timers, and tasks that wait. Each is a Luau thread that belongs to a script.

use super::frame::TIME_TOLERANCE;
use super::{Engine, Work};
use crate::base::{Result, refuse};
use crate::trace::Seq;
use crate::world::ComponentKey;
use mlua::{MultiValue, Thread};
use slotmap::SecondaryMap;
use std::collections::BTreeMap;

struct Task {
    owner: ComponentKey,
    thread: Thread,
    /// The callback that began it.
    origin: Option<Seq>,
    /// What a delayed function will be called with.
    arguments: Option<MultiValue>,
    /// None while it runs.
    wait: Option<Wait>,
}

#[derive(Clone, Copy)]
struct Wait {
    length: f64,
    elapsed: f64,
    not_before_frame: u32,
}

#[derive(Default)]
pub(super) struct Tasks {
    /// By a number that counts up, so in order of creation.
    all: BTreeMap<u64, Task>,
    by_owner: SecondaryMap<ComponentKey, Vec<u64>>,
    running: Vec<(u64, Thread)>,
    next: u64,
}

impl Engine {
    /// Runs a function as a task, now or after a delay, and returns the task's number.
    pub(crate) fn start_task(
        &self,
        owner: ComponentKey,
        thread: Thread,
        arguments: MultiValue,
        delay: Option<f64>,
    ) -> Result<u64> {
        self.check_nesting()?;
        let wait = delay.map(|length| Wait { length, elapsed: 0.0, not_before_frame: 0 });
        let task = Task { owner, thread, origin: self.acting_seq(), arguments: Some(arguments), wait };
        let mut tasks = self.tasks.borrow_mut();
        tasks.next += 1;
        let number = tasks.next;
        tasks.all.insert(number, task);
        tasks.by_owner.entry(owner).into_iter().for_each(|entry| entry.or_default().push(number));
        drop(tasks);
        if delay.is_none() {
            self.resume(number);
        }
        Ok(number)
    }

    /// Schedules the running task, which is about to yield.
    pub(crate) fn wait(&self, length: f64) -> Result {
        let tasks = &mut *self.tasks.borrow_mut();
        let Some((number, _)) =
            tasks.running.last().filter(|(_, thread)| *thread == self.vm.lua.current_thread() && self.is_in_task())
        else {
            refuse!("task.wait works only inside a task; wrap this code in task.spawn(self, function() … end)");
        };
        let wait = Wait { length, elapsed: 0.0, not_before_frame: self.clock().frame + 1 };
        tasks.all.get_mut(number).into_iter().for_each(|task| task.wait = Some(wait));
        Ok(())
    }

    pub(crate) fn cancel_task(&self, number: u64) {
        let tasks = &mut *self.tasks.borrow_mut();
        let owned = tasks.all.remove(&number).and_then(|task| tasks.by_owner.get_mut(task.owner));
        owned.into_iter().for_each(|owned| owned.retain(|&other| other != number));
    }

    pub(super) fn end_tasks_of(&self, owner: ComponentKey) {
        let tasks = &mut *self.tasks.borrow_mut();
        tasks.by_owner.remove(owner).into_iter().flatten().for_each(|number| _ = tasks.all.remove(&number));
    }

    fn is_owner_paused(&self, owner: ComponentKey) -> bool {
        self.world().component(owner).is_some_and(|it| self.is_paused_for(it.entity))
    }

    pub(super) fn count_down_tasks(&self) {
        let delta = self.clock().delta;
        for task in self.tasks.borrow_mut().all.values_mut().filter(|task| !self.is_owner_paused(task.owner)) {
            task.wait.iter_mut().for_each(|wait| wait.elapsed += delta);
        }
    }

    /// The most overdue first, and then the oldest.
    pub(super) fn resume_due_tasks(&self) {
        let frame = self.clock().frame;
        let overdue = |(&number, task): (&u64, &Task)| {
            let wait = task
                .wait
                .filter(|wait| wait.not_before_frame <= frame && wait.elapsed + TIME_TOLERANCE >= wait.length)?;
            (!self.is_owner_paused(task.owner))
                .then_some((((wait.length - wait.elapsed) / TIME_TOLERANCE).round() as i64, number))
        };
        let mut due: Vec<(i64, u64)> = self.tasks.borrow().all.iter().filter_map(overdue).collect();
        due.sort_unstable();
        due.into_iter().for_each(|(_, number)| self.resume(number));
    }

    fn resume(&self, number: u64) {
        let mut tasks = self.tasks.borrow_mut();
        let Some(task) = tasks.all.get_mut(&number).filter(|_| !self.calls.exhausted.get()) else { return };
        let elapsed = task.wait.take().map_or(0.0, |wait| wait.elapsed);
        let arguments =
            task.arguments.take().unwrap_or_else(|| MultiValue::from_vec(vec![mlua::Value::Number(elapsed)]));
        let (owner, origin, thread) = (task.owner, task.origin, task.thread.clone());
        tasks.running.push((number, thread.clone()));
        drop(tasks);
        self.run(Work::Task(owner), origin, || thread.resume(arguments));
        self.tasks.borrow_mut().running.pop();
        // A bare `coroutine.yield()` waits for one frame.
        let next_frame = Wait { length: 0.0, elapsed: 0.0, not_before_frame: self.clock().frame + 1 };
        if thread.is_resumable() {
            self.tasks
                .borrow_mut()
                .all
                .get_mut(&number)
                .into_iter()
                .for_each(|task| _ = task.wait.get_or_insert(next_frame));
        } else {
            self.cancel_task(number);
        }
    }
}
