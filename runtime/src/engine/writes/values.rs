//! The parts of a value, where two values differ, and a value in words.
//!
//! A step from a value to a part is a name, a position such as `[2]`, or an axis.

use crate::engine::luau::lexer::is_word;
use crate::schema::{EntityRef, Value};
use crate::world::World;
use rustc_hash::FxHashMap;

const AXES: [&str; 3] = ["x", "y", "z"];
/// A table in words is cut short after this many characters.
const MAX_TABLE_TEXT: usize = 60;

/// Whether two names are the same but for their case and underscores, as a field's are in a file and in a script.
pub(super) fn is_spelling_of(name: &str, field: &str) -> bool {
    let letters = |text: &str| text.replace('_', "").to_lowercase();
    name == field || letters(name) == letters(field)
}

fn position(step: &str) -> Option<usize> {
    step.strip_prefix('[')?.strip_suffix(']')?.parse::<usize>().ok()?.checked_sub(1)
}

fn part(value: Value, step: &str) -> Option<Value> {
    match value {
        Value::Vector(vector) => {
            let axis = AXES.iter().position(|axis| axis.eq_ignore_ascii_case(step))?;
            // Through text, 0.1 stays 0.1 and does not become 0.10000000149.
            vector[axis].to_string().parse().ok().map(Value::Number)
        }
        Value::List(items) => items.into_iter().nth(position(step)?),
        Value::Map(fields) => fields.into_iter().find(|(name, _)| name == step).map(|(_, value)| value),
        Value::Record(fields) | Value::Variant(_, Some(fields)) => {
            fields.into_iter().find(|(name, _)| is_spelling_of(step, name)).map(|(_, value)| value)
        }
        _ => None,
    }
}

/// What the steps lead to, or nil.
pub(super) fn follow(value: Value, steps: &[String]) -> Value {
    steps.iter().try_fold(value, |value, step| part(value, step)).unwrap_or(Value::None)
}

fn parts(value: &Value) -> Option<Vec<(String, &Value)>> {
    match value {
        Value::List(items) => Some((1..).zip(items).map(|(number, item)| (format!("[{number}]"), item)).collect()),
        Value::Map(fields) | Value::Record(fields) => {
            Some(fields.iter().map(|(name, value)| (name.to_string(), value)).collect())
        }
        _ => None,
    }
}

/// A step as it is written after the one before.
pub(super) fn step_in_words(step: &str) -> String {
    if step.starts_with('[') {
        step.to_owned()
    } else if !step.is_empty() && step.chars().all(is_word) {
        format!(".{step}")
    } else {
        format!("[{step:?}]")
    }
}

/// An innermost part in which two values differ.
pub(super) struct Difference<'a> {
    /// The way to it, such as `[2].reserve`.
    pub path: String,
    pub values: [&'a Value; 2],
}

/// Every such part, in order. One that is missing counts as nil.
pub(super) fn differences<'a>(first: &'a Value, second: &'a Value) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    collect_differences(String::new(), [first, second], &mut found);
    found
}

fn collect_differences<'a>(path: String, values: [&'a Value; 2], found: &mut Vec<Difference<'a>>) {
    let already_found = found.len();
    if values[0] == values[1] {
        return;
    }
    if let [Some(first), Some(second)] = values.map(parts) {
        let mut unmatched: FxHashMap<&str, &Value> = second.iter().map(|(name, value)| (&**name, *value)).collect();
        for (name, value) in &first {
            let other = unmatched.remove(&**name).unwrap_or(&Value::None);
            collect_differences(path.clone() + &step_in_words(name), [value, other], found);
        }
        for (name, value) in second.iter().filter(|(name, _)| unmatched.contains_key(&**name)) {
            collect_differences(path.clone() + &step_in_words(name), [&Value::None, value], found);
        }
    }
    if found.len() == already_found {
        found.push(Difference { path, values });
    }
}

/// A value as a script would write it, with entities by their paths.
pub(super) fn in_words(world: &World, value: &Value) -> String {
    match (value, parts(value)) {
        (Value::None, _) => "nil".to_owned(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Vector(v), _) => format!("({}, {}, {})", v.x + 0.0, v.y + 0.0, v.z + 0.0),
        (Value::Entity(EntityRef::Live(key)), _) if world.get(*key).is_some() => world.path(*key),
        (Value::Entity(EntityRef::Live(_)), _) => "a destroyed entity".to_owned(),
        (_, Some(parts)) if parts.is_empty() => "{}".to_owned(),
        (_, Some(parts)) => {
            let mut entries = Vec::new();
            let mut length = 0;
            for (index, (name, value)) in parts.into_iter().enumerate() {
                if length > MAX_TABLE_TEXT {
                    entries.push("…".to_owned());
                    break;
                }
                let value = in_words(world, value);
                entries.push(if position(&name) == Some(index) { value } else { format!("{name} = {value}") });
                length += entries[index].len();
            }
            format!("{{ {} }}", entries.join(", "))
        }
        _ => value.to_string(),
    }
}
