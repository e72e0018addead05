//! Stops endless loops without slowing other code.
//!
//! Luau's interrupt costs time at every call and loop while it is set. So it is left at rest, and a ticker sets it ten
//! times a second. That is `unsafe` because the memory limit and the guards on Luau's library must set and call it too,
//! from inside Luau; Luau documents the field as safe to write from any thread.
#![allow(unsafe_code)]

#[cfg_attr(not(target_family = "wasm"), path = "thread.rs")]
#[cfg_attr(target_family = "wasm", path = "polling.rs")]
mod ticker;

use crate::engine::lifecycle::Budget;
use mlua::{Lua, VmState, ffi};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use ticker::Ticker;

const TICK: Duration = Duration::from_millis(100);

type Interrupt = Option<unsafe extern "C-unwind" fn(*mut ffi::lua_State, std::ffi::c_int)>;

/// The function through which mlua calls an interrupt. It is the same for every state.
static INTERRUPT: AtomicUsize = AtomicUsize::new(0);

/// # Safety
///
/// The state must outlive the result. The field is an aligned, nullable function pointer inside it.
unsafe fn slot_of<'a>(state: *mut ffi::lua_State) -> &'a AtomicUsize {
    unsafe { AtomicUsize::from_ptr((&raw mut (*ffi::lua_callbacks(state)).interrupt).cast()) }
}

/// Has the interrupt called at Luau's next call, return or loop.
///
/// # Safety
///
/// The state must be alive, and have a watchdog.
pub(super) unsafe fn set_interrupt(state: *mut ffi::lua_State) {
    unsafe { slot_of(state) }.store(INTERRUPT.load(SeqCst), SeqCst);
}

/// Calls the interrupt if it is set, which may raise an error.
///
/// # Safety
///
/// The caller must be a C function that this state is running.
pub(super) unsafe fn poll_interrupt(state: *mut ffi::lua_State) {
    unsafe {
        if let Some(interrupt) = std::mem::transmute::<usize, Interrupt>(slot_of(state).load(SeqCst)) {
            interrupt(state, -1);
        }
    }
}

pub(super) struct Watchdog {
    /// Luau's field for its interrupt.
    slot: &'static AtomicUsize,
    /// It is dropped before `_lua`, which keeps the state alive for as long as the ticker writes to it.
    _ticker: Ticker,
    _lua: Lua,
}

impl Watchdog {
    /// `check` is told whether a tick has passed since it was last called.
    pub fn start(lua: &Lua, check: impl Fn(bool) -> Budget + 'static) -> mlua::Result<Self> {
        // SAFETY: the slot is used by the interrupt, which the state owns, and by the ticker, which ends while `_lua`
        // still holds the state.
        let slot: &'static AtomicUsize = unsafe { slot_of(lua.state()) };
        let ticks = ticker::Ticks::default();
        let seen = ticks.clone();
        lua.set_interrupt(move |_| match check(seen.take()) {
            Budget::Fine => {
                slot.store(ticker::at_rest(), SeqCst);
                Ok(VmState::Continue)
            }
            Budget::OuterCallOverdue | Budget::Watched => Ok(VmState::Continue),
            // The interrupt stays set, so that no `pcall` can outlast it.
            Budget::Spent => Err(mlua::Error::runtime("the script ran for too long")),
        });
        INTERRUPT.store(slot.swap(ticker::at_rest(), SeqCst), SeqCst);
        Ok(Self { slot, _ticker: Ticker::start(slot, ticks).map_err(mlua::Error::external)?, _lua: lua.clone() })
    }

    /// Has `check` called at Luau's next call, return or loop, without waiting for a tick.
    pub fn interrupt_now(&self) {
        self.slot.store(INTERRUPT.load(SeqCst), SeqCst);
    }
}
