//! What a script's words alone tell of it. It need not compile, since it may be half typed.

use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::engine::luau::lexer::{KEYWORDS, is_word, plain_string, words};
use cuelight_runtime::engine::luau::required_path;
use std::ops::Range;

/// A script's tokens, without comments and white space. Each character of punctuation is a word of its own.
pub struct Outline<'a> {
    pub(super) words: Vec<&'a str>,
    /// Where each word begins, in bytes.
    pub(super) offsets: Vec<usize>,
}

/// A place where a script gives a value to a field of a table.
pub(super) struct Assignment<'a> {
    pub field: &'a str,
    /// The offset of the `=`.
    pub offset: usize,
}

pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| is_word(first) && !first.is_ascii_digit()) && word.chars().all(is_word)
}

fn is_assignment(words: &[&str]) -> bool {
    matches!(words, ["=", next, ..] if *next != "=")
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let (words, offsets) = words(text).unzip();
        Self { words, offsets }
    }

    pub(super) fn end_of(&self, index: usize) -> usize {
        self.offsets[index] + self.words[index].len()
    }

    /// The name of the table that the file returns, and the offset of that `return`.
    pub(super) fn class(&self) -> Option<(&'a str, usize)> {
        match self.words.strip_suffix(&[";"]).unwrap_or(&self.words) {
            [earlier @ .., "return", name] if is_name(name) && !KEYWORDS.contains(name) => {
                Some((name, self.offsets[earlier.len()]))
            }
            _ => None,
        }
    }

    pub fn required_files(&self, from: &str) -> Vec<ProjectPath> {
        let request = |index: usize| match self.words[index..] {
            ["require", "(", string, ..] | ["require", string, ..] => required_path(from, plain_string(string)?).ok(),
            _ => None,
        };
        (0..self.words.len()).filter_map(request).collect()
    }

    /// The words of each item in the brackets that open at `open`.
    pub(super) fn items(&self, open: usize) -> Vec<Range<usize>> {
        // Angle brackets pair up only among parameters, where they cannot be comparisons.
        let has_types = self.words[open] == "(";
        let mut items = Vec::new();
        let mut start = open + 1;
        let mut depth = 0;
        for index in open..self.words.len() {
            match self.words[index] {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" => depth -= 1,
                "<" if has_types => depth += 1,
                ">" if has_types && self.words[index - 1] != "-" => depth -= 1,
                _ => {}
            }
            if depth == 0 || depth == 1 && matches!(self.words[index], "," | ";") {
                if start < index {
                    items.push(start..index);
                }
                start = index + 1;
            }
            if depth == 0 {
                break;
            }
        }
        items
    }

    /// Each `table.field = …`, alone or as one of several targets.
    pub(super) fn assignments_to(&self, table: &str) -> Vec<Assignment<'a>> {
        let mut found = Vec::new();
        for index in 0..self.words.len() {
            let [owner, ".", field, ref rest @ ..] = self.words[index..] else { continue };
            if owner != table {
                continue;
            }
            let mut rest = rest;
            while rest.first() == Some(&",") || rest.first() == Some(&".") && rest.len() < self.words.len() - index - 3
            {
                rest = rest.get(2..).unwrap_or_default();
            }
            if is_assignment(rest) {
                found.push(Assignment { field, offset: self.offsets[self.words.len() - rest.len()] });
            }
        }
        found
    }

    /// The keys of the table that the file returns, as its constructor and later assignments give them.
    pub(super) fn class_fields(&self) -> Vec<&'a str> {
        let class = self.class().map(|(name, _)| name);
        let opens_class = |&index: &usize| match (&self.words[..=index], class) {
            ([.., name, "=", "{"], Some(class)) => *name == class,
            ([.., "return", "{"], None) => true,
            _ => false,
        };
        let entries = (0..self.words.len()).filter(opens_class).flat_map(|open| self.items(open));
        let keys = entries.filter(|entry| is_assignment(&self.words[entry.start + 1..])).map(|it| self.words[it.start]);
        let assigned = class.map(|class| self.assignments_to(class)).unwrap_or_default();
        keys.chain(assigned.iter().map(|assignment| assignment.field)).filter(|key| is_name(key)).collect()
    }

    /// Whether the script gives a value to a field of this name, in any table.
    pub(super) fn assigns_field(&self, field: &str) -> bool {
        self.definitions(field).any(|index| index > 0 && self.words[index - 1] == ".")
    }

    /// The index of each word at which a function, a field or a global of this name gets a value.
    fn definitions(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(move |&index| {
            self.words[index] == name && (self.is_function_name(index) || is_assignment(&self.words[index + 1..]))
        })
    }

    fn is_function_name(&self, index: usize) -> bool {
        matches!(self.words[..index], [.., "function"] | [.., "function", _, "." | ":"])
    }

    /// The offset at which a name that is not a local is defined: as a function or a type, or else by its first value.
    pub fn definition(&self, name: &str) -> Option<usize> {
        let is_local = |index: usize| matches!(self.words[..index], [.., "local"] | [.., "local", "function"]);
        let definitions = self.definitions(name).filter(|&index| !is_local(index));
        Some(self.offsets[definitions.min_by_key(|&index| !self.is_function_name(index))?])
    }
}
