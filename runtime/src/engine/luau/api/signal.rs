//! Signals, as scripts use them.

use super::call::{Call, Outcome, nothing};
use super::connections::{self, Connections, owner_of};
use super::{Form, Section, function};
use crate::engine::Engine;
use crate::engine::lifecycle::Work;
use crate::trace::NoteKind;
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
    members: &[function("disconnect", "() -> ()", "Ends the connection.", |c| nothing(connections::end(&c.table()?)?))],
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

fn connect(c: &Call) -> Outcome {
    let signal = signal(c)?;
    let owner = c.peek().clone();
    c.owner()?;
    let connection = c.vm().lua.create_table_from([("owner", owner), ("handler", Value::Function(c.function()?))])?;
    connection.set_metatable(Some(c.vm().api().connection.clone()))?;
    Connections::of(c, &signal)?.add(&connection)?;
    c.give(connection)
}

fn disconnect(c: &Call) -> Outcome {
    let signal = signal(c)?;
    let what = c.expect("a connection, a handler or an owner", |value| {
        (value.is_table() || value.is_function()).then(|| value.clone())
    })?;
    nothing(Connections::of(c, &signal)?.disconnect(&what, c.take())?)
}

fn emit(c: &Call) -> Outcome {
    let signal = signal(c)?;
    c.lifecycle.check_nesting(&c.world())?;
    c.log_note(c.lifecycle.running_script(), NoteKind::Signal(c.site_label()));
    call_handlers(c, &signal)
}

fn call_handlers(c: &Call, signal: &Table) -> Outcome {
    let mut has_ended = false;
    for connection in Connections::of(c, signal)?.iter() {
        match owner_of(c, &connection) {
            Some(owner) if c.scripts.may_run(&c.world(), owner) => {
                let call = || connection.raw_get::<Function>("handler")?.call(c.rest());
                c.run(Work::Handler(owner), c.responsible_call(), call);
            }
            Some(_) => {}
            None => has_ended = true,
        }
    }
    if has_ended {
        Connections::of(c, signal)?.prune()?;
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
