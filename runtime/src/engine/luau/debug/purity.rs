//! Tells, from its text alone, that an expression calls nothing that could change a run.
//!
//! An expression cannot assign, so only a call can have an effect. A script's own code is kept from running by the line
//! hook, and so this is about the functions of Luau and of the engine.

use crate::engine::luau::lexer::{KEYWORDS, is_word, words};

const GLOBALS: [&str; 11] = [
    "getmetatable",
    "next",
    "rawequal",
    "rawget",
    "rawlen",
    "select",
    "tonumber",
    "tostring",
    "type",
    "typeof",
    "unpack",
];

fn is_reading_method(name: &str) -> bool {
    const OF_STRINGS: [&str; 10] = ["byte", "find", "format", "len", "lower", "match", "rep", "split", "sub", "upper"];
    const OF_HANDLES: [&str; 11] = [
        "findByName",
        "findByPath",
        "getChild",
        "getVariable",
        "inverseTransformDirection",
        "inverseTransformPoint",
        "isDone",
        "isInGroup",
        "transformDirection",
        "transformPoint",
        "worldToScreen",
    ];
    name.starts_with("getComponent") || OF_STRINGS.contains(&name) || OF_HANDLES.contains(&name)
}

fn is_reading_function(library: &str, name: &str) -> bool {
    match library {
        "bit32" | "utf8" | "vector" => true,
        "math" => !name.starts_with("random"),
        // `gsub` calls the function that it is given.
        "string" => name != "gsub",
        "table" => ["clone", "concat", "find", "isfrozen", "maxn", "unpack"].contains(&name),
        "buffer" => name == "len" || name.starts_with("read"),
        "Input" => ["axis", "isDown", "wasPressed", "wasReleased"].contains(&name),
        "Scene" => ["findByName", "findByPath", "getGroup"].contains(&name),
        "Game" => name == "getVariable",
        "Save" => name == "get",
        _ => false,
    }
}

/// Splits a text such as `left={self.ammo}` into pieces, each with whether it stood between braces. A brace that is
/// never closed, or that follows a backslash, is plain text.
pub(super) fn pieces(template: &str) -> Vec<(&str, bool)> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while let Some(open) = rest.find('{') {
        let inside = &rest[open + 1..];
        if let Some(before) = rest[..open].strip_suffix('\\') {
            pieces.extend([(before, false), ("{", false)]);
            rest = inside;
            continue;
        }
        let mut depth = 1;
        let close = words(inside).find(|&(word, _)| {
            depth += i32::from(word == "{") - i32::from(word == "}");
            depth == 0
        });
        let Some((_, close)) = close else { break };
        pieces.extend([(&rest[..open], false), (&inside[..close], true)]);
        rest = &inside[close + 1..];
    }
    pieces.push((rest, false));
    pieces
}

/// The name of the first call in an expression that is not known only to read. `is_local` says which names are not the
/// globals that they seem to be.
pub(super) fn first_risky_call<'a>(expression: &'a str, is_local: &dyn Fn(&str) -> bool) -> Option<&'a str> {
    let words: Vec<&str> = words(expression).map(|(word, _)| word).collect();
    let is_string = |word: &str| word.len() > 1 && word.starts_with(['"', '\'', '`', '[']);
    let is_name = |word: &str| word.starts_with(is_word) && (word == "type" || !KEYWORDS.contains(&word));
    for (index, &word) in words.iter().enumerate() {
        if word == "function" || words[index..].starts_with(&["<", "<"]) {
            return Some("a function");
        }
        if word.starts_with('`') {
            // Any brace may open an interpolation, whatever stands before it.
            let mut inner = word.match_indices('{').map(|(at, _)| &word[at + 1..]);
            if let Some(risky) = inner.find_map(|rest| first_risky_call(rest.trim_end_matches('`'), is_local)) {
                return Some(risky);
            }
        }
        if word != "(" && word != "{" && !is_string(word) {
            continue;
        }
        let (name, is_safe) = match words[..index] {
            [.., ":", name] if is_name(name) => (name, is_reading_method(name)),
            [.., "." | ":", _, ".", name] if is_name(name) && words.get(index.wrapping_sub(5)) != Some(&".") => {
                (name, false)
            }
            [.., library, ".", name] if is_name(name) && library != "." => {
                (name, !is_local(library) && is_reading_function(library, name))
            }
            [.., name] if is_name(name) => (name, !is_local(name) && GLOBALS.contains(&name)),
            [.., ")" | "]"] => ("a function", false),
            _ => continue,
        };
        if !is_safe {
            return Some(name);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_that_could_change_a_run_are_found_however_they_are_written() {
        let risky = |text| first_risky_call(text, &|name| name == "select");
        for text in [
            "self.hp > 0 and (a or b) and not (c)",
            "math.floor(x) .. tostring(y) .. math.abs(z)",
            "self.entity:getComponent('Light').intensity + #{ 1, 2 }",
            "`{self.a} and {math.abs(b)}` == 'fire()'",
            "type(x) == 'table' and x[1]",
        ] {
            assert_eq!(risky(text), None, "{text}");
        }
        for (text, name) in [
            ("self:fire()", "fire"),
            ("1 + math.random()", "random"),
            ("table.insert (t, 1)", "insert"),
            ("print 'x'", "print"),
            ("print [[x]]", "print"),
            ("spawn { 1 }", "spawn"),
            ("self.math.abs(1)", "abs"),
            ("t['f'](1)", "a function"),
            ("(f)(1)", "a function"),
            ("select(1)", "select"),
            ("`a {fire()}`", "fire"),
            ("f<<number>>(1)", "a function"),
            ("function() end", "a function"),
        ] {
            assert_eq!(risky(text), Some(name), "{text}");
        }
    }

    #[test]
    fn a_template_is_split_at_its_braces() {
        let split = pieces(r"a={t[1]} \{b} { #{ 1 } .. '}' } {open");
        let wanted = [
            ("a=", false),
            ("t[1]", true),
            (" ", false),
            ("{", false),
            ("b} ", false),
            (" #{ 1 } .. '}' ", true),
            (" {open", false),
        ];
        assert_eq!(split, wanted);
    }
}
