//! The Cuelight editor. This library exists for its binaries and tests; none of it is a stable API.
#![doc(hidden)]

pub mod cli;
pub mod export;
pub mod templates;
