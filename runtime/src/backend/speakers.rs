//! Makes a sound device play the game's voices.

use super::streamed::{Settings, StreamedSound};
use crate::base::{Code, Problem};
use crate::systems::sound::Voice;
use kira::backend::{Backend, DefaultBackend};
use kira::clock::{ClockHandle, ClockSpeed, ClockTime};
use kira::command::CommandWriter;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use rustc_hash::FxHashMap;
use web_time::{Duration, Instant};

/// The game's clock and the device's never quite agree, so a sound this near its end is left to finish.
const TAIL_SECONDS: f64 = 0.15;
/// Of more sounds than this, only the loudest are mixed.
const MAX_VOICES: usize = 128;
/// A device that takes no sound for this long is gone. It is also the time between tries to open one.
const DEVICE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Mixer<B: Backend> {
    pub manager: AudioManager<B>,
    playing: FxHashMap<u64, (Voice, Handle)>,
}

enum Handle {
    Decoded(Box<StaticSoundHandle>),
    Streamed(CommandWriter<Settings>),
}

// kira's default tween is short, but long enough to avoid a click.
impl Handle {
    fn adjust(&mut self, voice: &Voice) {
        match self {
            Self::Decoded(handle) => {
                handle.set_volume(decibels(voice.gain), Tween::default());
                handle.set_panning(voice.pan, Tween::default());
                handle.set_playback_rate(voice.pitch, Tween::default());
            }
            Self::Streamed(changes) => changes.write(Settings::of(voice)),
        }
    }

    fn stop(&mut self, voice: &Voice) {
        match self {
            Self::Decoded(handle) => handle.stop(Tween::default()),
            Self::Streamed(changes) => changes.write(Settings::of(voice).stopping()),
        }
    }
}

pub(super) fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

/// The voices that are mixed. Of two that are equally loud, the newer wins.
fn most_audible(voices: &[Voice]) -> Vec<&Voice> {
    let mut chosen: Vec<&Voice> = voices.iter().collect();
    if chosen.len() > MAX_VOICES {
        chosen.select_nth_unstable_by(MAX_VOICES, |a, b| b.gain.total_cmp(&a.gain).then(b.id.cmp(&a.id)));
        chosen.truncate(MAX_VOICES);
    }
    chosen
}

impl<B: Backend> Mixer<B> {
    pub fn new(manager: AudioManager<B>) -> Self {
        Self { manager, playing: FxHashMap::default() }
    }

    /// Starts, adjusts and stops sounds until these are what is heard.
    pub fn follow(&mut self, voices: &[Voice]) {
        let voices = most_audible(voices);
        let is_gone =
            |id: &u64, (old, _): &mut (Voice, _)| !voices.iter().any(|it| it.id == *id && it.looping == old.looping);
        for (_, (last, mut handle)) in self.playing.extract_if(is_gone) {
            if last.looping || last.file.length() - last.time > TAIL_SECONDS {
                handle.stop(&last);
            }
        }
        for voice in voices {
            if let Some((last, handle)) = self.playing.get_mut(&voice.id) {
                if (last.gain, last.pan, last.pitch) != (voice.gain, voice.pan, voice.pitch) {
                    handle.adjust(voice);
                }
                *last = voice.clone();
                continue;
            }
            // This fails while too many stopped sounds are still fading, and is tried again in the next frame.
            if let Some(handle) = self.start(voice) {
                self.playing.insert(voice.id, (voice.clone(), handle));
            }
        }
    }

    fn start(&mut self, voice: &Voice) -> Option<Handle> {
        if let Some((sound, changes)) = StreamedSound::of(voice) {
            return self.manager.play(sound).ok().map(|()| Handle::Streamed(changes));
        }
        let frames = voice.file.decoded()?.clone();
        let data =
            StaticSoundData { sample_rate: voice.file.rate(), frames, settings: Default::default(), slice: None }
                .start_position(voice.time)
                .volume(decibels(voice.gain))
                .panning(voice.pan)
                .playback_rate(voice.pitch);
        let data = if voice.looping { data.loop_region(..) } else { data };
        self.manager.play(data).ok().map(|handle| Handle::Decoded(Box::new(handle)))
    }
}

/// An open device, with a clock that runs for as long as the device takes sound. kira reports some ways of losing a
/// device and not others, but all of them stop the clock.
struct Device<B: Backend> {
    mixer: Mixer<B>,
    clock: ClockHandle,
    /// What the clock showed when it was last seen to move, and when that was.
    last_tick: (ClockTime, Instant),
}

impl<B: Backend<Settings: Default>> Device<B> {
    fn open(now: Instant) -> Option<Self> {
        // Without this, ALSA would print a screenful of errors of its own.
        #[cfg(target_os = "linux")]
        let _captured = alsa::Output::local_error_handler();
        // A stopped sound keeps its place while it fades out.
        let main_track_builder = MainTrackBuilder::new().sound_capacity(MAX_VOICES * 3);
        let mut manager = AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() }).ok()?;
        let mut clock = manager.add_clock(ClockSpeed::TicksPerSecond(1000.0)).ok()?;
        clock.start();
        Some(Self { mixer: Mixer::new(manager), last_tick: (clock.time(), now), clock })
    }

    fn has_stopped(&mut self, now: Instant) -> bool {
        if self.clock.time() != self.last_tick.0 {
            self.last_tick = (self.clock.time(), now);
        }
        now - self.last_tick.1 >= DEVICE_TIMEOUT
    }
}

/// The system's sound device. It is looked for when there is something to hear, and again if it is unplugged.
pub struct Speakers<B: Backend = DefaultBackend> {
    device: Option<Device<B>>,
    /// When a device was last looked for in vain.
    failed_at: Option<Instant>,
}

impl<B: Backend> Default for Speakers<B> {
    fn default() -> Self {
        Self { device: None, failed_at: None }
    }
}

impl<B: Backend<Settings: Default>> Speakers<B> {
    /// Gives a warning if there is no device, and no other until there has been one again.
    pub fn follow(&mut self, voices: &[Voice]) -> Option<Problem> {
        self.follow_at(voices, Instant::now())
    }

    /// Opens the device before there is anything to hear, since some browsers allow that only during a click.
    pub fn open(&mut self) {
        self.device = Device::open(Instant::now());
    }

    pub fn follow_at(&mut self, voices: &[Voice], now: Instant) -> Option<Problem> {
        self.device.take_if(|device| device.has_stopped(now));
        let is_time_to_look = self.failed_at.is_none_or(|failed_at| now - failed_at >= DEVICE_TIMEOUT);
        if self.device.is_none() && !voices.is_empty() && is_time_to_look {
            self.device = Device::open(now);
            if self.device.is_some() {
                self.failed_at = None;
            } else if self.failed_at.replace(now).is_none() {
                let message = "there is no sound device that works, so the game is silent; connect one";
                return Some(Problem::warning(Code::Unavailable, "Sound", message));
            }
        }
        if let Some(device) = &mut self.device {
            device.mixer.follow(voices);
        }
        None
    }

    pub fn mixer(&mut self) -> Option<&mut Mixer<B>> {
        self.device.as_mut().map(|device| &mut device.mixer)
    }
}
