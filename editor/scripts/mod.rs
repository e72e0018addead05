//! A script that is open in the built-in editor.

pub mod completion;
pub mod lexer;

use crate::job::{Job, Wake};
use cuelight_runtime::Callback;
use cuelight_runtime::check::problems_in;
use cuelight_runtime::files::{Files, write_atomically};
use cuelight_runtime::format::Project;
use cuelight_runtime::game::{Game, Setup};
use cuelight_runtime::problem::Problem;
use std::sync::Arc;

const TEMPLATE: &str = include_str!("../../assets/new-script.luau");

pub struct ScriptFile {
    pub path: String,
    /// Its lines end in `\n`, whatever the file's do.
    pub text: String,
    /// Differs after each change of the text.
    pub revision: u64,
    /// The file has changed on disk, and so has the text.
    pub has_conflict: bool,
    /// Those of the text as it was when it was last checked.
    pub problems: Vec<Problem>,
    on_disk: Option<String>,
    checked: u64,
    checking: Option<Job<Vec<Problem>>>,
}

/// A new script, whose class is named after its file.
pub fn template(path: &str) -> String {
    let class = crate::assets::title_of(path).split(' ').map(crate::assets::title_of).collect::<String>();
    let is_name = class.chars().all(lexer::is_word) && class.starts_with(char::is_alphabetic);
    TEMPLATE.replace("NewScript", if is_name { &class } else { "Script" })
}

/// The line on which a script defines a function.
pub fn line_defining(text: &str, function: &str) -> Option<u32> {
    let defines =
        |line: &str| line.contains("function") && line.split(|it| !lexer::is_word(it)).any(|word| word == function);
    Some(text.lines().position(defines)? as u32 + 1)
}

/// Runs the top level of a text, in a game that never starts.
fn check(project: &Project, path: &str, text: &str) -> Vec<Problem> {
    let project = project.remembering();
    project.files.remember(path, text);
    let Ok(game) = Game::new(Setup::new(Arc::new(project))) else { return Vec::new() };
    game.check_file(path);
    let mut problems: Vec<Problem> = problems_in(game.take_output()).collect();
    // A module need not return a class.
    let is_class = problems.is_empty() && Callback::ALL.iter().any(|it| line_defining(text, it.name()).is_some());
    game.describe_script(path);
    problems.extend(problems_in(game.take_output()).filter(|problem| is_class || !problem.is_error()));
    problems
}

impl ScriptFile {
    pub fn open(files: &Files, path: &str) -> Self {
        let mut script = Self {
            path: path.into(),
            text: String::new(),
            revision: 0,
            has_conflict: false,
            problems: Vec::new(),
            on_disk: None,
            checked: 0,
            checking: None,
        };
        script.reload(files);
        script
    }

    pub fn set_text(&mut self, text: String) {
        (self.text, self.revision) = (text.replace("\r\n", "\n"), crate::stage::next_serial());
    }

    pub fn is_modified(&self) -> bool {
        self.on_disk.as_ref().is_none_or(|saved| saved.replace("\r\n", "\n") != self.text)
    }

    pub fn is_checking(&self) -> bool {
        self.checking.is_some() || self.checked != self.revision
    }

    pub fn reload(&mut self, files: &Files) {
        self.keep_own_version(files);
        self.on_disk.clone().into_iter().for_each(|text| self.set_text(text));
    }

    /// Lets the next save replace the file's version.
    pub fn keep_own_version(&mut self, files: &Files) {
        (self.on_disk, self.has_conflict) = (files.read_text(&self.path).ok(), false);
    }

    pub fn notice_change(&mut self, files: &Files) {
        match files.read_text(&self.path).ok() {
            now if now == self.on_disk => {}
            None => self.on_disk = None,
            Some(_) if self.is_modified() => self.has_conflict = true,
            Some(_) => self.reload(files),
        }
    }

    pub fn save(&mut self, files: &Files) -> Result<(), Problem> {
        self.notice_change(files);
        if self.has_conflict {
            return Err(Problem::error(
                &self.path,
                "another program has changed this file; choose which version to keep",
            ));
        }
        let is_from_windows = self.on_disk.as_ref().is_some_and(|old| old.contains("\r\n"));
        let (text, file) = (
            self.text.replace('\n', if is_from_windows { "\r\n" } else { "\n" }),
            files.root().unwrap_or(".".as_ref()).join(&self.path),
        );
        file.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| write_atomically(&file, text.as_bytes())).map_err(|error| {
            Problem::error(&self.path, format!("the script was not saved, and its file is unchanged: {error}; check that the folder can be written to"))
        })?;
        self.on_disk = Some(text);
        Ok(())
    }

    /// Takes the last check's result, and starts another if the text has changed since.
    pub fn check(&mut self, project: &Arc<Project>, wake: &Wake) {
        Job::finished(&mut self.checking).into_iter().for_each(|problems| self.problems = problems);
        if self.checking.is_none() && std::mem::replace(&mut self.checked, self.revision) != self.revision {
            let (project, path, text) = (project.clone(), self.path.clone(), self.text.clone());
            self.checking = Some(Job::start("Checking", wake, move |_| check(&project, &path, &text)));
        }
    }
}
