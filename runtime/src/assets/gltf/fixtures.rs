//! A glTF file's lights and cameras, as components. They are read leniently, since most models never use them.

use crate::assets::picture::to_srgb;
use crate::components::{Camera, Component, Light, LightKind, Model, Projection};
use crate::schema::Color;
use serde_json::Value;
use std::f64::consts::{FRAC_PI_4, PI};

const LIGHTS: &str = "KHR_lights_punctual";
/// Blender multiplies watts by this to give lux and candelas, which suit only a camera with a real exposure.
const LUMENS_PER_WATT: f64 = 683.0;
/// A sun above this many lux, or a lamp above this many candelas, shows that a file is in such units.
const BRIGHTEST_SUN: f64 = 50.0;
const BRIGHTEST_LAMP: f64 = 300.0;
/// A lamp with no range reaches to where it has this much of white left.
const FAINTEST: f64 = 0.01;

/// What one node carries.
#[derive(Clone, Debug, Default)]
pub struct Fixtures {
    light: Option<Light>,
    camera: Option<Camera>,
}

impl Fixtures {
    /// The components that a Model gains by asking for more than it did `before`, with their ids, and as `None` those
    /// that it loses.
    pub fn changes(
        &self,
        before: Option<&Model>,
        now: &Model,
    ) -> impl Iterator<Item = (&'static str, Option<Component>)> {
        let all = [
            ("light", self.light.clone().map(Component::Light), before.is_some_and(|it| it.lights), now.lights),
            ("camera", self.camera.clone().map(Component::Camera), before.is_some_and(|it| it.cameras), now.cameras),
        ];
        let changed = all.into_iter().filter(|(_, component, had, has)| component.is_some() && had != has);
        changed.map(|(id, component, _, has)| (id, component.filter(|_| has)))
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn positive(value: &Value) -> Option<f64> {
    value.as_f64().filter(|&it| it > 0.0 && it < f64::from(f32::MAX))
}

fn intensity(light: &Value) -> f64 {
    light["intensity"].as_f64().unwrap_or(1.0).clamp(0.0, 1e9)
}

/// `white` is the intensity that lights a white surface fully.
fn read_light(light: &Value, white: f64) -> Option<Light> {
    let kind = match light["type"].as_str()? {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot,
        _ => return None,
    };
    let channel = |index: usize| to_srgb(light["color"][index].as_f64().unwrap_or(1.0) as f32);
    let intensity = intensity(light) / white;
    Some(Light {
        kind,
        color: Color::from_bytes([channel(0), channel(1), channel(2), 255]),
        intensity,
        range: positive(&light["range"]).unwrap_or((intensity / FAINTEST).sqrt()).max(0.01),
        angle: (2.0 * positive(&light["spot"]["outerConeAngle"]).unwrap_or(FRAC_PI_4)).to_degrees().clamp(1.0, 179.0),
        ..Light::default()
    })
}

fn read_camera(camera: &Value) -> Option<Camera> {
    let kind = camera["type"].as_str()?;
    let lens = &camera[kind];
    let mut camera = Camera::default();
    match kind {
        "perspective" => camera.fov = positive(&lens["yfov"])?.to_degrees().clamp(1.0, 179.0),
        "orthographic" => {
            camera.projection = Projection::Orthographic { height: (2.0 * positive(&lens["ymag"])?).max(0.001) }
        }
        _ => return None,
    }
    camera.near = positive(&lens["znear"]).unwrap_or(0.0).max(0.001);
    camera.far = positive(&lens["zfar"]).unwrap_or(camera.far).max(camera.near + 0.01);
    Some(camera)
}

/// Those of each of the file's nodes.
pub(super) fn read_fixtures(json: &Value) -> Vec<Fixtures> {
    let lights = list(&json["extensions"][LIGHTS]["lights"]);
    let is_blinding =
        |light: &Value| intensity(light) > if light["type"] == "directional" { BRIGHTEST_SUN } else { BRIGHTEST_LAMP };
    let white = if lights.iter().any(is_blinding) { PI * LUMENS_PER_WATT } else { PI };
    let index = |value: &Value| value.as_f64().map(|it| it as usize);
    let of_node = |node: &Value| Fixtures {
        light: index(&node["extensions"][LIGHTS]["light"]).and_then(|it| read_light(lights.get(it)?, white)),
        camera: index(&node["camera"]).and_then(|it| read_camera(&json["cameras"][it])),
    };
    list(&json["nodes"]).iter().map(of_node).collect()
}
