//! Reads and writes the locals that a Luau function has captured, for hot reload.
//!
//! It is `unsafe` because only Luau's C API can do that. Scripts are never given these functions.
#![allow(unsafe_code)]

use mlua::{Function, Lua, ffi};
use std::ffi::c_int;

/// `get(function, index)` gives a captured value and true, or nothing if there is no such index. Index 0 is the table
/// of the function's globals.
unsafe extern "C-unwind" fn get(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau gives a C function room for 20 values, and `lua_getupvalue` checks the index.
    unsafe {
        if ffi::lua_isLfunction(state, 1) == 0 {
            return 0;
        }
        let index = ffi::lua_tointeger(state, 2) as c_int;
        if index == 0 {
            ffi::lua_getfenv(state, 1);
        } else if ffi::lua_getupvalue(state, 1, index).is_null() {
            return 0;
        }
        ffi::lua_pushboolean(state, 1);
        2
    }
}

/// `set(function, index, value)` replaces a captured value.
unsafe extern "C-unwind" fn set(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the value is at the top of the stack, and `lua_setupvalue` checks the index.
    unsafe {
        if ffi::lua_gettop(state) == 3 && ffi::lua_isLfunction(state, 1) != 0 {
            ffi::lua_setupvalue(state, 1, ffi::lua_tointeger(state, 2) as c_int);
        }
    }
    0
}

/// [`get`] and [`set`], as Luau functions.
pub(super) fn accessors(lua: &Lua) -> mlua::Result<(Function, Function)> {
    // SAFETY: both keep to the rules of Luau's C API, whatever their arguments.
    unsafe { Ok((lua.create_c_function(get)?, lua.create_c_function(set)?)) }
}
