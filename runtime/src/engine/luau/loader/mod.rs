//! Runs script files and reads their classes: once in a run, and again whenever one is saved.

mod definition;
mod reload;
mod test_files;
mod upvalues;

use super::classes::{ClassId, Classes};
use super::convert::frozen;
use super::{Vm, check_source};
use crate::base::{CallbackSet, Code, Error, Problem, ProjectPath, Result, refuse};
use crate::components::Script;
use crate::engine::Engine;
use crate::engine::lifecycle::Work;
use crate::engine::native::Natives;
use crate::files::Files;
use crate::schema::Field;
use mlua::Value;
use std::cell::RefCell;
use std::rc::Rc;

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

/// The file that `require(request)` means in the file `from`.
pub fn required_path(from: &str, request: &str) -> Result<ProjectPath> {
    if !request.starts_with("./") && !request.starts_with("../") {
        refuse!(InvalidPath:
            "a required path starts with ./ or ../ and is relative to this file, as in require(\"./{request}\")"
        );
    }
    let file = format!("{}.luau", request.strip_suffix(".luau").unwrap_or(request));
    let Ok(path) = ProjectPath::new(from).and_then(|from| from.folder().join(&file)) else {
        refuse!(InvalidPath: "`{request}` is outside the project; copy the module into the project");
    };
    Ok(path)
}

/// All that loading needs of the lifecycle.
trait Host {
    /// Runs code as the top level of a class's file: within the time budget, and unable to change the scene.
    fn run_top_level(&self, class: ClassId, code: &dyn Fn() -> mlua::Result<Value>) -> Result<Value, Problem>;

    fn report(&self, problem: Problem);
}

impl Host for Engine {
    fn run_top_level(&self, class: ClassId, code: &dyn Fn() -> mlua::Result<Value>) -> Result<Value, Problem> {
        self.try_run(Work::Load(class), self.responsible_call(), code)
    }

    fn report(&self, problem: Problem) {
        Engine::report(self, problem);
    }
}

pub(crate) struct ClassLoader<'a> {
    classes: &'a RefCell<Classes>,
    vm: &'a Vm,
    natives: &'a Natives,
    files: &'a Files,
    host: &'a dyn Host,
}

impl<'a> ClassLoader<'a> {
    pub fn of(engine: &'a Engine) -> Self {
        let scripts = &engine.scripts;
        Self {
            classes: &scripts.classes,
            vm: &scripts.vm,
            natives: &scripts.natives,
            files: &engine.project.files,
            host: engine,
        }
    }

    /// Loads a script's file as a Script component would, and describes it.
    pub fn describe(&self, path: &str) -> ClassInfo {
        let id = self.attach(&Script { source: path.into(), ..Script::default() });
        let class = &self.classes.borrow()[id];
        ClassInfo {
            properties: class.properties.to_vec(),
            callbacks: class.defined(),
            failure: class.failure.clone(),
            unreadable: class.unreadable.clone(),
        }
    }

    /// Runs a file, whether it is a script or a module, and reports why it failed, if it did.
    pub fn check(&self, path: &str) {
        let id = self.load_file(path);
        let failure = self.classes.borrow()[id].failure.clone();
        if let Some(problem) = failure {
            self.host.report(problem);
        }
    }

    /// The class of a Script component. If its file cannot be read, `blame` places that problem at the component.
    pub fn class_of(&self, script: &Script, blame: impl Fn(&Error) -> Problem) -> ClassId {
        let id = self.attach(script);
        let unreadable = self.classes.borrow()[id].unreadable.clone();
        if let Some(error) = unreadable {
            let problem = blame(&error);
            self.host.report(if error.code() == Code::UnregisteredScript { problem.into_warning() } else { problem });
        }
        id
    }

    /// The properties that a class takes, if that is known.
    pub fn declared_properties(&self, id: ClassId) -> Option<Rc<[Field]>> {
        let class = &self.classes.borrow()[id];
        if class.declares_properties() { Some(class.properties.clone()) } else { None }
    }

    /// Loads a Script component's class. On first use, it reads the class's callbacks and reports any failure.
    fn attach(&self, script: &Script) -> ClassId {
        let id =
            if script.native.is_empty() { self.load_file(&script.source) } else { self.load_native(&script.native) };
        if std::mem::replace(&mut self.classes.borrow_mut()[id].is_attached, true) {
            return id;
        }
        let prepared = self.host.run_top_level(id, &|| self.make_metatables(id).map(|()| Value::Nil));
        let load_failure = self.classes.borrow()[id].failure.clone();
        if let Some(problem) = load_failure.or(prepared.err()).or_else(|| self.bind(id).err()) {
            self.classes.borrow_mut()[id].failure = Some(problem.clone());
            if self.classes.borrow()[id].unreadable.is_none() {
                self.host.report(problem);
            }
        }
        id
    }

    /// Runs a file, unless it has been run.
    fn load_file(&self, path: &str) -> ClassId {
        if let Some(id) = self.classes.borrow().find(path) {
            return id;
        }
        let path = ProjectPath::new(path).map_or_else(|_| path.to_owned(), String::from);
        if let Some(id) = self.classes.borrow().find(&path) {
            return id;
        }
        let id = self.classes.borrow_mut().add(&path);
        let text = match check_source(&path).and_then(|()| self.files.read_text(&path)) {
            Ok(text) => text,
            Err(error) => {
                self.mark_unreadable(id, error);
                return id;
            }
        };
        let executed = self.execute(id, &text);
        let class = &mut self.classes.borrow_mut()[id];
        match executed {
            Ok(export) => {
                class.export = export;
                class.text = text;
            }
            Err(problem) => {
                class.failure = Some(problem);
                class.failed_text = Some(text);
            }
        }
        id
    }

    fn load_native(&self, name: &str) -> ClassId {
        if let Some(id) = self.classes.borrow().find(name) {
            return id;
        }
        let id = self.classes.borrow_mut().add(name);
        self.classes.borrow_mut()[id].is_native = true;
        match self.natives.class_table(self.vm, name) {
            Ok(table) => self.classes.borrow_mut()[id].export = Value::Table(table),
            Err(error) => self.mark_unreadable(id, error),
        }
        id
    }

    fn mark_unreadable(&self, id: ClassId, error: Error) {
        let class = &mut self.classes.borrow_mut()[id];
        class.failure = Some(Problem::in_file(&class.path, &error));
        class.unreadable = Some(error);
    }

    /// Runs the top level of a file, and returns what that returns.
    fn execute(&self, id: ClassId, text: &str) -> Result<Value, Problem> {
        let path = self.classes.borrow()[id].path.clone();
        self.classes.borrow_mut().loading.push(id);
        let result = self.host.run_top_level(id, &|| self.vm.call(&self.vm.compile(&path, text)?, ()));
        self.classes.borrow_mut().loading.pop();
        result
    }

    /// Does `require(request)` for the file at `from`.
    pub fn require(&self, from: &str, request: &str) -> Result<Value> {
        let path = required_path(from, request)?;
        let mut classes = self.classes.borrow_mut();
        let chain: Vec<&str> = classes.loading.iter().map(|&id| &*classes[id].path).collect();
        if chain.contains(&path.as_str()) {
            let chain = chain.join(" → ");
            refuse!("these files require each other: {chain} → {path}; move what they share into another module");
        }
        if chain.len() > MAX_REQUIRE_DEPTH {
            refuse!(LimitExceeded:
                "more than {MAX_REQUIRE_DEPTH} files require one another in a row; shorten the chain"
            );
        }
        if let Some(id) = classes.find(from)
            && !classes[id].requires.iter().any(|known| known == path.as_str())
        {
            classes[id].requires.push(path.to_string());
        }
        drop(classes);

        let id = self.load_file(&path);
        let class = &self.classes.borrow()[id];
        match (&class.unreadable, &class.failure) {
            (Some(error), _) => Err(error.clone()),
            (_, Some(problem)) if class.export.is_nil() => refuse!("{}: {}", problem.place(), problem.message),
            _ => Ok(class.export.clone()),
        }
    }

    /// `enabled` and `isDestroyed` live in an instance's metatable, so that the instance itself is a plain table.
    fn make_metatables(&self, id: ClassId) -> mlua::Result<()> {
        let lua = &self.vm.lua;
        let api = self.vm.api();
        let link = lua.create_table()?;
        let mut metatables = Vec::new();
        for destroyed in [false, true] {
            for enabled in [false, true] {
                let index = lua.create_table_from([("enabled", enabled), ("isDestroyed", destroyed)])?;
                index.raw_set("destroy", &api.destroy_script)?;
                index.set_metatable(Some(link.clone()))?;
                let metatable = lua.create_table_from([("__index", frozen(index))])?;
                metatable.raw_set("__newindex", &api.write_instance)?;
                metatable.raw_set("__metatable", "a script's metatable belongs to the engine")?;
                metatables.push(metatable);
            }
        }
        let class = &mut self.classes.borrow_mut()[id];
        class.metatables = metatables;
        class.link = Some(link);
        Ok(())
    }

    /// Reads a class's latest table, and points its instances at that table.
    fn bind(&self, id: ClassId) -> Result<(), Problem> {
        let table = self.classes.borrow()[id].export.as_table().cloned();
        let text = self.classes.borrow()[id].text.clone();
        let definition = self.read_definition(id, table.as_ref(), &text)?;
        for misspelling in &definition.misspellings {
            self.host.report(misspelling.warning.clone());
        }
        let class = &mut self.classes.borrow_mut()[id];
        if let Some(link) = &class.link {
            // This fails only if memory has run out, which the next callback reports.
            _ = link.raw_set("__index", table);
        }
        class.define(definition);
        Ok(())
    }
}
