//! Writes what happens in a run to the trace, to the reports, and to the watch of a "why not?" question.

use super::Engine;
use super::debug::Probe;
use super::query_log::QueryLog;
use super::reports::Reports;
use super::why::{Explainer, Watch};
use super::writes::Writer;
use crate::base::Problem;
use crate::trace::{Cause, Doer, Event, Label, Life, NOBODY, Note, NoteKind, Recorder, Verb};
use crate::world::{ComponentKey, EntityKey, World};
use std::cell::{Cell, RefCell, RefMut};

pub(super) struct Log {
    /// Whether a script or a rule has asked for the kept recording to be saved.
    pub is_recording_wanted: Cell<bool>,
    pub stopwatch: super::stopwatch::Stopwatch,
    /// Reach it through [`Engine::recorder`], which keeps its events in order.
    recorder: RefCell<Recorder>,
    pub reports: RefCell<Reports>,
    pub watch: RefCell<Option<Watch>>,
    pub queries: RefCell<QueryLog>,
    /// The place in a clip that is acting, while one is.
    clip_site: Cell<Option<Label>>,
}

impl Log {
    pub fn new(trace: bool, checksums: bool) -> Self {
        Self {
            is_recording_wanted: Cell::default(),
            stopwatch: Default::default(),
            recorder: RefCell::new(Recorder::new(trace, checksums)),
            reports: RefCell::default(),
            watch: RefCell::default(),
            queries: RefCell::default(),
            clip_site: Cell::default(),
        }
    }

    pub fn is_tracing(&self) -> bool {
        self.recorder.borrow().is_on()
    }
}

/// The number by which the trace names an entity.
pub(super) fn serial_of(world: &World, entity: Option<EntityKey>) -> u32 {
    entity.and_then(|key| world.get(key)).map_or(NOBODY, |entity| entity.serial)
}

impl Engine {
    /// The recorder, with the running pass logged up to the script that it has reached.
    pub(super) fn recorder(&self) -> RefMut<'_, Recorder> {
        let mut recorder = self.log.recorder.borrow_mut();
        self.lifecycle.passes.borrow_mut().log_progress(&mut recorder, |pass, scripts| {
            self.witness(|watch, game| watch.note_calls(game, scripts, pass, None));
        });
        recorder
    }

    /// Lets the watch take a note, if there is one.
    pub(super) fn witness(&self, note: impl FnOnce(&mut Watch, &Explainer)) {
        if let Some(watch) = &mut *self.log.watch.borrow_mut() {
            note(watch, &Explainer::of(self, &self.world()));
        }
    }

    /// Logs an entity that has been made, moved or renamed.
    pub(super) fn log_entity(&self, key: EntityKey) {
        self.witness(|watch, game| watch.note_entity(game, key));
        self.offer_to_watches(key);
        let world = self.world();
        let mut recorder = self.recorder();
        let name = recorder.label(&world[key].name);
        recorder.push(Event::Entity {
            entity: world[key].serial,
            parent: serial_of(&world, world.visible_parent(key)),
            name,
        });
    }

    /// Logs a component that has just been given the next number among the scripts.
    pub(super) fn log_script(&self, key: ComponentKey, source: &str) {
        let world = self.world();
        let mut recorder = self.recorder();
        let source = recorder.label(source);
        recorder.push(Event::Script { entity: world[world[key].entity].serial, source });
    }

    pub(super) fn log_life(&self, script: ComponentKey, life: Life) {
        if let Some(script) = self.scripts.serial(script) {
            self.recorder().push(Event::Life { script, life });
        }
    }

    /// Logs something that is being done, and returns it as the cause of the callbacks that follow from it.
    pub(super) fn log_action(&self, verb: Verb, subject: u32) -> Cause {
        if !self.log.is_tracing() {
            return None;
        }
        let row = self.lifecycle.calls.running_row();
        let clip_site = if self.depth() == 0 { self.log.clip_site.get() } else { None };
        let site = if row.is_some() { NOBODY } else { clip_site.unwrap_or_else(|| self.site_label()) };
        let doer = Doer { site, call: self.responsible_call(), in_task: self.lifecycle.calls.is_in_task(), row };
        self.recorder().action(verb, subject, doer)
    }

    /// Does `work` for a clip, so that the log names `site` where it would name the line of a script.
    pub(super) fn acting_from<T>(&self, site: impl Fn() -> String, work: impl FnOnce() -> T) -> T {
        if self.log.is_tracing() {
            let label = self.recorder().label(&site());
            self.log.clip_site.set(Some(label));
        }
        let result = self.writing_as(|| Writer::Clip(Some(site())), work);
        self.log.clip_site.set(None);
        result
    }

    pub(super) fn log_note(&self, script: Option<ComponentKey>, kind: NoteKind) {
        let script = script.and_then(|key| self.scripts.serial(key)).unwrap_or(NOBODY);
        let number = self.recorder().note(Note { kind, script, depth: self.depth() as u8 });
        if let Some(number) = number {
            self.probe(Probe::Note(number));
        }
    }

    /// The label of the script line that is running.
    pub(super) fn site_label(&self) -> Label {
        if self.log.is_tracing()
            && let Some((file, line)) = self.scripts.vm.site()
        {
            self.recorder().label(&format!("{file}:{line}"))
        } else {
            NOBODY
        }
    }

    pub(super) fn print(&self, text: String) {
        self.log_note(self.lifecycle.running_script(), NoteKind::Print(text.clone()));
        self.log.reports.borrow_mut().print(text, self.scripts.vm.site());
    }

    pub(crate) fn report(&self, problem: Problem) {
        self.report_from(self.lifecycle.running_script(), problem);
    }

    /// Reports a problem that the timeline will show under `script`.
    pub(super) fn report_from(&self, script: Option<ComponentKey>, problem: Problem) {
        if !self.lifecycle.calls.is_aborting() && self.log.reports.borrow_mut().add(&problem) {
            self.log_note(script, NoteKind::Problem(Box::new(problem)));
        }
    }
}
