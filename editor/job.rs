//! Long work on a thread of its own, with progress and cancelling.

use cuelight_runtime::player::STACK_BYTES;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

/// Asks for another frame of the editor, from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
pub struct Progress {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// Returns whether to go on.
    pub fn report(&self, done: usize, total: usize) -> bool {
        self.thousandths.store((done as u64 * 1000 / total.max(1) as u64) as u32, Relaxed);
        !self.cancelled.load(Relaxed)
    }

    pub fn share(&self) -> f32 {
        self.thousandths.load(Relaxed) as f32 / 1000.0
    }
}

/// Dropping a job cancels it.
pub struct Job<T> {
    pub label: String,
    pub progress: Arc<Progress>,
    result: Receiver<T>,
}

/// Scripts may run on it, so it has their stack. If the system has no thread to give, `work` is dropped, which
/// closes the channels that it holds.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Option<std::thread::JoinHandle<()>> {
    std::thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work).ok()
}

impl<T: Send + 'static> Job<T> {
    pub fn start(label: &str, wake: &Wake, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let ((sender, result), progress) = (channel(), Arc::<Progress>::default());
        let (shared, wake) = (progress.clone(), wake.clone());
        spawn("job", move || {
            _ = sender.send(work(&shared));
            wake();
        });
        Self { label: label.to_owned(), progress, result }
    }

    /// Empties the slot once its job has ended, and gives the result.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv();
        slot.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Relaxed);
    }
}
