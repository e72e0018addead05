//! Calls into script code, and what becomes of its errors.

use super::stack::Timeout;
use super::{Budget, Moment, Work};
use crate::base::{Callback, Code, Problem};
use crate::engine::Engine;
use crate::engine::log::serial_of;
use crate::engine::luau::ClassId;
use crate::engine::luau::debug::Probe;
use crate::engine::scripts::BoundCallback;
use crate::trace::{Event, NOBODY, Seq};
use crate::world::{ComponentKey, EntityKey};
use mlua::IntoLuaMulti;

/// What the log says of a callback besides its name.
#[derive(Clone, Copy, Default)]
pub(crate) struct CallDetail<'a> {
    /// The other entity of a contact, or a camera's entity.
    pub other: Option<EntityKey>,
    pub arguments: &'a [Event],
}

impl Engine {
    /// Makes a callback that has no arguments, if the script defines it.
    pub(super) fn call(&self, script: ComponentKey, callback: Callback) {
        self.call_with(script, callback, CallDetail::default(), ());
    }

    /// Makes one callback, if the script defines it.
    pub(crate) fn call_with(
        &self,
        script: ComponentKey,
        callback: Callback,
        detail: CallDetail,
        arguments: impl IntoLuaMulti,
    ) {
        let Some(BoundCallback { function, table, serial }) = self.scripts.callback(script, callback) else {
            return self.offer_to_rules(script, callback, detail.other);
        };
        self.observe(Moment::BeforeCall(script, callback));
        self.witness(|watch, game| watch.note_calls(game, &[script], callback, detail.other));

        let other = serial_of(&self.world(), detail.other);
        let mut recorder = self.recorder();
        recorder.push(Event::Call {
            callback,
            depth: self.depth() as u8,
            script: serial,
            other,
            cause: self.lifecycle.calls.cause(),
        });
        for &event in detail.arguments {
            recorder.push(event);
        }
        let seq = recorder.last_seq();
        drop(recorder);

        self.run(Work::Callback(script, callback), seq, || self.scripts.vm.call(&function, (table, arguments)));
        self.observe(Moment::AfterCall(script, callback));
    }

    /// Makes a callback on each of an entity's scripts that is live when its turn comes.
    pub(crate) fn call_entity(
        &self,
        entity: EntityKey,
        callback: Callback,
        detail: CallDetail,
        arguments: impl IntoLuaMulti + Clone,
    ) {
        for script in self.scripts_on(entity) {
            if self.scripts.progress(script).live {
                self.call_with(script, callback, detail, arguments.clone());
            }
        }
    }

    /// An entity's scripts, as a list that stays valid while their callbacks change the world.
    pub(crate) fn scripts_on(&self, entity: EntityKey) -> smallvec::SmallVec<[ComponentKey; 4]> {
        self.scripts.on_entity(&self.world(), entity)
    }

    /// Runs script code, and reports the error that ends it, if one does.
    pub(crate) fn run(&self, work: Work, seq: Option<Seq>, code: impl FnOnce() -> mlua::Result<()>) {
        if let Work::Task(script) | Work::Handler(script) = work {
            let script = self.scripts.serial(script).unwrap_or(NOBODY);
            let is_task = matches!(work, Work::Task(_));
            let cause = if is_task { self.lifecycle.calls.cause() } else { None };
            self.recorder().push(Event::Code { script, depth: self.depth() as u8, is_task, cause });
            self.probe(Probe::Code);
        }
        let Err(problem) = self.try_run(work, seq, code) else { return };
        // The limit that aborted the call has been reported.
        if self.lifecycle.calls.was_aborted() {
            return;
        }
        // A script that spawns something when it is destroyed is not at fault when the whole scene goes.
        if problem.code == Code::SceneClosing && self.lifecycle.scene.borrow().is_closing {
            return;
        }
        self.report_from(self.lifecycle.script_of(work), problem);
        self.observe(Moment::Error);
    }

    /// Runs script code within the time budget.
    pub(crate) fn try_run<T>(
        &self,
        work: Work,
        seq: Option<Seq>,
        code: impl FnOnce() -> mlua::Result<T>,
    ) -> Result<T, Problem> {
        self.check_writes();
        let traced = || match self.tracer() {
            Some(tracer) => tracer.run(self, code),
            None => code(),
        };
        match self.lifecycle.calls.run(work, seq, traced) {
            Ok(result) => result.map_err(|error| self.problem_of(work, &error)),
            Err(timeout) => {
                if let Some(class) = timeout.class {
                    self.halt(class);
                }
                Err(timeout.problem)
            }
        }
    }

    /// Whether the error that is being raised is one that [`Self::run`] will not report.
    pub(crate) fn is_error_excused(&self) -> bool {
        let is_closing = self.lifecycle.scene.borrow().is_closing;
        self.lifecycle.calls.was_aborted()
            || is_closing && self.scripts.vm.last_refusal_code() == Some(Code::SceneClosing)
    }

    /// Shows something to the observer of lines, if there is one.
    pub(crate) fn probe(&self, probe: Probe) {
        if let Some(tracer) = self.tracer() {
            tracer.notice(self, probe);
        }
    }

    /// Stops calling a class that has overrun its time.
    fn halt(&self, class: ClassId) {
        self.scripts.classes.borrow_mut()[class].halted = true;
        for script in self.scripts.instances_of(class) {
            self.lifecycle.passes.borrow_mut().leave(&self.scripts, script);
            self.lifecycle.tasks.borrow_mut().cancel_all_of(script);
        }
    }

    fn class_of(&self, work: Work) -> Option<ClassId> {
        match work {
            Work::Load(class) => Some(class),
            _ => self.scripts.class_id(self.lifecycle.script_of(work)?),
        }
    }

    /// Describes an error that ended some work. Running out of memory also ends the game.
    pub(super) fn problem_of(&self, work: Work, error: &mlua::Error) -> Problem {
        let file = self.class_of(work).map(|class| self.scripts.class(class).path.clone()).unwrap_or_default();
        let doing = self.lifecycle.describe(&self.world(), work);
        let Some(mut problem) = self.scripts.vm.explain_error(error, &file) else {
            self.scripts.stop();
            let remedy = "look for a table or a string that grows without end";
            let message = format!("scripts ran out of memory in {doing}, so the game has stopped; {remedy}");
            let (site, line) = self.scripts.vm.out_of_memory_site().unzip();
            return Problem::error(Code::OutOfMemory, site.as_deref().unwrap_or(&file), message).at_line(line);
        };
        if !matches!(work, Work::Load(_)) {
            problem.stack.push(format!("called as {doing}"));
        }
        problem
    }

    /// The callback that the log holds responsible for what is being done at this moment.
    pub(crate) fn responsible_call(&self) -> Option<Seq> {
        match self.lifecycle.calls.top()? {
            (Work::Pass(_), _) => {
                // This logs the pass up to the script that is running, which gives that script's call its number.
                drop(self.recorder());
                self.lifecycle.passes.borrow().latest_seq()
            }
            (_, seq) => seq,
        }
    }

    /// Shows a moment to the observer, which may hold the game there.
    pub(crate) fn observe(&self, moment: Moment) {
        let Some(observer) = self.lifecycle.calls.observer() else { return };
        if matches!(moment, Moment::BeforeCall(..) | Moment::AfterCall(..)) && !observer.wants_calls() {
            return;
        }
        if observer.observe(self, moment) {
            self.lifecycle.calls.reset_ticks();
        }
        if observer.wants_calls() {
            self.lifecycle.passes.borrow().interrupt();
        }
    }

    /// Called from Luau's interrupt, with whether the watchdog has ticked since the last time.
    pub(crate) fn check_budget(&self, has_ticked: bool) -> Budget {
        if has_ticked {
            self.lifecycle.calls.count_tick(self.lifecycle.pass_position().map_or(0, |(index, _)| index));
        }
        self.lifecycle.calls.check_budget(|work| {
            let class = self.class_of(work);
            let (file, line) = self.scripts.vm.site().unzip();
            let file = file.or_else(|| Some(self.scripts.class(class?).path.to_string())).unwrap_or_default();
            let message = format!(
                "{} ran for over a second and was stopped, so this script gets no more callbacks until it is reloaded; \
                 look for an endless loop here",
                self.lifecycle.describe(&self.world(), work)
            );
            Timeout { problem: Problem::error(Code::ScriptTimeout, file, message).at_line(line), class }
        })
    }
}
