//! Editing a clip on an entity of the scene: which clip is open, its playhead, and the preview of its pose.

mod keying;
mod open_clip;

pub use keying::ClipEditor;
pub use open_clip::{KeyState, MotionPath, OpenClip};

use super::{OpenDocuments, Workspace};
use crate::base::Selection;
use crate::documents::clip::{ClipEdits, KeySelection, tidy_time};
use crate::documents::scene::{SceneDocument, animator_of};
use crate::project::Catalog;
use cuelight_runtime::base::{EntityKey, ProjectPath};
use cuelight_runtime::schema::Id;
use cuelight_runtime::systems::animation::{Binding, Clips};

#[derive(Default)]
pub struct ClipSession {
    scene: ProjectPath,
    /// The entity whose Animator is being worked on. It follows the selection.
    owner: Option<Id>,
    followed: Selection,
    /// The file that was last chosen.
    chosen: String,
    open: Option<OpenClip>,
    /// The selected keys of the open clip.
    pub keys: KeySelection,
    time: f64,
    is_previewing: bool,
    is_recording: bool,
    /// The revisions of the scene, the assets and the index that the clip was bound at, and the time that is posed.
    made_from: Option<([u64; 3], Option<f64>)>,
}

impl ClipSession {
    pub fn open(&self) -> Option<&OpenClip> {
        self.open.as_ref()
    }

    /// The playhead, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether the scene shows the clip's pose at the playhead.
    pub fn is_previewing(&self) -> bool {
        self.is_previewing
    }

    /// Whether edits of fields become keys.
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// Moves the playhead, and shows the pose there.
    pub fn scrub(&mut self, time: f64) {
        self.time = tidy_time(time);
        self.is_previewing = true;
    }

    pub fn set_previewing(&mut self, is_previewing: bool) {
        self.is_previewing = is_previewing;
        self.is_recording &= is_previewing;
    }

    pub fn set_recording(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
        self.is_previewing |= is_recording;
    }

    /// Opens one of the Animator's files.
    pub fn choose(&mut self, path: &str) {
        self.chosen = path.to_owned();
        self.made_from = None;
    }

    /// The Animator at or above the selection. While a clip is previewed, it stays for all the entities that it covers.
    fn find_owner(&self, scene: &SceneDocument) -> Option<EntityKey> {
        let world = scene.world();
        let has_animator = |&key: &EntityKey| animator_of(world, key).is_some();
        let current = self.owner.as_ref().and_then(|id| world.by_id(id)).filter(has_animator);
        let Some(selected) = scene.selection().primary().and_then(|id| world.by_id(id)) else { return current };
        let is_target = |owner: EntityKey| {
            let open = self.open.as_ref().filter(|open| open.owner == owner);
            open.is_some_and(|open| open.targets.contains(&Some(selected)))
        };
        match current {
            Some(owner) if self.is_previewing && world.lineage(selected).any(|key| key == owner) => Some(owner),
            Some(owner) if is_target(owner) && !has_animator(&selected) => Some(owner),
            _ => world.lineage(selected).find(has_animator),
        }
    }

    /// Follows the selection, the scene and the files, and shows the pose if a preview is on.
    pub(super) fn refresh(
        &mut self,
        documents: &mut OpenDocuments,
        catalog: &Catalog,
        index_revision: u64,
        may_pose: bool,
    ) {
        if !may_pose {
            self.set_previewing(false);
        }
        if self.scene != *documents.scene().path() {
            for scene in documents.scenes_mut() {
                scene.hide_pose();
            }
            *self = Self { scene: documents.scene().path().clone(), ..Self::default() };
        }
        let inputs = |session: &Self, documents: &OpenDocuments| {
            let revisions =
                [documents.scene().editor_world().revision(), documents.assets().revision(), index_revision];
            Some((revisions, session.is_previewing.then_some(session.time)))
        };
        if self.made_from == inputs(self, documents) && self.followed == *documents.scene().selection() {
            return;
        }
        let scene = documents.scene_mut();
        self.followed = scene.selection().clone();
        self.bind(scene, catalog);
        if let Some(open) = &self.open
            && self.is_previewing
        {
            let value = |(index, binding): (usize, &Binding)| {
                Some((binding.place.clone(), open.sample(scene.world(), index, self.time)?))
            };
            let values = open.bound().filter_map(value).collect();
            scene.show_pose(values, catalog);
        }
        self.made_from = inputs(self, documents);
    }

    fn bind(&mut self, scene: &SceneDocument, catalog: &Catalog) {
        let world = scene.world();
        let owner = self.find_owner(scene);
        let owner_id = owner.map(|key| world[key].id.clone());
        if owner_id != self.owner {
            self.owner = owner_id;
            self.set_previewing(false);
        }
        let old = self.open.take();
        if let Some(owner) = owner
            && let Some((_, animator)) = animator_of(world, owner)
        {
            let files = Clips::of(world, scene.assets(), owner, animator).files;
            let chosen = files.iter().find(|file| file.path() == self.chosen);
            let file = chosen.or_else(|| files.iter().find(|file| file.name == animator.clip)).or(files.first());
            self.open = file.and_then(|file| OpenClip::bind(scene, owner, file.clone(), catalog));
        }
        let Some(open) = &self.open else { return self.set_previewing(false) };
        self.chosen = open.file.path().to_owned();
        let is_same_lanes = |old: &OpenClip| {
            old.file.path() == open.file.path() && old.file.clip.tracks.len() <= open.file.clip.tracks.len()
        };
        if !old.as_ref().is_some_and(is_same_lanes) {
            self.keys.clear();
        } else if !self.keys.is_empty() {
            self.keys = open.file.clip.all_keys().filter(|key| self.keys.contains(key)).collect();
        }
    }
}

impl Workspace {
    pub fn clips(&self) -> &ClipSession {
        &self.clips
    }

    pub fn clips_mut(&mut self) -> &mut ClipSession {
        &mut self.clips
    }

    pub(super) fn refresh_clip(&mut self) {
        let may_pose = self.is_editing();
        self.clips.refresh(&mut self.documents, self.index.catalog(), self.index.revision(), may_pose);
    }

    /// Selects an entity, and opens one of its Animator's clips.
    pub(super) fn show_clip(&mut self, owner: &Id, path: &str) {
        self.select(Selection::of(owner));
        self.clips.set_previewing(false);
        self.clips.choose(path);
    }

    /// Gives an entity a new clip, and opens that.
    pub fn new_clip(&mut self, owner: &Id) {
        if let Some(path) = self.actions().new_clip(owner) {
            self.show_clip(owner, &path);
        }
    }

    /// Opens a clip on a selected entity that plays it, or else on the first that does. Returns whether any does.
    pub fn open_clip(&mut self, path: &ProjectPath) -> bool {
        let world = self.scene().world();
        let plays = |&key: &EntityKey| {
            animator_of(world, key).is_some_and(|(_, it)| it.clip_files.iter().any(|file| *path == file.as_str()))
        };
        let selected = self.selection().ids().iter().filter_map(|id| world.by_id(id));
        let Some(owner) = selected.chain(world.all()).find(plays).map(|key| world[key].id.clone()) else {
            self.notices
                .refuse(format_args!("nothing in this scene plays {path}; drag it onto an entity to edit it there"));
            return false;
        };
        self.show_clip(&owner, path);
        true
    }
}
