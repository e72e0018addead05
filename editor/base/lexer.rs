//! Splits Luau into tokens, well enough to colour it and to find its strings. Any text is accepted.

use std::ops::Range;

pub const KEYWORDS: [&str; 24] = [
    "and", "break", "continue", "do", "else", "elseif", "end", "export", "false", "for", "function", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "type", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Comment,
    Text,
    Number,
    Keyword,
    /// A name that is followed by `(`.
    Call,
    Name,
    Other,
}

pub fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The length of the `[[ … ]]` that `text` begins with. It may have any number of `=` between the brackets.
fn long_bracket_length(text: &str) -> Option<usize> {
    let body = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    let opening = text.len() - body.len();
    Some(body.find(&text[..opening].replace('[', "]")).map_or(text.len(), |end| end + opening * 2))
}

/// The length of the string that `text` begins with. A string that is not closed ends with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '\n' => return at,
            _ if letter == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn first_token(text: &str) -> Option<(Token, usize)> {
    let first = text.chars().next()?;
    let length_while = |test: fn(char) -> bool| text.find(|it| !test(it)).unwrap_or(text.len());
    Some(match first {
        '-' if let Some(rest) = text.strip_prefix("--") => {
            (Token::Comment, long_bracket_length(rest).map_or_else(|| length_while(|it| it != '\n'), |it| it + 2))
        }
        '[' if let Some(length) = long_bracket_length(text) => (Token::Text, length),
        '"' | '\'' | '`' => (Token::Text, quoted_length(text, first)),
        '0'..='9' => (Token::Number, length_while(|it| is_word(it) || it == '.')),
        _ if is_word(first) => match text.split_at(length_while(is_word)) {
            (word, _) if KEYWORDS.contains(&word) => (Token::Keyword, word.len()),
            (word, rest) => (if rest.starts_with('(') { Token::Call } else { Token::Name }, word.len()),
        },
        _ => (Token::Other, first.len_utf8()),
    })
}

/// The tokens with their byte ranges, which together cover the whole text.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (token, length) = first_token(&text[at..])?;
        at += length;
        Some((token, at - length..at))
    })
}
