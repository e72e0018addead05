//! Making entities and components: from a scene, from a prefab, as a copy or from nothing.

use super::actions::check_names;
use super::instances::{GivenProperties, check_given_properties};
use super::scenes::load_blueprint;
use crate::base::{Result, refuse};
use crate::components::{Component, EntityProps};
use crate::engine::Engine;
use crate::engine::luau::ClassLoader;
use crate::engine::scripts::Scripts;
use crate::scene::{Blueprint, Planned, PlannedComponent};
use crate::schema::EntityRef;
use crate::trace::{Event, Verb};
use crate::world::{Census, ComponentKey, EntityKey, World};
use glam::Vec3;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct SpawnOptions {
    pub parent: Option<EntityKey>,
    pub position: Option<Vec3>,
    pub rotation: Option<Vec3>,
    pub scale: Option<Vec3>,
    pub active: Option<bool>,
    /// Values for the properties of the top entity's scripts.
    pub properties: Vec<(String, mlua::Value)>,
}

impl SpawnOptions {
    fn apply(&self, world: &mut World, top: EntityKey) {
        if let Some(position) = self.position {
            world.set_position(top, position);
        }
        if let Some(rotation) = self.rotation {
            world.set_euler(top, rotation);
        }
        if let Some(scale) = self.scale {
            world.set_scale(top, scale);
        }
        if let Some(active) = self.active {
            world.set_active(top, active);
        }
    }
}

/// A blueprint of a subtree in its current state. References inside the subtree will point to the copies.
fn blueprint_of(world: &World, scripts: &Scripts, top: EntityKey) -> Blueprint {
    let originals: Vec<EntityKey> = world.subtree(top).filter(|&key| !world.is_destroyed(key)).collect();
    let indices: FxHashMap<EntityKey, usize> = originals.iter().enumerate().map(|(index, &key)| (key, index)).collect();
    let copy = |&key: &ComponentKey| {
        let mut data = world[key].data.clone();
        if let Component::Script(script) = &mut data
            && let Some(current) = scripts.current_properties(key)
        {
            script.properties = current;
        }
        data.record_mut().map_references(&mut |reference| match reference {
            EntityRef::Live(target) if indices.contains_key(target) => {
                Some(EntityRef::Address(world[*target].id.clone()))
            }
            outside => Some(outside.clone()),
        });
        PlannedComponent { id: world[key].id.clone(), data, origin: world[key].origin.clone() }
    };
    let mut blueprint = Blueprint::default();
    for (index, &key) in originals.iter().enumerate() {
        blueprint.addresses.insert(world[key].id.clone(), index);
        blueprint.entities.push(Planned {
            parent: world.parent(key).and_then(|parent| indices.get(&parent).copied()),
            depth: world.depth(key) - world.depth(top) + 1,
            props: world.props(key),
            components: world[key].components().iter().filter(|&&it| !world[it].destroyed).map(copy).collect(),
            ..Planned::default()
        });
    }
    blueprint
}

impl Engine {
    /// Makes a blueprint's entities under `parent`, and returns them in tree order. No callback runs yet.
    pub(super) fn build(&self, blueprint: &Blueprint, parent: EntityKey, keep_ids: bool) -> Vec<EntityKey> {
        for problem in blueprint.problems.iter().chain(&blueprint.asset_problems) {
            self.report(problem.clone());
        }
        let made = blueprint.instantiate(&mut self.world.borrow_mut(), parent, keep_ids);
        let world = self.world();
        let tops = made.into_iter().filter(|&key| world.parent(key) == Some(parent));
        let entities: Vec<EntityKey> = tops.flat_map(|top| world.subtree(top)).collect();
        for &key in &entities {
            self.log_entity(key);
            if world[key].has_file_id() {
                let mut recorder = self.recorder();
                let id = recorder.label(&world[key].id);
                recorder.push(Event::FileId { entity: world[key].serial, id });
            }
        }
        entities
    }

    /// Makes a blueprint that has one top entity, brings it to life, and returns that entity.
    fn spawn_blueprint(
        &self,
        blueprint: &Blueprint,
        options: SpawnOptions,
        verb: Verb,
        subject: u32,
    ) -> Result<EntityKey> {
        let parent = options.parent.unwrap_or(self.world().scene);
        let height = blueprint.entities.iter().map(|planned| planned.depth).max().unwrap_or(0);
        self.lifecycle.check_may_add(&self.world(), parent, height)?;
        let top_components = blueprint.entities[0].components.iter().map(|component| &component.data);
        check_given_properties(&ClassLoader::of(self), top_components, &options.properties)?;
        self.check_room_for(Census::of(blueprint.entities.iter().map(|planned| planned.components.len())))?;

        let cause = self.log_action(verb, subject);
        let entities = self.build(blueprint, parent, false);
        let top = entities[0];
        options.apply(&mut self.world.borrow_mut(), top);
        self.instantiate_scripts(top, &options.properties);
        for &key in &entities[1..] {
            self.instantiate_scripts(key, &[]);
        }
        self.lifecycle.calls.because(cause, || self.bring_to_life(&entities, &[top]));
        Ok(top)
    }

    pub(crate) fn spawn(&self, path: &str, options: SpawnOptions) -> Result<EntityKey> {
        let blueprint = load_blueprint(&mut self.library.borrow_mut(), path)?;
        let tops = blueprint.top_count();
        if tops != 1 {
            refuse!(InvalidPrefab:
                "`{path}` has {tops} top-level entities, and a prefab has one; put them under one parent"
            );
        }
        let label = self.recorder().label(path);
        self.spawn_blueprint(&blueprint, options, Verb::Spawn, label)
    }

    pub(crate) fn create(&self, name: &str, parent: Option<EntityKey>) -> Result<EntityKey> {
        let props = EntityProps { name: name.to_owned(), ..EntityProps::default() };
        let blueprint =
            Blueprint { entities: vec![Planned { props, depth: 1, ..Planned::default() }], ..Blueprint::default() };
        let label = self.recorder().label(name);
        self.spawn_blueprint(&blueprint, SpawnOptions { parent, ..SpawnOptions::default() }, Verb::Create, label)
    }

    pub(crate) fn clone_entity(&self, top: EntityKey, options: SpawnOptions) -> Result<EntityKey> {
        let serial = self.world().alive(top)?.serial;
        // The blueprint takes about as much memory as the copy, so this cannot wait until it has been made.
        let size = self.world().census_of_subtree(top);
        self.check_room_for(size)?;
        let blueprint = blueprint_of(&self.world(), &self.scripts, top);
        let parent = options.parent.or(self.world().parent(top));
        self.spawn_blueprint(&blueprint, SpawnOptions { parent, ..options }, Verb::Clone, serial)
    }

    pub(crate) fn add_component(
        &self,
        entity: EntityKey,
        data: Component,
        properties: &GivenProperties,
    ) -> Result<ComponentKey> {
        self.lifecycle.check_may_add(&self.world(), entity, 0)?;
        check_given_properties(&ClassLoader::of(self), std::iter::once(&data), properties)?;
        check_names(&self.project.settings, &data)?;
        self.check_room_for(Census { entities: 0, components: 1 })?;
        let is_script = matches!(data, Component::Script(_) | Component::Actions(_) | Component::Variables(_));
        let key = self.world.borrow_mut().attach(entity, None, data, None);
        if is_script {
            self.as_action(Verb::AddComponent, entity, || {
                self.instantiate_script(key, properties);
                self.bring_to_life(&[entity], &[entity]);
            });
        }
        self.load_assets_of(key, None);
        Ok(key)
    }
}
