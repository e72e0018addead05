//! What a game has to say: prints, warnings and errors.

use super::{Engine, Work};
use crate::base::Code;
use crate::base::{Error, Problem};
use crate::engine::luau::explain_error;
use crate::trace::{NOBODY, Note, NoteKind};
use crate::world::{ComponentKey, Part};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// With its file and line.
    Print(String, Option<(String, u32)>),
    /// `number` counts the different problems of the run, from 0.
    Problem { number: usize, problem: Problem },
    /// A problem has now happened `count` times.
    Repeat { number: usize, count: u64 },
}

#[derive(Default)]
pub(super) struct Reports {
    output: Vec<Output>,
    /// The number of each problem, by its place and its message without digits.
    numbers: FxHashMap<(String, String), usize>,
    counts: Vec<u64>,
    repeated: std::collections::BTreeSet<usize>,
    had_error: bool,
}

impl Engine {
    /// What has been said since the last call.
    pub fn take_output(&self) -> Vec<Output> {
        let reports = &mut *self.reports.borrow_mut();
        let repeats = std::mem::take(&mut reports.repeated)
            .into_iter()
            .map(|number| Output::Repeat { number, count: reports.counts[number] });
        reports.output.drain(..).chain(repeats).collect()
    }

    pub fn had_error(&self) -> bool {
        self.reports.borrow().had_error
    }

    pub(crate) fn note(&self, script: Option<ComponentKey>, kind: NoteKind) {
        let script = script.and_then(|key| Some(self.scripts.borrow().get(key)?.serial)).unwrap_or(NOBODY);
        self.recorder().note(Note { kind, script, depth: self.depth() as u8 });
    }

    pub(crate) fn print(&self, text: String) {
        self.note(self.running_script(), NoteKind::Print(text.clone()));
        self.reports.borrow_mut().output.push(Output::Print(text, self.vm.site()));
    }

    pub(crate) fn report(&self, problem: Problem) {
        self.report_from(self.running_script(), problem);
    }

    /// A warning at a field of a component, or in the scene if a script made the component.
    pub(super) fn warn_at(&self, key: ComponentKey, part: Part, error: &Error) {
        let problem = match &self.world()[key].origin {
            Some(origin) => origin.problem(part, error.code(), error),
            None => Problem::in_file(self.scene_path(), error),
        };
        self.report(problem.into_warning());
    }

    pub(super) fn report_from(&self, script: Option<ComponentKey>, problem: Problem) {
        let reports = &mut *self.reports.borrow_mut();
        reports.had_error |= problem.is_error();
        let key = (problem.place(), problem.message.replace(|c: char| problem.is_error() && c.is_ascii_digit(), ""));
        let number = *reports.numbers.entry(key).or_insert(reports.counts.len());
        if let Some(count) = reports.counts.get_mut(number) {
            *count += 1;
            reports.repeated.insert(number);
            return;
        }
        reports.counts.push(1);
        self.note(script, NoteKind::Problem(Box::new(problem.clone())));
        reports.output.push(Output::Problem { number, problem });
    }

    /// After a reload, a problem that comes back is news again.
    pub(super) fn forget_problems_in(&self, file: &str) {
        self.reports.borrow_mut().numbers.retain(|(place, _), _| !place.starts_with(file));
    }

    pub(crate) fn problem_of(&self, work: Work, error: &mlua::Error) -> Problem {
        let file = self.class_running(work).map(|class| self.classes.borrow()[class].path.clone()).unwrap_or_default();
        let Some(mut problem) = explain_error(error, &file) else {
            self.calls.exhausted.set(true);
            let doing = self.describe(work);
            return Problem::error(
                Code::OutOfMemory,
                file,
                format!(
                    "scripts ran out of memory in {doing}, so the game has stopped; look for a table or a string that grows without end"
                ),
            );
        };
        if !matches!(work, Work::Load(_)) {
            problem.stack.push(format!("called as {}", self.describe(work)));
        }
        problem
    }
}
