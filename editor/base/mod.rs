//! What every other layer of the editor uses: background tasks, preferences, field edits and selections.

pub mod console;
mod describe;
pub mod disk;
mod editor_world;
pub mod external;
mod field_edit;
mod home;
mod selection;
pub mod serve;
pub mod tasks;

pub use describe::describe_value;
pub use editor_world::{ComponentState, EditorWorld, topmost};
pub use field_edit::{FieldEdit, PathStep, inner_value, number_of, part_of, replaced};
pub use home::{Home, Preferences, fresh_project_folder};
pub use selection::Selection;

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that is higher than every one given out before it.
pub fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
