//! The walks over a subtree that bring its scripts to life and take them out of it, and how they wait for each other.
//!
//! A callback may change anything, so every walk checks the state again just before each call.

use super::Stage;
use crate::base::Callback;
use crate::engine::Engine;
use crate::trace::{Cause, Life};
use crate::world::{ComponentKey, EntityKey, Garbage, World};
use slotmap::SecondaryMap;
use std::cell::RefCell;
use std::collections::VecDeque;

/// A set of the three walks that bring a script to life, with one bit for each.
type WalkSet = u8;
const WAKE: WalkSet = 1;
const ENTER: WalkSet = 2;
const READY: WalkSet = 4;

/// Something that has been destroyed, and is freed at the end of the frame.
#[derive(Clone, Copy)]
enum Destroyed {
    Script(ComponentKey, Cause),
    Component(ComponentKey),
    Entity(EntityKey),
}

#[derive(Default)]
pub(super) struct Walks {
    /// The walks that have come to each entity.
    reached: SecondaryMap<EntityKey, WalkSet>,
    /// How many wake, disable and exit walks are running. Enter and ready walks wait for them.
    blocking: u32,
    /// How many enter walks are running. Ready walks wait for them.
    entering: u32,
    to_enter: VecDeque<(EntityKey, Cause)>,
    to_make_ready: VecDeque<(EntityKey, Cause)>,
    destroyed: Vec<Destroyed>,
}

impl Walks {
    fn has_reached(&self, key: EntityKey, walk: WalkSet) -> bool {
        self.reached.get(key).is_some_and(|reached| reached & walk != 0)
    }

    /// Lets a walk come to an entity, if that is in play and the walk has come to its parent. Returns whether it has.
    fn try_reach(&mut self, world: &World, key: EntityKey, walk: WalkSet) -> bool {
        let may_reach = world[key].in_play() && world.parent(key).is_none_or(|parent| self.has_reached(parent, walk));
        if may_reach {
            let before = self.reached.get(key).copied().unwrap_or(0);
            self.reached.insert(key, before | walk);
        }
        may_reach
    }

    fn forget(&mut self, key: EntityKey, walks: WalkSet) {
        if let Some(reached) = self.reached.get_mut(key) {
            *reached &= !walks;
        }
    }

    /// Makes the walks come afresh to a hidden parent that is about to be filled.
    pub fn reset(&mut self, key: EntityKey) {
        self.forget(key, WAKE | ENTER | READY);
    }

    /// Whether a walk that has come to an entity still applies to one of its scripts.
    fn is_still_due(&self, world: &World, script: ComponentKey, walk: WalkSet) -> bool {
        let entity = world[script].entity;
        !world[script].destroyed && world[entity].in_play() && self.has_reached(entity, walk)
    }

    fn next_to_enter(&mut self) -> Option<(EntityKey, Cause)> {
        if self.blocking == 0 { self.to_enter.pop_front() } else { None }
    }

    fn next_to_make_ready(&mut self) -> Option<(EntityKey, Cause)> {
        if self.blocking == 0 && self.entering == 0 { self.to_make_ready.pop_front() } else { None }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

/// Calls `before` on the way down. Where that returns true, it goes on to the children, and then calls `after`.
///
/// Children are listed after `before`, and one that has moved away by its turn is skipped. The walk keeps its own
/// stack, since 64 nested walks of 200 levels would not fit on the thread's.
fn walk(
    world: &RefCell<World>,
    top: EntityKey,
    direction: Direction,
    before: impl Fn(EntityKey) -> bool,
    after: impl Fn(EntityKey),
) {
    enum Visit {
        Down { key: EntityKey, parent: Option<EntityKey> },
        Up(EntityKey),
    }
    let mut stack = vec![Visit::Down { key: top, parent: None }];
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Up(key) => after(key),
            Visit::Down { key, parent } => {
                let has_moved_away = parent.is_some() && world.borrow().parent(key) != parent;
                if has_moved_away || !before(key) {
                    continue;
                }
                stack.push(Visit::Up(key));
                let first = stack.len();
                stack.extend(world.borrow().children(key).map(|child| Visit::Down { key: child, parent: Some(key) }));
                if direction == Direction::Forward {
                    stack[first..].reverse();
                }
            }
        }
    }
}

impl Engine {
    fn scripts_due(&self, entity: EntityKey, stage: Stage) -> smallvec::SmallVec<[ComponentKey; 4]> {
        self.scripts.due_on_entity(&self.world(), entity, stage)
    }

    /// Calls `onInit` on `entities`, and then settles each of `tops`.
    pub(super) fn bring_to_life(&self, entities: &[EntityKey], tops: &[EntityKey]) {
        for script in entities.iter().flat_map(|&key| self.scripts_due(key, Stage::Init)) {
            if !self.scripts.progress(script).initialised {
                self.scripts.update_progress(script, |progress| progress.initialised = true);
                self.call(script, Callback::Init);
            }
        }
        for &top in tops {
            self.settle(top);
        }
    }

    /// Makes whichever callbacks bring a subtree's scripts into line with its activity.
    pub(crate) fn settle(&self, top: EntityKey) {
        self.deferring_entry(|| {
            let cause = self.lifecycle.calls.cause();
            self.lifecycle.walks.borrow_mut().to_enter.push_back((top, cause));
            self.lifecycle.walks.borrow_mut().to_make_ready.push_back((top, cause));
            self.disable_walk(top);
            self.wake_walk(top);
        });
    }

    /// Does `work`. The enter and ready walks that it causes wait until the outermost such work has ended.
    pub(super) fn deferring_entry(&self, work: impl FnOnce()) {
        let walks = &self.lifecycle.walks;
        walks.borrow_mut().blocking += 1;
        work();
        walks.borrow_mut().blocking -= 1;

        let next_to_enter = || walks.borrow_mut().next_to_enter();
        while let Some((key, cause)) = next_to_enter() {
            walks.borrow_mut().entering += 1;
            self.lifecycle.calls.because(cause, || self.enter_walk(key));
            walks.borrow_mut().entering -= 1;
        }
        let next_to_make_ready = || walks.borrow_mut().next_to_make_ready();
        while let Some((key, cause)) = next_to_make_ready() {
            self.lifecycle.calls.because(cause, || self.ready_walk(key));
        }
    }

    /// Calls `onAwake` and `onEnable` where they are due.
    fn wake_walk(&self, top: EntityKey) {
        let walks = &self.lifecycle.walks;
        let wake = |key| {
            if !walks.borrow_mut().try_reach(&self.world(), key, WAKE) {
                return false;
            }
            for script in self.scripts_due(key, Stage::Wake) {
                let progress = self.scripts.progress(script);
                if !progress.awake && !progress.waking && walks.borrow().is_still_due(&self.world(), script, WAKE) {
                    self.scripts.update_progress(script, |progress| progress.waking = true);
                    self.log_life(script, Life::Awake);
                    self.call(script, Callback::Awake);
                    self.scripts.update_progress(script, |progress| {
                        progress.waking = false;
                        progress.awake = true;
                    });
                }
                self.enable_if_due(script);
            }
            true
        };
        walk(&self.world, top, Direction::Forward, wake, |_| {});
    }

    pub(super) fn enable_if_due(&self, script: ComponentKey) {
        let progress = self.scripts.progress(script);
        if progress.awake && !progress.live && self.world().is_in_effect(script) {
            self.scripts.update_progress(script, |progress| progress.live = true);
            self.lifecycle.passes.borrow_mut().join(&self.scripts, script);
            self.log_life(script, Life::Live);
            self.call(script, Callback::Enable);
        }
    }

    /// Calls `onDisable` where it is due, and breaks the contacts of entities that have left play.
    pub(super) fn disable_walk(&self, top: EntityKey) {
        let disable = |key: EntityKey| {
            let mut stage = Stage::Disable;
            if !self.world()[key].in_play() {
                stage = Stage::Deactivate;
                self.lifecycle.walks.borrow_mut().forget(key, WAKE);
                self.break_stale_contacts(key);
            }
            for script in self.scripts_due(key, stage) {
                self.disable_if_due(script);
            }
            true
        };
        walk(&self.world, top, Direction::Forward, disable, |_| {});
    }

    pub(super) fn disable_if_due(&self, script: ComponentKey) {
        if self.scripts.progress(script).live && !self.world().is_in_effect(script) {
            self.scripts.update_progress(script, |progress| {
                progress.live = false;
                progress.times_disabled += 1;
            });
            self.lifecycle.passes.borrow_mut().leave(&self.scripts, script);
            self.lifecycle.tasks.borrow_mut().cancel_all_of(script);
            self.log_life(script, Life::Disabled);
            self.call(script, Callback::Disable);
        }
    }

    pub(super) fn break_stale_contacts(&self, entity: EntityKey) {
        if self.world()[entity].is_physical() {
            self.systems.contacts.borrow_mut().break_stale(&self.world(), entity, self.lifecycle.calls.cause());
        }
    }

    /// Calls `onEnterTree` where it is due, parents first.
    fn enter_walk(&self, top: EntityKey) {
        let walks = &self.lifecycle.walks;
        let enter = |key| {
            if !walks.borrow_mut().try_reach(&self.world(), key, ENTER) {
                return false;
            }
            for script in self.scripts_due(key, Stage::Enter) {
                if !self.scripts.progress(script).entered && walks.borrow().is_still_due(&self.world(), script, ENTER) {
                    self.scripts.update_progress(script, |progress| progress.entered = true);
                    self.call(script, Callback::EnterTree);
                }
            }
            true
        };
        walk(&self.world, top, Direction::Forward, enter, |_| {});
    }

    /// Calls `onReady` where it is due, children first.
    fn ready_walk(&self, top: EntityKey) {
        let walks = &self.lifecycle.walks;
        let reach = |key| {
            let mut walks = walks.borrow_mut();
            walks.has_reached(key, ENTER) && walks.try_reach(&self.world(), key, READY)
        };
        let make_ready = |key| {
            for script in self.scripts_due(key, Stage::Ready) {
                let progress = self.scripts.progress(script);
                if progress.entered && !progress.ready && walks.borrow().is_still_due(&self.world(), script, READY) {
                    self.scripts.update_progress(script, |progress| progress.ready = true);
                    self.call(script, Callback::Ready);
                }
            }
        };
        walk(&self.world, top, Direction::Forward, reach, make_ready);
    }

    /// Calls `onExitTree` where it is due, in reverse tree order.
    pub(super) fn exit_walk(&self, top: EntityKey) {
        let exit = |key| {
            self.lifecycle.walks.borrow_mut().forget(key, ENTER | READY);
            for script in self.scripts_on(key).into_iter().rev() {
                self.exit_if_due(script);
            }
        };
        walk(&self.world, top, Direction::Backward, |_| true, exit);
    }

    pub(super) fn exit_if_due(&self, script: ComponentKey) {
        if self.scripts.progress(script).entered {
            self.scripts.update_progress(script, |progress| progress.entered = false);
            self.call(script, Callback::ExitTree);
        }
    }

    pub(super) fn queue_free_entity(&self, key: EntityKey) {
        for script in self.scripts_on(key) {
            self.queue_free_component(script);
        }
        self.lifecycle.walks.borrow_mut().destroyed.push(Destroyed::Entity(key));
    }

    pub(super) fn queue_free_component(&self, key: ComponentKey) {
        if self.scripts.progress(key).destroy_queued {
            return;
        }
        self.scripts.update_progress(key, |progress| progress.destroy_queued = true);
        self.lifecycle.tasks.borrow_mut().cancel_all_of(key);
        let destroyed = if self.scripts.contains(key) {
            Destroyed::Script(key, self.lifecycle.calls.cause())
        } else {
            Destroyed::Component(key)
        };
        self.lifecycle.walks.borrow_mut().destroyed.push(destroyed);
    }

    /// Calls `onDestroy` on what has been destroyed, and frees it. Returns whether there was anything.
    pub(crate) fn free_destroyed(&self) -> bool {
        let batch = std::mem::take(&mut self.lifecycle.walks.borrow_mut().destroyed);
        for &destroyed in batch.iter().rev() {
            if let Destroyed::Script(script, cause) = destroyed {
                self.lifecycle.calls.because(cause, || self.call(script, Callback::Destroy));
                self.log_life(script, Life::Destroyed);
            }
        }
        // Physics and the passes must let go first, while what they refer to can still be read.
        self.sync_physics();
        self.update_passes();
        let mut garbage = Vec::with_capacity(batch.len());
        for &destroyed in &batch {
            match destroyed {
                Destroyed::Script(key, _) | Destroyed::Component(key) => {
                    self.lifecycle.tasks.borrow_mut().cancel_all_of(key);
                    self.scripts.remove(&self.world(), key);
                    garbage.push(Garbage::Component(key));
                }
                Destroyed::Entity(key) => garbage.push(Garbage::Entity(key)),
            }
        }
        self.world.borrow_mut().free_all(garbage);
        !batch.is_empty()
    }
}
