//! Large art is loaded in the background before the scene first uses it. An edit that needs it waits until then.

use super::Workspace;
use crate::base::tasks::{Ended, Progress, Task, Visibility};
use crate::documents::AnyDocument;
use crate::project::references::visit_references;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::Files;
use cuelight_runtime::schema::AssetKind;
use std::collections::{BTreeSet, VecDeque};

/// Files of this many bytes in all load too soon to be worth a wait that shows.
pub(super) const QUICK_BYTES: u64 = 1 << 20;

/// These files, and all that the scenes among them name, through any depth of prefabs.
pub(super) fn with_named(files: &Files, paths: &[ProjectPath]) -> BTreeSet<ProjectPath> {
    let mut named = BTreeSet::new();
    let mut unread = paths.to_vec();
    while let Some(path) = unread.pop() {
        if named.insert(path.clone()) && AssetKind::of(&path) == Some(AssetKind::Scene) {
            visit_references(files, &path, |found| unread.push(found.clone()));
        }
    }
    named
}

pub(super) fn load_all(assets: &Assets, paths: &BTreeSet<ProjectPath>, progress: &Progress) {
    for (index, path) in paths.iter().enumerate() {
        if progress.report(index, paths.len()).is_err() {
            break;
        }
        if let Some(kind) = AssetKind::of(path) {
            assets.problems(kind, path);
        }
    }
}

pub(super) fn is_unloaded_art(assets: &Assets, path: &str) -> bool {
    AssetKind::of(path).is_some_and(|kind| {
        matches!(kind, AssetKind::Model | AssetKind::Picture | AssetKind::Sound) && !assets.is_loaded(kind, path)
    })
}

/// A .gltf is small, and the files that it links to are not.
fn size_with_links(files: &Files, path: &ProjectPath) -> u64 {
    let mut bytes = files.size(path).unwrap_or(0);
    if bytes <= QUICK_BYTES {
        visit_references(files, path, |link| bytes += files.size(link).unwrap_or(0));
    }
    bytes
}

struct LoadArt {
    assets: Assets,
    /// The first of the files that need the art.
    wanted: ProjectPath,
    art: BTreeSet<ProjectPath>,
}

impl Task for LoadArt {
    type Output = ();
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        format!("Loading {}", self.wanted.file_name())
    }

    fn run(self, progress: &Progress) {
        load_all(&self.assets, &self.art, progress);
    }
}

struct WaitingEdit {
    scene: ProjectPath,
    needs: Vec<ProjectPath>,
    edit: Box<dyn FnOnce(&mut Workspace)>,
}

/// The edits that wait for their art, in the order in which they were asked for.
#[derive(Default)]
pub(super) struct WaitingEdits(VecDeque<WaitingEdit>);

impl WaitingEdits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Workspace {
    /// Returns whether these files can be used without holding up the editor. If they cannot, they start to load.
    pub fn request_art(&self, paths: &[ProjectPath]) -> bool {
        let assets = self.assets();
        let mut art = with_named(assets.files(), paths);
        art.retain(|path| is_unloaded_art(assets, path));
        let is_quick = art.iter().map(|path| size_with_links(assets.files(), path)).sum::<u64>() <= QUICK_BYTES;
        if !is_quick && !self.tasks.is_running::<LoadArt>() {
            self.tasks.start(LoadArt { assets: assets.clone(), wanted: paths[0].clone(), art });
        }
        is_quick
    }

    /// Makes an edit of the current scene at once, or when the files that it needs have been loaded.
    pub fn once_loaded(&mut self, needs: Vec<ProjectPath>, edit: impl FnOnce(&mut Self) + 'static) {
        if !self.is_editing() || self.request_art(&needs) {
            return edit(self);
        }
        let scene = self.scene().path().clone();
        self.waiting.0.push_back(WaitingEdit { scene, needs, edit: Box::new(edit) });
    }

    /// Makes the next edit whose art has come, unless it would become part of a step that is under way.
    pub(super) fn make_waiting_edit(&mut self, is_dragging: bool) {
        if let Some(Ended::Cancelled | Ended::Failed(_)) = self.tasks.take_ended::<LoadArt>() {
            self.waiting.0.clear();
        }
        let is_due = self.waiting.0.front().is_some_and(|next| self.request_art(&next.needs));
        if !is_due || is_dragging || self.scene().is_in_gesture() {
            return;
        }
        let Some(WaitingEdit { scene, needs, edit }) = self.waiting.0.pop_front() else { return };
        if self.is_editing() && scene == *self.scene().path() {
            edit(self);
        } else {
            self.notices.refuse(format_args!("{} was not added, since {scene} was left while it loaded", needs[0]));
        }
        (self.tasks.wake())();
    }
}
