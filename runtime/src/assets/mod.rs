//! Models, materials, clips, pictures, fonts and sounds. Each file is read once. One that is unusable gives a problem, and a
//! placeholder where there can be one.

mod blocks;
pub(crate) mod box_tree;
mod cache;
mod cards;
pub mod clip;
mod decoders;
pub mod font;
mod gltf;
#[cfg(feature = "gpu")]
mod levels;
mod loaders;
pub mod machine;
pub mod material;
pub mod model;
mod parameters;
mod picture;
mod pool;
mod primitives;
mod reach;
mod rest;
pub mod rig;
pub mod shader;
pub mod shape;
mod sound;
pub mod texture;
mod variants;

pub use blocks::BlockForm;
pub use cache::Assets;
pub use cards::Card;
pub use decoders::{Decoders, ModelSource, OpenedPicture};
pub use gltf::container::Container;
pub use gltf::fixtures::Fixtures;
pub use gltf::links::relink;
pub use loaders::AssetProblem;
pub use material::{Material, Surface};
pub use model::ModelFile;
pub use parameters::ParameterFields;
pub use picture::convert_picture;
pub use shape::{MeshSource, Shape};
pub use sound::{Sound, Stream};

use crate::base::{Code, Error, Problem};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Tells assets apart, so that the GPU can keep a copy of each.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

fn invalid(message: impl Into<Box<str>>) -> Error {
    Error::coded(Code::InvalidAsset, message)
}

/// The problem of an asset that cannot be loaded. `consequence` says what the game does without it.
fn unusable(path: &str, consequence: &str, error: &Error) -> Problem {
    match error.code() {
        // No game is exported, so there is no consequence to tell.
        Code::ExcludedFile => Problem::in_file(path, error),
        code => Problem::error(code, path, format!("{consequence}: {error}")),
    }
}
