//! As much of WGSL's syntax as it takes to find what a file declares and uses, before naga reads it.

/// A name or a keyword.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// Whether it is outside every kind of bracket.
    pub is_top_level: bool,
}

/// The text with its comments turned into spaces, so that every offset stays as it was.
pub(super) fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    // Block comments nest.
    let mut depth = 0;
    while let Some(first) = rest.chars().next() {
        let hidden = if rest.starts_with("/*") {
            depth += 1;
            2
        } else if depth > 0 && rest.starts_with("*/") {
            depth -= 1;
            2
        } else if depth > 0 {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        code.extend(std::iter::repeat_n(' ', hidden));
        rest = &rest[hidden..];
    }
    code
}

/// The words of code that has no comments. Those after a dot name members, and are left out.
pub(super) fn words(code: &str) -> Vec<Word<'_>> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut words = Vec::new();
    let mut depth = 0;
    let mut offset = 0;
    while let Some(first) = code[offset..].chars().next() {
        let length = if is_letter(first) {
            code[offset..].find(|letter| !is_letter(letter)).unwrap_or(code.len() - offset)
        } else {
            first.len_utf8()
        };
        match first {
            '{' | '(' | '[' => depth += 1,
            '}' | ')' | ']' => depth -= 1,
            _ if is_letter(first) && !code[..offset].trim_end().ends_with('.') => {
                words.push(Word { text: &code[offset..offset + length], offset, is_top_level: depth == 0 });
            }
            _ => {}
        }
        offset += length;
    }
    words
}

/// The names that are declared at the top level.
pub(super) fn declared<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    let is_space = |word: &&Word| ["private", "uniform"].contains(&word.text);
    let top: Vec<&Word> = words.iter().filter(|word| word.is_top_level && !is_space(word)).collect();
    let declares = |word: &Word| ["fn", "struct", "const", "override", "var", "alias"].contains(&word.text);
    top.windows(2).filter(|pair| declares(pair[0])).map(|pair| *pair[1]).collect()
}
