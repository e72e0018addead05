//! Gives each Script component its instance, with the right value for each property.

use super::{Limit, Work};
use crate::base::{Code, Error, Problem, Result, refuse, suggest};
use crate::components::{Component, ComponentType, Script};
use crate::engine::Engine;
use crate::engine::luau::convert::{to_field, to_lua};
use crate::engine::luau::data::to_value;
use crate::engine::luau::{Class, ClassLoader, Vm, check_property, empty_script, property_problem};
use crate::schema::{Field, Fields, store};
use crate::world::{ComponentKey, EntityKey, Part, World};

/// Values that a script passes for the properties of the scripts that it spawns or adds.
pub(super) type GivenProperties = [(String, mlua::Value)];

/// Refuses a property that none of these components' scripts takes, before anything has been made.
pub(super) fn check_given_properties<'a>(
    loader: &ClassLoader,
    components: impl Iterator<Item = &'a Component>,
    given: &GivenProperties,
) -> Result {
    if given.is_empty() {
        return Ok(());
    }
    let mut fields = Vec::new();
    for script in components.filter_map(Script::of) {
        let class = loader.class_of(script, |error| Problem::in_file(script.label(), error));
        let Some(declared) = loader.declared_properties(class) else { return Ok(()) };
        fields.extend(declared.iter().cloned());
    }
    for (name, value) in given {
        let Ok(field) = Field::find(&fields, name) else {
            let remedy = suggest(name, fields.iter().map(|field| &*field.name));
            refuse!(UnknownProperty: "no script here has a property `{name}`; {remedy}");
        };
        to_field(field, value)?;
    }
    Ok(())
}

/// Those of the given values that a class declares, each in the form that it declares.
fn accepted_by(vm: &Vm, declared: &[Field], given: &GivenProperties) -> Vec<(String, mlua::Value)> {
    let convert = |(name, value): &(String, mlua::Value)| {
        let field = Field::find(declared, name).ok()?;
        Some((name.clone(), to_lua(vm, &field.kind, &to_field(field, value).ok()?).ok()?))
    };
    given.iter().filter_map(convert).collect()
}

/// Keeps the given values in the component, for a Rust script or for a file that may yet be mended.
fn store_in_component(world: &mut World, key: ComponentKey, given: &GivenProperties) {
    let Some(script) = world.data_mut::<Script>(key) else { return };
    for (name, value) in given {
        if let Ok(value) = to_value(value) {
            store(&mut script.properties, name, Some(value));
        }
    }
}

/// The component's values that its class accepts, and a problem for each of the others.
fn checked_properties(world: &World, key: ComponentKey, script: &Script, class: &Class) -> (Fields, Vec<Problem>) {
    if !class.declares_properties() {
        return (script.properties.clone(), Vec::new());
    }
    let mut accepted = Fields::new();
    let mut problems = Vec::new();
    for (name, value) in &script.properties {
        match check_property(&class.path, &class.properties, name, value) {
            Ok(value) => accepted.push((name.clone(), value)),
            Err(error) => problems.push(property_problem(world, key, name, &error)),
        }
    }
    (accepted, problems)
}

/// Blames the field that names a script for that script being unavailable.
fn source_problem(world: &World, key: ComponentKey, script: &Script, error: &Error) -> Problem {
    match &world[key].origin {
        Some(origin) if script.native.is_empty() => {
            origin.problem_at_text(Part::Field("source"), &script.source, error.code(), error)
        }
        Some(origin) => origin.problem(Part::Field("native"), error.code(), error),
        None => Problem::in_file(script.label(), error),
    }
}

/// Blames a component for the error of a Rust script's `create`.
fn native_problem(world: &World, key: ComponentKey, name: &str, error: &Error) -> Problem {
    let message = format!("for {name}, {error}");
    match &world[key].origin {
        Some(origin) => origin.problem(Part::Whole, Code::InvalidProperty, message),
        None => Problem::error(Code::InvalidProperty, name, message),
    }
}

impl Engine {
    pub(super) fn instantiate_scripts(&self, entity: EntityKey, given: &GivenProperties) {
        let components = smallvec::SmallVec::<[_; 4]>::from_slice(self.world()[entity].components());
        for key in components {
            self.instantiate_script(key, given);
        }
    }

    /// Gives a Script or an Actions its instance, and Variables their saved values. `given` takes precedence over the component's own properties.
    pub(super) fn instantiate_script(&self, key: ComponentKey, given: &GivenProperties) {
        self.restore_variables(key);
        let runs_code = matches!(self.world()[key].data, Component::Script(_) | Component::Actions(_));
        if !runs_code || self.check_limit(Limit::Scripts, self.scripts.count() + 1).is_err() {
            return;
        }
        let Some(mut script) = Script::of(&self.world()[key].data).cloned() else { return self.instantiate_rules(key) };
        let loader = ClassLoader::of(self);
        let vm = &self.scripts.vm;

        let mut overrides = Vec::new();
        if !given.is_empty() {
            let class = loader.class_of(&script, |error| Problem::in_file(script.label(), error));
            if let Some(declared) = loader.declared_properties(class) {
                overrides = accepted_by(vm, &declared, given);
            } else {
                store_in_component(&mut self.world.borrow_mut(), key, given);
                script = Script::of(&self.world()[key].data).cloned().unwrap_or(script);
            }
        }
        if script.label().is_empty() {
            let error = empty_script();
            let problem = self.world().problem_at(key, Part::Whole, error.code(), &error);
            return self.report(problem.into_warning());
        }

        let class = loader.class_of(&script, |error| source_problem(&self.world(), key, &script, error));
        let (mut values, problems) = checked_properties(&self.world(), key, &script, &self.scripts.class(class));
        for problem in problems {
            self.report(problem);
        }
        values.retain(|(name, _)| overrides.iter().all(|(other, _)| other != name));

        let entity = self.world()[key].entity;
        let made = self.scripts.class(class).new_instance(vm, entity, &values, &overrides);
        let table = match made {
            Ok(table) => table,
            Err(error) => return self.report(self.problem_of(Work::Load(class), &error)),
        };
        let native = match self.scripts.natives.create(&script.native, &values) {
            Ok(native) => native,
            Err(error) => {
                self.report(native_problem(&self.world(), key, &script.native, &error));
                None
            }
        };
        self.scripts.insert(key, class, table, native);
        self.scripts.sync_flags(&self.world(), key);
        self.log_script(key, &self.scripts.class(class).path);
    }
}
