//! Signals. Each is a list of its connections.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, function};
use crate::engine::Engine;
use crate::engine::lifecycle::Work;
use crate::trace::NoteKind;
use crate::world::ComponentKey;
use mlua::{Function, Table, Value};

pub(super) static SIGNAL_LIBRARY: Section = Section {
    name: "Signal",
    form: Form::Library,
    about: "Lets one script tell others that something has happened.",
    members: &[function("new", "() -> Signal", "Makes a signal that has no connections.", |c| c.give(new(c)?))],
};

pub(super) static SIGNAL: Section = Section {
    name: "Signal",
    form: Form::Type,
    about: "What `Signal.new` returns.",
    members: &[
        function(
            "connect",
            "(owner: any, handler: (...any) -> ...any) -> Connection",
            "Calls `handler` whenever the signal is emitted, until the script `owner` is destroyed.",
            connect,
        ),
        function(
            "disconnect",
            "(what: any, handler: any?) -> ()",
            "Ends one connection, all those of a handler, or all those of an owner. After an owner, `handler` \
             narrows it to that handler's.",
            disconnect,
        ),
        function(
            "emit",
            "(...any) -> ()",
            "Calls each handler at once with these arguments, in the order of connection. An error ends only that \
             one call.",
            emit,
        ),
    ],
};

pub(super) static CONNECTION: Section = Section {
    name: "Connection",
    form: Form::Type,
    about: "What a signal's `connect` returns.",
    members: &[function("disconnect", "() -> ()", "Ends the connection.", |c| {
        nothing(c.table()?.raw_set("owner", Value::Nil)?)
    })],
};

pub(super) fn new(c: &Call) -> Outcome<Table> {
    let signal = c.vm().lua.create_table()?;
    signal.set_metatable(Some(c.vm().api().signal.clone()))?;
    Ok(signal)
}

fn signal(c: &Call) -> Outcome<Table> {
    let is_signal = |table: &&Table| c.vm().is_signal(table);
    c.expect("a signal and a colon before it, as in self.died:emit()", |value| {
        value.as_table().filter(is_signal).cloned()
    })
}

fn owner_of(c: &Call, connection: &Table) -> Option<ComponentKey> {
    let owner = c.scripts.of_table(&connection.raw_get("owner").ok()?);
    owner.filter(|&owner| !c.world().is_component_destroyed(owner))
}

/// Drops the connections that have ended, and returns the others.
fn prune(c: &Call, signal: &Table) -> Outcome<Vec<Table>> {
    let open: Vec<Table> = signal.sequence_values().flatten().filter(|it| owner_of(c, it).is_some()).collect();
    if open.len() < signal.raw_len() {
        signal.clear()?;
        for connection in &open {
            signal.raw_push(connection)?;
        }
    }
    Ok(open)
}

fn connect(c: &Call) -> Outcome {
    let signal = signal(c)?;
    let owner = c.peek().clone();
    c.owner()?;
    let connection = c.vm().lua.create_table_from([("owner", owner), ("handler", Value::Function(c.function()?))])?;
    connection.set_metatable(Some(c.vm().api().connection.clone()))?;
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
        let owner: Value = connection.raw_get("owner")?;
        let handler: Value = connection.raw_get("handler")?;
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
    c.lifecycle.check_nesting(&c.world())?;
    c.log_note(c.lifecycle.running_script(), NoteKind::Signal(c.site_label()));
    call_handlers(c, &signal)
}

fn call_handlers(c: &Call, signal: &Table) -> Outcome {
    for connection in prune(c, signal)? {
        let Some(owner) = owner_of(c, &connection).filter(|&owner| c.scripts.may_run(&c.world(), owner)) else {
            continue;
        };
        c.run(Work::Handler(owner), c.responsible_call(), || connection.raw_get::<Function>("handler")?.call(c.rest()));
    }
    nothing(())
}

/// Emits one of the engine's own signals. The log shows `name` where it would show the line of a script.
pub(crate) fn emit_signal(engine: &Engine, signal: &Table, name: &str, arguments: mlua::MultiValue) {
    let label = engine.recorder().label(name);
    engine.log_note(None, NoteKind::Signal(label));
    // Handlers report their own errors.
    _ = call_handlers(&Call::new(engine, "emit", arguments), signal);
}
