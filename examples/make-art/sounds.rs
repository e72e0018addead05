use std::f32::consts::TAU;

const RATE: usize = 16_000;

/// A plucked note, in semitones from the A at 440 Hz. What runs past the end comes round to the start, so that a loop
/// has no seam.
fn pluck(samples: &mut [f32], start: f32, seconds: f32, note: f32, glide: f32, volume: f32) {
    let mut phase = 0.0;
    for index in 0..(seconds * RATE as f32) as usize {
        let time = index as f32 / RATE as f32;
        phase += TAU * 440.0 * ((note + glide * time / seconds) / 12.0).exp2() / RATE as f32;
        let fade = 1.0 - time / seconds;
        let tone = |multiple: f32| (phase * multiple).sin();
        let place = ((start * RATE as f32) as usize + index) % samples.len();
        samples[place] += (tone(1.0) + 0.35 * fade * tone(2.0) + 0.12 * fade * fade * tone(3.0))
            * fade
            * fade
            * (time * 250.0).min(1.0)
            * volume;
    }
}

fn phrase(notes: &[f32], gap: f32, seconds: f32, glide: f32) -> Vec<f32> {
    let mut samples = vec![0.0; ((gap * notes.len() as f32 + seconds) * RATE as f32) as usize];
    for (index, &note) in notes.iter().enumerate() {
        pluck(&mut samples, gap * index as f32, seconds, note, glide, 0.3);
    }
    samples
}

fn music() -> Vec<f32> {
    const EIGHTH: f32 = 0.25;
    let chords = [[3.0, 7.0, 10.0], [0.0, 3.0, 7.0], [-4.0, 0.0, 3.0], [-2.0, 2.0, 5.0]];
    let tunes = [[2, 9, 1, 2, 9, 0, 1, 9], [0, 1, 2, 9, 2, 9, 1, 0]];
    let mut samples = vec![0.0; (64.0 * EIGHTH) as usize * RATE];
    for (bar, beat) in (0..8).flat_map(|bar| (0..8).map(move |beat| (bar, beat))) {
        let chord = chords[bar % 4];
        let start = (bar * 8 + beat) as f32 * EIGHTH;
        pluck(&mut samples, start, 0.3, chord[beat % 3] - 12.0, 0.0, 0.07);
        if matches!(beat, 0 | 3 | 6) {
            pluck(&mut samples, start, 0.7, chord[0] - 24.0, 0.0, 0.2);
        }
        // A place past the chord is a rest.
        if let Some(note) = chord.get(tunes[(bar + bar / 4) % 2][beat]) {
            pluck(&mut samples, start, 0.6, *note, 0.0, 0.13);
        }
    }
    samples
}

pub fn all() -> [(&'static str, Vec<f32>); 5] {
    [
        ("coin", phrase(&[15.0, 22.0], 0.06, 0.3, 0.0)),
        ("jump", phrase(&[-7.0], 0.0, 0.2, 12.0)),
        ("fall", phrase(&[3.0], 0.0, 0.5, -20.0)),
        ("goal", phrase(&[3.0, 7.0, 10.0, 15.0], 0.1, 0.6, 0.0)),
        ("music", music()),
    ]
}

/// Mono, 16 bits.
pub fn wave(samples: &[f32]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|it| ((it * 32767.0) as i16).to_le_bytes()).collect();
    let word = |number: usize| (number as u32).to_le_bytes();
    [
        b"RIFF",
        &word(36 + data.len())[..],
        b"WAVEfmt ",
        &word(16),
        &[1, 0, 1, 0],
        &word(RATE),
        &word(RATE * 2),
        &[2, 0, 16, 0],
        b"data",
        &word(data.len()),
        &data,
    ]
    .concat()
}
