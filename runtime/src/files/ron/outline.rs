//! Where each field and value of a RON text stands.
//!
//! The `ron` crate gives no positions, and a scene is too large to keep one for every field. So reading keeps the
//! offset of each entity and component, and the few characters from there on are outlined when a position is needed.
//! Any text has an outline, however broken it is.

use super::lexer::{literal_length, skip_blank};
use crate::base::{Offsets, Place};
use crate::schema::Value;
use std::ops::Range;

/// Brackets inside this many others are skipped. No valid file comes near it.
const MAX_DEPTH: usize = 1024;

/// How many names a path given to [`locate`] may have.
const MAX_LOCATED_DEPTH: usize = 2;

/// One value, such as `1.5`, `"a.png"` or `Mesh(shape: Cube)`.
#[derive(Debug, Default)]
pub struct Node {
    /// The field's name or the map's key, if the value has one.
    pub key: Option<String>,
    /// Where the key begins, or else the value.
    pub start: usize,
    /// The bytes of the value.
    pub span: Range<usize>,
    /// The word before the brackets, or the whole of a bare word or a number.
    pub name: String,
    /// What a string literal says.
    pub text: Option<String>,
    pub children: Vec<Node>,
}

impl Node {
    /// The value that begins at `offset`.
    pub fn of_value(text: &str, offset: usize) -> Self {
        Scanner { text, at: text.floor_char_boundary(offset) }.value(0)
    }

    /// The fields from `offset` to the bracket that closes them, as one node's children. From 0, it is a whole file.
    pub fn of_fields(text: &str, offset: usize) -> Self {
        let mut scanner = Scanner { text, at: text.floor_char_boundary(offset) };
        let children = scanner.items(0);
        Self { start: offset, span: offset..scanner.at, children, ..Self::default() }
    }

    /// One of the fields from `offset` on. Those after it are not read, since they may be a whole tree of entities.
    pub fn of_field(text: &str, offset: usize, name: &str) -> Option<Self> {
        let mut scanner = Scanner { text, at: text.floor_char_boundary(offset) };
        std::iter::from_fn(|| scanner.next_item(0)).find(|item| item.key.as_deref() == Some(name))
    }

    /// The record that a file holds, after any `#![enable(…)]` lines.
    pub fn of_file(text: &str) -> Self {
        Self::of_fields(text, 0).children.pop().unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key.as_deref() == Some(name))
    }

    /// The field at the end of a path of names, or the last one on the path that is written.
    pub fn nearest(&self, path: &[&str]) -> &Self {
        match path.split_first() {
            Some((name, rest)) if let Some(child) = self.field(name) => child.nearest(rest),
            _ => self,
        }
    }

    /// Where a string stands at or under this node, as a key or as a value.
    pub fn find_text(&self, text: &str) -> Option<usize> {
        if self.text.as_deref() == Some(text) {
            return Some(self.span.start);
        }
        let find =
            |child: &Self| if child.key.as_deref() == Some(text) { Some(child.start) } else { child.find_text(text) };
        self.children.iter().find_map(find)
    }

    /// The node as a value with the same strings in the same order. Numbers and bare words are left out, as `None`.
    pub fn to_value(&self) -> Value {
        if let Some(text) = &self.text {
            return Value::Text(text.clone());
        }
        match &self.children[..] {
            [] => Value::None,
            [Self { text: Some(path), .. }] if self.name == "Asset" => Value::Asset(path.clone()),
            children if children.iter().all(|child| child.key.is_none()) => {
                Value::List(children.iter().map(Self::to_value).collect())
            }
            children => {
                let field = |child: &Self| (child.key.clone().unwrap_or_default().into(), child.to_value());
                Value::Variant(self.name.clone().into(), Some(children.iter().map(field).collect()))
            }
        }
    }

    /// Lists this node at `path`, and the strings and the fields under it.
    fn index(&self, path: &mut Vec<String>, offsets: &mut Offsets) {
        offsets.entry(path.clone()).or_insert(self.start);
        let mut strings = Vec::new();
        self.collect_strings(&mut strings);
        for string in strings {
            let key = string_key(path, string.text.as_deref().unwrap_or_default());
            offsets.entry(key).or_insert(string.span.start);
        }
        for (index, child) in self.children.iter().enumerate() {
            // A record in a list goes by its index.
            let key = child
                .key
                .clone()
                .or_else(|| (path.len() == 1 && !child.children.is_empty()).then(|| index.to_string()));
            if let Some(key) = key
                && path.len() < MAX_LOCATED_DEPTH
            {
                path.push(key);
                child.index(path, offsets);
                path.pop();
            }
        }
    }

    fn collect_strings<'a>(&'a self, strings: &mut Vec<&'a Self>) {
        if self.text.is_some() {
            strings.push(self);
        }
        for child in &self.children {
            child.collect_strings(strings);
        }
    }
}

/// A string under a field has a longer key than any field has, so the two cannot be confused.
fn string_key(path: &[String], text: &str) -> Vec<String> {
    let mut key = path.to_vec();
    key.resize(MAX_LOCATED_DEPTH, String::new());
    key.push(text.to_owned());
    key
}

/// The place of a field in what `outline` finds at `place`, or of a string in that field's value. The field is the one
/// at the end of `path`, or else the last one on the path that is written.
pub fn locate(place: &Place, outline: fn(&str, usize) -> Node, path: &[&str], text: Option<&str>) -> Place {
    let offsets = place.source.offsets_in(place.offset, || {
        let mut offsets = Offsets::default();
        outline(&place.source.text, place.offset).index(&mut Vec::new(), &mut offsets);
        offsets
    });
    let mut path: Vec<String> = path.iter().map(ToString::to_string).collect();
    while !offsets.contains_key(&path) && path.pop().is_some() {}
    let found = text.and_then(|text| offsets.get(&string_key(&path, text))).or_else(|| offsets.get(&path));
    Place { offset: found.copied().unwrap_or(place.offset), ..place.clone() }
}

/// Lets `edit` change the strings of each value in a RON text, in place. Every other byte is kept.
pub fn edit_strings(text: &str, mut edit: impl FnMut(&mut Value)) -> String {
    let mut scanner = Scanner { text, at: 0 };
    let mut tops = Vec::new();
    // A stray closing bracket ends the items early, and must not hide those after it.
    while scanner.at < text.len() {
        tops.extend(scanner.items(0));
    }
    let mut old_strings = Vec::new();
    let mut new_strings = Vec::new();
    for top in &tops {
        top.collect_strings(&mut old_strings);
        let mut value = top.to_value();
        edit(&mut value);
        value.visit(&mut |value| {
            if let Value::Text(string) | Value::Asset(string) = value {
                new_strings.push(string.clone());
            }
        });
    }
    let mut edited = String::new();
    let mut copied = 0;
    for (old, new) in old_strings.into_iter().zip(new_strings) {
        if old.text.as_ref() != Some(&new) {
            edited += &format!("{}{new:?}", &text[copied..old.span.start]);
            copied = old.span.end;
        }
    }
    edited + &text[copied..]
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl Scanner<'_> {
    /// Moves past spaces and comments, and gives the next character.
    fn peek(&mut self) -> Option<char> {
        let rest = skip_blank(&self.text[self.at..]);
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    /// The items up to the next closing bracket, which is passed too.
    fn items(&mut self, depth: usize) -> Vec<Node> {
        std::iter::from_fn(|| self.next_item(depth)).collect()
    }

    fn next_item(&mut self, depth: usize) -> Option<Node> {
        loop {
            match self.peek()? {
                ')' | ']' | '}' => {
                    self.at += 1;
                    return None;
                }
                ',' | ':' => self.at += 1,
                _ => return Some(self.item(depth)),
            }
        }
    }

    /// A value, with the key before it if there is one.
    fn item(&mut self, depth: usize) -> Node {
        let first = self.value(depth);
        if self.peek() != Some(':') {
            return first;
        }
        self.at += 1;
        Node { key: Some(first.text.unwrap_or(first.name)), start: first.start, ..self.value(depth) }
    }

    fn value(&mut self, depth: usize) -> Node {
        self.peek();
        let start = self.at;
        let rest = &self.text[start..];
        let mut node = Node { start, ..Node::default() };
        if let Some(length) = literal_length(rest) {
            self.at += length;
            return Node { span: start..self.at, text: ron::from_str(&rest[..length]).ok(), ..node };
        }
        let is_punctuation = |c: char| "()[]{},:".contains(c);
        // A word takes its first character whatever that is, so that a stray quote or slash is passed.
        let ends_word =
            |&(index, c): &(usize, char)| is_punctuation(c) || index > 0 && (c.is_whitespace() || "\"/".contains(c));
        let length = rest.char_indices().find(ends_word).map_or(rest.len(), |(index, _)| index);
        node.name = rest[..length].to_owned();
        self.at += length;
        let mut end = self.at;
        if matches!(self.peek(), Some('(' | '[' | '{')) {
            self.at += 1;
            if depth < MAX_DEPTH {
                node.children = self.items(depth + 1);
            }
            end = self.at;
        }
        Node { span: start..end, ..node }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shout(value: &mut Value) {
        match value {
            Value::Text(text) | Value::Asset(text) => *text = text.to_uppercase(),
            Value::List(items) => {
                for item in items {
                    shout(item);
                }
            }
            Value::Variant(_, Some(fields)) => {
                for (_, value) in fields {
                    shout(value);
                }
            }
            _ => {}
        }
    }

    #[test]
    fn a_field_is_not_confused_with_a_comment_a_string_or_a_field_of_something_else() {
        let text = "A(name: \"clip: )\", /* clip: */ inner: (clip: 1), // clip:\n clip: 2), B(clip: 3)";
        let start = Node::of_value(text, 0).field("clip").unwrap().start;
        assert!(text[start..].starts_with("clip: 2"));
        assert!(Node::of_value("A(), B(clip: 3)", 0).field("clip").is_none());
    }

    #[test]
    fn editing_strings_keeps_keys_comments_and_layout() {
        let text = "#![enable(implicit_some)]\r\nA( a:\"x\" , // \"y\"\r\n m: {\"k\": [Asset(\"z\"), r#\"w\"#, \"UP\"]})) \"v\"";
        let edited =
            "#![enable(implicit_some)]\r\nA( a:\"X\" , // \"y\"\r\n m: {\"k\": [Asset(\"Z\"), \"W\", \"UP\"]})) \"V\"";
        assert_eq!(edit_strings(text, shout), edited);
    }

    #[test]
    fn any_text_has_an_outline_and_is_kept_by_an_edit_that_changes_nothing() {
        let pieces = [
            "(", ")", "[", "]", "{", "}", ",", ":", "\"", "'", "\\", "/", "*", "r#", "é", "a", " ", "\n", "Asset",
            "\"s\"",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..24)).map(|_| random.choice(pieces).unwrap()).collect();
            assert_eq!(edit_strings(&text, |_| {}), text);
            assert!(Node::of_value(&text, random.usize(..40)).span.end <= text.len());
        }
    }
}
