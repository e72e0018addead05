//! FBX and MTL materials, as metallic-roughness ones.

use crate::project::formats::glb::Glb;
use cuelight_runtime::base::Result;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use ufbx::{Material, MaterialMap, ShaderType, Texture, WrapMode};

const REPEAT: u32 = 10497;
const CLAMP: u32 = 33071;
/// For a material with no highlight to go by.
const MATT: f64 = 0.9;

fn number(map: &MaterialMap) -> Option<f64> {
    Some(map.value_vec4.x).filter(|it| map.has_value && it.is_finite())
}

fn color(map: &MaterialMap) -> Option<[f64; 3]> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = if map.value_components == 1 { [x; 3] } else { [x, y, z] };
    Some(color).filter(|it| map.has_value && it.iter().all(|it| it.is_finite()))
}

fn path_of(texture: &Texture) -> &str {
    let names = [&texture.relative_filename, &texture.filename, &texture.absolute_filename];
    names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name)
}

/// The first picture of a map, which may be layers or a graph of nodes.
fn picture(map: &MaterialMap) -> Option<&Texture> {
    let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    (&texture.file_textures).into_iter().find(|it| !it.content.is_empty() || !path_of(it).is_empty())
}

fn roughness(material: &Material) -> f64 {
    if material.shader_type == ShaderType::WavefrontMtl && !material.features.pbr.enabled {
        // `Ns` goes up to 1,000, where FBX's exponent ends at 100.
        return number(&material.fbx.specular_exponent).map_or(MATT, |it| 1.0 - (it.max(0.0) / 1000.0).sqrt());
    }
    number(&material.pbr.roughness).unwrap_or(MATT)
}

fn opacity(material: &Material) -> f64 {
    // Exporters disagree on what FBX's transparency means, but most also write this.
    let written = ufbx::find_prop(&material.element.props, "Opacity").map(|prop| prop.value_vec4.x);
    number(&material.pbr.opacity).or(written).filter(|it| it.is_finite()).unwrap_or(1.0)
}

/// A bump map may hold heights or normals, and only its name tells which.
fn normal_map(material: &Material) -> Option<&Texture> {
    let bump = picture(&material.fbx.bump);
    let holds_normals = |texture: &&Texture| {
        let name = path_of(texture).rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        ["nor", "nrm", "_n."].iter().any(|part| name.contains(part))
    };
    let is_the_bump = |texture: &&Texture| bump.is_some_and(|bump| path_of(bump) == path_of(texture));
    let is_mtl = material.shader_type == ShaderType::WavefrontMtl;
    picture(&material.pbr.normal_map).filter(|it| !(is_mtl && is_the_bump(it))).or(bump.filter(holds_normals))
}

struct Writer<'a> {
    glb: &'a mut Glb,
    /// The index of each picture, by its path.
    images: FxHashMap<String, usize>,
}

impl Writer<'_> {
    fn image(&mut self, texture: &Texture) -> Result<usize> {
        let path = path_of(texture);
        if let Some(&index) = self.images.get(path)
            && !path.is_empty()
        {
            return Ok(index);
        }
        let image = if texture.content.is_empty() {
            json!({"uri": path})
        } else {
            json!({"bufferView": self.glb.add_view(texture.content.to_vec())?})
        };
        let index = self.glb.add("images", image);
        self.images.insert(path.to_owned(), index);
        Ok(index)
    }

    /// What a glTF material says to use a texture.
    fn texture(&mut self, texture: Option<&Texture>) -> Result<Value> {
        let Some(texture) = texture else { return Ok(Value::Null) };
        let source = self.image(texture)?;
        let [across, down] =
            [texture.wrap_u, texture.wrap_v].map(|it| if it == WrapMode::Clamp { CLAMP } else { REPEAT });
        let sampler = self.glb.add("samplers", json!({"wrapS": across, "wrapT": down}));
        let index = self.glb.add("textures", json!({"source": source, "sampler": sampler}));
        let ufbx::Transform { translation, scale, .. } = texture.uv_transform;
        // V points up in these formats, and down in glTF.
        let transform = json!({"scale": [scale.x, scale.y], "offset": [translation.x, 1.0 - scale.y - translation.y]});
        Ok(json!({"index": index, "extensions": {"KHR_texture_transform": transform}}))
    }

    fn material(&mut self, material: &Material) -> Result<Value> {
        let pbr = &material.pbr;
        // A texture takes the place of the colour that it is connected to, where glTF would multiply them.
        let tint =
            |map: &MaterialMap, default| if picture(map).is_some() { [1.0; 3] } else { color(map).unwrap_or(default) };
        let [red, green, blue] = tint(&pbr.base_color, [0.8; 3]);
        let has_holes = [&pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor]
            .into_iter()
            .any(|map| picture(map).is_some());
        let alpha = if has_holes { 1.0 } else { opacity(material).clamp(0.0, 1.0) };
        let alpha_mode = match (has_holes, alpha < 1.0) {
            (true, _) => "MASK",
            (false, true) => "BLEND",
            (false, false) => "OPAQUE",
        };
        // A grey picture has its roughness in green, where glTF looks for it.
        let rough_map =
            if material.features.pbr.enabled || is_from_blender(material) { picture(&pbr.roughness) } else { None };
        let metal_map = picture(&pbr.metalness);
        let is_packed = metal_map.zip(rough_map).is_some_and(|(metal, rough)| path_of(metal) == path_of(rough));
        if metal_map.is_some() && !is_packed {
            self.glb.container.warn("its maps of metalness are left out; export it as glTF, which packs them".into());
        }
        let metallic = match (is_packed, rough_map.or(metal_map)) {
            (true, _) => 1.0,
            (false, Some(_)) => 0.0,
            (false, None) => number(&pbr.metalness).unwrap_or(0.0).clamp(0.0, 1.0),
        };
        let strength = number(&pbr.emission_factor).unwrap_or(1.0).max(0.0);
        Ok(json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, alpha],
                "baseColorTexture": self.texture(picture(&pbr.base_color))?,
                "metallicFactor": metallic,
                "roughnessFactor": if rough_map.is_some() { 1.0 } else { roughness(material).clamp(0.0, 1.0) },
                "metallicRoughnessTexture": self.texture(rough_map)?,
            },
            "normalTexture": self.texture(normal_map(material))?,
            "occlusionTexture": self.texture(picture(&pbr.ambient_occlusion))?,
            "emissiveTexture": self.texture(picture(&pbr.emission_color))?,
            "emissiveFactor": tint(&pbr.emission_color, [0.0; 3]),
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": strength}},
            "alphaMode": alpha_mode,
            "doubleSided": has_holes || material.features.double_sided.enabled,
        }))
    }
}

fn is_from_blender(material: &Material) -> bool {
    material.shader_type == ShaderType::BlenderPhong
}

pub(super) fn add_all(glb: &mut Glb, scene: &ufbx::Scene) -> Result {
    let mut writer = Writer { glb, images: FxHashMap::default() };
    for material in &scene.materials {
        let json = writer.material(material)?;
        writer.glb.add("materials", json);
    }
    Ok(())
}
