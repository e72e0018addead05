//! Finds the problems of the open scripts as they are typed.

use super::{ScriptDocument, line_defining};
use crate::analysis::{Analyser, Sources, merge};
use crate::base::tasks::{Progress, Task, Tasks};
use crate::documents::AnyDocument;
use cuelight_runtime::Callback;
use cuelight_runtime::base::{Code, Problem, ProjectPath};
use cuelight_runtime::check::check_literals;
use cuelight_runtime::engine::{Game, Output, Setup};
use cuelight_runtime::files::Project;
use std::sync::Arc;

/// Runs the top level of a script's unsaved text, in a game that never starts, and has its names and types checked.
struct CheckScript {
    sources: Sources,
    analyser: Analyser,
    path: ProjectPath,
    text: String,
}

fn take_problems(game: &Game) -> impl Iterator<Item = Problem> {
    game.take_output().into_iter().filter_map(|output| match output {
        Output::Problem { problem, .. } => Some(problem),
        _ => None,
    })
}

impl CheckScript {
    fn problems(&self, progress: &Progress) -> Vec<Problem> {
        let project = self.sources.edited();
        let Ok(game) = Game::new(Setup::new(project.clone())) else { return Vec::new() };
        game.check_file(&self.path);
        let mut problems: Vec<Problem> = take_problems(&game).collect();
        // A module need not return a class, so that is asked only of a script that defines a callback.
        let defines_callback = Callback::ALL.iter().any(|it| line_defining(&self.text, it.name()).is_some());
        let must_be_class = problems.is_empty() && defines_callback;
        game.describe_script(&self.path);
        problems.extend(take_problems(&game).filter(|problem| must_be_class || !problem.is_error()));
        if problems.iter().any(|problem| problem.code == Code::ScriptSyntax) {
            return problems;
        }
        let mut warnings = check_literals(&project, &self.path, &self.text);
        warnings.extend(self.analyser.check(&self.sources, std::slice::from_ref(&self.path), progress));
        let mut problems = merge(problems, warnings);
        problems.sort_by_key(|problem| !problem.is_error());
        problems
    }
}

impl Task for CheckScript {
    type Output = (ProjectPath, Vec<Problem>);

    fn label(&self) -> String {
        format!("Checking {}", self.path)
    }

    fn run(self, progress: &Progress) -> Self::Output {
        (self.path.clone(), self.problems(progress))
    }
}

/// The project, with the text that its open scripts have now.
pub fn unsaved_sources(project: &Arc<Project>, scripts: &[ScriptDocument]) -> Sources {
    let unsaved = scripts.iter().map(|script| (script.path().clone(), script.text.clone())).collect();
    Sources { project: project.clone(), unsaved }
}

/// Hands the last check's problems to its script, and starts a check of the next script that has changed.
pub fn check_scripts(scripts: &mut [ScriptDocument], project: &Arc<Project>, analyser: &Analyser, tasks: &Tasks) {
    if let Some((path, problems)) = tasks.take_output::<CheckScript>()
        && let Some(script) = scripts.iter_mut().find(|script| *script.path() == path)
    {
        script.content.problems = problems;
    }
    if let Some(index) = scripts.iter().position(|script| script.checked_state != Some(script.state()))
        && !tasks.is_running::<CheckScript>()
    {
        let sources = unsaved_sources(project, scripts);
        let script = &mut scripts[index];
        script.content.checked_state = Some(script.state());
        tasks.start(CheckScript {
            sources,
            analyser: analyser.clone(),
            path: script.path().clone(),
            text: script.text.clone(),
        });
    }
}
