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
        // Long enough not to click.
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
            // Past the device's limit, a sound waits for room.
            let started = self.manager.play(if voice.looping { data.loop_region(..) } else { data });
            self.playing.extend(started.map(|handle| (voice.id, (voice.clone(), handle))));
        }
    }
}

/// The system's sound device, which is looked for when there is first something to hear.
#[derive(Default)]
pub struct Speakers(Option<Option<Mixer<DefaultBackend>>>);

impl Speakers {
    /// Gives a warning, once, if there is no device.
    pub fn follow(&mut self, voices: &[Voice]) -> Option<Problem> {
        let mut warning = None;
        if self.0.is_none() && !voices.is_empty() {
            // ALSA would print a screenful of its own.
            #[cfg(target_os = "linux")]
            let _captured = alsa::Output::local_error_handler();
            let message = "there is no sound device that works, so the game is silent; connect one, and start again";
            let opened = AudioManager::new(AudioManagerSettings::default())
                .inspect_err(|_| warning = Some(Problem::error(Code::Unavailable, "Sound", message).into_warning()));
            self.0 = Some(opened.ok().map(Mixer::new));
        }
        self.0.iter_mut().flatten().for_each(|mixer| mixer.follow(voices));
        warning
    }
}
