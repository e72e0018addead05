//! Checks every scene and script of a project.

use super::rules::faults_of_variables;
use super::{Finding, Validator, check_literals};
use crate::assets::Assets;
use crate::base::{Problem, ProjectPath};
use crate::engine::luau::ClassInfo;
use crate::engine::{Game, Output, Setup};
use crate::files::{PROJECT_FILE, Project};
use crate::scene::{Library, is_scene};
use crate::schema::AssetKind;
use crate::world::World;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The project's scenes and prefabs.
pub fn scene_files(project: &Project) -> Vec<ProjectPath> {
    let is_scene_file =
        |path: &ProjectPath| path.ends_with(".ron") && project.files.read_text(path).is_ok_and(|text| is_scene(&text));
    project.files.list().into_iter().filter(is_scene_file).collect()
}

/// The project's scripts and modules. A `.d.luau` file holds only types.
pub fn script_files(project: &Project) -> Vec<ProjectPath> {
    project.files.list().into_iter().filter(|path| path.ends_with(".luau") && !path.ends_with(".d.luau")).collect()
}

/// Every problem, by file and line. Each script's top level runs, but no callback does.
pub fn check(project: &Arc<Project>) -> Vec<Problem> {
    let game = match Game::new(Setup::new(project.clone())) {
        Ok(game) => game,
        Err(problem) => return vec![problem],
    };
    let classes = RefCell::new(FxHashMap::<ProjectPath, Arc<ClassInfo>>::default());
    let describe = |path: &ProjectPath| {
        Some(classes.borrow_mut().entry(path.clone()).or_insert_with(|| Arc::new(game.describe_script(path))).clone())
    };
    let assets = Assets::new(project.files.clone());
    assets.set_fonts(&project.settings);
    let validator = Validator::new(project.clone(), assets.clone());
    let mut library = Library::new(assets.clone());
    let mut report = Report::default();
    for path in scenes_to_check(project) {
        let blueprint = match library.blueprint(&path) {
            Ok(blueprint) => blueprint,
            Err(error) => {
                report.problems.insert(error.into_problem(|error| project.problem_with_scene(&path, error)));
                continue;
            }
        };
        report.problems.extend(blueprint.problems.iter().cloned());
        let mut world = World::default();
        let top = world.scene;
        for key in blueprint.instantiate(&mut world, top, false) {
            for finding in validator.check_entity(&world, key, &describe) {
                report.add(finding);
            }
        }
    }
    if !project.settings.icon.is_empty()
        && let Err(error) = assets.files().read(&project.settings.icon)
    {
        report.problems.insert(project.problem_in(&["icon"], &project.settings.icon, &error));
    }
    let _icon = assets.picture(&project.settings.icon);
    report.problems.extend(assets.undecodable_pictures());
    report.problems.extend(assets.font_problems());
    // A shader may be meant for a script to choose, so one that no scene uses is checked too.
    for path in project.files.list().iter().filter(|path| AssetKind::of(path) == Some(AssetKind::Shader)) {
        report.problems.extend(assets.shader(path).problem.clone());
    }
    let variables = faults_of_variables(&project.settings.variables);
    report.problems.extend(variables.iter().map(|error| Problem::in_file(PROJECT_FILE, error).into_warning()));
    for path in script_files(project) {
        game.check_file(&path);
    }
    for output in game.take_output() {
        if let Output::Problem { problem, .. } = output {
            report.problems.insert(problem);
        }
    }
    let mut problems = Vec::from_iter(report.problems);
    // A wrong name at a file's top level has been reported as an error already.
    let failed_lines: FxHashSet<_> = problems.iter().map(|problem| (problem.file.clone(), problem.line)).collect();
    for path in script_files(project) {
        let found = check_literals(project, &path, &project.files.read_text(&path).unwrap_or_default());
        problems.extend(found.into_iter().filter(|it| !failed_lines.contains(&(it.file.clone(), it.line))));
    }
    problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    problems
}

/// Every scene file, and those that the settings name, which may be missing.
fn scenes_to_check(project: &Project) -> BTreeSet<String> {
    let named = project.settings.autoload.iter().chain([&project.settings.main_scene]);
    scene_files(project).into_iter().map(String::from).chain(named.map(ToString::to_string)).collect()
}

/// A prefab is checked in each scene that holds it, so the same problem is met many times.
#[derive(Default)]
struct Report {
    problems: IndexSet<Problem>,
    /// The problems of missing assets, as they were before they were placed at a field.
    causes: FxHashSet<Problem>,
}

impl Report {
    /// A missing asset is reported at its first use only: a level may use one model a thousand times.
    fn add(&mut self, finding: Finding) {
        if finding.cause.is_none_or(|cause| self.causes.insert(cause)) {
            self.problems.insert(finding.problem);
        }
    }
}
