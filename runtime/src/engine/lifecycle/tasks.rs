//! Timers, and tasks that wait. Each is a Luau thread that belongs to a script.

use super::{Limit, Work};
use crate::base::{Code, Error, Result, refuse};
use crate::engine::Engine;
use crate::systems::{TIME_TOLERANCE, Tick};
use crate::trace::Seq;
use crate::world::{ComponentKey, World};
use mlua::{Lua, MultiValue, RegistryKey, Thread};
use std::collections::{BTreeMap, BTreeSet};

/// Counts up from 1, so it is also the order of creation.
type TaskId = u64;

/// Its Luau values are in the registry, since mlua limits how many Rust may hold directly.
struct Task {
    owner: ComponentKey,
    thread: RegistryKey,
    /// The callback that began the task.
    origin: Option<Seq>,
    /// The arguments of the task's function, until it first runs.
    arguments: Option<Vec<RegistryKey>>,
    /// `None` while the task runs.
    wait: Option<Wait>,
}

#[derive(Clone, Copy)]
struct Wait {
    length: f64,
    elapsed: f64,
    not_before_frame: u32,
}

impl Wait {
    fn new(length: f64, not_before_frame: u32) -> Self {
        Self { length, elapsed: 0.0, not_before_frame }
    }
}

impl Task {
    fn is_paused(&self, world: &World, tick: &Tick) -> bool {
        world.component(self.owner).is_some_and(|owner| tick.is_paused_for(world, owner.entity))
    }
}

/// All that is needed to resume a task.
struct Resumption {
    owner: ComponentKey,
    thread: Thread,
    origin: Option<Seq>,
    arguments: MultiValue,
}

#[derive(Default)]
pub(crate) struct Tasks {
    all: BTreeMap<TaskId, Task>,
    by_owner: BTreeSet<(ComponentKey, TaskId)>,
    /// The tasks that are running, outermost first.
    running: Vec<(TaskId, Thread)>,
    last_id: TaskId,
}

impl Tasks {
    fn add(&mut self, task: Task) -> TaskId {
        self.last_id += 1;
        self.by_owner.insert((task.owner, self.last_id));
        self.all.insert(self.last_id, task);
        self.last_id
    }

    pub fn cancel(&mut self, id: TaskId) {
        if let Some(task) = self.all.remove(&id) {
            self.by_owner.remove(&(task.owner, id));
        }
    }

    pub(super) fn cancel_all_of(&mut self, owner: ComponentKey) {
        for (_, id) in self.by_owner.extract_if((owner, 0)..=(owner, TaskId::MAX), |_| true) {
            self.all.remove(&id);
        }
    }

    /// Counts a frame's time towards each wait.
    pub fn advance(&mut self, world: &World, tick: &Tick) {
        for task in self.all.values_mut() {
            if !task.is_paused(world, tick)
                && let Some(wait) = &mut task.wait
            {
                wait.elapsed += tick.delta;
            }
        }
    }

    /// The tasks whose waits are over: the most overdue first, and then the oldest.
    fn due(&self, world: &World, tick: &Tick) -> impl Iterator<Item = TaskId> + use<> {
        let mut due = Vec::new();
        for (&id, task) in &self.all {
            if let Some(wait) = task.wait
                && wait.not_before_frame <= tick.frame
                && wait.elapsed + TIME_TOLERANCE >= wait.length
                && !task.is_paused(world, tick)
            {
                let time_left = ((wait.length - wait.elapsed) / TIME_TOLERANCE).round() as i64;
                due.push((time_left, id));
            }
        }
        due.sort_unstable();
        due.into_iter().map(|(_, id)| id)
    }

    /// Marks a task as running. `None` if it has been cancelled.
    fn begin_running(&mut self, lua: &Lua, id: TaskId) -> Option<Resumption> {
        let task = self.all.get_mut(&id)?;
        let elapsed = task.wait.take().map_or(0.0, |wait| wait.elapsed);
        let arguments = match task.arguments.take() {
            Some(keys) => keys.iter().map(|key| lua.registry_value(key).unwrap_or_default()).collect(),
            None => MultiValue::from_vec(vec![mlua::Value::Number(elapsed)]),
        };
        let thread: Thread = lua.registry_value(&task.thread).ok()?;
        self.running.push((id, thread.clone()));
        Some(Resumption { owner: task.owner, thread, origin: task.origin, arguments })
    }

    /// The innermost running task has yielded or ended.
    fn end_running(&mut self, frame: u32) {
        let Some((id, thread)) = self.running.pop() else { return };
        if !thread.is_resumable() {
            self.cancel(id);
        } else if let Some(task) = self.all.get_mut(&id) {
            // A bare `coroutine.yield()` waits for one frame.
            task.wait.get_or_insert(Wait::new(0.0, frame + 1));
        }
    }

    /// Gives a wait to the innermost running task. Returns false if `thread` is not that task's.
    fn schedule_running(&mut self, thread: &Thread, wait: Wait) -> bool {
        let Some((id, _)) = self.running.last().filter(|(_, running)| running == thread) else { return false };
        if let Some(task) = self.all.get_mut(id) {
            task.wait = Some(wait);
        }
        true
    }
}

fn out_of_memory() -> Error {
    Error::coded(Code::OutOfMemory, "scripts have no memory left for another task; cancel some")
}

impl super::Lifecycle {
    /// Schedules the task that is running on `thread`, and is about to yield.
    pub fn wait(&self, thread: &Thread, seconds: f64, frame: u32) -> Result {
        if !self.calls.is_in_task() || !self.tasks.borrow_mut().schedule_running(thread, Wait::new(seconds, frame + 1))
        {
            refuse!("task.wait works only inside a task; wrap this code in task.spawn(self, function() … end)");
        }
        Ok(())
    }
}

impl Engine {
    /// Runs a thread as a task, at once or after a delay.
    pub(crate) fn start_task(
        &self,
        owner: ComponentKey,
        thread: Thread,
        arguments: MultiValue,
        delay: Option<f64>,
    ) -> Result<TaskId> {
        self.lifecycle.check_nesting(&self.world())?;
        let count = self.lifecycle.tasks.borrow().all.len();
        self.check_limit(Limit::Tasks, count + 1)?;
        let keep = |value| self.scripts.vm.lua.create_registry_value(value).map_err(|_| out_of_memory());
        let thread = keep(mlua::Value::Thread(thread))?;
        let arguments = arguments.into_iter().map(keep).collect::<Result<_>>()?;
        let wait = delay.map(|seconds| Wait::new(seconds, 0));
        let task = Task { owner, thread, origin: self.responsible_call(), arguments: Some(arguments), wait };
        let id = self.lifecycle.tasks.borrow_mut().add(task);
        if delay.is_none() {
            self.resume_task(id);
        }
        Ok(id)
    }

    pub(crate) fn resume_due_tasks(&self) {
        let due = self.lifecycle.tasks.borrow().due(&self.world(), &self.tick());
        for id in due {
            self.resume_task(id);
        }
    }

    fn resume_task(&self, id: TaskId) {
        if self.scripts.is_stopped() {
            return;
        }
        let Some(task) = self.lifecycle.tasks.borrow_mut().begin_running(&self.scripts.vm.lua, id) else { return };
        self.run(Work::Task(task.owner), task.origin, || task.thread.resume(task.arguments));
        self.lifecycle.tasks.borrow_mut().end_running(self.clock().frame);
    }
}
