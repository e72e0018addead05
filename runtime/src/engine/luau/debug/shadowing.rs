//! Finds which of several locals of one name a line means.
//!
//! Luau lists a function's locals block by block, innermost first, and those of one block in the order of their
//! declarations. It does not say where a block ends, so that is read from the text.

use crate::engine::luau::lexer::{is_word, words};

/// An `if` that follows one of these begins an expression, which has no block and no `end`.
fn expects_value(word: &str) -> bool {
    let is_operator = word.len() == 1 && "=(,{[.+-*/%^<>#".contains(word);
    is_operator || ["return", "and", "or", "not", "in", "if", "elseif", "while", "until"].contains(&word)
}

struct Block<'a> {
    opener: &'a str,
    declarations: usize,
}

/// How often a name has been declared, before a line, in the innermost open block that declares it.
pub(super) fn declarations_in_innermost_block(text: &str, line: u32, name: &str) -> usize {
    let end: usize = text.split_inclusive('\n').take((line as usize).saturating_sub(1)).map(str::len).sum();
    let open = |opener| Block { opener, declarations: 0 };
    let mut blocks = vec![open("file")];
    let mut previous = "";
    let mut wants_value = false;
    let mut is_declaring = false;
    let mut words = words(&text[..end]).map(|(word, _)| word).peekable();
    while let Some(word) = words.next() {
        let is_in_expression = blocks.last().is_some_and(|block| block.opener == "if");
        let is_declared = is_declaring && word == name && ["local", "for", "(", ","].contains(&previous)
            || word == "function" && previous == "local" && words.peek() == Some(&name);
        if is_declared && let Some(block) = blocks.last_mut() {
            block.declarations += 1;
        }
        match word {
            "if" if wants_value => blocks.push(open(word)),
            "then" | "elseif" if is_in_expression => {}
            "else" if is_in_expression => _ = blocks.pop(),
            "function" | "for" | "do" | "then" | "repeat" => blocks.push(open(word)),
            "else" | "elseif" | "until" | "end" => {
                // A loop's variables have a block around that of its body.
                if blocks.pop().is_some_and(|block| block.opener == "do") {
                    blocks.pop_if(|block| block.opener == "for");
                }
                blocks.extend((word == "else").then(|| open(word)));
            }
            _ => {}
        }
        let is_name = word.starts_with(is_word);
        is_declaring = match word {
            "local" | "for" | "function" => true,
            "=" | "in" | ")" => false,
            _ => {
                is_declaring
                    && !(is_name && previous.starts_with(is_word) && !["local", "for", "function"].contains(&previous))
            }
        };
        wants_value = expects_value(word) || is_in_expression && ["then", "else"].contains(&word);
        previous = word;
    }
    blocks.iter().rev().map(|block| block.declarations).find(|&count| count > 0).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::declarations_in_innermost_block;

    #[test]
    fn blocks_are_followed_through_the_text() {
        for (text, count) in [
            ("local x = 1 local y, x: number = x, 2", 2),
            ("local x = 1 do local x = f(x, x)", 1),
            ("local x = 1 do local x end local x", 2),
            ("function S:f(a, x) local x = if a then if x then 1 else 2 else 3", 2),
            ("local x local x for _, x in t do", 1),
            ("local x for _, x in t do local x end local function x() end", 2),
            ("local x if a then local x local x elseif b then local x else", 1),
            ("local x repeat local x until a local y f(y, x)", 1),
        ] {
            assert_eq!(declarations_in_innermost_block(&format!("{text}\nlocal x"), 2, "x"), count, "{text}");
        }
    }
}
