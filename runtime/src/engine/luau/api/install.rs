//! Makes the Luau functions and tables of the API from its sections.

use super::call::{Call, Fault, Outcome};
use super::{
    Access, Form, Handler, SECTIONS, Section, Use, component, debug, globals, handles, input, random, signal, test,
    tween,
};
use crate::base::{Result, refuse, suggest};
use crate::engine::Engine;
use crate::engine::luau::convert::{describe, frozen};
use crate::engine::luau::{ClassLoader, Vm};
use mlua::{Function, MultiValue, Table, Value};
use std::rc::{Rc, Weak};

/// What the API has set up, for making the values that scripts receive. A table is a metatable,
/// unless it says otherwise.
pub(crate) struct ApiTables {
    pub engine: Weak<Engine>,
    pub color: Table,
    pub signal: Table,
    pub tween: Table,
    pub random: Table,
    pub connection: Table,
    pub input_event: Table,
    /// The `t` that a gameplay test is given.
    pub test: Table,
    /// Gives a value as `print` writes it.
    pub show: Function,
    /// A script's `self.destroy`.
    pub destroy_script: Function,
    /// The `__newindex` of a script's `self`.
    pub write_instance: Function,
}

/// Turns Rust code that needs the engine into Luau functions.
pub(super) struct Binder<'a> {
    pub vm: &'a Vm,
    engine: Weak<Engine>,
}

impl Binder<'_> {
    /// A Luau function that returns whether it succeeded, and then its result or its error message.
    pub fn returning_status(&self, code: impl Fn(&Engine, MultiValue) -> Outcome + 'static) -> mlua::Result<Function> {
        let engine = self.engine.clone();
        self.vm.lua.create_function(move |lua, values: MultiValue| {
            let Some(engine) = engine.upgrade() else { return Ok((true, Value::Nil)) };
            match code(&engine, values) {
                Ok(value) => Ok((true, value)),
                Err(Fault::Luau(error)) => Err(error),
                Err(Fault::Refused(error)) => {
                    let vm = &engine.scripts.vm;
                    let place = vm.site().map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
                    let message = lua.create_string(place + error.message())?;
                    vm.note_refusal(error);
                    Ok((false, Value::String(message)))
                }
            }
        })
    }

    /// A Luau function that raises a refusal as a plain string.
    pub fn raising(&self, code: impl Fn(&Engine, MultiValue) -> Outcome + 'static) -> mlua::Result<Function> {
        self.vm.prelude().raise_on_failure.call(self.returning_status(code)?)
    }

    fn function(&self, name: &'static str, handler: Handler) -> mlua::Result<Function> {
        self.raising(move |engine, values| handler(&Call::new(engine, name, values)))
    }

    /// Puts a section's functions in a table.
    fn add_functions(&self, section: &Section, table: Table) -> mlua::Result<Table> {
        for member in section.members {
            if let Access::Function(handler) = member.access {
                let mut function = self.function(member.name, handler)?;
                if let Some(wrapper) = member.wrapper {
                    function = self.vm.helper(wrapper)?.call(function)?;
                }
                table.raw_set(member.name, function)?;
            }
        }
        Ok(table)
    }

    fn methods(&self, section: &Section) -> mlua::Result<Table> {
        self.add_functions(section, self.vm.lua.create_table()?)
    }

    fn metatable(&self, methods: Table) -> mlua::Result<Table> {
        Ok(frozen(self.vm.lua.create_table_from([("__index", frozen(methods))])?))
    }

    fn library(&self, section: &'static Section) -> mlua::Result<Table> {
        let library = self.methods(section)?;
        let accessor = |usage| self.raising(move |engine, values| library_field(engine, section, values, usage));
        let accessors = [("__index", accessor(Use::Read)?), ("__newindex", accessor(Use::Write)?)];
        library.set_metatable(Some(frozen(self.vm.lua.create_table_from(accessors)?)))?;
        Ok(library)
    }
}

pub(crate) fn install(engine: &Rc<Engine>) -> mlua::Result<ApiTables> {
    let vm = &engine.scripts.vm;
    let binder = Binder { vm, engine: Rc::downgrade(engine) };
    let globals = binder.add_functions(&globals::GLOBALS, vm.lua.globals())?;
    for &section in SECTIONS.iter().filter(|section| section.form == Form::Library) {
        globals.raw_set(section.name, binder.library(section)?)?;
    }
    if !engine.systems.debug.borrow().is_on {
        let library: Table = globals.get(debug::DEBUG.name)?;
        for member in debug::DEBUG.members {
            library.raw_set(member.name, vm.helper("doNothing")?)?;
        }
    }
    handles::install(engine, &binder)?;

    let color =
        [("__eq", vm.helper("sameColor")?), ("__tostring", binder.function("tostring", globals::color_to_string)?)];
    let signal = binder.metatable(binder.methods(&signal::SIGNAL)?)?;
    Ok(ApiTables {
        tween: binder.metatable(binder.methods(&tween::TWEEN)?)?,
        test: frozen(binder.methods(&test::TEST)?),
        random: binder.metatable(binder.methods(&random::RANDOM)?)?,
        show: vm.load_engine_code(include_str!("show.luau"))?.call((vm.helper("tostring")?, &signal))?,
        color: frozen(vm.lua.create_table_from(color)?),
        signal,
        connection: binder.metatable(binder.methods(&signal::CONNECTION)?)?,
        input_event: binder.metatable(binder.methods(&input::INPUT_EVENT)?)?,
        destroy_script: binder.function("destroy", component::destroy_script)?,
        write_instance: vm.helper("instanceWriter")?.call(binder.function("enabled", component::set_script_state)?)?,
        engine: binder.engine,
    })
}

/// The `require` of the file at `path`.
pub(crate) fn require_from(vm: &Vm, path: &str) -> mlua::Result<Function> {
    let path = path.to_owned();
    Binder { vm, engine: vm.api().engine.clone() }.raising(move |engine, values| {
        let request = Call::new(engine, "require", values).text()?;
        Ok(ClassLoader::of(engine).require(&path, &request)?)
    })
}

/// Takes the key of an `__index` or a `__newindex`.
pub(super) fn take_name(values: &mut MultiValue) -> Outcome<mlua::LuaString> {
    match values.pop_front().unwrap_or_default() {
        Value::String(name) => Ok(name),
        other => refuse!("this has only named fields, and {} is not a name", describe(&other)),
    }
}

/// `values` are the library's table, a field's name and, for a write, the new value.
fn library_field(engine: &Engine, section: &Section, mut values: MultiValue, usage: Use) -> Outcome {
    values.pop_front();
    let name = take_name(&mut values)?.to_string_lossy();
    let Some(member) = section.members.iter().find(|member| member.name == name) else {
        refuse!(
            "{} has no `{name}`; {}",
            section.name,
            suggest(&name, section.members.iter().map(|member| member.name))
        );
    };
    member.perform(&Call::new(engine, &name, values), usage)
}

/// Calls a function of the API for a Rust script. For a method, the first value is its receiver.
pub(crate) fn call_api(engine: &Engine, section: &str, name: &str, values: MultiValue) -> Result<Value> {
    let mut members = SECTIONS.iter().filter(|it| it.name == section).flat_map(|section| section.members);
    let Some(member) = members.find(|member| member.name == name) else {
        refuse!(Internal: "{section} has no `{name}`");
    };
    Ok(member.perform(&Call::new(engine, member.name, values), Use::Call)?)
}
