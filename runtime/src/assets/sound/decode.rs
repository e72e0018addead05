//! Decodes any format that Symphonia knows, to stereo.

use super::{REMEDY, damaged, downmix, unsupported};
use crate::base::{Error, Result, refuse};
use std::io::{Cursor, ErrorKind};
use std::sync::Arc;
use symphonia::core::audio::Channels;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;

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

/// The packets of a file's audio track.
pub(super) struct Reader {
    format: Box<dyn FormatReader>,
    track: Track,
    has_several_parts: bool,
}

impl Reader {
    pub fn open(bytes: &Arc<[u8]>) -> Result<Self> {
        let cursor = Cursor::new(bytes.clone());
        // If it can seek in an MP3 that does not give its length, Symphonia guesses one and cuts the sound off there.
        let source: Box<dyn MediaSource> =
            if bytes.starts_with(b"OggS") { Box::new(cursor) } else { Box::new(ReadOnlySource::new(cursor)) };
        let stream = MediaSourceStream::new(source, Default::default());
        let probe = symphonia::default::get_probe();
        let format =
            probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(explain)?;
        Ok(Self { track: open_track(&*format)?, format, has_several_parts: false })
    }

    pub fn rate(&self) -> u32 {
        self.track.rate
    }

    pub fn channels(&self) -> Option<usize> {
        self.track.decoder.codec_params().channels.as_ref().map(Channels::count)
    }

    /// Whether it has got past the end of one of several Ogg files that are joined end to end.
    pub fn has_several_parts(&self) -> bool {
        self.has_several_parts
    }

    pub fn next_packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                Ok(packet) => return Ok(packet),
                Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof && self.track.is_open_ended => {
                    return Ok(None);
                }
                Err(Fault::ResetRequired) => {
                    let rate = self.track.rate;
                    self.track = open_track(&*self.format)?;
                    self.has_several_parts = true;
                    if self.track.rate != rate {
                        refuse!(InvalidAsset: "its parts differ in sample rate; {REMEDY}");
                    }
                }
                Err(fault) => return Err(explain(fault)),
            }
        }
    }

    /// How many frames a packet decodes to.
    pub fn frames_in(&self, packet: &Packet) -> usize {
        if self.track.decoder.codec_params().codec != CODEC_ID_MP3 {
            return packet.dur.get() as usize;
        }
        // Symphonia counts an MP3's padding in `dur`, though its decoder cuts that off.
        let whole: u64 = if self.rate() >= 32_000 { 1152 } else { 576 };
        whole.saturating_sub(packet.trim_start.get()).saturating_sub(packet.trim_end.get()) as usize
    }

    /// Puts the samples of each channel in `planes`.
    pub fn decode(&mut self, packet: &Packet, planes: &mut Vec<Vec<f32>>) -> Result<Channels> {
        let buffer = self.track.decoder.decode(packet).map_err(explain)?;
        buffer.copy_to_vecs_planar(planes);
        Ok(buffer.spec().channels().clone())
    }
}

pub(super) fn check_length(frames: usize) -> Result {
    if frames > MAX_FRAMES {
        refuse!(LimitExceeded: "it has more than {MAX_FRAMES} samples a channel; split it into shorter sounds");
    }
    Ok(())
}

pub(super) fn decode(bytes: &Arc<[u8]>) -> Result<Samples> {
    let mut reader = Reader::open(bytes)?;
    let mut samples = Samples { rate: reader.rate(), frames: Vec::new() };
    let mut planes = Vec::new();
    while let Some(packet) = reader.next_packet()? {
        let channels = reader.decode(&packet, &mut planes)?;
        downmix::append(&mut samples.frames, &planes, &channels);
        check_length(samples.frames.len())?;
    }
    if planes.len() > 2 {
        downmix::prevent_clipping(&mut samples.frames);
    }
    Ok(samples)
}
