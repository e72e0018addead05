//! What a surface is made of: as a material's file gives it, and as it is drawn.

use super::cache::Loader;
use super::shader::Shader;
use super::texture::{Image, Map, Sampling};
use super::{Assets, ParameterFields, unusable};
use crate::base::{Code, Problem, Result, Source};
use crate::components::{Filter, Parameters};
use crate::files::ron::{comment_lines, read_record, write_record};
use crate::schema::{AssetPath, Color, FieldType, Record, asset, record, variants};
use glam::{Affine2, Vec2, Vec3, Vec4};
use std::sync::{Arc, LazyLock};

variants! {
    Alpha {
        Opaque,
        Mask {
            /// Parts whose alpha is below this are cut away.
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
        color_map: AssetPath<asset::Picture> = AssetPath::NONE;
        /// How metallic the surface is: 0 for paint, wood and stone, and 1 for bare metal.
        metallic: f64 = 0.0, range(0.0, 1.0), only_without("unlit");
        /// How rough the surface is: 0 is a mirror, and 1 is chalk.
        roughness: f64 = 0.6, range(0.0, 1.0), only_without("unlit");
        /// A picture with roughness in its green channel, and metalness in its blue channel.
        metallic_map: AssetPath<asset::Picture> = AssetPath::NONE, only_without("unlit");
        /// A normal map, which adds bumps. Its green channel points up, as in OpenGL and glTF.
        normal_map: AssetPath<asset::Picture> = AssetPath::NONE, only_without("unlit");
        /// A picture whose red channel says how much ambient light reaches each place.
        occlusion_map: AssetPath<asset::Picture> = AssetPath::NONE, only_without("unlit");
        /// The colour of the light that the surface gives off.
        emission: Color = Color::from_bytes([0, 0, 0, 255]), only_without("unlit");
        /// Multiplies the emission. Above 1, the surface glows.
        emission_strength: f64 = 1.0, range(0.0, 100.0), only_without("unlit");
        /// A picture of where the surface gives off light.
        emission_map: AssetPath<asset::Picture> = AssetPath::NONE, only_without("unlit");
        /// How many times the maps repeat across the surface.
        tiling: f64 = 1.0, at_least(0.001);
        /// Nearest shows the maps' pixels as sharp squares, for pixel art.
        filter: Filter = Filter::Smooth;
        /// How much light passes through the surface: 1 for glass. Its colour tints that light, and roughness blurs it.
        transmission: f64 = 0.0, range(0.0, 1.0), only_without("unlit");
        /// The index of refraction: 1.33 for water, and 1.5 for glass.
        ior: f64 = 1.5, range(1.0, 3.0), only_with("transmission");
        /// How far light travels inside, in metres. The thicker it is, the more it bends what is behind.
        thickness: f64 = 0.0, at_least(0.0), only_with("transmission");
        /// What the colour's alpha does: nothing, cut holes, or blend with what is behind.
        alpha: Alpha = Alpha::Opaque;
        /// Draws the backs of triangles too.
        double_sided: bool = false;
        /// Shows the colour as it is, whatever the lighting.
        unlit: bool = false;
        /// Draws a grid of metres over the surface, however the mesh is scaled.
        grid: bool = false;
        /// A WGSL file with a `surface` function, which changes what the fields above describe.
        shader: AssetPath<asset::Shader> = AssetPath::NONE;
        /// How far the shader may move a vertex, in metres. Without this, a mesh can vanish at the edge of the view.
        cull_margin: f64 = 0.0, at_least(0.0), only_with("shader");
        /// Values for the shader's parameters.
        parameters: Parameters = Parameters::NONE;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Glass {
    pub transmission: f32,
    pub ior: f32,
    pub thickness: f32,
    /// Whether it comes from a model's file, and so is drawn only if the project asks for that.
    pub is_imported: bool,
}

/// A material as it is drawn. Its colours are linear.
#[derive(Clone, Debug)]
pub struct Surface {
    pub(crate) id: u64,
    pub color: Vec4,
    pub emission: Vec3,
    pub emission_strength: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    pub has_grid: bool,
    pub faces_camera: bool,
    /// The scale that the maps' transforms already have.
    pub tiling: f32,
    pub glass: Glass,
    pub shader: Option<Arc<Shader>>,
    /// Four numbers for each of the shader's parameters.
    pub shader_values: Vec<Vec4>,
    pub cull_margin: f32,
    /// Colour, emission, metal and roughness, normals, occlusion. The first two are sRGB.
    pub maps: [Option<Map>; 5],
}

impl Surface {
    /// A surface with a material's numbers and colours, and no maps yet.
    pub(super) fn of(material: &Material) -> Self {
        Self {
            id: super::unique_id(),
            color: material.color.to_linear().extend(material.color.0[3]),
            emission: material.emission.to_linear(),
            emission_strength: material.emission_strength as f32,
            metallic: material.metallic as f32,
            roughness: material.roughness as f32,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: material.alpha,
            double_sided: material.double_sided,
            unlit: material.unlit,
            has_grid: material.grid,
            faces_camera: false,
            tiling: material.tiling as f32,
            glass: Glass {
                transmission: material.transmission as f32,
                ior: material.ior as f32,
                thickness: material.thickness as f32,
                is_imported: false,
            },
            shader: None,
            shader_values: Vec::new(),
            cull_margin: 0.0,
            maps: Default::default(),
        }
    }

    /// The alpha below which it is cut away.
    pub(crate) fn cutoff(&self) -> f32 {
        if let Alpha::Mask { cutoff } = self.alpha { cutoff as f32 } else { 0.0 }
    }

    /// White paint, for a mesh to tint.
    pub fn plain(is_transparent: bool) -> &'static Arc<Self> {
        static PLAIN: LazyLock<[Arc<Surface>; 2]> = LazyLock::new(|| {
            [Alpha::Opaque, Alpha::Blend].map(|alpha| Arc::new(Surface::of(&Material { alpha, ..Material::default() })))
        });
        &PLAIN[usize::from(is_transparent)]
    }

    /// White paint with a grid of metres, for a block to tint.
    pub fn grid(is_transparent: bool) -> &'static Arc<Self> {
        static GRID: LazyLock<[Arc<Surface>; 2]> = LazyLock::new(|| {
            let material = |alpha| Material { alpha, grid: true, roughness: 0.9, ..Material::default() };
            [Alpha::Opaque, Alpha::Blend].map(|alpha| Arc::new(Surface::of(&material(alpha))))
        });
        &GRID[usize::from(is_transparent)]
    }

    /// See-through white paint that ignores light, and casts no shadow.
    pub fn unlit() -> &'static Arc<Self> {
        static UNLIT: LazyLock<Arc<Surface>> = LazyLock::new(|| {
            Arc::new(Surface::of(&Material { alpha: Alpha::Blend, unlit: true, ..Material::default() }))
        });
        &UNLIT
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
            Ok(map) => _ = self.maps[slot].get_or_insert(Map { image: map.image.unturned(), ..map }),
            Err(problem) => {
                self.maps[0] = Some(Map::plain(Image::placeholder()));
                self.color = Vec4::ONE;
                if !problems.contains(&problem) {
                    problems.push(problem);
                }
            }
        }
    }
}

pub struct MaterialFile {
    /// None if the file cannot be read or parsed.
    pub material: Option<Material>,
    pub text: String,
    pub surface: Arc<Surface>,
    pub problems: Vec<Problem>,
}

impl Material {
    /// The text of the material's file. The comments in `old`, its previous text, are kept at the top.
    pub fn to_ron(&self, old: &str) -> String {
        comment_lines(old) + &write_record("Material", Self::schema(), &self.values())
    }
}

impl MaterialFile {
    pub(super) fn load(loader: &Loader, path: &str) -> Arc<Self> {
        Arc::new(Self::parse(loader, path, loader.read_text(path)))
    }

    fn parse(loader: &Loader, path: &str, text: Result<String>) -> Self {
        let read = match &text {
            Ok(text) => read_record(&Source::new(path, text), "Material", Material::schema()),
            Err(error) => Err(unusable(path, "this material is shown as pink squares", error)),
        };
        let text = text.unwrap_or_default();
        let material = match read {
            Ok(value) => Material::from_value(value).unwrap_or_default(),
            Err(problem) => {
                return Self { material: None, text, surface: Surface::placeholder().clone(), problems: vec![problem] };
            }
        };
        let mut surface = Surface::of(&material);
        let mut problems = Vec::new();
        let transform = Affine2::from_scale(Vec2::splat(material.tiling as f32));
        let sampling = Sampling { is_nearest: material.filter == Filter::Nearest, ..Sampling::default() };
        let paths = [
            &material.color_map,
            &material.emission_map,
            &material.metallic_map,
            &material.normal_map,
            &material.occlusion_map,
        ];
        for (slot, path) in paths.into_iter().enumerate().filter(|(_, path)| !path.is_empty()) {
            let map = loader.get::<asset::Picture>(path).map(|image| Map { transform, sampling, ..Map::plain(image) });
            surface.set_map(slot, map, &mut problems);
        }
        if !material.shader.is_empty() {
            problems.extend(add_shader(&mut surface, &material, loader, &Source::new(path, &text)));
        }
        Self { material: Some(material), text, surface: Arc::new(surface), problems }
    }
}

/// Gives the problems of the shader and of the values for it. With no usable shader, the surface is pink.
fn add_shader(surface: &mut Surface, material: &Material, loader: &Loader, source: &Source) -> Vec<Problem> {
    let file = loader.get::<asset::Shader>(&material.shader);
    let mut problems = Vec::from_iter(file.problem.clone());
    let at_text = |text: &str, message: &dyn std::fmt::Display| {
        source.problem(Code::InvalidValue, source.text.find(&format!("\"{text}\"")).unwrap_or(0), message)
    };
    match &file.shader {
        Some(shader) if !shader.is_effect => {
            let fields = ParameterFields { of_shader: shader.parameters.clone(), of_material: Vec::new() };
            for (name, value) in &material.parameters.0 {
                problems.extend(fields.check(name, value).err().map(|error| at_text(name, &error).into_warning()));
            }
            surface.shader = Some(shader.clone());
            surface.shader_values = shader.values(&material.parameters);
            surface.cull_margin = material.cull_margin as f32;
            return problems;
        }
        Some(_) => {
            let message = "this shader is for a ScreenEffect; choose one that has a `surface` function";
            problems.push(at_text(&material.shader, &message));
        }
        None => {}
    }
    *surface = Surface::clone(Surface::placeholder());
    problems
}

impl Assets {
    /// Uses this text in place of a material's file, until the file changes.
    pub fn provide_material(&self, path: &str, text: String) {
        self.provide::<asset::Material>(path, |loader| Arc::new(MaterialFile::parse(loader, path, Ok(text))));
    }
}
