//! Makes the models, the picture and the sounds of the samples `coin-run` and `vault`: `cargo run --example make-art`.

mod glb;
mod models;
mod shapes;
mod sounds;

use cuelight_runtime::glam::Vec2;
use std::path::Path;

/// What `vault` shares with `coin-run`.
const VAULT_FILES: [&str; 6] =
    ["models/hero.glb", "models/coin.glb", "sounds/coin.wav", "sounds/fall.wav", "sounds/goal.wav", "sounds/jump.wav"];

fn coin_icon() -> image::RgbaImage {
    image::RgbaImage::from_fn(96, 96, |x, y| {
        let at = Vec2::new(x as f32 - 47.5, y as f32 - 47.5);
        let inside = |distance: f32| (0.5 - distance).clamp(0.0, 1.0);
        let face = inside(at.length() - 34.0);
        let mark = inside((at.x.abs() + at.y.abs() * 0.7) - 14.0);
        let shade = |rim: f32, middle: f32| (rim + (middle - rim) * (face - mark)) as u8;
        image::Rgba([
            shade(255.0, 240.0),
            shade(208.0, 160.0),
            shade(74.0, 30.0),
            (inside(at.length() - 46.0) * 255.0) as u8,
        ])
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("projects/coin-run");
    for folder in ["models", "sounds", "textures"] {
        std::fs::create_dir_all(root.join(folder))?;
    }
    for (name, model) in models::all() {
        std::fs::write(root.join(format!("models/{name}.glb")), model.to_bytes())?;
    }
    for (name, samples) in sounds::all() {
        std::fs::write(root.join(format!("sounds/{name}.wav")), sounds::wave(&samples))?;
    }
    for file in VAULT_FILES {
        std::fs::copy(root.join(file), root.join("../vault").join(file))?;
    }
    Ok(coin_icon().save(root.join("textures/coin.png"))?)
}
