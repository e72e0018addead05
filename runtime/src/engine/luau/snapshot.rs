//! Copies what a script holds, in full, so that it can be compared. Nothing here runs script code.

use super::convert::number_of;
use super::inspect::{Inspector, key_name};
use crate::engine::scripts::Scripts;
use crate::schema::{Fields, Value};
use crate::world::World;
use mlua::{Table, Value as LuaValue};
use rustc_hash::FxHashSet;

const MAX_DEPTH: usize = 64;

pub(in crate::engine) struct Snapshot<'a> {
    world: &'a World,
    inspector: Inspector<'a>,
    /// The addresses of the tables that have been copied. Each is copied once, however many refer to it.
    seen: FxHashSet<usize>,
    /// How many more values may be copied.
    room: usize,
}

impl<'a> Snapshot<'a> {
    pub fn new(world: &'a World, scripts: &'a Scripts, room: usize) -> Self {
        Self { world, inspector: Inspector::new(world, scripts), seen: FxHashSet::default(), room }
    }

    /// Follows the steps through tables, and copies what is there. Also gives the steps that are left, which lead into
    /// something else, such as a vector. Gives nothing if there is no room for the copy.
    pub fn at<'s>(mut self, script: &Table, mut steps: &'s [String]) -> Option<(Value, &'s [String])> {
        if steps.is_empty() {
            return Some((Value::Map(self.entries(script, 0)?), steps));
        }
        let mut value = LuaValue::Table(script.clone());
        while let LuaValue::Table(table) = &value
            && let [step, rest @ ..] = steps
        {
            value = self.entry(table, step);
            steps = rest;
        }
        Some((self.copy(&value, 0)?, steps))
    }

    fn entry(&self, table: &Table, name: &str) -> LuaValue {
        let key = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
        let found = match key.map(str::parse::<f64>) {
            None => table.raw_get(name).ok(),
            Some(Ok(number)) => table.raw_get(number).ok(),
            Some(Err(_)) => self.inspector.key_in(table, name).and_then(|key| table.raw_get(key).ok()),
        };
        found.unwrap_or_default()
    }

    fn copy(&mut self, value: &LuaValue, depth: usize) -> Option<Value> {
        self.room = self.room.checked_sub(1)?;
        if value.is_nil() {
            return Some(Value::None);
        }
        match self.inspector.plain_table(value) {
            Some(table) if depth < MAX_DEPTH && self.seen.insert(table.to_pointer().addr()) => {
                self.entries(table, depth + 1).map(Value::Map)
            }
            _ => Some(self.inspector.leaf(value)),
        }
    }

    /// Numbered entries come first, in their order, and then the others by name.
    fn entries(&mut self, table: &Table, depth: usize) -> Option<Fields> {
        let mut named = Vec::new();
        let mut nameless = Vec::new();
        for (key, value) in table.pairs::<LuaValue, LuaValue>().flatten().take(self.room.saturating_add(1)) {
            let name = key_name(self.world, &key);
            if matches!(key, LuaValue::Table(_) | LuaValue::Function(_) | LuaValue::Thread(_) | LuaValue::Buffer(_)) {
                self.room = self.room.checked_sub(1)?;
                nameless.push((name.into(), self.inspector.leaf(&value)));
            } else {
                named.push((number_of(&key).unwrap_or(f64::INFINITY), name, value));
            }
        }
        named.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
        // Only their addresses tell these keys apart, so their values give the order.
        nameless.sort_by_cached_key(|entry| format!("{entry:?}"));
        let copies = named.into_iter().map(|(_, name, value)| Some((name.into(), self.copy(&value, depth)?)));
        copies.chain(nameless.into_iter().map(Some)).collect()
    }
}
