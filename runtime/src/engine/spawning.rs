//! Making entities and components: from a scene, a prefab, a copy or nothing.

use super::Engine;
use super::actions::CLOSING;
use crate::base::{Error, Problem, Result, refuse};
use crate::components::{Component, EntityProps};
use crate::scene::{Blueprint, Planned, PlannedComponent};
use crate::schema::{EntityRef, Field, store};
use crate::trace::{Event, Verb};
use crate::world::{ComponentKey, EntityKey, MAX_DEPTH};
use glam::Vec3;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct SpawnOptions {
    pub parent: Option<EntityKey>,
    pub position: Option<Vec3>,
    pub rotation: Option<Vec3>,
    pub active: Option<bool>,
    /// For the top entity's scripts.
    pub properties: Vec<(String, mlua::Value)>,
}

impl Engine {
    /// Fills `parent` from a blueprint, and returns the new entities in tree order. No callback runs yet.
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
            if !world[key].id.starts_with('#') {
                let mut recorder = self.recorder();
                let id = recorder.label(&world[key].id);
                recorder.push(Event::FileId { entity: world[key].serial, id });
            }
        }
        entities
    }

    pub(super) fn instantiate_scripts(&self, entity: EntityKey, given: &[(String, mlua::Value)]) {
        let components = smallvec::SmallVec::<[_; 4]>::from_slice(self.world()[entity].components());
        for key in components {
            let given = self.properties_for(key, given);
            self.instantiate_script(key, &given);
        }
    }

    /// Those of the given properties that a Script component's class takes.
    fn properties_for(&self, key: ComponentKey, given: &[(String, mlua::Value)]) -> Vec<(String, mlua::Value)> {
        let Some(script) = Some(key).filter(|_| !given.is_empty()).and_then(|key| self.script_component(key)) else {
            return Vec::new();
        };
        let class = self.class_for(&script, |error| Problem::in_file(script.label(), error));
        if !self.classes.borrow()[class].declares_properties() {
            let values = given.iter().filter_map(|(name, value)| Some((name, self.to_value(value).ok()?)));
            let mut world = self.world.borrow_mut();
            let properties = world.data_mut::<crate::components::Script>(key).map(|script| &mut script.properties);
            properties.into_iter().for_each(|properties| {
                values.clone().for_each(|(name, value)| _ = store(properties, name, Some(value)))
            });
            return Vec::new();
        }
        let fields = self.classes.borrow()[class].properties.clone();
        let convert = |(name, value): &(String, mlua::Value)| {
            let field = Field::find(&fields, name).ok()?;
            Some((name.clone(), self.to_lua(&field.kind, &self.to_field(field, value).ok()?).ok()?))
        };
        given.iter().filter_map(convert).collect()
    }

    pub(super) fn script_component(&self, key: ComponentKey) -> Option<crate::components::Script> {
        if let Component::Script(script) = &self.world()[key].data { Some(script.clone()) } else { None }
    }

    /// Refuses properties that none of the scripts takes, before anything has been made.
    fn check_properties<'a>(
        &self,
        components: impl Iterator<Item = &'a Component>,
        given: &[(String, mlua::Value)],
    ) -> Result {
        let mut fields = Vec::new();
        for component in components.filter(|_| !given.is_empty()) {
            let Component::Script(script) = component else { continue };
            let class = self.class_for(script, |error| Problem::in_file(script.label(), error));
            let classes = self.classes.borrow();
            if !classes[class].declares_properties() {
                return Ok(());
            }
            fields.extend(classes[class].properties.iter().cloned());
        }
        given.iter().try_for_each(|(name, value)| {
            let names = fields.iter().map(|field| &*field.name);
            let unknown = |_| {
                Error::new(format!("no script here has a property `{name}`; {}", crate::base::suggest(name, names)))
            };
            self.to_field(Field::find(&fields, name).map_err(unknown)?, value).map(drop)
        })
    }

    pub(super) fn check_may_add(&self, parent: EntityKey, height: usize) -> Result {
        if self.scene.borrow().closing {
            refuse!("{CLOSING}");
        }
        self.check_may_change()?;
        self.check_room_under(parent, height)
    }

    pub(super) fn check_room_under(&self, parent: EntityKey, height: usize) -> Result {
        let world = self.world();
        if world.depth(parent) == 0 && world.is_destroyed(parent) {
            refuse!("{CLOSING}");
        }
        world.alive(parent)?;
        if world.depth(parent) + height > MAX_DEPTH {
            refuse!("the tree would be more than {MAX_DEPTH} entities deep; choose a parent nearer the top");
        }
        Ok(())
    }

    fn add_copy(&self, blueprint: &Blueprint, options: SpawnOptions, verb: Verb, subject: u32) -> Result<EntityKey> {
        let parent = options.parent.unwrap_or(self.world().scene);
        self.check_may_add(parent, blueprint.entities.iter().map(|planned| planned.depth).max().unwrap_or(0))?;
        self.check_properties(blueprint.entities[0].components.iter().map(|it| &it.data), &options.properties)?;
        let cause = self.log_action(verb, subject);
        let entities = self.build(blueprint, parent, false);
        let top = entities[0];
        let mut world = self.world.borrow_mut();
        options.position.into_iter().for_each(|position| world.set_position(top, position));
        options.rotation.into_iter().for_each(|rotation| world.set_euler(top, rotation));
        options.active.into_iter().for_each(|active| world.set_active(top, active));
        drop(world);
        entities
            .iter()
            .for_each(|&key| self.instantiate_scripts(key, if key == top { &options.properties } else { &[] }));
        self.because(cause, || self.bring_to_life(&entities, &[top]));
        Ok(top)
    }

    pub(crate) fn spawn(&self, path: &str, options: SpawnOptions) -> Result<EntityKey> {
        let blueprint = self.blueprint(path)?;
        if blueprint.top_count() != 1 {
            refuse!(
                "`{path}` has {} top-level entities, and a prefab has one; put them under one parent",
                blueprint.top_count()
            );
        }
        let label = self.recorder().label(path);
        self.add_copy(&blueprint, options, Verb::Spawn, label)
    }

    pub(crate) fn create(&self, name: &str, parent: Option<EntityKey>) -> Result<EntityKey> {
        let props = EntityProps { name: name.to_owned(), ..EntityProps::default() };
        let blueprint =
            Blueprint { entities: vec![Planned { props, depth: 1, ..Planned::default() }], ..Blueprint::default() };
        let label = self.recorder().label(name);
        self.add_copy(&blueprint, SpawnOptions { parent, ..SpawnOptions::default() }, Verb::Create, label)
    }

    /// Copies a subtree as it is now. References inside it point to the copies.
    pub(crate) fn clone_entity(&self, top: EntityKey, options: SpawnOptions) -> Result<EntityKey> {
        let world = self.world();
        world.alive(top)?;
        let originals: Vec<EntityKey> = world.subtree(top).filter(|&key| !world.is_destroyed(key)).collect();
        let indices: FxHashMap<EntityKey, usize> =
            originals.iter().enumerate().map(|(index, &key)| (key, index)).collect();
        let mut blueprint = Blueprint::default();
        for (index, &key) in originals.iter().enumerate() {
            let copy = |&component: &ComponentKey| {
                let mut data = Some(&world[component]).filter(|it| !it.destroyed)?.data.clone();
                if let (Component::Script(script), Some(current)) = (&mut data, self.current_properties(component)) {
                    script.properties = current;
                }
                data.record_mut().map_references(&mut |reference| match reference {
                    EntityRef::Live(target) if indices.contains_key(target) => {
                        Some(EntityRef::Address(world[*target].id.clone()))
                    }
                    outside => Some(outside.clone()),
                });
                Some(PlannedComponent {
                    id: world[component].id.clone(),
                    data,
                    origin: world[component].origin.clone(),
                })
            };
            blueprint.addresses.insert(world[key].id.clone(), index);
            blueprint.entities.push(Planned {
                parent: world.parent(key).and_then(|parent| indices.get(&parent).copied()),
                depth: world.depth(key) - world.depth(top) + 1,
                props: world.props(key),
                components: world[key].components().iter().filter_map(copy).collect(),
                ..Planned::default()
            });
        }
        let (options, serial) =
            (SpawnOptions { parent: options.parent.or(world.parent(top)), ..options }, world[top].serial);
        drop(world);
        self.add_copy(&blueprint, options, Verb::Clone, serial)
    }

    pub(crate) fn add_component(
        &self,
        entity: EntityKey,
        data: Component,
        properties: &[(String, mlua::Value)],
    ) -> Result<ComponentKey> {
        self.check_may_add(entity, 0)?;
        self.check_properties(std::iter::once(&data), properties)?;
        self.check_named(&data)?;
        let is_script = matches!(data, Component::Script(_));
        let key = self.world.borrow_mut().attach(entity, None, data, None);
        if is_script {
            self.acting(Verb::AddComponent, entity, || {
                self.instantiate_script(key, &self.properties_for(key, properties));
                self.bring_to_life(&[entity], &[entity]);
            });
        }
        self.refresh_art(key, None);
        Ok(key)
    }
}
