//! Canonical RON: one field a line, in a fixed order, with defaults left out.

use super::VERSION;
use crate::schema::{Field, Fields, Value, lookup};
use std::fmt::{self, Display, Write};

/// A whole file such as `Project(version: 1, …)`.
pub(crate) fn write_record(name: &str, fields: &[Field], values: &Fields) -> String {
    Writer::default().file(name, |out| out.fields(fields, values, false))
}

/// A whole file such as `Save(version: 1, values: {…})`, whose values read back exactly as they are.
pub(crate) fn write_values<'a>(name: &str, values: impl IntoIterator<Item = (&'a str, &'a Value)>) -> String {
    Writer::default().file(name, |out| {
        out.block("values: {", "},", |out| {
            for (key, value) in values {
                out.line(format_args!("{key:?}: {},", Exact(value)));
            }
        });
    })
}

/// A value's usual text, except that -0 keeps its sign.
struct Exact<'a>(&'a Value);

impl Display for Exact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match self.0 {
            Value::Number(number) => write!(f, "{number:?}"),
            Value::Vector(v) => write!(f, "({:?}, {:?}, {:?})", v.x, v.y, v.z),
            Value::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{}", comma(index), Exact(item))?;
                }
                f.write_str("]")
            }
            Value::Map(entries) => {
                f.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{key:?}: {}", comma(index), Exact(value))?;
                }
                f.write_str("}")
            }
            other => write!(f, "{other}"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    pub fn file(mut self, name: &str, body: impl FnOnce(&mut Self)) -> String {
        self.block(format_args!("{name}("), ")", |out| {
            out.field("version", VERSION);
            body(out);
        });
        self.text
    }

    pub fn line(&mut self, line: impl Display) {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        // Writing to a string cannot fail.
        _ = writeln!(self.text, "{line}");
    }

    pub fn field(&mut self, name: &str, value: impl Display) {
        self.line(format_args!("{name}: {value},"));
    }

    pub fn block(&mut self, open: impl Display, close: &str, body: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(close);
    }

    pub fn list<T>(&mut self, name: &str, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.block(format_args!("{name}: ["), "],", |out| {
                for item in items {
                    write(out, item);
                }
            });
        }
    }

    /// A record that holds a list of actions has a line for each of its fields, and for each action.
    fn record(&mut self, record: Value) {
        let is_actions =
            |value: &Value| matches!(value, Value::List(items) if matches!(items.first(), Some(Value::Variant(..))));
        match record {
            Value::Record(fields) if fields.iter().any(|(_, value)| is_actions(value)) => {
                self.block("(", "),", |out| {
                    for (name, value) in fields {
                        match value {
                            Value::List(items) => out.list(&name, items, |out, item| out.line(format_args!("{item},"))),
                            value => out.field(&name, value),
                        }
                    }
                })
            }
            record => self.line(format_args!("{record},")),
        }
    }

    pub fn fields(&mut self, fields: &[Field], values: &Fields, keep_defaults: bool) {
        for field in fields {
            let Some(value) = lookup(values, &field.name).filter(|&value| keep_defaults || *value != field.default)
            else {
                continue;
            };
            match field.kind.without_defaults(value.clone()) {
                Value::Map(mut entries) => self.block(format_args!("{}: {{", field.name), "},", |out| {
                    entries.sort_by(|a, b| a.0.cmp(&b.0));
                    for (key, value) in &entries {
                        out.field(&format!("{key:?}"), value);
                    }
                }),
                // One record a line, so that two edits to a list merge in version control.
                Value::List(items) if matches!(items.first(), Some(Value::Record(_))) => {
                    self.list(&field.name, items, Self::record);
                }
                value => self.field(&field.name, value),
            }
        }
    }
}
