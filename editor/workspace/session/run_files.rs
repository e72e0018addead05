//! Writing a run to a file in the background.

use crate::base::tasks::{Progress, Task, Tasks, Visibility};
use crate::play::Run;
use crate::play::debugger::Profile;
use crate::play::log::Log;
use crate::play::log::export::{write_chrome_trace, write_trace};
use crate::project::Catalog;
use crate::workspace::Notices;
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::files::{Files, write_atomically_with};
use cuelight_runtime::replay::Recording;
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
}

impl Task for WriteRun {
    type Output = Result<PathBuf, Problem>;
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        "Writing".into()
    }

    fn run(self, progress: &Progress) -> Self::Output {
        let written = write_atomically_with(&self.path, |out| match &self.data {
            RunData::Recording(recording) => out.write_all(&recording.to_bytes()?),
            RunData::Trace(log) => write_trace(log, out, progress),
            RunData::ChromeTrace(log, profile) => write_chrome_trace(log, profile, out, progress),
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
    tasks.start(WriteRun { path, data });
}

/// The run may have used unsaved prefabs, or files that have changed since, so their text goes into the recording.
fn self_contained_recording(run: &Run, files: &Files, catalog: &Catalog) -> Recording {
    let paths = catalog.scenes.iter().chain(catalog.scripts.keys()).cloned();
    let used = run.tape().project().files.read_reloadable(paths);
    let mut recording = run.tape().whole_recording().clone();
    recording.keep_originals(used.into_iter().filter(|(path, text)| files.read_text(path).ok().as_ref() != Some(text)));
    recording
}

pub(in crate::workspace) fn take_result(tasks: &Tasks, notices: &mut Notices) {
    match tasks.take_output::<WriteRun>() {
        Some(Ok(path)) => notices.tell(format!("Wrote {}", path.display())),
        Some(Err(problem)) => notices.report(&problem),
        None => {}
    }
}
