//! Turns what the systems have found into callbacks. The state is the systems' own; these functions only keep order.

pub mod agents;
pub mod cameras;
pub mod clips;
pub mod contacts;
pub mod input;
pub mod joints;
pub mod machines;
pub mod pointer;
mod touch;
