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
