//! Sound. The game only says, after each frame, what can be heard and how far along it is; a [`Mixer`] makes a device
//! follow that. So no device can change a run, and a game that is resumed anywhere sounds right.

mod mixer;

pub use mixer::{Mixer, Speakers};

use crate::problem::{Problem, Result};
use kira::sound::static_sound::StaticSoundData;
use std::sync::Arc;

pub const EXTENSIONS: &str = "wav|ogg|mp3";
pub const MASTER_BUS: &str = "Master";

#[derive(Debug)]
pub struct SoundFile {
    data: StaticSoundData,
}

impl SoundFile {
    pub(crate) fn decode(path: &str, bytes: Result<Vec<u8>>) -> Result<Arc<Self>, Problem> {
        let damaged = |error: &dyn std::fmt::Display| {
            format!("it is damaged ({error}); save it again as WAV, Ogg Vorbis or MP3, in mono or stereo").into()
        };
        let data = bytes.and_then(|bytes| {
            bytes
                .starts_with(b"RIFF")
                .then(|| check_wave(&bytes))
                .flatten()
                .map_or(Ok(()), |fault| Err(damaged(&fault)))?;
            StaticSoundData::from_cursor(std::io::Cursor::new(bytes)).map_err(|error| damaged(&error))
        });
        let data = data.and_then(|it| {
            if it.frames.is_empty() || it.sample_rate == 0 { Err(damaged(&"it has no samples")) } else { Ok(it) }
        });
        data.map(|data| Arc::new(Self { data }))
            .map_err(|error| Problem::error(path, format!("this sound is not played: {error}")))
    }

    /// In seconds.
    pub fn length(&self) -> f64 {
        self.data.frames.len() as f64 / f64::from(self.data.sample_rate)
    }
}

/// The decoder panics at a sample rate of zero.
fn check_wave(bytes: &[u8]) -> Option<&'static str> {
    let format = bytes.windows(4).position(|it| it == b"fmt ")?;
    (bytes.get(format + 12..format + 16)? == [0; 4]).then_some("its sample rate is 0")
}

/// One sound that can be heard.
#[derive(Clone, Debug)]
pub struct Voice {
    /// A sound that jumps to another time gets a new one.
    pub id: u64,
    pub file: Arc<SoundFile>,
    /// Seconds into the file.
    pub time: f64,
    pub looping: bool,
    pub pitch: f64,
    /// With its bus and its distance counted in.
    pub gain: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
}
