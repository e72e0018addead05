use super::call::{Call, Outcome, done};
use super::{Form, Section, animation, effects, field, function, physics, widgets};
use crate::base::{Error, ProjectPath, refuse};
use crate::components::{Component, ComponentInfo, Script};
use crate::draw::View;
use crate::engine::Engine;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::{describe, named_entries, number_of, vector};
use crate::world::ComponentKey;
use glam::Vec2;
use mlua::Value;

pub(super) static COMPONENT: Section = Section {
    name: "Component",
    form: Form::Type,
    about: "What every component has, a script's `self` too.",
    members: &[
        field("entity", "Entity", "The entity that it is on.", |c| c.give(Handle::Entity(c.key))),
        field("enabled", "boolean", "A disabled component has no effect.", |c| {
            c.give(c.world()[c.component].data.is_enabled())
        })
        .set(|c| done(c.set_enabled(c.component, c.flag()?)))
        .outlives(),
        field("isDestroyed", "boolean", "True as soon as it or its entity is destroyed.", |c| {
            c.give(c.is_component_destroyed(c.component))
        })
        .outlives(),
        function("destroy", "() -> ()", "Removes it from its entity.", |c| done(c.destroy_component(c.component)))
            .outlives(),
    ],
};

pub(super) static CAMERA: Section = Section {
    name: "Camera",
    form: Form::Type,
    about: "",
    members: &[
        function(
            "screenToRay",
            "(position: vector | number, y: number?) -> { origin: vector, direction: vector }",
            "The ray through a pixel, counted from the top left.",
            |c| {
                let position = match number_of(c.peek()) {
                    Some(_) => Vec2::new(c.number()? as f32, c.number()? as f32),
                    None => c.vector()?.truncate(),
                };
                let (origin, direction) = view(c)?.ray(position, c.clock().view_size);
                c.give(c.vm.lua.create_table_from([("origin", vector(origin)), ("direction", vector(direction))])?)
            },
        ),
        function(
            "worldToScreen",
            "(point: vector | number, y: number?, z: number?) -> vector",
            "The pixel that shows a point. `z` is its distance ahead, and negative behind the camera.",
            |c| Ok(vector(view(c)?.project(c.vector()?, c.clock().view_size))),
        ),
    ],
};

/// What only one kind of component has, by the kind's name.
pub(super) static SPECIFIC: &[&Section] = &[
    &CAMERA,
    &animation::ANIMATOR,
    &effects::AUDIO_SOURCE,
    &effects::PARTICLES,
    &widgets::RECT,
    &widgets::BUTTON,
    &widgets::CHECKBOX,
    &widgets::SLIDER,
    &widgets::DROPDOWN,
    &widgets::TEXT_ENTRY,
    &widgets::SCROLL,
    &physics::RIGID_BODY,
    &physics::CHARACTER,
];

fn view(c: &Call) -> Outcome<View> {
    Ok(View::of_camera(&c.world(), c.component).ok_or(Error::from("this is not a camera"))?)
}

/// A component as scripts see it: a script is its own table.
pub(super) fn value_of(engine: &Engine, key: ComponentKey) -> Value {
    engine
        .scripts
        .borrow()
        .get(key)
        .map_or(Handle::Component(key).value(), |instance| Value::Table(instance.table.clone()))
}

enum Kind {
    BuiltIn(&'static ComponentInfo),
    Script(Script),
}

fn kind(c: &Call) -> Outcome<Kind> {
    let file = |source: String| Ok(Kind::Script(Script { source: source.into(), ..Script::default() }));
    let name = match c.take() {
        Value::String(name) => name.to_string_lossy(),
        Value::Table(table) if let Some(class) = c.classes.borrow().of_table(table) => {
            return file(c.classes.borrow()[class].path.to_string());
        }
        other => refuse!(
            "`{}` needs a component's name, a script's path or a required script, not {}",
            c.name,
            describe(other)
        ),
    };
    let is_loaded = c.classes.borrow().find(&name).is_some();
    match ComponentInfo::find(&name) {
        Some(info) => Ok(Kind::BuiltIn(info)),
        None if name.ends_with(".luau") || name.contains('/') => {
            if !is_loaded {
                c.project.files.read(&name)?;
            }
            file(ProjectPath::new(&name)?.into())
        }
        None if is_loaded || c.natives.has(&name) => Ok(Kind::Script(Script { native: name, ..Script::default() })),
        None => refuse!("`{name}` is not a component or a script's path; {}", ComponentInfo::suggest(&name)),
    }
}

pub(super) fn matching(c: &Call) -> Outcome<Vec<Value>> {
    let (kind, world) = (kind(c)?, c.world());
    let matches = |&&key: &&ComponentKey| match &kind {
        _ if world[key].destroyed => false,
        Kind::BuiltIn(info) => world[key].data.kind() == info.name,
        Kind::Script(script) => {
            c.scripts.borrow().get(key).is_some_and(|it| *c.classes.borrow()[it.class].path == *script.label())
        }
    };
    Ok(world[c.key].components().iter().filter(matches).map(|&key| value_of(c, key)).collect())
}

pub(super) fn add(c: &Call) -> Outcome {
    let (kind, fields) = (kind(c)?, c.maybe(Call::table)?);
    let key = match kind {
        Kind::BuiltIn(info) if info.name == "Script" => {
            refuse!("to add a script, give its path or its class in place of \"Script\"")
        }
        Kind::BuiltIn(info) => {
            let fields = fields.map_or(Ok(Vec::new()), |fields| c.to_fields((info.fields)(), &fields, ""))?;
            c.add_component(c.key, Engine::component_with(info, fields)?, &[])?
        }
        Kind::Script(mut script) => {
            let mut properties = fields.as_ref().map_or(Ok(Vec::new()), named_entries)?;
            for (_, enabled) in properties.extract_if(.., |(name, _)| name == "enabled") {
                script.enabled = Call::new(c, "enabled", [enabled].into_iter().collect()).flag()?;
            }
            c.add_component(c.key, Component::Script(script), &properties)?
        }
    };
    Ok(value_of(c, key))
}

/// The script that is the first argument, unless it is long gone.
fn own_script(c: &Call) -> Outcome<Option<ComponentKey>> {
    let table = c.expect("a colon before it, as in self:destroy()", |value| value.as_table().cloned())?;
    Ok(c.classes.borrow().instance(&table))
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
