//! The scripts that one pass calls, in order. The list is mirrored in two Luau arrays, for the loop in `prelude.luau`.

use crate::base::Callback;
use crate::engine::scripts::{BoundCallback, Scripts};
use crate::systems::Tick;
use crate::trace::{Event, NOBODY, Recorder};
use crate::world::{ComponentKey, World};
use mlua::{Lua, Table, Value};
use rustc_hash::FxHashSet;

pub(super) struct Recipients {
    pub pass: Callback,
    pub scripts: Vec<ComponentKey>,
    /// Each script's `self`.
    pub selves: Table,
    /// For each script, one of three things: its function; its `self` again, if the script before it has the same
    /// class, which spares the loop a look into `selves`; or `false`, which makes the loop return to the engine.
    pub turns: Table,
}

impl Recipients {
    pub fn new(lua: &Lua, pass: Callback) -> mlua::Result<Self> {
        Ok(Self { pass, scripts: Vec::new(), selves: lua.create_table()?, turns: lua.create_table()? })
    }

    /// Makes the Luau loop return to the engine when it comes to this index.
    pub fn stop_at(&self, index: usize) {
        // The slot exists, so this allocates nothing and cannot fail.
        _ = self.turns.raw_set(index + 1, false);
    }

    fn should_hold(&self, script: ComponentKey, scripts: &Scripts, world: &World, tick: &Tick) -> bool {
        let progress = scripts.progress(script);
        progress.live
            && progress.started
            && scripts.class_of(script).is_some_and(|class| class.function(self.pass).is_some())
            && (self.pass.is_render() || !tick.is_paused_for(world, world[script].entity))
    }

    /// Takes the `dirty` scripts out, puts those that belong back in at their right places, and logs each change.
    pub fn update(
        &mut self,
        dirty: &FxHashSet<ComponentKey>,
        scripts: &Scripts,
        world: &World,
        tick: &Tick,
        recorder: &mut Recorder,
    ) -> mlua::Result<()> {
        let pass = self.pass;
        let mut joining: Vec<ComponentKey> =
            dirty.iter().copied().filter(|&script| self.should_hold(script, scripts, world, tick)).collect();
        let leaving: Vec<usize> =
            (0..self.scripts.len()).filter(|&index| dirty.contains(&self.scripts[index])).collect();

        // The order of creation is nearly the final one, so sorting by it first makes the slower sort short.
        let sort = |list: &mut Vec<ComponentKey>| {
            list.sort_by_cached_key(|&script| scripts.serial(script));
            list.sort_by(|&a, &b| scripts.pass_order(world, a, b));
        };
        let place_in = |list: &[ComponentKey], script| {
            list.partition_point(|&other| scripts.pass_order(world, other, script).is_lt())
        };
        let log_join = |recorder: &mut Recorder, index: usize, script| {
            recorder.push(Event::Join { pass, index: index as u32, script: scripts.serial(script).unwrap_or(NOBODY) });
        };

        let changes = joining.len() + leaving.len();
        if changes > 64 + self.scripts.len() / 8 {
            joining.extend(self.scripts.drain(..).filter(|script| !dirty.contains(script)));
            sort(&mut joining);
            recorder.push(Event::Clear { pass });
            for (index, &script) in joining.iter().enumerate() {
                log_join(recorder, index, script);
            }
            return self.replace(joining, scripts);
        }

        if !leaving.is_empty() {
            for &index in leaving.iter().rev() {
                recorder.push(Event::Leave { pass, index: index as u32 });
            }
            let mut gone = leaving.iter().map(|&index| self.scripts[index]).collect::<Vec<_>>().into_iter().peekable();
            self.scripts.retain(|script| gone.next_if_eq(script).is_none());
            let indices: Vec<usize> = leaving.iter().map(|index| index + 1).collect();
            scripts.vm.prelude().remove_recipients.call::<()>((&self.selves, &self.turns, indices))?;
        }
        if joining.is_empty() {
            return Ok(());
        }

        sort(&mut joining);
        let mut merged = Vec::with_capacity(self.scripts.len() + joining.len());
        let mut indices = Vec::with_capacity(joining.len());
        let mut rest = &self.scripts[..];
        for script in joining {
            let (before, after) = rest.split_at(place_in(rest, script));
            merged.extend_from_slice(before);
            log_join(recorder, merged.len(), script);
            self.append_to_arrays(script, merged.last().copied(), scripts)?;
            merged.push(script);
            indices.push(merged.len());
            rest = after;
        }
        merged.extend_from_slice(rest);
        self.scripts = merged;
        scripts.vm.prelude().place_recipients.call((&self.selves, &self.turns, indices))
    }

    fn replace(&mut self, list: Vec<ComponentKey>, scripts: &Scripts) -> mlua::Result<()> {
        self.scripts.clear();
        self.selves.clear()?;
        self.turns.clear()?;
        for script in list {
            self.append_to_arrays(script, self.scripts.last().copied(), scripts)?;
            self.scripts.push(script);
        }
        Ok(())
    }

    /// `previous` is the script that will stand before this one.
    fn append_to_arrays(
        &self,
        script: ComponentKey,
        previous: Option<ComponentKey>,
        scripts: &Scripts,
    ) -> mlua::Result<()> {
        let Some(BoundCallback { function, table, .. }) = scripts.callback(script, self.pass) else {
            return Err(mlua::Error::runtime("the scripts have stopped"));
        };
        let follows_same_class = previous.is_some_and(|it| scripts.class_id(it) == scripts.class_id(script));
        let turn = if follows_same_class { Value::Table(table.clone()) } else { Value::Function(function) };
        self.selves.raw_push(table)?;
        self.turns.raw_push(turn)
    }
}
