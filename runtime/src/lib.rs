//! The engine that plays Cuelight projects.
//!
//! A Rust program that links this crate can be a game's player, and can add scripts of its own:
//!
//! ```no_run
//! use cuelight_runtime::{Callback, Context, Player, Properties, Result, Script};
//!
//! struct Spin(f64);
//!
//! impl Script for Spin {
//!     const CALLBACKS: &[Callback] = &[Callback::Update];
//!
//!     fn create(properties: &Properties) -> Result<Self> {
//!         Ok(Self(properties.number("speed", 90.0)?))
//!     }
//!
//!     fn on_update(&self, game: &Context, dt: f64, _total_time: f64) -> Result {
//!         game.rotate(game.entity(), [0.0, (self.0 * dt) as f32, 0.0])
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Player::new().script::<Spin>("Spin").run()
//! }
//! ```
//!
//! The Cargo features `window`, `gpu`, `audio`, `gamepad`, `watch` and `cli` are all on by default. With none of them,
//! the crate simulates with no device at all. `Player` needs `cli`.
//!
//! What these pages show is stable. The hidden modules serve the editor, and may change in any release.

#![cfg_attr(
    not(all(feature = "gpu", feature = "cli")),
    allow(dead_code, reason = "the lower layers have a few items that only the renderer or the command line reads")
)]

// Each layer uses only those above it. docs/architecture.md has the map.
#[doc(hidden)]
pub mod base;

#[doc(hidden)]
pub mod schema;

#[doc(hidden)]
pub mod components;

#[doc(hidden)]
pub mod files;

#[doc(hidden)]
pub mod assets;

#[doc(hidden)]
pub mod world;

#[doc(hidden)]
pub mod scene;

#[doc(hidden)]
pub mod systems;

#[doc(hidden)]
pub mod draw;

#[doc(hidden)]
pub mod trace;

#[doc(hidden)]
pub mod engine;

#[doc(hidden)]
pub mod check;

#[doc(hidden)]
pub mod replay;

#[doc(hidden)]
pub mod testing;

#[doc(hidden)]
pub mod backend;

#[doc(hidden)]
pub mod player;

#[doc(hidden)]
pub use glam;

pub use base::{Callback, Error, Result};
pub use engine::native::{
    BrokenJoint, Component, Contact, Context, Entity, InputEvent, PointerEvent, Properties, Query, RayHit, Script,
    Signal, Value,
};
#[cfg(feature = "cli")]
pub use player::Player;
