//! Callbacks that go to every live, started script.
//!
//! Each pass has a list of its recipients, kept in order as scripts come and go. One loop inside Luau calls them all,
//! which is several times faster than a call from Rust for each.

use super::recipients::Recipients;
use super::{Moment, Work};
use crate::base::{Callback, Code, Problem};
use crate::engine::Engine;
use crate::engine::log::serial_of;
use crate::engine::luau::{PassCursor, Vm};
use crate::engine::scripts::Scripts;
use crate::systems::Tick;
use crate::trace::{Event, Recorder, Seq};
use crate::world::{ComponentKey, EntityKey, World};
use mlua::IntoLuaMulti;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

struct RunningPass {
    /// The index of its list.
    list: usize,
    /// In a render pass, the serial number of the camera's entity.
    camera: u32,
    /// How many of the list's scripts have been logged.
    logged: usize,
    /// The indices of the scripts that miss this pass, because they were disabled before their turn.
    skipped: BTreeSet<usize>,
    /// The number of the latest call that has been logged.
    latest_seq: Option<Seq>,
    /// How often a script has been looked for in the list.
    searches: usize,
    /// The index of each script that was still to come when searching gave way to this map.
    indices: Option<FxHashMap<ComponentKey, usize>>,
}

impl RunningPass {
    /// About as many searches as it takes to match the cost of mapping the list.
    const MAX_SEARCHES: usize = 32;

    /// The index of a script in the list, if it is `next` or later.
    fn find_ahead(&mut self, list: &[ComponentKey], next: usize, script: ComponentKey) -> Option<usize> {
        if list[..next].last() == Some(&script) {
            return None;
        }
        self.searches += 1;
        if self.searches <= Self::MAX_SEARCHES {
            return list[next..].iter().position(|&other| other == script).map(|ahead| next + ahead);
        }
        let indices = self.indices.get_or_insert_with(|| list[next..].iter().copied().zip(next..).collect());
        indices.get(&script).copied().filter(|&index| index >= next)
    }
}

pub(crate) struct Passes {
    /// In the order of [`Callback::PASSES`].
    lists: Vec<Recipients>,
    /// Scripts whose places in the lists may have changed.
    dirty: FxHashSet<ComponentKey>,
    /// Scripts that have become live and have had no `onStart`.
    unstarted: Vec<ComponentKey>,
    running: Option<RunningPass>,
    cursor: PassCursor,
}

impl Passes {
    pub(super) fn new(vm: &Vm) -> mlua::Result<Self> {
        let lists = Callback::PASSES.iter().map(|&pass| Recipients::new(&vm.lua, pass)).collect::<mlua::Result<_>>()?;
        Ok(Self { lists, dirty: FxHashSet::default(), unstarted: Vec::new(), running: None, cursor: vm.pass_cursor() })
    }

    pub(super) fn mark_dirty(&mut self, script: ComponentKey) {
        self.dirty.insert(script);
    }

    /// Call this when a subtree has moved, or when pausing has changed for it.
    pub(super) fn mark_subtree_dirty(&mut self, world: &World, scripts: &Scripts, top: EntityKey) {
        let components = world.subtree(top).flat_map(|key| world[key].components());
        self.dirty.extend(components.filter(|&&key| scripts.contains(key)));
    }

    /// Adds a script that has become live. If it has not started, it waits for the next start step.
    pub(super) fn join(&mut self, scripts: &Scripts, script: ComponentKey) {
        if scripts.progress(script).started { self.mark_dirty(script) } else { self.unstarted.push(script) }
    }

    /// Removes a script, from the rest of the running pass too.
    pub(super) fn leave(&mut self, scripts: &Scripts, script: ComponentKey) {
        self.mark_dirty(script);
        let Some(running) = &mut self.running else { return };
        let list = &self.lists[running.list];
        if !scripts.class_of(script).is_some_and(|class| class.defined().contains(list.pass)) {
            return;
        }
        if let Some(index) = running.find_ahead(&list.scripts, self.cursor.get(), script) {
            running.skipped.insert(index);
            list.stop_at(index);
        }
    }

    /// The scripts that are due their `onStart`, in order.
    fn take_unstarted(&mut self, world: &World, scripts: &Scripts) -> Vec<ComponentKey> {
        let mut due = std::mem::take(&mut self.unstarted);
        due.retain(|&script| scripts.progress(script).live && !scripts.progress(script).started);
        due.sort_by(|&a, &b| scripts.pass_order(world, a, b));
        due.dedup();
        due
    }

    /// Brings every list up to date. It fails only if Luau runs out of memory.
    fn update(&mut self, scripts: &Scripts, world: &World, tick: &Tick, recorder: &mut Recorder) -> mlua::Result<()> {
        let dirty = std::mem::take(&mut self.dirty);
        for list in &mut self.lists {
            list.update(&dirty, scripts, world, tick, recorder)?;
        }
        Ok(())
    }

    fn begin(&mut self, list: usize, camera: u32) {
        self.cursor.set(0);
        self.running = Some(RunningPass {
            list,
            camera,
            logged: 0,
            skipped: BTreeSet::new(),
            latest_seq: None,
            searches: 0,
            indices: None,
        });
    }

    /// The index and the script whose turn is next in the running pass.
    fn next(&self) -> Option<(usize, ComponentKey)> {
        let index = self.cursor.get();
        Some((index, *self.lists[self.running.as_ref()?.list].scripts.get(index)?))
    }

    /// The index and the script that the running pass has reached.
    pub(super) fn position(&self) -> Option<(usize, ComponentKey)> {
        let running = self.running.as_ref()?;
        let index = self.cursor.get().checked_sub(1)?;
        Some((index, self.lists[running.list].scripts[index]))
    }

    fn is_skipped(&self, index: usize) -> bool {
        self.running.as_ref().is_some_and(|running| running.skipped.contains(&index))
    }

    fn skip(&mut self, index: usize) {
        if let Some(running) = &mut self.running {
            running.skipped.insert(index);
        }
        self.move_past(index);
    }

    fn move_past(&self, index: usize) {
        self.cursor.set(self.cursor.get().max(index + 1));
    }

    /// Makes the running pass return to the engine before its next script.
    pub(super) fn interrupt(&self) {
        if let Some(running) = &self.running
            && let Some((index, _)) = self.next()
        {
            self.lists[running.list].stop_at(index);
        }
    }

    pub(super) fn latest_seq(&self) -> Option<Seq> {
        self.running.as_ref()?.latest_seq
    }

    /// Logs the calls that the running pass has begun since this was last called, and shows them to `on_logged`.
    pub fn log_progress(&mut self, recorder: &mut Recorder, on_logged: impl Fn(Callback, &[ComponentKey])) {
        let Some(running) = &mut self.running else { return };
        let list = &self.lists[running.list];
        let reached = self.cursor.get();
        while running.logged < reached {
            let from = running.logged;
            let gap = running.skipped.range(from..reached).next().copied();
            let to = gap.unwrap_or(reached);
            if from < to {
                recorder.push(Event::Run { pass: list.pass, from: from as u32, to: to as u32, other: running.camera });
                running.latest_seq = recorder.last_seq();
                on_logged(list.pass, &list.scripts[from..to]);
            }
            running.logged = gap.map_or(reached, |gap| gap + 1);
        }
    }
}

impl Engine {
    pub(super) fn update_passes(&self) {
        if self.lifecycle.passes.borrow().dirty.is_empty() || self.scripts.is_stopped() {
            return;
        }
        let mut recorder = self.recorder();
        let updated =
            self.lifecycle.passes.borrow_mut().update(&self.scripts, &self.world(), &self.tick(), &mut recorder);
        drop(recorder);
        if updated.is_err() {
            self.scripts.stop();
            let message = "scripts ran out of memory, so the game has stopped; use fewer scripts";
            self.report(Problem::error(Code::OutOfMemory, self.scene_path(), message));
        }
    }

    /// The scripts of a pass in order, for a caller that calls them one by one.
    pub(crate) fn pass_recipients(&self, pass: Callback) -> Vec<ComponentKey> {
        if self.scripts.is_stopped() {
            return Vec::new();
        }
        self.update_passes();
        pass.pass().map(|list| self.lifecycle.passes.borrow().lists[list].scripts.clone()).unwrap_or_default()
    }

    pub(crate) fn start_scripts(&self) {
        let due = self.lifecycle.passes.borrow_mut().take_unstarted(&self.world(), &self.scripts);
        for script in self.scripts.turns(due) {
            self.scripts.update_progress(script, |progress| progress.started = true);
            self.lifecycle.passes.borrow_mut().mark_dirty(script);
            self.call(script, Callback::Start);
        }
    }

    pub(crate) fn run_pass(&self, pass: Callback, camera: Option<EntityKey>, arguments: impl IntoLuaMulti + Copy) {
        self.update_passes();
        let passes = &self.lifecycle.passes;
        let Some(list) = pass.pass() else { return };
        let count = passes.borrow().lists[list].scripts.len();
        if count == 0 {
            return;
        }
        let selves = passes.borrow().lists[list].selves.clone();
        let turns = passes.borrow().lists[list].turns.clone();
        passes.borrow_mut().begin(list, serial_of(&self.world(), camera));

        let next = || passes.borrow().next();
        while !self.scripts.is_stopped()
            && let Some((index, script)) = next()
        {
            let callback = self.scripts.callback(script, pass);
            let is_due = || !passes.borrow().is_skipped(index);
            if callback.is_some() && is_due() {
                self.observe(Moment::BeforeCall(script, pass));
            }
            // The designer may have disabled the script while the game was held just before it.
            let (Some(callback), true) = (callback, is_due()) else {
                passes.borrow_mut().skip(index);
                continue;
            };
            let one_by_one = self.lifecycle.calls.observer().is_some_and(|observer| observer.wants_calls());
            let last = if one_by_one { index + 1 } else { count };
            // The loop goes on to `last`, to an error, or to a `false`. It must start with a function.
            self.run(Work::Pass(pass), None, || {
                turns.raw_set(index + 1, callback.function)?;
                let vm = &self.scripts.vm;
                vm.call(&vm.prelude().run_pass, (&selves, &turns, index + 1, last, arguments))
            });
            passes.borrow().move_past(index);
            if one_by_one {
                self.observe(Moment::AfterCall(script, pass));
            }
        }
        // This logs the rest of the pass.
        drop(self.recorder());
        passes.borrow_mut().running = None;
    }
}
