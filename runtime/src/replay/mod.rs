//! All that reached a run from outside, so that it can be played again.

mod drift;
mod file;
mod fingerprint;
mod replayer;

pub use file::{EXTENSION, Writer};
pub use fingerprint::fingerprint_of_read;
pub use replayer::{Position, Replayer, Visit};

use crate::base::{Problem, Source};
use crate::engine::{Edit, FrameInput, SaveSlot, Setup, TestSetup};
use crate::files::Project;
use crate::scene::{read_scene, write_scene};
use crate::schema::Fields;
use crate::trace::Checksum;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Raise this when a correction, such as one to physics, gives a run other results. Older recordings then say why they
/// drift.
const SIMULATION: u32 = 4;

/// A file that a run has read, and its fingerprint, or `None` if it could not be read.
pub type FileRead = (String, Option<u32>);

/// What a run began with, besides the project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The version and the platform that made the recording.
    pub build: String,
    /// The revision of the simulation that made the recording.
    pub simulation: u32,
    pub scene: String,
    /// The scene's text, if it had unsaved edits.
    pub unsaved: Option<String>,
    pub seed: u64,
    pub save: Fields,
    /// The gameplay test that played the run, if one did.
    pub test: Option<TestSetup>,
    /// A checksum of each scene, script and file of settings, to name the one that has changed.
    pub fingerprints: BTreeMap<String, u32>,
}

/// What reached the game in one frame. Frame 0, the loading, has no input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordedFrame {
    pub input: FrameInput,
    /// The designer's edits, each with the position at which the game was held for it, or `None` if it came
    /// after the frame.
    pub edits: Vec<(Option<Position>, Edit)>,
    /// What the files that this frame reloads held before, since the project no longer has that text.
    pub originals: Vec<(String, String)>,
    /// The files that the run read for the first time.
    pub files_read: Vec<FileRead>,
    /// Whether the watchdog stopped a script.
    pub had_stop: bool,
    /// `None` while the frame is unfinished.
    pub checksum: Option<Checksum>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    pub start: Start,
    pub frames: Vec<RecordedFrame>,
}

fn this_build() -> String {
    let system = if cfg!(target_family = "wasm") { "web" } else { std::env::consts::OS };
    format!("{} on {system} {}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH)
}

impl Start {
    pub fn of(setup: &Setup) -> Self {
        Self {
            build: this_build(),
            simulation: SIMULATION,
            scene: setup.scene.clone(),
            unsaved: setup.unsaved.as_deref().map(write_scene),
            seed: setup.seed,
            save: setup.save.read().unwrap_or_default(),
            test: setup.test.clone(),
            fingerprints: fingerprint::fingerprints_at_start(&setup.project.files),
        }
    }

    /// The setup that begins the same run in the project's current files. The saved game stays in memory.
    pub fn setup(&self, project: Arc<Project>) -> Setup {
        Setup {
            scene: self.scene.clone(),
            seed: self.seed,
            save: SaveSlot::Memory(self.save.clone()),
            test: self.test.clone(),
            trace: true,
            checksums: true,
            ..Setup::new(project)
        }
    }
}

impl Recording {
    /// The setup that the recorded run had: with the unsaved scene, and the first text of each file that was reloaded.
    pub fn setup(&self, project: &Project) -> Result<Setup, Problem> {
        let project = project.remembering();
        let originals = self.frames.iter().rev().flat_map(|frame| &frame.originals);
        for (path, text) in originals {
            project.files.remember(path, text);
        }
        let unsaved = self.start.unsaved.as_ref().map(|text| read_scene(Source::new(&self.start.scene, text)));
        Ok(Setup { unsaved: unsaved.transpose()?.map(Arc::new), ..self.start.setup(Arc::new(project)) })
    }

    /// Makes the recording begin with these texts of files, except where it already has an earlier text.
    pub fn keep_originals(&mut self, texts: impl IntoIterator<Item = (String, String)>) {
        for (path, text) in texts {
            let is_new = self.frames.iter().flat_map(|frame| &frame.originals).all(|it| it.0 != path);
            if is_new && let Some(first) = self.frames.first_mut() {
                first.originals.push((path, text));
            }
        }
    }

    /// What a file holds for the game at the end of the recording.
    pub fn last_text(&self, project: &Project, path: &str) -> Option<String> {
        let reloaded = self.frames.iter().flat_map(|frame| &frame.input.reloaded).rev();
        let mut texts = reloaded.chain(self.frames.iter().flat_map(|frame| &frame.originals));
        texts.find(|it| it.0 == path).map(|it| it.1.clone()).or_else(|| project.files.read_text(path).ok())
    }
}
