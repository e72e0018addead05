//! The programs, run as a user runs them.

mod analysis;
mod commands;
mod export;
mod gameplay_tests;
mod merge;
mod outputs;
