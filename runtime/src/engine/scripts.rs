//! The scripts that are attached to entities: making their instances, and giving them new code.

use super::Engine;
use crate::base::{Callback, Problem};
use crate::components::Script;
use crate::engine::luau::{ClassId, check_property, empty_script, property_problem};
use crate::schema::{Field, Fields, Value, lookup};
use crate::trace::{Event, Life, NoteKind, Verb};
use crate::world::{ComponentKey, EntityKey, Part};
use mlua::{Function, Table};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub initialised: bool,
    pub waking: bool,
    pub awake: bool,
    pub live: bool,
    pub entered: bool,
    pub ready: bool,
    pub started: bool,
    pub times_disabled: u32,
}

pub(crate) struct Instance {
    pub class: ClassId,
    /// The script's `self`.
    pub table: Table,
    pub serial: u32,
    pub progress: Progress,
    pub doomed: bool,
}

impl Engine {
    pub(crate) fn progress(&self, script: ComponentKey) -> Progress {
        self.scripts.borrow().get(script).map(|instance| instance.progress).unwrap_or_default()
    }

    pub(super) fn advance(&self, script: ComponentKey, change: impl FnOnce(&mut Progress)) {
        if let Some(instance) = self.scripts.borrow_mut().get_mut(script) {
            change(&mut instance.progress);
        }
    }

    pub(super) fn log_life(&self, script: ComponentKey, life: Life) {
        let Some(script) = self.scripts.borrow().get(script).map(|instance| instance.serial) else { return };
        self.recorder().push(Event::Life { script, life });
    }

    /// An entity's scripts in order, the destroyed ones too.
    pub(crate) fn scripts_on(&self, entity: EntityKey) -> smallvec::SmallVec<[ComponentKey; 4]> {
        let (world, scripts) = (self.world(), self.scripts.borrow());
        let components = world.get(entity).map_or(&[][..], |entity| entity.components());
        components.iter().copied().filter(|&key| scripts.contains_key(key)).collect()
    }

    /// The function for a callback, the `self` to pass to it, and the script's serial number.
    pub(super) fn bound(&self, script: ComponentKey, callback: Callback) -> Option<(Function, Table, u32)> {
        let scripts = self.scripts.borrow();
        let instance = scripts.get(script).filter(|_| !self.calls.exhausted.get())?;
        Some((
            self.classes.borrow()[instance.class].function(callback)?.clone(),
            instance.table.clone(),
            instance.serial,
        ))
    }

    pub(crate) fn defines(&self, script: ComponentKey, test: impl Fn(Callback) -> bool) -> bool {
        self.scripts
            .borrow()
            .get(script)
            .is_some_and(|instance| self.classes.borrow()[instance.class].defined().iter().any(test))
    }

    /// Whether a signal or a group call may run the script's code.
    pub(crate) fn may_handle(&self, script: ComponentKey) -> bool {
        let halted =
            self.scripts.borrow().get(script).is_none_or(|instance| self.classes.borrow()[instance.class].halted);
        !halted && !self.is_component_destroyed(script) && !self.calls.exhausted.get()
    }

    /// Gives a Script component its instance. `given` takes precedence over the component's own properties.
    pub(super) fn instantiate_script(&self, key: ComponentKey, given: &[(String, mlua::Value)]) {
        let entity = self.world()[key].entity;
        let Some(script) = self.script_component(key) else { return };
        if script.label().is_empty() {
            let error = empty_script();
            let problem = self.world().problem_at(key, Part::Whole, error.code(), &error);
            return self.report(problem.into_warning());
        }
        let class = self.class_for(&script, |error| match &self.world()[key].origin {
            Some(origin) if script.native.is_empty() => {
                origin.problem_at_text(Part::Field("source"), &script.source, error.code(), error)
            }
            Some(origin) => origin.problem(Part::Field("native"), error.code(), error),
            None => Problem::in_file(script.label(), error),
        });
        let fields = self.classes.borrow()[class].properties.clone();
        let mut values = self.checked_properties(class, key, &script);
        values.retain(|(name, _)| !given.iter().any(|(other, _)| other == name));
        let made = self.new_instance(class, key, entity, &fields, &values).and_then(|table| {
            given.iter().try_for_each(|(name, value)| table.raw_set(name.as_str(), value))?;
            Ok(table)
        });
        let table = match made {
            Ok(table) => table,
            Err(error) => return self.report(self.problem_of(super::Work::Load(class), &error)),
        };
        let serial = self.classes.borrow_mut().register_instance(&table, key);
        self.scripts
            .borrow_mut()
            .insert(key, Instance { class, table, serial, progress: Progress::default(), doomed: false });
        self.mirror_state(key);
        let (entity, path) = (self.serial(Some(entity)), self.classes.borrow()[class].path.clone());
        let mut recorder = self.recorder();
        let source = recorder.label(&path);
        recorder.push(Event::Script { entity, source });
    }

    /// The component's values that the class accepts. The others are reported, and the defaults serve instead.
    fn checked_properties(&self, class: ClassId, key: ComponentKey, script: &Script) -> Fields {
        let classes = self.classes.borrow();
        let class = &classes[class];
        if !class.declares_properties() {
            return script.properties.clone();
        }
        let mut accepted = Fields::new();
        for (name, value) in &script.properties {
            match check_property(&class.path, &class.properties, name, value) {
                Ok(value) => accepted.push((name.clone(), value)),
                Err(error) => self.report(property_problem(&self.world(), key, name, &error)),
            }
        }
        accepted
    }

    fn new_instance(
        &self,
        class: ClassId,
        key: ComponentKey,
        entity: EntityKey,
        fields: &[Field],
        values: &Fields,
    ) -> mlua::Result<Table> {
        let value = |field: &Field| self.to_lua(&field.kind, lookup(values, &field.name).unwrap_or(&field.default));
        let arguments =
            std::iter::once(Ok(crate::engine::luau::Handle::Entity(entity).value())).chain(fields.iter().map(value));
        let constructor = self.classes.borrow()[class].constructor(&self.vm)?;
        let table = constructor.call(arguments.collect::<mlua::Result<mlua::MultiValue>>()?)?;
        self.create_native(class, key, values);
        Ok(table)
    }

    /// The values that an instance's declared properties have now.
    pub(crate) fn current_properties(&self, script: ComponentKey) -> Option<Fields> {
        let (table, class) =
            self.scripts.borrow().get(script).map(|instance| (instance.table.clone(), instance.class))?;
        let fields =
            Some(&self.classes.borrow()[class]).filter(|class| class.declares_properties())?.properties.clone();
        let current =
            |field: &Field| -> Option<Value> { self.to_field(field, &table.raw_get(&*field.name).ok()?).ok() };
        Some(fields.iter().filter_map(|field| Some((field.name.clone(), current(field)?))).collect())
    }

    /// Makes `self.enabled` and `self.isDestroyed` say what the world says.
    pub(super) fn mirror_state(&self, script: ComponentKey) {
        let (scripts, world) = (self.scripts.borrow(), self.world());
        let Some(instance) = scripts.get(script) else { return };
        let destroyed = world[script].destroyed || world.is_destroyed(world[script].entity);
        let metatable = self.classes.borrow()[instance.class].metatable(world[script].data.is_enabled(), destroyed);
        // A script may have frozen its `self`.
        instance.table.set_readonly(false);
        _ = instance.table.set_metatable(metatable);
    }

    fn instances_of(&self, class: ClassId) -> Vec<ComponentKey> {
        let mut instances: Vec<_> = self
            .scripts
            .borrow()
            .iter()
            .filter(|(_, it)| it.class == class)
            .map(|(key, it)| (it.serial, key))
            .collect();
        instances.sort_unstable();
        instances.into_iter().map(|(_, key)| key).collect()
    }

    /// Stops calling a class that has overrun its time.
    pub(super) fn halt(&self, class: ClassId) {
        self.classes.borrow_mut()[class].halted = true;
        for script in self.instances_of(class) {
            self.leave_passes(script);
            self.end_tasks_of(script);
        }
    }

    /// Takes up a file that has changed. Instances keep their fields, and gain the properties that are new.
    pub(super) fn reload(&self, path: &str, text: &str) {
        self.project.files.remember(path, text);
        self.library.borrow_mut().invalidate(path);
        let Some(class) = self.classes.borrow().find(path) else { return };
        let never_ran = self.classes.borrow()[class].failure.is_some();
        self.forget_problems_in(path);
        if !self.reload_class(class, text) {
            return;
        }
        self.note(None, NoteKind::Reload(path.to_owned()));
        let label = self.recorder().label(path);
        let cause = self.log_action(Verb::Reload, label);
        for derived in self.rebind_classes(class) {
            self.instances_of(derived).into_iter().for_each(|script| self.passes.borrow_mut().touch(script));
        }
        let instances = self.instances_of(class);
        instances.iter().for_each(|&script| self.refresh_instance(script, class));
        if never_ran {
            // These missed every callback so far, so they begin their lives now.
            let living = |script: &ComponentKey| !self.scripts.borrow()[*script].doomed;
            let instances: Vec<ComponentKey> = instances.into_iter().filter(living).collect();
            instances.iter().for_each(|&script| {
                self.advance(script, |it| {
                    *it = Progress { times_disabled: it.times_disabled + 1, ..Progress::default() }
                })
            });
            let entities: Vec<EntityKey> = instances.iter().map(|&script| self.world()[script].entity).collect();
            self.because(cause, || self.bring_to_life(&entities, &entities));
        }
        // A script that failed because of this one may load now.
        let failed = self.classes.borrow().failed_because_of(path);
        for (path, text) in failed {
            self.reload(&path, &text);
        }
    }

    fn refresh_instance(&self, script: ComponentKey, class: ClassId) {
        self.mirror_state(script);
        let table = self.scripts.borrow()[script].table.clone();
        let saved = match &self.world()[script].data {
            crate::components::Component::Script(script) => script.properties.clone(),
            _ => Fields::new(),
        };
        let fields = self.classes.borrow()[class].added_properties();
        for field in
            fields.iter().filter(|field| table.raw_get(&*field.name).is_ok_and(|value: mlua::Value| value.is_nil()))
        {
            let value = lookup(&saved, &field.name).and_then(|value| field.coerce(value.clone()).ok());
            _ = self
                .to_lua(&field.kind, value.as_ref().unwrap_or(&field.default))
                .and_then(|value| table.raw_set(&*field.name, value));
        }
    }
}
