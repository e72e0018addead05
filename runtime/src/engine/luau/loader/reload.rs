//! Replaces a class's code with that of a file's new text.
//!
//! Other files hold the table that they required, and scripts are connected to its signals. So those stay, and the new
//! code is made to refer to them in place of the ones that it has just made.

use super::{ClassLoader, upvalues};
use crate::base::Problem;
use crate::engine::luau::classes::MadeSignal;
use crate::engine::luau::{ClassId, Vm};
use mlua::{Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

impl ClassLoader<'_> {
    /// Runs a file's new text, and returns whether there is new code. If the text is wrong, the old code stays.
    pub fn reload(&self, id: ClassId, text: &str) -> bool {
        let was_halted = self.classes.borrow()[id].halted;
        let old_signals = std::mem::take(&mut self.classes.borrow_mut()[id].signals);
        let replaced = self.replace_code(id, text, &old_signals);
        let mut classes = self.classes.borrow_mut();
        let class = &mut classes[id];
        class.unreadable = None;
        match replaced {
            Ok(()) => {
                class.text = text.to_owned();
                class.failure = None;
                class.failed_text = None;
                class.halted = false;
                true
            }
            Err(problem) => {
                if class.failure.is_some() {
                    class.failure = Some(problem.clone());
                }
                class.failed_text = Some(text.to_owned());
                // An endless loop in the new text's top level must not stop the old code.
                class.halted = was_halted;
                class.signals = old_signals;
                drop(classes);
                self.host.report(problem);
                false
            }
        }
    }

    fn replace_code(&self, id: ClassId, text: &str, old_signals: &[MadeSignal]) -> Result<(), Problem> {
        let is_attached = self.classes.borrow()[id].is_attached;
        let export = self.execute(id, text)?;
        if is_attached {
            self.read_definition(id, export.as_table(), text)?;
        }
        let export = self.host.run_top_level(id, &|| self.keep_identities(id, &export, text, old_signals))?;
        self.classes.borrow_mut()[id].export = export;
        Ok(())
    }

    /// Puts the old table and the old signals in the place of the new ones, and returns what `require` is to give.
    fn keep_identities(&self, id: ClassId, new: &Value, text: &str, old_signals: &[MadeSignal]) -> mlua::Result<Value> {
        let mut classes = self.classes.borrow_mut();
        let old = classes[id].export.clone();
        let replacements = self.vm.lua.create_table()?;
        pair_signals_by_key(self.vm, &old, new, &replacements)?;
        let class = &mut classes[id];
        pair_signals_by_source((old_signals, &class.text), (&class.signals, text), &replacements)?;
        for made in &mut class.signals {
            if let Some(kept) = replacements.raw_get::<Option<Table>>(&made.signal)? {
                kept.raw_set("name", made.name.as_deref())?;
                made.signal = kept;
            }
        }
        // A file may pass on what another returns, and that table is not this file's to change.
        let is_own = |table: &Table| {
            !self.vm.is_signal(table)
                && classes.ids().all(|other| other == id || classes[other].export.as_table() != Some(table))
        };
        let tables = old.as_table().zip(new.as_table()).filter(|(old, new)| old != new && is_own(old) && is_own(new));
        drop(classes);

        if let Some((old, new)) = tables {
            replacements.raw_set(new, old)?;
        }
        replace_references(self.vm, new, &replacements)?;
        if let Some((old, new)) = tables {
            move_contents(self.vm, new, old)?;
        }
        Ok(replacements.raw_get::<Option<Value>>(new)?.unwrap_or_else(|| new.clone()))
    }

    /// Reads again the callbacks of a reloaded class and of those that may inherit from it, and returns them all.
    pub fn rebind(&self, reloaded: ClassId) -> Vec<ClassId> {
        let classes = self.classes.borrow();
        let may_inherit = |id: ClassId| classes[id].export.as_table().is_some_and(Table::has_metatable);
        let is_bound = |id: ClassId| classes[id].is_attached && classes[id].failure.is_none();
        let affected: Vec<ClassId> =
            classes.ids().filter(|&id| is_bound(id) && (id == reloaded || may_inherit(id))).collect();
        drop(classes);
        for &id in &affected {
            if let Err(problem) = self.bind(id) {
                self.host.report(problem);
            }
        }
        affected
    }
}

/// Maps each new signal to the old one that is under the same keys of what the file returns.
fn pair_signals_by_key(vm: &Vm, old: &Value, new: &Value, pairs: &Table) -> mlua::Result<()> {
    let mut seen = FxHashSet::default();
    let mut pending = vec![(old.clone(), new.clone())];
    while let Some(pair) = pending.pop() {
        let (Value::Table(old), Value::Table(new)) = pair else { continue };
        if old == new || !seen.insert(new.to_pointer()) {
            continue;
        }
        if vm.is_signal(&old) && vm.is_signal(&new) {
            pairs.raw_set(new, old)?;
            continue;
        }
        for entry in new.pairs::<Value, Value>() {
            let (key, value) = entry?;
            if value.is_table() {
                pending.push((old.raw_get(key)?, value));
            }
        }
    }
    Ok(())
}

/// Maps each other new signal to an old one that has the same name, or was made by a line that reads the same.
fn pair_signals_by_source(
    (old_signals, old_text): (&[MadeSignal], &str),
    (new_signals, new_text): (&[MadeSignal], &str),
    pairs: &Table,
) -> mlua::Result<()> {
    let label = |made: &MadeSignal, lines: &[&str]| {
        let line = made.line.and_then(|line| lines.get(line as usize - 1)).copied().unwrap_or_default();
        let code = line.split("--").next().unwrap_or_default();
        made.name.clone().unwrap_or_else(|| code.split_whitespace().collect())
    };
    let taken: FxHashSet<_> = pairs.pairs::<Table, Table>().flatten().map(|(_, old)| old.to_pointer()).collect();
    let old_lines: Vec<&str> = old_text.lines().collect();
    let mut free: FxHashMap<String, Vec<&Table>> = FxHashMap::default();
    for made in old_signals.iter().rev().filter(|made| !taken.contains(&made.signal.to_pointer())) {
        free.entry(label(made, &old_lines)).or_default().push(&made.signal);
    }
    let new_lines: Vec<&str> = new_text.lines().collect();
    for made in new_signals {
        if !pairs.contains_key(&made.signal)?
            && let Some(old) = free.get_mut(&label(made, &new_lines)).and_then(Vec::pop)
        {
            pairs.raw_set(&made.signal, old)?;
        }
    }
    Ok(())
}

/// Changes a table even if it is frozen.
fn thawed(table: &Table, change: impl FnOnce() -> mlua::Result<()>) -> mlua::Result<()> {
    let is_frozen = table.is_readonly();
    table.set_readonly(false);
    let result = change();
    table.set_readonly(is_frozen);
    result
}

fn replace_references(vm: &Vm, root: &Value, replacements: &Table) -> mlua::Result<()> {
    let (get_upvalue, set_upvalue) = upvalues::accessors(&vm.lua)?;
    let set_entry = vm.lua.create_function(|_, (table, key, value): (Table, Value, Value)| {
        thawed(&table, || table.raw_set(key, value))
    })?;
    let set_metatable = vm.lua.create_function(|_, (table, metatable): (Table, Table)| {
        thawed(&table, || table.set_metatable(Some(metatable)))
    })?;
    let arguments = (get_upvalue, set_upvalue, set_entry, set_metatable, root, replacements);
    vm.load_engine_code(include_str!("replace.luau"))?.call(arguments)
}

/// Gives the old table the new one's contents. The new one forwards, for any reference to it that was not found.
fn move_contents(vm: &Vm, new: &Table, old: &Table) -> mlua::Result<()> {
    old.set_readonly(false);
    old.clear()?;
    old.set_metatable(new.metatable())?;
    new.for_each(|key: Value, value: Value| old.raw_set(key, value))?;
    old.set_readonly(new.is_readonly());

    new.set_readonly(false);
    new.clear()?;
    new.set_metatable(None)?;
    vm.helper("forward")?.call((new, old))
}
