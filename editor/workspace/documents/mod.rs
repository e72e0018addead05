//! The documents that are open, of every kind, with their recovery copies.

mod recovering;

use super::Notices;
use super::tabs::Tabs;
use crate::base::Home;
use crate::base::disk::Trash;
use crate::documents::asset::{MaterialDocument, MaterialText, SettingsDocument};
use crate::documents::clip::{ClipDocument, ClipText};
use crate::documents::machine::{MachineDocument, MachineText};
use crate::documents::scene::{Scene, SceneDocument};
use crate::documents::script::{ScriptDocument, ScriptText};
use crate::documents::{AnyDocument, DiskFile, Recovery, RecoveryCopy};
use crate::project::naming::{self, extension_of};
use crate::project::references::Moves;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Problem, ProjectPath, Result};
use cuelight_runtime::files::{Files, Project};
use cuelight_runtime::schema::AssetKind;
use std::sync::Arc;

/// Every kind of document. A new kind is a field here, and is listed in the three methods below.
struct Kinds {
    /// There is always at least one scene.
    scenes: Tabs<Scene>,
    scripts: Tabs<ScriptText>,
    settings: SettingsDocument,
    /// The materials that have been edited.
    materials: Tabs<MaterialText>,
    /// The clips that have been edited.
    clips: Tabs<ClipText>,
    /// The state machines that have been edited.
    machines: Tabs<MachineText>,
}

impl Kinds {
    fn iter(&self) -> impl Iterator<Item = &dyn AnyDocument> {
        let settings: &dyn AnyDocument = &self.settings;
        self.scenes
            .as_any()
            .chain(self.scripts.as_any())
            .chain([settings])
            .chain(self.materials.as_any())
            .chain(self.clips.as_any())
            .chain(self.machines.as_any())
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyDocument> {
        let settings: &mut dyn AnyDocument = &mut self.settings;
        self.scenes
            .as_any_mut()
            .chain(self.scripts.as_any_mut())
            .chain([settings])
            .chain(self.materials.as_any_mut())
            .chain(self.clips.as_any_mut())
            .chain(self.machines.as_any_mut())
    }

    fn close(&mut self, path: &str) {
        self.scenes.close(path);
        self.scripts.close(path);
        self.materials.close(path);
        self.clips.close(path);
        self.machines.close(path);
    }
}

pub struct OpenDocuments {
    open: Kinds,
    /// The cache that all documents share, and that Play draws with too.
    assets: Assets,
    recovery: Recovery,
    /// The copies from an earlier time that the designer has yet to take or discard.
    recoverable: Vec<RecoveryCopy>,
    trash: Trash,
}

impl OpenDocuments {
    /// Opens the settings and the main scene. `moved` has the files that have moved since an editor last ran.
    pub(super) fn new(project: Project, assets: Assets, home: &Home, moved: &Moves, notices: &mut Notices) -> Self {
        let (mut recovery, mut recoverable) = Recovery::open(home, &project.files);
        for copy in &mut recoverable {
            copy.follow_moves(moved);
        }
        if recoverable.is_empty() {
            recovery.release_abandoned();
        }
        let mut documents = Self {
            assets,
            recoverable,
            trash: home.trash(),
            recovery,
            open: Kinds {
                scenes: Tabs::default(),
                scripts: Tabs::default(),
                settings: SettingsDocument::of(project),
                materials: Tabs::default(),
                clips: Tabs::default(),
                machines: Tabs::default(),
            },
        };
        documents.open_main_scene(notices);
        documents
    }

    pub fn project(&self) -> &Arc<Project> {
        self.open.settings.project()
    }

    pub fn files(&self) -> &Files {
        self.assets.files()
    }

    /// The project as a new run sees it, with the unsaved edits of every open scene but `except`.
    pub(super) fn project_with_unsaved(&self, except: Option<&ProjectPath>) -> Arc<Project> {
        let project = self.project().remembering();
        for scene in self.scenes().all() {
            if scene.is_modified() && Some(scene.path()) != except {
                project.files.remember(scene.path(), &scene.text());
            }
        }
        Arc::new(project)
    }

    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    pub(super) fn trash(&self) -> &Trash {
        &self.trash
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn AnyDocument> {
        self.open.iter()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyDocument> {
        self.open.iter_mut()
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut dyn AnyDocument> {
        self.open.iter_mut().find(|document| *document.file().path() == path)
    }

    /// The paths of the documents that have edits to save.
    pub fn unsaved(&self) -> impl Iterator<Item = &ProjectPath> {
        self.iter().filter(|document| document.is_modified()).map(|document| document.file().path())
    }

    /// The file of a document for which the designer has to choose between two versions.
    pub fn first_conflict(&self) -> Option<&DiskFile> {
        self.iter().map(AnyDocument::file).find(|file| file.has_conflict())
    }

    pub fn scenes(&self) -> &Tabs<Scene> {
        &self.open.scenes
    }

    /// The scene that is shown.
    pub fn scene(&self) -> &SceneDocument {
        self.open.scenes.current().expect("a scene is always open")
    }

    /// Any pose of a clip is taken away first, so that no edit starts from it.
    pub fn scene_mut(&mut self) -> &mut SceneDocument {
        let scene = self.open.scenes.current_mut().expect("a scene is always open");
        scene.hide_pose();
        scene
    }

    pub(super) fn scenes_mut(&mut self) -> &mut [SceneDocument] {
        self.open.scenes.all_mut()
    }

    pub fn scripts(&self) -> &Tabs<ScriptText> {
        &self.open.scripts
    }

    pub fn script_mut(&mut self, path: &str) -> Option<&mut ScriptDocument> {
        self.open.scripts.get_mut(path)
    }

    pub(super) fn scripts_mut(&mut self) -> &mut [ScriptDocument] {
        self.open.scripts.all_mut()
    }

    pub(super) fn settings_mut(&mut self) -> &mut SettingsDocument {
        &mut self.open.settings
    }

    pub(super) fn open_material(&mut self, path: &ProjectPath) -> &mut MaterialDocument {
        self.open.materials.show(path, || MaterialDocument::open(&self.assets, path.clone()))
    }

    pub(super) fn open_clip(&mut self, path: &ProjectPath) -> &mut ClipDocument {
        self.open.clips.show(path, || ClipDocument::open(&self.assets, path.clone()))
    }

    pub(super) fn open_machine(&mut self, path: &ProjectPath) -> &mut MachineDocument {
        self.open.machines.show(path, || MachineDocument::open(&self.assets, path.clone()))
    }

    /// Shows a script, and opens it if it is not open.
    pub fn open_script(&mut self, path: &ProjectPath) -> &mut ScriptDocument {
        self.open.scripts.show(path, || ScriptDocument::open(self.assets.files(), path.clone()))
    }

    /// Shows a scene, and opens it if it is not open. One that cannot be read is shown blank, and reported.
    pub(super) fn open_scene(&mut self, path: &str, notices: &mut Notices) -> &mut SceneDocument {
        let scene = match ProjectPath::new(path) {
            Ok(path) => self.open.scenes.show(&path, || SceneDocument::open(&self.assets, path.clone())),
            Err(error) => {
                self.open.scenes.show("", || SceneDocument::unopenable(&self.assets, Problem::in_file(path, &error)))
            }
        };
        if let Some(problem) = scene.file().load_error() {
            notices.report(problem);
        }
        scene
    }

    fn open_main_scene(&mut self, notices: &mut Notices) {
        let path = self.project().settings.main_scene.clone();
        self.open_scene(&path, notices);
    }

    /// Checks a path that the designer typed for something new. See [`naming::new_path`].
    pub fn new_path(&self, typed: &str, extension: &str) -> Result<ProjectPath> {
        let scenes = self.open.scenes.all().iter().map(|scene| scene.path());
        naming::new_path(self.files(), scenes.chain(self.unsaved()), typed, extension)
    }

    /// Shows a new scene, which has no file until it is saved.
    pub fn new_scene(&mut self, typed: &str) -> Result {
        let path = self.new_path(typed, extension_of(AssetKind::Scene))?;
        let scene = SceneDocument::starter(&self.assets, path.clone())?;
        self.open.scenes.show(&path, || scene);
        Ok(())
    }

    /// Closes a document, and gives up its unsaved changes.
    pub(super) fn close(&mut self, path: &ProjectPath, notices: &mut Notices) {
        self.open.close(path);
        self.recovery.discard(path);
        if self.open.scenes.all().is_empty() {
            self.open_main_scene(notices);
        }
    }

    /// Gives up the steps of the materials, clips and state machines in a place that the designer has deleted.
    pub(super) fn close_assets_in(&mut self, place: &ProjectPath) {
        let open = self
            .open
            .materials
            .as_any()
            .chain(self.open.clips.as_any())
            .chain(self.open.machines.as_any())
            .map(|it| it.file().path().clone());
        for path in open.filter(|path| path.is_within(place)).collect::<Vec<_>>() {
            self.open.close(&path);
        }
    }

    /// Returns whether all these documents are saved. Each is tried, even after one has failed.
    pub(super) fn save(&mut self, paths: &[ProjectPath], notices: &mut Notices) -> bool {
        let mut written = Vec::new();
        let mut errors = Vec::new();
        for path in paths {
            let Some(document) = self.get_mut(path) else { return false };
            let had_edits = document.is_modified();
            match document.save() {
                Ok(()) if had_edits => {
                    self.recovery.discard(path);
                    written.push(path.as_str());
                }
                Ok(()) => notices.tell(format!("{path} has no changes to save")),
                Err(error) => errors.push(error),
            }
        }
        if !written.is_empty() {
            notices.tell(format!("Saved {}", written.join(", ")));
        }
        // Failures come last, so that the status bar is left showing one.
        for error in &errors {
            notices.report_failed_save(error);
        }
        errors.is_empty()
    }

    pub(super) fn unsaved_scripts(&self) -> Vec<ProjectPath> {
        self.unsaved().filter(|path| self.scripts().get(path).is_some()).cloned().collect()
    }

    /// Returns whether all scripts are saved.
    pub(super) fn save_scripts(&mut self, notices: &mut Notices) -> bool {
        self.save(&self.unsaved_scripts(), notices)
    }

    /// Ends the scenes' open steps, and shows the unsaved edits of open prefabs in the current scene.
    pub(super) fn tick(&mut self, is_dragging: bool) {
        if !is_dragging {
            for scene in self.open.scenes.all_mut() {
                scene.end_gesture();
            }
        }
        if let Some((shown, others)) = self.open.scenes.split_current() {
            shown.show_unsaved_prefabs(others);
        }
    }

    /// Takes back the drag in progress. Returns whether there was one.
    pub(super) fn cancel_drag(&mut self) -> bool {
        let mut was_dragging = self.scene().is_in_gesture();
        self.scene_mut().cancel_gesture();
        for asset in self.iter_mut().filter(|document| is_being_dragged(&**document)) {
            asset.cancel_gesture();
            was_dragging = true;
        }
        was_dragging
    }

    /// Reacts to changed files and folders, and gives the problems of the documents that could not follow.
    pub(super) fn notice_changes(&mut self, changed: &[ProjectPath]) -> Vec<Problem> {
        // The end of the drag finds out whether its file has changed.
        let dragged: Vec<_> =
            self.iter().filter(|&it| is_being_dragged(it)).map(|it| it.file().path().clone()).collect();
        let mut structural = Vec::new();
        for path in changed.iter().filter(|path| !dragged.contains(path)) {
            let has_dropped_model = self.assets.invalidate(path).contains(&AssetKind::Model);
            let may_change_entities = match AssetKind::of(path) {
                Some(kind) => matches!(kind, AssetKind::Scene | AssetKind::Model),
                // A folder that has been moved or renamed is reported without its files.
                None => has_dropped_model || !path.file_name().contains('.'),
            };
            if may_change_entities {
                structural.push(path.clone());
            }
        }
        for scene in self.open.scenes.all_mut() {
            scene.refresh_instances(&structural);
        }
        let mut problems = Vec::new();
        for document in self.iter_mut().filter(|document| !is_being_dragged(&**document)) {
            if changed.iter().any(|path| document.file().path().is_within(path))
                && let Err(problem) = document.notice_change()
            {
                problems.push(problem);
            }
        }
        problems
    }

    /// Makes the documents that pass `is_included` follow files that have moved.
    pub(super) fn follow_moves(&mut self, moves: &Moves, is_included: impl Fn(&ProjectPath) -> bool) {
        let mut left = Vec::new();
        for document in self.open.iter_mut().filter(|document| is_included(document.file().path())) {
            if moves.contains_key(document.file().path()) {
                left.push(document.file().path().clone());
            }
            document.follow_moves(moves);
        }
        // The copies name the old paths, so they cannot wait. The old ones go only after the new ones are written.
        self.recovery.mark_outdated();
        self.write_recovery_now();
        for path in left {
            self.recovery.discard(&path);
        }
    }
}

/// Whether a document that is saved at once has a change that waits for the pointer to be released.
pub(super) fn is_being_dragged(document: &dyn AnyDocument) -> bool {
    document.is_saved_at_once() && document.is_in_gesture()
}
