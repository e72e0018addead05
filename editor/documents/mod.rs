//! Files that are open for editing. Every kind is a [`Document`], which saves, reloads, recovers and undoes; a kind
//! implements only [`Content`].

pub mod asset;
pub mod clip;
mod document;
mod file;
mod history;
pub mod machine;
mod recovery;
mod saving;
pub mod scene;
pub mod script;

pub use document::{AnyDocument, Content, Document, LazyText, Saving};
pub use file::{DiskFile, DiskState};
pub use history::{Action, Direction, Gesture, History, Step, StepInfo};
pub use recovery::{Recovery, RecoveryCopy, SinceCopy};
pub use saving::SaveError;
