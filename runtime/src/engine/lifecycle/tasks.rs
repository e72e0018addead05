//! Timers, and tasks that wait. Each is a Luau thread that belongs to a script.

use super::{Limit, Work};
use crate::base::{Code, Error, Problem, Result, refuse};
use crate::engine::Engine;
use crate::systems::{TIME_TOLERANCE, Tick};
use crate::trace::{Cause, Seq, Verb};
use crate::world::{ComponentKey, World};
use mlua::{Lua, MultiValue, RegistryKey, Thread};
use std::collections::{BTreeMap, BTreeSet};

/// Counts up from 1, so it is also the order of creation.
pub(crate) type TaskId = u64;

/// Its Luau values are in the registry, since mlua limits how many Rust may hold directly.
struct Task {
    owner: ComponentKey,
    thread: RegistryKey,
    /// The callback that began the task.
    origin: Option<Seq>,
    /// The line that started it.
    cause: Cause,
    /// What the task is to be resumed with: the arguments of its function, or of the signal that it waited for.
    arguments: Option<Vec<RegistryKey>>,
    /// `None` while the task runs.
    wait: Option<Wait>,
}

#[derive(Clone, Copy)]
pub(crate) struct Wait {
    length: f64,
    elapsed: f64,
    is_unscaled: bool,
    /// How many frames must begin before the wait can end.
    frames_left: u32,
}

impl Wait {
    /// A wait that may end in this frame.
    pub fn seconds(length: f64) -> Self {
        Self { length, elapsed: 0.0, is_unscaled: false, frames_left: 0 }
    }

    pub fn frames(count: u32) -> Self {
        Self { frames_left: count, ..Self::seconds(0.0) }
    }

    pub fn at_least_a_frame(self) -> Self {
        Self { frames_left: 1, ..self }
    }

    pub fn unscaled(self) -> Self {
        Self { is_unscaled: true, ..self }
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
    cause: Cause,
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

    pub fn contains(&self, id: TaskId) -> bool {
        self.all.contains_key(&id)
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
            let is_paused = task.is_paused(world, tick);
            let Some(wait) = &mut task.wait else { continue };
            wait.frames_left = wait.frames_left.saturating_sub(1);
            if !is_paused {
                wait.elapsed += if wait.is_unscaled { tick.unscaled_delta } else { tick.delta };
            }
        }
    }

    /// The tasks whose waits are over: the most overdue first, and then the oldest.
    fn due(&self, world: &World, tick: &Tick) -> impl Iterator<Item = TaskId> + use<> {
        let mut due = Vec::new();
        for (&id, task) in &self.all {
            if let Some(wait) = task.wait
                && wait.frames_left == 0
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
        Some(Resumption { owner: task.owner, thread, origin: task.origin, cause: task.cause, arguments })
    }

    /// The innermost running task has yielded or ended.
    fn end_running(&mut self) {
        let Some((id, thread)) = self.running.pop() else { return };
        if !thread.is_resumable() {
            self.cancel(id);
        } else if let Some(task) = self.all.get_mut(&id) {
            // A bare `coroutine.yield()` waits for one frame.
            task.wait.get_or_insert(Wait::frames(1));
        }
    }

    /// Gives a wait to the innermost running task, and returns its id and its owner, if `thread` is that task's.
    fn schedule_running(&mut self, thread: &Thread, wait: Wait) -> Option<(TaskId, Option<ComponentKey>)> {
        let &(id, _) = self.running.last().filter(|(_, running)| running == thread)?;
        // A task may have cancelled itself.
        let Some(task) = self.all.get_mut(&id) else { return Some((id, None)) };
        task.wait = Some(wait);
        Some((id, Some(task.owner)))
    }
}

fn out_of_memory() -> Error {
    Error::coded(Code::OutOfMemory, "scripts have no memory left for another task; cancel some")
}

impl super::Lifecycle {
    /// Schedules the task that is running on `thread`, and is about to yield. Returns its id, and its owner unless it
    /// has been cancelled.
    pub fn wait(&self, thread: &Thread, wait: Wait) -> Result<(TaskId, Option<ComponentKey>)> {
        if self.calls.is_in_task()
            && let Some(scheduled) = self.tasks.borrow_mut().schedule_running(thread, wait)
        {
            return Ok(scheduled);
        }
        refuse!("waiting works only inside a task; wrap this code in task.spawn(self, function() … end)")
    }
}

impl Engine {
    /// Runs a thread as a task, at once or after a delay.
    pub(crate) fn start_task(
        &self,
        owner: ComponentKey,
        thread: Thread,
        arguments: MultiValue,
        delay: Option<Wait>,
    ) -> Result<TaskId> {
        self.lifecycle.check_nesting(&self.world())?;
        let count = self.lifecycle.tasks.borrow().all.len();
        self.check_limit(Limit::Tasks, count + 1)?;
        self.warn_if_destroyed(owner);
        let thread = self.keep(mlua::Value::Thread(thread))?;
        let arguments = Some(arguments.into_iter().map(|value| self.keep(value)).collect::<Result<_>>()?);
        let subject = self.world()[self.world()[owner].entity].serial;
        let cause = self.log_action(Verb::StartTask, subject);
        let task = Task { owner, thread, origin: self.responsible_call(), cause, arguments, wait: delay };
        let id = self.lifecycle.tasks.borrow_mut().add(task);
        if delay.is_none() {
            self.resume_task(id);
        }
        Ok(id)
    }

    fn keep(&self, value: mlua::Value) -> Result<RegistryKey> {
        self.scripts.vm.lua.create_registry_value(value).map_err(|_| out_of_memory())
    }

    fn warn_if_destroyed(&self, owner: ComponentKey) {
        if !self.world().is_component_destroyed(owner) || self.lifecycle.scene.borrow().is_closing {
            return;
        }
        let (file, line) = self.scripts.vm.site().unzip();
        let message = "this task's owner has been destroyed, so the task ends with this frame; start it on a script \
                       that lasts, or destroy the owner at the task's end";
        self.report(Problem::warning(Code::ScriptWarning, file.unwrap_or_default(), message).at_line(line));
    }

    /// Resumes a task that waits for a signal: at once, or if it is paused, when the pause ends.
    pub(crate) fn wake_task(&self, id: TaskId, arguments: MultiValue) -> Result {
        let arguments = arguments.into_iter().map(|value| self.keep(value)).collect::<Result<_>>()?;
        let mut tasks = self.lifecycle.tasks.borrow_mut();
        let Some(task) = tasks.all.get_mut(&id) else { return Ok(()) };
        task.arguments = Some(arguments);
        task.wait = Some(Wait::seconds(0.0));
        let is_paused = task.is_paused(&self.world(), &self.tick());
        drop(tasks);
        if !is_paused {
            self.resume_task(id);
        }
        Ok(())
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
        let resume = || self.run(Work::Task(task.owner), task.origin, || task.thread.resume(task.arguments));
        self.lifecycle.calls.because(task.cause, resume);
        self.lifecycle.tasks.borrow_mut().end_running();
    }
}
