//! An open project. The [`Workspace`] holds its parts, and hands each the others that it needs.

mod actions;
mod animating;
mod documents;
mod exporting;
mod file_changes;
mod importing;
mod index;
mod inspection;
mod loading;
mod notices;
mod opening;
mod placing;
mod reloading;
mod saving;
mod script_help;
mod session;
mod stock;
mod tabs;
mod testing;
mod undo;
mod usage;
mod walkable;

pub use actions::ProjectActions;
pub use animating::{ClipEditor, ClipSession, KeyState, MotionPath, OpenClip};
pub use documents::OpenDocuments;
pub use exporting::{ExportStatus, Exporter};
pub use index::ProjectIndex;
pub use notices::{Notice, Notices};
pub use opening::{Opening, Preload};
pub use script_help::{Lookup, ScriptHelp};
pub use session::{Branch, NamedField, PendingEdit, PendingEdits, PlaySession, RunFormat, WhyNot};
pub use tabs::Tabs;
pub use testing::{TestResult, TestRunner};
pub use walkable::{BuiltSurface, WalkableSurfaces};

use crate::analysis::Analyser;
use crate::base::tasks::Tasks;
use crate::base::{EditorWorld, FieldEdit, Home, Selection};
use crate::documents::scene::{SceneDocument, StartPlace};
use crate::documents::script::{check_scripts, unsaved_sources};
use crate::documents::{Action, AnyDocument, Direction};
use crate::play::history::Mirror;
use crate::play::travel::Move;
use crate::play::{PlayState, Run, StepSize};
use crate::project::export::Platform;
use crate::project::import::Import;
use crate::project::naming::title_of;
use crate::project::{Catalog, root_of};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Problem, ProjectPath, Result};
use cuelight_runtime::files::Project;
use cuelight_runtime::testing::{SUFFIX, TestCase, test_from_recording};
use cuelight_runtime::world::World;
use file_changes::FileChanger;
use inspection::Inspection;
use loading::WaitingEdits;
use placing::model_named_by;
use reloading::Reloading;
use session::run_files;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use undo::ProjectHistory;

pub struct Workspace {
    session: PlaySession,
    clips: ClipSession,
    documents: OpenDocuments,
    history: ProjectHistory,
    index: ProjectIndex,
    inspection: Inspection,
    reloading: Reloading,
    waiting: WaitingEdits,
    exporter: Exporter,
    tests: TestRunner,
    script_help: ScriptHelp,
    walkable: WalkableSurfaces,
    notices: Notices,
    tasks: Tasks,
}

impl Workspace {
    /// The project's background work goes into `tasks`, and ends when the workspace is dropped.
    pub fn open(path: &Path, home: &Home, tasks: &Tasks) -> Result<Self, Problem> {
        Ok(Self::finish_opening(Opening::begin(path, tasks)?, home, tasks))
    }

    pub fn finish_opening(opening: Opening, home: &Home, tasks: &Tasks) -> Self {
        let Opening { project, assets, mut index, mut notices, moved } = opening;
        let documents = OpenDocuments::new(project, assets, home, &moved, &mut notices);
        index.rescan(documents.project(), documents.assets(), Vec::new());
        Self {
            session: PlaySession::new(tasks),
            clips: ClipSession::default(),
            documents,
            history: ProjectHistory::default(),
            index,
            inspection: Inspection::default(),
            reloading: Reloading::default(),
            waiting: WaitingEdits::default(),
            exporter: Exporter::new(tasks),
            tests: TestRunner::new(tasks),
            script_help: ScriptHelp::new(tasks),
            walkable: WalkableSurfaces::default(),
            notices,
            tasks: tasks.clone(),
        }
    }

    /// Until this is called, scripts' names and types are not checked.
    pub fn use_analyser(&mut self, analyser: Analyser) {
        self.index.use_analyser(analyser, self.documents.project());
    }

    pub fn script_help(&self) -> &ScriptHelp {
        &self.script_help
    }

    /// Starts to look something up for the script editor. `ticket` comes back with the answer.
    pub fn look_up(&self, ticket: u64, lookup: Lookup) {
        let sources = unsaved_sources(self.project(), self.documents.scripts().all());
        self.script_help.start(ticket, lookup, sources, self.index.analyser().clone());
    }

    pub fn documents(&self) -> &OpenDocuments {
        &self.documents
    }

    pub fn documents_mut(&mut self) -> &mut OpenDocuments {
        &mut self.documents
    }

    pub fn index(&self) -> &ProjectIndex {
        &self.index
    }

    pub fn index_mut(&mut self) -> &mut ProjectIndex {
        &mut self.index
    }

    pub fn session(&self) -> &PlaySession {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut PlaySession {
        &mut self.session
    }

    pub fn exporter(&self) -> &Exporter {
        &self.exporter
    }

    pub fn exporter_mut(&mut self) -> &mut Exporter {
        &mut self.exporter
    }

    pub fn tests(&self) -> &TestRunner {
        &self.tests
    }

    pub fn walkable(&self) -> &WalkableSurfaces {
        &self.walkable
    }

    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    pub fn notices_mut(&mut self) -> &mut Notices {
        &mut self.notices
    }

    pub fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    /// The actions that change the project's files, Undo and Redo among them.
    pub fn actions(&mut self) -> ProjectActions<'_> {
        let is_run_shown = !self.is_editing();
        self.documents.scene_mut().hide_pose();
        let changer =
            FileChanger { documents: &mut self.documents, index: &mut self.index, notices: &mut self.notices };
        ProjectActions { changer, history: &mut self.history, is_run_shown }
    }

    pub fn project(&self) -> &Arc<Project> {
        self.documents.project()
    }

    pub fn root(&self) -> &Path {
        root_of(self.documents.files())
    }

    pub fn assets(&self) -> &Assets {
        self.documents.assets()
    }

    pub fn catalog(&self) -> &Catalog {
        self.index.catalog()
    }

    /// The current scene.
    pub fn scene(&self) -> &SceneDocument {
        self.documents.scene()
    }

    pub fn selection(&self) -> &Selection {
        self.scene().selection()
    }

    pub fn select(&mut self, selection: Selection) {
        self.documents.scene_mut().select(selection);
        self.inspect_assets(false);
    }

    pub fn run(&self) -> Option<&Run> {
        self.session.run()
    }

    /// The running game's world, or an earlier one, if the panels show that and not the scene.
    pub fn mirror(&self) -> Option<&Mirror> {
        self.run()?.shown_world()
    }

    /// The world that the panels show, with its revisions.
    pub fn shown(&self) -> &EditorWorld {
        self.mirror().map_or(self.scene().editor_world(), Mirror::editor_world)
    }

    /// The world that the panels show.
    pub fn world(&self) -> &World {
        &self.shown().world
    }

    pub fn is_playing(&self) -> bool {
        self.run().is_some_and(Run::is_live)
    }

    pub fn is_in_past(&self) -> bool {
        self.run().is_some_and(|run| run.past_frame().is_some())
    }

    /// Whether the scene is what is shown, so that it can be edited.
    pub fn is_editing(&self) -> bool {
        !self.is_playing() && !self.is_in_past()
    }

    /// Whether any background work, or the game, has yet to answer.
    pub fn is_busy(&self) -> bool {
        self.tasks.is_any_running() || !self.waiting.is_empty() || self.run().is_some_and(Run::is_busy)
    }

    /// The label of the step that Undo or Redo would take.
    pub fn next_step(&self, direction: Direction) -> Option<&str> {
        match self.run() {
            _ if self.is_editing() => self.history.next_label(&self.documents, direction),
            Some(run) if !self.is_in_past() => run.edits().next_step(direction),
            _ => None,
        }
    }

    /// Undoes or redoes a step of the project's, or during Play an edit of the running game.
    pub fn take_step(&mut self, direction: Direction) {
        if self.is_editing() {
            return match direction {
                Direction::Undo => self.actions().undo(),
                Direction::Redo => self.actions().redo(),
            };
        }
        if self.next_step(direction).is_some()
            && let Some(run) = self.session.run_mut()
        {
            run.take_step(direction);
        }
    }

    /// Takes up what has happened elsewhere. Returns how soon to call this again, if nothing else wakes the editor.
    /// `is_dragging` keeps a drag one step, and holds back work that waits for its end.
    pub fn tick(&mut self, is_dragging: bool) -> Option<Duration> {
        self.refresh_inspection();
        let inspected = self.inspected().clone();
        let Self {
            session, documents, history, index, exporter, tests, script_help, notices, reloading, tasks, ..
        } = self;
        notices.report_all(&tasks.poll());
        notices.report_all(documents.take_recovery_failure().as_slice());
        index.take_results();
        exporter.take_result(notices);
        tests.take_results();
        run_files::take_results(tasks, notices);

        let changer = &mut FileChanger { documents, index, notices };
        importing::take_results(tasks, changer);
        if !is_dragging {
            history.finish_asset_steps(changer);
        }
        let changed = reloading.pass(changer.index.watched_changes(), changer.documents.assets(), tasks);
        if !changed.is_empty() {
            changer.notices.notice_changes(&changed);
            changer.notice_changes(changed);
        }

        documents.tick(is_dragging);
        let project = documents.project().clone();
        documents.assets().set_fonts(&project.settings);
        check_scripts(documents.scripts_mut(), &project, index.analyser(), tasks);
        script_help.take_results();
        let changed = index.take_changed();
        session.follow_scripts(documents, &changed);
        session.reload(&project.files, changed);
        session.tick(documents.scene(), &inspected, index.catalog(), is_dragging, notices);
        if let Some(left) = session.take_left_scene()
            && documents.scenes().get(&left).is_some()
        {
            documents.open_scene(&left, notices);
        }
        let wait = documents.write_recovery_if_due();
        self.open_preloaded_scene();
        self.make_waiting_edit(is_dragging);
        self.refresh_clip();
        let mut walkable = std::mem::take(&mut self.walkable);
        walkable.tick(self.shown(), self.assets(), &project.settings.physics, &self.tasks);
        self.walkable = walkable;
        wait
    }

    /// Changes the current scene, and shows why not if it cannot be changed.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut SceneDocument) -> Result<T>) {
        if !self.is_editing() {
            return self.notices.refuse("the scene itself cannot be changed while a run is shown; press Stop first");
        }
        let edited = edit(self.documents.scene_mut());
        self.show_outcome(edited);
    }

    /// Changes fields in whichever world is shown.
    pub fn set_fields(&mut self, action: impl Into<Action>, edits: Vec<FieldEdit>) {
        let action = action.into();
        if self.is_editing() {
            match edits.iter().find_map(model_named_by) {
                Some(model) => self.once_loaded(vec![model], |work| work.set_scene_fields(action, edits)),
                None => self.set_scene_fields(action, edits),
            }
        } else if self.is_in_past() {
            self.session.propose_branch(action, edits);
        } else if let Some(run) = self.session.run_mut() {
            run.edit(action, edits);
        }
    }

    fn set_scene_fields(&mut self, action: Action, edits: Vec<FieldEdit>) {
        let Some(edits) = self.record(&action, edits) else { return };
        let edited = self.documents.scene_mut().set_fields(action, &edits, self.index.catalog());
        self.show_outcome(edited);
    }

    fn show_outcome<T>(&mut self, edited: Result<T>) {
        match (edited, self.documents.scene().file().load_error()) {
            (Ok(_), _) => self.notices.clear_status(),
            (Err(error), Some(problem)) => self.notices.refuse_because_of(&problem.file, error),
            (Err(error), None) => self.notices.refuse(error),
        }
    }

    /// Takes back the drag in progress. Returns whether there was one.
    pub fn cancel_drag(&mut self) -> bool {
        let was_dragging = self.documents.cancel_drag();
        self.index.revalidate(self.documents.project(), self.documents.assets());
        was_dragging
    }

    /// Shows a scene, and opens it if it is not open.
    pub fn open_scene(&mut self, path: &str) {
        self.documents.open_scene(path, &mut self.notices);
    }

    /// Closes a scene or a script, and gives up its unsaved changes.
    pub fn close(&mut self, path: &ProjectPath) {
        self.documents.close(path, &mut self.notices);
    }

    /// Opens the documents that have recovery copies, with those copies as unsaved edits.
    pub fn recover(&mut self) {
        self.documents.recover(&mut self.notices);
    }

    pub fn import(&mut self, sources: Vec<PathBuf>, folder: ProjectPath) {
        self.tasks.start(Import { root: self.root().to_owned(), sources, folder });
    }

    /// Saves first, since the game is made from the files.
    pub fn export_game(&mut self, folder: PathBuf, platform: Platform) {
        if self.save_all() {
            self.exporter.start(self.documents.project(), platform, folder, self.index.analyser().clone());
        }
    }

    pub fn play_in_browser(&mut self) {
        if self.save_all() {
            self.exporter.play_in_browser(self.documents.project(), self.index.analyser().clone());
        }
    }

    pub fn play(&mut self) {
        self.session.play(None, &mut self.documents, &mut self.notices);
    }

    pub fn play_from(&mut self, place: StartPlace) {
        self.session.play(Some(place), &mut self.documents, &mut self.notices);
    }

    pub fn play_main_scene(&mut self) {
        self.session.play_main_scene(&mut self.documents, &mut self.notices);
    }

    /// With no game, this starts one and pauses it after its first step.
    pub fn step(&mut self, step: StepSize) {
        if self.is_editing() {
            self.play();
        }
        self.session.steer(PlayState::Stepping(step));
    }

    /// Makes a move of the debugger's. With no game, one that goes forwards starts one.
    pub fn travel(&mut self, how: Move) {
        if self.is_editing() && !how.is_backwards() {
            self.play();
        }
        self.notices.clear_status();
        if let Some(run) = self.session.run_mut() {
            run.travel(how);
        }
    }

    pub fn resume_from_playhead(&mut self) {
        self.session.resume_from_playhead(&mut self.documents, self.index.catalog(), &mut self.notices);
    }

    pub fn replay_with_changes(&mut self) {
        self.session.replay_with_changes(&mut self.documents, &mut self.notices);
    }

    pub fn open_recording(&mut self, path: &Path) {
        self.session.open_recording(path, &mut self.documents, &mut self.notices);
    }

    /// Runs one gameplay test, or all of them, on the project as it is now, with its unsaved scenes.
    pub fn run_tests(&mut self, only: Option<&TestCase>) {
        self.documents.save_scripts(&mut self.notices);
        self.tests.start(self.documents.project_with_unsaved(None), only);
    }

    /// Replays a test's last run onto the timeline.
    pub fn show_test_run(&mut self, case: &TestCase) {
        if let Some(TestResult { outcome, project }) = self.tests.result(case)
            && let Some(recording) = &outcome.recording
        {
            self.session.replay(project.clone(), recording.clone(), &mut self.documents, &mut self.notices);
        }
    }

    /// Writes the input of the run as a gameplay test, to a path that the designer typed.
    pub fn save_run_as_test(&mut self, typed: &str) -> Result<ProjectPath> {
        let run = self.run().ok_or("there is no run to save; press Play first")?;
        let path =
            self.documents.new_path(typed.trim().trim_end_matches(SUFFIX).trim_end_matches(".luau"), &SUFFIX[1..])?;
        let text = test_from_recording(run.tape().whole_recording(), &title_of(&path), &run.output().scene);
        self.actions().new_test(&path, text)?;
        Ok(path)
    }

    pub fn save_run(&self, format: RunFormat, path: PathBuf) {
        if let Some(run) = self.run() {
            run_files::start(run, format, path, self.documents.files(), self.catalog(), &self.tasks);
        }
    }

    /// Makes the ticked edits from Play in the current scene.
    pub fn keep_ticked_edits(&mut self) {
        let kept = self.session.pending_edits_mut().keep_ticked(self.documents.scene_mut(), self.index.catalog());
        if let Err(error) = kept {
            self.notices.refuse(format_args!("{error}; untick that edit"));
        }
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.tasks.shut_down();
    }
}
