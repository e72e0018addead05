//! Limits the data that scripts hold, however much garbage lies beside it.
//!
//! Luau paces its collector by the clock, and does not collect when an allocation fails. So the heap's size differs from
//! run to run, and cannot decide anything. Here an allocation that takes the heap past the limit only sets the
//! interrupt. That collects all garbage and judges what is left, which is the same in every run.
//!
//! It is `unsafe` because mlua has no way to be told of allocations.
#![allow(unsafe_code)]

use super::watchdog;
use mlua::state::{GcIncParams, GcMode};
use mlua::{Lua, ffi};
use std::cell::Cell;
use std::ffi::{c_int, c_void};

const LIMIT: usize = 512 << 20;
/// The heap is reviewed whenever it grows past a multiple of this.
const STEP: usize = 64 << 20;
/// Only one frame in this many is held to the limit, and the others may be a step over it. Otherwise a slow leak would
/// need ever more collections as it neared the limit.
const STRICT_FRAME_INTERVAL: u32 = 60;
const LENIENT_LIMIT: usize = LIMIT + STEP;

#[derive(Default)]
pub(super) struct MemoryLimit {
    /// What this frame may hold.
    allowed: Cell<usize>,
    is_exceeded: Cell<bool>,
}

impl MemoryLimit {
    pub fn begin_frame(&self, lua: &Lua, frame: u32) {
        self.allowed.set(if frame.is_multiple_of(STRICT_FRAME_INTERVAL) { LIMIT } else { LENIENT_LIMIT });
        self.watch(lua);
    }

    /// Whether scripts have been found to hold too much. That is final.
    pub fn is_exceeded(&self) -> bool {
        self.is_exceeded.get()
    }

    /// Call this from the interrupt. Only a script can be blamed, so nothing is judged unless one is running.
    pub fn review(&self, lua: &Lua, is_script_running: impl FnOnce() -> bool) {
        // SAFETY: the state is alive, and only its own thread uses this field.
        let is_due = unsafe { (*ffi::lua_callbacks(lua.state())).onallocate.is_none() };
        if !is_due || self.is_exceeded() {
            return;
        }
        if heap_size(lua) > self.allowed.get() && is_script_running() {
            _ = lua.gc_collect();
            self.is_exceeded.set(heap_size(lua) > self.allowed.get());
        }
        self.watch(lua);
    }

    /// Fits the allocator and the collector to the heap's size, and asks to be told when it has grown.
    fn watch(&self, lua: &Lua) {
        if self.is_exceeded() {
            return;
        }
        // One call that asks for more than the whole limit is refused at once.
        _ = lua.set_memory_limit(lua.used_memory() + STEP + LIMIT);
        // The collector aims to end its cycles below the limit, since a full collection is a hitch. Both numbers are
        // percentages, related as lua.h advises. Up to 224 MB they are Luau's defaults.
        let goal = ((LIMIT - STEP) / (heap_size(lua) / 100).max(1)).clamp(110, 200) as c_int;
        let pace = GcIncParams::default().goal(goal).step_multiplier(100 + 10_000 / (goal - 100));
        lua.gc_set_mode(GcMode::Incremental(pace));
        let hook = if self.allowed.get() == LIMIT { on_allocate::<LIMIT> } else { on_allocate::<LENIENT_LIMIT> };
        // SAFETY: as in `review`.
        unsafe { (*ffi::lua_callbacks(lua.state())).onallocate = Some(hook) };
    }
}

fn heap_size(lua: &Lua) -> usize {
    // SAFETY: this only reads a counter of a state that is alive.
    unsafe { ffi::lua_totalbytes(lua.state(), -1) }
}

/// Asks for a review, by removing itself and setting the interrupt.
unsafe extern "C-unwind" fn on_allocate<const ALLOWED: usize>(
    state: *mut ffi::lua_State,
    _block: *mut c_void,
    old_size: usize,
    new_size: usize,
    _category: u8,
    _type: c_int,
    _tag: c_int,
) {
    // SAFETY: Luau passes its own state, and nothing here allocates or touches the stack.
    unsafe {
        let size = ffi::lua_totalbytes(state, -1);
        if size > ALLOWED || size / STEP > (size + old_size - new_size) / STEP {
            (*ffi::lua_callbacks(state)).onallocate = None;
            watchdog::set_interrupt(state);
        }
    }
}
