//! Errors go to standard error. An exported game also keeps them in a file, since its players see no terminal.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

static PATH: OnceLock<PathBuf> = OnceLock::new();

/// Also keeps errors and panics in a file. It is replaced only at this run's first error, so the log of the last run
/// that had any can still be read.
#[cfg(feature = "cli")]
pub(super) fn keep_in(path: PathBuf) {
    if PATH.set(path).is_ok() {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            write(panic);
            usual(panic);
        }));
    }
}

fn write(message: impl std::fmt::Display) {
    static FILE: OnceLock<Option<Mutex<File>>> = OnceLock::new();
    let Some(path) = PATH.get() else { return };
    let file = FILE
        .get_or_init(|| std::fs::create_dir_all(path.parent()?).and_then(|()| File::create(path)).ok().map(Mutex::new));
    if let Some(file) = file
        && let Ok(mut file) = file.lock()
    {
        _ = writeln!(file, "{message}");
    }
}

/// Unlike `eprintln`, this does not panic when the stream is closed.
pub(super) fn print_error(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{message}");
    write(message);
}
