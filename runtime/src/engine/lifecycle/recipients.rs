//! The scripts that one pass calls, in order. The list is mirrored in two Luau arrays, for the loop in `prelude.luau`.

use crate::base::Callback;
use crate::engine::scripts::{BoundCallback, Scripts};
use crate::systems::Tick;
use crate::trace::{Event, Recorder};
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

        let should_rebuild = joining.len() + leaving.len() > 64 + self.scripts.len() / 8;
        if should_rebuild {
            joining.extend(self.scripts.drain(..).filter(|script| !dirty.contains(script)));
            self.selves.clear()?;
            self.turns.clear()?;
            recorder.push(Event::Clear { pass });
        } else {
            for index in leaving.into_iter().rev() {
                self.scripts.remove(index);
                scripts.vm.prelude().remove_recipient.call::<()>((&self.selves, &self.turns, index + 1))?;
                recorder.push(Event::Leave { pass, index: index as u32 });
            }
        }

        // The order of creation is nearly the final one, so sorting by it first makes the slower sort short.
        joining.sort_by_cached_key(|&script| scripts.serial(script));
        joining.sort_by(|&a, &b| scripts.pass_order(world, a, b));
        for script in joining {
            let Some(callback) = scripts.callback(script, pass) else { continue };
            let serial = callback.serial;
            let index = if should_rebuild {
                self.scripts.len()
            } else {
                self.scripts.partition_point(|&other| scripts.pass_order(world, other, script).is_lt())
            };
            self.insert(index, script, callback, scripts)?;
            recorder.push(Event::Join { pass, index: index as u32, script: serial });
        }
        Ok(())
    }

    fn insert(
        &mut self,
        index: usize,
        script: ComponentKey,
        callback: BoundCallback,
        scripts: &Scripts,
    ) -> mlua::Result<()> {
        let BoundCallback { function, table, .. } = callback;
        let follows_same_class = index > 0 && scripts.class_id(self.scripts[index - 1]) == scripts.class_id(script);
        let turn = if follows_same_class { Value::Table(table.clone()) } else { Value::Function(function) };
        if index == self.scripts.len() {
            self.selves.raw_set(index + 1, table)?;
            self.turns.raw_set(index + 1, turn)?;
        } else {
            scripts.vm.prelude().insert_recipient.call::<()>((&self.selves, &self.turns, index + 1, table, turn))?;
        }
        self.scripts.insert(index, script);
        Ok(())
    }
}
