//! The programs, run as a user runs them.

mod commands;
mod export;
mod outputs;
