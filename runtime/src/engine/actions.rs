//! The changes that scripts make to the scene, whether from Luau or from Rust.

use super::Engine;
use crate::base::{Result, refuse};
use crate::components::Component;
use crate::schema::{Fields, Record, Value};
use crate::trace::{Event, NOBODY, Verb};
use crate::world::{ComponentKey, EntityKey};

pub(super) const CLOSING: &str = "the scene is closing, so nothing can be added to it";

impl Engine {
    pub(super) fn acting<T>(&self, verb: Verb, subject: EntityKey, work: impl FnOnce() -> T) -> T {
        self.because(self.log_action(verb, self.serial(Some(subject))), work)
    }

    pub(super) fn log_entity(&self, key: EntityKey) {
        self.witness_entity(key);
        let (world, mut recorder) = (self.world(), self.recorder());
        let parent = world.visible_parent(key).map_or(NOBODY, |parent| world[parent].serial);
        let name = recorder.label(&world[key].name);
        recorder.push(Event::Entity { entity: world[key].serial, parent, name });
    }

    pub(super) fn check_named(&self, data: &Component) -> Result {
        self.project.settings.unknown_names_in(data).into_iter().next().map_or(Ok(()), Err)
    }

    pub(crate) fn set_active(&self, key: EntityKey, active: bool) -> Result {
        if self.world().is_destroyed(key) || self.world()[key].is_active() == active {
            return Ok(());
        }
        self.check_may_change()?;
        self.world.borrow_mut().set_active(key, active);
        self.acting(if active { Verb::Activate } else { Verb::Deactivate }, key, || self.settle(key));
        Ok(())
    }

    pub(crate) fn is_component_destroyed(&self, key: ComponentKey) -> bool {
        let world = self.world();
        world.component(key).is_none_or(|it| it.destroyed || world.is_destroyed(it.entity))
    }

    pub(crate) fn set_enabled(&self, key: ComponentKey, enabled: bool) -> Result {
        if self.is_component_destroyed(key) || self.world()[key].data.is_enabled() == enabled {
            return Ok(());
        }
        self.check_may_change()?;
        let entity = self.world.borrow_mut().change(key, |it| {
            it.data.record_mut().put("enabled", Value::Bool(enabled));
            it.entity
        });
        self.mirror_state(key);
        self.acting(if enabled { Verb::Enable } else { Verb::Disable }, entity, || {
            self.lose_contacts_of(entity);
            self.holding(|| {
                self.disable(key);
                self.enable(key);
            });
        });
        Ok(())
    }

    /// Sets a field of a built-in component.
    pub(crate) fn set_field(&self, key: ComponentKey, name: &str, value: Value) -> Result {
        let Some(mut data) = self.world().component(key).map(|it| it.data.clone()) else {
            refuse!("this component has been destroyed; check `isDestroyed` before using it");
        };
        data.record_mut().set(name, value)?;
        self.check_named(&data)?;
        if name == "enabled" {
            return self.set_enabled(key, data.is_enabled());
        }
        if data != self.world()[key].data {
            if matches!(data, Component::Model(_)) && name == "source" {
                self.check_may_add(self.world()[key].entity, 0)?;
            }
            let old = self.world.borrow_mut().change(key, |it| std::mem::replace(&mut it.data, data));
            self.refresh_art(key, Some(&old));
        }
        Ok(())
    }

    /// Sets one of the fields that every entity has.
    pub(crate) fn set_entity_field(&self, key: EntityKey, name: &str, value: Value) -> Result {
        self.world().readable(key)?;
        let mut props = self.world().props(key);
        props.set(name, value)?;
        let mut world = self.world.borrow_mut();
        match name {
            "position" => world.set_position(key, props.position),
            "rotation" => world.set_euler(key, props.rotation),
            "scale" => world.set_scale(key, props.scale),
            "name" => world.rename(key, &props.name),
            "runs_when_paused" => world.set_runs_when_paused(key, props.runs_when_paused),
            "groups" => {
                world[key].groups().to_vec().iter().for_each(|group| world.set_in_group(key, group, false));
                props.groups.iter().for_each(|group| world.set_in_group(key, group, true));
            }
            _ => {}
        }
        drop(world);
        match name {
            "active" => return self.set_active(key, props.active),
            "name" => self.log_entity(key),
            "runs_when_paused" => self.resort_passes(key),
            _ => {}
        }
        Ok(())
    }

    fn check_move(&self, key: EntityKey, parent: EntityKey) -> Result {
        let world = self.world();
        let name = &world.alive(key)?.name;
        world.readable(parent)?;
        if world.lineage(parent).any(|ancestor| ancestor == key) {
            refuse!("`{name}` cannot go under itself or one of its descendants; move that one out first");
        }
        let deepest = world.subtree(key).map(|key| world.depth(key)).max().unwrap_or(0);
        self.check_room_under(parent, deepest + 1 - world.depth(key))
    }

    pub(crate) fn set_parent(&self, key: EntityKey, parent: Option<EntityKey>, keep_world: bool) -> Result {
        let parent = parent.unwrap_or(self.world().scene);
        self.check_may_change()?;
        self.check_move(key, parent)?;
        self.acting(Verb::SetParent, key, || {
            self.holding(|| {
                self.exit(key);
                // An onExitTree may have made the move impossible. The entity then enters again where it is.
                if self.check_move(key, parent).is_ok() {
                    self.world.borrow_mut().reparent(key, parent, keep_world);
                    self.log_entity(key);
                    self.resort_passes(key);
                }
                self.settle(key);
            });
        });
        Ok(())
    }

    pub(crate) fn set_sibling_index(&self, key: EntityKey, index: usize) -> Result {
        self.world().alive(key)?;
        self.check_may_change()?;
        self.world.borrow_mut().reorder(key, index);
        self.resort_passes(key);
        Ok(())
    }

    pub(crate) fn destroy(&self, key: EntityKey) -> Result {
        if !self.world().is_destroyed(key) {
            self.check_may_change()?;
            self.acting(Verb::Destroy, key, || self.destroy_subtree(key));
        }
        Ok(())
    }

    pub(super) fn destroy_subtree(&self, top: EntityKey) {
        let entities = self.world.borrow_mut().mark_destroyed(top, self.clock().frame);
        entities.iter().flat_map(|&key| self.scripts_on(key)).for_each(|script| self.mirror_state(script));
        self.holding(|| {
            self.exit(top);
            self.sleep(top);
            self.world.borrow_mut().unlink(top);
            self.doom_entities(&entities);
        });
    }

    pub(crate) fn destroy_component(&self, key: ComponentKey) -> Result {
        if self.is_component_destroyed(key) {
            return Ok(());
        }
        self.check_may_change()?;
        let entity = self.world.borrow_mut().change(key, |it| {
            it.destroyed = true;
            it.entity
        });
        self.mirror_state(key);
        self.acting(Verb::DestroyComponent, entity, || {
            self.lose_contacts_of(entity);
            self.holding(|| {
                self.exit_script(key);
                self.disable(key);
                self.doom_component(key);
            });
            let old = self.world()[key].data.clone();
            self.refresh_art(key, Some(&old));
        });
        Ok(())
    }

    /// A built-in component with the given fields.
    pub(crate) fn component_with(info: &crate::components::ComponentInfo, fields: Fields) -> Result<Component> {
        let mut data = (info.create)();
        fields.into_iter().try_for_each(|(name, value)| data.record_mut().set(&name, value))?;
        Ok(data)
    }
}
