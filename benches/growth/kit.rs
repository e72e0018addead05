//! What a kit costs when each of its pieces embeds the same picture, as most that are sold or shared do.

use crate::common::Scores;
use cuelight_runtime::assets::Container;
use serde_json::json;
use std::path::Path;

const PIECES: usize = 203;
/// The squares along each side of a piece. With the picture, it makes a file of about 45 kB.
const SQUARES: usize = 15;

fn palette() -> Vec<u8> {
    let swatch = |x: u32, y: u32| image::Rgb([(x / 128 * 32) as u8, (y / 4) as u8, (y / 256 * 64) as u8]);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(1024, 1024, swatch).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

/// A rough square of one metre. No two seeds give the same mesh.
fn piece(seed: usize, picture: &[u8]) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let mut vertices = Vec::new();
    for square in 0..SQUARES * SQUARES {
        for [x, y] in [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]] {
            let [x, y] = [square % SQUARES + x, square / SQUARES + y].map(|it| it as f32 / SQUARES as f32);
            vertices.push([x, y, random.f32() * 0.02, x, y]);
        }
    }
    let bytes: &[u8] = bytemuck::cast_slice(&vertices);
    let accessor = |offset: usize, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": vertices.len()});
    let json = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 1}],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2")],
        "bufferViews": [
            {"buffer": 0, "byteLength": bytes.len(), "byteStride": 20},
            {"buffer": 0, "byteOffset": bytes.len(), "byteLength": picture.len()},
        ],
        "buffers": [{"byteLength": bytes.len() + picture.len()}],
    });
    Container { json, binary: Some([bytes, picture].concat()) }.to_glb().unwrap()
}

/// The most memory of a run that draws this many pieces, all in view.
fn peak(root: &Path, count: usize) -> f64 {
    let mut entities = "(position: (7.5, 7, 14), components: [Camera()]), (components: [Light()]),".to_owned();
    for index in 0..count {
        entities +=
            &format!("(position: ({}, {}, 0), components: [Model(source: \"{index}.glb\")]),", index % 15, index / 15);
    }
    std::fs::write(root.join("main.ron"), format!("Scene(version: 1, entities: [{entities}])")).unwrap();
    crate::play(root, &["--frames", "2", "--screenshot", "../kit.png"], "VmHWM").into_iter().fold(0.0, f64::max)
}

pub fn measure(scores: &mut Scores) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(root.join("project.ron"), r#"Project(version: 1, main_scene: "main.ron")"#).unwrap();
    let picture = palette();
    for index in 0..PIECES {
        std::fs::write(root.join(format!("{index}.glb")), piece(index, &picture)).unwrap();
    }
    // The driver takes more memory for compiling the shaders than for reading them from its cache.
    peak(&root, 1);
    let [one, all] = [1, PIECES].map(|count| peak(&root, count));
    scores.report(&format!("From one piece to a kit of {PIECES}: {one:.0} to {all:.0} MB"), all / one, "×", Some(1.5));
}
