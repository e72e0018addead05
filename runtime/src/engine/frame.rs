//! One frame, step by step.

use super::calls::Detail;
use super::{Engine, Moment};
use crate::base::Code;
use crate::base::{Callback, Problem, Result};
use crate::engine::luau::Handle;
use crate::files::Settings;
use crate::schema::{Id, Value};
use crate::systems::input;
use crate::trace::{Event, Step};
use crate::world::EntityKey;
use glam::Vec2;
use mlua::IntoLuaMulti;

const MAX_DT: f64 = 1.0 / 3.0;
/// Sixty times 1/60 falls short of 1 by rounding, and must still give sixty steps.
pub(super) const TIME_TOLERANCE: f64 = 1e-9;

/// All that reaches the game from outside in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameInput {
    pub dt: f64,
    pub events: Vec<input::Event>,
    /// In pixels, if it has changed.
    pub view_size: Option<Vec2>,
    /// Files that have changed, with their new text.
    pub reloaded: Vec<(String, String)>,
}

impl FrameInput {
    pub fn lasting(dt: f64) -> Self {
        Self { dt, ..Self::default() }
    }

    /// A frame time from the clock, in whole microseconds, which a recording holds in few bytes.
    pub fn measured(time: std::time::Duration) -> f64 {
        time.as_micros().min(1_000_000) as f64 / 1e6
    }

    /// Adds an event. Movements in a row become one: a mouse may report a thousand a second.
    pub fn push(&mut self, event: input::Event) {
        use input::Event::{Motion, Pointer};
        match (self.events.last_mut(), event) {
            (Some(Pointer(last)), Pointer(position)) => *last = position,
            (Some(Motion(last)), Motion(motion)) => *last += motion,
            _ => self.events.push(event),
        }
    }
}

/// A change that the designer makes to the running game.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub entity: Id,
    /// Its index on the entity. With none, the field is the entity's own.
    pub component: Option<usize>,
    /// The field, and for a script's own tables the keys that lead into it.
    pub path: Vec<String>,
    pub value: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub frame: u32,
    pub step: Step,
    pub delta: f64,
    pub unscaled_delta: f64,
    pub total: f64,
    pub unscaled_total: f64,
    pub scale: f64,
    pub physics_dt: f64,
    /// Game time that physics has yet to simulate.
    remainder: f64,
    pub view_size: Vec2,
}

impl Clock {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            frame: 0,
            step: Step::Load,
            delta: 0.0,
            unscaled_delta: 0.0,
            total: 0.0,
            unscaled_total: 0.0,
            scale: 1.0,
            physics_dt: 1.0 / f64::from(settings.physics.steps_per_second),
            remainder: 0.0,
            view_size: settings.window.size(),
        }
    }

    /// How far it is from one physics step to the next, from 0 to 1.
    pub fn between_steps(&self) -> f32 {
        (self.remainder / self.physics_dt).clamp(0.0, 1.0) as f32
    }
}

impl Engine {
    pub(super) fn begin_step(&self, step: Step) {
        self.clock.update(|clock| Clock { step, ..clock });
        self.recorder().push(Event::Step(step));
    }

    pub(super) fn begin_frame(&self, frame: u32, dt: f64) {
        let mut clock = self.clock();
        clock.frame = frame;
        clock.unscaled_delta = dt.clamp(0.0, MAX_DT);
        clock.delta = clock.unscaled_delta * clock.scale;
        clock.total += clock.delta;
        clock.unscaled_total += clock.unscaled_delta;
        self.clock.set(clock);
        self.recorder().push(Event::Frame { frame, dt: clock.delta as f32, total: clock.total as f32 });
    }

    pub(crate) fn set_time_scale(&self, scale: f64) {
        self.clock.update(|clock| Clock { scale, ..clock });
    }

    pub fn step(&self, input: &FrameInput) {
        self.begin_frame(self.clock().frame + 1, input.dt);
        self.clock.update(|clock| Clock { view_size: input.view_size.unwrap_or(clock.view_size), ..clock });
        self.input.borrow_mut().begin_frame();
        self.count_down_tasks();
        self.advance_sounds();
        if !input.reloaded.is_empty() {
            self.begin_step(Step::Edit);
            input.reloaded.iter().for_each(|(path, text)| self.reload(path, text));
        }
        let Clock { delta, total, .. } = self.clock();

        self.begin_step(Step::Start);
        self.start_scripts();
        self.begin_step(Step::Input);
        let pointer_events = self.deliver_input(&input.events);
        self.run_physics();
        self.begin_step(Step::Pointer);
        self.run_pointer(&pointer_events);
        self.begin_step(Step::Update);
        self.run_pass(Callback::Update, None, (delta, total));
        self.resume_due_tasks();
        self.run_animation();
        self.begin_step(Step::LateUpdate);
        self.run_pass(Callback::LateUpdate, None, (delta, total));
        self.begin_step(Step::Render);
        self.run_cameras();
        self.begin_step(Step::Destroy);
        self.end_lost_contacts();
        self.reclaim();
        self.change_scene_if_asked();
        self.end_frame();
    }

    pub(super) fn end_frame(&self) {
        self.world.borrow_mut().update_matrices();
        self.settle_sounds();
        self.refresh_widgets();
        // Luau does not show its generator's state, so every run draws one number a frame to stand for it.
        self.random_mark.set(self.vm.draw_random());
        let saved = self.save.borrow_mut().flush();
        saved.unwrap_or_else(|problem| self.report(problem));
    }

    pub fn edit_between_frames(&self, edit: &Edit) {
        self.begin_step(Step::Edit);
        self.apply_edit(edit);
    }

    /// Makes a live edit while the game is held inside a frame.
    pub fn apply_edit(&self, edit: &Edit) {
        let apply = || -> Result {
            let Some(entity) = self.world().by_id(&edit.entity) else { return Ok(()) };
            let field = edit.path.first().map_or("", String::as_str);
            let mut value = edit.value.clone();
            value.map_entities(&mut |reference| match reference {
                crate::schema::EntityRef::Address(id) => self.world().by_id(id).map(crate::schema::EntityRef::Live),
                live => Some(live.clone()),
            });
            let Some(index) = edit.component else { return self.set_entity_field(entity, field, value) };
            let Some(key) = self.world()[entity].components().get(index).copied() else { return Ok(()) };
            let is_script = self.scripts.borrow().contains_key(key);
            if is_script && field != "enabled" {
                self.set_script_field(key, &edit.path, &value)
            } else {
                self.set_field(key, field, value)
            }
        };
        apply().unwrap_or_else(|error| self.report(Problem::error(Code::Refused, "Inspector", error).into_warning()));
    }

    pub(crate) fn sync_physics(&self) {
        let problems = self.physics.borrow_mut().sync(&mut self.world.borrow_mut());
        problems.into_iter().for_each(|problem| self.report(problem));
    }

    fn run_physics(&self) {
        let is_paused = || self.scene.borrow().paused;
        if is_paused() {
            return self.input.borrow_mut().end_physics_step();
        }
        let Clock { remainder, delta, physics_dt, .. } = self.clock();
        let steps = ((remainder + delta) / physics_dt + TIME_TOLERANCE).floor();
        self.clock.update(|clock| Clock { remainder: (remainder + delta - steps * physics_dt).max(0.0), ..clock });
        for _ in (0..steps as u32).take_while(|_| !is_paused()) {
            self.begin_step(Step::Physics);
            self.sync_physics();
            self.physics.borrow_mut().begin_step();
            self.input.borrow_mut().in_physics_step = true;
            self.run_pass(Callback::PhysicsUpdate, None, physics_dt);
            self.sync_physics();
            let touches = self.physics.borrow_mut().step(&mut self.world.borrow_mut());
            self.report_contacts(touches);
            self.witness_physics_step();
            let mut input = self.input.borrow_mut();
            input.in_physics_step = false;
            input.end_physics_step();
            drop(input);
            self.observe(Moment::AfterPhysicsStep);
        }
    }

    /// Makes a callback on each of an entity's scripts that is live at its turn.
    pub(super) fn tell(
        &self,
        entity: EntityKey,
        callback: Callback,
        detail: Detail,
        arguments: impl IntoLuaMulti + Clone,
    ) {
        for script in self.scripts_on(entity).into_iter().filter(|&script| self.progress(script).live) {
            self.call_with(script, callback, detail, arguments.clone());
        }
    }

    fn run_cameras(&self) {
        let cameras = self.world().cameras();
        for camera in cameras.into_iter().filter(|&camera| self.world().is_in_effect(camera)) {
            let (entity, handle) = (self.world()[camera].entity, Handle::Component(camera));
            let detail = Detail { other: Some(entity), ..Detail::default() };
            self.run_pass(Callback::BeforeCameraRender, Some(entity), handle);
            self.tell(entity, Callback::BeginRender, detail, handle);
            self.tell(entity, Callback::EndRender, detail, handle);
            self.run_pass(Callback::AfterCameraRender, Some(entity), handle);
        }
    }
}
