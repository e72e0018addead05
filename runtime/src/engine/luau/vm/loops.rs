//! Finds the loops that can make a replay drift.
//!
//! Luau hashes tables, functions, threads and buffers by address, so a table that has them as keys is visited in
//! another order in each run. A game that is played to find such loops has what each `for … in` and each `next` is
//! given passed through a check.

use super::Vm;
use crate::engine::luau::lexer::words;
use mlua::{Function, MultiValue, Table, Value};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};

/// So many of a table's keys are looked at, or a loop of calls to `next` would take quadratic time.
const KEYS_CHECKED: usize = 64;

/// Gives `check` the table of a loop, and hands everything on. Of the iterators that come with a table, `ipairs` alone
/// starts at 0.
const WRAPPERS: &str = "
    local check: (any) -> () = ...
    local function loop(...: any): ...any
        local first, second, third = ...
        check(if type(first) == 'function' and third ~= 0 then second else first)
        return ...
    end
    local function checkedNext(subject: any, key: any): ...any
        check(subject)
        return next(subject, key)
    end
    return loop, function(callee: any): any
        return if callee == next then checkedNext else callee
    end";

#[derive(Default)]
pub(crate) struct LoopFinder {
    is_on: Cell<bool>,
    /// Files and lines, in the order in which they first ran.
    found: RefCell<Vec<(String, u32)>>,
}

impl LoopFinder {
    pub fn turn_on(&self) {
        self.is_on.set(true);
    }

    pub fn found(&self) -> Vec<(String, u32)> {
        self.found.borrow().clone()
    }

    /// The text to compile. Every line keeps its number.
    pub(super) fn instrument<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.is_on.get() {
            return text.into();
        }
        let words: Vec<(&str, usize)> = words(text).collect();
        let mut insertions = Vec::new();
        for (index, &(word, start)) in words.iter().enumerate() {
            let after = &words[index + 1..];
            let before = words[..index].last().map_or("", |(word, _)| word);
            if word == "in"
                && let Some(end) = start_of_body(after)
            {
                insertions.extend([(start + word.len(), " __loop("), (end, ") ")]);
            } else if word == "next" && matches!(after, [("(", _), ..]) && !matches!(before, "." | ":" | "function") {
                insertions.extend([(start, "__next("), (start + word.len(), ")")]);
            }
        }
        insertions.sort_by_key(|(offset, _)| *offset);
        let mut instrumented = String::new();
        let mut copied = 0;
        for (offset, insertion) in insertions {
            instrumented += &text[copied..offset];
            instrumented += insertion;
            copied = offset;
        }
        (instrumented + &text[copied..]).into()
    }

    /// Adds what an instrumented text calls to its globals.
    pub(super) fn equip(&self, vm: &Vm, environment: &Table) -> mlua::Result<()> {
        if !self.is_on.get() {
            return Ok(());
        }
        let engine = vm.api().engine.clone();
        let check = vm.lua.create_function(move |_, arguments: MultiValue| {
            if let Some(Value::Table(table)) = arguments.front()
                && has_no_fixed_order(table)
                && let Some(engine) = engine.upgrade()
                && let Some(site) = engine.scripts.vm.site()
            {
                let mut found = engine.scripts.vm.loops.found.borrow_mut();
                if !found.contains(&site) {
                    found.push(site);
                }
            }
            Ok(())
        })?;
        let (for_loop, for_next): (Function, Function) = vm.load_engine_code(WRAPPERS)?.call(check)?;
        environment.raw_set("__loop", for_loop)?;
        environment.raw_set("__next", for_next)
    }
}

/// The offset of the `do` that follows the words after an `in`, unless they hold a function that is not in brackets.
fn start_of_body(words: &[(&str, usize)]) -> Option<usize> {
    let mut open_brackets = 0;
    for &(word, start) in words {
        match word {
            "(" | "[" | "{" => open_brackets += 1,
            ")" | "]" | "}" => open_brackets -= 1,
            "do" if open_brackets == 0 => return Some(start),
            "function" if open_brackets == 0 => return None,
            _ => {}
        }
    }
    None
}

fn has_no_fixed_order(table: &Table) -> bool {
    let keys: Vec<Value> = table.pairs::<Value, Value>().flatten().take(KEYS_CHECKED).map(|(key, _)| key).collect();
    let has_address =
        |key: &Value| matches!(key, Value::Table(_) | Value::Function(_) | Value::Thread(_) | Value::Buffer(_));
    keys.len() > 1 && keys.iter().any(has_address)
}
