//! What might be meant by the word that is being typed.

use super::lexer::{KEYWORDS, Token, is_word, tokens};
use cuelight_runtime::Callback;
use cuelight_runtime::script::reference::{Entry, entries};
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
    /// What replaces the word, before and after the cursor.
    pub parts: [String; 2],
}

fn plain(name: &str, detail: &str) -> Suggestion {
    Suggestion { name: name.into(), detail: detail.into(), parts: [name.into(), String::new()] }
}

/// Where the word before the byte `cursor` begins, and the suggestions for it, the likeliest first.
pub fn suggest(text: &str, cursor: usize) -> (usize, Vec<Suggestion>) {
    static API: LazyLock<Vec<Entry>> = LazyLock::new(entries);
    let before = text[..cursor].trim_end_matches(is_word);
    let (word, mark) = (
        &text[before.len()..cursor],
        before.chars().next_back().filter(|it| ".:".contains(*it) && !before.ends_with("..")),
    );
    let lead = &before[..before.len() - usize::from(mark.is_some())];
    let (further, owner) = lead.split_at(lead.trim_end_matches(is_word).len());
    let token = tokens(text).find(|(_, range)| range.end >= cursor).map(|it| it.0);
    if matches!(token, Some(Token::Comment | Token::Text | Token::Number)) || word.is_empty() && mark.is_none() {
        return (cursor, Vec::new());
    }
    let own =
        tokens(text).filter(|(token, range)| matches!(token, Token::Name | Token::Call) && range.start != before.len());
    let own = own
        .filter(|(_, range)| text[..range.start].ends_with(['.', ':']) == mark.is_some())
        .map(|(_, range)| plain(&text[range], ""));
    let from_api = |test: &dyn Fn(&Entry) -> bool| {
        API.iter().filter(|it| test(it)).map(|it| plain(&it.name, &it.signature)).collect::<Vec<_>>()
    };
    let mut all: Vec<Suggestion> = match mark {
        Some(_) if further.ends_with("function ") => {
            let whole = |it: &Callback| Suggestion {
                parts: [format!("{}({})\n    ", it.name(), it.parameters()), "\nend".into()],
                ..plain(it.name(), it.parameters())
            };
            Callback::ALL.iter().map(whole).collect()
        }
        Some('.') if API.iter().any(|it| it.is_library && it.owner == owner) => {
            from_api(&|it| it.is_library && it.owner == owner)
        }
        Some('.') if let Some((_, names)) = LUAU_LIBRARIES.iter().find(|it| it.0 == owner) => {
            names.split(' ').map(|it| plain(it, "")).collect()
        }
        Some(mark) => {
            // Types are not known here, but things tend to be named after them.
            let is_likely = |it: &Entry| {
                it.owner.eq_ignore_ascii_case(owner)
                    || matches!((owner, it.owner), ("self", "Component") | ("other", "Entity"))
            };
            let fits = |it: &Entry| !it.is_library && !it.owner.is_empty() && it.is_function == (mark == ':');
            from_api(&|it| fits(it) && is_likely(it)).into_iter().chain(own).chain(from_api(&fits)).collect()
        }
        None => {
            let libraries = API.iter().filter(|it| it.is_library).map(|it| it.owner);
            own.chain(KEYWORDS.into_iter().chain(libraries).chain(LUAU_GLOBALS.split(' ')).map(|it| plain(it, "")))
                .chain(from_api(&|it| it.owner.is_empty()))
                .collect()
        }
    };
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|it| it.name.to_lowercase().starts_with(&word.to_lowercase()) && seen.insert(it.name.clone()));
    // A word that is whole needs no help, and Enter after it must begin a line.
    if all.iter().any(|it| it.parts[0] == word) {
        all.clear();
    }
    (before.len(), all)
}
