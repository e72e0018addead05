//! What is drawn, pixel by pixel. The camera looks along -Z with no perspective, and sees four metres by four.

use crate::support::Folder;
use crate::support::gltf::{Gltf, png};
use cuelight_runtime::backend::gpu::{Gpu, RenderTarget, Renderer};
use cuelight_runtime::draw::DrawList;
use cuelight_runtime::glam::UVec2;
use image::RgbaImage;
use serde_json::json;
use std::sync::{LazyLock, Mutex, PoisonError};

const SIDE: u32 = 128;
pub const CAMERA: &str = "(position: (0, 0, 9), components: [Camera(projection: Orthographic(height: 4))]),";
pub const NIGHT: &str = r##"(components: [Environment(sky: "#000", horizon: "#000", ground: "#000", bloom: 0)]),"##;
pub const BLACK: [u8; 3] = [0; 3];
/// Full light, after tone mapping.
pub const RED: [u8; 3] = [241, 33, 33];
pub const GREEN: [u8; 3] = [33, 241, 33];

/// Draws with the one renderer that these tests share.
pub fn with_renderer<T>(draw: impl FnOnce(&mut Renderer) -> T) -> T {
    static RENDERER: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new(Gpu::headless().unwrap(), 4)));
    draw(&mut RENDERER.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn drawn(renderer: &mut Renderer, target: &mut RenderTarget, list: &DrawList) -> RgbaImage {
    renderer.draw(target, list);
    image::load_from_memory(&target.to_png(renderer.gpu()).unwrap()).unwrap().into_rgba8()
}

pub fn picture_of(list: &DrawList) -> RgbaImage {
    with_renderer(|renderer| drawn(renderer, &mut renderer.target(UVec2::splat(SIDE)), list))
}

pub fn picture(folder: &Folder, frames: usize) -> RgbaImage {
    picture_of(&folder.start().frames(frames).game.draw_list())
}

pub fn night(entities: &str) -> Folder {
    Folder::with_scene(&[CAMERA, NIGHT, entities].concat())
        .with("project.ron", "Project(version: 1, window: (width: 128, height: 128), physics: (layers: [\"Map\"]))")
}

pub fn at(picture: &RgbaImage, x: f32, y: f32) -> [u8; 3] {
    let [red, green, blue, _] = picture[(((x + 2.0) * 32.0) as u32, ((2.0 - y) * 32.0) as u32)].0;
    [red, green, blue]
}

/// Each is a place in metres, and its colour to within two levels.
#[track_caller]
pub fn shows(folder: &Folder, wanted: &[(f32, f32, [u8; 3])]) {
    let picture = picture(folder, 1);
    let found: Vec<_> = wanted.iter().map(|&(x, y, _)| at(&picture, x, y)).collect();
    assert!(
        found.iter().zip(wanted).all(|(found, it)| (0..3).all(|i| found[i].abs_diff(it.2[i]) <= 2)),
        "{found:?}, and not {wanted:?}"
    );
}

fn unlit(color: [f32; 4], more: serde_json::Value) -> Vec<u8> {
    let mut material =
        json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}});
    material.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    Gltf::tile().with_material(material).glb()
}

#[test]
fn a_shadow_falls_where_geometry_says_in_a_small_scene_and_in_cascades() {
    for (size, casts) in [(8, true), (300, true), (8, false)] {
        let entities = format!(
            "(rotation: (0, 45, 0), components: [Light(shadows: {casts})]), (position: (0, 0, -0.5), scale: ({size}, {size}, 1), components: [Mesh()]),
            (position: (1, 0, 2), scale: (1, 1, 0.001), components: [Mesh()])"
        );
        let lit = [176; 3];
        let dark = if casts { BLACK } else { [176; 3] };
        shows(
            &night(&entities),
            &[
                (-1.0, 0.0, dark),
                (-1.35, 0.35, dark),
                (-1.7, 0.0, lit),
                (-0.3, 0.0, lit),
                (-1.0, 0.7, lit),
                (1.0, 0.0, lit),
            ],
        );
    }
}

#[test]
fn see_through_things_are_blended_from_back_to_front_whatever_their_order_in_the_tree() {
    let [near, far] = [(r#""r.glb""#, 0.0, 1), (r#""g.glb""#, 0.5, 0)]
        .map(|(file, x, z)| format!("(position: ({x}, 0, {z}), components: [Model(source: {file})]),"));
    for entities in [near.clone() + &far, far + &near] {
        let blend = || json!({"alphaMode": "BLEND"});
        let folder = night(&entities)
            .with("r.glb", unlit([1.0, 0.0, 0.0, 0.5], blend()))
            .with("g.glb", unlit([0.0, 1.0, 0.0, 0.5], blend()));
        shows(&folder, &[(-0.25, 0.0, [188, 0, 0]), (0.25, 0.0, [188, 137, 0]), (0.75, 0.0, [0, 188, 0])]);
    }
}

#[test]
fn a_mirrored_node_shows_its_front_flipped_and_only_a_double_sided_one_has_a_back() {
    let entities = r#"(position: (-1, 1, 0), components: [Model(source: "m.glb")]), (position: (1, 1, 0), scale: (-1, 1, 1), components: [Model(source: "m.glb")]),
        (position: (-1, -1, 0), rotation: (0, 180, 0), components: [Model(source: "m.glb")]), (position: (1, -1, 0), rotation: (0, 180, 0), components: [Model(source: "d.glb")])"#;
    let folder = night(entities)
        .with("m.glb", Gltf::tile().with_picture("t.png").glb())
        .with("t.png", png(&[[255, 0, 0, 255], [0, 255, 0, 255]]));
    let folder = folder.with("d.glb", unlit([1.0, 0.0, 0.0, 1.0], json!({"doubleSided": true})));
    shows(
        &folder,
        &[
            (-1.25, 1.0, RED),
            (-0.75, 1.0, GREEN),
            (0.75, 1.0, GREEN),
            (1.25, 1.0, RED),
            (-1.0, -1.0, BLACK),
            (1.0, -1.0, RED),
        ],
    );
}

#[test]
fn maps_follow_their_coordinates_transforms_samplers_and_cutoff() {
    let variant = |edit: fn(&mut Gltf), left, right| {
        let mut tile = Gltf::tile().with_picture("t.png");
        edit(&mut tile);
        let folder = night(r#"(components: [Model(source: "m.glb")])"#).with("m.glb", tile.glb());
        shows(
            &folder.with("t.png", png(&[[255, 0, 0, 255], [0, 255, 0, 0]])),
            &[(-0.25, 0.0, left), (0.25, 0.0, right)],
        );
    };
    fn map(tile: &mut Gltf) -> &mut serde_json::Value {
        &mut tile.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    }
    fn shift(tile: &mut Gltf) {
        map(tile)["extensions"] = json!({"KHR_texture_transform": {"offset": [0.5, 0]}});
    }
    variant(shift, GREEN, RED);
    variant(
        |it| {
            shift(it);
            it.json["samplers"][0]["wrapS"] = 33071.into()
        },
        GREEN,
        GREEN,
    );
    variant(
        |it| {
            it.attribute("TEXCOORD_2", "VEC2", &[0.2; 8]);
            map(it)["texCoord"] = 2.into()
        },
        RED,
        RED,
    );
    variant(|it| it.json["materials"][0]["alphaMode"] = "MASK".into(), RED, BLACK);
    variant(|it| it.attribute("COLOR_0", "VEC3", &[0.0, 1.0, 1.0].repeat(4)), BLACK, GREEN);
}

#[test]
fn point_and_spot_lights_fade_and_keep_to_their_cones() {
    let wall = "(position: (0, 0, -0.5), scale: (8, 8, 1), components: [Mesh()]),";
    let [point, spot] = ["Point", "Spot"].map(|kind| {
        picture(
            &night(&format!(
                "{wall}(position: (0, 0, 1), components: [Light(kind: {kind}, angle: 90, intensity: 0.5)])"
            )),
            1,
        )
    });
    let levels = |picture| [0.0, 0.6, 1.2].map(|x| at(picture, x, 0.0)[0]);
    assert!(levels(&point).is_sorted_by(|a, b| a > b) && levels(&point)[2] > 40, "{:?}", levels(&point));
    assert_eq!(levels(&spot), [levels(&point)[0], levels(&point)[1], 0]);
}

#[test]
fn a_material_file_is_shared_and_its_glow_blooms_and_fog_hides_it() {
    let lamps = r#"(position: (-1, 0, 0), components: [Mesh(material: "a.material.ron")]), (position: (1, 0, 0), components: [Mesh(shape: Sphere, material: "a.material.ron")]),"#;
    let with = |air: &str, strength: u32| {
        night(&[lamps, air].concat()).with(
            "a.material.ron",
            format!(r##"Material(version: 1, emission: "#f00", emission_strength: {strength})"##),
        )
    };
    shows(&with("", 1), &[(-1.0, 0.0, RED), (1.0, 0.0, RED), (0.0, 0.0, BLACK)]);
    assert!(at(&picture(&with(&NIGHT.replace("bloom: 0", "bloom: 1"), 9), 1), 0.0, 0.0)[0] > 60);
    assert!(
        at(&picture(&with(r##"(components: [Environment(fog: 0.5, fog_color: "#008")])"##, 1), 1), -1.0, 0.0)[0] < 40
    );
}

#[test]
fn a_normal_map_turns_the_surface_towards_or_away_from_the_light() {
    let entities = r#"(rotation: (0, 60, 0), components: [Light()]), (scale: (4, 4, 1), components: [Mesh(material: "a.material.ron")])"#;
    let folder = night(entities)
        .with("a.material.ron", r#"Material(normal_map: "n.png")"#)
        .with("n.png", png(&[[[37, 128, 218, 255]; 8], [[218, 128, 218, 255]; 8]].concat()));
    let picture = picture(&folder, 1);
    assert!(at(&picture, -1.0, 0.0) == BLACK && at(&picture, 1.0, 0.0)[0] > 230);
}

#[test]
fn cameras_are_drawn_in_order_into_their_viewports_with_their_layers() {
    let entities = r#"(position: (0, 0, 9), components: [Camera(projection: Orthographic(height: 4), order: 1, viewport: (x: 0.5, width: 0.5, height: 0.5), layers: ["Map"])]),
        (position: (0, 0, 9), components: [Camera(order: -1, layers: ["Map"])]),
        (position: (0, 0, 1), scale: (9, 9, 1), components: [Model(source: "r.glb")]), (components: [Model(source: "g.glb", layer: "Map")])"#;
    let folder = night(entities)
        .with("r.glb", unlit([1.0, 0.0, 0.0, 1.0], json!({})))
        .with("g.glb", unlit([0.0, 1.0, 0.0, 1.0], json!({})));
    shows(&folder, &[(-1.0, 1.0, RED), (1.0, -1.0, RED), (1.0, 1.0, GREEN), (1.5, 1.0, BLACK)]);
}

#[test]
fn a_missing_model_is_a_pink_cube() {
    let [red, green, blue] = at(&picture(&night(r#"(components: [Model(source: "gone.glb")])"#), 1), 0.05, 0.05);
    assert!(red > 100 && red == blue && green < 50);
}

#[test]
fn the_grid_has_a_line_at_each_metre_however_the_surface_is_sized() {
    const LIGHT: &str = "(components: [Light(shadows: false, intensity: 0.7)]),";
    for (entity, left) in [
        ("(position: (0, -1.5, 0), components: [Block(size: (3, 3, 1))])", -1.5),
        ("(position: (0.25, -1.5, 0), scale: (3.5, 3, 1), components: [Block()])", -1.5),
        (r#"(scale: (3.5, 3, 1), components: [Mesh(material: "grid.material.ron")])"#, -1.75),
    ] {
        let folder = night(&format!("{LIGHT}{entity}")).with("grid.material.ron", "Material(version: 1, grid: true)");
        let picture = picture(&folder, 1);
        let brightness = |metres: f32| f32::from(at(&picture, left + metres, 0.12)[1]);
        for line in [1.0, 2.0] {
            assert!(brightness(line) < brightness(line + 0.12).min(brightness(line + 0.5)) - 5.0, "{entity} at {line}");
        }
    }
}
