//! What is known of each script file and Rust script in a run.

use super::convert::to_lua;
use super::{Handle, Vm};
use crate::base::{Callback, CallbackSet, Error, Problem};
use crate::components::Actions;
use crate::schema::{Field, Fields, lookup};
use crate::world::EntityKey;
use mlua::{Function, MultiValue, Table};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClassId(usize);

/// A function whose name is nearly that of a callback which the class does not define.
pub(crate) struct Misspelling {
    pub meant: Callback,
    pub written: String,
    pub warning: Problem,
}

/// What the engine reads from the table that a script returns.
#[derive(Default)]
pub(super) struct Definition {
    /// In the order of [`Callback::ALL`].
    pub functions: Vec<Option<Function>>,
    pub order: f64,
    pub properties: Vec<Field>,
    pub bases: Vec<ClassId>,
    pub misspellings: Vec<Misspelling>,
}

/// A signal, with what tells it from the others of its file when that is reloaded.
#[derive(Clone)]
pub(super) struct MadeSignal {
    pub signal: Table,
    pub name: Option<String>,
    pub line: Option<u32>,
}

/// A file that has been run, or a Rust script. A file that is only required has no callbacks or properties.
#[derive(Default)]
pub(crate) struct Class {
    pub path: Arc<str>,
    pub properties: Rc<[Field]>,
    pub order: f64,
    /// Whether the class has overrun its time, and gets no more callbacks until it is reloaded.
    pub halted: bool,
    /// Why the class has no code.
    pub failure: Option<Problem>,
    pub misspellings: Vec<Misspelling>,
    /// Why the file cannot be read. Whatever names the file is blamed for this.
    pub(super) unreadable: Option<Error>,
    pub(super) is_native: bool,
    /// Whether it stands for Actions components, whose rules run in place of its callbacks.
    pub is_rules: bool,
    /// Whether a Script component has named the class.
    pub(super) is_attached: bool,
    /// The text that the current code was compiled from.
    pub(super) text: String,
    /// The text that last failed, to try again when something that it requires has changed.
    pub(super) failed_text: Option<String>,
    pub(super) requires: Vec<String>,
    /// What `require` gives. A table stays the same one when the file is reloaded.
    pub(super) export: mlua::Value,
    /// The signals that the file's top level made.
    pub(super) signals: Vec<MadeSignal>,
    /// The classes that this one inherits from.
    bases: Vec<ClassId>,
    /// The metatables of instances, one for each combination of enabled and destroyed.
    pub(super) metatables: Vec<Table>,
    /// The metatable through which instances find the class's latest table.
    pub(super) link: Option<Table>,
    functions: Vec<Option<Function>>,
    defined: CallbackSet,
    added_properties: Vec<Field>,
    /// Made for the first instance, and again after a reload.
    constructor: OnceCell<Function>,
}

impl Class {
    /// Adopts the callbacks and the properties of the class's latest table.
    pub(super) fn define(&mut self, definition: Definition) {
        let is_new = |field: &&Field| self.properties.iter().all(|old| old.name != field.name);
        self.added_properties = definition.properties.iter().filter(is_new).cloned().collect();
        self.defined = CallbackSet::matching(|callback| definition.functions[callback as usize].is_some());
        self.functions = definition.functions;
        self.order = definition.order;
        self.bases = definition.bases;
        self.misspellings = definition.misspellings;
        self.properties = definition.properties.into();
        self.constructor = OnceCell::new();
    }

    pub fn function(&self, callback: Callback) -> Option<&Function> {
        if self.halted { None } else { self.functions.get(callback as usize)?.as_ref() }
    }

    pub fn defined(&self) -> CallbackSet {
        self.defined
    }

    /// Whether `properties` lists all that the class takes. That is not known of a Rust script or of a broken file.
    pub fn declares_properties(&self) -> bool {
        !self.is_native && self.failure.is_none()
    }

    /// The properties that the latest reload brought.
    pub fn added_properties(&self) -> &[Field] {
        &self.added_properties
    }

    /// Makes a script's `self`. Each property has its value from `overrides`, or from `values`, or else its default.
    pub fn new_instance(
        &self,
        vm: &Vm,
        entity: EntityKey,
        values: &Fields,
        overrides: &[(String, mlua::Value)],
    ) -> mlua::Result<Table> {
        let mut arguments = MultiValue::with_capacity(self.properties.len() + 1);
        arguments.push_back(Handle::Entity(entity).value());
        for field in self.properties.iter() {
            arguments.push_back(to_lua(vm, &field.kind, lookup(values, &field.name).unwrap_or(&field.default))?);
        }
        let table: Table = self.constructor(vm)?.call(arguments)?;
        for (name, value) in overrides {
            table.raw_set(name.as_str(), value)?;
        }
        Ok(table)
    }

    /// A function that takes an entity and a value for each property, and returns a `self`.
    fn constructor(&self, vm: &Vm) -> mlua::Result<&Function> {
        if let Some(made) = self.constructor.get() {
            return Ok(made);
        }
        let names = vm.lua.create_sequence_from(self.properties.iter().map(|field| &*field.name))?;
        let made = vm.helper("constructor")?.call(names)?;
        Ok(self.constructor.get_or_init(|| made))
    }

    pub fn metatable(&self, enabled: bool, destroyed: bool) -> Option<Table> {
        self.metatables.get(usize::from(enabled) + 2 * usize::from(destroyed)).cloned()
    }
}

#[derive(Default)]
pub(crate) struct Classes {
    all: Vec<Class>,
    by_path: FxHashMap<Arc<str>, ClassId>,
    of_rules: Vec<ClassId>,
    /// The files whose top level is running, outermost first.
    pub(super) loading: Vec<ClassId>,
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
        let id = ClassId(self.all.len());
        let path = Arc::<str>::from(path);
        self.by_path.insert(path.clone(), id);
        self.all.push(Class { path, ..Class::default() });
        id
    }

    /// The class of the Actions components whose rules are set off by these callbacks.
    pub fn of_rules(&mut self, callbacks: CallbackSet) -> ClassId {
        if let Some(&id) = self.of_rules.iter().find(|&&id| self[id].defined == callbacks) {
            return id;
        }
        let id = ClassId(self.all.len());
        self.all.push(Class { path: Actions::SOURCE.into(), defined: callbacks, is_rules: true, ..Class::default() });
        self.of_rules.push(id);
        id
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.all.len()).map(ClassId)
    }

    /// The class whose file returned this table.
    pub(super) fn of_table(&self, table: &Table) -> Option<ClassId> {
        self.ids().find(|&id| self[id].export.as_table() == Some(table))
    }

    /// Whether a class is the one at this path, or inherits from it.
    pub fn is_a(&self, id: ClassId, path: &str) -> bool {
        std::iter::once(&id).chain(&self[id].bases).any(|&class| *self[class].path == *path)
    }

    /// A class, and all those whose files require its file, directly or through others.
    pub fn with_dependents(&self, id: ClassId) -> Vec<ClassId> {
        let mut found = vec![id];
        let mut next = 0;
        while let Some(&required) = found.get(next) {
            next += 1;
            for other in self.ids() {
                if self[other].requires.iter().any(|path| **path == *self[required].path) && !found.contains(&other) {
                    found.push(other);
                }
            }
        }
        found
    }

    pub(super) fn is_loading(&self) -> bool {
        !self.loading.is_empty()
    }

    /// Notes a new signal if a file's top level is running. `site` is the file and the line that made it.
    pub(super) fn note_signal(&mut self, signal: &Table, name: Option<String>, site: Option<(String, u32)>) {
        let Some(&id) = self.loading.last() else { return };
        let line = site.filter(|(file, _)| **file == *self[id].path).map(|(_, line)| line);
        self[id].signals.push(MadeSignal { signal: signal.clone(), name, line });
    }

    /// Whether any class defines a callback that passes a test.
    pub fn any_defines(&self, test: impl Fn(Callback) -> bool) -> bool {
        self.all.iter().any(|class| class.defined.iter().any(&test))
    }

    /// The path and the text of each file that failed after requiring this one.
    pub fn failed_because_of(&self, path: &str) -> Vec<(String, String)> {
        let dependents = self.all.iter().filter(|class| class.requires.iter().any(|required| required == path));
        dependents.filter_map(|class| Some((class.path.to_string(), class.failed_text.clone()?))).collect()
    }
}
