//! What comes out of the mixer, through a device that is only a buffer.

use crate::support::{Folder, Played, assert_has, scene, script};
use cuelight_runtime::backend::speakers::{Mixer, Speakers};
use kira::backend::{Backend, Renderer};
use std::cell::Cell;
use std::time::{Duration, Instant};

const RATE: usize = 48_000;

struct Fake(Option<Renderer>);

impl Backend for Fake {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), RATE as u32))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// Half a second, rising evenly from 0.25 to 0.5 if it `rises`, and else staying at 0.5.
fn wave(rises: bool) -> Vec<u8> {
    let data: Vec<u8> = (0..4000)
        .flat_map(|index| if rises { (8192 + index * 8192 / 4000) as i16 } else { 16384 }.to_le_bytes())
        .collect();
    [
        b"RIFF",
        &8036u32.to_le_bytes()[..],
        b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data",
        &8000u32.to_le_bytes(),
        &data,
    ]
    .concat()
}

struct Listener(Played, Mixer<Fake>);

/// `update` runs in each frame, on an entity that has these components.
fn game(components: &str, update: &str) -> Folder {
    Folder::with_scene(&format!(r#"(components: [Camera()]), (name: "E", components: [Script(source: "s.luau"), {components}])"#))
        .with("project.ron", r#"Project(buses: ["Music"])"#)
        .with("s.luau", script(&format!("function S:onUpdate() local frame, source = Time.frame, self.entity:getComponent('AudioSource') {update} end")))
        .with("flat.wav", wave(false))
        .with("ramp.wav", wave(true))
}

impl Listener {
    fn of(played: Played) -> Self {
        Self(played, Mixer::new(kira::AudioManager::new(Default::default()).unwrap()))
    }

    /// Left and right in turn, for the last of these frames.
    fn samples(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; RATE / 60 * 2];
        for _ in 0..frames {
            self.1.follow(&self.0.frames(1).game.voices());
            let renderer = self.1.manager.backend_mut().0.as_mut().unwrap();
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
        }
        samples
    }

    /// At the end of these frames, in hundredths.
    fn level(&mut self, frames: usize) -> [i32; 2] {
        let samples = self.samples(frames);
        [2, 1].map(|back| (samples[samples.len() - back] * 100.0).round() as i32)
    }
}

#[test]
fn ogg_and_mp3_give_their_tone() {
    for (name, bytes) in
        [("t.ogg", &include_bytes!("../data/tone.ogg")[..]), ("t.mp3", include_bytes!("../data/tone.mp3"))]
    {
        let mut listener = Listener::of(game(&format!("AudioSource(source: {name:?})"), "").with(name, bytes).start());
        listener.samples(8);
        let left: Vec<f32> = (0..6).flat_map(|_| listener.samples(1)).step_by(2).collect();
        let cycles = left.windows(2).filter(|it| it[0] < 0.0 && it[1] >= 0.0).count();
        let peak = left.iter().copied().fold(0.0, f32::max);
        assert!((43..=44).contains(&cycles) && (peak - 0.5).abs() < 0.05, "{name}: {cycles} cycles of {peak}");
    }
}

#[test]
fn a_streamed_sound_keeps_to_its_pitch_and_volume_and_loops_and_stops() {
    // At four times the pitch, its tone comes in frames 0, 180 and 360 for three frames, and it ends after frame 375.
    let source = r#"AudioSource(source: "long.flac", pitch: 4, looping: true)"#;
    let update = "if frame == 100 then source.volume = 0.5 elseif frame == 377 then source.playing = false end";
    let mut listener =
        Listener::of(game(source, update).with("long.flac", include_bytes!("../data/sounds/long.flac")).start());
    let mut peak = |frames| (listener.samples(frames).into_iter().fold(0.0, f32::max) * 100.0).round() as i32;
    assert_eq!([2, 98, 81, 189, 6, 2].map(&mut peak), [50, 0, 25, 0, 25, 0]);
}

#[test]
fn a_source_ends_loops_restarts_and_keeps_to_its_pitch() {
    let mut once = Listener::of(
        game(
            r#"AudioSource(source: "ramp.wav")"#,
            "if frame == 40 then print(source.playing, source.length) source:restart() end",
        )
        .start(),
    );
    assert_eq!([once.level(12), once.level(23), once.level(16)], [[35; 2], [0; 2], [35; 2]]);
    assert_eq!(once.0.said(), "false\t0.5");
    let mut looping = Listener::of(game(r#"AudioSource(source: "ramp.wav", looping: true, pitch: 2)"#, "").start());
    assert_eq!(looping.level(36), [35; 2]);
}

#[test]
fn volumes_of_the_source_its_bus_and_the_master_multiply() {
    let update = "if frame == 5 then Sound.setVolume('Music', 0.5) elseif frame == 10 then Sound.setVolume('Master', Sound.getVolume('Music')) end";
    let mut listener =
        Listener::of(game(r#"AudioSource(source: "flat.wav", volume: 0.8, bus: "Music")"#, update).start());
    assert_eq!([listener.level(4), listener.level(5), listener.level(5)], [[40; 2], [20; 2], [10; 2]]);
    assert_has(&game("", "Sound.setVolume('Musik', 1)").start().frames(1).complaints(), "did you mean `Music`?");
}

#[test]
fn a_positional_sound_comes_from_its_side_and_fades_with_distance() {
    let update = "self.entity.transform.position = ({ vector.create(0, 0, -5), vector.create(5, 0, 0), vector.create(-5, 0, 0), vector.create(0, 0, 11) })[(frame + 4) // 5]";
    let mut listener = Listener::of(
        game(r#"AudioSource(source: "flat.wav", volume: 1.6, positional: true, range: 10)"#, update).start(),
    );
    assert_eq!([(); 4].map(|()| listener.level(5)), [[20, 20], [9, 27], [27, 9], [0, 0]]);
}

#[test]
fn a_one_shot_outlives_its_entity_and_its_scene_and_a_source_does_not() {
    let update = "if frame == 3 then Sound.play('flat.wav', { volume = 0.2 }) Scene.change('empty.ron') end";
    let folder = game(r#"AudioSource(source: "flat.wav")"#, update).with("empty.ron", scene(""));
    let mut listener = Listener::of(folder.start());
    assert_eq!([listener.level(2), listener.level(20), listener.level(20)], [[50; 2], [10; 2], [0; 2]]);
}

#[test]
fn pausing_holds_a_sound_and_a_game_that_is_joined_late_is_heard_from_there() {
    let folder = game(r#"AudioSource(source: "ramp.wav")"#, "Scene.paused = frame == 6")
        .with("t.luau", script("function S:onUpdate() if Time.frame == 20 then Scene.paused = false end end"));
    folder.replace(
        crate::support::MAIN,
        "(components: [Camera()",
        "(runs_when_paused: true, components: [Script(source: \"t.luau\")",
    );
    let mut listener = Listener::of(folder.start());
    assert_eq!([listener.level(15), listener.level(11)], [[0; 2], [35; 2]]);
    let mut late = folder.start();
    late.frames(23);
    assert_eq!(Listener::of(late).level(3), [35; 2]);
}

#[test]
fn a_missing_or_damaged_file_is_one_message_and_no_damage_panics() {
    let folder = game(r#"AudioSource(source: "x.wav"), AudioSource(source: "x.wav")"#, "Sound.play('x.wav')");
    assert_eq!(
        folder.start().frames(3).complaints().matches("x.wav: this sound is not played: there is no file").count(),
        1
    );
    let mut random = fastrand::Rng::with_seed(1);
    for whole in [&wave(false)[..], include_bytes!("../data/tone.ogg"), include_bytes!("../data/tone.mp3")].repeat(40) {
        let mut bytes = whole[..random.usize(60..whole.len())].to_vec();
        let at = random.usize(..56);
        bytes[at..at + 4].fill(random.choice([0, 255]).unwrap());
        folder.write("x.wav", bytes);
        let mut listener = Listener::of(folder.start());
        listener.samples(1);
        assert!(listener.0.problems.len() <= 1 && listener.0.problems.iter().all(|it| it.file == "x.wav"));
    }
}

#[test]
fn of_too_many_sounds_the_most_audible_are_played() {
    let crowd = r#"AudioSource(source: "flat.wav", looping: true, volume: 0.002),"#.repeat(200);
    let update = "if frame == 5 then Sound.play('flat.wav') end";
    let mut listener = Listener::of(game(&crowd, update).start());
    // Each of the 128 quiet ones that are mixed adds 0.001.
    let quiet = listener.level(4)[0];
    assert_eq!([listener.level(6)[0], listener.level(40)[0]], [quiet + 50, quiet]);
    assert_eq!(quiet, 13);
}

thread_local!(static IS_PLUGGED_IN: Cell<bool> = const { Cell::new(false) });

struct Pluggable(Fake);

impl Backend for Pluggable {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        if IS_PLUGGED_IN.get() { Ok((Self(Fake(None)), RATE as u32)) } else { Err(()) }
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0.start(renderer)
    }
}

#[test]
fn one_shots_out_of_earshot_stop_none_that_is_heard() {
    let update = "if frame == 1 then Sound.play('flat.wav') end
        for _ = 1, 40 do Sound.play('flat.wav', { position = vector.create(900, 0, 0) }) end
        if frame == 8 then Sound.play('flat.wav', { volume = 0.2 }) end";
    let folder = game("", update);
    let mut listener = Listener::of(folder.start());
    assert_eq!([listener.level(7)[0], listener.level(7)[0]], [50, 60]);
}

#[test]
fn a_device_is_opened_when_it_is_plugged_in_and_again_after_it_was_unplugged() {
    let mut played = game(r#"AudioSource(source: "flat.wav", looping: true)"#, "").start();
    let mut speakers = Speakers::<Pluggable>::default();
    let mut now = Instant::now();
    // Five seconds of the game. Gives the number of warnings, and whether the sound was heard all through the second half.
    let mut listen = |is_plugged_in| {
        IS_PLUGGED_IN.set(is_plugged_in);
        let mut warnings = 0;
        let mut levels = Vec::new();
        for _ in 0..50 {
            now += Duration::from_millis(100);
            warnings += speakers.follow_at(&played.frames(1).game.voices(), now).iter().count();
            let mut samples = [0.0; 1024];
            if is_plugged_in && let Some(mixer) = speakers.mixer() {
                let renderer = mixer.manager.backend_mut().0.0.as_mut().unwrap();
                renderer.on_start_processing();
                renderer.process(&mut samples, 2);
            }
            levels.push((samples[1023] * 100.0).round() as i32);
        }
        (warnings, levels[25..].iter().all(|&level| level == 50))
    };
    assert_eq!([false, true, false, true].map(&mut listen), [(1, false), (0, true), (1, false), (0, true)]);
}
