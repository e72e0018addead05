//! What Export puts in the place of a file that a player cannot read. It keeps the path, so all that names it stays.

use super::convert_model;
use super::glb::{Glb, index, list};
use cuelight_runtime::assets::{Container, ModelSource, convert_picture};
use cuelight_runtime::base::{Result, has_extension};
use cuelight_runtime::files::Files;
use cuelight_runtime::schema::AssetKind;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// Gives `None` for a file that a player reads as it is.
pub fn convert_for_player(files: &Files, path: &str, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    super::install();
    match AssetKind::of(path) {
        Some(AssetKind::Picture) => convert_picture(bytes),
        Some(AssetKind::Model) if !has_extension(path, &["blend"]) => {
            convert_with_pictures(&ModelSource { path, bytes, files, depend_on: &|_| {} })
        }
        _ => Ok(None),
    }
}

fn convert_with_pictures(source: &ModelSource) -> Result<Option<Vec<u8>>> {
    if source.is_foreign() || Container::read(source.bytes)?.required_compression().is_some() {
        let mut glb = convert_model(source)?;
        convert_embedded_pictures(&mut glb, source)?;
        return glb.into_bytes().map(Some);
    }
    let mut glb = Glb::read(source)?;
    if convert_embedded_pictures(&mut glb, source)? { glb.into_bytes().map(Some) } else { Ok(None) }
}

/// The picture that is drawn for a texture: the one that every reader of glTF takes, or else an extension's.
fn source_of(texture: &Value) -> Option<usize> {
    let offered = ["EXT_texture_webp", "KHR_texture_basisu"].map(|name| &texture["extensions"][name]["source"]);
    [&texture["source"]].into_iter().chain(offered).find_map(index)
}

/// Gives whether there were any to convert.
fn convert_embedded_pictures(glb: &mut Glb, source: &ModelSource) -> Result<bool> {
    let used: BTreeSet<usize> = list(&glb.json()["textures"]).iter().filter_map(source_of).collect();
    let mut replaced = Vec::new();
    for number in used {
        let image = glb.json()["images"][number].clone();
        let converted = match image["uri"].as_str() {
            Some(uri) if Container::is_embedded(uri) => source.fetch(uri).and_then(|bytes| convert_picture(&bytes)),
            Some(_) => continue,
            None => glb.view(&image["bufferView"]).and_then(convert_picture),
        };
        // The rest of the model is still of use, and checking the game reports this picture.
        let Ok(Some(converted)) = converted else { continue };
        let view = glb.add_view(converted)?;
        glb.container.json["images"][number] = json!({"bufferView": view, "mimeType": "image/png"});
        replaced.push(image);
    }
    for image in &replaced {
        glb.empty_view(&image["bufferView"]);
    }
    Ok(!replaced.is_empty())
}
