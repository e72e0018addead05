//! Keeps what goes wrong on the GPU, where wgpu by itself would panic.

use crate::base::{Code, Error};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use web_time::{Duration, Instant};

/// When a program last lost its GPU.
#[derive(Default)]
pub struct LossHistory(Option<Instant>);

impl LossHistory {
    /// Notes a loss. Returns whether it came so soon after the last that its cause would bring another.
    pub fn note_loss(&mut self) -> bool {
        self.0.replace(Instant::now()).is_some_and(|last| last.elapsed() < Duration::from_secs(60))
    }
}

#[derive(Default)]
pub struct Faults {
    /// Why the device can no longer be used.
    loss: OnceLock<Error>,
    /// The first error that has not been taken. Those after it are mostly its consequences.
    error: Mutex<Option<Error>>,
}

impl Faults {
    pub(super) fn watch(device: &wgpu::Device) -> Arc<Self> {
        let faults = Arc::new(Self::default());
        let on_loss = faults.clone();
        device.set_device_lost_callback(move |_, reason| on_loss.lose(&reason));
        let on_error = faults.clone();
        device.on_uncaptured_error(Arc::new(move |error| on_error.add(&error)));
        faults
    }

    fn lose(&self, reason: &str) {
        let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
        let remedy = "if it happens again, update the graphics driver, or use smaller models and pictures";
        _ = self.loss.set(Error::coded(Code::Unavailable, format!("the GPU stopped working{reason}; {remedy}")));
    }

    fn add(&self, error: &wgpu::Error) {
        // Whatever could not be allocated spoils every later frame that uses it.
        if let wgpu::Error::OutOfMemory { .. } = error {
            return self.lose("it ran out of memory");
        }
        let reason = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        let message = format!("the GPU refused to draw ({reason}); update the graphics driver, or report this");
        self.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(Error::coded(Code::Internal, message));
    }

    /// Why the device can no longer be used, if that is so.
    pub fn loss(&self) -> Option<&Error> {
        self.loss.get()
    }

    /// The loss of the device, or else the first error since this was last called.
    pub fn take(&self) -> Option<Error> {
        let error = self.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.loss().cloned().or(error)
    }
}
