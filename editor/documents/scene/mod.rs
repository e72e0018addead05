//! A scene or a prefab, open for editing.

mod animators;
mod behaviours;
mod change;
mod components;
mod copying;
mod entity_edits;
mod fields;
mod merge;
mod new_text;
mod overrides;
mod paths;
mod placeable;
mod placing;
mod prefabs;
mod presets;
mod preview;
mod problems;
mod start;
mod structure;
mod tree;
mod unpacking;

pub use animators::animator_of;
pub use change::SceneChange;
pub use merge::{MergedScene, merge_scenes};
pub use overrides::{Difference, DifferenceRow, FieldRef, OverrideState};
pub use placeable::{Placeable, source_of};
pub use placing::{Placement, rounded_angles};
pub use presets::{PRESET_GROUPS, PRESETS, Preset, block_name};
pub use problems::EntityProblem;
pub use start::StartPlace;
pub use structure::{Destination, round_noise};
pub use tree::{Edit, Slot, Tree, owner_of};

use super::{Action, AnyDocument, Content, DiskFile, Document, History, LazyText, Saving};
use crate::base::{EditorWorld, Selection};
use crate::project::references::Moves;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Problem, ProjectPath, Result, Source};
use cuelight_runtime::scene::{SceneDef, read_scene};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::World;
use preview::Preview;
use rustc_hash::FxHashSet;

pub type SceneDocument = Document<Scene>;

pub struct Scene {
    tree: Tree,
    preview: Preview,
    selection: Selection,
    hidden: FxHashSet<Id>,
    locked: FxHashSet<Id>,
    latest_copies: copying::LatestCopies,
}

impl Scene {
    fn blank(assets: &Assets, path: &ProjectPath) -> Self {
        Self {
            tree: Tree::new(SceneDef { source: Source::new(path, ""), ..SceneDef::default() }),
            preview: Preview::new(assets.clone()),
            selection: Selection::default(),
            hidden: FxHashSet::default(),
            locked: FxHashSet::default(),
            latest_copies: Default::default(),
        }
    }

    pub fn assets(&self) -> &Assets {
        &self.preview.library.assets
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn editor_world(&self) -> &EditorWorld {
        &self.preview.shown
    }

    /// The scene with its prefabs and models expanded.
    pub fn world(&self) -> &World {
        &self.preview.shown.world
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The entities that the Scene view does not draw. The scene's file does not have them.
    pub fn hidden(&self) -> &FxHashSet<Id> {
        &self.hidden
    }

    /// The entities that the Scene view does not pick. The scene's file does not have them.
    pub fn locked(&self) -> &FxHashSet<Id> {
        &self.locked
    }

    /// The canonical text of the scene's file.
    pub fn text(&self) -> String {
        self.tree.text()
    }

    fn rebuild_preview(&mut self) {
        self.preview.rebuild(&self.tree);
        self.preview.shown.finish_changes();
    }
}

impl Content for Scene {
    type Change = SceneChange;

    const SAVING: Saving = Saving::OnRequest { noun: "scene" };

    fn apply(&mut self, change: SceneChange) -> Result<SceneChange> {
        self.lift_pose();
        change.apply_to(self)
    }

    fn merge(earlier: &mut SceneChange, later: SceneChange) {
        earlier.merge(later);
    }

    fn parse(&self, path: &ProjectPath, text: String) -> Result<SceneChange, Problem> {
        let tree = Tree::new(read_scene(Source::new(path, text))?);
        Ok(SceneChange::new(vec![Edit::Reset(Box::new(tree))]))
    }

    fn to_text(&self) -> String {
        self.text()
    }

    fn to_lazy_text(&self) -> LazyText {
        let tree = self.tree.clone();
        Box::new(move || tree.text())
    }

    fn subject_of(&self, change: &SceneChange) -> String {
        change.subject_in(self.world())
    }

    fn follow_moves(&mut self, path: &ProjectPath, moves: &Moves, history: &mut History<SceneChange>) {
        paths::follow_moves(self, path, moves, history);
    }
}

impl SceneDocument {
    /// A scene that has no file yet.
    pub fn empty(assets: &Assets, path: ProjectPath) -> Self {
        Self::new(Scene::blank(assets, &path), DiskFile::new(assets.files(), path, None))
    }

    pub fn open(assets: &Assets, path: ProjectPath) -> Self {
        Self::load(Scene::blank(assets, &path), DiskFile::new(assets.files(), path, None))
    }

    /// A blank stand-in for a scene whose path leads out of the project.
    pub fn unopenable(assets: &Assets, problem: Problem) -> Self {
        let mut document = Self::open(assets, ProjectPath::default());
        document.file.load_error = Some(problem);
        document
    }

    /// Makes the edits in order, as one step. No edits make no step.
    pub fn commit_edits(&mut self, action: impl Into<Action>, edits: Vec<Edit>) -> Result {
        if edits.is_empty() { self.check_editable() } else { self.commit(action, SceneChange::new(edits)) }
    }

    pub fn select(&mut self, selection: Selection) {
        self.content.selection = selection;
    }

    /// Hides the entities, or shows them if all are hidden.
    pub fn toggle_hidden(&mut self, ids: &[Id]) {
        toggle_all(&mut self.content.hidden, ids);
    }

    /// Locks the entities, or unlocks them if all are locked.
    pub fn toggle_locked(&mut self, ids: &[Id]) {
        toggle_all(&mut self.content.locked, ids);
    }

    /// Whether the file lacks ids that the editor has made up for its entities.
    pub fn has_unsaved_ids(&self) -> bool {
        self.tree.has_new_ids && self.file.known_text() == Some(&self.tree.source.text)
    }

    /// Shows changes to files or folders that may hold the scene's prefabs and models.
    pub fn refresh_instances(&mut self, changed: &[ProjectPath]) {
        let preview = &mut self.content.preview;
        for path in changed {
            preview.library.invalidate(path);
        }
        preview.unsaved_prefabs.retain(|path, _| preview.library.has(path));
        if preview.has_instances() && changed.iter().any(|path| path != self.file.path()) {
            self.content.rebuild_preview();
        }
    }

    /// Shows the unsaved edits of those of the scene's prefabs that are open in other tabs.
    pub fn show_unsaved_prefabs<'a>(&mut self, others: impl Iterator<Item = &'a Self>) {
        let preview = &mut self.content.preview;
        let unsaved: Vec<&Self> = others.filter(|it| it.is_modified() && preview.library.has(it.path())).collect();
        let states = unsaved.iter().map(|prefab| (prefab.path().clone(), prefab.state())).collect();
        if preview.unsaved_prefabs == states {
            return;
        }
        for path in preview.unsaved_prefabs.keys() {
            preview.library.invalidate(path);
        }
        for prefab in unsaved {
            preview.library.provide(prefab.tree.to_scene().into());
        }
        preview.unsaved_prefabs = states;
        self.content.rebuild_preview();
    }
}

fn toggle_all(set: &mut FxHashSet<Id>, ids: &[Id]) {
    if ids.iter().all(|id| set.contains(id)) {
        for id in ids {
            set.remove(id);
        }
    } else {
        set.extend(ids.iter().cloned());
    }
}
