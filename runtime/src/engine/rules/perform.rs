//! What each action does.

use super::conditions::{quoted, resolved};
use super::fields::{FieldName, Goal};
use super::running::Run;
use crate::base::math::quat_to_euler;
use crate::base::{Error, Result, refuse};
use crate::components::{
    Action, ActionTarget, Animator, AudioSource, ComponentType, NavAgent, Particles, RigidBody, Trail,
};
use crate::engine::Engine;
use crate::engine::lifecycle::{SpawnOptions, Work};
use crate::engine::luau::convert::to_lua;
use crate::schema::{Kind, Value};
use crate::systems::animation::PlayOptions;
use crate::systems::navigation;
use crate::world::{ComponentKey, EntityKey, World};
use glam::{Quat, Vec3};
use smallvec::SmallVec;

type Entities = SmallVec<[EntityKey; 1]>;

/// Refuses an entity that has been freed. One that was destroyed in this frame can still be used.
fn check_there(world: &World, key: EntityKey) -> Result {
    if world.get(key).is_none() {
        let when = world.destroyed_in(key).map(|frame| format!(" in frame {frame}")).unwrap_or_default();
        refuse!(InvalidAction: "the entity that it needs was destroyed{when}; deactivate that in place of destroying it");
    }
    Ok(())
}

fn components<T: ComponentType>(world: &World, entity: EntityKey, kind: &str) -> Result<Vec<ComponentKey>> {
    let keys: Vec<_> = world.components_of::<T>(entity).map(|(key, _)| key).collect();
    if keys.is_empty() {
        refuse!(MissingComponent: "{} has no {kind}; add one, or choose another target", world[entity].name);
    }
    Ok(keys)
}

impl Engine {
    /// Returns how long the next action must wait, if it must.
    pub(super) fn perform(&self, run: &Run, action: &Action) -> Result<Option<f64>> {
        let targets = |target| self.targets(run, target);
        match action {
            Action::SetVariable { target, variable, value } => {
                let value = self.value_for(run, value);
                self.change_variables(run, target, variable, |_| Ok(value.clone()))?;
            }
            Action::AddToVariable { target, variable, amount } => {
                self.change_variables(run, target, variable, |old| match old.as_number() {
                    Some(number) => Ok(Value::Number(number + amount)),
                    None => {
                        refuse!(InvalidAction: "`{variable}` holds {}, which is no number; set it instead", quoted(old))
                    }
                })?;
            }
            Action::SetField { target, component, field, value } => {
                for entity in targets(target)? {
                    self.set_named_field(run, FieldName { entity, component, field }, value)?;
                }
            }
            &Action::TweenField { ref target, ref component, ref field, ref value, relative, seconds, ease, wait } => {
                let goal = Goal { value: self.value_for(run, value), is_relative: relative, seconds, ease };
                for entity in targets(target)? {
                    self.tween_named_field(FieldName { entity, component, field }, &goal)?;
                }
                return Ok(wait.then_some(seconds));
            }
            Action::Activate { target } => targets(target)?.into_iter().try_for_each(|it| self.set_active(it, true))?,
            // What has gone already needs no deactivating or destroying.
            Action::Deactivate { target } => {
                let entities = self.world().targets(target, run.this, run.other)?;
                entities.into_iter().try_for_each(|entity| self.set_active(entity, false))?;
            }
            Action::Destroy { target } => {
                let entities = self.world().targets(target, run.this, run.other)?;
                entities.into_iter().try_for_each(|entity| self.destroy(entity))?;
            }
            Action::Spawn { prefab, at } => {
                check_chosen(prefab, "prefab")?;
                for (position, rotation) in self.poses(run, at)? {
                    let rotation = Some(quat_to_euler(rotation));
                    self.spawn(prefab, SpawnOptions { position: Some(position), rotation, ..SpawnOptions::default() })?;
                }
            }
            Action::Teleport { target, to, turn } => {
                let Some(&(position, rotation)) = self.poses(run, to)?.first() else {
                    refuse!(InvalidAction: "the group to teleport to has no members; choose an entity");
                };
                for entity in targets(target)? {
                    self.teleport(entity, position, turn.then_some(rotation))?;
                }
            }
            Action::GoTo { target, to, follow } => {
                let places = targets(to)?;
                for entity in targets(target)? {
                    self.send_to_nearest(entity, &places, *follow)?;
                }
            }
            Action::StopWalking { target } => {
                for entity in targets(target)? {
                    let agent = components::<NavAgent>(&self.world(), entity, "NavAgent")?[0];
                    self.send_agent(agent, None);
                }
            }
            Action::PlayClip { target, clip, looping, fade, layer } => {
                for entity in targets(target)? {
                    let key = components::<Animator>(&self.world(), entity, "Animator")?[0];
                    let once = !looping && !layer.is_empty();
                    self.play_clip(key, layer, clip, PlayOptions { fade: *fade, once, hold: false })?;
                    if layer.is_empty() {
                        self.set_field(key, "looping", Value::Bool(*looping))?;
                    }
                }
            }
            Action::SetParameter { target, parameter, value } => {
                for entity in targets(target)? {
                    let key = components::<Animator>(&self.world(), entity, "Animator")?[0];
                    self.set_machine_parameter(key, parameter, &self.value_for(run, value))?;
                }
            }
            Action::PlaySound { sound, volume, bus, positional } => {
                let fields =
                    AudioSource { source: sound.clone(), volume: *volume, bus: bus.clone(), ..Default::default() };
                self.play_sound(run, fields, *positional)?;
            }
            Action::PlayParticles { target, count } => {
                for entity in targets(target)? {
                    for key in components::<Particles>(&self.world(), entity, "Particles")? {
                        self.systems.particles.borrow_mut().emit(&self.world(), key, *count);
                    }
                }
            }
            Action::Wait { seconds } => return Ok(Some(*seconds)),
            Action::SendEvent { event } => self.send_event(event, None, Some(run.this))?,
            Action::SendEventTo { target, event } => {
                for entity in targets(target)? {
                    self.send_event(event, Some(entity), Some(run.this))?;
                }
            }
            Action::CallMethod { target, method, value } => {
                let is_group = matches!(target, ActionTarget::Group { .. });
                for entity in targets(target)? {
                    if !self.call_method(entity, method, &self.value_for(run, value))? && !is_group {
                        let name = &self.world()[entity].name;
                        refuse!(InvalidAction: "no script on {name} has a method `{method}`; correct the name or the target");
                    }
                }
            }
            Action::ChangeScene { scene } => check_chosen(scene, "scene").and_then(|()| self.change_scene(scene))?,
            Action::ReloadScene => self.change_scene(&self.scene_path())?,
            Action::Pause => self.set_paused(true),
            Action::Resume => self.set_paused(false),
            Action::Quit => self.quit(0),
            Action::SaveRecording => self.log.is_recording_wanted.set(true),
            Action::Print { text } => {
                let scope = run.scope(&self.world());
                let line = self.world().fill_in(scope, text).into_owned();
                self.print(line);
            }
        }
        Ok(None)
    }

    fn targets(&self, run: &Run, target: &ActionTarget) -> Result<Entities> {
        let world = self.world();
        let entities = world.targets(target, run.this, run.other)?;
        entities.iter().try_for_each(|&key| check_there(&world, key))?;
        Ok(entities)
    }

    pub(super) fn value_for(&self, run: &Run, value: &Value) -> Value {
        let world = self.world();
        resolved(&world, run.scope(&world), value).clone()
    }

    fn change_variables(
        &self,
        run: &Run,
        target: &ActionTarget,
        name: &str,
        change: impl Fn(&Value) -> Result<Value>,
    ) -> Result {
        let scopes: SmallVec<[_; 1]> = match target {
            ActionTarget::This => [run.scope(&self.world())].into(),
            _ => self.targets(run, target)?.into_iter().map(Some).collect(),
        };
        for scope in scopes {
            let world = self.world();
            let (key, variable) = world.require_variable(scope, name)?;
            let value = change(&variable.value)?;
            drop(world);
            self.set_variable(key, value)?;
        }
        Ok(())
    }

    /// The position and the rotation of each target in the world.
    fn poses(&self, run: &Run, target: &ActionTarget) -> Result<Vec<(Vec3, Quat)>> {
        let world = self.world();
        if let (ActionTarget::This, Some(keepsake), None) = (target, &run.keepsake, world.get(run.this)) {
            return Ok(vec![keepsake.pose]);
        }
        let pose = |key| (world.world_position(key), world.world_rotation(key));
        Ok(self.targets(run, target)?.into_iter().map(pose).collect())
    }

    /// The entity arrives at rest, and leaves no trail on the way.
    fn teleport(&self, entity: EntityKey, position: Vec3, rotation: Option<Quat>) -> Result {
        self.world.borrow_mut().set_world_position(entity, position)?;
        if let Some(rotation) = rotation {
            self.world.borrow_mut().set_world_rotation(entity, rotation);
        }
        let bodies: Vec<_> = self.world().components_of::<RigidBody>(entity).map(|(key, _)| key).collect();
        for body in bodies {
            self.set_field(body, "velocity", Value::Vector(Vec3::ZERO))?;
            self.set_field(body, "angular_velocity", Value::Vector(Vec3::ZERO))?;
        }
        let world = self.world();
        for (trail, _) in world.subtree(entity).flat_map(|key| world.components_of::<Trail>(key)) {
            self.systems.particles.borrow_mut().clear_trail(trail);
        }
        Ok(())
    }

    fn send_to_nearest(&self, entity: EntityKey, places: &[EntityKey], follows: bool) -> Result {
        let world = self.world();
        let agent = components::<NavAgent>(&world, entity, "NavAgent")?[0];
        let distance = |place| world.world_position(place).distance(world.world_position(entity));
        let others = places.iter().copied().filter(|&place| place != entity);
        let Some(place) = others.min_by(|&a, &b| distance(a).total_cmp(&distance(b))) else {
            refuse!(InvalidAction: "{} has no other entity to go to; choose one", world[entity].name);
        };
        drop(world);
        let goal = if follows { navigation::Goal::Follow(place) } else { navigation::Goal::Visit(place) };
        self.send_agent(agent, Some(goal));
        Ok(())
    }

    fn play_sound(&self, run: &Run, fields: AudioSource, is_positional: bool) -> Result {
        check_chosen(&fields.source, "sound")?;
        self.project.settings.check_bus(&fields.bus)?;
        self.assets.sound(&fields.source).map_err(|problem| Error::coded(problem.code, problem.message))?;
        let position = if is_positional { Some(self.poses(run, &ActionTarget::This)?[0].0) } else { None };
        let runs_when_paused = run.runs_when_paused(&self.world());
        self.systems.sounds.borrow_mut().play_one_shot(&self.world(), fields, position, runs_when_paused);
        Ok(())
    }

    /// Returns whether any of the entity's scripts has the method. An error in one is that script's own.
    fn call_method(&self, entity: EntityKey, method: &str, argument: &Value) -> Result<bool> {
        self.lifecycle.check_nesting(&self.world())?;
        let mut is_found = self.world().is_destroyed(entity);
        for script in self.scripts_on(entity) {
            let Some(table) = self.scripts.table(script) else { continue };
            if !self.scripts.may_run(&self.world(), script) {
                continue;
            }
            // A class may inherit through a metatable, so looking for the method can run script code.
            let found = self.try_run(Work::Handler(script), self.responsible_call(), || table.get(method));
            let Ok(mlua::Value::Function(function)) = found else { continue };
            is_found = true;
            self.run(Work::Handler(script), self.responsible_call(), || {
                self.scripts.vm.call(&function, (&table, to_lua(&self.scripts.vm, &Kind::Any, argument)?))
            });
        }
        Ok(is_found)
    }
}

/// Refuses an empty path. `what` is the kind of file.
pub(crate) fn check_chosen(path: &str, what: &str) -> Result {
    if path.is_empty() {
        refuse!(InvalidAction: "no {what} is chosen; choose one");
    }
    Ok(())
}
