//! Gives running scripts the new code of a file that has changed.

use super::CallDetail;
use crate::base::Callback;
use crate::components::{ComponentType, Script};
use crate::engine::Engine;
use crate::engine::luau::convert::to_lua;
use crate::engine::luau::{ClassId, ClassLoader};
use crate::engine::scripts::{Progress, Scripts};
use crate::schema::{AssetKind, lookup};
use crate::trace::{NoteKind, Verb};
use crate::world::{ComponentKey, EntityKey, World};

/// Gives an instance the properties that its class has just gained: the component's value if it fits, else the default.
fn add_new_properties(world: &World, scripts: &Scripts, script: ComponentKey) -> mlua::Result<()> {
    let (Some(table), Some(class)) = (scripts.table(script), scripts.class_of(script)) else { return Ok(()) };
    let saved = Script::of(&world[script].data).map_or(&[][..], |script| &script.properties);
    for field in class.added_properties() {
        if table.raw_get::<mlua::Value>(&*field.name)?.is_nil() {
            let value = lookup(saved, &field.name).and_then(|value| field.coerce(value.clone()).ok());
            table.raw_set(&*field.name, to_lua(&scripts.vm, &field.kind, value.as_ref().unwrap_or(&field.default))?)?;
        }
    }
    Ok(())
}

impl Engine {
    /// Takes up a file that has changed. Instances keep their fields, and gain the properties that are new.
    pub(crate) fn reload(&self, path: &str, text: &str) {
        self.project.files.remember(path, text);
        self.library.borrow_mut().invalidate(path);
        if let Some(kind @ (AssetKind::Clip | AssetKind::Machine)) = AssetKind::of(path)
            && !self.assets.invalidate(path).is_empty()
        {
            self.log.reports.borrow_mut().forget_file(path);
            self.log_note(None, NoteKind::Reload(path.to_owned()));
            for problem in self.assets.problems(kind, path) {
                self.report(problem.into_warning());
            }
        }
        let Some(class) = self.scripts.classes.borrow().find(path) else { return };
        let had_no_code = self.scripts.class(class).failure.is_some();
        self.log.reports.borrow_mut().forget_file(path);
        let loader = ClassLoader::of(self);
        if !loader.reload(class, text) {
            return;
        }
        self.log_note(None, NoteKind::Reload(path.to_owned()));
        let label = self.recorder().label(path);
        let cause = self.log_action(Verb::Reload, label);

        for rebound in loader.rebind(class) {
            for script in self.scripts.instances_of(rebound) {
                self.lifecycle.passes.borrow_mut().mark_dirty(script);
                // This fails only if memory has run out, which the next callback reports.
                _ = add_new_properties(&self.world(), &self.scripts, script);
            }
        }
        let mut instances = self.scripts.instances_of(class);
        for &script in &instances {
            self.scripts.sync_flags(&self.world(), script);
        }
        if had_no_code {
            // These scripts have missed every callback so far, so they begin their lives here.
            instances.retain(|&script| !self.scripts.progress(script).destroy_queued);
            for &script in &instances {
                self.scripts.update_progress(script, |progress| {
                    *progress = Progress { times_disabled: progress.times_disabled + 1, ..Progress::default() };
                });
            }
            let entities: Vec<EntityKey> = instances.iter().map(|&script| self.world()[script].entity).collect();
            self.lifecycle.calls.because(cause, || self.bring_to_life(&entities, &entities));
        } else {
            self.lifecycle.calls.because(cause, || self.announce_reload(class, path));
        }

        // A script that failed because it required this file may be able to load.
        let failed = self.scripts.classes.borrow().failed_because_of(path);
        for (path, text) in failed {
            self.reload(&path, &text);
        }
    }

    /// Calls `onHotReload` on the scripts that have woken, and are made from a file or require it.
    fn announce_reload(&self, class: ClassId, path: &str) {
        let classes = self.scripts.classes.borrow().with_dependents(class);
        let mut scripts: Vec<ComponentKey> =
            classes.into_iter().flat_map(|class| self.scripts.instances_of(class)).collect();
        scripts.sort_by(|&a, &b| self.scripts.pass_order(&self.world(), a, b));
        for script in scripts {
            if self.scripts.progress(script).awake && !self.world().is_component_destroyed(script) {
                self.call_with(script, Callback::HotReload, CallDetail::default(), path);
            }
        }
    }
}
