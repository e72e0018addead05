//! Plays a long sound, decoding it as the device asks for it.
//!
//! kira's own streams each take a thread, which never ends if the device is lost. These are read from memory, so a
//! packet is quick enough to decode on the device's thread.

use super::speakers::decibels;
use crate::assets::{Sound, Stream};
use crate::systems::sound::Voice;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::{Decibels, Frame, Panning, Parameter, Tween, Value};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Settings {
    volume: Decibels,
    pan: Panning,
    pitch: f64,
    is_stopping: bool,
}

impl Settings {
    pub fn of(voice: &Voice) -> Self {
        Self { volume: decibels(voice.gain), pan: Panning(voice.pan), pitch: voice.pitch, is_stopping: false }
    }

    /// Fades the sound out and ends it.
    pub fn stopping(self) -> Self {
        Self { volume: Decibels::SILENCE, is_stopping: true, ..self }
    }
}

pub(super) struct StreamedSound {
    file: Arc<Sound>,
    stream: Stream,
    is_looping: bool,
    /// The frames around the place that is heard, which lies `fraction` past the second. `None` is past the end.
    window: [Option<Frame>; 4],
    fraction: f64,
    changes: CommandReader<Settings>,
    settings: Settings,
    volume: Parameter<Decibels>,
    pan: Parameter<Panning>,
}

impl StreamedSound {
    /// Gives the sound and the way to change it, or `None` if the voice's file has been decoded whole.
    pub fn of(voice: &Voice) -> Option<(Self, CommandWriter<Settings>)> {
        let stream = voice.file.stream_from(voice.time)?;
        let settings = Settings::of(voice);
        let (writer, changes) = command_writer_and_reader();
        let mut sound = Self {
            file: voice.file.clone(),
            stream,
            is_looping: voice.looping,
            window: [Some(Frame::ZERO); 4],
            fraction: 0.0,
            changes,
            settings,
            volume: Parameter::new(Value::Fixed(settings.volume), settings.volume),
            pan: Parameter::new(Value::Fixed(settings.pan), settings.pan),
        };
        for _ in 0..3 {
            sound.advance();
        }
        Some((sound, writer))
    }

    fn advance(&mut self) {
        let mut next = self.stream.next();
        if next.is_none()
            && self.is_looping
            && let Some(stream) = self.file.stream_from(0.0)
        {
            self.stream = stream;
            next = self.stream.next();
        }
        self.window.rotate_left(1);
        self.window[3] = next.map(|[left, right]| Frame::new(left, right));
    }
}

impl kira::sound::Sound for StreamedSound {
    fn on_start_processing(&mut self) {
        if let Some(settings) = self.changes.read() {
            self.settings = settings;
            self.volume.set(Value::Fixed(settings.volume), Tween::default());
            self.pan.set(Value::Fixed(settings.pan), Tween::default());
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let count = out.len() as f64;
        self.volume.update(dt * count, info);
        self.pan.update(dt * count, info);
        for (index, frame) in out.iter_mut().enumerate() {
            let share = (index + 1) as f64 / count;
            let [a, b, c, d] = self.window.map(|it| it.unwrap_or(Frame::ZERO));
            let heard = kira::interpolate_frame(a, b, c, d, self.fraction as f32);
            let amplitude = self.volume.interpolated_value(share).as_amplitude();
            *frame = (heard * amplitude).panned(self.pan.interpolated_value(share));
            self.fraction += f64::from(self.file.rate()) * self.settings.pitch.max(0.0) * dt;
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.advance();
            }
        }
    }

    fn finished(&self) -> bool {
        self.window[0].is_none() || self.settings.is_stopping && self.volume.value() <= Decibels::SILENCE
    }
}

impl kira::sound::SoundData for StreamedSound {
    type Error = ();
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), ()> {
        Ok((Box::new(self), ()))
    }
}
