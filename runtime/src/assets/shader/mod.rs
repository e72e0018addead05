//! Custom shaders. A file's functions are joined to the engine's own, and the whole is checked without a GPU.

mod compose;
mod declarations;
mod words;

#[cfg(feature = "gpu")]
pub(crate) use compose::{FRAME_WGSL, standard_surface_wgsl};

use super::cache::Loader;
use super::{Assets, unusable};
use crate::base::{Code, Problem, Source};
use crate::schema::Field;
use std::sync::Arc;

/// How many parameters a shader may declare. The engine's WGSL has room for this many.
pub(crate) const MAX_PARAMETERS: usize = 16;
const MAX_BYTES: usize = 256 << 10;

/// A shader that is known to compile.
#[derive(Debug)]
pub struct Shader {
    pub(crate) id: u64,
    /// The whole module, with the engine's part.
    pub(crate) wgsl: String,
    pub parameters: Vec<Field>,
    /// Whether it is for a ScreenEffect, and not for a material.
    pub is_effect: bool,
    pub(crate) needs: Needs,
}

/// What a shader does that the renderer must prepare for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub reads_color: bool,
    pub reads_depth: bool,
    pub reads_time: bool,
    pub discards: bool,
    pub moves_vertices: bool,
}

pub struct ShaderFile {
    /// While the file has a fault, this is its last version that had none.
    pub shader: Option<Arc<Shader>>,
    pub problem: Option<Problem>,
}

impl ShaderFile {
    pub(super) fn load(loader: &Loader, path: &str) -> Arc<Self> {
        let text = loader.read_text(path).map_err(|error| unusable(path, "this shader cannot be used", &error));
        let compiled = text.and_then(|text| {
            if text.len() > MAX_BYTES {
                let message = format!("a shader may have at most {} KiB; make it shorter", MAX_BYTES >> 10);
                return Err(Problem::error(Code::LimitExceeded, path, message));
            }
            compose::compile(&Source::new(path, text))
        });
        let good = &mut loader.cache().good_shaders;
        let problem = compiled.map(|shader| good.insert(path.to_owned(), Arc::new(shader))).err();
        Arc::new(Self { shader: good.get(path).cloned(), problem })
    }
}

impl Assets {
    /// Falls back on another cache's shaders, for the files that have gained a fault since that one read them.
    pub fn keep_shaders_of(&self, older: &Self) {
        let known = older.cache().good_shaders.clone();
        let good = &mut self.cache().good_shaders;
        for (path, shader) in known {
            good.entry(path).or_insert(shader);
        }
    }
}
