//! Callbacks that go to every live, started script.
//!
//! Each pass has a list of its recipients, kept in order as scripts come and go, and mirrored in two Luau arrays.
//! One loop inside Luau then calls them all, which is several times faster than a call from Rust for each.

use super::{Engine, Moment, Work};
use crate::base::Callback;
use crate::base::Code;
use crate::trace::{Event, Recorder, Seq};
use crate::world::{ComponentKey, EntityKey};
use mlua::{IntoLuaMulti, Lua, Table, Value};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;
use std::collections::BTreeSet;

struct Roster {
    pass: Callback,
    scripts: Vec<ComponentKey>,
    selves: Table,
    /// Each script's function; or its `self` again, if the script before it has the same class, which spares the loop
    /// a look into `selves`; or `false`, which makes the loop hand control back.
    turns: Table,
}

struct Running {
    pass: Callback,
    roster: usize,
    /// The camera's entity, in a render pass.
    other: u32,
    /// The first index that has not been logged.
    unlogged: usize,
    /// Indices ahead whose scripts have been disabled.
    skipped: BTreeSet<usize>,
    /// The number of the latest call that has been logged.
    seq: Option<Seq>,
}

pub(super) struct Passes {
    rosters: Vec<Roster>,
    /// Scripts whose place in the rosters may have changed.
    touched: FxHashSet<ComponentKey>,
    /// Scripts that have become live and have had no `onStart`.
    unstarted: Vec<ComponentKey>,
    running: Option<Running>,
}

impl Passes {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let roster =
            |&pass| Ok(Roster { pass, scripts: Vec::new(), selves: lua.create_table()?, turns: lua.create_table()? });
        let rosters = Callback::PASSES.iter().map(roster).collect::<mlua::Result<_>>()?;
        Ok(Self { rosters, touched: FxHashSet::default(), unstarted: Vec::new(), running: None })
    }

    pub fn touch(&mut self, script: ComponentKey) {
        self.touched.insert(script);
    }
}

impl Engine {
    pub(super) fn join_passes(&self, script: ComponentKey) {
        let mut passes = self.passes.borrow_mut();
        if self.progress(script).started { passes.touch(script) } else { passes.unstarted.push(script) }
    }

    /// The script also misses the rest of the running pass.
    pub(super) fn leave_passes(&self, script: ComponentKey) {
        let passes = &mut *self.passes.borrow_mut();
        passes.touch(script);
        let Some(running) = passes.running.as_mut().filter(|running| self.has_function(script, running.pass)) else {
            return;
        };
        let (roster, next) = (&passes.rosters[running.roster], self.vm.cursor());
        if let Some(ahead) = roster.scripts[next..].iter().position(|&other| other == script) {
            running.skipped.insert(next + ahead);
            _ = roster.turns.raw_set(next + ahead + 1, false);
        }
    }

    fn has_function(&self, script: ComponentKey, callback: Callback) -> bool {
        self.scripts.borrow().get(script).is_some_and(|it| self.classes.borrow()[it.class].defined().contains(callback))
    }

    /// The scripts in a subtree have moved, or pausing has changed for them.
    pub(super) fn resort_passes(&self, top: EntityKey) {
        let (world, scripts, mut passes) = (self.world(), self.scripts.borrow(), self.passes.borrow_mut());
        let components = world.subtree(top).flat_map(|key| world[key].components());
        components.filter(|&&key| scripts.contains_key(key)).for_each(|&script| passes.touch(script));
    }

    /// By the class's `order`, then tree order, then the order of components.
    pub(super) fn pass_order(&self, a: ComponentKey, b: ComponentKey) -> Ordering {
        let (world, scripts, classes) = (self.world(), self.scripts.borrow(), self.classes.borrow());
        let (first, second) = (&scripts[a], &scripts[b]);
        let by_class = classes[first.class].order.total_cmp(&classes[second.class].order);
        by_class.then_with(|| world.tree_order(world[a].entity, world[b].entity)).then(first.serial.cmp(&second.serial))
    }

    pub(crate) fn is_paused_for(&self, entity: EntityKey) -> bool {
        self.scene.borrow().paused && !self.world().runs_when_paused(entity)
    }

    fn belongs_in(&self, script: ComponentKey, pass: Callback) -> bool {
        let progress = self.progress(script);
        progress.live
            && progress.started
            && self.classes.borrow()[self.scripts.borrow()[script].class].function(pass).is_some()
            && (pass.is_render() || !self.is_paused_for(self.world()[script].entity))
    }

    pub(super) fn refresh_passes(&self) {
        let touched = std::mem::take(&mut self.passes.borrow_mut().touched);
        if touched.is_empty() {
            return;
        }
        // Out of their cell meanwhile, since logging looks into it.
        let mut rosters = std::mem::take(&mut self.passes.borrow_mut().rosters);
        let refreshed = rosters.iter_mut().try_for_each(|roster| self.refresh(roster, &touched));
        self.passes.borrow_mut().rosters = rosters;
        if refreshed.is_err() {
            self.calls.exhausted.set(true);
            self.report(crate::base::Problem::error(
                Code::Internal,
                &self.scene.borrow().path,
                "scripts ran out of memory, so the game has stopped; use fewer scripts",
            ));
        }
    }

    fn refresh(&self, roster: &mut Roster, touched: &FxHashSet<ComponentKey>) -> mlua::Result<()> {
        let pass = roster.pass;
        let mut joining: Vec<ComponentKey> =
            touched.iter().copied().filter(|&script| self.belongs_in(script, pass)).collect();
        let leaving: Vec<usize> =
            (0..roster.scripts.len()).filter(|&index| touched.contains(&roster.scripts[index])).collect();
        let afresh = joining.len() + leaving.len() > 64 + roster.scripts.len() / 8;
        if afresh {
            joining.extend(roster.scripts.drain(..).filter(|script| !touched.contains(script)));
            roster.selves.clear()?;
            roster.turns.clear()?;
            self.recorder().push(Event::Clear { pass });
        }
        for index in leaving.into_iter().rev().filter(|_| !afresh) {
            roster.scripts.remove(index);
            self.vm.prelude().remove_recipient.call::<()>((&roster.selves, &roster.turns, index + 1))?;
            self.recorder().push(Event::Leave { pass, index: index as u32 });
        }
        joining.sort_by_cached_key(|&script| self.scripts.borrow()[script].serial);
        joining.sort_by(|&a, &b| self.pass_order(a, b));
        for script in joining {
            let Some((function, table, serial)) = self.bound(script, pass) else { continue };
            let end = roster.scripts.len();
            let index = if afresh {
                end
            } else {
                roster.scripts.partition_point(|&other| self.pass_order(other, script).is_lt())
            };
            let class_of = |script| self.scripts.borrow()[script].class;
            let follows_its_like = index > 0 && class_of(roster.scripts[index - 1]) == class_of(script);
            let turn = if follows_its_like { Value::Table(table.clone()) } else { Value::Function(function) };
            if index == end {
                roster.selves.raw_set(index + 1, table)?;
                roster.turns.raw_set(index + 1, turn)?;
            } else {
                self.vm.prelude().insert_recipient.call::<()>((
                    &roster.selves,
                    &roster.turns,
                    index + 1,
                    table,
                    turn,
                ))?;
            }
            roster.scripts.insert(index, script);
            self.recorder().push(Event::Join { pass, index: index as u32, script: serial });
        }
        Ok(())
    }

    /// Turns that were fixed at the start of a pass: a script that has been disabled since loses its own.
    pub(super) fn turns(&self, scripts: Vec<ComponentKey>) -> impl DoubleEndedIterator<Item = ComponentKey> {
        let listed: Vec<_> = scripts.into_iter().map(|script| (script, self.progress(script).times_disabled)).collect();
        listed
            .into_iter()
            .filter(|&(script, times)| self.progress(script).times_disabled == times)
            .map(|(script, _)| script)
    }

    pub(super) fn recipients(&self, pass: Callback) -> Vec<ComponentKey> {
        self.refresh_passes();
        pass.pass().map(|index| self.passes.borrow().rosters[index].scripts.clone()).unwrap_or_default()
    }

    pub(super) fn start_scripts(&self) {
        let mut due = std::mem::take(&mut self.passes.borrow_mut().unstarted);
        due.retain(|&script| self.progress(script).live && !self.progress(script).started);
        due.sort_by(|&a, &b| self.pass_order(a, b));
        due.dedup();
        for script in self.turns(due) {
            self.advance(script, |it| it.started = true);
            self.join_passes(script);
            self.call(script, Callback::Start, ());
        }
    }

    pub(super) fn run_pass(&self, pass: Callback, other: Option<EntityKey>, arguments: impl IntoLuaMulti + Copy) {
        self.refresh_passes();
        let Some(roster) = pass.pass() else { return };
        let (count, selves, turns) = match &self.passes.borrow().rosters[roster] {
            it if it.scripts.is_empty() => return,
            it => (it.scripts.len(), it.selves.clone(), it.turns.clone()),
        };
        self.vm.set_cursor(0);
        let running =
            Running { pass, roster, other: self.serial(other), unlogged: 0, skipped: BTreeSet::new(), seq: None };
        self.passes.borrow_mut().running = Some(running);
        while self.vm.cursor() < count && !self.calls.exhausted.get() {
            let next = self.vm.cursor();
            let script = self.passes.borrow().rosters[roster].scripts[next];
            let is_due = || self.passes.borrow().running.as_ref().is_some_and(|it| !it.skipped.contains(&next));
            // The designer may disable the script while the game is held just before it.
            let bound = self
                .bound(script, pass)
                .filter(|_| is_due())
                .inspect(|_| self.observe(Moment::BeforeCall(script, pass)));
            let Some((function, ..)) = bound.filter(|_| is_due()) else {
                self.passes.borrow_mut().running.iter_mut().for_each(|running| _ = running.skipped.insert(next));
                self.vm.set_cursor(next + 1);
                continue;
            };
            let one_by_one = self.observes_calls();
            let last = if one_by_one { next + 1 } else { count };
            // The loop goes on to `last`, to an error, or to a `false`, which may have been put in this very place.
            self.run(Work::Pass(pass), None, || {
                turns.raw_set(next + 1, function)?;
                self.vm.prelude().run_pass.call((&selves, &turns, next + 1, last, arguments))
            });
            self.vm.set_cursor(self.vm.cursor().max(next + 1));
            if one_by_one {
                self.observe(Moment::AfterCall(script, pass));
            }
        }
        drop(self.recorder());
        self.passes.borrow_mut().running = None;
    }

    /// Makes the running pass hand control back before its next script.
    pub(super) fn break_batch(&self) {
        let passes = self.passes.borrow();
        let roster = passes.running.as_ref().map(|running| &passes.rosters[running.roster]);
        if let Some(roster) = roster.filter(|roster| self.vm.cursor() < roster.scripts.len()) {
            _ = roster.turns.raw_set(self.vm.cursor() + 1, false);
        }
    }

    /// The index and the script that the running pass has reached.
    pub(super) fn pass_position(&self) -> Option<(usize, ComponentKey)> {
        let passes = self.passes.try_borrow().ok()?;
        let (running, index) = (passes.running.as_ref()?, self.vm.cursor().checked_sub(1)?);
        Some((index, passes.rosters[running.roster].scripts[index]))
    }

    pub(super) fn pass_seq(&self) -> Option<Seq> {
        self.passes.borrow().running.as_ref()?.seq
    }

    /// Logs the calls that the running pass has begun since this was last called.
    pub(super) fn log_pass(&self, recorder: &mut Recorder) {
        let mut passes = self.passes.borrow_mut();
        let Passes { running: Some(running), rosters, .. } = &mut *passes else { return };
        let reached = self.vm.cursor();
        while running.unlogged < reached {
            let gap = running.skipped.range(running.unlogged..reached).next().copied();
            let (from, to) = (running.unlogged as u32, gap.unwrap_or(reached) as u32);
            if from < to {
                recorder.push(Event::Run { pass: running.pass, from, to, other: running.other });
                running.seq = recorder.last_seq();
                self.witness_calls(
                    rosters[running.roster].scripts[from as usize..to as usize].iter().copied(),
                    running.pass,
                    None,
                );
            }
            running.unlogged = gap.map_or(reached, |gap| gap + 1);
        }
    }
}
