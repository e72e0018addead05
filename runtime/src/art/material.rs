//! What a surface is made of: as a material's file gives it, and as it is drawn.

use super::Art;
use super::texture::{Image, Map};
use crate::format::{comment_lines, read_record, write_record};
use crate::problem::{Problem, Result, Source};
use crate::schema::{Color, FieldType, Record, record, variants};
use glam::{Affine2, Vec2, Vec3, Vec4};
use std::sync::{Arc, LazyLock};

pub const EXTENSION: &str = "material.ron";
pub const PICTURES: &str = "png|jpg|jpeg";

variants! {
    Alpha {
        Opaque,
        Mask {
            /// What is less opaque than this is cut away.
            cutoff: f64 = 0.5, range(0.0, 1.0);
        },
        Blend,
    }
}

record! {
    /// What a material's file holds. Each number and colour multiplies its map.
    Material {
        /// The colour of the surface, and how opaque it is.
        color: Color = Color::WHITE;
        /// A picture of the surface's colour.
        color_map: String = String::new(), path(PICTURES);
        /// 0 for paint, wood and stone; 1 for bare metal.
        metallic: f64 = 0.0, range(0.0, 1.0);
        /// 0 is a mirror; 1 is chalk.
        roughness: f64 = 0.6, range(0.0, 1.0);
        /// Roughness in its green, and metal in its blue.
        metallic_map: String = String::new(), path(PICTURES);
        /// Bumps, with green up.
        normal_map: String = String::new(), path(PICTURES);
        /// How much ambient light reaches each place, in its red.
        occlusion_map: String = String::new(), path(PICTURES);
        /// The light that it gives off.
        emission: Color = Color::from_bytes([0, 0, 0, 255]);
        /// Above 1, it glows.
        emission_strength: f64 = 1.0, range(0.0, 100.0);
        /// Where it gives off light.
        emission_map: String = String::new(), path(PICTURES);
        /// How many times the maps repeat.
        tiling: f64 = 1.0, at_least(0.001);
        /// What the colour's alpha does.
        alpha: Alpha = Alpha::Opaque;
        /// Draws the backs of triangles too.
        double_sided: bool = false;
        /// Ignores all light.
        unlit: bool = false;
    }
}

/// Colours are linear.
#[derive(Clone, Debug)]
pub struct Surface {
    pub(crate) id: u64,
    pub color: Vec4,
    pub emission: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    pub faces_camera: bool,
    /// Colour, emission, metal and roughness, normals, occlusion. The first two are sRGB.
    pub maps: [Option<Map>; 5],
}

impl Surface {
    /// With no maps yet.
    pub(super) fn of(material: &Material) -> Self {
        Self {
            id: super::unique_id(),
            color: material.color.to_linear().extend(material.color.0[3]),
            emission: material.emission.to_linear() * material.emission_strength as f32,
            metallic: material.metallic as f32,
            roughness: material.roughness as f32,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: material.alpha,
            double_sided: material.double_sided,
            unlit: material.unlit,
            faces_camera: false,
            maps: Default::default(),
        }
    }

    /// White paint, for a mesh to tint.
    pub fn plain(is_clear: bool) -> &'static Arc<Self> {
        static PLAIN: LazyLock<[Arc<Surface>; 2]> = LazyLock::new(|| {
            [Alpha::Opaque, Alpha::Blend].map(|alpha| Arc::new(Surface::of(&Material { alpha, ..Material::default() })))
        });
        &PLAIN[usize::from(is_clear)]
    }

    pub fn placeholder() -> &'static Arc<Self> {
        static PINK: LazyLock<Arc<Surface>> = LazyLock::new(|| {
            let mut surface = Surface::of(&Material { unlit: true, ..Material::default() });
            surface.maps[0] = Some(Map::plain(Image::placeholder()));
            Arc::new(surface)
        });
        &PINK
    }

    /// A picture that cannot be read makes the whole surface pink, since a missing bump would go unseen.
    pub(super) fn set_map(&mut self, slot: usize, map: Result<Map, Problem>, problems: &mut Vec<Problem>) {
        match map {
            Ok(map) => _ = self.maps[slot].get_or_insert(map),
            Err(problem) => {
                (self.maps[0], self.color) = (Some(Map::plain(Image::placeholder())), Vec4::ONE);
                problems.extend((!problems.contains(&problem)).then_some(problem));
            }
        }
    }
}

pub struct MaterialFile {
    /// None if it cannot be read.
    pub material: Option<Material>,
    pub text: String,
    pub surface: Arc<Surface>,
    pub problems: Vec<Problem>,
}

impl Material {
    /// The comments of `old` go at the top.
    pub fn to_ron(&self, old: &str) -> String {
        comment_lines(old) + &write_record("Material", Self::schema(), &self.values())
    }
}

impl MaterialFile {
    pub(super) fn load(art: &Art, path: &str) -> Self {
        Self::parse(art, path, art.files.read_text(path))
    }

    pub(super) fn parse(art: &Art, path: &str, text: Result<String>) -> Self {
        let read = text
            .clone()
            .map_err(|error| Problem::error(path, format!("this material is shown as pink squares: {error}")));
        let read = read.and_then(|text| read_record(&Source::new(path, text), "Material", Material::schema()));
        let (text, mut problems) = (text.unwrap_or_default(), Vec::new());
        let material = match read {
            Ok(value) => Material::from_value(value).unwrap_or_default(),
            Err(problem) => {
                return Self { material: None, text, surface: Surface::placeholder().clone(), problems: vec![problem] };
            }
        };
        let (mut surface, transform) =
            (Surface::of(&material), Affine2::from_scale(Vec2::splat(material.tiling as f32)));
        let paths = [
            &material.color_map,
            &material.emission_map,
            &material.metallic_map,
            &material.normal_map,
            &material.occlusion_map,
        ];
        for (slot, path) in paths.into_iter().enumerate().filter(|(_, path)| !path.is_empty()) {
            surface.set_map(slot, art.image(path).map(|image| Map { transform, ..Map::plain(image) }), &mut problems);
        }
        Self { material: Some(material), text, surface: Arc::new(surface), problems }
    }
}
