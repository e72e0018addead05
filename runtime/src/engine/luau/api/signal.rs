//! Signals. Each is a list of its connections.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, function};
use crate::engine::{Engine, Work};
use crate::trace::NoteKind;
use crate::world::ComponentKey;
use mlua::{Function, Table, Value};

pub(super) static SIGNAL_LIBRARY: Section = Section {
    name: "Signal",
    form: Form::Library,
    about: "Lets one script tell others that something has happened.",
    members: &[function("new", "() -> Signal", "A signal with no connections.", |c| c.give(new(c)?))],
};

pub(super) static SIGNAL: Section = Section {
    name: "Signal",
    form: Form::Type,
    about: "What `Signal.new` gives.",
    members: &[
        function(
            "connect",
            "(owner: any, handler: (...any) -> ...any) -> Connection",
            "The connection ends when the script that owns it is destroyed.",
            connect,
        ),
        function(
            "disconnect",
            "(what: any, handler: any?) -> ()",
            "Ends a connection, those of a handler, or those of an owner.",
            disconnect,
        ),
        function(
            "emit",
            "(...any) -> ()",
            "Calls each handler now, in order of connection. An error ends only that call.",
            emit,
        ),
    ],
};

pub(super) static CONNECTION: Section = Section {
    name: "Connection",
    form: Form::Type,
    about: "What `connect` gives.",
    members: &[function("disconnect", "() -> ()", "Ends it.", |c| nothing(c.table()?.raw_set("owner", Value::Nil)?))],
};

pub(super) fn new(c: &Call) -> Outcome<Table> {
    let signal = c.vm.lua.create_table()?;
    signal.set_metatable(Some(c.vm.shared().signal.clone()))?;
    Ok(signal)
}

fn signal(c: &Call) -> Outcome<Table> {
    let is_signal = |table: &&Table| table.metatable().as_ref() == Some(&c.vm.shared().signal);
    c.expect("a signal and a colon before it, as in self.died:emit()", |value| {
        value.as_table().filter(is_signal).cloned()
    })
}

fn owner_of(c: &Call, connection: &Table) -> Option<ComponentKey> {
    let owner = c.classes.borrow().instance(&connection.raw_get("owner").ok()?);
    owner.filter(|&owner| !c.is_component_destroyed(owner))
}

/// The connections that still hold. The others are dropped.
fn prune(c: &Call, signal: &Table) -> Outcome<Vec<Table>> {
    let open: Vec<Table> = signal.sequence_values().flatten().filter(|it| owner_of(c, it).is_some()).collect();
    if open.len() < signal.raw_len() {
        signal.clear()?;
        open.iter().try_for_each(|connection| signal.raw_push(connection))?;
    }
    Ok(open)
}

fn connect(c: &Call) -> Outcome {
    let (signal, owner) = (signal(c)?, c.peek().clone());
    c.owner()?;
    let connection = c.vm.lua.create_table_from([("owner", owner), ("handler", Value::Function(c.function()?))])?;
    connection.set_metatable(Some(c.vm.shared().connection.clone()))?;
    // A signal that is seldom emitted must not keep destroyed scripts for ever.
    if signal.raw_len().is_power_of_two() {
        prune(c, &signal)?;
    }
    signal.raw_push(&connection)?;
    c.give(connection)
}

fn disconnect(c: &Call) -> Outcome {
    let signal = signal(c)?;
    let what = c.expect("a connection, a handler or an owner", |value| {
        (value.is_table() || value.is_function()).then(|| value.clone())
    })?;
    let only = c.take();
    for connection in prune(c, &signal)? {
        let (owner, handler): (Value, Value) = (connection.raw_get("owner")?, connection.raw_get("handler")?);
        if what.as_table() == Some(&connection)
            || what == handler
            || what == owner && (only.is_nil() || *only == handler)
        {
            connection.raw_set("owner", Value::Nil)?;
        }
    }
    nothing(())
}

fn emit(c: &Call) -> Outcome {
    let signal = signal(c)?;
    c.check_nesting()?;
    c.note(c.running_script(), NoteKind::Signal(c.site_label()));
    call_handlers(c, &signal)
}

fn call_handlers(c: &Call, signal: &Table) -> Outcome {
    for connection in prune(c, signal)? {
        let Some(owner) = owner_of(c, &connection).filter(|&owner| c.may_handle(owner)) else { continue };
        c.run(Work::Handler(owner), c.acting_seq(), || connection.raw_get::<Function>("handler")?.call(c.rest()));
    }
    nothing(())
}

impl Engine {
    /// `name` stands in the log where a script's line would.
    pub(crate) fn emit_for_engine(&self, signal: &Table, name: &str, arguments: mlua::MultiValue) {
        let label = self.recorder().label(name);
        self.note(None, NoteKind::Signal(label));
        // Handlers report their own errors.
        _ = call_handlers(&Call::new(self, "emit", arguments), signal);
    }
}
