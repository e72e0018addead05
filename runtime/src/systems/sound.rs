//! Sound. After each frame the game says what can be heard and how far each sound has got, and a mixer makes a device
//! follow that. So no device can change a run, and a game that is resumed at any frame sounds right.

use super::camera::View;
use super::{Requests, System, Tick};
use crate::assets::{Assets, Sound};
use crate::components::{AudioSource, MASTER_BUS};
use crate::world::{ComponentKey, World};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Starting more one-shots than this stops the least audible of the others.
const MAX_ONE_SHOTS: usize = 64;
/// Below 1, so that no sound is heard in one ear alone.
const MAX_PAN: f32 = 0.8;

/// One sound that can be heard.
#[derive(Clone, Debug)]
pub struct Voice {
    /// Stays the same from frame to frame, until the sound jumps to another time.
    pub id: u64,
    pub file: Arc<Sound>,
    /// Seconds into the file.
    pub time: f64,
    pub looping: bool,
    pub pitch: f64,
    /// The volume, including that of the bus and the fading with distance.
    pub gain: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
}

/// What is playing, and the volume of each bus.
#[derive(Default)]
pub struct Sounds {
    one_shots: Vec<OneShot>,
    sources: FxHashMap<ComponentKey, PlayingSource>,
    volumes: FxHashMap<String, f64>,
    last_voice: u64,
}

/// A sound that belongs to no entity.
struct OneShot {
    voice: u64,
    fields: AudioSource,
    position: Vec3,
    runs_when_paused: bool,
}

/// An AudioSource as this system last left it. If the component's fields differ from these, a script has changed them.
struct PlayingSource {
    voice: u64,
    path: String,
    time: f64,
}

impl OneShot {
    fn is_running(&self, tick: &Tick) -> bool {
        self.runs_when_paused || !tick.is_paused
    }
}

impl AudioSource {
    fn advance(&mut self, file: &Sound, seconds: f64) {
        let time = self.time + seconds * self.pitch;
        self.playing = self.looping || time < file.length();
        self.time = if self.playing { time % file.length() } else { 0.0 };
    }
}

/// The camera that is drawn last.
fn listener(world: &World) -> Option<View> {
    View::of_camera(world, *world.cameras().last()?)
}

/// Where a sound at `position` is, as the listener has it.
fn offset_from(listener: Option<View>, fields: &AudioSource, position: Vec3) -> Vec3 {
    match listener {
        Some(listener) if fields.positional => listener.rotation.inverse() * (position - listener.position),
        _ => Vec3::ZERO,
    }
}

fn sound_file(assets: &Assets, path: &str) -> Option<Arc<Sound>> {
    if path.is_empty() { None } else { assets.sound(path).ok() }
}

/// Sounds advance at the start of a frame, so that one begun during the frame is first heard from its beginning.
impl System for Sounds {
    fn is_idle(&self, _: &World) -> bool {
        self.one_shots.is_empty() && self.sources.is_empty()
    }

    fn advance(&mut self, world: &mut World, assets: &Assets, tick: &Tick, _: &mut Requests) {
        for shot in &mut self.one_shots {
            if shot.is_running(tick)
                && let Some(file) = sound_file(assets, &shot.fields.source)
            {
                shot.fields.advance(&file, tick.unscaled_delta);
            }
        }
        self.one_shots.retain(|shot| shot.fields.playing);

        // Nothing is heard between the loading and the first frame.
        if tick.frame <= 1 {
            return;
        }
        for (&key, playing) in &mut self.sources {
            if world.is_in_effect(key)
                && !tick.is_paused_for(world, world[key].entity)
                && let Some(source) = world.data_mut::<AudioSource>(key)
                && source.playing
                && source.time == playing.time
                && let Some(file) = sound_file(assets, &playing.path)
            {
                source.advance(&file, tick.unscaled_delta);
                playing.time = source.time;
            }
        }
    }
}

impl Sounds {
    /// Gives a new voice to each source that has begun, or has jumped to another file or time. Call it after a frame.
    pub fn assign_voices(&mut self, world: &World) {
        let previous = std::mem::take(&mut self.sources);
        for (key, source) in world.every::<AudioSource>() {
            if !source.playing {
                continue;
            }
            self.last_voice += 1;
            let voice = match previous.get(&key) {
                Some(old) if old.path == *source.source && old.time == source.time => old.voice,
                _ => self.last_voice,
            };
            self.sources.insert(key, PlayingSource { voice, path: source.source.to_string(), time: source.time });
        }
    }

    /// Plays a file once. With a `position` in the world, the sound comes from there.
    pub fn play_one_shot(
        &mut self,
        world: &World,
        fields: AudioSource,
        position: Option<Vec3>,
        runs_when_paused: bool,
    ) {
        if self.one_shots.len() == MAX_ONE_SHOTS {
            self.stop_least_audible_one_shot(world);
        }
        self.last_voice += 1;
        self.one_shots.push(OneShot {
            voice: self.last_voice,
            fields: AudioSource { positional: position.is_some(), ..fields },
            position: position.unwrap_or_default(),
            runs_when_paused,
        });
    }

    /// Of those that are equally quiet, the oldest stops.
    fn stop_least_audible_one_shot(&mut self, world: &World) {
        let listener = listener(world);
        let gain = |shot: &OneShot| self.gain(&shot.fields, offset_from(listener, &shot.fields, shot.position));
        if let Some((index, _)) = self.one_shots.iter().map(gain).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.one_shots.remove(index);
        }
    }

    /// The volume of a sound that is `offset` from the listener.
    fn gain(&self, fields: &AudioSource, offset: Vec3) -> f32 {
        let falloff = (1.0 - offset.length() / fields.range as f32).max(0.0);
        let bus_volume = if fields.bus == MASTER_BUS { 1.0 } else { self.bus_volume(&fields.bus) };
        (fields.volume * self.bus_volume(MASTER_BUS) * bus_volume) as f32 * falloff * falloff
    }

    pub fn bus_volume(&self, bus: &str) -> f64 {
        self.volumes.get(bus).copied().unwrap_or(1.0)
    }

    pub fn set_bus_volume(&mut self, bus: String, volume: f64) {
        self.volumes.insert(bus, volume);
    }

    /// What can be heard from the camera that is drawn last.
    pub fn voices(&self, world: &World, assets: &Assets, tick: &Tick) -> Vec<Voice> {
        let listener = listener(world);
        let voice = |id, fields: &AudioSource, position: Vec3| {
            let file = sound_file(assets, &fields.source).filter(|file| fields.time < file.length())?;
            let offset = offset_from(listener, fields, position);
            let gain = self.gain(fields, offset);
            let pan = offset.x / offset.length().max(1.0) * MAX_PAN;
            let pan = if pan.is_finite() { pan } else { 0.0 };
            Some(Voice { id, file, time: fields.time, looping: fields.looping, pitch: fields.pitch, gain, pan })
        };

        let mut voices = Vec::new();
        for (key, source) in world.every::<AudioSource>() {
            let entity = world[key].entity;
            if source.playing
                && !tick.is_paused_for(world, entity)
                && let Some(playing) = self.sources.get(&key)
            {
                voices.extend(voice(playing.voice, source, world.world_position(entity)));
            }
        }
        for shot in self.one_shots.iter().filter(|shot| shot.is_running(tick)) {
            voices.extend(voice(shot.voice, &shot.fields, shot.position));
        }
        voices
    }
}
