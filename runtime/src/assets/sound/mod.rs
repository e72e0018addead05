//! Sound files, decoded whole.

mod decode;
mod downmix;
mod tags;
mod wave;

use super::cache::Loader;
use super::{invalid, unusable};
use crate::base::{Error, Problem, Result};
use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use std::sync::Arc;

const REMEDY: &str = "save it again as WAV, FLAC, Ogg Vorbis or MP3";

#[derive(Debug)]
pub struct Sound {
    pub(crate) data: StaticSoundData,
}

fn damaged(what: impl std::fmt::Display) -> Error {
    invalid(format!("it is damaged ({what}); {REMEDY}"))
}

/// The error for a file that may well be healthy.
fn unsupported() -> Error {
    invalid(format!("it is not in an encoding that Cuelight reads; {REMEDY}"))
}

impl Sound {
    pub(super) fn load(loader: &Loader, path: &str) -> Result<Arc<Self>, Problem> {
        let sound = loader.read(path).and_then(Self::decode);
        sound.map(Arc::new).map_err(|error| unusable(path, "this sound is not played", &error))
    }

    fn decode(bytes: Vec<u8>) -> Result<Self> {
        let bytes = tags::strip(&bytes);
        let samples = if wave::is_wave(bytes) { wave::decode(bytes)? } else { decode::decode(bytes)? };
        if samples.frames.is_empty() || samples.rate == 0 {
            return Err(damaged("it has no samples"));
        }
        // One NaN in a file of floats would silence all that it is mixed with.
        let finite = |sample: f32| if sample.is_finite() { sample } else { 0.0 };
        let frames = samples.frames.into_iter().map(|[left, right]| Frame::new(finite(left), finite(right))).collect();
        Ok(Self {
            data: StaticSoundData { sample_rate: samples.rate, frames, settings: Default::default(), slice: None },
        })
    }

    /// The left and the right sample of each frame.
    pub fn frames(&self) -> impl Iterator<Item = [f32; 2]> {
        self.data.frames.iter().map(|frame| [frame.left, frame.right])
    }

    /// The length in seconds.
    pub fn length(&self) -> f64 {
        self.data.frames.len() as f64 / f64::from(self.data.sample_rate)
    }
}
