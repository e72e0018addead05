//! A glTF file's JSON and its binary chunk, as the editor's converters read and write them.

use super::data::{damaged, embedded, fetch};
use super::document::unpack;
use super::links::ESCAPED;
use crate::assets::decoders::needs_export;
use crate::assets::{Decoders, ModelSource};
use crate::base::{Result, has_extension, refuse};
use percent_encoding::utf8_percent_encode;
use serde_json::Value;

/// The field of `asset.extras` in which a converted model keeps its warnings, so that an exported game has them too.
const WARNINGS: &str = "cuelightWarnings";

#[derive(Clone, Default)]
pub struct Container {
    pub json: Value,
    pub binary: Option<Vec<u8>>,
}

impl Container {
    /// The extensions whose decoders only the editor has.
    pub const COMPRESSIONS: [&str; 3] =
        ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (json, binary) = unpack(bytes)?;
        Ok(Self { json, binary: binary.map(Vec::from) })
    }

    pub fn to_glb(&self) -> Result<Vec<u8>> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let json = self.json.to_string().into_bytes().into();
        gltf::Glb { header, json, bin: self.binary.as_deref().map(Into::into) }.to_vec().map_err(damaged)
    }

    /// The compression that it cannot be read without. A file that only offers one has plain data too.
    pub fn required_compression(&self) -> Option<&str> {
        let required = self.json["extensionsRequired"].as_array()?;
        required.iter().filter_map(Value::as_str).find(|name| Self::COMPRESSIONS.contains(name))
    }

    /// The URI by which a model names the file at this relative path.
    pub fn uri_of(path: &str) -> String {
        utf8_percent_encode(path, ESCAPED).to_string()
    }

    pub fn is_embedded(uri: &str) -> bool {
        embedded(uri).is_some()
    }

    pub fn warn(&mut self, message: String) {
        let warnings = &mut self.json["asset"]["extras"][WARNINGS];
        match warnings.as_array_mut() {
            Some(list) if list.iter().any(|it| *it == message) => {}
            Some(list) => list.push(message.into()),
            None => *warnings = vec![message].into(),
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        serde_json::from_value(self.json["asset"]["extras"][WARNINGS].clone()).unwrap_or_default()
    }
}

impl ModelSource<'_> {
    /// Whether this is an FBX or an OBJ. An exported one keeps its name, but is a GLB.
    pub fn is_foreign(&self) -> bool {
        has_extension(self.path, &["fbx", "obj"]) && !self.bytes.starts_with(b"glTF")
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        (self.depend_on)(path);
        self.files.read(path)
    }

    /// The data that a glTF file's URI holds or names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        fetch(self.path, uri, |path| self.read(path))
    }

    /// The model as plain glTF.
    pub(super) fn open(&self) -> Result<Container> {
        if has_extension(self.path, &["blend"]) {
            refuse!(InvalidAsset:
                "only Blender reads its own files; there, choose File > Export > glTF 2.0, and use the .glb that it writes"
            );
        }
        let what = if self.is_foreign() {
            "an FBX or an OBJ".to_owned()
        } else {
            let container = Container::read(self.bytes)?;
            let Some(compression) = container.required_compression() else { return Ok(container) };
            format!("a model with {compression}")
        };
        let decoders = Decoders::installed().ok_or_else(|| needs_export(&what))?;
        Container::read(&(decoders.convert_model)(self)?)
    }
}
