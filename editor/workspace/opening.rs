//! Opening a project or a scene without freezing the window: its models and sounds are first loaded in the background.

use super::loading::{QUICK_BYTES, is_unloaded_art, load_all, with_named};
use super::{Notices, ProjectIndex, Workspace};
use crate::base::tasks::{Progress, Task, Tasks, Visibility};
use crate::project::references::Moves;
use crate::project::relocation::finish_interrupted;
use crate::project::root_of;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Problem, ProjectPath};
use cuelight_runtime::files::Project;
use std::path::Path;

/// Loads the assets that some scenes name, and those that their prefabs do.
pub struct Preload {
    assets: Assets,
    scenes: Vec<ProjectPath>,
}

impl Task for Preload {
    /// The same scenes.
    type Output = Vec<ProjectPath>;
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        format!("Loading {}", self.scenes.last().map_or("", |scene| scene.file_name()))
    }

    fn run(self, progress: &Progress) -> Self::Output {
        load_all(&self.assets, &with_named(self.assets.files(), &self.scenes), progress);
        self.scenes
    }
}

/// Whether the project has enough that is not loaded yet to hold up a scene.
fn may_be_slow(assets: &Assets, files: &[ProjectPath]) -> bool {
    let mut bytes = 0;
    files.iter().any(|path| {
        // A .gltf is small, and its data is not.
        if is_unloaded_art(assets, path) || path.ends_with(".bin") {
            bytes += assets.files().size(path).unwrap_or(0);
        }
        bytes > QUICK_BYTES
    })
}

/// A project whose settings have been read, and whose scenes have not.
pub struct Opening {
    pub(super) project: Project,
    pub(super) assets: Assets,
    pub(super) index: ProjectIndex,
    pub(super) notices: Notices,
    /// The files that have moved since an editor last ran.
    pub(super) moved: Moves,
}

impl Opening {
    pub fn begin(path: &Path, tasks: &Tasks) -> Result<Self, Problem> {
        crate::project::formats::install();
        let mut project = Project::open(path)?;
        let mut notices = Notices::default();
        let mut moved = Moves::new();
        match finish_interrupted(&project.files) {
            Ok(None) => {}
            Ok(Some(finished)) => {
                notices.tell(finished.summary);
                moved = finished.moves;
                project = Project::open(path)?;
            }
            Err(problem) => notices.report(&problem),
        }
        // Watching starts before anything is read, so that no change falls between the two.
        let index = ProjectIndex::new(&project, tasks, &mut notices);
        Ok(Self { assets: Assets::new(project.files.clone()), project, index, notices, moved })
    }

    pub fn root(&self) -> &Path {
        root_of(&self.project.files)
    }

    pub fn name(&self) -> &str {
        &self.project.settings.name
    }

    /// Starts a [`Preload`] for the main scene and for these others, unless they are sure to open quickly.
    pub fn preload(&self, others: &[String], tasks: &Tasks) {
        if may_be_slow(&self.assets, &self.project.files.list()) {
            let paths =
                [self.project.settings.main_scene.as_str()].into_iter().chain(others.iter().map(String::as_str));
            let scenes = paths.filter_map(|path| ProjectPath::new(path).ok()).collect();
            tasks.start(Preload { assets: self.assets.clone(), scenes });
        }
    }
}

impl Workspace {
    /// Shows a scene as soon as what it names has been loaded.
    pub fn open_scene_when_loaded(&mut self, path: &str) {
        self.tasks.forget::<Preload>();
        match ProjectPath::new(path) {
            Ok(scene)
                if self.documents.scenes().get(&scene).is_none()
                    && may_be_slow(self.assets(), &self.catalog().files) =>
            {
                self.tasks.start(Preload { assets: self.assets().clone(), scenes: vec![scene] });
            }
            _ => self.open_scene(path),
        }
    }

    /// A run that has begun meanwhile keeps its scene.
    pub(super) fn open_preloaded_scene(&mut self) {
        if let Some(scene) = self.tasks.take_output::<Preload>().and_then(|mut scenes| scenes.pop())
            && self.is_editing()
        {
            self.open_scene(&scene);
        }
    }
}
