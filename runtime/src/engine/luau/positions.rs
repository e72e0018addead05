//! Finds where a script's file assigns the keys of its class. Luau keeps no positions for the entries of a table.

use super::lexer::words;

/// A place where a key gets a value: `S.key = …`, `S["key"] = …`, `key = …` in a table, or `function S:key`.
struct Assignment<'a> {
    key: &'a str,
    offset: usize,
    /// The table constructor that this is an entry of, if it is one.
    within: Option<Constructor<'a>>,
    /// Whether this is a field of `self`, which belongs to an instance rather than to the class.
    is_on_self: bool,
}

#[derive(Clone, Copy)]
struct Constructor<'a> {
    /// The key or the variable that the table is assigned to, if it is assigned to one.
    assigned_to: Option<&'a str>,
    /// Whether the table is inside another constructor.
    is_nested: bool,
}

pub(super) struct KeyPositions<'a> {
    text: &'a str,
    assignments: Vec<Assignment<'a>>,
}

impl<'a> KeyPositions<'a> {
    pub fn of(text: &'a str) -> Self {
        let (words, offsets): (Vec<&str>, Vec<usize>) = words(text).unzip();
        let mut assignments = Vec::new();
        let mut open: Vec<Constructor> = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            let before = &words[..index];
            match word {
                "{" => {
                    let assigned_to = if let [.., name, "="] = before { Some(*name) } else { None };
                    open.push(Constructor { assigned_to, is_nested: !open.is_empty() });
                }
                "}" => {
                    open.pop();
                }
                _ => {
                    if let Some((key, before)) = assigned_key(before, word, &words[index + 1..]) {
                        let within = if matches!(before, [.., "{" | "," | ";"]) { open.last().copied() } else { None };
                        let is_field = matches!(before, [.., "." | ":"]) || key != word;
                        if is_field || within.is_some() {
                            let is_on_self = matches!(before, [.., "self"] | [.., "self", "."]);
                            assignments.push(Assignment { key, offset: offsets[index], within, is_on_self });
                        }
                    }
                }
            }
        }
        Self { text, assignments }
    }

    fn first(&self, key: &str, test: impl Fn(&Assignment) -> bool) -> Option<usize> {
        self.assignments.iter().find(|it| it.key == key && !it.is_on_self && test(it)).map(|it| it.offset)
    }

    /// The offset at which one of the class's own keys, such as `order` or `onUpdate`, is assigned.
    pub fn class_key(&self, key: &str) -> Option<usize> {
        self.first(key, |it| it.within.is_none()).or_else(|| {
            self.first(key, |it| {
                it.within.is_some_and(|table| !table.is_nested && table.assigned_to != Some("properties"))
            })
        })
    }

    /// The offset at which a property is declared.
    pub fn property(&self, name: &str) -> Option<usize> {
        self.entry("properties", name)
    }

    /// The offset of an entry of the table that is assigned to `table`.
    pub fn entry(&self, table: &str, name: &str) -> Option<usize> {
        self.first(name, |it| it.within.is_some_and(|within| within.assigned_to == Some(table)))
            .or_else(|| self.first(name, |_| true))
    }

    /// The line of an offset, from 1. With no offset it is the last line, where a script returns its class.
    pub fn line(&self, offset: Option<usize>) -> u32 {
        let line = match offset {
            Some(offset) => self.text[..offset].matches('\n').count() + 1,
            None => self.text.lines().count().max(1),
        };
        line as u32
    }
}

/// If `word` is being assigned or is the name of a method, gives that key and the words before the whole of it.
fn assigned_key<'a, 'b>(before: &'b [&'a str], word: &'a str, after: &[&str]) -> Option<(&'a str, &'b [&'a str])> {
    match (before, after) {
        (_, ["=", "=", ..] | ["]", "=", "=", ..]) => None,
        ([outer @ .., "["], ["]", "=", ..]) => {
            Some((word.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?, outer))
        }
        (_, ["=", ..]) | ([.., "function", _, "." | ":"], _) => Some((word, before)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_of_key(text: &str, key: &str) -> u32 {
        let positions = KeyPositions::of(text);
        positions.line(positions.class_key(key))
    }

    #[test]
    fn a_key_is_found_where_it_is_assigned_and_not_where_its_letters_are() {
        let decoys = "local S = {} -- S.order = 1\n\
                      local border, order = 'S.order = 2', [[\n S.order = 3 ]]\n\
                      S.properties = { order = 4 }\n\
                      function S:onAwake() self.order = 5 return S.order == 6 end\n";
        for assignment in ["S.order = {}", "S['order'] = {}", "function S:order() end", "S = { order = {} }"] {
            assert_eq!(line_of_key(&format!("{decoys}{assignment}\nreturn S"), "order"), 6, "{assignment}");
        }
        assert_eq!(line_of_key(&format!("{decoys}\nreturn S"), "order"), 7);
    }

    #[test]
    fn properties_are_found_among_the_entries_of_their_own_table() {
        let text = "-- properties: min = 0\n\
                    local limits = { speed = 9 }\n\
                    S.properties = {\n\
                    size = Property.number(1, { min = 0, tooltip = 'speed = 3' }),\n\
                    speed = 2,\n\
                    [\"min\"] = 1,\n\
                    }";
        let positions = KeyPositions::of(text);
        assert_eq!(["size", "speed", "min"].map(|name| positions.line(positions.property(name))), [4, 5, 6]);
    }
}
