//! Starting and ending runs, and what is done with one: questions, files and kept edits.

use super::Workspace;
use crate::field_edit::FieldEdit;
use crate::job::Job;
use crate::play::{Launch, LiveEdit, Origin, Pace, Run, Stride};
use crate::timeline::export::{write_chrome_trace, write_trace};
use cuelight_runtime::components::Component;
use cuelight_runtime::format::Project;
use cuelight_runtime::game::why::{Answer, Question};
use cuelight_runtime::replay::Recording;
use cuelight_runtime::schema::EntityRef;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A live edit, as Stop lists it.
pub struct Keepable {
    pub label: String,
    /// The same edit to the document, or why there can be none.
    pub edit: Result<FieldEdit, &'static str>,
    pub is_ticked: bool,
}

/// "Why not?"
#[derive(Default)]
pub struct Inquiry {
    pub job: Option<Job<Result<Answer, String>>>,
    pub answer: Option<Result<Answer, String>>,
    /// The question, and the frame that it was asked about.
    asked: Option<(Question, u32)>,
}

impl Workspace {
    /// The project as a new run sees it: with the text of the other scenes' unsaved edits.
    fn project_for_run(&self) -> Arc<Project> {
        let project = self.project.remembering();
        for document in self.documents.iter().filter(|it| it.is_modified() && it.path != self.document().path) {
            project.files.remember(&document.path, &document.text());
        }
        Arc::new(project)
    }

    fn launch(&mut self, project: Arc<Project>, origin: Origin) {
        self.save_scripts();
        self.write_recovery_copies();
        let document = self.document();
        // A hand-written file may lack the ids by which the panels know its entities.
        let unsaved = (document.is_modified() || document.has_unsaved_ids()).then(|| document.tree().clone());
        let launch = Launch { project, origin, unsaved, art: self.art.clone(), go_ahead: self.recovery.confirmation() };
        self.run = None;
        (self.inquiry, self.console, self.notice) = Default::default();
        self.run = Some(Run::start(launch, &self.wishes, &self.wake));
    }

    /// Plays the current scene.
    pub fn play(&mut self) {
        match self.document().unreadable.clone() {
            Some(problem) => self.report(&problem),
            None => self.launch(
                self.project_for_run(),
                Origin::Fresh { scene: self.document().path.clone(), is_repeatable: self.is_repeatable },
            ),
        }
    }

    /// Returns whether there are edits from Play to ask about first.
    pub fn stop_for_live_edits(&mut self) -> bool {
        let edited = self.run.as_mut().filter(|run| run.is_live() && !run.edits.is_empty());
        edited.map(Run::stop).is_some() || !self.keepable.is_empty()
    }

    /// With no game, this starts one and holds it at its first step.
    pub fn step(&mut self, stride: Stride) {
        if !self.is_playing() {
            self.play();
        }
        self.set_pace(Pace::Stepping(stride));
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.run.iter_mut().for_each(|run| run.set_pace(pace));
    }

    /// Plays again up to the playhead, and hands control back there. What came after is dropped.
    pub fn resume_from_playhead(&mut self) {
        self.save_scripts();
        let Some(run) = &mut self.run else { return };
        let (project, recording) = (run.project.clone(), run.recording_to_playhead());
        let (mut plots, mut edits) = (std::mem::take(&mut run.plots), std::mem::take(&mut run.edits));
        plots.iter_mut().for_each(|plot| plot.points.clear());
        edits.retain(|edit| edit.frame <= run.shown_frame());
        let scripts = self.project.files.read_changed(self.catalog.scripts.keys().cloned());
        let saved_since = scripts
            .into_iter()
            .filter(|(path, text)| recording.last_text(&project, path).as_ref() != Some(text))
            .collect();
        self.launch(project, Origin::Resume(recording));
        if let Some(run) = &mut self.run {
            (run.plots, run.edits, run.input.reloaded) = (plots, edits, saved_since);
        }
    }

    pub fn replay_with_changes(&mut self) {
        let Some(run) = &mut self.run else { return };
        let (recording, edits) = (run.whole_recording().clone(), std::mem::take(&mut run.edits));
        self.open_scene(&recording.start.scene);
        self.launch(self.project_for_run(), Origin::WithChanges(recording));
        if let Some(run) = &mut self.run {
            run.edits = edits;
        }
    }

    pub fn open_recording(&mut self, path: &Path) {
        match Recording::open(path) {
            Ok((recording, fault)) => {
                self.open_scene(&recording.start.scene);
                self.launch(Arc::new(self.project.remembering()), Origin::Resume(recording));
                fault.iter().for_each(|fault| self.report(fault));
            }
            Err(problem) => self.report(&problem),
        }
    }

    pub fn save_recording(&mut self, path: PathBuf) {
        let Some(run) = &self.run else { return };
        // The run may have used unsaved prefabs, or files that have changed since.
        let used =
            run.project.files.read_changed(self.catalog.scenes.iter().chain(self.catalog.scripts.keys()).cloned());
        let mut recording = run.whole_recording().clone();
        recording.keep_originals(
            used.into_iter().filter(|(path, text)| self.project.files.read_text(path).ok().as_ref() != Some(text)),
        );
        self.write_file(path, move |out, _| out.write_all(&recording.to_bytes()?));
    }

    pub fn save_trace(&mut self, path: PathBuf) {
        let Some(log) = self.run.as_ref().map(|run| run.log.clone()) else { return };
        self.write_file(path, move |out, progress| write_trace(&log, out, progress));
    }

    pub fn save_chrome_trace(&mut self, path: PathBuf) {
        let Some((log, profile)) = self.run.as_ref().map(|run| (run.log.clone(), run.profile.clone())) else { return };
        self.write_file(path, move |out, progress| write_chrome_trace(&log, &profile, out, progress));
    }

    /// Answers for the frame that is shown.
    pub fn ask(&mut self, question: Question) {
        let Some(run) = &self.run else { return };
        let (revisit, asked) = (run.revisit(), Some((question.clone(), run.shown_frame())));
        let job = Job::start("Replaying to answer", &self.wake, move |progress| revisit.answer(question, progress));
        self.inquiry = Inquiry { job: Some(job), answer: self.inquiry.answer.take(), asked };
    }

    pub(super) fn tick_run(&mut self, is_dragging: bool) {
        Job::finished(&mut self.inquiry.job).into_iter().for_each(|answer| self.inquiry.answer = Some(answer));
        let Some(run) = &mut self.run else { return };
        let (was_live, selection) = (run.is_live(), &self.documents[self.current].selection);
        run.hurry_start(&mut self.console);
        run.receive(&mut self.console);
        run.want(&self.wishes, selection);
        run.advance();
        if !is_dragging {
            run.seek_if_needed(selection.primary().is_some());
        }
        // An answer follows the playhead, once that has come to rest.
        let has_moved = |(_, frame): &(Question, u32)| *frame != run.shown_frame() && !run.is_busy() && !is_dragging;
        let again = self.inquiry.asked.clone().filter(has_moved);
        if was_live && !run.is_live() {
            let edits = std::mem::take(&mut run.edits);
            self.keepable = edits.into_iter().map(|edit| self.keepable_of(edit)).collect();
            let last_error = self.console.lines.iter().rfind(|line| line.level == crate::console::Level::Error);
            last_error.map(|line| line.text.clone()).into_iter().for_each(|text| self.refuse(text));
        }
        again.into_iter().for_each(|(question, _)| self.ask(question));
    }

    fn keepable_of(&self, live: LiveEdit) -> Keepable {
        let (world, LiveEdit { edit, component_id, entity_path, .. }) = (self.document().world(), live);
        let label = format!("{entity_path}  ·  {} = {}", edit.field_path(), edit.value);
        let translate = || {
            let key = world.by_id(&edit.entity).filter(|_| !edit.entity.starts_with('#')).ok_or("not in this scene")?;
            let mut is_known = true;
            edit.value.clone().map_entities(&mut |reference| {
                is_known &=
                    matches!(reference, EntityRef::Address(id) if !id.starts_with('#') && world.by_id(id).is_some());
                None
            });
            if !is_known {
                return Err("refers to a spawned entity");
            }
            if edit.component.is_none() {
                return Ok(edit.clone());
            }
            let mut components = world[key].components().iter().map(|&it| &world[it]).enumerate();
            let (index, component) =
                components.find(|(_, it)| it.id.is_some() && it.id == component_id).ok_or("added by a script")?;
            match &component.data {
                Component::Script(script)
                    if edit.field != "enabled" && self.catalog.property(script, &edit.field).is_none() =>
                {
                    Err("not a property")
                }
                _ => Ok(FieldEdit { component: Some(index), ..edit.clone() }),
            }
        };
        let edit = translate();
        Keepable { label, is_ticked: edit.is_ok(), edit }
    }

    /// Makes the ticked live edits in the document, as one step. If one is refused, all stay to be chosen from again.
    pub fn keep_ticked_edits(&mut self) {
        let edits: Vec<_> =
            self.keepable.iter().filter(|it| it.is_ticked).filter_map(|it| it.edit.clone().ok()).collect();
        match self.documents[self.current].set_fields("Keep edits from Play", &edits, &self.catalog) {
            Ok(()) => self.keepable.clear(),
            Err(error) => self.refuse(format_args!("{error}; untick that edit")),
        }
    }
}
