//! Turning lines into comments, and back.

use std::ops::Range;

const MARK: &str = "--";

/// Comments out the lines that the selection touches, or takes the marks away if they all have one. Gives the new text
/// and the new selection.
pub(super) fn toggle(text: &str, selection: Range<usize>) -> (String, Range<usize>) {
    let start = text[..selection.start].rfind('\n').map_or(0, |newline| newline + 1);
    // A selection that ends at the start of a line does not include that line.
    let last = if text[selection.clone()].ends_with('\n') { selection.end - 1 } else { selection.end };
    let end = text[last..].find('\n').map_or(text.len(), |length| last + length);
    let lines: Vec<&str> = text[start..end].split('\n').collect();
    let depth_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = || lines.iter().filter(|line| !line.trim().is_empty());
    let is_commented = filled().all(|line| line[depth_of(line)..].starts_with(MARK));
    let depth = filled().map(|line| depth_of(line)).min().unwrap_or(0);
    let toggled = lines.iter().map(|line| match line.split_once(MARK) {
        _ if line.trim().is_empty() => line.to_string(),
        Some((indentation, rest)) if is_commented => format!("{indentation}{}", rest.strip_prefix(' ').unwrap_or(rest)),
        _ => format!("{}{MARK} {}", &line[..depth], &line[depth..]),
    });
    let toggled = toggled.collect::<Vec<_>>().join("\n");
    let new_end = start + toggled.len();
    let cursor = new_end.saturating_sub(end - last).max(start);
    let selection = if selection.is_empty() { cursor..cursor } else { start..new_end };
    ([&text[..start], &toggled, &text[end..]].concat(), selection)
}
