//! The formats that only authoring needs. Each is turned into one that the runtime reads: in memory while a project is
//! open, and for good by Export. So the editor and an exported game load the very same numbers.

mod draco;
mod exporting;
mod fbx;
mod glb;
mod links;
mod meshopt;
mod pictures;

pub use exporting::convert_for_player;
pub use links::{files_named_by, is_fbx_or_obj};

use cuelight_runtime::assets::{Decoders, ModelSource};
use cuelight_runtime::base::{Code, Error, Result};
use glb::Glb;

/// Lets every project in this program use these formats.
pub fn install() {
    Decoders { open_picture: pictures::open, convert_model: |source| convert_model(source)?.into_bytes() }.install();
}

fn convert_model(source: &ModelSource) -> Result<Glb> {
    if source.is_foreign() {
        return fbx::convert(source);
    }
    let mut glb = Glb::read(source)?;
    draco::decompress(&mut glb)?;
    Ok(glb)
}

fn damaged(what: impl std::fmt::Display) -> Error {
    Error::coded(Code::InvalidAsset, format!("it is damaged ({what}); export it again"))
}

fn too_large() -> Error {
    Error::coded(Code::LimitExceeded, "it claims more data than a model may have; split it, or export it again")
}
