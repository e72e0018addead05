//! One stack of Luau's functions and of the callbacks, tasks, handlers and rules that they run in.

use super::Source;
use super::hooks::ActiveThread;
use crate::engine::Engine;
use crate::engine::lifecycle::Work;
use crate::schema::Id;
use crate::trace::Seq;
use std::rc::Rc;
use std::sync::Arc;

/// Of a deeper stack, only the innermost functions are listed.
const MAX_FUNCTIONS: usize = 200;

/// A line of a script, in the text that the game runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub path: Arc<str>,
    pub text: Arc<str>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StackFrame {
    /// A function's name, or words such as `Player.onUpdate`.
    pub name: String,
    /// Only a function has one. The row after a function's is its caller, or else what the engine called it as.
    pub site: Option<Site>,
    /// The entity whose script is running.
    pub entity: Option<Id>,
    /// In a task's own row, the callback that started the task.
    pub origin: Option<Seq>,
}

/// A script's function that is on the stack.
pub(super) struct Running {
    pub thread: ActiveThread,
    pub position: u32,
    pub source: Rc<Source>,
    pub line: u32,
    name: Option<String>,
}

/// A row of the stack, with the work that it belongs to.
struct Row {
    function: Option<Running>,
    work: Option<Work>,
}

impl Engine {
    /// Innermost first. The search ends once `wanted` rows have been found.
    fn stack_rows(&self, wanted: usize) -> Vec<Row> {
        let mut works = self.lifecycle.calls.all();
        let mut rows = Vec::new();
        let mut functions = 0;
        let strands = self.tracer().map(|tracer| tracer.strands.borrow().clone()).unwrap_or_default();
        for (index, strand) in strands.iter().enumerate().rev() {
            while works.len() > strand.works {
                rows.push(Row { function: None, work: works.pop() });
            }
            let inner = strands[index + 1..].iter().find(|inner| inner.thread == strand.thread);
            let top = inner.map_or_else(|| strand.thread.depth(), |inner| inner.base);
            for position in (strand.base + 1..=top).rev() {
                if functions == MAX_FUNCTIONS || rows.len() >= wanted {
                    break;
                }
                if let Some(function) = self.running_at(strand.thread, position) {
                    rows.push(Row { function: Some(function), work: works.last().copied() });
                    functions += 1;
                }
            }
        }
        rows.extend(works.into_iter().rev().map(|work| Row { function: None, work: Some(work) }));
        rows
    }

    fn running_at(&self, thread: ActiveThread, position: u32) -> Option<Running> {
        let activation = thread.activation(position)?;
        let source = self.tracer()?.source_of(activation.function)?;
        Some(Running { thread, position, source, line: activation.line, name: activation.name })
    }

    /// The function in a row of [`Self::stack`], if that row is a function's.
    pub(super) fn running_function(&self, frame: usize) -> Option<Running> {
        self.stack_rows(frame + 1).into_iter().nth(frame)?.function
    }

    /// What is running, innermost first.
    pub fn stack(&self) -> Vec<StackFrame> {
        let world = self.world();
        let mut origins = self.lifecycle.calls.origins_of_tasks();
        let describe = |Row { function, work }: Row| {
            let script = work.and_then(|work| self.lifecycle.script_of(work)).and_then(|key| world.component(key));
            let entity = script.map(|script| world[script.entity].id.clone());
            let Some(Running { source, line, name, .. }) = function else {
                let name = work.map(|work| self.lifecycle.describe(&world, work)).unwrap_or_default();
                let origin = if matches!(work, Some(Work::Task(_))) { origins.pop().flatten() } else { None };
                return StackFrame { name, site: None, entity, origin };
            };
            let site = Site { path: source.path.clone(), text: source.text.clone(), line };
            StackFrame { name: name.unwrap_or_else(|| "function".to_owned()), site: Some(site), entity, origin: None }
        };
        self.stack_rows(usize::MAX).into_iter().map(describe).collect()
    }
}
