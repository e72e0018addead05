//! Suggestions for the word that is being typed in a script.

use cuelight_runtime::Callback;
use cuelight_runtime::engine::luau::lexer::{KEYWORDS, Token, is_word, tokens};
use cuelight_runtime::engine::luau::reference::{Entry, entries};
use std::sync::LazyLock;

const LUAU_GLOBALS: &str =
    "assert error ipairs math pairs pcall select self string table tonumber tostring typeof vector";
const LUAU_LIBRARIES: [(&str, &str); 4] = [
    ("math", "abs atan2 ceil clamp cos deg exp floor huge lerp max min noise pi rad random round sign sin sqrt tan"),
    ("vector", "abs angle clamp create cross dot magnitude max min normalize one zero"),
    ("table", "clear clone concat find insert remove sort unpack"),
    ("string", "find format gsub lower match rep split sub upper"),
];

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

static API: LazyLock<Vec<Entry>> = LazyLock::new(entries);

fn from_api(is_wanted: impl Fn(&Entry) -> bool) -> Vec<Suggestion> {
    API.iter().filter(|entry| is_wanted(entry)).map(|entry| plain(&entry.name, &entry.signature)).collect()
}

/// Where the word before the byte `cursor` begins, and the suggestions for it, the likeliest first.
pub fn suggest(text: &str, cursor: usize) -> (usize, Vec<Suggestion>) {
    let before = text[..cursor].trim_end_matches(is_word);
    let word = &text[before.len()..cursor];
    let is_member = before.ends_with(['.', ':']) && !before.ends_with("..");
    let token = tokens(text).find(|(_, range)| range.end >= cursor).map(|(token, _)| token);
    if matches!(token, Some(Token::Comment | Token::Text | Token::Number)) || word.is_empty() && !is_member {
        return (cursor, Vec::new());
    }
    let in_script = tokens(text)
        .filter(|(token, range)| matches!(token, Token::Name | Token::Call) && range.start != before.len())
        .filter(|(_, range)| text[..range.start].ends_with(['.', ':']) == is_member)
        .map(|(_, range)| plain(&text[range], ""));
    let mut all = if is_member { members(before, in_script) } else { globals(in_script) };
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|it| it.name.to_lowercase().starts_with(&word.to_lowercase()) && seen.insert(it.name.clone()));
    // A word that is already whole gets no suggestions, so that Enter after it begins a new line.
    if all.iter().any(|it| it.before_cursor == word) {
        all.clear();
    }
    (before.len(), all)
}

/// What may follow the `.` or `:` that `before` ends with. `in_script` has the members that the script itself names.
fn members(before: &str, in_script: impl Iterator<Item = Suggestion>) -> Vec<Suggestion> {
    let is_method = before.ends_with(':');
    let lead = &before[..before.len() - 1];
    let (before_owner, owner) = lead.split_at(lead.trim_end_matches(is_word).len());
    if before_owner.ends_with("function ") {
        return Callback::ALL.iter().map(callback_stub).collect();
    }
    if !is_method {
        let in_library = from_api(|entry| entry.is_library && entry.owner == owner);
        if !in_library.is_empty() {
            return in_library;
        }
        if let Some((_, names)) = LUAU_LIBRARIES.iter().find(|(library, _)| *library == owner) {
            return names.split(' ').map(|name| plain(name, "")).collect();
        }
    }
    // Types are not known here, but variables tend to be named after them.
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
