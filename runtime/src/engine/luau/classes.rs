//! What is known of each script file and Rust script in a run.

use crate::base::{Callback, CallbackSet, Error, Problem};
use crate::engine::native::Running;
use crate::schema::Field;
use crate::world::ComponentKey;
use mlua::{Function, Table};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClassId(usize);

/// A file that has been run. One that is only required never has callbacks or properties.
#[derive(Default)]
pub(crate) struct Class {
    pub path: Arc<str>,
    pub properties: Rc<[Field]>,
    pub order: f64,
    /// It overran its time, and gets no more callbacks.
    pub halted: bool,
    /// Why it has no code.
    pub failure: Option<Problem>,
    /// Callbacks that it seems to have misspelt, with the names that it used.
    pub misspelt: Vec<(Callback, String, Problem)>,
    /// Whatever names a file that cannot be read is blamed for it.
    pub(super) unreadable: Option<Error>,
    pub(super) is_native: bool,
    pub(super) is_attached: bool,
    pub(super) text: String,
    /// The text that last failed, to try again when something that it requires has changed.
    pub(super) failed_text: Option<String>,
    pub(super) requires: Vec<String>,
    /// What `require` gives.
    pub(super) export: mlua::Value,
    /// The table that each version of the file returned. All but the last stand for the last.
    pub(super) versions: Vec<Table>,
    pub(super) functions: Vec<Option<Function>>,
    pub(super) defined: CallbackSet,
    pub(super) added: Vec<Field>,
    /// Made for the first instance, and again after a reload.
    pub(super) constructor: std::cell::OnceCell<Function>,
    /// For instances, by whether they are enabled and destroyed.
    pub(super) metatables: Vec<Table>,
    /// The metatable through which instances find the class.
    pub(super) link: Option<Table>,
}

impl Class {
    pub fn function(&self, callback: Callback) -> Option<&Function> {
        self.functions.get(callback as usize).filter(|_| !self.halted)?.as_ref()
    }

    pub fn defined(&self) -> CallbackSet {
        self.defined
    }

    pub fn declares_properties(&self) -> bool {
        !self.is_native && self.failure.is_none()
    }

    /// Takes an entity and a value for each property, and gives a `self`.
    pub fn constructor(&self, vm: &super::Vm) -> mlua::Result<Function> {
        if let Some(made) = self.constructor.get() {
            return Ok(made.clone());
        }
        let made =
            vm.helper("constructor")?.call(vm.lua.create_sequence_from(self.properties.iter().map(|it| &*it.name))?)?;
        Ok(self.constructor.get_or_init(|| made).clone())
    }

    pub fn metatable(&self, enabled: bool, destroyed: bool) -> Option<Table> {
        self.metatables.get(usize::from(enabled) + 2 * usize::from(destroyed)).cloned()
    }

    /// The properties that the latest reload brought.
    pub fn added_properties(&self) -> Vec<Field> {
        self.added.clone()
    }
}

#[derive(Default)]
pub(crate) struct Classes {
    all: Vec<Class>,
    by_path: FxHashMap<Arc<str>, ClassId>,
    /// The files whose top level is running, outermost first.
    pub(super) loading: Vec<ClassId>,
    /// By the address of their `self`.
    instances: FxHashMap<usize, ComponentKey>,
    pub natives: FxHashMap<ComponentKey, Running>,
    next_serial: u32,
}

impl std::ops::Index<ClassId> for Classes {
    type Output = Class;
    fn index(&self, id: ClassId) -> &Class {
        &self.all[id.0]
    }
}

impl std::ops::IndexMut<ClassId> for Classes {
    fn index_mut(&mut self, id: ClassId) -> &mut Class {
        &mut self.all[id.0]
    }
}

impl Classes {
    pub fn find(&self, path: &str) -> Option<ClassId> {
        self.by_path.get(path).copied()
    }

    pub(super) fn add(&mut self, path: &str) -> ClassId {
        let (id, path) = (ClassId(self.all.len()), Arc::<str>::from(path));
        self.by_path.insert(path.clone(), id);
        self.all.push(Class { path, ..Class::default() });
        id
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.all.len()).map(ClassId)
    }

    pub(super) fn of_table(&self, table: &Table) -> Option<ClassId> {
        self.ids().find(|&id| self[id].versions.contains(table))
    }

    /// Returns the instance's serial number.
    pub fn register_instance(&mut self, table: &Table, key: ComponentKey) -> u32 {
        self.instances.insert(table.to_pointer().addr(), key);
        self.next_serial += 1;
        self.next_serial - 1
    }

    pub fn forget_instance(&mut self, table: &Table, key: ComponentKey) {
        self.instances.remove(&table.to_pointer().addr());
        self.natives.remove(&key);
    }

    pub fn instance(&self, table: &Table) -> Option<ComponentKey> {
        self.instances.get(&table.to_pointer().addr()).copied()
    }

    pub fn any_defines(&self, test: impl Fn(Callback) -> bool) -> bool {
        self.all.iter().any(|class| class.defined.iter().any(&test))
    }

    /// The path and text of each file that failed after requiring this one.
    pub fn failed_because_of(&self, path: &str) -> Vec<(String, String)> {
        let dependents = self.all.iter().filter(|class| class.requires.iter().any(|required| required == path));
        dependents.filter_map(|class| Some((class.path.to_string(), class.failed_text.clone()?))).collect()
    }
}
