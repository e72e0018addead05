//! The project as a folder of files: what is in it, what refers to what, and bringing files in and a game out.

mod catalog;
pub mod export;
pub mod formats;
pub mod import;
pub mod model_colliders;
pub mod naming;
pub mod references;
pub mod relocation;
pub mod rewrites;
pub mod templates;

pub use catalog::Catalog;

use cuelight_runtime::files::Files;
use std::path::Path;

/// The project's folder. The editor opens only projects that have one.
pub fn root_of(files: &Files) -> &Path {
    files.root().unwrap_or(Path::new("."))
}

fn is_hidden(entry: &walkdir::DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with('.')
}
