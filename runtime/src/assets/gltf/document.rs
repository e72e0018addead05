//! A glTF file's JSON, brought into the form that the `gltf` crate's structs take. They are stricter than the format.

use super::data::damaged;
use crate::assets::invalid;
use crate::base::{Result, refuse};
use gltf::json::Root;
use serde_json::{Value, json};

const KNOWN_EXTENSIONS: &[&str] = &[
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_ior",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];
/// The beginnings of the names of extensions without which a model still has its shape and its colours.
const DISPENSABLE_EXTENSIONS: &[&str] = &["KHR_materials_", "KHR_animation_pointer", "KHR_xmp", "EXT_lights_"];

/// The JSON, and a GLB's binary chunk.
pub(super) fn unpack(bytes: &[u8]) -> Result<(Value, Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(bytes)?, None));
    }
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let cut_short = || damaged("it is not as long as its header says");
    if let Some(version) = word(bytes, 4).filter(|&version| version != 2) {
        refuse!(InvalidAsset: "it is GLB version {version}; export it as glTF 2.0");
    }
    let mut rest = word(bytes, 8).and_then(|length| bytes.get(12..length)).ok_or_else(cut_short)?;
    let mut text = None;
    let mut binary = None;
    while binary.is_none()
        && let Some(header) = rest.split_off(..8)
    {
        let chunk = word(header, 0).and_then(|length| rest.split_off(..length)).ok_or_else(cut_short)?;
        match &header[4..] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = Some(chunk),
            // Extensions may add chunks of their own.
            _ => {}
        }
    }
    Ok((parse(text.ok_or_else(|| damaged("it has no JSON"))?)?, binary))
}

fn parse(bytes: &[u8]) -> Result<Value> {
    let text = crate::files::decode(bytes).filter(|text| text.trim_start().starts_with('{'));
    let text = text.ok_or_else(|| invalid("it is not a glTF or GLB file; export it as one"))?;
    // Some exporters pad a GLB's JSON with zeros.
    serde_json::from_str(text.trim_end_matches('\0')).map_err(damaged)
}

/// The required extensions that the model can be shown without. Any other unknown one is an error.
pub(super) fn check_support(json: &Value) -> Result<Vec<String>> {
    if let Some(version) = json["asset"]["version"].as_str().filter(|version| !version.starts_with('2')) {
        refuse!(InvalidAsset: "it is glTF {version}; export it as glTF 2.0");
    }
    let required = json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut left_out = Vec::new();
    for name in required.filter(|name| !KNOWN_EXTENSIONS.contains(name)) {
        if !DISPENSABLE_EXTENSIONS.iter().any(|start| name.starts_with(start)) {
            refuse!(InvalidAsset: "it needs the extension {name}, which Cuelight does not have; export it without that");
        }
        left_out.push(name.to_owned());
    }
    Ok(left_out)
}

pub(super) fn into_root(mut json: Value) -> Result<Root> {
    simplify(&mut json);
    for scene in items(&mut json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for animation in items(&mut json, "animations") {
        // What a channel with no node moves is up to an extension.
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
    for material in items(&mut json, "materials") {
        use_diffuse_color(material);
    }
    for texture in items(&mut json, "textures").filter(|it| it.is_object() && it["source"].is_null()) {
        let sources = ["EXT_texture_webp", "KHR_texture_basisu"].map(|name| &texture["extensions"][name]["source"]);
        let offered = sources.into_iter().find(|it| !it.is_null()).cloned();
        if let Some(source) = offered {
            texture["source"] = source;
        }
    }
    serde_json::from_value(json).map_err(damaged)
}

/// The items of one of an object's lists.
pub(super) fn items<'a>(object: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Makes `3.0` into `3`. Removes what is never read and may have any form, and fields that are null.
fn simplify(value: &mut Value) {
    match value {
        Value::Number(number) => {
            if let Some(float) = number.as_f64()
                && float.is_sign_positive()
                && float.fract() == 0.0
                && float <= f64::from(u32::MAX)
            {
                *number = (float as u32).into();
            }
        }
        Value::Array(items) => {
            for item in items {
                simplify(item);
            }
        }
        Value::Object(fields) => {
            fields.retain(|name, field| !(field.is_null() || name == "extras" || name == "cameras"));
            for field in fields.values_mut() {
                simplify(field);
            }
        }
        _ => {}
    }
}

/// Has the maps of a material with only the older specular-glossiness form read, for `glossiness` to convert.
fn use_diffuse_color(material: &mut Value) {
    let old = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    if !old.is_object() || !material["pbrMetallicRoughness"].is_null() {
        return;
    }
    let mut new = json!({
        "baseColorFactor": old["diffuseFactor"],
        "baseColorTexture": old["diffuseTexture"],
        "metallicRoughnessTexture": old["specularGlossinessTexture"],
        "metallicFactor": 0,
        "roughnessFactor": 1.0 - old["glossinessFactor"].as_f64().unwrap_or(1.0),
    });
    simplify(&mut new);
    material["extensions"][super::glossiness::ONLY_FORM] = old.clone();
    material["pbrMetallicRoughness"] = new;
}
