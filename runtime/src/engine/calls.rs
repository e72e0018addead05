//! Running script code: what is running now, why, and for how long.

use super::Engine;
use crate::base::Code;
use crate::base::{Callback, Problem, Result, refuse};
use crate::engine::luau::ClassId;
use crate::trace::{Cause, Event, NOBODY, Recorder, Seq, Verb};
use crate::world::{ComponentKey, EntityKey};
use mlua::IntoLuaMulti;
use std::cell::{Cell, RefCell, RefMut};

const MAX_NESTING: usize = 64;
/// A call that the watchdog finds running this many times in a row has used up its time.
const BUDGET_TICKS: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Work {
    Callback(ComponentKey, Callback),
    /// The script is whichever the pass has reached.
    Pass(Callback),
    Task(ComponentKey),
    /// A signal's handler, or a method called on a group.
    Handler(ComponentKey),
    /// The top level of a file.
    Load(ClassId),
}

struct Activation {
    work: Work,
    /// The callback that answers for what is done here. A pass looks it up when it is needed.
    seq: Option<Seq>,
    ticks: u32,
    /// How far a pass had come at the last tick.
    reached: usize,
    overdue: Option<(Problem, Option<ClassId>)>,
}

/// A point at which a debugger may hold the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    BeforeCall(ComponentKey, Callback),
    AfterCall(ComponentKey, Callback),
    AfterPhysicsStep,
    /// A script has raised an error, and its call has ended.
    Error,
}

pub trait Observer {
    /// Whether to hear of every callback. Passes are several times slower then.
    fn wants_calls(&self) -> bool;
    /// May block, and may read the engine meanwhile. Returns whether it held the game.
    fn observe(&self, engine: &Engine, moment: Moment) -> bool;
}

#[derive(Default)]
pub(crate) struct Calls {
    stack: RefCell<Vec<Activation>>,
    /// Why the engine is making callbacks now.
    pub cause: Cell<Cause>,
    observer: RefCell<Option<std::rc::Rc<dyn Observer>>>,
    /// Nothing more may run: the scripts' memory is used up.
    pub exhausted: Cell<bool>,
    /// How many calls the watchdog has stopped.
    pub stops: Cell<u32>,
    /// Calls get several times their usual time.
    pub is_patient: Cell<bool>,
}

/// What the log says of a callback besides its name.
#[derive(Clone, Copy, Default)]
pub(super) struct Detail<'a> {
    pub other: Option<EntityKey>,
    pub arguments: &'a [Event],
}

impl Engine {
    pub fn set_observer(&self, observer: std::rc::Rc<dyn Observer>) {
        self.calls.observer.replace(Some(observer));
    }

    pub(super) fn observes_calls(&self) -> bool {
        self.calls.observer.borrow().as_ref().is_some_and(|observer| observer.wants_calls())
    }

    pub(super) fn observe(&self, moment: Moment) {
        let observer = self.calls.observer.borrow().clone();
        let is_call = matches!(moment, Moment::BeforeCall(..) | Moment::AfterCall(..));
        if let Some(observer) = observer.filter(|observer| !is_call || observer.wants_calls()) {
            if observer.observe(self, moment) {
                self.calls.stack.borrow_mut().iter_mut().for_each(|activation| activation.ticks = 0);
            }
            if observer.wants_calls() {
                self.break_batch();
            }
        }
    }

    /// The recorder, with the running pass logged up to its current script.
    pub(crate) fn recorder(&self) -> RefMut<'_, Recorder> {
        let mut recorder = self.recorder.borrow_mut();
        self.log_pass(&mut recorder);
        recorder
    }

    pub(super) fn serial(&self, entity: Option<EntityKey>) -> u32 {
        entity.and_then(|key| Some(self.world().get(key)?.serial)).unwrap_or(NOBODY)
    }

    /// How many callbacks, tasks and handlers are running.
    pub fn depth(&self) -> usize {
        self.calls.stack.borrow().len()
    }

    pub(super) fn call(&self, script: ComponentKey, callback: Callback, arguments: impl IntoLuaMulti) {
        self.call_with(script, callback, Detail::default(), arguments);
    }

    /// Makes one callback, if the script defines it.
    pub(super) fn call_with(
        &self,
        script: ComponentKey,
        callback: Callback,
        detail: Detail,
        arguments: impl IntoLuaMulti,
    ) {
        let Some((function, table, serial)) = self.bound(script, callback) else { return };
        self.observe(Moment::BeforeCall(script, callback));
        self.witness_calls(std::iter::once(script), callback, detail.other);
        let (depth, other, cause) = (self.depth() as u8, self.serial(detail.other), self.calls.cause.get());
        let mut recorder = self.recorder();
        recorder.push(Event::Call { callback, depth, script: serial, other, cause });
        detail.arguments.iter().for_each(|&event| recorder.push(event));
        let seq = recorder.last_seq();
        drop(recorder);
        self.run(Work::Callback(script, callback), seq, || function.call((table, arguments)));
        self.observe(Moment::AfterCall(script, callback));
    }

    /// Runs script code, and reports the error that ends it. Returns whether there was none.
    pub(crate) fn run(&self, work: Work, seq: Option<Seq>, code: impl FnOnce() -> mlua::Result<()>) -> bool {
        if let Work::Task(script) | Work::Handler(script) = work {
            let (script, is_task) = (self.script_serial(script).unwrap_or(NOBODY), matches!(work, Work::Task(_)));
            self.recorder().push(Event::Code { script, depth: self.depth() as u8, is_task });
        }
        let Err(problem) = self.attempt(work, seq, code) else { return true };
        if !self.is_refusal_while_closing(&problem) {
            self.report_from(self.script_of(work), problem);
            self.observe(Moment::Error);
        }
        false
    }

    pub(crate) fn attempt<T>(
        &self,
        work: Work,
        seq: Option<Seq>,
        code: impl FnOnce() -> mlua::Result<T>,
    ) -> Result<T, Problem> {
        self.calls.stack.borrow_mut().push(Activation { work, seq, ticks: 0, reached: usize::MAX, overdue: None });
        let cause = self.calls.cause.take();
        let result = code();
        self.calls.cause.set(cause);
        let mut stack = self.calls.stack.borrow_mut();
        let overdue = stack.pop().and_then(|activation| activation.overdue);
        if let Some((problem, class)) = overdue {
            // The callers were only waiting, so they start afresh.
            stack.iter_mut().for_each(|caller| caller.ticks = 0);
            drop(stack);
            self.calls.stops.update(|count| count + 1);
            class.into_iter().for_each(|class| self.halt(class));
            return Err(problem);
        }
        drop(stack);
        result.map_err(|error| self.problem_of(work, &error))
    }

    fn script_of(&self, work: Work) -> Option<ComponentKey> {
        match work {
            Work::Callback(script, _) | Work::Task(script) | Work::Handler(script) => Some(script),
            Work::Pass(_) => self.pass_position().map(|(_, script)| script),
            Work::Load(_) => None,
        }
    }

    pub(crate) fn class_running(&self, work: Work) -> Option<ClassId> {
        match work {
            Work::Load(class) => Some(class),
            _ => Some(self.scripts.borrow().get(self.script_of(work)?)?.class),
        }
    }

    pub(crate) fn running_script(&self) -> Option<ComponentKey> {
        self.calls.stack.borrow().iter().rev().find_map(|activation| self.script_of(activation.work))
    }

    /// The callback that answers for what is being done now.
    pub(crate) fn acting_seq(&self) -> Option<Seq> {
        match self.calls.stack.borrow().last()? {
            Activation { work: Work::Pass(_), .. } => {
                drop(self.recorder());
                self.pass_seq()
            }
            activation => activation.seq,
        }
    }

    pub(crate) fn describe(&self, work: Work) -> String {
        let entity = self.script_of(work).and_then(|script| Some(self.world().component(script)?.entity));
        let name = entity.map(|key| self.world()[key].name.clone()).unwrap_or_default();
        match work {
            Work::Callback(_, callback) | Work::Pass(callback) => format!("{name}.{}", callback.name()),
            Work::Task(_) => format!("a task of {name}"),
            Work::Handler(_) => format!("a handler of {name}"),
            Work::Load(_) => "the top level of the file".to_owned(),
        }
    }

    /// What is running, outermost first.
    pub fn call_chain(&self) -> Vec<String> {
        self.calls.stack.borrow().iter().map(|activation| self.describe(activation.work)).collect()
    }

    pub(crate) fn check_nesting(&self) -> Result {
        if self.depth() >= MAX_NESTING {
            let chain = self.call_chain();
            let (first, last) = (chain[..6].join(" → "), chain[chain.len() - 2..].join(" → "));
            refuse!(
                "more than {MAX_NESTING} callbacks are nested: {first} → … → {last}; make one of them stop causing the next"
            );
        }
        Ok(())
    }

    /// Refuses a change to the scene from code that may not make one.
    pub(crate) fn check_may_change(&self) -> Result {
        for activation in self.calls.stack.borrow().iter() {
            match activation.work {
                Work::Callback(_, Callback::Init) => {
                    refuse!("onInit cannot change the scene; do this in onAwake or later")
                }
                Work::Load(_) => refuse!("the top level of a file cannot change the scene; do this in a callback"),
                _ => {}
            }
        }
        self.check_nesting()
    }

    /// Logs something that is being done, as the cause of the callbacks that follow from it.
    pub(super) fn log_action(&self, verb: Verb, subject: u32) -> Cause {
        if !self.recorder.borrow().is_on() {
            return None;
        }
        let (by, site) = (self.acting_seq(), self.site_label());
        self.recorder().action(verb, subject, site, by, self.is_in_task())
    }

    pub(super) fn is_in_task(&self) -> bool {
        matches!(self.calls.stack.borrow().last(), Some(Activation { work: Work::Task(_), .. }))
    }

    /// The label of the script line that is running.
    pub(crate) fn site_label(&self) -> u32 {
        let site = self.recorder.borrow().is_on().then(|| self.vm.site()).flatten();
        site.map_or(NOBODY, |(file, line)| self.recorder().label(&format!("{file}:{line}")))
    }

    pub(super) fn because<T>(&self, cause: Cause, work: impl FnOnce() -> T) -> T {
        let outer = self.calls.cause.replace(cause);
        let result = work();
        self.calls.cause.set(outer);
        result
    }

    /// Called from Luau's interrupt, with whether the watchdog has ticked since the last time.
    pub(crate) fn check_budget(&self, ticked: bool) -> Budget {
        let Ok(mut stack) = self.calls.stack.try_borrow_mut() else { return Budget::Fine };
        for activation in stack.iter_mut().filter(|_| ticked) {
            if let Work::Pass(_) = activation.work {
                let index = self.pass_position().map_or(0, |(index, _)| index);
                activation.ticks *= u32::from(std::mem::replace(&mut activation.reached, index) == index);
            }
            activation.ticks += 1;
        }
        let budget = if self.calls.is_patient.get() { BUDGET_TICKS * 4 } else { BUDGET_TICKS };
        if stack.iter().all(|activation| activation.ticks < budget && activation.overdue.is_none()) {
            return Budget::Fine;
        }
        // The culprit is the innermost call that has run for long. Short ones inside it are left to finish.
        let Some(top) = stack.last_mut().filter(|top| top.ticks >= budget / 2 || top.overdue.is_some()) else {
            return Budget::Closing;
        };
        if top.overdue.is_none() {
            let class = self.class_running(top.work);
            let (file, line) = self.vm.site().unzip();
            let file = file.or_else(|| Some(self.classes.borrow()[class?].path.to_string())).unwrap_or_default();
            let message = format!(
                "{} ran for over a second and was stopped, so this script gets no more callbacks until it is reloaded; \
                 look for an endless loop here",
                self.describe(top.work)
            );
            top.overdue = Some((Problem::error(Code::ScriptTimeout, file, message).at_line(line), class));
        }
        Budget::Spent
    }
}

pub(crate) enum Budget {
    Fine,
    /// Some call is overdue, and control has yet to come back to it.
    Closing,
    Spent,
}
