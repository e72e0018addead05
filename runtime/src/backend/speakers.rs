//! Makes a sound device play the game's voices.

use crate::base::{Code, Problem};
use crate::systems::sound::Voice;
use kira::backend::{Backend, DefaultBackend};
use kira::sound::static_sound::StaticSoundHandle;
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use rustc_hash::FxHashMap;

/// The game's clock and the device's never quite agree, so a sound this near its end is left to finish.
const TAIL_SECONDS: f64 = 0.15;

pub struct Mixer<B: Backend> {
    pub manager: AudioManager<B>,
    playing: FxHashMap<u64, (Voice, StaticSoundHandle)>,
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

impl<B: Backend> Mixer<B> {
    pub fn new(manager: AudioManager<B>) -> Self {
        Self { manager, playing: FxHashMap::default() }
    }

    /// Starts, adjusts and stops sounds until these are what is heard.
    pub fn follow(&mut self, voices: &[Voice]) {
        // kira's default tween is short, but long enough to avoid a click.
        let smoothly = Tween::default();
        let is_gone =
            |id: &u64, (old, _): &mut (Voice, _)| !voices.iter().any(|it| it.id == *id && it.looping == old.looping);
        for (_, (last, mut handle)) in self.playing.extract_if(is_gone) {
            if last.looping || last.file.length() - last.time > TAIL_SECONDS {
                handle.stop(smoothly);
            }
        }
        for voice in voices {
            if let Some((last, handle)) = self.playing.get_mut(&voice.id) {
                if (last.gain, last.pan, last.pitch) != (voice.gain, voice.pan, voice.pitch) {
                    handle.set_volume(decibels(voice.gain), smoothly);
                    handle.set_panning(voice.pan, smoothly);
                    handle.set_playback_rate(voice.pitch, smoothly);
                }
                *last = voice.clone();
                continue;
            }
            let data = voice
                .file
                .data
                .start_position(voice.time)
                .volume(decibels(voice.gain))
                .panning(voice.pan)
                .playback_rate(voice.pitch);
            let data = if voice.looping { data.loop_region(..) } else { data };
            // This fails past the mixer's limit on voices, and is tried again in the next frame.
            if let Ok(handle) = self.manager.play(data) {
                self.playing.insert(voice.id, (voice.clone(), handle));
            }
        }
    }
}

/// The system's sound device, which is looked for when there is first something to hear.
#[derive(Default)]
pub struct Speakers {
    has_looked: bool,
    mixer: Option<Mixer<DefaultBackend>>,
}

impl Speakers {
    /// Gives a warning, once, if there is no device.
    pub fn follow(&mut self, voices: &[Voice]) -> Option<Problem> {
        if !self.has_looked && !voices.is_empty() {
            self.has_looked = true;
            // Without this, ALSA would print a screenful of errors of its own.
            #[cfg(target_os = "linux")]
            let _captured = alsa::Output::local_error_handler();
            let Ok(manager) = AudioManager::new(AudioManagerSettings::default()) else {
                let message =
                    "there is no sound device that works, so the game is silent; connect one, and start again";
                return Some(Problem::warning(Code::Unavailable, "Sound", message));
            };
            self.mixer = Some(Mixer::new(manager));
        }
        if let Some(mixer) = &mut self.mixer {
            mixer.follow(voices);
        }
        None
    }
}
