//! Reads a class from the table that its file returns: its callbacks, its order, its bases and its properties.

use super::ClassLoader;
use crate::base::{Callback, Code, Problem, meant_callback};
use crate::engine::luau::api::declared_property;
use crate::engine::luau::classes::{ClassId, Definition, Misspelling};
use crate::engine::luau::convert::{named_entries, number_of};
use crate::engine::luau::positions::KeyPositions;
use crate::schema::{Field, Kind};
use mlua::{Table, Value};
use std::cell::LazyCell;

impl ClassLoader<'_> {
    pub(super) fn read_definition(
        &self,
        id: ClassId,
        table: Option<&Table>,
        text: &str,
    ) -> Result<Definition, Problem> {
        let path = self.classes.borrow()[id].path.clone();
        let positions = LazyCell::new(|| KeyPositions::of(text));
        let problem_at = |offset, message: &str| {
            Problem::error(Code::InvalidScript, &path, message).at_line(Some(positions.line(offset)))
        };
        let problem_at_key = |key: &str, message: &str| problem_at(positions.class_key(key), message);
        let Some(table) = table else {
            return Err(problem_at(None, "a script returns a table of callbacks; end the file with `return MyScript`"));
        };
        // A class may inherit through a metatable, so reading it can run script code.
        let read = |key: &str| self.host.run_top_level(id, &|| table.get(key));

        let mut definition = Definition::default();
        for name in Callback::ALL.iter().map(|callback| callback.name()) {
            definition.functions.push(match read(name)? {
                Value::Nil => None,
                Value::Function(function) => Some(function),
                other => {
                    let message =
                        format!("`{name}` is a callback, so it must be a function, not a {}", other.type_name());
                    return Err(problem_at_key(name, &message));
                }
            });
        }

        definition.order = match read("order")? {
            Value::Nil => 0.0,
            order
                if let Some(order) = number_of(&order)
                    && order.is_finite() =>
            {
                order
            }
            _ => {
                let message = "`order` must be a number; scripts with a lower one run earlier in each pass";
                return Err(problem_at_key("order", message));
            }
        };

        let mut last_inherited = None;
        for base in bases_of(table).iter().rev() {
            let class = self.classes.borrow().of_table(base);
            definition.bases.extend(class);
            let Ok(Some(properties)) = base.raw_get::<Option<Table>>("properties") else { continue };
            let inherited = match class {
                Some(class) => {
                    let class = &self.classes.borrow()[class];
                    declared_in(&properties, &class.path, &class.text)?
                }
                None => declared_in(&properties, &path, text)?,
            };
            declare(&mut definition.properties, inherited);
            last_inherited = Some(properties);
        }
        match read("properties")? {
            Value::Nil => {}
            Value::Table(properties) if last_inherited.as_ref() == Some(&properties) => {}
            Value::Table(properties) => declare(&mut definition.properties, declared_in(&properties, &path, text)?),
            _ => return Err(problem_at_key("properties", "`properties` must be a table, such as { speed = 1.0 }")),
        }

        definition.misspellings = misspellings(&path, table, &definition);
        Ok(definition)
    }
}

/// The tables that a class inherits from through `__index`, nearest first.
fn bases_of(class: &Table) -> Vec<Table> {
    let base_of = |table: &Table| table.metatable()?.raw_get::<Table>("__index").ok();
    let mut bases = Vec::new();
    while let Some(base) = base_of(bases.last().unwrap_or(class))
        && !bases.contains(&base)
    {
        bases.push(base);
    }
    bases
}

/// Adds properties. One that is declared again keeps its place.
fn declare(properties: &mut Vec<Field>, added: Vec<Field>) {
    let inherited = properties.len();
    for field in added {
        match properties[..inherited].iter_mut().find(|old| old.name == field.name) {
            Some(old) => *old = field,
            None => properties.push(field),
        }
    }
}

/// The fields of a `properties` table, in the order in which its file gives them, which the Inspector follows.
fn declared_in(properties: &Table, path: &str, text: &str) -> Result<Vec<Field>, Problem> {
    let positions = KeyPositions::of(text);
    let problem_at = |offset, message: &str| {
        Problem::error(Code::InvalidScript, path, message).at_line(Some(positions.line(offset)))
    };
    let entries =
        named_entries(properties).map_err(|error| problem_at(positions.class_key("properties"), error.message()))?;
    let mut fields = Vec::new();
    for (name, value) in entries {
        let field = declared_property(&name, &value);
        fields.push(field.map_err(|error| problem_at(positions.property(&name), error.message()))?);
    }
    sort_as_written(&mut fields, "properties", &positions);
    Ok(fields)
}

fn sort_as_written(fields: &mut [Field], table: &str, positions: &KeyPositions) {
    fields.sort_by_cached_key(|field| positions.entry(table, &field.name).unwrap_or(usize::MAX));
    for field in fields {
        let mut kind = &mut field.kind;
        while let Kind::List(item) = kind {
            kind = item;
        }
        if let Kind::Table(inner) = kind {
            sort_as_written(inner, &field.name, positions);
            // A table's values are kept in the order of its fields.
            if let Ok(default) = field.kind.coerce(field.default.clone()) {
                field.default = default;
            }
        }
    }
}

/// A warning for each function whose name is nearly that of a callback which the class lacks, in the order of lines.
fn misspellings(path: &str, table: &Table, definition: &Definition) -> Vec<Misspelling> {
    let mut found = Vec::new();
    for (key, value) in table.pairs::<Value, Value>().flatten() {
        let (Value::String(key), Value::Function(function)) = (key, value) else { continue };
        let written = key.to_string_lossy();
        if let Some(meant) = meant_callback(&written)
            && definition.functions[meant as usize].is_none()
        {
            let message = format!(
                "`{written}` is not a callback, so the engine never calls it; did you mean `{}`?",
                meant.name()
            );
            let line = function.info().line_defined.map(|line| line as u32);
            found.push(Misspelling {
                meant,
                written,
                warning: Problem::warning(Code::MisspeltCallback, path, message).at_line(line),
            });
        }
    }
    found.sort_by_key(|misspelling| misspelling.warning.line);
    found
}
