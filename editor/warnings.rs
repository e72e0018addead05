//! What is wrong with one entity of a document, found without playing.

use crate::assets::AssetKind;
use crate::catalog::Catalog;
use crate::document::Document;
use cuelight_runtime::art::Art;
use cuelight_runtime::components::{Collider, Component, RigidBody, Script, Shape};
use cuelight_runtime::format::Settings;
use cuelight_runtime::problem::suggest;
use cuelight_runtime::schema::{EntityRef, Kind, Name, Value};
use cuelight_runtime::world::{EntityKey, World};
use std::collections::BTreeSet;

pub fn of_entity(document: &Document, key: EntityKey, catalog: &Catalog, settings: &Settings) -> Vec<String> {
    let world = document.world();
    let mut found = document.faults(&world[key].id).to_vec();
    for (component, data) in world[key].components().iter().map(|&it| (it, &world[it].data)) {
        found.extend(cuelight_runtime::physics::fault_of(world, component).map(str::to_owned));
        found.extend(settings.faults_of(data).iter().map(|error| error.to_string()));
        found.extend(document.art().problems_of(data).iter().map(|it| format!("{}: {}", it.place(), it.message)));
        match data {
            Component::Animator(animator) => {
                found.extend(animator.fault(world, document.art(), key).map(|it| it.to_string()))
            }
            Component::Script(script) => {
                found.extend(of_script(script, catalog));
                found.extend(script.properties.iter().filter_map(|(name, value)| dangling(world, name, value)));
            }
            Component::Joint(joint) => {
                found.extend(joint.connected.clone().and_then(|it| dangling(world, "connected", &Value::Entity(it))));
                if world.components_of::<RigidBody>(key).next().is_none() {
                    found.push("A Joint needs a RigidBody on the same entity; add one.".into());
                }
            }
            Component::Collider(Collider { shape: Shape::Convex | Shape::Mesh, .. })
                if Art::form_of(world, key).is_none() =>
            {
                found.push("This Collider takes its form from a Mesh or a Model, and there is none; add one.".into());
            }
            _ => {}
        }
    }
    found
}

fn dangling(world: &World, name: &str, value: &Value) -> Option<String> {
    match value {
        Value::Entity(EntityRef::Address(address)) if world.by_id(address).is_none() => {
            Some(format!("`{name}` refers to an entity that is not in this scene; pick it again."))
        }
        Value::List(items) => items.iter().find_map(|item| dangling(world, name, item)),
        _ => None,
    }
}

pub fn of_script(script: &Script, catalog: &Catalog) -> Vec<String> {
    let source = &script.source;
    let class = match catalog.class_of(script) {
        _ if !script.native.is_empty() => {
            return vec![format!(
                "`{}` is a Rust script. It is kept, but runs only in a program that has it.",
                script.native
            )];
        }
        _ if !catalog.is_ready => return Vec::new(),
        None if source.is_empty() => return vec!["This Script has no file; choose one.".into()],
        None => return vec![format!("There is no file `{source}`; choose another. Its values are kept.")],
        Some(class) => class,
    };
    if let Some(failure) = &class.failure {
        return vec![format!("{}: {}", failure.place(), failure.message)];
    }
    let fault = |(name, value): &(Name, Value)| match class.properties.iter().find(|field| field.name == *name) {
        Some(field) => field.coerce(value.clone()).err().map(|error| format!("{error}; the default is used.")),
        None => {
            let remedy = suggest(name, class.properties.iter().map(|field| &*field.name));
            Some(format!("{source} has no property `{name}`, so its value is kept but not used; {remedy}"))
        }
    };
    script.properties.iter().filter_map(fault).collect()
}

/// The files that an entity needs and the project lacks.
pub fn missing_files(document: &Document, key: EntityKey, catalog: &Catalog) -> BTreeSet<String> {
    let (world, mut paths) = (document.world(), BTreeSet::new());
    paths.extend(document.tree().get(&world[key].id).and_then(|def| def.prefab()).map(str::to_owned));
    for data in world[key].components().iter().map(|&it| &world[it].data) {
        let named = data
            .record()
            .fields()
            .iter()
            .filter(|it| matches!(it.kind, Kind::Path(_)))
            .filter_map(|it| data.record().get(&it.name));
        paths.extend(
            named
                .filter_map(|it| Some(it.as_text()?.to_owned()))
                .chain(document.art().problems_of(data).into_iter().map(|it| it.file)),
        );
        if let Component::Script(script) = data {
            paths.extend(
                script
                    .properties
                    .iter()
                    .filter_map(|it| if let Value::Asset(path) = &it.1 { Some(path.clone()) } else { None }),
            );
        }
    }
    let is_missing = |path: &String| {
        catalog.is_ready && AssetKind::of(path) != AssetKind::Other && document.art().files().size(path).is_none()
    };
    paths.iter().filter_map(|path| cuelight_runtime::files::normalize(path).ok()).filter(is_missing).collect()
}
