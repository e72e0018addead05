//! Saves a game's kept recording on the desktop, and says what to tell the tester.

use super::KeptRecording;
use super::log::print_error;
use super::session::unwritable;
use crate::base::Problem;
use crate::engine::{Engine, Setup};
use crate::files::write_atomically;
use crate::replay::{EXTENSION, RecordedFrame};
use std::path::PathBuf;

pub(super) struct BugReports {
    recording: KeptRecording,
    key: String,
    folder: PathBuf,
    /// What the window has yet to show.
    message: Option<String>,
}

impl BugReports {
    /// `None` unless the project keeps a recording.
    pub fn start(setup: &mut Setup) -> Option<Self> {
        let recording = KeptRecording::start(setup)?;
        let settings = &setup.project.settings;
        let folder = dirs::download_dir().or_else(|| settings.data_folder()).unwrap_or_default();
        Some(Self { recording, key: settings.recording.key.clone(), folder, message: None })
    }

    pub fn add(&mut self, frame: &RecordedFrame, game: &Engine) {
        if self.recording.add(frame, game) {
            self.save();
        }
    }

    /// Offers to save the recording, if the problem is an error.
    pub fn note(&mut self, problem: &Problem) {
        if problem.is_error() && self.message.is_none() {
            let (place, key) = (problem.place(), &self.key);
            self.message = Some(format!("Something went wrong in {place}. Press {key} to save a recording of it."));
        }
    }

    pub fn take_message(&mut self) -> Option<String> {
        self.message.take()
    }

    fn save(&mut self) {
        let wanted = self.folder.join(self.recording.file_name());
        let mut path = wanted.clone();
        for number in 2.. {
            if !path.exists() {
                break;
            }
            path = wanted.with_extension(format!("{number}.{EXTENSION}"));
        }
        let message = match self.recording.to_bytes().and_then(|bytes| write_atomically(&path, &bytes)) {
            Ok(()) => format!("The recording is saved as {}", path.display()),
            Err(error) => unwritable(&path, error).to_string(),
        };
        print_error(&message);
        self.message = Some(message);
    }
}

impl Drop for BugReports {
    /// After a crash the tester can no longer ask for it.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.save();
        }
    }
}
