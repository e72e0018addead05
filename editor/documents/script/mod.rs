//! A script that is open in the built-in editor.

pub mod completion;
mod diagnostics;
pub mod navigation;
mod splice;

pub use diagnostics::{check_scripts, unsaved_sources};
pub use splice::Splice;

use super::{Action, AnyDocument, Content, DiskFile, Document, Gesture, Saving};
use crate::base::disk::with_unix_line_ends;
use crate::project::naming::{capitalized, title_of};
use cuelight_runtime::base::{Problem, ProjectPath, Result};
use cuelight_runtime::engine::luau::lexer::is_word;
use cuelight_runtime::files::Files;
use std::time::{Duration, Instant};

const TEMPLATE: &str = include_str!("../../../assets/new-script.luau");
/// Typing begins a new undo step after a pause this long.
const TYPING_PAUSE: Duration = Duration::from_secs(1);
/// Typing with no such pause begins a new undo step this often.
const LONGEST_TYPING_STEP: Duration = Duration::from_secs(30);

pub type ScriptDocument = Document<ScriptText>;

#[derive(Default)]
pub struct ScriptText {
    /// Lines end in `\n`, whatever the file's do.
    text: String,
    /// The byte offset at which the latest change ended.
    end_of_change: usize,
    typing: Option<Typing>,
    problems: Vec<Problem>,
    /// The state of the history that was last sent to be checked.
    checked_state: Option<u64>,
}

/// The times of the first and the latest keystroke of the open undo step.
#[derive(Clone, Copy)]
struct Typing {
    began: Instant,
    latest: Instant,
}

impl ScriptText {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the cursor belongs after an undo or a redo, in bytes.
    pub fn end_of_change(&self) -> usize {
        self.end_of_change
    }

    /// The problems that the latest check found.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl Content for ScriptText {
    /// The splices are applied last to first.
    type Change = Vec<Splice>;

    const SAVING: Saving = Saving::OnRequest { noun: "script" };

    fn apply(&mut self, splices: Vec<Splice>) -> Result<Vec<Splice>> {
        let mut inverses = Vec::new();
        for splice in splices.into_iter().rev() {
            let inverse = splice.apply(&mut self.text);
            self.end_of_change = inverse.end();
            inverses.push(inverse);
        }
        Ok(inverses)
    }

    fn merge(earlier: &mut Vec<Splice>, later: Vec<Splice>) {
        earlier.extend(later);
    }

    fn parse(&self, _: &ProjectPath, text: String) -> Result<Vec<Splice>, Problem> {
        Ok(vec![Splice::between(&self.text, &with_unix_line_ends(&text))])
    }

    fn to_text(&self) -> String {
        self.text.clone()
    }

    fn is_known_to_match(&self, text: &str) -> bool {
        with_unix_line_ends(text) == self.text
    }
}

impl ScriptDocument {
    pub fn open(files: &Files, path: ProjectPath) -> Self {
        Self::load(ScriptText::default(), DiskFile::new(files, path, None))
    }

    /// Takes the text as the user's latest keystroke left it.
    pub fn type_text(&mut self, text: &str) -> Result {
        let now = Instant::now();
        let began = match self.typing {
            Some(typing) if now - typing.latest < TYPING_PAUSE && now - typing.began < LONGEST_TYPING_STEP => {
                typing.began
            }
            _ => {
                self.end_gesture();
                now
            }
        };
        self.content.typing = Some(Typing { began, latest: now });
        let splice = Splice::between(&self.text, &with_unix_line_ends(text));
        self.commit(Action::in_gesture("Typing", Gesture::Typing), vec![splice])
    }

    /// Changes the text in an undo step of its own.
    pub fn replace_text(&mut self, label: &str, text: &str) -> Result {
        self.end_gesture();
        self.content.typing = None;
        self.commit(Action::new(label), vec![Splice::between(&self.text, text)])
    }
}

/// The text of a new script, whose class is named after its file.
pub fn template(path: &ProjectPath) -> String {
    let class: String = title_of(path).split(' ').map(capitalized).collect();
    let is_name = class.chars().all(is_word) && class.starts_with(char::is_alphabetic);
    TEMPLATE.replace("NewScript", if is_name { &class } else { "Script" })
}

/// The line on which a script defines a function.
pub fn line_defining(text: &str, function: &str) -> Option<u32> {
    let defines = |line: &str| line.contains("function") && line.split(|it| !is_word(it)).any(|word| word == function);
    Some(text.lines().position(defines)? as u32 + 1)
}
