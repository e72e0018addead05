//! Ticks in a page, which has no second thread. At rest the interrupt only counts, and reads the clock now and then.

use super::{TICK, set_interrupt};
use mlua::ffi;
use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::AtomicUsize;
use web_time::{Duration, Instant};

/// The clock is read once in this many interrupts while they come quickly, and at each one while they do not.
const MAX_STRIDE: u32 = 1024;
const QUICK: Duration = Duration::from_millis(2);

thread_local! {
    static COUNTDOWN: Cell<u32> = const { Cell::new(1) };
    static STRIDE: Cell<u32> = const { Cell::new(1) };
    static LAST_READING: Cell<Instant> = Cell::new(Instant::now());
    static LAST_TICK: Cell<Instant> = Cell::new(Instant::now());
}

/// What Luau's interrupt is between ticks.
pub fn at_rest() -> usize {
    count_down as *const () as usize
}

unsafe extern "C-unwind" fn count_down(state: *mut ffi::lua_State, _collector_state: c_int) {
    COUNTDOWN.set(COUNTDOWN.get() - 1);
    if COUNTDOWN.get() == 0 && is_tick_due() {
        // SAFETY: Luau passes its own state, whose watchdog has set this function.
        unsafe { set_interrupt(state) };
    }
}

#[cold]
fn is_tick_due() -> bool {
    let now = Instant::now();
    let is_quick = now - LAST_READING.replace(now) < QUICK;
    STRIDE.set(if is_quick { (STRIDE.get() * 2).min(MAX_STRIDE) } else { 1 });
    COUNTDOWN.set(STRIDE.get());
    now - LAST_TICK.get() >= TICK
}

#[derive(Clone, Default)]
pub struct Ticks(());

impl Ticks {
    /// Whether a tick has passed since this was last called.
    pub fn take(&self) -> bool {
        let has_ticked = LAST_TICK.get().elapsed() >= TICK;
        if has_ticked {
            LAST_TICK.set(Instant::now());
        }
        has_ticked
    }
}

pub struct Ticker;

impl Ticker {
    pub fn start(_: &'static AtomicUsize, _: Ticks) -> std::io::Result<Self> {
        Ok(Self)
    }
}
