//! Signals, as scripts use them.

use super::call::{Call, Outcome, nothing};
use super::connections::{self, Connections, owner_of};
use super::{Form, Section, function};
use crate::engine::Engine;
use crate::engine::lifecycle::{Wait, Work};
use crate::engine::luau::convert::integer_of;
use crate::trace::{NOBODY, NoteKind};
use mlua::{Table, Value};

pub(super) static SIGNAL_LIBRARY: Section = Section {
    name: "Signal",
    form: Form::Library,
    about: "Lets one script tell others that something has happened.",
    members: &[function(
        "new",
        "(name: string?) -> Signal",
        "Makes a signal that has no connections. The timeline shows its `name`.",
        |c| {
            let signal = new(c)?;
            let name = c.take().as_string().map(|name| name.to_string_lossy());
            signal.raw_set("name", name.as_deref())?;
            if c.scripts.classes.borrow().is_loading() {
                let site = c.vm().site();
                c.scripts.classes.borrow_mut().note_signal(&signal, name, site);
            }
            c.give(signal)
        },
    )],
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
            |c| c.give(connect(c)?),
        ),
        function(
            "once",
            "(owner: any, handler: (...any) -> ...any) -> Connection",
            "As `connect`, but the connection ends as the signal is next emitted.",
            |c| {
                let connection = connect(c)?;
                connection.raw_set("once", true)?;
                c.give(connection)
            },
        ),
        function(
            "wait",
            "() -> ...any",
            "Waits inside a task until the signal is emitted, and returns what it was emitted with. The task goes on \
             during the emit, as a handler would.",
            wait,
        )
        .wrapped_in("thenYield"),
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

fn connect(c: &Call) -> Outcome<Table> {
    let signal = signal(c)?;
    let owner = c.peek().clone();
    c.owner()?;
    add_connection(c, &signal, owner, Value::Function(c.function()?))
}

/// `handler` is a function, or the id of a task that waits.
fn add_connection(c: &Call, signal: &Table, owner: Value, handler: Value) -> Outcome<Table> {
    let connection = c.vm().lua.create_table_from([("owner", owner), ("handler", handler)])?;
    connection.set_metatable(Some(c.vm().api().connection.clone()))?;
    Connections::of(c, signal)?.add(&connection)?;
    Ok(connection)
}

fn wait(c: &Call) -> Outcome {
    let signal = signal(c)?;
    let (task, owner) = c.wait(Wait::seconds(f64::INFINITY))?;
    if let Some(owner) = owner.and_then(|owner| c.scripts.table(owner)) {
        add_connection(c, &signal, Value::Table(owner), c.give(task)?)?.raw_set("once", true)?;
    }
    nothing(())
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
    let name = signal.raw_get::<Option<mlua::LuaString>>("name")?;
    let name = name.map_or(NOBODY, |name| c.recorder().label(&name.to_string_lossy()));
    c.log_note(c.lifecycle.running_script(), NoteKind::Signal { site: c.site_label(), name });
    call_handlers(c, &signal)
}

fn call_handlers(c: &Call, signal: &Table) -> Outcome {
    let mut has_ended = false;
    for connection in Connections::of(c, signal)?.iter() {
        match owner_of(c, &connection) {
            Some(owner) if c.scripts.may_run(&c.world(), owner) => {
                if connection.raw_get("once")? {
                    connections::end(&connection)?;
                }
                match connection.raw_get("handler")? {
                    Value::Function(handler) => {
                        c.run(Work::Handler(owner), c.responsible_call(), || c.vm().call(&handler, c.rest()));
                    }
                    task => c.wake_task(integer_of(&task).unwrap_or_default(), c.rest())?,
                }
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
    engine.log_note(None, NoteKind::Signal { site: label, name: NOBODY });
    // Handlers report their own errors.
    _ = call_handlers(&Call::new(engine, "emit", arguments), signal);
}
