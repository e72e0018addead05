//! Luau's debugging hooks, and reading the stack of a thread that is held in one.
//!
//! It is `unsafe` because mlua offers neither for Luau.
#![allow(unsafe_code)]

use super::source::Instrumented;
use super::tracer::{Mode, Tracer};
use crate::engine::Engine;
use mlua::ffi::{self, lua_Debug, lua_State};
use mlua::{Function, Lua, MultiValue, Thread, Value};
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};

thread_local! {
    /// The game whose script code this thread is running, if that game is being debugged.
    static RUNNING: Cell<*const Engine> = const { Cell::new(std::ptr::null()) };
}

/// Runs `code` with the hooks reporting to this engine.
pub(super) fn reporting_to<T>(engine: &Engine, code: impl FnOnce() -> T) -> T {
    struct Restore(*const Engine);
    impl Drop for Restore {
        fn drop(&mut self) {
            RUNNING.set(self.0);
        }
    }
    let _restore = Restore(RUNNING.replace(engine));
    code()
}

fn with_running<T>(code: impl FnOnce(&Engine, &Tracer) -> T) -> Option<T> {
    // SAFETY: the pointer is set only while `reporting_to` has a reference to the engine.
    let engine = unsafe { RUNNING.get().as_ref() }?;
    Some(code(engine, engine.tracer()?))
}

/// A Luau thread that is running, or is waiting for one that it has resumed. Keep it only for as long as that lasts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ActiveThread(*mut lua_State);

/// One function on a thread's stack.
pub(super) struct Activation {
    /// Luau's id for the function's code. It is 0 for a function of the engine's that is written in Rust.
    pub function: i32,
    pub line: u32,
    pub name: Option<String>,
}

/// A local or an upvalue.
pub(super) struct Binding {
    pub name: String,
    pub value: Value,
    pub is_upvalue: bool,
}

unsafe fn text_of(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

// SAFETY, for these methods: the thread is alive while it is active. Luau checks each level and index, and room is made
// for each value before it is pushed. A `position` counts the stack's functions from 1 at its bottom.
impl ActiveThread {
    pub fn current(lua: &Lua) -> Self {
        Self(lua.state())
    }

    pub fn depth(self) -> u32 {
        unsafe { ffi::lua_stackdepth(self.0) as u32 }
    }

    fn level_of(self, position: u32) -> Option<c_int> {
        Some(self.depth().checked_sub(position)? as c_int)
    }

    pub fn activation(self, position: u32) -> Option<Activation> {
        let level = self.level_of(position)?;
        unsafe {
            let mut info: lua_Debug = std::mem::zeroed();
            if ffi::lua_getinfo(self.0, level, c"pln".as_ptr(), &mut info) == 0 {
                return None;
            }
            Some(Activation { function: info.protoid, line: info.currentline.max(0) as u32, name: text_of(info.name) })
        }
    }

    /// Takes the value at the top of this thread's stack.
    unsafe fn pop(self, lua: &Lua) -> Value {
        lua.exec_raw_lua(|raw| unsafe {
            ffi::lua_rawcheckstack(raw.state(), 4);
            ffi::lua_xmove(self.0, raw.state(), 1);
            raw.pop_value()
        })
    }

    pub fn function(self, lua: &Lua, position: u32) -> Option<Function> {
        let level = self.level_of(position)?;
        unsafe {
            ffi::lua_rawcheckstack(self.0, 1);
            if ffi::lua_getinfo(self.0, level, c"f".as_ptr(), &mut std::mem::zeroed()) == 0 {
                return None;
            }
            self.pop(lua).as_function().cloned()
        }
    }

    /// A function's locals that are in scope, from the innermost block outwards, and then its upvalues.
    pub fn bindings(self, lua: &Lua, position: u32) -> Vec<Binding> {
        let mut bindings = Vec::new();
        let Some(level) = self.level_of(position) else { return bindings };
        unsafe {
            ffi::lua_rawcheckstack(self.0, 2);
            for index in 1.. {
                let Some(name) = text_of(ffi::lua_getlocal(self.0, level, index)) else { break };
                bindings.push(Binding { name, value: self.pop(lua), is_upvalue: false });
            }
            if ffi::lua_getinfo(self.0, level, c"f".as_ptr(), &mut std::mem::zeroed()) != 0 {
                for index in 1.. {
                    let Some(name) = text_of(ffi::lua_getupvalue(self.0, -1, index)) else { break };
                    bindings.push(Binding { name, value: self.pop(lua), is_upvalue: true });
                }
                ffi::lua_pop(self.0, 1);
            }
        }
        bindings
    }
}

/// Installs the hooks, and returns the error handler for [`call`].
pub(super) fn install(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: the state is alive, and only its own thread uses these fields. The handler keeps to Luau's C API.
    unsafe {
        let callbacks = ffi::lua_callbacks(lua.state());
        (*callbacks).debugbreak = Some(on_line);
        (*callbacks).preresume = Some(on_resume);
        (*callbacks).postresume = Some(on_suspend);
        lua.create_c_function(on_error)
    }
}

/// Puts a breakpoint on each line of a file that begins a statement.
///
/// The file must have been compiled with coverage, which marks the start of each statement, and must have no native
/// code: a breakpoint in a native function that is on the stack crashes Luau.
pub(super) fn instrument(lua: &Lua, chunk: Function) -> mlua::Result<Instrumented> {
    unsafe extern "C-unwind" fn note_statements(
        context: *mut c_void,
        _name: *const c_char,
        _defined_at: c_int,
        _depth: c_int,
        hits: *const c_int,
        size: usize,
    ) {
        // SAFETY: the context is the list below, and Luau passes a count for each line, or -1 if it has no statement.
        let (lines, hits) = unsafe { (&mut *context.cast::<Vec<bool>>(), std::slice::from_raw_parts(hits, size)) };
        lines.resize(size.max(lines.len()), false);
        for (has_statement, &hits) in lines.iter_mut().zip(hits) {
            *has_statement |= hits >= 0;
        }
    }
    let mut has_statement: Vec<bool> = Vec::new();
    // SAFETY: the chunk is a Luau function, at the top of the stack.
    let info = unsafe {
        let mut info: lua_Debug = std::mem::zeroed();
        lua.exec_raw::<()>(&chunk, |state| {
            ffi::lua_getinfo(state, -1, c"p".as_ptr(), &mut info);
            ffi::lua_getcoverage(state, -1, (&raw mut has_statement).cast(), note_statements);
            for (line, _) in (0..).zip(&has_statement).filter(|(_, has)| **has) {
                ffi::lua_breakpoint(state, -1, line, 1);
            }
        })?;
        info
    };
    // Luau numbers a file's functions in a row, and its top level comes last.
    Ok(Instrumented { chunk, functions: info.protoid - info.bytecodeid..=info.protoid, has_statement })
}

/// Calls `function` on a thread whose count of nested C calls starts from nothing. On the script's own thread, a hook
/// could take that count over Luau's limit, and so change the run.
pub(super) fn call_aside(lua: &Lua, thread: &Thread, function: &Function) {
    // SAFETY: the thread is used for nothing else, and is left empty. The function catches its own panics.
    lua.exec_raw_lua(|raw| unsafe {
        ffi::lua_rawcheckstack(raw.state(), 1);
        if raw.push(function).is_ok() {
            ffi::lua_xmove(raw.state(), thread.state(), 1);
            ffi::lua_resume_(thread.state(), std::ptr::null_mut(), 0);
            ffi::lua_settop(thread.state(), 0);
        }
    });
}

/// Does what [`Function::call`] does, with the same depth of C calls, but under the handler that [`install`] gave.
pub(super) fn call(lua: &Lua, handler: &Function, function: &Function, arguments: MultiValue) -> mlua::Result<Value> {
    // SAFETY: room is made for all that is pushed, the call is protected, and the stack is left as it was.
    lua.exec_raw_lua(|raw| unsafe {
        let state = raw.state();
        let count = arguments.len() as c_int;
        if ffi::lua_checkstack(state, count + 6) == 0 {
            return Err(mlua::Error::StackError);
        }
        let top = ffi::lua_gettop(state);
        let pushed = raw.push(handler).and_then(|()| raw.push(function));
        let pushed = pushed.and_then(|()| arguments.iter().try_for_each(|argument| raw.push_value(argument)));
        let outcome = pushed.map(|()| (ffi::lua_pcall(state, count, 1, top + 1), raw.pop_value()));
        ffi::lua_settop(state, top);
        match outcome? {
            (ffi::LUA_OK, value) => Ok(value),
            (_, Value::Error(error)) => Err(*error),
            (ffi::LUA_ERRMEM, message) => Err(mlua::Error::MemoryError(message.to_string()?)),
            (_, message) => Err(mlua::Error::RuntimeError(message.to_string()?)),
        }
    })
}

// SAFETY, for the hooks: Luau calls each with a thread that is alive, and with room for a few values.

unsafe extern "C-unwind" fn on_line(state: *mut lua_State, at: *mut lua_Debug) {
    let is_refused = with_running(|engine, tracer| {
        if tracer.mode() == Mode::Running {
            let line = unsafe { (*at).currentline } as u32;
            unsafe { ffi::lua_getinfo(state, 0, c"p".as_ptr(), at) };
            tracer.reach_line(engine, ActiveThread(state), unsafe { (*at).protoid }, line);
        }
        tracer.mode() == Mode::Reading
    });
    if is_refused == Some(true) {
        unsafe {
            ffi::lua_pushstring(state, c"this would run a script's code, which could change the run".as_ptr());
            ffi::lua_error(state)
        }
    }
}

unsafe extern "C-unwind" fn on_resume(state: *mut lua_State) {
    let is_new = unsafe { ffi::lua_status(state) } == ffi::LUA_OK;
    with_running(|_, tracer| tracer.enter_coroutine(ActiveThread(state), is_new));
}

/// A coroutine that has failed still has its stack.
unsafe extern "C-unwind" fn on_suspend(state: *mut lua_State) {
    let status = unsafe { ffi::lua_status(state) };
    with_running(|engine, tracer| {
        if status == ffi::LUA_ERRRUN && tracer.is_in_task_itself(engine) {
            tracer.raise(engine, ActiveThread(state), unsafe { error_text(state) });
        }
        tracer.leave_coroutine(engine, status != ffi::LUA_YIELD);
    });
}

/// The error at the top of the stack, read without running any code.
unsafe fn error_text(state: *mut lua_State) -> String {
    unsafe {
        let is_text = ffi::lua_type(state, -1) == ffi::LUA_TSTRING;
        let text = if is_text { text_of(ffi::lua_tostring(state, -1)) } else { None };
        text.unwrap_or_else(|| "an error that is not a string".to_owned())
    }
}

/// Shows an error to the observer, and then adds a traceback as mlua does.
unsafe extern "C-unwind" fn on_error(state: *mut lua_State) -> c_int {
    unsafe {
        with_running(|engine, tracer| tracer.raise(engine, ActiveThread(state), error_text(state)));
        // The only userdata that a script can raise is an error of mlua's own, which has its traceback.
        if ffi::lua_type(state, -1) != ffi::LUA_TUSERDATA
            && ffi::lua_checkstack(state, ffi::LUA_TRACEBACK_STACK + 2) != 0
        {
            let message = ffi::luaL_tolstring(state, -1, std::ptr::null_mut());
            ffi::luaL_traceback(state, state, message, 0);
        }
    }
    1
}
