//! Runs script files: once for a play, and again when one is saved.

use super::api::declared_properties;
use super::classes::ClassId;
use super::convert::frozen;
use crate::base::Code;
use crate::base::{Callback, CallbackSet, Error, Problem, ProjectPath, Result, meant_callback, refuse};
use crate::components::Script;
use crate::engine::{Engine, Work};
use crate::schema::{Field, Fields};
use crate::world::ComponentKey;
use mlua::{Function, Table, Value};

const MAX_REQUIRE_DEPTH: usize = 48;

/// What the editor shows of a script file.
#[derive(Clone, Debug, Default)]
pub struct ClassInfo {
    pub properties: Vec<Field>,
    pub callbacks: CallbackSet,
    /// Why the script has no code.
    pub failure: Option<Problem>,
    /// Why its file cannot be read. This is the fault of whatever names the file.
    pub unreadable: Option<Error>,
}

/// What the engine takes from a script's table.
#[derive(Default)]
struct Shape {
    functions: Vec<Option<Function>>,
    order: f64,
    properties: Vec<Field>,
    misspelt: Vec<(Callback, String, Problem)>,
}

impl Engine {
    /// Loads a script file without attaching it to anything.
    pub fn describe_script(&self, path: &str) -> ClassInfo {
        let id = self.attach_class(&Script { source: path.into(), ..Script::default() });
        let class = &self.classes.borrow()[id];
        ClassInfo {
            properties: class.properties.to_vec(),
            callbacks: class.defined,
            failure: class.failure.clone(),
            unreadable: class.unreadable.clone(),
        }
    }

    /// Runs a file, whether it is a script or a module, and reports what is wrong with it.
    pub fn check_file(&self, path: &str) {
        let id = self.module(path);
        let failure = self.classes.borrow()[id].failure.clone();
        failure.into_iter().for_each(|problem| self.report(problem));
    }

    /// The class of a Script component. `blame` places a problem at the component.
    pub(crate) fn class_for(&self, script: &Script, blame: impl Fn(&Error) -> Problem) -> ClassId {
        let id = self.attach_class(script);
        let unreadable = self.classes.borrow()[id].unreadable.clone();
        if let Some(error) = unreadable {
            let problem = blame(&error);
            self.report(if error.code() == Code::UnregisteredScript { problem.into_warning() } else { problem });
        }
        id
    }

    /// Loads a Script component's class. On first use, it reads the class's callbacks and reports a failure.
    fn attach_class(&self, script: &Script) -> ClassId {
        let id = if script.native.is_empty() { self.module(&script.source) } else { self.native_class(&script.native) };
        let first_use = !std::mem::replace(&mut self.classes.borrow_mut()[id].is_attached, true);
        if first_use {
            let prepared = self.make_metatables(id).map_err(|error| self.problem_of(Work::Load(id), &error));
            let failure = self.classes.borrow()[id].failure.clone();
            let failure = failure.or_else(|| prepared.and_then(|()| self.bind(id)).err());
            self.classes.borrow_mut()[id].failure = failure.clone();
            let is_readable = self.classes.borrow()[id].unreadable.is_none();
            if is_readable && let Some(problem) = failure {
                self.report(problem);
            }
        }
        id
    }

    /// Runs a file unless it has been run.
    fn module(&self, path: &str) -> ClassId {
        if let Some(id) = self.classes.borrow().find(path) {
            return id;
        }
        let path = ProjectPath::new(path).map_or_else(|_| path.to_owned(), String::from);
        if let Some(id) = self.classes.borrow().find(&path) {
            return id;
        }
        let id = self.classes.borrow_mut().add(&path);
        let text = super::check_source(&path).and_then(|()| self.project.files.read_text(&path));
        let loaded =
            text.as_ref().map_err(|error| Problem::in_file(&path, error)).and_then(|text| self.execute(id, text));
        let class = &mut self.classes.borrow_mut()[id];
        class.unreadable = text.as_ref().err().cloned();
        match loaded {
            Ok(export) => {
                class.versions.extend(export.as_table().cloned());
                (class.export, class.text) = (export, text.unwrap_or_default());
            }
            Err(problem) => (class.failure, class.failed_text) = (Some(problem), text.ok()),
        }
        id
    }

    fn execute(&self, id: ClassId, text: &str) -> Result<Value, Problem> {
        let path = self.classes.borrow()[id].path.clone();
        self.classes.borrow_mut().loading.push(id);
        let result = self.attempt(Work::Load(id), self.acting_seq(), || self.vm.compile(&path, text)?.call(()));
        self.classes.borrow_mut().loading.pop();
        result
    }

    pub(super) fn require(&self, from: &str, request: &str) -> Result<Value> {
        if !request.starts_with("./") && !request.starts_with("../") {
            refuse!(
                "a required path starts with ./ or ../ and is relative to this file, as in require(\"./{request}\")"
            );
        }
        let file = format!("{}.luau", request.strip_suffix(".luau").unwrap_or(request));
        let path = ProjectPath::new(from)
            .and_then(|from| from.folder().join(&file))
            .map_err(|_| Error::new(format!("`{request}` is outside the project; copy the module into the project")))?;
        let mut classes = self.classes.borrow_mut();
        let chain: Vec<&str> = classes.loading.iter().map(|&id| &*classes[id].path).collect();
        if chain.contains(&path.as_str()) {
            let chain = chain.join(" → ");
            refuse!("these files require each other: {chain} → {path}; move what they share into another module");
        }
        if chain.len() > MAX_REQUIRE_DEPTH {
            refuse!("more than {MAX_REQUIRE_DEPTH} files require one another in a row; shorten the chain");
        }
        if let Some(&id) = classes.loading.last() {
            classes[id].requires.push(path.to_string());
        }
        drop(classes);
        let id = self.module(&path);
        let class = &self.classes.borrow()[id];
        match (&class.unreadable, &class.failure) {
            (Some(error), _) => Err(error.clone()),
            (_, Some(problem)) if class.export.is_nil() => refuse!("{}: {}", problem.place(), problem.message),
            _ => Ok(class.export.clone()),
        }
    }

    fn native_class(&self, name: &str) -> ClassId {
        if let Some(id) = self.classes.borrow().find(name) {
            return id;
        }
        let id = self.classes.borrow_mut().add(name);
        let table = self.native_table(&self.vm.shared().engine, name);
        let class = &mut self.classes.borrow_mut()[id];
        class.is_native = true;
        match table {
            Ok(table) => class.versions.push(table),
            Err(error) => (class.failure, class.unreadable) = (Some(Problem::in_file(name, &error)), Some(error)),
        }
        id
    }

    pub(crate) fn create_native(&self, id: ClassId, key: ComponentKey, values: &Fields) {
        let name = Some(&self.classes.borrow()[id]).filter(|it| it.is_native).map(|it| it.path.clone());
        name.into_iter().for_each(|name| self.start_native(&name, key, values));
    }

    /// `enabled` and `isDestroyed` live in an instance's metatable, so that all else about it is a plain table.
    fn make_metatables(&self, id: ClassId) -> mlua::Result<()> {
        let (lua, shared) = (&self.vm.lua, self.vm.shared());
        let link = lua.create_table()?;
        let metatable = |state: usize| {
            let index = lua.create_table_from([("enabled", state & 1 != 0), ("isDestroyed", state & 2 != 0)])?;
            index.raw_set("destroy", &shared.destroy_script)?;
            index.set_metatable(Some(link.clone()))?;
            let metatable = lua.create_table_from([("__index", frozen(index))])?;
            metatable.raw_set("__newindex", &shared.write_instance)?;
            metatable.raw_set("__metatable", "a script's metatable belongs to the engine")?;
            Ok(metatable)
        };
        let metatables = (0..4).map(metatable).collect::<mlua::Result<_>>()?;
        let class = &mut self.classes.borrow_mut()[id];
        (class.metatables, class.link) = (metatables, Some(link));
        Ok(())
    }

    fn bind(&self, id: ClassId) -> Result<(), Problem> {
        let (table, text) = {
            let class = &self.classes.borrow()[id];
            (class.versions.last().cloned(), class.text.clone())
        };
        let shape = self.shape_of(id, table.as_ref(), &text)?;
        shape.misspelt.iter().for_each(|(.., warning)| self.report(warning.clone()));
        let class = &mut self.classes.borrow_mut()[id];
        class.link.iter().for_each(|link| _ = link.raw_set("__index", table.clone()));
        class.defined = CallbackSet::matching(|callback| shape.functions[callback as usize].is_some());
        let is_new = |field: &&Field| class.properties.iter().all(|old| old.name != field.name);
        class.added = shape.properties.iter().filter(is_new).cloned().collect();
        (class.functions, class.order, class.misspelt) = (shape.functions, shape.order, shape.misspelt);
        (class.properties, class.constructor) = (shape.properties.into(), Default::default());
        Ok(())
    }

    fn shape_of(&self, id: ClassId, table: Option<&Table>, text: &str) -> Result<Shape, Problem> {
        let path = self.classes.borrow()[id].path.clone();
        let at = |word: &str, message: String| {
            let line =
                text.lines().position(|line| line.contains(word)).unwrap_or(text.lines().count().saturating_sub(1));
            Problem::error(Code::InvalidScript, &path, message).at_line(Some(line as u32 + 1))
        };
        let Some(table) = table else {
            return Err(at("\n", "a script returns a table of callbacks; end the file with `return MyScript`".into()));
        };
        // A class may inherit through a metatable, so reading it can run script code.
        let read = |name: &str| self.attempt(Work::Load(id), None, || table.get::<Value>(name));
        let mut shape = Shape::default();
        for name in Callback::ALL.iter().map(|callback| callback.name()) {
            shape.functions.push(match read(name)? {
                Value::Nil => None,
                Value::Function(function) => Some(function),
                other => {
                    return Err(at(
                        name,
                        format!("`{name}` is a callback, so it must be a function, not a {}", other.type_name()),
                    ));
                }
            });
        }
        shape.order = match read("order")? {
            Value::Nil => 0.0,
            order => super::convert::number_of(&order).filter(|order| order.is_finite()).ok_or_else(|| {
                at("order", "`order` must be a number; scripts with a lower one run earlier in each pass".into())
            })?,
        };
        shape.properties = declared_properties(self, &read("properties")?, text)
            .map_err(|(name, error)| at(&name, error.to_string()))?;
        for (name, function) in table.pairs::<Value, Value>().flatten() {
            let (Value::String(name), Value::Function(function)) = (name, function) else { continue };
            let name = name.to_string_lossy();
            let Some(meant) = meant_callback(&name).filter(|&it| shape.functions[it as usize].is_none()) else {
                continue;
            };
            let message =
                format!("`{name}` is not a callback, so the engine never calls it; did you mean `{}`?", meant.name());
            let line = function.info().line_defined.map(|line| line as u32);
            shape.misspelt.push((meant, name, Problem::warning(Code::MisspeltCallback, &path, message).at_line(line)));
        }
        shape.misspelt.sort_by_key(|(.., warning)| warning.line);
        Ok(shape)
    }

    /// Returns whether there is new code. If the text is wrong, that is reported and the old code stays.
    pub(crate) fn reload_class(&self, id: ClassId, text: &str) -> bool {
        let (is_attached, halted) = (self.classes.borrow()[id].is_attached, self.classes.borrow()[id].halted);
        let export = self.execute(id, text).and_then(|export| match is_attached {
            true => self.shape_of(id, export.as_table(), text).map(|_| export),
            false => Ok(export),
        });
        let adopted =
            export.and_then(|export| self.adopt(id, export).map_err(|error| self.problem_of(Work::Load(id), &error)));
        let mut classes = self.classes.borrow_mut();
        let class = &mut classes[id];
        class.unreadable = None;
        let Err(problem) = adopted else {
            (class.text, class.failure, class.failed_text, class.halted) = (text.to_owned(), None, None, false);
            return true;
        };
        class.failure = class.failure.as_ref().map(|_| problem.clone());
        (class.failed_text, class.halted) = (Some(text.to_owned()), halted);
        drop(classes);
        self.report(problem);
        false
    }

    /// Other files hold the table that they required, so it must come to show the new one.
    fn adopt(&self, id: ClassId, export: Value) -> mlua::Result<()> {
        let olds = self.classes.borrow()[id].versions.clone();
        let Some(new) = export.as_table().filter(|new| !olds.is_empty() && !olds.contains(new)) else {
            let class = &mut self.classes.borrow_mut()[id];
            (class.versions, class.export) = (Vec::from_iter(export.as_table().cloned()), export);
            return Ok(());
        };
        let entries: Vec<(Value, Value)> = new.pairs().collect::<mlua::Result<_>>()?;
        // New functions refer to the new table, so a copy would split their state in two. Plain data is copied, so
        // that `pairs` and `table.find` work on it.
        let has_code = entries.iter().any(|(_, value)| value.is_function());
        let is_metamethod = |key: &Value| key.as_string().is_some_and(|key| key.as_bytes().starts_with(b"__"));
        for old in &olds {
            old.set_readonly(false);
            old.clear()?;
            old.set_metatable(new.metatable().filter(|_| !has_code))?;
            for (key, value) in entries.iter().filter(|(key, _)| !has_code || is_metamethod(key)) {
                old.raw_set(key, value)?;
            }
            if has_code {
                self.vm.helper("forward")?.call::<()>((old, new))?;
            }
        }
        self.classes.borrow_mut()[id].versions.push(new.clone());
        Ok(())
    }

    /// Reads again the callbacks of a reloaded class and of those that may inherit from it, and returns them all.
    pub(crate) fn rebind_classes(&self, reloaded: ClassId) -> Vec<ClassId> {
        let classes = self.classes.borrow();
        let inherits = |id: ClassId| classes[id].versions.last().is_some_and(Table::has_metatable);
        let is_bound = |id: ClassId| classes[id].is_attached && classes[id].failure.is_none();
        let affected: Vec<ClassId> =
            classes.ids().filter(|&id| is_bound(id) && (id == reloaded || inherits(id))).collect();
        drop(classes);
        affected.iter().for_each(|&id| self.bind(id).unwrap_or_else(|problem| self.report(problem)));
        affected
    }
}
