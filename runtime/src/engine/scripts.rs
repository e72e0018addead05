//! The script instances of a run, with their classes and the Luau state that they live in. Nothing here runs a script.

use super::lifecycle::{Backlog, Stage};
use super::luau::convert::to_field;
use super::luau::{Class, ClassId, Classes, Vm};
use super::native::{NativeInstance, Natives};
use crate::base::Callback;
use crate::schema::{Field, Fields};
use crate::world::{ComponentKey, EntityKey, World};
use mlua::{Function, RegistryKey, Table};
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use smallvec::SmallVec;
use std::cell::{Cell, Ref, RefCell};
use std::cmp::Ordering;

/// How far a script has come in its life.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub initialised: bool,
    /// Its `onAwake` is running.
    pub waking: bool,
    pub awake: bool,
    /// It has had `onEnable`, and no `onDisable` since.
    pub live: bool,
    /// It has had `onEnterTree`, and no `onExitTree` since.
    pub entered: bool,
    pub ready: bool,
    pub started: bool,
    /// It has been destroyed, and is waiting for its `onDestroy`.
    pub destroy_queued: bool,
    pub times_disabled: u32,
}

struct Instance {
    class: ClassId,
    /// The script's `self`.
    table: Table,
    /// The script's number in the log.
    serial: u32,
    progress: Progress,
    native: Option<NativeInstance>,
}

/// All that is needed to make one callback.
pub(super) struct BoundCallback {
    pub function: Function,
    /// The script's `self`.
    pub table: Table,
    pub serial: u32,
}

pub(super) struct Scripts {
    pub classes: RefCell<Classes>,
    pub natives: Natives,
    instances: RefCell<SecondaryMap<ComponentKey, Instance>>,
    /// Each instance's component, by the address of its `self`.
    by_table: RefCell<FxHashMap<usize, ComponentKey>>,
    next_serial: Cell<u32>,
    backlog: RefCell<Backlog>,
    /// The signals of UI controls, by name. Each is made when a script first asks for it.
    control_signals: RefCell<SecondaryMap<ComponentKey, Vec<(String, RegistryKey)>>>,
    is_stopped: Cell<bool>,
    pub vm: Vm,
}

impl Scripts {
    pub fn new(vm: Vm, natives: Natives) -> Self {
        Self {
            classes: RefCell::default(),
            natives,
            instances: RefCell::default(),
            by_table: RefCell::default(),
            next_serial: Cell::default(),
            backlog: RefCell::default(),
            control_signals: RefCell::default(),
            is_stopped: Cell::default(),
            vm,
        }
    }

    pub fn insert(&self, script: ComponentKey, class: ClassId, table: Table, native: Option<NativeInstance>) {
        let serial = self.take_serial();
        self.by_table.borrow_mut().insert(table.to_pointer().addr(), script);
        self.instances
            .borrow_mut()
            .insert(script, Instance { class, table, serial, progress: Progress::default(), native });
    }

    /// The next number in the log.
    pub fn take_serial(&self) -> u32 {
        self.next_serial.replace(self.next_serial.get() + 1)
    }

    pub fn set_class(&self, script: ComponentKey, class: ClassId) {
        if let Some(instance) = self.instances.borrow_mut().get_mut(script) {
            instance.class = class;
        }
    }

    pub fn count(&self) -> usize {
        self.instances.borrow().len()
    }

    /// Call this before a component is freed, whether or not it is a script.
    pub fn remove(&self, world: &World, script: ComponentKey) {
        if let Some(component) = world.component(script) {
            self.backlog.borrow_mut().reset(component.entity);
        }
        if let Some(instance) = self.instances.borrow_mut().remove(script) {
            self.by_table.borrow_mut().remove(&instance.table.to_pointer().addr());
        }
    }

    /// Whether a component is a Script or an Actions that has an instance.
    pub fn contains(&self, component: ComponentKey) -> bool {
        self.instances.borrow().contains_key(component)
    }

    pub fn serial(&self, script: ComponentKey) -> Option<u32> {
        Some(self.instances.borrow().get(script)?.serial)
    }

    /// The script's `self`. An Actions has none.
    pub fn table(&self, script: ComponentKey) -> Option<Table> {
        let instances = self.instances.borrow();
        let instance = instances.get(script)?;
        (!self.class(instance.class).is_rules).then(|| instance.table.clone())
    }

    /// The script whose `self` this is.
    pub fn of_table(&self, table: &Table) -> Option<ComponentKey> {
        self.by_table.borrow().get(&table.to_pointer().addr()).copied()
    }

    pub fn native(&self, script: ComponentKey) -> Option<NativeInstance> {
        self.instances.borrow().get(script)?.native.clone()
    }

    pub fn class(&self, id: ClassId) -> Ref<'_, Class> {
        Ref::map(self.classes.borrow(), |classes| &classes[id])
    }

    pub fn class_id(&self, script: ComponentKey) -> Option<ClassId> {
        Some(self.instances.borrow().get(script)?.class)
    }

    pub fn class_of(&self, script: ComponentKey) -> Option<Ref<'_, Class>> {
        Some(self.class(self.class_id(script)?))
    }

    /// A class's instances, in the order in which they were made.
    pub fn instances_of(&self, class: ClassId) -> Vec<ComponentKey> {
        let instances = self.instances.borrow();
        let mut scripts: Vec<ComponentKey> = instances.keys().filter(|&key| instances[key].class == class).collect();
        scripts.sort_unstable_by_key(|&key| instances[key].serial);
        scripts
    }

    /// An entity's scripts in order, including the destroyed ones.
    pub fn on_entity(&self, world: &World, entity: EntityKey) -> SmallVec<[ComponentKey; 4]> {
        let instances = self.instances.borrow();
        let components = world.get(entity).map_or(&[][..], |entity| entity.components());
        components.iter().copied().filter(|&key| instances.contains_key(key)).collect()
    }

    /// Like [`Self::on_entity`], but it may leave out the first scripts if a stage has nothing to do for them.
    pub fn due_on_entity(&self, world: &World, entity: EntityKey, stage: Stage) -> SmallVec<[ComponentKey; 4]> {
        let instances = self.instances.borrow();
        let components = world.get(entity).map_or(&[][..], |entity| entity.components());
        let is_due = |key| instances.get(key).is_some_and(|it| stage.concerns(&world[key], it.progress));
        let remaining = self.backlog.borrow_mut().remaining(entity, components, stage, is_due);
        remaining.iter().copied().filter(|&key| instances.contains_key(key)).collect()
    }

    /// A component that is not a script has made no progress.
    pub fn progress(&self, script: ComponentKey) -> Progress {
        self.instances.borrow().get(script).map(|instance| instance.progress).unwrap_or_default()
    }

    pub fn update_progress(&self, script: ComponentKey, change: impl FnOnce(&mut Progress)) {
        if let Some(instance) = self.instances.borrow_mut().get_mut(script) {
            change(&mut instance.progress);
            self.backlog.borrow_mut().note_change(script);
        }
    }

    /// Fixes who is called in a round of callbacks. A script that is disabled before its turn comes is skipped, even if
    /// it has been enabled again.
    pub fn turns(&self, scripts: Vec<ComponentKey>) -> impl DoubleEndedIterator<Item = ComponentKey> {
        let listed: Vec<_> = scripts.into_iter().map(|script| (script, self.progress(script).times_disabled)).collect();
        listed
            .into_iter()
            .filter(|&(script, times)| self.progress(script).times_disabled == times)
            .map(|(script, _)| script)
    }

    /// `None` if the script does not define the callback, or may not run.
    pub fn callback(&self, script: ComponentKey, callback: Callback) -> Option<BoundCallback> {
        if self.is_stopped() {
            return None;
        }
        let instances = self.instances.borrow();
        let instance = instances.get(script)?;
        let function = self.classes.borrow()[instance.class].function(callback)?.clone();
        Some(BoundCallback { function, table: instance.table.clone(), serial: instance.serial })
    }

    /// Whether a script defines any callback that passes a test.
    pub fn defines(&self, script: ComponentKey, test: impl Fn(Callback) -> bool) -> bool {
        self.class_of(script).is_some_and(|class| class.defined().iter().any(test))
    }

    /// Whether a signal or a group call may run the script's code.
    pub fn may_run(&self, world: &World, script: ComponentKey) -> bool {
        self.class_of(script).is_some_and(|class| !class.halted)
            && !world.is_component_destroyed(script)
            && !self.is_stopped()
    }

    /// The order of two scripts in a pass: by their classes' `order`, then by tree order, then by age.
    pub fn pass_order(&self, world: &World, a: ComponentKey, b: ComponentKey) -> Ordering {
        let instances = self.instances.borrow();
        let classes = self.classes.borrow();
        let first = &instances[a];
        let second = &instances[b];
        let by_class = classes[first.class].order.total_cmp(&classes[second.class].order);
        by_class.then_with(|| world.tree_order(world[a].entity, world[b].entity)).then(first.serial.cmp(&second.serial))
    }

    /// The current values of an instance's declared properties.
    pub fn current_properties(&self, script: ComponentKey) -> Option<Fields> {
        let table = self.table(script)?;
        let class = self.class_of(script).filter(|class| class.declares_properties())?;
        let current =
            |field: &Field| Some((field.name.clone(), to_field(field, &table.raw_get(&*field.name).ok()?).ok()?));
        Some(class.properties.iter().filter_map(current).collect())
    }

    /// Makes a script's `self.enabled` and `self.isDestroyed` agree with the world. Call it whenever either changes.
    pub fn sync_flags(&self, world: &World, script: ComponentKey) {
        self.backlog.borrow_mut().note_change(script);
        let instances = self.instances.borrow();
        let Some(instance) = instances.get(script) else { return };
        let metatable =
            self.class(instance.class).metatable(world[script].data.is_enabled(), world.is_component_destroyed(script));
        // A script may have frozen its `self`, which is the only way for this to fail.
        instance.table.set_readonly(false);
        _ = instance.table.set_metatable(metatable);
    }

    pub fn control_signal(&self, control: ComponentKey, name: &str) -> Option<Table> {
        let signals = self.control_signals.borrow();
        let (_, signal) = signals.get(control)?.iter().find(|(known, _)| known == name)?;
        self.vm.lua.registry_value(signal).ok()
    }

    pub fn add_control_signal(&self, control: ComponentKey, name: &str, signal: RegistryKey) {
        if let Some(entry) = self.control_signals.borrow_mut().entry(control) {
            entry.or_default().push((name.to_owned(), signal));
        }
    }

    /// Once this is true, no script runs again.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.get()
    }

    pub fn stop(&self) {
        self.is_stopped.set(true);
    }
}
