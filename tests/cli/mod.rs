//! The programs, run as a user runs them.

mod analysis;
mod commands;
mod dap;
mod diff_state;
mod export;
mod gameplay_tests;
mod log_points;
mod merge;
mod outputs;
mod web;
mod who;
