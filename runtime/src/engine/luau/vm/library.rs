//! Bounds the calls of Luau's library that could run for minutes and never reach an interrupt.
//!
//! | Call | Its cost | Here |
//! |---|---|---|
//! | `table.move` | The range, even where it is empty | Luau's own option to visit only the entries |
//! | A plain `string.find`, `string.split` | The text times the needle | A linear search for a long needle |
//! | A pattern | The text times its longest `[set]` | Refused if that is enormous |
//! | `table.sort` with no function | The strings' lengths, or the count, times its logarithm | Compares where the watchdog can stop it |
//!
//! Every other call is linear in data that the memory limit bounds, or reaches interrupts by itself.
//!
//! It is `unsafe` because it uses Luau's C API. Each guard hands an ordinary call to Luau's function in its own stack
//! frame, so that results, messages and lines are Luau's, and the cost is one test.
#![allow(unsafe_code)]

use super::watchdog;
use memchr::memmem;
use mlua::ffi::{self, lua_CFunction, lua_State};
use mlua::{Function, Lua, Table};
use std::ffi::{CStr, c_int};
use std::sync::Once;

/// Luau's own search is quick enough for a needle of up to this many bytes.
const SHORT_NEEDLE: usize = 64;
/// A set that is longer than this repeats itself.
const SHORT_SET: usize = 256;
/// The most that a text's length times that of a long set may be.
const MAX_SET_WORK: u64 = 1 << 32;
/// Sorting this many items, or strings of this many bytes in all, takes about a second.
const LONG_SORT_ITEMS: usize = 1 << 22;
const LONG_SORT_BYTES: usize = 1 << 28;
/// The strings of a list up to this long are not measured.
const SHORT_LIST: usize = 64;

/// Call this before a state is made, since Luau's options belong to the process.
pub(super) fn set_options() {
    static ONCE: Once = Once::new();
    // A Luau that does not know the option has made it the rule.
    ONCE.call_once(|| _ = Lua::set_fflag("LuauTableMoveTimeoutFix", true));
}

pub(super) fn install_guards(lua: &Lua) -> mlua::Result<()> {
    let guards: [(&str, &CStr, lua_CFunction); 6] = [
        ("string", c"find", find),
        ("string", c"split", split),
        ("string", c"match", match_pattern),
        ("string", c"gmatch", match_pattern),
        ("string", c"gsub", match_pattern),
        ("table", c"sort", sort),
    ];
    for (library, name, guard) in guards {
        let library: Table = lua.globals().get(library)?;
        let original: Function = library.get(name)?;
        // SAFETY: the argument becomes the upvalue that `call_original` expects.
        let guarded: Function =
            unsafe { lua.exec_raw(original, |state| ffi::lua_pushcclosured(state, guard, name.as_ptr(), 1))? };
        library.raw_set(name, guarded)?;
    }
    Ok(())
}

// SAFETY, for all that follows: each runs as a C function of Luau, or inside one, so it has its arguments and room for a
// few more values. A string's bytes stay where they are while the string is an argument. Luau's errors unwind.

/// None of the guarded functions has upvalues of its own, so it can run in the guard's frame.
unsafe fn call_original(state: *mut lua_State) -> c_int {
    unsafe { ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |original| original(state)) }
}

unsafe fn bytes<'a>(state: *mut lua_State, argument: c_int) -> &'a [u8] {
    let mut length = 0;
    unsafe {
        let start = ffi::luaL_checklstring(state, argument, &mut length);
        std::slice::from_raw_parts(start.cast(), length)
    }
}

/// The first two arguments, if the second is a string of more than `length` bytes.
unsafe fn text_and_long_needle<'a>(state: *mut lua_State, length: usize) -> Option<(&'a [u8], &'a [u8])> {
    unsafe {
        if ffi::lua_objlen(state, 2) > length && ffi::lua_type(state, 2) == ffi::LUA_TSTRING {
            Some((bytes(state, 1), bytes(state, 2)))
        } else {
            None
        }
    }
}

unsafe extern "C-unwind" fn find(state: *mut lua_State) -> c_int {
    unsafe {
        let Some((text, needle)) = text_and_long_needle(state, SHORT_NEEDLE) else { return call_original(state) };
        if ffi::lua_toboolean(state, 4) == 0 && needle.iter().any(|byte| b"^$*+?.([%-".contains(byte)) {
            return match_pattern(state);
        }
        let first = if ffi::lua_isnoneornil(state, 3) == 0 { ffi::luaL_checkinteger_(state, 3) } else { 1 };
        let skipped = match usize::try_from(first) {
            Ok(first) => first.saturating_sub(1),
            Err(_) => text.len().saturating_sub(first.unsigned_abs() as usize),
        };
        let Some(offset) = text.get(skipped..).and_then(|rest| memmem::find(rest, needle)) else {
            ffi::lua_pushnil(state);
            return 1;
        };
        ffi::lua_pushnumber(state, (skipped + offset + 1) as f64);
        ffi::lua_pushnumber(state, (skipped + offset + needle.len()) as f64);
        2
    }
}

unsafe extern "C-unwind" fn split(state: *mut lua_State) -> c_int {
    unsafe {
        let Some((text, separator)) = text_and_long_needle(state, SHORT_NEEDLE) else { return call_original(state) };
        ffi::lua_createtable(state, 0, 0);
        let mut start = 0;
        for (index, end) in (1..).zip(memmem::find_iter(text, separator).chain([text.len()])) {
            ffi::lua_pushlstring_(state, text[start..].as_ptr().cast(), end - start);
            ffi::lua_rawseti_(state, -2, index);
            start = end + separator.len();
        }
        1
    }
}

/// Luau's matcher reaches an interrupt at each step, but a repeated set, as in `[a-z]*`, is one step.
unsafe extern "C-unwind" fn match_pattern(state: *mut lua_State) -> c_int {
    unsafe {
        if let Some((text, pattern)) = text_and_long_needle(state, SHORT_SET)
            && let set = longest_set(pattern)
            && set > SHORT_SET
            && set as u64 * text.len() as u64 > MAX_SET_WORK
        {
            let message = c"a [set] in this pattern is too long for so long a text; list each character once";
            ffi::luaL_error(state, message.as_ptr());
        }
        call_original(state)
    }
}

/// The most bytes that a pattern has between the brackets of one set.
fn longest_set(pattern: &[u8]) -> usize {
    let mut longest = 0;
    let mut set_start = None;
    let mut at = 0;
    while let Some(&byte) = pattern.get(at) {
        match (byte, set_start) {
            (b'%', _) => at += 1,
            (b'[', None) => set_start = Some(at + 1 + usize::from(pattern.get(at + 1) == Some(&b'^'))),
            // A bracket that comes first is a member of the set.
            (b']', Some(start)) if at > start => {
                longest = longest.max(at - start);
                set_start = None;
            }
            _ => {}
        }
        at += 1;
    }
    longest
}

unsafe extern "C-unwind" fn sort(state: *mut lua_State) -> c_int {
    unsafe {
        if ffi::lua_isnoneornil(state, 2) != 0 && is_slow_to_sort(state) {
            ffi::lua_settop(state, 1);
            ffi::lua_pushcfunction(state, less_than);
        }
        call_original(state)
    }
}

unsafe fn is_slow_to_sort(state: *mut lua_State) -> bool {
    unsafe {
        let count = ffi::lua_objlen(state, 1);
        if count <= SHORT_LIST || ffi::lua_type(state, 1) != ffi::LUA_TTABLE {
            return false;
        }
        let mut bytes = 0;
        for index in 1..=count as c_int {
            let is_string = ffi::lua_rawgeti_(state, 1, index) == ffi::LUA_TSTRING;
            bytes += if is_string { ffi::lua_objlen(state, -1) } else { 0 };
            ffi::lua_pop(state, 1);
            // Values of two types cannot be compared, so Luau's sort ends at the first that differs.
            if !is_string || bytes > LONG_SORT_BYTES {
                break;
            }
        }
        count > LONG_SORT_ITEMS || bytes > LONG_SORT_BYTES
    }
}

unsafe extern "C-unwind" fn less_than(state: *mut lua_State) -> c_int {
    unsafe {
        watchdog::poll_interrupt(state);
        ffi::lua_pushboolean(state, ffi::lua_lessthan(state, 1, 2));
    }
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes many calls with needles on both sides of the threshold, and returns each result or error as text.
    const CALLS: &str = r#"
        math.randomseed(1)
        local results = {}
        local function try(call, ...)
            local returned = table.pack(pcall(function(...) return call(...) end, ...))
            for index = 1, returned.n do
                local value = returned[index]
                table.insert(results, if type(value) == "table" then table.concat(value, "|") else tostring(value))
            end
        end
        local function pick(...) return (select(math.random(select('#', ...)), ...)) end
        for _ = 1, 1000 do
            local needle = string.rep(pick("a", "ab", "a\0"), pick(1, 40, 70, 300)) .. pick("", "b", ".", "(b)", "%", "[ab]")
            local text = ""
            for _ = 1, math.random(0, 5) do text ..= pick(needle, "a", "b", "", needle:sub(2)) end
            text = pick(text, text, text, text, 12, false)
            try(string.find, text, needle, pick(nil, 0, 1, 2, -1, -99, -9999, 9999, 1.5, "3", "x"), pick(nil, true))
            try(string.split, text, needle)
            try(string.match, text, needle)
            try(string.gsub, text, needle, "x")
            try(function() return string.gmatch(text, needle)() end)
        end
        try(string.find)
        try(string.split, "a,b")
        try(string.find, "a", table.create(99, 1))
        try(table.sort)
        try(table.sort, string.rep("a", 99))
        local long = string.rep("a", 2 ^ 22)
        for _, last in { "c", 1 } do
            local list = table.create(70, long)
            list[9], list[70] = "b", last
            try(function() table.sort(list) return #list[1], list[69], list[70] end)
        end
        return results
    "#;

    #[test]
    fn guarded_calls_give_what_luaus_own_give() {
        let guarded = Lua::new();
        install_guards(&guarded).unwrap();
        let run = |lua: &Lua| lua.load(CALLS).set_name("=calls").eval::<Vec<String>>().unwrap();
        let expected = run(&Lua::new());
        let results = run(&guarded);
        assert!(results.len() == expected.len() && results.len() > 10_000);
        for (result, expected) in results.iter().zip(&expected) {
            assert_eq!(result, expected);
        }
    }

    #[test]
    fn sets_are_measured_as_luau_reads_them() {
        for (pattern, length) in [("abc", 0), ("[ab]x[abc]", 3), ("%[abc]", 0), ("[]a]", 2), ("[^]a]", 2), ("[%]a]", 3)]
        {
            assert_eq!(longest_set(pattern.as_bytes()), length, "{pattern}");
        }
    }
}
