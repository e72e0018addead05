//! What cannot be merged, and git's markers for it.
//!
//! The merged scene is written with a token in place of each conflict, and the token's line is then replaced by both
//! sides' versions of it. So whichever side is taken of each, the result is a whole scene.

use super::flat::Key;
use cuelight_runtime::files::ron::MERGE_MARKER;
use cuelight_runtime::schema::Value;

/// Surrounds a token's number. The writer escapes it in every text.
const DELIMITER: char = '\0';

enum Sides {
    /// A field's two values. A side that has none has no line.
    Values { field: String, values: [Option<String>; 2] },
    /// What each side has done, and what has been made of that.
    Deeds { deeds: [String; 2], outcome: &'static str },
}

struct Conflict {
    entity: Key,
    sides: Sides,
}

#[derive(Default)]
pub(super) struct Conflicts(Vec<Conflict>);

impl Conflicts {
    fn add(&mut self, entity: &Key, sides: Sides) -> String {
        self.0.push(Conflict { entity: entity.clone(), sides });
        format!("{DELIMITER}{}{DELIMITER}", self.0.len() - 1)
    }

    /// Gives the token to store in the field, which must be written on a line of its own.
    pub fn of_values(&mut self, entity: &Key, field: String, values: [Option<&Value>; 2]) -> Value {
        Value::Raw(self.add(entity, Sides::Values { field, values: values.map(|value| value.map(Value::to_string)) }))
    }

    /// Gives the token to add to the entity's comments. Each deed follows "ours" or "theirs", as in "deleted it".
    pub fn of_deeds(&mut self, entity: &Key, deeds: [String; 2], outcome: &'static str) -> String {
        self.add(entity, Sides::Deeds { deeds, outcome })
    }

    /// The text with markers in place of the tokens, and a sentence for each conflict with the line of its marker.
    pub fn mark(&self, text: &str, path_of: impl Fn(&Key) -> String) -> (String, Vec<(u32, String)>) {
        let mut marked = String::with_capacity(text.len());
        let mut sentences = Vec::new();
        let mut line_number = 1;
        for line in text.split_inclusive('\n') {
            let Some((before, conflict, after)) = self.find_in(line) else {
                marked.push_str(line);
                line_number += 1;
                continue;
            };
            let (subject, [ours, theirs], sentence) = conflict.describe(&path_of(&conflict.entity), before, after);
            let block = format!("{MERGE_MARKER}{}\n{ours}=======\n{theirs}>>>>>>> theirs\n", one_line(&subject));
            sentences.push((line_number, sentence));
            line_number += block.lines().count() as u32;
            marked.push_str(&block);
        }
        (marked, sentences)
    }

    fn find_in<'a>(&self, line: &'a str) -> Option<(&'a str, &Conflict, &'a str)> {
        let (before, rest) = line.split_once(DELIMITER)?;
        let (number, after) = rest.split_once(DELIMITER)?;
        Some((before, self.0.get(number.parse::<usize>().ok()?)?, after))
    }
}

/// An entity's name may have line breaks in it.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Conflict {
    /// What the conflict is about, each side's line, and a sentence.
    fn describe(&self, path: &str, before: &str, after: &str) -> (String, [String; 2], String) {
        match &self.sides {
            Sides::Values { field, values } => {
                let lines = values.each_ref().map(|value| value.as_ref().map(|it| format!("{before}{it}{after}")));
                let [ours, theirs] = values.each_ref().map(|value| value.as_deref().unwrap_or("not set"));
                let sentence = format!("`{path}`: `{field}` is {ours} in ours, and {theirs} in theirs; keep one line");
                (format!("{path}, {field}"), lines.map(Option::unwrap_or_default), sentence)
            }
            Sides::Deeds { deeds: [ours, theirs], outcome } => {
                let line = |side: &str, deed: &str| format!("{before}// {side} {}; {outcome}.\n", one_line(deed));
                let remedy = "delete the marked lines, and then change it if need be";
                let sentence = format!("`{path}`: ours {ours}, and theirs {theirs}; {outcome}, so {remedy}");
                (path.to_owned(), [line("Ours", ours), line("Theirs", theirs)], sentence)
            }
        }
    }
}
