//! Canonical RON: one field a line, in a fixed order, with defaults left out.

use super::{ComponentDef, EntityDef, Instance, SceneDef, VERSION};
use crate::components::{ComponentInfo, EntityProps};
use crate::schema::{Field, Fields, Id, Value, lookup};
use std::borrow::Borrow;
use std::fmt::{Display, Write};

pub fn write_scene(scene: &SceneDef) -> String {
    write_entities(&scene.comments, &scene.entities)
}

/// A scene whose top-level entities need not all be in memory at once.
pub fn write_entities(comments: &[String], entities: impl IntoIterator<Item: Borrow<EntityDef>>) -> String {
    let mut out = Writer::default();
    comments.iter().for_each(|comment| out.line(comment));
    out.file("Scene", |out| out.list("entities", entities, |out, entity| out.entity(entity.borrow())))
}

/// A whole file such as `Project(version: 1, …)`.
pub(crate) fn write_record(name: &str, fields: &[Field], values: &Fields) -> String {
    Writer::default().file(name, |out| out.fields(fields, values, false))
}

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    fn file(mut self, name: &str, body: impl FnOnce(&mut Self)) -> String {
        self.block(format_args!("{name}("), ")", |out| {
            out.field("version", VERSION);
            body(out);
        });
        self.text
    }

    fn line(&mut self, line: impl Display) {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        // Writing to a string cannot fail.
        _ = writeln!(self.text, "{line}");
    }

    fn field(&mut self, name: &str, value: impl Display) {
        self.line(format_args!("{name}: {value},"));
    }

    fn block(&mut self, open: impl Display, close: &str, body: impl FnOnce(&mut Self)) {
        self.line(open);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(close);
    }

    fn list<T>(&mut self, name: &str, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.block(format_args!("{name}: ["), "],", |out| items.for_each(|item| write(out, item)));
        }
    }

    fn id(&mut self, name: &str, id: &Option<Id>) {
        id.iter().for_each(|id| self.field(name, format_args!("{id:?}")));
    }

    fn target(&mut self, address: &str) {
        self.field("target", format_args!("{:?}", Vec::from_iter(address.split_terminator('/'))));
    }

    fn fields(&mut self, fields: &[Field], values: &Fields, keep_defaults: bool) {
        for field in fields {
            let Some(value) = lookup(values, &field.name).filter(|&value| keep_defaults || *value != field.default)
            else {
                continue;
            };
            match field.kind.without_defaults(value.clone()) {
                Value::Map(mut entries) => self.block(format_args!("{}: {{", field.name), "},", |out| {
                    entries.sort_by(|a, b| a.0.cmp(&b.0));
                    entries.iter().for_each(|(key, value)| out.field(&format!("{key:?}"), value));
                }),
                value => self.field(&field.name, value),
            }
        }
    }

    fn entity(&mut self, entity: &EntityDef) {
        entity.comments.iter().for_each(|comment| self.line(comment));
        self.block("(", "),", |out| {
            out.id("id", &entity.id);
            // What an instance leaves out comes from its prefab, so its defaults mean something.
            out.fields(EntityProps::schema(), &entity.fields, entity.prefab().is_some());
            entity.prefab().iter().for_each(|path| out.field("prefab", format_args!("{path:?}")));
            entity.instance.iter().for_each(|instance| out.instance(instance));
            out.list("components", &entity.components, Self::component);
            out.list("children", &entity.children, Self::entity);
        });
    }

    fn instance(&mut self, instance: &Instance) {
        self.list("overrides", &instance.overrides, |out, it| {
            out.block("(", "),", |out| {
                out.target(&it.target);
                out.id("component", &it.component);
                out.field("field", format_args!("{:?}", it.field));
                out.field("value", &it.value);
            });
        });
        self.list("added", &instance.added, |out, it| {
            out.block("(", "),", |out| {
                out.target(&it.target);
                out.list("components", &it.components, Self::component);
                out.list("children", &it.children, Self::entity);
            });
        });
        self.list("removed", &instance.removed, |out, it| {
            out.block("(", "),", |out| {
                out.target(&it.target);
                out.id("component", &it.component);
            });
        });
    }

    fn component(&mut self, component: &ComponentDef) {
        self.block(format_args!("{}(", component.kind), "),", |out| {
            out.id("id", &component.id);
            match ComponentInfo::find(&component.kind) {
                Some(info) => out.fields((info.fields)(), &component.fields, false),
                None => component.fields.iter().for_each(|(name, value)| out.field(name, value)),
            }
        });
    }
}
