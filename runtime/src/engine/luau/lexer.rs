//! Splits Luau into tokens, well enough to colour it and to find its names and strings. Any text is accepted.

use std::ops::Range;

pub const KEYWORDS: [&str; 24] = [
    "and", "break", "continue", "do", "else", "elseif", "end", "export", "false", "for", "function", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "type", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Comment,
    /// A string, with its quotes.
    Text,
    Number,
    Keyword,
    /// A name that is followed at once by an opening round bracket.
    Call,
    Name,
    /// One character of punctuation or white space.
    Other,
}

/// Whether a character can be part of a name.
pub fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The length of the `[[ … ]]` that `text` begins with, if it does. Any number of `=` may be between the brackets.
fn long_bracket_length(text: &str) -> Option<usize> {
    let body = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    let opening = text.len() - body.len();
    let closing = text[..opening].replace('[', "]");
    Some(body.find(&closing).map_or(text.len(), |end| end + opening * 2))
}

/// The length of the quoted string that `text` begins with. A string that is not closed ends with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            '\n' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The token that `text` begins with, and its length.
fn first_token(text: &str) -> Option<(Token, usize)> {
    let first = text.chars().next()?;
    let length_while = |test: fn(char) -> bool| text.find(|character| !test(character)).unwrap_or(text.len());
    Some(match first {
        '-' if let Some(rest) = text.strip_prefix("--") => match long_bracket_length(rest) {
            Some(length) => (Token::Comment, length + 2),
            None => (Token::Comment, length_while(|character| character != '\n')),
        },
        '[' if let Some(length) = long_bracket_length(text) => (Token::Text, length),
        '"' | '\'' | '`' => (Token::Text, quoted_length(text, first)),
        '0'..='9' => (Token::Number, length_while(|character| is_word(character) || character == '.')),
        _ if is_word(first) => match text.split_at(length_while(is_word)) {
            (word, _) if KEYWORDS.contains(&word) => (Token::Keyword, word.len()),
            (word, rest) if rest.starts_with('(') => (Token::Call, word.len()),
            (word, _) => (Token::Name, word.len()),
        },
        _ => (Token::Other, first.len_utf8()),
    })
}

/// Each token with its range of bytes. Together the ranges cover the whole text.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (token, length) = first_token(&text[at..])?;
        at += length;
        Some((token, at - length..at))
    })
}

/// The text and the offset of each token that is neither a comment nor white space.
pub fn words(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let code = tokens(text).filter(|(token, _)| *token != Token::Comment);
    code.map(|(_, range)| (&text[range.clone()], range.start)).filter(|(word, _)| !word.trim().is_empty())
}

/// What is between the quotes of a string. One with an escape or an interpolation gives nothing.
pub fn plain_string(word: &str) -> Option<&str> {
    let quote = word.chars().next().filter(|quote| "\"'`".contains(*quote))?;
    let text = word[1..].strip_suffix(quote)?;
    if text.contains('\\') || quote == '`' && text.contains('{') { None } else { Some(text) }
}
