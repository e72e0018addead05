//! Turns glTF's older specular-glossiness materials into metallic-roughness ones.

use crate::assets::Surface;
use crate::assets::picture::{Image, to_byte, to_linear, to_srgb};
use crate::assets::texture::Map;
use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage};
use serde_json::Value;
use std::sync::Arc;

/// Where `document` leaves the extension of a material that has no other form.
pub(super) const ONLY_FORM: &str = "CUELIGHT_specular_glossiness";
/// How much light a surface that is no metal reflects head on.
const DIELECTRIC: f32 = 0.04;

fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}

/// The base colour and the metalness that reflect most nearly as these linear colours do.
fn solve(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    if brightness(specular) <= DIELECTRIC {
        return (diffuse, 0.0);
    }
    // Both colours follow from the base colour and the metalness. Removing the first leaves a quadratic in the second.
    let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let b = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
    let c = DIELECTRIC - brightness(specular);
    let metallic = (((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0);
    let as_paint = scattered / (1.0 - metallic).max(1e-4);
    let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
    (as_paint.lerp(as_metal, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}

/// A picture, if there is one, and the numbers that multiply it.
#[derive(Clone)]
struct Input {
    image: Option<Arc<Image>>,
    factor: Vec4,
}

impl Input {
    /// Gives the linear value at a pixel of a picture of `size`.
    fn sampler(&self, size: glam::UVec2) -> impl Fn(u32, u32) -> Vec4 {
        let pixels = self.image.as_ref().map(|image| image.pixels());
        move |x, y| {
            let Some(pixels) = &pixels else { return self.factor };
            let [red, green, blue, alpha] = pixels[(x * pixels.width() / size.x, y * pixels.height() / size.y)].0;
            Vec4::new(to_linear(red), to_linear(green), to_linear(blue), f32::from(alpha) / 255.0) * self.factor
        }
    }
}

/// `surface` has been read with the diffuse colour as its own, and the specular map in the place of the metallic one.
pub(super) fn convert(surface: &mut Surface, extension: &Value) {
    let factor = |value: &Value| value.as_f64().unwrap_or(1.0).clamp(0.0, 1.0) as f32;
    let specular = Vec3::from([0, 1, 2].map(|index| factor(&extension["specularFactor"][index])));
    let image_of = |slot: usize| surface.maps[slot].as_ref().map(|map| map.image.clone());
    let diffuse = Input { image: image_of(0), factor: surface.color };
    let specular = Input { image: image_of(2), factor: specular.extend(factor(&extension["glossinessFactor"])) };
    if specular.image.is_none() {
        if diffuse.image.is_none() {
            let (color, metallic) = solve(diffuse.factor.truncate(), specular.factor.truncate());
            surface.color = color.extend(diffuse.factor.w);
            surface.metallic = metallic;
        }
        // Exporters leave the specular colour white beside a diffuse map, and a mirror would then hide that map.
        return;
    }
    let Some(placed) = surface.maps[0].clone().or(surface.maps[2].clone()) else { return };
    let size = [&diffuse, &specular].map(|it| it.image.as_ref().map(|it| it.dimensions()).unwrap_or_default());
    let size = size[0].max(size[1]);
    let derive = |pixel: fn(Vec3, f32, f32, f32) -> [u8; 4]| {
        let inputs = [diffuse.clone(), specular.clone()];
        let image = Image::derived(size, move || {
            let [diffuse, specular] = inputs.each_ref().map(|input| input.sampler(size));
            RgbaImage::from_fn(size.x, size.y, |x, y| {
                let [diffuse, specular] = [diffuse(x, y), specular(x, y)];
                let (color, metallic) = solve(diffuse.truncate(), specular.truncate());
                Rgba(pixel(color, diffuse.w, metallic, 1.0 - specular.w))
            })
        });
        Some(Map { image, ..placed.clone() })
    };
    surface.maps[0] =
        derive(|color, alpha, _, _| [to_srgb(color.x), to_srgb(color.y), to_srgb(color.z), to_byte(alpha)]);
    surface.maps[2] = derive(|_, _, metallic, roughness| [255, to_byte(roughness), to_byte(metallic), 255]);
    surface.color = Vec4::ONE;
    surface.metallic = 1.0;
    surface.roughness = 1.0;
}
