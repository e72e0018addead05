//! One frame, step by step.

use super::dispatch::{agents, cameras, clips, contacts, input, joints, pointer};
use super::luau::run_tweens;
use super::writes::Writer;
use super::{Clock, Engine, Moment, Subsystem};
use crate::base::{Callback, Problem};
use crate::systems::input::Event as InputEvent;
use crate::systems::{Requests, System};
use crate::trace::{Event, Step};
use glam::Vec2;
use std::cell::RefCell;

/// All that reaches the game from outside in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameInput {
    /// The frame's length in seconds.
    pub dt: f64,
    pub events: Vec<InputEvent>,
    /// The view's size in pixels, if it has changed.
    pub view_size: Option<Vec2>,
    /// The path and the new text of each file that has changed.
    pub reloaded: Vec<(String, String)>,
}

impl FrameInput {
    pub fn lasting(dt: f64) -> Self {
        Self { dt, ..Self::default() }
    }

    /// A measured frame time, cut to whole microseconds so that a recording holds it in few bytes.
    pub fn measured(time: std::time::Duration) -> f64 {
        time.as_micros().min(1_000_000) as f64 / 1e6
    }

    /// Adds an event. Movements in a row become one, since a mouse may report a thousand a second.
    pub fn push(&mut self, event: InputEvent) {
        match (self.events.last_mut(), event) {
            (Some(InputEvent::Pointer(last)), InputEvent::Pointer(position)) => *last = position,
            (Some(InputEvent::Motion(last)), InputEvent::Motion(motion)) => *last += motion,
            _ => self.events.push(event),
        }
    }
}

impl Engine {
    /// Plays one frame. docs/lifecycle.md describes this order.
    pub fn step(&self, frame: &FrameInput) {
        self.begin_frame(self.clock().frame + 1, frame.dt);
        if let Some(view_size) = frame.view_size {
            self.clock.update(|clock| Clock { view_size, ..clock });
            self.systems.window.borrow_mut().note_view_size(view_size);
        }
        self.systems.input.borrow_mut().begin_frame();
        self.systems.debug.borrow_mut().begin_frame(&self.tick());
        self.lifecycle.tasks.borrow_mut().advance(&self.world(), &self.tick());
        self.run_system(&self.systems.sounds, None);

        if !frame.reloaded.is_empty() {
            self.begin_step(Step::Edit);
            for (path, text) in &frame.reloaded {
                self.reload(path, text);
            }
        }
        let Clock { delta, total, .. } = self.clock();

        self.begin_step(Step::Start);
        self.start_scripts();

        self.begin_step(Step::Input);
        let events = [&self.take_test_input(), &frame.events[..]].concat();
        let unconsumed = input::deliver(self, &events);
        if !events.is_empty() {
            self.tell_rules_of_input();
        }

        self.run_physics();

        self.begin_step(Step::Pointer);
        pointer::deliver(self, &unconsumed);

        self.begin_step(Step::Update);
        self.run_pass(Callback::Update, None, (delta, total));
        self.resume_due_tasks();
        self.run_timers();
        self.resume_rules();

        self.timed(Subsystem::Animation, || self.run_animation());

        self.begin_step(Step::LateUpdate);
        self.run_pass(Callback::LateUpdate, None, (delta, total));

        self.begin_step(Step::Render);
        cameras::deliver(self);

        self.begin_step(Step::Destroy);
        contacts::deliver_broken(self);
        self.free_destroyed();
        self.change_scene_if_asked();
        self.check_test();
        self.end_frame();
    }

    fn run_animation(&self) {
        if !self.systems.animation.borrow().is_idle(&self.world()) {
            self.ensure_step(Step::Animation);
            self.writing_as(|| Writer::Clip(None), || clips::deliver(self));
        }
        if !self.systems.tweens.borrow().is_idle() {
            self.ensure_step(Step::Animation);
            run_tweens(self);
        }
        if !self.systems.field_tweens.borrow().is_idle() {
            self.ensure_step(Step::Animation);
            self.writing_as(|| Writer::Tween(None), || self.run_field_tweens());
        }
        if !self.systems.constraints.borrow().is_idle(&self.world()) {
            self.ensure_step(Step::Animation);
            self.writing_as(|| Writer::Constraint, || self.run_system(&self.systems.constraints, None));
        }
        self.run_system(&self.systems.particles, Some(Step::Animation));
    }

    pub(super) fn begin_frame(&self, frame: u32, dt: f64) {
        let clock = self.clock().at_frame(frame, dt);
        self.clock.set(clock);
        self.scripts.vm.begin_frame(frame);
        self.log.queries.borrow_mut().begin_frame();
        self.recorder().push(Event::Frame { frame, dt: clock.delta as f32, total: clock.total as f32 });
    }

    pub(super) fn begin_step(&self, step: Step) {
        self.check_writes();
        self.clock.update(|clock| Clock { step, ..clock });
        self.recorder().push(Event::Step(step));
    }

    /// Begins a step that several systems share, unless an earlier one has begun it.
    fn ensure_step(&self, step: Step) {
        if self.clock().step != step {
            self.begin_step(step);
        }
    }

    pub(super) fn end_frame(&self) {
        self.check_handles();
        self.check_writes();
        self.world.borrow_mut().update_matrices();
        self.systems.sounds.borrow_mut().assign_voices(&self.world());
        self.systems.ui.borrow_mut().refresh(&self.world(), &self.tick());
        // This lets Luau collect what the tasks and the tweens that have ended were holding.
        self.scripts.vm.lua.expire_registry_values();
        // Luau hides its generator's state, so every run draws one number in each frame to stand for that state.
        let sample = self.scripts.vm.draw_random();
        self.recorder().sample_random(sample);
        if let Err(problem) = self.systems.save.borrow_mut().flush() {
            self.report(problem);
        }
    }

    /// Advances a system unless it is idle, and does what it asks. The log shows that under `step`, if one is given.
    fn run_system(&self, system: &RefCell<impl System>, step: Option<Step>) {
        if system.borrow().is_idle(&self.world()) {
            return;
        }
        if let Some(step) = step {
            self.ensure_step(step);
        }
        let mut requests = Requests::default();
        system.borrow_mut().advance(&mut self.world.borrow_mut(), &self.assets, &self.tick(), &mut requests);
        for (component, part, error) in requests.warnings {
            let problem = match &self.world()[component].origin {
                Some(origin) => origin.problem(part, error.code(), &error),
                None => Problem::in_file(self.scene_path(), &error),
            };
            self.report(problem.into_warning());
        }
        for entity in requests.destroy {
            // Only a callback can be refused a change, and none is running.
            _ = self.destroy(entity);
        }
    }

    /// Makes physics catch up with the world.
    pub(super) fn sync_physics(&self) {
        let mut problems = self.systems.physics.borrow_mut().sync(&mut self.world.borrow_mut());
        // A joint takes its bodies as they stand, and a script that is running may have yet to put them in place.
        if self.depth() == 0 {
            problems.extend(self.systems.physics.borrow_mut().sync_joints(&self.world()));
        }
        for problem in problems {
            self.report(problem);
        }
    }

    fn run_physics(&self) {
        let is_paused = || self.lifecycle.scene.borrow().is_paused;
        if is_paused() {
            // Presses made during a pause must not reach the first physics step after it.
            return self.systems.input.borrow_mut().end_physics_step();
        }
        let mut clock = self.clock();
        self.systems.physics.borrow_mut().begin_frame(clock.delta, clock.remainder);
        let steps = clock.take_physics_steps();
        self.clock.set(clock);
        if steps > 0 {
            self.log.queries.borrow_mut().begin_physics_steps();
        }
        for _ in 0..steps {
            if is_paused() {
                break;
            }
            self.begin_step(Step::Physics);
            self.timed(Subsystem::Physics, || {
                self.sync_physics();
                self.systems.physics.borrow_mut().begin_step();
            });
            self.systems.input.borrow_mut().begin_physics_step();
            self.systems.debug.borrow_mut().begin_physics_step();
            self.run_pass(Callback::PhysicsUpdate, None, clock.physics_dt);
            self.timed(Subsystem::Navigation, || agents::deliver(self));
            let touches = self.timed(Subsystem::Physics, || {
                self.sync_physics();
                self.systems.physics.borrow_mut().step(&mut self.world.borrow_mut())
            });
            let broken = self.systems.physics.borrow_mut().take_broken_joints(&self.world());
            self.witness(|watch, game| watch.note_joints(game, &broken));
            contacts::deliver(self, touches);
            joints::deliver(self, &broken);
            self.witness(|watch, game| watch.note_physics_step(game));
            self.systems.input.borrow_mut().end_physics_step();
            self.observe(Moment::AfterPhysicsStep);
        }
    }
}
