//! Moves the NavAgents in each physics step, and tells of their arrivals.

use crate::base::Result;
use crate::components::{Action, ActionTarget, NavAgent, NavMesh};
use crate::engine::Engine;
use crate::engine::luau::convert::to_lua;
use crate::engine::luau::emit_signal;
use crate::engine::writes::Writer;
use crate::schema::{Kind, Value};
use crate::systems::navigation::{Goal, Move, News};
use crate::systems::physics::MoveTime;
use crate::trace::Verb;
use crate::world::{ComponentKey, Part, World};
use glam::Vec3;

/// An entity looks at a point this many metres ahead, so that rounding its position hardly turns it.
const LOOK_AHEAD: f32 = 100.0;

impl Engine {
    /// Brings the walkable surfaces up to date. A physics step gives its length.
    pub(crate) fn refresh_surfaces(&self, step: Option<f64>) {
        let physics = &self.project.settings.physics;
        let faults = self.systems.surfaces.borrow_mut().refresh(&self.world(), &self.assets, physics, step);
        for (component, error) in faults {
            let problem = self.world().problem_at(component, Part::Whole, error.code(), error);
            self.report(problem);
        }
    }

    /// Gives an agent a new goal, or with none, stops it.
    pub(crate) fn send_agent(&self, agent: ComponentKey, goal: Option<Goal>) {
        self.systems.agents.borrow_mut().send(&mut self.world.borrow_mut(), agent, goal);
        if goal.is_some() {
            let serial = self.world()[self.world()[agent].entity].serial;
            let cause = self.log_action(Verb::SendAgent, serial);
            self.systems.walk_causes.borrow_mut().insert(agent, cause);
        }
    }
}

pub fn deliver(engine: &Engine) {
    if !engine.world().has_any::<NavMesh>() && !engine.world().has_any::<NavAgent>() {
        return;
    }
    let clock = engine.clock();
    let systems = &engine.systems;
    engine.refresh_surfaces(Some(clock.physics_dt));
    engine.sync_physics();
    let keys = engine.world().keys_of::<NavAgent>();
    for &key in &keys {
        if systems.agents.borrow_mut().follow_target(&engine.world(), key) {
            systems.walk_causes.borrow_mut().remove(key);
        }
    }
    let dt = clock.physics_dt as f32;
    let moves = systems.agents.borrow_mut().step(
        &engine.world(),
        &keys,
        &systems.surfaces.borrow(),
        &systems.physics.borrow(),
        dt,
    );
    for made in &moves {
        // A controller that physics has refused has been reported, and its agent will say that it is held up.
        let time = MoveTime { dt: clock.physics_dt, frame: clock.delta };
        _ = engine.writing_as(|| Writer::Navigation, || make_move(engine, made, time));
        // The next agent must meet this one where it now is.
        engine.sync_physics();
    }
    for made in &moves {
        for &news in &made.news {
            // An earlier handler may have destroyed the agent.
            if !engine.world().is_component_destroyed(made.agent) {
                let cause = systems.walk_causes.borrow().get(made.agent).copied().flatten();
                engine.lifecycle.calls.because(cause, || tell(engine, made, news));
            }
        }
    }
}

fn make_move(engine: &Engine, made: &Move, time: MoveTime) -> Result {
    let world = &mut *engine.world.borrow_mut();
    let Some((controller, displacement)) = made.stride else { return Ok(()) };
    engine.systems.physics.borrow_mut().move_character(world, controller, displacement, time)?;
    if let Some(facing) = made.facing {
        let entity = world[controller].entity;
        world.look_at(entity, world.world_position(entity) + facing * LOOK_AHEAD, Vec3::Y);
    }
    Ok(())
}

fn goal_in_words(world: &World, goal: Option<Goal>) -> String {
    match goal {
        Some(Goal::Point(Vec3 { x, y, z })) => format!("({x:.1}, {y:.1}, {z:.1})"),
        Some(Goal::Visit(key) | Goal::Follow(key)) if let Some(entity) = world.get(key) => entity.name.to_string(),
        _ => "its goal".to_owned(),
    }
}

/// Sends the event to the agent's own rules, under a row of the timeline, and then emits the signal.
fn tell(engine: &Engine, made: &Move, news: News) {
    let goal = goal_in_words(&engine.world(), made.goal);
    let (event, title, reason) = match news {
        News::Arrived => ("arrived", format!("agent arrived at {goal}"), None),
        News::Jumped => ("jumped", format!("agent jumped on its way to {goal}"), None),
        News::Blocked(why) => {
            let why = why.in_words();
            ("blocked", format!("agent cannot reach {goal}, since {why}"), Some(Value::Text(why.to_owned())))
        }
    };
    let send = Action::SendEventTo { target: ActionTarget::This, event: event.to_owned() };
    engine.run_actions(made.agent, &title, &[send]);
    if let Some(signal) = engine.scripts.control_signal(made.agent, event) {
        let label = format!("{}.{event}", engine.world()[engine.world()[made.agent].entity].name);
        let reason = reason.and_then(|reason| to_lua(&engine.scripts.vm, &Kind::Text, &reason).ok());
        emit_signal(engine, &signal, &label, reason.into_iter().collect());
    }
}
