//! The changes that scripts make to entities and components, whether from Luau or from Rust.

use super::check_room_under;
use crate::base::{Result, refuse};
use crate::components::{Component, ComponentType, Model, ModelPart};
use crate::engine::Engine;
use crate::engine::log::serial_of;
use crate::files::Settings;
use crate::scene::Blueprint;
use crate::schema::{Record, Value};
use crate::trace::Verb;
use crate::world::{ComponentKey, EntityKey, World};

/// Refuses a component that names a layer or a bus that the project does not have.
pub(super) fn check_names(settings: &Settings, data: &Component) -> Result {
    match settings.unknown_names_in(data).into_iter().next() {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

fn check_move(world: &World, key: EntityKey, parent: EntityKey) -> Result {
    let name = &world.alive(key)?.name;
    world.readable(parent)?;
    if world.lineage(parent).any(|ancestor| ancestor == key) {
        refuse!("`{name}` cannot go under itself or one of its descendants; move that one out first");
    }
    let deepest = world.subtree(key).map(|key| world.depth(key)).max().unwrap_or(0);
    check_room_under(world, parent, deepest + 1 - world.depth(key))
}

impl Engine {
    /// Logs an action on an entity, and does `work` with that action as the cause of its callbacks.
    pub(super) fn as_action(&self, verb: Verb, subject: EntityKey, work: impl FnOnce()) {
        let subject = serial_of(&self.world(), Some(subject));
        self.lifecycle.calls.because(self.log_action(verb, subject), work);
    }

    pub(crate) fn set_active(&self, key: EntityKey, active: bool) -> Result {
        if self.world().is_destroyed(key) || self.world()[key].is_active() == active {
            return Ok(());
        }
        self.lifecycle.check_may_change(&self.world())?;
        self.world.borrow_mut().set_active(key, active);
        self.as_action(if active { Verb::Activate } else { Verb::Deactivate }, key, || self.settle(key));
        Ok(())
    }

    pub(crate) fn set_enabled(&self, key: ComponentKey, enabled: bool) -> Result {
        if self.world().is_component_destroyed(key) || self.world()[key].data.is_enabled() == enabled {
            return Ok(());
        }
        self.lifecycle.check_may_change(&self.world())?;
        self.world
            .borrow_mut()
            .change(key, |component| component.data.record_mut().put("enabled", Value::Bool(enabled)));
        self.scripts.sync_flags(&self.world(), key);
        let entity = self.world()[key].entity;
        self.as_action(if enabled { Verb::Enable } else { Verb::Disable }, entity, || {
            self.break_stale_contacts(entity);
            self.deferring_entry(|| {
                self.disable_if_due(key);
                self.enable_if_due(key);
            });
        });
        Ok(())
    }

    /// Sets a field of a built-in component.
    pub(crate) fn set_field(&self, key: ComponentKey, name: &str, value: Value) -> Result {
        let Some(mut data) = self.world().component(key).map(|component| component.data.clone()) else {
            refuse!("this component has been destroyed; check `isDestroyed` before using it");
        };
        data.record_mut().set(name, value)?;
        check_names(&self.project.settings, &data)?;
        self.check_new_parameters(&self.world()[key].data, &data)?;
        if name == "enabled" {
            return self.set_enabled(key, data.is_enabled());
        }
        if data == self.world()[key].data {
            return Ok(());
        }
        if let (Component::RigidBody(body), Component::RigidBody(before)) = (&mut data, &self.world()[key].data) {
            body.follow_change(before);
        }
        // Another model brings entities of its own, and its lights and cameras are components.
        if matches!(data, Component::Model(_)) && matches!(name, "source" | "lights" | "cameras") {
            self.lifecycle.check_may_add(&self.world(), self.world()[key].entity, 0)?;
        }
        let old = self.world.borrow_mut().change(key, |component| std::mem::replace(&mut component.data, data));
        self.load_assets_of(key, Some(&old));
        match &old {
            Component::Model(_) if name == "turn_around" => {
                let entity = self.world()[key].entity;
                self.world.borrow_mut().turn_model_around(entity);
            }
            Component::Model(old) if name == "lights" || name == "cameras" => self.equip_model(key, Some(old)),
            Component::Actions(_) => self.follow_rules(key),
            Component::Variables(old) => self.follow_variables(key, old),
            _ => {}
        }
        Ok(())
    }

    /// Sets one of the fields that every entity has.
    pub(crate) fn set_entity_field(&self, key: EntityKey, name: &str, value: Value) -> Result {
        self.world().readable(key)?;
        let mut props = self.world().props(key);
        props.set(name, value)?;
        match name {
            "position" => self.world.borrow_mut().set_position(key, props.position),
            "rotation" => self.world.borrow_mut().set_euler(key, props.rotation),
            "scale" => self.world.borrow_mut().set_scale(key, props.scale),
            "active" => self.set_active(key, props.active)?,
            "name" => {
                self.world.borrow_mut().rename(key, &props.name);
                self.log_entity(key);
            }
            "runs_when_paused" => {
                self.world.borrow_mut().set_runs_when_paused(key, props.runs_when_paused);
                self.lifecycle.passes.borrow_mut().mark_subtree_dirty(&self.world(), &self.scripts, key);
            }
            "groups" => {
                let mut world = self.world.borrow_mut();
                let old_groups = world[key].groups().to_vec();
                for group in &old_groups {
                    world.set_in_group(key, group, false);
                }
                for group in &props.groups {
                    world.set_in_group(key, group, true);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn set_parent(&self, key: EntityKey, parent: Option<EntityKey>, keep_world: bool) -> Result {
        let parent = parent.unwrap_or(self.world().scene);
        self.lifecycle.check_may_change(&self.world())?;
        check_move(&self.world(), key, parent)?;
        self.as_action(Verb::SetParent, key, || {
            self.deferring_entry(|| {
                self.exit_walk(key);
                // An onExitTree may have made the move impossible. The entity then enters again where it is.
                if check_move(&self.world(), key, parent).is_ok() {
                    self.world.borrow_mut().reparent(key, parent, keep_world);
                    self.log_entity(key);
                    self.lifecycle.passes.borrow_mut().mark_subtree_dirty(&self.world(), &self.scripts, key);
                }
                self.settle(key);
            });
        });
        Ok(())
    }

    pub(crate) fn set_sibling_index(&self, key: EntityKey, index: usize) -> Result {
        self.world().alive(key)?;
        self.lifecycle.check_may_change(&self.world())?;
        self.world.borrow_mut().reorder(key, index);
        self.lifecycle.passes.borrow_mut().mark_subtree_dirty(&self.world(), &self.scripts, key);
        Ok(())
    }

    pub(crate) fn destroy(&self, key: EntityKey) -> Result {
        if !self.world().is_destroyed(key) {
            self.lifecycle.check_may_change(&self.world())?;
            self.as_action(Verb::Destroy, key, || self.destroy_subtree(key));
        }
        Ok(())
    }

    pub(super) fn destroy_subtree(&self, top: EntityKey) {
        let entities = self.world.borrow_mut().mark_destroyed(top, self.clock().frame);
        for script in entities.iter().flat_map(|&key| self.scripts_on(key)) {
            self.scripts.sync_flags(&self.world(), script);
        }
        self.deferring_entry(|| {
            self.exit_walk(top);
            self.disable_walk(top);
            self.world.borrow_mut().unlink(top);
            for &key in &entities {
                self.queue_free_entity(key);
            }
        });
    }

    pub(crate) fn destroy_component(&self, key: ComponentKey) -> Result {
        if self.world().is_component_destroyed(key) {
            return Ok(());
        }
        self.lifecycle.check_may_change(&self.world())?;
        self.world.borrow_mut().change(key, |component| component.destroyed = true);
        self.scripts.sync_flags(&self.world(), key);
        let entity = self.world()[key].entity;
        self.as_action(Verb::DestroyComponent, entity, || {
            self.break_stale_contacts(entity);
            self.deferring_entry(|| {
                self.exit_if_due(key);
                self.disable_if_due(key);
                self.queue_free_component(key);
            });
            let old = self.world()[key].data.clone();
            self.load_assets_of(key, Some(&old));
        });
        Ok(())
    }

    /// Follows a component that has been added or destroyed, or has changed from `old`. It reports the problems of the
    /// component's assets, and replaces the entities of a Model whose file has changed.
    pub(super) fn load_assets_of(&self, key: ComponentKey, old: Option<&Component>) {
        let model_source = |data: &Component| Model::of(data).map(|model| model.source.clone());
        let world = self.world();
        let entity = world[key].entity;
        let old_source = old.and_then(model_source);
        let mut new_source = None;
        if !world[key].destroyed {
            new_source = model_source(&world[key].data);
            for found in self.assets.problems_of(&world[key].data) {
                self.report(found.problem);
            }
        }
        if old_source == new_source {
            return;
        }
        let is_old_node = |&child: &EntityKey| {
            world.components_of::<ModelPart>(child).any(|(_, part)| Some(&part.source) == old_source.as_ref())
        };
        let old_nodes: Vec<EntityKey> = world.children(entity).filter(is_old_node).collect();
        drop(world);

        for node in old_nodes {
            self.destroy_subtree(node);
        }
        if let Some(source) = new_source
            && !source.is_empty()
            && !self.world().is_destroyed(entity)
        {
            let nodes = self.build(&Blueprint::of_model(&self.assets.model(&source), &source), entity, false);
            if Model::of(&self.world()[key].data).is_some_and(|model| model.turn_around) {
                self.world.borrow_mut().turn_model_around(entity);
            }
            self.equip_model(key, None);
            self.bring_to_life(&nodes, &[entity]);
        }
    }
}
