//! Sound files, decoded whole.

use super::cache::Loader;
use super::{invalid, unusable};
use crate::base::{Error, Problem, Result};
use kira::sound::static_sound::StaticSoundData;
use std::sync::Arc;

#[derive(Debug)]
pub struct Sound {
    pub(crate) data: StaticSoundData,
}

fn damaged(what: impl std::fmt::Display) -> Error {
    invalid(format!("it is damaged ({what}); save it again as WAV, Ogg Vorbis or MP3, in mono or stereo"))
}

impl Sound {
    pub(super) fn load(loader: &Loader, path: &str) -> Result<Arc<Self>, Problem> {
        let sound = loader.read(path).and_then(Self::decode);
        sound.map(Arc::new).map_err(|error| unusable(path, "this sound is not played", &error))
    }

    fn decode(bytes: Vec<u8>) -> Result<Self> {
        // The decoder would panic at this.
        if bytes.starts_with(b"RIFF") && wave_sample_rate(&bytes) == Some(0) {
            return Err(damaged("its sample rate is 0"));
        }
        let data = StaticSoundData::from_cursor(std::io::Cursor::new(bytes)).map_err(damaged)?;
        if data.frames.is_empty() || data.sample_rate == 0 {
            return Err(damaged("it has no samples"));
        }
        Ok(Self { data })
    }

    /// The length in seconds.
    pub fn length(&self) -> f64 {
        self.data.frames.len() as f64 / f64::from(self.data.sample_rate)
    }
}

fn wave_sample_rate(bytes: &[u8]) -> Option<u32> {
    let format = bytes.windows(4).position(|it| it == b"fmt ")?;
    Some(u32::from_le_bytes(*bytes.get(format + 12..)?.first_chunk()?))
}
