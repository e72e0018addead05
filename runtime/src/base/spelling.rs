//! Suggestions for misspelt names.

/// A message lists no more names than this.
const MAX_CHOICES: usize = 100;

/// The candidate that `word` most likely misspells.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.replace('_', "").to_lowercase();
    let word = plain(word);
    let tolerance = (word.chars().count() / 3).clamp(1, 3);
    let distances = candidates.into_iter().map(|name| (strsim::osa_distance(&word, &plain(name)), name));
    distances.filter(|(distance, _)| *distance <= tolerance).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// The remedy for an unknown name: the nearest known one, or else all of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(word, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None if known.len() > MAX_CHOICES => {
            format!("choose from {} and {} more", known[..MAX_CHOICES].join(", "), known.len() - MAX_CHOICES)
        }
        None => format!("choose from {}", known.join(", ")),
    }
}
