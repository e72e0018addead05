//! The client's breakpoints. They may come before the launch, so each is kept by its file on disk.

use super::Refusal;
use crate::play::debugger::HitCount;
use crate::play::{DebugSettings, LineBreakpoint};
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::engine::debug::Source;
use cuelight_runtime::engine::{Game, Setup};
use cuelight_runtime::files::{PROJECT_FILE, Project};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Deserialize)]
pub(super) struct SetBreakpoints {
    source: SourceFile,
    #[serde(default)]
    breakpoints: Vec<Wanted>,
}

#[derive(Deserialize)]
struct SourceFile {
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wanted {
    line: u32,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Default)]
pub(super) struct Breakpoints {
    /// By the file's path as the client spells it.
    files: BTreeMap<PathBuf, Vec<LineBreakpoint>>,
    pub breaks_on_error: bool,
}

/// A file's path in a project, if it is in it.
fn path_in(root: &Path, file: &Path) -> Option<ProjectPath> {
    ProjectPath::of_file(&root.canonicalize().ok()?, &file.canonicalize().ok()?)
}

/// Compiles a script in a game of its own, to learn which of its lines have statements.
fn compile(file: &Path) -> Result<Rc<Source>, Refusal> {
    let root = file.ancestors().find(|folder| folder.join(PROJECT_FILE).is_file());
    let root = root.ok_or("this file is in no Cuelight project")?;
    let path = path_in(root, file).ok_or("this file has not been saved")?;
    let project = Project::open(root).map_err(|problem| problem.to_string())?;
    let game = Game::new(Setup::new(Arc::new(project))).map_err(|problem| problem.to_string())?;
    game.debug_lines(Rc::new(())).map_err(|problem| problem.to_string())?;
    game.check_file(&path);
    let source = game.sources().into_iter().find(|source| *source.path == *path.as_str());
    source.ok_or_else(|| "this file is no script, or has a syntax error".to_owned())
}

impl Wanted {
    fn place(self, source: &Source, line_shift: u32) -> Result<LineBreakpoint, Refusal> {
        let line = source.next_statement(self.line.saturating_add(line_shift));
        let line = line.ok_or("there is no statement on this line, or after it")?;
        let hits = self.hit_condition.unwrap_or_default();
        HitCount::parse(&hits).map_err(|error| error.to_string())?;
        Ok(LineBreakpoint {
            hits,
            condition: self.condition.unwrap_or_default(),
            message: self.log_message.unwrap_or_default(),
            ..LineBreakpoint::new(&source.path, line, source.text.clone())
        })
    }
}

impl Breakpoints {
    /// Replaces a file's breakpoints, and says where each has been put. `line_shift` is 1 if the client counts from 0.
    pub fn set(&mut self, request: SetBreakpoints, line_shift: u32) -> Value {
        let file = request.source.path.unwrap_or_default();
        let source = compile(&file);
        let mut placed = Vec::new();
        let mut verdicts = Vec::new();
        for wanted in request.breakpoints {
            let line = wanted.line;
            match source.clone().and_then(|source| wanted.place(&source, line_shift)) {
                Ok(point) => {
                    verdicts.push(json!({ "verified": true, "line": point.line - line_shift }));
                    placed.push(point);
                }
                Err(message) => verdicts.push(json!({ "verified": false, "line": line, "message": message })),
            }
        }
        self.files.insert(file, placed);
        json!({ "breakpoints": verdicts })
    }

    /// The breakpoints that are in a project.
    pub fn settings(&self, root: &Path) -> DebugSettings {
        let is_in_project =
            |file: &Path, point: &LineBreakpoint| path_in(root, file).is_some_and(|it| *it == *point.path);
        let lines =
            self.files.iter().flat_map(|(file, points)| points.iter().filter(|point| is_in_project(file, point)));
        DebugSettings { lines: lines.cloned().collect(), breaks_on_error: self.breaks_on_error, ..Default::default() }
    }
}
