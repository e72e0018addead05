//! Keeps a script's own globals working when a later release adds a library of the same name.
//!
//! `Random = Random or {}` must not find the engine's `Random`, so a file that assigns such a name does not see it.

use super::api::later_globals;
use super::convert::frozen;
use super::lexer::{is_word, words};
use mlua::{Lua, Table};

/// The engine's globals that a file with this text sees.
pub(super) fn globals_for(lua: &Lua, text: &str) -> mlua::Result<Table> {
    let own: Vec<&str> = later_globals().filter(|name| assigns_global(text, name)).collect();
    if own.is_empty() {
        return Ok(lua.globals());
    }
    let visible = lua.create_table()?;
    for entry in lua.globals().pairs::<String, mlua::Value>() {
        let (name, value) = entry?;
        if !own.contains(&name.as_str()) {
            visible.raw_set(name, value)?;
        }
    }
    Ok(frozen(visible))
}

pub fn assigns_global(text: &str, name: &str) -> bool {
    if !text.contains(name) {
        return false;
    }
    let words: Vec<&str> = words(text).map(|(word, _)| word).collect();
    // The constructors and the blocks that are open, innermost last.
    let mut open = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        match word {
            "{" | "function" | "do" | "if" | "repeat" => open.push(word),
            "end" | "until" if open.last() != Some(&"{") => _ = open.pop(),
            // An `if` expression has no `end`, so it may still be open here.
            "}" => while open.pop().is_some_and(|opener| opener != "{") {},
            _ if word == name && open.last() != Some(&"{") && is_assigned(&words[..index], &words[index + 1..]) => {
                return true;
            }
            _ => {}
        }
    }
    false
}

/// Whether the name between these words is a global that is being given a value.
fn is_assigned(mut before: &[&str], mut after: &[&str]) -> bool {
    let is_name = |word: &str| word.starts_with(is_word);
    match (before, after) {
        ([.., "local", "function"], _) => return false,
        ([.., "function"], ["(", ..]) => return true,
        _ => {}
    }
    // The name may be one of several that a statement assigns.
    while let [earlier @ .., name, ","] = before
        && is_name(name)
    {
        before = earlier;
    }
    while let [",", name, later @ ..] = after
        && is_name(name)
    {
        after = later;
    }
    let is_other_name = matches!(before, [.., "local" | "for" | "type" | "." | ":" | "|" | "&" | ">"]);
    !is_other_name && matches!(after, ["=", next, ..] if *next != "=")
}

#[cfg(test)]
mod tests {
    use super::assigns_global;

    #[test]
    fn an_assignment_is_told_from_other_uses_of_a_name() {
        for text in [
            "Random = Random or {}",
            "function Random(n) end",
            "a, Random, b = 1, 2, 3",
            "return { start = function() Random = 1 end }",
            "local t = { a = if x then 1 else 2 } Random = t",
        ] {
            assert!(assigns_global(text, "Random"), "{text}");
        }
        for text in [
            "local Random = Random",
            "local a, Random = 1, Random",
            "local r: Random = Random.new()",
            "local t = { a = 1, Random = Random }",
            "self.Random = Random.new() -- Random = 1",
            "if Random == nil then print('Random = 1') end",
            "function Random.pick() end",
        ] {
            assert!(!assigns_global(text, "Random"), "{text}");
        }
    }
}
