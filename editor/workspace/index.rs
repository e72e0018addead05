//! What is known of the project's files on disk: their catalog and their problems, kept up to date in the background.

use super::Notices;
use crate::analysis::{Analyser, merge};
use crate::base::tasks::{Progress, Task, Tasks, Visibility};
use crate::documents::scene::{EntityProblem, Scene};
use crate::project::{Catalog, root_of};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Code, EntityKey, Problem, ProjectPath};
use cuelight_runtime::check::{Validator, check};
use cuelight_runtime::files::Project;
use cuelight_runtime::files::watch::Watcher;
use cuelight_runtime::schema::AssetKind;
use std::sync::Arc;

struct ReadCatalog(Arc<Project>);

impl Task for ReadCatalog {
    type Output = Catalog;

    fn label(&self) -> String {
        "Reading scripts".into()
    }

    fn run(self, _: &Progress) -> Catalog {
        Catalog::read(&self.0)
    }
}

struct CheckProject(Arc<Project>);

impl Task for CheckProject {
    type Output = Vec<Problem>;
    const VISIBILITY: Visibility = Visibility::Routine;

    fn label(&self) -> String {
        "Checking the project".into()
    }

    fn run(self, _: &Progress) -> Vec<Problem> {
        check(&self.0)
    }
}

struct AnalyseScripts(Arc<Project>, Analyser);

impl Task for AnalyseScripts {
    type Output = Vec<Problem>;
    const VISIBILITY: Visibility = Visibility::Routine;

    fn label(&self) -> String {
        "Checking scripts".into()
    }

    fn run(self, progress: &Progress) -> Vec<Problem> {
        self.1.check_project(&self.0, progress)
    }
}

pub struct ProjectIndex {
    catalog: Catalog,
    /// The next two lists, merged.
    problems: Vec<Problem>,
    validator_problems: Vec<Problem>,
    analyser_problems: Vec<Problem>,
    analyser: Analyser,
    validator: Validator,
    revision: u64,
    watcher: Option<Watcher>,
    /// The files that have changed since a running game was last told.
    changed: Vec<ProjectPath>,
    /// A file or a folder for the Assets panel to bring into view.
    revealed: Option<ProjectPath>,
    tasks: Tasks,
}

fn watch(project: &Project, tasks: &Tasks, notices: &mut Notices) -> Option<Watcher> {
    let root = root_of(&project.files);
    let wake = tasks.wake().clone();
    match Watcher::new(root, move || wake()) {
        Ok(watcher) => Some(watcher),
        Err(error) => {
            let message = format!("changes to files will not be noticed ({error}); reopen the project after each");
            notices.report(&Problem::warning(Code::Unavailable, dunce::simplified(root).display(), message));
            None
        }
    }
}

impl ProjectIndex {
    /// The index is empty until [`Self::rescan`] has been called and its tasks have ended.
    pub(super) fn new(project: &Project, tasks: &Tasks, notices: &mut Notices) -> Self {
        Self {
            catalog: Catalog::default(),
            problems: Vec::new(),
            validator_problems: Vec::new(),
            analyser_problems: Vec::new(),
            analyser: Analyser::default(),
            validator: Validator::new(Arc::new(project.clone()), Assets::new(project.files.clone())),
            revision: 0,
            watcher: watch(project, tasks, notices),
            changed: Vec::new(),
            revealed: None,
            tasks: tasks.clone(),
        }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// What `cuelight check` finds in the files on disk.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn is_checking(&self) -> bool {
        self.tasks.is_running::<CheckProject>() || self.tasks.is_running::<AnalyseScripts>()
    }

    pub fn analyser(&self) -> &Analyser {
        &self.analyser
    }

    pub(super) fn use_analyser(&mut self, analyser: Analyser, project: &Arc<Project>) {
        self.analyser = analyser;
        self.tasks.start(AnalyseScripts(project.clone(), self.analyser.clone()));
    }

    /// What the same validator finds in one entity of an open scene, with its unsaved edits.
    pub fn problems_of(&self, scene: &Scene, entity: EntityKey) -> Vec<EntityProblem> {
        scene.problems_of(entity, &self.validator, &self.catalog)
    }

    /// Goes up whenever the catalog, the settings or a file changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn reveal(&mut self, path: ProjectPath) {
        self.revealed = Some(path);
    }

    pub fn take_revealed(&mut self) -> Option<ProjectPath> {
        self.revealed.take()
    }

    /// The files and folders that the watcher has seen change since the last call.
    pub(super) fn watched_changes(&mut self) -> Vec<ProjectPath> {
        self.watcher.as_mut().map(Watcher::changed).unwrap_or_default()
    }

    /// Forgets what the validator has learnt, after a change that may not be on disk yet.
    pub(super) fn revalidate(&mut self, project: &Arc<Project>, assets: &Assets) {
        self.validator = Validator::new(project.clone(), assets.clone());
        self.revision += 1;
    }

    /// Reads and checks the project again, after these files have changed.
    pub(super) fn rescan(&mut self, project: &Arc<Project>, assets: &Assets, changed: Vec<ProjectPath>) {
        self.revalidate(project, assets);
        // A path of no known kind may be a folder of scripts.
        if changed.iter().any(|path| AssetKind::of(path).is_none_or(|kind| kind == AssetKind::Script)) {
            self.tasks.start(AnalyseScripts(project.clone(), self.analyser.clone()));
        }
        self.changed.extend(changed);
        self.tasks.start(ReadCatalog(project.clone()));
        self.tasks.start(CheckProject(project.clone()));
    }

    pub(super) fn take_changed(&mut self) -> Vec<ProjectPath> {
        std::mem::take(&mut self.changed)
    }

    pub(super) fn take_results(&mut self) {
        if let Some(catalog) = self.tasks.take_output::<ReadCatalog>() {
            self.catalog = catalog;
            self.revision += 1;
        }
        let mut has_changed = false;
        if let Some(problems) = self.tasks.take_output::<CheckProject>() {
            self.validator_problems = problems;
            has_changed = true;
        }
        if let Some(problems) = self.tasks.take_output::<AnalyseScripts>() {
            self.analyser_problems = problems;
            has_changed = true;
        }
        if has_changed {
            self.problems = merge(self.validator_problems.clone(), self.analyser_problems.clone());
        }
    }
}
