//! The formats that only authoring needs. The editor installs their decoders and Export converts such files, so a
//! player links none of them.

use crate::base::{Error, Result};
use crate::files::Files;
use image::{ImageDecoder, ImageResult};
use std::sync::OnceLock;

/// A picture's decoder, which has read only the header.
pub type OpenedPicture<'a> = ImageResult<Box<dyn ImageDecoder + 'a>>;

pub struct Decoders {
    /// Gives `None` for bytes that are in none of its formats.
    pub open_picture: fn(&[u8]) -> Option<OpenedPicture<'_>>,
    /// Gives a GLB that needs no decoder.
    pub convert_model: fn(&ModelSource) -> Result<Vec<u8>>,
}

/// A model's file, and the way to the files that it names.
pub struct ModelSource<'a> {
    pub path: &'a str,
    pub bytes: &'a [u8],
    pub files: &'a Files,
    /// Is told of each file that is read or looked for, so that a change to it loads the model again.
    pub depend_on: &'a dyn Fn(&str),
}

static INSTALLED: OnceLock<Decoders> = OnceLock::new();

impl Decoders {
    /// They serve every project that this program opens.
    pub fn install(self) {
        _ = INSTALLED.set(self);
    }

    pub(super) fn installed() -> Option<&'static Self> {
        INSTALLED.get()
    }
}

/// What a player says of a file that has not been through Export.
pub(super) fn needs_export(what: &str) -> Error {
    super::invalid(format!(
        "a player reads {what} only once Export has converted it; export the game, or use `cuelight run`"
    ))
}
