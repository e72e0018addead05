//! Writes the structure of a scene: entities, components and prefab instances.

use super::{ComponentDef, EntityDef, Instance, SceneDef};
use crate::components::{ComponentInfo, EntityProps};
use crate::files::ron::write::Writer;
use crate::schema::Id;
use std::borrow::Borrow;

pub fn write_scene(scene: &SceneDef) -> String {
    write_entities(&scene.comments, &scene.entities)
}

/// A scene whose top-level entities need not all be in memory at once.
pub fn write_entities(comments: &[String], entities: impl IntoIterator<Item: Borrow<EntityDef>>) -> String {
    let mut out = Writer::default();
    for comment in comments {
        out.line(comment);
    }
    out.file("Scene", |out| out.list("entities", entities, |out, entity| write_entity(out, entity.borrow())))
}

fn write_id(out: &mut Writer, name: &str, id: &Option<Id>) {
    if let Some(id) = id {
        out.field(name, format_args!("{id:?}"));
    }
}

fn write_target(out: &mut Writer, address: &str) {
    out.field("target", format_args!("{:?}", Vec::from_iter(address.split_terminator('/'))));
}

fn write_entity(out: &mut Writer, entity: &EntityDef) {
    for comment in &entity.comments {
        out.line(comment);
    }
    out.block("(", "),", |out| {
        write_id(out, "id", &entity.id);
        // What an instance leaves out comes from its prefab, so its defaults mean something.
        out.fields(EntityProps::schema(), &entity.fields, entity.prefab().is_some());
        if let Some(path) = entity.prefab() {
            out.field("prefab", format_args!("{path:?}"));
        }
        if let Some(instance) = &entity.instance {
            write_instance(out, instance);
        }
        out.list("components", &entity.components, write_component);
        out.list("children", &entity.children, write_entity);
    });
}

fn write_instance(out: &mut Writer, instance: &Instance) {
    out.list("overrides", &instance.overrides, |out, it| {
        out.block("(", "),", |out| {
            write_target(out, &it.target);
            write_id(out, "component", &it.component);
            out.field("field", format_args!("{:?}", it.field));
            out.field("value", &it.value);
        });
    });
    out.list("added", &instance.added, |out, it| {
        out.block("(", "),", |out| {
            write_target(out, &it.target);
            out.list("components", &it.components, write_component);
            out.list("children", &it.children, write_entity);
        });
    });
    out.list("removed", &instance.removed, |out, it| {
        out.block("(", "),", |out| {
            write_target(out, &it.target);
            write_id(out, "component", &it.component);
        });
    });
}

fn write_component(out: &mut Writer, component: &ComponentDef) {
    out.block(format_args!("{}(", component.kind), "),", |out| {
        write_id(out, "id", &component.id);
        match ComponentInfo::find(&component.kind) {
            Some(info) => out.fields((info.fields)(), &component.fields, false),
            None => {
                for (name, value) in &component.fields {
                    out.field(name, value);
                }
            }
        }
    });
}
