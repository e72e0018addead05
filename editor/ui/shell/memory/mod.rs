//! What the editor remembers of a project between runs. It is kept in the editor's own folder, and never in the project.

mod debugging;

use super::Panels;
use crate::base::Home;
use crate::base::disk::stable_hash;
use crate::documents::scene::{Scene, SceneDocument};
use crate::ui::panels::{assets, scene};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::Id;
use debugging::SavedDebugging;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ProjectMemory {
    version: u32,
    scenes: OpenTabs,
    scripts: OpenTabs,
    /// By the scene's path. While the editor runs, this has only the scenes that have yet to be shown.
    marks: BTreeMap<String, Marks>,
    views: Views,
    debugging: SavedDebugging,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OpenTabs {
    paths: Vec<String>,
    current: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Marks {
    hidden: Vec<String>,
    locked: Vec<String>,
}

/// What the panels look at, and what they have folded.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Views {
    cameras: BTreeMap<String, scene::Viewpoint>,
    /// The entities that are expanded or collapsed in the Hierarchy, unlike how they start out.
    toggled_rows: Vec<String>,
    folded_components: BTreeSet<String>,
    assets_folder: String,
    assets: assets::Options,
}

/// The ids that are worth keeping, in order. One that begins with `#` was made up by a running game.
fn lasting(ids: &FxHashSet<Id>) -> Vec<String> {
    let mut ids: Vec<String> = ids.iter().filter(|id| !id.starts_with('#')).map(Id::to_string).collect();
    ids.sort_unstable();
    ids
}

impl Views {
    pub fn of(panels: &Panels) -> Self {
        Self {
            cameras: panels.scene.viewpoints(),
            toggled_rows: lasting(panels.hierarchy.toggled_rows()),
            folded_components: panels.inspector.folded.clone(),
            assets_folder: panels.assets.folder.to_string(),
            assets: panels.assets.options.clone(),
        }
    }

    pub fn restore(self, panels: &mut Panels) {
        panels.scene.set_viewpoints(self.cameras);
        panels.hierarchy.set_toggled_rows(self.toggled_rows.into_iter().map(Id::from).collect());
        panels.inspector.folded = self.folded_components;
        panels.assets.folder = ProjectPath::new(&self.assets_folder).unwrap_or_default();
        panels.assets.options = self.assets;
    }
}

impl OpenTabs {
    fn new<'a>(paths: impl Iterator<Item = &'a ProjectPath>, current: Option<&ProjectPath>) -> Self {
        Self {
            paths: paths.map(ToString::to_string).collect(),
            current: current.map(ToString::to_string).unwrap_or_default(),
        }
    }

    /// The paths whose files are still there, and then the current one again, to bring it to the front.
    fn to_open(&self, work: &Workspace) -> Vec<ProjectPath> {
        let paths = self.paths.iter().chain([&self.current]).filter_map(|path| ProjectPath::new(path).ok());
        paths.filter(|path| path.on_disk(work.root()).is_file()).collect()
    }
}

fn file_for(root: &Path) -> String {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    format!("projects/{:016x}.ron", stable_hash(root.as_os_str().as_encoded_bytes()))
}

fn note_marks(marks: &mut BTreeMap<String, Marks>, scene: &SceneDocument) {
    if !scene.hidden().is_empty() || !scene.locked().is_empty() {
        marks.insert(
            scene.path().to_string(),
            Marks { hidden: lasting(scene.hidden()), locked: lasting(scene.locked()) },
        );
    }
}

fn present(scene: &Scene, ids: Vec<String>) -> Vec<Id> {
    ids.into_iter().filter(|id| scene.world().by_id(id).is_some()).map(Id::from).collect()
}

impl ProjectMemory {
    fn read(home: &Home, root: &Path) -> Self {
        home.read::<Self>(&file_for(root)).filter(|it| it.version == VERSION).unwrap_or_default()
    }

    /// The scenes that [`Self::restore`] will open.
    pub fn open_scenes(home: &Home, root: &Path) -> Vec<String> {
        Self::read(home, root).scenes.paths
    }

    /// Opens what was open when the project was last closed, and sets the panels as they were.
    pub fn restore(home: &Home, work: &mut Workspace, panels: &mut Panels) -> Self {
        let mut memory = Self::read(home, work.root());
        let main_scene = work.scene().path().clone();
        let scenes = memory.scenes.to_open(work);
        for path in &scenes {
            work.open_scene(path);
        }
        if !scenes.is_empty() && !scenes.contains(&main_scene) && work.documents().recoverable().is_empty() {
            work.close(&main_scene);
        }
        for path in memory.scripts.to_open(work) {
            work.documents_mut().open_script(&path);
        }
        std::mem::take(&mut memory.views).restore(panels);
        std::mem::take(&mut memory.debugging).restore(work);
        memory
    }

    /// Hides and locks what was so in the current scene, the first time that it is shown and can be read.
    pub fn restore_marks(&mut self, work: &mut Workspace) {
        if work.scene().world().all().next().is_some()
            && let Some(Marks { hidden, locked }) = self.marks.remove(work.scene().path().as_str())
        {
            let scene = work.documents_mut().scene_mut();
            let [hidden, locked] = [hidden, locked].map(|ids| present(scene, ids));
            scene.toggle_hidden(&hidden);
            scene.toggle_locked(&locked);
        }
    }

    /// Keeps what is hidden and locked in a scene whose tab is being closed.
    pub fn keep_marks(&mut self, scene: &SceneDocument) {
        note_marks(&mut self.marks, scene);
    }

    pub fn save(&self, home: &Home, work: &Workspace, panels: &Panels) {
        let scenes = work.documents().scenes().all();
        let scripts = work.documents().scripts();
        let mut memory = Self {
            version: VERSION,
            scenes: OpenTabs::new(scenes.iter().map(|scene| scene.path()), Some(work.scene().path())),
            scripts: OpenTabs::new(scripts.all().iter().map(|it| it.path()), scripts.current().map(|it| it.path())),
            marks: self.marks.clone(),
            views: Views::of(panels),
            debugging: SavedDebugging::of(work.session().debug_settings()),
        };
        for scene in scenes {
            note_marks(&mut memory.marks, scene);
        }
        home.write(&file_for(work.root()), &memory);
    }
}
