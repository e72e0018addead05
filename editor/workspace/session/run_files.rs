//! Writing a run to a file in the background.

use crate::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use crate::play::Run;
use crate::play::debugger::Profile;
use crate::play::log::Log;
use crate::play::log::export::{write_chrome_trace, write_trace};
use crate::project::{Catalog, root_of};
use crate::workspace::Notices;
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::files::{Files, write_atomically_with};
use cuelight_runtime::player::{OutputKind, protected_file};
use cuelight_runtime::replay::Recording;
use std::io;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunFormat {
    Recording,
    Trace,
    ChromeTrace,
}

/// A copy of what a format needs from the run, which goes on meanwhile.
enum RunData {
    Recording(Box<Recording>),
    Trace(Box<Log>),
    ChromeTrace(Box<Log>, Profile),
}

struct WriteRun {
    path: PathBuf,
    data: RunData,
    project_root: PathBuf,
    /// Whether there was a file when the designer chose the path, so that the dialog said it would be replaced.
    may_replace: bool,
}

impl WriteRun {
    /// A slip in the path must not cost a file of the project, a recording, or the output of another write.
    fn check_target(&self) -> io::Result<()> {
        if self.path.exists() && !self.may_replace {
            return Err(io::Error::other("another file has been written there meanwhile"));
        }
        let kind = if matches!(self.data, RunData::Recording(_)) { OutputKind::Recording } else { OutputKind::Report };
        match protected_file(&self.path, Some(&self.project_root), kind) {
            Some(victim) => Err(io::Error::other(format!("that would write over {victim}"))),
            None => Ok(()),
        }
    }
}

impl Task for WriteRun {
    type Output = Result<PathBuf, Problem>;
    const VISIBILITY: Visibility = Visibility::Requested;
    const WRITES_FILES: bool = true;

    fn label(&self) -> String {
        "Writing".into()
    }

    fn run(self, progress: &Progress) -> Self::Output {
        let written = write_atomically_with(&self.path, |out| {
            match &self.data {
                RunData::Recording(recording) => out.write_all(&recording.to_bytes()?),
                RunData::Trace(log) => write_trace(log, out, progress),
                RunData::ChromeTrace(log, profile) => write_chrome_trace(log, profile, out, progress),
            }?;
            // A long trace takes a while, so the file is looked at just before it is replaced.
            self.check_target()
        });
        match written {
            Ok(()) => Ok(self.path),
            Err(error) => {
                let message = format!("cannot write this file: {error}; choose another place");
                Err(Problem::error(Code::UnwritableFile, self.path.display(), message))
            }
        }
    }
}

pub(in crate::workspace) fn start(
    run: &Run,
    format: RunFormat,
    path: PathBuf,
    files: &Files,
    catalog: &Catalog,
    tasks: &Tasks,
) {
    let data = match format {
        RunFormat::Recording => RunData::Recording(self_contained_recording(run, files, catalog).into()),
        RunFormat::Trace => RunData::Trace(run.log().clone().into()),
        RunFormat::ChromeTrace => RunData::ChromeTrace(run.log().clone().into(), run.profile().clone()),
    };
    tasks.start(WriteRun { may_replace: path.exists(), path, data, project_root: root_of(files).to_owned() });
}

/// The run may have used unsaved prefabs, or files that have changed since, so their text goes into the recording.
fn self_contained_recording(run: &Run, files: &Files, catalog: &Catalog) -> Recording {
    let paths = catalog.scenes.iter().chain(catalog.scripts.keys()).cloned();
    let used = run.tape().project().files.read_reloadable(paths);
    let mut recording = run.tape().whole_recording().clone();
    recording.keep_originals(used.into_iter().filter(|(path, text)| files.read_text(path).ok().as_ref() != Some(text)));
    recording
}

pub(in crate::workspace) fn take_results(tasks: &Tasks, notices: &mut Notices) {
    while let Some(ended) = tasks.take_ended::<WriteRun>() {
        match ended {
            Ended::Done(Ok(path)) => notices.tell(format!("Wrote {}", path.display())),
            Ended::Done(Err(problem)) => notices.report(&problem),
            Ended::Cancelled | Ended::Failed(_) => {}
        }
    }
}
