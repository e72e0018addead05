//! What a line debugger needs of the engine: a hook at each line, the stack, variables and evaluation.
//!
//! None of it changes a run. A game pays for it only after [`Game::debug_lines`]; any other keeps its native code.

mod evaluate;
mod hooks;
mod purity;
mod shadowing;
mod source;
mod stack;
mod tracer;
mod variables;

pub use evaluate::Message;
pub use source::Source;
pub use stack::{Site, StackFrame};
pub(in crate::engine) use tracer::{StrandPlace, Tracer};
pub use variables::{Extent, ValueKind, Variable};

use crate::base::{Code, Problem};
use crate::engine::{Engine, Game};
use crate::world::EntityKey;
use std::rc::Rc;

/// One running of a line that has a statement.
#[derive(Clone)]
pub struct Line {
    pub source: Rc<Source>,
    pub line: u32,
    /// Counts all the lines of this frame from 1. It is the same in every playing of the run.
    pub number: u64,
    /// Identifies the callback, the handler or the coroutine that runs the line. A coroutine keeps it across yields.
    pub strand: u64,
    /// The depth of the strand's own stack.
    pub depth: u32,
    /// How many strands are running, each inside the one before.
    pub nesting: u32,
}

/// A point inside script code at which a debugger may hold the game.
pub enum Probe {
    /// A line is about to run. It is armed, or every line is being reported.
    Line(Line),
    /// An error is about to end a callback, a handler or a task, and nothing has been unwound. It has a number as a line
    /// does.
    Error(Line, String),
    /// The note of this number has been put in the log.
    Note(u32),
    /// A watched field has just changed. [`Engine::take_writes`] says how.
    Written,
    /// A task or a handler is about to run.
    Code,
    /// A strand has returned or failed. This comes only while every line is being reported.
    StrandEnded(u64),
}

pub trait LineObserver {
    /// A file has been compiled, for the first time or for a reload. This is the time to arm its lines.
    fn compiled(&self, _engine: &Engine, _source: &Rc<Source>) {}

    /// May block, and may read the engine meanwhile. Returns whether it held the game.
    fn observe(&self, engine: &Engine, probe: Probe) -> bool;
}

/// For a game whose lines are needed only to name those that write a field.
impl LineObserver for () {
    fn observe(&self, _: &Engine, _: Probe) -> bool {
        false
    }
}

impl Game {
    /// Makes the project's scripts run interpreted, and shows their lines to `observer`. Call this before
    /// [`Self::load`].
    pub fn debug_lines(&self, observer: Rc<dyn LineObserver>) -> Result<(), Problem> {
        let vm = &self.scripts.vm;
        let tracer = Tracer::new(vm, observer)
            .map_err(|error| Problem::error(Code::Internal, "Luau", format!("scripts cannot be debugged: {error}")))?;
        vm.set_tracer(tracer);
        self.lifecycle.calls.allow_for_debugging();
        Ok(())
    }
}

impl Engine {
    pub(in crate::engine) fn tracer(&self) -> Option<&Tracer> {
        self.scripts.vm.tracer()
    }

    /// Where the innermost work's script code is, if it has any.
    pub(in crate::engine) fn strand_place(&self) -> Option<StrandPlace> {
        self.tracer()?.place(self.depth())
    }

    /// Whether the observer is shown every line, or only those that are armed.
    pub fn report_every_line(&self, is_on: bool) {
        if let Some(tracer) = self.tracer() {
            tracer.reports_every_line.set(is_on);
        }
    }

    /// The [`Line::number`] of this frame's latest line.
    pub fn lines_run(&self) -> u64 {
        self.tracer().map_or(0, |tracer| tracer.lines_run.get())
    }

    /// Every text that has been compiled, in order. A file that has been reloaded has several.
    pub fn sources(&self) -> Vec<Rc<Source>> {
        self.tracer().map(|tracer| tracer.sources.borrow().clone()).unwrap_or_default()
    }

    /// The entity of the innermost script that is running.
    pub fn running_entity(&self) -> Option<EntityKey> {
        Some(self.world().component(self.lifecycle.running_script()?)?.entity)
    }

    /// How many prints and problems there have been since the output was last taken.
    pub fn output_waiting(&self) -> usize {
        self.log.reports.borrow().output_waiting()
    }

    /// How many notes the log has had, and so the number of the next.
    pub fn notes_logged(&self) -> u32 {
        self.recorder().note_count()
    }

    /// How much memory Luau holds, in bytes.
    pub fn script_memory(&self) -> usize {
        self.scripts.vm.lua.used_memory()
    }
}
