//! Numbers, durations and names as the user reads them.

use std::time::Duration;

/// A number with commas between its thousands, such as 12,345.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// A number and its noun, such as "1 item" or "2 items".
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn byte_size(bytes: u64) -> String {
    match bytes {
        0..1_000 => count(bytes, "byte"),
        1_000..999_500 => format!("{:.0} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

pub fn duration_text(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 1e-3.. => format!("{:.2} ms", seconds * 1e3),
        seconds => format!("{:.1} µs", seconds * 1e6),
    }
}

/// The label for a field's name: `max_slope` and `maxSlope` both give "Max slope".
pub fn sentence_case(name: &str) -> String {
    let name = match name {
        "fov" => "field of view",
        "msaa" => "MSAA",
        "ior" => "refractive index",
        name => name,
    };
    let mut text = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter == '_' {
            text.push(' ');
        } else if text.is_empty() {
            text.extend(letter.to_uppercase());
        } else if letter.is_uppercase() && previous.is_lowercase() {
            text.push(' ');
            text.extend(letter.to_lowercase());
        } else {
            text.push(letter);
        }
        previous = letter;
    }
    text
}

/// Breaks a name into at most two lines that each fit, between words if it can. If that is not enough, its middle is
/// left out, since the pieces of a kit differ at the end.
pub fn two_lines(name: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    if fits(name) {
        return vec![name.to_owned()];
    }
    let places: Vec<usize> = name.char_indices().map(|(place, _)| place).skip(1).collect();
    let on_first = &places[..places.partition_point(|&place| fits(&name[..place]))];
    let ends_word = |&&place: &&usize| name[..place].ends_with(['_', '-', ' ', '.']);
    let split = on_first.iter().rfind(ends_word).filter(|&&place| fits(&name[place..])).or(on_first.last());
    let (first, rest) = name.split_at(split.copied().unwrap_or_default());
    if fits(rest) {
        return vec![first.to_owned(), rest.to_owned()];
    }
    let ending = |place: usize| format!("…{}", &name[place..]);
    let start = places.partition_point(|&place| !fits(&ending(place)));
    vec![first.to_owned(), ending(places.get(start).copied().unwrap_or(name.len()))]
}
