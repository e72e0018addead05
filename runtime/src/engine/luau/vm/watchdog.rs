//! Stops endless loops without slowing other code.
//!
//! Luau's interrupt costs time at every call and loop while it is set. So it is left unset, and a thread sets it ten
//! times a second. That is `unsafe` because mlua has no way to do it; Luau documents the field as safe to write from
//! any thread.
#![allow(unsafe_code)]

use crate::engine::lifecycle::Budget;
use mlua::{Lua, VmState, ffi};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);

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
    type Interrupt = Option<unsafe extern "C-unwind" fn(*mut ffi::lua_State, std::ffi::c_int)>;
    unsafe {
        if let Some(interrupt) = std::mem::transmute::<usize, Interrupt>(slot_of(state).load(SeqCst)) {
            interrupt(state, -1);
        }
    }
}

pub(super) struct Watchdog {
    /// Luau's field for its interrupt, and what to write there to set it.
    slot: &'static AtomicUsize,
    interrupt: usize,
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
    /// Keeps the state alive for as long as the thread writes to it.
    _lua: Lua,
}

impl Watchdog {
    /// `check` is told whether a tick has passed since it was last called.
    pub fn start(lua: &Lua, check: impl Fn(bool) -> Budget + 'static) -> mlua::Result<Self> {
        // SAFETY: the slot is used by the interrupt, which the state owns, and by the thread, which `drop` joins while
        // `_lua` still holds the state.
        let slot: &'static AtomicUsize = unsafe { slot_of(lua.state()) };
        let ticked = Arc::new(AtomicBool::new(false));
        let seen = ticked.clone();
        lua.set_interrupt(move |_| match check(seen.swap(false, SeqCst)) {
            Budget::Fine => {
                slot.store(0, SeqCst);
                Ok(VmState::Continue)
            }
            Budget::OuterCallOverdue | Budget::Watched => Ok(VmState::Continue),
            // The interrupt stays set, so that no `pcall` can outlast it.
            Budget::Spent => Err(mlua::Error::runtime("the script ran for too long")),
        });
        let interrupt = slot.swap(0, SeqCst);
        INTERRUPT.store(interrupt, SeqCst);
        let (stop, stopped) = channel();
        let thread = std::thread::Builder::new().name("script watchdog".into()).spawn(move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                ticked.store(true, SeqCst);
                slot.store(interrupt, SeqCst);
            }
        });
        Ok(Self { slot, interrupt, stop, thread: Some(thread.map_err(mlua::Error::external)?), _lua: lua.clone() })
    }

    /// Has `check` called at Luau's next call, return or loop, without waiting for a tick.
    pub fn interrupt_now(&self) {
        self.slot.store(self.interrupt, SeqCst);
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        _ = self.stop.send(());
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
