//! Replaces a class's code with that of a file's new text.

use super::ClassLoader;
use crate::base::Problem;
use crate::engine::luau::{ClassId, Vm};
use mlua::{Table, Value};

impl ClassLoader<'_> {
    /// Runs a file's new text, and returns whether there is new code. If the text is wrong, the old code stays.
    pub fn reload(&self, id: ClassId, text: &str) -> bool {
        let was_halted = self.classes.borrow()[id].halted;
        let replaced = self.replace_code(id, text);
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
                drop(classes);
                self.host.report(problem);
                false
            }
        }
    }

    fn replace_code(&self, id: ClassId, text: &str) -> Result<(), Problem> {
        let is_attached = self.classes.borrow()[id].is_attached;
        let export = self.execute(id, text)?;
        if is_attached {
            self.read_definition(id, export.as_table(), text)?;
        }
        self.host.run_top_level(id, &|| self.replace_export(id, &export).map(|()| Value::Nil))?;
        Ok(())
    }

    /// Other files hold the table that they required, so that table must come to show the new one.
    fn replace_export(&self, id: ClassId, export: &Value) -> mlua::Result<()> {
        let old_versions = self.classes.borrow()[id].versions.clone();
        match export.as_table() {
            Some(new) if !old_versions.is_empty() && !old_versions.contains(new) => {
                for old in &old_versions {
                    redirect(self.vm, old, new)?;
                }
                self.classes.borrow_mut()[id].versions.push(new.clone());
            }
            table => {
                let class = &mut self.classes.borrow_mut()[id];
                class.versions = Vec::from_iter(table.cloned());
                class.export = export.clone();
            }
        }
        Ok(())
    }

    /// Reads again the callbacks of a reloaded class and of those that may inherit from it, and returns them all.
    pub fn rebind(&self, reloaded: ClassId) -> Vec<ClassId> {
        let classes = self.classes.borrow();
        let may_inherit = |id: ClassId| classes[id].versions.last().is_some_and(Table::has_metatable);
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

/// Makes a table from before a reload stand for the new one.
///
/// New functions refer to the new table, so a copy of a table that has any would split their state in two, and the old
/// table forwards instead. Plain data is copied, so that `pairs` and `table.find` work on it.
fn redirect(vm: &Vm, old: &Table, new: &Table) -> mlua::Result<()> {
    let entries: Vec<(Value, Value)> = new.pairs().collect::<mlua::Result<_>>()?;
    let has_code = entries.iter().any(|(_, value)| value.is_function());
    let is_metamethod = |key: &Value| key.as_string().is_some_and(|key| key.as_bytes().starts_with(b"__"));
    old.set_readonly(false);
    old.clear()?;
    old.set_metatable(if has_code { None } else { new.metatable() })?;
    for (key, value) in entries {
        if !has_code || is_metamethod(&key) {
            old.raw_set(key, value)?;
        }
    }
    if has_code {
        vm.helper("forward")?.call::<()>((old, new))?;
    }
    Ok(())
}
