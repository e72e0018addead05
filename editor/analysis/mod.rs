//! Luau's type analysis, which finds mistakes in scripts before they run, and knows what can be typed where.
//!
//! The analyser is young and works on raw pointers, so it runs in a process of its own: `cuelight analyse`.

mod annotate;
mod checker;
mod faults;
mod outline;
mod process;
mod protocol;
mod server;

pub use outline::Outline;
pub use protocol::{Member, Name};
pub use server::serve;

use crate::base::tasks::Progress;
use cuelight_runtime::base::{Code, Problem, ProjectPath, Source};
use cuelight_runtime::check::{check, script_files};
use cuelight_runtime::engine::luau::reference::property_type;
use cuelight_runtime::engine::{Game, Setup};
use cuelight_runtime::files::Project;
use protocol::{Answer, Question, Script};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The name of the subcommand that calls [`serve`].
pub const SUBCOMMAND: &str = "analyse";

/// What the validator finds in a project, and then the analyser, by file and line.
pub fn check_all(project: &Arc<Project>, analyser: &Analyser, progress: &Progress) -> Vec<Problem> {
    merge(check(project), analyser.check_project(project, progress))
}

/// Adds the analyser's warnings to other problems. A line that has failed already gets none.
pub fn merge(mut problems: Vec<Problem>, mut warnings: Vec<Problem>) -> Vec<Problem> {
    let failed: FxHashSet<_> = problems.iter().filter(|it| it.is_error()).map(|it| (&it.file, it.line)).collect();
    warnings.retain(|warning| !failed.contains(&(&warning.file, warning.line)));
    problems.extend(warnings);
    problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    problems
}

/// A project, with the text of the scripts that have unsaved edits.
#[derive(Clone)]
pub struct Sources {
    pub project: Arc<Project>,
    pub unsaved: Vec<(ProjectPath, String)>,
}

impl Sources {
    pub fn saved(project: &Arc<Project>) -> Self {
        Self { project: project.clone(), unsaved: Vec::new() }
    }

    /// The project as it would be if the scripts were saved.
    pub fn edited(&self) -> Arc<Project> {
        let project = self.project.remembering();
        for (path, text) in &self.unsaved {
            project.files.remember(path, text);
        }
        Arc::new(project)
    }

    /// These scripts, and all that they require.
    fn scripts(&self, paths: &[ProjectPath]) -> BTreeMap<String, Script> {
        let edited = self.edited();
        let games = [edited.clone(), self.project.clone()].map(|project| Game::new(Setup::new(project)));
        let mut scripts = BTreeMap::new();
        let mut waiting = paths.to_vec();
        while let Some(path) = waiting.pop() {
            if scripts.contains_key(path.as_str()) {
                continue;
            }
            let Ok(text) = edited.files.read_text(&path) else { continue };
            waiting.extend(Outline::of(&text).required_files(&path));
            // Text that is being typed may not compile, and then has the properties of its saved file.
            let class = games.iter().flatten().map(|game| game.describe_script(&path)).find(|it| it.failure.is_none());
            let properties = class.unwrap_or_default().properties.into_iter();
            let properties = properties.map(|field| (field.name.to_string(), property_type(&field.kind))).collect();
            scripts.insert(path.to_string(), Script { text, properties });
        }
        scripts
    }
}

/// Asks questions of the analyser's process. The default has no program to start, and so knows nothing.
#[derive(Clone, Default)]
pub struct Analyser {
    program: Option<PathBuf>,
}

impl Analyser {
    /// `program` is the `cuelight` executable.
    pub fn at(program: PathBuf) -> Self {
        Self { program: Some(program) }
    }

    pub fn in_this_program() -> Self {
        Self { program: std::env::current_exe().ok() }
    }

    pub fn is_available(&self) -> bool {
        self.program.is_some()
    }

    /// Warnings about every script of a project.
    pub fn check_project(&self, project: &Arc<Project>, progress: &Progress) -> Vec<Problem> {
        self.check(&Sources::saved(project), &script_files(project), progress)
    }

    /// Warnings about these scripts.
    pub fn check(&self, sources: &Sources, paths: &[ProjectPath], progress: &Progress) -> Vec<Problem> {
        let Some(program) = &self.program else { return Vec::new() };
        let scripts = sources.scripts(paths);
        let paths: Vec<&str> =
            paths.iter().map(ProjectPath::as_str).filter(|path| scripts.contains_key(*path)).collect();
        let questions: Vec<Question> = paths.iter().map(|path| Question::Faults(path.to_string())).collect();
        let mut problems = Vec::new();
        for (path, answer) in paths.into_iter().zip(process::ask(program, &scripts, &questions, progress)) {
            match answer {
                Ok(Answer::Faults(faults)) => {
                    let source = Source::new(path, &scripts[path].text);
                    for fault in faults {
                        let code = if fault.is_unknown_name { Code::UnknownName } else { Code::ScriptType };
                        problems.push(source.problem(code, fault.offset, fault.message).into_warning());
                    }
                }
                Ok(_) => {}
                Err(cause) => {
                    let message = format!(
                        "this script's names and types were not checked, because the analyser {cause}; \
                         split the script, or begin it with --!nocheck"
                    );
                    problems.push(Problem::warning(Code::Unavailable, path, message));
                }
            }
        }
        problems
    }

    /// What may follow the `.` or the `:` that ends at `offset`. It is empty if the value's type is not known.
    pub fn members(&self, sources: &Sources, path: &ProjectPath, offset: usize, progress: &Progress) -> Vec<Member> {
        match self.ask(sources, path, Question::Members(path.to_string(), offset), progress) {
            Some(Answer::Members(members)) => members,
            _ => Vec::new(),
        }
    }

    /// What is known of the name that begins at `offset`.
    pub fn name(&self, sources: &Sources, path: &ProjectPath, offset: usize, progress: &Progress) -> Name {
        match self.ask(sources, path, Question::Name(path.to_string(), offset), progress) {
            Some(Answer::Name(name)) => name,
            _ => Name::default(),
        }
    }

    fn ask(&self, sources: &Sources, path: &ProjectPath, question: Question, progress: &Progress) -> Option<Answer> {
        let program = self.program.as_ref()?;
        process::ask(program, &sources.scripts(std::slice::from_ref(path)), &[question], progress).pop()?.ok()
    }
}
