//! What a run is asked to do.

use super::LogPoint;
use crate::base::{Code, Problem, ProjectPath};
use crate::engine::native::Natives;
use crate::engine::{SaveSlot, Setup};
use crate::files::{Project, decode};
use crate::systems::input::{Event, script_file};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The flags of `cuelight run` and of every exported game.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// Start in this scene instead of the main one
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub scene: Option<String>,
    /// Use no window or GPU, and run frames as fast as possible
    #[cfg_attr(feature = "cli", arg(long))]
    pub headless: bool,
    /// Stop after this many frames
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub frames: Option<u32>,
    /// A fixed frame time [headless: 1/60]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS", value_parser = seconds))]
    #[cfg_attr(feature = "cli", arg(allow_negative_numbers = true))]
    pub dt: Option<f64>,
    /// The random seed [headless: 0]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
    /// Input events to deliver, as JSON Lines
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub input: Option<PathBuf>,
    /// Write every callback, as JSON Lines
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub trace: Option<PathBuf>,
    /// Write a PNG of the last frame
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub screenshot: Option<PathBuf>,
    /// Write load and frame times, as JSON
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub stats: Option<PathBuf>,
    /// Keep the saved game in this file [headless: in memory]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub save: Option<PathBuf>,
    /// Write all that is needed to play this run again
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub record: Option<PathBuf>,
    /// Play a recording again, and fail if the run differs from it
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    #[cfg_attr(feature = "cli", arg(conflicts_with_all = ["scene", "dt", "seed", "input", "save", "record"]))]
    pub replay: Option<PathBuf>,
    /// Print a message whenever a line is about to run, as in 'scripts/gun.luau:40 left={self.ammo}'. May be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE:LINE MESSAGE"))]
    pub log: Vec<LogPoint>,
}

#[cfg(feature = "cli")]
fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&dt: &f64| dt > 0.0 && dt.is_finite())
        .ok_or("give a number of seconds above 0, such as 0.02")
}

impl Options {
    pub fn setup(&self, project: Arc<Project>, natives: Natives) -> Result<Setup, Problem> {
        let mut setup = Setup {
            natives,
            trace: self.trace.is_some() || self.record.is_some(),
            checksums: self.record.is_some(),
            ..Setup::new(project)
        };
        if let Some(scene) = &self.scene {
            let found = setup.project.files.read(scene).and_then(|_| ProjectPath::new(scene));
            setup.scene = found.map_err(|error| Problem::error(Code::InvalidArgument, "--scene", error))?.into();
        }
        setup.seed = self.seed.unwrap_or_else(|| if self.headless { 0 } else { fastrand::u64(..) });
        setup.save = match &self.save {
            Some(file) => SaveSlot::File(file.clone()),
            None if self.headless => SaveSlot::default(),
            None => SaveSlot::of_user(&setup.project.settings),
        };
        Ok(setup)
    }

    pub(super) fn scripted_input(&self) -> Result<BTreeMap<u32, Vec<Event>>, Problem> {
        let Some(path) = &self.input else { return Ok(BTreeMap::new()) };
        let file = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| {
            Problem::error(
                Code::UnreadableFile,
                &file,
                format!("cannot read this: {error}; check the path after --input"),
            )
        })?;
        let Some(text) = decode(&bytes) else {
            return Err(Problem::error(Code::UnreadableFile, &file, "this is not text; save it as UTF-8"));
        };
        script_file::parse(&file, &text)
    }
}
