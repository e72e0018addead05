//! Decodes any format that Symphonia knows, to stereo.

use super::{REMEDY, damaged, downmix, unsupported};
use crate::base::{Error, Result, refuse};
use std::io::{Cursor, ErrorKind};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

/// An hour and a half at 48 kHz. Silence compresses so well that the file's size is no limit.
const MAX_FRAMES: usize = 1 << 28;

pub(super) struct Samples {
    /// Frames in a second.
    pub rate: u32,
    /// Left and right.
    pub frames: Vec<[f32; 2]>,
}

struct Track {
    id: u32,
    rate: u32,
    /// Whether the header holds a placeholder for the length, as one that was written to a pipe may.
    is_open_ended: bool,
    decoder: Box<dyn AudioDecoder>,
}

fn explain(fault: Fault) -> Error {
    if matches!(fault, Fault::Unsupported(_)) { unsupported() } else { damaged(fault) }
}

fn open_track(reader: &dyn FormatReader) -> Result<Track> {
    let track = reader.default_track(TrackType::Audio).ok_or_else(unsupported)?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else { return Err(unsupported()) };
    let decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(explain)?;
    let is_open_ended = track.num_frames.is_some_and(|frames| frames > MAX_FRAMES as u64);
    Ok(Track { id: track.id, rate: parameters.sample_rate.unwrap_or(0), is_open_ended, decoder })
}

pub(super) fn decode(bytes: &[u8]) -> Result<Samples> {
    // If it can seek in an MP3 that does not give its length, Symphonia guesses one and cuts the sound off there.
    let source: Box<dyn MediaSource> =
        if bytes.starts_with(b"OggS") { Box::new(Cursor::new(bytes)) } else { Box::new(ReadOnlySource::new(bytes)) };
    let stream = MediaSourceStream::new(source, Default::default());
    let probe = symphonia::default::get_probe();
    let mut reader =
        probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(explain)?;
    let mut track = open_track(&*reader)?;
    let mut samples = Samples { rate: track.rate, frames: Vec::new() };
    let mut planes: Vec<Vec<f32>> = Vec::new();
    loop {
        match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => {
                let buffer = track.decoder.decode(&packet).map_err(explain)?;
                buffer.copy_to_vecs_planar(&mut planes);
                downmix::append(&mut samples.frames, &planes, buffer.spec().channels());
            }
            Ok(Some(_)) => {}
            Ok(None) => break,
            Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof && track.is_open_ended => break,
            // Ogg files can be joined end to end.
            Err(Fault::ResetRequired) => track = open_track(&*reader)?,
            Err(fault) => return Err(explain(fault)),
        }
        if track.rate != samples.rate {
            refuse!(InvalidAsset: "its parts differ in sample rate; {REMEDY}");
        }
        if samples.frames.len() > MAX_FRAMES {
            refuse!(LimitExceeded: "it has more than {MAX_FRAMES} samples a channel; split it into shorter sounds");
        }
    }
    if planes.len() > 2 {
        downmix::prevent_clipping(&mut samples.frames);
    }
    Ok(samples)
}
