//! A game with a script written in Rust. It links only the runtime.
//!
//!     cargo run -p cuelight-runtime --example orbit

use cuelight_runtime::{Callback, Context, Entity, Player, Properties, Result, Script};
use std::cell::Cell;
use std::f64::consts::TAU;

/// Circles another entity, and counts its laps.
struct Orbit {
    centre: Option<Entity>,
    radius: f64,
    /// Seconds for one lap.
    period: f64,
    laps: Cell<u32>,
}

impl Script for Orbit {
    const CALLBACKS: &[Callback] = &[Callback::Update];

    fn create(properties: &Properties) -> Result<Self> {
        let period = properties.number("period", 4.0)?;
        if period <= 0.0 {
            return Err("`period` must be above 0".into());
        }
        Ok(Self {
            centre: properties.entity("centre")?,
            radius: properties.number("radius", 2.0)?,
            period,
            laps: Cell::new(0),
        })
    }

    fn on_update(&self, game: &Context, _dt: f64, total_time: f64) -> Result {
        let [x, y, z] = self.centre.map_or(Ok([0.0; 3]), |centre| game.position(centre))?;
        let laps = total_time / self.period;
        // Unlike the standard library's, libm's results are the same on every machine, so a recording replays anywhere.
        let (sin, cos) = libm::sincos(laps * TAU);
        if self.laps.replace(laps as u32) != laps as u32 {
            game.print(format_args!("{} has done lap {}", game.name(game.entity())?, laps as u32));
        }
        game.set_position(game.entity(), [x + (self.radius * cos) as f32, y, z + (self.radius * sin) as f32])
    }
}

fn main() -> std::process::ExitCode {
    Player::new().script::<Orbit>("Orbit").project(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/orbit-project")).run()
}
