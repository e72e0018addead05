use crate::support::{Folder, assert_has};
use cuelight_runtime::assets::{Assets, Sound};
use cuelight_runtime::base::Problem;
use std::sync::Arc;

const MP3: &[u8] = include_bytes!("../../data/tone.mp3");
const OGG: &[u8] = include_bytes!("../../data/tone.ogg");
/// Each is a quarter of a second of 440 Hz at half of full scale, with 8,000 samples a second.
const TONES: [&[u8]; 3] = [
    include_bytes!("../../data/sounds/tone.flac"),
    include_bytes!("../../data/sounds/ms-adpcm.wav"),
    include_bytes!("../../data/sounds/ima-adpcm.wav"),
];

fn load(bytes: &[u8]) -> Result<Arc<Sound>, Problem> {
    Assets::new(Folder::with_scene("").with("s.wav", bytes).project().files.clone()).sound("s.wav")
}

fn frames(bytes: &[u8]) -> Vec<[f32; 2]> {
    load(bytes).unwrap().frames().collect()
}

/// 16-bit samples, with the lengths that its header gives for the whole file and for the samples.
fn wave(channels: u8, samples: &[i16], lengths: Option<[u32; 2]>) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|it| it.to_le_bytes()).collect();
    let [whole, own] = lengths.unwrap_or([data.len() as u32 + 36, data.len() as u32]).map(u32::to_le_bytes);
    let format = [1, 0, channels, 0, 0x40, 0x1f, 0, 0, 0, 0, 0, 0, channels * 2, 0, 16, 0];
    [b"RIFF", &whole[..], b"WAVEfmt \x10\0\0\0", &format, b"data", &own, &data].concat()
}

#[test]
fn flac_and_adpcm_give_their_tone() {
    for (number, bytes) in TONES.into_iter().enumerate() {
        let frames = frames(bytes);
        assert!((2000..2050).contains(&frames.len()), "file {number}: {}", frames.len());
        for (index, [left, _]) in frames.into_iter().enumerate().take(2000).skip(100) {
            let wanted = (index as f32 * 440.0 / 8000.0 * std::f32::consts::TAU).sin() / 2.0;
            assert!((left - wanted).abs() < 0.06, "file {number}, sample {index}: {left}");
        }
    }
}

#[test]
fn a_wave_that_was_written_to_a_pipe_is_whole_and_one_that_was_cut_short_is_damaged() {
    let samples = [16384; 3000];
    for lengths in [[u32::MAX; 2], [0x7fff_f024, 0x7fff_f000], [36, 0], [0, 0]] {
        assert_eq!(frames(&wave(1, &samples, Some(lengths))), [[0.5; 2]; 3000], "{lengths:?}");
    }
    assert_has(&load(&wave(1, &samples, None)[..100]).unwrap_err().message, "damaged (it is cut short)");
}

#[test]
fn an_mp3_or_a_flac_that_was_written_to_a_pipe_is_whole() {
    // Noise and then silence, three seconds in all, so that the rate of its start misleads about its length.
    let length = load(include_bytes!("../../data/sounds/piped.mp3")).unwrap().length();
    assert!((3.0..3.3).contains(&length), "{length}");
    let flac_promising = |samples: u32| [&TONES[0][..22], &samples.to_be_bytes(), &TONES[0][26..]].concat();
    for placeholder in [0, 0x3fff_f800] {
        assert!(frames(&flac_promising(placeholder)) == frames(TONES[0]), "{placeholder}");
    }
    assert_has(&load(&flac_promising(8000)).unwrap_err().message, "damaged");
}

#[test]
fn surround_is_mixed_down_by_side_and_does_not_clip() {
    let one_at_a_time: Vec<i16> = (0..36).map(|index| if index % 7 == 0 { 16384 } else { 0 }).collect();
    let percent = frames(&wave(6, &one_at_a_time, None)).into_iter().map(|frame| frame.map(|it| (it * 200.0) as u8));
    assert_eq!(Vec::from_iter(percent), [[100, 0], [0, 100], [70, 70], [50, 50], [70, 0], [0, 70]]);
    assert_eq!(frames(&wave(6, &[i16::MAX; 6], None)), [[1.0; 2]]);
}

#[test]
fn large_cover_art_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let art: Vec<u8> = (0..1 << 21).map(|_| random.u8(..)).collect();
    let id3 = [b"ID3\x03\0\0\x01\0\0\0", &art[..], MP3].concat();
    let ape = [MP3, &art, b"APETAGEX\xd0\x07\0\0\x20\0\x20\0", &[0; 16]].concat();
    assert!(frames(&id3) == frames(MP3) && frames(&ape) == frames(MP3));
}

#[test]
fn a_healthy_file_in_another_encoding_is_not_called_damaged() {
    assert_has(&load(include_bytes!("../../data/sounds/opus.ogg")).unwrap_err().message, "not in an encoding");
}

#[test]
fn no_damage_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut refused = 0;
    for whole in [TONES[0], TONES[1], TONES[2], OGG, &wave(6, &[9; 60], None)].repeat(150) {
        let mut bytes = whole.to_vec();
        for _ in 0..3 {
            bytes[random.usize(..110)] = random.u8(..);
        }
        refused += usize::from(load(&bytes).is_err());
    }
    assert!((100..740).contains(&refused), "{refused}");
}

/// Each has 25 seconds and 123 frames, and begins each twelve seconds with the quarter of a second of [`TONES`].
const LONG: [&[u8]; 3] = [
    include_bytes!("../../data/sounds/long.flac"),
    include_bytes!("../../data/sounds/long.ogg"),
    include_bytes!("../../data/sounds/long.mp3"),
];

#[test]
fn a_long_sound_is_streamed_with_its_exact_length_and_from_any_place() {
    let tone = |index: usize| ((index % 200) as f32 * 440.0 / 8000.0 * std::f32::consts::TAU).sin() / 2.0;
    let samples =
        Vec::from_iter((0..200_123).map(|it| if it % 96_000 < 2000 { (tone(it) * 32768.0) as i16 } else { 0 }));
    for (number, bytes) in LONG.into_iter().chain([&*wave(1, &samples, None)]).enumerate() {
        let sound = load(bytes).unwrap();
        let whole: Vec<_> = sound.frames().collect();
        assert_eq!((sound.frame_count(), whole.len()), (200_123, 200_123), "file {number}");
        assert!((192_500..193_500).all(|it| (whole[it][0] - tone(it)).abs() < 0.1), "file {number}");
        assert!(sound.stream_from(24.125).unwrap().eq(whole[193_000..].iter().copied()), "file {number}");
    }
    assert!(load(TONES[0]).unwrap().stream_from(0.0).is_none());
}

#[test]
fn no_damage_to_a_long_sound_panics() {
    for (whole, seed) in LONG.into_iter().flat_map(|whole| (0..6).map(move |seed| (whole, seed))) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = whole[..whole.len() - random.usize(..200)].to_vec();
        for _ in 0..4 {
            bytes[random.usize(..whole.len() - 200)] = random.u8(..);
        }
        if let Ok(sound) = load(&bytes)
            && let Some(stream) = sound.stream_from(sound.length() - 1.0)
        {
            assert_eq!(stream.count(), sound.rate() as usize);
        }
    }
}
