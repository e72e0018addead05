//! Which parts of a field get tracks of their own. A record's numbers can be blended only one by one.

use cuelight_runtime::schema::Value;

/// The named parts of a value that has any.
fn parts(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::List(items) => (1u32..).zip(items).map(|(number, item)| (number.to_string(), item)).collect(),
        Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields)) => {
            fields.iter().map(|(name, value)| (name.to_string(), value)).collect()
        }
        _ => Vec::new(),
    }
}

fn under(name: &str, paths: Vec<Vec<String>>) -> Vec<Vec<String>> {
    paths.into_iter().map(|path| [vec![name.to_owned()], path].concat()).collect()
}

/// The path to each innermost part of a value. A value without parts has one, which is empty.
pub fn keyable_parts(value: &Value) -> Vec<Vec<String>> {
    let parts = parts(value);
    if parts.is_empty() {
        return vec![Vec::new()];
    }
    parts.iter().flat_map(|(name, part)| under(name, keyable_parts(part))).collect()
}

/// The paths to the innermost parts in which two values differ.
pub fn changed_parts(old: &Value, new: &Value) -> Vec<Vec<String>> {
    let old_parts = parts(old);
    let new_parts = parts(new);
    let is_other_variant = matches!((old, new), (Value::Variant(a, _), Value::Variant(b, _)) if a != b);
    let has_same_parts = old_parts.iter().map(|part| &part.0).eq(new_parts.iter().map(|part| &part.0));
    if old == new {
        Vec::new()
    } else if new_parts.is_empty() || is_other_variant || !has_same_parts {
        vec![Vec::new()]
    } else {
        old_parts
            .iter()
            .zip(&new_parts)
            .flat_map(|((name, old), (_, new))| under(name, changed_parts(old, new)))
            .collect()
    }
}
