//! Sound files. A short one is decoded whole, and a long one as it plays.

mod decode;
mod downmix;
mod stream;
mod tags;
mod wave;

pub use stream::Stream;

use super::cache::Loader;
use super::{invalid, unusable};
use crate::base::{Error, Problem, Result};
use kira::Frame;
use std::sync::Arc;

const REMEDY: &str = "save it again as WAV, FLAC, Ogg Vorbis or MP3";

/// A longer sound is streamed. Decoded, each second takes a third of a megabyte.
const MAX_DECODED_SECONDS: usize = 20;

#[derive(Debug)]
pub struct Sound {
    rate: u32,
    frame_count: usize,
    storage: Storage,
}

#[derive(Debug)]
enum Storage {
    Decoded(Arc<[Frame]>),
    Encoded(Arc<[u8]>),
}

/// One NaN in a file of floats would silence all that it is mixed with.
fn finite(sample: f32) -> f32 {
    if sample.is_finite() { sample } else { 0.0 }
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

    fn decode(file: Vec<u8>) -> Result<Self> {
        let bytes = tags::strip(&file);
        let (bytes, stated) = if wave::is_wave(bytes) { wave::tidy(bytes)? } else { (bytes.to_vec(), None) };
        drop(file);
        let bytes = Arc::from(bytes);
        let true_length = |frames: usize| stated.map_or(frames, |stated| stated.of(frames));
        if let Some((rate, frames)) = stream::measure(&bytes)
            && rate > 0
            && frames / MAX_DECODED_SECONDS > rate as usize
        {
            decode::check_length(frames)?;
            return Ok(Self { rate, frame_count: true_length(frames), storage: Storage::Encoded(bytes) });
        }
        let samples = decode::decode(&bytes)?;
        let frame_count = true_length(samples.frames.len());
        if frame_count == 0 || samples.rate == 0 {
            return Err(damaged("it has no samples"));
        }
        let frames = samples.frames[..frame_count].iter().map(|&[left, right]| Frame::new(finite(left), finite(right)));
        Ok(Self { rate: samples.rate, frame_count, storage: Storage::Decoded(frames.collect()) })
    }

    /// All its frames, unless it is streamed.
    pub(crate) fn decoded(&self) -> Option<&Arc<[Frame]>> {
        if let Storage::Decoded(frames) = &self.storage { Some(frames) } else { None }
    }

    /// Its frames from a time in seconds on, if it is streamed.
    pub fn stream_from(&self, time: f64) -> Option<Stream> {
        let Storage::Encoded(bytes) = &self.storage else { return None };
        Some(Stream::new(bytes, (time * f64::from(self.rate)).round() as usize, self.frame_count))
    }

    /// The left and the right sample of each frame.
    pub fn frames(&self) -> impl Iterator<Item = [f32; 2]> {
        let decoded = self.decoded().into_iter().flat_map(|frames| frames.iter());
        decoded.map(|frame| [frame.left, frame.right]).chain(self.stream_from(0.0).into_iter().flatten())
    }

    pub fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// Frames in a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The length in seconds.
    pub fn length(&self) -> f64 {
        self.frame_count as f64 / f64::from(self.rate)
    }
}
