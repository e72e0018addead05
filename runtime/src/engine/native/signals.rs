//! Signals, which Rust scripts share with Luau ones.

use super::{Context, Script, Value, luau_error, run_instance};
use crate::base::{Result, refuse};
use crate::engine::luau::{ClassLoader, call_api};
use mlua::{MultiValue, Table, Value as LuaValue};
use std::any::Any;

/// A signal, such as a Button's `clicked` or a Luau script's own, which [`Context::get`] gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal(pub(super) Table);

impl Context<'_> {
    fn own_table(&self) -> Result<Table> {
        self.engine.scripts.table(self.script).ok_or_else(|| "this script has been destroyed".into())
    }

    fn call_signal(&self, signal: &Signal, method: &str, mut arguments: MultiValue) -> Result {
        arguments.push_front(LuaValue::Table(signal.0.clone()));
        call_api(self.engine, "Signal", method, arguments).map(drop)
    }

    /// This script's own signal of that name, which is made on first use. Luau scripts then find it as a field of
    /// this script, so ask for it in `on_init` or `on_awake`.
    pub fn signal(&self, name: &str) -> Result<Signal> {
        let table = self.own_table()?;
        if table.raw_get::<LuaValue>(name).map_err(luau_error)?.is_nil() {
            let signal = call_api(self.engine, "Signal", "new", self.all_to_luau(&[name.into()])?)?;
            table.raw_set(name, signal).map_err(luau_error)?;
        }
        self.to_rust(&table.raw_get(name).map_err(luau_error)?)?.signal()
    }

    /// A signal that a Luau module returns under a name, as in `module_signal("scripts/events.luau", "died")`.
    pub fn module_signal(&self, path: &str, name: &str) -> Result<Signal> {
        let module = ClassLoader::of(self.engine).require("main", &format!("./{path}"))?;
        match module.as_table().and_then(|module| module.get::<Table>(name).ok()) {
            Some(signal) if self.engine.scripts.vm.is_signal(&signal) => Ok(Signal(signal)),
            _ => refuse!("`{path}` returns no signal named `{name}`; add `{name} = Signal.new()` to its table"),
        }
    }

    /// Calls each of a signal's handlers at once.
    pub fn emit(&self, signal: &Signal, arguments: &[Value]) -> Result {
        self.call_signal(signal, "emit", self.all_to_luau(arguments)?)
    }

    /// Calls a method of this script whenever the signal is emitted, until the script is destroyed, as in
    /// `game.connect(&clicked, Self::on_clicked)`.
    pub fn connect<S: Script>(&self, signal: &Signal, handler: fn(&S, &Context, &[Value]) -> Result) -> Result {
        let vm = &self.engine.scripts.vm;
        let engine = vm.api().engine.clone();
        let script = self.script;
        let function = vm.lua.create_function(move |_, arguments: MultiValue| {
            let Some(engine) = engine.upgrade() else { return Ok(()) };
            run_instance(&engine, script, |instance, game| {
                let Some(instance) = (instance as &dyn Any).downcast_ref() else {
                    refuse!("this handler is a method of another script; connect one of this script's own");
                };
                handler(instance, game, &arguments.iter().map(|it| game.to_rust(it)).collect::<Result<Vec<_>>>()?)
            })
        });
        let arguments = [LuaValue::Table(self.own_table()?), LuaValue::Function(function.map_err(luau_error)?)];
        self.call_signal(signal, "connect", arguments.into_iter().collect())
    }

    /// Ends all of this script's connections to a signal.
    pub fn disconnect(&self, signal: &Signal) -> Result {
        self.call_signal(signal, "disconnect", [LuaValue::Table(self.own_table()?)].into_iter().collect())
    }
}
