//! Follows script code as it runs, line by line, and shows the observer what it has asked for.

use super::hooks::{self, ActiveThread};
use super::{Line, LineObserver, Probe, Source};
use crate::engine::Engine;
use crate::engine::lifecycle::Budget;
use crate::engine::luau::Vm;
use mlua::chunk::Compiler;
use mlua::{Function, MultiValue, Thread, Value};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

/// An evaluation that the watchdog finds running this many times is stopped.
const EVALUATION_TICKS: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// The game's own code is running.
    Running,
    /// The observer has the game.
    Observing,
    /// An expression is being evaluated, and may not run a script's code.
    Reading,
    /// An expression is being evaluated, and may do anything.
    Meddling,
}

/// A callback, a handler or a coroutine that is running. It has the part of a thread's stack above `base`.
#[derive(Clone, Copy)]
pub(super) struct Strand {
    id: u64,
    pub thread: ActiveThread,
    pub base: u32,
    /// How many pieces of work were running when it began, its own included.
    pub works: usize,
    pub is_coroutine: bool,
}

/// A strand, and the depth of its stack at this moment.
#[derive(Clone, Copy)]
pub(in crate::engine) struct StrandPlace {
    pub strand: u64,
    pub depth: u32,
}

pub(crate) struct Tracer {
    observer: Rc<dyn LineObserver>,
    pub(super) sources: RefCell<Vec<Rc<Source>>>,
    /// Outermost first.
    pub(super) strands: RefCell<Vec<Strand>>,
    /// The id of each coroutine that has begun. They count up through the run.
    coroutines: RefCell<FxHashMap<ActiveThread, u64>>,
    last_coroutine: Cell<u64>,
    /// These ids start afresh in each frame, since a pass is one strand or many, as the observer of calls wishes.
    last_call: Cell<u64>,
    pub(super) lines_run: Cell<u64>,
    pub(super) reports_every_line: Cell<bool>,
    mode: Cell<Mode>,
    evaluation_ticks: Cell<u32>,
    /// Compiled expressions, by the last function id of their file and by their code.
    pub(super) expressions: RefCell<FxHashMap<(i32, String), Function>>,
    error_handler: Function,
    /// A hook leaves its probe here, and has `deliver` show it on the thread `aside`.
    pending: Cell<Option<Probe>>,
    deliver: Function,
    aside: Thread,
    /// A panic of the observer's, which goes on once Luau has returned.
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

impl Tracer {
    pub(super) fn new(vm: &Vm, observer: Rc<dyn LineObserver>) -> mlua::Result<Self> {
        let engine = vm.api().engine.clone();
        let deliver = vm.lua.create_function(move |_, ()| {
            if let Some(engine) = engine.upgrade()
                && let Some(tracer) = engine.tracer()
                && let Some(probe) = tracer.pending.take()
                && let Err(panic) = catch_unwind(AssertUnwindSafe(|| tracer.show(&engine, probe)))
            {
                tracer.panic.set(Some(panic));
            }
            Ok(())
        })?;
        // A thread is made with a function on its stack, and its first resume takes that off.
        let aside = vm.lua.create_thread(vm.helper("doNothing")?)?;
        aside.resume::<()>(())?;
        #[cfg(not(target_family = "wasm"))]
        vm.lua.enable_jit(false);
        Ok(Self {
            observer,
            sources: RefCell::default(),
            strands: RefCell::default(),
            coroutines: RefCell::default(),
            last_coroutine: Cell::default(),
            last_call: Cell::default(),
            lines_run: Cell::default(),
            reports_every_line: Cell::default(),
            mode: Cell::new(Mode::Running),
            evaluation_ticks: Cell::default(),
            expressions: RefCell::default(),
            error_handler: hooks::install(&vm.lua)?,
            pending: Cell::default(),
            deliver,
            aside,
            panic: Cell::default(),
        })
    }

    /// Level 2 keeps the names of locals, and coverage marks where each statement begins.
    pub fn configure(compiler: Compiler) -> Compiler {
        compiler.set_debug_level(2).set_coverage_level(1)
    }

    /// Takes a file's top level that has been compiled as [`Self::configure`] says, and has not run.
    pub fn add_source(&self, vm: &Vm, path: &str, text: &str, chunk: Function) -> mlua::Result<Function> {
        let found = hooks::instrument(&vm.lua, chunk)?;
        let source = Rc::new(Source::new(path, text, &found));
        self.sources.borrow_mut().push(source.clone());
        if let Some(engine) = vm.api().engine.upgrade() {
            self.observer.compiled(&engine, &source);
        }
        Ok(found.chunk)
    }

    pub(super) fn source_of(&self, function: i32) -> Option<Rc<Source>> {
        let sources = self.sources.borrow();
        let index = sources.partition_point(|source| *source.functions.end() < function);
        sources.get(index).filter(|source| source.functions.contains(&function)).cloned()
    }

    pub fn begin_frame(&self, frame: u32) {
        self.lines_run.set(0);
        self.last_call.set(1 << 63 | u64::from(frame) << 31);
    }

    /// The innermost strand, if it belongs to the innermost of so many works.
    pub(super) fn place(&self, works: usize) -> Option<StrandPlace> {
        let strand = self.strands.borrow().last().copied().filter(|strand| strand.works == works)?;
        Some(StrandPlace { strand: strand.id, depth: strand.thread.depth() })
    }

    pub(super) fn mode(&self) -> Mode {
        self.mode.get()
    }

    pub(super) fn in_mode<T>(&self, mode: Mode, code: impl FnOnce() -> T) -> T {
        let outer = self.mode.replace(mode);
        self.evaluation_ticks.set(0);
        let result = code();
        self.mode.set(outer);
        result
    }

    /// The watchdog's verdict, if what is running is the debugger's code and not the game's.
    pub fn check_budget(&self, has_ticked: bool) -> Option<Budget> {
        if self.mode() == Mode::Running {
            return None;
        }
        self.evaluation_ticks.update(|ticks| ticks + u32::from(has_ticked));
        let is_spent = self.mode() != Mode::Observing && self.evaluation_ticks.get() > EVALUATION_TICKS;
        Some(if is_spent { Budget::Spent } else { Budget::Fine })
    }

    /// Calls a script's function so that an error in it is seen before it is unwound.
    pub fn call(&self, vm: &Vm, function: &Function, arguments: MultiValue) -> mlua::Result<Value> {
        hooks::call(&vm.lua, &self.error_handler, function, arguments)
    }

    /// Runs the code of the innermost work, as a strand.
    pub fn run<T>(&self, engine: &Engine, code: impl FnOnce() -> T) -> T {
        let thread = ActiveThread::current(&engine.scripts.vm.lua);
        self.last_call.update(|id| id + 1);
        let id = self.last_call.get();
        let strand = Strand { id, thread, base: thread.depth(), works: engine.depth(), is_coroutine: false };
        self.strands.borrow_mut().push(strand);
        let result = hooks::reporting_to(engine, code);
        engine.check_writes();
        self.strands.borrow_mut().pop();
        if let Some(panic) = self.panic.take() {
            resume_unwind(panic);
        }
        if self.reports_every_line.get() {
            self.notice(engine, Probe::StrandEnded(id));
        }
        result
    }

    pub(super) fn enter_coroutine(&self, thread: ActiveThread, is_new: bool) {
        if self.mode() != Mode::Running {
            return;
        }
        let mut coroutines = self.coroutines.borrow_mut();
        let id = coroutines.entry(thread).or_default();
        // A new coroutine may have the address of one that has been collected.
        if is_new {
            self.last_coroutine.update(|last| last + 1);
            *id = self.last_coroutine.get();
        }
        let mut strands = self.strands.borrow_mut();
        let works = strands.last().map_or(0, |outer| outer.works);
        strands.push(Strand { id: *id, thread, base: 0, works, is_coroutine: true });
    }

    pub(super) fn leave_coroutine(&self, engine: &Engine, has_ended: bool) {
        if self.mode() != Mode::Running {
            return;
        }
        let Some(strand) = self.strands.borrow_mut().pop_if(|strand| strand.is_coroutine) else { return };
        if has_ended {
            self.coroutines.borrow_mut().remove(&strand.thread);
            engine.forget_lines_of(strand.id);
            if self.reports_every_line.get() {
                self.notice_from_hook(engine, Probe::StrandEnded(strand.id));
            }
        }
    }

    /// Whether the innermost strand is a task, and not a coroutine whose error a script can catch.
    pub(super) fn is_in_task_itself(&self, engine: &Engine) -> bool {
        let is_resumed_by_engine = matches!(&self.strands.borrow()[..], [.., outer, _] if !outer.is_coroutine);
        is_resumed_by_engine && engine.lifecycle.calls.is_in_task()
    }

    fn line(&self, source: Rc<Source>, line: u32, depth: u32) -> Line {
        let strands = self.strands.borrow();
        let strand = strands.last().map_or(0, |strand| strand.id);
        Line { source, line, number: self.lines_run.get(), strand, depth, nesting: strands.len() as u32 }
    }

    pub(super) fn reach_line(&self, engine: &Engine, thread: ActiveThread, function: i32, line: u32) {
        let Some(source) = self.source_of(function) else { return };
        self.check_writes_from_hook(engine);
        self.lines_run.update(|count| count + 1);
        if source.note_run(line) || self.reports_every_line.get() {
            self.notice_from_hook(engine, Probe::Line(self.line(source.clone(), line, thread.depth())));
        }
        // The observer may have begun to watch at this very line.
        if engine.is_watching_fields() {
            engine.begin_writing_line(&self.line(source, line, thread.depth()));
        }
    }

    /// Fields are read through mlua, which a hook cannot call on the script's own thread.
    fn check_writes_from_hook(&self, engine: &Engine) {
        if engine.is_watching_fields() {
            self.notice_from_hook(engine, Probe::Written);
        }
    }

    /// An error has been raised that no script will catch.
    pub(super) fn raise(&self, engine: &Engine, thread: ActiveThread, message: String) {
        if self.mode() != Mode::Running || engine.is_error_excused() {
            return;
        }
        let base = self.strands.borrow().last().map_or(0, |strand| strand.base);
        let innermost = (base + 1..=thread.depth()).rev().find_map(|position| {
            let activation = thread.activation(position)?;
            Some((self.source_of(activation.function)?, activation.line, position))
        });
        if let Some((source, line, depth)) = innermost {
            self.check_writes_from_hook(engine);
            self.lines_run.update(|count| count + 1);
            self.notice_from_hook(engine, Probe::Error(self.line(source, line, depth), message));
        }
    }

    /// Shows the observer something that the engine's own code has come to.
    pub fn notice(&self, engine: &Engine, probe: Probe) {
        if self.mode() == Mode::Running {
            self.in_mode(Mode::Observing, || self.show(engine, probe));
        }
    }

    fn notice_from_hook(&self, engine: &Engine, probe: Probe) {
        self.pending.set(Some(probe));
        self.in_mode(Mode::Observing, || hooks::call_aside(&engine.scripts.vm.lua, &self.aside, &self.deliver));
    }

    fn show(&self, engine: &Engine, probe: Probe) {
        if matches!(probe, Probe::Written) && !engine.has_new_writes() {
            return;
        }
        if self.observer.observe(engine, probe) {
            engine.lifecycle.calls.reset_ticks();
        }
    }
}
