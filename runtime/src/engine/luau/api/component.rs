//! What every component has, finding and adding components, and the Camera component.

use super::call::{Call, Outcome, done};
use super::{Form, Section, Use, field, function};
use crate::base::{Error, ProjectPath, refuse};
use crate::components::{Component, ComponentInfo, Script};
use crate::draw::View;
use crate::engine::Engine;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{describe, named_entries, number_of, to_fields, vector};
use crate::world::{ComponentKey, EntityKey};
use glam::Vec2;
use mlua::Value;

pub(super) static COMPONENT: Section = Section {
    name: "Component",
    form: Form::Type,
    about: "What every component has, including a script's `self`.",
    members: &[
        field("entity", "Entity", "The entity that the component is on.", |c| c.give(Handle::Entity(c.entity))),
        field("enabled", "boolean", "Whether the component is enabled. A disabled component has no effect.", |c| {
            c.give(c.world()[c.component].data.is_enabled())
        })
        .set(|c| done(c.set_enabled(c.component, c.flag()?)))
        .when_freed(Use::Write),
        field("isDestroyed", "boolean", "True as soon as the component or its entity is destroyed.", |c| {
            c.give(c.world().is_component_destroyed(c.component))
        })
        .when_freed(Use::Read),
        function("destroy", "() -> ()", "Removes the component from its entity.", |c| {
            done(c.destroy_component(c.component))
        })
        .when_freed(Use::Call),
    ],
};

pub(super) static CAMERA: Section = Section::component(
    "Camera",
    &[
        function(
            "screenToRay",
            "(position: vector | number, y: number?) -> { origin: vector, direction: vector }",
            "The ray through a pixel. Pixels are counted from the view's top left corner.",
            |c| {
                let position = match number_of(c.peek()) {
                    Some(_) => Vec2::new(c.number()? as f32, c.number()? as f32),
                    None => c.vector()?.truncate(),
                };
                let (origin, direction) = view(c)?.ray(position, c.clock().view_size);
                c.give(c.vm().lua.create_table_from([("origin", vector(origin)), ("direction", vector(direction))])?)
            },
        ),
        function(
            "worldToScreen",
            "(point: vector | number, y: number?, z: number?) -> vector",
            "The pixel that shows a point in the world. The result's `z` is the point's distance ahead of the \
             camera, which is negative behind it.",
            |c| Ok(vector(view(c)?.project(c.vector()?, c.clock().view_size))),
        ),
    ],
);

fn view(c: &Call) -> Outcome<View> {
    Ok(View::of_camera(&c.world(), c.component).ok_or(Error::from("this is not a camera"))?)
}

/// A component as scripts see it: a script is its own table.
pub(crate) fn value_of(engine: &Engine, key: ComponentKey) -> Value {
    engine.scripts.table(key).map_or(Handle::Component(key).value(), Value::Table)
}

/// The kind of component that a script asks for.
enum Kind {
    BuiltIn(&'static ComponentInfo),
    Script(Script),
}

fn kind(c: &Call) -> Outcome<Kind> {
    let file = |source: String| Ok(Kind::Script(Script { source: source.into(), ..Script::default() }));
    let name = match c.take() {
        Value::String(name) => name.to_string_lossy(),
        Value::Table(table) if let Some(class) = c.scripts.classes.borrow().of_table(table) => {
            return file(c.scripts.classes.borrow()[class].path.to_string());
        }
        other => refuse!(
            "`{}` needs a component's name, a script's path or a required script, not {}",
            c.name,
            describe(other)
        ),
    };
    let is_loaded = c.scripts.classes.borrow().find(&name).is_some();
    match ComponentInfo::find(&name) {
        Some(info) => Ok(Kind::BuiltIn(info)),
        None if name.ends_with(".luau") || name.contains('/') => {
            if !is_loaded {
                c.project.files.read(&name)?;
            }
            file(ProjectPath::new(&name)?.into())
        }
        None if is_loaded || c.scripts.natives.has(&name) => {
            Ok(Kind::Script(Script { native: name, ..Script::default() }))
        }
        None => refuse!("`{name}` is not a component or a script's path; {}", ComponentInfo::suggest(&name)),
    }
}

/// Where to look for components, besides on the entity itself.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Entity,
    Ancestors,
    Descendants,
}

/// The components of the kind that the next argument names, up to so many.
fn matching(c: &Call, scope: Scope, most: usize) -> Outcome<Vec<Value>> {
    let kind = kind(c)?;
    let world = c.world();
    let classes = c.scripts.classes.borrow();
    let matches = |&key: &ComponentKey| match &kind {
        _ if world[key].destroyed => false,
        Kind::BuiltIn(info) => world[key].data.kind() == info.name,
        Kind::Script(script) => c.scripts.class_id(key).is_some_and(|class| classes.is_a(class, script.label())),
    };
    let on = |entities: &mut dyn Iterator<Item = EntityKey>| {
        let components = entities.flat_map(|key| world[key].components().iter().copied());
        components.filter(matches).take(most).map(|key| value_of(c, key)).collect()
    };
    Ok(match scope {
        Scope::Entity => on(&mut std::iter::once(c.entity)),
        Scope::Ancestors => on(&mut world.lineage(c.entity)),
        Scope::Descendants => {
            on(&mut world.subtree(c.entity).filter(|&key| key == c.entity || !world.is_destroyed(key)))
        }
    })
}

pub(super) fn first(c: &Call, scope: Scope) -> Outcome {
    Ok(matching(c, scope, 1)?.pop().unwrap_or_default())
}

pub(super) fn all(c: &Call, scope: Scope) -> Outcome {
    c.give(matching(c, scope, usize::MAX)?)
}

pub(super) fn add(c: &Call) -> Outcome {
    let kind = kind(c)?;
    let fields = c.maybe(Call::table)?;
    let key = match kind {
        Kind::BuiltIn(info) => {
            let mut data = (info.create)();
            if matches!(data, Component::Script(_)) {
                refuse!("to add a script, give its path or its class in place of \"Script\"");
            }
            if let Some(table) = fields {
                for (name, value) in to_fields((info.fields)(), &table, "")? {
                    data.record_mut().set(&name, value)?;
                }
            }
            c.add_component(c.entity, data, &[])?
        }
        Kind::Script(mut script) => {
            let mut properties = fields.as_ref().map_or(Ok(Vec::new()), named_entries)?;
            for (_, enabled) in properties.extract_if(.., |(name, _)| name == "enabled") {
                script.enabled = Call::new(c, "enabled", [enabled].into_iter().collect()).flag()?;
            }
            c.add_component(c.entity, Component::Script(script), &properties)?
        }
    };
    Ok(value_of(c, key))
}

/// The script whose `self` is the first argument, or `None` if that script has been freed.
fn own_script(c: &Call) -> Outcome<Option<ComponentKey>> {
    let table = c.expect("a colon before it, as in self:destroy()", |value| value.as_table().cloned())?;
    Ok(c.scripts.of_table(&table))
}

pub(super) fn destroy_script(c: &Call) -> Outcome {
    done(own_script(c)?.map_or(Ok(()), |script| c.destroy_component(script)))
}

pub(super) fn set_script_state(c: &Call) -> Outcome {
    let script = own_script(c)?;
    if c.text()? != "enabled" {
        refuse!("`isDestroyed` can only be read; call destroy() instead");
    }
    let enabled = c.flag()?;
    done(script.map_or(Ok(()), |script| c.set_enabled(script, enabled)))
}

pub(super) fn handle_to_string(c: &Call) -> Outcome {
    let world = c.world();
    let name = |key| world.get(key).map_or("a destroyed entity", |entity| &entity.name);
    c.give(match Handle::of(c.take()) {
        Some(Handle::Entity(key)) => name(key).to_owned(),
        Some(Handle::Transform(key)) => format!("Transform of {}", name(key)),
        Some(Handle::Component(key)) if let Some(it) = world.component(key) => {
            format!("{} of {}", it.data.kind(), name(it.entity))
        }
        _ => "a destroyed component".to_owned(),
    })
}
