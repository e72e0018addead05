//! Suggestions for the word that is being typed in a script.

use crate::analysis::Member;
use cuelight_runtime::Callback;
use cuelight_runtime::engine::luau::lexer::{KEYWORDS, Token, is_word, tokens};
use cuelight_runtime::engine::luau::reference::{Entry, entries};
use std::sync::LazyLock;

const LUAU_GLOBALS: &str =
    "assert error ipairs math pairs pcall select self string table tonumber tostring typeof vector";

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub name: String,
    pub detail: String,
    /// The text that replaces the word, up to where the cursor goes.
    pub before_cursor: String,
    pub after_cursor: String,
}

fn plain(name: &str, detail: &str) -> Suggestion {
    Suggestion { name: name.into(), detail: detail.into(), before_cursor: name.into(), after_cursor: String::new() }
}

pub(super) static API: LazyLock<Vec<Entry>> = LazyLock::new(entries);

fn from_api(is_wanted: impl Fn(&Entry) -> bool) -> Vec<Suggestion> {
    API.iter().filter(|entry| is_wanted(entry)).map(|entry| plain(&entry.name, &entry.signature)).collect()
}

/// Where the word that ends at the byte `cursor` begins.
pub fn word_start(text: &str, cursor: usize) -> usize {
    text[..cursor].trim_end_matches(is_word).len()
}

fn is_in_code(text: &str, cursor: usize) -> bool {
    let token = tokens(text).find(|(_, range)| range.end >= cursor).map(|(token, _)| token);
    !matches!(token, Some(Token::Comment | Token::Text | Token::Number))
}

fn ends_in_index(before: &str) -> bool {
    before.ends_with(['.', ':']) && !before.ends_with("..") && !before.ends_with("::")
}

/// Whether the suggestions for the word that ends at `cursor` depend on the type of the value before it.
pub fn needs_type(text: &str, cursor: usize) -> bool {
    let before = &text[..word_start(text, cursor)];
    is_in_code(text, cursor) && ends_in_index(before) && untyped_members(before).is_none()
}

/// The suggestions for the word that ends at `cursor`, the likeliest first. `typed` has the members of the value
/// before it, if that value's type is known.
pub fn suggest(text: &str, cursor: usize, typed: &[Member]) -> Vec<Suggestion> {
    let (before, word) = text[..cursor].split_at(word_start(text, cursor));
    let is_member = ends_in_index(before);
    if !is_in_code(text, cursor) || word.is_empty() && !is_member {
        return Vec::new();
    }
    let in_script = tokens(text)
        .filter(|(token, range)| matches!(token, Token::Name | Token::Call) && range.start != before.len())
        .filter(|(_, range)| text[..range.start].ends_with(['.', ':']) == is_member)
        .map(|(_, range)| plain(&text[range], ""));
    let mut all = if !is_member {
        globals(in_script)
    } else if let Some(members) = untyped_members(before) {
        members
    } else if typed.is_empty() {
        guessed_members(before, in_script)
    } else {
        typed.iter().map(|member| plain(&member.name, &member.luau_type)).collect()
    };
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|it| it.name.to_lowercase().starts_with(&word.to_lowercase()) && seen.insert(it.name.clone()));
    // A word that is already whole gets no suggestions, so that Enter after it begins a new line.
    if all.iter().any(|it| it.before_cursor == word) {
        all.clear();
    }
    all
}

/// Splits the text before a `.` or a `:` from the word that it ends with.
fn split_owner(before: &str) -> (&str, &str) {
    let lead = &before[..before.len() - 1];
    lead.split_at(lead.trim_end_matches(is_word).len())
}

/// What may follow the `.` or `:` that `before` ends with, where that is plain from the words alone.
fn untyped_members(before: &str) -> Option<Vec<Suggestion>> {
    let (before_owner, owner) = split_owner(before);
    if before_owner.ends_with("function ") {
        return Some(Callback::ALL.iter().map(callback_stub).collect());
    }
    let in_library = from_api(|entry| entry.is_library && entry.owner == owner);
    let is_library = before.ends_with('.') && !ends_in_index(before_owner) && !in_library.is_empty();
    is_library.then_some(in_library)
}

/// The members of a value whose type is not known. `in_script` has those that the script itself names.
fn guessed_members(before: &str, in_script: impl Iterator<Item = Suggestion>) -> Vec<Suggestion> {
    let is_method = before.ends_with(':');
    let (_, owner) = split_owner(before);
    // Variables tend to be named after their types.
    let is_likely = |entry: &Entry| {
        entry.owner.eq_ignore_ascii_case(owner)
            || matches!((owner, entry.owner), ("self", "Component") | ("other", "Entity"))
    };
    let fits = |entry: &Entry| !entry.is_library && !entry.owner.is_empty() && entry.is_function == is_method;
    from_api(|entry| fits(entry) && is_likely(entry)).into_iter().chain(in_script).chain(from_api(fits)).collect()
}

fn callback_stub(callback: &Callback) -> Suggestion {
    Suggestion {
        before_cursor: format!("{}({})\n    ", callback.name(), callback.parameters()),
        after_cursor: "\nend".into(),
        ..plain(callback.name(), callback.parameters())
    }
}

fn globals(in_script: impl Iterator<Item = Suggestion>) -> Vec<Suggestion> {
    let libraries = API.iter().filter(|entry| entry.is_library).map(|entry| entry.owner);
    let built_in = KEYWORDS.into_iter().chain(libraries).chain(LUAU_GLOBALS.split(' ')).map(|name| plain(name, ""));
    in_script.chain(built_in).chain(from_api(|entry| entry.owner.is_empty())).collect()
}
