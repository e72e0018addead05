//! Attaching a script to an entity.

use super::component;
use crate::schema::{AssetPath, Fields, asset};

component! {
    /// Runs a Luau file, or a Rust script that the player has registered.
    Script: Plain {
        /// The Luau file to run.
        source: AssetPath<asset::Script> = AssetPath::NONE;
        /// The name of a Rust script to run in place of a file.
        native: String = String::new();
        /// Values that replace the defaults of the script's properties.
        properties: Fields = Fields::new();
    }
}

impl Script {
    /// The file's path, or the Rust script's name.
    pub fn label(&self) -> &str {
        if self.native.is_empty() { &self.source } else { &self.native }
    }
}
