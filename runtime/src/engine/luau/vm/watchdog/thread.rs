//! Ticks on a thread, so that the interrupt costs nothing between ticks.

use super::{INTERRUPT, TICK};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;

/// What Luau's interrupt is between ticks.
pub fn at_rest() -> usize {
    0
}

#[derive(Clone, Default)]
pub struct Ticks(Arc<AtomicBool>);

impl Ticks {
    /// Whether a tick has passed since this was last called.
    pub fn take(&self) -> bool {
        self.0.swap(false, SeqCst)
    }
}

pub struct Ticker {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Ticker {
    pub fn start(slot: &'static AtomicUsize, ticks: Ticks) -> std::io::Result<Self> {
        let (stop, stopped) = channel();
        let thread = std::thread::Builder::new().name("script watchdog".into()).spawn(move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                ticks.0.store(true, SeqCst);
                slot.store(INTERRUPT.load(SeqCst), SeqCst);
            }
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        _ = self.stop.send(());
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
