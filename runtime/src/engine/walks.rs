//! Coming to life and leaving: the walks over a subtree, and how they wait for each other.
//!
//! A callback may change anything, so every walk checks the state again just before each call.

use super::Engine;
use crate::base::Callback;
use crate::trace::{Cause, Life};
use crate::world::{ComponentKey, EntityKey};
use slotmap::SecondaryMap;
use std::collections::VecDeque;

const WAKE: u8 = 1;
const ENTER: u8 = 2;
const READY: u8 = 4;

#[derive(Clone, Copy)]
enum Doomed {
    Script(ComponentKey, Cause),
    Component(ComponentKey),
    Entity(EntityKey),
}

#[derive(Default)]
pub(super) struct Walks {
    /// The walks that have come to each entity.
    reached: SecondaryMap<EntityKey, u8>,
    /// Wake, disable and exit walks that are running.
    holds: u32,
    entering: u32,
    to_enter: VecDeque<(EntityKey, Cause)>,
    to_ready: VecDeque<(EntityKey, Cause)>,
    doomed: Vec<Doomed>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

impl Engine {
    /// Calls `before` on the way down, and where it returns true goes on to the children and then `after`.
    /// Children are listed after `before`, less those that have moved away by their turn. It keeps its own stack,
    /// since 64 nested walks of 200 levels would not fit on the thread's.
    fn walk(
        &self,
        top: EntityKey,
        direction: Direction,
        before: impl Fn(EntityKey) -> bool,
        after: impl Fn(EntityKey),
    ) {
        enum Visit {
            Down(EntityKey, Option<EntityKey>),
            Up(EntityKey),
        }
        let mut stack = vec![Visit::Down(top, None)];
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Up(key) => after(key),
                Visit::Down(key, parent) if parent.is_some() && self.world().parent(key) != parent => {}
                Visit::Down(key, _) if before(key) => {
                    stack.push(Visit::Up(key));
                    let first = stack.len();
                    stack.extend(self.world().children(key).map(|child| Visit::Down(child, Some(key))));
                    if direction == Direction::Forward {
                        stack[first..].reverse();
                    }
                }
                Visit::Down(..) => {}
            }
        }
    }

    fn has_reached(&self, key: EntityKey, walk: u8) -> bool {
        self.walks.borrow().reached.get(key).is_some_and(|reached| reached & walk != 0)
    }

    fn set_reached(&self, key: EntityKey, walks: u8, on: bool) {
        let reached = &mut self.walks.borrow_mut().reached;
        let before = reached.get(key).copied().unwrap_or(0);
        reached.insert(key, if on { before | walks } else { before & !walks });
    }

    /// Lets a walk come to an entity that is in play, once it has come to the parent.
    fn take(&self, key: EntityKey, walk: u8) -> bool {
        let world = self.world();
        let may = world[key].in_play() && world.parent(key).is_none_or(|parent| self.has_reached(parent, walk));
        if may {
            self.set_reached(key, walk, true);
        }
        may
    }

    /// Whether a walk that has come to an entity still holds for one of its scripts.
    fn still_due(&self, script: ComponentKey, walk: u8) -> bool {
        let world = self.world();
        let entity = world[script].entity;
        !world[script].destroyed && world[entity].in_play() && self.has_reached(entity, walk)
    }

    fn wake(&self, top: EntityKey) {
        let wake = |key| {
            let taken = self.take(key, WAKE);
            for script in self.scripts_on(key).into_iter().filter(|_| taken) {
                let progress = self.progress(script);
                if self.still_due(script, WAKE) && !progress.awake && !progress.waking {
                    self.advance(script, |it| it.waking = true);
                    self.log_life(script, Life::Awake);
                    self.call(script, Callback::Awake, ());
                    self.advance(script, |it| (it.waking, it.awake) = (false, true));
                }
                self.enable(script);
            }
            taken
        };
        self.walk(top, Direction::Forward, wake, drop);
    }

    pub(super) fn enable(&self, script: ComponentKey) {
        let progress = self.progress(script);
        if progress.awake && !progress.live && self.world().is_in_effect(script) {
            self.advance(script, |it| it.live = true);
            self.join_passes(script);
            self.log_life(script, Life::Live);
            self.call(script, Callback::Enable, ());
        }
    }

    pub(super) fn disable(&self, script: ComponentKey) {
        if self.progress(script).live && !self.world().is_in_effect(script) {
            self.advance(script, |it| (it.live, it.times_disabled) = (false, it.times_disabled + 1));
            self.leave_passes(script);
            self.end_tasks_of(script);
            self.log_life(script, Life::Disabled);
            self.call(script, Callback::Disable, ());
        }
    }

    pub(super) fn sleep(&self, top: EntityKey) {
        let sleep = |key: EntityKey| {
            if !self.world()[key].in_play() {
                self.set_reached(key, WAKE, false);
                self.lose_contacts_of(key);
            }
            self.scripts_on(key).into_iter().for_each(|script| self.disable(script));
            true
        };
        self.walk(top, Direction::Forward, sleep, drop);
    }

    fn enter(&self, top: EntityKey) {
        let enter = |key| {
            let taken = self.take(key, ENTER);
            for script in self.scripts_on(key).into_iter().filter(|_| taken) {
                if self.still_due(script, ENTER) && !self.progress(script).entered {
                    self.advance(script, |it| it.entered = true);
                    self.call(script, Callback::EnterTree, ());
                }
            }
            taken
        };
        self.walk(top, Direction::Forward, enter, drop);
    }

    fn make_ready(&self, top: EntityKey) {
        let ready = |key| {
            for script in self.scripts_on(key) {
                let progress = self.progress(script);
                if progress.entered && !progress.ready && self.still_due(script, READY) {
                    self.advance(script, |it| it.ready = true);
                    self.call(script, Callback::Ready, ());
                }
            }
        };
        self.walk(top, Direction::Forward, |key| self.has_reached(key, ENTER) && self.take(key, READY), ready);
    }

    pub(super) fn exit(&self, top: EntityKey) {
        let exit = |key| {
            self.set_reached(key, ENTER | READY, false);
            self.scripts_on(key).into_iter().rev().for_each(|script| self.exit_script(script));
        };
        self.walk(top, Direction::Backward, |_| true, exit);
    }

    pub(super) fn exit_script(&self, script: ComponentKey) {
        if self.progress(script).entered {
            self.advance(script, |it| it.entered = false);
            self.call(script, Callback::ExitTree, ());
        }
    }

    /// Enter and ready walks wait until the outermost of these ends.
    pub(super) fn holding(&self, work: impl FnOnce()) {
        self.walks.borrow_mut().holds += 1;
        work();
        self.walks.borrow_mut().holds -= 1;
        let next = |ready: bool| {
            let walks = &mut *self.walks.borrow_mut();
            let queue = if ready { &mut walks.to_ready } else { &mut walks.to_enter };
            queue.pop_front_if(|_| walks.holds == 0 && !(ready && walks.entering > 0))
        };
        while let Some((key, cause)) = next(false) {
            self.walks.borrow_mut().entering += 1;
            self.because(cause, || self.enter(key));
            self.walks.borrow_mut().entering -= 1;
        }
        while let Some((key, cause)) = next(true) {
            self.because(cause, || self.make_ready(key));
        }
    }

    /// Brings a subtree's scripts into line with its activity.
    pub(super) fn settle(&self, top: EntityKey) {
        self.holding(|| {
            let mut walks = self.walks.borrow_mut();
            walks.to_enter.push_back((top, self.calls.cause.get()));
            walks.to_ready.push_back((top, self.calls.cause.get()));
            drop(walks);
            self.sleep(top);
            self.wake(top);
        });
    }

    /// The init walk over `entities`, then the other walks from each of `tops`.
    pub(super) fn bring_to_life(&self, entities: &[EntityKey], tops: &[EntityKey]) {
        for script in entities.iter().flat_map(|&key| self.scripts_on(key)) {
            if !self.progress(script).initialised {
                self.advance(script, |it| it.initialised = true);
                self.call(script, Callback::Init, ());
            }
        }
        tops.iter().for_each(|&top| self.settle(top));
    }

    /// Makes the walks come afresh to a hidden parent that is about to be filled.
    pub(super) fn reset_walks(&self, key: EntityKey) {
        self.set_reached(key, WAKE | ENTER | READY, false);
    }

    pub(super) fn doom_entities(&self, entities: &[EntityKey]) {
        for &key in entities {
            self.scripts_on(key).into_iter().for_each(|script| self.doom_component(script));
            self.walks.borrow_mut().doomed.push(Doomed::Entity(key));
        }
    }

    pub(super) fn doom_component(&self, key: ComponentKey) {
        let doomed = match self.scripts.borrow_mut().get_mut(key) {
            Some(instance) if instance.doomed => return,
            Some(instance) => {
                instance.doomed = true;
                Doomed::Script(key, self.calls.cause.get())
            }
            None => Doomed::Component(key),
        };
        self.end_tasks_of(key);
        self.walks.borrow_mut().doomed.push(doomed);
    }

    /// Calls `onDestroy` on what has been destroyed, and frees it. Returns whether there was anything.
    pub(super) fn reclaim(&self) -> bool {
        let batch = std::mem::take(&mut self.walks.borrow_mut().doomed);
        for &doomed in batch.iter().rev() {
            if let Doomed::Script(script, cause) = doomed {
                self.because(cause, || self.call(script, Callback::Destroy, ()));
                self.log_life(script, Life::Destroyed);
            }
        }
        // Physics and the passes must let go first, while what they refer to can still be read.
        self.sync_physics();
        self.refresh_passes();
        for &doomed in &batch {
            match doomed {
                Doomed::Script(key, _) | Doomed::Component(key) => {
                    self.end_tasks_of(key);
                    let instance = self.scripts.borrow_mut().remove(key);
                    instance
                        .into_iter()
                        .for_each(|instance| self.classes.borrow_mut().forget_instance(&instance.table, key));
                    self.world.borrow_mut().free_component(key);
                }
                Doomed::Entity(key) if self.world().get(key).is_some() => self.world.borrow_mut().free(key),
                Doomed::Entity(_) => {}
            }
        }
        !batch.is_empty()
    }
}
