//! What the editor has to tell the designer: the status bar's line, the Console, and strings to check after a move.

use crate::documents::SaveError;
use crate::play::console::Console;
use cuelight_runtime::base::{Problem, ProjectPath};
use std::fmt::Display;

/// A line for the status bar.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// The file at fault. A change to it may be the remedy, so that takes the notice away.
    cause: Option<ProjectPath>,
}

#[derive(Default)]
pub struct Notices {
    status: Option<Notice>,
    console: Console,
    suspect_paths: Vec<Problem>,
}

impl Notices {
    pub fn status(&self) -> Option<&Notice> {
        self.status.as_ref()
    }

    pub fn clear_status(&mut self) {
        self.status = None;
    }

    pub fn console(&self) -> &Console {
        &self.console
    }

    pub fn console_mut(&mut self) -> &mut Console {
        &mut self.console
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.status = Some(Notice { text: text.into(), is_error: false, cause: None });
    }

    /// Says in the status bar why something was not done.
    pub fn refuse(&mut self, text: impl Display) {
        self.status = Some(Notice { text: text.to_string(), is_error: true, cause: None });
    }

    /// [`Self::refuse`], until the file at fault changes.
    pub(super) fn refuse_because_of(&mut self, file: &str, text: impl Display) {
        self.status = Some(Notice { text: text.to_string(), is_error: true, cause: ProjectPath::new(file).ok() });
    }

    /// Shows a problem in the status bar and in the Console.
    pub fn report(&mut self, problem: &Problem) {
        self.console.report(problem);
        self.refuse_because_of(&problem.file, format_args!("{}: {}", problem.place(), problem.message));
    }

    pub(super) fn report_all(&mut self, problems: &[Problem]) {
        for problem in problems {
            self.report(problem);
        }
    }

    pub(super) fn report_failed_save(&mut self, error: &SaveError) {
        self.report(error.problem());
        if let SaveError::WriteFailed(_) = error
            && let Some(notice) = &mut self.status
        {
            notice.cause = None;
        }
    }

    /// Takes away an error whose file another program has changed.
    pub(super) fn notice_changes(&mut self, changed: &[ProjectPath]) {
        let cause = self.status.as_ref().and_then(|notice| notice.cause.as_ref());
        if cause.is_some_and(|cause| changed.iter().any(|path| cause.is_within(path))) {
            self.status = None;
        }
    }

    /// Strings in scripts that the last move may have broken. Each problem's message is the string.
    pub fn suspect_paths(&self) -> &[Problem] {
        &self.suspect_paths
    }

    pub(super) fn set_suspect_paths(&mut self, strings: Vec<Problem>) {
        self.suspect_paths = strings;
    }

    /// Moves the suspect strings to the Console, once the designer has seen them.
    pub fn acknowledge_suspect_paths(&mut self) {
        for problem in std::mem::take(&mut self.suspect_paths) {
            let message = format!("{} may name a file that has moved; check it", problem.message);
            self.console.report(&Problem { message, ..problem });
        }
    }
}

/// Such as "1 file" or "3 files".
pub(super) fn count_files(count: usize) -> String {
    format!("{count} file{}", if count == 1 { "" } else { "s" })
}
