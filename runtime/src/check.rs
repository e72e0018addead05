//! Finds a project's problems without playing it.

use crate::format::{Project, is_scene};
use crate::game::{Game, Output, Setup};
use crate::problem::{Problem, Source};
use std::sync::Arc;

/// The project's scenes and prefabs.
pub fn scene_files(project: &Project) -> Vec<String> {
    let is_scene_file =
        |path: &String| path.ends_with(".ron") && project.files.read_text(path).is_ok_and(|text| is_scene(&text));
    project.files.list().into_iter().filter(is_scene_file).collect()
}

/// Its scripts and modules. A `.d.luau` file holds only types.
pub fn script_files(project: &Project) -> Vec<String> {
    project.files.list().into_iter().filter(|path| path.ends_with(".luau") && !path.ends_with(".d.luau")).collect()
}

pub fn problems_in(output: Vec<Output>) -> impl Iterator<Item = Problem> {
    output.into_iter().filter_map(|it| if let Output::Problem { problem, .. } = it { Some(problem) } else { None })
}

/// Every problem, by file and line. Each script's top level runs, but no callback does.
pub fn check(project: &Arc<Project>) -> Vec<Problem> {
    let game = match Game::new(Setup::new(project.clone())) {
        Ok(game) => game,
        Err(problem) => return vec![problem],
    };
    let mut scenes = scene_files(project);
    scenes.extend(project.settings.autoload.iter().chain([&project.settings.main_scene]).cloned());
    scenes.sort();
    scenes.dedup();
    scenes.iter().for_each(|path| game.rehearse(path));
    script_files(project).iter().for_each(|path| game.check_file(path));
    let mut problems: Vec<Problem> =
        problems_in(game.take_output()).map(|it| at_first_use(project, &scenes, it)).collect();
    problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    problems
}

/// A file that is missing has no line to show, so its problem moves to a scene that names it.
fn at_first_use(project: &Project, scenes: &[String], problem: Problem) -> Problem {
    let used_in = |scene: &String| {
        let source = Source::new(scene, project.files.read_text(scene).ok()?);
        let offset = source.text.find(&format!("{:?}", problem.file))?;
        Some(Problem { severity: problem.severity, ..source.problem(offset, &problem.message) })
    };
    let is_missing = problem.line.is_none() && project.files.size(&problem.file).is_none();
    scenes.iter().filter(|_| is_missing).find_map(used_in).unwrap_or(problem)
}
