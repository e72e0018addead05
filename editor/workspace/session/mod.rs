//! The play session: starting and ending runs, and what lasts from one run to the next.

mod audition;
mod branching;
mod breakpoints;
mod pending_edits;
pub(super) mod run_files;
mod who_changed;
mod why_not;

pub use branching::Branch;
pub use pending_edits::{PendingEdit, PendingEdits};
pub use run_files::RunFormat;
pub use who_changed::{NamedField, WhoChanged};
pub use why_not::WhyNot;

use super::{Notices, OpenDocuments};
use crate::base::Selection;
use crate::base::tasks::Tasks;
use crate::documents::scene::{SceneDocument, StartPlace};
use crate::documents::{AnyDocument, DiskState};
use crate::play::console::Level;
use crate::play::{DebugSettings, Launch, LaunchMode, LiveEdits, PlayState, Run};
use crate::project::Catalog;
use cuelight_runtime::backend::speakers::Speakers;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::engine::why::Question;
use cuelight_runtime::files::{Files, Project};
use cuelight_runtime::replay::Recording;
use std::path::Path;
use std::sync::Arc;

pub struct PlaySession {
    /// The game that is playing, or the last one, whose timeline can still be read.
    run: Option<Run>,
    debug_settings: DebugSettings,
    is_repeatable: bool,
    /// Where the run was told to start, so that it starts there again when it is replayed with changes.
    start_place: Option<StartPlace>,
    /// The scene to show again once a run of the main scene is over.
    left_scene: Option<ProjectPath>,
    why_not: WhyNot,
    who_changed: WhoChanged,
    pending_edits: PendingEdits,
    branch: Option<Branch>,
    speakers: Speakers,
    audition: Option<audition::Audition>,
    tasks: Tasks,
}

impl PlaySession {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self {
            run: None,
            debug_settings: DebugSettings::default(),
            is_repeatable: false,
            start_place: None,
            left_scene: None,
            why_not: WhyNot::new(tasks),
            who_changed: WhoChanged::new(tasks),
            pending_edits: PendingEdits::default(),
            branch: None,
            speakers: Speakers::default(),
            audition: None,
            tasks: tasks.clone(),
        }
    }

    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    pub fn run_mut(&mut self) -> Option<&mut Run> {
        self.run.as_mut()
    }

    /// With no run, this is [`PlayState::Ended`].
    pub fn state(&self) -> PlayState {
        self.run.as_ref().map_or(PlayState::Ended, Run::state)
    }

    pub fn debug_settings(&self) -> &DebugSettings {
        &self.debug_settings
    }

    pub fn debug_settings_mut(&mut self) -> &mut DebugSettings {
        &mut self.debug_settings
    }

    /// Whether Play uses the frame time, the seed and the empty saved game of a headless run.
    pub fn is_repeatable(&self) -> bool {
        self.is_repeatable
    }

    pub fn toggle_repeatable(&mut self) {
        self.is_repeatable ^= true;
    }

    pub fn why_not(&self) -> &WhyNot {
        &self.why_not
    }

    /// Asks why a callback did not fire in the frame that is shown.
    pub fn ask(&mut self, question: Question) {
        if let Some(run) = &mut self.run {
            self.why_not.ask(question, run);
        }
    }

    pub fn who_changed(&self) -> &WhoChanged {
        &self.who_changed
    }

    pub fn ask_who_changed(&mut self, field: NamedField) {
        self.who_changed.choose(field);
    }

    /// Searches the run, as far as it has come, for the changes to the field that was asked about.
    pub fn search_for_changes(&mut self) {
        if let Some(run) = &self.run {
            self.who_changed.search(run);
        }
    }

    /// The live edits of the run that has just ended.
    pub fn pending_edits(&self) -> &PendingEdits {
        &self.pending_edits
    }

    pub fn pending_edits_mut(&mut self) -> &mut PendingEdits {
        &mut self.pending_edits
    }

    pub fn steer(&mut self, state: PlayState) {
        if let Some(run) = &mut self.run {
            run.steer(state);
        }
    }

    pub fn stop(&mut self) {
        if let Some(run) = &mut self.run {
            run.stop();
        }
    }

    pub fn scrub_to(&mut self, frame: u32) {
        if let Some(run) = &mut self.run {
            run.scrub_to(frame);
        }
    }

    /// Stops a game that has live edits. Returns whether there are edits from Play to ask about before closing.
    pub fn stop_for_live_edits(&mut self) -> bool {
        let has_live_edits = self.run.as_ref().is_some_and(Run::has_live_edits);
        if has_live_edits {
            self.stop();
        }
        has_live_edits || !self.pending_edits.all().is_empty()
    }

    fn launch(
        &mut self,
        project: Arc<Project>,
        mode: LaunchMode,
        edits: LiveEdits,
        documents: &mut OpenDocuments,
        notices: &mut Notices,
    ) -> &mut Run {
        notices.console_mut().clear();
        // A script that could not be saved plays as it is on disk, so that message stays.
        if documents.save_scripts(notices) {
            notices.clear_status();
        }
        let recovery_written = documents.write_recovery_now();
        let scene = documents.scene();
        let is_deleted = *scene.file().state() == DiskState::Deleted;
        // A hand-written file may lack the ids by which the panels know its entities.
        let is_unsaved = scene.is_modified() || is_deleted || scene.has_unsaved_ids();
        let unsaved = match self.start_place.map(|place| scene.tree_starting_at(place)) {
            Some(Ok((tree, moved))) => {
                notices.tell(format!("{moved} starts where you chose, for this run only"));
                Some(tree)
            }
            Some(Err(error)) => {
                notices.refuse(error);
                is_unsaved.then(|| scene.tree().clone())
            }
            None => is_unsaved.then(|| scene.tree().clone()),
        };
        let launch = Launch { project, mode, unsaved, assets: documents.assets().clone(), recovery_written };
        // The old game must have written its saved game before the new one reads it.
        self.run = None;
        self.branch = None;
        self.why_not.clear();
        self.who_changed.clear();
        self.run.insert(Run::start(launch, edits, &self.debug_settings, &self.tasks))
    }

    /// Plays the project's main scene. It is the current one until the run is over.
    pub(super) fn play_main_scene(&mut self, documents: &mut OpenDocuments, notices: &mut Notices) {
        let left = documents.scene().path().clone();
        let main = documents.project().settings.main_scene.clone();
        documents.open_scene(&main, notices);
        if ProjectPath::new(&main).is_ok_and(|main| main == *documents.scene().path()) {
            self.play(None, documents, notices);
            self.left_scene = self.run.as_ref().is_some_and(Run::is_live).then_some(left);
        }
    }

    /// The scene to show again, once the main scene has stopped and its edits from Play are settled.
    pub(super) fn take_left_scene(&mut self) -> Option<ProjectPath> {
        let is_over = self.state() == PlayState::Ended && self.pending_edits.all().is_empty();
        self.left_scene.take_if(|_| is_over)
    }

    /// Plays the current scene, from where it begins or from another place.
    pub(super) fn play(&mut self, place: Option<StartPlace>, documents: &mut OpenDocuments, notices: &mut Notices) {
        self.start_place = place;
        let scene = documents.scene();
        if let Some(problem) = scene.file().load_error() {
            return notices.report(problem);
        }
        let mode = LaunchMode::Fresh { scene: scene.path().clone(), is_repeatable: self.is_repeatable };
        self.launch(project_with_unsaved_scenes(documents), mode, LiveEdits::default(), documents, notices);
    }

    /// Plays again up to the playhead, and hands control back there. What came after is dropped, but
    /// the live edits from then are made again.
    pub(super) fn resume_from_playhead(
        &mut self,
        documents: &mut OpenDocuments,
        catalog: &Catalog,
        notices: &mut Notices,
    ) {
        documents.save_scripts(notices);
        let Some(old) = &mut self.run else { return };
        let project = old.tape().project().clone();
        let recording = old.tape().recording_through(old.shown_frame());
        let plots = old.history().plots().to_vec();
        let mut edits = old.take_edits();
        edits.rewind_to(old.shown_frame());
        let mut saved_since = documents.files().read_reloadable(catalog.scripts.keys().cloned());
        saved_since.retain(|(path, text)| recording.last_text(&project, path).as_ref() != Some(text));
        let run = self.launch(project, LaunchMode::Resume(recording), edits, documents, notices);
        run.next_input_mut().reloaded = saved_since;
        for plot in plots {
            run.history_mut().add_plot(plot);
        }
    }

    /// Plays the run's input again, against the project as it is now.
    pub(super) fn replay_with_changes(&mut self, documents: &mut OpenDocuments, notices: &mut Notices) {
        let Some(old) = &mut self.run else { return };
        let recording = old.tape().whole_recording().clone();
        let edits = old.take_edits();
        documents.open_scene(&recording.start.scene, notices);
        let project = project_with_unsaved_scenes(documents);
        self.launch(project, LaunchMode::WithChanges(recording), edits, documents, notices).break_from_start();
    }

    pub(super) fn open_recording(&mut self, path: &Path, documents: &mut OpenDocuments, notices: &mut Notices) {
        let (recording, damage) = match Recording::open(path) {
            Ok(opened) => opened,
            Err(problem) => return notices.report(&problem),
        };
        self.replay(Arc::new(documents.project().remembering()), recording, documents, notices);
        if let Some(problem) = damage {
            notices.report(&problem);
        }
    }

    /// Plays a recording onto the timeline, and leaves the game paused at its end. The playhead stops at the first
    /// breakpoint.
    pub(super) fn replay(
        &mut self,
        project: Arc<Project>,
        recording: Recording,
        documents: &mut OpenDocuments,
        notices: &mut Notices,
    ) {
        self.start_place = None;
        documents.open_scene(&recording.start.scene, notices);
        self.launch(project, LaunchMode::Resume(recording), LiveEdits::default(), documents, notices)
            .break_from_start();
    }

    /// Keeps breakpoints on their lines, in the scripts that are open and in those among these files.
    pub(super) fn follow_scripts(&mut self, documents: &OpenDocuments, changed: &[ProjectPath]) {
        breakpoints::follow_scripts(&mut self.debug_settings, documents, changed);
    }

    /// Gives a running game the new text of the scripts and scenes among these files.
    pub(super) fn reload(&mut self, files: &Files, changed: Vec<ProjectPath>) {
        if let Some(run) = &mut self.run
            && run.is_live()
        {
            run.next_input_mut().reloaded.extend(files.read_reloadable(changed));
        }
    }

    pub(super) fn tick(
        &mut self,
        scene: &SceneDocument,
        inspected: &Selection,
        catalog: &Catalog,
        is_dragging: bool,
        notices: &mut Notices,
    ) {
        if let Some(run) = &mut self.run {
            let was_live = run.is_live();
            run.tick(&self.debug_settings, inspected, is_dragging, notices.console_mut());
            if let Some(remark) = run.take_remark() {
                notices.tell(remark);
            }
            self.why_not.tick(run, is_dragging);
            self.who_changed.tick();
            if was_live && !run.is_live() {
                self.pending_edits = PendingEdits::new(&run.take_edits(), scene, catalog);
                show_last_error(notices);
            }
        }
        let mut voices = self.run.as_ref().map_or(&[][..], Run::audible_voices).to_vec();
        voices.extend(self.audition.as_ref().and_then(audition::Audition::voice));
        if let Some(warning) = self.speakers.follow(&voices) {
            notices.console_mut().report(&warning);
        }
    }
}

/// The project as a new run sees it. The current scene's unsaved edits are handed to the run separately.
fn project_with_unsaved_scenes(documents: &OpenDocuments) -> Arc<Project> {
    documents.project_with_unsaved(Some(documents.scene().path()))
}

/// Keeps the last error of a run that has ended in the status bar.
fn show_last_error(notices: &mut Notices) {
    let Some(line) = notices.console().lines().iter().rfind(|line| line.level == Level::Error).cloned() else { return };
    match line.place {
        Some((file, _)) => notices.refuse_because_of(&file, line.text),
        None => notices.refuse(line.text),
    }
}
