//! What the Inspector says about a file. It is read in the background, since a model or a sound may be large.

use crate::base::tasks::{Progress, Task};
use crate::ui::kit::format::{byte_size, count, grouped};
use crate::ui::shared::preview::{Prepared, prepare};
use cuelight_runtime::assets::{Assets, ModelFile, Sound};
use cuelight_runtime::base::{Problem, ProjectPath};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::AssetKind;
use std::sync::Arc;

const PICTURE_PIXELS: u32 = 1024;
const WAVEFORM_BARS: usize = 160;

#[derive(Default)]
pub(super) struct Details {
    /// Labels and their values.
    pub facts: Vec<(&'static str, String)>,
    pub problems: Vec<Problem>,
    pub sound: Option<Waveform>,
}

pub(super) struct Waveform {
    pub file: Arc<Sound>,
    /// The loudest sample in each of equal stretches of the sound.
    pub peaks: Vec<f32>,
}

pub(super) struct ReadDetails {
    pub assets: Assets,
    pub path: ProjectPath,
}

impl Task for ReadDetails {
    type Output = (Details, Option<Prepared>);

    fn label(&self) -> String {
        format!("Reading {}", self.path)
    }

    fn run(self, _: &Progress) -> Self::Output {
        let Self { assets, path } = self;
        let prepared = prepare(&assets, &path, PICTURE_PIXELS);
        let kind = AssetKind::of(&path);
        let mut details = Details::default();
        if let Some(Prepared::Scene(list)) = &prepared
            && let Some([min, max]) = list.bounds
            && kind != Some(AssetKind::Material)
        {
            details.facts.push(("Dimensions", metres(max - min)));
        }
        match kind {
            Some(AssetKind::Model) => details.facts.extend(model_facts(&assets.model(&path))),
            Some(AssetKind::Picture) if let Ok(image) = assets.image(&path) => {
                details.facts.push(("Dimensions", format!("{} × {} pixels", image.size().x, image.size().y)));
            }
            Some(AssetKind::Sound) if let Ok(file) = assets.sound(&path) => {
                details.facts.push(("Length", format!("{:.2} s", file.length())));
                details.sound = Some(Waveform { peaks: peaks_of(&file), file });
            }
            _ => {}
        }
        details.facts.extend(assets.files().size(&path).map(|bytes| ("File size", byte_size(bytes))));
        details.problems = kind.map(|kind| assets.problems(kind, &path)).unwrap_or_default();
        (details, prepared)
    }
}

fn metres(size: Vec3) -> String {
    format!("{} m", size.to_array().map(|length| ((length * 100.0).round() / 100.0).to_string()).join(" × "))
}

fn model_facts(model: &ModelFile) -> Vec<(&'static str, String)> {
    let pieces = model.nodes.iter().flat_map(|node| node.pieces.iter());
    let triangles: usize = pieces.map(|piece| piece.shape.triangles.len()).sum();
    let mut facts = vec![("Triangles", grouped(triangles as u64)), ("Nodes", grouped(model.nodes.len() as u64))];
    if !model.clips.is_empty() {
        let names: Vec<&str> = model.clips.iter().map(|clip| &*clip.name).collect();
        facts.push(("Animation", format!("{}: {}", count(names.len() as u64, "clip"), names.join(", "))));
    }
    facts
}

fn peaks_of(sound: &Sound) -> Vec<f32> {
    let frames = sound.frame_count();
    let mut peaks = vec![0f32; WAVEFORM_BARS.min(frames)];
    let bars = peaks.len();
    for (index, [left, right]) in sound.frames().enumerate() {
        let peak = &mut peaks[index * bars / frames];
        *peak = peak.max(left.abs()).max(right.abs());
    }
    peaks
}
