//! The documents that are open, of every kind, with their recovery copies.

use super::Notices;
use super::tabs::Tabs;
use crate::base::Home;
use crate::documents::asset::{MaterialDocument, MaterialText, SettingsDocument};
use crate::documents::scene::{Scene, SceneDocument};
use crate::documents::script::{ScriptDocument, ScriptText};
use crate::documents::{AnyDocument, Recovery, RecoveryCopy};
use crate::project::naming::{self, extension_of};
use crate::project::references::{self, Moves};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Problem, ProjectPath, Result};
use cuelight_runtime::files::{Files, Project};
use cuelight_runtime::schema::AssetKind;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// Every kind of document. A new kind is a field here, and is listed in the three methods below.
struct Kinds {
    /// There is always at least one scene.
    scenes: Tabs<Scene>,
    scripts: Tabs<ScriptText>,
    settings: SettingsDocument,
    /// The materials that have been edited.
    materials: Tabs<MaterialText>,
}

impl Kinds {
    fn iter(&self) -> impl Iterator<Item = &dyn AnyDocument> {
        let settings: &dyn AnyDocument = &self.settings;
        self.scenes.as_any().chain(self.scripts.as_any()).chain([settings]).chain(self.materials.as_any())
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyDocument> {
        let settings: &mut dyn AnyDocument = &mut self.settings;
        self.scenes.as_any_mut().chain(self.scripts.as_any_mut()).chain([settings]).chain(self.materials.as_any_mut())
    }

    fn close(&mut self, path: &str) {
        self.scenes.close(path);
        self.scripts.close(path);
    }
}

pub struct OpenDocuments {
    open: Kinds,
    /// The cache that all documents share, and that Play draws with too.
    assets: Assets,
    recovery: Recovery,
    /// The copies from an earlier time that the designer has yet to take or discard.
    recoverable: Vec<RecoveryCopy>,
}

impl OpenDocuments {
    /// Opens the settings and the main scene.
    pub(super) fn new(project: Project, home: &Home, notices: &mut Notices) -> Self {
        let recovery = Recovery::new(home, &project.files);
        let mut documents = Self {
            assets: Assets::new(project.files.clone()),
            recoverable: recovery.find_copies(&project.files),
            recovery,
            open: Kinds {
                scenes: Tabs::default(),
                scripts: Tabs::default(),
                settings: SettingsDocument::of(project),
                materials: Tabs::default(),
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

    pub fn assets(&self) -> &Assets {
        &self.assets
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

    /// The path of a document that both the designer and another program have changed.
    pub fn first_conflict(&self) -> Option<&ProjectPath> {
        self.iter().map(AnyDocument::file).find(|file| file.has_conflict()).map(|file| file.path())
    }

    pub fn scenes(&self) -> &Tabs<Scene> {
        &self.open.scenes
    }

    /// The scene that is shown.
    pub fn scene(&self) -> &SceneDocument {
        self.open.scenes.current().expect("a scene is always open")
    }

    pub fn scene_mut(&mut self) -> &mut SceneDocument {
        self.open.scenes.current_mut().expect("a scene is always open")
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
        if let Some(problem) = scene.file().unreadable() {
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
        naming::new_path(self.files(), self.open.scenes.all().iter().map(|scene| scene.path()), typed, extension)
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

    /// Returns whether the document is saved.
    pub(super) fn save(&mut self, path: &ProjectPath, notices: &mut Notices) -> bool {
        let Some(document) = self.get_mut(path) else { return false };
        if let Err(error) = document.save() {
            notices.report_failed_save(&error);
            return false;
        }
        self.recovery.discard(path);
        notices.tell(format!("Saved {path}"));
        true
    }

    /// Returns whether all scripts are saved. Each is tried, even after one has failed.
    pub(super) fn save_scripts(&mut self, notices: &mut Notices) -> bool {
        let unsaved: Vec<_> = self.unsaved().filter(|path| self.scripts().get(path).is_some()).cloned().collect();
        let mut are_saved = true;
        for path in unsaved {
            are_saved &= self.save(&path, notices);
        }
        are_saved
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
        for document in self.open.iter_mut().filter(|document| is_included(document.file().path())) {
            if moves.contains_key(document.file().path()) {
                self.recovery.discard(document.file().path());
            }
            document.follow_moves(moves);
        }
        self.recovery.mark_outdated();
    }

    /// The files outside a file or a folder that name something in it, counting unsaved edits.
    pub fn users_of(&self, place: &ProjectPath) -> BTreeSet<ProjectPath> {
        let index = references::index(self.files());
        let saved = index.into_iter().filter(|(path, _)| path.is_within(place)).flat_map(|(_, users)| users);
        let unsaved = self.open.scenes.all().iter().filter(|scene| scene.is_modified() && scene.uses(place));
        saved.chain(unsaved.map(|scene| scene.path().clone())).filter(|user| !user.is_within(place)).collect()
    }

    /// Writes recovery copies if they are due. Otherwise, if any is out of date, returns how long it is until then.
    pub fn write_recovery_if_due(&mut self) -> Option<Duration> {
        self.recovery.update_if_due(self.open.iter())
    }

    /// Writes recovery copies at once. The receiver gets a message when they are on disk.
    pub(super) fn write_recovery_now(&mut self) -> Receiver<()> {
        self.recovery.update(self.open.iter());
        self.recovery.confirmation()
    }

    pub(super) fn take_recovery_failure(&self) -> Option<Problem> {
        self.recovery.take_failure()
    }

    /// Removes the recovery copies, since the designer has chosen to close without saving.
    pub fn give_up_changes(&mut self) {
        self.recovery.discard_all();
    }

    pub fn recoverable(&self) -> &[RecoveryCopy] {
        &self.recoverable
    }

    pub fn discard_recoverable(&mut self) {
        for copy in std::mem::take(&mut self.recoverable) {
            self.recovery.decline(&copy);
        }
    }

    /// Opens each document that has a copy from an earlier time, with the copy's text as an unsaved edit.
    pub(super) fn recover(&mut self, notices: &mut Notices) {
        for RecoveryCopy { path, text } in std::mem::take(&mut self.recoverable) {
            let (document, whereabouts): (&mut dyn AnyDocument, _) = match AssetKind::of(&path) {
                Some(AssetKind::Script) => (self.open_script(&path), " in the Script tab"),
                _ => (self.open_scene(&path, notices), ""),
            };
            match document.recover(text) {
                Ok(()) => notices.tell(format!("Recovered {path}{whereabouts}; save it to keep it")),
                Err(problem) => notices.report(&problem),
            }
        }
        self.write_recovery_now();
    }
}

/// Whether a document that is saved at once has a change that waits for the pointer to be released.
pub(super) fn is_being_dragged(document: &dyn AnyDocument) -> bool {
    document.is_saved_at_once() && document.is_in_gesture()
}
