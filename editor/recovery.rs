//! Copies of unsaved scenes and scripts, for after a crash or a kill. They are written on a thread, so that editing never waits.

use crate::home::Home;
use crate::job;
use cuelight_runtime::files::{Files, write_atomically};

use cuelight_runtime::problem::Problem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

/// Writing out a large scene takes a while, so that is left to the thread too.
pub type LazyText = Box<dyn FnOnce() -> String + Send>;

enum Order {
    Write(PathBuf, LazyText),
    Remove(PathBuf),
    Confirm(Sender<()>),
}

pub struct Recovery {
    folder: PathBuf,
    orders: Sender<Order>,
    failures: Receiver<Problem>,
}

/// FNV-1a. The standard hashers may change between releases, and a copy must be found after an upgrade.
fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn write(file: &Path, text: &str) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    write_atomically(file, text.as_bytes())
}

impl Recovery {
    pub fn new(home: &Home, project: &Path) -> Self {
        let ((orders, inbox), (report, failures)) = (channel(), channel());
        job::spawn("recovery", move || {
            for order in inbox {
                match order {
                    Order::Write(file, text) => {
                        if let Err(error) = write(&file, &text()) {
                            let message = format!("no recovery copy could be written: {error}; save your work often");
                            _ = report.send(Problem::error(file.display(), message).into_warning());
                        }
                    }
                    Order::Remove(file) => _ = std::fs::remove_file(file),
                    Order::Confirm(done) => _ = done.send(()),
                }
            }
        });
        let name = format!("{:016x}", stable_hash(project.as_os_str().as_encoded_bytes()));
        Self { folder: home.0.join("recovery").join(name), orders, failures }
    }

    /// The path and text of each scene that has a copy.
    pub fn copies(&self) -> Vec<(String, String)> {
        Files::folder(&self.folder).map(|files| files.read_changed(files.list())).unwrap_or_default()
    }

    pub fn keep(&self, scene: &str, text: LazyText) {
        _ = self.orders.send(Order::Write(self.folder.join(scene), text));
    }

    pub fn discard(&self, scene: &str) {
        _ = self.orders.send(Order::Remove(self.folder.join(scene)));
    }

    /// Gets a message once all that has been ordered so far is done.
    pub fn confirmation(&self) -> Receiver<()> {
        let (done, confirmation) = channel();
        _ = self.orders.send(Order::Confirm(done));
        confirmation
    }

    pub fn failure(&self) -> Option<Problem> {
        self.failures.try_iter().last()
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        _ = self.confirmation().recv();
    }
}
