use crate::base::{Code, Problem, ProjectPath};
use crate::engine::native::Natives;
use crate::engine::{SaveSlot, Setup};
use crate::files::{Project, decode};
use crate::systems::input::{Event, script_file};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The flags of `cuelight run` and of every exported game.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Options {
    /// Start in this scene instead of the main one
    #[arg(long, value_name = "PATH")]
    pub scene: Option<String>,
    /// Use no window or GPU, and run frames as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u32>,
    /// A fixed frame time [headless: 1/60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub dt: Option<f64>,
    /// The random seed [headless: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Input events to deliver, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write every callback, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write a PNG of the last frame
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Write load and frame times, as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Keep the saved game in this file [headless: in memory]
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Write all that is needed to play this run again
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a recording again, and fail if the run differs from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "dt", "seed", "input", "save", "record"])]
    pub replay: Option<PathBuf>,
}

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
        script_file::parse(
            &file,
            &decode(&bytes)
                .ok_or_else(|| Problem::error(Code::UnreadableFile, &file, "this is not text; save it as UTF-8"))?,
        )
    }
}
