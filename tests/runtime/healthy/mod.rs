//! Healthy files in the less common forms that their formats allow.

mod models;
mod names;
mod pictures;
mod sounds;
mod text;
