//! Characters that word processors, web pages and other keyboards put in place of plain ones.

pub(crate) const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‟', '‘', '’', '«', '»'];

/// Whether a character is one that a data file may hold only in its strings and comments.
pub(crate) fn is_lookalike(character: char) -> bool {
    let is_full_width = ('\u{ff01}'..='\u{ff5e}').contains(&character);
    is_full_width || !(character.is_ascii_graphic() || character.is_ascii_whitespace() || character.is_alphabetic())
}

/// Names a character that may not be visible, and says what to write in its place.
pub(crate) fn explain_lookalike(character: char) -> String {
    let (name, remedy) = match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space".into(), "replace it with a plain space".into()),
        _ if character.is_whitespace() => ("a special space".into(), "replace it with a plain space".into()),
        _ if CURLY_QUOTES.contains(&character) => {
            (format!("a curly quote, {character}"), "replace it with a straight one, \"".into())
        }
        '\u{2010}'..='\u{2015}' | '\u{2212}' => (format!("a dash, {character}"), "replace it with a hyphen, -".into()),
        '\u{ff01}'..='\u{ff5e}' => {
            let plain = char::from((u32::from(character) - 0xfee0) as u8);
            (format!("a full-width `{character}`"), format!("replace it with `{plain}`"))
        }
        '\0'..='\u{9f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{206f}' | '\u{feff}' => {
            ("an invisible character".into(), "delete it".into())
        }
        _ => (format!("`{character}`"), "delete it, or put it inside quotes".into()),
    };
    format!("here is {name} (U+{:04X}); {remedy}", u32::from(character))
}
