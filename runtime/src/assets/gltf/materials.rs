//! A glTF file's materials and their textures.

use super::data::{Data, damaged, embedded, item, locate};
use super::glossiness;
use crate::assets::material::{Alpha, Glass, Material, Surface};
use crate::assets::texture::{Image, Map, Sampling, Wrap};
use crate::base::{Code, Problem, Result};
use crate::schema::asset;
use glam::{Affine2, Vec2, Vec3};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::sync::Arc;

/// What the `gltf` crate gives a texture that has no source.
const NO_SOURCE: usize = u32::MAX as usize;

/// A surface, and the file's numbers for the two sets of coordinates that its maps use.
pub(super) type ImportedMaterial = (Arc<Surface>, [u32; 2]);

pub(super) struct Materials<'a> {
    data: &'a Data<'a>,
    images: FxHashMap<usize, Result<Arc<Image>, Problem>>,
    /// Whether a material has used a texture that has no picture.
    pub lacks_source: bool,
    pub problems: Vec<Problem>,
}

/// The extensions of a material or of a texture's use, whichever type the crate gives them.
fn extension(extensions: &impl serde::Serialize, name: &str) -> Value {
    serde_json::to_value(extensions).unwrap_or_default()[name].clone()
}

fn sampling(sampler: &json::texture::Sampler) -> Sampling {
    let wrap = |mode| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampling {
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        is_nearest: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
        skips_mipmaps: matches!(sampler.min_filter, Some(Valid(MinFilter::Nearest | MinFilter::Linear))),
    }
}

fn glass(material: &json::Material) -> Glass {
    let number = |name, field, default| extension(&material.extensions, name)[field].as_f64().unwrap_or(default) as f32;
    Glass {
        transmission: number("KHR_materials_transmission", "transmissionFactor", 0.0).clamp(0.0, 1.0),
        ior: number("KHR_materials_ior", "ior", 1.5).clamp(1.0, 3.0),
        thickness: number("KHR_materials_volume", "thicknessFactor", 0.0).clamp(0.0, 100.0),
        is_imported: true,
    }
}

fn transform(extension: &Value) -> Affine2 {
    let number = |value: &Value, default| value.as_f64().unwrap_or(default) as f32;
    let pair =
        |name: &str, default| Vec2::new(number(&extension[name][0], default), number(&extension[name][1], default));
    // V points down, so the turn goes the other way.
    Affine2::from_scale_angle_translation(pair("scale", 1.0), -number(&extension["rotation"], 0.0), pair("offset", 0.0))
}

impl<'a> Materials<'a> {
    pub fn new(data: &'a Data<'a>) -> Self {
        Self { data, images: FxHashMap::default(), lacks_source: false, problems: Vec::new() }
    }

    /// The outer error fails the whole model, and the inner one only this image.
    fn image(&mut self, index: Index<json::Image>) -> Result<Result<Arc<Image>, Problem>> {
        let data = self.data;
        let image = item(&data.root.images, index)?;
        if let Some(known) = self.images.get(&index.value()) {
            return Ok(known.clone());
        }
        let name = format!("{} (image {index})", data.path);
        let loaded = match (&image.uri, image.buffer_view) {
            (Some(uri), _) if embedded(uri).is_some() => Image::from_bytes(data.loader, &name, data.fetch(uri)),
            (Some(uri), _) => locate(data.path, uri).map_or_else(
                |error| Image::from_bytes(data.loader, &name, Err(error)),
                |path| data.loader.get::<asset::Picture>(&path),
            ),
            (_, view) => Image::from_bytes(
                data.loader,
                &name,
                view.ok_or_else(|| damaged("it has no data")).and_then(|it| data.view(it)).map(Vec::from),
            ),
        };
        data.spend(loaded.as_ref().map_or(0, |it| u64::from(it.dimensions().element_product()) / 8))?;
        self.images.insert(index.value(), loaded.clone());
        Ok(loaded)
    }

    pub fn read(&mut self, material: &json::Material) -> Result<ImportedMaterial> {
        let pbr = &material.pbr_metallic_roughness;
        let root = &self.data.root;
        let strength = extension(&material.extensions, "KHR_materials_emissive_strength")["emissiveStrength"].as_f64();
        let mut surface = Surface {
            color: pbr.base_color_factor.0.into(),
            emission: Vec3::from(material.emissive_factor.0) * strength.unwrap_or(1.0) as f32,
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            normal_scale: material.normal_texture.as_ref().map_or(1.0, |it| it.scale),
            occlusion_strength: material.occlusion_texture.as_ref().map_or(1.0, |it| it.strength.0),
            alpha: match material.alpha_mode {
                Valid(AlphaMode::Mask) => Alpha::Mask { cutoff: material.alpha_cutoff.unwrap_or_default().0.into() },
                Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: material.double_sided,
            unlit: extension(&material.extensions, "KHR_materials_unlit").is_object(),
            glass: glass(material),
            ..Surface::of(&Material::default())
        };
        macro_rules! uses {
            ($($map:expr),+) => { [$($map.as_ref().map(|it| (it.index, it.tex_coord, extension(&it.extensions, "KHR_texture_transform")))),+] };
        }
        let uses = uses!(
            pbr.base_color_texture,
            material.emissive_texture,
            pbr.metallic_roughness_texture,
            material.normal_texture,
            material.occlusion_texture
        );
        let mut sets = Vec::new();
        for (slot, (texture, set, uv_transform)) in
            uses.into_iter().enumerate().filter_map(|(slot, it)| Some((slot, it?)))
        {
            let texture = item(&root.textures, texture)?;
            if texture.source.value() == NO_SOURCE {
                self.lacks_source = true;
                continue;
            }
            let set = uv_transform["texCoord"].as_u64().map_or(set, |it| it as u32);
            if !sets.contains(&set) {
                sets.push(set);
            }
            let uv_set = sets.iter().position(|&it| it == set).filter(|&it| it < 2).unwrap_or(0);
            let sampling =
                texture.sampler.map(|it| item(&root.samplers, it)).transpose()?.map(sampling).unwrap_or_default();
            let map = self.image(texture.source)?.map(|image| Map {
                image,
                sampling,
                uv_set,
                transform: transform(&uv_transform),
            });
            surface.set_map(slot, map, &mut self.problems);
        }
        if let glossiness @ Value::Object(_) = extension(&material.extensions, glossiness::ONLY_FORM) {
            glossiness::convert(&mut surface, &glossiness);
        }
        if sets.len() > 2 {
            let message =
                "a material uses more than two sets of texture coordinates, so some maps are misplaced; use two";
            self.problems.push(Problem::warning(Code::UnsupportedAsset, self.data.path, message));
        }
        Ok((Arc::new(surface), [0, 1].map(|slot| sets.get(slot).copied().unwrap_or(slot as u32))))
    }
}
