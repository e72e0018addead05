//! The parameters of an Animator's state machines. Their values are in the component, so they rewind like any field.

use super::root::controller_of;
use super::{Context, Layer};
use crate::assets::Assets;
use crate::assets::machine::{MachineFile, Parameter, ParameterSource, unknown_parameter};
use crate::base::Result;
use crate::components::{Animator, ComponentType, RigidBody};
use crate::schema::Value;
use crate::systems::TIME_TOLERANCE;
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A character that has not moved for this many seconds is at rest, whatever its last move was. One that moves in
/// physics steps stays where it is in some frames.
const REST_TIME: f64 = 0.1;

/// The state machines of an Animator and of its layers.
pub fn machines_of(assets: &Assets, animator: &Animator) -> Vec<Arc<MachineFile>> {
    Layer::all(animator).filter(|layer| !layer.machine.is_empty()).map(|layer| assets.machine(layer.machine)).collect()
}

/// The first declaration of a name. The result is `None` if it may be in a file that is unusable.
pub fn find_parameter<'a>(machines: &'a [Arc<MachineFile>], name: &str) -> Result<Option<&'a Parameter>> {
    match machines.iter().find_map(|file| file.machine.parameter(name)) {
        None if machines.iter().all(|file| file.problem.is_none()) => {
            Err(unknown_parameter(name, machines.iter().flat_map(|file| &file.machine.parameters)))
        }
        found => Ok(found),
    }
}

/// What a parameter holds on an Animator.
pub fn parameter_value(animator: &Animator, parameter: &Parameter) -> Value {
    let held = animator.parameters.get(&parameter.name).and_then(|value| parameter.accept(value).ok());
    held.unwrap_or_else(|| parameter.first_value())
}

#[derive(Default)]
pub(super) struct Parameters {
    /// For each trigger that is on, how many seconds it has been.
    trigger_ages: BTreeMap<String, f64>,
    /// Each number as blends see it.
    smoothed: BTreeMap<String, f64>,
    position: Option<Vec3>,
    time_at_rest: f64,
    velocity: Vec3,
}

/// Those of an Animator that has no state machine.
pub(super) static NONE: Parameters = Parameters {
    trigger_ages: BTreeMap::new(),
    smoothed: BTreeMap::new(),
    position: None,
    time_at_rest: 0.0,
    velocity: Vec3::ZERO,
};

impl Parameters {
    pub fn for_blend(&self, name: &str) -> f64 {
        self.smoothed.get(name).copied().unwrap_or(0.0)
    }

    /// A trigger that is fired again lasts from now.
    pub fn note_set(&mut self, name: &str) {
        self.trigger_ages.remove(name);
    }

    /// Gives each declared parameter its value for this frame.
    pub fn update<'a>(
        &mut self,
        world: &mut World,
        key: ComponentKey,
        declared: impl Iterator<Item = &'a Parameter>,
        context: &Context,
    ) {
        let owner = world[key].entity;
        let is_grounded = self.measure(world, owner, context);
        for parameter in declared {
            let Some(animator) = Animator::of(&world[key].data) else { return };
            let name = &parameter.name;
            let held = parameter_value(animator, parameter);
            // Speeds are rounded to millimetres a second, so that rounding errors do not count as moving.
            let speed = |speed: f32| Value::Number((f64::from(speed) * 1e3).round() / 1e3 + 0.0);
            let value = match parameter.source {
                ParameterSource::Set => held,
                ParameterSource::Trigger => Value::Bool(self.stays_on(parameter, &held, context.delta)),
                ParameterSource::Variable => {
                    let variable = world.find_variable(Some(owner), name);
                    variable.and_then(|(_, variable)| parameter.accept(&variable.value).ok()).unwrap_or(held)
                }
                ParameterSource::Speed => speed(self.velocity.with_y(0.0).length()),
                ParameterSource::ForwardSpeed => speed(self.velocity.dot(world.world_direction(owner, Vec3::NEG_Z))),
                ParameterSource::SidewaysSpeed => speed(self.velocity.dot(world.world_direction(owner, Vec3::X))),
                ParameterSource::VerticalSpeed => speed(self.velocity.y),
                ParameterSource::Grounded => Value::Bool(is_grounded),
            };
            if let Value::Number(number) = value {
                self.follow(parameter, number, context.delta);
            }
            if animator.parameters.get(name) != Some(&value)
                && let Some(animator) = world.data_mut::<Animator>(key)
            {
                animator.parameters.insert(name.clone(), value);
            }
        }
    }

    fn stays_on(&mut self, trigger: &Parameter, held: &Value, delta: f64) -> bool {
        let age = self.trigger_ages.remove(&trigger.name).map_or(0.0, |age| age + delta);
        let is_on = *held == Value::Bool(true) && age <= trigger.lasts + TIME_TOLERANCE;
        if is_on {
            self.trigger_ages.insert(trigger.name.clone(), age);
        }
        is_on
    }

    fn follow(&mut self, parameter: &Parameter, number: f64, delta: f64) {
        match self.smoothed.get_mut(&parameter.name) {
            Some(smoothed) if parameter.smoothing > 0.0 && (*smoothed - number).abs() > 1e-4 => {
                *smoothed = number + (*smoothed - number) * libm::exp(-delta / parameter.smoothing);
            }
            Some(smoothed) => *smoothed = number,
            None => _ = self.smoothed.insert(parameter.name.clone(), number),
        }
    }

    /// Finds the entity's velocity, and returns whether it is on the ground.
    fn measure(&mut self, world: &World, owner: EntityKey, context: &Context) -> bool {
        let character = controller_of(world, owner).map(|key| world[key].entity);
        let position = world.world_position(character.unwrap_or(owner));
        let shift = position - self.position.replace(position).unwrap_or(position);
        self.time_at_rest = if shift == Vec3::ZERO { self.time_at_rest + context.delta } else { 0.0 };
        if let Some(character) = character {
            let report = context.physics.last_move(character);
            self.velocity = if self.time_at_rest < REST_TIME { report.velocity } else { Vec3::ZERO };
            return report.ground.is_some();
        }
        let body = world.lineage(owner).find_map(|key| world.in_effect::<RigidBody>(key).next());
        if let Some((_, body)) = body.filter(|(_, body)| body.velocity != Vec3::ZERO) {
            self.velocity = body.velocity;
        } else if context.delta > 0.0 {
            self.velocity = shift / context.delta as f32;
        }
        false
    }
}
