//! The connections of one signal. They are kept in the signal's own table, so that they are collected with it.
//!
//! A connection is a table with an `owner` and a `handler`, which is a function or the id of a task that waits. Ending
//! it only clears its owner, and the list is pruned later, in a way that an emit under way does not notice.

use super::call::{Call, Outcome};
use crate::engine::lifecycle::Limit;
use crate::engine::luau::convert::integer_of;
use crate::world::ComponentKey;
use mlua::{Table, Value};

/// The connections in order. Pruning makes a new list; nothing else does more than append to it.
const LIST: &str = "connections";
/// The length at which the list is next pruned.
const PRUNE_AT: &str = "pruneAt";
/// Maps each owner and each handler to a list of its connections, and each connection to `true`. It is made when a
/// disconnect first needs it.
const INDEX: &str = "index";
/// A list that is shorter than this is not pruned to make room.
const FEW: usize = 16;

/// The script that owns a connection, unless the connection has ended.
pub(super) fn owner_of(c: &Call, connection: &Table) -> Option<ComponentKey> {
    if let Some(task) = integer_of(&connection.raw_get("handler").ok()?)
        && !c.lifecycle.tasks.borrow().contains(task)
    {
        return None;
    }
    let owner = c.scripts.of_table(&connection.raw_get::<Option<Table>>("owner").ok()??);
    owner.filter(|&owner| !c.world().is_component_destroyed(owner))
}

pub(super) fn end(connection: &Table) -> mlua::Result<()> {
    connection.raw_set("owner", Value::Nil)
}

pub(super) struct Connections<'a> {
    c: &'a Call<'a>,
    signal: &'a Table,
    list: Table,
}

impl<'a> Connections<'a> {
    pub fn of(c: &'a Call<'a>, signal: &'a Table) -> mlua::Result<Self> {
        if let Some(list) = signal.raw_get(LIST)? {
            return Ok(Self { c, signal, list });
        }
        let list = c.vm().lua.create_table()?;
        signal.raw_set(LIST, &list)?;
        Ok(Self { c, signal, list })
    }

    /// The connections that there are at this moment, in order. Some may have ended.
    pub fn iter(&self) -> impl Iterator<Item = Table> {
        self.list.sequence_values().take(self.list.raw_len()).flatten()
    }

    /// Drops the connections that have ended.
    pub fn prune(&mut self) -> mlua::Result<()> {
        let open = self.c.vm().lua.create_table()?;
        for connection in self.iter().filter(|connection| owner_of(self.c, connection).is_some()) {
            open.raw_push(connection)?;
        }
        self.signal.raw_set(PRUNE_AT, open.raw_len() * 2)?;
        self.signal.raw_set(INDEX, Value::Nil)?;
        self.signal.raw_set(LIST, &open)?;
        self.list = open;
        Ok(())
    }

    pub fn add(&mut self, connection: &Table) -> Outcome<()> {
        // A signal that is seldom emitted must not keep destroyed scripts for ever.
        let prune_at = self.signal.raw_get::<Option<usize>>(PRUNE_AT)?.unwrap_or(0);
        if self.list.raw_len() >= prune_at.max(FEW).min(self.c.limit(Limit::Connections)) {
            self.prune()?;
            self.c.check_limit(Limit::Connections, self.list.raw_len() + 1)?;
        }
        self.list.raw_push(connection)?;
        if let Some(index) = self.signal.raw_get::<Option<Table>>(INDEX)? {
            self.add_to_index(&index, connection)?;
        }
        Ok(())
    }

    fn add_to_index(&self, index: &Table, connection: &Table) -> mlua::Result<()> {
        index.raw_set(connection, true)?;
        for field in ["owner", "handler"] {
            let key: Value = connection.raw_get(field)?;
            match index.raw_get::<Option<Table>>(&key)? {
                Some(others) => others.raw_push(connection)?,
                None => index.raw_set(key, self.c.vm().lua.create_sequence_from([connection])?)?,
            }
        }
        Ok(())
    }

    fn index(&self) -> mlua::Result<Table> {
        if let Some(index) = self.signal.raw_get(INDEX)? {
            return Ok(index);
        }
        let index = self.c.vm().lua.create_table()?;
        for connection in self.iter().filter(|connection| owner_of(self.c, connection).is_some()) {
            self.add_to_index(&index, &connection)?;
        }
        self.signal.raw_set(INDEX, &index)?;
        Ok(index)
    }

    /// Ends `what` if it is a connection, or the connections that it handles or owns. Unless `only` is nil, an owner
    /// loses only those of that handler.
    pub fn disconnect(&self, what: &Value, only: &Value) -> mlua::Result<()> {
        let index = self.index()?;
        let (mut key, mut candidates) = match (what, index.raw_get::<Value>(what)?) {
            (Value::Table(connection), Value::Boolean(_)) => return end(connection),
            (_, Value::Table(candidates)) => (what, candidates),
            _ => return Ok(()),
        };
        let is_narrowed = what.is_table() && !only.is_nil();
        if is_narrowed {
            // Either list has all that are meant, so the shorter one is searched.
            let Value::Table(handled) = index.raw_get(only)? else { return Ok(()) };
            if handled.raw_len() < candidates.raw_len() {
                key = only;
                candidates = handled;
            }
        }
        let kept = self.c.vm().lua.create_table()?;
        for connection in candidates.sequence_values::<Table>().flatten() {
            let owner: Value = connection.raw_get("owner")?;
            let handler: Value = connection.raw_get("handler")?;
            if handler.is_function() && (!is_narrowed || owner == *what && handler == *only) {
                end(&connection)?;
            } else if !owner.is_nil() {
                kept.raw_push(connection)?;
            }
        }
        index.raw_set(key, kept)
    }
}
