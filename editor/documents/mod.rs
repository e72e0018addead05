//! Files that are open for editing. Every kind is a [`Document`], which saves, reloads, recovers and undoes; a kind
//! implements only [`Content`].

pub mod asset;
mod document;
mod file;
mod history;
mod recovery;
pub mod scene;
pub mod script;

pub use document::{AnyDocument, Content, Document, LazyText, SaveError, Saving};
pub use file::DiskFile;
pub use history::{Action, Direction, Gesture, History, Step, StepInfo};
pub use recovery::{Recovery, RecoveryCopy};
