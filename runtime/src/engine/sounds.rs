//! What is playing, and how far along it is.

use super::Engine;
use crate::assets::Sound;
use crate::base::Result;
use crate::components::{AudioSource, MASTER_BUS};
use crate::draw::View;
use crate::systems::sound::Voice;
use crate::world::ComponentKey;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// More one-shots than this push out the oldest.
const MAX_ONE_SHOTS: usize = 64;
/// A sound is never in one ear alone.
const MAX_PAN: f32 = 0.8;

struct OneShot {
    id: u64,
    fields: AudioSource,
    position: Vec3,
    runs_when_paused: bool,
}

#[derive(Default)]
pub(super) struct Sounds {
    one_shots: Vec<OneShot>,
    /// For each source that is playing: its voice's id, and its file and time as this module left them.
    sources: FxHashMap<ComponentKey, (u64, String, f64)>,
    volumes: FxHashMap<String, f64>,
    last_id: u64,
}

impl AudioSource {
    fn advance(&mut self, file: &Sound, seconds: f64) {
        let time = self.time + seconds * self.pitch;
        self.playing = self.looping || time < file.length();
        self.time = if self.playing { time % file.length() } else { 0.0 };
    }
}

impl Engine {
    fn sound_file(&self, path: &str) -> Option<Arc<Sound>> {
        self.assets.sound(Some(path).filter(|it| !it.is_empty())?).ok()
    }

    /// At the start of a frame, so that a sound begun in it is first heard from its beginning.
    pub(super) fn advance_sounds(&self) {
        let (sounds, dt, is_paused) =
            (&mut *self.sounds.borrow_mut(), self.clock().unscaled_delta, self.scene.borrow().paused);
        for shot in sounds.one_shots.iter_mut().filter(|it| it.runs_when_paused || !is_paused) {
            self.sound_file(&shot.fields.source).into_iter().for_each(|file| shot.fields.advance(&file, dt));
        }
        sounds.one_shots.retain(|shot| shot.fields.playing);
        // Nothing is heard between the loading and the first frame.
        for (&key, (_, path, time)) in sounds.sources.iter_mut().filter(|_| self.clock().frame > 1) {
            let is_running = self.world().is_in_effect(key) && !self.is_paused_for(self.world()[key].entity);
            if let Some((source, file)) = self
                .world
                .borrow_mut()
                .data_mut::<AudioSource>(key)
                .filter(|it| is_running && it.playing && it.time == *time)
                .zip(self.sound_file(path))
            {
                source.advance(&file, dt);
                *time = source.time;
            }
        }
    }

    /// At the end of a frame: gives a new voice to each source that has begun, or has jumped.
    pub(super) fn settle_sounds(&self) {
        let (sounds, world) = (&mut *self.sounds.borrow_mut(), self.world());
        let old = std::mem::take(&mut sounds.sources);
        for (key, source) in world.every::<AudioSource>().into_iter().filter(|(_, it)| it.playing) {
            sounds.last_id += 1;
            let same = old.get(&key).filter(|(_, path, time)| *path == *source.source && *time == source.time);
            sounds
                .sources
                .insert(key, (same.map_or(sounds.last_id, |it| it.0), source.source.to_string(), source.time));
        }
    }

    pub(crate) fn play_sound(&self, fields: AudioSource, position: Option<Vec3>) -> Result {
        self.project.settings.check_bus(&fields.bus)?;
        if self.assets.sound(&fields.source).map_err(|problem| self.report(problem)).is_err() {
            return Ok(());
        }
        let owner = self.running_script().and_then(|script| Some(self.world().component(script)?.entity));
        let (sounds, runs_when_paused) =
            (&mut *self.sounds.borrow_mut(), owner.is_some_and(|it| self.world().runs_when_paused(it)));
        sounds.last_id += 1;
        sounds.one_shots.drain(..(sounds.one_shots.len() + 1).saturating_sub(MAX_ONE_SHOTS));
        let fields = AudioSource { positional: position.is_some(), ..fields };
        sounds.one_shots.push(OneShot {
            id: sounds.last_id,
            fields,
            position: position.unwrap_or_default(),
            runs_when_paused,
        });
        Ok(())
    }

    /// Sets it first, if a volume is given.
    pub(crate) fn bus_volume(&self, bus: &str, volume: Option<f64>) -> Result<f64> {
        self.project.settings.check_bus(bus)?;
        let volumes = &mut self.sounds.borrow_mut().volumes;
        volumes.extend(volume.map(|volume| (bus.to_owned(), volume)));
        Ok(volumes.get(bus).copied().unwrap_or(1.0))
    }

    /// What can be heard from the last camera.
    pub fn voices(&self) -> Vec<Voice> {
        let (sounds, world) = (self.sounds.borrow(), self.world());
        let (ear, volume) = (world.cameras().last().and_then(|&key| View::of_camera(&world, key)), |bus: &str| {
            sounds.volumes.get(bus).copied().unwrap_or(1.0)
        });
        let voice = |id, fields: &AudioSource, position: Vec3| {
            let offset = ear
                .filter(|_| fields.positional)
                .map_or(Vec3::ZERO, |ear| ear.rotation.inverse() * (position - ear.position));
            let nearness = (1.0 - offset.length() / fields.range as f32).max(0.0);
            let gain = (fields.volume
                * volume(MASTER_BUS)
                * if fields.bus == MASTER_BUS { 1.0 } else { volume(&fields.bus) }) as f32
                * nearness
                * nearness;
            let pan = Some(offset.x / offset.length().max(1.0) * MAX_PAN).filter(|it| it.is_finite()).unwrap_or(0.0);
            let file = self.sound_file(&fields.source).filter(|file| fields.time < file.length())?;
            Some(Voice { id, file, time: fields.time, looping: fields.looping, pitch: fields.pitch, gain, pan })
        };
        let sources = world
            .every::<AudioSource>()
            .into_iter()
            .filter(|(key, it)| it.playing && !self.is_paused_for(world[*key].entity));
        let sources = sources
            .filter_map(|(key, it)| voice(sounds.sources.get(&key)?.0, it, world.world_position(world[key].entity)));
        let shots = sounds.one_shots.iter().filter(|it| it.runs_when_paused || !self.scene.borrow().paused);
        sources.chain(shots.filter_map(|it| voice(it.id, &it.fields, it.position))).collect()
    }
}
